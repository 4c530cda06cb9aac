package pdf

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/text/mask"
)

// Distances are in multiples of the font size.
const (
	wordGap      = 0.15
	columnGap    = 1
	sameLine     = 0.55 // between baselines, which lets a superscript pass
	paragraphGap = 1.8
	letterWidth  = 0.5
)

const (
	proseLength = 30  // a line with this many characters and no column gap is running text
	maxIndent   = 160 // in characters
	fieldSize   = 10  // in points
)

// sheet is a page as reader.ts reports it. Lengths are in points, and y grows downwards.
type sheet struct {
	Runs   []run   `json:"runs"` // in the order that they are drawn
	Fields []field `json:"fields"`
}

// run is a piece of a line. Y is its baseline.
type run struct {
	Text      string  `json:"text"`
	X         float64 `json:"x"`
	Y         float64 `json:"y"`
	Width     float64 `json:"width"`
	Size      float64 `json:"size"`
	Direction int     `json:"direction"` // 0 if upright; the other lengths are along it
	RTL       bool    `json:"rtl"`
}

// field is a form's field, or text that was typed onto the page. Y is its middle.
type field struct {
	Name  string  `json:"name"`
	Label string  `json:"label"`
	Value string  `json:"value"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Width float64 `json:"width"`
}

func (f field) run() run {
	text := strings.Join(strings.Fields(f.Value), " ")
	if mask.SecretField(func(attribute string) string { return map[string]string{"name": f.Name}[attribute] }, f.Label) {
		text = mask.Mark(text)
	}
	if label := cmp.Or(f.Label, f.Name); label != "" {
		text = strings.Join(strings.Fields(label), " ") + ": " + text
	}
	return run{Text: "[" + text + "]", X: f.X, Y: f.Y + fieldSize/3, Width: f.Width, Size: fieldSize}
}

type line []run

func (s sheet) text() string {
	byDirection := map[int][]run{0: nil}
	for _, r := range s.Runs {
		byDirection[r.Direction] = append(byDirection[r.Direction], r)
	}
	var blocks []string
	for _, direction := range slices.Sorted(maps.Keys(byDirection)) {
		columns := columnsOf(byDirection[direction])
		if direction == 0 {
			columns[len(columns)-1] = append(columns[len(columns)-1], s.filledFields()...)
		}
		for _, column := range columns {
			if len(column) > 0 {
				blocks = append(blocks, writeColumn(column))
			}
		}
	}
	return strings.Join(blocks, "\n\n")
}

func (s sheet) filledFields() (runs []run) {
	for _, f := range s.Fields {
		if strings.TrimSpace(f.Value) != "" {
			runs = append(runs, f.run())
		}
	}
	return runs
}

// columnsOf starts a new column wherever the drawing goes back up the page for running text.
// Anything else that is drawn late, such as a table's cell or a value in a template, belongs beside what is there.
func columnsOf(runs []run) [][]run {
	columns := [][]run{nil}
	for len(runs) > 0 {
		end := 1
		for end < len(runs) && (runs[end].Y > runs[end-1].Y || onOneLine(runs[end], runs[end-1])) {
			end++
		}
		if isProse(runs[:end]) {
			columns = append(columns, nil)
		}
		columns[len(columns)-1] = append(columns[len(columns)-1], runs[:end]...)
		runs = runs[end:]
	}
	return columns
}

func onOneLine(a, b run) bool { return math.Abs(a.Y-b.Y) <= sameLine*max(a.Size, b.Size) }

func isProse(runs []run) bool {
	lines, long := linesOf(runs), 0
	for _, l := range lines {
		if cells := l.cells(); len(cells) == 1 && utf8.RuneCountInString(cells[0].Text) >= proseLength {
			long++
		}
	}
	return long >= 2 && 3*long >= len(lines)
}

// linesOf groups runs by their baselines, from the top.
func linesOf(runs []run) (lines []line) {
	runs = slices.Clone(runs)
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.Y, b.Y) })
	var previous run // the largest of the line, which says where its baseline is
	for _, r := range runs {
		// A very large letter must not draw the lines beside it into one.
		if len(lines) == 0 || r.Y-previous.Y > sameLine*min(max(r.Size, previous.Size), 1.6*min(r.Size, previous.Size)) {
			lines, previous = append(lines, nil), r
		} else if r.Size > previous.Size {
			previous = r
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], r)
	}
	return lines
}

// cells joins a line's runs in reading order, except across the gap between two columns.
func (l line) cells() (cells []run) {
	runs := l.fromTheLeft()
	var text strings.Builder
	for i, r := range runs {
		gap := math.Inf(1)
		if i > 0 {
			before := runs[i-1]
			if r.Text == before.Text && r.X-before.X < min(wordGap*r.Size, r.Width/4) {
				continue // drawn twice, to look bold
			}
			gap = (r.X - before.X - before.Width) / max(r.Size, before.Size, 1)
		}
		switch {
		case gap > columnGap:
			cells = append(cells, r)
			text.Reset()
		case gap > wordGap || gap < -columnGap: // the second is text that overflows its cell
			text.WriteByte(' ')
		case isSuperscript(r, runs[i-1]):
			text.WriteByte('^') // a footnote's number is no digit of an amount
		}
		text.WriteString(r.Text)
		cells[len(cells)-1].Text = text.String()
	}
	return cells
}

func isSuperscript(r, base run) bool { return r.Size < 0.9*base.Size && base.Y-r.Y > 0.2*base.Size }

// fromTheLeft sorts a line's runs. It first mirrors a line that is mostly written from the right.
func (l line) fromTheLeft() []run {
	runs, balance := slices.Clone(l), 0.0
	for _, r := range runs {
		if r.RTL {
			balance += r.Width
		} else {
			balance -= r.Width
		}
	}
	for i := 0; balance > 0 && i < len(runs); i++ {
		runs[i].X = -runs[i].X - runs[i].Width
	}
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.X, b.X) })
	return runs
}

// writeColumn puts the cells of a table's row about where they stand, so that an empty one leaves a gap.
func writeColumn(runs []run) string {
	left := slices.MinFunc(runs, func(a, b run) int { return cmp.Compare(a.X, b.X) }).X
	bySize := slices.SortedFunc(slices.Values(runs), func(a, b run) int { return cmp.Compare(a.Size, b.Size) })
	size := max(bySize[len(bySize)/2].Size, 1)
	lines := linesOf(runs)
	rows := make([][]run, len(lines))
	for i, l := range lines {
		rows[i] = l.cells()
	}
	var out strings.Builder
	inTable := false
	for i, cells := range rows {
		if i > 0 && lines[i][0].Y-lines[i-1][0].Y > paragraphGap*max(size, cells[0].Size) {
			out.WriteByte('\n')
			inTable = false
		}
		// A lone cell next to a row is the rest of a cell that has wrapped.
		inTable = inTable || len(cells) > 1 || i+1 < len(rows) && len(rows[i+1]) > 1
		written := 0
		for j, cell := range cells {
			spaces := 0
			if inTable {
				spaces = max(int(min(max(cell.X-left, 0)/(letterWidth*size), maxIndent))-written, min(j, 1)*2)
			}
			out.WriteString(strings.Repeat(" ", spaces) + cell.Text)
			written += spaces + utf8.RuneCountInString(mask.Unmark(cell.Text))
		}
		out.WriteByte('\n')
	}
	return strings.TrimSuffix(out.String(), "\n")
}
