package tabs

import (
	"time"

	"pi-browser/core/ledger"
	"pi-browser/core/page"
	"pi-browser/core/port"
)

// A tab that opens this soon after an action is that action's doing, and so is a window that comes forward this soon after such a tab.
const popupWindow = 1500 * time.Millisecond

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
	if openerPage != nil {
		defer openerPage.ExpectPopup()()
	}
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
