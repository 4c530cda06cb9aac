package looks

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

// markSorting marks the heading that a table is sorted by. An arrow that most headings have only offers to sort.
func (p *page) markSorting(headers []*dom.Node) {
	arrows := map[string][]*dom.Node{}
	for _, header := range headers {
		if order := header.Attr("aria-sort"); order == "ascending" || order == "descending" {
			p.note(header, "sorted "+order)
			return
		}
		if arrow := p.arrowOf(header); arrow != "" {
			arrows[arrow] = append(arrows[arrow], header)
		}
	}
	for arrow, bearers := range arrows {
		namesOrder := strings.Contains(arrow, "asc") || strings.Contains(arrow, "desc")
		if len(bearers) > 1 && (!namesOrder || 2*len(bearers) > len(headers)) {
			continue
		}
		for _, bearer := range bearers {
			p.note(bearer, "icon "+quote.String(arrow, longestName))
		}
	}
}

// arrowOf returns the name of an icon in a heading that points up or down. It returns "" if there is none, or one for each way.
func (p *page) arrowOf(header *dom.Node) string {
	const reach = 12
	if !p.hasWords(header) {
		return ""
	}
	var bearer *dom.Node
	nodes, arrow := header.Subtree(), ""
	for _, n := range nodes[:min(len(nodes), reach)] {
		if n.IsText() || !n.Is(dom.Seen) {
			continue
		}
		drawn := n.Paint.Has(dom.Pictured) || n.Has(dom.Picture) || !p.hasWords(n) && isIcon(n)
		label := wording.When(drawn && !p.hasWords(n), n.Attr("aria-label")) // a heading's own says what a click would do
		for name := range strings.FieldsSeq(n.Attr(dom.Picture) + " " + iconName(n) + " " + label) {
			if !drawn && !strings.Contains(strings.ToLower(name), "sort") || !slices.ContainsFunc(dom.NameWords(name), isDirection) {
				continue
			}
			if arrow != "" && !bearer.Contains(n) {
				return ""
			}
			if arrow == "" {
				arrow, bearer = name, n
			}
		}
	}
	return arrow
}

func isDirection(word string) bool {
	return slices.Contains([]string{"up", "down", "upward", "downward", "asc", "desc", "ascending", "descending"}, word)
}
