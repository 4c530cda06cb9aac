package looks

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

// tableRow is a row with its cells.
type tableRow struct {
	node  *dom.Node
	cells []*dom.Node
}

// markRows compares each row with the others of its table that have as many cells.
func (p *page) markRows(rows []*dom.Node) {
	type shape struct {
		table *dom.Node
		cells int
	}
	groups := map[shape][]tableRow{}
	for _, row := range rows {
		cells := make([]*dom.Node, 0, len(row.Children))
		for _, cell := range row.Children {
			if !cell.IsText() && !cell.Is(dom.Unrendered) {
				cells = append(cells, cell)
			}
		}
		isData := func(cell *dom.Node) bool { return !isHeader(cell) && (p.hasWords(cell) || cell.HoldsEntry()) }
		if !p.hasWords(row) || !slices.ContainsFunc(cells, isData) {
			p.markSorting(cells)
		} else if !p.isListing(tableRow{row, cells}) {
			at := shape{tableOf(row), len(cells)}
			groups[at] = append(groups[at], tableRow{row, cells})
			if isChosen(tableRow{row, cells}) {
				p.note(cells[slices.IndexFunc(cells, p.hasWords)], "highlighted row")
			}
		}
	}
	for _, group := range groups {
		if !slices.ContainsFunc(group, p.hasLooks) {
			continue
		}
		p.markVerdictInks(group)
		if len(group) < 2 {
			continue
		}
		colored := p.markOddRows(group, p.rowColor)
		if colored {
			p.markCoolRows(group)
		}
		p.markOddRows(group, p.rowWeight(group))
		p.markOddRows(group, func(row tableRow) string { return wording.When(p.isFaded(row.node) || p.isGreyRow(row), "faded") })
		for column := range group[0].cells {
			p.markColumn(group, column, colored)
			p.markIndents(group, column)
		}
	}
}

// hasLooks reports whether a row has anything that could get a mark. That spares a plain table the comparing.
func (p *page) hasLooks(row tableRow) bool {
	return row.node.Paint.Fill|row.node.Parent.Paint.Fill != 0 || slices.ContainsFunc(row.node.Subtree(), func(n *dom.Node) bool {
		inked := n.Paint.Ink != 0 && (!n.Is(dom.Pointer) || inkHue(n.Paint.Ink).signals() || p.hasGreyWords(n))
		return inked || n.Parent == row.node && n.Paint.Fill != 0 || n.Paint.Has(dom.Bold|dom.Faint) || n.Has(dom.Indent)
	})
}

func isTable(n *dom.Node) bool { return n.Tag == "table" }

func tableOf(row *dom.Node) *dom.Node {
	if row.Parent.Tag == "tbody" {
		return row.Parent.Parent
	}
	return row.Parent
}

// isListing reports whether a row is a coloured line of a diff, or a blank one with its number and sign.
func (p *page) isListing(row tableRow) bool {
	signed := false
	for _, cell := range row.cells {
		if words := p.firstWords[cell.Order]; words != nil {
			text := strings.TrimSpace(words.Text)
			signed = signed || text == "+" || text == "-"
			if !isCount(strings.Trim(text, "+-")) {
				return p.listings[row.node]
			}
		}
	}
	return signed
}

// cellFill returns the hue behind a cell, if it signals. The pointer often turns a row yellow.
func cellFill(cell *dom.Node) hue {
	fill := fillHue(cmp.Or(cell.Paint.Fill, cell.Parent.Paint.Fill))
	if !fill.signals() || cell.Parent.Paint.Has(dom.Hovered) && fill != red && fill != green {
		return ""
	}
	return fill
}

func (p *page) rowColor(row tableRow) string {
	fill := cellFill(row.cells[0])
	if fill == "" || slices.ContainsFunc(row.cells, func(cell *dom.Node) bool { return cellFill(cell) != fill }) {
		return ""
	}
	return string(fill)
}

// markCoolRows marks the blue and purple rows of a table whose other colours show that colour is a code in it, unless they only make stripes.
func (p *page) markCoolRows(group []tableRow) {
	hues := make([]hue, len(group))
	var atParity [2]int
	for i, row := range group {
		fill := fillHue(cmp.Or(row.cells[0].Paint.Fill, row.node.Paint.Fill))
		if fill != "" && !fill.signals() && !row.node.Paint.Has(dom.Hovered) {
			hues[i] = fill
			atParity[i%2]++
		}
	}
	if count := atParity[0] + atParity[1]; count > 1 && count >= len(group)/2-1 && min(atParity[0], atParity[1]) == 0 {
		return
	}
	for i, row := range group {
		if at := slices.IndexFunc(row.cells, p.hasWords); hues[i] != "" && at >= 0 {
			p.note(row.cells[at], string(hues[i])+" row")
		}
	}
}

// rowWeight gives "bold" for a row if most of its words are, and some where another row's like words are not. All links may be bold.
func (p *page) rowWeight(group []tableRow) func(tableRow) string {
	type place struct {
		column int
		isLink bool
	}
	plain := map[place]bool{}
	placeOf := func(column int, cell *dom.Node) place { return place{column, p.writer(cell).Is(dom.Pointer)} }
	for _, row := range group {
		for column, cell := range row.cells {
			if p.hasWords(cell) && !p.writer(cell).Paint.Has(dom.Bold) {
				plain[placeOf(column, cell)] = true
			}
		}
	}
	return func(row tableRow) string {
		bold, all, differs := 0, 0, false
		for column, cell := range row.cells {
			if !p.hasWords(cell) || cell.Tag == "th" {
				continue
			}
			all++
			if p.writer(cell).Paint.Has(dom.Bold) {
				bold, differs = bold+1, differs || plain[placeOf(column, cell)]
			}
		}
		return wording.When(all > 1 && 2*bold > all && differs, "bold")
	}
}

// isGreyRow reports whether several cells of a row have words, and all of those are grey.
func (p *page) isGreyRow(row tableRow) bool {
	const lightest = 225 // white words on a colour have little contrast too
	grey := 0
	for _, cell := range row.cells {
		if !p.hasWords(cell) {
			continue
		}
		if words := p.writer(cell); words.Paint.Ink == 0 || brightness(words.Paint.Ink) > lightest || !p.hasGreyWords(words) {
			return false
		}
		grey++
	}
	return grey > 1 && slices.ContainsFunc(row.cells, func(cell *dom.Node) bool { return !isCount(cell.SeenText()) }) // not just a gutter
}

// isChosen reports whether a row has a background, and its class or its group's calls it selected. ARIA needs no guess.
func isChosen(row tableRow) bool {
	if row.node.Paint.Fill|row.node.Parent.Paint.Fill|row.cells[0].Paint.Fill == 0 || row.node.Has("aria-selected") {
		return false
	}
	classes := row.node.Attr("class")
	if row.node.Parent.Tag == "tbody" {
		classes += " " + row.node.Parent.Attr("class")
	}
	return namesState(strings.ReplaceAll(classes, "-row", ""), []string{"selected"})
}

// markOddRows marks the rows that have a look, unless all have it or it only makes stripes. It reports whether any row has one.
func (p *page) markOddRows(group []tableRow, lookOf func(tableRow) string) bool {
	looks := make([]string, len(group))
	for i, row := range group {
		looks[i] = lookOf(row)
	}
	if isPattern(looks) && (looks[0] != string(red) || looks[1] != string(red)) { // no theme makes all its rows red
		return looks[0] != "" || looks[1] != ""
	}
	for i, row := range group {
		if looks[i] != "" {
			p.note(row.cells[slices.IndexFunc(row.cells, p.hasWords)], looks[i]+" row")
		}
	}
	return true
}

// isPattern reports whether all are the same, or four or more alternate.
func isPattern[T comparable](looks []T) bool {
	period := 1
	if len(looks) >= 4 {
		period = 2
	}
	return slices.Equal(looks[period:], looks[:len(looks)-period])
}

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

// markBlankCell marks a cell that shows only a colour, unless its whole row has that.
func (p *page) markBlankCell(cell *dom.Node) {
	const reach = 8
	color := shadeOf(cell.Paint.Fill)
	differs := func(other *dom.Node) bool { return other.IsCell() && shadeOf(other.Paint.Fill) != color }
	if color == "" || cell.Box.W == 0 || isHeader(cell) || within(cell.Parent, p.isMarked) != nil {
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

// markIndents marks the cells that start further in than others of their column, as the rows of a tree do.
func (p *page) markIndents(group []tableRow, column int) {
	const leastStep = 8
	indents, distinct := make([]int, len(group)), map[int]bool{}
	// Where an arrow has the indent, a leaf's is wider by the arrow that it lacks.
	byArrows := slices.ContainsFunc(group, func(row tableRow) bool { return indentOf(p.leadOf(row.cells[column])) > 0 })
	for i, row := range group {
		cell := row.cells[column]
		if !p.hasWords(cell) || slices.ContainsFunc(cell.Children, isTable) {
			indents[i] = -1
			continue
		}
		for n := p.writer(cell); n != row.node; n = n.Parent {
			indents[i] += indentOf(n)
		}
		if byArrows {
			if lead := p.leadOf(cell); lead != nil {
				indents[i] += indentOf(lead) + int(lead.Box.W)
			}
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

// markSorting marks the heading that a table is sorted by. An arrow that most headings have only offers to sort.
func (p *page) markSorting(headers []*dom.Node) {
	arrows := map[string][]*dom.Node{}
	for _, header := range headers {
		if order := header.Attr("aria-sort"); order == "ascending" || order == "descending" {
			p.note(header, "sorted "+order)
			return
		}
		if arrow := p.arrowOf(header); arrow != "" {
			arrows[arrow] = append(arrows[arrow], header)
		}
	}
	for arrow, bearers := range arrows {
		namesOrder := strings.Contains(arrow, "asc") || strings.Contains(arrow, "desc")
		if len(bearers) > 1 && (!namesOrder || 2*len(bearers) > len(headers)) {
			continue
		}
		for _, bearer := range bearers {
			p.note(bearer, "icon "+quote.String(arrow, longestName))
		}
	}
}

// arrowOf returns the name of an icon in a heading that points up or down. It returns "" if there is none, or one for each way.
func (p *page) arrowOf(header *dom.Node) string {
	const reach = 12
	if !p.hasWords(header) {
		return ""
	}
	var bearer *dom.Node
	nodes, arrow := header.Subtree(), ""
	for _, n := range nodes[:min(len(nodes), reach)] {
		if n.IsText() || !n.Is(dom.Seen) {
			continue
		}
		drawn := n.Paint.Has(dom.Pictured) || n.Has(dom.Picture) || !p.hasWords(n) && isIcon(n)
		for name := range strings.FieldsSeq(n.Attr(dom.Picture) + " " + iconName(n) + " " + wording.When(drawn, n.Attr("aria-label"))) {
			if !drawn && !strings.Contains(strings.ToLower(name), "sort") || !slices.ContainsFunc(dom.NameWords(name), isDirection) {
				continue
			}
			if arrow != "" && !bearer.Contains(n) {
				return ""
			}
			if arrow == "" {
				arrow, bearer = name, n
			}
		}
	}
	return arrow
}

func isDirection(word string) bool {
	return slices.Contains([]string{"up", "down", "upward", "downward", "asc", "desc", "ascending", "descending"}, word)
}
