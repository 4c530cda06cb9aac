package page

import (
	"context"
	"math"

	"github.com/chromedp/cdproto/cdp"
	cdpdom "github.com/chromedp/cdproto/dom"

	"pi-browser/core/page/probe"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// projection is a plane projective map, row by row. It takes a frame through any CSS transform, perspective too.
type projection [9]float64

var identity = projection{1, 0, 0, 0, 1, 0, 0, 0, 1}

// projectOnto maps a width × height rectangle onto a quad given clockwise from its top left corner.
func projectOnto(q cdpdom.Quad, width, height float64) projection {
	x0, y0, x1, y1, x2, y2, x3, y3 := q[0], q[1], q[2], q[3], q[4], q[5], q[6], q[7]
	skewX, skewY := x0-x1+x2-x3, y0-y1+y2-y3
	area := (x1-x2)*(y3-y2) - (x3-x2)*(y1-y2)
	g := (skewX*(y3-y2) - (x3-x2)*skewY) / area
	h := ((x1-x2)*skewY - skewX*(y1-y2)) / area
	return projection{
		(x1 - x0 + g*x1) / width, (x3 - x0 + h*x3) / height, x0,
		(y1 - y0 + g*y1) / width, (y3 - y0 + h*y3) / height, y0,
		g / width, h / height, 1,
	}
}

func (m projection) apply(p probe.Point) probe.Point {
	w := m[6]*p.X + m[7]*p.Y + m[8]
	return probe.Point{X: (m[0]*p.X + m[1]*p.Y + m[2]) / w, Y: (m[3]*p.X + m[4]*p.Y + m[5]) / w}
}

// inverse is the adjugate, since a projection is the same at any scale.
func (m projection) inverse() projection {
	return projection{
		m[4]*m[8] - m[5]*m[7], m[2]*m[7] - m[1]*m[8], m[1]*m[5] - m[2]*m[4],
		m[5]*m[6] - m[3]*m[8], m[0]*m[8] - m[2]*m[6], m[2]*m[3] - m[0]*m[5],
		m[3]*m[7] - m[4]*m[6], m[1]*m[6] - m[0]*m[7], m[0]*m[4] - m[1]*m[3],
	}
}

// ErrNoBox means that a frame's element is not displayed.
var ErrNoBox = wire.Errorf(wire.NotActionable, "The element's frame is not displayed.")

// inParentSession maps f's viewport to that of the top frame of its parent's session, which is where CDP measures.
func (f *Frame) inParentSession(ctx context.Context) (projection, error) {
	parent := f.Parent()
	if parent == nil {
		return identity, probe.ErrGone
	}
	owner, err := f.ownerNode(ctx, parent)
	if err != nil {
		return identity, err
	}
	box, err := cdp.Call(ctx, parent.Session(), cdpdom.GetBoxModel, cdpdom.GetBoxModelParams{BackendNodeID: owner})
	if port.Refused(err) {
		return identity, ErrNoBox
	} else if err != nil {
		return identity, err
	}
	viewport, err := f.viewport(ctx)
	if err != nil {
		return identity, err
	}
	var screen Screen
	if parent.child == "" {
		if screen, err = f.page.Screen(ctx); err != nil {
			return identity, err
		}
	}
	zoom, err := parent.zoomInSession(ctx)
	for i := range box.Model.Content {
		box.Model.Content[i] = box.Model.Content[i]*zoom + [2]float64{screen.X, screen.Y}[i%2]
	}
	m := projectOnto(box.Model.Content, viewport.Width, viewport.Height)
	if sum := m[0] + m[4] + m[6] + m[7]; err == nil && (math.IsNaN(sum) || math.IsInf(sum, 0)) {
		err = ErrNoBox
	}
	return m, err
}

func (f *Frame) viewport(ctx context.Context) (probe.Viewport, error) {
	p, err := f.Probe(ctx)
	if err != nil {
		return probe.Viewport{}, err
	}
	return p.Viewport(ctx)
}

// sessionTop returns the outermost frame that shares f's session.
func (f *Frame) sessionTop() *Frame {
	for parent := f.Parent(); parent != nil && parent.child == f.child; parent = f.Parent() {
		f = parent
	}
	return f
}

// zoomInSession returns how much CSS zoom lies between f and the top frame of its session. CDP divides its boxes by that.
func (f *Frame) zoomInSession(ctx context.Context) (float64, error) {
	top := f.sessionTop()
	if top == f {
		return 1, nil
	}
	own, err := f.viewport(ctx)
	if err != nil {
		return 1, err
	}
	outer, err := top.viewport(ctx)
	return own.PixelRatio / outer.PixelRatio, err
}

// Placement converts between a frame's viewport and its parent's.
type Placement struct{ own, parent projection }

// Placement measures where f lies in its parent.
func (f *Frame) Placement(ctx context.Context) (Placement, error) {
	own, err := f.inParentSession(ctx)
	if err != nil {
		return Placement{}, err
	}
	placement := Placement{own, identity}
	if parent := f.Parent(); parent != nil && parent.sessionTop() != parent {
		placement.parent, err = parent.inParentSession(ctx)
	}
	return placement, err
}

// Outward takes a point of the frame to its parent.
func (m Placement) Outward(p probe.Point) probe.Point {
	return m.parent.inverse().apply(m.own.apply(p))
}

// Inward takes a point of the parent to the frame.
func (m Placement) Inward(p probe.Point) probe.Point { return m.own.inverse().apply(m.parent.apply(p)) }

// ToTop returns a function that takes a point of f's viewport to the page's.
func (f *Frame) ToTop(ctx context.Context) (func(probe.Point) probe.Point, error) {
	var chain []Placement
	for ; !f.IsTop(); f = f.Parent() {
		placement, err := f.Placement(ctx)
		if err != nil {
			return nil, err
		}
		chain = append(chain, placement)
		if f.Parent() == nil {
			return nil, probe.ErrGone
		}
	}
	return func(p probe.Point) probe.Point {
		for _, placement := range chain {
			p = placement.Outward(p)
		}
		return p
	}, nil
}
