// Package locator parses a target, without evaluating it, and finds the
// elements that it means in a page, as Playwright would.
package locator

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// Locator is a parsed target. It never changes, and is safe for concurrent use.
type Locator struct{ steps []step }

// ByText is getByText(text).
func ByText(text string) *Locator { return &Locator{[]step{findText(textPattern(text))}} }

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

// is reports whether a step is of a type.
func is[T step](s step) bool {
	_, ok := s.(T)
	return ok
}

// independent reports whether steps treat each element alike, whatever else was found and from where.
func independent(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool { return is[nth](s) || is[and](s) || is[or](s) })
}

func endsInFrame(steps []step) bool { return len(steps) > 0 && is[enterFrame](steps[len(steps)-1]) }

// appendFromEach appends a fromEach step, or its steps where that means the same.
func appendFromEach(steps, inner []step) []step {
	if len(steps) == 0 || endsInFrame(steps) || independent(inner) {
		return append(steps, inner...)
	}
	return append(steps, fromEach{inner})
}

// Ref returns the number of a snapshot's ref, written e12, @e12, [e12], ref=e12 or [ref=e12].
func Ref(target string) (number int, ok bool) {
	ref := strings.TrimSpace(target)
	if strings.HasPrefix(ref, "[") && strings.HasSuffix(ref, "]") {
		ref = ref[1 : len(ref)-1]
	}
	for _, prefix := range []string{"e", "@e", "ref=e"} {
		if digits, found := strings.CutPrefix(ref, prefix); found {
			if parsed, err := strconv.ParseUint(digits, 10, 31); err == nil {
				return int(parsed), true
			}
		}
	}
	return 0, false
}

// WithHidden returns the locator with its last step also finding hidden elements, or nil if that would find no more.
func (l *Locator) WithHidden() *Locator {
	last, _ := l.steps[len(l.steps)-1].(find)
	role, byRole := last.test.(withRole)
	if !byRole || role.includeHidden {
		return nil
	}
	role.includeHidden = true
	last.test = role
	return &Locator{append(slices.Clone(l.steps[:len(l.steps)-1]), last)}
}

// Scope returns the locator for what its last step searches within, or nil if that is a whole document.
func (l *Locator) Scope() *Locator {
	before, last := l.steps[:len(l.steps)-1], l.steps[len(l.steps)-1]
	if (is[find](last) || is[query](last)) && len(before) > 0 && !endsInFrame(before) {
		return &Locator{before}
	}
	return nil
}
