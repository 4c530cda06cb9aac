package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

// Tint is the colour of some text, or of what is behind it. The zero value is none.
type Tint struct {
	hue    hue
	behind bool
}

// Tags returns what stands before and after text of that tint.
func (t Tint) Tags() (opening, closing string) {
	switch {
	case t.hue == "":
		return "", ""
	case t.behind:
		return "<mark " + string(t.hue) + ">", "</mark>"
	}
	return "<font " + string(t.hue) + ">", "</font>"
}

// States gives the marks within an element, for where its text is printed as a name, which has none.
func (m *Marks) States(n *dom.Node) string {
	p := m.of(n.Doc)
	if !slices.Contains(p.marked[n.Order+1:n.Order+len(n.Subtree())], true) {
		return ""
	}
	var pictures strings.Builder
	for _, inner := range n.Subtree() {
		isNews := p.hasWords(n) || inner != n && strings.HasPrefix(p.notes[inner], "[bar ") // without words, an icon is its name
		if p.notes[inner] != "" && isNews && !p.hasWords(inner) && !isField(inner) && !isControl(inner) {
			pictures.WriteString(" " + p.notes[inner])
		}
	}
	return p.tintsWithin(n) + pictures.String()
}

// tintsWithin says which parts of an element's text are tinted.
func (p *page) tintsWithin(n *dom.Node) string {
	const longest = 100
	var order []Tint
	var previous Tint
	texts := map[Tint][]string{}
	for _, inner := range n.Subtree() {
		tint := p.tints[inner]
		switch {
		case !inner.IsText() || !inner.Is(dom.Seen):
			continue
		case tint.hue == "":
		case texts[tint] == nil:
			order, texts[tint] = append(order, tint), []string{inner.Text}
		case tint == previous:
			texts[tint] = append(texts[tint], inner.Text)
		default:
			texts[tint] = append(texts[tint], " … ", inner.Text)
		}
		previous = tint
	}
	var states strings.Builder
	for _, tint := range order {
		states.WriteString(" [")
		if tint.behind {
			states.WriteString("on ")
		}
		states.WriteString(string(tint.hue))
		if text := dom.Squash(strings.Join(texts[tint], "")); text != n.SeenText() {
			states.WriteString(" " + quote.String(text, longest))
		}
		states.WriteString("]")
	}
	return states.String()
}

// tint marks the text within n. What is marked as revised needs no more, and in an editor only the lines of a diff do.
func (p *page) tint(n *dom.Node, tint Tint) {
	isDiffLine := p.listings[n] && isDiffHue(n) && n.Parent.IsEditor()
	for _, inner := range n.Subtree() {
		if inner.IsText() && inner.Is(dom.Seen) && !inner.Is(dom.Struck|dom.Inserted) && (isDiffLine || !inner.Parent.Is(dom.Editable)) &&
			!p.hasOtherInk(inner, tint) && !hasOtherFill(inner, n, tint) && !p.isIconButtonIn(inner, n) {
			p.tints[inner], p.marked[inner.Order] = tint, true
		}
	}
}

// isIconButtonIn reports whether a text is in a control without words that lies within outer. The colour of a row would read as that control's state.
func (p *page) isIconButtonIn(text, outer *dom.Node) bool {
	if p.hasWords(text) {
		return false
	}
	control := within(text.Parent, isControl)
	return control != nil && control.Order > outer.Order && !p.hasWords(control)
}

// hasOtherInk reports whether a text is known to be written in another colour than a tint says. That of code and of what CSS draws is not read.
func (p *page) hasOtherInk(text *dom.Node, tint Tint) bool {
	if tint.behind || tint.hue == grey || text.Is(dom.Generated) || text.Parent.Is(dom.KeepsSpaces) || isBlank(text.Text) {
		return false
	}
	return inkHue(p.inkOf(text.Parent)) != tint.hue
}

// hasOtherFill reports whether a text within an element lies on a colour of its own, which hides that of a tint.
func hasOtherFill(text, outer *dom.Node, tint Tint) bool {
	if !tint.behind || text == outer || tint.hue == grey {
		return false
	}
	fill := fillBetween(text.Parent, outer)
	return fill&0xff == 0xff && !strings.HasSuffix(string(tint.hue), string(fillHue(fill)))
}

// markRunningText marks words that are highlighted, or that have a signal's colour amid plain ones.
func (p *page) markRunningText() {
	for _, n := range p.doc.Nodes {
		if n.Paint.Ink|n.Paint.Fill == 0 || n.Is(dom.Block|dom.InlineBox) || n.Paint.Has(dom.Padded) || !p.hasWords(n) {
			continue
		}
		behind, ink := fillHue(n.Paint.Fill), inkHue(n.Paint.Ink)
		if behind != "" && n.Paint.Fill == backdrop(n) {
			behind = ""
		}
		switch {
		case ink != "" && !n.Is(dom.KeepsSpaces) && isPatch(n):
			p.tint(n, Tint{hue: ink})
		case behind == "" && !ink.signals(), n.Tag == "a", n.Is(dom.Pointer) && n.Paint.Has(dom.Hovered):
		case n.Is(dom.KeepsSpaces) && ink != "", isInlineCode(n): // syntax highlighting
		case behind != "":
			p.tint(n, Tint{behind, true})
		case p.isAmidPlainWords(n) && p.hasLetters(n):
			p.tint(n, Tint{hue: ink})
		}
	}
}

// isPatch reports whether all that n holds is a filled square or circle, which is there for its colour. A link's is only the colour of links.
func isPatch(n *dom.Node) bool {
	const patches = "█▉▊▮■◼◾▪●⬤◆ \t\n\u00a0"
	if len(n.Children) != 1 || n.Tag == "a" || n.Parent == nil || n.Paint.Ink == n.Parent.Paint.Ink {
		return false
	}
	return n.Children[0].IsText() && strings.Trim(n.Children[0].Text, patches) == ""
}

// markSquiggle marks words with a wavy line under them, as checkers point out a mistake. An editor has the marks of its text, which must stay as it is.
func (p *page) markSquiggle(n *dom.Node) {
	p.noteSquiggle(cmp.Or(n.Ancestor((*dom.Node).IsEditor), n), n.SeenText())
}

func (p *page) noteSquiggle(bearer *dom.Node, words string) {
	const longestNotes = 400
	if words == "" {
		return
	}
	if len(p.notes[bearer]) >= longestNotes {
		p.note(bearer, "more wavy lines")
		return
	}
	p.note(bearer, "wavy line under "+quoteName(words))
}

func isInlineCode(n *dom.Node) bool {
	isCode := func(e *dom.Node) bool { return e.Tag == "code" || e.Tag == "kbd" || e.Tag == "tt" || e.Tag == "samp" }
	return isCode(n) || n.Paint.Fill == 0 && within(n, isCode) != nil
}

func (p *page) isAmidPlainWords(n *dom.Node) bool {
	const mostSiblings = 20
	siblings := n.Parent.Children[:min(len(n.Parent.Children), mostSiblings)]
	return inkHue(p.inkOf(n.Parent)) == "" &&
		slices.ContainsFunc(siblings, func(s *dom.Node) bool { return s.Is(dom.Seen) && strings.ContainsFunc(s.Text, isAlphanumeric) })
}

// isColoredLine reports whether n is one line of a listing, with a background as a diff gives it.
func (p *page) isColoredLine(n *dom.Node) bool {
	const highest = 200
	if !n.Is(dom.Block) || !p.hasWords(n) || !fillHue(n.Paint.Fill).signals() || n.Box.H > highest || n.Paint.Has(dom.Hovered) && !isDiffHue(n) {
		return false
	}
	if !slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return inner.Is(dom.KeepsSpaces) }) {
		return false
	}
	return n.Tag == "td" || n.Tag == "tr" || touchesTwin(n) || isDiffHue(n) && (n.Parent.IsEditor() || facesOtherSide(n))
}

// facesOtherSide reports whether n is red with a green sibling beside it, or the other way round, as the halves of a diff are.
func facesOtherSide(n *dom.Node) bool {
	const mostSiblings = 5
	return len(n.Parent.Children) <= mostSiblings && slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool {
		return isDiffHue(other) && fillHue(other.Paint.Fill) != fillHue(n.Paint.Fill) && other.Box.Y == n.Box.Y
	})
}

func isDiffHue(n *dom.Node) bool {
	return fillHue(n.Paint.Fill) == red || fillHue(n.Paint.Fill) == green
}

// touchesTwin reports whether an element of n's tag lies right above or below it.
func touchesTwin(n *dom.Node) bool {
	touch := func(above, below *dom.Node) bool { return above.Tag == below.Tag && isStackedOn(below, above) }
	previous := n.PreviousSibling()
	if previous != nil && previous.IsText() {
		previous = previous.PreviousSibling()
	}
	after := n.Doc.Nodes[n.Order+len(n.Subtree()):]
	return previous != nil && touch(previous, n) ||
		slices.ContainsFunc(after[:min(len(after), 2)], func(next *dom.Node) bool { return next.Parent == n.Parent && touch(n, next) })
}

// markLines marks the coloured lines of listings, unless each has the sign that says the same.
func (p *page) markLines(lines []*dom.Node) {
	signed := !slices.ContainsFunc(lines, func(line *dom.Node) bool { return isDiffHue(line) && !hasSign(line) })
	for _, line := range lines {
		if !signed || !isDiffHue(line) {
			p.tint(line, Tint{fillHue(line.Paint.Fill), true})
		}
	}
}

// hasSign reports whether a line starts with + or -, after any numbers. The sign may have a cell of its own.
func hasSign(line *dom.Node) bool {
	text := line.SeenText()
	if before := line.PreviousSibling(); line.Tag == "td" && before != nil {
		if before.IsText() && before.PreviousSibling() != nil {
			before = before.PreviousSibling()
		}
		text = before.SeenText() + text
	}
	text = strings.TrimLeft(text, "0123456789 ")
	if fillHue(line.Paint.Fill) == green {
		return strings.HasPrefix(text, "+")
	}
	return strings.HasPrefix(text, "-") || strings.HasPrefix(text, "−")
}
