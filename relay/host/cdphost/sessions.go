package cdphost

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/tools/transfer"
	"pi-browser/core/wire"
)

// With the relay down, a client that is alive cannot show it, so it gets this many times the grace.
const unlinkedFactor = 30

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

// admit takes in a call, and reports whether the host still serves any.
// A session joins with its first tool, unless that is the one that listings send to every browser.
func (m *members) admit(call wire.Frame) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	uses := isTool(call.Method) && call.Method != wire.ToolSession
	if m.open && !m.over && uses && m.sessions[call.Session] == nil {
		m.sessions[call.Session] = &member{attended: call.Client != wire.ClientCLI}
		m.setTimers()
	}
	return !m.over
}

func isTool(method string) bool { return strings.HasPrefix(method, wire.ToolPrefix) }

// leave reports whether that was the last session.
func (m *members) leave(session string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	leaving := m.sessions[session]
	if leaving == nil {
		return false
	}
	leaving.stopTimer()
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
	m.setTimers()
}

// setTimers starts, stops or leaves running the timer of each session. The lock must be held.
func (m *members) setTimers() {
	for session, s := range m.sessions {
		var allowed time.Duration
		switch {
		case slices.Contains(m.here, session):
			s.attended = true
		case s.attended && m.linked:
			allowed = m.grace
		case s.attended:
			allowed = m.grace * unlinkedFactor
		}
		if allowed != s.allowed {
			s.stopTimer()
			if allowed > 0 {
				s.allowed, s.timer = allowed, time.AfterFunc(allowed, func() { m.expire(session) })
			}
		}
	}
}

func (s *member) stopTimer() {
	s.allowed = 0
	if s.timer != nil {
		s.timer.Stop()
	}
}

func (m *members) close() {
	for _, session := range m.list() {
		m.leave(session)
	}
}

// A session of the command line may never be closed, so its login is also saved when its calls have paused for this long.
const savePause = 3 * time.Second

// restoreLogin fails for a damaged file, which saving would replace.
func (h *host) restoreLogin() error {
	if _, err := os.Stat(h.Login); h.Login == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	h.ownCalls.Lock()
	defer h.ownCalls.Unlock()
	if reply := h.call(h.Session, wire.RestoreLogin, wire.KeptLogin{Path: h.Login}); !reply.OK {
		return fmt.Errorf("its saved login is of no use. %s Mend or delete that file", reply.Error.Message)
	}
	return nil
}

// saveLogin saves ahead of a call, if one is given, and returns what its reply should warn of. The lock ownCalls must be held.
func (h *host) saveLogin(before string) (warning string) {
	if h.Login == "" || h.life.Err() != nil {
		return ""
	}
	h.idleSave.Stop()
	save := func() wire.Reply {
		return h.call(h.Session, wire.SaveLogin, wire.KeptLogin{Path: h.Login, Closing: before != ""})
	}
	reply := save()
	if reply.Failed(wire.HandedOff) {
		if before != wire.SessionEnd {
			return ""
		}
		h.call(h.Session, wire.Resume, struct{}{}) // the user may just have signed in, and the browser is about to go
		reply = save()
	}
	if !reply.OK {
		return "Warning: the login was not saved. " + reply.Error.Message
	}
	var saved transfer.Moved
	if wire.ParseJSON(reply.Data, &saved) == nil && len(saved.Warnings) > 0 {
		return "Warning: the login was saved only in part. " + strings.Join(saved.Warnings[:min(len(saved.Warnings), 3)], " ")
	}
	return ""
}

func (h *host) saveIfIdle() {
	h.ownCalls.Lock()
	defer h.ownCalls.Unlock()
	h.mu.Lock()
	busy := len(h.open) > 0
	h.mu.Unlock()
	if !busy {
		logWarning(h.saveLogin(""))
	}
}

func logWarning(warning string) {
	if warning != "" {
		log.Print(warning)
	}
}
