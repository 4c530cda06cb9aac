package session

import (
	"context"
	"maps"
	"slices"

	"pi-browser/core/login"
	"pi-browser/core/panel/activity"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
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
	return slices.Contains(b.present, id) || s != nil && s.Client == wire.ClientCLI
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
		s := State{Summary: b.summary(id), Paused: b.book.Sessions[id].Paused, Connected: slices.Contains(b.present, id)}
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
	ctx, done := b.arrange()
	defer done()
	var title string
	var held []int
	err := b.update(func(book *ledger.Ledger) {
		s.join().Name, held = name, book.TabsOf(s.ID)
		_, title = b.groupOf(s.ID)
	})
	for _, id := range b.groupsFor(s.ID) {
		_ = b.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title}) // it fails for a group that has gone
	}
	if err != nil {
		return err
	}
	for _, id := range held {
		if err := b.regroup(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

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

// A session that crawls the web must not make the ledger grow without end.
const maxOrigins = 1000

// followOrigins notes where a tab goes: its pages, and their frames of the same site. An embedded site is not one that the session used. The lock must be held.
func (b *Browser) followOrigins(f wire.Frame) {
	held, t := b.book.Tabs[f.Tab], b.live[f.Tab]
	if f.Method != "Page.frameNavigated" || held == nil || t == nil || t.page == nil || held.Claimed && t.calls == 0 {
		return
	}
	var e struct {
		Frame struct {
			URL    string `json:"url"`
			Parent string `json:"parentId"`
			Site   string `json:"domainAndRegistry"`
		} `json:"frame"`
	}
	if wire.ParseJSON(f.Body, &e) != nil || login.IsStandIn(e.Frame.URL) {
		return
	}
	host := login.HostOf(t.page.Loading().URL)
	if e.Frame.Parent == "" && f.Child == "" || login.Within(host, e.Frame.Site) || host == login.HostOf(e.Frame.URL) {
		b.noteOrigin(held.Session, e.Frame.URL)
		b.state(held.Session).storage.Arrived(f.Tab, login.OriginOf(e.Frame.URL))
	}
}

// noteOrigin must be called with the lock held.
func (b *Browser) noteOrigin(id, address string) {
	session, origin := b.book.Sessions[id], login.OriginOf(address)
	if session == nil || origin == "" || login.IsStandIn(address) {
		return
	}
	b.state(id).storage.Invalidate(origin)
	if !slices.Contains(session.Origins, origin) {
		session.Origins = append(session.Origins[max(0, len(session.Origins)-maxOrigins+1):], origin)
		b.saveSoon()
	}
}

// Origins lists those that the session has used or loaded storage for.
func (s Session) Origins() []string {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	if session := s.browser.book.Sessions[s.ID]; session != nil {
		return slices.Clone(session.Origins)
	}
	return nil
}

// Storage returns what the session keeps of storage.
func (s Session) Storage() *login.StorageCache {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return &s.browser.state(s.ID).storage
}

// NoteLoaded records that the session has loaded a file with storage for these origins.
func (s Session) NoteLoaded(path string, origins []login.Origin) error {
	return s.browser.update(func(*ledger.Ledger) {
		session := s.join()
		if !slices.Contains(session.Loaded, path) {
			session.Loaded = append(session.Loaded, path)
		}
		for _, o := range origins {
			s.browser.noteOrigin(s.ID, o.Origin)
		}
	})
}

// HasLoaded reports whether the session has loaded the file at an absolute path.
func (s Session) HasLoaded(path string) bool {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	session := s.browser.book.Sessions[s.ID]
	return session != nil && slices.Contains(session.Loaded, path)
}

// IsIdle reports whether a new core could take over with no loss: no tab is held, and no call, download, pick or loaded login is remembered.
func (b *Browser) IsIdle() bool {
	if b.HasUnsavedWork() || !b.Downloads.IsEmpty() {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, state := range b.sessions {
		if len(state.storage.Waiting()) > 0 {
			return false
		}
	}
	return len(b.book.Tabs)+len(b.live) == 0
}

// HasUnsavedWork reports whether a call is held for the user, or they have picks or a recording that nobody has taken yet.
func (b *Browser) HasUnsavedWork() bool {
	return !b.Approvals.IsEmpty() || b.Picking() != nil || len(b.Picks.Waiting()) > 0 || b.Recorder() != nil
}
