package router

import (
	"context"
	"slices"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

// A browser that stays shut has no tabs of ours left, so what it missed long ago need not pile up.
const maxMissed = 200

// missedCall is tidying, or a decision of the user's, that a browser gets when it is back.
type missedCall struct {
	Session string `json:"session"`
	Client  string `json:"client"`
	Method  string `json:"method"`
}

// again returns what may be sent in place of a method that has perhaps been carried out. Only a turn's end must not happen twice: it ages marks.
func again(method string) string {
	if method == wire.TurnEnd {
		return tools.Cleanup
	}
	return method
}

// miss keeps a call for a browser. Several turn ends count as one, since the session could not renew its marks. The lock must be held.
func (r *Router) miss(browserID string, call missedCall) {
	known := r.record.Browsers[browserID]
	if known == nil || known.Session != "" || known.Attached { // such a browser's ledger ends with its host
		return
	}
	if c := r.connected[browserID]; c != nil && !c.Gone() {
		return // it is back already, and the session may have begun another turn there
	}
	known.Missed = append(slices.DeleteFunc(known.Missed, func(m *missedCall) bool { return *m == call }), &call)
	known.Missed = known.Missed[max(0, len(known.Missed)-maxMissed):]
	r.save()
}

// deliverMissed sends a browser what it missed, ahead of any other call. The lock must be held.
func (r *Router) deliverMissed(known *knownBrowser, c *connection) {
	if mismatch(c) != nil {
		return
	}
	for _, missed := range known.Missed {
		await := c.Forward(context.Background(), ownCall(wire.Envelope{Session: missed.Session, Client: missed.Client}, missed.Method))
		missed.Method = again(missed.Method)
		go func() {
			if reply := await().Reply(); reply.OK || reply.Error.Code != wire.OutcomeUnknown {
				r.mu.Lock()
				defer r.mu.Unlock()
				known.Missed = slices.DeleteFunc(known.Missed, func(m *missedCall) bool { return m == missed })
				r.save()
			}
		}()
	}
}
