package dom

import (
	"cmp"
	"slices"
	"strings"
)

// InReadingOrder returns what lies within n, as a person reads it. Rows that are each placed by their position, as a virtual list reuses them,
// and the labels of a dial come from the top down, placed cards row by row,
// and like items that are drawn in reverse come so. What floats right ends its line.
// Columns each follow their title, where the markup has all the titles first. A table has its head first and its foot last.
func (n *Node) InReadingOrder() []*Node {
	if n.holdsInsertedRows() {
		return nil // they come among the editor's lines
	}
	if n.hasPlacedRows() {
		return slices.SortedStableFunc(slices.Values(n.withInsertedRows()), func(a, b *Node) int { return int(a.Box.Y - b.Box.Y) })
	}
	if cards := n.placedCards(); cards != nil {
		return cards
	}
	if n.HasPlacedLabels() {
		return slices.SortedStableFunc(slices.Values(n.Children), func(a, b *Node) int { return int(a.labelsTop() - b.labelsTop()) })
	}
	if n.Tag == "table" {
		return n.sectionsInOrder()
	}
	if field := n.labelFirst(); field != nil {
		return field
	}
	if line := n.floatsLast(); line != nil {
		return line
	}
	if n.Has(Reversed) && n.holdsLikeItems() {
		reversed := slices.Clone(n.Children)
		slices.Reverse(reversed)
		return reversed
	}
	const mostChildren = 60
	if n.Box.H < 3*highestTitle/2 || len(n.Children) < 2 || len(n.Children) > mostChildren || !n.isPlainBox() {
		return n.Children
	}
	rows, ordered := n.rowsOfBoxes(), n.Children
	for i := len(rows) - 2; i >= 0; i-- {
		titles, columns := rows[i], rows[i+1]
		isTable := i > 0 && rows[i-1].isLow() && rows[i-1].alignsWith(titles) || i+2 < len(rows) && !rows[i+2].isLow() && rows[i+2].alignsWith(columns)
		if isTable || !titles.heads(columns) {
			continue
		}
		var paired []*Node
		for j, title := range titles.boxes {
			paired = append(paired, title, columns.boxes[j])
		}
		ordered = slices.Concat(ordered[:titles.first], paired, ordered[columns.last+1:])
	}
	return ordered
}

// labelFirst moves a label before the field that it follows and floats over, or returns nil.
func (n *Node) labelFirst() []*Node {
	const mostChildren = 12
	if len(n.Children) < 2 || len(n.Children) > mostChildren {
		return nil
	}
	at := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Tag == "label" && child.Is(Absolute) })
	if at < 1 {
		return nil
	}
	label := n.Children[at]
	before := slices.IndexFunc(n.Children[:at], func(field *Node) bool {
		isBox := field.InputType() == "checkbox" || field.InputType() == "radio"
		return !isBox && label.Box.Y <= field.Box.Y+field.Box.H/2 && label.Box.X < field.Box.X+field.Box.W/2 && !field.IsText() && field.HoldsEntry()
	})
	if before < 0 {
		return nil
	}
	return slices.Insert(slices.Delete(slices.Clone(n.Children), at, at+1), before, label)
}

// sectionsInOrder moves a table's head and foot to where they are drawn.
func (n *Node) sectionsInOrder() []*Node {
	at := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Tag == "tbody" && !child.Box.Empty() })
	if at < 0 {
		return n.Children
	}
	side := func(section *Node) int {
		switch {
		case section.Tag == "tfoot" && section.Box.Y > n.Children[at].Box.Y:
			return 1
		case section.Tag == "thead" && section.Box.Y <= n.Children[at].Box.Y, section.Order < n.Children[at].Order:
			return -1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(n.Children), func(a, b *Node) int { return side(a) - side(b) })
}

// hasPlacedRows allows for white space between the rows, and for an empty one that gives the list its height.
func (n *Node) hasPlacedRows() bool {
	var first, last *Node
	for _, row := range n.Children {
		if !row.Is(Absolute) && len(row.Children) == 0 && (row.Tag == "tr" || row.isSpacer()) {
			continue
		}
		first, last = cmp.Or(first, row), row
		if !row.Is(Absolute) || row.Box.X != first.Box.X || row.Tag != first.Tag {
			return false
		}
	}
	return first != last
}

// HasPlacedLabels reports whether all that n holds is a canvas or a drawing, and a few labels that are placed over it, as on a dial.
func (n *Node) HasPlacedLabels() bool {
	const fewest, most = 3, 16
	if len(n.Children) < fewest || len(n.Children) > most {
		return false
	}
	pictures := 0
	for _, child := range n.Children {
		if child.Tag == "canvas" || child.Tag == "svg" {
			pictures++
		} else if !child.isSpacer() && (!child.Is(Absolute) || len(child.Children) > 1) {
			return false
		}
	}
	return pictures == 1
}

// labelsTop puts a picture before its labels.
func (n *Node) labelsTop() int32 {
	if n.Tag == "canvas" || n.Tag == "svg" {
		return n.Parent.Box.Y - n.Parent.Box.H
	}
	return n.Box.Y
}

// placedCards returns the children row by row, if all that show are like cards that a script has placed side by side. Else it returns nil.
func (n *Node) placedCards() []*Node {
	const narrowest = 100
	isCard := func(child *Node) bool {
		return child.Is(Absolute) && child.Is(Seen) && child.Box.W >= narrowest && child.Box.H > highestTitle
	}
	var cards []*Node
	for _, child := range n.Children {
		if isCard(child) {
			cards = append(cards, child)
		} else if child.Is(Seen) && !child.isSpacer() {
			return nil
		}
	}
	isUnlike := func(card *Node) bool { return card.Tag != cards[0].Tag || card.FirstClass() != cards[0].FirstClass() }
	if len(cards) < 2 || slices.ContainsFunc(cards, isUnlike) {
		return nil
	}
	way := int32(1)
	if n.runsLeft() {
		way = -1
	}
	slices.SortStableFunc(cards, func(a, b *Node) int { return int(cmp.Or(a.Box.Y-b.Box.Y, way*(a.Box.X-b.Box.X))) })
	if cards[0].Box.Y != cards[1].Box.Y || cards[0].Box.X == cards[1].Box.X { // they lie at random, or on each other
		return nil
	}
	return append(cards, slices.DeleteFunc(slices.Clone(n.Children), isCard)...)
}

// runsLeft reports whether the markup has n's text run from right to left.
func (n *Node) runsLeft() bool {
	for n != nil && !n.Has("dir") {
		n = n.Parent
	}
	return n != nil && strings.EqualFold(n.Attr("dir"), "rtl")
}

// floatsLast returns the children of a single line with those that float right at its end, from left to right. Without any it returns nil.
func (n *Node) floatsLast() []*Node {
	const highestLine = 56
	if n.Box.H > highestLine || len(n.Children) < 2 {
		return nil
	}
	var floats []*Node
	for _, child := range n.Children {
		if child.Is(Block) && child.Has(FloatsRight) {
			floats = append(floats, child)
		}
	}
	isBelow := func(child *Node) bool {
		return child.Is(Seen) && !child.IsText() && !child.isSpacer() && child.Box.Y >= floats[0].Box.Y+floats[0].Box.H
	}
	if floats == nil || slices.ContainsFunc(n.Children, isBelow) {
		return nil
	}
	rest := slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Has(FloatsRight) })
	slices.Reverse(floats)
	return append(rest, floats...)
}

// holdsLikeItems reports whether all that n holds in its flow is three or more elements of one tag.
func (n *Node) holdsLikeItems() bool {
	const fewest = 3
	items := slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return !child.Is(Seen) || child.Is(Absolute|Fixed) || child.isSpacer() })
	return len(items) >= fewest && !slices.ContainsFunc(items, func(item *Node) bool { return item.IsText() || item.Tag != items[0].Tag })
}

const highestTitle = 48

// boxRow is boxes that lie side by side.
type boxRow struct {
	boxes       []*Node
	first, last int // the children that they are, or the one that holds them
}

func (n *Node) isPlainBox() bool {
	return (n.Tag == "div" || n.Tag == "section" || n.Tag == "form" || n.Tag == "main" || n.Tag == "body") && !n.Has("role")
}

// isSpacer reports whether n shows nothing.
func (n *Node) isSpacer() bool {
	isBlank := func(text *Node) bool { return text.IsText() && strings.TrimSpace(text.Text) == "" }
	return isBlank(n) || n.Tag == "br" || n.Tag == "div" && n.Paint == Paint{} && !n.Is(Pointer|Listens) &&
		(len(n.Children) == 0 || len(n.Children) == 1 && isBlank(n.Children[0]))
}

func (n *Node) isLeftOf(next *Node) bool {
	return n.Is(Block) && next.Is(Block) && n.Box.Y == next.Box.Y && n.Box.W > 0 && next.Box.X >= n.Box.X+n.Box.W-1
}

// rowsOfBoxes sorts the children into rows. One that stands alone may hold a row itself.
func (n *Node) rowsOfBoxes() (rows []boxRow) {
	for i, child := range n.Children {
		switch last := len(rows) - 1; {
		case child.isSpacer():
		case last >= 0 && n.Children[rows[last].last].isLeftOf(child):
			if rows[last].first == rows[last].last {
				rows[last].boxes = []*Node{n.Children[rows[last].first]}
			}
			rows[last].boxes, rows[last].last = append(rows[last].boxes, child), i
		default:
			rows = append(rows, boxRow{child.boxesInRow(), i, i})
		}
	}
	return rows
}

// boxesInRow returns n's children if it does no more than put them side by side.
func (n *Node) boxesInRow() (boxes []*Node) {
	if n.Tag != "div" || !n.isPlainBox() || n.Paint != (Paint{}) || n.Is(Pointer|Listens|ScrollsX|ScrollsY|Editable) {
		return nil
	}
	for _, child := range n.Children {
		if child.isSpacer() {
			continue
		}
		if !child.Is(Block) || len(boxes) > 0 && !boxes[len(boxes)-1].isLeftOf(child) {
			return nil
		}
		boxes = append(boxes, child)
	}
	return boxes
}

func (r boxRow) isLow() bool {
	return !slices.ContainsFunc(r.boxes, func(box *Node) bool { return box.Box.H > highestTitle })
}

func (r boxRow) alignsWith(other boxRow) bool {
	return len(r.boxes) > 1 && slices.EqualFunc(r.boxes, other.boxes, func(a, b *Node) bool { return a.Box.X == b.Box.X && a.Box.W == b.Box.W })
}

// heads reports whether r is a line of words above each of the columns, of which some have several lines.
func (r boxRow) heads(columns boxRow) bool {
	const mostNodes = 6
	isNoTitle := func(box *Node) bool { return box.rendersMoreThan(mostNodes) || box.SeenText() == "" }
	return r.alignsWith(columns) && r.isLow() && !columns.isLow() && !slices.ContainsFunc(r.boxes, isNoTitle)
}

// EndsItemsLine reports whether n is a small block at the end of the first line of a list's item, as a count that floats to the right is.
func (n *Node) EndsItemsLine() bool {
	const highest = 32
	if n.Parent == nil || n.Parent.Tag != "li" || !n.Is(Block) || n.Is(Absolute) || n.Box.H > highest || len(n.Children) != 1 || !n.Children[0].IsText() {
		return false
	}
	before := n.PreviousSibling()
	if before != nil && before.IsText() && strings.TrimSpace(before.Text) == "" {
		before = before.PreviousSibling()
	}
	return before != nil && !before.IsText() && !before.Is(Block) && n.Box.X >= before.Box.X+before.Box.W &&
		n.Box.Y < before.Box.Y+before.Box.H && before.Box.Y < n.Box.Y+n.Box.H
}

// WrapsAfter reports whether n is a wide inline box that starts a line below another, as the pairs of a summary do that only their widths lay out.
func (n *Node) WrapsAfter(previous *Node) bool {
	const narrowest = 100
	isWide := func(box *Node) bool {
		return box.Is(InlineBox) && box.Is(Seen) && box.Box.W >= narrowest && box.Tag == n.Tag
	}
	return (n.Tag == "span" || n.Tag == "div") && isWide(n) && isWide(previous) && n.Box.Y >= previous.Box.Y+previous.Box.H
}
