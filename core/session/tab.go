package session

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Tab is a held tab's life within this core.
type Tab struct {
	ID int

	// Only the call that has locked the tab uses the next four.

	// Shown is the page as replies have told it.
	Shown snapshot.Baseline
	// RequestedFile is the address of the latest local file that was opened because the user asked.
	RequestedFile string
	// Formless is the latest document that was seen to have no form that posts. Only such a form can bring a PDF that must be copied as it loads.
	Formless string
	// Misfit is what a reply last said of how the page fails to fit an emulated viewport.
	Misfit string
	// Config is what its attachments share.
	Config page.Config

	browser   *Browser
	attaching sync.Mutex // held while the debugger attaches or detaches

	// The Browser's lock guards the rest.
	queue     chan struct{} // closed once the last call in line is done
	calls     int
	page      *page.Page
	attached  bool
	hidFrames bool // those of other extensions
	lease     *time.Timer
	resting   bool // it has kept the debugger since its session tidied up
	acting    bool
	acted     time.Time
	used      time.Time // when the latest call ended
	displaced place     // by a dialog of this tab
	version   int
	closed    chan struct{}
	discarded bool // it closed only to go on under another id

	watched     bool      // the host tells of its input
	userInput   time.Time // of the latest that was not the agent's
	userSeen    time.Time // when the user last worked or navigated in it
	filmed      time.Time // when a call last turned the video to it
	lastPopup   time.Time // when it last opened one, whoever caused that
	shownByCall bool      // the agent is bringing it to the front, which is no visit

	openers      []string // the sites from which a tab that opens is fenced
	openersTimer *time.Timer
}

// tab returns a tab's state within this core, and makes it if need be. The lock must be held.
func (b *Browser) tab(id int) *Tab {
	if b.live[id] == nil {
		b.live[id] = &Tab{ID: id, browser: b, queue: make(chan struct{}), closed: make(chan struct{})}
		b.live[id].Config.PickRoute = b.live[id].pickRoute
		b.live[id].Config.Secrets = b.Secrets.Finder
		b.live[id].Config.OpenLink = b.live[id].onLinkHeldBack
		close(b.live[id].queue)
	}
	return b.live[id]
}

// LockedTab is a call's hold on a tab. Calls on one tab take turns, in the order they came.
type LockedTab struct {
	*Tab
	Session Session
	done    chan struct{}
}

// Lock waits for the session's turn on one of its tabs. It calls inLine once its place is fixed.
func (s Session) Lock(ctx context.Context, id int, inLine func()) (*LockedTab, error) {
	if err := s.Holds(ctx, id); err != nil {
		return nil, err
	}
	if picking := s.browser.Picking(); picking != nil && picking.Tab == id { // its turn can last for minutes
		return nil, wire.Errorf(wire.HandedOff, "The user is pointing at something in tab %d, so nothing was done. browser_pick waits for that.", id)
	}
	if s.browser.isRecorded(id) {
		return nil, errRecorded(id)
	}
	s.browser.mu.Lock()
	locked := &LockedTab{Tab: s.browser.tab(id), Session: s, done: make(chan struct{})}
	previous := locked.queue
	locked.queue = locked.done
	locked.calls++
	locked.resting = false
	if !locked.watched && s.browser.inFront(id) {
		s.browser.watchInput(id, 0)
	}
	s.browser.mu.Unlock()
	inLine()

	select {
	case <-previous:
	case <-ctx.Done():
		go func() { <-previous; locked.Unlock() }()
		return nil, context.Cause(ctx)
	}
	if err := s.Holds(ctx, id); err != nil {
		locked.Unlock()
		return nil, err
	}
	return locked, nil
}

// Unlock lets the next call have the tab.
func (t *LockedTab) Unlock() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.acting {
		t.acting, t.acted = false, time.Now()
	}
	t.calls--
	if t.page != nil && t.page.Loading().Failure == "" { // it may have loaded before the debugger came
		t.browser.noteOrigin(t.Session.ID, t.page.Loading().URL)
	}
	t.used = time.Now()
	t.renewLease()
	t.browser.dropIfUnused(t.Tab)
	close(t.done)
}

// dropIfUnused forgets a tab that nobody holds, and stops watching its input. The lock must be held.
func (b *Browser) dropIfUnused(t *Tab) {
	if t.calls == 0 && !t.attached && b.book.Tabs[t.ID] == nil && b.live[t.ID] == t {
		if t.watched {
			b.Port.Tell(port.OpUnwatchInput, port.Params{TabID: t.ID})
		}
		t.watched = false
		delete(b.live, t.ID)
	}
}

// isOrWasActing reports whether what the page does now can follow from an action. The lock must be held.
func (t *Tab) isOrWasActing() bool { return t.acting || time.Since(t.acted) < popupWindow }

// Acting says that the call sets the page going: by input, a script or a navigation.
func (t *LockedTab) Acting() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.acting = true
	t.browser.noteHome()
}

// Record returns what the ledger says of the tab.
func (t *Tab) Record() ledger.Tab {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if held := t.browser.book.Tabs[t.ID]; held != nil {
		return *held
	}
	return ledger.Tab{}
}

// Loading returns the state of the tab's top frame as far as it was seen, even if the tab has crashed since.
func (t *LockedTab) Loading() page.Loading {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.page == nil {
		return page.Loading{}
	}
	return t.page.Loading()
}

// Reported notes that a reply shows this document, and how it looks now.
func (t *LockedTab) Reported(document string) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.version++
	if held := t.browser.book.Tabs[t.ID]; held != nil && held.Document != document {
		held.Document = document
		t.browser.saveSoon()
	}
}

// ErrOwnPage refuses the extension's own pages, through which an agent could change its own rules.
var ErrOwnPage = wire.Errorf(wire.Denied, "pi-browser's own pages cannot be opened, claimed or driven by an agent.")

// IsOwnPage reports whether an address that the browser gave is the extension's, also behind view-source: or blob:.
func (b *Browser) IsOwnPage(url string) bool {
	scheme, rest, _ := strings.Cut(url, "://")
	return b.Host.ExtensionID != "" && strings.HasSuffix(scheme, "extension") && strings.HasPrefix(rest, b.Host.ExtensionID)
}

func noSuchTab(id int) error {
	return wire.Errorf(wire.StaleTab, "There is no tab %d: it has closed, or the browser has restarted. List tabs with browser_tabs.", id)
}

// Holds fails unless the tab is the session's.
func (s Session) Holds(ctx context.Context, id int) error {
	s.browser.mu.Lock()
	var holder string
	if held := s.browser.book.Tabs[id]; held != nil {
		holder = held.Session
	}
	why := s.browser.state(s.ID).lost[id]
	s.browser.mu.Unlock()
	if holder == s.ID {
		return nil
	}
	tab, err := s.browser.Port.Tab(ctx, id)
	switch {
	case err != nil:
		return err
	case tab == nil && why != "":
		return wire.Errorf(wire.StaleTab, "Tab %d is gone: %s. List tabs with browser_tabs.", id, why)
	case tab == nil:
		return noSuchTab(id)
	case holder != "":
		return wire.Errorf(wire.NotOwner, "Tab %d belongs to the session %s. Open your own with browser_new_tab.", id, quote.String(holder, 80))
	case why != "":
		why = fmt.Sprintf(" (%s)", why)
	}
	return wire.Errorf(wire.NotOwner, "Tab %d is the user's%s. "+
		"If they want you to work in it, list it with browser_tabs and take it with browser_claim_tab.", id, why)
}
