// Package looks finds what a page says by style alone: by a colour, an icon, a bar, or one item that differs from those beside it.
// Its marks say what shows, and leave the meaning to the reader.
package looks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

// Marks holds the marks of each document that it has been asked about.
type Marks struct {
	pages  map[*dom.Document]*page
	latest *page
}

// page is the marks of one document, and what finding them needs.
type page struct {
	doc    *dom.Document
	notes  map[*dom.Node]string
	states map[*dom.Node]string
	tints  map[*dom.Node]Tint // of text nodes
	marked []bool             // by Order, whether a node has either, which is quicker to ask

	firstWords []*dom.Node        // by Order, the first text within a node that is seen and not blank
	listings   map[*dom.Node]bool // the coloured lines of listings, and their parents
	editors    map[*dom.Node]bool
	explained  map[*dom.Node]bool // see IsExplained
	notices    []*dom.Node
	usualInk   dom.RGBA
}

func (m *Marks) of(doc *dom.Document) *page {
	if m.latest != nil && m.latest.doc == doc {
		return m.latest
	}
	if m.pages == nil {
		m.pages = map[*dom.Document]*page{}
	}
	if m.pages[doc] == nil {
		m.pages[doc] = newPage(doc)
	}
	m.latest = m.pages[doc]
	return m.latest
}

// Note returns the marks that follow an element's content, or "".
func (m *Marks) Note(n *dom.Node) string {
	if p := m.of(n.Doc); p.marked[n.Order] {
		return p.notes[n]
	}
	return ""
}

// State returns the part of Note that says how a control is set. The rest may only repeat its name.
func (m *Marks) State(n *dom.Node) string {
	if p := m.of(n.Doc); p.marked[n.Order] {
		return p.states[n]
	}
	return ""
}

// SpanMark is that of package dom, but also holds for an empty cell that has a mark.
func (m *Marks) SpanMark(cell *dom.Node) string {
	if cell.Span("colspan") > 1 && cell.SeenText() == "" && m.Note(cell) != "" {
		return cell.SpanMarkOfFilled()
	}
	return cell.SpanMark()
}

// IsExplained reports whether the marks around an icon, or its word, say all that it does, so that its name would only mislead.
func (m *Marks) IsExplained(icon *dom.Node) bool { return m.of(icon.Doc).explained[icon] }

// Tint returns the colour that sets a text node off.
func (m *Marks) Tint(n *dom.Node) Tint {
	if p := m.of(n.Doc); p.marked[n.Order] {
		return p.tints[n]
	}
	return Tint{}
}

// Notices returns the boxes of a document that are red or green, as the messages about a failure or a success are.
func (m *Marks) Notices(doc *dom.Document) []*dom.Node { return m.of(doc).notices }

func newPage(doc *dom.Document) *page {
	p := &page{doc: doc, notes: map[*dom.Node]string{}, tints: map[*dom.Node]Tint{}, listings: map[*dom.Node]bool{}}
	p.states, p.editors, p.explained = map[*dom.Node]string{}, map[*dom.Node]bool{}, map[*dom.Node]bool{}
	p.firstWords, p.marked = make([]*dom.Node, len(doc.Nodes)), make([]bool, len(doc.Nodes))
	for _, n := range doc.Nodes {
		if n.Paint.Ink != 0 && n.Tag == "body" {
			p.usualInk = n.Paint.Ink
		} else if n.IsText() && n.Is(dom.Seen) && !isBlank(n.Text) && !n.IsGlyph() && !isLigature(n.Parent) {
			for around := n; around != nil && p.firstWords[around.Order] == nil; around = around.Parent {
				p.firstWords[around.Order] = n
			}
		}
	}
	p.markStretchedImages()
	var found candidates
	for _, n := range doc.Nodes {
		if !n.IsText() {
			p.sortByContent(n, &found)
			p.sortByPaint(n, &found)
		}
	}
	operable := slices.Concat(found.controls, found.iconButtons)
	for _, cell := range found.blankCells {
		p.markBlankCell(cell)
	}
	p.markSwatches(found.swatches)
	p.markStatusIcons(found.signals, found.signs)
	p.markLines(found.lines)
	p.markRows(found.rows)
	p.markSpacedRows(found.rows)
	p.markChips(found.chips)
	p.partBoxedWords(found.boxedWords)
	p.markRunningText()
	p.markLinks(found.controls)
	p.markDays(append(found.days, found.controls...))
	p.markLookAlikes(slices.Concat(operable, found.listeners))
	p.markSaidStates(found.stated)
	p.markFolds(operable)
	p.markFoldedRows(found.rows)
	p.markBoxes(found.boxes)
	p.markBoldLabels(found.fields)
	p.markOddFields(found.fields)
	p.markDescribedIcons(found.images)
	p.markStateImages(found.images)
	p.markFramedImages(found.largeImages)
	p.markFadedItems(found.fadedItems)
	p.markChosenItems(found.filledItems)
	p.markFilledAmongPlain(found.filled)
	p.markRatings(found.signs)
	p.markNamesakes(found.signs)
	p.markLitIcons(found.signs)
	p.markOccasionalIcons(found.signs)
	p.markPeers(found.painted)
	p.markBordersInColumn(found.painted)
	p.markShadedTitles(found.filled)
	p.markFigures(found.filled)
	p.markNamedStates(found.named)
	p.markChosenInTrees(found.filled)
	p.markKindsOfItem(found.led)
	p.markLeadingIcons(found.signs)
	p.markColoredSigns(found.signs)
	p.markSignsInControls(found.signs)
	p.markColorCodedControls(found.signs)
	p.markCounters(found.controls)
	p.markRedTitles(found.controls)
	p.markTwinControls(found.controls)
	p.markArrows(found.signs)
	p.markRowArrows(found.signs)
	p.markFilledIconItems(found.signs)
	p.markLoneTabIcon(found.controls)
	p.markShapes(found.signs)
	p.markTwinGlyphs(found.iconButtons)
	p.markLigatures(found.signs)
	p.markTrees(found.treeRows)
	p.markSubmenus(found.controls)
	p.markReplies(found.shifted)
	for _, n := range found.placed {
		if p.isEditor(n) {
			p.markEditorLines(n)
		}
	}
	p.markPlacedBoxes(found.rows, found.placed)
	p.markEntries(found.placed, found.filled)
	p.markMosaics(found.signs)
	return p
}

// candidates are the elements that are marked only if they differ from others of their kind.
type candidates struct {
	boxedWords, listeners, largeImages, placed                        []*dom.Node
	controls, iconButtons, days, boxes, rows, swatches, signals       []*dom.Node
	lines, chips, fadedItems, filledItems, filled, blankCells, stated []*dom.Node
	painted, signs, shifted, treeRows, named, fields, images, led     []*dom.Node
}

// sortByContent marks an element that speaks for itself, and adds any other to the candidates of its kind.
func (p *page) sortByContent(n *dom.Node, found *candidates) {
	if n.InputType() == "checkbox" && !n.Is(dom.Unrendered) {
		found.boxes = append(found.boxes, n)
	}
	if n.Paint.Fill != 0 && n.Has(dom.State) && (isControl(n) || isOperated(n)) {
		found.stated = append(found.stated, n)
	}
	if n.Is(dom.Editable) && n.IsEditor() && p.hasWords(n) && within(n, func(a *dom.Node) bool { return a.Paint.Has(dom.Faint) }) != nil {
		p.noteState(n, "faded")
	}
	if mayBeTreeRow(n) && p.hasWords(n) {
		found.treeRows = append(found.treeRows, n)
	}
	if n.Tag == "img" && n.Is(dom.Seen) && n.Box.H > largestIcon {
		found.largeImages = append(found.largeImages, n)
	}
	if n.Is(dom.Absolute) && p.hasWords(n) {
		found.placed = append(found.placed, n)
	}
	if p.hasWords(n) && n.Has(dom.Lead) && !p.markLeadingBox(n) {
		found.led = append(found.led, n)
	}
	if p.hasWords(n) && n.Parent != nil && hasNamedState(n) {
		found.named = append(found.named, n)
	}
	switch days := n.Days(); {
	case n.Has(dom.Replaced) && !p.hasWords(n) && p.markReplacedWords(n):
	case !n.Is(dom.Seen) && !isFloatingIcon(n), n.Tag == "img" && p.isMarked(n):
	case n.Paint.Has(dom.Spinning) && !p.hasWords(n):
		if within(n, p.isMarked) == nil {
			p.noteState(n, "spinning")
		}
	case isField(n):
		p.markField(n)
		found.fields = append(found.fields, n)
	case isDrawing(n), !p.hasWords(n) && isColumnChart(n):
		p.note(n, "drawing")
	case !p.hasWords(n):
		p.markPicture(n)
		if n.Tag == "img" && max(n.Box.W, n.Box.H) <= largestIcon && !isBlank(n.Attr("alt")) {
			found.images = append(found.images, n)
		}
		if n.Parent != nil && (n.Paint.Ink|n.Paint.Fill != 0 || n.Paint.Has(dom.Pictured) || n.Tag == "svg" || n.Has(dom.Shape)) {
			found.signs = append(found.signs, n)
		}
		switch {
		case n.Paint.Fill != 0 && n.IsCell() && (len(n.Children) <= 1 && !holdsImage(n) || showsNothing(n)):
			found.blankCells = append(found.blankCells, n)
		case isSwatch(n):
			found.swatches = append(found.swatches, n)
		case isControl(n) && hasPicture(n):
			found.iconButtons = append(found.iconButtons, n)
		case n.Paint.Ink|n.Paint.Fill != 0 && signalOf(n).signals():
			found.signals = append(found.signals, n)
		}
	case days != nil:
		found.days = append(found.days, slices.DeleteFunc(days, func(day *dom.Node) bool { return slices.ContainsFunc(day.Subtree(), isControl) })...)
	case n.Paint.Has(dom.Tiled):
		p.note(n, "background "+quote.String(n.Attr(dom.Picture), longestName))
	case isLetterSign(n) && within(n, isOperated) == nil:
		p.note(n, iconCalled(n.Tooltip()))
	case isRow(n):
		found.rows = append(found.rows, n)
	case n.HidesSection():
		p.noteState(n, "collapsed")
	case isControl(n):
		found.controls = append(found.controls, n)
	case n.Is(dom.Listens) && n.Paint.Fill != 0 && !holdsOperable(n):
		found.listeners = append(found.listeners, n)
	case isBoxedWords(n):
		found.boxedWords = append(found.boxedWords, n)
	case isShifted(n):
		found.shifted = append(found.shifted, n)
	}
}

// sortByPaint does the same for an element that has a colour, a background or a border, or is faded.
func (p *page) sortByPaint(n *dom.Node, found *candidates) {
	if n.Paint == (dom.Paint{}) {
		return
	}
	if p.hasWords(n) && n.Parent != nil {
		found.painted = append(found.painted, n)
	}
	if n.Paint.Has(dom.Squiggled) && p.hasWords(n) {
		p.markSquiggle(n)
	}
	switch {
	case n.Tag != "li" || !p.hasWords(n):
	case n.Paint.Has(dom.Faint):
		found.fadedItems = append(found.fadedItems, n)
	case n.Paint.Fill != 0:
		found.filledItems = append(found.filledItems, n)
	}
	if n.Paint.Fill != 0 && n.Has("class") && p.hasWords(n) {
		found.filled = append(found.filled, n)
	}
	switch {
	case n.Paint.Fill == 0, len(n.Children) > 1 && p.hasWords(n) && p.markCaptionedBar(n):
	case !p.hasWords(n) && isDiffHue(n) && framesImage(n):
		p.noteState(n, string(fillHue(n.Paint.Fill))+" box")
	case p.isColoredLine(n):
		found.lines, p.listings[n], p.listings[n.Parent] = append(found.lines, n), true, true
	case p.isChip(n):
		found.chips = append(found.chips, n)
		fallthrough
	case n.Parent != nil:
		p.markTrailingBadge(n)
	}
}

func (p *page) note(n *dom.Node, text string) {
	if strings.Contains(p.notes[n], "["+text+"]") {
		return
	}
	p.notes[n], p.marked[n.Order] = strings.TrimPrefix(p.notes[n]+" ["+text+"]", " "), true
}

func (p *page) hasWords(n *dom.Node) bool { return p.firstWords[n.Order] != nil }

// writer returns the element that holds the first words within n or, without any, its icon.
func (p *page) writer(n *dom.Node) *dom.Node {
	if words := p.firstWords[n.Order]; words != nil {
		return words.Parent
	}
	return cmp.Or(iconIn(n), n)
}

func (p *page) inkOf(n *dom.Node) dom.RGBA {
	if n.Paint.Ink == 0 {
		return p.usualInk
	}
	return n.Paint.Ink
}

func isBlank(text string) bool {
	for i := range len(text) {
		if text[i] > ' ' {
			return text[i] >= 0x80 && strings.TrimSpace(text) == ""
		}
	}
	return true
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isRow(n *dom.Node) bool { return n.Tag == "tr" || n.Tag == "div" && n.Attr("role") == "row" }

func isHeader(n *dom.Node) bool {
	return n.Tag == "th" || n.Attr("role") == "columnheader" || n.Parent.Parent.Tag == "thead"
}

func isLigature(n *dom.Node) bool { return n.Paint.Has(dom.Pictured) && n.Has(dom.Ligature) }

func isField(n *dom.Node) bool { return n.Tag == "input" || n.Tag == "select" || n.Tag == "textarea" }

func isControl(n *dom.Node) bool {
	return n.Tag == "a" || n.Tag == "button" || n.Is(dom.Pointer) && n.Parent != nil && !n.Parent.Is(dom.Pointer) && n.Tag != "label"
}

// within returns n or the nearest of a few ancestors that matches, or nil.
func within(n *dom.Node, matches func(*dom.Node) bool) *dom.Node {
	const reach = 6
	for level := 0; n != nil && level < reach; n, level = n.Parent, level+1 {
		if matches(n) {
			return n
		}
	}
	return nil
}

// varies reports whether the elements do not all have the same look.
func varies[T comparable](nodes []*dom.Node, lookOf func(*dom.Node) T) bool {
	return slices.ContainsFunc(nodes, func(n *dom.Node) bool { return lookOf(n) != lookOf(nodes[0]) })
}
