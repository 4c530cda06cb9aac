package action

import (
	"cmp"
	"context"
	"errors"

	"pi-browser/core/action/keyboard"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Click presses the target's element, and nothing else.
func (a *Actor) Click(ctx context.Context, t Target, press Press) (Element, error) {
	return a.click(ctx, t, press, nil)
}

func (a *Actor) click(ctx context.Context, t Target, press Press, check func(*Element) error) (Element, error) {
	r := &reacher{Actor: a, needsEnabled: true, needsStill: true}
	return r.use(ctx, t, check, func(e Element) error { return r.press(ctx, e, press) })
}

// press clicks at the point that was reached. It returns an obstacle only if the page got none of the press.
func (r *reacher) press(ctx context.Context, e Element, press Press) error {
	pressed := e.with(surface(e.Node))
	if err := r.PermitPressAt(ctx, r.point); err != nil {
		return err
	}
	events := append([]mouseEvent{moveTo(r.point, press.Modifiers)}, press.events(r.point)...)
	if r.Page.HasFrames() || r.Gate != nil {
		// The guard cannot hold back a press that goes to another frame, so look again after whatever hovering brings up.
		if err := r.hoverFirst(ctx, e, pressed, events[0]); err != nil {
			return err
		}
		if err := r.PermitPressAt(ctx, r.point); err != nil {
			return err
		}
		events = events[1:]
	}
	var opensTab, popup bool
	err := r.Begin(ctx, e.Frame, probe.Guarding(&opensTab, pressed.ID), probe.AskingIfPopup(&popup))
	if err != nil {
		return err
	}
	if savesFile(e.Node) {
		r.Page.ExpectDownload()
	}
	if opensTab && press.Modifiers == 0 && press.Count < 2 && cmp.Or(press.Button, "left") == "left" {
		if events[len(events)-1].Modifiers, err = keyboard.Modifiers(r.NewTabKeys(), r.Mac); err != nil {
			return err
		}
	}
	if last := len(events) - 1; popup {
		// A click often closes a popup, and that can overtake the word that the button went down.
		if _, err := r.mouse(ctx, events[:last]...); err != nil || r.Page.Dialog() != nil {
			return delivered(err)
		}
		events = events[last:]
	}
	taken, err := r.mouse(ctx, events...)
	if errors.Is(err, page.ErrDetached) && taken >= len(events)-1 {
		return nil // the button went down, and letting it up closed the tab or took it out of reach
	} else if err != nil {
		return delivered(err)
	}

	var outcome probe.Press
	err = r.whileSameDocument(ctx, func(ctx context.Context) (err error) {
		outcome, err = e.Probe.PressOutcome(ctx)
		return err
	})
	switch {
	case err != nil && ctx.Err() == nil:
		return nil // the press has taken the document away or blocked it; settling tells which
	case err != nil:
		return delivered(err)
	case outcome.Stray != 0:
		return obstacle{explain: func(ctx context.Context) error { return r.covered(ctx, e, e.Frame, outcome.Stray) }}
	case !outcome.Arrived:
		r.action.unheard, r.action.unconfirmed = true, true
	case outcome.Released != 0 && outcome.Moved && press.Count < 2:
		return wire.Errorf(wire.NotActionable, "%s moved away while the button was down, so it got no click. See what changed, and click again if you still mean it.", e)
	case press.Button == "right": // a menu opens under the pointer while that is down
	case outcome.Released != 0 && press.Count < 2:
		if over, err := elementOf(ctx, e.Frame, outcome.Released); err == nil {
			r.Note("The page changed under the pointer, so the button came up over " + over.String() + ".")
			r.action.unconfirmed = true
		}
	}
	return nil
}

// savesFile reports whether n is in a download link, whose request the page is not told of.
func savesFile(n *dom.Node) bool {
	return n != nil && (n.Tag == "a" && n.Has("download") || savesFile(n.Parent))
}

// delivered keeps an error that came after input was sent from being taken for one worth another attempt.
func delivered(err error) error {
	if passing(err) {
		return nil
	}
	return err
}

func (r *reacher) hoverFirst(ctx context.Context, e, pressed Element, move mouseEvent) error {
	if err := r.Begin(ctx, e.Frame); err != nil {
		return err
	}
	if err := e.Probe.ListenFor(ctx, "pointermove", "mousemove", "pointerover"); err != nil {
		return err
	}
	hovered := r.point
	if _, err := r.mouse(ctx, move); err != nil {
		return err
	}
	heard, err := e.Probe.Heard(ctx)
	if err != nil {
		return err
	}
	if err := r.aimAtOnce(ctx, e, pressed); err != nil {
		return err
	}
	// Some pages keep even these events to themselves, so after a few tries the hit tests have to do.
	if r.hovers++; r.hovers < 4 && (len(heard) == 0 || r.point != hovered) {
		again := unusable(e, "not reached by the pointer.")
		again.pressing = true
		return again
	}
	return nil
}
