package session

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// history is one random run of sessions, a user and a core that dies between any two requests.
type history struct {
	*testing.T
	*fakeBrowser
	random *rand.Rand
	owner  map[int]string // of the tabs that are still a session's own
	// spared tabs may outlive a cleanup: they were marked at some time, or the core died before it could record them.
	spared   map[int]bool
	adopting int
}

var histories = flag.Uint64("histories", 300, "how many seeds to try")

func TestNoCrashLosesOrLeaksATab(t *testing.T) {
	for seed := range *histories {
		onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
			defer func() {
				if b.stop(); t.Failed() {
					t.Logf("seed %d", seed)
				}
			}()
			h := &history{T: t, fakeBrowser: b, random: rand.New(rand.NewPCG(seed, 0)), owner: map[int]string{}, spared: map[int]bool{}}
			if err := b.browser.Configure(Change{AgentWindow: new(seed%2 == 0)}); err != nil {
				t.Fatal(err)
			}
			for range 30 {
				h.step()
			}
		})
	}
}

func (h *history) step() {
	id := []string{"a", "b", "c"}[h.random.IntN(3)]
	tab, known := max(1, h.lastID-h.random.IntN(5)), h.lastID
	placeholders := map[int]bool{}
	for id, open := range h.tabs {
		placeholders[id] = h.browser.isPlaceholder(*open)
	}
	if h.touched = nil; h.random.IntN(3) == 0 {
		h.stepsLeft = h.random.IntN(14)
	}
	tidied := false
	if h.random.IntN(3) == 0 {
		h.userActs(tab)
	} else {
		tidied = h.sessionActs(h.session(id, wire.ClientPi), tab)
	}
	synctest.Wait()
	died := h.browser.lifetime.Err() != nil
	for opened := known + 1; opened <= h.lastID; opened++ {
		if open := h.tabs[opened]; open.URL != "user" && !h.browser.isPlaceholder(*open) {
			h.owner[opened], h.spared[opened] = id, died && open.URL == "popup"
		}
	}
	if h.stepsLeft = -1; died {
		if err := h.start(); err != nil {
			h.Fatal(err)
		}
	}
	// An adoption that a crash cut short may have happened or not.
	if held := h.browser.book.Tabs[tab]; h.adopting == tab && held != nil && held.Session == id && h.owner[tab] != "" {
		h.owner[tab] = id
	}
	if h.adopting = 0; tidied {
		h.checkTidy(id)
	}
	for _, touched := range h.touched {
		if h.owner[touched] != id && !placeholders[touched] {
			h.Fatalf("session %s closed or moved tab %d, which is not its own", id, touched)
		}
	}
}

// sessionActs does one random thing, which may fail, and reports whether that was tidying.
func (h *history) sessionActs(s Session, tab int) bool {
	ctx, open := h.Context(), h.tabs[tab]
	switch action := h.random.IntN(10); {
	case action < 3 || open == nil && action < 7:
		_, _ = s.Open(true, "")
	case action == 3:
		_, _ = s.Claim(ctx, ListedTab{TabID: tab, URL: open.URL})
	case action == 4:
		_ = s.Mark(ctx, tab, ledger.Handoff)
		h.spared[tab] = h.spared[tab] || h.owner[tab] == s.ID
	case action == 5:
		h.adopting = tab
		_, _, _ = s.Adopt(ctx, open.TargetID, true)
	case action == 6:
		if turn, err := s.Lock(ctx, tab, func() {}); err == nil {
			turn.Acting()
			url := "popup"
			if h.browser.inFront(tab) || !turn.userInput.IsZero() {
				url = "user" // the session sent no input, and the user could have
			}
			h.mu.Lock()
			popup := h.addIn(open.WindowID+h.random.IntN(2)*1000, url).ID
			h.mu.Unlock()
			h.event(port.TabOpened, popup, port.EventDetail{Other: tab})
			turn.Unlock()
		}
	default:
		_, _ = s.Tidy([]ledger.Occasion{ledger.Cleanup, ledger.TurnEnd, ledger.SessionEnd}[action-7])
		return true
	}
	return false
}

func (h *history) userActs(tab int) {
	open, held := h.tabs[tab], h.browser.book.Tabs[tab]
	switch action := h.random.IntN(6); {
	case open == nil:
		h.add("user")
	case action == 0:
		h.addIn(open.WindowID, "user")
	case action == 1 && open.GroupID != 0 && held != nil:
		open.GroupID = 0
		delete(h.owner, tab)
		h.event(port.TabRegrouped, tab, port.EventDetail{})
	case action == 2 && h.stepsLeft < 0: // a visit that a dying core cannot record leaves no trace in the browser
		if held != nil && held.Mark != "" {
			delete(h.owner, tab)
		}
		h.event(port.TabActivated, tab, port.EventDetail{WindowID: open.WindowID})
	case action == 3 && h.browser.isPlaceholder(*open):
		open.PendingURL = "user"
	case action == 4:
		delete(h.tabs, tab)
		h.event(port.TabRemoved, tab, port.EventDetail{})
	case action == 5 && held != nil && h.stepsLeft < 0:
		delete(h.owner, tab)
		h.event(port.TabInput, tab, port.EventDetail{Input: port.Input{Kind: "key", At: time.Now().UnixMilli()}})
	}
}

// checkTidy finishes what a crash may have cut short, and sees that doing it again changes nothing.
func (h *history) checkTidy(id string) {
	must(h.session(id, wire.ClientPi).Tidy(ledger.Cleanup))
	left := slices.Sorted(maps.Keys(h.tabs))
	for _, tab := range left {
		if h.owner[tab] == id && !h.spared[tab] {
			h.Fatalf("tab %d of session %s outlived cleanup", tab, id)
		}
		behind := func(other int) bool { return h.owner[other] != "" && h.tabs[other].WindowID == h.tabs[tab].WindowID }
		if h.browser.isPlaceholder(*h.tabs[tab]) && !slices.ContainsFunc(left, behind) {
			h.Fatalf("placeholder %d outlived the agents' tabs", tab)
		}
	}
	must(h.session(id, wire.ClientPi).Tidy(ledger.Cleanup))
	if again := slices.Sorted(maps.Keys(h.tabs)); !slices.Equal(again, left) {
		h.Fatalf("a second cleanup left %v of %v", again, left)
	}
}
