package session

import (
	"testing"
	"time"

	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

func TestTheJournalOutlivesTheLeaseAndACaptureHoldsIt(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		s := b.session("a", wire.ClientCLI)
		tab := must(s.Open(true, ""))
		use(t, s, tab)
		b.browser.Notice(wire.Frame{Tab: tab, Method: "Network.requestWillBeSent", Body: []byte(`{"requestId":"1"}`)})
		b.after(t, 61*time.Second, tab, true, false)

		turn := must(s.Lock(t.Context(), tab, func() {}))
		must(turn.Page(t.Context())).Hold()
		if requests, _ := turn.Config.Journal.Network.Read(false); len(requests) != 1 || requests[0].State != "unknown" {
			t.Errorf("the journal has %+v", requests)
		}
		turn.Unlock()
		b.after(t, 20*time.Minute, tab, true, true)
		must(s.Tidy(ledger.TurnAbort))
		b.after(t, 0, tab, true, false)
	})
}
