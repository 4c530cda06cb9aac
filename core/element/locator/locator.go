// Package locator parses a target, without evaluating it, and finds the
// elements that it means in a page, as Playwright would.
package locator

import (
	"context"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// Locator is a parsed target. It never changes, and is safe for concurrent use.
type Locator struct{ steps []step }

// ByText is getByText(text).
func ByText(text string) *Locator {
	return &Locator{[]step{find{test: smallestWithText{textPattern(text)}, orSelf: true}}}
}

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

// A step turns the elements found so far into the next ones. It is one of the types below.
type step any

type (
	// query has the browser match CSS or XPath from each element.
	query struct{ selector probe.Selector }
	// find takes the descendants that pass a test.
	find struct {
		test       test
		orSelf     bool
		candidates string // CSS that brings at least those into a narrowed read; "" if there is none
		mentions   string // see probe.Narrowing
	}
	// filter keeps the elements that pass a test, or those that fail it.
	filter struct {
		test test
		not  bool
	}
	// has keeps the elements from which other steps find something, or nothing.
	has struct {
		steps []step
		not   bool
	}
	// fromEach runs other steps from each element by itself.
	fromEach struct{ steps []step }
	// and and or combine with what other steps find from where this chain started.
	and struct{ steps []step }
	or  struct{ steps []step }
	// nth keeps one element. A negative one counts from the end.
	nth int
	// enterFrame goes on in the document that the element shows. It is never nested, and never last.
	enterFrame struct{}
)

// independent reports whether steps treat each element alike, whatever else was found and from where.
func independent(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool {
		switch s.(type) {
		case nth, and, or:
			return true
		}
		return false
	})
}

func entersFrame(s step) bool {
	_, ok := s.(enterFrame)
	return ok
}

func endsInFrame(steps []step) bool { return len(steps) > 0 && entersFrame(steps[len(steps)-1]) }

// appendFromEach appends a fromEach step, or its steps where that means the same.
func appendFromEach(steps, inner []step) []step {
	if len(steps) == 0 || endsInFrame(steps) || independent(inner) {
		return append(steps, inner...)
	}
	return append(steps, fromEach{inner})
}
