package markdown

import (
	"strings"

	"pi-browser/core/page/dom"
)

// isWideListing reports whether n is a row of whole columns of lines that has more than code and its numbers, as a blame has.
func (all tallies) isWideListing(n *dom.Node) bool {
	if n.Tag != "tr" || all.of(n).holds&holdsCode == 0 {
		return false
	}
	worded := 0
	columns := dom.ListingColumns(cellsOf(n))
	for _, column := range columns {
		if all.of(column).holds&holdsWords != 0 {
			worded++
		}
	}
	return worded > 1
}

// wideListing writes such a row line by line.
func (c *converter) wideListing(row *dom.Node) {
	var lines [][]string
	columns := dom.ListingColumns(cellsOf(row))
	for i, column := range columns {
		l := listing{tallies: c.tallies, marks: &c.marks}
		l.addChildren(column)
		for at, text := range strings.Split(strings.TrimRight(string(l.text), " \t\n"), "\n") {
			if at == len(lines) {
				lines = append(lines, make([]string, len(columns)))
			}
			lines[at][i] = text
		}
	}
	texts := make([]string, len(lines))
	for at, parts := range lines {
		texts[at] = strings.TrimRight(strings.Join(parts, " | "), " ")
	}
	c.out.separate(blankLine)
	c.fenced(strings.Join(texts, "\n"), "")
}
