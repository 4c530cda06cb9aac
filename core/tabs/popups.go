package tabs

import (
	"time"

	"pi-browser/core/ledger"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A tab that opens this soon after an action is that action's doing, and so is a window that comes forward this soon after such a tab.
const popupWindow = 1500 * time.Millisecond

// focus is where the user is.
type focus struct {
	fronts map[int]front // by window
	home   int           // their window as of the latest action; 0 for another program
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
func (k *Keeper) noteHome() {
	if k.Host.ExtensionID == "" || time.Now().Before(k.focus.until) {
		return
	}
	listed := k.Port.Start(wire.Frame{Kind: wire.KindHost, Method: port.OpListWindows})
	background(func() {
		var windows []port.Window
		if listed(k.life, &windows) == nil {
			k.mu.Lock()
			defer k.mu.Unlock()
			k.focus.home = focusedAmong(windows)
		}
	})
}

// UserElsewhere reports whether the user was in another program when the latest action began.
func (k *Keeper) UserElsewhere() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.Host.ExtensionID != "" && k.focus.home == 0
}

// onFocusMoved sees whether a popup has taken the focus.
func (k *Keeper) onFocusMoved() {
	ctx, cancel := k.chore()
	defer cancel()
	windows, _ := k.Port.Windows(ctx)
	window := focusedAmong(windows)
	k.mu.Lock()
	defer k.mu.Unlock()
	switch f := k.focus; {
	case window == 0, window != f.raised, window == f.home, time.Now().After(f.until):
	case f.home == 0: // no extension can focus another program, so the window only steps back
		k.tell(port.OpLowerWindow, port.Params{WindowID: window})
	default:
		k.tell(port.OpFocusWindow, port.Params{WindowID: f.home})
	}
}

// onOpened gives a popup to the session that caused it. One that the user may have opened is theirs.
func (k *Keeper) onOpened(id, opener int) {
	source, life := k.book.Tabs[opener], k.live[opener]
	if source == nil || life == nil || k.book.Tabs[id] != nil || source.Awaiting != "" || k.book.Sessions[source.Session].HandedOff {
		return
	}
	watched := false
	for _, f := range k.focus.fronts {
		watched = watched || f.tab == opener || f.tab == id && f.previous == opener
	}
	caused := life.acting || time.Since(life.acted) < popupWindow
	if !caused && (source.Claimed || watched) {
		return
	} else if !caused {
		k.noteHome()
	}
	k.book.Tabs[id] = &ledger.Tab{Session: source.Session}
	k.tab(id).acted = time.Now()
	openerPage := life.page
	background(func() { k.settlePopup(id, opener, openerPage) })
}

// settlePopup puts a popup behind the user's tab in its opener's window, and groups it.
// What fails here leaves a popup that is in front or ungrouped, and still the session's.
func (k *Keeper) settlePopup(id, opener int, openerPage *page.Page) {
	k.arranging.Lock()
	defer k.arranging.Unlock()
	ctx, cancel := k.chore()
	defer cancel()
	tab, err := k.findByID(ctx, id)
	if err != nil {
		return // it has closed again, as a download's tab does
	}
	// Alone in a window it would be the front tab, and each click in it would take the focus.
	if beside, _ := k.Port.Tab(ctx, opener); beside != nil && beside.WindowID != tab.WindowID {
		if moved, err := port.Ask[port.Tab](ctx, k.Port, port.OpMoveTab, port.Params{TabID: id, WindowID: beside.WindowID}); err == nil {
			tab.WindowID, tab.Active = moved.WindowID, moved.Active
		}
	}
	var previous int
	err = k.record(func(book *ledger.Ledger) error {
		if held := book.Tabs[id]; held != nil {
			held.TargetID = tab.TargetID
		}
		if f := k.focus.fronts[tab.WindowID]; f.tab == id {
			previous = f.previous
		} else {
			previous = f.tab
		}
		k.focus.raised, k.focus.until = tab.WindowID, time.Now().Add(popupWindow)
		return nil
	})
	k.onFocusMoved()
	if tab.Active && previous != 0 {
		_ = k.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: previous})
	}
	if err == nil {
		_ = k.group(ctx, tab)
	}
	if openerPage != nil {
		openerPage.AddPopup(id)
	}
}
