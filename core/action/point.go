package action

import (
	"context"

	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// At returns the element at a point of the page's viewport, through frames, and the point within its frame.
// For text or an icon in a control, that is the control.
func (a *Actor) At(ctx context.Context, at probe.Point) (e Element, local probe.Point, err error) {
	err = a.Retry(ctx, func() error {
		local = at
		e, err = a.descend(ctx, func(frame *page.Frame, p *probe.Probe) (dom.ID, error) {
			if !frame.IsTop() {
				placement, err := frame.Placement(ctx)
				if err != nil {
					return 0, err
				}
				local = placement.Inward(local)
			}
			ids, err := p.At(ctx, local)
			if err != nil {
				return 0, err
			}
			return ids[0], nil
		})
		switch {
		case err != nil:
			return err
		case e.Node == nil && e.Frame.IsTop():
			return wire.Errorf(wire.InvalidArgument, "x and y lie outside the page's viewport. Take them from a viewport screenshot.")
		case e.Node == nil: // the border of a frame
			e, err = frameElement(ctx, e.Frame)
			return err
		}
		for around := range e.Ancestors() {
			if role := aria.Role(around); (role == "button" || role == "link") && e.Tag != "img" && aria.Role(e.Node) != "button" {
				e, err = e.With(around).Reread(ctx)
				break
			}
		}
		return err
	})
	return e, local, err
}

// BeginAtPoint is At for the start of an action. Use is what that does to the element, or 0.
func (a *Actor) BeginAtPoint(ctx context.Context, at probe.Point, use Use) (e Element, local probe.Point, err error) {
	if e, local, err = a.At(ctx, at); err != nil {
		return e, local, err
	}
	if err := a.Permit(ctx, e, use); err != nil {
		return e, local, ExplainDetached(e, err)
	}
	return e, local, a.BeginAt(ctx, e)
}

// BeginAt is Begin for input at a point, which can change how any element looks.
func (a *Actor) BeginAt(ctx context.Context, e Element) error {
	if err := a.Page.Main().Painted(ctx); err != nil {
		return ExplainDetached(e, err)
	}
	if err := a.Begin(ctx, e.Frame); err != nil {
		return ExplainDetached(e, err)
	}
	a.action.restyled = true
	return nil
}

// ClickAt clicks at a point of the viewport, and returns what lay there. With a Count of 0 it only moves the pointer.
func (a *Actor) ClickAt(ctx context.Context, at probe.Point, press Press) (Element, error) {
	e, _, err := a.At(ctx, at)
	if err != nil {
		return e, err
	}
	events := []MouseEvent{MoveTo(at, press.Modifiers)}
	if press.Count > 0 {
		if disabled(e.Node) {
			return e, wire.Errorf(wire.NotActionable, "%s, which lies at that point, is disabled.", e)
		}
		if err := a.Permit(ctx, e, Pressing); err != nil {
			return e, ExplainDetached(e, err)
		}
		events = append(events, press.events(at)...)
	}
	if err := a.BeginAt(ctx, e); err != nil {
		return e, err
	}
	if press.Count > 0 && a.Gate != nil {
		if err := a.permitAfterHover(ctx, at, events[0]); err != nil {
			return e, ExplainDetached(e, err)
		}
		events = events[1:]
	}
	defer a.doubtAcrossRejoin()()
	_, err = a.SendMouse(ctx, events...)
	return e, err
}

// permitAfterHover asks the gate again, since hovering may bring up something else at the point.
func (a *Actor) permitAfterHover(ctx context.Context, at probe.Point, move MouseEvent) error {
	if _, err := a.SendMouse(ctx, move); err != nil {
		return err
	}
	if err := a.AwaitPaint(ctx); err != nil {
		return err
	}
	return a.PermitPressAt(ctx, at)
}

// Bounds returns the smallest upright box around an element, in the page's viewport.
func (e Element) Bounds(ctx context.Context) (topLeft, bottomRight probe.Point, err error) {
	toTop, err := e.Frame.ToTop(ctx)
	if err != nil {
		return topLeft, bottomRight, ExplainDetached(e, err)
	}
	topLeft, bottomRight = Around(e.Box, toTop)
	return topLeft, bottomRight, nil
}

// Around returns the smallest upright box around a box that has been mapped to another frame.
func Around(box dom.Rect, to func(probe.Point) probe.Point) (topLeft, bottomRight probe.Point) {
	x, y, w, h := float64(box.X), float64(box.Y), float64(box.W), float64(box.H)
	topLeft = to(probe.Point{X: x, Y: y})
	bottomRight = topLeft
	for _, corner := range []probe.Point{{X: x + w, Y: y}, {X: x, Y: y + h}, {X: x + w, Y: y + h}} {
		p := to(corner)
		topLeft = probe.Point{X: min(topLeft.X, p.X), Y: min(topLeft.Y, p.Y)}
		bottomRight = probe.Point{X: max(bottomRight.X, p.X), Y: max(bottomRight.Y, p.Y)}
	}
	return topLeft, bottomRight
}
