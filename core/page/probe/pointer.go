package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// Point is a position in a frame's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Aim says how a pointer can reach an element within its own frame.
type Aim struct {
	At      dom.ID  `json:"at"`
	Points  []Point `json:"points"` // best first; none if it is covered or out of view
	Cover   dom.ID  `json:"cover"`  // what is hit in its place
	Moving  bool    `json:"moving"`
	Changes int     `json:"changes"`
}

// Aim finds points that hit an element. To tell whether it is moving takes one frame.
func (p *Probe) Aim(ctx context.Context, id dom.ID, watchStillness bool) (Aim, error) {
	return call[Aim](ctx, p, "aim", id, watchStillness)
}

// Aiming is Aim as a request.
func Aiming(into **Aim, id dom.ID, watchStillness bool) Request {
	return request(into, "aim", id, watchStillness)
}

// At returns the innermost element at each point, or 0 for one outside the viewport.
func (p *Probe) At(ctx context.Context, points ...Point) ([]dom.ID, error) {
	return call[[]dom.ID](ctx, p, "idsAt", points)
}

// Reveal scrolls an element to the "center", "start" or "end" of the view, the "nearest" way into it, or a share such as "0.2" down it.
func (p *Probe) Reveal(ctx context.Context, id dom.ID, where string) error {
	return p.do(ctx, "reveal", id, where)
}

// Press is what the guard saw of a press.
type Press struct {
	Arrived  bool   `json:"arrived"`
	Stray    dom.ID `json:"stray"`    // it was about to land here, and was kept from the page
	Released dom.ID `json:"released"` // it began on the element but ended here
	Moved    bool   `json:"moved"`    // because the element had gone elsewhere
}

// Guarding keeps the next press from the page unless it lands on the element.
// It tells whether that is in a link which opens a new tab.
func Guarding(opensTab *bool, id dom.ID) Request { return request(opensTab, "guardPress", id) }

// AskingIfPopup tells whether another page opened this one.
func AskingIfPopup(popup *bool) Request { return request(popup, "isPopup") }

// PressOutcome ends the guard.
func (p *Probe) PressOutcome(ctx context.Context) (Press, error) {
	return call[Press](ctx, p, "pressOutcome")
}

// ListenFor starts noting which of these DOM events reach the document.
func (p *Probe) ListenFor(ctx context.Context, types ...string) error {
	return p.do(ctx, "listenFor", types)
}

// Heard ends ListenFor after one more frame, and returns the events that came.
func (p *Probe) Heard(ctx context.Context) ([]string, error) { return call[[]string](ctx, p, "heard") }
