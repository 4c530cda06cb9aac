package router

import (
	"context"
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
				Identity: known.Identity, Chosen: id == chosen, Warning: versionAdvice(c),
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
			if row.Warning != "" {
				lines[i] += ". " + row.Warning
			}
		} else {
			row.Problem = reply.Error.Message
			lines[i] += ": not ready. " + row.Problem
		}
	}
	return wire.Reply{OK: true, Text: strings.Join(lines, "\n"), Data: wire.JSON(status)}.Frame(call.ID), nil
}
