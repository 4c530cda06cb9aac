package dom

// far is further than any page is long, and small enough that sums of it fit in a Rect.
const far = 1 << 28

// sight is where content can be seen, given the ancestors that clip it.
type sight struct {
	reach Rect // after any scrolling
	view  Rect // right now
}

// markSeen sets Seen, InView and Pinned on every node.
func (d *Document) markSeen() {
	page := sight{reach: d.Canvas, view: d.Viewport}
	d.Root.markSeen(page, page)
}

// markSeen takes the sight of content in normal flow, and that of absolute
// content, which escapes the clipping of ancestors that are not positioned.
func (n *Node) markSeen(flow, absolute sight) {
	if n.Is(Unrendered | ClippedAway | Transparent) {
		return
	}
	switch {
	case n.Is(Fixed):
		flow = sight{reach: n.Doc.Viewport, view: n.Doc.Viewport}
		n.Flags |= Pinned
	case n.Is(Absolute):
		flow = absolute
	}
	if n.Parent != nil {
		n.Flags |= n.Parent.Flags & Pinned
	}
	n.Flags |= n.placeIn(flow)

	inside := n.clip(flow)
	if n.Is(Positioned) {
		absolute = inside
	}
	legible := !n.Is(Illegible|Folded) && inside.reach.W > 1 && inside.reach.H > 1
	for _, child := range n.Children {
		if !child.IsText() {
			child.markSeen(inside, absolute)
		} else if legible {
			child.Flags |= n.Flags & (Seen | InView | Pinned)
		}
	}
}

func (n *Node) placeIn(s sight) Flags {
	box := n.Box
	if n.Is(Boxless) {
		for a := range n.Ancestors() {
			if box = a.Box; !a.Is(Boxless) {
				break
			}
		}
	}
	if n.Is(Invisible) || box.W == 0 && box.H == 0 {
		return 0
	}
	// A box that is flat in one direction may still have text flowing out of it.
	box.W, box.H = max(box.W, 1), max(box.H, 1)
	switch {
	case box.Intersect(s.reach).Empty():
		return 0
	case box.Intersect(s.view).Empty():
		return Seen
	}
	return Seen | InView
}

// clip returns the sight of n's content.
func (n *Node) clip(s sight) sight {
	if !n.Is(ClipsX | ClipsY) {
		return s
	}
	window := Rect{-far, -far, 2 * far, 2 * far}
	if n.Is(ClipsX) {
		window.X, window.W = n.Box.X, n.Box.W
	}
	if n.Is(ClipsY) {
		window.Y, window.H = n.Box.Y, n.Box.H
	}
	s.reach, s.view = s.reach.Intersect(window), s.view.Intersect(window)
	if s.reach.W <= 1 || s.reach.H <= 1 {
		return sight{}
	}
	if n.Is(ScrollsX) {
		s.reach.X, s.reach.W = -far, 2*far
	}
	if n.Is(ScrollsY) {
		s.reach.Y, s.reach.H = -far, 2*far
	}
	return s
}

// HasBox reports whether n is displayed and takes up room. Unlike Seen, it
// holds for transparent and clipped elements, which can still be used.
func (n *Node) HasBox() bool {
	if n.Is(Unrendered | Invisible) {
		return false
	}
	if !n.Is(Boxless) {
		return !n.Box.Empty()
	}
	for _, child := range n.Children {
		if child.HasBox() || child.IsText() && Squash(child.Text) != "" {
			return true
		}
	}
	return false
}
