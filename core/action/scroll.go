package action

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
)

// Scroll turns the wheel over the target's element or, with a nil target, over the page's main pane, and says what moved.
// With no delta it brings the element into view, or goes down most of a screen.
func (a *Actor) Scroll(ctx context.Context, t *Target, delta probe.Point) (string, error) {
	if t != nil && delta == (probe.Point{}) {
		return a.bringIntoView(ctx, *t)
	}
	e, at, err := a.wheelPoint(ctx, t, math.Abs(delta.X) > math.Abs(delta.Y))
	if err != nil {
		return "", err
	}
	if delta == (probe.Point{}) {
		delta.Y = math.Round(0.8 * float64(e.Doc.Viewport.H))
	}
	return a.Wheel(ctx, at, delta)
}

// wheelPoint finds where to turn the wheel in order to scroll the target's element or, with a nil target, the page's main pane.
func (a *Actor) wheelPoint(ctx context.Context, t *Target, sideways bool) (e Element, at probe.Point, err error) {
	err = a.Retry(ctx, func() error {
		if e, err = a.scroller(ctx, t, sideways); err != nil {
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

func (a *Actor) scroller(ctx context.Context, t *Target, sideways bool) (Element, error) {
	if t != nil {
		return a.one(ctx, *t)
	}
	main := a.Page.Main()
	p, err := main.Probe(ctx)
	if err != nil {
		return Element{}, err
	}
	id, err := p.MainScroller(ctx, sideways)
	if err != nil {
		return Element{}, err
	}
	return elementOf(ctx, main, id)
}

func (a *Actor) bringIntoView(ctx context.Context, t Target) (string, error) {
	e, err := a.Reveal(ctx, t, "center")
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Scrolled %s into view.", e), nil
}

// Reveal scrolls the target's element into view, and returns it as it then lies.
func (a *Actor) Reveal(ctx context.Context, t Target, where string) (Element, error) {
	return a.ready(ctx, t, func(e *Element) (err error) {
		if !occupies(e.Node) {
			return hidden(*e)
		}
		if err = a.Begin(ctx, e.Frame); err == nil {
			err = e.Probe.Reveal(ctx, e.ID, where)
		}
		if err == nil {
			err = a.drawn(ctx)
		}
		if err == nil {
			*e, err = e.reread(ctx)
		}
		return err
	})
}

// Wheel turns the wheel at a point of the viewport, and says what moved.
func (a *Actor) Wheel(ctx context.Context, at, delta probe.Point) (string, error) {
	turned, err := a.wheel(ctx, at, delta)
	return turned.String(), err
}

// wheeling is where the scrollers under the pointer stood before and after a turn of the wheel.
type wheeling struct {
	before, after []probe.Scroll
	frame         *page.Frame // nil if the page could not be asked afterwards
	changed       bool        // the page changed, as it does if its own script scrolls
}

func (a *Actor) wheel(ctx context.Context, at, delta probe.Point) (wheeling, error) {
	e, local, err := a.At(ctx, at)
	if err == nil {
		err = a.beginAt(ctx, e)
	}
	if err != nil {
		return wheeling{}, err
	}
	before, err := e.Probe.WatchScrolls(ctx, local)
	if err == nil {
		_, err = a.mouse(ctx, moveTo(at, 0), mouseEvent{Type: "mouseWheel", X: at.X, Y: at.Y, DeltaX: delta.X, DeltaY: delta.Y})
	}
	if err != nil {
		return wheeling{}, lost(e, err)
	}
	after, err := e.Probe.ScrollsAtRest(ctx)
	if err != nil {
		return wheeling{}, unlessInterrupted(err)
	}
	return wheeling{before, after.Scrolls, e.Frame, after.Changed}, nil
}

func (w wheeling) stuck() bool {
	return w.frame != nil && !w.changed && slices.Equal(w.before, w.after)
}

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
			what = map[bool]string{true: "page", false: "frame"}[frame.IsTop()]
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
