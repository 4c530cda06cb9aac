package probe

import (
	"context"

	"pi-browser/core/page/dom"
)

// Overflow is how a page fits the width of its viewport, in CSS pixels.
type Overflow struct {
	Width   int  `json:"width"`  // that the page is laid out for
	Excess  int  `json:"excess"` // 0 if it fits
	HasMeta bool `json:"hasMeta"`
	// Cause is the outermost of the elements that reach furthest out, or 0 if none does.
	Cause      dom.ID `json:"cause"`
	CauseWidth int    `json:"causeWidth"`
}

// Overflow measures the frame.
func (p *Probe) Overflow(ctx context.Context) (Overflow, error) {
	return call[Overflow](ctx, p, "overflow")
}
