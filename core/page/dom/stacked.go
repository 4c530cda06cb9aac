package dom

import "slices"

// Continues reports whether a table lies right below another and has its columns. Grids draw their head, or even each row, as a table of its own.
func (n *Node) Continues(above *Node) bool {
	const fewestColumns, slack, widestGap = 3, 2, 4
	cells, columns := n.topCells(), above.topCells()
	linesUp := slices.EqualFunc(cells, columns, func(a, b *Node) bool { return max(a.Box.X-b.Box.X, b.Box.X-a.Box.X) <= slack })
	// Two columns line up by chance, unless those above are only headings.
	isEnough := len(cells) >= fewestColumns || len(cells) > 1 && len(above.firstRows()) == 1 && AreColumnHeadings(columns)
	return linesUp && isEnough && n.Box.Y <= above.Box.Y+above.Box.H+widestGap
}

// topCells returns those of a table's first row that has a size.
func (n *Node) topCells() []*Node {
	for _, row := range n.firstRows() {
		if !row.Box.Empty() {
			return row.ownCells()
		}
	}
	return nil
}
