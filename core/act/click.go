package act

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pi-browser/core/aria"
	"pi-browser/core/dom"
	"pi-browser/core/keyboard"
	"pi-browser/core/outline"
	"pi-browser/core/page"
	"pi-browser/core/probe"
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
	var opensTab bool
	err := r.Begin(ctx, e.Frame, probe.Guarding(&opensTab, pressed.ID))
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
		r.Note("The page did not confirm the press: it may keep its events to itself. Check what happened before you click again.")
		r.action.unconfirmed = true
	case outcome.Released != 0 && outcome.Moved && press.Count < 2:
		return wire.Errorf(wire.NotActionable, "%s moved away while the button was down, so it got no click. See what changed, and click again if you still mean it.", e)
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

// Hover rests the pointer on the target's element.
func (a *Actor) Hover(ctx context.Context, t Target) (Element, error) {
	r := &reacher{Actor: a, needsStill: true}
	return r.use(ctx, t, nil, func(e Element) error {
		if err := a.Begin(ctx, e.Frame); err != nil {
			return err
		}
		a.action.restyled = true
		_, err := a.mouse(ctx, moveTo(r.point, 0))
		return err
	})
}

var errAsWanted = errors.New("it is as wanted already")

// checkable returns the checkbox, radio button or switch that n is, labels or wraps, or nil.
func checkable(n *dom.Node) *dom.Node {
	is := func(n *dom.Node) bool {
		return !n.IsText() && (aria.Checked(n) != aria.NotApplicable || aria.Pressed(n) != aria.NotApplicable)
	}
	return related(n, is)
}

// related returns the element that passes is and that n stands for: n itself, the control of the label it is in, or the only one within it.
func related(n *dom.Node, is func(*dom.Node) bool) *dom.Node {
	if is(n) {
		return n
	}
	for around := n; around != nil; around = around.Parent {
		if control := around.Control(); control != nil && is(control) {
			return control
		}
	}
	within := slices.DeleteFunc(slices.Clone(n.Subtree()), func(inner *dom.Node) bool { return !is(inner) || inner.Is(dom.Unrendered) })
	if len(within) == 1 {
		return within[0]
	}
	return nil
}

func isOn(n *dom.Node) bool { return aria.Checked(n) == aria.True || aria.Pressed(n) == aria.True }

// IsChecked tells the state of a checkbox, radio button or switch.
func IsChecked(e Element) (bool, error) {
	box := checkable(e.Node)
	if box == nil {
		return false, notCheckable(e)
	}
	return isOn(box), nil
}

// IsEnabled reports whether an element can be operated.
func IsEnabled(e Element) bool { return !disabled(e.Node) }

func notCheckable(e Element) error {
	return wire.Errorf(wire.InvalidArgument, "target is %s, which is not a checkbox, radio button or switch.", e)
}

// setChecked clicks a checkbox unless it is as wanted, sees that it then is, and reports whether it clicked.
func (a *Actor) setChecked(ctx context.Context, t Target, wanted bool) (Element, bool, error) {
	e, err := a.click(ctx, t, Press{}, func(e *Element) error {
		box := checkable(e.Node)
		if box == nil {
			return notCheckable(*e)
		}
		switch *e = e.with(box); {
		case isOn(box) == wanted && aria.Checked(box) != aria.Mixed:
			return errAsWanted
		case !wanted && aria.Role(box) == "radio":
			return wire.Errorf(wire.InvalidArgument, "%s cannot be unchecked. Check another of its group.", e)
		}
		return nil
	})
	if errors.Is(err, errAsWanted) {
		return e, false, nil
	} else if err != nil {
		return e, false, err
	}
	// A mixed box takes a second click to reach one of its states.
	err = a.confirmChecked(ctx, t, e, wanted, aria.Checked(e.Node) == aria.Mixed)
	return e, true, err
}

func (a *Actor) confirmChecked(ctx context.Context, t Target, e Element, wanted, wasMixed bool) error {
	err := a.whileSameDocument(ctx, func(ctx context.Context) error {
		return a.briefly(ctx, func() error {
			now, err := e.reread(ctx)
			if errors.Is(err, probe.ErrDetached) {
				return nil // ticking it took it off the page, as in a list of open tasks
			}
			if err != nil || isOn(now.Node) == wanted {
				return err
			}
			if wasMixed && aria.Checked(now.Node) != aria.Mixed {
				return errAsWanted
			}
			return notYet(wire.NotActionable, "%s was clicked, but the page left it %s.", outline.Describe(now.Node, nil), map[bool]string{true: "unchecked", false: "checked"}[wanted])
		})
	})
	if errors.Is(err, errAsWanted) {
		_, _, err = a.setChecked(ctx, t, wanted)
	}
	return unlessInterrupted(err)
}
