package looks

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

func (p *page) noteState(control *dom.Node, state string) {
	p.note(control, state)
	p.states[control] = "[" + state + "]"
}

// markFolds marks the controls that draw an arrow, and whose class or whose wrapper's says which way that points.
// A plain wrapper may say so in ARIA too.
func (p *page) markFolds(controls []*dom.Node) {
	for _, control := range controls {
		if control.Has("aria-expanded") || control.Tag == "summary" || p.states[control.Parent] != "" {
			continue
		}
		if state := p.foldOf(control); state != "" {
			p.noteState(control, state)
		}
	}
}

// foldOf looks at the control, and at the wrappers whose first words are the control's.
func (p *page) foldOf(control *dom.Node) string {
	const mostWrappers = 2
	for n, level := control, 0; n != nil && level <= mostWrappers; n, level = n.Parent, level+1 {
		if n != control && (!p.hasWords(control) || p.firstWords[n.Order] != p.firstWords[control.Order]) {
			break
		}
		if said := n.Attr("aria-expanded"); said != "" && !n.Has("role") {
			return wording.Either(said == "true", "expanded", "collapsed")
		}
		for class := range strings.FieldsSeq(n.Attr("class")) {
			if (class == "collapsed" || class == "expanded") && hasPicture(control) {
				return class
			}
		}
	}
	return ""
}

// iconIn returns the first icon within a control, or nil.
func iconIn(control *dom.Node) *dom.Node {
	const reach = 6
	nodes := control.Subtree()
	for _, n := range nodes[:min(len(nodes), reach)] {
		if n.IsGlyph() && n.Is(dom.Seen) {
			return n.Parent
		}
		if n.Paint.Has(dom.Pictured) || n.Tag == "svg" && n.Is(dom.Seen) {
			return n
		}
	}
	return nil
}

func hasPicture(control *dom.Node) bool { return iconIn(control) != nil }

// markBoxes marks the checkboxes that are tucked away, and whose label draws the other state. Some pages never set the real one.
func (p *page) markBoxes(boxes []*dom.Node) {
	const legible = 60
	for _, box := range boxes {
		if icon := contraryIcon(box); icon != nil && icon == iconIn(box.Labels()[0]) && p.contrast(icon) >= legible {
			p.noteState(box, wording.Either(box.Is(dom.Checked), "but drawn empty", "but drawn ticked"))
		}
	}
}

// contraryIcon returns the icon of a tucked-away checkbox's label if it is named for the other state, or nil. It may not show.
func contraryIcon(box *dom.Node) *dom.Node {
	if box.InputType() != "checkbox" || box.Is(dom.Seen) && box.Box.W > 2 || len(box.Labels()) == 0 {
		return nil
	}
	for _, n := range box.Labels()[0].Subtree() {
		if n.Tag != "i" || n.Is(dom.Unrendered) {
			continue
		}
		empty := isNamed(n, []string{"unchecked"})
		if box.Is(dom.Checked) && empty || !box.Is(dom.Checked) && !empty && isNamed(n, tickWords) {
			return n
		}
	}
	return nil
}

// MayBeDrawnOtherwise reports, from a narrowed read, whether IsDrawnOtherwise is worth a read of the page.
func MayBeDrawnOtherwise(box *dom.Node) bool { return contraryIcon(box) != nil }

// IsDrawnOtherwise reports whether a checkbox's label draws the other state than the real box has.
func IsDrawnOtherwise(box *dom.Node) bool {
	return strings.HasPrefix(new(Marks).State(box), "[but drawn")
}

// markFadedItems marks the items of a list that are half transparent, where others are not.
func (p *page) markFadedItems(items []*dom.Node) {
	hasPlain := map[*dom.Node]bool{}
	for _, item := range items {
		if _, known := hasPlain[item.Parent]; !known {
			hasPlain[item.Parent] = slices.ContainsFunc(item.Parent.Children, func(other *dom.Node) bool {
				return other.Tag == "li" && p.hasWords(other) && !other.Paint.Has(dom.Faint)
			})
		}
		if hasPlain[item.Parent] && !slices.ContainsFunc(item.Subtree(), p.isMarked) && item.Attr("aria-disabled") != "true" {
			p.note(item, "faded")
		}
	}
}

// markChosenItems marks the items of a list that have a background, and a class that calls them selected.
func (p *page) markChosenItems(items []*dom.Node) {
	for _, item := range items {
		isSaid := p.saysState(member{control: item, item: item}) || slices.ContainsFunc(item.Subtree(), func(n *dom.Node) bool { return p.states[n] != "" })
		if !isSaid && namesState(item.Attr("class"), []string{"selected"}) {
			p.noteState(item, "highlighted")
		}
	}
}

// markSwitchedOn marks the controls that a class calls active, and that are drawn unlike all those beside them that it does not.
func (p *page) markSwitchedOn(group []member) {
	isOn := func(m member) bool { return namesState(m.classes, currentWords) }
	if !slices.ContainsFunc(group, isOn) || slices.ContainsFunc(group, p.saysState) || !p.standsApart(group[0].item) {
		return
	}
	if p.callsEnabledActive(group) {
		isOn = func(m member) bool { return namesState(m.classes, selectedWords) }
	}
	off := map[look]bool{}
	for _, m := range group {
		if !isOn(m) && (!isTouched(m) || len(group) == 2) {
			off[p.lookOf(m)] = true
		}
	}
	for _, m := range group {
		own := p.lookOf(m)
		differs := len(off) > 0 && !off[own] && own.traits&dom.Faint == 0
		isTold := within(m.control, func(n *dom.Node) bool { return m.item.Contains(n) && p.states[n] != "" }) != nil || p.states[p.writer(m.control)] != ""
		if isOn(m) && differs && !isTold && (!p.isMarked(m.control) || !p.hasWords(m.control)) && !saysDisabled(m) {
			p.noteState(m.control, "highlighted")
		}
	}
}

// callsEnabledActive reports whether "active" only means that a member can be chosen: it is said of several,
// and all others are selected, disabled or grey.
func (p *page) callsEnabledActive(group []member) bool {
	active, selected, disabled, plain := 0, 0, 0, 0
	for _, m := range group {
		switch {
		case namesState(m.classes, selectedWords):
			selected++
		case namesState(m.classes, []string{"active"}):
			active++
		case namesState(m.classes, disabledWords):
			disabled++
		case !p.isGrey(m):
			plain++
		}
	}
	return active > 1 && plain == 0 && selected+disabled > 0
}

// markSaidStates marks the filled controls that an attribute of the page's own calls active, even where they have no like beside them.
func (p *page) markSaidStates(controls []*dom.Node) {
	for _, control := range controls {
		isOn := namesState(control.Attr(dom.State), currentWords) && control.Paint.Fill != backdrop(control)
		if isOn && !p.isMarked(control) && !p.saysState(member{control: control, item: control}) {
			p.noteState(control, "highlighted")
		}
	}
}

var foldWords = []string{"chevron", "caret", "expand", "angle"}

// markArrows adds the arrow to like controls whose arrows differ, where nothing else tells which of them are open.
func (p *page) markArrows(signs []*dom.Node) {
	kinds := map[string][]*dom.Node{}
	for _, n := range signs {
		control := within(n.Parent, isControl)
		if control != nil && p.hasWords(control) && control.Tag != "a" && !control.Has("aria-expanded") && isIcon(n) && isNamed(n, foldWords) &&
			within(n, func(around *dom.Node) bool { return p.explained[around] }) == nil {
			kinds[control.Attr("class")] = append(kinds[control.Attr("class")], n)
		}
	}
	for _, arrows := range inPageOrder(kinds) {
		if !varies(arrows, iconName) {
			continue
		}
		for _, n := range arrows {
			if control := within(n.Parent, isControl); !slices.ContainsFunc(control.Subtree(), p.isMarked) {
				p.note(control, iconCalled(dom.ShortName(iconName(n))))
			}
		}
	}
}
