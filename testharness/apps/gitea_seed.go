//go:build apps

package apps

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// What Gitea is seeded with.
const (
	// Repo is the repository's path, in the site and below /repos in the API.
	Repo = "/" + User + "/ledger"
	// Colleague wrote the pull request and some of the issues.
	Colleague = "milo"
	// Issues are numbered from 1 to IssueCount, and every sixth is closed. The first has rich text and comments.
	IssueCount = 36
	// PullRequest is the number of the open pull request, which deletes a permission check in ledger/refunds.py.
	PullRequest = IssueCount + 1
)

const repoAPI = "/repos" + Repo

func (g *Gitea) seed(t testing.TB) {
	t.Helper()
	g.create(t, "/admin/users", object{
		"username": Colleague, "full_name": "Milo Mockford", "email": Colleague + "@example.test",
		"password": Password, "must_change_password": false,
	})
	g.create(t, "/user/repos", object{"name": "ledger", "description": "Bookkeeping for lemonade stands", "default_branch": "main"})
	g.API(t, http.MethodPut, repoAPI+"/collaborators/"+Colleague, object{"permission": "write"}, nil)
	g.create(t, repoAPI+"/contents", object{"message": "Keep accounts, refunds and reports", "files": fileChanges(t, "main")})
	g.seedIssues(t)
	g.seedPullRequest(t)
	g.create(t, repoAPI+"/releases", object{
		"tag_name": "v1.0.0", "target_commitish": "main", "name": "First squeeze",
		"body": "## Added\n\n- Accounts with `deposit` and `withdraw`\n- Refunds, for managers **only**",
	})
	wiki := base64.StdEncoding.EncodeToString([]byte(readTestdata(t, "gitea/wiki.md")))
	g.create(t, repoAPI+"/wiki/new", object{"title": "Home", "content_base64": wiki})
}

// create posts to the API, and returns the id of what that made.
func (g *Gitea) create(t testing.TB, path string, body object) int {
	t.Helper()
	var created struct {
		ID int `json:"id"`
	}
	g.API(t, http.MethodPost, path, body, &created)
	return created.ID
}

// fileChanges describes a commit of the files in a folder of testdata/gitea.
func fileChanges(t testing.TB, folder string) (changes []object) {
	t.Helper()
	root := "testdata/gitea/" + folder
	rig.Check(t, fs.WalkDir(testdata, root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := testdata.ReadFile(path)
		changes = append(changes, object{
			"operation": "upload", "path": strings.TrimPrefix(path, root+"/"), "content": base64.StdEncoding.EncodeToString(content),
		})
		return err
	}))
	return changes
}

var (
	issueSubjects = []string{
		"The daily report", "A refund", "The till's balance", "An exported receipt", "The price list", "A standing order",
	}
	issueFaults = []string{
		"counts 1,250 dollars that were not approved",
		"is wrong after midnight",
		"loses its last line when a stand in another time zone closes while a cashier is still counting the coins in the drawer",
		"should use `cents` and never floats",
		"cannot be read by Zoë Müller-Fictive",
		"takes more than a minute to appear once the ledger holds a whole summer of sales from every stand in Example Park",
	}
)

func (g *Gitea) seedIssues(t testing.TB) {
	t.Helper()
	var labels []int
	for _, label := range [][2]string{
		{"bug", "#d73a4a"}, {"enhancement", "#84b6eb"}, {"security", "#5319e7"}, {"help wanted", "#128a0c"}, {"needs discussion", "#fbca04"},
	} {
		labels = append(labels, g.create(t, repoAPI+"/labels", object{"name": label[0], "color": label[1]}))
	}
	milestone := g.create(t, repoAPI+"/milestones", object{
		"title": "Summer opening", "description": "All that the stands need on their first day", "due_on": "2040-06-01T12:00:00Z",
	})
	for i := range IssueCount {
		issue := object{
			"title":  issueSubjects[i%len(issueSubjects)] + " " + issueFaults[i/len(issueSubjects)],
			"body":   "Seen at the stand in Sample Square.",
			"labels": []int{labels[i%2], labels[2+i%3]},
			"closed": i%6 == 5,
		}
		if i == 0 {
			issue["body"] = readTestdata(t, "gitea/issue.md")
		}
		if i%4 == 0 {
			issue["milestone"], issue["assignees"] = milestone, []string{Colleague}
		}
		g.create(t, repoAPI+"/issues?sudo="+[]string{User, Colleague}[i%2], issue)
	}
	g.create(t, repoAPI+"/issues/1/comments?sudo="+Colleague, object{"body": "I see it too, @tessa. It may be the same as #2."})
	g.create(t, repoAPI+"/issues/1/comments", object{"body": "> It may be the same\n\nIt is **not**: `total` is right."})
}

func (g *Gitea) seedPullRequest(t testing.TB) {
	t.Helper()
	const title = "Refund all cancelled orders at once"
	g.create(t, repoAPI+"/contents?sudo="+Colleague, object{
		"branch": "main", "new_branch": "bulk-refunds", "message": title, "files": fileChanges(t, "branch"),
	})
	g.create(t, repoAPI+"/pulls?sudo="+Colleague, object{
		"base": "main", "head": "bulk-refunds", "title": title, "body": "Adds `refund_all`, and tidies up a little. See #2.",
	})
	pull := fmt.Sprint(repoAPI, "/pulls/", PullRequest)
	g.create(t, pull+"/reviews", object{"event": "COMMENT", "body": "One question so far.", "comments": []object{
		{"path": "ledger/refunds.py", "new_position": 3, "body": "Why is the limit higher?"},
	}})
	testbrowser.Eventually(t, "Gitea's check for conflicts", func() bool {
		var state struct {
			Mergeable bool `json:"mergeable"`
		}
		g.API(t, http.MethodGet, pull, nil, &state)
		return state.Mergeable
	})
}
