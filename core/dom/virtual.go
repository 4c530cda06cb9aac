package dom

import "strings"

// HasUndrawnRows reports whether n is a pane that draws only the rows near its view, as virtual lists and editors do:
// what is drawn fills the pane, and the pane scrolls over a long stretch in which nothing is.
func (n *Node) HasUndrawnRows() bool {
	const lowestPane, edge, fewestRows = 60, 60, 3
	if !n.Is(ClipsY) || !n.Is(Seen) || n.Box.H < lowestPane {
		return false
	}
	top, bottom := n.Box.Y, n.Box.Y+n.Box.H
	drawnTop, drawnBottom, pieces := int32(far), int32(-far), 0
	for nodes := n.Subtree()[1:]; len(nodes) > 0; nodes = nodes[1:] {
		inner := nodes[0]
		switch {
		case inner.Is(Skipped):
			return false
		case inner.Is(Unrendered | Fixed):
			nodes = nodes[len(inner.Subtree())-1:]
		case inner.Is(ClipsY) && inner.Box.H >= lowestPane && inner.Box.H <= n.Box.H: // a pane of its own
			drawnTop, drawnBottom = min(drawnTop, inner.Box.Y), max(drawnBottom, inner.Box.Y+inner.Box.H)
			nodes = nodes[len(inner.Subtree())-1:]
		case inner.IsText() && strings.TrimSpace(inner.Text) != "":
			box := inner.Parent.Box
			drawnTop, drawnBottom, pieces = min(drawnTop, box.Y), max(drawnBottom, box.Y+box.H), pieces+1
		case inner.Tag == "img", inner.Tag == "canvas", inner.Tag == "video", inner.Tag == "svg", inner.IsFrame():
			drawnTop, drawnBottom = min(drawnTop, inner.Box.Y), max(drawnBottom, inner.Box.Y+inner.Box.H)
		case inner.Is(Block):
			top, bottom = min(top, inner.Box.Y), max(bottom, inner.Box.Y+inner.Box.H)
		}
	}
	fills := pieces >= fewestRows && drawnTop <= n.Box.Y+edge && drawnBottom >= n.Box.Y+n.Box.H-edge
	return fills && max(drawnTop-top, bottom-drawnBottom) > n.Box.H
}
