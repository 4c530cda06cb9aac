package router

import (
	"slices"
	"time"

	"pi-browser/core/policy"
	"pi-browser/relay"
)

// carryPolicy gives a call its session's latest action policy, so that it also holds in a browser that the session turns to later.
func (r *Router) carryPolicy(call *relay.Call) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch kept := r.choiceOf(call.Session).Policy; {
	case len(call.Policy) == 0:
		call.Policy = kept
	case !slices.Equal(call.Policy, kept):
		if _, err := policy.ParseFile(call.Policy); err != nil {
			return err
		}
		s := r.entryOf(call.Session)
		s.Policy, s.Changed = call.Policy, time.Now()
		r.save()
	}
	return nil
}
