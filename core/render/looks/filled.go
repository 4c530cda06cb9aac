package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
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
	for at, group := range inPageOrder(groups) {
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

// markChosenInTrees marks the only item of nested lists, or the only box in such an item, that has another background. Its peers need not be its siblings.
func (p *page) markChosenInTrees(filled []*dom.Node) {
	type kind struct{ tag, class string }
	compared := map[*dom.Node]bool{}
	for _, n := range filled {
		if !isTreeNode(n) {
			continue
		}
		tree := outermostList(n)
		if compared[tree] {
			continue
		}
		compared[tree] = true
		groups := map[kind][]*dom.Node{}
		for _, peer := range tree.Subtree()[1:] {
			if isTreeNode(peer) && p.hasWords(peer) {
				of := kind{peer.Tag, wording.When(peer.Tag != "li", peer.FirstClass())}
				groups[of] = append(groups[of], peer)
			}
		}
		for _, peers := range inPageOrder(groups) {
			p.markOnlyFilled(peers)
		}
	}
}

func isTreeNode(n *dom.Node) bool {
	return n.Parent != nil && (n.Tag == "li" || n.Parent.Tag == "li" && n.Is(dom.Block))
}

// markOnlyFilled marks the one whose background differs. Under the pointer, its class must differ too.
func (p *page) markOnlyFilled(peers []*dom.Node) {
	const fewest = 4 // of three stripes, one is odd
	odd := onlyOdd(peers, func(peer *dom.Node) dom.RGBA { return peer.Paint.Fill })
	if len(peers) < fewest || odd == nil || odd.Paint.Fill == 0 || odd.Paint.Fill == backdrop(odd) || !holdsOperable(odd) || p.isTold(odd) || p.isMarked(odd) {
		return
	}
	sharesClass := func(other *dom.Node) bool { return other != odd && other.Attr("class") == odd.Attr("class") }
	if odd.Paint.Has(dom.Hovered) && slices.ContainsFunc(peers, sharesClass) {
		return
	}
	if odd.Tag == "li" { // its own mark would follow its whole branch
		odd = cmp.Or(within(p.writer(odd), isControl), odd)
	}
	p.noteState(odd, "highlighted")
}

func outermostList(n *dom.Node) (list *dom.Node) {
	for list = n.Parent; n != nil; n = n.Parent {
		if n.Tag == "ul" || n.Tag == "ol" {
			list = n
		}
	}
	return list
}

// markShadedTitles marks the cards whose title lies on a bar of its own, where that of a like card does not.
func (p *page) markShadedTitles(filled []*dom.Node) {
	shadeOfTitle := func(card *dom.Node) dom.RGBA { return fillBetween(p.writer(card), card) }
	isPlain := func(card *dom.Node) bool { return shadeOfTitle(card) == 0 || shadeOfTitle(card) == card.Paint.Fill }
	compared := map[*dom.Node]bool{}
	for _, bar := range filled {
		card := bar.Parent
		if card == nil || card.Parent == nil || compared[card.Parent] || p.writer(card) != p.writer(bar) || !p.writer(bar).IsHeading() || isPlain(card) {
			continue
		}
		compared[card.Parent] = true
		cards := slices.DeleteFunc(p.peersOf(card), func(other *dom.Node) bool {
			return other.FirstClass() != card.FirstClass() || !p.writer(other).IsHeading()
		})
		// Where the classes are all the same, only the pointer can be why.
		if card.FirstClass() == "" || !slices.ContainsFunc(cards, isPlain) || !varies(cards, (*dom.Node).Classes) {
			continue
		}
		for _, shaded := range slices.DeleteFunc(cards, isPlain) {
			if title := p.writer(shaded); within(title, p.isMarked) == nil {
				p.note(title, "on "+string(cmp.Or(fillHue(shadeOfTitle(shaded)), grey)))
			}
		}
	}
}
