// Package action works a page as a careful person would: it finds exactly one element,
// waits until that can be used, sends real input, and checks what came of it.
//
// An action has three stages, and click.go shows them best. Prepare finds the element, aims at it and arms the page; input sends the events;
// finish asks what came of them, waits for the work that they started, and reads the page. For a ref, each is one round trip.
package action

import (
	"context"
	"errors"
	"time"

	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// ErrNewDocument means that the tab loaded another document before the action could be carried out.
var ErrNewDocument = errors.New("the tab shows another document")

// Actor serves one call on one page. It is not safe for concurrent use.
type Actor struct {
	Page     *page.Page
	Refs     *refs.Table
	Give     snapshot.Giver
	Mac      bool
	Deadline time.Time // until when it waits for elements
	// NewTabKeys returns the modifiers with which a link's new tab disturbs the user least, and whether the browser must not open it.
	NewTabKeys func() (keys []string, holdBack bool)
	// Document, if set, is the only document that may be acted on.
	Document string
	// ReadsPage says that the caller reads the page after the action, so that may be done along with the action's last request.
	ReadsPage bool
	// Found is the latest element that a target has meant.
	Found *dom.Node
	// OnFound, if set, is told each element that a target means, before any input goes there. For keys without a target, that is "".
	// It reports whether it has taken a round trip.
	OnFound func(ctx context.Context, target string, e Element) (tookTime bool)
	// OnIdle, if set, is told when all input has been taken in, and the page is given time to react. It must not wait.
	OnIdle func()

	// Gate is nil where there are no rules.
	Gate Gate
	// Withheld lists the sites whose frames the latest ReadAll has left out.
	Withheld []string

	action        *action
	ahead         *prefetch // for the step that comes next
	armed         *arming
	stopExpecting func() // ends Page.ExpectInput

	hoveredScope bool
	// The kinds of input that have been sent.
	sentText, sentKeys, sentMouse bool
}

// Obstacle is a failure that may pass. Explaining it can be dear, so that is left until the time is up.
type Obstacle struct {
	Explain func(ctx context.Context) error
	// urgent says that something has been done about it, so that one more attempt is due at once.
	urgent bool
}

func (Obstacle) Error() string { return "the element is not ready" }

// Urgent returns the obstacle, to be tried again at once.
func (o Obstacle) Urgent() Obstacle {
	o.urgent = true
	return o
}

// NotReady returns an obstacle whose explanation is known already.
func NotReady(code wire.Code, format string, args ...any) Obstacle {
	return Obstacle{Explain: func(context.Context) error { return wire.Errorf(code, format, args...) }}
}

// IsTransient reports whether err comes of a page that changed during the attempt.
func IsTransient(err error) bool {
	return errors.Is(err, probe.ErrGone) || errors.Is(err, probe.ErrDetached) || errors.Is(err, page.ErrNoBox)
}

// Retry repeats attempt while it meets an obstacle or a changing page, up to the deadline.
func (a *Actor) Retry(ctx context.Context, attempt func() error) error {
	const firstPause, longestPause, graceAttempts = 10 * time.Millisecond, 120 * time.Millisecond, 10
	for pause, attempts := firstPause, 1; ; attempts++ {
		if a.Document != "" && a.Page.Loading().Document != a.Document {
			return ErrNewDocument
		}
		began := time.Now()
		err := attempt()
		hindered, waiting := errors.AsType[Obstacle](err)
		if !waiting && !IsTransient(err) {
			return err
		}
		trace.Note(ctx, "not ready: trying again")
		late := !time.Now().Before(a.Deadline)
		switch {
		case hindered.urgent && attempts < graceAttempts:
			continue
		case late && waiting:
			return hindered.Explain(ctx)
		case late && attempts >= graceAttempts:
			return wire.Errorf(wire.NotActionable, "The page kept replacing the element, so it could not be used. Wait for the page to settle, and try again.")
		}
		// A large page is read less often, so that it has time for itself.
		pause = min(pause*2, longestPause)
		if err := a.Sleep(ctx, max(firstPause, min(max(pause, time.Since(began)/2), time.Until(a.Deadline)))); err != nil {
			return err
		}
	}
}

// Sleep fails at once if the page ends or a dialog opens.
func (a *Actor) Sleep(ctx context.Context, d time.Duration) error {
	_, err := a.Page.Await(ctx, time.Now().Add(d), func() bool { return false })
	return err
}

// Until repeats check until it holds. When the time is up, the error is TIMEOUT with what explain then returns.
func (a *Actor) Until(ctx context.Context, check func() (bool, error), explain func() string) error {
	return a.Retry(ctx, func() error {
		if holds, err := check(); holds || err != nil {
			return err
		}
		return Obstacle{Explain: func(context.Context) error { return wire.Errorf(wire.Timeout, "%s", explain()) }}
	})
}

// RetryBriefly is Retry with a second to spare, for a page that applies input a little later.
func (a *Actor) RetryBriefly(ctx context.Context, attempt func() error) error {
	deadline := a.Deadline
	defer func() { a.Deadline = deadline }()
	a.Deadline = time.Now().Add(time.Second)
	return a.Retry(ctx, attempt)
}
