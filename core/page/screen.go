package page

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/page/probe"
)

// Screen is the visual viewport: the part of the page's viewport that a phone shows, in the viewport's CSS pixels.
// A phone shrinks a wide page, or pans over it, and input and CDP's boxes are then measured from this corner.
// The zero value stands for a screen that shows the viewport as it is.
type Screen struct {
	X, Y, Width, Height float64
	Scale               float64 // how many of the screen's pixels one CSS pixel takes
}

// Screen measures it. That takes a round trip only while a phone or tablet is emulated.
func (p *Page) Screen(ctx context.Context) (Screen, error) {
	if !p.Conditions().Value().Emulation.Device.Mobile {
		return Screen{}, nil
	}
	metrics, err := cdp.Call(ctx, p.Session(), page.GetLayoutMetrics, cdp.Empty{})
	if err != nil {
		return Screen{}, err
	}
	v := metrics.CSSVisualViewport
	return Screen{v.OffsetX, v.OffsetY, v.ClientWidth, v.ClientHeight, v.Scale}, nil
}

// Known reports whether the screen was measured.
func (s Screen) Known() bool { return s != Screen{} }

// Input returns the coordinates with which input reaches a point of the viewport.
func (s Screen) Input(at probe.Point) probe.Point {
	const nudge = 0.05 // scaling there and back can end just short of a whole pixel, and events round down
	if !s.Known() {
		return at
	}
	return probe.Point{X: at.X - s.X + nudge, Y: at.Y - s.Y + nudge}
}

// Nearest returns the point on the screen that is nearest to one of the viewport.
func (s Screen) Nearest(at probe.Point) probe.Point {
	if !s.Known() {
		return at
	}
	return probe.Point{X: min(max(at.X, s.X), s.X+s.Width-1), Y: min(max(at.Y, s.Y), s.Y+s.Height-1)}
}
