package locator

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Resolve returns the locator's elements as they are now, without waiting. Each comes with its subtree, ancestors and labels.
func (l *Locator) Resolve(ctx context.Context, top Frame) (Matches, error) {
	frame, steps := top, l.steps
	for {
		entry := slices.IndexFunc(steps, is[enterFrame])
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

// A plan says what to read of a frame. Nearly every step stays within the
// elements found so far, so it is enough to read what the first ones can find.
type plan struct {
	from  []dom.ID // what the browser found by itself, or the whole document
	steps []step   // those that are left

	whole      bool
	ids        []dom.ID
	candidates []string
	mentions   string // of the latest candidates
}

func newPlan(ctx context.Context, frame Frame, steps []step) (*plan, error) {
	p := &plan{from: []dom.ID{probe.WholeDocument}, steps: steps}
	if !is[query](steps[0]) {
		return p, p.include(ctx, frame, steps)
	}
	for ; len(p.steps) > 0; p.steps = p.steps[1:] {
		if index, ok := p.steps[0].(nth); ok {
			p.from = pick(p.from, index)
			continue
		}
		q, ok := p.steps[0].(query)
		if !ok {
			break
		}
		found, err := queryMerged(ctx, frame, p.from, q)
		if err != nil {
			return nil, err
		}
		p.from = found
	}
	p.ids = slices.Clone(p.from)
	return p, p.includeCombined(ctx, frame, p.steps)
}

// include adds what steps need when they start from the document.
func (p *plan) include(ctx context.Context, frame Frame, steps []step) error {
	switch first := steps[0].(type) {
	case query:
		ids, err := queryMerged(ctx, frame, []dom.ID{probe.WholeDocument}, first)
		if err != nil {
			return err
		}
		p.ids = append(p.ids, ids...)
	case find:
		p.whole = p.whole || first.candidates == ""
		p.candidates, p.mentions = append(p.candidates, first.candidates), first.mentions
	}
	return p.includeCombined(ctx, frame, steps)
}

// includeCombined adds what the other sides of and and or need, since those start over.
func (p *plan) includeCombined(ctx context.Context, frame Frame, steps []step) (err error) {
	for _, s := range steps {
		switch s := s.(type) {
		case and:
			err = p.include(ctx, frame, s.steps)
		case or:
			err = p.include(ctx, frame, s.steps)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) run(ctx context.Context, frame Frame) ([]*dom.Node, error) {
	var narrowing probe.Narrowing
	if !p.whole {
		narrowing.CSS = strings.Join(p.candidates, ",")
		if len(p.candidates) == 1 {
			narrowing.Mentions = p.mentions
		}
		if len(p.ids) > 0 {
			narrowing.IDs = p.ids
		}
	}
	doc, err := frame.Read(ctx, narrowing)
	if err != nil || doc.Root == nil {
		return nil, err
	}
	s := &search{frame: frame, doc: doc, narrowed: !p.whole, texts: texts{doc: doc}}
	found, err := s.run(ctx, p.steps, []set{{theDocument}}, []set{s.known(p.from)})
	if err != nil {
		return nil, err
	}
	nodes := make([]*dom.Node, len(found[0]))
	for i, order := range found[0] {
		nodes[i] = doc.Nodes[order]
	}
	return nodes, nil
}

func queryMerged(ctx context.Context, frame Frame, scopes []dom.ID, q query) ([]dom.ID, error) {
	if len(scopes) == 0 {
		return nil, nil
	}
	q.selector.Merged = true
	matches, err := frame.Query(ctx, scopes, q.selector)
	if err != nil {
		return nil, err
	}
	return matches[0], nil
}
