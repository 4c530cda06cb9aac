package action

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"pi-browser/core/element/locator"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// A feed that has been scrolled to its end gets this long to begin to grow.
const feedPatience = 1500 * time.Millisecond

// ScrollUntil turns the wheel until a text shows, in steps of delta or else downwards by most of the pane.
func (a *Actor) ScrollUntil(ctx context.Context, t *Target, delta probe.Point, text string) (string, error) {
	sideways := math.Abs(delta.X) > math.Abs(delta.Y)
	pane, at, err := a.wheelPoint(ctx, t, sideways)
	if err != nil {
		return "", err
	}
	stood := "It has not been scrolled."
	for last := (wheeling{}); ; {
		found, err := a.textWithin(ctx, pane, t != nil, text)
		switch {
		case err != nil:
			return "", err
		case found.Node != nil:
			return a.showFound(ctx, found)
		case time.Now().After(a.Deadline):
			return "", wire.Errorf(wire.Timeout, "%s has not shown yet. %s Call again to go on.", quote.String(text, 80), stood)
		case last.stuck():
			if grew, err := a.awaitMore(ctx, pane); err != nil {
				return "", err
			} else if !grew {
				return "", wire.Errorf(wire.NotFound, "%s did not show on the way to the end. %s A delta of the other sign searches back.", quote.String(text, 80), stood)
			}
		}
		if last, err = a.wheel(ctx, at, step(delta, pane, last)); err != nil {
			return "", err
		}
		stood = last.String()
	}
}

// step is no longer than most of what shows, so that a virtual list draws every row on the way.
func step(delta probe.Point, pane Element, last wheeling) probe.Point {
	const share = 0.85
	view := pane.Box.Intersect(pane.Doc.Viewport)
	if view.Empty() || pane.Tag == "html" || pane.Tag == "body" {
		view = pane.Doc.Viewport
	}
	width, height := float64(view.W), float64(view.H)
	if len(last.after) > 0 { // the target may be a row, or the content of the pane
		width, height = float64(last.after[0].Width), float64(last.after[0].Height)
	}
	if math.Abs(delta.X) > math.Abs(delta.Y) {
		return probe.Point{X: math.Copysign(math.Ceil(width*share), delta.X)}
	}
	return probe.Point{Y: math.Copysign(math.Ceil(height*share), delta.Y)}
}

// textWithin finds the first visible element with the text: in the pane's frame or, if scoped, in the pane that the wheel moves.
func (a *Actor) textWithin(ctx context.Context, pane Element, scoped bool, text string) (Element, error) {
	found, err := locator.ByText(text).Resolve(ctx, searchable{pane.Frame})
	if err != nil {
		return Element{}, lost(pane, err)
	}
	scope := pane.Node
	for around := pane.Node; around != nil; around = around.Parent {
		if around.Is(dom.ScrollsX|dom.ScrollsY) || around.Parent == nil {
			scope = around
			break
		}
	}
	i := slices.IndexFunc(found.Nodes, func(n *dom.Node) bool {
		around := n.Doc.Element(scope.ID)
		return n.Is(dom.Seen) && (!scoped || around != nil && around.Contains(n))
	})
	if i < 0 {
		return Element{}, nil
	}
	return pane.with(found.Nodes[i]), nil
}

func (a *Actor) showFound(ctx context.Context, e Element) (string, error) {
	err := a.Begin(ctx, e.Frame)
	if err == nil {
		err = e.Probe.Reveal(ctx, e.ID, "center")
	}
	return fmt.Sprintf("Scrolled to %s.", quote.String(e.SeenText(), 120)), lost(e, err)
}

// awaitMore waits at the end of a pane for what a feed may be loading, and reports whether the page changed.
func (a *Actor) awaitMore(ctx context.Context, pane Element) (bool, error) {
	before, err := pane.Probe.Reaction(ctx)
	if err != nil {
		return false, lost(pane, err)
	}
	loading := func(work page.Work) bool { return len(work.Open) > 0 }
	if loading(a.Page.Work()) {
		_, err := a.Page.Await(ctx, a.Deadline, func() bool { return !loading(a.Page.Work()) })
		return true, err
	}
	after, err := pane.Probe.AwaitMeaningful(ctx, before.Meaningful, feedPatience)
	if err != nil || loading(a.Page.Work()) || after.Meaningful != before.Meaningful {
		return true, lost(pane, err)
	}
	return pane.Probe.ScrollsGrew(ctx)
}
