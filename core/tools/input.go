package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"pi-browser/core/action"
	"pi-browser/core/action/keyboard"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

func init() {
	declare("click", Everyday, Operating, "Click an element. Returns what changed.", acting(clicking(1)))
	declare("double_click", Extra, Operating, "Double-click an element.", acting(clicking(2)))
	declare("type", Extra, Operating, "Type text key by key, at the caret; a target that lacks the focus gets it at its end. A line break presses Enter.", acting(typeText))
	declare("press_key", Everyday, Operating, "Press a key such as Enter or ControlOrMeta+a.", acting(pressKey))
	declare("scroll", Everyday, Operating, "Scroll the page or a target by pixels, or until a text shows.", acting(scroll))
}

// Pressing is in the arguments of every tool that clicks.
type Pressing struct {
	Button    string   `json:"button" enum:"left right middle"`
	Modifiers []string `json:"modifiers" enum:"Alt Control ControlOrMeta Meta Shift"`
}

func (p *pageCall) press(args Pressing, count int) (action.Press, error) {
	modifiers, err := keyboard.Modifiers(args.Modifiers, p.Mac)
	return action.Press{Button: args.Button, Modifiers: modifiers, Count: count}, err
}

func (args Pressing) verb(count int) string {
	switch {
	case count == 2:
		return "Double-clicked"
	case args.Button == "right":
		return "Right-clicked"
	case args.Button == "middle":
		return "Middle-clicked"
	}
	return "Clicked"
}

type clickArgs struct {
	Target string `json:"target" arg:"required"`
	Pressing
	OnPage
}

func clicking(count int) func(context.Context, *pageCall, clickArgs) error {
	return func(ctx context.Context, p *pageCall, args clickArgs) error {
		return p.click(ctx, args.Target, args.Pressing, count)
	}
}

func (p *pageCall) click(ctx context.Context, target string, args Pressing, count int) error {
	t, targetErr := action.ParseTarget(target)
	press, err := p.press(args, count)
	if err = cmp.Or(targetErr, err); err != nil {
		return err
	}
	e, err := p.Click(ctx, t, press)
	if err == nil {
		p.show(fmt.Sprintf("%s %s.", args.verb(count), e))
	}
	return err
}

func (p *pageCall) drag(ctx context.Context, from action.Target, onto string, holdMs *int) error {
	to, err := action.ParseTarget(onto)
	if err != nil {
		return err
	}
	var hold *time.Duration
	if holdMs != nil {
		hold = new(time.Duration(*holdMs) * time.Millisecond)
	}
	dragged, err := p.Drag(ctx, from, to, hold)
	if err != nil {
		return err
	}
	p.show(fmt.Sprintf("Dragged %s to %s.", dragged.Source, dragged.Destination))
	p.afterSettling = func() error {
		place, err := dragged.Carried.Whereabouts(ctx)
		if place == "" {
			p.afterSettling = nil // with nothing to tell, the reply must say if the page has not changed
			return err
		}
		p.show(place)
		return nil
	}
	return nil
}

type typeArgs struct {
	Text   string `json:"text" arg:"required"`
	Target string `json:"target"`
	OnPage
}

func (args typeArgs) check() error {
	return checkTyped(args.Text)
}

func typeText(ctx context.Context, p *pageCall, args typeArgs) error {
	return p.typeText(ctx, args.Target, args.Text)
}

const maxTyped = 10_000

func checkTyped(text string) error {
	if utf8.RuneCountInString(text) > maxTyped {
		return wire.Errorf(wire.TooLarge, "text is too long to type; the limit is %d characters. Use fill.", maxTyped)
	}
	if text == "" {
		return wire.Errorf(wire.InvalidArgument, "text is empty, so there is nothing to type. browser_fill clears a field.")
	}
	return nil
}

func (p *pageCall) typeText(ctx context.Context, target, text string) error {
	t, err := targetOf(target)
	if err != nil {
		return err
	}
	e, err := p.Type(ctx, t, text)
	if untyped, ok := errors.AsType[action.Untyped](err); ok {
		done := fmt.Sprintf("The text was typed but for its last %s.", count(len([]rune(untyped.Rest)), "character"))
		return goOnWith(err, done, "type", unfinished{TabID: p.turn.ID, Text: untyped.Rest})
	}
	if err == nil {
		p.show(fmt.Sprintf("Typed into %s.", e.Recipient()))
	}
	return err
}

func pressKey(ctx context.Context, p *pageCall, args struct {
	Key    string `json:"key" arg:"required"`
	Target string `json:"target"`
	OnPage
}) error {
	return p.pressKey(ctx, args.Target, args.Key)
}

func (p *pageCall) pressKey(ctx context.Context, target, key string) error {
	t, targetErr := targetOf(target)
	chord, err := keyboard.ParseChord(key, p.Mac)
	if err = cmp.Or(targetErr, err); err != nil {
		return err
	}
	e, err := p.PressKey(ctx, t, chord)
	if err == nil {
		p.show(fmt.Sprintf("Pressed %s on %s.", chord, e.Recipient()))
	}
	return err
}

// Deltas is in the arguments of every tool that scrolls.
type Deltas struct {
	DeltaX float64 `json:"deltaX" range:"-10000000 10000000"`
	DeltaY float64 `json:"deltaY" range:"-10000000 10000000"`
}

func (d Deltas) point() probe.Point { return probe.Point{X: d.DeltaX, Y: d.DeltaY} }

func scroll(ctx context.Context, p *pageCall, args struct {
	Target string `json:"target"`
	Until  string `json:"until" range:"0 500"`
	Deltas
	OnPage
}) error {
	if strings.TrimSpace(args.Until) == "" {
		return p.scroll(ctx, args.Target, args.Deltas)
	}
	t, err := targetOf(args.Target)
	if err != nil {
		return err
	}
	p.Deadline = time.Now().Add(args.timeout(navigationTimeout))
	found, err := p.ScrollUntil(ctx, t, args.point(), args.Until)
	if err == nil {
		p.show(found)
		p.scrolled = true
	}
	return err
}

func (p *pageCall) scroll(ctx context.Context, target string, deltas Deltas) error {
	t, err := targetOf(target)
	if err != nil {
		return err
	}
	moved, err := p.Scroll(ctx, t, deltas.point())
	if err == nil {
		p.show(moved)
		p.scrolled = true
	}
	return err
}
