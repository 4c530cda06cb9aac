package dom

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SeenText returns the text within n that a person can see, on one line.
func (n *Node) SeenText() string {
	var text strings.Builder
	n.writeSeenText(&text)
	return Squash(text.String())
}

func (n *Node) writeSeenText(text *strings.Builder) {
	switch {
	case n.Is(Unrendered):
	case n.IsText():
		if n.Is(Seen) && !n.IsGlyph() {
			text.WriteString(n.Text)
		} else if strings.TrimSpace(n.Text) != n.Text {
			text.WriteByte(' ') // words stay apart even where the space between them has no size
		}
	default:
		apart := n.Is(Block) || n.Tag == "br" || n.IsSpacedBox()
		if apart {
			text.WriteByte(' ')
		} else if n.IsExponent() {
			text.WriteByte('^')
		}
		for _, child := range n.Children {
			child.writeSeenText(text)
		}
		if apart {
			text.WriteByte(' ')
		}
	}
}

// IsGlyph reports whether a text node holds only characters for private use, which an icon font draws as pictures.
func (n *Node) IsGlyph() bool {
	text := strings.TrimSpace(n.Text)
	return text != "" && text[0] >= 0xee && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Co, r) })
}

// ShowsSpaceRun reports whether n is text with a tab or several spaces between two words, all of which its style preserves.
func (n *Node) ShowsSpaceRun() bool {
	if !n.IsText() || !n.Is(Seen) || !n.Parent.Is(KeepsSpaces) {
		return false
	}
	words := strings.ReplaceAll(strings.TrimSpace(n.Text), "\u00a0", " ")
	return strings.Contains(words, "  ") || strings.Contains(words, "\t")
}

// Indentation returns the spaces that a text node starts with, if no-break spaces make two or more of them show.
func (n *Node) Indentation() string {
	lead := n.Text[:len(n.Text)-len(strings.TrimLeft(n.Text, " \t\n\r\u00a0"))]
	if len(lead) < len("\u00a0 ") {
		return ""
	}
	width, afterSpace := 0, true
	for _, r := range lead {
		if r == '\u00a0' || !afterSpace {
			width++
		}
		afterSpace = r != '\u00a0'
	}
	if width < 2 {
		return ""
	}
	return strings.Repeat(" ", width)
}

// RepeatsCaption reports whether n is an image whose alt is the very text that stands beside it.
func (n *Node) RepeatsCaption() bool {
	const mostNodes = 8
	return n.Tag == "img" && n.Attr("alt") != "" && n.Parent != nil && len(n.Parent.Subtree()) <= mostNodes && n.Parent.SeenText() == Squash(n.Attr("alt"))
}

// SeenLines is SeenText with the line breaks, the spaces and the numbers of lists that show.
func (n *Node) SeenLines() string {
	var w lineWriter
	w.children(n)
	return strings.TrimRight(string(w.text), "\n")
}

const widestSpan = 64

type lineWriter struct {
	text      []byte
	markerEnd int // where the latest marker of a list's item ends; the item's first block goes on from there
}

func (w *lineWriter) atLineStart() bool {
	return len(w.text) == w.markerEnd || w.text[len(w.text)-1] == '\n'
}

func (w *lineWriter) endLine() {
	if !w.atLineStart() {
		w.text = append(w.text, '\n')
	}
}

func (w *lineWriter) children(n *Node) {
	for _, child := range n.InReadingOrder() {
		switch {
		case child.Is(Unrendered):
		case child.IsText():
			w.write(child)
		case child.Tag == "br":
			w.text = append(w.text, '\n')
		case child.Tag == "tr":
			w.row(child)
		case child.Is(Absolute) && w.atLineStart() && len(child.Children) == 1 && child.Children[0].Is(Generated): // a marker that hangs before its item
			w.text = append(w.text, Squash(child.SeenText())+" "...)
			w.markerEnd = len(w.text)
		case child.Is(Block):
			w.block(child)
		case child.IsExponent():
			w.text = append(w.text, '^')
			w.children(child)
		default:
			w.children(child)
		}
	}
}

func (w *lineWriter) block(n *Node) {
	w.endLine()
	if marker := n.Attr(Marker); marker != "" && n.Is(Seen) {
		w.text = append(w.text, marker+" "...)
		w.markerEnd = len(w.text)
	}
	w.children(n)
	if n.Has(Marker) {
		w.markerEnd = 0 // an empty item has a line too
	}
	w.endLine()
}

// row keeps a table's cells on one line, and so under their headings.
func (w *lineWriter) row(n *Node) {
	var cells []string
	for _, cell := range n.Children {
		if !cell.IsText() && !cell.Is(Unrendered) {
			cells = append(cells, cell.SeenText())
			cells = append(cells, slices.Repeat([]string{cell.SpanMark()}, min(cell.Span("colspan"), widestSpan)-1)...)
		}
	}
	w.endLine()
	w.text = append(w.text, strings.Join(cells, " | ")...)
	w.endLine()
}

func (w *lineWriter) write(n *Node) {
	if !n.Is(Seen) && strings.TrimSpace(n.Text) != "" || n.IsGlyph() {
		return
	}
	for _, r := range n.Text {
		switch {
		case r == '\u00a0':
			w.text = append(w.text, ' ')
		case r == '\n' && n.Parent.Is(Preformatted), n.Parent.Is(KeepsSpaces), !unicode.IsSpace(r):
			w.text = append(w.text, string(r)...)
		case !w.atLineStart() && w.text[len(w.text)-1] != ' ':
			w.text = append(w.text, ' ')
		}
	}
}

// IsApartFrom reports whether margins part n from its next sibling, where no white space does.
func (n *Node) IsApartFrom(next *Node) bool {
	const visibleGap = 2
	if n.IsText() || next.IsText() {
		return (n.isBadge() || next.isBadge()) && runTogether(n.SeenText(), next.SeenText()) ||
			next.Tag == "img" && runTogether(n.Text, next.Attr("alt")) || n.Tag == "img" && runTogether(n.Attr("alt"), next.Text)
	}
	if n.Box.Empty() || next.Box.Empty() {
		return false
	}
	return n.Tag == "a" && (next.Tag == "a" || len(next.Children) > 0 && next.Children[0].Tag == "a") ||
		next.Tag == "a" && len(n.Children) > 0 && n.Children[len(n.Children)-1].Tag == "a" ||
		n.Is(InlineBox) && next.Is(InlineBox) && !n.Is(Preformatted) && (!n.IsPartOfWord() || !next.IsPartOfWord()) ||
		next.Box.X >= n.Box.X+n.Box.W+visibleGap ||
		next.Is(InlineBox) && next.Box.Y >= n.Box.Y+n.Box.H ||
		next.Tag == "tspan" && next.Box.Y > n.Box.Y+n.Box.H/2 // the lines of a drawing's text
}

// isBadge reports whether n is a few words in an inline box of their own.
func (n *Node) isBadge() bool {
	const mostNodes = 6
	return !n.IsText() && n.Is(InlineBox) && !n.Is(Preformatted) && !n.rendersMoreThan(mostNodes) && !n.IsPartOfWord()
}

// runTogether reports whether two texts would read as one word or number.
func runTogether(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (unicode.IsLetter(last) || unicode.IsDigit(last)) && (unicode.IsLetter(first) || unicode.IsDigit(first))
}

// IsSpacedBox reports whether n is an inline box that reads as if spaces stood around it.
func (n *Node) IsSpacedBox() bool { return n.Is(InlineBox) && n.Tag != "wbr" && !n.IsPartOfWord() }

// IsPartOfWord reports whether n is a letter in a box of its own, beside another or before the rest of its word, or a run of code.
// A lone one, or a digit, is a badge or a page's number.
func (n *Node) IsPartOfWord() bool {
	if n.isRunOfCode() {
		return true
	}
	if !n.isLetterBox() {
		return false
	}
	if before := n.PreviousSibling(); before != nil && before.isLetterBox() {
		return true
	}
	after := n.Doc.Nodes[n.Order+len(n.Subtree()):]
	if len(after) == 0 || after[0].Parent != n.Parent {
		return false
	}
	first, _ := utf8.DecodeRuneInString(after[0].Text)
	return after[0].isLetterBox() || unicode.IsLower(first)
}

func (n *Node) isLetterBox() bool {
	if n.Tag != "span" || !n.Is(InlineBox) || n.Paint.Fill != 0 || len(n.Children) != 1 {
		return false
	}
	letter, size := utf8.DecodeRuneInString(n.Children[0].Text)
	return unicode.IsLetter(letter) && size == len(n.Children[0].Text)
}

// IsTile reports whether n is a figure above or below its caption, beside another such box.
// On lines of their own, a figure would seem to go with either neighbour.
func (n *Node) IsTile() bool {
	const mostChildren, mostNodes, longestFigure, longestCaption = 5, 14, 16, 60
	if !n.Is(Block|InlineBox) || n.Is(Preformatted) || len(n.Children) < 2 || len(n.Children) > mostChildren || n.Tag == "td" || n.Tag == "tr" {
		return false
	}
	var parts [2]*Node
	count := 0
	for _, child := range n.Children {
		if child.IsText() && strings.TrimSpace(child.Text) == "" || !child.Is(Seen) {
			continue
		}
		if count == len(parts) || !child.Is(Block) && !child.IsText() {
			return false
		}
		parts[count], count = child, count+1
	}
	if count < len(parts) || !n.stacks(parts[0], parts[1]) || n.rendersMoreThan(mostNodes) || !n.hasNeighbour() {
		return false
	}
	isFigure := func(text string) bool {
		text = strings.TrimLeft(text, "$€£¥+-−")
		return text != "" && len(text) <= longestFigure && '0' <= text[0] && text[0] <= '9'
	}
	above, below := parts[0].SeenText(), parts[1].SeenText()
	return isFigure(above) != isFigure(below) && len(above)+len(below) <= longestCaption
}

// rendersMoreThan reports whether n's subtree has more nodes than that, apart from those that are not displayed.
func (n *Node) rendersMoreThan(most int) bool {
	for nodes := n.Subtree(); len(nodes) > 0 && most >= 0; {
		if nodes[0].Is(Unrendered) {
			nodes = nodes[len(nodes[0].Subtree()):]
		} else {
			nodes, most = nodes[1:], most-1
		}
	}
	return most < 0
}

// stacks reports whether two children lie one above the other. Text has no box, but needs room.
func (n *Node) stacks(first, second *Node) bool {
	if first.IsText() || second.IsText() {
		block := max(first.Box.H, second.Box.H)
		return block > 0 && 2*n.Box.H >= 3*block
	}
	return second.Box.Y >= first.Box.Y+first.Box.H/2
}

// hasNeighbour reports whether n, or a wrapper of it alone, has an element of its tag beside it.
func (n *Node) hasNeighbour() bool {
	const mostWrappers, mostSiblings = 3, 24
	for level := 0; level < mostWrappers && n.Parent != nil; level, n = level+1, n.Parent {
		others := 0
		for _, other := range n.Parent.Children[:min(len(n.Parent.Children), mostSiblings)] {
			if other == n || other.IsText() {
				continue
			}
			others++
			if other.Tag == n.Tag && other.Box.Y == n.Box.Y && other.Box.X != n.Box.X && other.Is(Seen) {
				return true
			}
		}
		if others > 0 {
			return false
		}
	}
	return false
}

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

// IsExponent reports whether n is a raised number, which would otherwise read as further digits: 10² as 102. One on a colour is a badge.
func (n *Node) IsExponent() bool {
	if n.Tag != "sup" || n.Paint.Fill != 0 || len(n.Children) != 1 || !n.Children[0].IsText() || !n.Children[0].Is(Seen) {
		return false
	}
	power := strings.TrimLeft(n.Children[0].Text, "+-−")
	return power != "" && '0' <= power[0] && power[0] <= '9'
}
