package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
)

const (
	maxName  = 300
	maxValue = 500
)

// withName returns a word with a quoted name after it, if there is one.
func withName(kind, name string) string {
	if name == "" {
		return kind
	}
	return kind + " " + quote.String(name, maxName)
}

// controlName falls back on what a person would go by when a control has no accessible name.
func controlName(n *dom.Node) string {
	name := legibleName(n)
	if isField(n) && isNamedByButton(n, name) {
		return cmp.Or(n.Attr("placeholder"), n.Attr("title"))
	}
	if name != "" && quote.Line(name) == "" { // its characters have no width
		return n.Attr("title")
	}
	if name != "" || isField(n) {
		return cmp.Or(name, n.Attr("aria-placeholder"))
	}
	return cmp.Or(n.SeenText(), iconName(n))
}

// isNamedByButton reports whether all of a field's name is the caption of a button that shares its label.
func isNamedByButton(field *dom.Node, name string) bool {
	return slices.ContainsFunc(field.Labels(), func(label *dom.Node) bool {
		return slices.ContainsFunc(label.Subtree(), func(n *dom.Node) bool { return n.Tag == "button" && n.SeenText() == name })
	})
}

// legibleName is the accessible name without transparent or sizeless text, unless that is all it has, as with many icons.
func legibleName(n *dom.Node) string {
	name := withoutRepeats(aria.Name(n), n)
	legible := name
	for _, inner := range n.Subtree()[:min(len(n.Subtree()), 200)] {
		if inner.IsText() && inner.Parent.Is(dom.Transparent|dom.Illegible) && !n.Is(dom.Transparent) {
			legible = strings.Replace(legible, dom.Squash(inner.Text), "", 1)
		}
	}
	for _, label := range n.Labels() {
		if label.Is(dom.Unrendered) || !label.Is(dom.Seen) && n.Is(dom.Unrendered) { // as the label for a box's other state
			legible = strings.Replace(legible, dom.Squash(textWithin(label)), "", 1)
		}
	}
	if legible == name {
		return name
	}
	return cmp.Or(dom.Squash(legible), name)
}

func textWithin(n *dom.Node) string {
	var text strings.Builder
	for _, inner := range n.Subtree() {
		text.WriteString(inner.Text)
	}
	return text.String()
}

// withoutRepeats drops words that a name has twice in a row and the page shows once, as when a box in an item is labelled by the item's text.
func withoutRepeats(name string, n *dom.Node) string {
	const longestRepeat = 8
	if len(name) > maxName || len(n.Children) < 2 && len(n.Labels()) < 2 && !slices.ContainsFunc(n.Subtree(), (*dom.Node).RepeatsCaption) {
		return name
	}
	words := strings.Fields(name)
	all := len(words)
	for at := 0; at < len(words); at++ {
		for size := 1; size <= longestRepeat && at+2*size <= len(words); size++ {
			both := words[at : at+2*size]
			if slices.Equal(both[:size], both[size:]) && !strings.Contains(n.SeenText(), strings.Join(both, " ")) {
				words, size = slices.Delete(words, at, at+size), 0
			}
		}
	}
	if len(words) == all {
		return name
	}
	return strings.Join(words, " ")
}

func isField(n *dom.Node) bool {
	role := n.Attr("role")
	return n.Tag == "input" || n.Tag == "textarea" || n.Tag == "select" || n.Is(dom.Editable) || role == "combobox" || role == "textbox"
}

// iconName names an element that shows no text by the picture in it.
func iconName(n *dom.Node) string {
	for _, inner := range n.Subtree()[:min(len(n.Subtree()), 8)] {
		if name := cmp.Or(inner.Attr("aria-label"), inner.Attr("alt"), inner.Tooltip()); name != "" && (!inner.Is(dom.Invisible) || n.Is(dom.Invisible)) {
			return name
		}
	}
	return ""
}

// nameAndStates returns the text for a control without its value, with a refMark after its name.
func nameAndStates(n *dom.Node, kind, name string) string {
	text := withName(kind, name) + refMark + states(n) + revisions(n) + wording.When(isBlankUntilHovered(n), " [on hover]")
	if picture := pictureOf(n, name); picture != nil {
		return text + pictureHint(n, picture, name)
	}
	if name == "" {
		return text + hint(n)
	}
	return text + tooltip(n, name) + tick(n)
}

// control returns the text for a control.
func control(n *dom.Node, kind, name string) string {
	text := nameAndStates(n, kind, name)
	if value := valueOf(n, name); value != "" {
		text += ": " + quote.Value(MarkIfSecret(n, value), maxValue)
		if length := utf8.RuneCountInString(value); length > maxValue {
			text += fmt.Sprintf(" (%d characters)", length)
		}
		if most := n.GaugeMax(); most != "" && most != "100" {
			text += " of " + quote.Value(most, maxValue)
		}
	}
	if n.Tag == "select" {
		text += options(n)
	}
	if n.ShowsPlaceholder() && n.SeenText() != name {
		text += " [empty, showing " + quote.String(n.SeenText(), maxName) + "]"
	}
	if hint := n.Attr("placeholder"); !nameContains(name, hint, true) && n.Attr(dom.Value) == "" && !n.Is(dom.Filled) {
		text += " [empty, showing " + quote.String(hint, maxName) + "]"
	}
	return text
}

// hasRequiredSign reports whether a field is required, and its label says so by a dot or an icon, which its name lacks.
func hasRequiredSign(n *dom.Node) bool {
	isSign := func(inner *dom.Node) bool {
		return inner.Is(dom.Seen) && (inner.Paint.Fill != 0 || inner.Tag == "svg") && inner != n && inner.SeenText() == ""
	}
	return n.Has("required") && slices.ContainsFunc(n.Labels(), func(label *dom.Node) bool { return slices.ContainsFunc(label.Subtree(), isSign) })
}

func states(n *dom.Node) string {
	var text strings.Builder
	add := func(holds bool, state string) {
		if holds {
			text.WriteString(" [" + state + "]")
		}
	}
	if n.Tag == "input" {
		add(slices.Contains(pickedTypes, n.InputType()), n.InputType())
	}
	if len(n.Attrs) == 0 && n.Flags&(dom.Disabled|dom.Selected) == 0 && n.Tag != "summary" && !aria.Disabled(n) {
		return ""
	}
	checked, expanded, said := aria.Checked(n), aria.Expanded(n), n.Attr("aria-expanded")
	if expanded == aria.False && n.ShowsBranch() {
		expanded = aria.True
	}
	add(checked == aria.True, "checked")
	add(checked == aria.Mixed || checked == aria.False && n.Attr("aria-checked") == "mixed", "mixed")
	add(aria.Pressed(n) == aria.True, "pressed")
	if aria.Selected(n) == aria.True || n.Tag == "button" && n.Attr("aria-selected") == "true" {
		add(true, wording.Either(looks.IsOnlyHighlighted(n), "highlighted", "selected"))
	}
	add(expanded == aria.True && !n.IsOneOfOpenTabs() || said == "true" && isDisclosure(n), "expanded")
	add((expanded == aria.False || said == "false" && isDisclosure(n)) && n.Tag != "select" && !looks.IsLeaf(n), "collapsed")
	add(aria.Disabled(n), "disabled")
	add(aria.ReadOnly(n), "readonly")
	add(hasRequiredSign(n), "required")
	add(n.Is(dom.Filled), "filled")
	add(hasState(n, "aria-invalid"), "invalid")
	add(n.IsCurrent(), "current")
	add(hasState(n, "aria-busy"), "busy")
	return text.String()
}

func hasState(n *dom.Node, attr string) bool { return n.Attr(attr) != "" && n.Attr(attr) != "false" }

// HoldsSecret reports whether an element is a field for a card's number or code, or one that shows a password in the clear.
func HoldsSecret(n *dom.Node) bool {
	switch n.InputType() {
	case "text", "tel", "number":
		return mask.SecretField(n.Attr, aria.Name(n))
	}
	return false
}

// MarkIfSecret returns a field's value, marked for the reply to mask if the field holds a secret, or where a text area names one.
func MarkIfSecret(n *dom.Node, value string) string {
	if value != "" && HoldsSecret(n) {
		return mask.Mark(value)
	}
	if n.Tag == "textarea" {
		return mask.MarkNamed(value)
	}
	return value
}

// Value returns what a snapshot shows after a control's name.
func Value(n *dom.Node) string { return valueOf(n, "") }

// valueOf returns what a control holds or, for one named by a label, what it shows besides.
func valueOf(n *dom.Node, name string) string {
	switch kind := n.InputType(); {
	case n.Is(dom.Secret), kind == "checkbox", kind == "radio", kind == "submit", kind == "button", kind == "reset", kind == "image":
		return ""
	case n.Tag == "select":
		return strings.Join(chosenLabels(n), ", ")
	case n.Tag == "textarea" && VisibleBox(n) != nil:
		return "" // its editor draws the text, and keeps only scraps here
	case n.Tag == "input", n.Tag == "textarea", n.Tag == "progress", n.Tag == "meter":
		return n.Attr(dom.Value)
	}
	if n.ShowsPlaceholder() {
		return ""
	}
	if n.Is(dom.Editable) && n.Is(dom.Seen) {
		return cmp.Or(n.SeenLines(), n.Attr("aria-valuetext"))
	}
	// What is painted goes before what a screen reader is told, which can be "0" for "AM".
	if value := cmp.Or(n.Attr("aria-valuetext"), n.Attr("aria-valuenow")); value != "" {
		return cmp.Or(n.SeenText(), value)
	}
	if isField(n) || showsMoreThan(n, name) {
		return n.SeenText()
	}
	return ""
}

// showsMoreThan reports whether an element has text that its name lacks.
func showsMoreThan(n *dom.Node, name string) bool {
	renamed := n.Has("aria-label") || n.Has("aria-labelledby") || n.Tag == "button" && len(n.Labels()) > 0
	if !renamed && (len(n.Children) == 1 && n.Children[0].IsText() || len(name) > maxName) {
		return false
	}
	// A label on a part replaces that part's text in the name.
	renamed = renamed || slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return inner.Has("aria-label") && utf8.RuneCountInString(inner.SeenText()) > 2 && !slices.ContainsFunc(n.Children, holdsControl)
	})
	lacks := slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return inner.IsText() && inner.Is(dom.Seen) && !inner.IsGlyph() && !nameContains(name, inner.Text, renamed)
	})
	return lacks && (renamed || !holdsControl(n))
}

// nameContains reports whether a name has a text in it. With wholeWords, "Small" does not have "S".
func nameContains(name, text string, wholeWords bool) bool {
	name, text = strings.ToLower(name), strings.ToLower(dom.Squash(text))
	if !wholeWords || text == "" {
		return strings.Contains(name, text)
	}
	for at := 0; ; at++ {
		next := strings.Index(name[at:], text)
		if next < 0 {
			return false
		}
		at += next
		if end := at + len(text); (at == 0 || !isLetter(name[at-1])) && (end == len(name) || !isLetter(name[end])) {
			return true
		}
	}
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// Kind returns the word that a snapshot uses for an element, or else its tag.
func Kind(n *dom.Node) string {
	role := aria.Role(n)
	return cmp.Or(controlKind(n, role), role, handlerKind(n), "<"+quote.Line(quote.Cut(n.Tag, 40))+">")
}

// Describe names any element in a few words, for a message. With a nil giver it has no ref.
func Describe(n *dom.Node, give Giver) string {
	name := legibleName(n)
	if name == "" && !isField(n) && !n.Is(dom.Partial) {
		name = cmp.Or(n.SeenText(), iconName(n))
	}
	line := Line{Text: withName(Kind(n), quote.Cut(name, 80))}
	if give != nil {
		line.Text, line.Nodes = line.Text+refMark, []*dom.Node{n}
	}
	if name == "" || give != nil && strings.HasPrefix(line.Text, "<") && n.Has("id") {
		line.Text += hint(n)
	}
	return line.Print(give)
}

// revisions says which part of an element's text is struck out or inserted. Its name has no marks, so that a locator can use it.
func revisions(n *dom.Node) (states string) {
	for _, r := range []struct {
		flag  dom.Flags
		state string
	}{{dom.Struck, "struck out"}, {dom.Inserted, "inserted"}} {
		switch text := n.RevisedText(r.flag); {
		case text == "":
		case text == n.SeenText():
			states += " [" + r.state + "]"
		default:
			states += " [" + r.state + " " + quote.String(text, maxName) + "]"
		}
	}
	return states
}
