// Package screenshot takes screenshots whose pixels an agent can click on.
package screenshot

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/page/probe"
)

const (
	// Providers refuse an image with a longer side among many, and Pi shrinks it, which would shift every coordinate.
	maxSide = 2000
	// MaxHeight is the most of a page that one image shows, in CSS pixels. The browser cannot draw much more at once.
	MaxHeight = 16000
)

// Area is a part of a page in CSS pixels, measured from the viewport's corner.
type Area struct{ X, Y, W, H float64 }

// Camera takes screenshots of a page at its current size and scroll position.
type Camera struct {
	page     *page.Page
	probe    *probe.Probe
	viewport probe.Viewport
	screen   page.Screen
}

// New measures the page.
func New(ctx context.Context, p *page.Page) (Camera, error) {
	main := p.Main()
	if err := main.Painted(ctx); err != nil {
		return Camera{}, err
	}
	top, err := main.Probe(ctx)
	if err != nil {
		return Camera{}, err
	}
	viewport, err := top.Viewport(ctx)
	if err != nil {
		return Camera{}, err
	}
	screen, err := p.Screen(ctx)
	return Camera{p, top, viewport, screen}, err
}

// Viewport is what a person sees of the page.
func (c Camera) Viewport() Area {
	if s := c.screen; s.Known() {
		return Area{s.X, s.Y, s.Width, s.Height}
	}
	return Area{W: c.viewport.Width, H: c.viewport.Height}
}

// Page is all of the page. Of one that is longer than MaxHeight, it is the stretch in which the view ends, and a note says so.
func (c Camera) Page() (area Area, note string) {
	v := c.viewport
	top := max(0, math.Floor((min(v.Y+v.Height, v.PageHeight)-1)/MaxHeight)*MaxHeight)
	// The browser takes the scrollbar away for such a picture, and the page then fills its place.
	area = Area{-v.X, top - v.Y, min(max(v.PageWidth, v.Width), MaxHeight), min(v.PageHeight-top, MaxHeight)}
	if v.PageHeight <= MaxHeight {
		return area, ""
	}
	return area, fmt.Sprintf("[The page is %.0f pixels long, more than one picture can be. This is %.0f to %.0f; scroll to another part for its picture]",
		v.PageHeight, top, top+area.H)
}

// Scale is how many pixels of an image of that area one CSS pixel takes. It does not depend on zoom or pixel ratio.
// A phone's screen is shown at its own size, however it has shrunk the page.
func (c Camera) Scale(area Area) float64 {
	if area == c.Viewport() {
		return min(cmp.Or(c.screen.Scale, 1), maxSide/max(area.W, area.H))
	}
	return min(1, maxSide/area.W)
}

// FromImage takes a pixel of a viewport screenshot to the viewport.
func (c Camera) FromImage(p probe.Point) probe.Point {
	view := c.Viewport()
	return probe.Point{X: view.X + p.X/c.Scale(view), Y: view.Y + p.Y/c.Scale(view)}
}

// Take returns an area as "png" or "jpeg".
func (c Camera) Take(ctx context.Context, area Area, format string) ([]byte, error) {
	// A model pays for a picture's pixels and not for its bytes, so time spent on compressing it is lost.
	params := cdppage.CaptureScreenshotParams{Format: cdppage.CaptureScreenshotFormat(format), OptimizeForSpeed: new(area == c.Viewport())}
	if format == "jpeg" {
		params.Quality = new(int64(80))
	}
	// A clip makes the browser lay the page out anew, so it is left out where it changes nothing.
	if scale := c.Scale(area) / c.viewport.PixelRatio; area != c.Viewport() || scale != 1 || c.screen.Known() {
		metrics, err := cdp.Call(ctx, c.page.Session(), cdppage.GetLayoutMetrics, cdp.Empty{})
		if err != nil {
			return nil, err
		}
		zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
		params.Clip = &cdppage.Viewport{
			X: max(0, area.X+c.viewport.X) * zoom, Y: max(0, area.Y+c.viewport.Y) * zoom,
			Width: math.Round(area.W * zoom), Height: math.Round(area.H * zoom), Scale: scale,
		}
		view := c.Viewport()
		params.CaptureBeyondViewport = new(area.X < view.X || area.Y < view.Y || area.X+area.W > view.X+view.W || area.Y+area.H > view.Y+view.H)
	}
	if params.CaptureBeyondViewport != nil && *params.CaptureBeyondViewport {
		return c.takeBeyondView(ctx, params)
	}
	taken, err := cdp.Call(ctx, c.page.Session(), cdppage.CaptureScreenshot, params)
	return taken.Data, err
}

// takeBeyondView leaves the page as it was. The browser shrinks the window to one pixel for a moment, and a page that noticed would take down its charts.
func (c Camera) takeBeyondView(ctx context.Context, params cdppage.CaptureScreenshotParams) ([]byte, error) {
	release, err := c.page.HoldScripts(ctx)
	if err != nil {
		return nil, err
	}
	taken, err := cdp.Call(ctx, c.page.Session(), cdppage.CaptureScreenshot, params)
	release()
	_ = c.probe.RestoreScrollbar(ctx) // the picture holds even if its page has gone
	return taken.Data, err
}

// PDF returns the page as it would be printed.
func (c Camera) PDF(ctx context.Context) ([]byte, error) {
	printed, err := cdp.Call(ctx, c.page.Session(), cdppage.PrintToPDF, cdppage.PrintToPDFParams{PrintBackground: new(true)})
	return printed.Data, err
}
