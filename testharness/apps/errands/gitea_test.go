//go:build apps

package errands

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pi-browser/testharness/apps"
)

func inGitea(t testing.TB, g *apps.Gitea) []errand {
	const api = "/repos" + apps.Repo
	repo, pull := g.URL+apps.Repo, fmt.Sprint("/pulls/", apps.PullRequest)
	ask := func(path string, fields ...string) func(testing.TB) any {
		return func(t testing.TB) any {
			var answer any
			g.API(t, http.MethodGet, path, nil, &answer)
			return pluck(answer, fields...)
		}
	}
	const code = "def total(cups):\n    if cups:\n        return sum(cups)\n    return 0\n"
	labels, editor := combobox("Labels"), textbox("Editor content*")
	const midnight = " is wrong after midnight"
	return []errand{
		{
			name: "review a pull request", url: repo + pull + "/files",
			steps: []step{
				click(button("Add line comment").number(8)), then,
				fill(textbox("Leave a comment"), "Keep this check."), click(button("Start review")), then, read("Pending"),
				click(button("Review 1")), then,
				fill(textbox("Review comment"), "Anyone could refund."), click(button("Request changes")), nextPage, read("requested changes"),
			},
			state: func(t testing.TB) any {
				last := ask(api+pull+"/reviews", "id")(t).([]any)
				review := fmt.Sprint(api, pull, "/reviews/", last[len(last)-1].([]any)[0])
				return []any{ask(review, "state", "body")(t), ask(review+"/comments", "original_position", "body")(t)}
			},
			want: "[[REQUEST_CHANGES Anyone could refund.] [[8 Keep this check.]]]",
		},
		{
			name: "edit a file", url: repo + "/_edit/main/ledger/report.py",
			steps: []step{
				set(editor, code, focus(editor), press("Control+a"), paste(code)),
				fill(textbox("Update ledger/report.py"), "Total the cups"), click(button("Commit Changes")), nextPage, read("Total the cups"),
			},
			state: func(t testing.TB) any { return g.Page(t, apps.Repo+"/raw/branch/main/ledger/report.py") },
			want:  code,
		},
		{
			name: "file an issue with labels and a file", url: repo + "/issues/new",
			steps: []step{
				fill(textbox("Title"), "The till is short"), fill(textbox("Leave a comment"), "By 750 cents."),
				set(labels, "bug\nsecurity", click(labels), clickTold(option("bug")), clickTold(option("security")), click(textbox("Title"))),
				upload(button("Drop files or click here to upload.")), then, read("Copy link"),
				click(button("Create Issue")), nextPage, read("The till is short"),
			},
			state: ask(api+"/issues?type=issues&limit=1", "title", "body", "labels.name", "assets.name", "assets.size"),
			want:  fmt.Sprintf("[[The till is short By 750 cents. [bug security] [%s] [%d]]]", fileName, len(fileContent)),
		},
		{
			name: "move a card", url: g.URL + addBoard(t, g),
			steps: []step{drag(link("A refund counts*"), link("The daily report counts*"))},
			state: func(t testing.TB) any { return cardsByColumn(g.Page(t, apps.Repo+"/projects/1")) },
			want:  "map[2:2]",
		},
		{
			name: "answer and close an issue", url: repo + "/issues/3",
			steps: []step{fill(textbox("Leave a comment"), "Mended in the new till."), then, click(button("Close with Comment")), nextPage, read("closed this issue")},
			state: func(t testing.TB) any {
				return []any{ask(api+"/issues/3", "state")(t), ask(api+"/issues/3/comments", "body")(t)}
			},
			want: "[[closed] [[Mended in the new till.]]]",
		},
		{
			name: "close three issues at once", url: repo + "/issues?q=midnight",
			steps: []step{
				tick(checkbox(`Check/Uncheck "The daily report` + midnight)), tick(checkbox(`Check/Uncheck "A refund` + midnight)),
				tick(checkbox(`Check/Uncheck "The price list` + midnight)), then, click(button("Close")), nextPage, read("2 Open"),
			},
			state: ask(api+"/issues?type=issues&q=midnight", "number"),
			want:  "[[10] [9]]",
		},
		{
			name: "create a repository", url: g.URL + "/repo/create",
			steps: []step{
				fill(textbox("Repository Name"), "recipes"), tick(checkbox("Make repository private")),
				search(combobox("").after("Issue Labels|Select an issue label set."), "Advanced", named("option", "Advanced*")),
				search(combobox("").after("Choose which files not to track|Select a license file."), "MIT", named("option", "MIT")),
				tick(checkbox("Initialize Repository*")), click(button("Create Repository")), nextPage, read("Initial commit"),
			},
			state: func(t testing.TB) any {
				if found := fmt.Sprint(ask("/repos/search?q=recipes", "data.private")(t)); found != "[[true]]" {
					return found
				}
				const made = "/repos/" + apps.User + "/recipes"
				return []any{strings.HasPrefix(g.Page(t, "/"+apps.User+"/recipes/raw/LICENSE"), "MIT License"), ask(made+"/labels?page=1&limit=1", "name")(t)}
			},
			want: "[true [[Compat/Breaking]]]",
		},
		{
			name: "add a label", url: repo + "/labels",
			steps: []step{
				click(button("New Label")), then,
				fill(textbox("Name|Label name"), "accounts"), fill(textbox("Description*"), "About the books"), fill(textbox("Color|#c320f6"), "#0052cc"),
				click(button("Save")), nextPage, read("About the books"),
			},
			state: ask(api+"/labels?page=1&limit=1", "name", "color", "description"),
			want:  "[[accounts 0052cc About the books]]",
		},
		{
			name: "publish a release", url: repo + "/releases",
			steps: []step{
				click(link("New Release")), nextPage,
				fill(textbox("Tag name"), "v1.1.0"), fill(textbox("Release title"), "Second squeeze"), fill(textbox("Describe this release"), "Totals."),
				tick(checkbox("Mark as Pre-Release")), click(button("Publish Release")), nextPage, read("Second squeeze"),
			},
			state: ask(api+"/releases?pre-release=true", "tag_name", "name", "body"),
			want:  "[[v1.1.0 Second squeeze Totals.]]",
		},
		{
			name: "remove a collaborator", url: repo + "/settings/collaboration",
			steps: []step{click(button("Remove")), then, click(button("Yes|Confirm")), nextPage, read("The collaborator has been removed.")},
			state: ask(api+"/collaborators", "login"),
			want:  "[]",
		},
	}
}

// addBoard makes a project with the first issue under To Do and the second under Backlog, and returns its path. The API has no projects.
func addBoard(t testing.TB, g *apps.Gitea) string {
	const board = apps.Repo + "/projects/1"
	g.Submit(t, apps.Repo+"/projects/new", url.Values{"title": {"Opening"}, "template_type": {"1"}})
	for _, column := range []struct{ id, issue string }{{"2", "1"}, {"1", "2"}} {
		g.Submit(t, board+"/"+column.id+"/default", nil)
		g.Submit(t, apps.Repo+"/issues/projects?issue_ids="+column.issue, url.Values{"id": {"1"}})
	}
	return board
}

var columnOrCard = regexp.MustCompile(`id="board_(\d+)"|data-issue="\d+"`)

// cardsByColumn counts the cards of a project's page, by the ids of its columns.
func cardsByColumn(page string) map[string]int {
	cards, column := map[string]int{}, ""
	for _, found := range columnOrCard.FindAllStringSubmatch(page, -1) {
		if found[1] == "" {
			cards[column]++
		} else {
			column = found[1]
		}
	}
	return cards
}
