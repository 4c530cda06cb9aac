//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestFillSetsDrawnSelects(t *testing.T) {
	type choice struct{ text, want string }
	combobox := func(name string) string { return fmt.Sprintf("getByRole('combobox', {name: %q})", name) }
	g, r := signedIn(t)
	for page, selects := range map[string][]struct {
		target, state, listed string
		choices               []choice
	}{
		"mui": {
			{combobox("Flavour"), "state.order.flavour", "Raspberry", []choice{{"ginger", `"Ginger"`}}},
			{combobox("Town"), "state.order.town", "Testbury", []choice{{"Mockford", `"Mockford"`}, {"Fakefield", `"Fakefield"`}}},
			{combobox("Extras"), "state.order.extras", "Napkins", []choice{{"Lids, Straws", `["Lids","Straws"]`}, {"Lids", `["Lids"]`}}},
		},
		"antd": {
			{"#town", "form.getFieldValue('town')", "Mockford", []choice{{"Testbury", `"Testbury"`}}},
			{"#depot", "form.getFieldValue('depot')", "Among its 200", []choice{{"Depot 150", `"Depot 150"`}, {"Depot 1", `"Depot 1"`}}},
			{"#flavours", "form.getFieldValue('flavours')", "Classic", []choice{{"", "[]"}, {"Ginger\nSalted lime", `["Ginger","Salted lime"]`}}},
		},
		"radix": {
			{combobox("Town"), "state.town", "Mockford", []choice{{"Testbury", `"Testbury"`}, {"Testbury", `"Testbury"`}}},
		},
		"react-select": {
			{combobox("Author"), "state.author.value", "Fay Kename", []choice{{"Zoë Müller-Fictive", `"Zoë Müller-Fictive"`}}},
			{combobox("Size"), "state.size.value", "Medium", []choice{{"Large", `"Large"`}}},
			{combobox("Flavours"), "state.flavours.map((o) => o.value)", "Lavender", []choice{{"Ginger\nClassic", `["Ginger","Classic"]`}}},
		},
	} {
		t.Run(page, func(t *testing.T) {
			a := openPage(t, r, Page{URL: g.GalleryURL + "/" + page + ".html", Ready: exists("[role=combobox]")})
			for _, s := range selects {
				for _, c := range s.choices {
					fillExactly(t, a, s.target, c.text)
					a.Sees(s.state, c.want)
				}
				a.Fails(wire.NotFound, "fill", rig.Args{"target": s.target, "text": "Atlantis", "timeoutMs": 30_000}, s.listed)
				a.Sees(s.state, s.choices[len(s.choices)-1].want)
				a.Sees(exists("[role=combobox][aria-expanded=true]"), "false")
			}
		})
	}
}

func TestFillSetsAFormOfGiteasSelects(t *testing.T) {
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.Gitea.URL + "/repo/create", Ready: exists("[name=license] ~ [role=combobox]")})
	a.Do("fill", rig.Args{"timeoutMs": 30_000, "fields": []rig.Args{
		{"target": "[name=issue_labels] ~ input", "text": "Advanced"},
		{"target": "[name=gitignores] ~ input", "text": "Go, Python"},
		{"target": "[name=license] ~ input", "text": "MIT"},
		{"target": "#repo_name", "text": "drawn"},
	}}, "Filled 4 fields")
	a.Do("locator", rig.Args{"target": "[name=gitignores] ~ input", "action": "selectOption", "values": []string{"Go", "Rust"}, "timeoutMs": 30_000})
	a.Sees(`["issue_labels", "gitignores", "license", "repo_name"].map((name) => new FormData(repo_name.form).get(name))`, `["Advanced","Go,Rust","MIT","drawn"]`)
}

// These selects show a caption, and their values beside it. Their options have no role.
func TestFillSetsTheLabelsOfAGiteaIssue(t *testing.T) {
	g, r := signedIn(t)
	g.Gitea.create(t, "/user/repos", object{"name": "labelled", "issue_labels": "Default"})
	repo := "/" + User + "/labelled"
	t.Cleanup(func() { g.Gitea.API(t, http.MethodDelete, "/repos"+repo, nil, nil) })
	const labels = "getByRole('combobox').filter({hasText: 'Labels'})"
	a := openPage(t, r, Page{URL: g.Gitea.URL + repo + "/issues/new", Ready: exists(".issue-sidebar-combo [role=combobox]")})
	fillExactly(t, a, labels, "bug, question")
	a.Fails(wire.NotFound, "fill", rig.Args{"target": labels, "text": "urgent", "timeoutMs": 30_000}, `"wontfix"`)
	fillExactly(t, a, labels, "help wanted\nquestion")
	fillExactly(t, a, "#issue_title", "Labelled")
	a.Do("click", rig.Args{"target": role("button", "Create Issue"), "timeoutMs": 30_000})
	awaitTrue(t, r, a, `location.pathname.endsWith("/issues/1")`)
	var saved []struct {
		Name string `json:"name"`
	}
	g.Gitea.API(t, http.MethodGet, "/repos"+repo+"/issues/1/labels", nil, &saved)
	var names []string
	for _, label := range saved {
		names = append(names, label.Name)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"help wanted", "question"}) {
		t.Errorf("the issue has the labels %q", names)
	}
}
