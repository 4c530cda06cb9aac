package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

// arrow is an icon in a heading that points up or down.
type arrow struct {
	name string
	icon *dom.Node
}

// markSorting marks the heading that a table is sorted by. An arrow that most headings have only offers to sort.
func (p *page) markSorting(headers []*dom.Node) {
	shown := map[string][]*dom.Node{}
	var sorted *dom.Node
	for _, header := range headers {
		if order := header.Attr("aria-sort"); sorted == nil && (order == "ascending" || order == "descending") {
			sorted = header
		}
		arrows := p.arrowsIn(header)
		for _, a := range arrows {
			p.explained[a.icon] = true
		}
		if name := p.arrowInForce(arrows); name != "" {
			shown[name] = append(shown[name], header)
		}
	}
	if sorted != nil {
		p.note(sorted, "sorted "+sorted.Attr("aria-sort"))
		return
	}
	if len(shown) == 0 {
		p.markOddShape(headers)
	}
	for name, bearers := range inPageOrder(shown) {
		namesOrder := strings.Contains(name, "asc") || strings.Contains(name, "desc")
		if len(bearers) > 1 && (!namesOrder || 2*len(bearers) > len(headers)) {
			continue
		}
		for _, bearer := range bearers {
			p.note(bearer, "icon "+quote.String(name, longestName))
		}
	}
}

func (p *page) arrowsIn(header *dom.Node) (arrows []arrow) {
	const reach = 24
	if !p.hasWords(header) {
		return nil
	}
	nodes := header.Subtree()
	for _, n := range nodes[:min(len(nodes), reach)] {
		if n.IsText() || !n.Is(dom.Seen) || len(arrows) > 0 && arrows[len(arrows)-1].icon.Contains(n) {
			continue
		}
		drawn := n.Paint.Has(dom.Pictured) || n.Has(dom.Picture) || !p.hasWords(n) && (isIcon(n) || n.Attr("role") == "img")
		label := wording.When(drawn && !p.hasWords(n), n.Attr("aria-label")) // a heading's own says what a click would do
		names := strings.Fields(n.Attr(dom.Picture) + " " + wording.When(n.Attr("role") == "img", label) + " " + iconName(n) + " " + label)
		at := slices.IndexFunc(names, func(name string) bool {
			return (drawn || strings.Contains(strings.ToLower(name), "sort")) && slices.ContainsFunc(dom.NameWords(name), isDirection)
		})
		if at >= 0 {
			arrows = append(arrows, arrow{names[at], n})
		}
	}
	return arrows
}

// arrowInForce names the only arrow, or the one of a pair that is lit. It returns "" if there is none such.
func (p *page) arrowInForce(arrows []arrow) string {
	if len(arrows) == 1 {
		return arrows[0].name
	}
	if len(arrows) != 2 {
		return ""
	}
	strength := func(a arrow) int {
		const colored = 0x100 // more than any contrast
		drawn := cmp.Or(iconIn(a.icon), a.icon)
		switch {
		case a.icon.Paint.Has(dom.Faint) || drawn.Paint.Has(dom.Faint):
			return 0
		case inkHue(p.inkOf(drawn)) != "":
			return colored
		}
		return p.contrast(drawn)
	}
	if first, second := strength(arrows[0]), strength(arrows[1]); first != second {
		return wording.Either(first > second, arrows[0].name, arrows[1].name)
	}
	return ""
}

// markOddShape marks the only heading whose nameless icon differs from that of the others.
func (p *page) markOddShape(headers []*dom.Node) {
	shapeOf := func(header *dom.Node) string {
		for _, n := range header.Subtree() {
			if n.Has(dom.Shape) && n.Is(dom.Seen) {
				return n.Attr(dom.Shape)
			}
		}
		return ""
	}
	drawn := slices.DeleteFunc(slices.Clone(headers), func(header *dom.Node) bool { return !p.hasWords(header) || shapeOf(header) == "" })
	if odd := onlyOdd(drawn, shapeOf); odd != nil && !slices.ContainsFunc(odd.Subtree(), p.isMarked) {
		p.note(odd, "shape "+shapeOf(odd))
	}
}

func isDirection(word string) bool {
	return slices.Contains([]string{"up", "down", "upward", "downward", "asc", "desc", "ascending", "descending"}, word)
}
