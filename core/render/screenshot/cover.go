package screenshot

import (
	"context"
	"slices"

	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// Where a box is tested, as shares of its width and height.
var testedPoints = []probe.Point{{X: 0.5, Y: 0.5}, {X: 0.15, Y: 0.2}, {X: 0.85, Y: 0.8}, {X: 0.85, Y: 0.2}, {X: 0.15, Y: 0.8}}

// Covered returns those elements of one document that lie under something else, such as a menu or a dialog's backdrop.
// Only elements in view can be tested.
func Covered(ctx context.Context, tab *page.Page, doc *dom.Document, elements []*dom.Node) (map[*dom.Node]bool, error) {
	covered := map[*dom.Node]bool{}
	var points []probe.Point
	var subjects []*dom.Node // one for each point
	for _, n := range elements {
		box := n.Box.Intersect(doc.Viewport)
		if !n.Is(dom.InView) || box.Empty() {
			continue
		}
		covered[n] = true
		for _, share := range testedPoints {
			points = append(points, probe.Point{X: float64(box.X) + share.X*float64(box.W), Y: float64(box.Y) + share.Y*float64(box.H)})
			subjects = append(subjects, n)
		}
	}
	blocked, err := blockedAt(ctx, tab, doc, points, subjects)
	for i, isBlocked := range blocked {
		if !isBlocked {
			delete(covered, subjects[i])
		}
	}
	return covered, err
}

// blockedAt reports, for each point, whether something lies over its subject there, or over the frames around it.
func blockedAt(ctx context.Context, tab *page.Page, doc *dom.Document, points []probe.Point, subjects []*dom.Node) ([]bool, error) {
	frame := tab.Frame(doc.Frame)
	if frame == nil || len(points) == 0 {
		return make([]bool, len(points)), nil
	}
	p, err := frame.Probe(ctx)
	if err != nil {
		return nil, err
	}
	hits, err := p.At(ctx, points...)
	if err != nil {
		return nil, err
	}
	blocked := make([]bool, len(hits))
	for i, id := range hits {
		blocked[i] = covers(doc.Element(id), subjects[i])
	}
	if doc.Owner == nil {
		return blocked, nil
	}
	placement, err := frame.Placement(ctx)
	if err != nil {
		return nil, err
	}
	for i := range points {
		points[i] = placement.Outward(points[i])
	}
	outside, err := blockedAt(ctx, tab, doc.Owner.Doc, points, slices.Repeat([]*dom.Node{doc.Owner}, len(points)))
	for i := range outside {
		blocked[i] = blocked[i] || outside[i]
	}
	return blocked, err
}

// covers reports whether hit, which takes a click in n's place, hides n. Its own label or placeholder does not.
func covers(hit, n *dom.Node) bool {
	if hit == nil || n.Contains(hit) || hit.Contains(n) || hit.Is(dom.Transparent) {
		return false
	}
	if slices.ContainsFunc(n.Labels(), func(label *dom.Node) bool { return label.Contains(hit) }) {
		return false
	}
	// The parts of one widget lie side by side in the markup, and are of a size.
	for _, sibling := range n.Parent.Children {
		if sibling.Contains(hit) {
			return max(sibling.Box.Area(), hit.Box.Area()) > 2*n.Box.Area()
		}
	}
	return true
}
