package action

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/port"
	"pi-browser/core/trace"
	"pi-browser/core/wire"
)

// A page gets at least this long to take in a piece of input, however short the call's timeout.
const inputPatience = 3 * time.Second

// MouseEvent is input.DispatchMouseEventParams, except that it keeps the zero deltas that a wheel event must have.
type MouseEvent struct {
	Type       string  `json:"type"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	Modifiers  int64   `json:"modifiers"`
	Button     string  `json:"button,omitempty"`
	Buttons    int     `json:"buttons"`
	ClickCount int     `json:"clickCount"`
	Force      float64 `json:"force"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
}

// On takes an event from the viewport to the screen, where the browser expects it.
func (e MouseEvent) On(screen page.Screen) MouseEvent {
	at, scale := screen.Input(probe.Point{X: e.X, Y: e.Y}), cmp.Or(screen.Scale, 1)
	e.X, e.Y, e.DeltaX, e.DeltaY = at.X, at.Y, e.DeltaX*scale, e.DeltaY*scale
	return e
}

// Press says how to click.
type Press struct {
	Button    string // left if empty
	Modifiers int64
	Count     int
}

var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

// MoveTo returns the event that moves the pointer.
func MoveTo(at probe.Point, modifiers int64) MouseEvent {
	return MouseEvent{Type: "mouseMoved", X: at.X, Y: at.Y, Modifiers: modifiers}
}

// Event returns an event of the press's button. Count is 2 in the second click of a double one.
func (p Press) Event(kind string, at probe.Point, count int) MouseEvent {
	e := MouseEvent{Type: kind, X: at.X, Y: at.Y, Modifiers: p.Modifiers, Button: cmp.Or(p.Button, "left"), ClickCount: count}
	if kind != "mouseReleased" {
		e.Buttons, e.Force = buttonBits[e.Button], 0.5
	}
	return e
}

func (p Press) events(at probe.Point) []MouseEvent {
	var events []MouseEvent
	for count := 1; count <= max(p.Count, 1); count++ {
		events = append(events, p.Event("mousePressed", at, count), p.Event("mouseReleased", at, count))
	}
	return events
}

func (p Press) isPlain() bool {
	return p.Modifiers == 0 && p.Count < 2 && cmp.Or(p.Button, "left") == "left"
}

// SendMouse sends events one after another without waiting in between, and returns how many the page took in.
// A dialog that opens meanwhile is their doing, and no failure.
func (a *Actor) SendMouse(ctx context.Context, events ...MouseEvent) (taken int, err error) {
	if a.Page.Dialog() != nil {
		return 0, a.Sleep(ctx, 0)
	}
	if a.Page.HeldButton() != nil && slices.ContainsFunc(events, func(e MouseEvent) bool { return e.Type == "mousePressed" }) {
		return 0, ErrButtonDown
	}
	return a.startMouse(ctx, events...)()
}

// startMouse sends the events, and returns a function that waits as SendMouse does.
func (a *Actor) startMouse(ctx context.Context, events ...MouseEvent) func() (taken int, err error) {
	trace.Step(ctx, "sending the input")
	a.sentMouse = true
	screen, err := a.Page.Screen(ctx)
	if err != nil {
		return func() (int, error) { return 0, err }
	}
	answers := make([]port.Await, len(events))
	for i, e := range events {
		e = e.On(screen)
		answers[i] = a.Page.Session().Start(context.WithoutCancel(ctx), input.CommandDispatchMouseEvent, e)
	}
	return func() (taken int, err error) {
		ctx, cancel := a.inputContext(ctx)
		defer cancel()
		for _, await := range answers {
			if err = cmp.Or(err, await(ctx, nil)); err == nil {
				taken++
			}
		}
		if page.Blocked(err) {
			return len(events), nil
		}
		return taken, err
	}
}

// ErrStuckOnInput is the failure of input that the page has not finished handling.
var ErrStuckOnInput = wire.Errorf(wire.Timeout, "The input was sent, but the page has stopped responding: it is busy, or a script is stuck. "+
	"Do not send it again. "+
	"Look again with a larger timeoutMs; browser_reload and browser_close_tab lose what is unsaved.")

func (a *Actor) inputContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return a.Page.WithPatience(ctx, max(time.Until(a.Deadline), inputPatience), ErrStuckOnInput)
}

// ErrButtonDown refuses a press while an earlier call holds the button.
var ErrButtonDown = wire.Errorf(wire.NotActionable,
	`The mouse button is still down, so nothing was pressed. Let it up with browser_cua {"action": "mouse_up"}.`)
