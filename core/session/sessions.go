package session

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"pi-browser/core/panel/activity"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Summary describes a session.
type Summary struct {
	ID        string `json:"sessionId"`
	Name      string `json:"name,omitempty"`
	Client    string `json:"client"`
	Running   bool   `json:"running"`
	HandedOff bool   `json:"handedOff"`
	Tabs      []int  `json:"tabIds"`
}

// summary describes a session, which need not have started. The lock must be held.
func (b *Browser) summary(id string) Summary {
	summary := Summary{ID: id, Running: b.running(id), Tabs: b.book.TabsOf(id)}
	if s := b.book.Sessions[id]; s != nil {
		summary.Name, summary.Client, summary.HandedOff = s.Name, s.Client, s.HandedOff
	}
	return summary
}

// running reports whether a session has a client. The command line has no process to tell by. The lock must be held.
func (b *Browser) running(id string) bool {
	s := b.book.Sessions[id]
	return b.present[id] || s != nil && s.Client == wire.ClientCLI
}

// Summary describes this session.
func (s Session) Summary() Summary {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	summary := s.browser.summary(s.ID)
	summary.Client, summary.Running = s.client, true
	return summary
}

// State is a copy of all that is known of a session.
type State struct {
	Summary
	Paused    bool
	Connected bool // it has a client at the relay
	Records   map[int]ledger.Tab
	Activity  *activity.Log
}

// Sessions describes every session in this browser.
func (b *Browser) Sessions() (all []State) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(b.book.Sessions)) {
		s := State{Summary: b.summary(id), Paused: b.book.Sessions[id].Paused, Connected: b.present[id]}
		s.Records, s.Activity = map[int]ledger.Tab{}, &b.state(id).activity
		for _, tab := range s.Tabs {
			s.Records[tab] = *b.book.Tabs[tab]
		}
		all = append(all, s)
	}
	return all
}

// Started reports whether the session has held a tab, and has not ended since.
func (s Session) Started() bool { return s.Activity() != nil }

// Activity returns the log of the session's latest calls, or nil if it has not started and so would never be forgotten.
func (s Session) Activity() *activity.Log {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if s.browser.book.Sessions[s.ID] == nil {
		return nil
	}
	return &s.browser.state(s.ID).activity
}

// Rename gives the session a name, or takes it away, and makes its groups follow. Its id stays its identity.
func (s Session) Rename(name string) error {
	b := s.browser
	b.arranging.Lock()
	defer b.arranging.Unlock()
	ctx, cancel := b.choreContext()
	defer cancel()
	var title string
	var held []int
	err := b.record(func(book *ledger.Ledger) error {
		s.join()
		book.Sessions[s.ID].Name, held = name, book.TabsOf(s.ID)
		_, title = b.groupOf(s.ID)
		return nil
	})
	for _, id := range b.groupsFor(s.ID) {
		_ = b.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title}) // it fails for a group that has gone
	}
	for _, id := range held {
		if err != nil {
			break
		}
		err = b.regroup(ctx, id)
	}
	return err
}

// Adopt takes over a tab as it stands, and makes it current. It returns a warning if that took force.
func (s Session) Adopt(ctx context.Context, targetID string, force bool) (id int, warning string, err error) {
	b := s.browser
	tab, err := b.find(ctx, func(t port.Tab) bool { return t.TargetID == targetID })
	if tab == nil {
		return 0, "", cmp.Or(err, wire.Errorf(wire.StaleTab, "No tab has the targetId %s. "+
			"List them with browser_session {\"action\": \"list\"}.", quote.String(targetID, 60)))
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
			s.hold(*tab)
		} else if held.Session != s.ID {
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
