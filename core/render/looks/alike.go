package looks

import (
	"regexp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// What style sheets by custom call the states that they draw.
var (
	currentWords  = []string{"active", "selected", "current", "on"}
	currentColors = []string{"text-current", "fill-current", "stroke-current", "border-current", "bg-current"} // these mean currentColor
	disabledWords = []string{"disabled"}
)

// member is one of several controls in like places, as the tabs of a bar or the items of a menu.
type member struct {
	control *dom.Node
	item    *dom.Node // the outermost element that is there only for the control
	classes string    // from the control up to the item
}

func (m member) node() *dom.Node { return m.control }

// look is what a person tells members apart by.
type look struct {
	ink, fill, border dom.RGBA
	traits            dom.Traits
}

// markLookAlikes marks the controls that are drawn unlike those beside them.
func (p *page) markLookAlikes(controls []*dom.Node) {
	type place struct {
		parent    *dom.Node
		item, tag string
		worded    bool
	}
	groups := map[place][]member{}
	for _, control := range controls {
		if before := control.PreviousSibling(); before != nil && strings.ContainsFunc(before.Text, isAlphanumeric) && p.mayBeInSentence(control) {
			continue // a part of a sentence
		}
		if inner := within(p.writer(control), isControl); inner != nil && inner != control && p.memberOf(inner).item.Contains(control) {
			continue // it only wraps another
		}
		m := p.memberOf(control)
		if (control.Paint.Has(dom.Inert) || namesState(m.classes, disabledWords)) && p.isGrey(m) && !saysDisabled(m) {
			p.noteState(control, "greyed out")
		}
		if m.item.Parent != nil && len(m.item.Parent.Children) > 1 {
			at := place{m.item.Parent, m.item.Tag, control.Tag, p.hasWords(control)}
			groups[at] = append(groups[at], m)
		}
	}
	for _, group := range inOrderOf(groups, member.node) {
		if len(group) > 1 {
			p.markTicked(group)
			p.markSwitchedOn(group)
			if !p.markSegments(group) {
				p.markOddOne(group)
			}
			p.markFadedMembers(group)
		}
	}
}

func (p *page) memberOf(control *dom.Node) member {
	const mostWrappers = 2
	m := member{control, control, control.Classes()}
	for range mostWrappers {
		around := m.item.Parent
		if around == nil || around.Tag == "td" || m.item.Tag == "li" || !p.wraps(around, m.item) {
			break
		}
		m.item = around
		if class := around.Classes(); class != "" {
			m.classes += " " + class
		}
	}
	return m
}

// wraps reports whether around has no words but those of inner or, if that has none, no other element. A list's item may have a list of its own too.
func (p *page) wraps(around, inner *dom.Node) bool {
	const mostChildren = 7
	return len(around.Children) <= mostChildren && !slices.ContainsFunc(around.Children, func(other *dom.Node) bool {
		isSublist := around.Tag == "li" && other.Tag == "ul" && other.Order > inner.Order
		return other != inner && !isSublist && (p.hasWords(other) || !p.hasWords(inner) && !other.IsText())
	})
}

// namesState reports whether a class is or ends with one of the words. A variant, as "active:underline" or "not-active", does not count.
func namesState(classes string, words []string) bool {
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(classes, word[1:]) }) {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		parts := dom.NameWords(class)
		negated := slices.Contains(parts, "not") || slices.Contains(parts, "no") || slices.Contains(parts, "non")
		isUtility := strings.Contains(class, ":") || slices.Contains(currentColors, class)
		if len(parts) > 0 && endsWithState(parts[len(parts)-1], words) && !negated && !isUtility {
			return true
		}
	}
	return false
}

// otherSense matches the start of a word that is not the state it ends with, as "inactive" or "concurrent".
var otherSense = regexp.MustCompile(`^.{0,2}$|(in|un|de|re|no|non|not|con|pro|inter)$`)

// endsWithState reports whether a part of a class is one of the words, or has a long one run onto its end, as "menuactive".
func endsWithState(part string, words []string) bool {
	const shortest = 6
	return slices.ContainsFunc(words, func(word string) bool {
		start, ends := strings.CutSuffix(part, word)
		return ends && (start == "" || len(word) >= shortest && !otherSense.MatchString(start))
	})
}

func saysDisabled(m member) bool {
	return m.control.Is(dom.Disabled) || m.control.Attr("aria-disabled") == "true" || m.item.Attr("aria-disabled") == "true"
}

// saysState reports whether ARIA or a checked box tells a member's state, which then needs no guess.
func (p *page) saysState(m member) bool {
	for n := p.writer(m.control); n != m.item.Parent; n = n.Parent {
		isUnused := n.Tag == "button" && !n.Has("role") && n.Attr("aria-selected") == "false" // a library sets it on all its buttons
		if slices.ContainsFunc(n.Attrs, isState) && !n.IsOneOfOpenTabs() && !isUnused {
			return true
		}
	}
	const mostNodes = 12
	nodes := m.item.Subtree()
	return slices.ContainsFunc(nodes[:min(len(nodes), mostNodes)], func(n *dom.Node) bool { return n.Is(dom.Checked) })
}

func isState(a dom.Attr) bool {
	switch a.Name {
	case "aria-current", "aria-selected", "aria-pressed", "aria-checked":
		return true
	}
	return a.Name == "role" && a.Value == "option" || a.Name == "aria-expanded" && a.Value == "true"
}

func (p *page) isGrey(m member) bool {
	return p.lookOf(m).traits&dom.Faint != 0 || p.hasGreyWords(p.writer(m.control))
}

// titleWriter is writer, but passes over a number before the words, which may be a badge with a look of its own.
func (p *page) titleWriter(n *dom.Node) *dom.Node {
	const reach = 12
	if first := p.firstWords[n.Order]; first != nil && isCount(strings.TrimSpace(first.Text)) {
		for _, next := range p.doc.Nodes[first.Order+1 : min(first.Order+reach, len(p.doc.Nodes))] {
			if next.IsText() && p.hasWords(next) && n.Contains(next) {
				return next.Parent
			}
		}
	}
	return p.writer(n)
}

func (p *page) lookOf(m member) look {
	words := p.titleWriter(m.control)
	traits := words.Paint.Traits&dom.Bold | (m.control.Paint.Traits|m.item.Paint.Traits)&(dom.Faint|dom.Edged)
	return look{p.inkOf(words), fillBetween(words, m.item), m.item.Paint.Border, traits}
}

// markTicked marks the members that have a tick for a background, unless the others have icons too.
func (p *page) markTicked(group []member) {
	var ticked []member
	plain := 0
	for _, m := range group {
		switch first := m.control.Subtree()[min(1, len(m.control.Children))]; {
		case first.RepeatsCaption() && first.Is(dom.Seen) && isNamed(first, tickWords):
			p.note(m.control, "tick")
		case m.control.Paint.Has(dom.Pictured) && isNamed(m.control, tickWords), m.item.Paint.Has(dom.Pictured) && isNamed(m.item, tickWords):
			ticked = append(ticked, m)
		case !m.control.Paint.Has(dom.Pictured) && !m.item.Paint.Has(dom.Pictured):
			plain++
		}
	}
	for _, m := range ticked {
		if 2*plain >= len(group)-len(ticked) {
			p.note(m.control, "tick")
		}
	}
}

// markOddOne marks the member that its look sets apart. The pointer and the focus change a look too, but not a class.
func (p *page) markOddOne(group []member) {
	odd := oddByClass(group)
	if odd == (member{}) {
		odd = p.oddByLook(group)
	}
	if odd == (member{}) || !p.hasWords(odd.control) || !p.standsApart(odd.item) {
		return
	}
	if slices.ContainsFunc(group, p.saysState) || p.isMarked(odd.control) || saysDisabled(odd) {
		return
	}
	hasSublist := slices.ContainsFunc(odd.item.Children, func(n *dom.Node) bool { return n.Tag == "ul" && n.Is(dom.Seen) })
	if odd == group[0] && !hasSublist && 5*odd.item.Box.H > 6*group[1].item.Box.H { // the title of the list
		return
	}
	others := slices.DeleteFunc(slices.Clone(group), func(m member) bool { return m == odd || isTouched(m) && len(group) > 2 })
	own := p.lookOf(odd)
	if len(others) == 0 || slices.ContainsFunc(others, func(m member) bool { return p.lookOf(m) == own }) {
		return
	}
	usual := p.lookOf(others[0])
	switch {
	case slices.ContainsFunc(others, func(m member) bool { return saysDisabled(m) || p.isDimmed(m.control) }): // it is merely enabled
	case !slices.ContainsFunc(others, func(m member) bool { return p.hasLetters(m.control) }): // as a title between two arrows
	case !strings.ContainsFunc(odd.control.SeenText(), isAlphanumeric): // an arrow is drawn otherwise than the numbers of a pager
	case p.tints[p.firstWords[odd.control.Order]].hue != "", slices.ContainsFunc(others, func(m member) bool { return p.lookOf(m) != usual }):
	case p.tints[p.firstWords[others[0].control.Order]].hue != "": // it is the plain one
	case p.isGrey(odd) && !p.isGrey(others[0]) && own.fill == usual.fill:
		p.note(odd.control, "greyed out")
	case fillHue(own.fill) == red: // as a button that deletes
		p.note(odd.control, "on red")
	case fillHue(usual.fill) == red && fillHue(own.fill) != "": // colours sort them into kinds
		p.note(odd.control, "on "+string(fillHue(own.fill)))
	case inkHue(own.ink) == red && own.fill == usual.fill:
		p.tint(odd.control, Tint{hue: red})
	default:
		p.note(odd.control, "highlighted")
	}
}

// markFadedMembers marks those that are half transparent among others that are not, as the series that a legend has switched off.
func (p *page) markFadedMembers(group []member) {
	isFaint := func(m member) bool { return p.lookOf(m).traits&dom.Faint != 0 }
	if !p.hasWords(group[0].control) || slices.ContainsFunc(group, func(m member) bool { return p.isMarked(m.control) || p.saysState(m) }) {
		return
	}
	plain := slices.IndexFunc(group, func(m member) bool { return !isFaint(m) })
	if plain < 0 {
		return
	}
	for _, m := range group {
		isByPointer := isTouched(group[plain]) && m.classes == group[plain].classes
		if isFaint(m) && !isByPointer && saysDisabled(m) == saysDisabled(group[plain]) {
			p.noteState(m.control, "faded")
		}
	}
}

func (p *page) isDimmed(n *dom.Node) bool {
	return p.states[n] == "[greyed out]" || p.states[n] == "[faded]"
}

// oddByClass returns the only member of several whose classes differ, unless a class names the current one.
func oddByClass(group []member) member {
	if slices.ContainsFunc(group, func(m member) bool { return namesState(m.classes, currentWords) }) {
		return member{}
	}
	return onlyOdd(group, func(m member) string { return m.classes })
}

// oddByLook returns the only one of several members with the same classes that is drawn otherwise, unless the pointer or the focus may be why.
func (p *page) oddByLook(group []member) member {
	if slices.ContainsFunc(group, func(m member) bool { return m.classes != group[0].classes || !m.item.Is(dom.Block|dom.InlineBox) }) {
		return member{}
	}
	steady := slices.DeleteFunc(slices.Clone(group), func(m member) bool { return isTouched(m) && !p.writer(m.control).Paint.Has(dom.OwnInk) })
	return onlyOdd(steady, func(m member) look {
		if isTouched(m) {
			own := p.lookOf(group[slices.IndexFunc(group, func(other member) bool { return other != m })])
			own.ink = p.lookOf(m).ink
			return own
		}
		return p.lookOf(m)
	})
}

// onlyOdd returns the one of three or more whose key differs from that of all the others, or the zero value.
func onlyOdd[T any, K comparable](all []T, keyOf func(T) K) (odd T) {
	if len(all) < 3 {
		return odd
	}
	usual := keyOf(all[0])
	if usual != keyOf(all[1]) {
		usual = keyOf(all[2])
	}
	differs := func(one T) bool { return keyOf(one) != usual }
	at := slices.IndexFunc(all, differs)
	if at < 0 || slices.ContainsFunc(all[at+1:], differs) {
		return odd
	}
	return all[at]
}

func isTouched(m member) bool { return m.item.Paint.Has(dom.Hovered) || m.control.Is(dom.Focused) }

// standsApart reports whether an item is no part of a sentence.
func (p *page) standsApart(item *dom.Node) bool {
	isWritten := func(other *dom.Node) bool { return strings.ContainsFunc(other.Text, isAlphanumeric) }
	return !p.mayBeInSentence(item) || !slices.ContainsFunc(item.Parent.Children, isWritten)
}

// mayBeInSentence reports whether n has words, and is not drawn as a button.
func (p *page) mayBeInSentence(n *dom.Node) bool {
	return p.hasLetters(n) && (n.Tag != "button" || n.Paint.Fill == 0)
}

// hasLetters reports whether n begins with words or numbers, and not with a mere sign.
func (p *page) hasLetters(n *dom.Node) bool {
	return p.hasWords(n) && strings.ContainsFunc(p.firstWords[n.Order].Text, isAlphanumeric)
}
