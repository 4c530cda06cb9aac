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
	"pi-browser/core/action/gesture"
	"pi-browser/core/action/keyboard"
	"pi-browser/core/call"
	"pi-browser/core/page/probe"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "click", Tier: call.Everyday, Category: policy.Input,
		Description: "Click an element. Returns what changed.",
	}, call.Acting(clicking(1)))
	call.Declare(call.Tool{
		Name: "double_click", Tier: call.Extra, Category: policy.Input,
		Description: "Double-click an element.",
	}, call.Acting(clicking(2)))
	call.Declare(call.Tool{
		Name: "type", Tier: call.Extra, Category: policy.Input,
		Description: "Type key by key at the caret, or at the end of an unfocused target. A line break presses Enter.",
	}, call.Acting(typeText))
	call.Declare(call.Tool{
		Name: "press_key", Tier: call.Everyday, Category: policy.Input,
		Description: "Press a key such as Enter or ControlOrMeta+a.",
	}, call.Acting(pressKey))
	call.Declare(call.Tool{
		Name: "scroll", Tier: call.Everyday, Category: policy.Input,
		Description: "Scroll the page or a target by pixels, or until a text shows.",
	}, call.Acting(scroll))
}

// Pressing is in the arguments of every tool that clicks.
type Pressing struct {
	Button    string   `json:"button" enum:"left right middle"`
	Modifiers []string `json:"modifiers" enum:"Alt Control ControlOrMeta Meta Shift"`
}

func press(p *call.PageCall, args Pressing, count int) (action.Press, error) {
	modifiers, err := keyboard.Modifiers(args.Modifiers, p.Actor.Mac)
	if count > 0 && cmp.Or(args.Button, "left") == "left" {
		adviseOnMac(p, keyboard.MacClickAdvice(modifiers))
	}
	return action.Press{Button: args.Button, Modifiers: modifiers, Count: count}, err
}

func adviseOnMac(p *call.PageCall, advice string) {
	if p.Actor.Mac && advice != "" {
		p.Say("%s", advice)
	}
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

// showIfDone says what an action did unless it failed with err, which it returns.
func showIfDone(p *call.PageCall, err error, format string, args ...any) error {
	if err == nil {
		p.Show(fmt.Sprintf(format, args...))
	}
	return err
}

type clickArgs struct {
	Target string `json:"target" is:"target" arg:"required"`
	Pressing
	call.OnPage
}

func clicking(count int) call.PageHandler[clickArgs] {
	return func(ctx context.Context, p *call.PageCall, args clickArgs) error {
		return click(ctx, p, args.Target, args.Pressing, count)
	}
}

func click(ctx context.Context, p *call.PageCall, target string, args Pressing, count int) error {
	t, targetErr := action.ParseTarget(target)
	press, err := press(p, args, count)
	if err = cmp.Or(targetErr, err); err != nil {
		return err
	}
	e, err := p.Actor.Click(ctx, t, press)
	return showIfDone(p, err, "%s %s.", args.verb(count), e)
}

func drag(ctx context.Context, p *call.PageCall, from action.Target, onto string, holdMs *int) error {
	to, err := action.ParseTarget(onto)
	if err != nil {
		return err
	}
	var hold *time.Duration
	if holdMs != nil {
		hold = new(time.Duration(*holdMs) * time.Millisecond)
	}
	dragged, err := gesture.Drag(ctx, p.Actor, from, to, hold)
	if err != nil {
		return err
	}
	p.Show(fmt.Sprintf("Dragged %s to %s.", dragged.Source, dragged.Destination))
	p.AfterSettling = func() error {
		place, err := dragged.Carried.Whereabouts(ctx)
		if place == "" {
			p.AfterSettling = nil // with nothing to tell, the reply must say if the page has not changed
			return err
		}
		p.Show(place)
		return nil
	}
	return nil
}

type typeArgs struct {
	Text   string `json:"text" is:"secret" arg:"required"`
	Target string `json:"target" is:"target"`
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
func (args typeArgs) Check() error { return checkTyped(args.Text) }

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

func typeText(ctx context.Context, p *call.PageCall, args typeArgs) error {
	t, err := call.OptionalTarget(args.Target)
	if err != nil {
		return err
	}
	e, err := p.Actor.Type(ctx, t, args.Text)
	if untyped, ok := errors.AsType[action.Untyped](err); ok {
		done := fmt.Sprintf("The text was typed but for its last %s.", wording.Count(len([]rune(untyped.Rest)), "character"))
		return gate.GoOnWith(err, done, "type", unfinished{TabID: p.Tab.ID, Text: untyped.Rest})
	}
	return showIfDone(p, err, "Typed into %s.", e.Recipient())
}

type keyArgs struct {
	Key    string `json:"key" is:"secret" arg:"required"`
	Target string `json:"target" is:"target"`
	call.OnPage
}

func pressKey(ctx context.Context, p *call.PageCall, args keyArgs) error {
	t, targetErr := call.OptionalTarget(args.Target)
	chord, err := keyboard.ParseChord(args.Key, p.Actor.Mac)
	if err = cmp.Or(targetErr, err); err != nil {
		return err
	}
	e, err := p.Actor.PressKey(ctx, t, chord)
	defer adviseOnMac(p, chord.MacAdvice())
	return showIfDone(p, err, "Pressed %s on %s.", chord, e.Recipient())
}

// Deltas is in the arguments of every tool that scrolls.
type Deltas struct {
	DeltaX float64 `json:"deltaX" range:"-10000000 10000000"`
	DeltaY float64 `json:"deltaY" range:"-10000000 10000000"`
}

func (d Deltas) point() probe.Point { return probe.Point{X: d.DeltaX, Y: d.DeltaY} }

type scrollArgs struct {
	Target string `json:"target" is:"target"`
	Until  string `json:"until" range:"0 500"`
	Deltas
	call.OnPage
}

func scroll(ctx context.Context, p *call.PageCall, args scrollArgs) error {
	t, err := call.OptionalTarget(args.Target)
	if err != nil {
		return err
	}
	var moved string
	if strings.TrimSpace(args.Until) == "" {
		moved, err = gesture.Scroll(ctx, p.Actor, t, args.point())
	} else {
		p.Actor.Deadline = time.Now().Add(args.Timeout(call.NavigationTimeout))
		moved, err = gesture.ScrollUntil(ctx, p.Actor, t, args.point(), args.Until)
	}
	if err == nil {
		p.Show(moved)
		p.Scrolled = true
	}
	return err
}

// unfinished holds the arguments for the rest of a call that the gate has stopped part of the way.
type unfinished struct {
	TabID  int     `json:"tabId"`
	Text   string  `json:"text,omitempty"`
	Fields []field `json:"fields,omitempty"`
}
