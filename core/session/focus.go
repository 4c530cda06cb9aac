package session

import (
	"cmp"
	"context"
	"time"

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
// theirs in front, but still raises its window over other programs.
// A new window closes when its tab is moved out, and the program that had the focus gets it back.
// On macOS the browser would keep it, so there the tab must also be held back, for openLink to open.
func (b *Browser) NewTabKeys() (keys []string, holdBack bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.Host.ExtensionID == "": // CDP does not name the opener of such a tab
		return nil, false
	case b.focus.home == 0 && !b.Host.Mac:
		return []string{"Shift"}, false
	}
	return []string{"ControlOrMeta"}, b.focus.home == 0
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
