package action

import (
	"context"

	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// aiming says what an action will want to know of its element, once it has found it.
type aiming int

const (
	notAiming aiming = iota
	aimingAtOnce
	aimingWhenStill
)

// glimpse is a ref's element, and how the pointer reaches it, as one round trip tells them. It is
// used at most once, and only by the step that comes straight after it, since the page goes on changing.
type glimpse struct {
	ref    int
	aiming aiming
	doc    *dom.Document
	aim    *probe.Aim // nil if it was not asked for, or the element has gone
}

// requests returns those that fill the glimpse in. The read comes last, so that it shows the page as it was aimed at.
func (g *glimpse) requests(p *probe.Probe, ref *refs.Ref) []probe.Request {
	read := p.Reading(&g.doc, ref.Element, ref.Row, ref.Heading)
	if g.aiming == notAiming {
		return []probe.Request{read}
	}
	return []probe.Request{probe.FirstPaint(), probe.Aiming(&g.aim, ref.Element, g.aiming == aimingWhenStill).IfThere(), read}
}

// glimpseOf looks at a ref's element, unless the step before has just done so.
func (a *Actor) glimpseOf(ctx context.Context, p *probe.Probe, t Target, ref *refs.Ref) (*glimpse, error) {
	g := a.ahead
	if a.ahead = nil; g != nil && g.ref == t.ref {
		return g, nil
	}
	g = &glimpse{ref: t.ref}
	// Aiming into a frame takes steps in each frame around it.
	if ref.Frame == string(a.Page.Main().ID) {
		g.aiming = t.aiming
	}
	return g, p.Ask(ctx, g.requests(p, ref)...)
}

// lookAhead returns a glimpse of the field that is to be filled after e, and the requests for it, if it can be had from e's probe.
func (a *Actor) lookAhead(e Element, next Target) (*glimpse, []probe.Request) {
	ref := a.Refs.Lookup(next.ref)
	if ref == nil || !e.Frame.IsTop() || ref.Tab != a.Page.TabID || ref.Token != e.Doc.Token {
		return nil, nil
	}
	g := &glimpse{ref: next.ref, aiming: aimingAtOnce}
	return g, g.requests(e.Probe, ref)
}

// takeAim returns the aim that came with the element, if that is the one wanted.
func (e Element) takeAim(id dom.ID, still bool) *probe.Aim {
	g := e.glimpse
	if g == nil || g.aim == nil || g.aim.At != id || still && g.aiming != aimingWhenStill {
		return nil
	}
	aim := g.aim
	g.aim = nil
	return aim
}
