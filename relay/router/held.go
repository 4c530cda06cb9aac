package router

import (
	"maps"
	"time"

	"pi-browser/core/policy/approval"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay"
)

// heldCall is a call that a core has held. Confirming it must reach that core, and may use the files that it named.
type heldCall struct {
	call    wire.Frame
	browser string
	since   time.Time
}

// recallHeld makes a call that concerns a held one stand for it, and returns its browser.
func (r *Router) recallHeld(call *relay.Call) (browser string) {
	var about struct {
		ID string `json:"id"`
	}
	if call.Method != tools.Confirm && call.Method != wire.Answer || wire.ParseJSON(call.Body, &about) != nil {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if held, ok := r.held[about.ID]; ok && held.call.Session == call.Session {
		call.For, browser = &held.call, held.browser
	}
	return browser
}

// noteHeld remembers a call if its reply says that it is held.
func (r *Router) noteHeld(call *relay.Call, browser string, reply wire.Frame) {
	if !wire.IsFailure(reply) {
		return
	}
	if id := reply.Reply().Error.ID; id != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		maps.DeleteFunc(r.held, func(_ string, held heldCall) bool { return time.Since(held.since) > approval.Lifetime })
		r.held[id] = heldCall{call.Naming(), browser, time.Now()}
	}
}
