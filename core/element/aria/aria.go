// Package aria works out roles, accessible names and states from the facts of a page.
//
// Roles follow WAI-ARIA and HTML-AAM, in Playwright's vocabulary. Names follow
// accname 1.2, HTML-AAM and SVG-AAM, and Chrome where those leave a choice.
// An element that a narrowed read holds whole has the role, name and states
// that it has in a whole read; a dom.Partial one has the same role.
package aria

import (
	"maps"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// Hidden reports whether n is left out of the accessibility tree: it is not
// displayed, visibility hides it, or it is within aria-hidden.
func Hidden(n *dom.Node) bool {
	if n.Is(dom.Unrendered | dom.Invisible) {
		return true
	}
	for ; n != nil; n = n.Parent {
		if isTrue(n, "aria-hidden") {
			return true
		}
	}
	return false
}

func isTrue(n *dom.Node, attribute string) bool {
	return strings.EqualFold(n.Attr(attribute), "true")
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// parentOf skips slots, which stand between a list or table and its parts in the flat tree.
func parentOf(n *dom.Node) *dom.Node {
	return n.Ancestor(func(a *dom.Node) bool { return a.Tag != "slot" })
}

// traits are what WAI-ARIA says of a role.
type traits uint16

const (
	fromContent traits = 1 << iota // its content names it
	// A control stands apart from the text around it, even when it is inline.
	control
	ranged
	checkable
	selectable
	expandable
	supportsReadOnly
	leveled

	field = control | supportsReadOnly
)

// roles holds every concrete role.
var roles = map[string]traits{
	"application":      expandable,
	"button":           fromContent | control | expandable,
	"cell":             fromContent,
	"checkbox":         fromContent | field | checkable | expandable,
	"columnheader":     fromContent | selectable | expandable | supportsReadOnly,
	"combobox":         field | expandable,
	"grid":             supportsReadOnly,
	"gridcell":         fromContent | selectable | expandable | supportsReadOnly,
	"heading":          fromContent | leveled,
	"link":             fromContent | expandable,
	"listbox":          field | expandable,
	"listitem":         leveled,
	"menuitem":         fromContent | control | expandable,
	"menuitemcheckbox": fromContent | control | checkable | expandable | supportsReadOnly,
	"menuitemradio":    fromContent | control | checkable | expandable | supportsReadOnly,
	"meter":            ranged | control,
	"option":           fromContent | checkable | selectable,
	"progressbar":      ranged | control,
	"radio":            fromContent | control | checkable,
	"radiogroup":       supportsReadOnly,
	"row":              fromContent | selectable | expandable | leveled,
	"rowheader":        fromContent | selectable | expandable | supportsReadOnly,
	"scrollbar":        ranged | control,
	"searchbox":        field,
	"slider":           ranged | control | supportsReadOnly,
	"spinbutton":       ranged | field,
	"switch":           fromContent | field | checkable | expandable,
	"tab":              fromContent | control | selectable | expandable,
	"textbox":          field,
	"tooltip":          fromContent,
	"treegrid":         supportsReadOnly,
	"treeitem":         fromContent | checkable | selectable | expandable | leveled,

	// These have none of the traits.
	"alert": 0, "alertdialog": 0, "article": 0, "banner": 0, "blockquote": 0, "caption": 0, "code": 0, "complementary": 0,
	"contentinfo": 0, "definition": 0, "deletion": 0, "dialog": 0, "directory": 0, "document": 0, "emphasis": 0, "feed": 0,
	"figure": 0, "form": 0, "generic": 0, "group": 0, "img": 0, "insertion": 0, "list": 0, "log": 0, "main": 0, "mark": 0,
	"marquee": 0, "math": 0, "menu": 0, "menubar": 0, "navigation": 0, "none": 0, "note": 0, "paragraph": 0, "presentation": 0,
	"region": 0, "rowgroup": 0, "search": 0, "separator": 0, "status": 0, "strong": 0, "subscript": 0, "superscript": 0, "table": 0,
	"tablist": 0, "tabpanel": 0, "term": 0, "time": 0, "timer": 0, "toolbar": 0, "tree": 0,
}

func has(role string, wanted traits) bool { return roles[role]&wanted != 0 }

// IsRole reports whether role is a concrete ARIA role.
func IsRole(role string) bool {
	_, known := roles[role]
	return known
}

// Roles returns the concrete ARIA roles, sorted.
func Roles() []string { return slices.Sorted(maps.Keys(roles)) }

// CandidateCSS returns a selector list that matches every element that can have the role, and some that do not.
func CandidateCSS(role string) string {
	if !IsRole(role) {
		return ":not(*)"
	}
	selectors := append(strings.Fields(contextualTags[role]), "[role~="+role+" i]")
	if role == "img" {
		selectors = append(selectors, "[role~=image i]")
	}
	for tag, native := range rolesByTag {
		if native == role {
			selectors = append(selectors, tag)
		}
	}
	slices.Sort(selectors)
	return strings.Join(selectors, ",")
}
