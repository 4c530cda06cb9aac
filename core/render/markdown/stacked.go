package markdown

import "pi-browser/core/page/dom"

// joinsTables reports whether all that a plain box shows is several tables whose columns line up.
func (all tallies) joinsTables(box *dom.Node) bool {
	if box.Tag != "div" || all.of(box).holds&holdsTable == 0 || all.countShowing(box.Children) < 2 {
		return false
	}
	var above *dom.Node
	for nodes := box.Subtree(); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if all.of(n).text == 0 || n.Tag == "div" {
			continue
		}
		if n.Tag != "table" || above != nil && !n.Continues(above) {
			return false
		}
		above, nodes = n, nodes[len(n.Subtree())-1:]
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
