package dom

import (
	"slices"
	"strconv"
)

// SplitRows holds, for each element that is a part of a row, all of that row's parts. A grid draws its pinned columns as rows of their own.
type SplitRows map[*Node][]*Node

// Add notes the rows of a grid that share an aria-rowindex, and lie side by side.
func (s SplitRows) Add(grid *Node) {
	byIndex := map[string][]*Node{}
	for nodes := grid.Subtree()[1:]; len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if index := n.Attr("aria-rowindex"); index != "" && n.Attr("role") == "row" && !n.Is(Unrendered) {
			byIndex[index], nodes = append(byIndex[index], n), nodes[len(n.Subtree())-1:]
		}
	}
	for _, parts := range byIndex {
		if len(parts) < 2 || slices.ContainsFunc(parts, func(part *Node) bool { return part.Box.Y != parts[0].Box.Y }) {
			continue
		}
		for _, part := range parts {
			s[part] = parts
		}
	}
}

// IsLaterPart reports whether a row's cells have been taken with an earlier one's.
func (s SplitRows) IsLaterPart(row *Node) bool {
	return len(s) > 0 && s[row] != nil && s[row][0] != row
}

// Cells returns those of all a row's parts, in the order of their aria-colindex if each has one. A grid may keep them in any order.
func (s SplitRows) Cells(row *Node, cellsOf func(*Node) []*Node) []*Node {
	cells := cellsOf(row)
	for _, part := range s[row][min(1, len(s[row])):] {
		cells = append(cells, cellsOf(part)...)
	}
	column := func(cell *Node) int {
		index, _ := strconv.Atoi(cell.Attr("aria-colindex"))
		return index
	}
	if slices.ContainsFunc(cells, func(cell *Node) bool { return !cell.Has("aria-colindex") }) {
		return cells
	}
	slices.SortStableFunc(cells, func(a, b *Node) int { return column(a) - column(b) })
	if len(s[row]) == 0 {
		return cells
	}
	// A grid may pin a column by drawing a copy over it. The later one is on top, unless it shows nothing.
	single := cells[:0]
	for _, cell := range cells {
		if last := len(single) - 1; last < 0 || column(single[last]) != column(cell) || single[last].Parent == cell.Parent {
			single = append(single, cell)
		} else if cell.showsWords() || !single[last].showsWords() {
			single[last] = cell
		}
	}
	return single
}

// AreColumnHeadings reports whether the cells of a row name the columns. The corner may be empty.
func AreColumnHeadings(cells []*Node) bool {
	isHeading := func(n *Node) bool {
		return n.Tag == "th" && n.Attr("scope") != "row" || n.Attr("role") == "columnheader" || n.Parent.Parent.Tag == "thead"
	}
	return slices.ContainsFunc(cells, isHeading) &&
		!slices.ContainsFunc(cells, func(n *Node) bool { return !isHeading(n) && (n.SeenText() != "" || n.HoldsEntry()) })
}

// IsBlankTwin reports whether n is a cell that shows nothing, before one like it that has text. Left out, that text would pass for its own.
func (n *Node) IsBlankTwin() bool {
	const narrowest = 100
	if n.Tag != "td" || n.Box.W < narrowest || !n.Has("class") || n.SeenText() != "" || n.HoldsEntry() {
		return false
	}
	at := slices.IndexFunc(n.Parent.Children, func(other *Node) bool { return other.Order > n.Order && other.Tag == "td" })
	if at < 0 || slices.ContainsFunc(n.Subtree(), func(inner *Node) bool { return inner.Tag == "img" || inner.Tag == "svg" || inner.IsFrame() }) {
		return false
	}
	next := n.Parent.Children[at]
	return next.Attr("class") == n.Attr("class") && next.SeenText() != ""
}

// DrawnCells returns the cells of a row that only its style makes one, if reading on would lose its columns: a cell is blank, or has two lines.
// Such a row is boxes side by side, some of them alike. It returns nil for anything else.
func (n *Node) DrawnCells() (cells []*Node) {
	const fewest, most, highest = 3, 40, 80
	if len(n.Children) > 1 && n.Box.H <= highest && n.Has(DrawnRow) {
		return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Is(Unrendered) || child.IsText() && Squash(child.Text) == "" })
	}
	if len(n.Children) < fewest || len(n.Children) > most || !n.Is(Block) || n.Box.H > highest || n.Tag != "div" && n.Tag != "p" && n.Tag != "li" {
		return nil
	}
	hasTwins := false
	for _, child := range n.Children {
		if child.Is(Unrendered) || child.IsText() && Squash(child.Text) == "" {
			continue
		}
		if !child.Is(Block) || child.Is(Absolute|Fixed) || child.IsCell() {
			return nil
		}
		if len(cells) > 0 {
			before := cells[len(cells)-1]
			if child.Box.X < before.Box.X+before.Box.W-2 {
				return nil
			}
			hasTwins = hasTwins || before.isLikeCell(child)
		}
		cells = append(cells, child)
	}
	if !hasTwins || len(cells) < fewest || n.HoldsEntry() || !slices.ContainsFunc(cells, (*Node).isAmbiguousCell) {
		return nil
	}
	return cells
}

const narrowestDrawnCell = 60

func (n *Node) isLikeCell(next *Node) bool {
	return n.Box.W >= narrowestDrawnCell && max(n.Box.W-next.Box.W, next.Box.W-n.Box.W) <= 1 && n.Tag == next.Tag && n.FirstClass() != "" &&
		n.FirstClass() == next.FirstClass() && (n.Tag == "div" || n.Tag == "span") && (!n.Is(Pointer) || n.Parent.Is(Pointer))
}

func (n *Node) isAmbiguousCell() bool {
	isBlank := n.Box.W >= narrowestDrawnCell && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.IsText() || Squash(child.Text) != "" })
	return isBlank && n.Parent.SeenText() != "" || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Tag == "br" && !child.Is(Unrendered) })
}

// IsGeneratedCell reports whether n is what CSS puts before the cells of a row. Even a blank one takes a column.
func (n *Node) IsGeneratedCell() bool {
	return n.Is(Generated) && n.Parent.Tag == "tr" && n.Parent.Children[0] == n
}

// DrawnRows returns n's children row by row, if only their places make them the cells of a table.
func (n *Node) DrawnRows() [][]*Node {
	if rows := n.weekRows(); rows != nil {
		return rows
	}
	return n.placedRows()
}

// placedRows finds the rows of a virtual grid, which sets each cell edge to edge with the one before it.
func (n *Node) placedRows() (rows [][]*Node) {
	const highest = 80
	if len(n.Children) < 2 || !n.Children[0].Is(Absolute) && !n.Children[1].Is(Absolute) {
		return nil
	}
	for _, cell := range n.Children {
		if cell.Is(Unrendered) || cell.IsText() && Squash(cell.Text) == "" {
			continue
		}
		if !cell.Is(Absolute) || cell.Box.Empty() || cell.Box.H > highest {
			return nil
		}
		last := len(rows) - 1
		if last < 0 || cell.Box.Y > rows[last][0].Box.Y && cell.Box.X == rows[last][0].Box.X {
			rows = append(rows, []*Node{cell})
			continue
		}
		before := rows[last][len(rows[last])-1].Box
		if gap := cell.Box.X - before.X - before.W; cell.Box.Y != before.Y || max(gap, -gap) > 1 {
			return nil
		}
		rows[last] = append(rows[last], cell)
	}
	if len(rows) < 2 || slices.ContainsFunc(rows, func(row []*Node) bool { return len(row) < 2 || len(row) != len(rows[0]) }) {
		return nil
	}
	return rows
}
