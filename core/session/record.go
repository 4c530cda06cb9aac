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
func (k *Browser) recover(ctx context.Context) error {
	open, err := k.Port.Tabs(ctx)
	if err != nil {
		return err
	}
	seen := map[int]ledger.Observation{}
	for _, tab := range open {
		seen[tab.ID] = ledger.Observation{TargetID: tab.TargetID, GroupID: tab.GroupID}
		if session, ours := k.book.Opening[cmp.Or(tab.PendingURL, tab.URL)]; ours && k.book.Sessions[session] != nil && k.book.Tabs[tab.ID] == nil {
			k.book.Tabs[tab.ID] = &ledger.Tab{Session: session, TargetID: tab.TargetID}
		}
		if tab.Active {
			k.focus.fronts[tab.WindowID] = front{tab: tab.ID}
		}
	}
	clear(k.book.Opening)
	k.book.Reconcile(seen)
	for id := range k.book.Groups {
		group, err := port.Ask[*port.Group](ctx, k.Port, port.OpGetGroup, port.Params{GroupID: id})
		if err != nil || !k.stillOurs(group) {
			delete(k.book.Groups, id)
		}
	}
	k.mu.Lock()
	for id := range k.book.Tabs {
		// The debugger may have stayed on it, and its lease must still run out.
		tab := k.tab(id)
		tab.attached, tab.hidFrames = true, true
		tab.renewLease()
		// The earlier core has judged all but the latest input, which in doubt is the user's.
		if tab.Config.Input.ForgetUntil(time.Now().Add(-port.ActivationSpan)); k.inFront(id) {
			k.watchInput(id, 0)
		}
	}
	k.mu.Unlock()
	return k.save()
}

// record changes the ledger, and returns once that is stored.
func (k *Browser) record(change func(book *ledger.Ledger) error) error {
	ctx, cancel := k.chore()
	defer cancel()
	k.mu.Lock()
	if err := change(k.book); err != nil {
		k.mu.Unlock()
		return err
	}
	saved := k.Port.Begin(port.OpStore, k.changedLedger())
	k.mu.Unlock()
	if err := saved(ctx, nil); err != nil {
		return fmt.Errorf("cannot store the tab ledger: %w", err)
	}
	return nil
}

func (k *Browser) save() error { return k.record(func(*ledger.Ledger) error { return nil }) }

// saveSoon stores a change that nothing is about to act on. The lock must be held.
func (k *Browser) saveSoon() { k.Port.Tell(port.OpStore, k.changedLedger()) }

// changedLedger returns what stores the ledger. The lock must be held until that is sent, so that ledgers are stored in the order they came to be.
func (k *Browser) changedLedger() port.Params {
	k.Changed()
	return port.StoredLedger.Params(k.book)
}

// change edits the record of one of the session's tabs.
func (s Session) change(ctx context.Context, id int, edit func(book *ledger.Ledger, held *ledger.Tab)) error {
	if err := s.Holds(ctx, id); err != nil {
		return err
	}
	return s.k.record(func(book *ledger.Ledger) error {
		held := book.Tabs[id]
		if held == nil || held.Session != s.ID {
			return noSuchTab(id)
		}
		edit(book, held)
		return nil
	})
}
