package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// How long a tab gets to close. The browser kills one that is stuck well within this.
const closeTimeout = 6 * time.Second

// Close closes the locked tab. A claimed one is closed as the user would, so its page may ask about unsaved changes.
func (t *LockedTab) Close(ctx context.Context) error {
	if err := t.Session.MayAct(t.ID); err != nil {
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
	return t.browser.update(func(*ledger.Ledger) { t.Session.moveOn(t.ID) })
}

func (t *LockedTab) closeGently(ctx context.Context) error {
	p, err := t.attach()
	if err != nil {
		return t.close()
	}
	if _, _, err = p.History(ctx); err != nil { // a warning page refuses every command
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

// close closes an agent's tab without asking its page. Removing it through the
// tabs API would let a beforeunload handler open a dialog and bring the tab to the front.
func (t *Tab) close() error {
	b := t.browser
	ctx, cancel := context.WithTimeout(b.lifetime, closeTimeout)
	defer cancel()
	tab, err := b.Port.Tab(ctx, t.ID)
	if tab == nil && err == nil {
		return b.sawClosed(t.ID)
	}
	var p *page.Page
	if err == nil && !tab.Unloaded {
		p, _ = t.attach() // a tab that cannot be debugged is closed the other way
	}
	if p == nil || !t.closeByDebugger(ctx, p) {
		removing, cancel := context.WithTimeout(b.lifetime, closeTimeout)
		defer cancel()
		if err := b.Port.Do(removing, port.OpRemoveTab, port.Params{TabID: t.ID}); err == nil {
			return b.sawClosed(t.ID)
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
	// The whole browser crashes if a tab closes while the debugger holds a dialog of one of its frames.
	if open := p.Dialog(); open != nil {
		_ = p.Answer(ctx, open, false, "") // it may have been answered meanwhile
	}
	p.Session().Post(cdppage.CommandDisable, cdp.Empty{})
	_, err := cdp.Call(ctx, p.Session(), target.CloseTarget, target.CloseTargetParams{TargetID: target.ID(t.Record().TargetID)})
	if err != nil && ctx.Err() != nil { // another extension's frame may keep the debugger out for longer than that
		return false
	}
	if !errors.Is(err, page.ErrDetached) {
		return !port.Refused(err) && !page.IsWarning(err)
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
	check, cancel := t.browser.choreContext()
	defer cancel()
	if tab, err := t.browser.Port.Tab(check, t.ID); tab == nil && err == nil {
		return t.browser.sawClosed(t.ID)
	}
	t.detach(errTidied)
	return wire.Errorf(wire.Timeout, "Tab %d did not close. The next cleanup tries again.", t.ID)
}

func (b *Browser) sawClosed(id int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.onRemoved(id)
	return nil
}

// Fate is what became of a tab that has lost the debugger.
type Fate int

// The fates.
const (
	StillOpen Fate = iota
	Closed
	Discarded
)

// Fate finds out why the locked tab has lost the debugger. If it closed, the
// session moves on to its previous tab, which the reply must tell.
func (t *LockedTab) Fate(ctx context.Context) (Fate, error) {
	// The browser detaches first, and removes the tab a moment later.
	select {
	case <-t.closed:
	case <-time.After(300 * time.Millisecond):
		if tab, err := t.browser.Port.Tab(ctx, t.ID); tab != nil || err != nil {
			return StillOpen, err
		}
	}
	fate := Closed
	err := t.browser.update(func(*ledger.Ledger) {
		if t.discarded {
			fate = Discarded
		}
		t.browser.onRemoved(t.ID)
		t.Session.moveOn(t.ID)
	})
	return fate, err
}
