package snapshot

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
)

// readings are pages by name, each with its snapshot.
type readings map[string]struct{ page, want string }

func (cases readings) check(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { expect(t, printed(linesOf(t, c.page)), strings.Split(c.want, "\n")...) })
	}
}

func TestLabelsStayWhereAPersonReadsThem(t *testing.T) {
	box, label := el("input type=checkbox id=c", 0), func(words string) string { return el("label for=c", 0, text(words)) }
	readings{
		"in another column": {
			block("tr", block("td", box), block("td", text("3")), block("th", label("email")), block("td", text("text"))),
			`checkbox "email" [e1] | 3 | email | text`,
		},
		"in the same cell":   {block("tr", block("td", box, label("email")), block("td", text("3")), block("td", text("4"))), `checkbox "email" [e1] | 3 | 4`},
		"in a form's layout": {block("tr", block("td", box), block("td", label("email"))), `checkbox "email" [e1]`},
		"a repeated id":      {block("p", box, label("Top")) + block("p", box, label("Bottom")), "checkbox \"Top\" [e1]\ncheckbox \"Bottom\" [e2]"},
		"two for one":        {block("p", box, label("Gift"), label("wrap")), `checkbox "Gift wrap" [e1]`},
	}.check(t)
}

const keepsAll = dom.Block | dom.Preformatted | dom.KeepsSpaces

func TestClickableEditorKeepsItsLines(t *testing.T) {
	editor := func(code ...string) string {
		var lines string
		for i, line := range code {
			box := fmt.Sprintf(" box=0,%d,800,", 20*i)
			lines += block("div"+box+"20", block("div aria-hidden=true"+box+"0", text(fmt.Sprint(i+1))), el("pre"+box+"20", keepsAll, text(line)))
		}
		return el("div box=0,0,800,200", dom.Block|dom.Pointer, lines)
	}
	readings{
		"short code": {editor("DELETE -- old", "\u200b", "  WHERE id >", "100"), "clickable [e1]\n  > 1 | DELETE -- old\n  > 2 |\n  > 3 |   WHERE id >\n  > 4 | 100"},
		"no code":    {editor("\u200b"), "clickable [e1]\n  > 1 |"},
		"a command":  {el("div", dom.Block|dom.Pointer, el("pre", keepsAll, text("make all"))), `clickable "make all" [e1]`},
	}.check(t)
}

func TestClickableKeepsPreservedSpacing(t *testing.T) {
	row := func(content ...string) string {
		return block("tr", block("td", text("4")), el("td", keepsAll|dom.Pointer, content...))
	}
	br := el("br", 0)
	readings{
		"break elements": {row(text("one"), br, text("two"), br, text(" \u00a0three")), `> 4 | clickable "one\ntwo\n  three" [e1]`},
		"line feeds":     {row(text("one\n  \"two\" [e7]")), `> 4 | clickable "one\n  \"two\" [e7\]" [e1]`},
		"spaces":         {row(text("Zoë \u00a0Two  Spaces")), `> 4 | clickable "Zoë  Two  Spaces" [e1]`},
		"not preserved":  {el("div", dom.Block|dom.Pointer, text("one\n  two")), `clickable "one two" [e1]`},
	}.check(t)
	if got := mask.Prose(printed(linesOf(t, row(text("4242  4242  4242  4242"))))); strings.Count(got, "4242") > 1 {
		t.Errorf("a card's number shows: %s", got)
	}
}

func TestIconsInNames(t *testing.T) {
	icon := func(attributes string, beside ...string) string {
		return el("a href=/", 0, el("span", 0, el("img "+attributes, 0), strings.Join(beside, "")))
	}
	readings{
		"a sign has its tooltip": {icon("alt=> title=Pin"), `link ">" [e1] [title "Pin"]`},
		"a word needs none":      {icon("alt=Pin title=Fasten"), `link "Pin" [e1]`},
		"an alt that repeats":    {icon("alt=Edit", text("\u00a0Edit")), `link "Edit" [e1]`},
	}.check(t)
}
