// Package aria works out roles, accessible names and states from the facts of a page.
//
// Roles follow WAI-ARIA and HTML-AAM, in Playwright's vocabulary. Names follow
// accname 1.2, HTML-AAM and SVG-AAM, and Chrome where those leave a choice.
// An element that a narrowed read holds whole has the role, name and states
// that it has in a whole read; a dom.Partial one has the same role.
package aria

import (
	"strings"

	"pi-browser/core/page/dom"
)

// Hidden reports whether n is left out of the accessibility tree: it is not
// displayed, visibility hides it, or it is within aria-hidden.
func Hidden(n *dom.Node) bool {
	if n.Is(dom.Unrendered | dom.Invisible) {
		return true
	}
	for ; n != nil; n = n.Parent {
		if isTrue(n, "aria-hidden") {
			return true
		}
	}
	return false
}

func isTrue(n *dom.Node, attribute string) bool {
	return strings.EqualFold(n.Attr(attribute), "true")
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// parentOf skips slots, which stand between a list or table and its parts in the flat tree.
func parentOf(n *dom.Node) *dom.Node {
	return n.Ancestor(func(a *dom.Node) bool { return a.Tag != "slot" })
}
