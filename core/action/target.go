package action

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/element/locator"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const listedMatches = 8

// Target is a ref or a locator.
type Target struct {
	given   string
	text    string // as messages have it
	ref     int
	locator *locator.Locator
	// For a ref, these say what to fetch along with its element.
	prefetch prefetchExtent
	stable   bool
	// part is set instead of a ref or locator for a part of a control that is being filled.
	part func(context.Context) (Element, error)
}

// ParseTarget reads a target argument.
func ParseTarget(text string) (Target, error) {
	if number, ok := locator.Ref(text); ok {
		return Target{given: text, text: fmt.Sprintf("e%d", number), ref: number}, nil
	}
	parsed, err := locator.Parse(text)
	return Target{given: text, text: quote.Line(quote.Cut(text, 200)), locator: parsed}, err
}

func (t Target) String() string { return t.text }

// IsRef reports whether it means one element, whatever that comes to show.
func (t Target) IsRef() bool { return t.ref != 0 }

// SearchableFrame is a frame as locators use it.
type SearchableFrame struct{ *page.Frame }

// Query implements locator.Frame.
func (f SearchableFrame) Query(ctx context.Context, scopes []dom.ID, selector probe.Selector) ([][]dom.ID, error) {
	p, err := f.Probe(ctx)
	if err != nil {
		return nil, err
	}
	return p.Query(ctx, scopes, selector)
}

// Child implements locator.Frame.
func (f SearchableFrame) Child(ctx context.Context, frameElement *dom.Node) (locator.Frame, error) {
	children, err := f.Children(ctx)
	child := children[frameElement.ID]
	if child == nil {
		return nil, err
	}
	// A lazy frame stays empty until it comes near the view.
	if frameElement.Attr("loading") == "lazy" && !frameElement.Is(dom.InView) && child.Blank() {
		p, err := f.Probe(ctx)
		if err != nil {
			return nil, err
		}
		return nil, p.Reveal(ctx, frameElement.ID, "nearest")
	}
	return SearchableFrame{child}, nil
}

// matches returns what a target means right now.
func (a *Actor) matches(ctx context.Context, t Target) ([]Element, error) {
	elements, frame, err := a.resolve(ctx, t)
	if err != nil {
		return nil, err
	}
	_, err = a.enter(ctx, frame)
	return elements, err
}

// resolve also returns the frame that it searched last, if it knows that.
func (a *Actor) resolve(ctx context.Context, t Target) ([]Element, *page.Frame, error) {
	if t.part != nil {
		element, err := t.part(ctx)
		return []Element{element}, element.Frame, err
	}
	if t.locator == nil {
		element, err := a.byRef(ctx, t)
		return []Element{element}, element.Frame, err
	}
	found, err := t.locator.Resolve(ctx, SearchableFrame{a.Page.Main()})
	searched, _ := found.Frame.(SearchableFrame)
	frame := searched.Frame
	if err != nil || len(found.Nodes) == 0 {
		return nil, frame, err
	}
	p, err := frame.Probe(ctx)
	elements := make([]Element, len(found.Nodes))
	for i, n := range found.Nodes {
		elements[i] = Element{Node: n, Frame: frame, Probe: p}
	}
	return elements, frame, err
}

// All returns a target's matches without waiting for any.
func (a *Actor) All(ctx context.Context, t Target) (elements []Element, err error) {
	err = a.Retry(ctx, func() error {
		elements, err = a.matches(ctx, t)
		return err
	})
	if err == nil && len(elements) == 1 {
		a.tellFound(ctx, t.given, &elements[0])
	}
	return elements, err
}

func (a *Actor) tellFound(ctx context.Context, target string, e *Element) {
	if a.OnFound != nil && a.OnFound(ctx, target, *e) {
		e.prefetch = nil // its aim is too old
	}
}

// One waits for a target to match exactly one element.
func (a *Actor) One(ctx context.Context, t Target) (Element, error) {
	return a.WaitFor(ctx, t, func(*Element) error { return nil })
}

// WaitFor waits for a target to match one element that passes check, which may put another in its place.
func (a *Actor) WaitFor(ctx context.Context, t Target, check func(*Element) error) (element Element, err error) {
	var found Element
	err = a.Retry(ctx, func() error {
		if found, err = a.findAgain(ctx, t, found); err != nil {
			return err
		}
		element = found
		return check(&element)
	})
	return element, err
}

// findAgain is FindOne for a target that may have been found before. The page is searched anew only if it has changed.
func (a *Actor) findAgain(ctx context.Context, t Target, before Element) (Element, error) {
	if before.Node != nil && t.locator != nil {
		if now, err := before.Reread(ctx); err == nil && now.Doc.Token == before.Doc.Token && now.Doc.Changes == before.Doc.Changes && now.HasBox() {
			return now, nil
		}
	}
	return a.FindOne(ctx, t)
}

// FindOne is one attempt to find the only element that a target means.
func (a *Actor) FindOne(ctx context.Context, t Target) (Element, error) {
	find, acting := a.matches, a.Document != ""
	if acting {
		find = a.Candidates
	}
	elements, err := find(ctx, t)
	if err == nil && len(elements) == 0 && acting {
		err = a.hoverScope(ctx, t)
	}
	switch {
	case err != nil:
		return Element{}, err
	case len(elements) == 0:
		return Element{}, Obstacle{Explain: func(ctx context.Context) error { return a.notFound(ctx, t) }}
	case len(elements) > 1:
		return Element{}, a.Ambiguous(ctx, t, elements)
	}
	if t.part == nil {
		a.Found = elements[0].Node
		a.tellFound(ctx, t.given, &elements[0])
	}
	return elements[0], nil
}

// Ambiguous is the error for a target with several matches. It lists them, with what tells them apart.
func (a *Actor) Ambiguous(ctx context.Context, t Target, elements []Element) error {
	// Read again, since a ref must know the row that its element is in.
	whole, err := readAround(ctx, elements[:min(len(elements), listedMatches)]...)
	if err != nil {
		return err
	}
	var nodes []*dom.Node
	for _, element := range elements[:min(len(elements), listedMatches)] {
		if n := whole.Element(element.ID); n != nil {
			nodes = append(nodes, n)
		}
	}
	more := wording.When(len(elements) > len(nodes), fmt.Sprintf("\n[%d more]", len(elements)-len(nodes)))
	return wire.Errorf(wire.Ambiguous, "%s matches %d elements. Use the ref of one, or narrow the locator:\n%s%s", t, len(elements), a.list(nodes), more)
}

func (a *Actor) list(nodes []*dom.Node) string {
	lines := make([]string, len(nodes))
	for i, n := range nodes {
		lines[i] = snapshot.Describe(n, a.Give)
		if row := refs.RowOf(n); row != nil && row != n {
			lines[i] += " in " + quote.String(row.SeenText(), 80)
		}
		lines[i] += wording.When(n.Doc.Owner != nil, " (in a frame)") + wording.When(!n.HasBox(), " (hidden)")
	}
	return strings.Join(lines, "\n")
}

func (a *Actor) notFound(ctx context.Context, t Target) error {
	const offered = 5
	top, _, err := a.ReadAll(ctx, page.AroundView)
	if err != nil {
		return err
	}
	var near []*dom.Node
	for doc := range top.WithFrames() {
		near = append(near, t.locator.Near(doc, offered)...)
	}
	// A snapshot's word for an element, such as main, is its role and may not be its tag.
	withRole := slices.DeleteFunc(slices.Clone(top.Nodes), func(n *dom.Node) bool { return n.Attr("role") != t.String() || !n.HasBox() })
	near = append(withRole, near...)
	if len(near) == 0 {
		return wire.Errorf(wire.NotFound, "Nothing matches %s. "+
			"Look for it with browser_snapshot {\"find\": TEXT}; it may need scrolling or a wait to appear.", t)
	}
	return wire.Errorf(wire.NotFound, "Nothing matches %s. These come close:\n%s", t, a.list(near[:min(len(near), listedMatches)]))
}

// Read waits for a target's one element and passes it to read, which is tried again if the element goes meanwhile.
func (a *Actor) Read(ctx context.Context, t Target, read func(Element) error) error {
	_, err := a.WaitFor(ctx, t, func(e *Element) error { return read(*e) })
	return err
}
