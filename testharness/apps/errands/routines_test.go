//go:build apps

package errands

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"

	"pi-browser/testharness/apps"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

var routines = flag.String("routines", "", "a folder to keep the errands' routines in; those that are there are used as they are")

const mostTokensOfARun = 300

// TestRoutines saves each errand from its ordinary run, and runs it again with other inputs on freshly seeded apps.
func TestRoutines(t *testing.T) {
	folder := cmp.Or(*routines, t.TempDir())
	t.Run("save", func(t *testing.T) { saveAll(t, folder) })
	t.Run("run", func(t *testing.T) { runAll(t, folder) })
	t.Run("export", func(t *testing.T) { exportAll(t, folder) })
	t.Run("mutate", func(t *testing.T) { mutateAll(t, folder) })
}

func routineOf(folder string, e errand) string { return filepath.Join(folder, e.name+".json") }

func saveAll(t *testing.T, folder string) {
	if saved, _ := filepath.Glob(filepath.Join(folder, "*.json")); len(saved) == len(variants) {
		return
	}
	g := apps.StartAnother(t)
	b, start := startOurs(t)
	g.SignIn(t, b)
	for _, e := range errandsOn(t, g, b) {
		t.Run(e.name, func(t *testing.T) {
			var used piBrowser
			attempt(t, ours, func(t *testing.T, r *transcript, file string) tool {
				used = start(t, r, file).(piBrowser)
				return used
			}, e)
			reply, err := used.ask("browser_routine", args{"action": "save", "path": routineOf(folder, e), "inputs": variants[e.name].values(e, false), "overwrite": true})
			t.Log(reply)
			rig.Check(t, err)
		})
	}
}

// otherInputs returns those for the second run of an errand, with a file if it uploads one.
func otherInputs(t *testing.T, e errand) args {
	inputs := variants[e.name].values(e, true)
	if slices.ContainsFunc(e.steps, func(s step) bool { return s.verb == uploads }) {
		file := filepath.Join(testbrowser.TempDir(t), otherFileName)
		rig.Check(t, os.WriteFile(file, []byte(otherFileContent), 0o600))
		inputs["file"] = file
	}
	return inputs
}

func runAll(t *testing.T, folder string) {
	g := apps.StartAnother(t)
	b, start := startOurs(t)
	g.SignIn(t, b)
	most := 0
	for _, e := range errandsOn(t, g, b) {
		t.Run(e.name, func(t *testing.T) {
			changed := variants[e.name].of(e, g)
			if fmt.Sprint(changed.state(t)) == changed.want {
				t.Fatal("the errand is done before it begins")
			}
			reply, err := start(t, &transcript{}, "").(piBrowser).ask("browser_routine", args{"action": "run", "path": routineOf(folder, e), "inputs": otherInputs(t, e)})
			rig.Check(t, err)
			rig.Check(t, changed.await(t, testbrowser.Patience))
			tokens, err := codec.NewO200kBase().Count(reply)
			if rig.Check(t, err); tokens >= mostTokensOfARun {
				t.Errorf("the reply takes %d tokens:\n%s", tokens, reply)
			}
			most = max(most, tokens)
		})
	}
	t.Logf("the longest reply takes %d tokens", most)
}
