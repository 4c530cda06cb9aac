package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// partCards draws a line between two cards of a list that have blank lines within them.
// Else what starts the second, such as a badge above its title, would read as the end of the first.
func (c *converter) partCards(first, second *dom.Node, at place) {
	isTwin := first.Tag == second.Tag && second.Is(dom.Block) && second.Has("class") && first.FirstClass() == second.FirstClass()
	if at.room != anyBlocks || !isTwin || kindOf(second) != generic || sharesRow(second) {
		return
	}
	holds := c.tallies.of(first).holds & c.tallies.of(second).holds
	if holds&(holdsHeading|holdsParagraph) == 0 || startsWithBlock(second) {
		return
	}
	c.out.separate(blankLine)
	if !c.plain {
		c.out.rule()
	}
}

// startsWithBlock reports whether the first words of a card are in a heading or a paragraph, which sets them off by itself.
func startsWithBlock(card *dom.Node) bool {
	nodes := card.Subtree()
	words := slices.IndexFunc(nodes, func(n *dom.Node) bool { return n.Is(dom.Seen) && strings.TrimSpace(n.Text) != "" })
	if words < 0 {
		return true
	}
	for n := nodes[words].Parent; n != card; n = n.Parent {
		if kindOf(n) == heading || n.Tag == "p" {
			return true
		}
	}
	return false
}
