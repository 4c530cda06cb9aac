package session

import (
	"time"

	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
)

// A page is still reacting to an action for this long, and a window that comes forward this soon after a popup does so for it.
const popupWindow = 1500 * time.Millisecond

// How far the page's request for a tab and the browser's word of that tab can lie apart.
const announcementLag = time.Second

// On a busy machine, word of a tab can come this long after the answer to the input that opened it.
const deliveryLag = 300 * time.Millisecond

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
	return t.userInput.Before(previousPopup) && (byInput || t.Config.Input.Covers(journal.AnyInput, opened.Add(-deliveryLag), opened))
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
