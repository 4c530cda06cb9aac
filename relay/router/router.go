// Package router decides which browser a session's call goes to, and remembers that.
package router

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/home"
)

// How long a browser gets to turn up after the relay starts, or after it drops out. Extensions look once a second.
const grace = 3 * time.Second

// Router is a relay.Router. It is safe for concurrent use.
type Router struct {
	home    home.Home
	started time.Time

	mu        sync.Mutex
	record    record
	connected map[string]*connection // by browser id
	left      map[string]time.Time
	held      map[string]heldCall // by id
	changed   chan struct{}       // closed and replaced when a browser joins
}

type connection struct {
	*relay.Browser
	id, browserID string
	// warned holds the sessions that have been told that its version is not the relay's.
	warned map[string]bool
}

// New reads the home's record of browsers and choices.
func New(h home.Home) (*Router, error) {
	stored, err := loadRecord(h)
	return &Router{
		home: h, started: time.Now(), record: stored,
		connected: map[string]*connection{}, left: map[string]time.Time{}, held: map[string]heldCall{}, changed: make(chan struct{}),
	}, err
}

// AllowStart gives known browsers that much longer to turn up. It must precede any call.
func (r *Router) AllowStart(extra time.Duration) { r.started = r.started.Add(extra) }

// Joined implements relay.Router.
func (r *Router) Joined(b *relay.Browser, identity wire.Identity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch earlier := r.connected[identity.BrowserID]; {
	case earlier == nil || earlier.Browser == b:
		r.admit(b, identity)
	case mismatch(earlier) != nil: // it cannot be asked anything
		earlier.Close()
		r.admit(b, identity)
	default:
		go r.settleTwins(earlier, b, identity)
	}
}

// settleTwins decides between two connections with one id. If the earlier still answers, the later is a copy of its profile.
func (r *Router) settleTwins(earlier *connection, later *relay.Browser, identity wire.Identity) {
	ctx, cancel := context.WithTimeout(context.Background(), statusTimeout)
	defer cancel()
	own := wire.Envelope{Session: "relay", Client: wire.ClientCLI}
	if earlier.Forward(ctx, ownCall(own, tools.Status))().Reply().OK {
		if !later.Forward(ctx, ownCall(own, wire.Reidentify))().Reply().OK {
			later.Close()
		}
		return
	}
	earlier.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !later.Gone() {
		r.admit(later, identity)
	}
}

func ownCall(envelope wire.Envelope, method string) *relay.Call {
	return &relay.Call{Frame: wire.Frame{Kind: wire.KindCall, Method: method, Envelope: envelope}}
}

// admit makes a connection the one for its browser. The lock must be held.
func (r *Router) admit(b *relay.Browser, identity wire.Identity) {
	id := identity.BrowserID
	known := r.record.Browsers[id]
	if known == nil {
		known = &knownBrowser{}
		r.record.Browsers[id] = known
	}
	known.Identity, known.Seen = identity, time.Now()
	if earlier := r.connected[id]; earlier == nil || earlier.Browser != b {
		known.Generation++
		r.connected[id] = &connection{b, rand.Text()[:12], id, map[string]bool{}}
		r.deliverMissed(known, r.connected[id])
	}
	if identity.Session != "" {
		// The session's end must reach its own browser, even if no call ever did.
		r.note(identity.Session, id, false)
	}
	r.save()
	close(r.changed)
	r.changed = make(chan struct{})
}

// Left implements relay.Router.
func (r *Router) Left(b *relay.Browser) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, c := range r.connected {
		if c.Browser == b {
			delete(r.connected, id)
			r.left[id] = time.Now()
		}
	}
}

// Route implements relay.Router.
func (r *Router) Route(ctx context.Context, call *relay.Call) wire.Frame {
	reply, err := r.route(ctx, call)
	if err != nil {
		return wire.Failure(err).Frame(call.ID)
	}
	return reply
}

func (r *Router) route(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	if err := r.carryPolicy(call); err != nil {
		return wire.Frame{}, err
	}
	switch call.Method {
	case wire.TurnEnd, wire.TurnAbort, wire.SessionEnd, wire.Release:
		return r.toEveryUsed(ctx, call), nil
	case MethodSurvey:
		return r.survey(ctx, call)
	case wire.Pause, wire.Resume:
		return r.toEveryVisible(ctx, call)
	case wire.Configure, wire.Answer:
		return r.toOne(ctx, call, call.Browser)
	}
	// A bad call is refused here as well as in the core, so that the answer is the same with no browser.
	name, named, err := tools.Check(call.Method, call.Body)
	if err != nil {
		return wire.Frame{}, err
	}
	if named == "" {
		named = call.Browser
	}
	switch call.Method = name; name {
	case tools.Status:
		return r.status(ctx, call, named)
	case tools.Cleanup, tools.ContextReset:
		return r.toEveryUsed(ctx, call), nil
	}
	return r.toOne(ctx, call, named)
}

func (r *Router) toOne(ctx context.Context, call *relay.Call, named string) (wire.Frame, error) {
	browser, err := r.choose(ctx, call.Session, cmp.Or(r.recallHeld(call), named), false)
	if err != nil {
		return wire.Frame{}, err
	}
	await := browser.Forward(ctx, call)
	if tools.SessionWide(call.Method, call.Body) {
		forwardToAll(ctx, call, r.othersUsed(call.Session, browser))
	}
	call.Placed()
	reply := await()
	r.noteHeld(call, browser.browserID, reply)
	return r.noteVersions(browser, call.Session, reply), nil
}

// await returns, with the lock held, once expected has no browser left that may still turn up.
func (r *Router) await(ctx context.Context, expected func() []string) {
	for r.mu.Lock(); ctx.Err() == nil; r.mu.Lock() {
		var wait time.Duration
		for _, id := range expected() {
			if r.connected[id] == nil {
				wait = max(wait, time.Until(r.started.Add(grace)), time.Until(r.left[id].Add(grace)))
			}
		}
		if wait <= 0 {
			return
		}
		changed := r.changed
		r.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}
