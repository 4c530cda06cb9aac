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

var readings = flag.String("readings", "", "a folder to save each page's replies, picture and full list of differences in")

func TestRepliesSayWhatAPersonSees(t *testing.T) {
	g, r := signedIn(t)
	var pages, words, controls, actions int
	byCheck := map[oracle.Check]int{}
	for _, page := range g.Pages() {
		t.Run(page.Name, func(t *testing.T) {
			a := openPage(t, r, page)
			tab := oracle.Watch(t, r.Browser, a)
			var differences []oracle.Difference
			for _, step := range page.Steps {
				before := tab.View()
				reply := a.Do(step.Tool, step.Args)
				differences = append(differences, oracle.CheckAction(before, tab.View(), reply.Text)...)
			}
			result := tab.Read()
			differences = append(differences, result.Differences...)

			pages, words, controls, actions = pages+1, words+result.Words, controls+result.Controls, actions+len(page.Steps)
			for _, d := range differences {
				byCheck[d.Check]++
			}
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
	fmt.Printf("oracle: %d pages, %d words, %d controls, %d actions; differences: %d missing, %d controls, %d phantom, %d change\n",
		pages, words, controls, actions, byCheck[oracle.Missing], byCheck[oracle.Controls], byCheck[oracle.Phantom], byCheck[oracle.Change])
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
}
