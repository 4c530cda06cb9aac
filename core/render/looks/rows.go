package looks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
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
			p.markTotal(tableRow{row, cells})
		} else if !p.isListing(tableRow{row, cells}) {
			at := shape{tableOf(row), len(cells)}
			groups[at] = append(groups[at], tableRow{row, cells})
			if isChosen(tableRow{row, cells}) {
				p.note(cells[slices.IndexFunc(cells, p.hasWords)], "highlighted row")
			}
		}
	}
	for _, group := range inOrderOf(groups, func(row tableRow) *dom.Node { return row.node }) {
		if !slices.ContainsFunc(group, p.hasLooks) {
			continue
		}
		p.markVerdictInks(group)
		if len(group) < 2 {
			p.markOpenCell(group[0])
			continue
		}
		stripes := stripesOf(group)
		colored := p.markOddRows(group, func(row tableRow) string { return wording.When(!slices.Contains(stripes, row.fill()), p.rowColor(row)) })
		if colored {
			p.markCoolRows(group, stripes)
		}
		colored = colored || stripes != nil
		p.markShadedRow(group)
		p.markOddRows(group, p.rowWeight(group))
		p.markOddRows(group, p.rowFading(group))
		for column := range group[0].cells {
			p.markColumn(group, column, colored)
			p.markFadedCells(group, column)
			p.markIndents(group, column)
		}
	}
}

// hasLooks reports whether a row has anything that could get a mark. That spares a plain table the comparing.
func (p *page) hasLooks(row tableRow) bool {
	return row.node.Paint.Fill|row.node.Parent.Paint.Fill != 0 || slices.ContainsFunc(row.node.Subtree(), func(n *dom.Node) bool {
		inked := n.Paint.Ink != 0 && (!n.Is(dom.Pointer) || inkHue(n.Paint.Ink).signals() || p.hasGreyWords(n))
		return inked || n.Parent == row.node && n.Paint.Fill != 0 || n.Paint.Has(dom.Bold|dom.Faint) || n.Has(dom.Indent) || isBranch(n, row.node)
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
	if !fill.signals() || cell.Parent.Paint.Has(dom.Hovered) && fill != red && fill != green || cell.Paint.Fill == 0 && isStripe(cell.Parent) {
		return ""
	}
	return fill
}

// markTotal marks a filled row that has its figures in heading cells, and leaves the cells before them blank.
func (p *page) markTotal(row tableRow) {
	at := slices.IndexFunc(row.cells, p.hasWords)
	if at < 1 || row.node.Paint.Fill|row.cells[at].Paint.Fill == 0 || row.node.Parent.Tag == "thead" || row.cells[0].Tag != "td" {
		return
	}
	isFirst := row.node.Box.Y < tableOf(row.node).Box.Y+row.node.Box.H
	if !isFirst && !strings.ContainsFunc(row.node.SeenText(), unicode.IsLetter) {
		p.note(row.cells[at], "highlighted row")
	}
}

func (p *page) rowColor(row tableRow) string {
	fill := cellFill(row.cells[0])
	if fill == "" || slices.ContainsFunc(row.cells, func(cell *dom.Node) bool { return cellFill(cell) != fill }) {
		return ""
	}
	return string(fill)
}

// markCoolRows marks the blue and purple rows of a table whose other colours show that colour is a code in it, unless they only make stripes.
func (p *page) markCoolRows(group []tableRow, stripes []dom.RGBA) {
	hues := make([]hue, len(group))
	var atParity [2]int
	for i, row := range group {
		fill := fillHue(row.fill())
		if fill != "" && !fill.signals() && !row.node.Paint.Has(dom.Hovered) && !slices.Contains(stripes, row.fill()) {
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

// markShadedRow marks the only row that has a background of its own, where that is no stripe and not the pointer's.
func (p *page) markShadedRow(group []tableRow) {
	fillOf := func(at int) dom.RGBA { return group[at].fill() }
	var resting []int // counted from 1, so that 0 is none
	for i, row := range group {
		if !row.node.Paint.Has(dom.Hovered) {
			resting = append(resting, i+1)
		}
	}
	odd := onlyOdd(resting, func(number int) dom.RGBA { return fillOf(number - 1) })
	if odd == 0 || !slices.ContainsFunc(resting, func(number int) bool { return number != odd && number%2 == odd%2 }) {
		return
	}
	row, fill := group[odd-1], fillOf(odd-1)
	isWhole := !slices.ContainsFunc(row.cells, func(cell *dom.Node) bool { return cmp.Or(cell.Paint.Fill, row.node.Paint.Fill) != fill })
	isTold := row.node.Has("aria-selected") || slices.ContainsFunc(row.node.Subtree(), func(n *dom.Node) bool {
		return n.Is(dom.Checked) || strings.Contains(p.notes[n], " row]")
	})
	if fill != 0 && fill != backdrop(row.node) && !fillHue(fill).signals() && isWhole && !isTold && !row.node.IsTitleRow() && !isStripe(row.node) &&
		!isUsualFill(row.node, fill) {
		p.note(row.cells[slices.IndexFunc(row.cells, p.hasWords)], "highlighted row")
	}
}

// rowWeight gives "bold" for a row if most of its words are, and some where another row's like words are not. All links may be bold.
func (p *page) rowWeight(group []tableRow) func(tableRow) string {
	type place struct {
		column           int
		isLink, isFigure bool // a row of plain headings says nothing of the figures below it
	}
	plain := map[place]bool{}
	placeOf := func(column int, cell *dom.Node) place {
		return place{column, p.writer(cell).Is(dom.Pointer), isCount(strings.TrimSpace(p.firstWords[cell.Order].Text)[:1])}
	}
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
			if words := p.writer(cell); words.Paint.Has(dom.Bold) && !isBadge(words, cell) {
				bold, differs = bold+1, differs || plain[placeOf(column, cell)]
			}
		}
		return wording.When((all > 1 || len(row.cells) == 1) && 2*bold > all && differs, "bold")
	}
}

// rowFading gives "faded" for a faint row, or a grey one. One in the ink of a plain row only has less contrast with its background.
func (p *page) rowFading(group []tableRow) func(tableRow) string {
	inksOf := func(row tableRow) (sum dom.RGBA) {
		for _, cell := range row.cells {
			if p.hasWords(cell) {
				sum = 31*sum + p.inkOf(p.writer(cell))
			}
		}
		return sum
	}
	plainInks := map[dom.RGBA]bool{}
	for _, row := range group {
		if !p.isGreyRow(row) {
			plainInks[inksOf(row)] = true
		}
	}
	return func(row tableRow) string {
		return wording.When(p.isFaded(row.node) || p.isGreyRow(row) && !plainInks[inksOf(row)], "faded")
	}
}

// isGreyRow reports whether several cells of a row have words, and all of those are grey.
func (p *page) isGreyRow(row tableRow) bool {
	const lightest = 225 // white words on a colour have little contrast too
	grey := 0
	for _, cell := range row.cells {
		if !p.hasWords(cell) || p.writer(cell).Tag == "a" && inkHue(p.writer(cell).Paint.Ink) != "" { // a link keeps its colour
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
	classes := row.node.Classes()
	if row.node.Parent.Tag == "tbody" {
		classes += " " + row.node.Parent.Attr("class")
	}
	classes = strings.ReplaceAll(classes, "-row", "")
	// "Active" may also be said of the record, so its row must be in a colour that selections take.
	fill := fillHue(row.fill())
	return namesState(classes, []string{"selected"}) || fill == blue && namesState(classes, []string{"active", "current"})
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
