package aria

import (
	"testing"

	"pi-browser/core/page/dom"
)

func TestTristates(t *testing.T) {
	for _, c := range []struct {
		state   func(*dom.Node) Tristate
		element string
		want    Tristate
	}{
		{Checked, el("input type=checkbox aria-checked=true", 0), False},
		{Checked, el("input type=radio", dom.Checked), True},
		{Checked, el("input type=checkbox", dom.Checked|dom.Indeterminate), Mixed},
		{Checked, el("input type=radio", dom.Indeterminate), False},
		{Checked, el("input type=text", dom.Checked), NotApplicable},
		{Checked, el("div role=checkbox", 0), False},
		{Checked, el("div role=checkbox aria-checked=mixed", 0), Mixed},
		{Checked, el("div role=switch aria-checked=mixed", 0), False},
		{Checked, el("div role=menuitemradio aria-checked=TRUE", 0), True},
		{Checked, el("div role=option", 0), NotApplicable},
		{Checked, el("button aria-checked=true", 0), NotApplicable},
		{Pressed, el("button", 0), NotApplicable},
		{Pressed, el("button aria-pressed=false", 0), False},
		{Pressed, el("div role=button aria-pressed=mixed", 0), Mixed},
		{Pressed, el("a href=/ aria-pressed=true", 0), NotApplicable},
		{Expanded, el("button", 0), NotApplicable},
		{Expanded, el("button aria-expanded=false", 0), False},
		{Expanded, el("div role=combobox aria-expanded=true", 0), True},
		{Expanded, el("p aria-expanded=true", 0), NotApplicable},
		{Expanded, el("details", 0, el("summary id=it "+dom.Summary, 0)), False},
		{Expanded, el("details open", 0, el("summary id=it "+dom.Summary, 0)), True},
		{Selected, el("option", dom.Selected), True},
		{Selected, el("div role=tab", 0), False},
		{Selected, el("tr", 0), NotApplicable},
		{Selected, el("tr aria-selected=true", 0), True},
		{Selected, el("button aria-selected=true", 0), NotApplicable},
	} {
		if got := c.state(subject(t, c.element)); got != c.want {
			t.Errorf("%q is in state %d, want %d", c.element, got, c.want)
		}
	}
}

func TestYesOrNoStates(t *testing.T) {
	for _, c := range []struct {
		state   func(*dom.Node) bool
		element string
		want    bool
	}{
		{Disabled, el("button", 0), false},
		{Disabled, el("div aria-disabled=true", 0, el("h2 id=it", 0)), false},
		{Disabled, el("li aria-disabled=true", 0), true},
		{Disabled, el("button aria-disabled=false", dom.Disabled), true},
		{Disabled, el("div aria-disabled=true", 0, el("p", 0, el("button id=it", 0))), true},
		{Disabled, el("div aria-disabled=true", 0, el("button id=it aria-disabled=false", 0)), false},
		{ReadOnly, el("textarea readonly", 0), true},
		{ReadOnly, el("input type=checkbox readonly", 0), false},
		{ReadOnly, el("div role=textbox aria-readonly=true", 0), true},
		{ReadOnly, el("button aria-readonly=true", 0), false},
	} {
		if got := c.state(subject(t, c.element)); got != c.want {
			t.Errorf("%q: got %t", c.element, got)
		}
	}
}

func TestLevel(t *testing.T) {
	for element, want := range map[string]int{
		"h3": 3, "h3 aria-level=5": 5, "h3 aria-level=0": 3, "h3 role=tab": 0, "div role=heading": 2,
		"div role=treeitem aria-level=4": 4, "li": 0, "button aria-level=1": 0,
	} {
		if got := Level(subject(t, el(element, 0))); got != want {
			t.Errorf("%s has level %d, want %d", element, got, want)
		}
	}
}
