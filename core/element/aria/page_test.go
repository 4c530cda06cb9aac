package aria

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pi-browser/core/page/dom"
)

// el writes an element as the probe would. Its description is a tag, then attributes as name=value, between spaces.
func el(description string, flags dom.Flags, children ...string) string {
	words := strings.Fields(description)
	record := fmt.Sprintf("<0|%s|%d|0|0|0|9|9", words[0], flags)
	for _, attribute := range words[1:] {
		name, value, _ := strings.Cut(attribute, "=")
		record += "|" + name + "|" + value
	}
	return record + "`" + strings.Join(children, "") + ">`"
}

func text(data string) string { return "'" + data + "`" }

func pageOf(t testing.TB, content ...string) *dom.Document {
	t.Helper()
	doc, err := dom.Decode("token|url|base|title|9|9|0|0|9|9|0|0|0`" + el("body", 0, content...))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// subject returns the element with the id "it", or else the first.
func subject(t testing.TB, content ...string) *dom.Node {
	t.Helper()
	root := pageOf(t, content...).Root
	if it := root.Referenced("it"); it != nil {
		return it
	}
	return root.Children[0]
}

// largeTable has ten elements in each row.
func largeTable(t testing.TB, count int) *dom.Document {
	var rows []string
	for i := range count {
		cell := func(content string) string { return el("td", dom.Block, content) }
		rows = append(rows, el("tr "+dom.MixedRow, dom.Block,
			el("th", dom.Block, text(strconv.Itoa(i))),
			cell(el("a href=/", 0, text("Order"))),
			cell(el("span class=price", 0, text("$4.50"))),
			cell(el("input type=checkbox aria-label=Pick", dom.InlineBox)),
			cell(el("div role=button", dom.Block, text("Edit")))))
	}
	return pageOf(t, el("table", dom.Block, el("tbody", dom.Block, rows...)))
}
