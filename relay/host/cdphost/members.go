package cdphost

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/wire"
)

// With the relay down, a client that is alive cannot show it, so it gets this many times the grace.
const blindFactor = 30

// members are the sessions that a host is there for. It is safe for concurrent use.
type members struct {
	open   bool // further sessions may join
	grace  time.Duration
	expire func(session string)

	mu       sync.Mutex
	sessions map[string]*member
	here     []string // the sessions that have a client
	linked   bool
	over     bool
}

type member struct {
	// attended says that it has had a client that stays connected. One of the command line lasts until it is closed.
	attended bool
	allowed  time.Duration // how long its timer was set for, or 0
	timer    *time.Timer
}

func newMembers(options Options, expire func(session string)) *members {
	m := &members{open: options.Attached, grace: options.Grace, expire: expire, sessions: map[string]*member{}}
	if options.Session != "" {
		m.sessions[options.Session] = &member{attended: options.Client != wire.ClientCLI}
		m.unlinked()
	}
	return m
}

// admit takes in a call, and reports whether the host still serves any. A session joins with its first tool, unless that is the one that listings send to every browser.
func (m *members) admit(call wire.Frame) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	uses := isTool(call.Method) && call.Method != "browser_session"
	if m.open && !m.over && uses && m.sessions[call.Session] == nil {
		m.sessions[call.Session] = &member{attended: call.Client != wire.ClientCLI}
		m.setClocks()
	}
	return !m.over
}

func isTool(method string) bool { return strings.HasPrefix(method, "browser_") }

// leave reports whether that was the last session.
func (m *members) leave(session string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	leaving := m.sessions[session]
	if leaving == nil {
		return false
	}
	leaving.stopClock()
	delete(m.sessions, session)
	m.over = len(m.sessions) == 0
	return m.over
}

func (m *members) list() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.sessions))
}

func (m *members) present(sessions []string) { m.setPresence(true, sessions) }
func (m *members) unlinked()                 { m.setPresence(false, nil) }

func (m *members) setPresence(linked bool, sessions []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.linked, m.here = linked, sessions
	m.setClocks()
}

// setClocks starts, stops or leaves running the time of each session. The lock must be held.
func (m *members) setClocks() {
	for session, s := range m.sessions {
		var allowed time.Duration
		switch {
		case slices.Contains(m.here, session):
			s.attended = true
		case s.attended && m.linked:
			allowed = m.grace
		case s.attended:
			allowed = m.grace * blindFactor
		}
		if allowed != s.allowed {
			if s.stopClock(); allowed > 0 {
				s.allowed, s.timer = allowed, time.AfterFunc(allowed, func() { m.expire(session) })
			}
		}
	}
}

func (s *member) stopClock() {
	if s.allowed = 0; s.timer != nil {
		s.timer.Stop()
	}
}

func (m *members) close() {
	for _, session := range m.list() {
		m.leave(session)
	}
}
