package looks

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"pi-browser/core/page/dom"
)

// markColumn marks the cells whose background or text has a signal's colour, or whose text is pale, unless the whole column is so.
func (p *page) markColumn(group []tableRow, column int, coloredRows bool) {
	cells, tints := make([]*dom.Node, 0, len(group)), make([]Tint, 0, len(group))
	linksVary := p.linksVary(group, column)
	for _, row := range group {
		cell := row.cells[column]
		if !p.hasWords(cell) {
			continue
		}
		var tint Tint
		words := p.writer(cell)
		isOwnInk := (!words.Is(dom.Pointer) || linksVary && !isPassing(words)) && !isBadge(words, cell) && !isInlineCode(words)
		if fill := cellFill(cell); fill != "" && (!coloredRows || p.rowColor(row) == "") {
			tint = Tint{fill, true}
		} else if ink := inkHue(words.Paint.Ink); ink.signals() && isOwnInk {
			tint = Tint{hue: ink}
		} else if p.isPale(words) && !isBadge(words, cell) && p.hasLetters(cell) {
			tint = Tint{hue: grey}
		}
		cells, tints = append(cells, cell), append(tints, tint)
	}
	if len(cells) < 2 || isPattern(tints) && (tints[0].behind || tints[1].behind || tints[0] == tints[1]) {
		return
	}
	for i, cell := range cells {
		if tints[i].behind {
			p.tint(cell, tints[i])
		} else if tints[i].hue != "" {
			p.tintOwnWords(p.writer(cell), tints[i])
		}
	}
}

// markFadedCells marks the cells whose words are all half transparent, where others of the column are not.
func (p *page) markFadedCells(group []tableRow, column int) {
	var faded []*dom.Node
	hasPlain := false
	for _, row := range group {
		cell := row.cells[column]
		if !p.hasWords(cell) || p.isFaded(row.node) {
			continue
		}
		faint := within(p.writer(cell), func(n *dom.Node) bool { return n == cell || n.Paint.Has(dom.Faint) })
		if faint != nil && faint.Paint.Has(dom.Faint) && faint.SeenText() == cell.SeenText() && !faint.Is(dom.Disabled) {
			faded = append(faded, cell)
		} else {
			hasPlain = hasPlain || !row.node.Paint.Has(dom.Hovered)
		}
	}
	for _, cell := range faded {
		if hasPlain && !slices.ContainsFunc(cell.Subtree(), p.isMarked) {
			p.note(cmp.Or(within(p.writer(cell), func(n *dom.Node) bool { return n == cell || isControl(n) }), cell), "faded")
		}
	}
}

// markVerdictInks marks all plain words of cells that are red or green. Even in a whole column, or in a lone row, those are no theme's.
func (p *page) markVerdictInks(group []tableRow) {
	for _, row := range group {
		for _, cell := range row.cells {
			if isHeader(cell) || p.listings[row.node] || len(cell.Subtree()) > mostNodesInCell {
				continue
			}
			for _, n := range cell.Subtree() {
				ink := inkHue(n.Paint.Ink)
				isVerdict := (ink == red || ink == green) && ink != inkHue(p.usualInk)
				if isVerdict && !n.Is(dom.Pointer) && !n.IsHeading() && !isBadge(n, cell) && !isInlineCode(n) && fillHue(backdrop(n)) != ink {
					p.tintOwnWords(n, Tint{hue: ink})
				}
			}
		}
	}
}

// A cell with more holds a part of the page.
const mostNodesInCell = 20

// linksVary reports whether the links that start the cells of a column come in several colours. One colour is only the site's.
func (p *page) linksVary(group []tableRow, column int) bool {
	var first hue
	return slices.ContainsFunc(group, func(row tableRow) bool {
		words := p.writer(row.cells[column])
		if !words.Is(dom.Pointer) || isPassing(words) {
			return false
		}
		ink := inkHue(words.Paint.Ink)
		first = cmp.Or(first, ink)
		return ink != "" && ink != first
	})
}

// isPassing reports whether the colour of a link's words may be due to the pointer or the focus.
func isPassing(words *dom.Node) bool {
	return words.Paint.Has(dom.Hovered) || within(words, func(n *dom.Node) bool { return n.Is(dom.Focused) && isControl(n) }) != nil
}

// showsNothing reports whether a cell without words holds only a few plain boxes.
func showsNothing(cell *dom.Node) bool {
	return len(cell.Subtree()) <= mostNodesInCell && !slices.ContainsFunc(cell.Subtree()[1:], func(n *dom.Node) bool {
		return n.Paint.Fill != 0 || n.Paint.Has(dom.Pictured) || n.Is(dom.Pointer) || isField(n) || n.Tag == "img" || n.Tag == "svg"
	})
}

// holdsImage reports whether a cell has an image that is no mere spacer.
func holdsImage(cell *dom.Node) bool {
	return slices.ContainsFunc(cell.Children, func(n *dom.Node) bool { return n.Tag == "img" && !isBlank(n.Attr("alt")) })
}

// markBlankCell marks a cell that shows only a colour, unless its whole row has that.
func (p *page) markBlankCell(cell *dom.Node) {
	const reach = 8
	color := shadeOf(cell.Paint.Fill)
	differs := func(other *dom.Node) bool { return other.IsCell() && shadeOf(other.Paint.Fill) != color }
	if color == "" || cell.Paint.Fill == backdrop(cell) || cell.Box.W == 0 || isHeader(cell) || within(cell.Parent, p.isMarked) != nil {
		return
	}
	before, first := cell.PreviousSibling(), cell.Parent.Children[:min(len(cell.Parent.Children), reach)]
	if before != nil && differs(before) || slices.ContainsFunc(first, differs) {
		p.noteState(cell, color+" cell")
	}
}

func isBadge(words, cell *dom.Node) bool {
	for ; words != cell; words = words.Parent {
		if words.Paint.Fill != 0 {
			return true
		}
	}
	return false
}

func (p *page) tintOwnWords(n *dom.Node, tint Tint) {
	for _, child := range n.Children {
		if child.IsText() {
			p.tint(child, tint)
		}
	}
}

// markOpenCell marks the only link with another background in a lone row of links, which is a bar of tabs.
func (p *page) markOpenCell(row tableRow) {
	linkIn := func(cell *dom.Node) *dom.Node { return within(p.writer(cell), isControl) }
	tabs := slices.DeleteFunc(slices.Clone(row.cells), func(cell *dom.Node) bool { return !p.hasWords(cell) })
	if slices.ContainsFunc(tabs, func(cell *dom.Node) bool { return linkIn(cell) == nil || linkIn(cell).SeenText() != cell.SeenText() }) {
		return
	}
	open := onlyOdd(tabs, func(cell *dom.Node) dom.RGBA { return cell.Paint.Fill })
	if open == nil || open != onlyOdd(tabs, (*dom.Node).Classes) || fillHue(open.Paint.Fill).signals() { // the pointer changes no class
		return
	}
	p.noteState(linkIn(open), "highlighted")
}

// markIndents marks the cells that start further in than others of their column, as the rows of a tree do.
func (p *page) markIndents(group []tableRow, column int) {
	const leastStep = 8
	indents, distinct := make([]int, len(group)), map[int]bool{}
	// Where an arrow has the indent, a leaf's is wider by the arrow that it lacks.
	byArrows := slices.ContainsFunc(group, func(row tableRow) bool { return indentOf(p.leadOf(row.cells[column])) > 0 })
	// An arrow within a wrapper pushes the words along, also where a leaf hides it.
	byWords := !byArrows && slices.ContainsFunc(group, func(row tableRow) bool {
		lead := p.leadOf(row.cells[column])
		return lead != nil && slices.ContainsFunc(lead.Children, func(n *dom.Node) bool { return indentOf(n) > 0 })
	})
	for i, row := range group {
		cell := row.cells[column]
		if !p.hasWords(cell) || slices.ContainsFunc(cell.Children, isTable) {
			indents[i] = -1
			continue
		}
		for n := p.writer(cell); n != row.node; n = n.Parent {
			indents[i] += indentOf(n)
		}
		indents[i] += p.widthOfBranches(cell)
		if byArrows {
			if lead := p.leadOf(cell); lead != nil {
				indents[i] += indentOf(lead) + int(lead.Box.W)
			}
		}
		if byWords {
			indents[i] = int(p.writer(cell).Box.X - cell.Box.X)
		}
		if i == 0 || indents[i] != indents[i-1] {
			distinct[indents[i]] = true
		}
	}
	if len(distinct) < 2 {
		return
	}
	levels := slices.CompactFunc(slices.Sorted(maps.Keys(distinct)), func(a, b int) bool { return max(a-b, b-a) < leastStep })
	for i, row := range group {
		if above, _ := slices.BinarySearch(levels, indents[i]+1); above > 1 {
			p.note(row.cells[column], "indented "+strconv.Itoa(above-1))
		}
	}
}

// widthOfBranches measures the lines of a tree that stand before a cell's words.
func (p *page) widthOfBranches(cell *dom.Node) (width int) {
	for _, n := range p.doc.Nodes[cell.Order:p.firstWords[cell.Order].Order] {
		if isBranch(n, cell) {
			width += int(n.Box.W)
		}
	}
	return width
}

// isBranch reports whether n is a nameless picture that is as high as its row, and so joins up with those above and below it.
func isBranch(n, row *dom.Node) bool {
	const slack = 2
	return n.Tag == "img" && n.Is(dom.Seen) && n.Box.H >= row.Box.H-slack && n.Box.H <= largestIcon && isBlank(n.Attr("alt")+n.Tooltip())
}

// isBranchBeforeWords is isBranch for the line of words that follows n.
func (p *page) isBranchBeforeWords(n *dom.Node) bool {
	if n.Tag != "img" {
		return false
	}
	row := within(n, p.hasWords)
	return row != nil && n.Order < p.firstWords[row.Order].Order && isBranch(n, row)
}

// leadOf returns the first element without words that shows before those of a cell, or nil.
func (p *page) leadOf(cell *dom.Node) *dom.Node {
	if !p.hasWords(cell) {
		return nil
	}
	for _, n := range p.doc.Nodes[cell.Order:p.firstWords[cell.Order].Order] {
		if !n.IsText() && n.Is(dom.Seen) && !p.hasWords(n) {
			return n
		}
	}
	return nil
}

func indentOf(n *dom.Node) int {
	if n == nil || !n.Has(dom.Indent) {
		return 0
	}
	pixels, _ := strconv.Atoi(n.Attr(dom.Indent))
	return pixels
}
