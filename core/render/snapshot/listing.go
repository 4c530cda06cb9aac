package snapshot

import (
	"strings"

	"pi-browser/core/page/dom"
)

// listing writes the columns of a listing line by line, so that each number and sign stands beside its code.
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
