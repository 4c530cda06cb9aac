package router

import (
	"log"
	"maps"
	"slices"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/home"
)

const (
	recordFile    = "browsers.json"
	recordVersion = 1
	forgetAfter   = 90 * 24 * time.Hour
)

// record is what outlives the relay: the browsers it has met, and each session's choice.
type record struct {
	Version  int                       `json:"version"`
	Browsers map[string]*knownBrowser  `json:"browsers"`
	Sessions map[string]*sessionRecord `json:"sessions"`
}

type knownBrowser struct {
	wire.Identity
	Generation int           `json:"connectionGeneration"`
	Seen       time.Time     `json:"seen"`
	Missed     []*missedCall `json:"missed,omitempty"`
}

type sessionRecord struct {
	Chosen  string    `json:"chosen,omitempty"`
	Used    []string  `json:"used,omitempty"`
	Policy  []byte    `json:"policy,omitempty"`
	Changed time.Time `json:"changed"`

	Held map[string]heldCall `json:"held,omitempty"` // by id
}

// heldCall is what confirming a held call needs: the browser that holds it, and the files that it named. Its other arguments are not stored.
type heldCall struct {
	Browser  string             `json:"browser"`
	Files    wire.FileArguments `json:"files"`
	Dir      []byte             `json:"dir"` // bytes, since a folder's name need not be UTF-8
	UserHome []byte             `json:"userHome"`
	Expires  time.Time          `json:"expires"`
}

// frame returns a call that names the same files.
func (h heldCall) frame() wire.Frame {
	return wire.Frame{Envelope: wire.Envelope{Dir: string(h.Dir), UserHome: string(h.UserHome)}, Body: wire.JSON(h.Files)}
}

func loadRecord(h home.Home) (record, error) {
	stored, reset, err := home.LoadOrReset[record](h, recordFile, recordVersion)
	if reset {
		log.Printf("%s was damaged, so sessions choose their browsers anew", recordFile)
	}
	r := record{Version: recordVersion, Browsers: map[string]*knownBrowser{}, Sessions: map[string]*sessionRecord{}}
	maps.Copy(r.Browsers, stored.Browsers)
	maps.Copy(r.Sessions, stored.Sessions)
	maps.DeleteFunc(r.Sessions, func(_ string, s *sessionRecord) bool { return s == nil || time.Since(s.Changed) > forgetAfter })
	maps.DeleteFunc(r.Browsers, func(_ string, b *knownBrowser) bool { return b == nil || time.Since(b.Seen) > forgetAfter })
	for _, b := range r.Browsers {
		b.Missed = slices.DeleteFunc(b.Missed, func(m *missedCall) bool { return m == nil })
	}
	return r, err
}

// PolicyOf returns the action policy that a session's calls are given, or nil.
func PolicyOf(h home.Home, session string) ([]byte, error) {
	stored, err := loadRecord(h)
	return (&Router{record: stored}).session(session).Policy, err
}

// save must be called with the router's lock held. A full disk must not stop calls, so it only logs.
func (r *Router) save() {
	for _, s := range r.record.Sessions {
		maps.DeleteFunc(s.Held, func(_ string, held heldCall) bool { return time.Now().After(held.Expires) })
	}
	if err := home.WriteFile(r.home.Path(recordFile), wire.JSON(r.record)); err != nil {
		log.Printf("cannot save the choice of browsers: %v", err)
	}
}

// noteUse records that a session uses a browser. That becomes its choice if it asks, or if it has none.
func (r *Router) noteUse(session, browserID string, choose bool) {
	s := r.ensureSession(session)
	changed := time.Since(s.Changed) > 24*time.Hour
	if (choose || s.Chosen == "") && s.Chosen != browserID {
		s.Chosen, changed = browserID, true
	}
	if !slices.Contains(s.Used, browserID) {
		s.Used, changed = append(s.Used, browserID), true
	}
	if changed {
		s.Changed = time.Now()
		r.save()
	}
}

func (r *Router) ensureSession(session string) *sessionRecord {
	if r.record.Sessions[session] == nil {
		r.record.Sessions[session] = &sessionRecord{}
	}
	return r.record.Sessions[session]
}

// session returns a copy of the session's record, which is empty if it has none.
func (r *Router) session(session string) sessionRecord {
	if s := r.record.Sessions[session]; s != nil {
		return *s
	}
	return sessionRecord{}
}

// carryPolicy gives a call its session's latest action policy, so that it also holds in a browser that the session uses later.
// One that the core refuses is carried too, and so refuses the session's calls until another is given.
func (r *Router) carryPolicy(call *relay.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch kept := r.session(call.Session).Policy; {
	case len(call.Policy) == 0:
		call.Policy = kept
	case !slices.Equal(call.Policy, kept):
		s := r.ensureSession(call.Session)
		s.Policy, s.Changed = call.Policy, time.Now()
		r.save()
	}
}

// noteHeld records a call if its reply says that it is held.
func (r *Router) noteHeld(call *relay.Call, browserID string, reply wire.Frame) {
	if !wire.IsFailure(reply) {
		return
	}
	id := reply.Reply().Error.ID
	if id == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s, named := r.ensureSession(call.Session), call.FilesOf
	if s.Held == nil {
		s.Held = map[string]heldCall{}
	}
	s.Held[id] = heldCall{browserID, named.FileArguments(), []byte(named.Dir), []byte(named.UserHome), time.Now().Add(wire.HoldLifetime)}
	r.save()
}

func (r *Router) findHeld(session, id string) (heldCall, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	held, found := r.session(session).Held[id]
	return held, found
}
