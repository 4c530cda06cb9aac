package gesture

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"pi-browser/core/action"
	"pi-browser/core/element/locator"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// A feed that has been scrolled to its end gets this long to begin to grow.
const feedPatience = 1500 * time.Millisecond

// ScrollUntil turns the wheel until a text shows, in steps of delta or else downwards by most of the pane.
func ScrollUntil(ctx context.Context, a *action.Actor, t *action.Target, delta probe.Point, text string) (string, error) {
	sideways := math.Abs(delta.X) > math.Abs(delta.Y)
	pane, at, err := wheelPoint(ctx, a, t, sideways)
	if err != nil {
		return "", err
	}
	stood := "It has not been scrolled."
	for last := (wheeling{}); ; {
		found, err := textWithin(ctx, pane, t != nil, text)
		switch {
		case err != nil:
			return "", err
		case found.Node != nil:
			return showFound(ctx, a, found)
		case time.Now().After(a.Deadline):
			return "", wire.Errorf(wire.Timeout, "%s has not shown yet. %s Call again to go on.", quote.String(text, 80), stood)
		case last.stuck():
			if grew, err := awaitMore(ctx, a, pane); err != nil {
				return "", err
			} else if !grew {
				return "", wire.Errorf(wire.NotFound, "%s did not show on the way to the end. "+
					"%s A delta of the other sign searches back.", quote.String(text, 80), stood)
			}
		}
		if last, err = wheel(ctx, a, at, step(delta, pane, last)); err != nil {
			return "", err
		}
		stood = last.String()
	}
}

// step is no longer than most of what shows, so that a virtual list draws every row on the way.
func step(delta probe.Point, pane action.Element, last wheeling) probe.Point {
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
func textWithin(ctx context.Context, pane action.Element, scoped bool, text string) (action.Element, error) {
	found, err := locator.ByText(text).Resolve(ctx, action.SearchableFrame{Frame: pane.Frame})
	if err != nil {
		return action.Element{}, action.ExplainDetached(pane, err)
	}
	scope := pane.Node
	for scope.Parent != nil && !scope.Is(dom.ScrollsX|dom.ScrollsY) {
		scope = scope.Parent
	}
	i := slices.IndexFunc(found.Nodes, func(n *dom.Node) bool {
		around := n.Doc.Element(scope.ID)
		return n.Is(dom.Seen) && (!scoped || around != nil && around.Contains(n))
	})
	if i < 0 {
		return action.Element{}, nil
	}
	return pane.With(found.Nodes[i]), nil
}

func showFound(ctx context.Context, a *action.Actor, e action.Element) (string, error) {
	if err := a.Begin(ctx, e.Frame); err != nil {
		return "", action.ExplainDetached(e, err)
	}
	return fmt.Sprintf("Scrolled to %s.", quote.String(e.SeenText(), 120)), action.ExplainDetached(e, e.Probe.Reveal(ctx, e.ID, "center"))
}

// awaitMore waits at the end of a pane for what a feed may be loading, and reports whether the page changed.
func awaitMore(ctx context.Context, a *action.Actor, pane action.Element) (bool, error) {
	before, err := pane.Probe.Reaction(ctx)
	if err != nil {
		return false, action.ExplainDetached(pane, err)
	}
	loading := func() bool { return len(a.Page.Work().Open) > 0 }
	if loading() {
		_, err := a.Page.Await(ctx, a.Deadline, func() bool { return !loading() })
		return true, err
	}
	after, err := pane.Probe.AwaitMeaningful(ctx, before.Meaningful, feedPatience)
	if err != nil || loading() || after.Meaningful != before.Meaningful {
		return true, action.ExplainDetached(pane, err)
	}
	return pane.Probe.ScrollsGrew(ctx)
}
