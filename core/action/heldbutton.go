package action

import (
	"context"

	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

var errButtonUp = wire.Errorf(wire.InvalidArgument,
	"The mouse button is not down. It stays so from a mouse_down until the turn ends, or a minute passes without a call.")

// MouseDown presses the left button at a point of the viewport, and leaves it down.
func (a *Actor) MouseDown(ctx context.Context, at probe.Point) (Element, error) {
	e, err := a.beginPressAt(ctx, at)
	if err != nil {
		return e, err
	}
	d, err := a.startDrag(ctx, at)
	if err == nil {
		a.Page.SetHeldButton(d.HeldButton)
	}
	return e, err
}

// MoveHeld moves the pointer while the button is down.
func (a *Actor) MoveHeld(ctx context.Context, to probe.Point) (Element, error) {
	e, _, err := a.At(ctx, to)
	if err == nil {
		err = a.beginAt(ctx, e)
	}
	if err != nil {
		return e, err
	}
	d := &drag{Actor: a, HeldButton: a.Page.HeldButton()}
	return e, unlessInterrupted(d.glide(ctx, to, dragSteps))
}

// MouseUp lets the button up where the pointer is or, if to is not nil, there.
func (a *Actor) MouseUp(ctx context.Context, to *probe.Point) (Element, error) {
	grip := a.Page.HeldButton()
	if grip == nil {
		return Element{}, errButtonUp
	}
	if to == nil {
		to = &grip.Pointer
	}
	e, err := a.beginPressAt(ctx, *to) // letting go completes a click
	if err != nil {
		return e, err
	}
	d := &drag{Actor: a, HeldButton: grip}
	defer d.end()
	if *to != grip.Pointer {
		err = d.glide(ctx, *to, dragSteps)
	}
	if err == nil {
		err = d.drop(ctx)
	}
	return e, unlessInterrupted(err)
}

func (a *Actor) beginPressAt(ctx context.Context, at probe.Point) (Element, error) {
	e, _, err := a.At(ctx, at)
	if err != nil {
		return e, err
	}
	if err := a.permit(ctx, e, Pressing); err != nil {
		return e, lost(e, err)
	}
	return e, a.beginAt(ctx, e)
}
