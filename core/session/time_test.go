package session

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// These run on a fake clock: sleeping takes no time.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func onFakeClock(t *testing.T, test func(t *testing.T, b *fakeBrowser)) {
	synctest.Test(t, func(t *testing.T) {
		b := newFakeBrowser()
		if err := b.start(); err != nil {
			t.Fatal(err)
		}
		defer b.stop()
		test(t, b)
	})
}

func (b *fakeBrowser) after(t *testing.T, d time.Duration, tab int, wantOpen, wantAttached bool) {
	t.Helper()
	time.Sleep(d)
	synctest.Wait()
	if open, attached := b.state(tab); open != wantOpen || open && attached != wantAttached {
		t.Fatalf("after %s more, the tab is open: %t, attached: %t", d, open, attached)
	}
}

func use(t *testing.T, s Session, tab int) {
	turn := must(s.Lock(t.Context(), tab, func() {}))
	defer turn.Unlock()
	must(turn.Page(t.Context()))
}

func TestTheDebuggerIsALease(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		s := b.session("a", wire.ClientCLI)
		tab := must(s.Open(true, ""))
		for range 2 {
			use(t, s, tab)
			b.after(t, 59*time.Second, tab, true, true)
		}
		b.after(t, 2*time.Second, tab, true, false)
	})
}

func TestAVanishedClientGetsTwoMinutesOfRelayTime(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		b.browser.Presence([]string{"a"})
		s := b.session("a", wire.ClientPi)
		plain, marked := must(s.Open(true, "")), must(s.Open(true, ""))
		if err := s.Mark(t.Context(), marked, ledger.Deliverable); err != nil {
			t.Fatal(err)
		}
		b.after(t, time.Hour, plain, true, false)
		b.browser.Presence(nil)
		b.after(t, 119*time.Second, plain, true, false)
		b.event(port.LinkDown, 0, port.EventDetail{})
		b.after(t, time.Hour, plain, true, false)
		b.browser.Presence(nil)
		b.after(t, 119*time.Second, plain, true, false)
		b.browser.Presence([]string{"another"})
		b.after(t, 2*time.Second, plain, false, false)
		b.after(t, time.Hour, marked, true, false)
	})
}

func TestAnIdleCommandLineLosesOnlyItsClaims(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		b.browser.Presence(nil)
		user := b.add("https://mail.test/")
		s := b.session("a", wire.ClientCLI)
		own := must(s.Open(true, ""))
		must(s.Claim(t.Context(), ListedTab{TabID: user.ID, URL: user.URL}))
		for range 2 {
			b.after(t, 29*time.Minute, own, true, false)
			if err := b.session("a", wire.ClientCLI).Holds(t.Context(), user.ID); err != nil {
				t.Fatal(err)
			}
		}
		b.after(t, 31*time.Minute, own, true, false)
		if err := s.Holds(t.Context(), user.ID); !wire.HasCode(err, wire.NotOwner) {
			t.Fatalf("the claim stands: %v", err)
		}
	})
}

func TestCancellingTheDebuggingBarTakesTheTab(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		s := b.session("a", wire.ClientPi)
		tab := must(s.Open(true, ""))
		use(t, s, tab)
		b.event(port.Detached, tab, port.EventDetail{Reason: port.CancelledByUser})
		if _, _, err := s.Current(); err == nil || !strings.Contains(err.Error(), "debugging bar") {
			t.Fatalf("the session is told: %v", err)
		}
		must(s.Tidy(ledger.SessionEnd))
		if open, _ := b.state(tab); !open {
			t.Fatal("the tab was closed")
		}
	})
}
