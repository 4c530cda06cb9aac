package looks

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// markFilledAmongPlain marks the items that have a further class and a background, beside twins that have neither.
// Such are a filter that is in force, and the suggestion that Enter would take.
func (p *page) markFilledAmongPlain(filled []*dom.Node) {
	type place struct {
		parent *dom.Node
		tag    string
	}
	groups := map[place][]*dom.Node{}
	for _, n := range filled {
		if n.Parent != nil && p.mayBeChosen(n) {
			groups[place{n.Parent, n.Tag}] = append(groups[place{n.Parent, n.Tag}], n)
		}
	}
	for at, group := range groups {
		var plain *dom.Node
		var fills []dom.RGBA
		for _, other := range at.parent.Children {
			if other.Tag != at.tag || !p.hasWords(other) {
				continue
			}
			fills = append(fills, other.Paint.Fill)
			if other.Paint.Fill == 0 && (plain == nil || len(other.Attr("class")) < len(plain.Attr("class"))) {
				plain = other
			}
		}
		if plain == nil || isPattern(fills) { // stripes
			continue
		}
		for _, n := range group {
			if isVariantOf(n, plain) {
				p.noteState(n, "highlighted")
			}
		}
	}
}

// mayBeChosen reports whether n is a small thing to press, or holds one, whose background nothing has yet explained.
func (p *page) mayBeChosen(n *dom.Node) bool {
	const highest, mostNodes = 64, 16
	nodes := n.Subtree()
	if n.Box.H > highest || len(nodes) > mostNodes || n.Tag == "a" || n.Tag == "button" || n.IsCell() || isRow(n) || n.Paint.Fill == backdrop(n) {
		return false
	}
	if n.Parent.Is(dom.Pointer) && isCount(n.SeenText()) { // the badge of a link
		return false
	}
	if n.Paint.Has(dom.Hovered) && !namesState(n.Attr("class"), []string{"active", "highlighted", "focused", "selected", "enabled"}) {
		return false
	}
	isOperable := func(inner *dom.Node) bool { return inner.Is(dom.Pointer) || inner.Attr("role") == "option" }
	isExplained := func(inner *dom.Node) bool {
		return p.isMarked(inner) || inner.Is(dom.Checked) || slices.ContainsFunc(inner.Attrs, func(a dom.Attr) bool {
			return a.Value != "false" && a.Name != "role" && isState(a)
		})
	}
	return slices.ContainsFunc(nodes, isOperable) && !slices.ContainsFunc(nodes, isExplained)
}

// isVariantOf reports whether n is about as high as plain, and has all its classes and more.
func isVariantOf(n, plain *dom.Node) bool {
	own, others := strings.Fields(n.Attr("class")), strings.Fields(plain.Attr("class"))
	isAlike := 2*n.Box.H <= 3*plain.Box.H && 2*plain.Box.H <= 3*n.Box.H
	return isAlike && len(own) > len(others) && !slices.ContainsFunc(others, func(class string) bool { return !slices.Contains(own, class) })
}
