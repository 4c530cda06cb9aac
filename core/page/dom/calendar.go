package dom

import (
	"slices"
	"strconv"
	"strings"
)

// Days returns the cells of a table that shows a month, and nil for any other element.
func (n *Node) Days() (days []*Node) {
	const fewest, most, mostNodes = 28, 31, 500
	if n.Tag != "table" || len(n.Subtree()) > mostNodes {
		return nil
	}
	inOrder, last := 0, 0
	for _, cell := range n.Subtree() {
		if cell.Tag != "td" || !cell.Is(Seen) {
			continue
		}
		day, err := strconv.Atoi(strings.TrimSpace(cell.SeenText()))
		if err != nil || day < 1 || day > most {
			continue
		}
		if day == last+1 {
			inOrder++
		}
		days, last = append(days, cell), day
	}
	if inOrder < fewest-7 || len(days) < fewest || len(days[0].Parent.Children) < 7 { // a column of week numbers breaks the order
		return nil
	}
	return days
}

// weekRows returns n's children row by row, if they are small boxes of one size that wrap after seven, as in a calendar without a table.
func (n *Node) weekRows() (rows [][]*Node) {
	const week, fewest, most, largest = 7, 28, 120, 80
	if len(n.Children) < fewest || len(n.Children) > most || n.Tag != "div" && n.Tag != "ul" {
		return nil
	}
	for _, child := range n.Children {
		if child.Is(Unrendered) || child.IsText() && strings.TrimSpace(child.Text) == "" {
			continue
		}
		if child.IsText() || max(child.Box.W, child.Box.H) > largest {
			return nil
		}
		if last := len(rows) - 1; last >= 0 && child.Box.X > rows[last][len(rows[last])-1].Box.X {
			rows[last] = append(rows[last], child)
		} else {
			rows = append(rows, []*Node{child})
		}
	}
	if len(rows) < fewest/week || slices.ContainsFunc(rows[:len(rows)-1], func(row []*Node) bool { return len(row) != week }) {
		return nil
	}
	return rows
}
