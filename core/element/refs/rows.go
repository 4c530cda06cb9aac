package refs

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
)

const (
	maxRowNodes  = 400 // anything larger is a part of the page, not a record
	maxRowPieces = 24
	neighbours   = 6 // on each side, to compare a row with
)

// rowCache spares the several refs of one row, and its neighbours, from working out its text again.
type rowCache struct {
	texts map[*dom.Node][]string
	keys  map[*dom.Node][]string
}

func newRowCache() rowCache { return rowCache{map[*dom.Node][]string{}, map[*dom.Node][]string{}} }

func (c rowCache) pieces(row *dom.Node) []string {
	pieces, ok := c.texts[row]
	if !ok {
		pieces = piecesOf(row)
		if pieces == nil {
			pieces = valuesOf(row)
		}
		c.texts[row] = pieces
	}
	return pieces
}

// piecesOf returns the runs of text that say which record a row shows. What
// can be edited, decoration and the captions of buttons change without the record doing so.
func piecesOf(row *dom.Node) []string {
	var pieces []string
	nodes := row.Subtree()
	for i := 0; i < len(nodes) && len(pieces) < maxRowPieces; i++ {
		switch n := nodes[i]; {
		case n.IsText():
			if text := dom.Squash(n.SourceText()); text != "" && !n.Is(dom.Unrendered) && !isRelativeTime(text) {
				pieces = append(pieces, strings.Clone(text))
			}
		case n != row && (n.Is(dom.Unrendered) || hasVolatileText(n) || n.Attr("aria-hidden") == "true"):
			i += len(n.Subtree()) - 1
		case n.Tag == "img" && n.Attr("alt") != "":
			pieces = append(pieces, strings.Clone(n.Attr("alt")))
		}
	}
	return pieces
}

// hasVolatileText reports whether n is a button, a select, an editor or a popup of suggestions.
func hasVolatileText(n *dom.Node) bool {
	return n.Is(dom.Editable) || n.Tag == "button" || n.Tag == "select" || n.Attr("role") == "button" || isComboboxList(n)
}

// isComboboxList reports whether n is the popup of a text field beside it. The list of a drawn select stays, since its options are records.
func isComboboxList(n *dom.Node) bool {
	isField := func(other *dom.Node) bool { return other.Tag == "input" && other.Attr("role") == "combobox" }
	return n.Attr("role") == "listbox" && n.Is(dom.Absolute|dom.Fixed) && slices.ContainsFunc(n.Parent.Children, isField)
}

func isRelativeTime(text string) bool {
	return len(text) < 24 && (strings.HasSuffix(text, " ago") || strings.EqualFold(text, "just now") || strings.HasSuffix(text, "前"))
}

// valuesOf stands in for the text of a row that has only fields.
func valuesOf(row *dom.Node) []string {
	var values []string
	for _, n := range row.Subtree() {
		if value := n.Attr(dom.Value); value != "" && (n.Tag == "input" || n.Tag == "textarea") && len(values) < maxRowPieces {
			values = append(values, strings.Clone(value))
		}
	}
	return values
}

func recordID(row *dom.Node) string {
	return strings.Clone(cmp.Or(row.Attr("data-id"), row.Attr("data-key"), row.Attr("data-row-key")))
}

// rowOf returns the nearest element around n that shows one record among others, or nil.
func (c rowCache) rowOf(n *dom.Node) *dom.Node {
	own := -1 // how many pieces of text n itself has
	for row := n; row.Parent != nil && !row.Is(dom.Partial) && len(row.Subtree()) <= maxRowNodes; row = row.Parent {
		role := aria.Role(row)
		declared := row.Tag == "tr" || slices.Contains([]string{"row", "listitem", "article", "treeitem", "option", "dialog", "alertdialog"}, role)
		if !declared && (row == n || row.Tag == "td" || strings.HasSuffix(role, "cell") || !repeats(row)) {
			continue
		}
		// Its text changes with the tab, or is only the counts on the tabs.
		if n.Attr("role") == "tab" && (slices.ContainsFunc(row.Subtree(), isTabPanel) || row != n && hasOnlyCounts(c.pieces(row))) {
			return nil
		}
		if own < 0 && row != n {
			own = len(piecesOf(n))
			if hasVolatileText(n) {
				own = 0
			}
		}
		// What is typed into a field does not identify it.
		typedInto := (n.Tag == "input" || n.Tag == "textarea") && piecesOf(row) == nil
		if len(c.pieces(row)) > max(own, 0) && !typedInto || recordID(row) != "" {
			return row
		}
	}
	return nil
}

func hasOnlyCounts(pieces []string) bool {
	return len(pieces) > 0 && withoutDigits(strings.Join(pieces, "")) == ""
}

func isTabPanel(n *dom.Node) bool { return n.Attr("role") == "tabpanel" }

// Neighbours returns the elements near a row that have its tag.
func Neighbours(row *dom.Node) []*dom.Node {
	if row.Parent == nil {
		return nil
	}
	var near []*dom.Node
	for _, other := range row.WithSiblings(2*neighbours, 2*neighbours) {
		if other != row && other.Tag == row.Tag {
			near = append(near, other)
		}
	}
	return near
}

// repeats reports whether an element beside this one is built the same way.
func repeats(row *dom.Node) bool {
	shape := func(n *dom.Node) (tags []string) {
		tags = append(tags, n.FirstClass())
		for _, child := range n.Children[:min(len(n.Children), 8)] {
			if !child.IsText() {
				tags = append(tags, child.Tag)
			}
		}
		return tags
	}
	own := shape(row)
	return slices.ContainsFunc(Neighbours(row), func(other *dom.Node) bool { return slices.Equal(shape(other), own) })
}

// key returns the pieces that tell a row from its neighbours: the first that they lack and that is no mere
// row number, and the first such that is a word, since records can share a date or an amount by chance.
func (c rowCache) key(row *dom.Node) []string {
	if key, ok := c.keys[row]; ok {
		return key
	}
	near := Neighbours(row)
	var key []string
	for _, piece := range c.pieces(row) {
		ordinal := len(piece) <= 5 && strings.Trim(piece, "0123456789.#") == ""
		if ordinal || slices.ContainsFunc(near, func(other *dom.Node) bool { return slices.Contains(c.pieces(other), piece) }) {
			continue
		}
		word := strings.ContainsFunc(piece, unicode.IsLetter)
		if word || key == nil {
			key = append(key, piece)
		}
		if word {
			break
		}
	}
	if key == nil {
		key = c.pieces(row)
	}
	c.keys[row] = key
	return key
}

// RowOf returns the nearest element around n that shows one record among others, or nil.
func RowOf(n *dom.Node) *dom.Node { return newRowCache().rowOf(n) }

// TextsOf returns the runs of text that say which record a row shows.
func TextsOf(row *dom.Node) []string { return piecesOf(row) }

// IsDialog reports whether a row is a dialog, which shows one record but is in no list.
func IsDialog(row *dom.Node) bool { return strings.HasSuffix(aria.Role(row), "dialog") }

// ItemOf returns the item of a list that n is or is in, or nil.
func ItemOf(n *dom.Node) *dom.Node {
	row := RowOf(n)
	for item := n; item.Parent != nil && item != row && len(item.Subtree()) <= maxRowNodes; item = item.Parent {
		declared := item.Tag == "li" || item.Tag == "tr" || item.Attr("draggable") == "true"
		if declared || item.Is(dom.Block) && item.Tag != "td" && item.SeenText() != "" && repeats(item) && (item.Has("tabindex") || row == nil) {
			return item
		}
	}
	if row == nil || IsDialog(row) {
		return nil
	}
	return row
}
