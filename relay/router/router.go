// Package router decides which browser a session's call goes to, and remembers that. It checks no argument and no policy: the core does.
package router

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/home"
	"pi-browser/relay/link"
)

// How long a browser gets to turn up after the relay starts, or after it drops out. Extensions look at least once a second.
const joinGrace = 3 * time.Second

// Router is a relay.Router. It is safe for concurrent use.
type Router struct {
	home    home.Home
	pairing link.Pairing
	started time.Time

	mu        sync.Mutex
	record    home.Browsers
	connected map[string]*connection // by browser id
	left      map[string]time.Time
	waking    waking
	joined    *sync.Cond // signalled when a browser joins
}

type connection struct {
	*relay.Browser
	id, browserID string
	// warned holds the sessions that have been told that its version is not the relay's.
	warned map[string]bool
	// mispaired says that it is on another machine, and does not know.
	mispaired bool
	// doubted says that another connection has its id, so that it may be dead.
	doubted bool
}

// checkProtocol refuses a browser that would misread the relay's frames, or the paths in them.
func (c *connection) checkProtocol() error {
	switch {
	case !c.Peer.Compatible():
		return wire.Errorf(wire.Unsupported, "%s", c.Peer.ExtensionAdvice())
	case c.mispaired:
		return ErrMispaired
	}
	return nil
}

// New reads the home's record of browsers and choices.
func New(h home.Home, pairing link.Pairing) (*Router, error) {
	stored, err := h.Browsers()
	r := &Router{home: h, pairing: pairing, started: time.Now(), record: stored, connected: map[string]*connection{}, left: map[string]time.Time{}}
	r.joined = sync.NewCond(&r.mu)
	return r, err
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
	case !earlier.Peer.Compatible(): // it cannot be asked anything
		earlier.Close()
		r.admit(b, identity)
	default:
		earlier.doubted = true
		go r.resolveDuplicate(earlier, b, identity)
	}
}

// resolveDuplicate decides between two connections with one id. If the earlier still answers, the later is a copy of its profile.
func (r *Router) resolveDuplicate(earlier *connection, later *relay.Browser, identity wire.Identity) {
	ctx, cancel := context.WithTimeout(context.Background(), statusTimeout)
	defer cancel()
	defer r.endDoubt(earlier)
	own := wire.Envelope{Session: "relay", Client: wire.ClientCLI}
	if earlier.Forward(ctx, ownCall(own, wire.ToolStatus))().Reply().OK {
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

func (r *Router) endDoubt(c *connection) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c.doubted = false
	r.joined.Broadcast()
}

func ownCall(envelope wire.Envelope, method string) *relay.Call {
	return &relay.Call{Frame: wire.Frame{Kind: wire.KindCall, Method: method, Envelope: envelope}}
}

// admit makes a connection the one for its browser. The lock must be held.
func (r *Router) admit(b *relay.Browser, identity wire.Identity) {
	id := identity.BrowserID
	known := r.record.Browsers[id]
	if known == nil {
		known = &home.KnownBrowser{}
		r.record.Browsers[id] = known
	}
	identity.Profile = r.distinctLabel(b, identity)
	known.Identity, known.Seen = identity, time.Now()
	if earlier := r.connected[id]; earlier == nil || earlier.Browser != b {
		r.waking.count--
		known.Generation++
		r.connected[id] = &connection{Browser: b, id: rand.Text()[:12], browserID: id, warned: map[string]bool{}, mispaired: r.isMispaired(b, identity)}
		r.deliverMissed(known, r.connected[id])
	}
	if identity.Session != "" {
		// The session's end must reach its own browser, even if no call ever did.
		r.noteUse(identity.Session, id, false)
	}
	r.save()
	r.joined.Broadcast()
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
	r.carryPolicy(call)
	switch call.Method {
	case wire.TurnEnd, wire.TurnAbort, wire.SessionEnd, wire.Release:
		return r.toEveryUsed(ctx, call), nil
	case wire.Pause, wire.Resume:
		return r.toEveryVisible(ctx, call)
	case wire.Configure, wire.Answer, wire.StartPick, wire.AwaitDrafts, wire.DiscardDrafts:
		return r.toOne(ctx, call)
	case MethodList:
		return r.list(ctx, call)
	}
	// Any other method is taken for a tool, so that no client reaches those that a core keeps for its host or the relay.
	call.Method = wire.ToolName(call.Method)
	switch call.Method {
	case wire.ToolStatus:
		return r.status(ctx, call)
	case wire.ToolCleanup, wire.ToolContextReset:
		return r.toEveryUsed(ctx, call), nil
	}
	return r.toOne(ctx, call)
}

func (r *Router) toOne(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	routing := call.Routing()
	named := cmp.Or(routing.Browser, call.Browser)
	if held, found := r.findHeld(call.Session, routing.HeldID); found {
		named, call.FilesOf = held.Browser, held.Frame()
	}
	browser, err := r.choose(ctx, call.Session, named, false)
	if err != nil {
		return wire.Frame{}, err
	}
	await := browser.Forward(ctx, call)
	if routing.SessionWide {
		forwardToAll(ctx, call, r.othersUsed(call.Session, browser))
	}
	call.Dispatched()
	reply := await()
	r.noteHeld(call, browser.browserID, reply)
	return r.addVersionAdvice(browser, call.Session, reply), nil
}

// versionAdvice says what to update, if anything. Only a launched or attached browser can be too old. The lock must be held.
func (r *Router) versionAdvice(c *connection) string {
	major, _, _ := strings.Cut(r.record.Browsers[c.browserID].Version, ".")
	if version, err := strconv.Atoi(major); err == nil && version < wire.MinChrome {
		return fmt.Sprintf("This browser has version %d, and pi-browser needs %d or later, so pages may be misread. Update the browser.",
			version, wire.MinChrome)
	}
	return c.Peer.ExtensionAdvice()
}

// addVersionAdvice adds it to a session's first reply, and to each refusal of arguments, which another version might take.
func (r *Router) addVersionAdvice(c *connection, session string, f wire.Frame) wire.Frame {
	r.mu.Lock()
	defer r.mu.Unlock()
	advice := r.versionAdvice(c)
	if advice == "" {
		return f
	}
	reply := f.Reply()
	if c.warned[session] && !reply.Failed(wire.InvalidArgument) {
		return f
	}
	c.warned[session] = true
	reply.Text += "\n[Tell the user: " + advice + "]"
	return reply.Frame(f.ID)
}

// await returns once expected has no browser left that may still turn up. The lock must be held, and is released while it waits.
func (r *Router) await(ctx context.Context, expected func() []string) {
	wake := func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.joined.Broadcast()
	}
	defer context.AfterFunc(ctx, wake)()
	began := time.Now()
	for ctx.Err() == nil {
		var wait time.Duration
		ids := expected()
		for _, id := range ids {
			switch c := r.connected[id]; {
			case c == nil:
				wait = max(wait, time.Until(r.started.Add(joinGrace)), time.Until(r.left[id].Add(joinGrace)), r.waking.timeLeft())
			case c.doubted:
				wait = max(wait, statusTimeout)
			}
		}
		if r.pairing.Remote && len(ids) > 0 && len(r.onlyConnected(ids)) == 0 { // the port may have been forwarded only just now
			wait = max(wait, time.Until(began.Add(joinGrace)))
		}
		if wait <= 0 {
			return
		}
		timer := time.AfterFunc(wait, wake)
		r.joined.Wait()
		timer.Stop()
	}
}
