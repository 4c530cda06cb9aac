package page

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// EarlierDialog is the type of a dialog that opened before the debugger came. The browser neither tells of it nor takes an answer.
const EarlierDialog = "unknown"

// IsEarlier reports whether there is a dialog, and of that type.
func (d *Dialog) IsEarlier() bool { return d != nil && d.Type == EarlierDialog }

// How long a session may be silent before each of the checks for such a dialog.
const silenceBeforeCheck = 250 * time.Millisecond

// DetectEarlierDialog finds such a dialog in a cross-site frame, where it leaves the rest of the page answering.
func (p *Page) DetectEarlierDialog(ctx context.Context) {
	var silent atomic.Int32
	for _, s := range p.Sessions()[1:] {
		silent.Add(1)
		await := s.start(page.CommandGetFrameTree, cdp.Empty{})
		unanswered, answered := context.WithCancel(context.Background())
		go s.watchForEarlierDialog(unanswered)
		go func() {
			_ = s.awaitThroughDialog(unanswered, await, nil) // a refusal is an answer too
			answered()
			p.update(func() { silent.Add(-1) })
		}()
	}
	_, _ = p.Await(ctx, time.Now().Add(framePatience), func() bool { return silent.Load() == 0 }) // Dialog tells the outcome
}

// watchForEarlierDialog takes a session for blocked by a dialog if that is why a command is unanswered, until it no longer is.
//
// The sign is that input is acknowledged: the browser does that itself while a dialog is up, but leaves it to a page that is
// merely busy. A page whose commands are only held back for a navigation takes input too, but then also gives its metrics.
func (s Session) watchForEarlierDialog(unanswered context.Context) {
	silent := func() bool {
		select {
		case <-unanswered.Done():
			return false
		case <-time.After(silenceBeforeCheck):
			return true
		}
	}
	if !silent() {
		return
	}
	p := s.page
	// A new tab whose process is slow to start shows the same sign, but has had no document that could open one.
	if here, err := p.HistoryEntry(unanswered, 0); err == nil && (here == nil || here.URL == "") {
		return
	}
	suspicion, allay := context.WithCancel(unanswered)
	defer allay()
	metrics := s.start("Performance.getMetrics", cdp.Empty{})
	go func() { _ = metrics(suspicion, nil); allay() }()
	for range 2 {
		outside := input.DispatchMouseEventParams{Type: "mouseMoved", X: -1, Y: -1}
		if s.start(input.CommandDispatchMouseEvent, outside)(suspicion, nil) != nil || !silent() {
			return
		}
	}
	p.blockUntil(suspicion, &Dialog{Type: EarlierDialog, child: s.child})
}

// DismissEarlierDialog dismisses the open dialog if it is from before the debugger came, and waits until the page answers.
func (p *Page) DismissEarlierDialog(ctx context.Context) error {
	if d := p.Dialog(); d.IsEarlier() {
		if err := p.Answer(ctx, d, false, ""); err != nil {
			return err
		}
	}
	return p.Ready(ctx, framePatience)
}

func (p *Page) answerEarlierDialog(ctx context.Context, d *Dialog, params page.HandleJavaScriptDialogParams) error {
	// An attachment that outlived the worker did see it open.
	switch err := p.Session().Call(ctx, page.CommandHandleJavaScriptDialog, params, nil); {
	case err == nil:
		p.forget(d)
		return nil
	case !port.Refused(err):
		return err
	case params.Accept:
		return wire.Errorf(wire.Unsupported, "The browser takes no answer to a dialog that opened while the debugger was away. "+
			"Dismiss it and repeat what opened it, or ask the user to answer it.")
	}
	return p.navigatePast(ctx, d)
}

// navigatePast dismisses a dialog by the one means there is: any navigation closes it, even one within the document.
func (p *Page) navigatePast(ctx context.Context, d *Dialog) error {
	here, err := p.HistoryEntry(ctx, 0)
	if err != nil || here == nil {
		return cmp.Or(err, d.err())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience, wire.Errorf(wire.DialogOpen,
		"The dialog did not close; it may belong to another tab of the same site. Ask the user to answer it."))
	defer cancel()
	// As if typed, the same address would be a reload.
	move := page.NavigateParams{URL: here.URL, TransitionType: page.TransitionTypeAutoToplevel}
	if !strings.Contains(move.URL, "#") {
		move.URL += "#"
	}
	if err := p.Session().start(page.CommandNavigate, move)(ctx, nil); err != nil {
		return err
	}
	if err := p.awaitClosed(ctx, d); err != nil {
		return err
	}
	// Going back restores the address and the scroll position. The script's next dialog can prevent that, but this one is gone.
	deadline := time.Now().Add(framePatience)
	at := func(url string) bool {
		arrived, _ := p.Await(ctx, deadline, func() bool { l := p.Loading(); return l.URL == url && l.Pending == "" })
		return arrived
	}
	if move.URL != here.URL && p.Ready(ctx, framePatience) == nil && at(move.URL) {
		p.Session().Post(page.CommandNavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: here.ID})
		at(here.URL)
	}
	return nil
}
