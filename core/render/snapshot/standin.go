package snapshot

import (
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
)

// standsInFor returns the box that is printed in the place of a label, or nil.
// Such a box is not displayed, has no other label that shows, and lies elsewhere: words stand between the two.
func standsInFor(label *dom.Node) *dom.Node {
	if label.Tag != "label" || !label.Is(dom.Seen) {
		return nil
	}
	box := label.Control()
	if box == nil || !box.Is(dom.Unrendered) || box.InputType() != "checkbox" && box.InputType() != "radio" || !shown(box) || holdsControl(label) {
		return nil
	}
	isOther := func(other *dom.Node) bool { return other != label && other.Is(dom.Seen) }
	if slices.ContainsFunc(box.Labels(), isOther) || label.Ancestor(func(a *dom.Node) bool { return printsAsName(a, box) }) != nil {
		return nil
	}
	from, to := box.Order, label.Order
	if from > to {
		from, to = label.Order+len(label.Subtree()), box.Order
	}
	if !slices.ContainsFunc(box.Doc.Nodes[from:to], func(n *dom.Node) bool { return n.Is(dom.Seen) && strings.TrimSpace(n.Text) != "" }) {
		return nil
	}
	return box
}

// printsAsName reports whether a snapshot may print n without going through what is in it.
func printsAsName(n, box *dom.Node) bool {
	role := aria.Role(n)
	return controlKind(n, role) != "" || (role == "heading" || handlerKind(n) != "") && !n.Contains(box)
}
