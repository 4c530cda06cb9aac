// Package page is a tab while the debugger is attached to it: its frames, its loading, its dialogs and its requests.
package page

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/journal"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Page is one attachment to a tab. Once it has ended, every command fails with the cause.
// It is safe for concurrent use, though the calls that drive it take turns.
type Page struct {
	TabID int

	port  *port.Port
	setUp chan struct{} // closed once the frames are known

	pauseChecks sync.Map // the sessions that are being checked for a print dialog

	sending sync.Mutex
	later   []wire.Frame // see PostLater

	mu            sync.Mutex
	changed       chan struct{} // closed and replaced on every event
	ended         error
	patience      time.Duration
	waiting       map[*waiter]bool
	frames        map[cdp.FrameID]*Frame
	main          *Frame
	loading       Loading
	navigating    bool // the browser has started the pending navigation
	dialog        *Dialog
	requests      requests
	effects       Effects
	popupsComing  int
	windowAsked   time.Time
	chooser       *Chooser
	heldButton    *HeldButton
	taps          map[*tap]bool
	recorder      recorder
	meters        meters
	journal       *journal.Journal
	rejoin        rejoining
	input         *InputLog
	pdf           *KeptPDF
	signIn        *signIn
	watchingPause bool
	copyingPDFs   bool // CopyPDFs has enabled Fetch
	fetchTaken    bool // something else has
	intercepting  bool // a raw command has enabled Fetch
	rawDebugger   bool // a raw command has used the Debugger domain
	rawNetwork    bool // a raw command has made a setting that turning the Network domain off would undo
}

// Attach attaches the debugger. It does not wait for the page, which may be stuck: Ready does.
func Attach(ctx context.Context, browser *port.Port, tabID int, register func(*Page)) (*Page, error) {
	// An attachment of ours that outlived the worker is as good as a new one. If it is someone else's, setting up fails.
	err := browser.Do(ctx, port.OpAttach, port.Params{TabID: tabID})
	if err != nil && !AttachedAlready(err) {
		return nil, err
	}
	p := &Page{
		TabID: tabID, port: browser, setUp: make(chan struct{}), changed: make(chan struct{}), patience: time.Minute,
		waiting: map[*waiter]bool{}, frames: map[cdp.FrameID]*Frame{}, taps: map[*tap]bool{}, journal: &journal.Journal{}, input: &InputLog{},
		meters: meters{}, pdf: &KeptPDF{},
	}
	register(p)
	root := p.Session()
	if err != nil {
		// Chrome announces the cross-site frames again only if it has let go of them.
		root.Post(target.CommandSetAutoAttach, target.SetAutoAttachParams{})
	}
	root.Post("Inspector.enable", cdp.Empty{}) // tells of a crash from before
	root.keepAwake()
	awaitFrames := root.watch()
	unanswered, answered := context.WithCancel(context.Background())
	go root.watchForEarlierDialog(unanswered)
	go func() {
		defer answered()
		if err := awaitFrames(); port.Refused(err) {
			p.End(wire.Errorf(wire.CDPError, "Cannot debug tab %d: %v", tabID, err))
		} else if errors.Is(err, ErrDetached) {
			p.End(ErrDetached)
		}
		close(p.setUp)
	}()
	return p, nil
}

// AttachedAlready reports whether attaching was refused only because the tab has a debugger.
func AttachedAlready(refusal error) bool {
	return refusal != nil && strings.Contains(refusal.Error(), "Another debugger is already attached")
}

// keepAwake makes a background tab run, draw and take input like one in front. It takes both commands:
// with the first alone, screenshots hang; with the second alone, timers and the pointer are throttled.
func (s Session) keepAwake() {
	s.Post(emulation.CommandSetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	s.Post(page.CommandStartScreencast, page.StartScreencastParams{MaxWidth: 1, MaxHeight: 1, EveryNthFrame: 1000})
}

// watch asks a session for its events and its frames. The function it returns takes in the frames.
func (s Session) watch() func() error {
	s.Post(page.CommandEnable, page.EnableParams{})
	s.enableNetwork()
	s.Post(page.CommandAddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe.Listeners(), RunImmediately: new(true)})
	s.Post("WebMCP.enable", cdp.Empty{}) // of tools that are there already, it tells only those of the session's top frame
	if s.page.journal.Console.Wanted.Load() {
		s.enableConsole()
	}
	s.attachToChildren()
	await := s.start(page.CommandGetFrameTree, cdp.Empty{})
	return wire.Recover(func() error {
		var tree page.GetFrameTreeResult
		err := s.await(context.Background(), await, &tree, &waiter{child: s.child, throughDialog: true})
		if err == nil {
			s.page.update(func() { s.page.addFrames(s.child, tree.FrameTree) })
		}
		return err
	})
}

// update changes the page's state and wakes whoever waits on it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// Await waits until holds is true, and reports whether it became so before the deadline.
// It fails if the page ends or a dialog opens first.
func (p *Page) Await(ctx context.Context, deadline time.Time, holds func() bool) (bool, error) {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	for {
		p.mu.Lock()
		changed, obstacle := p.changed, p.obstacle()
		p.mu.Unlock()
		if holds() {
			return true, nil
		}
		if obstacle != nil {
			return false, obstacle
		}
		select {
		case <-changed:
		case <-timer.C:
			return false, nil
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// obstacle returns what keeps the page from answering. The lock must be held.
func (p *Page) obstacle() error {
	if p.ended == nil && p.dialog != nil {
		return p.dialog.err()
	}
	return p.ended
}

// End fails every command, under way or to come, with cause.
func (p *Page) End(cause error) {
	p.postOverdue() // while the debugger is still there
	p.update(func() {
		if p.ended == nil {
			p.ended = cause
			p.interrupt(cause, func(*waiter) bool { return true })
		}
	})
}

// Ended returns the cause that End was given, or nil.
func (p *Page) Ended() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ended
}

// ErrUnresponsive is the failure of a command that the page did not answer in time.
var ErrUnresponsive = wire.Errorf(wire.Timeout, "The page is not responding: a script may be stuck. Try again, or use browser_reload, browser_navigate or browser_close_tab.")

// SetPatience says how long the page gets to answer each command.
func (p *Page) SetPatience(patience time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.patience = patience
}

// Ready waits until the page answers. Events from before then have all been taken in when it returns.
func (p *Page) Ready(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, ErrUnresponsive)
	defer cancel()
	_, err := cdp.Call(ctx, p.Session(), runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	if err == nil || port.Refused(err) { // a refusal is an answer too: the document was being replaced
		select {
		case <-p.setUp:
			err = p.Ended()
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if pending := p.Loading().Pending; errors.Is(err, ErrUnresponsive) && pending != "" {
		return stillLoading(pending)
	}
	return err
}
