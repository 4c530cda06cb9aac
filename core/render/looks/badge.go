package looks

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
)

// isChip reports whether n is a few words on a background of their own, within a line.
func (p *page) isChip(n *dom.Node) bool {
	const highest, widest, mostNodes = 32, 240, 4
	if !p.hasWords(n) || n.Box.H > highest || n.Box.W > widest {
		return false
	}
	isFlexCount := n.Tag == "span" && n.Is(dom.Block) && isCount(p.firstWords[n.Order].Text)
	return (n.Is(dom.InlineBox) || n.Paint.Has(dom.Padded) || isFlexCount) &&
		len(n.Subtree()) <= mostNodes && !isControl(n) && !isInlineCode(n) && !n.Is(dom.KeepsSpaces|dom.Editable)
}

// markChips parts neighbours that have several words, and marks the colour of those whose text cannot be saying the same:
// a text that also comes in another colour, counts side by side, and a red abbreviation. Those beside them or in their column then get theirs too,
// since one without a mark would pass for grey.
func (p *page) markChips(chips []*dom.Node) {
	texts, hues := make([]string, len(chips)), map[string]map[hue]bool{}
	for i, chip := range chips {
		texts[i] = chip.SeenText()
		if hues[texts[i]] == nil {
			hues[texts[i]] = map[hue]bool{}
		}
		hues[texts[i]][fillHue(chip.Paint.Fill)] = true
	}
	beside := func(i, j int) bool {
		return 0 <= j && j < len(chips) && chips[i].Parent == chips[j].Parent && !p.hasWordsBetween(chips[min(i, j)], chips[max(i, j)])
	}
	coded := map[chipPlace]bool{}
	for i, chip := range chips {
		text, color := texts[i], fillHue(chip.Paint.Fill)
		if color == "" && p.isPale(p.writer(chip)) {
			p.note(chip, "greyed out")
		}
		if beside(i, i+1) && strings.Contains(text+texts[i+1], " ") {
			p.notes[chip], p.marked[chip.Order] = strings.TrimPrefix(p.notes[chip]+" ·", " "), true
		}
		differs := func(j int) bool { return beside(i, j) && isCount(texts[j]) && fillHue(chips[j].Paint.Fill) != color }
		isInitials := 2*chip.Box.W < 3*chip.Box.H // as an avatar has
		switch {
		case !color.signals():
		case isCount(text) && (differs(i-1) || differs(i+1)), !isCount(text) && !isInitials && (len(hues[text]) > 1 || color == red && isAbbreviation(text)):
			coded[placeOf(chip)] = true
		}
	}
	for _, chip := range chips {
		if color := fillHue(chip.Paint.Fill); color.signals() && coded[placeOf(chip)] {
			p.tint(chip, Tint{color, true})
		}
	}
}

// markFigures marks the figures in like boxes of several signal colours, as gauges have. A figure cannot say what its colour does.
func (p *page) markFigures(filled []*dom.Node) {
	const highest = 40
	groups := map[string][]*dom.Node{}
	for _, n := range filled {
		if n.Box.H > highest || !fillHue(n.Paint.Fill).signals() || isRow(n) || n.IsCell() || p.listings[n] || isControl(n) {
			continue
		}
		if words := p.firstWords[n.Order]; isCount(strings.TrimSpace(words.Text)[:1]) && !words.Parent.Is(dom.KeepsSpaces) {
			groups[n.FirstClass()] = append(groups[n.FirstClass()], n)
		}
	}
	for _, group := range groups {
		if !varies(group, func(n *dom.Node) hue { return fillHue(n.Paint.Fill) }) {
			continue
		}
		for _, n := range group {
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
		return chipPlace{tableOf(cell.Parent), cell.Box.X}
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

func isAbbreviation(text string) bool {
	const longest = 4
	return len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsUpper(r) })
}
