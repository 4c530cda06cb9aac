package action

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/element/refs"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// Candidates returns the matches of a target that an action can mean. Of several, it leaves out those that nothing would show.
// With none, it returns those that hovering would show.
func (a *Actor) Candidates(ctx context.Context, t Target) ([]Element, error) {
	elements, err := a.matches(ctx, t)
	if err != nil || len(elements) == 1 || t.locator == nil {
		return elements, err
	}
	if len(elements) == 0 {
		return a.matchesOnHover(ctx, t)
	}
	visible := slices.DeleteFunc(slices.Clone(elements), func(e Element) bool { return !TakesRoom(e.Node) })
	if len(visible) != 1 {
		return elements, nil
	}
	// The visible one may just be in the row that the pointer rests on.
	doc, err := readAround(ctx, elements...)
	if err != nil {
		return nil, err
	}
	shown := doc.Element(visible[0].ID)
	hasRival := slices.ContainsFunc(elements, func(e Element) bool {
		holder := shownBy(doc.Element(e.ID))
		return e.ID != visible[0].ID && holder != nil && (shown == nil || !holder.Contains(shown))
	})
	if hasRival {
		return elements, nil
	}
	return visible, nil
}

func (a *Actor) matchesOnHover(ctx context.Context, t Target) ([]Element, error) {
	t.locator = t.locator.WithHidden()
	if t.locator == nil {
		return nil, nil
	}
	elements, err := a.matches(ctx, t)
	if err != nil || len(elements) == 0 {
		return nil, err
	}
	doc, err := readAround(ctx, elements...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(elements, func(e Element) bool { return TakesRoom(e.Node) || shownBy(doc.Element(e.ID)) == nil }), nil
}

// shownBy returns what to hover over in order to show n, or nil. The style sheets tell that; a script's doing is expected only of a row.
func shownBy(n *dom.Node) *dom.Node {
	if n == nil {
		return nil
	}
	onHover := false
	for around := n; around != nil; around = around.Parent {
		if around != n && around.Is(dom.Seen) && around.HasBox() && onHover {
			return around
		}
		onHover = onHover || around.Is(dom.OnHover)
	}
	if row := refs.RowOf(n); row != nil && row != n && row.Is(dom.Seen) && !refs.IsDialog(row) {
		return row
	}
	return nil
}

// uncover hovers over what may show an element that is out of reach. It returns the obstacle, to be tried again at once if it did.
func (p *preparation) uncover(ctx context.Context, e Element, hindered Obstacle) error {
	if p.uncovered {
		return hindered
	}
	p.uncovered = true
	e, err := e.WithRow(ctx)
	if err != nil {
		return err
	}
	holder := shownBy(e.Node)
	if holder == nil {
		return hindered
	}
	if err := p.hoverOver(ctx, e.With(holder)); err != nil {
		return err
	}
	return hindered.Urgent()
}

// hoverScope hovers over the row that a target searches within, since some pages add a row's actions only then.
func (a *Actor) hoverScope(ctx context.Context, t Target) error {
	if t.locator == nil || a.hoveredScope {
		return nil
	}
	t.locator = t.locator.Scope()
	if t.locator == nil {
		return nil
	}
	scopes, err := a.matches(ctx, t)
	if err != nil || len(scopes) != 1 {
		return err
	}
	a.hoveredScope = true
	scope, err := scopes[0].WithRow(ctx)
	if err != nil || refs.RowOf(scope.Node) == nil {
		return err
	}
	return a.hoverOver(ctx, scope)
}

// hoverOver rests the pointer on an element, if it can be reached.
func (a *Actor) hoverOver(ctx context.Context, e Element) error {
	p := &preparation{Actor: a, uncovered: true}
	err := p.aim(ctx, e)
	if hindered, _ := errors.AsType[Obstacle](err); hindered.urgent { // it has scrolled
		err = p.aim(ctx, e)
	}
	if _, hindered := errors.AsType[Obstacle](err); hindered {
		return nil
	}
	if err != nil && !errors.Is(err, errChanged) {
		return err
	}
	acted := a.Acted()
	if err := a.rest(ctx, e, p.point); err != nil {
		return err
	}
	a.action.onlyLooked = !acted
	return e.Probe.Painted(ctx)
}

func (a *Actor) rest(ctx context.Context, e Element, at probe.Point) error {
	if err := a.Begin(ctx, e.Frame); err != nil {
		return err
	}
	a.action.restyled = true
	_, err := a.SendMouse(ctx, MoveTo(at, 0))
	return err
}

// Hover rests the pointer on the target's element.
func (a *Actor) Hover(ctx context.Context, t Target) (e Element, err error) {
	p := &preparation{Actor: a, Actionability: Actionability{Stable: true}, target: t}
	err = a.Retry(ctx, func() error {
		if e, err = p.attempt(ctx, aimOnly); err != nil {
			return err
		}
		return a.rest(ctx, e, p.point)
	})
	return e, err
}
