package session

import (
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
)

// A page is still reacting to an action for this long, and a window that comes forward this soon after a popup does so for it.
const popupWindow = 1500 * time.Millisecond

// How far the page's request for a tab and the browser's word of that tab can lie apart.
const announcementLag = time.Second

// onOpened gives a popup to the session that caused it. One that the user may have opened is theirs. The lock must be held.
func (k *Browser) onOpened(id, opener int) {
	source, life := k.book.Tabs[opener], k.live[opener]
	if source == nil || life == nil || k.book.Tabs[id] != nil || k.isWithUser(source) {
		return
	}
	inReach := k.hasUnseenUser() || time.Since(life.userInput) < port.ActivationSpan
	for _, f := range k.focus.fronts {
		inReach = inReach || f.tab == opener || f.tab == id && f.previous == opener
	}
	now, previous := time.Now(), life.lastPopup
	life.lastPopup = now
	switch {
	case !inReach && !source.Claimed: // nobody but the agent and its page can have done it
		k.adoptPopup(id, life)
	case !life.isOrWasActing():
	case !inReach:
		k.adoptPopup(id, life)
	case life.page != nil:
		openerPage := life.page
		decided := openerPage.ExpectPopup()
		background(func() {
			defer decided()
			if life.causedPopup(openerPage, now, previous) {
				k.mu.Lock()
				defer k.mu.Unlock()
				k.adoptPopup(id, life)
			}
		})
	}
}

// isWithUser reports whether the user has been given, or has taken, control of a held tab. The lock must be held.
func (k *Browser) isWithUser(held *ledger.Tab) bool {
	return held.Awaiting != "" || held.Taken || k.book.Sessions[held.Session].HandedOff
}

// causedPopup looks for evidence that the agent caused a tab which opened from a page within the user's reach.
// There is none while the user has given input that no earlier popup has answered, even if the agent's was under way too.
func (t *Tab) causedPopup(p *page.Page, opened, previousPopup time.Time) bool {
	byInput := t.Config.Input.Covers(page.AnyInput, opened, opened)
	if !byInput {
		announced, _ := p.Await(t.k.life, opened.Add(announcementLag), func() bool { return p.WindowAsked().After(opened.Add(-announcementLag)) })
		if !announced {
			return false
		}
		byInput = t.Config.Input.Covers(page.AnyInput, p.WindowAsked(), p.WindowAsked())
	}
	if t.pollInput() != nil && !byInput {
		return false
	}
	t.k.mu.Lock()
	defer t.k.mu.Unlock()
	if opened.Sub(t.userInput) > port.ActivationSpan {
		return true
	}
	return byInput && t.userInput.Before(previousPopup)
}

// adoptPopup enters a popup as its opener's session's. The lock must be held.
func (k *Browser) adoptPopup(id int, opener *Tab) {
	source := k.book.Tabs[opener.ID]
	if source == nil || k.book.Tabs[id] != nil {
		return
	}
	if !opener.isOrWasActing() {
		k.noteHome()
	}
	k.book.Tabs[id] = &ledger.Tab{Session: source.Session}
	k.tab(id).acted = time.Now()
	openerPage, placed := opener.page, func() {}
	if openerPage != nil {
		placed = openerPage.ExpectPopup()
	}
	background(func() {
		defer placed()
		k.settlePopup(id, opener.ID, openerPage)
	})
}

// settlePopup puts a popup behind the user's tab in its opener's window, and groups it.
// What fails here leaves a popup that is in front or ungrouped, and still the session's.
func (k *Browser) settlePopup(id, opener int, openerPage *page.Page) {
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
			_ = k.Port.Do(ctx, port.OpFlashTab, port.Params{TabID: id}) // or it would draw nothing there, and take no input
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
