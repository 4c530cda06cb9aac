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
	Lifetime = 10 * time.Minute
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

// Hold is a call that waits for a person. Its exported fields do not change once it has been given to Guard.Hold.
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
	outcome  string // the guard's lock guards it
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
func (g *Store) Hold(h *Hold) (held *Hold, approved bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	identity, own := h.identity(), slices.DeleteFunc(slices.Clone(g.holds), func(other *Hold) bool { return other.Session != h.Session })
	for _, other := range own {
		if other.open() && other.Call.Tool == h.Call.Tool && other.identity() == identity && maps.Equal(other.Scene.Elements, h.Scene.Elements) {
			return other, other.outcome != ""
		}
	}
	if len(own) >= maxHolds {
		g.drop(own[0], Withdrawn)
	}
	h.Detail = h.MaskedDetail()
	h.ID, h.Time, h.answered = "c-"+strings.ToLower(rand.Text()[:6]), time.Now().UnixMilli(), make(chan struct{})
	h.expiry = time.AfterFunc(Lifetime, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.drop(h, Expired)
	})
	g.holds = append(g.holds, h)
	if g.host.Can(port.CanNotify) {
		g.port.Tell(port.OpAsk, port.Params{Key: h.ID, Value: string(wire.JSON(h.Request))})
	}
	g.changed()
	return h, false
}

// settle ends the question, unless it has ended. The lock must be held.
func (g *Store) settle(h *Hold, outcome string) {
	if h.outcome != "" {
		return
	}
	h.outcome = outcome
	close(h.answered)
	g.record(h.Request, outcome)
	if g.host.Can(port.CanNotify) {
		g.port.Tell(port.OpUnask, port.Params{Key: h.ID})
	}
	g.changed()
}

// drop forgets a hold. The lock must be held.
func (g *Store) drop(h *Hold, outcome string) {
	g.settle(h, outcome)
	h.expiry.Stop()
	g.holds = slices.DeleteFunc(g.holds, func(other *Hold) bool { return other == h })
}

func unknown(id string) error {
	return wire.Errorf(wire.NotFound, "No call is held as %s: it has run, been withdrawn or expired, or its tab has closed. If it is still wanted, make it again.", quote.String(id, 40))
}

func (g *Store) find(matches func(*Hold) bool) *Hold {
	g.mu.Lock()
	defer g.mu.Unlock()
	if i := slices.IndexFunc(g.holds, matches); i >= 0 {
		return g.holds[i]
	}
	return nil
}

// Find returns one of a session's held calls.
func (g *Store) Find(session, id string) (*Hold, error) {
	if h := g.find(func(h *Hold) bool { return h.ID == id && h.Session == session }); h != nil {
		return h, nil
	}
	return nil, unknown(id)
}

// Answer takes a person's answer. To allow a site also answers the other calls that waited only for that.
func (g *Store) Answer(answer port.Answer) error {
	h := g.find(func(h *Hold) bool { return h.ID == answer.ID && h.outcome == "" })
	always := answer.Answer == wire.AnswerAlways
	switch {
	case h == nil:
		return wire.Errorf(wire.NotFound, "That call is no longer waiting for an answer.")
	case always && !h.Always:
		return wire.Errorf(wire.InvalidArgument, "This rule asks every time, so the call can be allowed only once.")
	case always:
		if err := g.Change(Change{Allow: []string{h.Site}}); err != nil {
			return err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, other := range g.holds {
		if other == h || always && other.Always && policy.Covers(h.Site, other.Site) {
			g.settle(other, answer.Answer)
		}
	}
	return nil
}

// Take waits for the answer to a held call, and reports whether there is one. An approval can be taken once.
func (g *Store) Take(ctx context.Context, h *Hold, patience time.Duration) (approved bool, err error) {
	select {
	case <-h.answered:
	case <-time.After(patience):
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if h.outcome == "" {
		return false, nil
	}
	present := slices.Contains(g.holds, h)
	switch g.drop(h, Withdrawn); {
	case h.outcome == wire.AnswerDecline:
		return false, wire.Errorf(wire.Denied, "The user declined: %s. Do not try it again, or another way, unless they ask.", h.Wording)
	case h.outcome == Expired:
		return false, wire.Errorf(wire.Timeout, "Nobody answered within %.0f minutes, so the call was not run. Ask the user before you make it again.", Lifetime.Minutes())
	case !present:
		return false, unknown(h.ID)
	}
	return true, nil
}

// Withdraw drops a held call, answered or not.
func (g *Store) Withdraw(h *Hold) { g.withdrawAll(func(other *Hold) bool { return other == h }) }

// Forget drops the held calls of a session that has ended.
func (g *Store) Forget(session string) {
	g.withdrawAll(func(h *Hold) bool { return h.Session == session })
}

func (g *Store) withdrawAll(matches func(*Hold) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range slices.Clone(g.holds) {
		if matches(h) {
			g.drop(h, Withdrawn)
		}
	}
}
