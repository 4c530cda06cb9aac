// Package domtest builds documents for tests, without a browser.
package domtest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pi-browser/core/page/dom"
)

// El writes an element as the probe would. Its description is a tag, then attributes as name=value, between spaces.
// It is a small box in the corner of the view, unless it has box=x,y,w,h.
func El(description string, flags dom.Flags, children ...string) string {
	words := strings.Fields(description)
	box, attributes := "0|0|9|9", ""
	for _, word := range words[1:] {
		if name, value, _ := strings.Cut(word, "="); name == "box" {
			box = strings.ReplaceAll(value, ",", "|")
		} else {
			attributes += "|" + name + "|" + value
		}
	}
	return fmt.Sprintf("<0|%s|%d|0|%s%s`%s>`", words[0], flags, box, attributes, strings.Join(children, ""))
}

// Text writes a text node.
func Text(data string) string { return "'" + strings.ReplaceAll(data, "|", "^f") + "`" }

// Payload puts content in the body of a long page, whose viewport is 800 by 600.
func Payload(content ...string) string {
	return "token|url|base|title|800|600|0|0|800|100000|0|0|0|0`" + El("body", 0, content...)
}

// Page decodes the Payload of content. An element's ID is its place among the nodes, from 1.
func Page(t testing.TB, content ...string) *dom.Document {
	t.Helper()
	doc, err := dom.Decode(Payload(content...), nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, n := range doc.Nodes {
		if !n.IsText() {
			n.ID = dom.ID(i + 1)
		}
	}
	return doc
}

// LargeTable writes a table with ten elements in each row.
func LargeTable(rowCount int) string {
	cell := func(content string) string { return El("td", dom.Block, content) }
	var rows []string
	for i := range rowCount {
		rows = append(rows, El("tr "+dom.MixedRow, dom.Block,
			El("th", dom.Block, Text(strconv.Itoa(i))),
			cell(El("a href=/", 0, Text("Order"))),
			cell(El("span class=price", 0, Text("$4.50"))),
			cell(El("input type=checkbox aria-label=Pick", dom.InlineBox)),
			cell(El("div role=button", dom.Block, Text("Edit")))))
	}
	return El("table", dom.Block, El("tbody", dom.Block, rows...))
}
