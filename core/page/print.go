package page

import (
	"context"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
)

// No event tells of the print dialog. While it is open, the page is paused: it takes commands,
// but runs none of its tasks. A page that is merely busy does neither.

// PrintDialog is the type of the browser's print dialog.
const PrintDialog = "print"

// IsPrint reports whether there is a dialog, and of that type.
func (d *Dialog) IsPrint() bool { return d != nil && d.Type == PrintDialog }

const (
	// A command that has waited for between one and two of these leads to a check.
	pauseCheckEvery = 300 * time.Millisecond
	taskPatience    = 100 * time.Millisecond
)

// watchForPrint looks for the dialog for as long as any command is waiting. The lock must be held.
func (p *Page) watchForPrint() {
	if p.watchingPause {
		return
	}
	p.watchingPause = true
	p.checkLater(nil)
}

// checkLater checks on the commands that were waiting before, and still are after a while.
func (p *Page) checkLater(before map[*waiter]bool) {
	time.AfterFunc(pauseCheckEvery, func() {
		p.mu.Lock()
		now := maps.Clone(p.waiting)
		p.watchingPause = len(now) > 0
		p.mu.Unlock()
		for w := range now {
			if before[w] && !w.throughDialog {
				p.checkForPrint(w)
			}
		}
		if len(now) > 0 {
			p.checkLater(now)
		}
	})
}

// checkForPrint looks at each session that may be holding up a command, unless that is being done.
func (p *Page) checkForPrint(w *waiter) {
	sessions := []Session{p.SessionOf(w.child)}
	if w.isInput { // it goes to whichever frame is under the pointer, or has the focus
		sessions = p.Sessions()
	}
	for _, s := range sessions {
		if _, underWay := p.pauseChecks.LoadOrStore(s.child, true); !underWay {
			go func() {
				defer p.pauseChecks.Delete(s.child)
				s.blockWhilePaused()
			}()
		}
	}
}

// blockWhilePaused takes the page for blocked by the dialog if the session shows its signs, until it no longer does.
func (s Session) blockWhilePaused() {
	if s.hasRawDebugger() { // the pause may be the agent's own
		return
	}
	evaluate := func(ctx context.Context, expression string, await bool) error {
		params := runtime.EvaluateParams{Expression: expression + " // is the page paused?", AwaitPromise: &await, ReturnByValue: new(true)}
		return s.awaitThroughDialog(ctx, s.start(runtime.CommandEvaluate, params), nil)
	}
	unsettled, settled := context.WithCancel(context.Background())
	defer settled()
	go func() {
		_ = evaluate(unsettled, `scheduler.postTask(() => {}, {priority: "user-blocking"})`, true)
		settled()
	}() // a refusal is an answer too
	// More than once, since a command can overtake a task, and our own pause of a flooding script shows the signs briefly.
	for range 3 {
		select {
		case <-unsettled.Done():
			return
		case <-time.After(taskPatience):
		}
		if evaluate(unsettled, "0", false) != nil {
			return
		}
	}
	s.page.blockUntil(unsettled, &Dialog{Type: PrintDialog, child: s.child})
}

// closePrint dismisses the dialog by a navigation that changes nothing: it writes the history's entry again as it is.
func (p *Page) closePrint(ctx context.Context, d *Dialog, accept bool) error {
	if accept {
		return wire.Errorf(wire.Unsupported, "Only the user can operate the print dialog. %s", d.Advice())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience, wire.Errorf(wire.DialogOpen,
		"The page is still paused: at a breakpoint, or by the print dialog of another tab of the same site. Ask the user to let it go on."))
	defer cancel()
	root := p.Session()
	var tree page.GetFrameTreeResult
	if err := root.start(page.CommandGetFrameTree, cdp.Empty{})(ctx, &tree); err != nil {
		return err
	}
	// A router in the page's own world would take the call for a change of route.
	var world page.CreateIsolatedWorldResult
	if err := root.start(page.CommandCreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: tree.FrameTree.Frame.ID})(ctx, &world); err != nil {
		return err
	}
	root.Post(runtime.CommandEvaluate, runtime.EvaluateParams{Expression: `history.replaceState(history.state, "")`, ContextID: world.ExecutionContextID})
	return p.awaitClosed(ctx, d)
}
