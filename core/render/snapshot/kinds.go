package snapshot

import (
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
)

// Words for elements that have no role to go by.
const (
	clickable  = "clickable"
	draggable  = "draggable"
	scrollable = "scrollable"
)

// pickedTypes are those of inputs that open a picker of the browser's.
var pickedTypes = []string{"date", "time", "datetime-local", "month", "week", "color", "file"}

// controlKind returns the word for an element that a person operates, or "" if it is none.
func controlKind(n *dom.Node, role string) string {
	if role == "textbox" && n.Tag == "div" && !n.Is(dom.Editable) && !n.Has("tabindex") && !n.Has("contenteditable") && !n.Has(dom.EditContext) &&
		slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return child.Is(dom.Block) }) {
		return "" // nobody can type in it
	}
	if n.IsOrnament() {
		return ""
	}
	switch role {
	case "link", "button", "textbox", "searchbox", "checkbox", "radio", "switch", "slider", "spinbutton", "combobox",
		"option", "menuitem", "menuitemcheckbox", "menuitemradio", "tab", "treeitem":
		return role
	}
	switch {
	case n.Tag == "select":
		return "listbox"
	case n.Tag == "summary", n.InputType() == "file":
		return "button"
	case n.Tag == "input", n.Tag == "textarea", n.IsEditor():
		return "textbox"
	}
	return ""
}

// containerKind returns the word for an element that a snapshot or locator can be scoped to, or "" if it is none.
func containerKind(n *dom.Node, role string) string {
	switch role {
	case "table", "grid", "treegrid", "dialog", "alertdialog", "navigation", "main", "banner", "contentinfo", "complementary",
		"search", "region", "tablist", "tabpanel", "menu", "menubar", "listbox", "tree", "radiogroup", "toolbar", "article", "log", "feed", "application":
		return role
	case "form", "group", "list":
		if n.Tag != "details" && aria.Name(n) != "" {
			return role
		}
	}
	if n.Is(dom.ScrollsY) || n.Is(dom.ScrollsX) && n.Tag != "pre" && n.Tag != "code" {
		return scrollable
	}
	return ""
}

// mediaKind returns the word for an element that shows something other than text, or "" if it is none.
func mediaKind(n *dom.Node, role string) string {
	switch {
	case n.Tag == "canvas", n.Tag == "video", n.Tag == "audio", n.Tag == "embed", n.Tag == "object":
		return n.Tag
	case role == "img" && (n.Tag != "svg" || aria.Name(n) != ""), role == "progressbar", role == "meter":
		return role
	case n.IsLargeImage():
		return "img"
	}
	return ""
}

// shown reports whether a person can use a control. Styled checkboxes, uploads and pickers hide the real input behind what they draw.
func shown(n *dom.Node) bool {
	if isField(n) && n.Attr("aria-hidden") == "true" && n.Attr("tabindex") == "-1" {
		return false // a widget's helper, behind what it draws
	}
	if VisibleBox(n) != nil {
		return true
	}
	if n.Is(dom.Seen) && (n.Box.W > 1 && n.Box.H > 1 || n.SeenText() != "" || holdsSeen(n)) {
		return true
	}
	if n.Tag == "a" && holdsSeen(n) { // a picture that floats gives its link no size
		return true
	}
	if n.Tag != "input" && n.Tag != "select" && n.Tag != "textarea" || n.Attr("aria-hidden") == "true" {
		return false
	}
	kind := n.InputType()
	styled := kind == "checkbox" || kind == "radio" || kind == "file"
	if styled && slices.ContainsFunc(n.Labels(), func(label *dom.Node) bool { return label.Is(dom.Seen) && (label.Box.W > 1 || label.SeenText() != "") }) {
		return true
	}
	if thumb := n.Parent.Parent; n.IsTuckedRange() && thumb != nil && thumb.Is(dom.Seen) && !n.Is(dom.Unrendered|dom.Invisible) {
		return true
	}
	overlaid := styled || slices.Contains(pickedTypes, kind) || kind == "range" || n.Tag == "select" || n.Is(dom.Focused) || n.Attr("role") == "combobox"
	return overlaid && n.HasBox() && n.Parent.Is(dom.Seen) && !n.Box.Intersect(n.Parent.Box).Empty()
}

// VisibleElement returns the element that a person sees for a control, or nil if it does not show now.
func VisibleElement(n *dom.Node) *dom.Node {
	if face := VisibleBox(n); face != nil {
		return face
	}
	if n.Is(dom.Seen) {
		return n
	}
	if !shown(n) {
		return nil
	}
	if i := slices.IndexFunc(n.Labels(), func(label *dom.Node) bool { return label.Is(dom.Seen) }); i >= 0 {
		return n.Labels()[i]
	}
	return n.Parent
}

// VisibleBox returns the box that an editor, a select or a switch draws for an input that it has tucked away, or nil if n is no such input.
func VisibleBox(n *dom.Node) *dom.Node {
	const levels, narrowest, lowest = 4, 40, 16
	role := n.Attr("role")
	if role == "switch" && isInSwitch(n) {
		return n.Parent
	}
	// Of a date's parts, only one is in the order of the Tab key.
	takesKeys := (n.Tag == "textarea" || role == "textbox" || role == "combobox") && n.Attr("tabindex") != "-1" || role == "spinbutton"
	if !takesKeys || n.Is(dom.Unrendered|dom.Invisible) || n.Attr("aria-hidden") == "true" {
		return nil
	}
	// A large field that is transparent is a trap for robots. A part of an empty date is transparent, however wide it is.
	large := n.Box.W >= narrowest && n.Box.H >= lowest && role != "spinbutton"
	if n.Is(dom.Seen) && n.Box.W > 2 && n.Box.H > 2 || n.Is(dom.Transparent) && large {
		return nil
	}
	face := n.Parent
	for level := 1; face != nil && level < levels && (!face.Is(dom.Seen) || face.Box.W < narrowest || face.Box.H < lowest); level++ {
		face = face.Parent
	}
	if face == nil || !face.Is(dom.Seen) || face.Box.H < lowest || face.Tag == "body" || face.Tag == "html" || face.Tag == "form" {
		return nil
	}
	isOtherField := func(other *dom.Node) bool {
		return other != n && isField(other) && other.Is(dom.Seen) && other.Attr("aria-hidden") != "true"
	}
	if slices.ContainsFunc(face.Subtree(), isOtherField) {
		return nil
	}
	return face
}

// isInSwitch reports whether n is an input without a size or a label, in a box as small as a switch.
func isInSwitch(n *dom.Node) bool {
	const widest = 200
	face := n.Parent
	return n.Tag == "input" && !n.Is(dom.Unrendered|dom.Invisible) && n.Box.Empty() && len(n.Labels()) == 0 &&
		face.Is(dom.Seen) && !face.IsCell() && !face.Box.Empty() && face.Box.H <= rowHeight && face.Box.W <= widest
}

func holdsSeen(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool { return inner.Is(dom.Seen) && inner.Box.W > 1 && inner.Box.H > 1 })
}

// handlerKind returns the word for a plain element that a script makes respond to the pointer, or "" if it is none.
func handlerKind(n *dom.Node) string {
	switch {
	case !n.Is(dom.Seen) || n.Parent == nil || n.Tag == "body" || n.Tag == "label" && n.Control() != nil:
		return ""
	case showsNothing(n):
		return ""
	case n.Attr("draggable") == "true", isGrip(n):
		return draggable
	case n.Is(dom.Pointer) && !n.Parent.Is(dom.Pointer), n.Is(dom.Listens), isHandle(n), takesFocusForItem(n), isDisclosure(n), looks.IsDrawnCheckbox(n):
		return clickable
	case n.HidesSection() && !holdsAnyControl(n), opensOnHover(n), isOneOfActions(n):
		return clickable
	}
	return ""
}

// isOneOfActions reports whether n is an icon or a link, if need be without an address, among other links or buttons.
// The hand cursor may be that of all around them.
func isOneOfActions(n *dom.Node) bool {
	if !n.Is(dom.Pointer) || !n.Is(dom.Seen) || n.Tag != "a" && (n.Attr("role") != "img" || n.Box.H > rowHeight/2) {
		return false
	}
	return slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool {
		return other != n && (other.Tag == "a" || other.Tag == "button") && other.Is(dom.Seen)
	})
}

// opensOnHover reports whether n is all that shows of a menu that opens under the pointer.
func opensOnHover(n *dom.Node) bool {
	const mostChildren, widest = 5, 300
	if len(n.Parent.Children) > mostChildren || n.Box.H > rowHeight || n.Box.W > widest || n.Parent.Is(dom.Pointer) {
		return false
	}
	isMenu := func(other *dom.Node) bool {
		return other.Is(dom.OnHover) && other.Order > n.Order && holdsAnyControl(other) && !inRow(other)
	}
	return slices.ContainsFunc(n.Parent.Children, isMenu) && !holdsAnyControl(n) && n.SeenText() != "" && n.SeenText() == n.Parent.SeenText()
}

// showsNothing reports whether an element has no size, and nothing flows out of it.
func showsNothing(n *dom.Node) bool {
	return n.Box.Empty() && !n.Is(dom.Boxless) && (n.IsCell() || !n.Paint.Has(dom.Pictured)) && !holdsSeen(n) &&
		!slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return inner.Is(dom.Seen) && strings.TrimSpace(inner.Text) != "" })
}

// isHandle reports whether n is a small thing with no text that the Tab key stops at, such as the thumb of a slider.
func isHandle(n *dom.Node) bool {
	const smallest, largest = 4, 48
	fits := min(n.Box.W, n.Box.H) >= smallest && max(n.Box.W, n.Box.H) <= largest
	return fits && n.Attr("tabindex") == "0" && n.SeenText() == ""
}

// isDisclosure reports whether n is a plain element that says that it opens something. Its listener is often the document's.
func isDisclosure(n *dom.Node) bool {
	return n.Has("aria-expanded") && !n.Has("role") && n.Box.H <= rowHeight && !holdsAnyControl(n)
}

// isGrip reports whether n is a small thing that the cursor offers to drag.
func isGrip(n *dom.Node) bool {
	const mostNodes = 4
	return n.Is(dom.Grip) && !n.Parent.Is(dom.Grip) && len(n.Subtree()) <= mostNodes
}

// takesFocusForItem reports whether n is the caption by which the arrow keys reach an item of a list, as in a file browser.
func takesFocusForItem(n *dom.Node) bool {
	const levels = 3
	if n.Tag != "span" && n.Tag != "div" && n.Tag != "li" || !n.Has("tabindex") || n.Has("role") || n.Box.H > rowHeight {
		return false
	}
	for item, level := n, 0; item != nil && level < levels; item, level = item.Parent, level+1 {
		if item.Tag == "li" {
			return n.SeenText() != "" && !holdsAnyControl(n)
		}
	}
	return false
}

// delegatesTo returns the items of a list that takes their clicks with one listener, or nil if n is no such list.
func delegatesTo(n *dom.Node) []*dom.Node {
	if n.Tag == "tr" || n.Tag == "li" {
		return nil
	}
	looksWhole := n.Is(dom.Pointer) // as a card does, unless it is nothing but a list
	for {
		var items []*dom.Node
		for _, child := range n.Children {
			if child.IsText() && strings.TrimSpace(child.Text) != "" {
				return nil
			} else if !child.IsText() && child.Is(dom.Seen) && child.Tag != "thead" && child.Tag != "caption" && !showsNothing(child) {
				items = append(items, child)
			}
		}
		if len(items) == 0 && n.Tag == "table" {
			return headingsOf(n)
		}
		if len(items) == 1 {
			n = items[0]
			continue
		}
		if looksWhole && (len(items) == 0 || items[0].Tag != "li") {
			return nil
		}
		offersOne := slices.ContainsFunc(items, func(item *dom.Node) bool { return item.Is(dom.Pointer) && item.Is(dom.Block) })
		for _, item := range items {
			if item.Tag != items[0].Tag || !offersOne && !strings.HasPrefix(item.Attr("class"), items[0].FirstClass()) || item.Tag == "td" {
				return nil
			}
		}
		return items
	}
}

// headingsOf returns the cells with words of a table that is only the head of another.
func headingsOf(table *dom.Node) (cells []*dom.Node) {
	for _, n := range table.Subtree() {
		if n.IsCell() && n.SeenText() != "" {
			cells = append(cells, n)
		}
	}
	return cells
}
