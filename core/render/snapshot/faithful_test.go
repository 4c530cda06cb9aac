package snapshot

import (
	"strings"
	"testing"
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
