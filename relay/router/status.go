package router

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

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
	Warning              string `json:"warning,omitempty"`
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

func (r *Router) status(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	if named := cmp.Or(call.Routing().Browser, call.Browser); named != "" {
		if _, err := r.choose(ctx, call.Session, named, true); err != nil {
			return wire.Frame{}, err
		}
	}
	r.mu.Lock()
	r.await(ctx, func() []string { return r.expected(call.Session, "") })
	status := Status{Session: call.Session}
	var browsers []*connection
	var lines []string
	chosen := r.session(call.Session).Chosen
	for _, id := range r.visible(call.Session) {
		if c := r.connected[id]; c != nil {
			known := r.record.Browsers[id]
			browsers, lines = append(browsers, c), append(lines, r.describe(id))
			status.Browsers = append(status.Browsers, BrowserStatus{
				Identity: known.Identity, Chosen: id == chosen, Warning: r.versionAdvice(c),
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
		if reply.Failed(wire.InvalidArgument) { // the call is at fault, not the browser
			return reply.Frame(call.ID), nil
		}
		row := &status.Browsers[i]
		if row.Chosen {
			lines[i] += ", chosen"
		}
		if !reply.OK {
			row.Problem = reply.Error.Message
			lines[i] += ": not ready. " + row.Problem
			continue
		}
		row.Ready = true
		lines[i] += ": " + reply.Text
		if row.Warning != "" {
			lines[i] += ". " + row.Warning
		}
	}
	return wire.Reply{OK: true, Text: strings.Join(lines, "\n"), Data: wire.JSON(status)}.Frame(call.ID), nil
}

// MethodList lists the sessions and tabs of every browser. Unlike a tool, it does not count as using one, so it chooses none.
const MethodList = "relay.survey"

// Listing is one browser's part of the data of MethodList.
type Listing struct {
	wire.Identity
	Chosen   bool           `json:"chosen"`
	Problem  string         `json:"problem,omitempty"` // why it could not be asked
	Sessions []wire.RawJSON `json:"sessions"`
	Tabs     []wire.Tab     `json:"tabs"` // none, if the browser is another session's own
}

// list answers MethodList. The reply's text says why the session has no browser, if so.
func (r *Router) list(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	r.mu.Lock()
	r.await(ctx, func() []string {
		return append(r.expected(call.Session, call.Browser), slices.Collect(maps.Keys(r.record.Browsers))...)
	})
	ids := slices.Sorted(maps.Keys(r.connected))
	if call.Browser != "" {
		ids = r.onlyConnected(r.candidates(call.Session, call.Browser))
	}
	found, browsers := make([]Listing, len(ids)), make([]*connection, len(ids))
	for i, id := range ids {
		found[i], browsers[i] = Listing{Identity: r.record.Browsers[id].Identity, Chosen: id == r.session(call.Session).Chosen}, r.connected[id]
	}
	visible := r.visible(call.Session)
	usable := func(b Listing) bool { return b.BrowserID == call.Browser || slices.Contains(visible, b.BrowserID) }
	absent := r.noBrowser(call.Session, call.Browser)
	r.mu.Unlock()
	if call.Browser != "" && len(ids) == 0 {
		return wire.Frame{}, absent
	}

	limited, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	call.Method, call.Body = wire.ToolSession, wire.RawJSON(`{"action":"list"}`)
	for i, reply := range forwardToAll(limited, call, browsers) {
		if !reply.OK {
			found[i].Problem = reply.Error.Message
		} else if err := wire.ParseJSON(reply.Data, &found[i]); err != nil {
			found[i].Problem = err.Error()
		}
		if !usable(found[i]) {
			found[i].Tabs = nil
		}
	}
	merged := wire.Reply{OK: true, Data: wire.JSON(found)}
	if !slices.ContainsFunc(found, usable) {
		merged.Text = absent.Error()
	}
	return merged.Frame(call.ID), ctx.Err()
}
