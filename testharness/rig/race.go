package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/testharness/rig/testbrowser"
)

// program returns the path of the built program. It has the race detector if the test has.
func program(t testing.TB) string {
	t.Helper()
	if raceDetector {
		return Dist(t, "race", "pi-browser")
	}
	return Dist(t, "pi-browser")
}

// failOnRaces fails the test, at its end, with every race that a process of this home has reported.
// The reports go to files, since nobody reads the output or the exit status of a relay or a host.
func (h *Home) failOnRaces(t testing.TB) {
	folder := testbrowser.TempDir(t)
	h.Env = append(h.Env, fmt.Sprintf("GORACE=atexit_sleep_ms=0 log_path=%q", filepath.Join(folder, "race")))
	t.Cleanup(func() {
		reports, err := os.ReadDir(folder)
		Check(t, err)
		for _, report := range reports {
			t.Errorf("the program has a data race:\n%s", Read(t, folder, report.Name()))
		}
	})
}
