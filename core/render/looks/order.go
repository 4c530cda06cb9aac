package looks

import (
	"iter"
	"maps"
	"slices"

	"pi-browser/core/page/dom"
)

// One mark often keeps another away, so groups are taken in the page's order. In a map's own order, the same page would read otherwise each time.

func inPageOrder[K comparable](groups map[K][]*dom.Node) iter.Seq2[K, []*dom.Node] {
	return inOrderOf(groups, func(n *dom.Node) *dom.Node { return n })
}

func inOrderOf[K comparable, V any](groups map[K][]V, nodeOf func(V) *dom.Node) iter.Seq2[K, []V] {
	if len(groups) < 2 {
		return maps.All(groups)
	}
	type group struct {
		key     K
		members []V
	}
	sorted := make([]group, 0, len(groups))
	for key, members := range groups {
		sorted = append(sorted, group{key, members})
	}
	slices.SortFunc(sorted, func(a, b group) int {
		return slices.CompareFunc(a.members, b.members, func(x, y V) int { return nodeOf(x).Order - nodeOf(y).Order })
	})
	return func(yield func(K, []V) bool) {
		for _, g := range sorted {
			if !yield(g.key, g.members) {
				return
			}
		}
	}
}
