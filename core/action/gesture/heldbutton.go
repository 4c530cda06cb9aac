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
	e, err := beginPressAt(ctx, a, at)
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
	e, _, err := a.At(ctx, to)
	if err == nil {
		err = a.BeginAt(ctx, e)
	}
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
	e, err := beginPressAt(ctx, a, *to) // letting go completes a click
	if err != nil {
		return e, err
	}
	d := &dragging{Actor: a, HeldButton: grip}
	defer d.end()
	if *to != grip.Pointer {
		err = d.glide(ctx, *to, dragSteps)
	}
	if err == nil {
		err = d.drop(ctx)
	}
	return e, action.UnlessInterrupted(err)
}

func beginPressAt(ctx context.Context, a *action.Actor, at probe.Point) (action.Element, error) {
	e, _, err := a.At(ctx, at)
	if err != nil {
		return e, err
	}
	if err := a.Permit(ctx, e, action.Pressing); err != nil {
		return e, action.ExplainDetached(e, err)
	}
	return e, a.BeginAt(ctx, e)
}
