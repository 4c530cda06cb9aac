package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

// rowSpans holds the cells that reach into the rows below their own, by column.
type rowSpans map[int]*spanningCell

type spanningCell struct {
	line Line
	rows int // that it has yet to reach
}

// row writes a table row on one line, unless the table is there for layout.
// A cell is repeated down the rows that it spans, so that each row reads on its own and each cell stays under its heading.
func (b *builder) row(n *dom.Node) {
	const mostColumns = 200
	b.endLine()
	start, cells := len(b.lines), b.split.Cells(n, cellsOf)
	if n.IsBlankRow() && hasHeadings(n) && !slices.ContainsFunc(cells, func(cell *dom.Node) bool { return b.marks.Note(cell) != "" }) {
		b.add(Line{Text: "[empty row]", InView: n.Is(dom.InView)})
		return
	}
	if columns := dom.ListingColumns(cells); columns != nil {
		b.listing(columns)
		return
	}
	slots, flat := make([]Line, 0, len(cells)), true
	fillSpanned := func() {
		for above := b.spans[n.Parent]; above[len(slots)] != nil && above[len(slots)].rows > 0; {
			above[len(slots)].rows--
			slots = append(slots, above[len(slots)].line)
		}
	}
	starts := make([]int, 0, len(cells)) // of each cell's lines
	var spanning [][2]int                // the first line of each cell that spans columns, and how many
	b.inRow++
	for _, cell := range cells {
		fillSpanned()
		first := len(b.lines)
		b.cellStart = first
		b.node(cell)
		b.endLine()
		if len(b.lines) > first || cell.Is(dom.Seen) {
			starts = append(starts, first)
		}
		if len(b.lines) > first && b.marks.SpanMark(cell) != "" {
			spanning = append(spanning, [2]int{first, cell.Span("colspan")})
		}
		var slot Line
		isSection := len(b.lines) > first+1 && b.inRow == 1 && (b.lines[first].heading || len(cells) == 1) && !hasHeadings(n)
		flat = flat && !isSection && fitsOneLine(b.lines[first:], maxCellLine)
		if flat {
			slot = joinCell(b.lines[first:])
		}
		for range min(cell.Span("colspan"), max(mostColumns-len(slots), 1)) {
			b.noteRowSpan(n.Parent, len(slots), cell, slot)
			slots, slot = append(slots, slot), Line{Text: b.marks.SpanMark(cell)}
		}
	}
	fillSpanned()
	b.inRow--
	// The cells within a wrapper share the room of one.
	isWrapped := slices.ContainsFunc(cells, func(cell *dom.Node) bool { return cell.Parent != n && !cell.Parent.Is(dom.Boxless) && n.Contains(cell) })
	flat = flat && (!isWrapped || fitsOneLine(b.lines[start:], maxCellLine))
	if !flat && (isWrapped || holdsData(n) || slices.ContainsFunc(cells, (*dom.Node).IsBlankTwin)) {
		for _, cell := range spanning {
			b.lines[cell[0]].Text += fmt.Sprintf(" [spans %d columns]", cell[1])
		}
		b.markCells(starts)
	}
	if !flat || len(b.lines) == start {
		return
	}
	if b.arranging {
		slots = slices.DeleteFunc(slots, func(slot Line) bool { return slot.Text == "" || slot.Text == dom.SpanArrow })
	}
	if len(slots) == 0 {
		return
	}
	for slots[len(slots)-1].Text == "" && len(slots) > 1 {
		slots = slots[:len(slots)-1]
	}
	line, gap := join(slots, b.divider()), b.gap
	if slots[0].Text == "" {
		line.Text = strings.TrimLeft(line.Text, " ")
	}
	line.startsCell, line.columnHeadings = true, len(cells) > 1 && dom.AreColumnHeadings(cells) && countWorded(cells) > 1 || n.IsTitleRow()
	b.lines, b.gap = b.lines[:start], false
	b.add(line)
	b.gap = gap
}

// drawnRows writes boxes that only their places make rows as those of a table.
func (b *builder) drawnRows(rows [][]*dom.Node) {
	for _, row := range rows {
		slots := make([]Line, len(row))
		for i, cell := range row {
			slots[i] = joinCell(b.capture(func() { b.node(cell) }))
		}
		if slices.ContainsFunc(slots, func(slot Line) bool { return slot.Text != "" }) {
			line := join(slots, " | ")
			line.Text = strings.TrimLeft(line.Text, " ")
			b.add(line)
		}
	}
}

// joinCell makes one line of a cell's. A dot parts two lines of text, which would else read as one name or number, and two lines of controls.
func joinCell(lines []Line) Line {
	for i := 1; i < len(lines); i++ {
		if lines[i].quoted && lines[i-1].endsInText {
			lines[i].Text = "· " + lines[i].Text
		} else if isLineBelow(lines[i], lines[i-1]) {
			lines[i-1].Text += " ·"
		}
	}
	return join(lines, " ")
}

// isLineBelow reports whether one line's first control shows below the last control of another.
func isLineBelow(l, above Line) bool {
	if len(l.Nodes) == 0 || len(above.Nodes) == 0 || strings.HasSuffix(above.Text, " ·") {
		return false
	}
	first, last := l.Nodes[0], above.Nodes[len(above.Nodes)-1]
	return !isField(first) && !isField(last) && first.Box.Y >= last.Box.Y+last.Box.H && last.Box.H > 0
}

// headingsIn returns the cells of a row that names the columns, or else nil.
func headingsIn(row *dom.Node) []*dom.Node {
	if row.Tag != "tr" {
		return nil
	}
	if cells := cellsOf(row); dom.AreColumnHeadings(cells) && countWorded(cells) > 1 {
		return cells
	}
	return nil
}

func countWorded(cells []*dom.Node) (count int) {
	for _, cell := range cells {
		if cell.SeenText() != "" {
			count++
		}
	}
	return count
}

// hasHeadings reports whether a row's table holds data, and does not only lay a page out.
func hasHeadings(row *dom.Node) bool {
	const headReach = 20
	table := row.Table()
	return table != nil && slices.ContainsFunc(table.Subtree()[:min(len(table.Subtree()), headReach)], func(n *dom.Node) bool { return n.Tag == "th" })
}

// holdsData is hasHeadings, and also holds for a row of several cells that line up with those of a plain row above it.
func holdsData(row *dom.Node) bool {
	const fewestCells = 3
	return hasHeadings(row) || len(cellsOf(row)) >= fewestCells && row.Table().HasColumns()
}

// arrangement writes a table that only places what is in a cell, as that cell's own content.
func (b *builder) arrangement(n *dom.Node, pointer string) {
	outer := b.arranging
	b.arranging = true
	if pointer == "" {
		b.children(n)
	} else {
		b.pointerTarget(n, "", pointer)
	}
	b.arranging = outer
}

// isOneTable reports whether lines are the head of a table and what lies within that.
func isOneTable(lines []Line) bool {
	return len(lines) > 1 && isTableHead(lines[0]) && !slices.ContainsFunc(lines[1:], func(l Line) bool { return l.Depth <= lines[0].Depth })
}

func isTableHead(l Line) bool { return l.opens && len(l.Nodes) == 1 && l.Nodes[0].Tag == "table" }

// markCells keeps the cells of a row that takes several lines in their columns. An empty one gets a line,
// and the further lines of a cell's text are indented under its first.
func (b *builder) markCells(starts []int) {
	if len(starts) == 0 {
		return
	}
	end, broken := len(b.lines), false
	for _, at := range slices.Backward(starts) {
		if at == end && at < len(b.lines) {
			b.lines = slices.Insert(b.lines, at, Line{Text: "[empty cell]", Depth: b.depth, InView: b.lines[at].InView, zone: b.zone})
		} else if end-at > 1 && b.lines[at].broken {
			deepen(b.lines[at+1 : end])
			broken = true
		}
		if at < end {
			b.lines[at].startsCell = true
		}
		end = at
	}
	if broken {
		b.lines[starts[0]].leads = true
		deepen(b.lines[starts[0]+1:])
	}
}

func deepen(lines []Line) {
	for i := range lines {
		lines[i].Depth++
	}
}

// isDrawing reports whether n is a table that only draws something, such as a bar, with its cells.
func (b *builder) isDrawing(n *dom.Node) bool {
	return n.Tag == "table" && n != b.root && n.Box.H <= rowHeight && n.SeenText() == "" && !holdsAnyControl(n) && aria.Name(n) == ""
}

// divider stands between the parts of a line. Within a cell, a bar would seem to start the next column.
func (w *writer) divider() string { return wording.Either(w.inRow > 0, " · ", " | ") }

// noteRowSpan notes a cell that spans rows. Only short text is repeated, and no heading of a column.
func (b *builder) noteRowSpan(rows *dom.Node, column int, cell *dom.Node, line Line) {
	const longestRepeated = 80
	below := cell.Span("rowspan") - 1
	if below == 0 {
		return
	}
	if len(line.Nodes) > 0 && !slices.ContainsFunc(line.Nodes, func(n *dom.Node) bool { return n.Tag != "a" }) {
		line = Line{Text: strings.ReplaceAll(quote.Line(cell.SeenText()), "|", `\|`), quoted: true} // the words of its links
	}
	if len(line.Text) > longestRepeated || len(line.Nodes) > 0 || cell.Tag == "th" && !cell.Parent.Has(dom.MixedRow) {
		line = Line{}
	}
	if b.spans[rows] == nil {
		b.spans[rows] = rowSpans{}
	}
	b.spans[rows][column] = &spanningCell{Line{Text: line.Text, quoted: line.quoted}, below}
}

// cellsOf looks through the wrappers that grids put around their cells.
func cellsOf(row *dom.Node) []*dom.Node {
	cells := make([]*dom.Node, 0, len(row.Children))
	for _, child := range row.Children {
		switch {
		case child.IsGeneratedCell():
			cells = append(cells, child)
		case child.Is(dom.Unrendered) && !child.Is(dom.OnHover), child.IsText() && strings.TrimSpace(child.Text) == "":
		case child.Attr("role") == "separator" && !child.Has("tabindex"):
		case child.Is(dom.Boxless), !child.IsCell() && slices.ContainsFunc(child.Children, (*dom.Node).IsCell) && child.Attr("role") != "row":
			cells = append(cells, cellsOf(child)...)
		default:
			cells = append(cells, child)
		}
	}
	return cells
}

// inOtherColumn reports whether a label lies in a cell without its control. A row of only those two cells lays out a form, and has no columns.
func inOtherColumn(label, control *dom.Node) bool {
	cell := label
	if !cell.IsCell() {
		cell = label.Ancestor((*dom.Node).IsCell)
	}
	return cell != nil && !cell.Contains(control) && (!cell.Parent.Contains(control) || len(cellsOf(cell.Parent)) > 2)
}
