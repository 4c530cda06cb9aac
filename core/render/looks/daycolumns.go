package looks

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
)

// An entry of a calendar ends a little short of its column's edge.
const columnSlack = 16

// markOverhang marks a bar that starts in one cell of a row and ends with a later one, as an entry of several days does.
func (p *page) markOverhang(box *dom.Node) {
	const highest = 48
	cell := within(box.Parent, (*dom.Node).IsCell)
	if cell == nil || box.Box.H > highest || box.Box.Y+box.Box.H > cell.Box.Y+cell.Box.H || !isNear(box.Box.X, cell.Box.X) || isPopup(box) {
		return
	}
	count := 0
	for _, other := range cell.Parent.Children {
		if other.Order < cell.Order || !other.IsCell() {
			continue
		}
		count++
		if count > 1 && isNear(box.Box.X+box.Box.W, other.Box.X+other.Box.W) {
			p.note(box, fmt.Sprintf("spans %d columns", count))
			return
		}
	}
}

func isNear(a, b int32) bool { return max(a-b, b-a) <= columnSlack }

// dayHeadings returns the parts of a box that is no table's row, if they head the days of a week: like boxes edge to edge, each with a number.
func (p *page) dayHeadings(strip *dom.Node) (days []*dom.Node) {
	const fewest, most, narrowest, highest, longest = 5, 7, 60, 120, 30
	if len(strip.Children) < fewest || len(strip.Children) > 2*most+1 || strip.Box.H > highest || isRow(strip) {
		return nil
	}
	for _, day := range strip.Children {
		if !p.hasWords(day) {
			continue
		}
		if day.Box.W < narrowest || len(days) > 0 && !followsAlike(day, days[len(days)-1]) {
			return nil
		}
		days = append(days, day)
	}
	isDate := func(day *dom.Node) bool {
		text := day.SeenText()
		return len(text) <= longest && strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter)
	}
	if len(days) < fewest || len(days) > most || slices.ContainsFunc(days, func(day *dom.Node) bool { return !isDate(day) }) {
		return nil
	}
	return days
}

func followsAlike(n, before *dom.Node) bool {
	gap, growth := n.Box.X-before.Box.X-before.Box.W, n.Box.W-before.Box.W
	return n.Box.Y == before.Box.Y && max(gap, -gap, growth, -growth) <= 2
}

// markEntries says where the entries of a calendar lie whose days and hours are no table.
func (p *page) markEntries(placed, filled []*dom.Node) {
	if len(placed)+len(filled) == 0 {
		return
	}
	for at, weeks := 0, 0; at < len(p.doc.Nodes) && weeks < mostPlanners; at++ {
		if days := p.dayHeadings(p.doc.Nodes[at]); days != nil {
			p.markUnderDays(days, placed, filled)
			weeks++
		}
	}
}

// markUnderDays gives the days of the coloured boxes that are placed below such headings, or lie in a column that continues one.
func (p *page) markUnderDays(days, placed, filled []*dom.Node) {
	const levels = 6
	first, last := days[0], days[len(days)-1]
	around := first.Parent
	for level := 0; level < levels && around.Parent != nil && around.Parent.Tag != "body"; level++ {
		around = around.Parent
	}
	boxes := slices.DeleteFunc(slices.Clone(filled), func(n *dom.Node) bool { return n.Is(dom.Absolute) || !liesInColumnOf(days, n) })
	boxes = append(boxes, placed...)
	slices.SortFunc(boxes, func(a, b *dom.Node) int { return a.Order - b.Order })
	hours := p.hoursBeside(first, around)
	var latest *dom.Node
	for _, box := range boxes {
		isBelow := box.Order > last.Order && !last.Contains(box) && around.Contains(box)
		fits := box.Box.X >= first.Box.X-columnSlack && box.Box.X+box.Box.W <= last.Box.X+last.Box.W+columnSlack
		if !isBelow || !fits || latest != nil && latest.Contains(box) || isPopup(box) || !p.isEntry(box, boxes) {
			continue
		}
		place := describeColumns(days, box)
		if place == "" {
			continue
		}
		if hours.labels != nil && box.Is(dom.Absolute) && hours.table.Parent.Contains(box) {
			place += ", " + hours.describeRows(box)
		}
		p.note(box, place)
		latest = box
	}
}

// liesInColumnOf reports whether n lies within a box that has the edges of one of the headings.
func liesInColumnOf(days []*dom.Node, n *dom.Node) bool {
	return n.Order > days[0].Order && within(n.Parent, func(column *dom.Node) bool {
		return slices.ContainsFunc(days, func(day *dom.Node) bool { return isNear(column.Box.X, day.Box.X) && isNear(column.Box.W, day.Box.W) })
	}) != nil
}

var timeOfDay = regexp.MustCompile(`(?i)^\d\d?([:.h]\d\d| ?[ap]\.?m\.?|:\d\d ?[ap]\.?m\.?)$`)

// hoursBeside finds the times of day to the left of the first day, if their boxes are stacked edge to edge, and so are the rows that they name.
func (p *page) hoursBeside(firstDay, around *dom.Node) planner {
	const fewest, most = 6, 100
	for _, column := range around.Subtree() {
		if len(column.Children) < fewest || len(column.Children) > most || column.Order < firstDay.Order || !isNear(column.Box.X+column.Box.W, firstDay.Box.X) {
			continue
		}
		var labels []*dom.Node
		for _, label := range column.Children {
			if !p.hasWords(label) {
				continue
			}
			if !timeOfDay.MatchString(label.SeenText()) || len(labels) > 0 && !isStackedOn(label, labels[len(labels)-1]) {
				labels = nil
				break
			}
			labels = append(labels, label)
		}
		if len(labels) >= fewest {
			return planner{table: column, labels: labels}
		}
	}
	return planner{}
}

func isStackedOn(n, above *dom.Node) bool {
	gap := n.Box.Y - above.Box.Y - above.Box.H
	return max(gap, -gap) <= 1
}

// isEntry reports whether a box has a colour behind its words, and is not a column or a layer that holds further ones.
func (p *page) isEntry(box *dom.Node, boxes []*dom.Node) bool {
	const mostNodes, lightestGrey = 40, 225
	fill := fillBetween(p.titleWriter(box), box)
	if len(box.Subtree()) > mostNodes || fillHue(fill) == "" && (brightnessOnWhite(fill) > lightestGrey || fill == backdrop(box)) {
		return false
	}
	next, _ := slices.BinarySearchFunc(boxes, box.Order+1, func(other *dom.Node, order int) int { return other.Order - order })
	return box.Paint.Fill != 0 || next == len(boxes) || !box.Contains(boxes[next])
}
