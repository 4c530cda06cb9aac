package action

import (
	"context"
	"errors"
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

// reacher brings the pointer to an element, over as many attempts as that takes.
type reacher struct {
	*Actor
	needsEnabled bool
	needsStill   bool
	// passable reports whether a cover is no hindrance. It may be nil.
	passable func(element, cover Element) bool

	scrolls   int
	hovers    int
	uncovered bool        // hovering has been tried
	point     probe.Point // in the page's viewport
}

// surface returns what a person would press for n: the label of a checkbox, or the face of an editor, whose real input is tucked away.
func surface(n *dom.Node) *dom.Node {
	if face := snapshot.Face(n); face != nil && n.Attr("role") != "spinbutton" { // a transparent part of a date takes its own clicks
		return face
	}
	if n.HasBox() && n.Box.W > 2 && n.Box.H > 2 && !n.Is(dom.ClippedAway) && !n.Box.Intersect(n.Doc.Canvas).Empty() {
		return n
	}
	if kind := n.InputType(); kind == "checkbox" || kind == "radio" || kind == "file" {
		for _, label := range n.Labels() {
			if label.HasBox() {
				return label
			}
		}
	}
	return n
}

// occupies reports whether n or, if it has collapsed around floats, something in it takes up room.
func occupies(n *dom.Node) bool {
	return n.HasBox() || !n.Is(dom.Unrendered|dom.Invisible|dom.ClipsX|dom.ClipsY) && slices.ContainsFunc(n.Subtree(), (*dom.Node).HasBox)
}

func unusable(e Element, why string) obstacle {
	return notYet(wire.NotActionable, "%s is %s", e, why)
}

func hidden(e Element) obstacle {
	if e.Tag == "option" {
		return unusable(e, "an option of a select. Choose it with browser_fill on the select.")
	}
	return unusable(e, "hidden. Open or hover whatever shows it first.")
}

// reach finds a point that hits the element through every frame, and scrolls if there is none.
func (r *reacher) reach(ctx context.Context, e *Element) error {
	pressed := e.with(surface(e.Node))
	if !occupies(pressed.Node) {
		return r.uncover(ctx, *e, hidden(*e))
	}
	if r.needsEnabled && disabled(e.Node) {
		return unusable(*e, "disabled. Something else on the page has to be done first.")
	}
	aim, err := r.firstAim(ctx, *e, pressed)
	if err == nil {
		err = r.follow(ctx, *e, pressed, aim, r.needsStill)
	}
	if err == nil && aim.Changes != e.Doc.Changes {
		return errChanged
	}
	return err
}

// firstAim aims within the element's own frame, once that has been drawn.
func (r *reacher) firstAim(ctx context.Context, e, pressed Element) (probe.Aim, error) {
	if aim := e.takeAim(pressed.ID, r.needsStill); aim != nil {
		return *aim, nil
	}
	err := r.Page.Main().Painted(ctx)
	// A frame that is out of view draws nothing, so there is no waiting for its next frame yet.
	if err == nil && !e.Frame.IsTop() {
		if err = r.aimAtOnce(ctx, e, pressed); err == nil {
			err = e.Frame.Painted(ctx)
		}
	}
	if err != nil {
		return probe.Aim{}, err
	}
	return e.Probe.Aim(ctx, pressed.ID, r.needsStill)
}

var errChanged = errors.New("the element was reached, but the page changed after it was chosen")

// find waits until the target's element can be reached, and leaves the point in r.
func (r *reacher) find(ctx context.Context, t Target, check func(*Element) error) (Element, error) {
	return r.use(ctx, t, check, func(Element) error { return nil })
}

// use is find, but goes on to work with the element, and starts again if that meets an obstacle.
func (r *reacher) use(ctx context.Context, t Target, check func(*Element) error, work func(Element) error) (Element, error) {
	aimed := t
	if aimed.aiming = aimingAtOnce; r.needsStill {
		aimed.aiming = aimingWhenStill
	}
	return r.ready(ctx, aimed, func(e *Element) error {
		if err := r.attempt(ctx, t, e, check); err != nil {
			return err
		}
		return work(*e)
	})
}

func (r *reacher) attempt(ctx context.Context, t Target, e *Element, check func(*Element) error) error {
	chosen := e.ID
	if check != nil {
		if err := check(e); err != nil {
			return err
		}
	}
	err := r.reach(ctx, e)
	if !errors.Is(err, errChanged) {
		return err
	}
	// The change may have put another record in the same node, or disabled it.
	again, err := r.one(ctx, t)
	if err == nil && (again.ID != chosen || again.Frame != e.Frame || r.needsEnabled && disabled(again.Node)) {
		return probe.ErrDetached
	}
	return err
}

func (r *reacher) aimAtOnce(ctx context.Context, e, pressed Element) error {
	aim, err := e.Probe.Aim(ctx, pressed.ID, false)
	if err != nil {
		return err
	}
	return r.follow(ctx, e, pressed, aim, false)
}

// follow takes an aim out through the frames around the element, and leaves the point in r.
func (r *reacher) follow(ctx context.Context, e, pressed Element, aim probe.Aim, still bool) (err error) {
	if aim.Moving {
		return unusable(e, "moving. Wait for it to come to rest.")
	}
	points, coverFrame, cover := aim.Points, e.Frame, aim.Cover
	for frame := e.Frame; len(points) > 0 && !frame.IsTop(); frame = coverFrame {
		if points, coverFrame, cover, err = outward(ctx, frame, points, still); err != nil {
			return err
		}
	}
	if len(points) > 0 {
		r.point = points[0]
		return nil
	}
	if cover != 0 && r.passable != nil && coverFrame == e.Frame {
		if over, err := elementOf(ctx, coverFrame, cover); err == nil && r.passable(e, over) {
			return nil
		}
	}
	return r.scroll(ctx, e, pressed, coverFrame, cover)
}

// outward keeps the points of a frame that also hit its element in the parent, as points of the parent.
func outward(ctx context.Context, frame *page.Frame, points []probe.Point, still bool) (kept []probe.Point, parent *page.Frame, cover dom.ID, err error) {
	parent, owner, err := frame.Owner(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	p, err := parent.Probe(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	// Waiting a frame here also lets the browser learn where the frame now is, or it would route the press by where it was.
	if aim, err := p.Aim(ctx, owner, still); err != nil {
		return nil, nil, 0, err
	} else if aim.Moving {
		return nil, nil, 0, notYet(wire.NotActionable, "The element's frame is moving. Wait for it to come to rest.")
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
func (r *reacher) scroll(ctx context.Context, e, pressed Element, coverFrame *page.Frame, cover dom.ID) error {
	hindered := unusable(e, "outside the visible area, and scrolling does not bring it in.")
	if cover != 0 {
		hindered.explain = func(ctx context.Context) error { return r.covered(ctx, e, coverFrame, cover) }
	}
	if cover == 0 && pressed.Box.Intersect(pressed.Doc.Canvas).Empty() && !r.uncovered { // it is parked off the page
		return r.uncover(ctx, e, obstacle{explain: hindered.explain, pressing: true})
	}
	// Once every alignment has failed, the page is left centred on it while the cover has time to go.
	if r.scrolls > len(alignments) && cover != 0 {
		return hindered
	}
	hindered.pressing = true
	err := e.Probe.Reveal(ctx, pressed.ID, alignments[r.scrolls%len(alignments)])
	if r.scrolls++; err == nil && !e.Frame.IsTop() {
		err = r.drawn(ctx) // a frame of another site asks its parent to scroll, which takes a moment
	}
	if err != nil {
		return err
	}
	return hindered
}

// drawn waits until the page has been drawn as it is now.
func (a *Actor) drawn(ctx context.Context) error {
	top, err := a.Page.Probe(ctx)
	if err != nil {
		return err
	}
	return top.Painted(ctx)
}

func (a *Actor) covered(ctx context.Context, e Element, frame *page.Frame, id dom.ID) error {
	doc, err := frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil && !passing(err) {
		return err
	}
	name := "another element"
	if err == nil && doc.Element(id) != nil {
		cover := doc.Element(id)
		if own := doc.Element(e.ID); frame == e.Frame && own != nil && cover.Contains(own) {
			return wire.Errorf(wire.NotActionable, "%s does not take the pointer: it is clipped, inert or set to ignore it, and %s is hit in its place.", e, snapshot.Describe(cover, nil))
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
