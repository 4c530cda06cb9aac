package dom

import "slices"

// IsSuggestions reports whether n floats right under the text field that has the focus, with words to press, and no role says what it is.
// Its words would else read as values of the field.
func (n *Node) IsSuggestions() bool {
	const widestGap, lowest = 20, 16
	if !n.Is(Absolute|Fixed) || !n.Is(Seen) || n.Box.H < lowest || n.IsText() {
		return false
	}
	field := n.Doc.focusedInput()
	if field == nil || n.Contains(field) || n.Ancestor(func(a *Node) bool { return a.Is(Absolute|Fixed) && !a.Contains(field) }) != nil {
		return false
	}
	gap := n.Box.Y - field.Box.Y - field.Box.H
	if gap < -2 || gap > widestGap || field.Box.X < n.Box.X-widestGap || field.Box.X > n.Box.X+n.Box.W {
		return false
	}
	isOffer := func(inner *Node) bool { return inner.Is(Pointer|Listens) && inner.showsWords() }
	isOpaque := func(inner *Node) bool { return inner.Paint.Fill != 0 }
	nodes := n.Subtree()
	return !slices.ContainsFunc(nodes, func(inner *Node) bool { return inner.Has("role") || inner.Tag == "table" }) &&
		slices.ContainsFunc(nodes, isOpaque) && slices.ContainsFunc(nodes, isOffer)
}

func (d *Document) focusedInput() *Node {
	if d.focused == nil {
		d.focused = new(slices.IndexFunc(d.Nodes, func(n *Node) bool { return n.Is(Focused) && (n.InputType() == "text" || n.InputType() == "search") }))
	}
	if *d.focused < 0 {
		return nil
	}
	return d.Nodes[*d.focused]
}
