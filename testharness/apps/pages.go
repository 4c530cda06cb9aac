//go:build apps

package apps

import (
	"fmt"
	"slices"
)

// Page is a page of an app, or a state of one. Reaching it changes none of the app's data.
type Page struct {
	// Name is unique, and starts with the app's name and a slash.
	Name string
	URL  string
	// Ready is a JavaScript expression that is true once the app has drawn, before any step. It may be empty.
	Ready string
	// Steps bring the page to its state. The last one is an action whose effect a person can see.
	Steps []Step
}

// Step is a call of one of the product's tools.
type Step struct {
	Tool string
	Args map[string]any
}

// Pages lists the pages and states of all apps. They expect a browser that is signed in.
func (g *Ground) Pages() []Page {
	return slices.Concat(
		locate("gitea", g.Gitea.URL, giteaPages()),
		locate("wordpress", g.WordPress.URL, wordPressPages(g.WordPress.RichPost)),
		locate("manual", g.ManualURL, manualPages()),
	)
}

// locate puts an app's name before its pages' names, and its address before their paths.
func locate(app, address string, pages []Page) []Page {
	for i := range pages {
		pages[i].Name, pages[i].URL = app+"/"+pages[i].Name, address+pages[i].URL
	}
	return pages
}

// state returns the page after some steps, under another name.
func (p Page) state(name string, steps ...Step) Page {
	p.Name, p.Steps = p.Name+"-"+name, steps
	return p
}

func click(target string) Step { return Step{"click", object{"target": target}} }

func hover(target string) Step { return Step{"locator", object{"target": target, "action": "hover"}} }

func fill(target, text string) Step { return Step{"fill", object{"target": target, "text": text}} }

// role is a locator for the element with a role and exactly that name.
func role(role, name string) string {
	return fmt.Sprintf("getByRole(%q, {name: %q, exact: true})", role, name)
}

// exists is a JavaScript expression that is true once a CSS selector matches.
func exists(selector string) string { return fmt.Sprintf("!!document.querySelector(%q)", selector) }

func giteaPages() []Page {
	pull := fmt.Sprint(Repo, "/pulls/", PullRequest)
	editorReady := exists("markdown-toolbar md-bold[role]")
	repo := Page{Name: "repo", URL: Repo, Ready: exists(".branch-dropdown-button")}
	issues := Page{Name: "issues", URL: Repo + "/issues"}
	newIssue := Page{Name: "new-issue", URL: Repo + "/issues/new", Ready: editorReady}
	diff := Page{Name: "diff-unified", URL: pull + "/files?style=unified", Ready: exists(".diff-file-tree-items")}
	labels := Page{Name: "labels", URL: Repo + "/labels"}
	return []Page{
		{Name: "dashboard", URL: "/", Ready: exists(".repo-owner-name-list li") + " && " + exists(".vch__wrapper")},
		repo,
		repo.state("branch-menu", click(".branch-dropdown-button")),
		{Name: "file", URL: Repo + "/src/branch/main/ledger/refunds.py", Ready: exists(".view-file-tree-items")},
		{Name: "blame", URL: Repo + "/blame/branch/bulk-refunds/ledger/refunds.py", Ready: exists(".view-file-tree-items")},
		{Name: "file-editor", URL: Repo + "/_edit/main/ledger/accounts.py", Ready: exists(".monaco-editor .view-line")},
		{Name: "commits", URL: Repo + "/commits/branch/bulk-refunds"},
		{Name: "branches", URL: Repo + "/branches"},
		issues,
		issues.state("label-filter", click(".label-filter")),
		{Name: "issue", URL: Repo + "/issues/1", Ready: editorReady},
		newIssue,
		newIssue.state("preview", fill("textarea[name=content]", "It was **not** approved."), click("a[data-tab-for=markdown-previewer]")),
		labels,
		labels.state("dialog", click(role("button", "New Label"))),
		{Name: "milestones", URL: Repo + "/milestones"},
		{Name: "pull-request", URL: pull, Ready: editorReady + " && " + exists(".merge-button")},
		diff,
		diff.state("review-box", click(".js-btn-review")),
		{Name: "diff-split", URL: pull + "/files?style=split", Ready: diff.Ready},
		{Name: "releases", URL: Repo + "/releases"},
		{Name: "wiki", URL: Repo + "/wiki"},
		{Name: "repo-settings", URL: Repo + "/settings"},
		{Name: "user-settings", URL: "/user/settings"},
		{Name: "admin-users", URL: "/-/admin/users"},
	}
}

func wordPressPages(richPost int) []Page {
	posts := Page{Name: "posts", URL: "/wp-admin/edit.php"}
	editor := Page{
		Name: "editor", URL: fmt.Sprintf("/wp-admin/post.php?post=%d&action=edit", richPost),
		Ready: exists(".wp-block-quote p"),
	}
	const richRow = "locator('#the-list tr', {hasText: 'The summer in numbers'})"
	return []Page{
		{Name: "front-page", URL: "/"},
		{Name: "post", URL: fmt.Sprint("/?p=", richPost)},
		{Name: "dashboard", URL: "/wp-admin/"},
		posts,
		posts.state("quick-edit", hover(richRow), click(richRow+".locator('button.editinline')")),
		posts.state("screen-options", click("#show-settings-link")),
		editor,
		editor.state("block-toolbar", click("getByText('What we learned')")),
		editor.state("inserter", click(role("button", "Toggle block inserter"))),
		editor.state("list-view", click(role("button", "List View"))),
		editor.state("options-menu", click(role("button", "Options"))),
		{Name: "comments", URL: "/wp-admin/edit-comments.php"},
		{Name: "categories", URL: "/wp-admin/edit-tags.php?taxonomy=category"},
		{Name: "settings", URL: "/wp-admin/options-general.php"},
		{Name: "profile", URL: "/wp-admin/profile.php"},
	}
}

func manualPages() []Page {
	return []Page{
		{Name: "index", URL: "/"},
		{Name: "os", URL: "/library/os.html"},
		{Name: "functions", URL: "/library/functions.html"},
		{Name: "tutorial", URL: "/tutorial/controlflow.html"},
		{Name: "grammar", URL: "/reference/compound_stmts.html"},
		{Name: "module-index", URL: "/py-modindex.html"},
	}
}
