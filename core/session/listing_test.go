package session

import (
	"testing"

	"pi-browser/core/wire"
)

func TestThePlaceholderIsNobodysTab(t *testing.T) {
	onFakeClock(t, func(t *testing.T, b *fakeBrowser) {
		theirs, s := b.add("user"), b.session("a", wire.ClientPi)
		if err := b.browser.Configure(Change{AgentWindow: new(true)}); err != nil {
			t.Fatal(err)
		}
		mine := must(s.Open(true, ""))
		if listed := must(s.List(t.Context())); len(b.tabs) != 3 || len(listed) != 2 || listed[0].TabID != theirs.ID || listed[1].TabID != mine {
			t.Errorf("of %d tabs, these are listed: %+v", len(b.tabs), listed)
		}
		placeholder := b.addIn(theirs.WindowID, b.browser.placeholderURL())
		placeholder.Active = true
		if tab, err := s.Selected(t.Context()); !wire.HasCode(err, wire.NoTab) {
			t.Errorf("the user is looking at %+v (%v)", tab, err)
		}
		placeholder.PendingURL = "user"
		if tab := must(s.Selected(t.Context())); tab.TabID != placeholder.ID || tab.Owner != OwnerUser {
			t.Errorf("a placeholder that they have taken elsewhere is %+v", tab)
		}
	})
}
