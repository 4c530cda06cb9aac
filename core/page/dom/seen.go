package dom

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// far is further than any page is long, and small enough that sums of it fit in a Rect.
const far = 1 << 28

var everywhere = Rect{-far, -far, 2 * far, 2 * far}

// clipArea is where content can be seen, given the ancestors that clip it.
type clipArea struct {
	reach Rect // after any scrolling
	view  Rect // right now
}

// markSeen sets Seen, InView and Pinned on n and within it. It takes the clip area of content in normal flow,
// and that of absolute content, which escapes the clipping of ancestors that are not positioned.
func (n *Node) markSeen(flow, absolute clipArea) {
	if n.Is(Unrendered | ClippedAway | Transparent) {
		return
	}
	switch {
	case n.Is(Fixed):
		flow = clipArea{reach: n.Doc.Viewport, view: n.Doc.Viewport}
		n.Flags |= Pinned
	case n.Is(Absolute):
		flow = absolute
	}
	if n.Parent != nil {
		n.Flags |= n.Parent.Flags & Pinned
	}
	n.Flags |= n.visibilityIn(flow)

	inside := n.clip(flow)
	if n.Is(Positioned) {
		absolute = inside
	}
	open := !n.Is(Folded) && inside.reach.W > 1 && inside.reach.H > 1
	wordsShow := open && !n.hasWordsLeftOf(inside.reach)
	for i, child := range n.Children {
		switch {
		case child.IsText():
			if wordsShow && (!n.Is(Illegible) || child.Is(Generated)) {
				child.Flags |= n.Flags & (Seen | InView | Pinned)
			}
			if child.Is(InView) && n.Box.H > n.Doc.Viewport.H && n.roomOfText(i).Intersect(inside.view).Empty() {
				child.Flags &^= InView
			}
		case open && n.Is(Seen) && child.isCutFromLine(inside):
			child.markSeen(clipArea{reach: everywhere, view: inside.view}, absolute)
		default:
			child.markSeen(inside, absolute)
		}
	}
}

// hasWordsLeftOf reports whether only the blank end of n lies in an area, as with a title in a drawer that is closed but for a strip.
func (n *Node) hasWordsLeftOf(area Rect) bool {
	if n.Box.X >= area.X || !n.Has(WordsEnd) {
		return false
	}
	end, _ := strconv.Atoi(n.Attr(WordsEnd))
	return n.Box.X+int32(end) <= area.X
}

// roomOfText returns the band in which the text at an index of n's children lies. It has no box, so its neighbours tell.
func (n *Node) roomOfText(at int) Rect {
	inFlow := func(i int) bool {
		return 0 <= i && i < len(n.Children) && n.Children[i].Box.H > 0 && !n.Children[i].Is(Absolute|Fixed|Unrendered)
	}
	top, bottom := int32(-far), int32(far)
	if inFlow(at - 1) {
		top = n.Children[at-1].Box.Y
	}
	if inFlow(at + 1) {
		bottom = n.Children[at+1].Box.Y + n.Children[at+1].Box.H
	}
	// A block ends the line, unless it floats at the side.
	if inFlow(at-1) && n.Children[at-1].fillsLine() {
		top += n.Children[at-1].Box.H
	}
	if inFlow(at+1) && n.Children[at+1].fillsLine() {
		bottom -= n.Children[at+1].Box.H
	}
	if top >= bottom { // columns
		return everywhere
	}
	return Rect{-far, top, 2 * far, bottom - top}
}

func (n *Node) fillsLine() bool { return n.Is(Block) && 4*n.Box.W > 3*n.Parent.Box.W }

// isCutFromLine reports whether n is a part of a sentence that lies past its container's edge. Text nodes have no
// box, so those around n count as seen. Without n they would say something else, as "was approved" for "was not approved".
func (n *Node) isCutFromLine(s clipArea) bool {
	if n.Tag == "th" && !n.Box.Empty() { // a head that a script scrolls in step with its table's body
		left := n.Box.Intersect(s.reach)
		return left.Empty() || left.W < n.Box.W
	}
	if n.Is(Block|Absolute|Fixed|Boxless) || n.Box.Empty() || !n.Box.Intersect(s.reach).Empty() {
		return false
	}
	line := n.Parent
	if n.Is(Positioned) && (n.Box.X+n.Box.W < line.Box.X || n.Box.Y+n.Box.H < line.Box.Y) {
		return false // it has been moved away
	}
	if !n.Is(InlineBox) || !line.Is(Block|InlineBox) {
		return true
	}
	// Boxes with no words between them are slides or cards, and not a sentence.
	const mostSiblings = 20
	return slices.ContainsFunc(line.Children[:min(len(line.Children), mostSiblings)], func(sibling *Node) bool { return strings.TrimSpace(sibling.Text) != "" })
}

// visibilityIn returns those of Seen and InView that n has within a clip area.
func (n *Node) visibilityIn(s clipArea) Flags {
	box := n.Box
	for a := n; a.Is(Boxless) && a.Parent != nil; a = a.Parent {
		box = a.Parent.Box
	}
	if n.Is(Invisible) || box.W == 0 && box.H == 0 {
		return 0
	}
	// A box that is flat in one direction may still have text flowing out of it.
	box.W, box.H = max(box.W, 1), max(box.H, 1)
	// A box that has slid out of its frame still lies under the frame's border.
	const border, legible = 2, 16
	switch left := box.Intersect(s.reach); {
	case left.Empty(), left.W <= border && box.W >= legible, left.H <= border && box.H >= legible && n.Is(Absolute):
		return 0
	case box.Intersect(s.view).Empty():
		return Seen
	}
	return Seen | InView
}

// clip returns the clip area of n's content.
func (n *Node) clip(s clipArea) clipArea {
	if !n.Is(ClipsX | ClipsY) {
		return s
	}
	window := everywhere
	if n.Is(ClipsX) {
		window.X, window.W = n.Box.X, n.Box.W
	}
	if n.Is(ClipsY) {
		window.Y, window.H = n.Box.Y, n.Box.H
	}
	s.reach, s.view = s.reach.Intersect(window), s.view.Intersect(window)
	if s.reach.W <= 1 || s.reach.H <= 1 {
		return clipArea{}
	}
	if !n.Is(ScrollsX | ScrollsY) {
		return s
	}
	// No scrolling reaches a menu that is parked far above the pane's content. The margin allows for a zoom.
	const margin = 4
	pixels, _ := strconv.Atoi(n.Attr(Extent))
	before := int32(margin * min(cmp.Or(pixels, far), far/margin))
	if n.Is(ScrollsX) {
		s.reach.X, s.reach.W = n.Box.X-before, 2*far
	}
	if n.Is(ScrollsY) {
		s.reach.Y, s.reach.H = n.Box.Y-before, 2*far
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
	return slices.ContainsFunc(n.Children, func(child *Node) bool { return child.HasBox() || child.IsText() && Squash(child.Text) != "" })
}
