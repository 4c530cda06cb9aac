// Package gesture drags and scrolls.
package gesture

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"pi-browser/core/action"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

const (
	dragSteps = 8
	// Libraries that sort lists look at the pointer on a timer, so a person's short rest before letting go matters.
	dragRest  = 4
	longPress = 600 * time.Millisecond
)

// dragging moves the pointer while its button is down.
type dragging struct {
	*action.Actor
	*page.HeldButton
	over   bool
	screen page.Screen // at the latest step
}

func startDrag(ctx context.Context, a *action.Actor, at probe.Point) (*dragging, error) {
	if a.Page.HeldButton() != nil {
		return nil, action.ErrButtonDown
	}
	d := &dragging{Actor: a, HeldButton: &page.HeldButton{Pointer: at}}
	d.Intercepted, d.Unsubscribe = a.Page.Session().Subscribe(input.DragIntercepted.Method)
	if err := d.pressDown(ctx); err != nil {
		d.end()
		return nil, err
	}
	return d, nil
}

func (d *dragging) pressDown(ctx context.Context) error {
	if err := d.SendInput(ctx, input.CommandSetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}); err != nil {
		return err
	}
	_, err := d.SendMouse(ctx, action.MoveTo(d.Pointer, 0), action.Press{}.Event("mousePressed", d.Pointer, 1))
	return err
}

// hold rests before the first move. Without a time, it does so only if the press has set a timer, which may be for a long press.
func (d *dragging) hold(ctx context.Context, e action.Element, length *time.Duration) error {
	if length != nil {
		return d.Sleep(ctx, *length)
	}
	activity, err := e.Probe.Reaction(ctx)
	if err != nil || activity.Timers == 0 {
		return err
	}
	return d.Sleep(ctx, longPress)
}

// end lets go of a drag that was not dropped, and gives native drags back to the user.
func (d *dragging) end() {
	session := d.Page.Session()
	if !d.over && d.Data != nil {
		session.Post(input.CommandDispatchDragEvent, d.event("dragCancel"))
	}
	if !d.over {
		session.Post(input.CommandDispatchMouseEvent, action.Press{}.Event("mouseReleased", d.Pointer, 0).On(d.screen))
	}
	session.Post(input.CommandSetInterceptDrags, input.SetInterceptDragsParams{})
	d.Unsubscribe()
	d.Page.SetHeldButton(nil)
}

func (d *dragging) event(kind input.DispatchDragEventType) input.DispatchDragEventParams {
	at := d.screen.Input(d.Pointer)
	return input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: d.Data}
}

// step moves the pointer, and lets the page draw a frame.
func (d *dragging) step(ctx context.Context, to probe.Point) (err error) {
	if d.screen, err = d.Page.Screen(ctx); err != nil {
		return err
	}
	d.Pointer = to
	if d.Data == nil {
		if _, err := d.SendMouse(ctx, action.Press{}.Event("mouseMoved", to, 0)); err != nil {
			return err
		}
	} else if err := d.SendInput(ctx, input.CommandDispatchDragEvent, d.event("dragOver")); err != nil {
		return err
	}
	top, err := d.Page.Probe(ctx)
	if err != nil {
		return err
	}
	if err := top.NextFrame(ctx); err != nil || d.Data != nil || len(d.Intercepted) == 0 {
		return err
	}
	var started input.EventDragIntercepted
	if err := wire.ParseJSON(<-d.Intercepted, &started); err != nil {
		return err
	}
	d.Data = started.Data
	return d.SendInput(ctx, input.CommandDispatchDragEvent, d.event("dragEnter"))
}

func (d *dragging) glide(ctx context.Context, to probe.Point, steps int) error {
	from := d.Pointer
	for i := 1; i <= steps; i++ {
		share := float64(i) / float64(steps)
		if err := d.step(ctx, probe.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}); err != nil {
			return err
		}
	}
	return nil
}

// drop lets go, and fails if it was a native drag that nothing took.
func (d *dragging) drop(ctx context.Context) error {
	if err := d.glide(ctx, d.Pointer, dragRest); err != nil {
		return err
	}
	if d.Data == nil {
		d.over = true
		_, err := d.SendMouse(ctx, action.Press{}.Event("mouseReleased", d.Pointer, 1))
		return err
	}
	under, _, err := d.At(ctx, d.Pointer)
	if err != nil {
		return err
	}
	if err := under.Probe.Ask(ctx, probe.ListeningFor("drop")); err != nil {
		return err
	}
	d.over = true
	if err := d.SendInput(ctx, input.CommandDispatchDragEvent, d.event("drop")); err != nil {
		return err
	}
	var heard []string
	err = under.Probe.Ask(ctx, probe.Hearing(&heard, 0))
	if err == nil && !slices.Contains(heard, "drop") {
		d.Doubt("Nothing there accepted the drop.")
	}
	return err
}

// Dragged tells of a drag from one element to another.
type Dragged struct {
	Source, Destination action.Element
	Carried             *Carried
}

// Drag drags one target's element onto another's. Hold is how long to press before moving, and may be nil.
func Drag(ctx context.Context, a *action.Actor, from, to action.Target, hold *time.Duration) (done Dragged, err error) {
	// Nothing is picked up until it is known that there is somewhere to put it.
	if done.Destination, _, err = a.Prepare(ctx, to, action.Actionability{Stable: true}); err != nil {
		return done, err
	}
	var start probe.Point
	if done.Source, start, err = a.Prepare(ctx, from, action.Actionability{Enabled: true, Stable: true}); err != nil {
		return done, err
	}
	handle, err := done.Source.WithRow(ctx)
	if err != nil {
		return done, action.ExplainDetached(done.Source, err)
	}
	done.Carried = &Carried{handle.Frame, handle.Node, refs.ItemOf(handle.Node)}
	return done, action.ExplainDetached(done.Destination, dragBetween(ctx, a, done, start, hold))
}

func dragBetween(ctx context.Context, a *action.Actor, between Dragged, start probe.Point, hold *time.Duration) error {
	if err := a.PermitPressAt(ctx, start); err != nil { // a short drag is a click
		return err
	}
	if err := a.BeginAt(ctx, between.Source); err != nil {
		return err
	}
	if err := a.Begin(ctx, between.Destination.Frame); err != nil {
		return err
	}
	d, err := startDrag(ctx, a, start)
	if err != nil {
		return err
	}
	defer d.end()
	if err := d.hold(ctx, between.Source, hold); err != nil {
		return err
	}
	// Past the distance at which the browser and libraries take a press for a drag.
	nudge := min(12, float64(between.Source.Box.W)/3+4)
	if err := d.glide(ctx, probe.Point{X: start.X + nudge, Y: start.Y}, 3); err != nil {
		return err
	}
	if err := d.carryTo(ctx, between.Destination, between.Carried.item != nil); err != nil {
		return err
	}
	err = d.drop(ctx)
	if d.over {
		return action.UnlessInterrupted(err)
	}
	return err
}

// carryTo goes by the destination's box, since what is being dragged may well cover it.
func (d *dragging) carryTo(ctx context.Context, destination action.Element, sorting bool) error {
	if err := destination.Probe.Reveal(ctx, destination.ID, "nearest"); err != nil {
		return err
	}
	if err := d.AwaitPaint(ctx); err != nil {
		return err
	}
	destination, err := destination.Reread(ctx)
	if err != nil {
		return err
	}
	destination.Box = destination.Box.Intersect(destination.Doc.Viewport)
	topLeft, bottomRight, err := destination.Bounds(ctx)
	if err != nil {
		return err
	}
	screen, err := d.Page.Screen(ctx)
	if err != nil {
		return err
	}
	topLeft, bottomRight = screen.Nearest(topLeft), screen.Nearest(bottomRight)
	to := probe.Point{X: (topLeft.X + bottomRight.X) / 2, Y: (topLeft.Y + bottomRight.Y) / 2}
	if sorting {
		to.X += overshoot(d.Pointer.X, topLeft.X, bottomRight.X)
		to.Y += overshoot(d.Pointer.Y, topLeft.Y, bottomRight.Y)
	}
	return d.glide(ctx, to, dragSteps)
}

// overshoot returns how far to go past the middle of a span that is entered from outside. Lists swap two items only once that is passed.
func overshoot(from, start, end float64) float64 {
	if start <= from && from <= end {
		return 0
	}
	return math.Copysign(min(max((end-start)/10, 2), 6), start-from)
}

// DragAlong drags through points of the viewport, and returns what lay at the first.
func DragAlong(ctx context.Context, a *action.Actor, path []probe.Point, hold time.Duration) (action.Element, error) {
	if a.Gate != nil {
		if _, _, err := a.At(ctx, path[len(path)-1]); err != nil { // it may lie in another site's frame
			return action.Element{}, err
		}
	}
	e, _, err := a.BeginAtPoint(ctx, path[0], action.Pressing)
	if err != nil {
		return e, err
	}
	return e, action.UnlessInterrupted(dragThrough(ctx, a, path, hold))
}

func dragThrough(ctx context.Context, a *action.Actor, path []probe.Point, hold time.Duration) error {
	d, err := startDrag(ctx, a, path[0])
	if err != nil {
		return err
	}
	defer d.end()
	if err := d.Sleep(ctx, hold); err != nil {
		return err
	}
	for _, point := range path[1:] {
		if err := d.glide(ctx, point, max(1, dragSteps/(len(path)-1))); err != nil {
			return err
		}
	}
	return d.drop(ctx)
}
