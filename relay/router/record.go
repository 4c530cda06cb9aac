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

// PolicyOf returns the action policy that a session's calls are given, or nil.
func PolicyOf(h home.Home, session string) ([]byte, error) {
	stored, err := h.Browsers()
	return (&Router{record: stored}).session(session).Policy, err
}

// save must be called with the router's lock held. A full disk must not stop calls, so it only logs.
func (r *Router) save() {
	for _, s := range r.record.Sessions {
		maps.DeleteFunc(s.Held, func(_ string, held home.HeldCall) bool { return time.Now().After(held.Expires) })
	}
	if err := r.home.SaveBrowsers(r.record); err != nil {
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

func (r *Router) ensureSession(session string) *home.SessionRecord {
	if r.record.Sessions[session] == nil {
		r.record.Sessions[session] = &home.SessionRecord{}
	}
	return r.record.Sessions[session]
}

// session returns a copy of the session's record, which is empty if it has none.
func (r *Router) session(session string) home.SessionRecord {
	if s := r.record.Sessions[session]; s != nil {
		return *s
	}
	return home.SessionRecord{}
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
		s.Held = map[string]home.HeldCall{}
	}
	s.Held[id] = home.HeldCall{
		Browser: browserID, Files: named.FileArguments(), Dir: []byte(named.Dir), UserHome: []byte(named.UserHome), Expires: time.Now().Add(wire.HoldLifetime),
	}
	r.save()
}

func (r *Router) findHeld(session, id string) (home.HeldCall, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	held, found := r.session(session).Held[id]
	return held, found
}
