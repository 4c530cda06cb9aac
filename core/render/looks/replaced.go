package looks

import (
	"cmp"
	"strings"

	"pi-browser/core/page/dom"
)

// markReplacedWords names a picture by the words that it stands for, and reports whether it did. A control that shows nothing else has them in its name.
func (p *page) markReplacedWords(n *dom.Node) bool {
	control := within(n, isOperated)
	if !n.Parent.Is(dom.Seen) || n.Box.H > largestIcon || control != nil && !p.hasWords(control) && !n.Is(dom.Invisible) {
		return false
	}
	words := ""
	for _, child := range n.Children {
		words += child.Text
	}
	p.note(n, iconCalled(cmp.Or(strings.TrimSpace(n.Tooltip()), dom.Squash(words))))
	return true
}

// markLigatures puts a mark in the place of a word that an icon font draws as a picture. Within a control the word is a part of its name.
func (p *page) markLigatures(signs []*dom.Node) {
	isPressed := func(n *dom.Node) bool { return isOperated(n) || n.Is(dom.Pointer|dom.Listens) || n.IsHeading() }
	for _, n := range signs {
		if !isLigature(n) || within(n, isPressed) != nil {
			continue
		}
		if !strings.Contains(p.notes[n], "[icon") {
			p.note(n, describeIcon(n))
		}
		for _, word := range n.Children {
			p.explained[word] = true
		}
	}
}
