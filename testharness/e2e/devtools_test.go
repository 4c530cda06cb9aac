package e2e

import (
	"maps"
	"os"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/testbrowser"
)

func TestDevtools(t *testing.T) {
	t.Parallel()
	all := scenarios{}
	for _, some := range []scenarios{consoleScenarios, networkScenarios, cdpScenarios, dialogScenarios, webmcpScenarios, protocolScenarios} {
		maps.Copy(all, some)
	}
	rig.InBothHosts(t, all.runIn, "--enable-features=WebMCP")
}

// until repeats a read until its reply has the text.
func (s scene) until(tool string, a args, text string) {
	s.Helper()
	testbrowser.Eventually(s.T, text, func() bool { return strings.Contains(s.Do(tool, a).Text, text) })
}

// times checks how often the latest reply has a text.
func (s scene) times(text string, want int) {
	s.Helper()
	if got := strings.Count(s.Last.Text, text); got != want {
		s.Fatalf("the reply has %q %d times, want %d", text, got, want)
	}
}

// letGo ends the turn, which takes the debugger off the tab, and keeps the tab.
func (s scene) letGo() {
	s.Helper()
	s.Do("mark_handoff", nil)
	s.Do(wire.TurnEnd, nil)
}

// savedFile returns the content of the latest reply's last file.
func (s scene) savedFile() string {
	s.Helper()
	if len(s.Last.Files) == 0 {
		s.Fatal("the reply names no file")
	}
	content, err := os.ReadFile(s.Last.Files[len(s.Last.Files)-1])
	if err != nil {
		s.Fatal(err)
	}
	return string(content)
}

func dataOf[T any](s scene) (data T) {
	s.Helper()
	if err := wire.ParseJSON(s.Last.Data, &data); err != nil {
		s.Fatal(err)
	}
	return data
}
