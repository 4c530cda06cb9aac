package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
)

func loadLedger(ctx context.Context, browser *port.Port) (*ledger.Ledger, error) {
	book := ledger.New()
	err := port.StoredLedger.Load(ctx, browser, book)
	if errors.Is(err, port.ErrDamaged) || !book.Sound() {
		return ledger.New(), nil // every tab is then the user's, which is the safe side
	}
	return book, err
}

// recover takes up where an earlier core left off.
func (b *Browser) recover(ctx context.Context) error {
	open, err := b.Port.Tabs(ctx)
	if err != nil {
		return err
	}
	seen := map[int]ledger.Observation{}
	for _, tab := range open {
		seen[tab.ID] = ledger.Observation{TargetID: tab.TargetID, GroupID: tab.GroupID}
		if session, ours := b.book.Opening[cmp.Or(tab.PendingURL, tab.URL)]; ours && b.book.Sessions[session] != nil && b.book.Tabs[tab.ID] == nil {
			b.book.Tabs[tab.ID] = &ledger.Tab{Session: session, TargetID: tab.TargetID}
		}
		if tab.Active {
			b.focus.fronts[tab.WindowID] = front{tab: tab.ID}
		}
	}
	clear(b.book.Opening)
	b.book.Reconcile(seen)
	for id := range b.book.Groups {
		group, err := port.Ask[*port.Group](ctx, b.Port, port.OpGetGroup, port.Params{GroupID: id})
		if err != nil || !b.stillOurs(group) {
			delete(b.book.Groups, id)
		}
	}
	b.mu.Lock()
	for id := range b.book.Tabs {
		// The debugger may have stayed on it, and its lease must still run out.
		tab := b.tab(id)
		tab.attached, tab.hidFrames = true, true
		tab.renewLease()
		tab.recoverConditions()
		// The earlier core has judged all but the latest input, which in doubt is the user's.
		tab.Config.Input.ForgetUntil(time.Now().Add(-port.ActivationSpan))
		if b.inFront(id) {
			b.watchInput(id, 0)
		}
	}
	for id, session := range b.book.Sessions {
		if session.Video != nil {
			b.film(id, "the extension was restarting")
		}
	}
	b.mu.Unlock()
	return b.update(func(*ledger.Ledger) {})
}

// record changes the ledger, and returns once that is stored.
func (b *Browser) record(change func(book *ledger.Ledger) error) error {
	ctx, cancel := b.choreContext()
	defer cancel()
	b.mu.Lock()
	if err := change(b.book); err != nil {
		b.mu.Unlock()
		return err
	}
	saved := b.Port.Begin(port.OpStore, b.changedLedger())
	b.mu.Unlock()
	if err := saved(ctx, nil); err != nil {
		return fmt.Errorf("cannot store the tab ledger: %w", err)
	}
	return nil
}

// update is record for a change that cannot be refused.
func (b *Browser) update(change func(book *ledger.Ledger)) error {
	return b.record(func(book *ledger.Ledger) error { change(book); return nil })
}

// saveSoon stores a change that nothing is about to act on. The lock must be held.
func (b *Browser) saveSoon() { b.Port.Tell(port.OpStore, b.changedLedger()) }

// changedLedger returns what stores the ledger. The lock must be held until that is sent, so that ledgers are stored in the order they came to be.
func (b *Browser) changedLedger() port.Params {
	b.Changed()
	b.yieldRestingTabs()
	return port.StoredLedger.Params(b.book)
}

// change edits the record of one of the session's tabs.
func (s Session) change(ctx context.Context, id int, edit func(book *ledger.Ledger, held *ledger.Tab)) error {
	if err := s.Holds(ctx, id); err != nil {
		return err
	}
	return s.browser.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil || held.Session != s.ID {
			return noSuchTab(id)
		}
		edit(book, held)
		return nil
	})
}
