// Package page is a tab while the debugger is attached to it: its frames, its loading, its dialogs and its requests.
package page

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/inflight"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Page is one attachment to a tab. Once it has ended, every command fails with the cause.
// It is safe for concurrent use, though the calls that drive it take turns.
type Page struct {
	TabID int
	// Measurement holds nil unless performance is being measured.
	Measurement atomic.Pointer[Measurement]

	port   *port.Port
	config *Config
	setUp  chan struct{} // closed once the frames are known

	screencast  atomic.Pointer[Screencast]
	pauseChecks sync.Map // the sessions that are being checked for a print dialog

	fetching sync.Mutex // held while the patterns of the Fetch domain are worked out and sent
	delays   sync.Map   // of each *delay

	sending sync.Mutex
	later   []wire.Frame // see PostLater

	mu            sync.Mutex
	changed       chan struct{} // closed and replaced on every event
	ended         error
	patience      time.Duration
	answered      time.Time // see AnsweredWithin
	waiting       map[*waiter]bool
	frames        map[cdp.FrameID]*Frame
	main          *Frame
	loading       Loading
	navigating    bool // the browser has started the pending navigation
	dialog        *Dialog
	requests      inflight.Tracker
	effects       Effects
	popupsComing  int
	holdsBackTab  bool // a link may be reported, once
	windowAsked   time.Time
	chooser       *Chooser
	heldButton    *HeldButton
	taps          map[*tap]bool
	recorder      journal.Recorder
	meters        meters
	rejoin        rejoining
	interceptor   *Interceptor
	watchingPause bool
	rawUsed       bool // a raw command has been sent
	rawFetch      bool // a raw command has enabled Fetch
	rawDebugger   bool // a raw command has used the Debugger domain
	rawNetwork    bool // a raw command has made a setting that turning the Network domain off would undo

	held chan struct{} // told of the pause that HoldScripts asks for
}

// Attach attaches the debugger. It does not wait for the page, which may be stuck: Ready does.
// It calls register before any event can arrive. If the debugger is lost later, reattach, which may be nil, gets it back.
func Attach(ctx context.Context, browser *port.Port, tabID int, config *Config, register func(*Page), reattach func(*Page) error) (*Page, error) {
	// An attachment of ours that outlived the worker is as good as a new one. If it is someone else's, setting up fails.
	err := browser.Do(ctx, port.OpAttach, port.Params{TabID: tabID})
	if err != nil && !AttachedAlready(err) {
		return nil, err
	}
	p := &Page{
		TabID: tabID, port: browser, config: config, setUp: make(chan struct{}), changed: make(chan struct{}), patience: time.Minute,
		waiting: map[*waiter]bool{}, frames: map[cdp.FrameID]*Frame{}, taps: map[*tap]bool{}, meters: meters{}, rejoin: rejoining{reattach: reattach},
	}
	config.Journal.Resume()
	register(p)
	root := p.Session()
	if err != nil {
		// Chrome announces the cross-site frames again only if it has let go of them.
		root.Post(target.CommandSetAutoAttach, target.SetAutoAttachParams{})
		root.Post("Fetch.disable", cdp.Empty{}) // nothing else frees the requests that the earlier core had paused
	}
	awaitFrames := root.configure()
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

// update changes the page's state and wakes whoever waits on it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// locked returns a field that the page's lock guards. The lock must not be held.
func locked[T any](p *Page, field *T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return *field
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
func (p *Page) Ended() error { return locked(p, &p.ended) }

// AwaitThroughDialogs waits until holds is true, whatever becomes of the page.
func (p *Page) AwaitThroughDialogs(ctx context.Context, holds func() bool) error {
	for {
		changed := locked(p, &p.changed)
		if holds() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
