package looks

import (
	"fmt"
	"regexp"
	"slices"

	"pi-browser/core/page/dom"
)

var spacerName = regexp.MustCompile(`(?i)spacer|blank|clear|pixel|trans|shim`)

// mayBeBar reports whether n is a flat, nameless image in a cell without words.
func (p *page) mayBeBar(n *dom.Node) bool {
	const lowest, highest = 3, 20
	return n.Tag == "img" && n.Is(dom.Seen) && n.Box.H >= lowest && n.Box.H <= highest && n.Parent.IsCell() && !p.hasWords(n.Parent) &&
		isBlank(n.Attr("alt")+n.Tooltip()) && iconName(n) != "" && !spacerName.MatchString(iconName(n))
}

// markStretchedImages marks a picture that a column stretches to several lengths, as older apps draw the bars of a chart.
func (p *page) markStretchedImages() {
	const fewestLengths = 3
	type series struct {
		table   *dom.Node
		picture string
	}
	all := map[series][]*dom.Node{}
	for _, n := range p.doc.Nodes {
		if p.mayBeBar(n) {
			at := series{tableOf(n.Parent.Parent), iconName(n)}
			all[at] = append(all[at], n)
		}
	}
	for at, bars := range inPageOrder(all) {
		lengths := make([]int32, len(bars))
		for i, bar := range bars {
			lengths[i] = bar.Box.W
		}
		slices.Sort(lengths)
		if lengths = slices.Compact(lengths); len(lengths) < fewestLengths {
			continue
		}
		longest := lengths[len(lengths)-1]
		for _, bar := range bars {
			p.noteState(bar, fmt.Sprintf("bar %s about %d%%", quoteName(at.picture), (100*bar.Box.W+longest/2)/longest))
			p.explained[bar] = true
		}
	}
}
