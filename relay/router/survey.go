package router

import (
	"context"
	"maps"
	"slices"

	"pi-browser/core/session"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

// MethodSurvey lists the sessions and tabs of every browser. Unlike a tool, it does not count as using one, so it chooses none.
const MethodSurvey = "relay.survey"

// Surveyed is one browser's part of the data of a survey.
type Surveyed struct {
	wire.Identity
	Chosen   bool              `json:"chosen"`
	Problem  string            `json:"problem,omitempty"` // why it could not be asked
	Sessions []session.Summary `json:"sessions"`
	Tabs     []wire.Tab        `json:"tabs"` // none, if the browser is another session's own
}

// survey's text says why the session has no browser, if so.
func (r *Router) survey(ctx context.Context, call *relay.Call) (wire.Frame, error) {
	r.await(ctx, func() []string {
		return append(r.expected(call.Session, call.Browser), slices.Collect(maps.Keys(r.record.Browsers))...)
	})
	ids := slices.Sorted(maps.Keys(r.connected))
	if call.Browser != "" {
		ids = slices.DeleteFunc(r.candidates(call.Session, call.Browser), func(id string) bool { return r.connected[id] == nil })
	}
	found, browsers := make([]Surveyed, len(ids)), make([]*connection, len(ids))
	for i, id := range ids {
		found[i], browsers[i] = Surveyed{Identity: r.record.Browsers[id].Identity, Chosen: id == r.choiceOf(call.Session).Chosen}, r.connected[id]
	}
	visible := r.visible(call.Session)
	usable := func(b Surveyed) bool { return b.BrowserID == call.Browser || slices.Contains(visible, b.BrowserID) }
	absent := r.noBrowser(call.Session, call.Browser)
	r.mu.Unlock()
	if call.Browser != "" && len(ids) == 0 {
		return wire.Frame{}, absent
	}

	limited, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	call.Method, call.Body = "browser_session", wire.RawJSON(`{"action":"list"}`)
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
