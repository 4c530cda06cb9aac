package locator

import (
	"context"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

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
	if _, ok := steps[0].(query); !ok {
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
