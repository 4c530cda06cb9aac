package durable

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

const headers = "getByRole('columnheader')"

func isCell(n *dom.Node) bool { return strings.HasSuffix(aria.Role(n), "cell") }

// columnHeader returns the heading that stands right above an element, if that is a cell, and its place among the page's headings.
func (d *describer) columnHeader(cell *dom.Node) (header *dom.Node, at int) {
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
	header, _ := d.columnHeader(d.element)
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

// headerCheck returns a locator that finds the heading of a cell's column only while that is where it is now, or "" if it has none.
func (d *describer) headerCheck(cell *dom.Node) string {
	header, _ := d.columnHeader(cell)
	if header == nil || !isPlainTag(header) {
		return ""
	}
	name, named := locator.Literal(aria.NameAsWritten(header), longestText)
	place := fmt.Sprintf("%s:nth-of-type(%d)", header.Tag, slices.Index(childrenLike(header.Parent, header), header)+1)
	if index, err := strconv.Atoi(header.Attr("aria-colindex")); err == nil {
		place = fmt.Sprintf(`[aria-colindex="%d"]`, index)
	}
	return wording.When(named, fmt.Sprintf("getByRole('columnheader', { name: %s, exact: true }).and(locator('%s')).first()", name, place))
}
