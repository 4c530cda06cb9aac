package snapshot

import (
	"slices"
	"strconv"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
)

// modal is a dialog that keeps a person from the rest of its document.
type modal struct {
	dialog *dom.Node
	layer  *dom.Node // the dialog, or the fixed box that it lies in
}

// openModal returns the topmost one within root, or nil.
func openModal(root *dom.Node) *modal {
	for _, n := range slices.Backward(root.Subtree()[1:]) {
		if role := n.Attr("role"); !n.Is(dom.Modal) && role != "dialog" && role != "alertdialog" || !n.Is(dom.InView) || aria.Hidden(n) {
			continue
		}
		layer := n
		for layer != root && !layer.Is(dom.Fixed) {
			layer = layer.Parent
		}
		if layer == root {
			layer = n
		}
		if n.Is(dom.Modal) || layer.Has(dom.Backdrop) || (n.Attr("aria-modal") == "true" || hidesSiblings(layer)) && hasBackdrop(layer) {
			return &modal{n, layer}
		}
	}
	// A dialog that has no role is recognised by its backdrop.
	for _, n := range slices.Backward(root.Subtree()[1:]) {
		if !n.Is(dom.Fixed) || !n.Has(dom.Backdrop) || !n.Is(dom.Seen) {
			continue
		}
		if layer := frontOf(n); layer != nil && root.Contains(layer) && holdsControl(layer) {
			return &modal{layer, layer}
		}
	}
	return nil
}

// frontOf returns the box that lies in front of a backdrop, or the backdrop itself if it holds its dialog.
func frontOf(backdrop *dom.Node) (layer *dom.Node) {
	id, _ := strconv.Atoi(backdrop.Attr(dom.Backdrop))
	part := backdrop.Doc.Element(dom.ID(id))
	if part == backdrop {
		return backdrop
	}
	for ; part != nil && !part.Contains(backdrop); part = part.Parent {
		if part.Is(dom.Fixed | dom.Absolute) {
			layer = part
		}
	}
	return layer
}

// OpenDialog returns the modal dialog within root, or nil.
func OpenDialog(root *dom.Node) *dom.Node {
	if m := openModal(root); m != nil {
		return m.dialog
	}
	return nil
}

// hidesSiblings reports whether the page has told screen readers to keep out of what lies beside a layer.
func hidesSiblings(layer *dom.Node) bool {
	return hasNear(layer, func(n *dom.Node) bool {
		return (n.Attr("aria-hidden") == "true" || n.Has("inert")) && n.SeenText() != ""
	})
}

// hasBackdrop reports whether a layer, or an empty box beside it, is fixed over the whole view. A banner about cookies has none.
func hasBackdrop(layer *dom.Node) bool {
	const scrollbar = 20
	covers := func(n *dom.Node) bool {
		shown := n.Box.Intersect(n.Doc.Viewport)
		return n.Is(dom.Fixed) && n.Is(dom.Seen) && shown.W >= n.Doc.Viewport.W-scrollbar && shown.H >= n.Doc.Viewport.H-scrollbar
	}
	return covers(layer) || hasNear(layer, func(n *dom.Node) bool { return covers(n) && n.SeenText() == "" })
}

// hasNear reports whether a sibling of n, or of its nearest ancestors, matches.
func hasNear(n *dom.Node, matches func(*dom.Node) bool) bool {
	const levels = 3
	for range levels {
		if n.Parent == nil {
			return false
		}
		if slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool { return other != n && !other.IsText() && matches(other) }) {
			return true
		}
		n = n.Parent
	}
	return false
}

// isInFront also holds for the dialog's popups and the page's notices, which apps put outside the dialog.
func (m *modal) isInFront(n *dom.Node, role string) bool {
	switch {
	case n == m.layer:
		return true
	case role == "alert", role == "status":
		return n.Is(dom.Pinned)
	case !isOutOfFlow(n) || n.Has("inert") || aria.Hidden(n):
		return false
	case m.dialog.Is(dom.Modal):
		return n.Has("popover")
	}
	return n.Order > m.dialog.Order && (n.Is(dom.Fixed) || !m.isPartOfPage(n)) || role == "listbox" || role == "menu" || role == "tooltip"
}

// isPartOfPage reports whether a box lies among words in the page's flow, as the buttons in the corner of a card do. A popup has a wrapper to itself.
func (m *modal) isPartOfPage(n *dom.Node) bool {
	const levels = 2
	for level := 0; level < levels && !n.Parent.Contains(m.dialog); n, level = n.Parent, level+1 {
		if slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool {
			return other != n && !isOutOfFlow(other) && !slices.ContainsFunc(other.Children, isOutOfFlow) && other.SeenText() != ""
		}) {
			return true
		}
	}
	return false
}

func isOutOfFlow(n *dom.Node) bool { return n.Is(dom.Fixed | dom.Absolute) }

// zoneOf returns the zone of an element, given that of its parent.
func (b *builder) zoneOf(n *dom.Node, role string) zone {
	zone := b.zone
	if b.modal != nil && zone&behindModal != 0 && b.modal.isInFront(n, role) {
		zone = 0
	}
	switch {
	case !n.Is(dom.Block) || b.inRow > 0:
	case role == "navigation", role == "complementary", role == "banner", role == "contentinfo":
		zone |= surrounding
	case role == "main", role == "dialog", role == "alertdialog":
		zone &^= surrounding
	}
	return zone
}

const behindDialog = `[The page behind the dialog is left out; "find" and browser_extract read it]`

// InFront leaves out the lines of a page that is behind a modal dialog, and says so.
func InFront(lines []Line) []Line {
	isBehind := func(l Line) bool { return l.zone&behindModal != 0 }
	if !slices.ContainsFunc(lines, isBehind) {
		return lines
	}
	front := slices.DeleteFunc(slices.Clone(lines), isBehind)
	for i := range front {
		front[i].afterGap = false
	}
	return append(front, Line{Text: behindDialog, InView: true})
}
