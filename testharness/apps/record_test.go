//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"pi-browser/testharness/rig"
)

// demonstration is a person who records an errand in a tab with real input.
type demonstration struct {
	t     *testing.T
	r     *rig.Rig
	user  rig.User
	panel rig.OwnPage
	tab   rig.Tab
}

func demonstrate(t *testing.T, r *rig.Rig, user rig.User, page Page) demonstration {
	d := demonstration{t, r, user.In(t), rig.OpenOwnPage(t, r.Browser, "panel.html"), rig.UserOpens(t, r.Browser, page.URL)}
	t.Cleanup(func() { rig.LocalValue[any](t, r.Browser, "record.discard", nil) })
	d.user.Await(d.tab, page.Ready)
	d.user.StartRecording(d.panel, d.tab)
	return d
}

// place waits until the first element that shows a text has come to rest, and returns where.
func (d demonstration) place(css, text string) [2]int {
	d.t.Helper()
	d.user.Await(d.tab, fmt.Sprintf(`(async () => {
		const e = [...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && e.innerText.includes(%q));
		const where = () => JSON.stringify(e.getBoundingClientRect()), before = (e.scrollIntoViewIfNeeded(), where());
		await new Promise((later) => setTimeout(later, 300));
		const path = (n) => n.parentElement ? path(n.parentElement) + ">:nth-child(" + ([...n.parentElement.children].indexOf(n) + 1) + ")" : "html";
		return where() == before && !!(window.aimedAt = path(e));
	})()`, css, text))
	return d.user.PlaceOf(d.tab.TargetID, rig.Peek[string](d.t, d.r.Browser, d.tab.TargetID, "aimedAt"))
}

func (d demonstration) click(css, text string) { d.user.ClickAt(d.place(css, text), rig.LeftButton) }

// replay stops the recording, names its inputs, and has an agent run it. Each input is a value, its name and its new value.
func (d demonstration) replay(inputs ...[3]string) *rig.Agent {
	d.t.Helper()
	d.panel.Click("Stop recording")
	values := rig.Args{}
	for _, input := range inputs {
		d.panel.Fill("Name of the input for "+input[0], input[1])
		values[input[1]] = input[2]
	}
	d.panel.Click("Give to agent")
	d.panel.Says("Picks waiting: 1")
	a := d.r.Agent(d.t)
	a.Do("routine", rig.Args{"action": "run", "path": a.Do("pick", nil).Files[0], "inputs": values})
	return a
}

func TestErrandsThatWereShownRunAgain(t *testing.T) {
	g := Start(t)
	r, user := rig.WithUser(t)
	g.SignIn(t, r.Browser)
	t.Run("an issue in Gitea", func(t *testing.T) {
		var repo struct {
			Path string `json:"full_name"`
		}
		g.Gitea.API(t, http.MethodPost, "/user/repos", object{"name": "shown", "auto_init": true}, &repo)
		for _, label := range []string{"urgent", "later"} {
			g.Gitea.create(t, "/repos/"+repo.Path+"/labels", object{"name": label, "color": "#336699"})
		}
		d := demonstrate(t, r, user, Page{URL: g.Gitea.URL + "/" + repo.Path + "/issues", Ready: exists(".issue-list-new")})
		d.click(".issue-list-new", "")
		d.user.Await(d.tab, exists("markdown-toolbar md-bold[role]"))
		d.click("#issue_title", "")
		d.user.Type("The till is stuck")
		d.click("textarea[name=content]", "")
		d.user.Type("It jams.\nTwice a day.")
		d.click(".issue-sidebar-combo .dropdown", "Labels")
		d.click(".issue-sidebar-combo .menu a.item", "urgent")
		d.click("#issue_title", "")
		d.click("#new-issue button.primary", "Create")
		d.user.Await(d.tab, `location.pathname.endsWith("/issues/1")`)
		d.replay([3]string{"The till is stuck", "title", "No more lemons"}, [3]string{"urgent", "label", "later"})
		var issue struct {
			Title  string `json:"title"`
			Body   string `json:"body"`
			Labels []struct {
				Name string `json:"name"`
			} `json:"labels"`
		}
		g.Gitea.API(t, http.MethodGet, "/repos/"+repo.Path+"/issues/2", nil, &issue)
		if got := fmt.Sprint(issue); !slices.Contains([]string{"{No more lemons It jams.\nTwice a day. [{later}]}", "{No more lemons It jams.\r\nTwice a day. [{later}]}"}, got) {
			t.Errorf("the issue is %q", got)
		}
	})
	for _, editor := range []struct{ page, css, text string }{
		{"monaco", ".monaco-editor .view-line", "editors.editContext.getValue()"},
		{"codemirror6", ".cm-line", "editor.state.doc.toString()"},
		{"tiptap", ".tiptap p", `editor.getText({blockSeparator: "\n"})`},
	} {
		t.Run(editor.page, func(t *testing.T) {
			d := demonstrate(t, r, user, Page{URL: g.GalleryURL + "/" + editor.page + ".html", Ready: exists(editor.css)})
			d.click(editor.css, "")
			d.user.Press("ctrl+a", "BackSpace")
			d.user.Type("17 40\n\n25 99")
			d.user.Press("BackSpace")
			const want = `"17 40\n\n25 9"`
			d.user.Await(d.tab, editor.text+" == "+want)
			d.replay().Sees(editor.text, want)
		})
	}
	t.Run("a select of MUI", func(t *testing.T) {
		d := demonstrate(t, r, user, Page{URL: g.GalleryURL + "/mui.html", Ready: exists("[role=combobox]")})
		d.click("div[role=combobox]", "")
		d.click("[role=option]", "Ginger")
		d.user.Await(d.tab, `state.order.flavour == "Ginger"`)
		d.replay([3]string{"Ginger", "flavour", "Raspberry"}).Sees("state.order.flavour", `"Raspberry"`)
	})
	t.Run("a list of dnd-kit", func(t *testing.T) {
		const want = `["Fetch ice","Count the till","Buy lemons","Raise the sign"]`
		d := demonstrate(t, r, user, Page{URL: g.GalleryURL + "/dnd-kit.html", Ready: exists(".cards li")})
		d.user.Drag(d.place(".cards li", "Buy lemons"), d.place(".cards li", "Count the till"))
		d.user.Await(d.tab, "JSON.stringify(state.morning) == '"+want+"'")
		d.replay().Sees("state.morning", want)
	})
}
