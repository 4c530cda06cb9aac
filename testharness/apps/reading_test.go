//go:build apps

package apps

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/testharness/oracle"
	"pi-browser/testharness/rig"
)

var readings = flag.String("readings", "", "a folder to save each page's replies, pictures and full list of differences in")

const (
	// loadedAs tells the page that was asked for from an error page, or a redirect to a sign-in form.
	loadedAs = `(([load]) => [load.responseStatus, load.redirectCount])(performance.getEntriesByType("navigation"))`
	// otherOrigins lists what the page has tried to load from elsewhere.
	otherOrigins = `performance.getEntriesByType("resource").map((entry) => entry.name)
		.filter((url) => url.startsWith("http") && new URL(url).origin !== location.origin)`
)

func TestAnEditorsLinesAreReadAsTheyAre(t *testing.T) {
	const code = "/*\n * a  = 1\n */\n\nif (a) {\n\n\n  b()\n}"
	g, r := signedIn(t)
	a := openPage(t, r, Page{URL: g.GalleryURL + "/monaco.html", Ready: "!!window.editors"})
	fillExactly(t, a, role("textbox", "Code with EditContext"), code)
	a.Do("snapshot", nil, "  > /*\n  >  * a  = 1\n  >  */\n  >\n  > if (a) {\n  >\n  >\n  >   b()\n  > }\n")
	a.Do("extract", nil, "## With EditContext\n\n```\n"+code+"\n```")
}

func TestRepliesSayWhatAPersonSees(t *testing.T) {
	g, r := signedIn(t)
	figures := newFigures(t)
	for _, page := range g.Pages() {
		t.Run(page.Name, func(t *testing.T) {
			t.Parallel()
			a := openPage(t, r, page)
			a.Sees(loadedAs, "[200,0]")
			tab := oracle.Watch(t, r.Browser, a)
			var differences []oracle.Difference
			for i, step := range page.Steps {
				before := tab.View()
				a.Behind("window.markupBefore = document.body.innerHTML")
				reply := take(a, step)
				if i == len(page.Steps)-1 {
					awaitTrue(t, r, a, "document.body.innerHTML !== markupBefore")
				}
				denied := oracle.CheckAction(before, tab.View(), reply)
				figures.addAction(reply, denied)
				differences = append(differences, denied...)
			}
			result := tab.Read()
			figures.addPage(result)
			differences = append(differences, result.Differences...)
			a.Sees(otherOrigins, "[]")
			if *readings != "" {
				saveReading(t, a, page, result.Replies, differences)
			}
			if result.Words == 0 {
				t.Error("the oracle saw no words")
			}
			if len(differences) > 0 {
				t.Errorf("%d differences:\n%s", len(differences), firstOfEachKind(differences, 3))
			}
		})
	}
}

func firstOfEachKind(differences []oracle.Difference, limit int) string {
	var kinds []string
	byKind := map[string][]oracle.Difference{}
	for _, d := range differences {
		if byKind[d.Kind] == nil {
			kinds = append(kinds, d.Kind)
		}
		byKind[d.Kind] = append(byKind[d.Kind], d)
	}
	var text strings.Builder
	for _, kind := range kinds {
		all := byKind[kind]
		fmt.Fprintf(&text, "%s, %s: %d\n", all[0].Check, kind, len(all))
		for _, d := range all[:min(limit, len(all))] {
			fmt.Fprintf(&text, "  %s at %s\n", d.What, d.Path)
		}
	}
	return text.String()
}

func saveReading(t *testing.T, a *rig.Agent, page Page, replies oracle.Replies, differences []oracle.Difference) {
	t.Helper()
	a.Dir = *readings
	path := filepath.Join(*readings, strings.ReplaceAll(page.Name, "/", "-"))
	rig.Check(t, os.MkdirAll(*readings, 0o700),
		os.WriteFile(path+".snapshot.txt", []byte(replies.Snapshot), 0o600),
		os.WriteFile(path+".extract.md", []byte(replies.Extract), 0o600),
		os.WriteFile(path+".differences.txt", []byte(firstOfEachKind(differences, len(differences))), 0o600))
	a.Do("screenshot", rig.Args{"path": path + ".png", "overwrite": true})
	a.Do("screenshot", rig.Args{"path": path + ".annotated.png", "annotate": true, "overwrite": true})
}
