package dom

import "strings"

// joinDigits makes plain text of the boxes in which a counter rolls each of its digits. Boxes part words, so 10 would read as "1 0".
func (d *Document) joinDigits() {
	var digits []*Node
	for _, n := range d.Nodes {
		if !n.isDigitBox() {
			continue
		}
		if before := n.PreviousSibling(); before != nil && before.isDigitBox() && before.Box.Y == n.Box.Y && n.Box.X <= before.Box.X+before.Box.W {
			digits = append(digits, before, n)
		}
	}
	for _, digit := range digits {
		for _, n := range digit.Subtree() {
			n.Flags &^= Block | InlineBox
		}
	}
}

// isDigitBox reports whether n shows one sign of a number, with no room around it, as the number of a page would have.
func (n *Node) isDigitBox() bool {
	const widest = 20
	if !n.Is(Block|InlineBox) || n.Box.W > min(widest, 2*n.Box.H/3) || !n.Is(Seen) || n.Tag != "span" || n.Paint.Fill != 0 {
		return false
	}
	if n.Is(Listens|Preformatted) || n.Is(Pointer) && !n.Parent.Is(Pointer) {
		return false
	}
	text := n.SeenText()
	return len(text) == 1 && strings.ContainsAny(text, "0123456789,.")
}
