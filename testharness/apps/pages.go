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
		locate("gallery", g.GalleryURL, galleryPages()),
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

func typeInto(target, text string) Step { return Step{"type", object{"target": target, "text": text}} }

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

func galleryPages() []Page {
	page := func(name, drawn string) Page {
		return Page{Name: name, URL: "/" + name + ".html", Ready: exists(drawn)}
	}
	mui, dates := page("mui", "[role=tabpanel]"), page("mui-dates", "[role=spinbutton]")
	antd, radix := page("antd", ".ant-table-row"), page("radix", "[role=switch]")
	selects, grid := page("react-select", "[role=combobox]"), page("ag-grid", ".ag-cell")
	sortable, jQuery := page("dnd-kit", ".cards li"), page("jquery-ui", ".ui-accordion")
	tipTap, terminal := page("tiptap", ".tiptap p"), page("xterm", ".xterm-rows span")
	history, orderMenu := click(role("tab", "History")), click(role("button", "Actions for 1004"))
	const antdRow = "locator('tr[data-row-key=\"1002\"]')"
	return []Page{
		mui,
		mui.state("select", click("getByRole('combobox', {name: 'Flavour'})")),
		mui.state("autocomplete", fill(role("combobox", "Town"), "Mock")),
		mui.state("table", history),
		mui.state("menu", history, orderMenu),
		mui.state("dialog", history, orderMenu, click(role("menuitem", "Delete"))),
		mui.state("tree", click(role("tab", "Catalogue"))),
		dates,
		dates.state("calendar", click("getByRole('button', {name: 'Choose date, selected date is'})")),
		dates.state("clock", click("getByRole('button', {name: 'Choose time'})")),
		antd,
		antd.state("select", click("#depot")),
		antd.state("invalid", click(role("button", "Save supplier"))),
		antd.state("tree", click(".ant-tree-switcher_close")),
		antd.state("row-actions", hover(antdRow)),
		antd.state("modal", hover(antdRow), click(antdRow+".getByRole('button', {name: 'delete'})")),
		radix,
		radix.state("select", click(role("combobox", "Town"))),
		radix.state("menu", click(role("button", "More actions"))),
		radix.state("dialog", click(role("button", "Rename"))),
		radix.state("tooltip", hover(role("button", "About Sundays"))),
		radix.state("accordion", click(role("button", "What if it rains?"))),
		selects,
		selects.state("filtered", fill(role("combobox", "Author"), "Te")),
		selects.state("not-searchable", click("getByText('Small', {exact: true})")),
		grid,
		grid.state("sorted", click("getByText('Cups', {exact: true})")),
		sortable,
		sortable.state("moved", Step{"locator", object{
			"target": role("button", "Buy lemons"), "action": "dragTo", "to": role("button", "Count the till"),
		}}),
		jQuery,
		jQuery.state("autocomplete", typeInto("#town", "Mock")),
		jQuery.state("datepicker", click("#day")),
		jQuery.state("accordion", click(role("tab", "Cancelling"))),
		page("monaco", "#text-area .view-line"),
		page("codemirror5", ".CodeMirror-line"),
		page("codemirror6", ".cm-line"),
		tipTap,
		tipTap.state("list", click("getByText('See you next summer.')"), click(role("button", "Bullet list"))),
		terminal,
		terminal.state("command", typeInto(role("textbox", "Terminal input"), "help\n")),
	}
}
