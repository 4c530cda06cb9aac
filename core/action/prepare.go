package action

import (
	"context"
	"errors"

	"pi-browser/core/page/probe"
	"pi-browser/core/trace"
)

// Actionability says what an element must be before input goes to it, besides visible and within the pointer's reach.
type Actionability struct {
	Enabled bool
	Stable  bool // at rest
	// Accept may refuse the element, or put another in its place. It may be nil.
	Accept func(*Element) error
	// Passable reports whether an element that covers it is no hindrance. It may be nil.
	Passable func(element, cover Element) bool
}

// preparation is the first stage of an action: it finds the element, and a point that hits it. It may take many attempts.
type preparation struct {
	*Actor
	Actionability
	target Target

	found     Element // by the latest attempt
	scrolls   int
	uncovered bool        // hovering has been tried, to make the element show
	point     probe.Point // in the page's viewport
}

// Prepare waits until the target's element is actionable, and returns it with a point of the page's viewport that hits it.
func (a *Actor) Prepare(ctx context.Context, t Target, need Actionability) (e Element, at probe.Point, err error) {
	p := &preparation{Actor: a, Actionability: need, target: t}
	err = a.Retry(ctx, func() error {
		e, err = p.attempt(ctx, aimOnly)
		return err
	})
	return e, p.point, err
}

// PointOn is one attempt to find a point that hits an element.
func (a *Actor) PointOn(ctx context.Context, e Element) (probe.Point, error) {
	p := &preparation{Actor: a}
	err := p.aim(ctx, e)
	if errors.Is(err, errChanged) {
		err = nil
	}
	return p.point, err
}

var errChanged = errors.New("the element was hit, but the page changed after it was chosen")

// attempt fails with an obstacle if a later one may succeed. For a ref it takes one round trip, which also fetches what extent says.
func (p *preparation) attempt(ctx context.Context, extent prefetchExtent) (e Element, err error) {
	trace.Step(ctx, "preparing the action")
	t := p.target
	t.prefetch, t.stable = extent, p.Stable
	if p.found, err = p.findAgain(ctx, t, p.found); err != nil {
		return Element{}, err
	}
	e = p.found
	if p.Accept != nil {
		if err := p.Accept(&e); err != nil {
			return e, err
		}
	}
	if err := p.aim(ctx, e); !errors.Is(err, errChanged) {
		return e, err
	}
	// The change may have put another record in the same node, or disabled it.
	again, err := p.FindOne(ctx, p.target)
	if err == nil && (again.ID != p.found.ID || again.Frame != e.Frame || p.Enabled && disabled(again.Node)) {
		return e, probe.ErrDetached
	}
	return e, err
}

// aim finds a point that hits the element through every frame, and scrolls if there is none.
func (p *preparation) aim(ctx context.Context, e Element) error {
	pressed := e.With(surface(e.Node))
	if !TakesRoom(pressed.Node) {
		return p.uncover(ctx, e, Hidden(e))
	}
	if p.Enabled && disabled(e.Node) {
		return Unusable(e, "disabled. Something else on the page has to be done first.")
	}
	aim, err := p.aimInFrame(ctx, e, pressed)
	if err != nil {
		return err
	}
	if err := p.follow(ctx, e, pressed, aim, p.Stable); err != nil {
		return err
	}
	if aim.Changes != e.Doc.Changes {
		return errChanged
	}
	return nil
}

// aimInFrame aims within the element's own frame, once that has been drawn.
func (p *preparation) aimInFrame(ctx context.Context, e, pressed Element) (probe.Aim, error) {
	if aim := e.takeAim(pressed.ID, p.Stable); aim != nil {
		return *aim, nil
	}
	if !e.Frame.IsTop() {
		if err := p.Page.Main().Painted(ctx); err != nil {
			return probe.Aim{}, err
		}
		// A frame that is out of view draws nothing, so it is scrolled in before its paint is awaited.
		aim, err := e.Probe.Aim(ctx, pressed.ID, false)
		if err != nil {
			return probe.Aim{}, err
		}
		if err := p.follow(ctx, e, pressed, aim, false); err != nil {
			return probe.Aim{}, err
		}
	}
	var aim *probe.Aim
	if err := e.Probe.Ask(ctx, probe.FirstPaint(), probe.Aiming(&aim, pressed.ID, p.Stable)); err != nil {
		return probe.Aim{}, err
	}
	return *aim, nil
}
