package action

import (
	"context"
	"slices"

	"pi-browser/core/element/aria"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/wire"
)

// Where to scroll an element, in turn, to get it out from under sticky bars.
var alignments = []string{"center", "end", "start", "0.3", "0.7", "0.15", "0.85"}

// follow takes an aim out through the frames around the element, and leaves the point in p.
func (p *preparation) follow(ctx context.Context, e, pressed Element, aim probe.Aim, stable bool) (err error) {
	if aim.Moving {
		return Unusable(e, "moving. Wait for it to come to rest.")
	}
	points, coverFrame, cover := aim.Points, e.Frame, aim.Cover
	for frame := e.Frame; len(points) > 0 && !frame.IsTop(); frame = coverFrame {
		if points, coverFrame, cover, err = outward(ctx, frame, points, stable); err != nil {
			return err
		}
	}
	if !e.Frame.IsTop() { // the top frame's own aim keeps to the screen
		screen, err := p.Page.Screen(ctx)
		if err != nil {
			return err
		}
		points = slices.DeleteFunc(points, func(at probe.Point) bool { return screen.Nearest(at) != at })
	}
	if len(points) > 0 {
		p.point = points[0]
		return nil
	}
	if cover != 0 && p.Passable != nil && coverFrame == e.Frame {
		if over, err := ElementOf(ctx, coverFrame, cover); err == nil && p.Passable(e, over) {
			return nil
		}
	}
	return p.scroll(ctx, e, pressed, coverFrame, cover)
}

// outward keeps the points of a frame that also hit its element in the parent, as points of the parent.
func outward(ctx context.Context, frame *page.Frame, points []probe.Point, stable bool) (kept []probe.Point, parent *page.Frame, cover dom.ID, err error) {
	parent, owner, err := frame.Owner(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	p, err := parent.Probe(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	// Waiting a frame here also lets the browser learn where the frame now is, or it would route the press by where it was.
	if aim, err := p.Aim(ctx, owner, stable); err != nil {
		return nil, nil, 0, err
	} else if aim.Moving {
		return nil, nil, 0, NotReady(wire.NotActionable, "The element's frame is moving. Wait for it to come to rest.")
	}
	placement, err := frame.Placement(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	for i := range points {
		points[i] = placement.Outward(points[i])
	}
	hits, err := p.At(ctx, points...)
	for i, hit := range hits {
		if hit == owner {
			kept = append(kept, points[i])
		} else if cover == 0 {
			cover = hit
		}
	}
	return kept, parent, cover, err
}

// scroll tries the next alignment, and returns the obstacle to report if none helps.
func (p *preparation) scroll(ctx context.Context, e, pressed Element, coverFrame *page.Frame, cover dom.ID) error {
	hindered := Unusable(e, "outside the visible area, and scrolling does not bring it in.")
	if cover != 0 {
		hindered.Explain = func(ctx context.Context) error { return p.covered(ctx, e, coverFrame, cover) }
	}
	if cover == 0 && pressed.Box.Intersect(pressed.Doc.Canvas).Empty() && !p.uncovered { // it is parked off the page
		return p.uncover(ctx, e, hindered.Urgent())
	}
	// Once every alignment has failed, the page is left centred on it while the cover has time to go.
	if p.scrolls > len(alignments) && cover != 0 {
		return hindered
	}
	alignment := alignments[p.scrolls%len(alignments)]
	p.scrolls++
	if err := e.Probe.Reveal(ctx, pressed.ID, alignment); err != nil {
		return err
	}
	if !e.Frame.IsTop() { // a frame of another site asks its parent to scroll, which takes a moment
		if err := p.AwaitPaint(ctx); err != nil {
			return err
		}
	}
	return hindered.Urgent()
}

// AwaitPaint waits until the page has been drawn as it is now.
func (a *Actor) AwaitPaint(ctx context.Context) error {
	top, err := a.Page.Probe(ctx)
	if err != nil {
		return err
	}
	return top.Painted(ctx)
}

func (a *Actor) covered(ctx context.Context, e Element, frame *page.Frame, id dom.ID) error {
	doc, err := frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil && !IsTransient(err) {
		return err
	}
	name := "another element"
	if err == nil && doc.Element(id) != nil {
		cover := doc.Element(id)
		if own := doc.Element(e.ID); frame == e.Frame && own != nil && cover.Contains(own) {
			return wire.Errorf(wire.NotActionable, "%s does not take the pointer: it is clipped, inert or set to ignore it, and %s is hit in its place.",
				e, snapshot.Describe(cover, nil))
		}
		// The layer says more than whichever part of it was hit.
		for layer := cover; layer != nil && (frame != e.Frame || doc.Element(e.ID) == nil || !layer.Contains(doc.Element(e.ID))); layer = layer.Parent {
			if role := aria.Role(layer); layer.Is(dom.Fixed) || role == "dialog" || role == "alertdialog" {
				cover = layer
			}
		}
		name = snapshot.Describe(cover, a.Give)
	}
	return wire.Errorf(wire.NotActionable, "%s is covered by %s. Close or dismiss that first.", e, name)
}
