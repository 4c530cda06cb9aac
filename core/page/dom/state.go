package dom

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// IsHeading reports whether n has the tag of one.
func (n *Node) IsHeading() bool {
	return len(n.Tag) == 2 && n.Tag[0] == 'h' && '1' <= n.Tag[1] && n.Tag[1] <= '6'
}

// HidesSection reports whether n is a heading to press, after which its section's text is in the page and does not show.
func (n *Node) HidesSection() bool {
	if !n.IsHeading() || n.Parent == nil || !n.Is(Pointer|Listens) && !slices.ContainsFunc(n.Children, isScriptLink) {
		return false
	}
	if slices.ContainsFunc(n.Subtree(), func(inner *Node) bool { return inner.Has("aria-expanded") }) || n.Parent.Is(Pointer) {
		return false
	}
	hidden := false
	for _, after := range n.Doc.Nodes[n.Order+len(n.Subtree()) : n.Parent.Order+len(n.Parent.Subtree())] {
		if after.Tag == n.Tag && after.Is(Seen) {
			break
		}
		if after.ShowsEntry() {
			return false
		}
		if strings.TrimSpace(after.Text) == "" {
			continue
		}
		if after.Is(Seen) {
			return false
		}
		hidden = true
	}
	return hidden
}

// ShowsEntry reports whether n is a field that shows. A checkbox does not count, since it may only choose its row or column.
func (n *Node) ShowsEntry() bool {
	return n.Is(Seen) && (n.Tag == "select" || n.Tag == "textarea" || n.Tag == "input" && n.InputType() != "checkbox")
}

// HoldsEntry reports whether there is such a field within n.
func (n *Node) HoldsEntry() bool { return slices.ContainsFunc(n.Subtree(), (*Node).ShowsEntry) }

// IsButton reports whether n is a button of HTML's own.
func (n *Node) IsButton() bool {
	return n.Tag == "button" || n.Tag == "input" && slices.Contains([]string{"submit", "button", "reset"}, n.InputType())
}

// isScriptLink reports whether n is a link that leads nowhere, and is no anchor either.
func isScriptLink(n *Node) bool {
	return n.Tag == "a" && (n.Attr("href") == "#" || !n.Has("href") && !n.Has("name") && !n.Has("id")) && len(n.Children) > 0
}

// IsCurrent reports whether aria-current holds for n. Routers that ignore the query set it on every link to the same path.
func (n *Node) IsCurrent() bool {
	said := n.Attr("aria-current")
	if said != "page" || n.Tag != "a" {
		return said != "" && said != "false"
	}
	own, err := url.Parse(n.Attr("href"))
	page, pageErr := url.Parse(n.Doc.URL)
	if err != nil || pageErr != nil || own.Path != page.Path {
		return true
	}
	shown := page.Query()
	for key, values := range own.Query() {
		if shown.Has(key) && !slices.Contains(shown[key], values[0]) {
			return false
		}
	}
	return true
}

// IsBlankRow reports whether n is a table's row of ordinary height whose cells are all empty. Spacers are lower or higher, or span the columns.
func (n *Node) IsBlankRow() bool {
	const lowest = 14
	if n.Tag != "tr" || !n.Is(Seen) || n.Box.H < lowest || n.Box.H > HighestLine {
		return false
	}
	return !slices.ContainsFunc(n.Subtree()[1:], func(inner *Node) bool {
		return strings.TrimSpace(inner.Text) != "" || !inner.IsText() && (inner.Tag != "td" || inner.Span("colspan") > 1)
	})
}

// ShowsPlaceholder reports whether an editor has no text but a hint: one that CSS draws, or that can be neither edited nor clicked.
func (n *Node) ShowsPlaceholder() bool {
	if !n.Is(Editable) {
		return false
	}
	hinted := false
	for _, inner := range n.Subtree() {
		switch {
		case !inner.IsText() || inner.IsGlyph() || strings.Trim(inner.Text, " \t\n\u00a0\u200b\ufeff") == "":
		case inner.Is(Generated), inner.Parent.Paint.Has(Inert) && !inner.Parent.Is(Editable):
			hinted = hinted || inner.Is(Seen)
		default:
			return false
		}
	}
	return hinted
}

// IsOneOfOpenTabs reports whether n is a tab that only aria-expanded calls open, as it does another in its row. A page has then forgotten to reset that.
func (n *Node) IsOneOfOpenTabs() bool {
	isOpen := func(tab *Node) bool {
		return tab.Attr("role") == "tab" && tab.Attr("aria-expanded") == "true" && !tab.Has("aria-selected")
	}
	if !isOpen(n) {
		return false
	}
	list := n.Ancestor(func(a *Node) bool { return a.Attr("role") == "tablist" })
	return list != nil && slices.ContainsFunc(list.Subtree(), func(other *Node) bool { return other != n && isOpen(other) && other.Box.Y == n.Box.Y })
}

// FlatLevel returns the level of a tree's item if only ARIA tells it, as in a virtual list, or else 0.
func (n *Node) FlatLevel() int {
	if !n.Is(Block) || n.Attr("role") != "treeitem" {
		return 0
	}
	if around := n.Ancestor((*Node).IsPartOfTree); around != nil && around.Attr("role") != "tree" {
		return 0
	}
	level, _ := strconv.Atoi(n.Attr("aria-level"))
	return level
}

// IsPartOfTree reports whether n has one of the roles that a tree is built of.
func (n *Node) IsPartOfTree() bool {
	return slices.Contains([]string{"tree", "treeitem", "group"}, n.Attr("role"))
}
