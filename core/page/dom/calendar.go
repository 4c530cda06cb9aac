package dom

import (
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
