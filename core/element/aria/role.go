package aria

import (
	"cmp"
	"strings"

	"pi-browser/core/page/dom"
)

// Role returns an element's ARIA role, or "" for text, generic and presentational elements.
func Role(n *dom.Node) string {
	if role := computedRole(n); role != "generic" && role != "none" {
		return role
	}
	return ""
}

// computedRole is Role, but tells "none" from having no role.
func computedRole(n *dom.Node) string {
	if n.IsText() {
		return ""
	}
	role := declaredRole(n)
	if role == "" || role == "none" && hasPresentationConflict(n) {
		return nativeRole(n)
	}
	return role
}

// declaredRole returns the first usable role in n's role attribute.
func declaredRole(n *dom.Node) string {
	list := n.Attr("role")
	if list == "" {
		return ""
	}
	lastResort := ""
	for role := range strings.FieldsSeq(strings.ToLower(list)) {
		switch {
		case role == "presentation":
			return "none"
		case role == "image":
			return "img"
		case (role == "region" || role == "form") && !namedByAuthor(n):
			lastResort = role
		case IsRole(role):
			return role
		}
	}
	return lastResort
}

// hasPresentationConflict reports whether n must stay in the tree although it is marked as decoration.
func hasPresentationConflict(n *dom.Node) bool {
	for _, a := range n.Attrs {
		switch a.Name {
		case "aria-atomic", "aria-braillelabel", "aria-brailleroledescription", "aria-busy", "aria-controls",
			"aria-current", "aria-describedby", "aria-description", "aria-details", "aria-flowto", "aria-keyshortcuts",
			"aria-label", "aria-labelledby", "aria-live", "aria-owns", "aria-relevant", "aria-roledescription":
			if !blank(a.Value) {
				return true
			}
		}
	}
	return focusable(n)
}

func focusable(n *dom.Node) bool {
	if n.Is(dom.Disabled) {
		return false
	}
	switch n.Tag {
	case "button", "input", "select", "textarea":
		return true
	case "a", "area":
		if isLink(n) {
			return true
		}
	}
	_, numbered := integer(n, "tabindex")
	return numbered || isSummary(n) || n.Is(dom.Editable) && n.Has("contenteditable")
}

func isLink(n *dom.Node) bool { return n.Has("href") || n.Has("xlink:href") }

func isSummary(n *dom.Node) bool { return n.Has(dom.Summary) }

func namedByAuthor(n *dom.Node) bool {
	return !blank(n.Attr("aria-label")) || !blank(n.Attr("title")) || len(labelledBy(n)) > 0
}

// rolesByTag holds the elements whose role depends on nothing else.
var rolesByTag = map[string]string{
	"address": "group", "article": "article", "blockquote": "blockquote", "button": "button", "caption": "caption",
	"code": "code", "datalist": "listbox", "dd": "definition", "del": "deletion", "details": "group", "dfn": "term",
	"dialog": "dialog", "dt": "term", "em": "emphasis", "fieldset": "group", "figure": "figure", "form": "form",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	"hgroup": "group", "hr": "separator", "html": "document", "image": "img", "ins": "insertion", "main": "main",
	"mark": "mark", "math": "math", "menu": "list", "meter": "meter", "nav": "navigation", "ol": "list",
	"optgroup": "group", "option": "option", "output": "status", "p": "paragraph", "progress": "progressbar",
	"s": "deletion", "search": "search", "strong": "strong", "sub": "subscript", "sup": "superscript", "svg": "img",
	"table": "table", "textarea": "textbox", "time": "time", "ul": "list",
}

// contextualTags holds the other elements that can have a role without a role attribute, as nativeRole decides.
var contextualTags = map[string]string{
	"banner": "header", "button": "input", "cell": "td", "checkbox": "input", "columnheader": "th", "combobox": "select,input",
	"complementary": "aside", "contentinfo": "footer", "gridcell": "td", "img": "img", "link": "a,area", "listbox": "select",
	"listitem": "li", "radio": "input", "region": "section", "row": "tr", "rowgroup": "tbody,tfoot,thead", "rowheader": "th",
	"searchbox": "input", "slider": "input", "spinbutton": "input", "textbox": "input",
}

func nativeRole(n *dom.Node) string {
	switch n.Tag {
	case "div", "span": // most of any page, spared the map
	case "a", "area":
		if isLink(n) {
			return "link"
		}
	case "input":
		return inputRole(n)
	case "select":
		if size, _ := integer(n, "size"); size > 1 || n.Has("multiple") {
			return "listbox"
		}
		return "combobox"
	case "img":
		if alt, set := n.Lookup("alt"); set && alt == "" && blank(n.Attr("title")) && !hasPresentationConflict(n) {
			return "none"
		}
		return "img"
	case "li":
		return listItemRole(n)
	case "thead", "tbody", "tfoot", "tr", "td", "th":
		return tablePartRole(n)
	case "header", "footer", "aside", "section":
		return landmarkRole(n)
	default:
		return rolesByTag[n.Tag]
	}
	return ""
}

// inputRole counts the types that ARIA has no role for, such as dates and passwords, as text boxes.
func inputRole(n *dom.Node) string {
	role := "textbox"
	switch kind := n.InputType(); kind {
	case "hidden":
		return ""
	case "button", "file", "image", "reset", "submit":
		return "button"
	case "checkbox", "radio":
		return kind
	case "range":
		return "slider"
	case "number":
		return "spinbutton"
	case "color", "date", "datetime-local", "month", "password", "time", "week":
		return role
	case "search":
		role = "searchbox"
	}
	if n.Has(dom.Suggests) {
		return "combobox"
	}
	return role
}

func listItemRole(n *dom.Node) string {
	if list := parentOf(n); list != nil && rolesByTag[list.Tag] == "list" {
		if role := computedRole(list); role != "list" && role != "directory" {
			return ""
		}
	}
	return "listitem"
}

func tablePartRole(n *dom.Node) string {
	tableRole := "table"
	if table := n.Ancestor(func(a *dom.Node) bool { return a.Tag == "table" }); table != nil {
		tableRole = computedRole(table)
	}
	grid := tableRole == "grid" || tableRole == "treegrid"
	switch {
	case !grid && tableRole != "table":
		return ""
	case n.Tag == "tr":
		return "row"
	case n.Tag == "th":
		return headerCellRole(n)
	case n.Tag != "td":
		return "rowgroup"
	case grid:
		return "gridcell"
	}
	return "cell"
}

func headerCellRole(n *dom.Node) string {
	switch strings.ToLower(n.Attr("scope")) {
	case "row", "rowgroup":
		return "rowheader"
	case "col", "colgroup":
		return "columnheader"
	}
	if row := parentOf(n); row != nil && row.Has(dom.MixedRow) && (row.Parent == nil || row.Parent.Tag != "thead") {
		return "rowheader"
	}
	return "columnheader"
}

func landmarkRole(n *dom.Node) string {
	switch {
	case n.Tag == "section" && namedByAuthor(n):
		return "region"
	case n.Tag == "aside" && (namedByAuthor(n) || !withinSection(n, false)):
		return "complementary"
	case n.Tag == "header" && !withinSection(n, true):
		return "banner"
	case n.Tag == "footer" && !withinSection(n, true):
		return "contentinfo"
	}
	return ""
}

// withinSection reports whether n belongs to a part of the page rather than to all of it.
func withinSection(n *dom.Node, countingMain bool) bool {
	for a := range n.Ancestors() {
		switch cmp.Or(declaredRole(a), a.Tag) {
		case "article", "aside", "complementary", "nav", "navigation", "section", "region":
			return true
		case "main":
			return countingMain
		}
	}
	return false
}
