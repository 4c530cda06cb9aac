package devtools

import (
	"context"
	"slices"

	"pi-browser/core/action"
	"pi-browser/core/call"
	"pi-browser/core/element/cascade"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
)

// whyHidden says what keeps a person from seeing or pressing an element, with the rules behind that. It is empty if nothing does.
func whyHidden(ctx context.Context, p *call.PageCall, e action.Element) (string, error) {
	by, err := cascade.ConcealmentOf(ctx, e.Probe, e.ID)
	if err != nil {
		return "", err
	}
	blame := func(lead string, id dom.ID, properties ...string) (string, error) {
		if id == e.ID {
			return withRules(ctx, p, lead+" its own style", e.Frame, id, properties)
		}
		return withRules(ctx, p, lead+" its ancestor "+nameWithRef(ctx, p, e.Frame, id), e.Frame, id, properties)
	}
	switch {
	case by.Display != 0:
		return blame("Hidden by", by.Display, "display")
	case by.Details != 0:
		return "Hidden in the closed " + nameWithRef(ctx, p, e.Frame, by.Details), nil
	case by.ContentVisibility != 0:
		return blame("Hidden by", by.ContentVisibility, "content-visibility")
	case by.Visibility != 0:
		return blame("Hidden by", by.Visibility, "visibility")
	case by.Opacity != 0:
		return blame("Made transparent by", by.Opacity, "opacity")
	case e.Is(dom.Unrendered):
		return "Not rendered: its parent or its frame does not show it.", nil
	case !action.TakesRoom(e.Node):
		return withRules(ctx, p, "It has no area", e.Frame, e.ID, []string{"width", "height", "max-width", "max-height", "transform", "scale"})
	}
	exposure, err := e.Exposure(ctx)
	switch {
	case err != nil:
		return "", err
	case !exposure.Reachable && by.Overflow != 0:
		return blame("Clipped or scrolled out of", by.Overflow, "overflow", "height", "max-height")
	case by.PointerEvents != 0:
		return blame("The pointer passes through it, by", by.PointerEvents, "pointer-events")
	case !exposure.Reachable && by.Clip != 0:
		return blame("Clipped, or else out of view or covered. It is clipped by", by.Clip, "clip-path", "clip")
	case exposure.Cover != nil:
		return whyCovered(ctx, p, e, exposure)
	case !exposure.Reachable:
		return "Outside the viewport, so what may cover it is not known.", nil
	}
	return "", nil
}

func whyCovered(ctx context.Context, p *call.PageCall, e action.Element, exposure action.Exposure) (string, error) {
	cover, covered := exposure.Cover, e.ID
	if cover.Frame != e.Frame {
		covered = 0
	}
	layer, err := cascade.LayerOf(ctx, cover.Probe, cover.ID, covered)
	lead := "Covered by "
	switch {
	case err != nil, layer == 0 && exposure.Reachable: // a box has corners that are not the element's
		return "", err
	case layer == 0:
		return "The pointer hits its ancestor " + nameWithRef(ctx, p, cover.Frame, cover.ID) + " in its place: it is inert, or lies behind that.", nil
	case exposure.Reachable:
		lead = "Partly covered by "
	}
	return withRules(ctx, p, lead+nameWithRef(ctx, p, cover.Frame, layer), cover.Frame, layer, []string{"position", "z-index"})
}

// withRules adds a line for each of an element's properties that a rule sets.
func withRules(ctx context.Context, p *call.PageCall, text string, frame *page.Frame, id dom.ID, properties []string) (string, error) {
	decisions, err := cascade.Explain(ctx, p.Actor.Sources(), frame, id, properties...)
	for _, d := range slices.DeleteFunc(decisions, func(d cascade.Decision) bool { return d.Winner == nil && !d.Animated }) {
		d.Overridden, d.Invalid = nil, nil
		text += "\n  " + decisionLine(d, false)
	}
	return text, err
}
