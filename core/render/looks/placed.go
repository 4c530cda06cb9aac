package looks

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// A planner draws an empty table of hours and days, and places each entry over it. Only that place says when the entry is.

// Each is compared with all the placed boxes of its page.
const mostPlanners = 20

// planner is a table whose rows have words only in their first cell.
type planner struct {
	table   *dom.Node
	labels  []*dom.Node // of the rows, from the top down
	columns []*dom.Node // their headings, which may be in a table of their own
}

// markPlacedBoxes says of each box that is placed over a planner in which columns and rows it lies.
func (p *page) markPlacedBoxes(rows, boxes []*dom.Node) {
	if len(boxes) == 0 {
		return
	}
	for _, box := range boxes {
		p.markOverhang(box)
	}
	for _, grid := range p.plannersOf(rows) {
		var latest *dom.Node
		for _, box := range boxes {
			if (latest == nil || !latest.Contains(box)) && grid.liesUnder(box) {
				p.note(box, strings.TrimPrefix(describeColumns(grid.columns, box)+", "+grid.describeRows(box), ", "))
				latest = box
			}
		}
	}
}

func (p *page) plannersOf(rows []*dom.Node) (found []planner) {
	const fewestRows = 3
	var headings []*dom.Node
	for i := 0; i < len(rows) && len(found) < mostPlanners; i++ {
		first := i
		for i < len(rows) && rows[i].Parent == rows[first].Parent && p.labelOf(rows[i]) != nil {
			i++
		}
		if i-first >= fewestRows {
			grid := planner{table: tableOf(rows[first]), columns: headings}
			for _, row := range rows[first:i] {
				grid.labels = append(grid.labels, p.labelOf(row))
			}
			found = append(found, grid)
		}
		if i > first {
			i--
		} else if cells := p.headingsIn(rows[i]); len(cells) > 0 {
			headings = cells
		}
	}
	return found
}

// labelOf returns the first cell of a row, if it has further ones, and none of those has words.
func (p *page) labelOf(row *dom.Node) *dom.Node {
	at := slices.IndexFunc(row.Children, (*dom.Node).IsCell)
	if at < 0 || !p.hasWords(row.Children[at]) {
		return nil
	}
	if rest := row.Children[at+1:]; slices.ContainsFunc(rest, p.hasWords) || !slices.ContainsFunc(rest, (*dom.Node).IsCell) {
		return nil
	}
	return row.Children[at]
}

// headingsIn returns the cells with words of a row that names the columns.
func (p *page) headingsIn(row *dom.Node) (cells []*dom.Node) {
	for _, cell := range row.Children {
		if !cell.IsCell() || !p.hasWords(cell) {
			continue
		}
		if !isHeader(cell) {
			return nil
		}
		cells = append(cells, cell)
	}
	return cells
}

// isPopup reports whether a box is a menu, a dialog or the like, which only happens to lie where it does.
func isPopup(box *dom.Node) bool {
	return box.Is(dom.Fixed) || within(box, func(n *dom.Node) bool {
		return slices.Contains([]string{"dialog", "alertdialog", "menu", "listbox", "tooltip"}, n.Attr("role"))
	}) != nil
}

// liesUnder reports whether a box is placed over the rows, beside their labels.
func (g planner) liesUnder(box *dom.Node) bool {
	const levels, slack = 3, 4
	label, whole := g.labels[0].Box, g.table.Box
	fits := box.Box.X >= label.X+label.W-slack && box.Box.X+box.Box.W <= whole.X+whole.W+slack &&
		box.Box.Y >= label.Y-slack && box.Box.Y < whole.Y+whole.H && box.Box.H < whole.H-slack
	if !fits || box.Box.Empty() || isPopup(box) {
		return false
	}
	for around, level := g.table.Parent, 0; around != nil && around.Tag != "body" && level < levels; around, level = around.Parent, level+1 {
		if around.Contains(box) {
			return true
		}
	}
	return false
}

func describeColumns(headings []*dom.Node, box *dom.Node) string {
	const slack = 12 // a scrollbar shifts the columns against their headings
	columns := slices.DeleteFunc(slices.Clone(headings), func(heading *dom.Node) bool {
		shared := min(box.Box.X+box.Box.W, heading.Box.X+heading.Box.W) - max(box.Box.X, heading.Box.X)
		return shared <= min(slack, box.Box.W/2)
	})
	switch len(columns) {
	case 0:
		return ""
	case 1:
		return "under " + quoteWords(columns[0])
	}
	return "under " + quoteWords(columns[0]) + " to " + quoteWords(columns[len(columns)-1])
}

// describeRows measures in the distance from one label to the next, since rows without a label may lie between them.
func (g planner) describeRows(box *dom.Node) string {
	const slack = 3
	at := max(0, len(g.labels)-1)
	for at > 0 && g.labels[at].Box.Y > box.Box.Y+slack {
		at--
	}
	next := max(1, min(at+1, len(g.labels)-1))
	height := float64(max(1, g.labels[next].Box.Y-g.labels[next-1].Box.Y))
	inRows := func(length int32) string {
		return strconv.FormatFloat(math.Round(4*float64(max(length, 0))/height)/4, 'f', -1, 64)
	}
	text := "at row " + quoteWords(g.labels[at]) + g.whichOfNamesakes(at)
	if offset := inRows(box.Box.Y - g.labels[at].Box.Y); offset != "0" {
		text += " +" + offset
	}
	return text + ", " + inRows(box.Box.H) + " high"
}

// whichOfNamesakes tells apart the rows with one label, as a clock of twelve hours gives them.
func (g planner) whichOfNamesakes(at int) string {
	own, place, count := g.labels[at].SeenText(), 0, 0
	for i, label := range g.labels {
		if label.SeenText() == own {
			count++
		}
		if i == at {
			place = count
		}
	}
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d of %d)", place, count)
}

func quoteWords(n *dom.Node) string { return quoteName(n.SeenText()) }
