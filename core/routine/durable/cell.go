package durable

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
)

const headers = "getByRole('columnheader')"

func isCell(n *dom.Node) bool { return strings.HasSuffix(aria.Role(n), "cell") }

// columnHeader returns the heading that stands right above the element, if that is a cell, and its place among the page's headings.
func (d *describer) columnHeader() (header *dom.Node, at int) {
	cell := d.element
	if !isCell(cell) {
		return nil, 0
	}
	middle := cell.Box.X + cell.Box.W/2
	for i, n := range d.find(headers) {
		if n.Order < cell.Order && n.Box.X <= middle && middle < n.Box.X+n.Box.W {
			header, at = n, i
		}
	}
	return header, at
}

// byColumn names a cell of a row by the number that a grid gives its column, or returns nil. Such a grid may keep its cells in any order.
func (d *describer) byColumn(row scope) *Choice {
	header, _ := d.columnHeader()
	index := d.element.Attr("aria-colindex")
	if _, err := strconv.Atoi(index); err != nil || header == nil || header.Attr("aria-colindex") != index {
		return nil
	}
	column := d.byCSS(`[aria-colindex="`+index+`"]`, func(n *dom.Node) bool { return n.Attr("aria-colindex") == index })
	name, named := locator.Literal(aria.NameAsWritten(header), longestText)
	choices := d.unique(row, []part{column})
	if choices == nil || !named {
		return nil
	}
	heading := fmt.Sprintf("getByRole('columnheader', { name: %s, exact: true }).and(%s)", name, column.code)
	return &Choice{Locator: choices[0].Locator, Checks: []Check{{Locator: heading, Count: 1}}}
}

// checkColumns makes sure that an input finds a row by the same column as before. Else the subject "4" would find the row with that number.
func (d *describer) checkColumns(choices []Choice, r row) {
	for _, k := range r.keys {
		cell, column := columnOf(k.holder)
		if cell == nil {
			continue
		}
		// A day of a calendar or a seat may be in any column.
		isOwn := d.element.Contains(k.holder) && cell.Contains(d.element)
		if isOwn && !hasWord.MatchString(k.text) {
			continue
		}
		for i, choice := range choices {
			check := Check{Count: 1, IfInput: k.text}
			at := slices.IndexFunc(r.scopes, func(s scope) bool {
				return strings.Contains(s.code, k.code) && strings.HasPrefix(choice.Locator, s.code)
			})
			switch {
			case at >= 0 && r.scopes[at].root == cell.Parent:
				check.Locator = fmt.Sprintf("%s.locator('%s').filter({ has: %s })", r.scopes[at].code, column, k.code)
			case at < 0 && isOwn:
				check.Locator = fmt.Sprintf("%s.and(locator('%s, %[2]s *'))", choice.Locator, column)
			default:
				continue
			}
			choices[i].Checks = append(slices.Clip(choice.Checks), check)
		}
	}
}

var hasWord = regexp.MustCompile(`\pL{3}`)

// columnOf returns the cell that n is in, if any, and a selector for the cells of its column.
func columnOf(n *dom.Node) (cell *dom.Node, selector string) {
	if cell = n; !isCell(cell) {
		cell = n.Ancestor(isCell)
	}
	if cell == nil {
		return nil, ""
	}
	if index, err := strconv.Atoi(cell.Attr("aria-colindex")); err == nil {
		return cell, fmt.Sprintf(`[aria-colindex="%d"]`, index)
	}
	if cell.Tag != "td" {
		return nil, ""
	}
	place := 0
	for _, sibling := range cell.Parent.Children {
		if sibling.Tag == "td" && sibling.Order <= cell.Order {
			place++
		}
	}
	return cell, fmt.Sprintf("td:nth-of-type(%d)", place)
}
