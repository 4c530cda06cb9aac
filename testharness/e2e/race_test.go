//go:build race

package e2e

import (
	"path/filepath"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// Linked into a program, as for --launch and --cdp, the core runs on many threads. So several sessions work in it at once here.
func TestHardCasesAtOnceInTheNativeCore(t *testing.T) {
	files, err := filepath.Glob("testdata/cases/*/case.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	r := rig.Natively(t, chromium.Options{})
	r.ServeFolder("/", "testharness/e2e/testdata/cases")
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			t.Parallel()
			runCase(t, r, file)
		})
	}
}
