package looks

import (
	"fmt"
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
	const fewest, most, narrowest, highest, longest = 5, 7, 60, 80, 30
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

// markUnderDays gives the days of the coloured boxes that are placed below such headings.
func (p *page) markUnderDays(days, boxes []*dom.Node) {
	const levels = 6
	first, last := days[0], days[len(days)-1]
	around := first.Parent
	for level := 0; level < levels && around.Parent != nil && around.Parent.Tag != "body"; level++ {
		around = around.Parent
	}
	var latest *dom.Node
	for _, box := range boxes {
		isBelow := box.Order > last.Order && !last.Contains(box) && around.Contains(box)
		fits := box.Box.X >= first.Box.X-columnSlack && box.Box.X+box.Box.W <= last.Box.X+last.Box.W+columnSlack
		if !isBelow || !fits || latest != nil && latest.Contains(box) || isPopup(box) || !p.isEntry(box, boxes) {
			continue
		}
		if columns := describeColumns(days, box); columns != "" {
			p.note(box, columns)
			latest = box
		}
	}
}

// isEntry reports whether a placed box has a colour behind its words, and is not a column or a layer that holds further ones.
func (p *page) isEntry(box *dom.Node, boxes []*dom.Node) bool {
	const mostNodes = 40
	if len(box.Subtree()) > mostNodes || fillHue(fillBetween(p.writer(box), box)) == "" {
		return false
	}
	next, _ := slices.BinarySearchFunc(boxes, box.Order+1, func(other *dom.Node, order int) int { return other.Order - order })
	return box.Paint.Fill != 0 || next == len(boxes) || !box.Contains(boxes[next])
}
