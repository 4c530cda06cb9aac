//go:build apps

package errands

import (
	"net/http"
	"strings"
	"testing"

	"pi-browser/testharness/apps"
)

// input is a value that an errand enters or looks for, and another to run its routine with.
type input struct{ name, saved, other string }

// variant is an errand with other inputs. What the app must then hold follows from them, unless it is given.
type variant struct {
	inputs []input
	want   string
	state  func(t testing.TB, g *apps.Ground) any
}

const otherFileName, otherFileContent = "invoice.txt", "5 cups, 999 cents\n"

var variants = map[string]variant{
	"review a pull request": {inputs: []input{{"remark", "Keep this check.", "Who may refund now?"}, {"summary", "Anyone could refund.", "It's not safe yet"}}},
	"edit a file": {inputs: []input{
		{"code", "def total(cups):\n    if cups:\n        return sum(cups)\n    return 0\n", "def count(cups):\n    for cup in cups:\n        yield {'a': (cup)}\n"},
		{"message", "Total the cups", "Count the cups"},
	}},
	"file an issue with labels and a file": {
		inputs: []input{{"title", "The till is short", "The lid is stuck"}, {"body", "By 750 cents.", "Since Monday."}, {"labels", "bug\nsecurity", "enhancement\nhelp wanted"}},
		want:   "[[The lid is stuck Since Monday. [enhancement help wanted] [" + otherFileName + "] [18]]]",
	},
	"move a card": {
		inputs: []input{{"card", "A refund", "The daily report"}, {"beside", "The daily report", "A refund"}},
		want:   "map[1:2]",
	},
	"answer and close an issue": {
		inputs: []input{{"issue", "3", "4"}, {"answer", "Mended in the new till.", "Cannot be mended"}},
		state: func(t testing.TB, g *apps.Ground) any {
			var issue, comments any
			g.Gitea.API(t, http.MethodGet, "/repos"+apps.Repo+"/issues/4", nil, &issue)
			g.Gitea.API(t, http.MethodGet, "/repos"+apps.Repo+"/issues/4/comments", nil, &comments)
			return []any{pluck(issue, "state"), pluck(comments, "body")}
		},
	},
	"close three issues at once": {inputs: []input{{"third", "The price list", "An exported receipt"}}, want: "[[11] [9]]"},
	"create a repository": {
		inputs: []input{{"name", "recipes", "stalls"}, {"labels", "Advanced", "Default"}},
		want:   "[[stalls true] [[bug]]]",
		state: func(t testing.TB, g *apps.Ground) any {
			var found, labels any
			if g.Gitea.API(t, http.MethodGet, "/repos/search?q=stalls", nil, &found); len(found.(map[string]any)["data"].([]any)) == 0 {
				return nil
			}
			g.Gitea.API(t, http.MethodGet, "/repos/"+apps.User+"/stalls/labels?page=1&limit=1", nil, &labels)
			return []any{pluck(found.(map[string]any)["data"].([]any)[0], "name", "private"), pluck(labels, "name")}
		},
	},
	"add a label": {
		inputs: []input{{"name", "accounts", "audit"}, {"about", "About the books", "For the auditor"}, {"color", "#0052cc", "#ff8800"}},
		want:   "[[audit ff8800 For the auditor]]",
	},
	"publish a release":        {inputs: []input{{"tag", "v1.1.0", "v2.0.0-rc1"}, {"title", "Second squeeze", "Last drop"}, {"notes", "Totals.", "Faster sums."}}},
	"remove a collaborator":    {},
	"write and publish a post": {inputs: []input{{"title", "Open on Sundays", "Shut on Sundays"}, {"first", "From June.", "Until May."}, {"second", "Bring a cup.", "See you soon."}}},
	"edit two posts at once":   {inputs: []input{{"post", "Closed on Mondays", "Pink lemonade"}}},
	"rename a post in its row": {
		inputs: []input{{"post", "Prices for next year", "Lemonade with mint"}, {"title", "Prices for the summer", "Mint & more"}},
		state: func(t testing.TB, g *apps.Ground) any {
			var posts any
			g.WordPress.API(t, http.MethodGet, "/posts?context=edit&slug=lemonade-with-mint", nil, &posts)
			return pluck(posts, "title.raw")
		},
		want: "[[Mint & more]]",
	},
	"trash a post":                      {inputs: []input{{"post", "Hello world!", "Hot lemon with ginger"}}},
	"approve and answer a comment":      {inputs: []input{{"answer", "We will, in June.", "Not this year."}}},
	"change the settings":               {inputs: []input{{"tagline", "Fresh every day", "Sour since 2020"}, {"zone", "Oslo", "Lisbon"}}},
	"order in a form of MUI widgets":    {inputs: []input{{"customer", "Zoë Müller", "Sam O'Pleton"}, {"flavour", "Ginger", "Mint"}, {"town", "Testbury", "Fakefield"}, {"cups", "60", "80"}}},
	"save a form of Ant Design widgets": {inputs: []input{{"company", "Citrus & Co", "Peel Ltd"}, {"town", "Mockford", "Testbury"}, {"depot", "Depot 150", "Depot 77"}, {"crates", "40", "12"}}},
	"move a delivery's day and time":    {inputs: []input{{"day", "2032-01-31", "2033-07-04"}, {"time", "18:45", "07:05"}}},
	"correct a cell of a grid":          {inputs: []input{{"order", "1010", "1009"}, {"cups", "130", "77"}}, want: "[77,103]"},
}

// values returns the inputs that an errand was done with, or else the others. Its site is one too, since each start has another port.
func (v variant) values(e errand, others bool) args {
	scheme, rest, _ := strings.Cut(e.url, "://")
	host, _, _ := strings.Cut(rest, "/")
	values := args{"site": scheme + "://" + host}
	for _, in := range v.inputs {
		values[in.name] = in.saved
		if others {
			values[in.name] = in.other
		}
	}
	return values
}

// of returns the errand as the other inputs change it.
func (v variant) of(e errand, g *apps.Ground) errand {
	var pairs []string
	for _, in := range v.inputs {
		pairs = append(pairs, in.saved, in.other)
	}
	if e.want = strings.NewReplacer(pairs...).Replace(e.want); v.want != "" {
		e.want = v.want
	}
	if v.state != nil {
		e.state = func(t testing.TB) any { return v.state(t, g) }
	}
	return e
}
