package session

import (
	"context"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The debugger is let go after this long without a call.
const leaseIdle = 60 * time.Second

// Page attaches the debugger unless it is attached.
func (t *LockedTab) Page(ctx context.Context) (*page.Page, error) {
	if err := t.Session.MayAct(t.ID); err != nil {
		return nil, err
	}
	if err := t.takeBack(); err != nil {
		return nil, err
	}
	t.showIfWatched(ctx)
	p, err := t.attach()
	if err != nil {
		return p, err
	}
	// Tidying may have let the tab go while the debugger was on its way.
	if err = t.Session.Holds(ctx, t.ID); err != nil {
		t.detach(err)
	}
	return p, err
}

// IsAttached reports whether the tab has a page that has not ended.
func (t *LockedTab) IsAttached() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.page != nil && t.page.Ended() == nil
}

func (t *Tab) attach() (*page.Page, error) {
	t.attaching.Lock()
	defer t.attaching.Unlock()
	b := t.browser
	b.mu.Lock()
	p := t.page
	b.mu.Unlock()
	if p != nil && (p.Ended() == nil || p.Crashed()) {
		return p, p.Ended()
	}
	ctx, cancel := b.choreContext()
	defer cancel()
	tab, err := b.Port.Tab(ctx, t.ID)
	switch {
	case err != nil:
		return nil, err
	case tab == nil:
		return nil, noSuchTab(t.ID)
	case b.IsOwnPage(tab.URL):
		return nil, ErrOwnPage
	case tab.Unloaded: // it would take commands and never answer them
		if err := b.Port.Do(ctx, port.OpLoadTab, port.Params{TabID: t.ID}); err != nil {
			return nil, err
		}
	}
	if (tab.Unloaded || tab.Width == 0) && b.Host.ExtensionID != "" { // it would draw nothing, and take no input
		if err := b.Port.Do(ctx, port.OpFlashTab, port.Params{TabID: t.ID}); err != nil {
			return nil, err
		}
	}
	var reattach func(*page.Page) error
	if b.Host.ExtensionID != "" { // only an extension loses the debugger to other extensions' frames
		reattach = t.reattach
	}
	attach := func() (err error) {
		p, err = page.Attach(ctx, b.Port, t.ID, &t.Config, t.register, reattach)
		return err
	}
	if err = attach(); page.IsForeignFrame(err) {
		err = t.hideForeignFrames(ctx, attach)
	}
	if page.RefusedForWarning(err) && !strings.HasPrefix(tab.URL, "about:blank") {
		return nil, page.Warning{URL: tab.URL, Title: tab.Title}
	}
	if port.Refused(err) {
		return nil, explainRefusal(*tab, strings.TrimSuffix(err.Error(), "."))
	}
	if err == nil && tab.Empty && strings.HasPrefix(tab.PendingURL, "http") {
		t.noteFirstLoad(ctx, p)
	}
	return p, err
}

// noteFirstLoad tells a page that its first document is on its way, of which no event tells a debugger that comes later.
// It asks the browser again, since that load may have ended before the debugger came.
func (t *Tab) noteFirstLoad(ctx context.Context, p *page.Page) {
	before := p.Loading()
	if !before.IsBeforeFirst() {
		return
	}
	if tab, err := t.browser.Port.Tab(ctx, t.ID); err == nil && tab != nil && tab.Empty && tab.PendingURL != "" {
		p.NotePending(tab.PendingURL, before)
	}
}

// explainRefusal says why the debugger may not attach to a tab. Only with the code Unsupported may another page fare better.
func explainRefusal(tab port.Tab, reason string) error {
	forbidden := func(policy string) error {
		return wire.Errorf(wire.Denied, "The browser's policy keeps extensions from controlling tabs (%q). "+
			"No other tab or address will work, so do not retry. "+
			"Tell the user: only the browser's administrator can change %s, which chrome://policy (or edge://policy) lists.", reason, policy)
	}
	switch {
	case strings.Contains(reason, "Host access is restricted by policy"):
		return forbidden("runtime_blocked_hosts in ExtensionSettings")
	case strings.Contains(reason, "Screenshot capture is restricted by policy"):
		return forbidden("DisableScreenshots or the data loss prevention rules")
	case strings.Contains(reason, "Cannot attach to this target"): // a blank tab shows no warning
		return forbidden("DeveloperToolsAvailability")
	case strings.Contains(reason, "ExtensionsSettings policy"):
		return wire.Errorf(wire.Unsupported, "The browser's policy (runtime_blocked_hosts in ExtensionSettings) "+
			"keeps extensions out of tab %d (%s), or a frame in it. "+
			"Only the browser's administrator can change that; tell the user. Other sites work.", tab.ID, quote.URL(tab.URL))
	}
	return wire.Errorf(wire.Unsupported, "The browser does not let extensions into tab %d (%s): %s. browser_navigate can take it elsewhere.",
		tab.ID, quote.URL(tab.URL), reason)
}

func (t *Tab) register(p *page.Page) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.page, t.attached = p, true
	t.Config.Conditions.Store(t.conditions())
}

// Detach lets the debugger go, so that the next call attaches afresh.
func (t *LockedTab) Detach() { t.detach(page.ErrDetached) }

// detach lets the debugger go, and fails what was using it with cause.
func (t *Tab) detach(cause error) {
	t.attaching.Lock()
	defer t.attaching.Unlock()
	b := t.browser
	b.mu.Lock()
	attached := t.attached
	if t.page != nil {
		t.page.Leave()
	}
	t.lose(cause)
	b.mu.Unlock()
	if attached {
		ctx, cancel := b.choreContext()
		defer cancel()
		_ = b.Port.Do(ctx, port.OpDetach, port.Params{TabID: t.ID}) // it fails only if the browser has detached already
	}
}

// lose forgets the attachment. The lock must be held.
func (t *Tab) lose(cause error) {
	if t.page != nil {
		t.page.End(cause)
	}
	stopTimer(t.lease)
	if t.hidFrames {
		t.browser.Port.Tell(port.OpShowFrames, port.Params{TabID: t.ID})
	}
	t.page, t.attached, t.hidFrames = nil, false, false
	t.browser.dropIfUnused(t)
	t.browser.fences.Invalidate()
}

// renewLease starts the debugger's idle time again. The lock must be held.
func (t *Tab) renewLease() {
	stopTimer(t.lease)
	if t.attached {
		t.lease = time.AfterFunc(leaseIdle, t.expireLease)
	}
}

func (t *Tab) expireLease() {
	b := t.browser
	b.mu.Lock()
	if t.page != nil && t.page.HasScreencast() {
		t.renewLease()
		b.mu.Unlock()
		return
	}
	if t.calls > 0 || b.lifetime.Err() != nil || t.conditions() != nil || t.page != nil && (t.page.Dialog() != nil || t.page.Recording()) {
		b.mu.Unlock()
		return // the next call, or the turn's end, sees to it
	}
	// It takes a turn like a call, so that none starts on an attachment that is ending.
	locked := &LockedTab{Tab: t, done: make(chan struct{})}
	t.queue = locked.done
	t.calls++
	b.mu.Unlock()
	locked.Detach()
	locked.Unlock()
}

// hideForeignFrames empties the frames that other extensions have in the page, until attach gets past them.
// They are shown again when the debugger is let go.
func (t *Tab) hideForeignFrames(ctx context.Context, attach func() error) error {
	const patience, pause = 10 * time.Second, 25 * time.Millisecond // no event says when they have gone
	for deadline := time.Now().Add(patience); ; {
		// A busy page, or one that is closing, never gets to it. Attach then tells what is in the way.
		hiding, cancel := context.WithTimeout(ctx, time.Second)
		_ = t.browser.Port.Do(hiding, port.OpHideFrames, port.Params{TabID: t.ID})
		cancel()
		err := attach()
		if err == nil {
			t.browser.mu.Lock()
			defer t.browser.mu.Unlock()
			t.hidFrames = true
			return nil
		} else if !page.IsForeignFrame(err) || time.Now().After(deadline) {
			t.browser.Port.Tell(port.OpShowFrames, port.Params{TabID: t.ID})
			return err
		}
		time.Sleep(pause)
	}
}

// reattach brings the debugger back to a page that has lost it in the middle of a call.
func (t *Tab) reattach(p *page.Page) error {
	t.attaching.Lock()
	defer t.attaching.Unlock()
	ctx, cancel := t.browser.choreContext()
	defer cancel()
	return t.hideForeignFrames(ctx, func() error {
		if err := p.Ended(); err != nil { // the user may have cancelled the debugging bar
			return err
		}
		err := t.browser.Port.Do(ctx, port.OpAttach, port.Params{TabID: t.ID})
		if page.AttachedAlready(err) {
			return nil
		}
		return err
	})
}
