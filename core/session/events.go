package session

import (
	"fmt"
	"time"

	"pi-browser/core/download"
	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

var errCancelledByUser = wire.Errorf(wire.NotOwner, "The user cancelled the browser's debugging bar, so the tab is theirs again. Ask them before you go on.")

// Notice passes a CDP event to the page it is for.
func (k *Browser) Notice(f wire.Frame) {
	k.mu.Lock()
	k.followDownloads(f)
	k.followOrigins(f)
	var p *page.Page
	if t := k.live[f.Tab]; t != nil {
		if p = t.page; f.Method == "Page.javascriptDialogClosed" {
			k.stepBack(t)
		}
	}
	k.mu.Unlock()
	if p != nil {
		p.Notice(f)
	}
}

// Event takes in an event from the host. It never waits for the browser.
func (k *Browser) Event(f wire.Frame) {
	var detail port.EventDetail
	if wire.ParseJSON(f.Body, &detail) != nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.followDownloads(f)
	k.Approvals.Event(f)
	held := k.book.Tabs[f.Tab]
	if held != nil && f.Method != port.TabInput || f.Method == port.TabActivated {
		k.events++
	}
	switch f.Method {
	case port.LinkDown:
		k.setPresence(false, nil)
	case port.TabRemoved:
		k.onRemoved(f.Tab)
	case port.TabOpened:
		k.onOpened(f.Tab, detail.Other)
	case port.TabActivated:
		k.onActivated(f.Tab, detail.WindowID)
	case port.TabNavigated:
		k.onNavigated(f.Tab, detail)
	case port.TabInput:
		if held != nil {
			k.tab(f.Tab).onInput(detail.Input)
		}
	case port.FocusMoved:
		if k.focus.asked = (time.Time{}); time.Now().Before(k.focus.until) {
			background(k.onFocusMoved)
		}
	case port.WindowRemoved:
		delete(k.focus.fronts, detail.WindowID)
	case port.HandedBack:
		if k.withdrawRequest(f.Tab); held != nil {
			held.Awaiting = ""
			k.saveSoon()
		}
	case port.TabRegrouped:
		if held != nil && !held.Claimed {
			background(func() { k.checkGroup(f.Tab) })
		}
	case port.TabReplaced:
		k.onReplaced(f.Tab, detail.Other)
	case port.Detached:
		cause := page.ErrDetached
		if detail.Reason == port.CancelledByUser {
			cause = errCancelledByUser
			k.takeFrom(f.Tab, "the user cancelled the browser's debugging bar")
			k.saveSoon()
		}
		if t := k.live[f.Tab]; t != nil && t.page != nil && t.calls > 0 && detail.Reason != port.CancelledByUser {
			t.page.Detached()
		} else if t != nil {
			t.lose(cause)
		}
	}
}

// onRemoved forgets a tab that has closed. The lock must be held.
func (k *Browser) onRemoved(id int) {
	if held := k.book.Tabs[id]; held != nil {
		if held.Awaiting != "" {
			k.withdrawRequest(id)
		}
		k.takeFrom(id, "it was closed")
		k.saveSoon()
	}
	if t := k.live[id]; t != nil {
		t.lose(page.ErrDetached)
		close(t.closed)
		delete(k.live, id)
	}
}

// onReplaced follows a tab that the browser discarded to save memory, which gives it a new id.
func (k *Browser) onReplaced(old, successor int) {
	held := k.book.Tabs[old]
	if held == nil {
		return
	}
	k.tab(old).discarded = true
	k.takeFrom(old, fmt.Sprintf("the browser discarded it to save memory, and it is now tab %d", successor))
	k.onRemoved(old)
	k.book.Tabs[successor] = held
	if session := k.book.Sessions[held.Session]; session.Current == old {
		session.Current = successor
	}
	background(func() {
		ctx, cancel := k.chore()
		defer cancel()
		if tab, err := k.findByID(ctx, successor); err == nil {
			_ = k.record(func(*ledger.Ledger) error { held.TargetID = tab.TargetID; return nil }) // unstored, it is the user's after a restart
		}
	})
}

// checkGroup sees whether the user pulled a tab out of its group. Our own grouping is over by the time it looks.
func (k *Browser) checkGroup(id int) {
	k.arranging.Lock()
	defer k.arranging.Unlock()
	ctx, cancel := k.chore()
	defer cancel()
	tab, _ := k.Port.Tab(ctx, id) // tidying looks again before it closes anything
	k.mu.Lock()
	defer k.mu.Unlock()
	if held := k.book.Tabs[id]; tab != nil && held != nil && !held.Claimed {
		if held.SawInGroup(tab.GroupID); held.Claimed {
			k.saveSoon()
		}
	}
}

// followDownloads passes on what a host's event or a tab's notice says of downloads. The lock must be held.
func (k *Browser) followDownloads(f wire.Frame) {
	const begins = "Page.downloadWillBegin"
	switch f.Method {
	case port.DownloadCreated, port.DownloadChanged:
		k.Downloads.Event(f)
	case port.NavigationDropped, begins:
		// The first is the only sign from a tab without the debugger, such as the one that a link to a file opens.
		held, life := k.book.Tabs[f.Tab], k.live[f.Tab]
		if held == nil || held.Awaiting != "" || held.Taken || k.book.Sessions[held.Session].HandedOff || held.Claimed && (life == nil || !life.attached) {
			return
		}
		var about struct {
			URL  string `json:"url"`
			Name string `json:"suggestedFilename"`
		}
		if wire.ParseJSON(f.Body, &about) == nil {
			k.Downloads.Expect(download.Sign{Session: held.Session, Tab: f.Tab, URL: about.URL, Name: about.Name, Sure: f.Method == begins})
		}
	}
}
