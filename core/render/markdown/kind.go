package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// kind is the Markdown block that an element stands for.
type kind int

const (
	generic kind = iota
	prose
	heading
	codeBlock
	table
	itemList
	item
	quote
	definition
	rule
)

const (
	rowHeight  = 48 // a box up to this high holds its children side by side, if they span its middle
	rowOverlap = 4
	tinyLength = 2
)

func kindOf(n *dom.Node) kind {
	switch roleOf(n) {
	case "heading":
		return heading
	case "table", "grid", "treegrid":
		return table
	case "list":
		return itemList
	case "listitem":
		return item
	}
	switch n.Tag {
	case "dt", "dd":
		if isTerm(n) {
			return prose
		}
		return definition
	case "p", "dl", "figure", "details", "section", "article", "main", "nav", "aside", "header", "footer", "form", "fieldset":
		return prose
	case "table":
		return table
	case "ul", "ol", "menu":
		return itemList
	case "li":
		return item
	case "blockquote":
		return quote
	case "hr":
		return rule
	}
	switch {
	case n.IsHeading():
		return heading
	case isCodeBlock(n):
		return codeBlock
	}
	return generic
}

// isTerm reports whether a dt or a dd is what the next one is about. Some pages swap the two tags.
func isTerm(n *dom.Node) bool {
	isPart := func(other *dom.Node) bool { return other.Tag == "dt" || other.Tag == "dd" }
	siblings := n.Parent.Children
	if siblings[slices.IndexFunc(siblings, isPart)].Tag == "dt" {
		return n.Tag == "dt"
	}
	for _, last := range slices.Backward(siblings) {
		if isPart(last) {
			return last.Tag == "dt" && n.Tag == "dd"
		}
	}
	return false
}

func roleOf(n *dom.Node) string {
	role, _, _ := strings.Cut(strings.TrimSpace(n.Attr("role")), " ")
	return strings.ToLower(role)
}

func hasClass(n *dom.Node, names ...string) bool {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if slices.Contains(names, class) {
			return true
		}
	}
	return false
}

// isTiny reports whether n is too small to show anything, as a tracking pixel is.
func isTiny(n *dom.Node) bool { return n.Box.W <= tinyLength && n.Box.H <= tinyLength }

// gapAround returns what sets an element off from the text before and after it.
func gapAround(n *dom.Node) gap {
	switch kind := kindOf(n); {
	case kind == item, kind == definition, n.Tag == "g" && n.Is(dom.Block):
		return newLine
	case n.Tag == "text" && n.Is(dom.InlineBox):
		return space
	case kind != generic && (kind != prose || n.Is(dom.Block)):
		return blankLine
	case len(n.Children) == 0 && (n.Is(dom.Absolute) || n.Is(dom.Block) && n.Parent != nil && n.Parent.Is(dom.InlineBox)): // a decoration, which breaks no line
		return space
	case n.Is(dom.Block) && !sharesRow(n) && !n.EndsItemsLine(), isInlineCard(n):
		return newLine
	case n.Is(dom.Block), n.Tag == "button":
		return space
	}
	return noGap
}

// sharesRow reports whether a block, such as a flex item, sits on one line with its siblings.
func sharesRow(n *dom.Node) bool {
	row := n.Parent
	if row == nil || row.Box.H > rowHeight || n.Box.W >= row.Box.W && len(row.Children) > 1 {
		return false
	}
	middle := row.Box.Y + row.Box.H/2
	return n.Box.Y <= middle-rowOverlap && middle+rowOverlap <= n.Box.Y+n.Box.H
}

// isInlineCard reports whether n is an inline box with several lines or a labelled checkbox of its own, which would else run into its neighbour's.
func isInlineCard(n *dom.Node) bool {
	return n.Is(dom.InlineBox) && n.Tag == "div" && slices.ContainsFunc(n.Children, func(child *dom.Node) bool {
		labelled := child.Control()
		return child.Tag == "br" && !child.Is(dom.Unrendered) || labelled != nil && labelled.Parent == n && labelled.InputType() == "checkbox"
	})
}
