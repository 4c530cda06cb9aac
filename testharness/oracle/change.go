package oracle

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/testharness/rig/testbrowser"
)

// View lists what a person can see of a page: text, values, ticks, pictures and selected text. It has no colours or positions,
// so that the focus, the pointer and the scrolling that an action does to reach its element change nothing.
type View []sight

type sight struct {
	what      string
	node      *node
	isPicture bool
}

// View returns what can be seen once the page has come to rest.
func (tab *Tab) View() View {
	_, view := tab.captureAtRest()
	return view
}

// ViewAfter is View after an action. If that must change the view, it first waits until it has.
func (tab *Tab) ViewAfter(before View, mustChange bool) (after View) {
	testbrowser.Eventually(tab.t, "a change that can be seen", func() bool {
		after = tab.View()
		return !mustChange || !after.Equal(before)
	})
	return after
}

func (tab *Tab) viewOf(page *account) (view View) {
	for _, w := range page.words().words {
		if !w.isName && (w.duty != hidden && w.box != rect{} || w.node.shown() && strings.ContainsFunc(w.text, isGlyph)) {
			view = append(view, sight{w.text, w.node, strings.ContainsFunc(w.text, isGlyph)})
		}
	}
	page.root.walk(func(n *node) {
		isShape := n.drawn() && n.has("d") && n.closest(isPicture) != nil && n.closest(isPicture).shown()
		if isShape || n.shown() && (isPicture(n) || n.tag == "use") {
			view = append(view, sight{fmt.Sprintf("<%s %s>", n.tag, n.attrs["src"]+n.attrs["d"]+n.attrs["href"]), n, true})
		}
		if isSwitchedOn(n) {
			view = append(view, sight{fmt.Sprint("tick ", n.backend), n, false})
		}
	})
	for _, document := range page.documents {
		var selected string
		if tab.callOn(document, `function () { return String(this.getSelection() ?? "").trim() }`, &selected); selected != "" {
			view = append(view, sight{"selection " + selected, document, false})
		}
	}
	return view
}

// isSwitchedOn goes by the markup, since a switch or a chosen tab shows its state only by colour or position. Its input is often transparent.
func isSwitchedOn(n *node) bool {
	if n.checked {
		return n.styles != nil && (n.shown() || n.parent.shown())
	}
	return slices.Contains([]string{n.attrs["aria-checked"], n.attrs["aria-pressed"], n.attrs["aria-selected"]}, "true") && n.shown()
}

// Equal reports whether two views look the same.
func (v View) Equal(other View) bool {
	return slices.EqualFunc(v, other, func(a, b sight) bool { return a.what == b.what })
}

// Denial is how much of a change an action's reply denies.
type Denial int

// The denials.
const (
	DeniesNothing Denial = iota
	DeniesText           // it allows for a picture that differs
	DeniesAll
)

// DenialIn returns what an action's reply denies.
func DenialIn(reply string) Denial {
	switch {
	case strings.Contains(reply, "\n[No change "):
		return DeniesAll
	case strings.Contains(reply, "\n[The page reads as before"):
		return DeniesText
	}
	return DeniesNothing
}

func (v View) withoutPictures() View {
	return slices.DeleteFunc(slices.Clone(v), func(s sight) bool { return s.isPicture })
}

// CheckAction returns a difference if an action's reply denies a change between two views.
func CheckAction(before, after View, reply string) []Difference {
	if DenialIn(reply) == DeniesText {
		before, after = before.withoutPictures(), after.withoutPictures()
	}
	if DenialIn(reply) == DeniesNothing || before.Equal(after) {
		return nil
	}
	for len(before) > 0 && len(after) > 0 && before[0].what == after[0].what {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1].what == after[len(after)-1].what {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	n := slices.Concat(after, before)[0].node
	return []Difference{{Change, "change that the reply denies", fmt.Sprintf("%.80q became %.80q", before, after), n.path(), n}}
}

func (v View) String() string {
	var parts []string
	for _, s := range v {
		parts = append(parts, s.what)
	}
	return strings.Join(parts, " ")
}
