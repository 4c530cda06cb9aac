package tabs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"

	"pi-browser/core/ledger"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// history is one random run of sessions, a user and a core that dies between any two requests.
type history struct {
	*testing.T
	*fakeBrowser
	random *rand.Rand
	opener map[int]string // of the tabs that are still a session's own
	marked map[int]bool   // at some time
}

func TestNoCrashLosesOrLeaksATab(t *testing.T) {
	for seed := range uint64(2000) {
		onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
			defer func() {
				if b.stop(); t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			h := history{t, b, rand.New(rand.NewPCG(seed, 0)), map[int]string{}, map[int]bool{}}
			for range 30 {
				h.step()
			}
		})
	}
}

func (h history) step() {
	id := []string{"a", "b", "c"}[h.random.IntN(3)]
	tab, known := 1+h.random.IntN(h.lastID+1), h.lastID
	if h.touched = nil; h.random.IntN(3) == 0 {
		h.stepsLeft = h.random.IntN(12)
	}
	tidied := h.act(h.session(id, wire.ClientPi), tab)
	synctest.Wait()
	for opened := known + 1; opened <= h.lastID; opened++ {
		if h.tabs[opened].URL != "user" {
			h.opener[opened] = id
		}
	}
	for _, touched := range h.touched {
		if h.opener[touched] != id {
			h.Fatalf("session %s closed or moved tab %d, which is not its own", id, touched)
		}
	}
	if h.stepsLeft = -1; h.keeper.life.Err() != nil {
		if err := h.start(); err != nil {
			h.Fatal(err)
		}
	}
	if tidied {
		h.checkTidy(id)
	}
}

// act does one random thing, which may fail, and reports whether that was tidying.
func (h history) act(s Session, tab int) bool {
	ctx := h.Context()
	switch h.random.IntN(9) {
	case 0, 1:
		_, _ = s.Open(true, "")
	case 2:
		h.add("user")
	case 3:
		if open := h.tabs[tab]; open != nil {
			_, _ = s.Claim(ctx, Sighting{TabID: tab, URL: open.URL})
		}
	case 4:
		h.marked[tab] = h.marked[tab] || h.opener[tab] == s.ID
		_ = s.Mark(ctx, tab, ledger.Handoff)
	case 5:
		if open := h.tabs[tab]; open != nil && open.GroupID != 0 {
			open.GroupID = 0
			delete(h.opener, tab)
			h.event(port.TabRegrouped, tab, port.EventDetail{})
		}
	case 6:
		delete(h.tabs, tab)
		h.event(port.TabRemoved, tab, port.EventDetail{})
	default:
		_, _ = s.Tidy([]ledger.Occasion{ledger.Cleanup, ledger.TurnEnd, ledger.SessionEnd}[h.random.IntN(3)])
		return true
	}
	return false
}

// checkTidy finishes what a crash may have cut short, and sees that doing it again changes nothing.
func (h history) checkTidy(id string) {
	must(h.session(id, wire.ClientPi).Tidy(ledger.Cleanup))
	left := slices.Sorted(maps.Keys(h.tabs))
	for _, tab := range left {
		if h.opener[tab] == id && !h.marked[tab] {
			h.Fatalf("tab %d of session %s outlived cleanup", tab, id)
		}
	}
	must(h.session(id, wire.ClientPi).Tidy(ledger.Cleanup))
	if again := slices.Sorted(maps.Keys(h.tabs)); !slices.Equal(again, left) {
		h.Fatalf("a second cleanup left %v of %v", again, left)
	}
}
