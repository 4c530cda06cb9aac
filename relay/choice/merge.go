package choice

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

// A core that takes longer than this to say it is well is not ready.
const statusTimeout = 5 * time.Second

// BrowserStatus is one row of browser_status.
type BrowserStatus struct {
	wire.Identity
	Ready                bool   `json:"ready"`
	Problem              string `json:"problem,omitempty"`
	Chosen               bool   `json:"chosen"`
	ExtensionVersion     string `json:"extensionVersion"`
	ConnectionID         string `json:"connectionId"`
	ConnectionGeneration int    `json:"connectionGeneration"`
}

// Status is the data of browser_status.
type Status struct {
	Session  string          `json:"sessionId"`
	Browsers []BrowserStatus `json:"browsers"`
}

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

func (r *Router) status(ctx context.Context, call *relay.Call, named string) (wire.Frame, error) {
	if named != "" {
		if _, err := r.choose(ctx, call.Session, named, true); err != nil {
			return wire.Frame{}, err
		}
	}
	r.await(ctx, func() []string { return r.expected(call.Session, "") })
	status := Status{Session: call.Session}
	var browsers []*connection
	var lines []string
	chosen := r.choiceOf(call.Session).Chosen
	for _, id := range r.visible(call.Session) {
		if c, known := r.connected[id], r.record.Browsers[id]; c != nil {
			browsers, lines = append(browsers, c), append(lines, r.describe(id))
			status.Browsers = append(status.Browsers, BrowserStatus{
				Identity: known.Identity, Chosen: id == chosen,
				ExtensionVersion: c.Peer.Version, ConnectionID: c.id, ConnectionGeneration: known.Generation,
			})
		}
	}
	if len(browsers) == 0 || chosen != "" && r.connected[chosen] == nil {
		lines = append(lines, r.noBrowser(call.Session, "").Error())
	}
	r.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	for i, reply := range forwardToAll(ctx, call, browsers) {
		row := &status.Browsers[i]
		if row.Chosen {
			lines[i] += ", chosen"
		}
		if row.Ready = reply.OK; row.Ready {
			lines[i] += ": " + reply.Text
		} else {
			row.Problem = reply.Error.Message
			lines[i] += ": not ready. " + row.Problem
		}
	}
	return wire.Reply{OK: true, Text: strings.Join(lines, "\n"), Data: wire.JSON(status)}.Frame(call.ID), nil
}

// toEveryUsed sends a call that tidies up to each browser that the session has used.
func (r *Router) toEveryUsed(ctx context.Context, call *relay.Call) wire.Frame {
	r.await(ctx, func() []string { return r.choiceOf(call.Session).Used })
	var browsers []*connection
	var lines []string
	for _, id := range r.choiceOf(call.Session).Used {
		if c := r.connected[id]; c != nil {
			browsers = append(browsers, c)
		} else {
			lines = append(lines, fmt.Sprintf("%s is not connected, so nothing was tidied there.", r.describe(id)))
		}
	}
	r.mu.Unlock()

	merged := wire.Reply{OK: true, ResetTools: call.Method == tools.ContextReset}
	var tidied tools.Tidied
	for _, reply := range forwardToAll(ctx, call, browsers) {
		lines = append(lines, reply.Text)
		if !reply.OK {
			merged.OK, merged.Error = false, reply.Error
		}
		var part tools.Tidied
		if wire.ParseJSON(reply.Data, &part) == nil {
			tidied.Closed = append(tidied.Closed, part.Closed...)
			tidied.Kept = append(tidied.Kept, part.Kept...)
			tidied.Released = append(tidied.Released, part.Released...)
		}
	}
	if len(lines) == 0 {
		lines = []string{tools.NothingToTidy}
	}
	if merged.OK {
		r.forget(call)
	}
	merged.Text, merged.Data = strings.Join(slices.Compact(lines), "\n"), wire.JSON(tidied)
	return merged.Frame(call.ID)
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
			if b.Session != call.Session {
				continue
			}
			// The session's own browser ends with it.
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
