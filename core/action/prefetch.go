package action

import (
	"context"

	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// prefetchExtent says how much of an action's first stage travels with the lookup of its ref.
type prefetchExtent int

const (
	readOnly    prefetchExtent = iota
	aimOnly                    // also a point that hits the element
	aimAndArm                  // and, if there is one, the start of the action and the interception of its press
	aimAndHover                // as aimAndArm, for a click that has to hover first
)

// prefetch is a ref's element, and how the pointer reaches it, as one round trip tells them. It is
// used at most once, and only by the step that comes straight after it, since the page goes on changing.
type prefetch struct {
	ref    int
	stable bool // the aim has watched for movement
	doc    *dom.Document
	aim    *probe.Aim // nil if it was not asked for, or the element has gone
}

// arming is the start of an action, made in the page before the core has checked the element. Begin takes it over, or disarm undoes it.
type arming struct {
	frame   *page.Frame
	probe   *probe.Probe
	element dom.ID
	start   *probe.Activity // nil if the aim missed, so that nothing was started
	link    *probe.Link     // set if the press is being intercepted
	hovers  bool            // the page listens for the pointer instead
}

// requests returns those that fill f in. The read comes after the aim, so that it shows the page as it was aimed at.
func (f *prefetch) requests(p *probe.Probe, ref *refs.Ref, extent prefetchExtent) []probe.Request {
	read := p.Reading(&f.doc, ref.Element, ref.Row, ref.Heading)
	if extent == readOnly {
		return []probe.Request{read}
	}
	return []probe.Request{probe.FirstPaint(), probe.Aiming(&f.aim, ref.Element, f.stable).IfThere(), read}
}

// fetch reads a ref's element, unless the step before has just done so.
func (a *Actor) fetch(ctx context.Context, frame *page.Frame, p *probe.Probe, t Target, ref *refs.Ref) (*prefetch, error) {
	ahead := a.ahead
	a.ahead = nil
	if ahead != nil && ahead.ref == t.ref {
		return ahead, nil
	}
	if !frame.IsTop() {
		t.prefetch = readOnly // aiming into a frame takes steps in each frame around it
	}
	f := &prefetch{ref: t.ref, stable: t.stable}
	requests := f.requests(p, ref, t.prefetch)
	if t.prefetch >= aimAndArm {
		requests = append(requests, a.arm(frame, p, ref.Element, t.prefetch == aimAndHover)...)
	}
	return f, p.Ask(ctx, requests...)
}

func (a *Actor) arm(frame *page.Frame, p *probe.Probe, element dom.ID, hovers bool) []probe.Request {
	a.expectInput()
	a.armed = &arming{frame: frame, probe: p, element: element, hovers: hovers}
	last := probe.InterceptingPress(&a.armed.link, element)
	if hovers {
		last = probe.ListeningFor(hoverEvents...)
	}
	return []probe.Request{probe.IfAimHit(), probe.Beginning(&a.armed.start), last}
}

// disarm undoes an arming that Begin has not taken over.
func (a *Actor) disarm() {
	if a.armed != nil {
		a.armed.probe.EndAction(a.armed.frame.Session().Post)
		a.armed = nil
	}
}

// FetchAhead returns the requests that fetch the field which is to be filled after e, if e's probe can, and a function that keeps the result for it.
func (a *Actor) FetchAhead(e Element, next Target) (requests []probe.Request, keep func()) {
	ref := a.Refs.Lookup(next.ref)
	if ref == nil || !e.Frame.IsTop() || ref.Tab != a.Page.TabID || ref.Token != e.Doc.Token {
		return nil, func() {}
	}
	f := &prefetch{ref: next.ref}
	return f.requests(e.Probe, ref, aimOnly), func() { a.ahead = f }
}

// Reuse lets the next lookup of e's ref take e as it was just fetched.
func (a *Actor) Reuse(e Element) { a.ahead = e.prefetch }

// takeAim returns the aim that came with the element, if that is the one wanted.
func (e Element) takeAim(id dom.ID, stable bool) *probe.Aim {
	f := e.prefetch
	if f == nil || f.aim == nil || f.aim.At != id || stable && !f.stable {
		return nil
	}
	aim := f.aim
	f.aim = nil
	return aim
}
