package locator

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
)

// errNotRead means that a selector such as ".." led out of what a narrowed read holds.
var errNotRead = errors.New("the element was not read")

// A search runs steps over one read of a frame.
type search struct {
	frame    Frame
	doc      *dom.Document
	narrowed bool
	texts    texts
}

// run takes several chains through steps side by side, so that they share each test and
// each round trip. The chain that started from origins[i] has so far found groups[i].
func (s *search) run(ctx context.Context, steps []step, origins, groups []set) ([]set, error) {
	for _, next := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		found, err := s.advance(ctx, next, origins, groups)
		if err != nil {
			return nil, err
		}
		groups = found
	}
	return groups, nil
}

func (s *search) advance(ctx context.Context, next step, origins, groups []set) ([]set, error) {
	switch next := next.(type) {
	case nth:
		return mapGroups(groups, func(_ int, group set) set { return pick(group, next) }), nil
	case and:
		others, err := s.run(ctx, next.steps, origins, origins)
		return mapGroups(others, func(i int, other set) set { return groups[i].where(other.contains) }), err
	case or:
		others, err := s.run(ctx, next.steps, origins, origins)
		return mapGroups(others, func(i int, other set) set { return union(groups[i], other) }), err
	}
	all := union(groups...)
	if len(all) == 0 {
		return groups, nil
	}
	switch next := next.(type) {
	case find:
		found := s.find(next, all)
		return mapGroups(groups, func(_ int, group set) set { return s.within(found, group, next.orSelf) }), nil
	case query:
		next.selector.Merged = len(groups) == 1
		found, err := s.query(ctx, all, next.selector)
		if err != nil || next.selector.Merged {
			return found, err
		}
		return gather(groups, all, found), nil
	case fromEach:
		found, err := s.run(ctx, next.steps, all.apart(), all.apart())
		if err != nil {
			return nil, err
		}
		return gather(groups, all, found), nil
	}
	kept, err := s.keep(ctx, next, all)
	return mapGroups(groups, func(_ int, group set) set { return group.where(kept.contains) }), err
}

func mapGroups(groups []set, change func(i int, group set) set) []set {
	changed := make([]set, len(groups))
	for i, group := range groups {
		changed[i] = change(i, group)
	}
	return changed
}

// gather returns what the members of each group found, given that scopes[i] found found[i].
func gather(groups []set, scopes set, found []set) []set {
	return mapGroups(groups, func(_ int, group set) set {
		parts := make([]set, len(group))
		for i, member := range group {
			at, _ := slices.BinarySearch(scopes, member)
			parts[i] = found[at]
		}
		return union(parts...)
	})
}

// keep applies a filter or a has.
func (s *search) keep(ctx context.Context, next step, elements set) (set, error) {
	if f, ok := next.(filter); ok {
		passes := f.test.on(&s.texts)
		return elements.where(func(order int) bool { return passes(s.doc.Nodes[order]) != f.not }), nil
	}
	h := next.(has)
	matched, err := s.withMatch(ctx, h.steps, elements)
	return elements.where(func(order int) bool { return matched.contains(order) != h.not }), err
}

// withMatch returns the origins from which steps find anything. Where it can, it goes
// forward from all of them at once and then back, so that nested origins cost no more than one.
func (s *search) withMatch(ctx context.Context, steps []step, origins set) (set, error) {
	if len(steps) == 0 || len(origins) == 0 {
		return origins, nil
	}
	if last := steps[len(steps)-1]; last == step(nth(0)) || last == step(nth(-1)) {
		return s.withMatch(ctx, steps[:len(steps)-1], origins) // whatever is found has a first and a last
	}
	if is[fromEach](steps[0]) || !independent(steps) {
		found, err := s.run(ctx, steps, origins.apart(), origins.apart())
		return withAny(origins, found), err
	}
	reached, err := s.run(ctx, steps[:1], nil, []set{origins})
	if err != nil {
		return nil, err
	}
	goals, err := s.withMatch(ctx, steps[1:], reached[0])
	if err != nil || len(goals) == 0 {
		return nil, err
	}
	switch first := steps[0].(type) {
	case find:
		return origins.where(func(order int) bool { return len(goals.between(s.below(order, first.orSelf))) > 0 }), nil
	case query:
		first.selector.LeadingTo = s.ids(goals)
		found, err := s.query(ctx, origins, first.selector)
		return union(found...), err
	}
	return goals, nil
}

func withAny(origins set, found []set) set {
	var kept set
	for i, elements := range found {
		if len(elements) > 0 {
			kept = append(kept, origins[i])
		}
	}
	return kept
}

// below returns the range of orders that lie within a scope.
func (s *search) below(scope int, orSelf bool) (start, end int) {
	if scope == theDocument {
		return 0, len(s.doc.Nodes)
	}
	end = scope + len(s.doc.Nodes[scope].Subtree())
	if orSelf {
		return scope, end
	}
	return scope + 1, end
}

// find tests each element within the scopes once.
func (s *search) find(f find, scopes set) set {
	passes := f.test.on(&s.texts)
	var found set
	done := 0
	for _, scope := range scopes {
		start, end := s.below(scope, f.orSelf)
		for done = max(done, start); done < end; done++ {
			if n := s.doc.Nodes[done]; !n.IsText() && !n.Is(dom.Partial) && passes(n) {
				found = append(found, done)
			}
		}
	}
	return found
}

// within returns those of the elements that lie in any of the scopes.
func (s *search) within(elements, scopes set, orSelf bool) set {
	var parts []set
	done := 0
	for _, scope := range scopes {
		if start, end := s.below(scope, orSelf); end > done {
			parts, done = append(parts, elements.between(start, end)), end
		}
	}
	return union(parts...)
}

func (s *search) query(ctx context.Context, scopes set, selector probe.Selector) ([]set, error) {
	matches, err := s.frame.Query(ctx, s.ids(scopes), selector)
	if err != nil {
		return nil, err
	}
	found := make([]set, len(matches))
	for i, ids := range matches {
		found[i] = s.known(ids)
		if s.narrowed && len(found[i]) < len(ids) {
			return nil, errNotRead
		}
	}
	return found, nil
}

func (s *search) ids(elements set) []dom.ID {
	ids := make([]dom.ID, len(elements))
	for i, order := range elements {
		if order == theDocument {
			ids[i] = probe.WholeDocument
		} else {
			ids[i] = s.doc.Nodes[order].ID
		}
	}
	return ids
}

// known returns those of the elements that the read holds whole. The page may have changed since.
func (s *search) known(ids []dom.ID) set {
	var elements set
	for _, id := range ids {
		if id == probe.WholeDocument {
			elements = append(elements, theDocument)
		} else if n := s.doc.Element(id); n != nil && !n.Is(dom.Partial) {
			elements = append(elements, n.Order)
		}
	}
	slices.Sort(elements)
	return elements
}

// A set holds elements by their dom.Node.Order, ascending. Sets share memory, so none is changed once made.
type set []int

// theDocument stands in a set for the document, which comes before its root element.
const theDocument = -1

func union(sets ...set) set {
	if len(sets) == 1 {
		return sets[0]
	}
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (s set) contains(order int) bool {
	_, found := slices.BinarySearch(s, order)
	return found
}

func (s set) where(keep func(order int) bool) set {
	var kept set
	for _, order := range s {
		if keep(order) {
			kept = append(kept, order)
		}
	}
	return kept
}

// between returns the members from start up to, but without, end.
func (s set) between(start, end int) set {
	first, _ := slices.BinarySearch(s, start)
	count, _ := slices.BinarySearch(s[first:], end)
	return s[first : first+count]
}

// apart returns each member as a set of its own.
func (s set) apart() []set { return slices.Collect(slices.Chunk(s, 1)) }

func pick[S ~[]E, E any](list S, index nth) S {
	at := int(index)
	if at < 0 {
		at += len(list)
	}
	if at < 0 || at >= len(list) {
		return nil
	}
	return list[at : at+1]
}
