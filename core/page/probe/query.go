package probe

import (
	"context"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// WholeDocument is the scope that holds every element.
const WholeDocument dom.ID = 0

// Selector is what Query looks for: XPath, or else CSS.
type Selector struct {
	XPath string      `json:"xpath,omitempty"`
	CSS   [][]CSSPart `json:"css,omitempty"` // the alternatives of a selector list

	// Scopes that lie in one another share most of their matches. Either of these
	// gives a single list in place of one for each scope, and keeps the work linear.
	Merged    bool     `json:"merged,omitzero"`     // the matches from all the scopes
	LeadingTo []dom.ID `json:"leadingTo,omitempty"` // the scopes from which one of these elements matches
}

// CSSPart is a compound selector, and how it is reached from the part before it or from the scope.
type CSSPart struct {
	Combinator string `json:"combinator"` // " ", ">", "+" or "~"; "" for the scope itself
	Compound   string `json:"compound"`
}

// Query returns the matches from each scope, in the order of dom.Document.Nodes.
// CSS reaches into shadow roots, and XPath does not. A scope that has left the
// page has no matches. Only a query of the WholeDocument looks for new closed roots.
func (p *Probe) Query(ctx context.Context, scopes []dom.ID, selector Selector) ([][]dom.ID, error) {
	if !slices.Contains(scopes, WholeDocument) {
		return p.query(ctx, scopes, selector)
	}
	var matches [][]dom.ID
	roots := &rootSearch{Probe: p}
	query := func() (err error) { matches, err = p.query(ctx, scopes, selector); return err }
	if err := together(query, func() error { return roots.ifDue(ctx) }); err != nil {
		return nil, err
	}
	if err := roots.ifGained(ctx); err != nil || !roots.found {
		return matches, err
	}
	return p.query(ctx, scopes, selector)
}

func (p *Probe) query(ctx context.Context, scopes []dom.ID, selector Selector) ([][]dom.ID, error) {
	answer, err := call[struct {
		Matches [][]dom.ID `json:"matches"`
		Invalid string     `json:"invalid"`
		TooMany bool       `json:"tooMany"`
		Gained  bool       `json:"gained"`
	}](ctx, p, "query", scopes, selector)
	p.noteGain(answer.Gained)
	switch {
	case answer.Invalid != "":
		return nil, wire.Errorf(wire.InvalidArgument, "The browser rejects a selector of the target: %s", answer.Invalid)
	case answer.TooMany:
		return nil, wire.Errorf(wire.TooLarge, "A selector of the target has too many matches. Start from a narrower one.")
	}
	return answer.Matches, err
}
