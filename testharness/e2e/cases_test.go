// Package e2e tests the built product through the real relay, in real Chromium.
package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

// hardCase is a small hard page, with steps and the right outcome. docs/contributing.md describes the format.
type hardCase struct {
	Steps []struct {
		Tool     string   `json:"tool"`
		Args     rig.Args `json:"args"`
		Error    string   `json:"error"`
		Contains []string `json:"contains"`
		Lacks    []string `json:"lacks"`
		MaxChars int      `json:"maxChars"`
	} `json:"steps"`
	Check string `json:"check"`
}

func TestHardCases(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/cases/*/case.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	rig.InSharedBrowsers(t, func(t *testing.T, r *rig.Rig) {
		r.ServeFolder("/", "testharness/e2e/testdata/cases")
		for _, file := range files {
			t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) { runCase(t, r, file) })
		}
	})
}

func runCase(t *testing.T, r *rig.Rig, file string) {
	var c hardCase
	if data, err := os.ReadFile(file); err != nil || wire.ParseJSON(data, &c) != nil || len(c.Steps) == 0 {
		t.Fatalf("cannot read %s: %v", file, err)
	}
	a := r.Agent(t)
	a.Dir = rig.Root("testharness/e2e", filepath.Dir(file)) // where the files of an upload are
	snapshot := a.Do("new_tab", rig.Args{"url": r.Site.URL("/" + filepath.Base(filepath.Dir(file)) + "/")})
	if a.Tab.Active {
		t.Fatal("the case runs in the tab in front")
	}
	for _, step := range c.Steps {
		if target, ok := step.Args["target"].(map[string]any); ok {
			step.Args["target"] = rig.RefIn(t, snapshot, target["refOf"].(string))
		}
		reply := a.Try(step.Tool, step.Args)
		if step.Tool == "browser_snapshot" {
			snapshot = reply
		}
		if reply.OK != (step.Error == "") || !reply.OK && !slices.Contains(strings.Split(step.Error, "|"), string(reply.Error.Code)) {
			t.Fatalf("wanted the error %q", step.Error)
		}
		a.Has(step.Contains...)
		a.Lacks(step.Lacks...)
		if length := utf8.RuneCountInString(reply.Text); step.MaxChars > 0 && length > step.MaxChars {
			t.Fatalf("the reply has %d characters", length)
		}
	}
	a.Sees(c.Check, "true")
}
