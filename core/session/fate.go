package session

import (
	"context"
	"time"

	"pi-browser/core/session/ledger"
)

// Fate is what became of a tab that has lost the debugger.
type Fate int

// The fates.
const (
	StillOpen Fate = iota
	Closed
	Discarded
)

// Fate finds out why the turn's tab has lost the debugger. If it closed, the
// session moves on to its previous tab, which the reply must tell.
func (t *LockedTab) Fate(ctx context.Context) (Fate, error) {
	// The browser detaches first, and removes the tab a moment later.
	select {
	case <-t.closed:
	case <-time.After(300 * time.Millisecond):
		if tab, err := t.k.Port.Tab(ctx, t.ID); tab != nil || err != nil {
			return StillOpen, err
		}
	}
	fate := Closed
	err := t.k.record(func(*ledger.Ledger) error {
		if t.discarded {
			fate = Discarded
		}
		t.k.onRemoved(t.ID)
		t.Session.moveOn(t.ID)
		return nil
	})
	return fate, err
}
