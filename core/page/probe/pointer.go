package probe

import (
	"context"
	"time"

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

// Press is what the interceptor saw of a press.
type Press struct {
	Arrived  bool   `json:"arrived"`
	Stray    dom.ID `json:"stray"`    // it was about to land here, and was kept from the page
	Released dom.ID `json:"released"` // it began on the element but ended here
	Moved    bool   `json:"moved"`    // because the element had gone elsewhere
}

// Link is what a press on an element may lead to.
type Link struct {
	OpensTab bool `json:"opensTab"` // the element is in a link that opens a new tab
	InPopup  bool `json:"inPopup"`  // another page opened this one
}

// IfAimHit is the condition that the latest Aiming found a point, on an element at rest.
func IfAimHit() Request { return condition("aimHit") }

// InterceptingPress keeps the next press from the page unless it lands on the element.
func InterceptingPress(into **Link, id dom.ID) Request { return request(into, "interceptPress", id) }

// AskingAboutPress ends the interception.
func AskingAboutPress(into **Press) Request { return request(into, "pressOutcome") }

// IfPressLanded is the condition that the press began and ended on its element.
func IfPressLanded() Request { return condition("pressLanded") }

// ListeningFor starts noting which of these DOM events reach the document.
func ListeningFor(types ...string) Request { return request(nil, "listenFor", types) }

// Hearing ends ListeningFor a frame after the first event, or after the limit, and gives the events that came.
func Hearing(into *[]string, limit time.Duration) Request {
	return request(into, "heard", limit.Milliseconds())
}

// CoverOf returns what lies over any part of an element, or 0.
func (p *Probe) CoverOf(ctx context.Context, id dom.ID) (dom.ID, error) {
	return call[dom.ID](ctx, p, "coverOf", id)
}
