package session

import (
	"context"

	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// Current returns the tab that a call without a tab id means. Guessed is set if the current tab
// was tidied away, and this is only the session's most recent one. It is never one of the user's.
func (s Session) Current() (id int, guessed bool, err error) {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	var current int
	if session := s.browser.book.Sessions[s.ID]; session != nil {
		current = session.Current
	}
	if held := s.browser.book.Tabs[current]; held != nil && held.Session == s.ID {
		return current, false, nil
	}
	latest, why := s.browser.book.Latest(s.ID), s.browser.state(s.ID).lost[current]
	switch {
	case current != 0 && why == "":
		why = "the browser has restarted, or it closed"
	case current == 0 && latest != 0:
		return latest, true, nil
	case current == 0:
		return 0, false, wire.Errorf(wire.NoTab, "This session has no tab. "+
			"Open one with browser_new_tab, or find one of the user's with browser_tabs and claim it.")
	}
	if latest != 0 {
		return 0, false, wire.Errorf(wire.StaleTab, "Your current tab %d is gone: %s. "+
			"Pick another with browser_select_tab; you have %v.", current, why, s.browser.book.TabsOf(s.ID))
	}
	return 0, false, wire.Errorf(wire.NoTab, "Your tab %d is gone: %s. Open one with browser_new_tab.", current, why)
}

// HasCurrent reports whether a call without a tab id means a tab for sure.
func (s Session) HasCurrent() bool {
	_, guessed, err := s.Current()
	return !guessed && err == nil
}

// Select makes one of the session's tabs its current one.
func (s Session) Select(ctx context.Context, id int) error {
	return s.change(ctx, id, func(book *ledger.Ledger, _ *ledger.Tab) { book.Select(id) })
}

// moveOn picks a new current tab after the session has itself given one up. The lock must be held.
func (s Session) moveOn(from int) {
	if session := s.browser.book.Sessions[s.ID]; session != nil && session.Current == from {
		session.Current = s.browser.book.Latest(s.ID)
	}
}
