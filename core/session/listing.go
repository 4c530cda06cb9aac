package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// The owners of a tab.
const (
	OwnerAgent   = "agent"
	ownerClaimed = "claimed"
	OwnerUser    = "user"
)

const shownTitle = 200

// blockedURL stands for the address of a tab on a site that the session's rules block. Such a tab has no title either.
const blockedURL = "blocked:"

// Blocks reports whether the session's rules shut out an address's site.
func (s Session) Blocks(address string) bool {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.blocks(address)
}

// blocks must be called with the lock held.
func (s Session) blocks(address string) bool {
	rules := s.browser.rulesOf(s.ID)
	return !rules.Idle() && rules.Blocks(policy.SiteOf(address)) != nil
}

// shown is the view that a reply may give. The lock must be held.
func (s Session) shown(tab port.Tab) wire.Tab {
	if s.blocks(tab.URL) {
		tab.Title, tab.URL = "", blockedURL
	}
	return s.view(tab)
}

// view adds what the ledger knows to what the browser says. The lock must be held.
func (s Session) view(tab port.Tab) wire.Tab {
	view := wire.Tab{
		BrowserID: s.browser.settings.BrowserID, WindowID: tab.WindowID, TabID: tab.ID, TargetID: tab.TargetID,
		Title: tab.Title, URL: tab.URL, GroupID: tab.GroupID, Active: tab.Active, Owner: OwnerUser,
	}
	held := s.browser.book.Tabs[tab.ID]
	if held == nil {
		return view
	}
	view.Owner = OwnerAgent
	if held.Claimed {
		view.Owner = ownerClaimed
	}
	view.TargetID, view.SessionID, view.Mark = held.TargetID, held.Session, string(held.Mark)
	view.SessionName, view.SessionRunning = s.browser.book.Sessions[held.Session].Name, new(s.browser.running(held.Session))
	view.Current = held.Session == s.ID && s.browser.book.Sessions[s.ID].Current == tab.ID
	if live := s.browser.live[tab.ID]; live != nil {
		view.SnapshotVersion = live.version
	}
	return view
}

// View describes a tab for a reply, or returns nil if it has closed.
func (s Session) View(ctx context.Context, id int) (*wire.Tab, error) {
	tab, err := s.browser.Port.Tab(ctx, id)
	if tab == nil {
		return nil, err
	}
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return new(s.shown(*tab)), nil
}

// TabAhead is a request for a tab that was sent before the call's work, so that the reply need not wait for it.
type TabAhead struct {
	id     int
	events int // how many the host had sent by then
	answer port.Await
}

// AskAhead asks for a tab now, for ViewSince. It returns nil under a host whose events do not tell of each change to a tab.
func (b *Browser) AskAhead(id int) *TabAhead {
	if b.Host.ExtensionID == "" {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return &TabAhead{id, b.events, b.Port.Begin(port.OpGetTab, port.Params{TabID: id})}
}

// ViewSince is View, but takes the earlier answer if nothing has happened in the browser since. Ahead may be nil.
func (s Session) ViewSince(ctx context.Context, id int, ahead *TabAhead) (*wire.Tab, error) {
	var tab *port.Tab
	if ahead == nil || ahead.answer(ctx, &tab) != nil || tab == nil || ahead.id != id {
		return s.View(ctx, id)
	}
	s.browser.mu.Lock()
	live, view := s.browser.live[id], s.shown(*tab)
	current := s.browser.events == ahead.events && live != nil && live.page != nil && live.page.Loading().URL == tab.URL
	s.browser.mu.Unlock()
	if !current {
		return s.View(ctx, id)
	}
	return &view, nil
}

// ViewOf describes a tab as the browser gave it, even on a blocked site, and so is not for a reply.
func (s Session) ViewOf(tab port.Tab) wire.Tab {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return s.view(tab)
}

// List describes the tabs, without those on blocked sites. One of the session's own stays, nameless, so that it can be closed.
func (s Session) List(ctx context.Context) ([]wire.Tab, error) {
	views, err := s.listAll(ctx)
	return slices.DeleteFunc(views, func(tab wire.Tab) bool { return tab.URL == blockedURL && tab.SessionID != s.ID }), err
}

// LeftOut returns how many tabs the latest List left out.
func (s Session) LeftOut() (count int) {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	for _, tab := range s.browser.state(s.ID).listed {
		if view := s.shown(tab); view.URL == blockedURL && view.SessionID != s.ID {
			count++
		}
	}
	return count
}

// listAll describes every tab but the agent window's placeholder, and remembers them as they were, for a claim.
func (s Session) listAll(ctx context.Context) ([]wire.Tab, error) {
	open, err := s.browser.Port.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, s.browser.isPlaceholder)
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	listed := s.browser.state(s.ID).listed
	clear(listed)
	views := make([]wire.Tab, len(open))
	for i, tab := range open {
		views[i], listed[tab.ID] = s.shown(tab), tab
	}
	return views, nil
}

// Selected describes the tab that the user is looking at.
func (s Session) Selected(ctx context.Context) (wire.Tab, error) {
	windows, err := s.browser.Port.Windows(ctx)
	if err != nil {
		return wire.Tab{}, err
	}
	views, err := s.listAll(ctx)
	if err != nil {
		return wire.Tab{}, err
	}
	last := slices.IndexFunc(windows, func(w port.Window) bool { return w.LastFocused })
	for _, view := range views {
		if view.Active && (last < 0 || view.WindowID == windows[last].ID) {
			return view, nil
		}
	}
	if len(windows) > 0 {
		return wire.Tab{}, wire.Errorf(wire.NoTab, "The user was last in the agent window, with no tab of theirs in front. List theirs with browser_tabs.")
	}
	return wire.Tab{}, wire.Errorf(wire.NoTab, "The browser has no window open.")
}

// Row is a tab as one line of a listing.
func (s Session) Row(tab wire.Tab) string {
	var notes []string
	switch {
	case tab.SessionID == s.ID && tab.Owner == OwnerAgent:
		notes = append(notes, "yours")
	case tab.SessionID == s.ID:
		notes = append(notes, "claimed")
	case tab.SessionID != "":
		notes = append(notes, "session "+quote.String(cmp.Or(tab.SessionName, tab.SessionID), 80))
		if !*tab.SessionRunning {
			notes = append(notes, "not running")
		}
	}
	if tab.Current {
		notes = append(notes, "current")
	}
	if tab.Mark != "" {
		notes = append(notes, tab.Mark)
	}
	if tab.Active {
		notes = append(notes, "in front")
	}
	row := fmt.Sprintf("Tab %d %s %s", tab.TabID, quote.String(tab.Title, shownTitle), quote.URL(tab.URL))
	if tab.URL == blockedURL {
		row = fmt.Sprintf("Tab %d shows a blocked site", tab.TabID)
	}
	if len(notes) > 0 {
		row += " (" + strings.Join(notes, ", ") + ")"
	}
	return row
}

// find returns the first tab that matches, and fails with missing if none does.
func (b *Browser) find(ctx context.Context, matches func(port.Tab) bool, missing error) (port.Tab, error) {
	open, err := b.Port.Tabs(ctx)
	i := slices.IndexFunc(open, matches)
	if i < 0 {
		return port.Tab{}, cmp.Or(err, missing)
	}
	if b.IsOwnPage(open[i].URL) {
		return port.Tab{}, ErrOwnPage
	}
	return open[i], nil
}

func (b *Browser) findByID(ctx context.Context, id int) (port.Tab, error) {
	return b.find(ctx, func(t port.Tab) bool { return t.ID == id }, noSuchTab(id))
}
