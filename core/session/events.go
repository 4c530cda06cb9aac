package session

import (
	"fmt"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

var errCancelledByUser = wire.Errorf(wire.NotOwner, "The user cancelled the browser's debugging bar, so the tab is theirs again. Ask them before you go on.")

// Notice passes a CDP event to the page it is for.
func (b *Browser) Notice(f wire.Frame) {
	b.mu.Lock()
	b.followDownloads(f)
	b.followOrigins(f)
	var p *page.Page
	if t := b.live[f.Tab]; t != nil {
		p = t.page
		if f.Method == "Page.javascriptDialogClosed" {
			b.stepBack(t)
		}
	}
	b.mu.Unlock()
	b.releaseStray(f, p)
	if p != nil {
		p.Notice(f)
	}
	if r := b.Recorder(); r != nil {
		r.Notice(f)
	}
}

// Event takes in an event from the host. It never waits for the browser.
func (b *Browser) Event(f wire.Frame) {
	var detail port.EventDetail
	if wire.ParseJSON(f.Body, &detail) != nil {
		return
	}
	if r := b.Recorder(); r != nil {
		r.Event(f, detail)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.followDownloads(f)
	b.Approvals.Event(f)
	held := b.book.Tabs[f.Tab]
	if held != nil && f.Method != port.TabInput || f.Method == port.TabActivated {
		b.events++
	}
	switch f.Method {
	case port.LinkDown:
		b.setPresence(false, nil)
	case port.TabRemoved:
		b.onRemoved(f.Tab)
	case port.TabOpened:
		b.onOpened(f.Tab, detail.Other)
	case port.TabActivated:
		b.onActivated(f.Tab, detail.WindowID)
	case port.TabNavigated:
		b.onNavigated(f.Tab, detail)
	case port.TabInput:
		if held != nil {
			b.tab(f.Tab).onInput(detail.Input)
		}
	case port.FocusMoved:
		b.focus.asked = time.Time{}
		if time.Now().Before(b.focus.until) {
			background(b.onFocusMoved)
		}
	case port.WindowRemoved:
		delete(b.focus.fronts, detail.WindowID)
	case port.HandedBack:
		b.endRequest(f.Tab)
		if held != nil {
			b.saveSoon()
		}
	case port.TabRegrouped:
		if held != nil && !held.Claimed {
			background(func() { b.checkGroup(f.Tab) })
		}
	case port.TabReplaced:
		b.onReplaced(f.Tab, detail.Other)
	case port.Detached:
		cause := page.ErrDetached
		if detail.Reason == port.CancelledByUser {
			cause = errCancelledByUser
			b.takeFrom(f.Tab, "the user cancelled the browser's debugging bar")
			b.saveSoon()
		}
		if t := b.live[f.Tab]; t != nil && t.page != nil && t.calls > 0 && detail.Reason != port.CancelledByUser {
			t.page.Detached()
		} else if t != nil {
			t.lose(cause)
			if t.keepsDebugger() {
				background(t.reimpose)
			}
		}
	}
}

// onRemoved forgets a tab that has closed. The lock must be held.
func (b *Browser) onRemoved(id int) {
	if held := b.book.Tabs[id]; held != nil {
		if held.Awaiting != "" {
			b.withdrawRequest(id)
		}
		b.takeFrom(id, "it was closed")
		b.saveSoon()
	}
	if t := b.live[id]; t != nil {
		t.lose(page.ErrDetached)
		close(t.closed)
		delete(b.live, id)
	}
}

// onReplaced follows a tab that the browser discarded to save memory, which gives it a new id.
func (b *Browser) onReplaced(old, successor int) {
	held := b.book.Tabs[old]
	if held == nil {
		return
	}
	b.tab(old).discarded = true
	b.takeFrom(old, fmt.Sprintf("the browser discarded it to save memory, and it is now tab %d", successor))
	b.onRemoved(old)
	b.book.Tabs[successor] = held
	if session := b.book.Sessions[held.Session]; session.Current == old {
		session.Current = successor
	}
	background(func() {
		ctx, cancel := b.choreContext()
		defer cancel()
		if tab, err := b.findByID(ctx, successor); err == nil {
			_ = b.update(func(*ledger.Ledger) { held.TargetID = tab.TargetID }) // unstored, it is the user's after a restart
		}
	})
}

// checkGroup sees whether the user pulled a tab out of its group. Our own grouping is over by the time it looks.
func (b *Browser) checkGroup(id int) {
	ctx, done := b.arrange()
	defer done()
	tab, _ := b.Port.Tab(ctx, id) // tidying looks again before it closes anything
	b.mu.Lock()
	defer b.mu.Unlock()
	if held := b.book.Tabs[id]; tab != nil && held != nil && !held.Claimed {
		held.SawInGroup(tab.GroupID)
		if held.Claimed {
			b.saveSoon()
		}
	}
}
