// Package session keeps sessions' tabs: it opens, claims, lends and tidies them as the ledger says, and follows what the user does to them.
package session

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/element/refs"
	"pi-browser/core/login"
	"pi-browser/core/panel/activity"
	"pi-browser/core/pick"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/fence"
	"pi-browser/core/policy/vault"
	"pi-browser/core/port"
	"pi-browser/core/record"
	"pi-browser/core/render/screenshot"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// The browser answers for tabs and storage by itself, so it takes this long only when something is badly wrong.
const choreTimeout = 20 * time.Second

// Browser is safe for concurrent use.
type Browser struct {
	Port *port.Port
	Host port.Host

	Downloads *download.Tracker
	Approvals *approval.Store
	Secrets   vault.Known
	Picks     pick.Inbox

	lifetime  context.Context
	changes   chan struct{}
	fences    *fence.Fences
	picking   atomic.Pointer[Picking]
	recorder  atomic.Pointer[record.Recorder]
	arranging sync.Mutex // held while tabs are opened, grouped or sorted for tidying

	askingPages sync.Mutex // about a download

	mu       sync.Mutex
	settings Settings
	book     *ledger.Ledger
	live     map[int]*Tab
	sessions map[string]*sessionState
	ended    []activity.Finished // the latest first
	focus    focus
	present  []string // the sessions that have a client at the relay
	linked   bool
	events   int // how many of the host's may have changed how a held tab is listed

	announcesDownloads bool // the browser has sent downloadBegins
}

// sessionState is what need not outlive the core.
type sessionState struct {
	refs    *refs.Table
	listed  map[int]port.Tab // as its latest listings showed them
	lost    map[int]string   // why it no longer has these tabs
	expiry  *time.Timer
	storage login.StorageCache
	policy  []byte // the latest action policy that it has brought

	untilPause context.Context
	interrupt  context.CancelFunc

	activity activity.Log
	steps    steplog.Log

	filming    *filming
	savedVideo string // the path of the latest
	tiles      screenshot.Tiles
}

// lose drops a tab's refs, and keeps the reason for as long as a call may still ask for that tab.
func (s *sessionState) lose(id int, why string) {
	if len(s.lost) >= 2*maxSessionTabs {
		delete(s.lost, slices.Min(slices.Collect(maps.Keys(s.lost))))
	}
	s.lost[id] = why
	s.refs.DropTab(id)
}

// Start reads the ledger, and brings it in line with the browser. The Browser's timers stop when ctx ends.
func Start(ctx context.Context, browser *port.Port) (*Browser, error) {
	host, err := port.Ask[port.Host](ctx, browser, port.OpDescribe, port.Params{})
	if err != nil {
		return nil, err
	}
	b := &Browser{Port: browser, Host: host, lifetime: ctx, live: map[int]*Tab{}, sessions: map[string]*sessionState{}, focus: focus{fronts: map[int]front{}}}
	b.Downloads, b.changes = download.NewTracker(browser), make(chan struct{}, 1)
	b.fences = fence.New(browser, b.wantedFences)
	if b.book, err = loadLedger(ctx, browser); err != nil {
		return nil, err
	}
	if b.Approvals, err = approval.Start(ctx, browser, host, b.Changed); err != nil {
		return nil, err
	}
	// This is the first that writes, so nothing has changed if any of the data is a newer release's.
	if err := b.loadSettings(ctx); err != nil {
		return nil, err
	}
	b.recallHistory(ctx)
	b.recallSteps(ctx)
	if err := b.recover(ctx); err != nil {
		return nil, err
	}
	go func() {
		if host.Can(port.CanFence) && b.Approvals.AwaitManaged(ctx) == nil {
			b.fences.Follow(ctx)
		}
	}()
	return b, nil
}

// choreContext returns a context for work that must be finished, and recorded, even if its call is cancelled.
func (b *Browser) choreContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(b.lifetime, choreTimeout)
}

// arrange begins a chore that holds arranging until done is called.
func (b *Browser) arrange() (ctx context.Context, done func()) {
	b.arranging.Lock()
	ctx, cancel := b.choreContext()
	return ctx, func() { cancel(); b.arranging.Unlock() }
}

func stopTimer(timer *time.Timer) {
	if timer != nil {
		timer.Stop()
	}
}

// state returns a session's state. The lock must be held.
func (b *Browser) state(session string) *sessionState {
	if b.sessions[session] == nil {
		b.sessions[session] = &sessionState{refs: refs.NewTable(b.book.RefCeiling(session)), listed: map[int]port.Tab{}, lost: map[int]string{}}
	}
	return b.sessions[session]
}

// Session is the Browser as one session's call uses it.
type Session struct {
	browser *Browser
	ID      string
	client  string
}

// Session returns the Browser for a call. The session itself starts only when it first holds a tab.
func (b *Browser) Session(envelope wire.Envelope) Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	if s := b.book.Sessions[envelope.Session]; s != nil && s.Client == wire.ClientCLI {
		b.restartExpiry(envelope.Session)
	}
	return Session{b, envelope.Session, envelope.Client}
}

// join returns the session's record, and starts the session if need be. The lock must be held.
func (s Session) join() *ledger.Session {
	if s.browser.book.Sessions[s.ID] == nil {
		s.browser.book.Join(s.ID, s.client)
		s.browser.restartExpiry(s.ID)
	}
	return s.browser.book.Sessions[s.ID]
}

// Refs returns the session's refs.
func (s Session) Refs() *refs.Table {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.browser.state(s.ID).refs
}

// StepLog returns what the session has done.
func (s Session) StepLog() *steplog.Log {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return &s.browser.state(s.ID).steps
}

// ReserveRefs must succeed before a reply with new refs leaves, so that no restart can give them again.
func (s Session) ReserveRefs() error {
	const block = 500
	s.browser.mu.Lock()
	session, last := s.browser.book.Sessions[s.ID], 0
	if state := s.browser.sessions[s.ID]; state != nil {
		last = state.refs.Last()
	}
	reserved := session == nil || last <= session.RefCeiling
	s.browser.mu.Unlock()
	if reserved {
		return nil
	}
	return s.browser.update(func(*ledger.Ledger) {
		session.RefCeiling = max(session.RefCeiling, (last/block+1)*block)
	})
}

// background runs a chore that no call waits for. Whatever it leaves undone, the next tidying sees to.
func background(chore func()) {
	go func() { _ = wire.Recover(func() error { chore(); return nil })() }()
}

// Changed has the extension's badge and open pages read again. It never waits, and may be called with or without the lock.
// Whatever stores the ledger has called it.
func (b *Browser) Changed() {
	b.fences.Invalidate()
	select {
	case b.changes <- struct{}{}:
	default:
	}
}

// Changes yields once for any number of calls of Changed. It is for one reader.
func (b *Browser) Changes() <-chan struct{} { return b.changes }
