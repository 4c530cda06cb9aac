package action

import (
	"fmt"
	"testing"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/dom/domtest"
	"pi-browser/core/page/probe"
)

var el = domtest.El

// marked returns the page's element with the id "it".
func marked(t *testing.T, content ...string) *dom.Node {
	t.Helper()
	return domtest.Page(t, content...).Root.Referenced("it")
}

func TestWhatCountsAsDisabled(t *testing.T) {
	for name, c := range map[string]struct {
		page string
		want bool
	}{
		"a plain button":                {el("button id=it", 0), false},
		"the text of a disabled button": {el("button", dom.Disabled, el("span id=it", 0)), true},
		"the label of a disabled box":   {el("label id=it for=box", 0) + el("input type=checkbox id=box", dom.Disabled), true},
		"a control in aria-disabled":    {el("div role=group aria-disabled=true", 0, el("button id=it", 0)), true},
		"a link in a disabled fieldset": {el("fieldset", dom.Disabled, el("a id=it href=/", 0)), false},
	} {
		if got := disabled(marked(t, c.page)); got != c.want {
			t.Errorf("%s: disabled is %v", name, got)
		}
	}
}

func TestAHiddenBoxIsPressedOnItsLabel(t *testing.T) {
	for input, want := range map[string]string{
		"input type=checkbox id=it":                  "input",
		"input type=checkbox id=it box=0,0,1,1":      "label",
		"input type=file id=it box=-9000,0,100,20":   "label",
		"input type=password id=it box=-9000,0,9,20": "input",
	} {
		if got := surface(marked(t, el(input, 0), el("label for=it box=20,0,80,20", 0))).Tag; got != want {
			t.Errorf("%s is pressed on its %s", input, got)
		}
	}
}

func TestAWrapperStandsOnlyForItsOneField(t *testing.T) {
	isInput := func(n *dom.Node) bool { return n.Tag == "input" }
	for name, c := range map[string]struct{ page, want string }{
		"one within":       {el("div id=it", 0, el("input name=a", 0)), "a"},
		"two within":       {el("div id=it", 0, el("input name=a", 0), el("input name=b", 0)), ""},
		"one is not drawn": {el("div id=it", 0, el("input name=a", dom.Unrendered), el("input name=b", 0)), "b"},
		"text of a label":  {el("label for=b", 0, el("b id=it", 0)) + el("input id=b name=b", 0), "b"},
	} {
		got := ""
		if field := Related(marked(t, c.page), isInput); field != nil {
			got = field.Attr("name")
		}
		if got != c.want {
			t.Errorf("%s: the field is %q", name, got)
		}
	}
}

func TestADoubleClickCountsItsPresses(t *testing.T) {
	var got string
	for _, e := range (Press{Button: "right", Count: 2}).events(probe.Point{X: 3, Y: 4}) {
		got += fmt.Sprintln(e.Type, e.Button, e.Buttons, e.ClickCount, e.X, e.Y)
	}
	if want := "mousePressed right 2 1 3 4\nmouseReleased right 0 1 3 4\nmousePressed right 2 2 3 4\nmouseReleased right 0 2 3 4\n"; got != want {
		t.Error(got)
	}
}

// Another attempt would press twice.
func TestNoErrorAfterInputLeadsToAnotherAttempt(t *testing.T) {
	for _, err := range []error{probe.ErrGone, probe.ErrDetached, fmt.Errorf("wrapped: %w", probe.ErrGone)} {
		if !IsTransient(err) || afterInput(err) != nil {
			t.Error(err)
		}
	}
	if afterInput(ErrStuckOnInput) == nil {
		t.Error("a stuck page passes for success")
	}
}
