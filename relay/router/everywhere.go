package router

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

// forwardToAll returns each browser's reply, in order.
func forwardToAll(ctx context.Context, call *relay.Call, browsers []*connection) []wire.Reply {
	replies := make([]wire.Reply, len(browsers))
	var calls sync.WaitGroup
	for i, b := range browsers {
		if err := mismatch(b); err != nil {
			replies[i] = wire.Failure(err)
			continue
		}
		await := b.Forward(ctx, call)
		calls.Go(func() { replies[i] = await().Reply() })
	}
	call.Placed()
	calls.Wait()
	return replies
}

// othersUsed lists the connected browsers that a session has used, but for one.
func (r *Router) othersUsed(session string, except *connection) (others []*connection) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range r.choiceOf(session).Used {
		if c := r.connected[id]; c != nil && c != except {
			others = append(others, c)
		}
	}
	return others
}

// toEveryVisible sends a pause, or its end, to every browser that the session could turn to. A pause outlasts the session's record here.
func (r *Router) toEveryVisible(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	r.await(ctx, func() []string { return r.expected(call.Session, "") })
	s := r.entryOf(call.Session)
	for _, id := range r.visible(call.Session) {
		if r.connected[id] != nil && !slices.Contains(s.Used, id) {
			s.Used = append(s.Used, id)
		}
	}
	var err error
	if s.Changed = time.Now(); len(s.Used) == 0 && call.Method == wire.Pause {
		err = r.noBrowser(call.Session, "")
	}
	r.save()
	r.mu.Unlock()
	if err != nil {
		return wire.Frame{}, err
	}
	return r.toEveryUsed(ctx, call), nil
}

// toEveryUsed sends a call that concerns the whole session to each browser that the session has used.
func (r *Router) toEveryUsed(ctx context.Context, call *relay.Call) wire.Frame {
	r.await(ctx, func() []string { return r.choiceOf(call.Session).Used })
	var browsers []*connection
	var reached, lines []string
	missed := missedCall{call.Session, call.Client, call.Method}
	for _, id := range r.choiceOf(call.Session).Used {
		if c := r.connected[id]; c != nil {
			browsers, reached = append(browsers, c), append(reached, id)
		} else {
			r.miss(id, missed)
			lines = append(lines, fmt.Sprintf("%s is not connected, so nothing was done there yet.", r.describe(id)))
		}
	}
	r.mu.Unlock()

	merged := wire.Reply{OK: true, ResetTools: call.Method == tools.ContextReset}
	var tidied tools.Tidied
	for i, reply := range forwardToAll(ctx, call, browsers) {
		lines = append(lines, reply.Text)
		if !reply.OK {
			if merged.OK, merged.Error = false, reply.Error; reply.Error.Code == wire.OutcomeUnknown {
				missed.Method = again(call.Method)
				r.mu.Lock()
				r.miss(reached[i], missed)
				r.mu.Unlock()
			}
		}
		var part tools.Tidied
		if wire.ParseJSON(reply.Data, &part) == nil {
			tidied.Closed = append(tidied.Closed, part.Closed...)
			tidied.Kept = append(tidied.Kept, part.Kept...)
			tidied.Released = append(tidied.Released, part.Released...)
		}
	}
	if len(lines) == 0 && call.Method == wire.Resume {
		lines = []string{tools.NotPaused}
	} else if len(lines) == 0 {
		lines = []string{tools.NothingToTidy}
	}
	if merged.OK {
		r.forget(call)
	}
	merged.Text, merged.Data = strings.Join(slices.Compact(lines), "\n"), wire.JSON(tidied)
	if call.Method == wire.Pause || call.Method == wire.Resume {
		merged.Data = wire.JSON(struct {
			Paused bool `json:"paused"`
		}{call.Method == wire.Pause})
	}
	return merged.Frame(call.ID)
}

// inUse reports whether any session has used a browser. The lock must be held.
func (r *Router) inUse(id string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.record.Sessions)), func(s *sessionChoice) bool { return slices.Contains(s.Used, id) })
}

// forget drops what a finished session end or context reset makes obsolete.
func (r *Router) forget(call *relay.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.record.Sessions[call.Session]
	switch {
	case s == nil:
		return
	case call.Method == tools.ContextReset:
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
