package page

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/wire"
)

// HoldScripts pauses the page's scripts until release is called. Their timers and answers wait, and none is lost.
// It does nothing where the debugger is in other use, or would flood the connection.
func (p *Page) HoldScripts(ctx context.Context) (release func(), err error) {
	root := p.Session()
	p.mu.Lock()
	tooManyScripts := p.meters.of("").tooManyScripts
	p.mu.Unlock()
	if tooManyScripts || root.hasRawDebugger() {
		return func() {}, nil
	}
	if err := root.Call(ctx, "Debugger.enable", wire.RawJSON(`{"maxScriptsCacheSize":0}`), nil); err != nil {
		return nil, err
	}
	held := make(chan struct{}, 1)
	p.update(func() { p.held = held })
	release = func() {
		p.update(func() { p.held = nil })
		root.Post("Debugger.disable", cdp.Empty{})
		root.renewInterrupts()
	}
	// A statement of our own stops between the page's tasks. Debugger.pause could stop it with half of a change made.
	root.Post("Debugger.setBreakpointsActive", wire.RawJSON(`{"active":true}`))
	ended := make(chan error, 1)
	answer := root.Start(ctx, "Runtime.evaluate", wire.RawJSON(`{"expression":"debugger"}`))
	go func() { ended <- answer(ctx, nil) }()
	select {
	case <-held:
	case err = <-ended: // the user's DevTools have paused it already
	}
	if err != nil {
		release()
	}
	return release, err
}

// notePause lets a page that has paused go on, unless HoldScripts or the user's DevTools have paused it.
func (s Session) notePause() {
	held := locked(s.page, &s.page.held)
	if held == nil || s.child != "" {
		s.postToDebugger("Debugger.disable", cdp.Empty{})
		return
	}
	select {
	case held <- struct{}{}:
	default:
	}
}
