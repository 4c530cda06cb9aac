package looks

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// markDays marks the chosen one in a table of numbers to press, and the few that are faded, as a calendar has the days of other months.
func (p *page) markDays(controls []*dom.Node) {
	const fewest, fewestWeeks = 20, 3
	tables := map[*dom.Node][]member{}
	for _, control := range controls {
		cell := within(control, (*dom.Node).IsCell)
		switch {
		case !isCount(strings.TrimSpace(p.firstWords[control.Order].Text)):
		case cell != nil && isRow(cell.Parent) && len(cell.Subtree()) < fewest:
			tables[tableOf(cell.Parent)] = append(tables[tableOf(cell.Parent)], member{control, cell, control.Attr("class") + " " + cell.Attr("class")})
		case isCount(control.SeenText()): // only its style may make the grid
			m := p.memberOf(control)
			if grid := within(m.item.Parent, func(n *dom.Node) bool { return n.Box.H >= fewestWeeks*m.item.Box.H }); grid != nil {
				tables[grid] = append(tables[grid], m)
			}
		}
	}
	for _, numbers := range inOrderOf(tables, member.node) {
		if len(numbers) < fewest {
			continue
		}
		p.markSwitchedOn(numbers)
		p.markColoredDays(numbers)
		p.markShadedDays(numbers)
		p.markBoldDays(numbers)
		p.markFadedDays(numbers)
	}
}

// markFadedDays marks the few that are grey. One in the ink of the plain days only has less contrast with its background.
func (p *page) markFadedDays(days []member) {
	plainInks := map[dom.RGBA]bool{}
	for _, m := range days {
		if !p.isGrey(m) {
			plainInks[p.lookOf(m).ink] = true
		}
	}
	faded := slices.DeleteFunc(slices.Clone(days), func(m member) bool {
		own := p.lookOf(m)
		return !p.isGrey(m) || plainInks[own.ink] && own.traits&dom.Faint == 0 || saysDisabled(m) || isTouched(m)
	})
	for _, m := range faded {
		if 2*len(faded) < len(days) && !p.isMarked(m.control) {
			p.noteState(m.control, "faded")
		}
	}
}

// markColoredDays marks those on a signal's colour that most lack, as today or a booked day has.
func (p *page) markColoredDays(days []member) {
	colorOf := func(m member) hue { return fillHue(fillBetween(p.writer(m.control), m.item)) }
	counts := map[hue]int{}
	for _, m := range days {
		counts[colorOf(m)]++
	}
	for _, m := range days {
		if color := colorOf(m); color.signals() && 2*counts[color] < len(days) && !isTouched(m) && !p.isMarked(m.control) {
			p.tint(m.control, Tint{color, true})
		}
	}
}

// markBoldDays marks the few that are bold, as those with an entry are.
func (p *page) markBoldDays(days []member) {
	bold := slices.DeleteFunc(slices.Clone(days), func(m member) bool { return !p.writer(m.control).Paint.Has(dom.Bold) })
	for _, m := range bold {
		if 2*len(bold) < len(days) && !p.isMarked(m.control) && !p.isMarked(p.firstWords[m.control.Order]) && !p.saysState(m) {
			p.noteState(m.control, "bold")
		}
	}
}

// markShadedDays marks the only day that has a background of its own, as today has, or the only run of them, as a chosen range has.
func (p *page) markShadedDays(days []member) {
	isShaded := func(m member) bool {
		fill := fillBetween(p.writer(m.control), m.item)
		return fill != 0 && fill != backdrop(m.item) && brightnessOnWhite(fill) < 0xff
	}
	days = slices.DeleteFunc(slices.Clone(days), func(m member) bool { return isTouched(m) && !isBesideShaded(m, days, isShaded) })
	first := slices.IndexFunc(days, isShaded)
	if first < 0 {
		return
	}
	end := first + 1
	for end < len(days) && isShaded(days[end]) {
		end++
	}
	if end-first == len(days) || slices.ContainsFunc(days[end:], isShaded) {
		return
	}
	for _, m := range days[first:end] {
		isOtherMonth := end-first > 1 && fillHue(fillBetween(p.writer(m.control), m.item)) == "" && (first == 0 || end == len(days))
		if !isOtherMonth && !slices.ContainsFunc(m.item.Subtree(), p.isMarked) && !p.saysState(m) {
			p.noteState(m.control, "highlighted")
		}
	}
}

// isBesideShaded reports whether a day continues a range. The pointer rests on the end that was chosen last.
func isBesideShaded(day member, days []member, isShaded func(member) bool) bool {
	at := slices.Index(days, day)
	isRange := func(from, step int) bool {
		return from+step >= 0 && from+step < len(days) && isShaded(days[from]) && isShaded(days[from+step])
	}
	return isRange(at-1, -1) || isRange(at+1, 1)
}
