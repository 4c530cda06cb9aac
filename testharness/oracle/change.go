package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// View lists what a person can see of a page: text, values, ticks, pictures and selected text. It has no colours or positions,
// so that the focus, the pointer and the scrolling that an action does to reach its element change nothing.
type View []sight

type sight struct {
	what string
	node *node
}

// View returns what can be seen once the page has come to rest.
func (tab *Tab) View() View {
	_, view := tab.captureAtRest()
	return view
}

func (tab *Tab) viewOf(page *account) (view View) {
	for _, w := range page.words().words {
		if !w.isName && (w.duty != hidden && w.box != rect{} || w.node.shown() && strings.ContainsFunc(w.text, isGlyph)) {
			view = append(view, sight{w.text, w.node})
		}
	}
	page.root.walk(func(n *node) {
		isShape := n.drawn() && n.has("d") && n.closest(isPicture) != nil && n.closest(isPicture).shown()
		if isShape || n.shown() && (isPicture(n) || n.tag == "use") {
			view = append(view, sight{fmt.Sprintf("<%s %s>", n.tag, n.attrs["src"]+n.attrs["d"]+n.attrs["href"]), n})
		}
		if n.checked && n.shown() {
			view = append(view, sight{fmt.Sprint("tick ", n.backend), n})
		}
	})
	for _, document := range page.documents {
		var selected string
		if tab.callOn(document, `function () { return String(this.getSelection() ?? "").trim() }`, &selected); selected != "" {
			view = append(view, sight{"selection " + selected, document})
		}
	}
	return view
}

func (v View) equal(other View) bool {
	return slices.EqualFunc(v, other, func(a, b sight) bool { return a.what == b.what })
}

// CheckAction returns a difference if an action's reply denies a change between two views.
func CheckAction(before, after View, reply string) []Difference {
	if !strings.Contains(reply, "[No change on the page") || before.equal(after) {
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
