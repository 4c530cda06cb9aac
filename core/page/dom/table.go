package dom

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Span returns a cell's colspan or rowspan, or that of ARIA.
func (n *Node) Span(attribute string) int {
	if len(n.Attrs) == 0 {
		return 1
	}
	given := cmp.Or(n.Attr(attribute), n.Attr("aria-"+attribute))
	if given == "" {
		return 1
	}
	count, _ := strconv.ParseUint(given, 10, 16) // what does not parse is 0, or the largest value that fits
	return max(int(count), 1)
}

// SpanArrow points at the cell that covers a column.
const SpanArrow = "←"

// SpanMark returns what stands in the further columns that a cell spans. A cell that is empty, or is all of its row, needs nothing there.
func (n *Node) SpanMark() string {
	if n.Span("colspan") == 1 || n.SeenText() == "" {
		return ""
	}
	return n.SpanMarkOfFilled()
}

// SpanMarkOfFilled is SpanMark for a spanning cell that is known to show something.
func (n *Node) SpanMarkOfFilled() string {
	const widestUnchecked = 20
	span := n.Span("colspan")
	if !slices.ContainsFunc(n.Parent.Children, func(other *Node) bool { return other != n && !other.IsText() && !other.Is(Unrendered) }) {
		return ""
	}
	// A page may write a huge span to mean "the rest".
	if span > widestUnchecked && !slices.ContainsFunc(n.Parent.Table().firstRows(), func(row *Node) bool { return row.columns() > span }) {
		return ""
	}
	return SpanArrow
}

// Table returns the table element that a row belongs to, or nil.
func (n *Node) Table() *Node { return n.Ancestor(func(a *Node) bool { return a.Tag == "table" }) }

// firstRows returns the rows at the top of a table, which may be nil.
func (n *Node) firstRows() (rows []*Node) {
	const most = 4
	if n == nil {
		return nil
	}
	for nodes := n.Subtree()[1:]; len(nodes) > 0 && len(rows) < most; nodes = nodes[1:] {
		if row := nodes[0]; row.Tag == "tr" {
			rows, nodes = append(rows, row), nodes[len(row.Subtree())-1:]
		}
	}
	return rows
}

func (n *Node) ownCells() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return !child.IsCell() || child.Is(Unrendered) })
}

// columns counts those that a row's narrow cells cover.
func (n *Node) columns() (count int) {
	const widest = 4
	for _, cell := range n.ownCells() {
		count += min(cell.Span("colspan"), widest)
	}
	return count
}

func (n *Node) showsWords() bool {
	return slices.ContainsFunc(n.Subtree(), func(inner *Node) bool { return inner.Is(Seen) && strings.TrimSpace(inner.Text) != "" })
}

// showsValue reports whether n has words, a field, or an image that is wider than an icon.
func (n *Node) showsValue() bool {
	const widestIcon = 48
	return n.showsWords() || slices.ContainsFunc(n.Subtree(), func(inner *Node) bool {
		return inner.ShowsEntry() || inner.Tag == "img" && inner.Is(Seen) && inner.Box.W > widestIcon
	})
}

// ArrangesCell reports whether n is a small table that only places what is in one cell of another table's row. It has no columns of its own to keep.
func (n *Node) ArrangesCell() bool {
	const mostNodes, mostBeside = 150, 2
	if n.Tag != "table" || len(n.Subtree()) > mostNodes {
		return false
	}
	cell := n.Ancestor((*Node).IsCell)
	for cell != nil && len(cell.Parent.ownCells()) == 1 && len(cell.Subtree()) <= mostNodes {
		cell = cell.Ancestor((*Node).IsCell)
	}
	if cell == nil || len(cell.Subtree()) > mostNodes {
		return false
	}
	wideRows := 0
	for _, inner := range n.Subtree() {
		if inner.Tag == "th" || inner.Tag == "caption" || inner.IsHeading() || inner.Tag == "table" && (inner.Has("role") || inner.Has("aria-label")) {
			return false
		}
		if inner.Tag != "tr" {
			continue
		}
		filled := slices.DeleteFunc(inner.ownCells(), func(cell *Node) bool { return !cell.showsValue() })
		if len(filled) > 1 {
			wideRows++
		}
		if len(filled) > mostBeside || wideRows > 1 {
			return false
		}
	}
	return true
}

// HasColumns reports whether a row near the top of a table has a few words in each of several cells, which those below it then line up with.
func (n *Node) HasColumns() bool {
	rows := n.firstRows()
	return len(rows) > 1 && slices.ContainsFunc(rows, (*Node).IsLineOfCells)
}

// IsLineOfCells reports whether n is a low row with words in each of several cells. The first may be empty.
func (n *Node) IsLineOfCells() bool {
	const fewest, highest = 3, 56
	cells := n.ownCells()
	return len(cells) >= fewest && n.Box.H <= highest && !slices.ContainsFunc(cells[1:], func(cell *Node) bool { return !cell.showsWords() })
}

// IsTitleRow reports whether n is the first row of its table, and is drawn as headings are, though its cells are plain ones.
func (n *Node) IsTitleRow() bool {
	const reach = 6
	if n.Tag != "tr" || n.Order > n.Parent.Order+reach {
		return false
	}
	rows := n.Table().firstRows()
	if len(rows) < 3 || rows[0] != n || !n.IsLineOfCells() || n.HoldsEntry() {
		return false
	}
	lookOf := func(row *Node) (look Paint) {
		if cells := row.ownCells(); len(cells) > 1 {
			look = Paint{Fill: cmp.Or(cells[1].Paint.Fill, row.Paint.Fill), Traits: cells[1].Paint.Traits & Bold}
		}
		return look
	}
	return lookOf(n) != lookOf(rows[1]) && lookOf(n) != lookOf(rows[2])
}
