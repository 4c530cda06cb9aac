package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// markColoredSigns marks the small boxes without words that are in a signal's colour: a badge that holds only an icon, and a bar or a tile to press.
func (p *page) markColoredSigns(signs []*dom.Node) {
	const highestBar = 200
	signalling := map[string]bool{} // by class: beside those, blue and purple are a code too
	for _, n := range signs {
		if fillHue(n.Paint.Fill).signals() && n.FirstClass() != "" {
			signalling[n.FirstClass()] = true
		}
	}
	for _, n := range signs {
		color := fillHue(n.Paint.Fill)
		if !color.signals() && (color == "" || n.Tag != "a" && !n.Is(dom.Listens) || !signalling[n.FirstClass()]) {
			continue
		}
		if n.Box.W > largestIcon || n.Box.H > highestBar || n.Box.W == 0 || n.IsCell() || n.Is(dom.Editable|dom.Grip) || holdsField(n) {
			continue
		}
		control := within(n, func(around *dom.Node) bool { return isOperated(around) || around.Is(dom.Listens) })
		if control != nil && p.hasWords(control) && control.Tag == "a" || control != nil && control.Box.W > 2*largestIcon {
			control = nil // the sign is only a part of it
		}
		bearer := cmp.Or(control, n)
		isButton := control != nil && (control.Tag != "a" && isOperated(control) || control.Has("aria-label") && hasPicture(n))
		if isButton || slices.ContainsFunc(bearer.Subtree(), p.isMarked) {
			continue
		}
		switch icon, marked := iconIn(n), within(bearer, p.isMarked); {
		case marked != nil && !p.hasWords(marked): // as a part of a bar
		case icon != nil && icon != n:
			p.noteState(bearer, iconCalled(cmp.Or(n.Attr("aria-label"), n.Tooltip(), tooltipOf(icon)))+" "+string(color))
		case icon == nil && control != nil && (!control.Has(dom.Color) || control.Has("aria-label") || control.Has("title")):
			p.noteState(bearer, "on "+string(color))
		}
	}
}

// markColorCodedControls marks the coloured signs that are all that tells what a control is: it has no name, or only a count.
func (p *page) markColorCodedControls(signs []*dom.Node) {
	for _, n := range signs {
		control := within(n.Parent, isControl)
		switch {
		case control == nil || signalOf(n) == "" || p.isMarked(n) || holdsField(control):
		case p.hasWords(control):
			if fill := fillHue(n.Paint.Fill); fill != "" && len(n.Children) == 0 && n.Box.W <= largestIcon && isCount(control.SeenText()) {
				p.note(control, "icon "+string(fill))
			}
		case !signalOf(n).signals() || n.Paint.Has(dom.Hovered) && n.Paint.Fill == 0: // the pointer may colour an icon
		case isIcon(n) && isNameless(control, n) && within(n, p.isMarked) == nil && !slices.ContainsFunc(control.Subtree(), p.isMarked):
			p.markLook(n)
		}
	}
}

// markCounters adds the tooltip to controls that show only an icon and a number.
func (p *page) markCounters(controls []*dom.Node) {
	for _, control := range controls {
		title := strings.TrimSpace(control.Tooltip())
		if title != "" && !control.Has("aria-label") && isCount(control.SeenText()) && hasPicture(control) && !strings.Contains(title, control.SeenText()) {
			p.noteState(control, iconCalled(title))
		}
	}
}

// markSignsInControls marks the icons that say what a control's words do not: a coloured tick, cross or warning, any coloured icon in the title of a section,
// and the order that a button sorts in.
func (p *page) markSignsInControls(signs []*dom.Node) {
	for _, n := range signs {
		if within(n, p.isMarked) != nil || !isIcon(n) {
			continue
		}
		control := within(n, func(around *dom.Node) bool {
			return !isNamedPicture(around) && (isOperated(around) || around.Attr("role") == "tab")
		})
		if picture := within(n, isNamedPicture); picture != nil && (control == nil || p.hasWords(control)) {
			p.markNamedWarning(picture, n)
			continue
		}
		if control == nil || control == n {
			continue
		}
		if !p.hasWords(control) {
			if isNamed(n, []string{"sort"}) && slices.ContainsFunc(dom.NameWords(iconName(n)), isDirection) && within(n, (*dom.Node).IsCell) == nil {
				p.markLook(n)
			}
			continue
		}
		color := inkHue(n.Paint.Ink)
		if color.signals() && color != inkHue(p.inkOf(p.writer(control))) && (control.Tag == "summary" || isNamed(n, verdictWords)) {
			p.note(n, describeLook(n))
		}
	}
}

// markNamedWarning adds its colour to a tick, a cross or a warning that the page names.
func (p *page) markNamedWarning(picture, icon *dom.Node) {
	name, color := picture.Attr("aria-label"), inkHue(icon.Paint.Ink)
	isVerdict := isNamed(icon, verdictWords) || slices.ContainsFunc(dom.NameWords(name), func(word string) bool { return slices.Contains(verdictWords, word) })
	if isVerdict && color.signals() && !picture.Is(dom.Listens) {
		p.note(picture, iconCalled(name)+" "+string(color))
		for n := picture; n.Attr("role") == "img"; n = n.Parent {
			p.explained[n] = true
		}
	}
}

// markRedTitles marks the red title of a section that folds, which tells of an error within.
func (p *page) markRedTitles(controls []*dom.Node) {
	for _, control := range controls {
		if words := p.writer(control); control.Has("aria-expanded") && !isPassing(words) && inkHue(words.Paint.Ink) == red && inkHue(p.usualInk) != red {
			p.tint(words, Tint{hue: red})
		}
	}
}

// markSegments marks the buttons that are filled, in a bar of buttons that touch, share a track, or are many of two sorts.
// It reports whether the group is such a bar.
func (p *page) markSegments(group []member) bool {
	const touching, onTrack, trackPadding, light, fewestApart = 4, 8, 16, 200, 5
	widestGap, first := int32(touching), group[0].item
	if first.Parent.Paint.Fill != 0 && first.Parent.Box.H <= first.Box.H+trackPadding && brightness(first.Parent.Paint.Fill) > light {
		widestGap = onTrack
	}
	if slices.ContainsFunc(first.Parent.Children, func(other *dom.Node) bool { return other.Tag == "a" && other.Paint.Fill != 0 }) {
		return false // among links that are drawn as buttons, they are actions
	}
	classes := map[string]bool{}
	for _, m := range group {
		classes[m.classes] = true
	}
	isSetOfSwitches := len(group) >= fewestApart && len(classes) == 2
	for i, m := range group {
		apart := i > 0 && !isSetOfSwitches &&
			(m.item.Box.Y != group[0].item.Box.Y || m.item.Box.X > group[i-1].item.Box.X+group[i-1].item.Box.W+widestGap)
		if m.control.Tag != "button" || apart || saysDisabled(m) || p.saysState(m) || namesState(m.classes, currentWords) {
			return false
		}
	}
	var filled []member
	plain := map[string]bool{} // by classes, which the pointer does not change
	for _, m := range group {
		if isFilled(m) {
			filled = append(filled, m)
		} else {
			plain[m.classes] = true
		}
	}
	filled = slices.DeleteFunc(filled, func(m member) bool { return plain[m.classes] })
	if len(filled) == 0 || len(plain) == 0 || slices.ContainsFunc(filled, func(m member) bool { return fillHue(m.control.Paint.Fill) == red }) {
		return false
	}
	for _, m := range filled {
		p.noteState(m.control, "highlighted")
	}
	return true
}

// isFilled reports whether a button is solid, or white on a grey track.
func isFilled(m member) bool {
	const solid, white, raised = 80, 252, 6
	if m.control.Paint.Fill&0xff < 0xff {
		return false
	}
	own, behind := brightness(m.control.Paint.Fill), brightnessOnWhite(backdrop(m.control))
	return max(own-behind, behind-own) >= solid || own >= white && own-behind >= raised
}

// isLetterSign reports whether n is a sign for help or a warning that is made of a character, and has a tooltip.
func isLetterSign(n *dom.Node) bool {
	if len(n.Attrs) == 0 || max(n.Box.W, n.Box.H) > largestIcon || isBlank(n.Tooltip()) || isControl(n) || n.Is(dom.Listens) {
		return false
	}
	return slices.Contains([]string{"i", "?", "!", "*", "ⓘ", "ℹ", "⚠"}, strings.Trim(n.SeenText(), "()[]\ufe0f"))
}
