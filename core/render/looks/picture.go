package looks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

const (
	smallestIcon, largestIcon = 6, 48
	longestName               = dom.LongestName
)

// What icon sets call the signs for yes and no.
var (
	tickWords  = []string{"check", "checked", "checkmark", "tick"}
	crossWords = []string{"cross", "xmark", "times", "x", "ban"}
	// Those, and the signs that warn.
	verdictWords = slices.Concat(tickWords, crossWords, []string{"exclamation", "warning", "error", "alert"})
)

// markPicture marks an element without words if it is a bar, or an icon that no text speaks for.
func (p *page) markPicture(n *dom.Node) {
	if n.Parent == nil || n.Is(dom.Editable) {
		return
	}
	if bar := barOf(n); bar != "" && within(n, p.isMarked) == nil {
		p.note(n, bar)
		return
	}
	if !isIcon(n) || within(n, p.isMarked) != nil {
		return
	}
	outer := n
	for outer.Parent.Parent != nil && !p.hasWords(outer.Parent) && !outer.IsCell() {
		outer = outer.Parent
	}
	alone := outer.IsCell() || outer.Tag == "dd" || isColumn(outer, n)
	// A page may give the hand cursor only to what is hovered, and a tick must not go with that.
	isHoveredTick := n.Parent.Is(dom.Pointer) && n.Parent.Paint.Has(dom.Hovered) && isNamed(n, tickWords)
	switch operated := n.Is(dom.Pointer) && !isHoveredTick || n.Is(dom.Grip|dom.Listens) || within(n, isOperated) != nil; {
	case strings.TrimSpace(n.Tooltip()) != "" && within(n, isOperated) == nil:
		p.note(n, describeIcon(n))
	case strings.TrimSpace(n.Tooltip()) != "" && outer.Parent.Tag == "a": // its tooltip reads as a part of the link's text
		p.note(n, describeLook(n))
	case alone && tooltipOf(n) != "" && within(n, isOperated) == nil, IsDrawnCheckbox(n) && !holdsField(outer):
		p.note(n, describeIcon(n))
	case operated && (!alone || !isNamed(n, tickWords)) && !p.labelsFigure(outer):
	case alone && !holdsField(outer), !operated && isVerdict(n, outer), p.labelsFigure(outer):
		p.note(n, describeIcon(n))
	}
}

func (p *page) isMarked(n *dom.Node) bool { return p.marked[n.Order] }

func isOperated(n *dom.Node) bool {
	role := n.Attr("role")
	return n.Tag == "a" || n.Tag == "button" || n.Tag == "label" || n.Tag == "summary" ||
		role == "button" || role == "checkbox" || role == "switch" || role == "radio" || role == "option" || isNamedPicture(n)
}

func isNamedPicture(n *dom.Node) bool { return n.Attr("role") == "img" && n.Has("aria-label") }

// holdsField reports whether n has a field, of which an icon would be only the picture.
func holdsField(n *dom.Node) bool {
	const mostNodes = 40
	nodes := n.Subtree()
	return len(nodes) > mostNodes || slices.ContainsFunc(nodes, func(inner *dom.Node) bool {
		return isField(inner) && inner.InputType() != "hidden"
	})
}

func isIcon(n *dom.Node) bool {
	if n.Paint.Has(dom.Pictured) && n.Tag == "td" && min(n.Box.W, n.Box.H) >= smallestIcon || isFloatingIcon(n) || IsDrawnCheckbox(n) {
		return true
	}
	if n.IsCell() && n.Box.W < smallestIcon {
		return false
	}
	if max(n.Box.W, n.Box.H) > largestIcon || max(n.Box.W, n.Box.H) < smallestIcon || min(n.Box.W, n.Box.H) < smallestIcon/2 {
		return false
	}
	switch {
	case n.Tag == "svg":
		return n.Attr(dom.SVGTitle) == "" || n.Attr("role") != "img"
	case n.Tag == "img":
		return isBlank(n.Attr("alt")) && isBlank(n.Tooltip())
	case len(n.Children) == 0 || n.Paint.Has(dom.Pictured) && len(n.Children) == 1 && n.Children[0].IsText() && isBlank(n.Children[0].Text):
		return n.Paint.Has(dom.Pictured) && (n.Box.W >= smallestIcon || !n.Has(dom.Picture)) || isSwatch(n) // a narrower picture is a divider
	}
	return len(n.Children) == 1 && (n.Children[0].IsGlyph() || isSwatch(n) || isLigature(n))
}

// isFloatingIcon reports whether n has a tooltip, and a picture that gives it no size of its own.
func isFloatingIcon(n *dom.Node) bool {
	return n.Paint.Has(dom.Pictured) && n.Box.W == 0 && n.Has("title") && n.Parent.Parent != nil &&
		within(n, func(around *dom.Node) bool { return around.Is(dom.Seen) }) != nil
}

// isSwatch reports whether n is a small, empty dot or patch of colour.
func isSwatch(n *dom.Node) bool {
	const largest = 24
	if n.Paint.Fill == 0 || n.Box.H < smallestIcon || max(n.Box.W, n.Box.H) > largest || len(n.Children) > 1 {
		return false
	}
	if len(n.Children) == 1 && (!n.Children[0].IsText() || !isBlank(n.Children[0].Text)) {
		return false
	}
	if len(n.Children) == 1 && n.Tag == "span" && !n.Is(dom.KeepsSpaces|dom.Editable) && strings.ContainsAny(n.Children[0].Text, "\u00a0\u2002\u2003") {
		return swatchHue(n) != "" // its spaces give it its size
	}
	return n.Box.W == n.Box.H && fillHue(n.Paint.Fill) != ""
}

func swatchHue(n *dom.Node) hue {
	const lightest = 200
	if color := fillHue(n.Paint.Fill); color != "" || brightness(n.Paint.Fill) > lightest || n.Paint.Fill&0xff < 0xff {
		return color
	}
	return grey
}

// markSwatches marks the dots beside text that come in several colours, as those of a status or a legend do.
func (p *page) markSwatches(swatches []*dom.Node) {
	hues := sets[int32, hue]{} // by size
	swatches = slices.DeleteFunc(swatches, func(n *dom.Node) bool {
		return n.Is(dom.Pointer|dom.Grip|dom.Listens|dom.Editable) || within(n, isOperated) != nil || holdsField(n.Parent)
	})
	for _, n := range swatches {
		hues.add(n.Box.W, swatchHue(n))
	}
	for _, n := range swatches {
		if len(hues[n.Box.W]) > 1 && !p.isMarked(n) {
			p.note(n, describeIcon(n))
		}
	}
}

// isStrip reports whether n is an empty, flat box that is no cell, as the filled part of a gauge is.
func isStrip(n *dom.Node) bool {
	const highest = 32
	isEmpty := len(n.Children) == 0 || len(n.Children) == 1 && n.Children[0].IsText() && isBlank(n.Children[0].Text)
	return n.Tag == "div" && isEmpty && n.Box.W > 1 && n.Box.H >= smallestIcon && n.Box.H <= highest && !n.IsCell()
}

func signalOf(n *dom.Node) hue { return cmp.Or(inkHue(n.Paint.Ink), fillHue(n.Paint.Fill)) }

// markStatusIcons marks the icons and strips beside the text of cells, if they come in several of a traffic light's colours, or a strip is red.
// Their like in the same column are then marked too, whatever their colour.
func (p *page) markStatusIcons(icons, signs []*dom.Node) {
	isOther := func(n *dom.Node) bool {
		return !isIcon(n) && !isStrip(n) || within(n, isOperated) != nil || within(n, (*dom.Node).IsCell) == nil
	}
	isRedStrip := func(n *dom.Node) bool { return isStrip(n) && fillHue(n.Paint.Fill) == red }
	if icons = slices.DeleteFunc(icons, isOther); !varies(icons, signalOf) && !slices.ContainsFunc(icons, isRedStrip) {
		return
	}
	places := sets[int32, string]{}
	for _, n := range icons {
		places.add(n.Box.X, n.FirstClass())
	}
	for _, n := range slices.Concat(icons, signs) {
		if places[n.Box.X][n.FirstClass()] && !isOther(n) && within(n, p.isMarked) == nil {
			p.note(n, describeIcon(n))
		}
	}
}

// isColumn reports whether an icon has a column to itself, in a row that is laid out without a table.
func isColumn(outer, icon *dom.Node) bool {
	const highestRow = 80
	row := outer.Parent
	return outer != icon && outer.Is(dom.Block) && row.Box.H <= highestRow && outer.Box.X > row.Box.X+largestIcon &&
		outer.Box.W >= max(3*icon.Box.W, largestIcon) && touchesTwin(row)
}

var figure = regexp.MustCompile(`^\s*(\d+|[-+−]\d+([.,]\d+)*|[-+−]?\d+([.,]\d+)?\s?%)\s*$`)

// labelsFigure reports whether an icon stands before a bare count, change or percentage, and so is all that says what is counted, or which way it goes.
func (p *page) labelsFigure(outer *dom.Node) bool {
	const reach = 5
	if outer.IsCell() || outer.Box.W > largestIcon {
		return false
	}
	after := outer.Doc.Nodes[outer.Order+len(outer.Subtree()):]
	for _, n := range after[:min(len(after), reach)] {
		if !outer.Parent.Contains(n) || !n.IsText() && !p.hasWords(n) {
			return false
		}
		if p.firstWords[n.Order] == n {
			return figure.MatchString(n.Text) && !strings.ContainsFunc(p.firstWords[outer.Parent.Order].Text, unicode.IsLetter) &&
				!outer.Parent.Has("aria-label") && !outer.Parent.Has("title")
		}
	}
	return false
}

// isVerdict reports whether an icon beside text is a tick or a cross, which can turn that text into its opposite, or the dots that say there is more.
func isVerdict(icon, outer *dom.Node) bool {
	saysMore := isNamed(icon, []string{"ellipsis", "ellipses"})
	mayClose := icon.Is(dom.Absolute) && icon.Box.X > outer.Parent.Box.X // a list's bullet stands before its item
	return (isNamed(icon, tickWords) || saysMore || isNamed(icon, crossWords) && !mayClose) && !holdsField(outer.Parent)
}

// isNamed reports whether one of the names of an icon has one of the words. Utility classes, as "translate-x-1" or "fa-2x", do not count.
func isNamed(n *dom.Node, words []string) bool {
	for name := range strings.FieldsSeq(iconName(n) + " " + n.Attr(dom.Picture)) {
		if name == n.Attr(dom.Data) || name == n.Parent.Attr(dom.Data) { // there a colon follows the name of the set, and a size may end it
			name = strings.TrimRight(strings.TrimSuffix(name[strings.IndexByte(name, ':')+1:], "px"), "0123456789")
		}
		isWanted := func(word string) bool { return slices.Contains(words, word) }
		if !strings.ContainsAny(name, "0123456789:") && slices.ContainsFunc(dom.NameWords(name), isWanted) {
			return true
		}
	}
	return false
}

// iconName returns what the markup calls an icon.
func iconName(n *dom.Node) string {
	if IsDrawnCheckbox(n) {
		return n.Attr(dom.Picture)
	}
	return cmp.Or(n.IconName(), n.Attr(dom.Picture))
}

// AfterIcon puts the mark for an icon of that name, which may be empty, before a note that does not start with one.
func AfterIcon(name, note string) string {
	if strings.HasPrefix(note, "["+iconCalled("")) {
		return note
	}
	return "[" + iconCalled(name) + "] " + note
}

func iconCalled(name string) string {
	if name == "" {
		return "icon"
	}
	return "icon " + quoteName(name)
}

// quoteName changes the quotes within a name, since an extract would escape their escapes.
func quoteName(name string) string {
	return quote.String(strings.ReplaceAll(name, `"`, "'"), longestName)
}

func tooltipOf(icon *dom.Node) string {
	title := cmp.Or(icon.Attr("aria-label"), icon.Tooltip(), icon.Attr(dom.SVGTitle))
	if icon.Parent.Tag == "tr" {
		return title
	}
	return cmp.Or(title, icon.Parent.Attr("aria-label"), icon.Parent.Tooltip())
}

func describeIcon(n *dom.Node) string {
	if title := tooltipOf(n); title != "" {
		return iconCalled(title) + wording.When(isSwatch(n) && swatchHue(n) != "", " "+string(swatchHue(n)))
	}
	return describeLook(n)
}

// describeLook is describeIcon without regard to a tooltip.
func describeLook(n *dom.Node) string {
	text := iconCalled(dom.ShortName(iconName(n)))
	if iconName(n) == "" && n.Attr(dom.Shape) != "" {
		text = "shape " + n.Attr(dom.Shape)
	}
	if color := cmp.Or(inkHue(n.Paint.Ink), swatchHue(n)); color.signals() || color != "" && !n.Is(dom.Pointer) {
		text += " " + string(color)
	}
	return text
}
