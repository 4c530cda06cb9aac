package act

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/input"

	"pi-browser/core/probe"
	"pi-browser/core/wire"
)

const (
	dragSteps = 8
	// Libraries that sort lists look at the pointer on a timer, so a person's short rest before letting go matters.
	dragRest = 4
)

// drag is a held mouse button. If the page starts a native drag, the browser hands that
// to us in place of the system, and the pointer's moves go on as drag events.
type drag struct {
	*Actor
	at          probe.Point
	intercepted <-chan jsonv2.Value
	data        *input.DragData
	stop        func()
	over        bool
}

func (a *Actor) startDrag(ctx context.Context, at probe.Point) (*drag, error) {
	session := a.Page.Session()
	d := &drag{Actor: a, at: at}
	d.intercepted, d.stop = session.Subscribe(input.DragIntercepted.Method)
	err := a.input(ctx, input.CommandSetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	if err == nil {
		_, err = a.mouse(ctx, moveTo(at, 0), Press{}.event("mousePressed", at, 1))
	}
	return d, err
}

// end lets go of a drag that was not dropped, and gives native drags back to the user.
func (d *drag) end() {
	session := d.Page.Session()
	if !d.over && d.data != nil {
		session.Post(input.CommandDispatchDragEvent, d.event("dragCancel"))
	}
	if !d.over {
		session.Post(input.CommandDispatchMouseEvent, Press{}.event("mouseReleased", d.at, 0))
	}
	session.Post(input.CommandSetInterceptDrags, input.SetInterceptDragsParams{})
	d.stop()
}

func (d *drag) event(kind input.DispatchDragEventType) input.DispatchDragEventParams {
	return input.DispatchDragEventParams{Type: kind, X: d.at.X, Y: d.at.Y, Data: d.data}
}

// step moves the pointer, and lets the page draw a frame.
func (d *drag) step(ctx context.Context, to probe.Point) error {
	d.at = to
	if d.data == nil {
		if _, err := d.mouse(ctx, Press{}.event("mouseMoved", to, 0)); err != nil {
			return err
		}
	} else if err := d.input(ctx, input.CommandDispatchDragEvent, d.event("dragOver")); err != nil {
		return err
	}
	top, err := d.Page.Probe(ctx)
	if err == nil {
		err = top.NextFrame(ctx)
	}
	if err != nil || d.data != nil || len(d.intercepted) == 0 {
		return err
	}
	var started input.EventDragIntercepted
	if err := wire.ParseJSON(<-d.intercepted, &started); err != nil {
		return err
	}
	d.data = started.Data
	return d.input(ctx, input.CommandDispatchDragEvent, d.event("dragEnter"))
}

func (d *drag) glide(ctx context.Context, to probe.Point, steps int) error {
	from := d.at
	for i := 1; i <= steps; i++ {
		share := float64(i) / float64(steps)
		if err := d.step(ctx, probe.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}); err != nil {
			return err
		}
	}
	return nil
}

// drop lets go, and fails if it was a native drag that nothing took.
func (d *drag) drop(ctx context.Context) error {
	if err := d.glide(ctx, d.at, dragRest); err != nil {
		return err
	}
	if d.data == nil {
		d.over = true
		_, err := d.mouse(ctx, Press{}.event("mouseReleased", d.at, 1))
		return err
	}
	under, _, err := d.At(ctx, d.at)
	if err == nil {
		err = under.Probe.ListenFor(ctx, "drop")
	}
	if err != nil {
		return err
	}
	d.over = true
	if err := d.input(ctx, input.CommandDispatchDragEvent, d.event("drop")); err != nil {
		return err
	}
	heard, err := under.Probe.Heard(ctx)
	if err == nil && !slices.Contains(heard, "drop") {
		d.Note("Nothing there accepted the drop.")
		d.action.unconfirmed = true
	}
	return err
}

// Drag drags one target's element onto another's.
func (a *Actor) Drag(ctx context.Context, from, to Target) (source, destination Element, err error) {
	// Nothing is picked up until it is known that there is somewhere to put it.
	landing := &reacher{Actor: a, needsStill: true}
	if destination, err = landing.find(ctx, to, nil); err != nil {
		return source, destination, err
	}
	grip := &reacher{Actor: a, needsEnabled: true, needsStill: true}
	if source, err = grip.find(ctx, from, nil); err != nil {
		return source, destination, err
	}
	if err = a.PermitPressAt(ctx, grip.point); err == nil { // a short drag is a click
		err = a.beginAt(ctx, source)
	}
	if err == nil {
		err = a.Begin(ctx, destination.Frame)
	}
	if err != nil {
		return source, destination, lost(destination, err)
	}
	d, err := a.startDrag(ctx, grip.point)
	defer d.end()
	if err == nil {
		// Past the distance at which the browser and libraries take a press for a drag.
		nudge := min(12, float64(source.Box.W)/3+4)
		err = d.glide(ctx, probe.Point{X: grip.point.X + nudge, Y: grip.point.Y}, 3)
	}
	if err == nil {
		err = d.carryTo(ctx, destination)
	}
	if err == nil {
		err = d.drop(ctx)
	}
	if d.over {
		err = unlessInterrupted(err)
	}
	return source, destination, lost(destination, err)
}

// carryTo goes by the destination's box, since what is being dragged may well cover it.
func (d *drag) carryTo(ctx context.Context, destination Element) error {
	err := destination.Probe.Reveal(ctx, destination.ID, "nearest")
	if err == nil {
		err = d.drawn(ctx)
	}
	if err == nil {
		destination, err = destination.reread(ctx)
	}
	if err != nil {
		return err
	}
	destination.Box = destination.Box.Intersect(destination.Doc.Viewport)
	topLeft, bottomRight, err := destination.Bounds(ctx)
	if err != nil {
		return err
	}
	return d.glide(ctx, probe.Point{X: (topLeft.X + bottomRight.X) / 2, Y: (topLeft.Y + bottomRight.Y) / 2}, dragSteps)
}

// DragAlong drags through points of the viewport, and returns what lay at the first.
func (a *Actor) DragAlong(ctx context.Context, path []probe.Point) (Element, error) {
	e, _, err := a.At(ctx, path[0])
	if err == nil {
		err = lost(e, a.permit(ctx, e, Pressing))
	}
	if err == nil && a.Gate != nil {
		_, _, err = a.At(ctx, path[len(path)-1]) // which may lie in another site's frame
	}
	if err == nil {
		err = a.beginAt(ctx, e)
	}
	if err != nil {
		return e, err
	}
	d, err := a.startDrag(ctx, path[0])
	defer d.end()
	for _, point := range path[1:] {
		if err == nil {
			err = d.glide(ctx, point, max(1, dragSteps/(len(path)-1)))
		}
	}
	if err == nil {
		err = d.drop(ctx)
	}
	return e, unlessInterrupted(err)
}
