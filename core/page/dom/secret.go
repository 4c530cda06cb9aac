package dom

import (
	"strings"

	"pi-browser/core/text/mask"
)

// markSecrets marks the secrets that only several text nodes together give away, as in: Bearer <b>token</b>.
// A reply is masked last, when markup may stand between those nodes, or only one of them may be quoted.
// A known secret is masked here and now, since not even a reply's data may have it.
func (d *Document) markSecrets(known mask.Finder) {
	p := passage{known: known}
	p.element(d.Root, false)
	p.end()
	if p.metHover { // what shows on hover may complete a secret, or stand within one
		p = passage{known: known, withHover: true}
		p.element(d.Root, false)
		p.end()
	}
}

// passage is the text of one line, or of all those that a private key runs through.
type passage struct {
	texts []string
	nodes []*Node // nil for a text that only parts others
	words int     // how many of the nodes are not blank
	inKey bool
	known mask.Finder // may be nil

	withHover, metHover bool
}

// element adds the text within n. Revealed says that it counts though it does not show now.
func (p *passage) element(n *Node, revealed bool) {
	if n.Is(Block) || n.Tag == "br" {
		p.endLine()
	}
	for i, child := range n.Children {
		p.metHover = p.metHover || child.Is(OnHover)
		revealed := revealed || p.withHover && child.Is(OnHover)
		if child.Is(Unrendered) && !revealed {
			continue
		}
		if i > 0 && p.words > 0 && partsWords(n.Children[i-1], child) {
			p.add(" ", nil)
		}
		if child.IsText() {
			p.text(child, revealed)
		} else {
			p.element(child, revealed)
		}
	}
	if n.Is(Block) {
		p.endLine()
	}
}

// partsWords keeps a token from running on into what stands beside it, such as a button to copy it.
func partsWords(n, next *Node) bool {
	standsAlone := func(n *Node) bool {
		return n.Tag == "button" || n.Is(OnHover) || n.Is(InlineBox) && !n.Is(Preformatted) && !n.isRunOfCode()
	}
	return standsAlone(n) || standsAlone(next) || next.Tag == "a" && !n.IsText() || n.IsApartFrom(next)
}

func (p *passage) text(n *Node, revealed bool) {
	words := strings.TrimSpace(n.Text)
	keepsBreaks := n.Parent.Is(Preformatted)
	if keepsBreaks && strings.HasPrefix(strings.TrimLeft(n.Text, " \t"), "\n") {
		p.endLine()
	}
	switch {
	case words == "" && p.words > 0:
		p.add(" ", nil)
	case words != "" && (revealed || n.Is(Seen)) && !n.IsGlyph():
		p.add(n.Text, n)
		p.words++
		p.inKey = p.inKey || len(words) >= len(mask.KeyLabel) && strings.Contains(words, mask.KeyLabel)
	}
	if keepsBreaks && strings.HasSuffix(strings.TrimRight(n.Text, " \t"), "\n") {
		p.endLine()
	}
}

func (p *passage) add(text string, n *Node) {
	p.texts, p.nodes = append(p.texts, text), append(p.nodes, n)
}

func (p *passage) endLine() {
	if p.inKey {
		p.add(" | ", nil) // no other secret reaches across this
		return
	}
	p.end()
}

func (p *passage) end() {
	if p.words > 0 && p.known != nil {
		p.replace(mask.HideAcross(p.texts, p.known))
	}
	if p.words > 1 {
		p.replace(mask.MarkAcross(p.texts))
	}
	p.texts, p.nodes, p.words = p.texts[:0], p.nodes[:0], 0
}

func (p *passage) replace(texts map[int]string) {
	for i, text := range texts {
		if n := p.nodes[i]; n != nil {
			p.texts[i], n.Text, n.Flags = text, text, n.Flags|HoldsSecret
		}
	}
}
