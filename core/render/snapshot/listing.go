package snapshot

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// isListing reports whether the cells of a row are whole columns of lines, and the first has only their numbers.
func isListing(cells []*dom.Node) bool {
	const fewestLines, mostColumns = 3, 6
	if len(cells) < 2 || len(cells) > mostColumns || cells[0].Box.H <= dom.HighestLine {
		return false
	}
	isColumn := func(cell *dom.Node) bool {
		return slices.ContainsFunc(cell.Subtree(), func(n *dom.Node) bool { return n.Tag == "pre" && n.Is(dom.Seen) && n.SeenText() == cell.SeenText() })
	}
	numbers := cells[0].SeenText()
	return len(strings.Fields(numbers)) >= fewestLines && strings.Trim(numbers, "0123456789 ") == "" &&
		!slices.ContainsFunc(cells, func(cell *dom.Node) bool { return !isColumn(cell) })
}

// listing writes such a row line by line, so that each number and sign stands beside its code.
func (b *builder) listing(cells []*dom.Node) {
	columns, length := make([][]Line, len(cells)), 0
	b.inColumn = true
	for i, cell := range cells {
		columns[i] = b.capture(func() { b.node(cell) })
		length = max(length, len(columns[i]))
	}
	b.inColumn = false
	for at := range length {
		slots := make([]Line, len(columns))
		for i, column := range columns {
			if at < len(column) {
				slots[i] = column[at]
			}
		}
		line := join(slots, " | ")
		line.Text, line.spaced, line.broken = strings.TrimRight(line.Text, " "), true, true
		b.add(line)
	}
}
