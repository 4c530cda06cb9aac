package looks

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
)

// groupIcons sorts icons by a name, and leaves out those that have none.
func groupIcons(signs []*dom.Node, nameOf func(*dom.Node) string) map[string][]*dom.Node {
	groups := map[string][]*dom.Node{}
	for _, n := range signs {
		if name := nameOf(n); name != "" && isIcon(n) {
			groups[name] = append(groups[name], n)
		}
	}
	return groups
}

// markNamesakes adds the look of icons that have the same tooltip and yet differ, as a star that is set and one that is not.
func (p *page) markNamesakes(signs []*dom.Node) {
	for _, group := range inPageOrder(groupIcons(signs, tooltipOf)) {
		if !varies(group, iconName) {
			continue
		}
		for _, n := range group {
			p.markLook(n)
		}
	}
}

// markDescribedIcons adds the file's name to small images that have the same description and yet differ, as the plus and the minus of a tree.
// It adds a tooltip that says something else. Many pictures under one description are avatars or covers, and those without a word only draw lines.
func (p *page) markDescribedIcons(images []*dom.Node) {
	const mostPictures = 6
	pictures := sets[string, string]{} // by description
	for _, n := range images {
		pictures.add(n.Attr("alt"), iconName(n))
	}
	for _, n := range images {
		count, isLine := len(pictures[n.Attr("alt")]), !strings.ContainsFunc(n.Attr("alt"), isAlphanumeric) && within(n, isOperated) == nil
		if count > 1 && count <= mostPictures && !isLine && strings.ContainsFunc(iconName(n), unicode.IsLetter) && !isHash(iconName(n)) {
			p.markLook(n)
		}
		isPressed := func(around *dom.Node) bool { return around.Is(dom.Pointer|dom.Listens) || around.Tag == "button" }
		if tooltip := dom.Squash(tooltipOf(n)); !strings.Contains(dom.Squash(n.Attr("alt")), tooltip) && within(n, isPressed) == nil && !p.hasWords(n.Parent) {
			p.note(n, iconCalled(tooltip))
		}
	}
}

// markStateImages adds the file's name to like images that are described by what they stand for, while a few shared pictures give its state.
// Where the first word of the description tells the picture, as in "Edit Ann" and "Delete Ann", the file would say no more.
func (p *page) markStateImages(images []*dom.Node) {
	const mostPictures = 12
	type kind struct {
		class  string
		height int32
	}
	groups := map[kind][]*dom.Node{}
	for _, n := range images {
		if name := iconName(n); strings.ContainsFunc(name, unicode.IsLetter) && !isHash(name) && len(dom.NameWords(n.Attr("alt"))) > 1 {
			at := kind{n.Attr("class"), n.Box.H}
			groups[at] = append(groups[at], n)
		}
	}
	for _, group := range inPageOrder(groups) {
		descriptions, pictures := sets[string, string]{}, sets[string, string]{} // by picture, and by first word
		isShared, isUntold := false, false
		for _, n := range group {
			word := dom.NameWords(n.Attr("alt"))[0]
			descriptions.add(iconName(n), n.Attr("alt"))
			pictures.add(word, iconName(n))
			isShared, isUntold = isShared || len(descriptions[iconName(n)]) > 1, isUntold || len(pictures[word]) > 1
		}
		if !isShared || !isUntold || len(descriptions) > mostPictures {
			continue
		}
		for _, n := range group {
			p.markLook(n)
		}
	}
}

// isHash reports whether a file's name was made by a program, and so says nothing.
func isHash(name string) bool {
	const mostDigits = 4
	digits := 0
	for _, r := range name {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits > mostDigits
}

// markLitIcons marks the icons in a signal's colour, where the same icon is grey above or below them. The pointer alone may colour one.
func (p *page) markLitIcons(signs []*dom.Node) {
	for _, group := range inPageOrder(groupIcons(signs, iconName)) {
		greyAt, resting := map[int32]bool{}, map[hue]bool{}
		for _, n := range group {
			color := inkHue(n.Paint.Ink)
			greyAt[n.Box.X] = greyAt[n.Box.X] || color == ""
			resting[color] = resting[color] || !n.Paint.Has(dom.Hovered)
		}
		for _, n := range group {
			if color := inkHue(n.Paint.Ink); color.signals() && resting[color] && greyAt[n.Box.X] {
				p.markLook(n)
			}
		}
	}
}

// markLook marks an icon, or the control that shows nothing else.
func (p *page) markLook(icon *dom.Node) {
	if drawsBox(icon) {
		return
	}
	bearer := within(icon, isOperated)
	if bearer == nil || p.hasWords(bearer) {
		bearer = icon
	}
	if look := describeLook(icon); !strings.Contains(p.notes[bearer], look) && p.states[bearer] == "" {
		p.noteState(bearer, look)
	}
}

// markShapes marks the controls that show only an SVG icon, if nothing in the markup tells that from other icons.
func (p *page) markShapes(signs []*dom.Node) {
	groups := map[string][]*dom.Node{}
	for _, n := range signs {
		if n.Attr(dom.Shape) != "" {
			groups[iconName(n)] = append(groups[iconName(n)], n)
		}
	}
	for name, icons := range inPageOrder(groups) {
		if name != "" && !varies(icons, func(n *dom.Node) string { return n.Attr(dom.Shape) }) {
			continue
		}
		for _, icon := range icons {
			control := within(icon, isControl)
			if control != nil && !p.hasWords(control) && isNameless(control, icon) && !drawsBox(icon) && p.states[control] == "" {
				p.noteState(control, "shape "+icon.Attr(dom.Shape))
			}
		}
	}
}

// markTwinGlyphs marks the controls that have one label and the same classes, and for which an icon font draws different signs.
// A sign whose class calls it chosen is marked by that class, also where all its twins are chosen too.
func (p *page) markTwinGlyphs(iconButtons []*dom.Node) {
	twins := map[string][]*dom.Node{}
	for _, control := range iconButtons {
		if control.Has("aria-label") && glyphOf(control) != "" && !p.saysState(member{control: control, item: control}) {
			key := control.Attr("aria-label") + "." + control.Attr("class")
			twins[key] = append(twins[key], control)
		}
	}
	for _, controls := range inPageOrder(twins) {
		isToldByClass := slices.ContainsFunc(controls, func(n *dom.Node) bool { return chosenClass(iconIn(n)) != "" })
		differs := varies(controls, glyphOf)
		for _, control := range controls {
			switch class := chosenClass(iconIn(control)); {
			case p.states[control] != "" && iconIn(control) != control:
			case class != "":
				p.noteState(control, iconCalled(class))
			case differs && !isToldByClass:
				p.noteState(control, fmt.Sprintf("shape %03x", crc32.ChecksumIEEE([]byte(glyphOf(control)))%0x1000))
			}
		}
	}
}

// glyphOf returns what an icon font draws in a control, or "".
func glyphOf(control *dom.Node) string {
	icon := iconIn(control)
	if at := slices.IndexFunc(icon.Children, (*dom.Node).IsGlyph); at >= 0 {
		return strings.TrimSpace(icon.Children[at].Text)
	}
	return icon.Attr(dom.Before)
}

func chosenClass(n *dom.Node) string {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if namesState(class, selectedWords) || namesState(class, checkedWords) {
			return class
		}
	}
	return ""
}

// drawsBox reports whether an icon is only the picture of a real checkbox or radio button beside it, which tells its own state.
func drawsBox(icon *dom.Node) bool {
	const mostSiblings = 4
	return len(icon.Parent.Children) <= mostSiblings && slices.ContainsFunc(icon.Parent.Children, func(n *dom.Node) bool {
		return (n.InputType() == "checkbox" || n.InputType() == "radio") && n.Is(dom.Absolute)
	})
}

func isNameless(control, icon *dom.Node) bool {
	names := func(n *dom.Node) bool {
		return n.Has("aria-label") || n.Has("aria-labelledby") || n.Has("title") || !isBlank(n.Text)
	}
	return !icon.Has(dom.SVGTitle) && !slices.ContainsFunc(control.Subtree(), names)
}

// markTwinControls adds the icon to controls that have the same words and differ by nothing else.
func (p *page) markTwinControls(controls []*dom.Node) {
	twins := map[string][]*dom.Node{}
	for _, control := range controls {
		if hasPicture(control) && !control.Has("aria-label") && !control.Has("title") {
			text := control.SeenText()
			twins[text] = append(twins[text], control)
		}
	}
	if len(twins) == 0 {
		return
	}
	isBare := map[string]bool{}
	for _, control := range controls {
		if control.Tag != "a" && !hasPicture(control) {
			isBare[control.SeenText()] = true
		}
	}
	nameOf := func(control *dom.Node) string {
		return cmp.Or(iconIn(control).Attr(dom.Picture), iconName(iconIn(control)))
	}
	for text, group := range inPageOrder(twins) {
		isBeside := func(other *dom.Node) bool { return other.Box.Y == group[0].Box.Y }
		removes := isBare[text] && isNamed(iconIn(group[0]), []string{"remove", "close", "times", "xmark"})
		if !removes && (varies(group, isBeside) || !varies(group, nameOf)) {
			continue
		}
		for _, control := range group {
			if !slices.ContainsFunc(control.Subtree(), p.isMarked) {
				p.note(control, iconCalled(nameOf(control)))
			}
		}
	}
}
