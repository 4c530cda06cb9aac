package session

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/pick"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

const pickerLifetime = 10 * time.Minute

var (
	// ErrPickerMoved ends a picker in whose place the user has opened another.
	ErrPickerMoved   = wire.Errorf(wire.Cancelled, "The picker was opened elsewhere.")
	errPickerExpired = wire.Errorf(wire.Timeout, "The picker closed, since nothing was picked for 10 minutes.")
	errTabBusy       = wire.Errorf(wire.Timeout, "An agent's call is still working in that tab. Try again, or pause the agent.")
)

// Picking is one showing of the picker. A browser has one at a time.
type Picking struct {
	Done     chan struct{} // closed once the picker has gone, and its picks are in the inbox
	Err      error         // why it brought none; set before Done is closed
	Tab      int
	begun    atomic.Bool
	detaches atomic.Bool // the debugger is there only for the picker
	stop     context.CancelCauseFunc
}

// StopUnlessBegun closes the picker and waits for that, unless the user has picked something there. It reports whether it did.
func (p *Picking) StopUnlessBegun() bool {
	if p.begun.Load() {
		return false
	}
	p.stop(context.Canceled)
	<-p.Done
	return true
}

// Picking returns the picker that is showing, or nil.
func (b *Browser) Picking() *Picking { return b.picking.Load() }

// StartPicking brings a tab to the front, whoever holds it, and returns once the picker shows there. Nobody gets the tab by that.
func (b *Browser) StartPicking(ctx context.Context, id int, prompt string) (*Picking, error) {
	if b.isRecorded(id) {
		return nil, errRecorded(id)
	}
	options, err := b.pickerOptions(ctx, prompt)
	if err != nil {
		return nil, err
	}
	if err := b.Show(ctx, id); err != nil {
		return nil, err
	}
	life, stop := context.WithCancelCause(b.lifetime)
	p, shown := &Picking{Done: make(chan struct{}), Tab: id, stop: stop}, make(chan struct{})
	if earlier := b.picking.Swap(p); earlier != nil {
		earlier.stop(ErrPickerMoved)
		<-earlier.Done
	}
	expiry := time.AfterFunc(pickerLifetime, func() { stop(errPickerExpired) })
	go func() {
		p.Err = wire.Recover(func() error { return b.runPicker(life, p, options, shown) })()
		expiry.Stop()
		stop(nil)
		b.picking.CompareAndSwap(p, nil)
		close(p.Done)
		b.Changed()
	}()
	select {
	case <-shown:
		return p, nil
	case <-p.Done:
		return p, p.Err
	case <-ctx.Done():
		stop(context.Canceled)
		return nil, context.Cause(ctx)
	}
}

func (b *Browser) pickerOptions(ctx context.Context, prompt string) (options pick.Options, err error) {
	if b.Host.Session != "" && !b.Host.Watched {
		return options, wire.Errorf(wire.Unsupported, "This browser has no window, so nobody can point at anything in it. Launch it headed.")
	}
	bundle, err := b.Port.Library(ctx, pick.Library)
	options.Prompt, options.Module = prompt, probe.ModuleOf(bundle)
	if err != nil || b.Host.ExtensionID == "" {
		return options, err
	}
	options.Texts, err = port.Ask[map[string]string](ctx, b.Port, port.OpPickerTexts, port.Params{})
	return options, err
}

// runPicker puts the picks in the inbox only once the tab is free again, since whoever takes them works there.
func (b *Browser) runPicker(ctx context.Context, p *Picking, options pick.Options, shown chan<- struct{}) error {
	var picks []*pick.Pick
	defer func() { b.Picks.Add(picks) }()
	tab, err := b.borrow(ctx, p.Tab)
	if err != nil {
		return err
	}
	defer tab.Unlock()
	if !tab.IsAttached() {
		p.detaches.Store(true)
	}
	defer func() {
		b.picking.CompareAndSwap(p, nil)
		b.mu.Lock()
		detaches := p.detaches.Load() && !tab.keepsDebugger()
		b.mu.Unlock()
		if detaches {
			tab.Detach()
		}
	}()
	picker, err := tab.openPicker(ctx, options)
	if err != nil {
		return err
	}
	close(shown)
	picks, err = picker.Run(ctx, func() {
		p.begun.Store(true)
		b.KeepForUser(p.Tab)
	})
	return err
}

// KeepForUser makes an agent's tab count as claimed, as the user's own input there does.
func (b *Browser) KeepForUser(id int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.yieldToUser(id)
}

// detachAfterPicking reports whether the user is picking in a tab, and if so has the debugger let go once they are done.
func (b *Browser) detachAfterPicking(id int) bool {
	p := b.Picking()
	if p == nil || p.Tab != id {
		return false
	}
	p.detaches.Store(true)
	return true
}

// borrow takes a turn on a tab for the user, as a call does for a session.
func (b *Browser) borrow(ctx context.Context, id int) (*LockedTab, error) {
	b.mu.Lock()
	locked := &LockedTab{Tab: b.tab(id), done: make(chan struct{})}
	previous := locked.queue
	locked.queue = locked.done
	locked.calls++
	b.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, choreTimeout, errTabBusy)
	defer cancel()
	select {
	case <-previous:
		return locked, nil
	case <-ctx.Done():
		go func() { <-previous; locked.Unlock() }()
		return nil, context.Cause(ctx)
	}
}

// pageForUser returns the page of a borrowed tab, once it answers.
func (t *LockedTab) pageForUser(ctx context.Context) (*page.Page, error) {
	p, err := t.attach()
	if err != nil {
		return nil, err
	}
	p.SetPatience(choreTimeout)
	if err := p.Ready(ctx, choreTimeout); err != nil {
		return nil, err
	}
	if t.browser.IsOwnPage(p.Loading().URL) {
		return nil, ErrOwnPage
	}
	return p, nil
}

func (t *LockedTab) openPicker(ctx context.Context, options pick.Options) (*pick.Picker, error) {
	p, err := t.pageForUser(ctx)
	if err != nil {
		return nil, err
	}
	p.Session().Post(cdppage.CommandBringToFront, cdp.Empty{}) // the keyboard may be with the side panel
	return pick.Open(ctx, p, options)
}

// HolderOf returns the session that holds a tab, or "".
func (b *Browser) HolderOf(id int) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if held := b.book.Tabs[id]; held != nil {
		return held.Session
	}
	return ""
}
