package e2e

import (
	"maps"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestDevtools(t *testing.T) {
	t.Parallel()
	all := scenarios{}
	for _, some := range []scenarios{consoleScenarios, networkScenarios, cdpScenarios, dialogScenarios, webmcpScenarios, protocolScenarios} {
		maps.Copy(all, some)
	}
	rig.InBothHosts(t, all.runIn, "--enable-features=WebMCP")
}

// letGo ends the turn, which takes the debugger off the tab, and keeps the tab.
func (s scene) letGo() {
	s.Helper()
	s.Do("mark_handoff", nil)
	s.Do(wire.TurnEnd, nil)
}

func dataOf[T any](s scene) (data T) {
	s.Helper()
	if err := wire.ParseJSON(s.Last.Data, &data); err != nil {
		s.Fatal(err)
	}
	return data
}
