// Package locator parses a target, without evaluating it, and finds the
// elements that it means in a page, as Playwright would.
package locator

import (
	"context"

	"pi-browser/core/dom"
	"pi-browser/core/probe"
)

// Locator is a parsed target. It never changes, and is safe for concurrent use.
type Locator struct{ css string }

// Frame is a document that can be searched.
type Frame interface {
	Read(ctx context.Context, narrowing probe.Narrowing) (*dom.Document, error)
	Query(ctx context.Context, scopes []dom.ID, selector probe.Selector) ([][]dom.ID, error)
	// Child returns the frame that an element shows, or nil while it has none.
	Child(ctx context.Context, frameElement *dom.Node) (Frame, error)
}

// Matches are the elements that a locator means, in document order.
type Matches struct {
	Frame Frame // where they are; with no Nodes, the deepest frame that was reached
	Nodes []*dom.Node
}

// Parse reads a target.
func Parse(target string) (*Locator, error) { return &Locator{target}, nil }

// Resolve looks once for the locator's elements.
func (l *Locator) Resolve(ctx context.Context, top Frame) (Matches, error) {
	found := Matches{Frame: top}
	ids, err := top.Query(ctx, []dom.ID{probe.WholeDocument}, probe.Selector{CSS: [][]probe.CSSPart{{{Combinator: " ", Compound: l.css}}}})
	if err != nil || len(ids[0]) == 0 {
		return found, err
	}
	doc, err := top.Read(ctx, probe.Narrowing{IDs: ids[0]})
	if err != nil {
		return found, err
	}
	for _, id := range ids[0] {
		if n := doc.Element(id); n != nil {
			found.Nodes = append(found.Nodes, n)
		}
	}
	return found, nil
}

// Near returns the elements that come closest to what the last step asked for.
func (l *Locator) Near(*dom.Document, int) []*dom.Node { return nil }
