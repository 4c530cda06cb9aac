package refs

import (
	"slices"

	"pi-browser/core/page/dom"
)

// lineage is an element and those around it, from the inside out. The refs of one reply share theirs.
type lineage struct {
	element dom.ID
	outer   *lineage
}

func (g *Giver) lineageOf(n *dom.Node) *lineage {
	if n == nil {
		return nil
	}
	known := g.lineages[n]
	if known == nil {
		known = &lineage{n.ID, g.lineageOf(n.Parent)}
		g.lineages[n] = known
	}
	return known
}

// Surroundings returns the elements that were around the ref's own and are still in doc, from the inside out.
func (r *Ref) Surroundings(doc *dom.Document) (left []*dom.Node) {
	if doc.Token != r.Token {
		return nil
	}
	for around := r.around; around != nil; around = around.outer {
		if n := doc.Element(around.element); n != nil {
			left = append(left, n)
		}
	}
	return left
}

// WithoutNamesakes leaves out the nodes that a reply has shown together with the ref's element, and as they are now. None has taken its place.
func (t *Table) WithoutNamesakes(ref *Ref, nodes []*dom.Node) []*dom.Node {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows := newRowCache()
	return slices.DeleteFunc(nodes, func(n *dom.Node) bool {
		other := t.byNumber[t.latest[Place{ref.Tab, n.Doc.Frame, n.Doc.Token, n.ID}]]
		return other != nil && other.Name == ref.Name && other.firstReply <= ref.lastReply && other.change(n, rows) == ""
	})
}
