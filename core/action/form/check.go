package form

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/looks"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Check checks or unchecks a box, and reports whether that took a click.
func Check(ctx context.Context, a *action.Actor, t action.Target, wanted bool) (Filled, bool, error) {
	e, clicked, err := setChecked(ctx, a, t, wanted)
	state := func(now action.Element) (string, bool) {
		on := showsOn(ctx, now)
		return strconv.FormatBool(on), on == wanted
	}
	return Filled{Element: e, state: state}, clicked, err
}

func fillCheckbox(ctx context.Context, a *action.Actor, t action.Target, e action.Element, text string) (Filled, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	wanted := slices.Contains([]string{"true", "on", "yes", "checked", "1"}, word)
	if !wanted && !slices.Contains([]string{"false", "off", "no", "unchecked", "0", ""}, word) {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "text for %s must be \"true\" or \"false\", not %s.", e, quote.String(text, 40))
	}
	filled, _, err := Check(ctx, a, t, wanted)
	return filled, err
}

var errAsWanted = errors.New("it is as wanted already")

// checkable returns the checkbox, radio button or switch that n is, labels or wraps, or nil.
func checkable(n *dom.Node) *dom.Node {
	is := func(n *dom.Node) bool {
		return !n.IsText() && (aria.Checked(n) != aria.NotApplicable || aria.Pressed(n) != aria.NotApplicable)
	}
	return action.Related(n, is)
}

func isOn(n *dom.Node) bool { return aria.Checked(n) == aria.True || aria.Pressed(n) == aria.True }

// showsOn is isOn as a person sees it. Some pages draw the state themselves, and leave the real box out of step.
func showsOn(ctx context.Context, box action.Element) bool {
	if !looks.MayBeDrawnOtherwise(box.Node) {
		return isOn(box.Node)
	}
	doc, err := box.Frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil || doc.Element(box.ID) == nil { // the next step meets the same trouble
		return isOn(box.Node)
	}
	now := doc.Element(box.ID)
	return isOn(now) != looks.IsDrawnOtherwise(now)
}

// IsChecked tells the state of a checkbox, radio button or switch.
func IsChecked(ctx context.Context, e action.Element) (bool, error) {
	box := checkable(e.Node)
	if box == nil {
		return false, notCheckable(e)
	}
	return showsOn(ctx, e.With(box)), nil
}

func notCheckable(e action.Element) error {
	return wire.Errorf(wire.InvalidArgument, "target is %s, which is not a checkbox, radio button or switch.", e)
}

// setChecked clicks a checkbox unless it is as wanted, sees that it then is, and reports whether it clicked.
func setChecked(ctx context.Context, a *action.Actor, t action.Target, wanted bool) (action.Element, bool, error) {
	e, err := a.ClickStep(ctx, t, func(e *action.Element) error {
		box := checkable(e.Node)
		if box == nil {
			return notCheckable(*e)
		}
		*e = e.With(box)
		switch {
		case showsOn(ctx, *e) == wanted && aria.Checked(box) != aria.Mixed:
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
	wasMixed := aria.Checked(e.Node) == aria.Mixed
	err = a.WhileSameDocument(ctx, func(ctx context.Context) error {
		return a.RetryBriefly(ctx, func() error {
			now, err := e.Reread(ctx)
			if errors.Is(err, probe.ErrDetached) {
				return nil // ticking it took it off the page, as in a list of open tasks
			}
			if err != nil || showsOn(ctx, now) == wanted {
				return err
			}
			if wasMixed && aria.Checked(now.Node) != aria.Mixed {
				return errAsWanted
			}
			return action.NotReady(wire.NotActionable, "%s was clicked, but the page left it %s.",
				snapshot.Describe(now.Node, nil), wording.Either(wanted, "unchecked", "checked"))
		})
	})
	if errors.Is(err, errAsWanted) {
		_, _, err = setChecked(ctx, a, t, wanted)
	}
	return e, true, action.UnlessInterrupted(err)
}

// IsMixed reports whether a checkbox is neither checked nor clear.
func IsMixed(e action.Element) bool {
	box := checkable(e.Node)
	return box != nil && (aria.Checked(box) == aria.Mixed || aria.Pressed(box) == aria.Mixed)
}
