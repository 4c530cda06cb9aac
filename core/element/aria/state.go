package aria

import (
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// Tristate is a state that an element may not have at all.
type Tristate uint8

// The values of a Tristate.
const (
	NotApplicable Tristate = iota
	False
	True
	Mixed
)

func tristateOf(holds bool) Tristate {
	if holds {
		return True
	}
	return False
}

// declaredState returns NotApplicable for an attribute that is absent or has no known value.
func declaredState(n *dom.Node, attribute string) Tristate {
	switch strings.ToLower(n.Attr(attribute)) {
	case "true":
		return True
	case "false":
		return False
	case "mixed":
		return Mixed
	}
	return NotApplicable
}

// Checked returns the state of a checkbox, a radio button, a switch or the like.
func Checked(n *dom.Node) Tristate {
	if kind := n.InputType(); kind == "checkbox" && n.Is(dom.Indeterminate) {
		return Mixed
	} else if kind == "checkbox" || kind == "radio" {
		return tristateOf(n.Is(dom.Checked))
	}
	role := Role(n)
	if !has(role, checkable) {
		return NotApplicable
	}
	state := declaredState(n, "aria-checked")
	switch role {
	case "option", "treeitem":
		return state
	case "checkbox", "menuitemcheckbox":
		return max(state, False)
	}
	return tristateOf(state == True)
}

// Pressed returns the state of a toggle button.
func Pressed(n *dom.Node) Tristate {
	if state := declaredState(n, "aria-pressed"); state != NotApplicable && Role(n) == "button" {
		return state
	}
	return NotApplicable
}

// Expanded returns whether what n controls is open. It covers details and their summary.
func Expanded(n *dom.Node) Tristate {
	if isSummary(n) && n.Parent != nil {
		n = n.Parent
	}
	if n.Tag == "details" {
		return tristateOf(n.Has("open"))
	}
	if state := declaredState(n, "aria-expanded"); (state == True || state == False) && has(Role(n), expandable) {
		return state
	}
	return NotApplicable
}

// Selected returns the state of an option, a tab, a row or the like.
func Selected(n *dom.Node) Tristate {
	if n.Tag == "option" {
		return tristateOf(n.Is(dom.Selected))
	}
	role, state := Role(n), declaredState(n, "aria-selected")
	if role == "option" || role == "tab" || state != NotApplicable && has(role, selectable) {
		return tristateOf(state == True)
	}
	return NotApplicable
}

// Disabled reports whether n is disabled natively, or by the nearest aria-disabled on it or, if its role supports that, around it.
func Disabled(n *dom.Node) bool {
	if n.Is(dom.Disabled) {
		return true
	}
	for holder := n; holder != nil; holder = holder.Parent {
		if state := declaredState(holder, "aria-disabled"); state != NotApplicable {
			return state == True && (holder == n || slices.Contains(disablable, Role(n)))
		}
	}
	return false
}

// disablable holds the roles that support aria-disabled.
var disablable = strings.Fields(`application button checkbox columnheader combobox grid gridcell group link listbox menu menubar
	menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider spinbutton
	switch tab tablist textbox toolbar tree treegrid treeitem`)

// Disables reports whether a disabled element takes one within it along.
// A control does. A mere container spares a heading, a picture and the like.
func Disables(outer, n *dom.Node) bool {
	role := Role(n)
	return outer == n || role == "" || slices.Contains(disablable, role) || has(Role(outer), control|fromContent)
}

// ReadOnly reports whether n shows a value that a person may not change.
func ReadOnly(n *dom.Node) bool {
	isLockedEditor := n.Attr("role") == "textbox" && n.Attr("contenteditable") == "false"
	return isLockedEditor || n.Has("readonly") && takesText(n) || isTrue(n, "aria-readonly") && has(Role(n), supportsReadOnly)
}

// Level returns the level of a heading, or that declared for an item or row, and 0 if there is none.
func Level(n *dom.Node) int {
	role := Role(n)
	if level, _ := integer(n, "aria-level"); level > 0 && has(role, leveled) {
		return level
	}
	switch {
	case role != "heading":
		return 0
	case rolesByTag[n.Tag] == "heading":
		return int(n.Tag[1] - '0')
	}
	return 2 // ARIA's default
}

// takesText reports whether n is a native field that a person types into.
func takesText(n *dom.Node) bool {
	switch n.InputType() {
	case "button", "checkbox", "color", "file", "hidden", "image", "radio", "range", "reset", "submit":
		return false
	}
	return n.Tag == "input" || n.Tag == "textarea"
}

func integer(n *dom.Node, attribute string) (value int, valid bool) {
	text := strings.TrimSpace(n.Attr(attribute))
	if text == "" {
		return 0, false // Atoi would allocate an error
	}
	value, err := strconv.Atoi(text)
	return value, err == nil
}
