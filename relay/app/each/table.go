package each

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
)

// The limits of a table.
const (
	MaxRows    = 10_000
	maxColumns = 1_000
	headerRows = 100 // the header is among this many rows that are not empty
)

// Table is what a CSV file holds for a routine.
type Table struct {
	Columns   []routine.Input // the inputs that it gives
	Rows      []Row
	Titles    int // how many rows above the header were left out
	Separator rune
}

// Row is the inputs of one run.
type Row struct {
	Number int            `json:"row"` // as a spreadsheet shows it
	Values routine.Values `json:"-"`
}

var (
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	separatorLine = regexp.MustCompile(`(?i)^"?sep=([,;|\t])"?[,;|\t]*\n`)
)

// ReadTable reads a CSV file that has a column for each of the inputs that are not constants. No error quotes a cell, which could be a secret.
func ReadTable(text string, inputs []routine.Input, constants routine.Values) (Table, error) {
	t := Table{Columns: slices.DeleteFunc(slices.Clone(inputs), func(input routine.Input) bool { return has(constants, input.Name) })}
	if len(t.Columns) == 0 {
		return t, errors.New("the routine has no input left for a column to give")
	}
	text, separators := lineEnds.Replace(text), ",;\t|"
	if found := separatorLine.FindStringSubmatch(text); found != nil {
		text, separators = text[len(found[0]):], found[1]
	}
	h := findHeader(text, separators, t.Columns)
	if h.found == 0 && len(h.cells) <= 1 { // the first row may be the header, and unreadable
		if _, err := newReader(text, rune(separators[0])).next(); errors.Is(err, io.EOF) {
			return t, errors.New("it is empty")
		} else if err != nil {
			return t, err
		}
	}
	if err := h.check(inputs, constants); err != nil {
		return t, err
	}
	t.Separator = h.separator
	return t, t.readRows(newReader(text, h.separator), h)
}

func has(values routine.Values, name string) bool {
	_, given := values[name]
	return given
}

// record is a row of a file that is not empty.
type record struct {
	number int
	cells  []string
}

// text has a line for each cell.
func (r record) text() string { return strings.Join(r.cells, "\n") + "\n" }

func (r record) filled() (count int) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// named returns the places of the cells that name an input. Case, spaces, _ and - count only where a cell has the very name.
func (r record) named(name string) (places []int) {
	var exact []int
	folded := fold(name)
	for i, cell := range r.cells {
		if strings.TrimSpace(cell) == name {
			exact = append(exact, i)
		} else if fold(cell) == folded {
			places = append(places, i)
		}
	}
	if exact != nil {
		return exact
	}
	return places
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func (r record) countNamed(inputs []routine.Input) (count int) {
	for _, input := range inputs {
		if r.named(input.Name) != nil {
			count++
		}
	}
	return count
}

// reader skips empty rows, and numbers rows as a spreadsheet does.
type reader struct {
	csv    *csv.Reader
	breaks int // the line breaks within cells so far
}

func newReader(text string, separator rune) *reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t' // it would take the tabs around an empty cell too
	return &reader{csv: r}
}

// next returns io.EOF at the end.
func (r *reader) next() (record, error) {
	for {
		cells, err := r.csv.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return record{}, fmt.Errorf(`row %d has a " that is not closed, or is out of place. Put that cell in quotes, and write each " in it twice`,
				bad.StartLine-r.breaks)
		}
		if err != nil {
			return record{}, err
		}
		line, _ := r.csv.FieldPos(0)
		read := record{line - r.breaks, cells}
		if len(cells) > maxColumns {
			return record{}, fmt.Errorf("row %d has more than %d cells, which is the limit", read.number, maxColumns)
		}
		for _, cell := range cells {
			r.breaks += strings.Count(cell, "\n")
		}
		if read.filled() > 0 {
			return read, nil
		}
	}
}

// header is the row that names the most inputs.
type header struct {
	record
	separator rune
	found     int // how many it names
}

// findHeader takes the first of equally good rows, and for that row the separator that gives it the most cells.
func findHeader(text, separators string, inputs []routine.Input) (best header) {
	for _, separator := range separators {
		r := newReader(text, separator)
		for range headerRows {
			row, err := r.next()
			if err != nil {
				break
			}
			found := row.countNamed(inputs)
			isWider := row.number == best.number && len(row.cells) > len(best.cells)
			if best.cells == nil || found > best.found || found == best.found && (row.number < best.number || isWider) {
				best = header{row, separator, found}
			}
		}
	}
	return best
}

func (h header) check(inputs []routine.Input, constants routine.Values) error {
	taken := map[int]string{}
	for _, input := range inputs {
		places := h.named(input.Name)
		switch {
		case has(constants, input.Name) && places != nil:
			return fmt.Errorf("%s is given both by a column and by a flag. Drop one", input.Name)
		case has(constants, input.Name):
			continue
		case places == nil:
			return h.lacks(input)
		case len(places) > 1:
			return fmt.Errorf("columns %d and %d are both named %s. Rename one", places[0]+1, places[1]+1, input.Name)
		case taken[places[0]] != "":
			return fmt.Errorf("column %d could be %s or %s. Give each a column of exactly its name", places[0]+1, taken[places[0]], input.Name)
		}
		taken[places[0]] = input.Name
	}
	return nil
}

func (h header) lacks(input routine.Input) error {
	advice := fmt.Sprintf("Name the columns in the first row, or give --input %s=VALUE", input.Name)
	if near, ok := spelling.Closest(input.Name, h.cells); ok {
		advice = fmt.Sprintf("If it is %s, rename that", quote.String(near, 60))
	}
	return fmt.Errorf("no column is named %s. %s", input.Name, advice)
}

// Spreadsheets often have such rows below the header and at the end. These match a record's text.
var (
	unitsRow = regexp.MustCompile(`^(\s*(\p{Sc}|%|\(.*\)|\[.*\]))+\s*$`)
	totalRow = regexp.MustCompile(`(?i)^\s*((grand |sub)?totals?|sum|summe|gesamt|合[计計]|总计):? *\n`)
)

func (t *Table) readRows(r *reader, h header) error {
	var places []int
	for _, input := range t.Columns {
		places = append(places, h.named(input.Name)[0])
	}
	width, last := h.filled(), record{}
	for {
		row, err := r.next()
		switch {
		case errors.Is(err, io.EOF) && t.Rows == nil:
			return errors.New("it has no rows below its header")
		case errors.Is(err, io.EOF) && totalRow.MatchString(last.text()):
			return fmt.Errorf("row %d looks like a total. Delete it, or move it up if it is to be run", last.number)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case row.number < h.number && 2*row.filled() > width: // a sort may have moved the header
			return fmt.Errorf("row %d stands above the header in row %d. Move the header to the top, or delete that row if it is a title", row.number, h.number)
		case row.number < h.number:
			t.Titles++
		case row.number > h.number && t.Rows == nil && row.filled() < width && unitsRow.MatchString(row.text()):
			return fmt.Errorf("row %d looks like the columns' units. Delete it, or move it down if it is to be run", row.number)
		case row.number > h.number:
			last = row
			if err := t.add(row, h, places); err != nil {
				return err
			}
		}
	}
}

func (t *Table) add(row record, h header, places []int) error {
	beyond := record{cells: row.cells[min(len(h.cells), len(row.cells)):]}
	switch {
	case len(t.Rows) == MaxRows:
		return fmt.Errorf("it has more than %d rows, which is the limit. Split it", MaxRows)
	case beyond.filled() > 0:
		return fmt.Errorf("row %d has more cells than the header. Put a cell that holds %q in quotes", row.number, h.separator)
	case len(row.cells) <= slices.Max(places):
		return fmt.Errorf("row %d has only %d of the header's %d cells. Complete or delete it", row.number, len(row.cells), len(h.cells))
	}
	values, isHeader := routine.Values{}, true
	for i, input := range t.Columns {
		cell := row.cells[places[i]]
		isHeader = isHeader && fold(cell) == fold(input.Name)
		if input.Kind != routine.SecretInput {
			cell = strings.TrimSpace(cell)
		}
		values[input.Name] = cell
	}
	if isHeader {
		return fmt.Errorf("row %d repeats the header in row %d. Delete one", row.number, h.number)
	}
	t.Rows = append(t.Rows, Row{row.number, values})
	return nil
}
