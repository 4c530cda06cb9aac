package session

import (
	"context"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// ListedTab is a tab as the claimant saw it in a listing. WindowID may be 0.
type ListedTab struct {
	TabID, WindowID int
	Title, URL      string
}

// Claim takes one of the user's tabs where it stands, provided that it is still what the claimant saw.
// If it is not, the tab as it is now is returned with the error.
func (s Session) Claim(ctx context.Context, seen ListedTab) (*wire.Tab, error) {
	tab, err := s.browser.findByID(ctx, seen.TabID)
	if err != nil {
		return nil, err
	}
	if s.browser.isRecorded(tab.ID) {
		return nil, errRecorded(tab.ID)
	}
	var now *wire.Tab
	err = s.browser.record(func(book *ledger.Ledger) error {
		if s.blocks(tab.URL) { // whatever was given, or guesses could find out what it shows
			return wire.Errorf(wire.Denied, "Tab %d shows a blocked site, so it was not claimed. Do not work around it; tell the user.", tab.ID)
		}
		listed := s.browser.state(s.ID).listed
		change := seen.differsFrom(tab, listed[tab.ID])
		listed[tab.ID] = tab
		if change != "" {
			now = new(s.view(tab))
			return wire.Errorf(wire.StaleTab, "The tab's %s is not the one you gave. If it is still the tab you want, claim it as it is now, in window %d:\n%s",
				change, tab.WindowID, s.Row(*now))
		}
		if held := book.Tabs[tab.ID]; held == nil {
			s.hold(tab)
		} else if held.Session != s.ID {
			return wire.Errorf(wire.NotOwner, "Tab %d belongs to the session %s.", tab.ID, quote.String(held.Session, 80))
		}
		book.Select(tab.ID)
		return nil
	})
	return now, err
}

// Adopt takes over a tab as it stands, and makes it current. It returns a warning if that took force.
func (s Session) Adopt(ctx context.Context, targetID string, force bool) (id int, warning string, err error) {
	b := s.browser
	missing := wire.Errorf(wire.StaleTab, `No tab has the targetId %s. List them with browser_session {"action": "list"}.`, quote.String(targetID, 60))
	tab, err := b.find(ctx, func(t port.Tab) bool { return t.TargetID == targetID }, missing)
	if err != nil {
		return 0, "", err
	}
	b.arranging.Lock()
	defer b.arranging.Unlock()
	err = b.record(func(book *ledger.Ledger) error {
		if err := b.untaken(tab.ID); err != nil {
			return err
		}
		held := book.Tabs[tab.ID]
		switch {
		case held == nil:
			warning = "it is the user's"
		case held.Session != s.ID && b.running(held.Session):
			warning = "its session " + quote.String(held.Session, 80) + " is running"
		}
		if warning != "" && !force {
			return wire.Errorf(wire.NotOwner, "Tab %d cannot be adopted: %s. If the user asked for it, pass \"force\": true.", tab.ID, warning)
		}
		if held == nil {
			s.hold(tab)
		} else if held.Session != s.ID {
			b.endConditions(tab.ID)
			b.takeFrom(tab.ID, "another session adopted it")
			s.join()
			held.Session, held.Document, held.Renewed = s.ID, "", held.Mark != ""
			book.Tabs[tab.ID] = held
		}
		book.Select(tab.ID)
		return nil
	})
	if err != nil {
		return 0, "", err
	}
	return tab.ID, warning, b.regroup(ctx, tab.ID)
}

// hold enters a tab as claimed. The lock must be held.
func (s Session) hold(tab port.Tab) {
	s.join()
	s.browser.book.Tabs[tab.ID] = &ledger.Tab{Session: s.ID, TargetID: tab.TargetID, Claimed: true}
	delete(s.browser.state(s.ID).lost, tab.ID)
}

// differsFrom names what has changed. A listing's text shortens, escapes and masks
// titles and addresses, so those forms pass too while the tab is as it was listed.
func (seen ListedTab) differsFrom(tab, listed port.Tab) string {
	shown := quote.String(tab.Title, shownTitle)
	unescaped := func(title string) string { return strings.ReplaceAll(title, `\`, "") }
	given := unescaped(quote.String(seen.Title, 2*shownTitle))
	titleAsShown := listed.Title == tab.Title && (given == unescaped(shown) || given == unescaped(mask.Prose(shown)))
	urlAsShown := listed.URL == tab.URL && (seen.URL == quote.URL(tab.URL) || seen.URL == mask.Prose(quote.URL(tab.URL)))
	if seen.WindowID == 0 {
		seen.WindowID = listed.WindowID
	}
	var changes []string
	if seen.Title != tab.Title && !titleAsShown {
		changes = append(changes, "title")
	}
	if seen.URL != tab.URL && !urlAsShown {
		changes = append(changes, "URL")
	}
	if seen.WindowID != 0 && seen.WindowID != tab.WindowID {
		changes = append(changes, "window")
	}
	return strings.Join(changes, " and ")
}

// ForceClaim claims a tab unseen, from the user or from another session, and returns a warning unless it was the session's already.
func (s Session) ForceClaim(ctx context.Context, id int) (warning string, err error) {
	if s.Holds(ctx, id) == nil {
		return "", nil
	}
	tab, err := s.browser.findByID(ctx, id)
	if err != nil {
		return "", err
	}
	err = s.browser.record(func(book *ledger.Ledger) error {
		if err := s.browser.untaken(id); err != nil {
			return err
		}
		warning = "Warning: force claimed the user's tab without checking what it shows."
		if held := book.Tabs[id]; held != nil {
			warning = "Warning: force took this tab from the session " + quote.String(held.Session, 80) + "."
			s.browser.endConditions(id)
			s.browser.takeFrom(id, "another session took it")
		}
		s.hold(tab)
		return nil
	})
	return warning, err
}

// takeFrom removes a tab from its session, which is told why when it next asks for it. The lock must be held.
func (b *Browser) takeFrom(id int, why string) {
	if held := b.book.Tabs[id]; held != nil {
		b.state(held.Session).lose(id, why)
		delete(b.book.Tabs, id)
		b.Approvals.ForgetLost(held.Session, id)
	}
}

// Release gives the locked tab to the user as it stands.
func (t *LockedTab) Release(ctx context.Context) error {
	if t.Record().Taken { // or a claim would get it back
		return errTaken(t.ID)
	}
	err := t.Session.change(ctx, t.ID, func(*ledger.Ledger, *ledger.Tab) {
		t.browser.takeFrom(t.ID, "you released it")
		t.Session.moveOn(t.ID)
	})
	t.Detach()
	t.browser.dissolveUnusedGroups()
	return err
}
