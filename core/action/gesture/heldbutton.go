package gesture

import (
	"context"

	"pi-browser/core/action"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

var errButtonUp = wire.Errorf(wire.InvalidArgument,
	"The mouse button is not down. It stays so from a mouse_down until the turn ends, or a minute passes without a call.")

// MouseDown presses the left button at a point of the viewport, and leaves it down.
func MouseDown(ctx context.Context, a *action.Actor, at probe.Point) (action.Element, error) {
	e, _, err := a.BeginAtPoint(ctx, at, action.Pressing)
	if err != nil {
		return e, err
	}
	d, err := startDrag(ctx, a, at)
	if err == nil {
		a.Page.SetHeldButton(d.HeldButton)
	}
	return e, err
}

// MoveHeld moves the pointer while the button is down.
func MoveHeld(ctx context.Context, a *action.Actor, to probe.Point) (action.Element, error) {
	e, _, err := a.BeginAtPoint(ctx, to, 0)
	if err != nil {
		return e, err
	}
	d := &dragging{Actor: a, HeldButton: a.Page.HeldButton()}
	return e, action.UnlessInterrupted(d.glide(ctx, to, dragSteps))
}

// MouseUp lets the button up where the pointer is or, if to is not nil, there.
func MouseUp(ctx context.Context, a *action.Actor, to *probe.Point) (action.Element, error) {
	grip := a.Page.HeldButton()
	if grip == nil {
		return action.Element{}, errButtonUp
	}
	if to == nil {
		to = &grip.Pointer
	}
	e, _, err := a.BeginAtPoint(ctx, *to, action.Pressing) // letting go completes a click
	if err != nil {
		return e, err
	}
	d := &dragging{Actor: a, HeldButton: grip}
	defer d.end()
	if *to != grip.Pointer {
		if err := d.glide(ctx, *to, dragSteps); err != nil {
			return e, action.UnlessInterrupted(err)
		}
	}
	return e, action.UnlessInterrupted(d.drop(ctx))
}
