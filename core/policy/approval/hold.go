package approval

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	// Lifetime is how long a held call waits for its answer and its confirmation.
	Lifetime = wire.HoldLifetime
	// An agent that leaves more calls than this held is in a loop, and its oldest makes way.
	maxHolds = 20
)

// Call is a tool with its arguments.
type Call struct {
	Tool string       `json:"tool"`
	Args wire.RawJSON `json:"args"`
}

// Question is a finding, with the state of the element that it is about, if it is about one.
type Question struct {
	policy.Finding
	Element string
}

// Scene is what a held call was about to work on. It may run only while that is the same.
type Scene struct {
	Document, URL string
	Elements      map[string]string // by target
}

// Hold is a call that waits for a person. Its exported fields do not change once it has been given to Store.Hold.
type Hold struct {
	Request
	Call      Call
	Scene     Scene
	Questions []Question
	// Granted are the questions that were approved for the same call before it ran into these.
	Granted []Question
	// Current says that the call meant Tab without naming it.
	Current bool
	// Wording is the request in English.
	Wording string

	answered chan struct{}
	expiry   *time.Timer
	outcome  string // protected by the store's lock
}

// Managed reports whether the organisation asks.
func (h *Hold) Managed() bool {
	return slices.ContainsFunc(h.Questions, func(q Question) bool { return q.Source == policy.ByOrganisation })
}

func (h *Hold) open() bool {
	return h.outcome == "" || h.outcome == wire.AnswerOnce || h.outcome == wire.AnswerAlways
}

func (h *Hold) identity() string {
	return string(wire.JSON([]any{h.Session, h.Tab, h.Call, h.Scene.Document, h.Scene.URL, h.Questions}))
}

// Hold asks about a call. For one that is held already it returns that hold, and whether it has been approved.
func (s *Store) Hold(h *Hold) (held *Hold, approved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	identity, own := h.identity(), slices.DeleteFunc(slices.Clone(s.holds), func(other *Hold) bool { return other.Session != h.Session })
	for _, other := range own {
		if other.open() && other.Call.Tool == h.Call.Tool && other.identity() == identity && maps.Equal(other.Scene.Elements, h.Scene.Elements) {
			return other, other.outcome != ""
		}
	}
	if len(own) >= maxHolds {
		s.drop(own[0], Withdrawn)
	}
	h.Detail = h.MaskedDetail()
	h.ID, h.Time, h.answered = "c-"+strings.ToLower(rand.Text()[:6]), time.Now().UnixMilli(), make(chan struct{})
	h.expiry = time.AfterFunc(Lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(h, Expired)
	})
	s.holds = append(s.holds, h)
	if s.host.Can(port.CanNotify) {
		s.port.Tell(port.OpAsk, port.Params{Key: h.ID, Value: string(wire.JSON(h.readable()))})
	}
	s.changed()
	return h, false
}

// settle records a hold's outcome, unless it has one. The lock must be held.
func (s *Store) settle(h *Hold, outcome string) {
	if h.outcome != "" {
		return
	}
	h.outcome = outcome
	close(h.answered)
	s.record(h.Request, outcome)
	if s.host.Can(port.CanNotify) {
		s.port.Tell(port.OpUnask, port.Params{Key: h.ID})
	}
	s.changed()
}

// drop forgets a hold. The lock must be held.
func (s *Store) drop(h *Hold, outcome string) {
	s.settle(h, outcome)
	h.expiry.Stop()
	s.holds = slices.DeleteFunc(s.holds, func(other *Hold) bool { return other == h })
}

func unknown(id string) error {
	return wire.Errorf(wire.NotFound, "No call is held as %s: it has run, been withdrawn or expired, or its tab is gone. "+
		"If it is still wanted, make it again.", quote.String(id, 40))
}

func (s *Store) find(matches func(*Hold) bool) *Hold {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.holds, matches); i >= 0 {
		return s.holds[i]
	}
	return nil
}

// Find returns one of a session's held calls.
func (s *Store) Find(session, id string) (*Hold, error) {
	if h := s.find(func(h *Hold) bool { return h.ID == id && h.Session == session }); h != nil {
		return h, nil
	}
	return nil, unknown(id)
}

// Answer takes a person's answer. To allow a site also answers the other calls that waited only for that.
func (s *Store) Answer(answer port.Answer) error {
	h := s.find(func(h *Hold) bool { return h.ID == answer.ID && h.outcome == "" })
	always := answer.Answer == wire.AnswerAlways
	switch {
	case h == nil:
		return wire.Errorf(wire.NotFound, "That call is no longer waiting for an answer.")
	case !always && answer.Answer != wire.AnswerOnce && answer.Answer != wire.AnswerDecline:
		return wire.Errorf(wire.InvalidArgument, "%q is no answer.", answer.Answer)
	case always && !h.Always:
		return wire.Errorf(wire.InvalidArgument, "This rule asks every time, so the call can be allowed only once.")
	case always:
		if err := s.Change(Change{Allow: []string{h.Site}}); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range s.holds {
		if other == h || always && other.Always && policy.Covers(h.Site, other.Site) {
			s.settle(other, answer.Answer)
		}
	}
	return nil
}

// Take waits for the answer to a held call, and reports whether there is one.
// An approval can be taken once, and is kept for later if mayRun fails.
func (s *Store) Take(ctx context.Context, h *Hold, patience time.Duration, mayRun func() error) (approved bool, err error) {
	select {
	case <-h.answered:
	case <-time.After(patience):
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	obstacle := mayRun()
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.outcome == "" {
		return false, nil
	}
	present := slices.Contains(s.holds, h)
	if present && h.open() && obstacle != nil {
		return false, obstacle
	}
	s.drop(h, Withdrawn)
	switch {
	case h.outcome == wire.AnswerDecline:
		return false, wire.Errorf(wire.Denied, "The user declined: %s. Do not try it again, or another way, unless they ask.", h.Wording)
	case h.outcome == Expired:
		return false, wire.Errorf(wire.Timeout, "Nobody answered within %.0f minutes, so the call was not run. "+
			"Ask the user before you make it again.", Lifetime.Minutes())
	case !present:
		return false, unknown(h.ID)
	}
	return true, nil
}

// Withdraw drops a held call, answered or not.
func (s *Store) Withdraw(h *Hold) { s.withdrawAll(func(other *Hold) bool { return other == h }) }

// Forget drops the held calls of a session that has ended.
func (s *Store) Forget(session string) {
	s.withdrawAll(func(h *Hold) bool { return h.Session == session })
}

// ForgetClosed drops the calls that are held for a tab that has closed.
func (s *Store) ForgetClosed(tab int) { s.withdrawAll(func(h *Hold) bool { return h.Tab == tab }) }

// ForgetLost drops a session's held calls for tabs that are no longer its own.
func (s *Store) ForgetLost(session string, tabs ...int) {
	s.withdrawAll(func(h *Hold) bool { return h.Session == session && slices.Contains(tabs, h.Tab) })
}

func (s *Store) withdrawAll(matches func(*Hold) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, h := range slices.Clone(s.holds) {
		if matches(h) {
			s.drop(h, Withdrawn)
		}
	}
}

// IsEmpty reports whether no call is held, answered or not.
func (s *Store) IsEmpty() bool { return s.find(func(*Hold) bool { return true }) == nil }
