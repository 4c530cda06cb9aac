package looks

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

// Widgets that predate ARIA put their state in a class of a wrapper, far from the control. Such a class counts only if something shows for it.

var (
	openWords     = []string{"active", "current"}
	selectedWords = []string{"selected"}
	checkedWords  = []string{"checked"}
	pressedWords  = []string{"pressed"}
	stateWords    = slices.Concat(pressedWords, openWords, selectedWords, checkedWords, disabledWords)
)

// hasNamedState reports whether n is a box of a line or two whose class names a state.
func hasNamedState(n *dom.Node) bool {
	const highest = 80
	return n.Box.H <= highest && len(n.Attrs) > 0 && namesState(n.Attr("class"), stateWords)
}

// markNamedStates marks the boxes whose state no other rule has found.
func (p *page) markNamedStates(boxes []*dom.Node) {
	for _, box := range boxes {
		if p.isTold(box) {
			continue
		}
		words := cmp.Or(within(p.writer(box), isControl), p.writer(box))
		switch classes := box.Attr("class"); {
		case namesState(classes, disabledWords):
			isGrey := fillHue(box.Paint.Fill) == "" && p.hasGreyWords(p.writer(box))
			if isControl(words) && words.SeenText() == box.SeenText() && (box.Paint.Has(dom.Faint) || isGrey) {
				p.noteState(words, "greyed out")
			}
		case namesState(classes, pressedWords):
			if words.Tag == "button" && !words.Has("aria-pressed") && words.SeenText() == box.SeenText() {
				p.noteState(words, "pressed")
			}
		case namesState(classes, checkedWords):
			isAlike := func(other *dom.Node) bool { return pictureIn(other) == pictureIn(box) }
			if pictureIn(box) != "" && !slices.ContainsFunc(p.plainTwins(box, checkedWords), isAlike) {
				p.noteState(words, "tick")
			}
		case namesState(classes, selectedWords):
			p.markSelectedBox(box, words)
		default:
			p.markOpenAmongControls(box)
		}
	}
}

// markOpenAmongControls marks an item that is called active and cannot be pressed, as those beside it can. The grey end of a trail is not one.
func (p *page) markOpenAmongControls(box *dom.Node) {
	own := p.memberOf(box)
	if own.item.Parent == nil || holdsOperable(own.item) || within(box, isControl) != nil || p.isGrey(own) && p.lookOf(own).fill == 0 {
		return
	}
	twins := slices.DeleteFunc(p.plainTwins(own.item, openWords), func(twin *dom.Node) bool { return twin == own.item })
	isUnlikeControl := func(twin *dom.Node) bool {
		control := within(p.writer(twin), isControl)
		return control != nil && twin.Contains(control) && twin.Box.H <= 2*own.item.Box.H && p.lookOf(member{control: control, item: twin}) != p.lookOf(own)
	}
	if slices.ContainsFunc(twins, isUnlikeControl) && p.standsApart(own.item) {
		p.noteState(box, "highlighted")
	}
}

// markSelectedBox marks a box that is called selected, if its background shows that.
func (p *page) markSelectedBox(box, words *dom.Node) {
	twins, hasOwnFill := p.plainTwins(box, selectedWords), box.Paint.Fill != backdrop(box)
	if twins == nil && hasOwnFill && isControl(box) && fillHue(box.Paint.Fill) != "" { // all of a row may be chosen
		p.noteState(box, "highlighted")
		return
	}
	isAlike := func(other *dom.Node) bool { return other.Paint.Fill == box.Paint.Fill }
	isApart := twins != nil || box.Parent.Tag == "li" && hasOwnFill // an item of a tree may be alone in its branch
	if box.Is(dom.Block) && box.Paint.Fill != 0 && isApart && !slices.ContainsFunc(twins, isAlike) {
		p.noteState(words, wording.Either(slices.ContainsFunc(box.Subtree(), isRow), "highlighted row", "highlighted"))
	}
}

// markFoldedRows marks the rows of a tree that start with an icon, and whose class says whether they are open.
func (p *page) markFoldedRows(rows []*dom.Node) {
	for _, row := range rows {
		for _, state := range []string{"collapsed", "expanded"} {
			if len(row.Attrs) > 0 && namesState(row.Attr("class"), []string{state}) && hasPicture(row) && !p.saysFold(row) {
				p.noteState(cmp.Or(within(p.writer(row), (*dom.Node).IsCell), row), state)
			}
		}
	}
}

func (p *page) saysFold(row *dom.Node) bool {
	return slices.ContainsFunc(row.Subtree(), func(n *dom.Node) bool { return n.Has("aria-expanded") || p.states[n] != "" })
}

// isTold reports whether a mark, ARIA or a real control gives the state of a box already.
func (p *page) isTold(box *dom.Node) bool {
	return within(box.Parent, func(around *dom.Node) bool { return p.states[around] != "" }) != nil ||
		slices.ContainsFunc(box.Subtree(), func(n *dom.Node) bool {
			isSaid := n.Is(dom.Checked|dom.Disabled) || n.Has("aria-disabled") || slices.ContainsFunc(n.Attrs, isState)
			isNoted := func(mark string) bool { return strings.Contains(p.notes[n], mark) }
			return isSaid || p.states[n] != "" || slices.ContainsFunc([]string{"[highlighted", "[tick]", "[faded"}, isNoted)
		})
}

// plainTwins returns the near siblings of the same kind whose class has none of the words.
func (p *page) plainTwins(box *dom.Node, words []string) (twins []*dom.Node) {
	const reach = 40
	for _, other := range box.WithSiblings(reach, reach-1) {
		if other.Tag == box.Tag && p.hasWords(other) && !other.Paint.Has(dom.Hovered) && !namesState(other.Attr("class"), words) {
			twins = append(twins, other)
		}
	}
	return twins
}

// pictureIn names the first icon in a box. It returns "" only if there is none.
func pictureIn(box *dom.Node) string {
	icon := iconIn(box)
	if icon == nil {
		return ""
	}
	return "icon " + icon.Attr(dom.Picture) + icon.Attr(dom.Shape) + iconName(icon)
}

// IsDrawnCheckbox reports whether n is an empty element whose picture is that of a checkbox.
func IsDrawnCheckbox(n *dom.Node) bool {
	if !n.Paint.Has(dom.Pictured) || n.Box.H > largestIcon || !n.Has(dom.Picture) || n.SeenText() != "" {
		return false
	}
	return namesBox(n.Attr(dom.Picture))
}

func namesBox(picture string) bool {
	return slices.ContainsFunc(dom.NameWords(picture), func(word string) bool {
		return word == "checkbox" || word == "checked" || word == "unchecked"
	})
}

// markLeadingBox marks words to press that follow the picture of a checkbox, and reports whether n is such.
// A class that says on or off goes before the picture, which under the pointer often shows the other state.
func (p *page) markLeadingBox(n *dom.Node) bool {
	if !n.Is(dom.Pointer) || n.Tag == "label" || holdsField(n) || p.saysState(member{control: n, item: n}) {
		return false
	}
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if namesState(class, []string{"on", "off"}) {
			p.noteState(n, iconCalled(class))
			return true
		}
	}
	if !namesBox(n.Attr(dom.Lead)) {
		return false
	}
	p.noteState(n, iconCalled(n.Attr(dom.Lead)))
	return true
}
