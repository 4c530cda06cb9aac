package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// Viewport is the size and scroll position of a frame, in CSS pixels.
type Viewport struct {
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	PageWidth  float64 `json:"pageWidth"`
	PageHeight float64 `json:"pageHeight"`
	PixelRatio float64 `json:"pixelRatio"`
	ReadyState string  `json:"readyState"`
}

// Viewport measures the frame.
func (p *Probe) Viewport(ctx context.Context) (Viewport, error) {
	return call[Viewport](ctx, p, "viewport")
}

// RestoreScrollbar brings back the scrollbar that a picture beyond the view has taken away.
func (p *Probe) RestoreScrollbar(ctx context.Context) error {
	_, err := call[struct{}](ctx, p, "restoreScrollbar")
	return err
}

// MainScroller returns the page's scrolling element or, if the page does not scroll, its largest pane.
func (p *Probe) MainScroller(ctx context.Context, sideways bool) (dom.ID, error) {
	return call[dom.ID](ctx, p, "mainScroller", sideways)
}

// WheelPoint returns a point at which the wheel moves the element and not a pane within it, or nil.
func (p *Probe) WheelPoint(ctx context.Context, id dom.ID, sideways bool) (*Point, error) {
	return call[*Point](ctx, p, "wheelPoint", id, sideways)
}

// Scroll is where a scroller stands.
type Scroll struct {
	Page bool `json:"page"`
	X    int  `json:"x"`
	Y    int  `json:"y"`
	MaxX int  `json:"maxX"`
	MaxY int  `json:"maxY"`
	// The size of what it shows.
	Width  int `json:"width"`
	Height int `json:"height"`
}

// WatchScrolls returns the scrollers under a point, innermost first.
func (p *Probe) WatchScrolls(ctx context.Context, at Point) ([]Scroll, error) {
	return call[[]Scroll](ctx, p, "watchScrolls", at)
}

// Rest is how a scroll ended.
type Rest struct {
	Scrolls []Scroll `json:"scrolls"`
	Changed bool     `json:"changed"` // the text under the point is another
}

// ScrollsAtRest returns the same scrollers once they have stopped.
func (p *Probe) ScrollsAtRest(ctx context.Context) (Rest, error) {
	return call[Rest](ctx, p, "scrollsAtRest")
}

// ScrollsGrew reports whether those scrollers have got more content since they were at rest.
func (p *Probe) ScrollsGrew(ctx context.Context) (bool, error) {
	return call[bool](ctx, p, "scrollsGrew")
}
