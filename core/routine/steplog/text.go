package steplog

import (
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/snapshot"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// Kind says what a text is to its page.
type Kind int

// The kinds.
const (
	Plain Kind = iota
	Alert      // it announces a result
	Heading
	Caption // of a button or a field
	Data    // it is in a row or an option
)

// Text is all the text of an element that has some of its own.
type Text struct {
	Value string
	Kind  Kind
}

// Texts lists what a person can read in a page and its frames, apart from what has been entered in fields.
func Texts(top *dom.Document) (texts []Text) {
	const mostNodes, longest = 30, 300
	for doc := range top.WithFrames() {
		var latest *dom.Node
		for _, n := range doc.Nodes {
			if !n.IsText() || !n.Is(dom.Seen) || n.Parent == latest || n.Parent.Is(dom.Editable) || strings.TrimSpace(n.Text) == "" {
				continue
			}
			value := dom.Squash(n.Text)
			if len(n.Parent.Children) > 1 && len(n.Parent.Subtree()) <= mostNodes {
				value, latest = n.Parent.SeenText(), n.Parent
			}
			texts = append(texts, Text{mask.Unmark(quote.Cut(value, longest)), kindOf(n.Parent)})
		}
	}
	return texts
}

func kindOf(n *dom.Node) Kind {
	const levels = 5
	kind := Plain
	for level := 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		role := n.Attr("role")
		switch {
		case role == "alert", role == "status", n.Tag == "output", isFlash(n):
			if kind == Plain || kind == Heading {
				return Alert
			}
		case n.Tag == "tr", n.Tag == "option", slices.Contains([]string{"row", "option", "treeitem"}, role):
			return Data
		case kind != Plain:
		case role == "heading", len(n.Tag) == 2 && n.Tag[0] == 'h' && n.Tag != "hr":
			kind = Heading
		case role == "button", n.Tag == "button", n.Tag == "label":
			kind = Caption
		}
	}
	return kind
}

// isFlash reports whether a class calls an element by one of the customary words for a message about the last action.
func isFlash(n *dom.Node) bool {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if word, _, _ := strings.Cut(class, "-"); word == "flash" || word == "toast" || word == "snackbar" {
			return true
		}
	}
	return false
}

// Label names the element that has the focus, which may be nil, by nothing that a new build of the page changes.
func Label(n *dom.Node) string {
	if n == nil {
		return "the page"
	}
	if name := aria.Name(n); name != "" {
		return snapshot.Kind(n) + " " + quote.String(name, 80)
	}
	return snapshot.Kind(n)
}
