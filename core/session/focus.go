package session

import (
	"cmp"
	"context"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
)

// focus is where the user is.
type focus struct {
	fronts map[int]front // by window
	home   int           // their window as of the latest action; 0 for another program
	asked  time.Time     // when that was last looked up
	// raised is a window that a popup may bring forward, until a time.
	raised int
	until  time.Time
}

// front is the active tab of a window, and the one before it.
type front struct{ tab, previous int }

func focusedAmong(windows []port.Window) int {
	for _, w := range windows {
		if w.Focused {
			return w.ID
		}
	}
	return 0
}

// noteHome remembers where the user is, unless a popup has just displaced them. It asks,
// since the browser does not always tell when it loses the focus. The lock must be held.
func (b *Browser) noteHome() {
	const freshFor = 300 * time.Millisecond // the steps of a batch need not each ask
	if b.Host.ExtensionID == "" || time.Now().Before(b.focus.until) || time.Since(b.focus.asked) < freshFor {
		return
	}
	b.focus.asked = time.Now()
	listed := b.Port.Begin(port.OpListWindows, port.Params{})
	background(func() {
		var windows []port.Window
		if listed(b.lifetime, &windows) == nil {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.focus.home = focusedAmong(windows)
		}
	})
}

// NewTabKeys returns the modifiers with which a link's new tab disturbs the user least. One opened behind leaves
// theirs in front, but still raises its window over other programs. A new window gives those the focus back when its tab is moved out.
func (b *Browser) NewTabKeys() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.Host.ExtensionID == "": // CDP does not name the opener of such a tab
		return nil
	case b.focus.home == 0:
		return []string{"Shift"}
	}
	return []string{"ControlOrMeta"}
}

// onFocusMoved sees whether a popup has taken the focus.
func (b *Browser) onFocusMoved() {
	ctx, cancel := b.choreContext()
	defer cancel()
	windows, _ := b.Port.Windows(ctx)
	window := focusedAmong(windows)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch f := b.focus; {
	case window == 0, window != f.raised, window == f.home, time.Now().After(f.until):
	case f.home == 0: // no extension can focus another program, so the window only steps back
		b.Port.Tell(port.OpLowerWindow, port.Params{WindowID: window})
	default:
		b.Port.Tell(port.OpFocusWindow, port.Params{WindowID: f.home})
	}
}

// onActivated takes in that a tab has come to the front. The lock must be held.
func (b *Browser) onActivated(id, window int) {
	previous := b.focus.fronts[window].tab
	b.focus.fronts[window] = front{tab: id, previous: previous}
	b.watchInput(id, 0)
	held, t := b.book.Tabs[id], b.live[id]
	switch {
	case held == nil:
	case t != nil && t.shownByCall:
		t.shownByCall = false
	case t != nil && (t.calls > 0 || time.Since(t.used) < popupWindow) && t.page != nil && t.page.AsksToLeave():
		t.displaced = place{window, previous} // the browser's doing, and not the user's
	case !held.Claimed:
		held.SawVisit()
		b.saveSoon()
	}
}

// place is a tab in a window.
type place struct{ window, tab int }

// stepBack returns the front to the tab that a beforeunload dialog displaced, unless the user has moved on. The lock must be held.
func (b *Browser) stepBack(t *Tab) {
	if from := t.displaced; from.tab != 0 && b.focus.fronts[from.window].tab == t.ID {
		b.Port.Tell(port.OpActivateTab, port.Params{TabID: from.tab})
		b.focus.raised, b.focus.until = from.window, time.Now().Add(popupWindow)
		background(b.onFocusMoved)
	}
	t.displaced = place{}
}

// Show brings a tab, and its window, to the front.
func (b *Browser) Show(ctx context.Context, id int) error {
	tab, err := b.findByID(ctx, id)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.focus.raised = 0 // this focus is asked for
	b.mu.Unlock()
	if err := b.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: id}); err != nil {
		return err
	}
	return b.Port.Do(ctx, port.OpFocusWindow, port.Params{WindowID: tab.WindowID})
}

// Present shows the user one of the session's tabs, and keeps it for them as a deliverable.
func (s Session) Present(ctx context.Context, id int) error {
	err := s.change(ctx, id, func(_ *ledger.Ledger, held *ledger.Tab) {
		held.Mark, held.Renewed = cmp.Or(held.Mark, ledger.Deliverable), true
		s.browser.tab(id).shownByCall = !s.browser.inFront(id)
	})
	if err != nil {
		return err
	}
	return s.browser.Show(ctx, id)
}

// showIfWatched keeps the session's current tab in front of a browser that is there to be watched.
func (t *LockedTab) showIfWatched(ctx context.Context) {
	if !t.browser.Host.Watched {
		return
	}
	if tab, _ := t.browser.Port.Tab(ctx, t.ID); tab != nil && !tab.Active && t.Session.ViewOf(*tab).Current {
		_ = t.browser.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: t.ID}) // the call works in the background too
	}
}

// A page is still reacting to an action for this long, and a window that comes forward this soon after a popup does so for it.
const popupWindow = 1500 * time.Millisecond

// How far the page's request for a tab and the browser's word of that tab can lie apart.
const announcementLag = time.Second

// onOpened gives a popup to the session that caused it. One that the user may have opened is theirs. The lock must be held.
func (b *Browser) onOpened(id, opener int) {
	source, live := b.book.Tabs[opener], b.live[opener]
	if source == nil || live == nil || b.book.Tabs[id] != nil || b.isWithUser(source) {
		return
	}
	inReach := b.hasUnseenUser() || time.Since(live.userInput) < port.ActivationSpan
	for _, f := range b.focus.fronts {
		inReach = inReach || f.tab == opener || f.tab == id && f.previous == opener
	}
	now, previous := time.Now(), live.lastPopup
	live.lastPopup = now
	switch acting := live.isOrWasActing(); {
	case !inReach && (!source.Claimed || acting): // nobody but the agent and its page can have done it
		b.adoptPopup(id, live)
	case acting && live.page != nil:
		openerPage := live.page
		decided := openerPage.ExpectPopup()
		background(func() {
			defer decided()
			if live.causedPopup(openerPage, now, previous) {
				b.mu.Lock()
				defer b.mu.Unlock()
				b.adoptPopup(id, live)
			}
		})
	}
}

// isWithUser reports whether the user has been given, or has taken, control of a held tab. The lock must be held.
func (b *Browser) isWithUser(held *ledger.Tab) bool {
	return held.Awaiting != "" || held.Taken || b.book.Sessions[held.Session].HandedOff
}

// causedPopup looks for evidence that the agent caused a tab which opened from a page within the user's reach.
// There is none while the user has given input that no earlier popup has answered, even if the agent's was under way too.
func (t *Tab) causedPopup(p *page.Page, opened, previousPopup time.Time) bool {
	byInput := t.Config.Input.Covers(journal.AnyInput, opened, opened)
	if !byInput {
		announced, _ := p.Await(t.browser.lifetime, opened.Add(announcementLag), func() bool { return p.WindowAsked().After(opened.Add(-announcementLag)) })
		if !announced {
			return false
		}
		byInput = t.Config.Input.Covers(journal.AnyInput, p.WindowAsked(), p.WindowAsked())
	}
	if t.pollInput() != nil && !byInput {
		return false
	}
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if opened.Sub(t.userInput) > port.ActivationSpan {
		return true
	}
	return byInput && t.userInput.Before(previousPopup)
}

// adoptPopup enters a popup as its opener's session's. The lock must be held.
func (b *Browser) adoptPopup(id int, opener *Tab) {
	source := b.book.Tabs[opener.ID]
	if source == nil || b.book.Tabs[id] != nil {
		return
	}
	if !opener.isOrWasActing() {
		b.noteHome()
	}
	b.book.Tabs[id] = &ledger.Tab{Session: source.Session}
	b.tab(id).acted = time.Now()
	openerPage, placed := opener.page, func() {}
	if openerPage != nil {
		placed = openerPage.ExpectPopup()
	}
	background(func() {
		defer placed()
		b.settlePopup(id, opener.ID, openerPage)
	})
}

// settlePopup puts a popup behind the user's tab in its opener's window, and groups it.
// What fails here leaves a popup that is in front or ungrouped, and still the session's.
func (b *Browser) settlePopup(id, opener int, openerPage *page.Page) {
	ctx, done := b.arrange()
	defer done()
	tab, err := b.findByID(ctx, id)
	if err != nil {
		return // it has closed again, as a download's tab does
	}
	// Alone in a window it would be the front tab, and each click in it would take the focus.
	if beside, _ := b.Port.Tab(ctx, opener); beside != nil && beside.WindowID != tab.WindowID {
		if moved, err := port.Ask[port.Tab](ctx, b.Port, port.OpMoveTab, port.Params{TabID: id, WindowID: beside.WindowID}); err == nil {
			tab.WindowID, tab.Active = moved.WindowID, moved.Active
			_ = b.Port.Do(ctx, port.OpFlashTab, port.Params{TabID: id}) // or it would draw nothing there, and take no input
		}
	}
	var previous int
	err = b.update(func(book *ledger.Ledger) {
		if held := book.Tabs[id]; held != nil {
			held.TargetID = tab.TargetID
		}
		if f := b.focus.fronts[tab.WindowID]; f.tab == id {
			previous = f.previous
		} else {
			previous = f.tab
		}
		b.focus.raised, b.focus.until = tab.WindowID, time.Now().Add(popupWindow)
	})
	b.onFocusMoved()
	if tab.Active && previous != 0 {
		_ = b.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: previous})
	}
	if err == nil {
		_ = b.group(ctx, tab)
	}
	if openerPage != nil {
		openerPage.AddPopup(id)
	}
}
