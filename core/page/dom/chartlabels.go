package dom

import "slices"

// joinChartLabels puts on one line the few texts that a drawing has grouped, as a slice's share and its name are.
// On lines of their own, nothing would say which share goes with which name.
func (d *Document) joinChartLabels() {
	const mostTexts, mostNodes = 3, 16
	for _, group := range d.Nodes {
		if group.Tag != "g" || group.Parent == nil || len(group.Subtree()) > mostNodes || !group.hasTwinGroup() {
			continue
		}
		var texts []*Node
		for _, n := range group.Subtree() {
			if n.Tag == "text" && n.Is(Seen) {
				texts = append(texts, n)
			}
		}
		isOwn := func(text *Node) bool { return text.Parent == group } // the ticks of an axis each have a group of their own
		if len(texts) < 2 || len(texts) > mostTexts || !slices.ContainsFunc(texts, isOwn) {
			continue
		}
		for _, n := range group.Subtree()[1:] {
			n.Flags &^= Block
		}
		for _, text := range texts {
			text.Flags |= InlineBox
		}
		group.Flags |= Block
	}
}

// hasTwinGroup reports whether a group is one of several of its kind.
func (n *Node) hasTwinGroup() bool {
	const reach = 16
	siblings := n.Parent.Children
	return slices.ContainsFunc(siblings[:min(len(siblings), reach)], func(other *Node) bool {
		return other != n && other.Tag == "g" && other.Attr("class") == n.Attr("class")
	})
}
