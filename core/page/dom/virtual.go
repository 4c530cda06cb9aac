package dom

import (
	"slices"
	"strings"
)

// HighestLine is the most that one line of an editor or a terminal measures.
const HighestLine = 40

// Undrawn says on which sides of its drawn rows a virtual list or an editor has more.
type Undrawn struct{ Before, After bool }

// Any reports whether there are more on either side.
func (u Undrawn) Any() bool { return u.Before || u.After }

// String starts a sentence about those rows.
func (u Undrawn) String() string {
	switch {
	case u.Before && u.After:
		return "Earlier and further rows"
	case u.Before:
		return "Earlier rows"
	}
	return "Further rows"
}

// UndrawnRows returns what n leaves out, if it draws only the rows near its view.
func (n *Node) UndrawnRows() Undrawn {
	if n.IsEditor() {
		if undrawn := n.spacers(); undrawn.Any() {
			return undrawn
		}
	}
	if undrawn := n.undrawnByScrollbar(); undrawn.Any() {
		return undrawn
	}
	return n.undrawnInPane()
}

// undrawnByScrollbar looks for a scrollbar that is an element of its own beside the rows, and scrolls over more than is drawn.
func (n *Node) undrawnByScrollbar() Undrawn {
	const mostChildren, widest, lowest, line = 12, 30, 60, 10
	if len(n.Children) > mostChildren || n.Box.H < lowest {
		return Undrawn{}
	}
	at := slices.IndexFunc(n.Children, func(bar *Node) bool {
		return bar.Is(ScrollsY) && bar.Box.W <= widest && 2*bar.Box.H > n.Box.H && len(bar.Children) == 1 && !bar.Children[0].IsText()
	})
	if at < 0 {
		return Undrawn{}
	}
	bar, whole := n.Children[at].Box, n.Children[at].Children[0].Box
	if slices.ContainsFunc(n.Subtree()[1:], func(rows *Node) bool { return rows.Box.H >= whole.H-line && rows.Box.W > widest }) {
		return Undrawn{}
	}
	return Undrawn{bar.Y-whole.Y > line, whole.Y+whole.H-bar.Y-bar.H > line}
}

// UndrawnAround is UndrawnRows for the pane that n scrolls in, which a walk from n does not visit.
func (n *Node) UndrawnAround() Undrawn {
	if pane := n.Ancestor(func(a *Node) bool { return a.Is(ClipsY) && a.Box.H < n.Box.H }); pane != nil {
		return pane.undrawnInPane()
	}
	return Undrawn{}
}

// spacers finds the empty blocks that an editor puts in the place of lines. One that is filled, or lies all in view, only aligns the halves of a diff.
func (n *Node) spacers() (undrawn Undrawn) {
	isSpacer := func(child *Node) bool {
		aligns := child.Paint.Fill != 0 || child.Is(InView) && child.Box.Intersect(n.Doc.Viewport).H == child.Box.H
		return child.Tag == "div" && len(child.Children) == 0 && child.Box.H > HighestLine && !aligns
	}
	if len(n.Children) < 2 {
		return undrawn
	}
	return Undrawn{isSpacer(n.Children[0]), slices.ContainsFunc(n.Children[1:], isSpacer)}
}

// undrawnInPane looks for a pane that has rows in its view, and scrolls over a long stretch in which nothing is.
func (n *Node) undrawnInPane() Undrawn {
	const lowestPane, edge, fewestRows = 60, 60, 3
	if !n.Is(ClipsY) || !n.Is(Seen) || n.Box.H < lowestPane {
		return Undrawn{}
	}
	top, bottom := n.Box.Y, n.Box.Y+n.Box.H
	drawnTop, drawnBottom, pieces := int32(far), int32(-far), 0
	var clip *Node // a small box within the pane, whose own overflow adds nothing to that
	for nodes := n.Subtree()[1:]; len(nodes) > 0; nodes = nodes[1:] {
		inner := nodes[0]
		isClipped := clip != nil && clip.Contains(inner)
		if !isClipped && inner.Is(ClipsY) && inner.Box.H < lowestPane {
			clip = inner
		}
		switch {
		case inner.Is(Skipped), inner.IsEditor() && inner.spacers().Any(): // the editor gets a note of its own
			return Undrawn{}
		case inner.Is(Unrendered | Fixed | ClippedAway), inner.isParkedAbove(n), inner.escapes(n), inner.isRulerOf(n),
			inner.Tag == "option", inner.Tag == "optgroup":
			nodes = nodes[len(inner.Subtree())-1:]
		case inner.Is(ClipsY) && inner.Box.H >= lowestPane && inner.Box.H <= n.Box.H: // a pane of its own
			drawnTop, drawnBottom = min(drawnTop, inner.Box.Y), max(drawnBottom, inner.Box.Y+inner.Box.H)
			nodes = nodes[len(inner.Subtree())-1:]
		case inner.IsText() && strings.TrimSpace(inner.Text) != "":
			box := inner.Parent.Box
			drawnTop, drawnBottom, pieces = min(drawnTop, box.Y), max(drawnBottom, box.Y+box.H), pieces+1
		case inner.Tag == "img", inner.Tag == "canvas", inner.Tag == "video", inner.Tag == "svg", inner.IsFrame():
			drawnTop, drawnBottom = min(drawnTop, inner.Box.Y), max(drawnBottom, inner.Box.Y+inner.Box.H)
		case inner.Is(Block) && !isClipped && !inner.isSplashOver(n):
			top, bottom = min(top, inner.Box.Y), max(bottom, inner.Box.Y+inner.Box.H)
		}
	}
	if pieces < fewestRows || drawnTop > n.Box.Y+edge {
		return Undrawn{}
	}
	if row := n.placedRowHeight(); row > 0 {
		margin := max(2*row, 2*edge)
		return Undrawn{drawnTop-top > margin, bottom-drawnBottom > margin && bottom > n.Box.Y+n.Box.H+edge}
	}
	fills := drawnBottom >= n.Box.Y+n.Box.H-edge // an editor that is scrolled to its end need not
	return Undrawn{drawnTop-top > n.Box.H, fills && bottom-drawnBottom > n.Box.H}
}

// placedRowHeight returns how high the like rows are that a script has placed down a pane, or 0. An editor's do not count, since it scrolls past its end.
func (n *Node) placedRowHeight() int32 {
	const fewest, reach, highestCode = 5, 12, 24
	nodes := n.Subtree()
	for _, list := range nodes[:min(len(nodes), reach)] {
		var rows []*Node
		for _, row := range list.Children {
			if !row.IsText() && !row.Box.Empty() && 4*row.Box.W >= 3*n.Box.W {
				rows = append(rows, row)
			}
		}
		if len(rows) < fewest || slices.ContainsFunc(rows, func(row *Node) bool { return row.Box.H != rows[0].Box.H }) {
			continue
		}
		isPlaced := rows[0].Is(Absolute) || rows[0].Ancestor(func(a *Node) bool { return a == n || a.Is(Absolute) }) != n
		if isPlaced && rows[0].Box.H > highestCode && !list.HasEditorLines() {
			return rows[0].Box.H
		}
	}
	return 0
}

// isSplashOver reports whether n is a patch of colour that is wider than a pane, as the ripple of a click is. It holds no room for rows.
func (n *Node) isSplashOver(pane *Node) bool {
	return n.Is(Absolute) && len(n.Children) == 0 && n.Paint.Fill != 0 && n.Box.W > pane.Box.W
}

// isParkedAbove reports whether n is a widget's helper that has been moved out of a pane's way.
func (n *Node) isParkedAbove(pane *Node) bool {
	return n.Is(Absolute) && n.Box.Y+n.Box.H < pane.Box.Y && (!n.Is(Seen) || n.Box.W <= 1 || n.Box.H <= 1)
}

// isRulerOf reports whether n is a narrow canvas along the side of a pane, as an editor's overview is. It is as high however few the rows are.
func (n *Node) isRulerOf(pane *Node) bool {
	return n.Tag == "canvas" && n.Is(Absolute) && 4*n.Box.W < pane.Box.W
}

// escapes reports whether n is placed by a box outside a pane, and so does not scroll with that.
func (n *Node) escapes(pane *Node) bool {
	return n.Is(Absolute) && !pane.Is(Positioned) && n.Ancestor(func(a *Node) bool { return a == pane || a.Is(Positioned) }) == pane
}
