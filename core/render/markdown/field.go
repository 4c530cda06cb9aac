package markdown

import (
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
)

// Without this mark, a hint beside a field would read as its value.
const emptyField = "[empty field]"

func isField(n *dom.Node) bool {
	switch n.Tag {
	case "input", "textarea", "select", "progress", "meter":
		return true
	}
	return false
}

// field writes what a form control shows.
func (c *converter) field(n *dom.Node, at place) {
	inputType := n.InputType()
	isBox := inputType == "checkbox" || inputType == "radio"
	// A page that draws its own box tucks the input away. One that shows only a label uses the input to open something.
	isDrawn := isBox && snapshot.VisibleElement(n) != nil && roleOf(n) != "button"
	if !isDrawn && (!n.Is(dom.Seen) || n.Is(dom.Illegible) || isTiny(n) || n.IsOrnament()) {
		return
	}
	c.out.separate(space)
	switch {
	case isBox:
		c.checkbox(n, n.Is(dom.Checked), at)
	case inputType == "image":
		c.out.words(n.Attr("alt"), at.style)
	case aria.DefaultCaption(n) != "":
		c.out.words(aria.DefaultCaption(n), at.style)
	case n.IsButton():
		c.out.words(dom.Squash(n.Attr(dom.Value)), at.style)
	case n.Tag == "select" && isListBox(n):
		c.listBox(n, at)
	case n.Tag == "select":
		c.selection(n, at)
	case n.Is(dom.Filled):
		c.out.words("[filled field]", at.style)
	case isEmptyField(n) && dom.Squash(n.Attr("placeholder")) != "":
		c.out.words(`[empty field "`+dom.Squash(strings.ReplaceAll(n.Attr("placeholder"), `"`, "'"))+`"]`, at.style)
	case isEmptyField(n):
		c.out.words(emptyField, at.style)
	case n.GaugeMax() != "" && n.Attr(dom.Value) != "":
		c.out.words("[bar "+n.Attr(dom.Value)+" of "+n.GaugeMax()+"]", at.style)
	case !n.Is(dom.Secret):
		c.lines(snapshot.MarkIfSecret(n, n.Attr(dom.Value)), at, false)
	}
	c.note(n, at)
	c.out.separate(space)
}

// isEmptyField does not hold for the helper that an editor or a drawn select takes its keys with.
func isEmptyField(n *dom.Node) bool {
	const narrowest = 16
	takesText := n.Tag == "textarea" || n.Tag == "input" && !n.IsButton() && n.InputType() != "file"
	isHelper := n.Box.W < narrowest || n.Attr("aria-hidden") == "true" || n.Attr("role") == "combobox" && liesOverText(n)
	return takesText && !isHelper && n.Attr(dom.Value) == "" && !n.Is(dom.Filled)
}

// liesOverText reports whether a box that fits closely around a field shows text, as a drawn select shows its value.
func liesOverText(field *dom.Node) bool {
	const slack = 24
	around := field.Parent
	for around.Parent != nil && around.SeenText() == "" && around.Parent.Box.H <= field.Box.H+slack {
		around = around.Parent
	}
	return around == field.Parent && around.SeenText() != "" || slices.ContainsFunc(around.Children, func(other *dom.Node) bool {
		return other.Box.Intersect(field.Box).Area() > field.Box.Area()/2 && other.SeenText() != ""
	})
}

// button keeps the words of buttons that stand side by side apart.
func (c *converter) button(n *dom.Node, at place) {
	if !n.Is(dom.Seen) || n.SeenText() == "" && (n.Tag != "input" || n.Attr(dom.Value)+aria.DefaultCaption(n) == "") {
		c.content(n, at)
		return
	}
	c.out.separate(gapAround(n).within(at.room))
	if c.out.afterButton && c.out.pending <= space {
		c.out.words(" · ", at.style)
	}
	c.content(n, at)
	c.out.afterButton = true
}

// toggle writes the state of an element that plays a checkbox or a slider, or of the label that is drawn for one that is not displayed.
func (c *converter) toggle(n *dom.Node, at place) {
	if box := n.Control(); box != nil && box.Is(dom.Unrendered) && faceOf(box) == n {
		c.field(box, at)
	}
	switch roleOf(n) {
	case "checkbox", "radio", "switch":
		if n.Is(dom.Seen) {
			c.checkbox(n, n.Attr("aria-checked") == "true", at)
		}
	case "slider":
		if value := snapshot.Value(n); value != "" && n.Is(dom.Seen) && n.SeenText() == "" && !slices.ContainsFunc(n.Subtree(), isField) {
			c.out.separate(space)
			c.out.words("[slider at "+dom.Squash(value)+"] ", at.style)
		}
	}
}

// faceOf prefers the label around a box, since words for its states may stand on either side of that.
func faceOf(box *dom.Node) *dom.Node {
	if i := slices.IndexFunc(box.Labels(), func(label *dom.Node) bool { return label.Is(dom.Seen) && label.Contains(box) }); i >= 0 {
		return box.Labels()[i]
	}
	return snapshot.VisibleElement(box)
}

func (c *converter) checkbox(n *dom.Node, checked bool, at place) {
	box, isTask := "[ ]", c.out.atContainerStart()
	if n.Is(dom.Indeterminate) && n.InputType() == "checkbox" || n.Attr("aria-checked") == "mixed" {
		box = "[-]"
	} else if checked {
		box = "[x]"
	}
	c.out.markup(box, at.style)
	c.out.separate(space)
	c.out.glued = isTask
}

// isListBox reports whether a select shows its options without being opened.
func isListBox(n *dom.Node) bool {
	size, _ := strconv.Atoi(n.Attr("size"))
	return size > 1 || size == 0 && n.Has("multiple")
}

// listBox writes each option on a line, with [x] before those that are chosen.
func (c *converter) listBox(n *dom.Node, at place) {
	for _, option := range n.Subtree() {
		if option.Tag == "optgroup" && !option.Is(dom.Unrendered) {
			c.out.separate(newLine.within(at.room))
			c.out.words(option.Attr("label"), at.with(bold))
		}
		if option.Tag != "option" || option.Is(dom.Unrendered) {
			continue
		}
		c.out.separate(newLine.within(at.room))
		if option.Is(dom.Selected) {
			c.checkbox(option, true, at)
		}
		c.out.words(option.OptionLabel(), at.style)
	}
	c.out.separate(newLine.within(at.room))
}

func (c *converter) selection(n *dom.Node, at place) {
	var labels []string
	for _, option := range n.Subtree() {
		if option.Is(dom.Selected) {
			labels = append(labels, option.OptionLabel())
		}
	}
	text := strings.TrimSpace(strings.Join(labels, ", "))
	if text == "" {
		text = emptyField
	}
	c.out.words(text, at.style)
}
