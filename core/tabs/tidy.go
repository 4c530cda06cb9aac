package tabs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/ledger"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// How long a tab gets to close. The browser kills one that is stuck well within this.
const closeTimeout = 6 * time.Second

var errTidied = wire.Errorf(wire.Cancelled, "The session tidied its tabs while this call was running.")

// Tidy closes, releases and keeps the session's tabs as the occasion demands, and lets the debugger go.
// It runs to its end even if nobody waits for it. The plan's Close lists the tabs that did close.
func (s Session) Tidy(occasion ledger.Occasion) (ledger.Plan, error) {
	k := s.k
	plan, handled, hasPlaceholder, err := s.plan(occasion)
	if err != nil {
		return ledger.Plan{}, err
	}
	var work sync.WaitGroup
	failures := make([]error, len(handled))
	for i, tab := range handled {
		if slices.Contains(plan.Close, tab.ID) {
			work.Go(func() { failures[i] = wire.Guard(tab.close)() })
		} else {
			work.Go(func() { tab.detach(errTidied) })
		}
	}
	work.Wait()
	if hasPlaceholder {
		failures = append(failures, k.closePlaceholders())
	}
	err = k.record(func(book *ledger.Ledger) error {
		plan.Close = slices.DeleteFunc(plan.Close, func(id int) bool { return book.Tabs[id] != nil })
		session := book.Sessions[s.ID]
		if session != nil && occasion != ledger.TurnAbort && occasion != ledger.Release && book.Tabs[session.Current] == nil {
			session.Current = 0
		}
		if occasion == ledger.SessionEnd && len(book.TabsOf(s.ID)) == 0 {
			k.endSession(s.ID)
		}
		return nil
	})
	return plan, errors.Join(append(failures, err)...)
}

// plan decides each tab's fate from the browser's present state, and stores that before anything is done.
func (s Session) plan(occasion ledger.Occasion) (plan ledger.Plan, handled []*Tab, hasPlaceholder bool, err error) {
	k := s.k
	k.arranging.Lock()
	defer k.arranging.Unlock()
	ctx, cancel := k.chore()
	defer cancel()
	open, err := k.Port.Tabs(ctx)
	if err != nil {
		return plan, nil, false, err
	}
	err = k.record(func(book *ledger.Ledger) error {
		for _, id := range book.TabsOf(s.ID) {
			held := book.Tabs[id]
			if held.Awaiting != "" && occasion != ledger.Cleanup {
				k.withdrawRequest(id)
			}
			i := slices.IndexFunc(open, func(t port.Tab) bool { return t.ID == id })
			if i < 0 && !held.Claimed {
				k.onRemoved(id)
				continue
			}
			if handled = append(handled, k.tab(id)); i >= 0 {
				held.TargetID = open[i].TargetID
				// A launched browser has no user, though some tab is always in front.
				if held.SawInGroup(open[i].GroupID); open[i].Active && k.Host.Session == "" {
					held.SawVisit()
				}
			}
		}
		plan = book.Tidy(s.ID, occasion)
		why := "it was released when the session tidied up"
		if occasion == ledger.Release {
			why = "the user took it back"
		}
		for _, id := range plan.Released {
			k.state(s.ID).lose(id, why)
		}
		return nil
	})
	return plan, handled, slices.ContainsFunc(open, k.isPlaceholder), err
}

// endSession forgets a session. The lock must be held.
func (k *Keeper) endSession(id string) {
	if state := k.sessions[id]; state != nil && state.expiry != nil {
		state.expiry.Stop()
	}
	delete(k.sessions, id)
	k.Downloads.Forget(id)
	k.Guard.Forget(id)
	k.book.End(id)
}

// close closes an agent's tab without asking its page. Removing it through the
// tabs API would let a beforeunload handler open a dialog and bring the tab to the front.
func (t *Tab) close() error {
	k := t.k
	ctx, cancel := context.WithTimeout(k.life, closeTimeout)
	defer cancel()
	tab, err := k.Port.Tab(ctx, t.ID)
	if tab == nil && err == nil {
		return k.sawClosed(t.ID)
	}
	var p *page.Page
	if err == nil && !tab.Unloaded {
		p, _ = t.attach() // a tab that cannot be debugged is closed the other way
	}
	if p == nil || !t.closeByDebugger(ctx, p) {
		removing, cancel := context.WithTimeout(k.life, closeTimeout)
		defer cancel()
		if err := k.Port.Do(removing, port.OpRemoveTab, port.Params{TabID: t.ID}); err == nil {
			return k.sawClosed(t.ID)
		} else if port.Refused(err) {
			cancel()
		}
		ctx = removing
	}
	return t.awaitClosed(ctx)
}

// closeByDebugger reports whether the tab is on its way out.
func (t *Tab) closeByDebugger(ctx context.Context, p *page.Page) bool {
	if p.Ended() != nil {
		return false
	}
	t.k.mu.Lock()
	var id string
	if held := t.k.book.Tabs[t.ID]; held != nil {
		id = held.TargetID
	}
	t.k.mu.Unlock()
	_, err := cdp.Call(ctx, p.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(id)})
	if !errors.Is(err, page.ErrDetached) {
		return !port.Refused(err)
	}
	// Closing takes the debugger away, but so does a frame that kept the command from arriving.
	select {
	case <-t.closed:
		return true
	case <-time.After(time.Second):
		return false
	}
}

func (t *Tab) awaitClosed(ctx context.Context) error {
	select {
	case <-t.closed:
		return nil
	case <-ctx.Done():
	}
	check, cancel := t.k.chore()
	defer cancel()
	if tab, err := t.k.Port.Tab(check, t.ID); tab == nil && err == nil {
		return t.k.sawClosed(t.ID)
	}
	t.detach(errTidied)
	return wire.Errorf(wire.Timeout, "Tab %d did not close. The next cleanup tries again.", t.ID)
}

func (k *Keeper) sawClosed(id int) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.onRemoved(id)
	return nil
}

// Close closes the turn's tab. A claimed one is closed as the user would, so its page may ask about unsaved changes.
func (t *Turn) Close(ctx context.Context) error {
	if err := t.Session.mayAct(t.ID); err != nil {
		return err
	}
	var err error
	if t.Record().Claimed {
		err = t.closeGently(ctx)
	} else {
		err = t.close()
	}
	if err != nil {
		return err
	}
	return t.k.record(func(*ledger.Ledger) error {
		t.Session.moveOn(t.ID)
		return nil
	})
}

func (t *Turn) closeGently(ctx context.Context) error {
	p, err := t.attach()
	if err != nil {
		return t.close()
	}
	if p.Dialog() == nil { // or the tab would close while the reply says that a dialog blocks it
		p.Session().Post(cdppage.CommandClose, cdp.Empty{})
	}
	if _, err := p.Await(ctx, time.Now().Add(closeTimeout), func() bool { return p.Ended() != nil }); err != nil {
		return fmt.Errorf("closing tab %d: %w", t.ID, err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	return t.awaitClosed(ctx)
}

// Reset drops the session's journals and its refs, though not their count: none is ever given twice.
func (s Session) Reset() {
	s.Refs().DropAll()
	s.k.mu.Lock()
	defer s.k.mu.Unlock()
	for _, id := range s.k.book.TabsOf(s.ID) {
		s.k.tab(id).Journal.Reset()
	}
}
