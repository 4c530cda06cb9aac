package session

import (
	"context"

	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func errTaken(id int) error {
	return wire.Errorf(wire.HandedOff, "The user has taken over tab %d. Only they can hand it back, in the extension's side panel.", id)
}

// untaken fails while the user has control of the tab, which no force overrides. The lock must be held.
func (b *Browser) untaken(id int) error {
	switch held := b.book.Tabs[id]; {
	case held == nil:
	case held.Taken:
		return errTaken(id)
	case b.book.Sessions[held.Session].Paused:
		return wire.Errorf(wire.HandedOff, "The user has paused the session that holds tab %d. "+
			"Only they can resume it or release its tabs, in the side panel.", id)
	case held.WithUser():
		return wire.Errorf(wire.HandedOff, "Tab %d is with the user, who was asked: %s. "+
			"End your turn, and go on when they answer.", id, quote.String(held.Awaiting, 300))
	}
	return nil
}

var errNoLongerHeld = wire.Errorf(wire.StaleTab, "No agent has that tab any more.")

// TakeOver stops all work in one tab until the user hands it back, and shows it.
// It counts as claimed from then on, so that what they do there is never closed.
func (b *Browser) TakeOver(ctx context.Context, id int) error {
	var tab *Tab
	err := b.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil {
			return errNoLongerHeld
		}
		held.Taken, held.Claimed, tab = true, true, b.tab(id)
		return nil
	})
	if tab != nil {
		tab.detach(errTaken(id))
	}
	if err != nil {
		return err
	}
	return b.Show(ctx, id)
}

// HandBack lets a session go on in a tab that the user took over, or was asked to step into.
func (b *Browser) HandBack(id int) error {
	return b.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil {
			return errNoLongerHeld
		}
		held.Taken, held.Awaiting = false, ""
		b.withdrawRequest(id)
		return nil
	})
}

// Show brings a tab to the front because the user asked for it.
func (b *Browser) Show(ctx context.Context, id int) error { return Session{browser: b}.Show(ctx, id) }
