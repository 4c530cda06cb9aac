package locator

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// Resolve returns the locator's elements as they are now, without waiting. Each comes with its subtree, ancestors and labels.
func (l *Locator) Resolve(ctx context.Context, top Frame) (Matches, error) {
	frame, steps := top, l.steps
	for {
		entry := slices.IndexFunc(steps, entersFrame)
		if entry < 0 {
			nodes, err := resolveIn(ctx, frame, steps)
			return Matches{frame, nodes}, err
		}
		elements, err := resolveIn(ctx, frame, steps[:entry])
		if err != nil || len(elements) == 0 {
			return Matches{Frame: frame}, err
		}
		child, err := childFrame(ctx, frame, elements)
		if err != nil || child == nil {
			return Matches{Frame: frame}, err
		}
		frame, steps = child, steps[entry+1:]
	}
}

func childFrame(ctx context.Context, parent Frame, elements []*dom.Node) (Frame, error) {
	if len(elements) > 1 && slices.ContainsFunc(elements, (*dom.Node).IsFrame) {
		return nil, wire.Errorf(wire.Ambiguous, "The target's frame locator matches %d elements. "+
			"Narrow it, or pick one with .first() or .nth(…).", len(elements))
	}
	if !elements[0].IsFrame() {
		return nil, wire.Errorf(wire.InvalidArgument, "The target's frame locator matches a <%s>, not an <iframe>. "+
			"To search within an element, use locator(…).", elements[0].Tag)
	}
	return parent.Child(ctx, elements[0])
}

// resolveIn runs steps that stay within one frame, on as little of it as they need.
func resolveIn(ctx context.Context, frame Frame, steps []step) ([]*dom.Node, error) {
	p, err := newPlan(ctx, frame, steps)
	if err != nil || len(p.ids) == 0 && len(p.candidates) == 0 {
		return nil, err
	}
	nodes, err := p.run(ctx, frame)
	if errors.Is(err, errNotRead) {
		p.whole = true
		return p.run(ctx, frame)
	}
	return nodes, err
}
