package locator

import "slices"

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
