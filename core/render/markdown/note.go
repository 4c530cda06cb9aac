package markdown

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
	"pi-browser/core/text/wording"
)

// note writes an element's state, and what it says by its looks.
func (c *converter) note(n *dom.Node, at place) {
	note := c.marks.Note(n)
	if state := stateOf(n); state != "" && !strings.Contains(note, "["+state+"]") {
		note = strings.TrimSpace(note + " [" + state + "]")
	}
	if level := n.FlatLevel(); level > 1 && n.Is(dom.Seen) && !strings.Contains(note, "[indented") {
		note = strings.TrimSpace(note + " [indented " + strconv.Itoa(level-1) + "]")
	}
	if note == "" && (isNamedIcon(n) && !c.marks.IsExplained(n) || c.isBesideMarkedIcon(n)) {
		note = strings.TrimSpace(looks.AfterIcon(nameOfIcon(n), ""))
	}
	if note == "" {
		return
	}
	if isIconButton(n) || isPressedIcon(n) {
		note = looks.AfterIcon(cmp.Or(nameOfIcon(n), wording.When(isPressedIcon(n), n.IconName())), note) // alone, it would seem to be about the text before it
	}
	at.code = false
	c.out.separate(space)
	c.out.words(note+" ", at.style)
}

func nameOfIcon(n *dom.Node) string { return cmp.Or(aria.Name(n), n.Tooltip(), n.WrappedIconName()) }

func isIconButton(n *dom.Node) bool {
	isOperated := n.Tag == "a" || n.Tag == "button" || n.Attr("role") == "option" || n.Attr("role") == "tab"
	return isOperated && n.SeenText() == "" && !slices.ContainsFunc(n.Subtree(), isPicture)
}

// isPressedIcon reports whether n is an icon that only its cursor makes a control, as a star of a rating may be.
func isPressedIcon(n *dom.Node) bool {
	return n.Is(dom.Pointer) && !n.Parent.Is(dom.Pointer) && n.Paint.Has(dom.Pictured) && n.SeenText() == ""
}

func isPicture(n *dom.Node) bool { return n.Tag == "img" && n.IsPictureSized() }

// isBesideMarkedIcon reports whether n is an icon to press beside one that has a mark, which would else seem to be the only one.
func (c *converter) isBesideMarkedIcon(n *dom.Node) bool {
	const mostSiblings = 12
	if n.Parent == nil || !n.Is(dom.Seen) || !isIconButton(n) {
		return false
	}
	isMarked := func(other *dom.Node) bool { return c.marks.Note(other) != "" && isIconButton(other) }
	siblings := n.Parent.Children
	if n.Parent.Tag == "li" && n.Parent.SeenText() == "" && len(n.Parent.Parent.Children) <= 2*mostSiblings { // each in an item of its own
		siblings = nil
		for _, item := range n.Parent.Parent.Children {
			siblings = append(siblings, item.Children...)
		}
	}
	return len(siblings) <= mostSiblings && slices.ContainsFunc(siblings, isMarked) && nameOfIcon(n) != ""
}

// isNamedIcon reports whether n is a picture that the page names, and that is neither an image file nor a part of a control.
func isNamedIcon(n *dom.Node) bool {
	if n.Tag == "img" || roleOf(n) != "img" || !n.Is(dom.Seen) || isTiny(n) || aria.Hidden(n) || n.SeenText() != "" {
		return false
	}
	isOperated := func(around *dom.Node) bool { return around.Tag == "a" || around.Tag == "button" }
	return n.Ancestor(isOperated) == nil && nameOfIcon(n) != ""
}

// stateOf names what the page declares of a control, if its text alone would mislead.
func stateOf(n *dom.Node) string {
	switch {
	case !n.Is(dom.Seen):
	case isFolded(n):
		return "collapsed"
	case n.Is(dom.Disabled) && (isField(n) && showsEntry(n) || n.Tag == "button" && n.SeenText() != ""):
		return "disabled"
	case n.Attr("aria-selected") == "true" && (roleOf(n) == "tab" || n.Tag == "button"):
		return "selected"
	case n.Attr("aria-pressed") == "true" && n.SeenText() != "":
		return "pressed"
	case looks.IsTickedOption(n):
		return "tick"
	}
	return ""
}

// showsEntry reports whether an extract has anything of a field.
func showsEntry(field *dom.Node) bool {
	isBox := field.InputType() == "checkbox" || field.InputType() == "radio"
	return isBox || field.Tag == "select" || field.Attr(dom.Value) != "" || isEmptyField(field) || field.Is(dom.Filled)
}

// isFolded reports whether n is the title of a closed section, which would else read as an empty one.
func isFolded(n *dom.Node) bool {
	if n.Has(dom.Summary) {
		return n.Parent.Is(dom.Folded)
	}
	if n.Attr("aria-expanded") != "false" || n.ShowsBranch() || looks.IsLeaf(n) {
		return false
	}
	isHeading := func(other *dom.Node) bool { return kindOf(other) == heading }
	return roleOf(n) == "treeitem" || isHeading(n.Parent) || slices.ContainsFunc(n.Subtree()[1:], isHeading)
}
