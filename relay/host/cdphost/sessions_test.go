package cdphost

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pi-browser/core/wire"
)

func TestOnlyASessionWhoseClientStaysAwayExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const grace = time.Minute
		var m *members
		m = newMembers(Options{Session: "shell", Client: wire.ClientCLI, Attached: true, Grace: grace}, func(session string) { m.leave(session) })
		after := func(wait time.Duration, want ...string) {
			t.Helper()
			time.Sleep(wait)
			synctest.Wait()
			if got := slices.Sorted(slices.Values(m.list())); !slices.Equal(got, want) {
				t.Fatalf("the sessions are %q, want %q", got, want)
			}
		}
		m.present([]string{"a", "b"})
		for session, method := range map[string]string{"a": "browser_status", "b": "browser_tabs", "lister": "browser_session"} {
			m.admit(wire.Frame{Method: method, Envelope: wire.Envelope{Session: session, Client: wire.ClientPi}})
		}
		m.present(nil)
		after(grace/2, "a", "b", "shell")
		m.present([]string{"b"})
		after(grace/2, "b", "shell")
		m.unlinked()
		after(grace*(unlinkedFactor-1), "b", "shell")
		after(grace, "shell")
		if !m.leave("shell") || m.admit(wire.Frame{Method: "browser_status"}) {
			t.Fatal("a host with no session goes on")
		}
	})
}
