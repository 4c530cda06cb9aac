package dom

import "strings"

// markRevised sets Struck and Inserted on every node.
func (d *Document) markRevised() {
	for _, n := range d.Nodes {
		if n.Parent != nil {
			n.Flags |= n.Parent.Flags & (Struck | Inserted)
		}
		if n.IsText() {
			continue
		}
		switch role := n.Attr("role"); {
		case n.Tag == "s", n.Tag == "del", n.Tag == "strike", role == "deletion", n.Has(LineThrough):
			n.Flags, d.Revised = n.Flags&^Inserted|Struck, true
		case n.Tag == "ins" && !n.Is(InlineBox), role == "insertion": // as a box, it is an icon or an advertisement
			n.Flags, d.Revised = n.Flags&^Struck|Inserted, true
		}
	}
}

// RevisedText returns the seen text within n that has a flag, Struck or Inserted. An ellipsis stands between its stretches.
func (n *Node) RevisedText(flag Flags) string {
	if !n.Doc.Revised {
		return ""
	}
	var text strings.Builder
	gap := ""
	for _, inner := range n.Subtree() {
		switch {
		case !inner.IsText() || !inner.Is(Seen) || inner.IsGlyph():
		case inner.Is(flag):
			text.WriteString(gap + inner.Text)
			gap = ""
		case text.Len() > 0 && strings.TrimSpace(inner.Text) != "":
			gap = " … "
		}
	}
	return Squash(text.String())
}

// IsExponent reports whether n is a raised number, which would otherwise read as further digits: 10² as 102.
func (n *Node) IsExponent() bool {
	if n.Tag != "sup" || len(n.Children) != 1 || !n.Children[0].IsText() || !n.Children[0].Is(Seen) {
		return false
	}
	power := strings.TrimLeft(n.Children[0].Text, "+-−")
	return power != "" && '0' <= power[0] && power[0] <= '9'
}
