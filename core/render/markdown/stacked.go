package markdown

import (
	"slices"

	"pi-browser/core/page/dom"
)

// joinsTables reports whether all that a plain box shows is several tables whose columns line up.
// Grids draw their head, or even each row, as a table of its own.
func (all tallies) joinsTables(box *dom.Node) bool {
	const fewestColumns, slack, widestGap = 3, 2, 4
	if box.Tag != "div" || all.of(box).holds&holdsTable == 0 || all.countShowing(box.Children) < 2 {
		return false
	}
	var above *dom.Node
	var columns []*dom.Node
	for nodes := box.Subtree(); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if all.of(n).text == 0 || n.Tag == "div" {
			continue
		}
		row := slices.IndexFunc(nodes[:len(n.Subtree())], func(inner *dom.Node) bool { return inner.Tag == "tr" && !inner.Box.Empty() })
		if n.Tag != "table" || row < 0 {
			return false
		}
		cells := cellsOf(nodes[row])
		linesUp := slices.EqualFunc(cells, columns, func(a, b *dom.Node) bool { return max(a.Box.X-b.Box.X, b.Box.X-a.Box.X) <= slack })
		if len(cells) < fewestColumns || above != nil && (!linesUp || n.Box.Y > above.Box.Y+above.Box.H+widestGap) {
			return false
		}
		above, columns, nodes = n, cells, nodes[len(n.Subtree())-1:]
	}
	return true
}

func (all tallies) countShowing(nodes []*dom.Node) (count int) {
	for _, n := range nodes {
		if all.of(n).text > 0 {
			count++
		}
	}
	return count
}
