package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

const (
	maxDataCellText  = 1000 // without a header, a cell with more is a column of the page
	maxRepeatedText  = 80   // a longer cell is not repeated down the rows that it spans
	maxColumnSpan    = 64
	spareSlotsByCell = 8 // how many slots spans may add for each cell of a table
)

// grid is the parts of a table.
type grid struct {
	rows   [][]*dom.Node
	strays []stray
	split  dom.SplitRows
}

// stray is the caption, or whatever else lies outside the rows.
type stray struct {
	node  *dom.Node
	after int // that many rows
}

// table writes n if it holds data, and reports whether it did.
func (c *converter) table(n *dom.Node, at place) bool {
	g, isData := c.tallies.dataGrid(n)
	if !isData {
		return false
	}
	written := 0
	for _, s := range g.strays {
		if s.after > written && c.interrupts(s, g.rows) {
			c.rows(g.rows[written:s.after], at)
			written = s.after
		}
		c.node(s.node, at)
	}
	c.rows(g.rows[written:], at)
	for _, inner := range n.Subtree()[1:] {
		if rows := inner.UndrawnRows(); rows.Any() {
			c.noteUndrawn(rows)
			break
		}
	}
	return true
}

// interrupts reports whether a stray shows below the rows before it. It does not part the headings from the first of their rows.
func (c *converter) interrupts(s stray, rows [][]*dom.Node) bool {
	above := rows[s.after-1]
	shows := c.tallies.of(s.node).text > 0 || s.node.HoldsEntry()
	isUnderHeadings := s.after < len(rows) && dom.AreColumnHeadings(above)
	return shows && !isUnderHeadings && (s.node.IsText() || s.node.Box.Y > above[0].Box.Y)
}

func (c *converter) rows(cells [][]*dom.Node, at place) {
	if len(cells) == 0 {
		return
	}
	headed := dom.AreColumnHeadings(cells[0])
	rows := c.fill(cells, at, headed)
	if !slices.ContainsFunc(rows, hasText) {
		return
	}
	c.out.separate(blankLine)
	if c.plain {
		c.out.block(tabSeparated(rows))
	} else {
		c.out.block(pipeTable(rows, headed))
	}
}

func hasText(row []string) bool {
	return slices.ContainsFunc(row, func(text string) bool { return text != "" })
}

// collect finds the rows below n, and reports whether there are any.
func (g *grid) collect(n *dom.Node) bool {
	found := false
	for _, child := range n.InReadingOrder() {
		switch {
		case child.Is(dom.Unrendered):
		case g.split.IsLaterPart(child):
			found = true
		case child.Tag == "tr" || roleOf(child) == "row":
			if cells := g.split.Cells(child, cellsOf); len(cells) > 0 {
				g.rows, found = append(g.rows, cells), true
			}
		default:
			before := len(g.strays)
			if child.Tag != "caption" && g.collect(child) {
				found = true
			} else {
				g.strays = append(g.strays[:before], stray{child, len(g.rows)})
			}
		}
	}
	return found
}

// cellsOf looks through wrappers, and takes anything else in a row for a cell.
func cellsOf(row *dom.Node) (cells []*dom.Node) {
	for _, child := range row.Children {
		switch {
		case child.Is(dom.Unrendered):
		case child.IsCell(), child.IsGeneratedCell():
			cells = append(cells, child)
		case slices.ContainsFunc(child.Subtree(), (*dom.Node).IsCell):
			cells = append(cells, cellsOf(child)...)
		case child.SeenText() != "":
			cells = append(cells, child)
		}
	}
	return cells
}

func isPresentational(n *dom.Node) bool { return roleOf(n) == "presentation" || roleOf(n) == "none" }

// dataGrid returns the parts of a table of data, and false for one that only lays out a page.
func (all tallies) dataGrid(n *dom.Node) (g grid, isData bool) {
	g.split = dom.SplitRows{}
	if n.Tag != "table" {
		g.split.Add(n)
	}
	if isPresentational(n) || !g.collect(n) || len(g.rows) == 0 {
		return g, false
	}
	headed, columns := dom.AreColumnHeadings(g.rows[0]), 0
	for _, cells := range g.rows {
		columns = max(columns, len(cells))
		for _, cell := range cells {
			t := all.of(cell)
			isPartOfPage := t.holds&(holdsHeading|holdsCode) != 0 || t.text > maxDataCellText
			if !headed && isPartOfPage || t.holds&holdsTable != 0 && (!headed || len(g.rows[0]) == 1) { // a lone heading is the title of a frame
				return g, false
			}
		}
	}
	return g, headed || columns > 1 && (len(g.rows) > 1 || g.rows[0][0].Tag == "th" || roleOf(g.rows[0][0]) == "rowheader")
}

// innerRow writes a row of a table that lies in a cell of another. One that only arranges the cell has no blank columns to keep.
func (c *converter) innerRow(row *dom.Node, at place) {
	end := newLine.within(at.room)
	c.out.separate(end)
	cells, table := cellsOf(row), row.Table()
	isRow := func(n *dom.Node) bool { return n.Tag == "tr" }
	if rows := row.Parent.Children; at.room == oneLine && len(cells) > 1 && rows[slices.IndexFunc(rows, isRow)] != row {
		c.out.words("; ", at.style)
	}
	if table != nil && table.ArrangesCell() {
		cells = slices.DeleteFunc(cells, func(cell *dom.Node) bool { return c.isBlank(cell) })
	}
	if len(cells) > 1 {
		at.room = oneLine
	}
	for i, cell := range cells {
		if i > 0 && c.tallies.of(row).text > 0 {
			c.out.words(" · ", at.style)
		}
		c.node(cell, at)
	}
	c.note(row, at)
	c.out.separate(end)
}

// isBlank reports whether a cell shows no words, field, image or mark.
func (c *converter) isBlank(cell *dom.Node) bool {
	return c.tallies.of(cell).text == 0 && !slices.ContainsFunc(cell.Subtree(), func(n *dom.Node) bool {
		return n.Is(dom.Seen) && (isField(n) || n.Tag == "img" || c.marks.Note(n) != "")
	})
}

// isRowOfTiles reports whether each of a row's several cells has only a few words, as a figure with its caption.
func (c *converter) isRowOfTiles(row *dom.Node) bool {
	const fewest, longest = 3, 40
	cells := cellsOf(row)
	return len(cells) >= fewest && c.tallies.of(row).holds&(holdsTable|holdsCode|holdsHeading) == 0 && !slices.ContainsFunc(cells, func(cell *dom.Node) bool {
		return c.tallies.of(cell).text == 0 || c.tallies.of(cell).text > longest
	})
}

// drawnRow writes a row that belongs to no table on one line, with a bar between its cells.
func (c *converter) drawnRow(cells []*dom.Node, at place) {
	at.room = oneLine
	for i, cell := range cells {
		if i > 0 {
			c.out.separate(space)
			c.out.markup("|", at.style)
		}
		c.node(cell, at)
	}
}

// spanningCell is a cell that reaches into the rows below its own.
type spanningCell struct {
	text    string
	lastRow int
}

// fill returns the text of each slot. A cell is repeated down the rows that it spans, so that each row reads on its own.
func (c *converter) fill(cellsByRow [][]*dom.Node, at place, headed bool) [][]string {
	var rows [][]string
	above := map[int]spanningCell{}
	spare := maxColumnSpan
	for _, cells := range cellsByRow {
		spare += spareSlotsByCell * len(cells)
	}
	columns := 0 // up to the last in which a cell begins
	at.room = onlyLines
	for y, cells := range cellsByRow {
		var row []string
		skipSpanned := func() {
			for h, ok := above[len(row)]; ok && y <= h.lastRow && spare > 0; h, ok = above[len(row)] {
				row, spare = append(row, h.text), spare-1
			}
		}
		at.heading = headed && y == 0
		for _, cell := range cells {
			skipSpanned()
			columns = max(columns, len(row)+1)
			text := c.capture(cell, at)
			extra := min(cell.Span("colspan")-1, maxColumnSpan, spare)
			spare -= extra
			for range 1 + extra {
				if rowSpan := cell.Span("rowspan"); rowSpan > 1 {
					above[len(row)] = spanningCell{c.repeatable(cell, text, at), y + rowSpan - 1}
				}
				row, text = append(row, text), c.marks.SpanMark(cell)
			}
		}
		skipSpanned()
		if at.heading || headed && cells[0].Parent.IsBlankRow() || hasText(row) {
			rows = append(rows, row)
		}
	}
	for i, row := range rows {
		rows[i] = row[:min(len(row), columns)]
	}
	return rows
}

// repeatable returns what stands for a cell in the further rows that it spans: its text or, if addresses make that long, its words.
func (c *converter) repeatable(cell *dom.Node, text string, at place) string {
	switch {
	case at.heading || text == "" || c.tallies.of(cell).text > maxRepeatedText:
		return ""
	case len(text) <= maxRepeatedText:
		return text
	}
	words := writer{paragraph: paragraph{plain: c.plain, inline: true}}
	words.words(cell.SeenText(), style{})
	return words.finish()
}

var fitInCell = strings.NewReplacer("|", `\|`, "\n", "<br>")

// pipeTable pads only the header: a row may have fewer cells than that, but no more.
func pipeTable(rows [][]string, headed bool) string {
	for headed && len(rows[0]) > 1 && rows[0][len(rows[0])-1] == "" {
		rows[0] = rows[0][:len(rows[0])-1]
	}
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	header := make([]string, columns)
	if headed {
		copy(header, rows[0])
		rows = rows[1:]
	}
	var out strings.Builder
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, columns)}, rows) {
		for _, text := range row {
			out.WriteString("| ")
			if text != "" {
				out.WriteString(fitInCell.Replace(text) + " ")
			}
		}
		out.WriteString("|\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func tabSeparated(rows [][]string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimRight(strings.ReplaceAll(strings.Join(row, "\t"), "\n", " "), "\t")
	}
	return strings.Join(lines, "\n")
}
