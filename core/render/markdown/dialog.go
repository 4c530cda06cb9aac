package markdown

import (
	"slices"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
)

// dialogOver returns the modal dialog, or else a box with a button that is fixed in the middle of the view, or nil. Not every backdrop can be recognised.
func dialogOver(root *dom.Node) *dom.Node {
	if dialog := snapshot.OpenDialog(root); dialog != nil {
		return dialog
	}
	view := root.Doc.Viewport
	middle := dom.Rect{X: view.W / 2, Y: view.H / 3, W: 1, H: view.H / 3}
	isButton := func(n *dom.Node) bool { return n.Is(dom.Seen) && n.IsButton() }
	for _, n := range slices.Backward(root.Subtree()[1:]) {
		if !n.Is(dom.Fixed) || !n.Is(dom.InView) || n.Box.Intersect(middle).Empty() {
			continue
		}
		floats := n.Box.X > 0 && n.Box.Y > 0 && n.Box.X+n.Box.W < view.W && n.Box.Y+n.Box.H < view.H
		if floats && slices.ContainsFunc(n.Subtree(), isButton) {
			return n
		}
	}
	return nil
}
