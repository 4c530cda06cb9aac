package looks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/page/dom"
)

// isChip reports whether n is a few words on a background of their own, within a line.
func (p *page) isChip(n *dom.Node) bool {
	const highest, widest = 40, 240
	if !p.hasWords(n) || n.Box.H > highest {
		return false
	}
	if n.Is(dom.Block) && (n.Tag == "div" || n.Tag == "table") && isInColumn(n) {
		return !n.Is(dom.KeepsSpaces|dom.Editable) && n.Paint.Fill != backdrop(n) && !n.Paint.Has(dom.Hovered)
	}
	if n.Box.W > widest || n.Paint.Fill == backdrop(n) {
		return false
	}
	isFlexItem := n.Tag == "span" && n.Is(dom.Block) &&
		(isCount(p.firstWords[n.Order].Text) || n.Box.W < n.Parent.Box.W || n.Parent.Parent != nil && n.Parent.Parent.IsCell())
	// A link that is drawn as a button has a box, and more than a number.
	isTag := n.Tag == "a" && !isPassing(n) && (!n.Is(dom.Block|dom.InlineBox) || isCount(n.SeenText()) && n.Has("title"))
	return ((n.Is(dom.InlineBox) || n.Paint.Has(dom.Padded) || isFlexItem) && !isControl(n) || isTag) &&
		p.isSmall(n) && !isInlineCode(n) && !n.Is(dom.KeepsSpaces|dom.Editable)
}

// isInColumn reports whether n lies right within a cell that has others beside it.
func isInColumn(n *dom.Node) bool {
	return n.Parent.Tag == "td" && n.Parent.Box.W < n.Parent.Parent.Box.W
}

// isSmall reports whether n's words are in a few nodes. Icons and white space do not count.
func (p *page) isSmall(n *dom.Node) bool {
	const mostWorded, mostNodes = 4, 40
	nodes, count := n.Subtree(), 0
	for _, inner := range nodes[:min(len(nodes), mostNodes)] {
		if p.hasWords(inner) {
			count++
		}
	}
	return count <= mostWorded && len(nodes) <= mostNodes && !holdsField(n)
}

// markChips parts neighbours that have several words, and marks the colours in each place where one of them signals.
func (p *page) markChips(chips []*dom.Node) {
	var colored []chip
	for i, n := range chips {
		c := chip{n, n.SeenText(), fillHue(n.Paint.Fill)}
		if c.color == "" && p.isPale(p.writer(n)) {
			p.note(n, "greyed out")
		}
		if i+1 < len(chips) && n.Tag != "a" && p.isBeside(n, chips[i+1]) && strings.Contains(c.text+chips[i+1].SeenText(), " ") {
			p.part(n)
		}
		if isAvatar := 2*n.Box.W < 3*n.Box.H && !hasDigit(c.text) && utf8.RuneCountInString(c.text) <= 2; !isAvatar && c.color != "" {
			colored = append(colored, c)
		}
	}
	coded := map[chipPlace]bool{}
	for _, c := range colored {
		coded[placeOf(c.Node)] = coded[placeOf(c.Node)] || c.color.signals()
	}
	p.tintChips(slices.DeleteFunc(colored, func(c chip) bool { return !coded[placeOf(c.Node)] }))
}

// partBoxedWords parts like boxes of a few words that stand side by side in a cell and have no background, as outlined badges do.
func (p *page) partBoxedWords(boxes []*dom.Node) {
	const gap = 2
	for i, n := range boxes[:max(0, len(boxes)-1)] {
		next := boxes[i+1]
		if n.Attr("class") == next.Attr("class") && p.isBeside(n, next) && next.Box.X >= n.Box.X+n.Box.W+gap && next.Box.Y == n.Box.Y {
			p.part(n)
		}
	}
}

// isBoxedWords reports whether n is only words in an inline box without a background, right within a cell.
func isBoxedWords(n *dom.Node) bool {
	return n.Tag == "span" && n.Is(dom.InlineBox) && !n.Is(dom.Pointer|dom.Preformatted) && n.Paint.Fill == 0 && n.Parent.IsCell() &&
		len(n.Children) == 1 && n.Children[0].IsText() && !n.IsPartOfWord()
}

// chip is a badge with a colour.
type chip struct {
	*dom.Node
	text  string
	color hue
}

// part puts a dot after a chip.
func (p *page) part(n *dom.Node) {
	if !strings.HasSuffix(p.notes[n], "·") {
		p.notes[n], p.marked[n.Order] = strings.TrimPrefix(p.notes[n]+" ·", " "), true
	}
}

func (p *page) isBeside(n, next *dom.Node) bool {
	return n.Parent == next.Parent && !p.hasWordsBetween(n, next)
}

// sets holds a set of values for each key.
type sets[K, V comparable] map[K]map[V]bool

func (s sets[K, V]) add(key K, value V) {
	if s[key] == nil {
		s[key] = map[V]bool{}
	}
	s[key][value] = true
}

// tintChips marks them all, since one without a mark would pass for grey. Beside a strong colour, its pale shade means something else.
func (p *page) tintChips(chips []chip) {
	shades := sets[string, hue]{} // by class
	for _, c := range chips {
		shades.add(c.FirstClass(), hue(shadeOf(c.Paint.Fill)))
	}
	for i, c := range chips {
		if i+1 < len(chips) && c.Tag != "a" && c.color == chips[i+1].color && p.isBeside(c.Node, chips[i+1].Node) {
			p.part(c.Node) // or they would share a mark
		}
		if shades[c.FirstClass()][c.color] {
			c.color = hue(shadeOf(c.Paint.Fill))
		}
		p.tint(c.Node, Tint{c.color, true})
	}
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// markFigures marks the figures in like boxes of several signal colours, as gauges have. A figure cannot say what its colour does.
// The other boxes of their kind are marked too, or they would pass for grey.
func (p *page) markFigures(filled []*dom.Node) {
	const highest = 40
	kinds, figures := map[string][]*dom.Node{}, map[string][]*dom.Node{}
	for _, n := range filled {
		words := p.firstWords[n.Order]
		if n.Box.H > 2*highest || fillHue(n.Paint.Fill) == "" || isRow(n) || n.IsCell() || p.listings[n] || isControl(n) || words.Parent.Is(dom.KeepsSpaces) {
			continue
		}
		class := n.FirstClass()
		kinds[class] = append(kinds[class], n)
		if n.Box.H <= highest && fillHue(n.Paint.Fill).signals() && isCount(strings.TrimSpace(words.Text)[:1]) {
			figures[class] = append(figures[class], n)
		}
	}
	for class, group := range inPageOrder(figures) {
		if !varies(group, func(n *dom.Node) hue { return fillHue(n.Paint.Fill) }) {
			continue
		}
		for _, n := range kinds[class] {
			if !p.isMarked(n) {
				p.tint(n, Tint{fillHue(n.Paint.Fill), true})
			}
		}
	}
}

// chipPlace is the strip or the table's column that a chip lies in.
type chipPlace struct {
	around *dom.Node
	left   int32
}

func placeOf(chip *dom.Node) chipPlace {
	if cell := within(chip.Parent, (*dom.Node).IsCell); cell != nil && cell.Parent.Parent != nil {
		if cell.Span("colspan") > 1 { // as the bars of a schedule
			return chipPlace{around: tableOf(cell.Parent)}
		}
		return chipPlace{tableOf(cell.Parent), cell.Box.X}
	}
	if chip.Parent.Tag == "li" && chip.Parent.Parent != nil && chip.Parent.Box.W < 2*chip.Box.W { // a list of nothing else
		return chipPlace{around: chip.Parent.Parent}
	}
	return chipPlace{around: chip.Parent}
}

// markTrailingBadge marks words in a box of their own that follow plain text and end its line, as a label after a title does.
func (p *page) markTrailingBadge(n *dom.Node) {
	const white, mostSiblings = 0xffffffff, 12
	siblings := n.Parent.Children
	inLine := n.Parent.Is(dom.Block) || n.Parent.Tag == "td"
	if !inLine || n.Paint.Fill == white || n.Is(dom.Block|dom.Pointer|dom.KeepsSpaces|dom.Editable) || len(siblings) > mostSiblings {
		return
	}
	at := slices.Index(siblings, n)
	isPlain := func(other *dom.Node) bool {
		return other.Is(dom.Seen) && strings.ContainsFunc(other.Text, isAlphanumeric)
	}
	continues := func(other *dom.Node) bool { return p.hasWords(other) && other.Paint.Fill == 0 }
	if at == 0 || !isPlain(siblings[at-1]) || slices.ContainsFunc(siblings[at+1:], continues) || !p.hasWords(n) {
		return
	}
	words := p.firstWords[n.Order]
	if !p.isMarked(words) && !isCount(strings.TrimSpace(words.Text)) && !isInlineCode(n) && !isControl(n) && n.Paint.Fill != backdrop(n) {
		p.tint(n, Tint{cmp.Or(fillHue(n.Paint.Fill), grey), true})
	}
}

// backdrop returns the nearest background around n, or 0.
func backdrop(n *dom.Node) dom.RGBA {
	if around := n.Ancestor(func(a *dom.Node) bool { return a.Paint.Fill != 0 }); around != nil {
		return around.Paint.Fill
	}
	return 0
}

func (p *page) hasWordsBetween(first, second *dom.Node) bool {
	for n := second.PreviousSibling(); n != nil && n != first; n = n.PreviousSibling() {
		if p.hasWords(n) {
			return true
		}
	}
	return false
}

func isCount(text string) bool { return strings.Trim(text, "0123456789") == "" }
