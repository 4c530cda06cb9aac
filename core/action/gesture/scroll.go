package gesture

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/wording"
)

// Scroll turns the wheel over the target's element or, with a nil target, over the page's main pane, and says what moved.
// With no delta it brings the element into view, or goes down most of a screen.
func Scroll(ctx context.Context, a *action.Actor, t *action.Target, delta probe.Point) (string, error) {
	if t != nil && delta == (probe.Point{}) {
		e, err := Reveal(ctx, a, *t, "center")
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Scrolled %s into view.", e), nil
	}
	e, at, err := wheelPoint(ctx, a, t, math.Abs(delta.X) > math.Abs(delta.Y))
	if err != nil {
		return "", err
	}
	if delta == (probe.Point{}) {
		screen, err := a.Page.Screen(ctx)
		if err != nil {
			return "", err
		}
		delta.Y = math.Round(0.8 * min(float64(e.Doc.Viewport.H), cmp.Or(screen.Height, math.Inf(1))))
	}
	return Wheel(ctx, a, at, delta)
}

// wheelPoint finds where to turn the wheel in order to scroll the target's element or, with a nil target, the page's main pane.
func wheelPoint(ctx context.Context, a *action.Actor, t *action.Target, sideways bool) (e action.Element, at probe.Point, err error) {
	err = a.Retry(ctx, func() error {
		if e, err = scroller(ctx, a, t, sideways); err != nil {
			return err
		}
		point, err := e.Probe.WheelPoint(ctx, e.ID, sideways)
		if err != nil {
			return err
		}
		if point != nil && e.Frame.IsTop() {
			at = *point
			return nil
		}
		at, err = a.PointOn(ctx, e)
		return err
	})
	return e, at, err
}

func scroller(ctx context.Context, a *action.Actor, t *action.Target, sideways bool) (action.Element, error) {
	if t != nil {
		return a.FindOne(ctx, *t)
	}
	main := a.Page.Main()
	p, err := main.Probe(ctx)
	if err != nil {
		return action.Element{}, err
	}
	id, err := p.MainScroller(ctx, sideways)
	if err != nil {
		return action.Element{}, err
	}
	return action.ElementOf(ctx, main, id)
}

// Reveal scrolls the target's element into view, and returns it as it then lies.
func Reveal(ctx context.Context, a *action.Actor, t action.Target, where string) (action.Element, error) {
	return a.WaitFor(ctx, t, func(e *action.Element) (err error) {
		if !action.TakesRoom(e.Node) {
			return action.Hidden(*e)
		}
		if err := a.Begin(ctx, e.Frame); err != nil {
			return err
		}
		if err := e.Probe.Reveal(ctx, e.ID, where); err != nil {
			return err
		}
		if err := a.AwaitPaint(ctx); err != nil {
			return err
		}
		*e, err = e.Reread(ctx)
		return err
	})
}

// Wheel turns the wheel at a point of the viewport, and says what moved.
func Wheel(ctx context.Context, a *action.Actor, at, delta probe.Point) (string, error) {
	turned, err := wheel(ctx, a, at, delta)
	return turned.String(), err
}

// wheeling is where the scrollers under the pointer stood before and after a turn of the wheel.
type wheeling struct {
	before, after []probe.Scroll
	frame         *page.Frame // nil if the page could not be asked afterwards
	changed       bool        // the page changed, as it does if its own script scrolls
}

func wheel(ctx context.Context, a *action.Actor, at, delta probe.Point) (wheeling, error) {
	e, local, err := a.BeginAtPoint(ctx, at, 0)
	if err != nil {
		return wheeling{}, err
	}
	before, err := e.Probe.WatchScrolls(ctx, local)
	if err != nil {
		return wheeling{}, action.ExplainDetached(e, err)
	}
	if _, err := a.SendMouse(ctx, action.MoveTo(at, 0), action.MouseEvent{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: delta.X, DeltaY: delta.Y}); err != nil {
		return wheeling{}, action.ExplainDetached(e, err)
	}
	after, err := e.Probe.ScrollsAtRest(ctx)
	if err != nil {
		return wheeling{}, action.UnlessInterrupted(err)
	}
	return wheeling{before, after.Scrolls, e.Frame, after.Changed}, nil
}

func (w wheeling) stuck() bool {
	return w.frame != nil && !w.changed && slices.Equal(w.before, w.after)
}

// String says what moved, for a reply.
func (w wheeling) String() string {
	before, after, frame := w.before, w.after, w.frame
	if frame == nil {
		return "Turned the wheel."
	}
	for i, now := range after {
		var moves []string
		for _, axis := range []struct {
			name          string
			was, now, end int
		}{{"x", before[i].X, now.X, now.MaxX}, {"y", before[i].Y, now.Y, now.MaxY}} {
			if axis.was != axis.now {
				moves = append(moves, fmt.Sprintf("from %s=%d to %d of %d", axis.name, axis.was, axis.now, axis.end))
			}
		}
		what := "pane"
		if now.Page {
			what = wording.Either(frame.IsTop(), "page", "frame")
		}
		if len(moves) > 0 {
			return fmt.Sprintf("Scrolled the %s %s.", what, strings.Join(moves, " and "))
		}
	}
	if len(after) == 0 {
		return "Turned the wheel, but nothing there scrolls."
	}
	return fmt.Sprintf("Turned the wheel, but nothing scrolled: it stands at x=%d of %d, y=%d of %d.", after[0].X, after[0].MaxX, after[0].Y, after[0].MaxY)
}
