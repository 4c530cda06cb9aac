package dom

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An editor draws in layers that lie over each other: its lines, the colours behind them, and rows that it puts between them.

// HasEditorLines reports whether n's children are placed rows whose spaces are all no-break ones, which is how an editor makes them show.
func (n *Node) HasEditorLines() bool {
	if !n.hasPlacedRows() {
		return false
	}
	has := func(space string) bool {
		return slices.ContainsFunc(n.Subtree(), func(inner *Node) bool { return strings.Contains(inner.Text, space) && !inner.Is(Generated) })
	}
	return !has(" ") && has("\u00a0")
}

// OtherLayers returns the siblings that are placed at the same corner as n.
func (n *Node) OtherLayers() (layers []*Node) {
	const most = 12
	if !n.Is(Absolute) || n.Parent == nil || len(n.Parent.Children) > most {
		return nil
	}
	for _, other := range n.Parent.Children {
		if other != n && other.Is(Absolute) && other.Box.X == n.Box.X && other.Box.Y == n.Box.Y {
			layers = append(layers, other)
		}
	}
	return layers
}

// holdsInsertedRows reports whether n is a layer without height, whose rows with words lie between the lines of an editor, as those that a diff has removed do.
func (n *Node) holdsInsertedRows() bool {
	return n.Box.H == 0 && len(n.Children) > 0 && slices.ContainsFunc(n.OtherLayers(), func(lines *Node) bool {
		return lines.Box.H > 0 && n.showsWords() && lines.HasEditorLines() && !slices.ContainsFunc(n.Children, lines.hasRowAt)
	})
}

// hasRowAt reports whether a box with words starts where one of n's rows does.
func (n *Node) hasRowAt(box *Node) bool {
	return box.showsWords() && slices.ContainsFunc(n.Children, func(row *Node) bool { return row.Box.Y == box.Box.Y && !row.Box.Empty() })
}

// withInsertedRows returns n's children, and the rows of other layers that lie between them.
func (n *Node) withInsertedRows() []*Node {
	rows := slices.Clone(n.Children)
	if n.Box.H == 0 {
		return rows
	}
	for _, layer := range n.OtherLayers() {
		if layer.holdsInsertedRows() && n.HasEditorLines() {
			rows = append(rows, slices.DeleteFunc(slices.Clone(layer.Children), func(row *Node) bool { return !row.showsWords() })...)
		}
	}
	return rows
}

// isRunOfCode reports whether n is a box of letters that goes on from those beside it, at the same pitch, as each colour in a terminal's line does.
func (n *Node) isRunOfCode() bool {
	const slack = 2
	own := n.lettersInRun()
	if own == 0 {
		return false
	}
	neighbours := slices.DeleteFunc(slices.Clone(n.WithSiblings(1, 1)), func(other *Node) bool { return other == n })
	isUnlike := func(other *Node) bool {
		count := other.lettersInRun()
		gap := max(n.Box.X-other.Box.X-other.Box.W, other.Box.X-n.Box.X-n.Box.W)
		drift := n.Box.W*count - other.Box.W*own
		return count == 0 || gap > 1 || max(drift, -drift) > slack*max(count, own)
	}
	keepsSpaces := n.Is(KeepsSpaces) || slices.ContainsFunc(n.WithSiblings(4, 4), func(other *Node) bool {
		return other.lettersInRun() > 0 && strings.Contains(other.Children[0].Text, "\u00a0")
	})
	return keepsSpaces && len(neighbours) > 0 && !slices.ContainsFunc(neighbours, isUnlike)
}

// lettersInRun counts those of a span that holds only text.
func (n *Node) lettersInRun() int32 {
	if n.Tag != "span" || len(n.Children) != 1 || !n.Children[0].IsText() {
		return 0
	}
	return int32(utf8.RuneCountInString(n.Children[0].Text))
}
