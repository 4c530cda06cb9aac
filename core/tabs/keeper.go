// Package tabs keeps sessions' tabs: it opens, claims, lends and tidies them as the ledger says, and follows what the user does to them.
package tabs

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/guard"
	"pi-browser/core/ledger"
	"pi-browser/core/login"
	"pi-browser/core/port"
	"pi-browser/core/refs"
	"pi-browser/core/wire"
)

const (
	ledgerKey = "ledger"
	// The browser answers for tabs and storage by itself, so it takes this long only when something is badly wrong.
	choreTimeout = 20 * time.Second
)

// Keeper is safe for concurrent use.
type Keeper struct {
	Port *port.Port
	Host port.Host

	Downloads *download.Tracker
	Guard     *guard.Guard

	life      context.Context
	changes   chan struct{}
	fencing   fencing
	arranging sync.Mutex // held while tabs are opened, grouped or sorted for tidying

	mu       sync.Mutex
	settings Settings
	book     *ledger.Ledger
	live     map[int]*Tab
	sessions map[string]*sessionState
	focus    focus
	present  map[string]bool
	linked   bool
}

// sessionState is what need not outlive the core.
type sessionState struct {
	refs   *refs.Table
	listed map[int]port.Tab // as its latest listings showed them
	lost   map[int]string   // why it no longer has these tabs
	expiry *time.Timer
	trail  login.Trail
	policy []byte // the latest action policy that it has brought

	actions []*Action // the latest first
}

// lose drops a tab's refs, and keeps the reason for as long as a call may still ask for that tab.
func (s *sessionState) lose(id int, why string) {
	if len(s.lost) >= 2*maxSessionTabs {
		delete(s.lost, slices.Min(slices.Collect(maps.Keys(s.lost))))
	}
	s.lost[id] = why
	s.refs.DropTab(id)
}

// Start reads the ledger, and brings it in line with the browser. The keeper's timers stop when ctx ends.
func Start(ctx context.Context, browser *port.Port) (*Keeper, error) {
	host, err := port.Ask[port.Host](ctx, browser, port.OpDescribe, port.Params{})
	if err != nil {
		return nil, err
	}
	k := &Keeper{Port: browser, Host: host, life: ctx, live: map[int]*Tab{}, sessions: map[string]*sessionState{}, focus: focus{fronts: map[int]front{}}}
	k.Downloads, k.changes = download.NewTracker(browser), make(chan struct{}, 1)
	k.fencing.due = make(chan struct{}, 1)
	if err := k.loadSettings(ctx); err != nil {
		return nil, err
	}
	if k.Guard, err = guard.Start(ctx, browser, host, k.Changed); err != nil {
		return nil, err
	}
	stored, err := port.Ask[string](ctx, browser, port.OpLoad, port.Params{Key: ledgerKey})
	if err != nil {
		return nil, err
	}
	if k.book, err = ledger.Parse([]byte(stored)); wire.HasCode(err, wire.Unsupported) {
		return nil, err
	} else if err != nil {
		k.book, _ = ledger.Parse(nil) // every tab is then the user's, which is the safe side
	}
	if err = k.recover(ctx); err == nil && host.Can(port.CanFence) {
		go k.keepFences(ctx)
	}
	return k, err
}

// recover takes up where an earlier core left off.
func (k *Keeper) recover(ctx context.Context) error {
	open, err := k.Port.Tabs(ctx)
	if err != nil {
		return err
	}
	seen := map[int]ledger.Observation{}
	for _, tab := range open {
		seen[tab.ID] = ledger.Observation{TargetID: tab.TargetID, GroupID: tab.GroupID}
		if session, ours := k.book.Opening[tab.URL]; ours && k.book.Sessions[session] != nil && k.book.Tabs[tab.ID] == nil {
			k.book.Tabs[tab.ID] = &ledger.Tab{Session: session, TargetID: tab.TargetID}
		}
		if tab.Active {
			k.focus.fronts[tab.WindowID] = front{tab: tab.ID}
		}
	}
	clear(k.book.Opening)
	k.book.Reconcile(seen)
	for id := range k.book.Groups {
		group, err := port.Ask[*port.Group](ctx, k.Port, port.OpGetGroup, port.Params{GroupID: id})
		if err != nil || !k.stillOurs(group) {
			delete(k.book.Groups, id)
		}
	}
	for id := range k.book.Tabs {
		// The debugger may have stayed on it, and its lease must still run out.
		tab := k.tab(id)
		tab.attached, tab.hidFrames = true, true
		tab.renewLease()
	}
	return k.save()
}

// chore returns a context for work that must be finished, and recorded, even if its call is cancelled.
func (k *Keeper) chore() (context.Context, context.CancelFunc) {
	return context.WithTimeout(k.life, choreTimeout)
}

// record changes the ledger, and returns once that is stored.
func (k *Keeper) record(change func(book *ledger.Ledger) error) error {
	ctx, cancel := k.chore()
	defer cancel()
	k.mu.Lock()
	if err := change(k.book); err != nil {
		k.mu.Unlock()
		return err
	}
	stored := k.startSaving()
	k.mu.Unlock()
	if err := stored(ctx, nil); err != nil {
		return fmt.Errorf("cannot store the tab ledger: %w", err)
	}
	return nil
}

func (k *Keeper) save() error { return k.record(func(*ledger.Ledger) error { return nil }) }

func (k *Keeper) storeFrame() wire.Frame {
	k.Changed()
	return wire.Frame{Kind: wire.KindHost, Method: port.OpStore, Body: wire.JSON(port.Params{Key: ledgerKey, Value: string(wire.JSON(k.book))})}
}

// startSaving must be called with the lock held, so that ledgers are stored in the order they came to be.
func (k *Keeper) startSaving() port.Await { return k.Port.Start(k.storeFrame()) }

// saveSoon stores a change that nothing is about to act on. The lock must be held.
func (k *Keeper) saveSoon() { k.Port.Post(k.storeFrame()) }

// state returns a session's state. The lock must be held.
func (k *Keeper) state(session string) *sessionState {
	if k.sessions[session] == nil {
		k.sessions[session] = &sessionState{refs: refs.NewTable(k.book.RefCeiling(session)), listed: map[int]port.Tab{}, lost: map[int]string{}}
	}
	return k.sessions[session]
}

// Session is the keeper as one session's call uses it.
type Session struct {
	k      *Keeper
	ID     string
	client string
}

// Session returns the keeper for a call. The session itself starts only when it first holds a tab.
func (k *Keeper) Session(envelope wire.Envelope) Session {
	k.mu.Lock()
	defer k.mu.Unlock()
	if s := k.book.Sessions[envelope.Session]; s != nil && s.Client == wire.ClientCLI {
		k.restartExpiry(envelope.Session)
	}
	return Session{k, envelope.Session, envelope.Client}
}

// join starts the session if need be. The lock must be held.
func (s Session) join() {
	if s.k.book.Sessions[s.ID] == nil {
		s.k.book.Join(s.ID, s.client)
		s.k.restartExpiry(s.ID)
	}
}

// Refs returns the session's refs.
func (s Session) Refs() *refs.Table {
	s.k.mu.Lock()
	defer s.k.mu.Unlock()
	return s.k.state(s.ID).refs
}

// ReserveRefs must succeed before a reply with new refs leaves, so that no restart can give them again.
func (s Session) ReserveRefs() error {
	const block = 500
	s.k.mu.Lock()
	session, last := s.k.book.Sessions[s.ID], 0
	if state := s.k.sessions[s.ID]; state != nil {
		last = state.refs.Last()
	}
	reserved := session == nil || last <= session.RefCeiling
	s.k.mu.Unlock()
	if reserved {
		return nil
	}
	return s.k.record(func(*ledger.Ledger) error {
		session.RefCeiling = max(session.RefCeiling, (last/block+1)*block)
		return nil
	})
}

// background runs a chore that no call waits for. Whatever it leaves undone, the next tidying sees to.
func background(chore func()) {
	go func() { _ = wire.Guard(func() error { chore(); return nil })() }()
}

// tell has the host carry out an operation, and does not wait for it.
func (k *Keeper) tell(op string, params port.Params) {
	k.Port.Post(wire.Frame{Kind: wire.KindHost, Method: op, Body: wire.JSON(params)})
}
