package router

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/home"
)

// PauseState is the data of the reply to wire.Pause or wire.Resume.
type PauseState struct {
	Paused bool `json:"paused"`
}

// forwardToAll returns each browser's reply, in order.
func forwardToAll(ctx context.Context, call *relay.Call, browsers []*connection) []wire.Reply {
	replies := make([]wire.Reply, len(browsers))
	var calls sync.WaitGroup
	for i, b := range browsers {
		if err := b.checkProtocol(); err != nil {
			replies[i] = wire.Failure(err)
			continue
		}
		await := b.Forward(ctx, call)
		calls.Go(func() { replies[i] = await().Reply() })
	}
	call.Dispatched()
	calls.Wait()
	return replies
}

// othersUsed lists the connected browsers that a session has used, but for one.
func (r *Router) othersUsed(session string, except *connection) (others []*connection) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range r.session(session).Used {
		if c := r.connected[id]; c != nil && c != except {
			others = append(others, c)
		}
	}
	return others
}

// toEveryVisible sends a pause, or its end, to every browser that the session could use. A pause outlasts the session's record here.
func (r *Router) toEveryVisible(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	if err := r.useEveryVisible(ctx, call.Session); err != nil && call.Method == wire.Pause {
		return wire.Frame{}, err
	}
	return r.toEveryUsed(ctx, call), nil
}

// useEveryVisible fails if that leaves the session with no browser.
func (r *Router) useEveryVisible(ctx context.Context, session string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.await(ctx, func() []string { return r.expected(session, "") })
	s := r.ensureSession(session)
	for _, id := range r.onlyConnected(r.visible(session)) {
		if !slices.Contains(s.Used, id) {
			s.Used = append(s.Used, id)
		}
	}
	s.Changed = time.Now()
	r.save()
	if len(s.Used) == 0 {
		return r.noBrowser(session, "")
	}
	return nil
}

// toEveryUsed sends a call that concerns the whole session to each browser that the session has used.
func (r *Router) toEveryUsed(ctx context.Context, call *relay.Call) wire.Frame {
	r.mu.Lock()
	r.await(ctx, func() []string { return r.session(call.Session).Used })
	var browsers []*connection
	var lines []string
	for _, id := range r.session(call.Session).Used {
		if c := r.connected[id]; c != nil {
			browsers = append(browsers, c)
		} else {
			r.miss(id, home.MissedCall{Session: call.Session, Client: call.Client, Method: call.Method})
			lines = append(lines, fmt.Sprintf("%s is not connected, so nothing was done there yet.", r.describe(id)))
		}
	}
	r.mu.Unlock()

	merged := wire.Reply{OK: true, ResetTools: call.Method == wire.ToolContextReset}
	var tidied wire.Tidied
	for i, reply := range forwardToAll(ctx, call, browsers) {
		lines, merged.Files = append(lines, reply.Text), append(merged.Files, reply.Files...)
		if !reply.OK {
			merged.OK, merged.Error = false, reply.Error
		}
		if reply.Failed(wire.OutcomeUnknown) {
			r.mu.Lock()
			r.miss(browsers[i].browserID, home.MissedCall{Session: call.Session, Client: call.Client, Method: safeToRepeat(call.Method)})
			r.mu.Unlock()
		}
		var part wire.Tidied
		if wire.ParseJSON(reply.Data, &part) == nil {
			tidied.Closed = append(tidied.Closed, part.Closed...)
			tidied.Kept = append(tidied.Kept, part.Kept...)
			tidied.Released = append(tidied.Released, part.Released...)
			tidied.Notes = append(tidied.Notes, part.Notes...)
		}
	}
	if len(lines) == 0 && call.Method == wire.Resume {
		lines = []string{wire.NotPaused}
	} else if len(lines) == 0 {
		lines = []string{wire.NothingToTidy}
	}
	if merged.OK {
		r.forget(call)
	}
	merged.Text, merged.Data = strings.Join(slices.Compact(lines), "\n"), wire.JSON(tidied)
	if call.Method == wire.Pause || call.Method == wire.Resume {
		merged.Data = wire.JSON(PauseState{call.Method == wire.Pause})
	}
	return merged.Frame(call.ID)
}

// inUse reports whether any session has used a browser. The lock must be held.
func (r *Router) inUse(id string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.record.Sessions)), func(s *home.SessionRecord) bool { return slices.Contains(s.Used, id) })
}

// forget drops what a finished session end or context reset makes obsolete.
func (r *Router) forget(call *relay.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.record.Sessions[call.Session]
	switch {
	case s == nil:
		return
	case call.Method == wire.ToolContextReset:
		s.Chosen = ""
	case call.Method == wire.SessionEnd:
		delete(r.record.Sessions, call.Session)
		for id, b := range r.record.Browsers {
			if b.Session != call.Session && (!b.Attached || !slices.Contains(s.Used, id) || r.inUse(id)) {
				continue
			}
			// The session's own browser ends with it, as does the host of an attached one that no other uses.
			if c := r.connected[id]; c != nil {
				c.Close()
			}
			delete(r.connected, id)
			delete(r.record.Browsers, id)
		}
	default:
		return
	}
	r.save()
}

// A browser that stays shut has no tabs of ours left, so what it missed long ago need not pile up.
const maxMissed = 200

// safeToRepeat returns what may be sent in place of a method that has perhaps been carried out. Only a turn's end must not happen twice: it ages marks.
func safeToRepeat(method string) string {
	if method == wire.TurnEnd {
		return wire.ToolCleanup
	}
	return method
}

// miss keeps a call for a browser. Several turn ends count as one, since the session could not renew its marks. The lock must be held.
func (r *Router) miss(browserID string, call home.MissedCall) {
	known := r.record.Browsers[browserID]
	if known == nil || known.Session != "" || known.Attached { // such a browser's ledger ends with its host
		return
	}
	if c := r.connected[browserID]; c != nil && !c.Gone() {
		return // it is back already, and the session may have begun another turn there
	}
	known.Missed = append(slices.DeleteFunc(known.Missed, func(m *home.MissedCall) bool { return *m == call }), &call)
	known.Missed = known.Missed[max(0, len(known.Missed)-maxMissed):]
	r.save()
}

// deliverMissed sends a browser what it missed, ahead of any other call. The lock must be held.
func (r *Router) deliverMissed(known *home.KnownBrowser, c *connection) {
	if !c.Peer.Compatible() {
		return
	}
	for _, missed := range known.Missed {
		await := c.Forward(context.Background(), ownCall(wire.Envelope{Session: missed.Session, Client: missed.Client}, missed.Method))
		missed.Method = safeToRepeat(missed.Method)
		go func() {
			if !await().Reply().Failed(wire.OutcomeUnknown) {
				r.mu.Lock()
				defer r.mu.Unlock()
				known.Missed = slices.DeleteFunc(known.Missed, func(m *home.MissedCall) bool { return m == missed })
				r.save()
			}
		}()
	}
}
