package dom

import (
	"slices"
	"strings"
)

// ListingColumns returns what holds the lines of each cell, if the cells of a row are whole columns of lines and one has only their numbers.
// It returns nil for any other row.
func ListingColumns(cells []*Node) (columns []*Node) {
	const fewestLines, mostColumns = 3, 6
	if len(cells) < 2 || len(cells) > mostColumns || cells[0].Box.H <= HighestLine {
		return nil
	}
	for _, cell := range withInnerCells(cells) {
		column := cell.columnOfLines()
		if column == nil {
			return nil
		}
		columns = append(columns, column)
	}
	hasNumbers := func(column *Node) bool {
		numbers := column.SeenText()
		return len(strings.Fields(numbers)) >= fewestLines && strings.Trim(numbers, "0123456789 ") == ""
	}
	if len(columns) < 2 || !slices.ContainsFunc(columns[:len(columns)-1], hasNumbers) {
		return nil
	}
	return columns
}

// withInnerCells replaces a last cell that holds only a row of cells by those, as code with its numbers stands beside a blame.
func withInnerCells(cells []*Node) []*Node {
	const reach = 12
	last := cells[len(cells)-1]
	nodes := last.Subtree()
	at := slices.IndexFunc(nodes[:min(len(nodes), reach)], func(n *Node) bool { return n.Tag == "tr" })
	if at < 0 || !slices.ContainsFunc(cells[0].Children, func(n *Node) bool { return n.Tag == "pre" }) || nodes[at].SeenText() != last.SeenText() {
		return cells
	}
	inner := slices.DeleteFunc(slices.Clone(nodes[at].Children), func(n *Node) bool { return !n.IsCell() })
	return slices.Concat(cells[:len(cells)-1], inner)
}

// columnOfLines returns a cell whose text is all preformatted blocks, or the one of those that lies over blank ones. It returns nil for any other.
func (n *Node) columnOfLines() *Node {
	var blocks []*Node
	for nodes := n.Subtree(); len(nodes) > 0; nodes = nodes[1:] {
		switch inner := nodes[0]; {
		case inner.Tag == "pre" && inner.Is(Seen):
			blocks, nodes = append(blocks, inner), nodes[len(inner.Subtree())-1:]
		case inner.Is(Seen) && strings.TrimSpace(inner.Text) != "":
			return nil
		}
	}
	if len(blocks) == 0 {
		return nil
	}
	if last := blocks[len(blocks)-1]; last.Is(Absolute) && last.SeenText() == n.SeenText() {
		return last
	}
	return n
}

// SideOfListing returns "left" or "right" if n is that half of a box that shows lines of code side by side, and "" otherwise.
func (n *Node) SideOfListing() string {
	if !n.isHalfOfListing() {
		return ""
	}
	if n.Box.X > n.Parent.Box.X+n.Box.W/2 {
		return "right"
	}
	// Where lines were only removed, a box has no right half. The one before it then tells.
	hasRight := func(box *Node) bool {
		return box != nil && slices.ContainsFunc(box.Children, func(half *Node) bool { return half.isHalfOfListing() && half.Box.X > n.Box.X })
	}
	before := n.Parent.PreviousSibling()
	if before != nil && before.IsText() {
		before = before.PreviousSibling()
	}
	if hasRight(n.Parent) || hasRight(before) {
		return "left"
	}
	return ""
}

func (n *Node) isHalfOfListing() bool {
	const narrowest, slack, mostHalves = 200, 20, 5 // white space counts
	if n.Tag != "div" || n.Parent == nil || n.Box.W < narrowest {
		return false
	}
	if max(2*n.Box.W-n.Parent.Box.W, n.Parent.Box.W-2*n.Box.W) > slack || len(n.Parent.Children) > mostHalves {
		return false
	}
	at := slices.IndexFunc(n.Children, func(child *Node) bool { return !child.IsText() })
	return at >= 0 && n.Children[at].Tag == "div" && n.Children[at].Is(KeepsSpaces) && n.Children[at].Is(Seen) && n.SeenText() != ""
}
