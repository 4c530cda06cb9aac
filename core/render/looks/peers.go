package looks

import (
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
)

// markField marks a field that is framed or filled in red, as forms point out a mistake.
func (p *page) markField(n *dom.Node) {
	switch {
	case n.IsButton(), n.InputType() == "color", n.Attr("aria-invalid") == "true":
	case hueOf(n.Paint.Border, paleBorder) == red:
		p.noteState(n, "red border")
	case fillHue(n.Paint.Fill) == red:
		p.noteState(n, "on red")
	case n.ShowsEntry() && n.InputType() != "radio" && hasRedFrame(n):
		p.noteState(n, "red border")
	}
}

// hasRedFrame reports whether a box that fits closely around a field draws a red border for it.
func hasRedFrame(field *dom.Node) bool {
	const slack = 24
	frame := within(field.Parent, func(n *dom.Node) bool { return n.Paint.Border != 0 || n.Box.H > field.Box.H+slack })
	return frame != nil && frame.Box.H <= field.Box.H+slack && inkHue(frame.Paint.Border) == red
}

// markOddFields marks the fields on a signal's colour, where others of the page have none. The focus may colour one.
func (p *page) markOddFields(fields []*dom.Node) {
	fields = slices.DeleteFunc(fields, func(n *dom.Node) bool { return !n.HoldsEntry() || n.IsButton() || n.InputType() == "color" })
	if !slices.ContainsFunc(fields, func(n *dom.Node) bool { return fillHue(n.Paint.Fill) == "" && n.InputType() != "radio" }) {
		return
	}
	resting := map[hue]bool{}
	for _, n := range fields {
		color := fillHue(n.Paint.Fill)
		resting[color] = resting[color] || !n.Is(dom.Focused) && !n.Paint.Has(dom.Hovered)
	}
	for _, n := range fields {
		if color := fillHue(n.Paint.Fill); color.signals() && resting[color] && !p.isMarked(n) && n.Attr("aria-invalid") != "true" {
			p.noteState(n, "on "+string(color))
		}
	}
}

// markBoldLabels marks the fields whose label is bold where others are not, as some forms show what is required.
func (p *page) markBoldLabels(fields []*dom.Node) {
	const fewest = 3
	fields = slices.DeleteFunc(slices.Clone(fields), func(n *dom.Node) bool {
		return !n.HoldsEntry() || n.InputType() == "checkbox" || n.InputType() == "radio" || len(n.Labels()) == 0 || !p.hasWords(n.Labels()[0])
	})
	isBold := func(n *dom.Node) bool { return p.writer(n.Labels()[0]).Paint.Has(dom.Bold) }
	// The weight of a label without a class is not known.
	isPlain := func(n *dom.Node) bool { return !isBold(n) && p.writer(n.Labels()[0]).Has("class") }
	if len(fields) < fewest || !slices.ContainsFunc(fields, isPlain) {
		return
	}
	for _, n := range fields {
		if isBold(n) {
			p.note(n, "bold label")
		}
	}
}

// markPeers marks the plain elements that their paint sets off from their peers, which are the siblings with the same tag.
func (p *page) markPeers(painted []*dom.Node) {
	type place struct {
		parent *dom.Node
		tag    string
	}
	compared := map[place]bool{}
	for _, n := range painted {
		if n.Paint.Has(dom.Bold) {
			p.markBoldItem(n)
		}
		if n.Paint.Has(dom.Faint) {
			p.markFadedItem(n)
		}
		if p.isSpacedMessage(n) {
			p.markNotice(n)
		}
		if !p.mayStandOut(n) {
			continue
		}
		p.markNotice(n)
		if at := (place{n.Parent, n.Tag}); !compared[at] {
			compared[at] = true
			p.comparePeers(p.peersOf(n))
		}
	}
}

// mayStandOut leaves out what has rules of its own: tables, code, editors and headings.
func (p *page) mayStandOut(n *dom.Node) bool {
	const highest = 300
	switch n.Tag {
	case "div", "span", "li", "p", "article", "section", "label", "dd", "ul", "small", "font", "b", "strong":
		isCode := n.Is(dom.Editable) || p.listings[n] || p.writer(n).Is(dom.KeepsSpaces) || within(n, p.isEditor) != nil
		return n.Box.H <= highest && !n.IsCell() && !isRow(n) && !isCode
	}
	return false
}

// isSpacedMessage reports whether n is a block of red words that keeps its spaces, as an error from a server often does, and is no line of code.
func (p *page) isSpacedMessage(n *dom.Node) bool {
	isMessage := n.Is(dom.KeepsSpaces) && n.Is(dom.Block) && (n.Tag == "div" || n.Tag == "p") && len(n.Children) == 1 && inkHue(n.Paint.Ink) == red
	return isMessage && !n.Is(dom.Editable) && !n.IsCell() && !p.listings[n] && within(n, p.isEditor) == nil
}

// isEditor remembers what it has found, since each word of an editor asks.
func (p *page) isEditor(n *dom.Node) bool {
	if len(n.Children) < 2 || !n.Children[0].Is(dom.Absolute) {
		return false
	}
	if _, known := p.editors[n]; !known {
		p.editors[n] = n.HasEditorLines()
	}
	return p.editors[n]
}

func (p *page) peersOf(n *dom.Node) (peers []*dom.Node) {
	for _, other := range n.Parent.Children {
		if other.Tag == n.Tag && p.hasWords(other) {
			peers = append(peers, other)
		}
	}
	return peers
}

// markNotice marks a box that is red or in a pale signal colour, and red words that stand alone. Their text need not say whether it is good news.
func (p *page) markNotice(n *dom.Node) {
	const light, narrowest, highestBar = 180, 150, 60
	fill := fillHue(n.Paint.Fill)
	isPale := brightnessOnWhite(n.Paint.Fill) > light
	isGoodNews := fill == green && n.Box.H <= highestBar && len(n.Children) == 1 && n.Children[0].IsText() // a theme's bars hold more
	switch {
	case n.Is(dom.Pointer) || p.isMarked(p.firstWords[n.Order]):
	case fill != "" && p.markGauge(n.Parent):
	case fill != "" && fill != red && !strings.ContainsFunc(n.SeenText(), unicode.IsLetter): // a figure on a colour is no notice
	case fill.signals() && n.Is(dom.Block) && n.Box.W >= narrowest && (fill == red || isPale || isGoodNews) && fill != fillHue(backdrop(n)):
		if !n.Paint.Has(dom.Hovered) || isDiffHue(n) {
			p.noteState(n, string(fill)+" box")
		}
		if isDiffHue(n) && !slices.ContainsFunc(n.Subtree(), (*dom.Node).IsHeading) {
			p.notices = append(p.notices, n)
		}
	case inkHue(n.Paint.Ink) == red && inkHue(p.usualInk) != red && n.Tag != "label" && p.hasLetters(n) && p.isPlainText(n):
		p.tintOwnWords(n, Tint{hue: red})
	}
}

// markGauge marks a bar that shows only its figure, and reports whether the track is one.
func (p *page) markGauge(track *dom.Node) bool {
	bar := barOf(track)
	if bar == "" || strings.ContainsFunc(track.SeenText(), unicode.IsLetter) {
		return false
	}
	p.note(track, bar)
	return true
}

// framesImage reports whether n is a box that shows around a picture, which is more than an icon.
func framesImage(n *dom.Node) bool {
	const mostNodes = 12
	nodes := n.Subtree()
	return n.Is(dom.Block) && !n.IsCell() && len(nodes) <= mostNodes && slices.ContainsFunc(nodes[1:], func(inner *dom.Node) bool {
		return inner.Tag == "img" && inner.Is(dom.Seen) && inner.Box.H > largestIcon && inner.Box.W < n.Box.W
	})
}

// isPlainText reports whether n is no part of a control, a heading, a table's cell, code or a coloured box.
func (p *page) isPlainText(n *dom.Node) bool {
	return within(n, func(around *dom.Node) bool {
		return around.IsHeading() || around.Tag == "a" || around.Tag == "button" || around.Tag == "code" || fillHue(around.Paint.Fill).signals()
	}) == nil && !n.Parent.IsCell()
}

func (p *page) comparePeers(peers []*dom.Node) {
	if len(peers) < 2 {
		return
	}
	kinds := map[string][]*dom.Node{}
	for _, n := range peers {
		kinds[n.FirstClass()] = append(kinds[n.FirstClass()], n)
	}
	for _, kind := range inPageOrder(kinds) {
		p.markBorders(kind)
	}
	if slices.ContainsFunc(peers, isControl) {
		p.markSpentItems(peers)
		return
	}
	if !p.standsApart(peers[0]) {
		return
	}
	p.markInks(peers)
	if slices.ContainsFunc(peers, holdsOperable) { // its controls have been compared
		return
	}
	members := make([]member, len(peers))
	for i, n := range peers {
		members[i] = member{n, n, n.Classes()}
	}
	p.markSwitchedOn(members)
}

// markSpentItems marks the pale items of a list that lack the hand cursor, which the others have.
func (p *page) markSpentItems(items []*dom.Node) {
	for _, n := range items {
		if n.Tag == "li" && !n.Is(dom.Pointer) && !holdsOperable(n) && p.isPale(n) && !p.isMarked(n) && !saysDisabled(member{control: n, item: n}) {
			p.noteState(n, "greyed out")
		}
	}
}

func holdsOperable(n *dom.Node) bool {
	const mostNodes = 30
	nodes := n.Subtree()
	return len(nodes) > mostNodes || slices.ContainsFunc(nodes, func(inner *dom.Node) bool { return isControl(inner) || isField(inner) })
}

// markBorders marks the coloured borders of like boxes that do not all have the same, as a chosen card or a status bar at the side.
func (p *page) markBorders(peers []*dom.Node) {
	if !varies(peers, func(n *dom.Node) hue { return inkHue(n.Paint.Border) }) {
		return
	}
	for _, n := range peers {
		color := inkHue(n.Paint.Border)
		if color == "" {
			continue
		}
		hasFocus := slices.ContainsFunc(n.Subtree(), isFocused)
		isTemporary := (n.Paint.Has(dom.Hovered) || hasFocus) && slices.ContainsFunc(peers, func(other *dom.Node) bool {
			return other.Attr("class") == n.Attr("class") && inkHue(other.Paint.Border) != color
		})
		isFocusRing := hasFocus && !color.signals()
		if !isTemporary && !isFocusRing && !p.isMarked(n) && !p.saysState(member{control: n, item: n}) {
			p.noteState(n, string(color)+" border")
		}
	}
}

// markBordersInColumn marks like boxes below one another that are no siblings, if their borders have several of a traffic light's colours.
func (p *page) markBordersInColumn(painted []*dom.Node) {
	type column struct {
		left       int32
		tag, class string
	}
	columns := map[column][]*dom.Node{}
	for _, n := range painted {
		if n.Paint.Border != 0 && inkHue(n.Paint.Border).signals() && p.mayStandOut(n) {
			at := column{n.Box.X, n.Tag, n.FirstClass()}
			columns[at] = append(columns[at], n)
		}
	}
	for _, boxes := range inPageOrder(columns) {
		p.markBorders(boxes)
	}
}

func isFocused(n *dom.Node) bool { return n.Is(dom.Focused) && isField(n) }

// markInks marks the words in a signal's colour, among peers that have another.
func (p *page) markInks(peers []*dom.Node) {
	if !varies(peers, func(n *dom.Node) hue { return inkHue(n.Paint.Ink) }) {
		return
	}
	for _, n := range peers {
		ink := inkHue(n.Paint.Ink)
		isSign := !strings.ContainsFunc(n.SeenText(), isAlphanumeric) && n.SeenText() != peers[0].SeenText()
		if ink.signals() && n.Paint.Fill == 0 && !isSign && !n.Is(dom.Pointer) && !p.isMarked(p.firstWords[n.Order]) && p.isPlainText(n) {
			p.tintOwnWords(n, Tint{hue: ink})
		}
	}
}
