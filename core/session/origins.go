package session

import (
	"slices"

	"pi-browser/core/login"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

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

// noteShown notes the page that a call has worked in, which may have loaded before the debugger came. The lock must be held.
func (t *LockedTab) noteShown() {
	if t.page != nil && t.page.Loading().Failure == "" {
		t.browser.noteOrigin(t.Session.ID, t.page.Loading().URL)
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
	return s.browser.record(func(book *ledger.Ledger) error {
		s.join()
		session := book.Sessions[s.ID]
		if !slices.Contains(session.Loaded, path) {
			session.Loaded = append(session.Loaded, path)
		}
		for _, o := range origins {
			s.browser.noteOrigin(s.ID, o.Origin)
		}
		return nil
	})
}

// HasLoaded reports whether the session has loaded the file at an absolute path.
func (s Session) HasLoaded(path string) bool {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	session := s.browser.book.Sessions[s.ID]
	return session != nil && slices.Contains(session.Loaded, path)
}
