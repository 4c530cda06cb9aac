package form

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	fewSteps   = 30 // beyond these, the page keys are tried
	maxPresses = 1000
)

func numberIn(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// inRange fails for a number beyond the limits that a control declares.
func inRange(e action.Element, text string) error {
	number, isNumber := numberIn(text)
	lowest, highest := e.Attr("aria-valuemin"), e.Attr("aria-valuemax")
	if e.Tag == "input" && e.Attr("type") == "range" {
		lowest, highest = cmp.Or(e.Attr("min"), "0"), cmp.Or(e.Attr("max"), "100")
	}
	if least, ok := numberIn(lowest); isNumber && ok && number < least {
		return wire.Errorf(wire.InvalidArgument, "text %s is too low for %s, which starts at %v.", quote.String(text, 40), e, least)
	}
	if most, ok := numberIn(highest); isNumber && ok && number > most {
		return wire.Errorf(wire.InvalidArgument, "text %s is too high for %s, which ends at %v.", quote.String(text, 40), e, most)
	}
	return nil
}

// slider is a slider on its way to a value.
type slider struct {
	*action.Actor
	thumb action.Element
	now   float64
}

func positionOf(thumb action.Element) string {
	if thumb.Tag == "input" {
		return cmp.Or(thumb.Attr(dom.Value), thumb.Attr("aria-valuenow"))
	}
	return thumb.Attr("aria-valuenow")
}

// fillSlider moves a slider with its keys. If it has no such position, it is moved back.
func fillSlider(ctx context.Context, a *action.Actor, e action.Element, text string) (Filled, error) {
	wanted, ok := numberIn(text)
	if !ok {
		return Filled{}, wire.Errorf(wire.InvalidArgument, "text for %s must be a number, not %s.", e, quote.String(text, 40))
	}
	start, ok := numberIn(positionOf(e))
	if !ok {
		return Filled{}, wire.Errorf(wire.NotActionable, "%s does not say what its value is. Move it with browser_press_key.", e)
	}
	if err := inRange(e, text); err != nil {
		return Filled{}, err
	}
	if err := a.Permit(ctx, e, action.Entering); err != nil {
		return Filled{}, err
	}
	if err := a.FocusField(ctx, e, probe.KeepCaret); err != nil {
		return Filled{}, err
	}
	s := &slider{Actor: a, thumb: e, now: start}
	if err := s.moveTo(ctx, wanted); err != nil {
		return Filled{}, err
	}
	if nearest := s.now; !sameNumber(nearest, wanted) {
		if err := s.moveTo(ctx, start); err != nil {
			return Filled{}, err
		}
		return Filled{}, wire.Errorf(wire.NotActionable, "The keys take %s no nearer to %v than %v. It holds %v.", e, wanted, nearest, s.now)
	}
	return Filled{Element: e, state: func(now action.Element) (string, bool) {
		held, _ := numberIn(positionOf(now))
		return positionOf(now), sameNumber(held, wanted)
	}}, nil
}

// sameNumber allows for the rounding that adding up steps leaves.
func sameNumber(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

func (s *slider) moveTo(ctx context.Context, wanted float64) error {
	for _, keys := range []struct {
		up, down string
		most     int
	}{
		{"ArrowUp", "ArrowDown", fewSteps}, {"PageUp", "PageDown", maxPresses},
		{"ArrowUp", "ArrowDown", maxPresses}, {"ArrowRight", "ArrowLeft", maxPresses},
	} {
		if arrived, err := s.approach(ctx, wanted, keys.up, keys.down, keys.most); arrived || err != nil {
			return err
		}
	}
	return nil
}

// approach learns a key's step from one press, and presses it as often as that brings the value nearer, unless that is more than most.
// It reports whether no other key would do better.
func (s *slider) approach(ctx context.Context, wanted float64, up, down string, most int) (arrived bool, err error) {
	for presses, pressed := 1, 0; !sameNumber(s.now, wanted); {
		key, before := up, s.now
		if wanted < s.now {
			key = down
		}
		if err := s.press(ctx, key, presses); err != nil || s.now == before {
			return false, err
		}
		if (s.now > before) != (key == up) {
			up, down = down, up
		}
		step := math.Abs(s.now-before) / float64(presses)
		pressed += presses
		left := math.Ceil(math.Abs(wanted-s.now)/step - 0.5)
		if left <= 0 || left > float64(most-pressed) {
			return left <= 0 && strings.HasPrefix(up, "Arrow"), nil
		}
		presses = int(left)
	}
	return true, nil
}

func (s *slider) press(ctx context.Context, key string, times int) error {
	for range times {
		if err := s.PressChord(ctx, key); err != nil {
			return err
		}
	}
	if err := s.thumb.Probe.Painted(ctx); err != nil {
		return err
	}
	now, err := s.thumb.Reread(ctx)
	if err != nil {
		return err
	}
	s.now, _ = numberIn(positionOf(now))
	if !now.Is(dom.Focused) {
		return wire.Errorf(wire.NotActionable, "The page took the focus from %s, which holds %v.", s.thumb, s.now)
	}
	return nil
}
