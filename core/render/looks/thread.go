package looks

import (
	"slices"

	"pi-browser/core/page/dom"
)

const leastShift = 12

// isShifted reports whether n is a box of several lines that starts further in than its parent, and ends where that does.
func isShifted(n *dom.Node) bool {
	const lowest, narrowest, furthest = 36, 200, 400
	if n.Box.H < lowest || n.Box.W < narrowest || !n.Is(dom.Block) || n.Tag != "div" && n.Tag != "article" {
		return false
	}
	left := n.Box.X - n.Parent.Box.X
	right := n.Parent.Box.W - n.Box.W - left
	return left-right >= leastShift && left <= furthest && right >= 0 && right < leastShift
}

// markReplies marks the posts that start further in than their like, as the replies of a thread do.
func (p *page) markReplies(shifted []*dom.Node) {
	type shape struct{ tag, class, writerTag, writerClass string }
	shapeOf := func(n *dom.Node) shape {
		return shape{n.Tag, n.FirstClass(), p.writer(n).Tag, p.writer(n).FirstClass()}
	}
	threads, classes := map[shape][]*dom.Node{}, map[string]bool{}
	for _, n := range shifted {
		if post := p.postIn(n); post != nil {
			threads[shapeOf(post)], classes[post.FirstClass()] = nil, true
		}
	}
	if len(threads) == 0 {
		return
	}
	for _, n := range p.doc.Nodes {
		if !n.Is(dom.Block) || !p.hasWords(n) || !classes[n.FirstClass()] {
			continue
		}
		if posts, wanted := threads[shapeOf(n)]; wanted {
			threads[shapeOf(n)] = append(posts, n)
		}
	}
	for _, posts := range inPageOrder(threads) {
		p.markDepths(posts)
	}
}

// postIn looks through the wrappers of a shifted box for one with a class, a head and a body. It returns nil if something stands to its left.
func (p *page) postIn(n *dom.Node) *dom.Node {
	if slices.ContainsFunc(n.Parent.Children[:min(len(n.Parent.Children), 4)], func(other *dom.Node) bool {
		return other.Is(dom.Seen) && !other.Box.Empty() && other.Box.X+other.Box.W <= n.Box.X+1 && other.Box.Y+other.Box.H > n.Box.Y
	}) {
		return nil
	}
	for {
		parts := slices.DeleteFunc(slices.Clone(n.Children), func(child *dom.Node) bool { return !p.hasWords(child) })
		switch {
		case len(parts) == 1 && parts[0].Is(dom.Block):
			n = parts[0]
		case len(parts) > 1 && parts[0].Is(dom.Block) && n.FirstClass() != "":
			return n
		default:
			return nil
		}
	}
}

// markDepths marks each post after its first words, if all lie below each other.
func (p *page) markDepths(posts []*dom.Node) {
	var lefts []int32 // of the levels that lead to the post at hand
	depths := make([]int, len(posts))
	for i, post := range posts {
		if i > 0 && (post.Box.Y <= posts[i-1].Box.Y || post.Box.X < posts[0].Box.X || post.Box.X > posts[0].Box.X+posts[0].Box.W/2) {
			return
		}
		lefts = append(slices.DeleteFunc(lefts, func(left int32) bool { return left > post.Box.X-leastShift }), post.Box.X)
		depths[i] = len(lefts) - 1
	}
	for i, post := range posts {
		if depths[i] > 0 && within(p.writer(post), func(n *dom.Node) bool { return n.Control() != nil }) == nil { // a field is no post
			p.noteLevel(post, depths[i])
		}
	}
}
