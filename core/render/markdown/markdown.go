// Package markdown writes what a person can see of a page as Markdown or as plain text.
package markdown

import (
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
)

// Markdown converts root and what lies within it to GitHub Flavored Markdown.
// With articleOnly it keeps just the main content and its title.
func Markdown(root *dom.Node, articleOnly bool) string { return convert(root, articleOnly, false) }

// Text is Markdown without the markup: only list markers are left, the marks of what only style says, and tabs between the cells of a table.
func Text(root *dom.Node, articleOnly bool) string { return convert(root, articleOnly, true) }

func convert(root *dom.Node, articleOnly, plain bool) string {
	if root == nil {
		return ""
	}
	c := converter{out: &writer{paragraph: paragraph{plain: plain}}, plain: plain, articleOnly: articleOnly, tallies: tallies{}, leftOut: map[*dom.Node]bool{}}
	c.resolver.site = siteOf(root.Doc)
	c.page(root)
	text := c.out.finish()
	if articleOnly && (text == "" || text == gapMark) {
		return convert(root, false, plain)
	}
	return text
}

// room is how much structure fits where a node is written.
type room int

const (
	anyBlocks room = iota
	onlyLines      // a table cell
	oneLine        // a heading or a link
)

// place is what a node inherits from those around it.
type place struct {
	style
	room    room
	heading bool   // bold already, and no place for a link to itself
	cardURL string // the link around a card, which goes on the card's heading
	list    *list
}

type converter struct {
	out         *writer
	plain       bool
	articleOnly bool
	tallies     tallies
	leftOut     map[*dom.Node]bool
	afterGap    bool // no text has been written since the last mark of one
	resolver    resolver
	marks       looks.Marks
}

// page writes the root of the conversion, or that of a frame within it.
func (c *converter) page(root *dom.Node) {
	defer c.noteUndrawn(root.UndrawnAround())
	if !c.articleOnly {
		c.node(root, place{})
		return
	}
	parts, gapBefore, gapAfter := c.article(root)
	dialog := dialogOver(root)
	if dialog != nil && dialog.Contains(parts[len(parts)-1]) {
		parts, gapAfter = nil, false
	} else if dialog != nil {
		c.leftOut[dialog] = true
	}
	for i, part := range parts {
		if gapBefore && i == len(parts)-1 {
			c.out.separate(blankLine)
			c.markGap(root, place{})
		}
		c.out.separate(blankLine)
		wasLeftOut := c.leftOut[part]
		c.leftOut[part] = false // a notice that floats
		c.node(part, place{})
		c.leftOut[part] = wasLeftOut
		if around := part.UndrawnAround(); around != root.UndrawnAround() {
			c.noteUndrawn(around)
		}
	}
	if gapAfter {
		c.out.separate(blankLine)
		c.markGap(root, place{})
	}
	// It is what a person is looking at.
	if dialog != nil {
		clear(c.leftOut)
		c.out.separate(blankLine)
		c.node(dialog, place{})
	}
}

func (c *converter) node(n *dom.Node, at place) {
	if n.IsButton() && !c.leftOut[n] {
		c.button(n, at)
	} else {
		c.content(n, at)
	}
}

func (c *converter) content(n *dom.Node, at place) {
	switch formula := n.Formula(); {
	case n.Is(dom.Unrendered), n.IsText() && c.marks.IsExplained(n):
	case n.IsText():
		c.text(n, at)
	case c.leftOut[n]:
		c.markGap(n, at)
	case n.IsFrame():
		c.frame(n, at)
	case n.Tag == "br":
		c.out.lineBreak(at.room)
	case isField(n):
		c.field(n, at)
	case formula != "":
		c.out.separate(gapAround(n).within(at.room))
		c.out.words(formula, at.style)
		c.out.separate(gapAround(n).within(at.room))
	case c.isGutterBesideCode(n):
	case n.Tag == "tr" && at.room != anyBlocks:
		c.innerRow(n, at)
	case at.room == anyBlocks && n.Tag == "tr" && (n.IsLineOfCells() && c.tallies.of(n).holds&^holdsWords == 0 || c.isRowOfTiles(n)):
		c.out.separate(newLine)
		c.drawnRow(cellsOf(n), at)
		c.out.separate(newLine)
	case at.room == anyBlocks && n.IsBlankTwin():
		c.out.separate(newLine)
		c.out.words("[empty cell]", at.style)
		c.out.separate(newLine)
	case at.room == anyBlocks && c.tallies.isWideListing(n):
		c.wideListing(n)
	default:
		around := gapAround(n).within(at.room)
		c.out.separate(around)
		if n.IsSuggestions() {
			c.out.words("[popup] ", at.style)
		}
		if n.IsEditor() && n.ShowsPlaceholder() {
			c.out.words(emptyField+" ", at.style)
		}
		if side := n.SideOfListing(); side != "" {
			c.out.words("["+side+" side]", at.style)
			c.out.separate(newLine.within(at.room))
		}
		if !c.structure(n, at) {
			c.inline(n, tiled(n, at))
		}
		if kind := kindOf(n); kind != item && kind != heading || at.room != anyBlocks { // their notes go within them
			c.note(n, at)
		}
		c.out.separate(around)
		if at.room == anyBlocks {
			c.noteUndrawn(n.UndrawnRows())
		}
	}
}

const gapMark = "[…]"

// markGap stands for a part within the main content that is left out.
func (c *converter) markGap(n *dom.Node, at place) {
	around := gapAround(n).within(at.room)
	c.out.separate(around)
	if c.tallies.of(n).text > 0 && !c.afterGap {
		c.out.markup(gapMark, at.style)
		c.out.separate(around)
		c.afterGap = true
	}
}

// tiled keeps a figure on one line with its caption.
func tiled(n *dom.Node, at place) place {
	if n.IsTile() {
		at.room = oneLine
	}
	return at
}

func (c *converter) noteUndrawn(rows dom.Undrawn) {
	if rows.Any() {
		c.out.separate(blankLine)
		c.out.block("[" + rows.String() + " are not drawn here; scroll for them]")
	}
}

func (c *converter) children(n *dom.Node, at place) {
	if cells := n.DrawnCells(); cells != nil && at.room == anyBlocks {
		c.drawnRow(cells, at)
		return
	}
	if rows := n.DrawnRows(); rows != nil && at.room == anyBlocks {
		for _, row := range rows {
			c.drawnRow(row, at)
			c.out.separate(newLine)
		}
		return
	}
	var previous, previousBlock, box *dom.Node // box is previous but for white space
	for _, child := range n.InReadingOrder() {
		if child.Is(dom.Unrendered) {
			continue
		}
		if child.Is(dom.Block) && !c.leftOut[child] {
			if previousBlock != nil {
				c.partCards(previousBlock, child, at)
				c.keepBlankLine(previousBlock, child, at)
			}
			previousBlock = child
		}
		if previous != nil && !at.code && previous.IsApartFrom(child) {
			c.out.separate(space)
		}
		if box != nil && child.WrapsAfter(box) {
			c.out.separate(newLine.within(at.room))
		}
		if !child.IsText() || strings.TrimSpace(child.Text) != "" {
			box = child
		}
		c.node(child, at)
		previous = child
	}
}

func (c *converter) frame(n *dom.Node, at place) {
	root := shownRoot(n)
	if root == nil {
		return
	}
	c.out.separate(blankLine.within(at.room))
	if at.room == anyBlocks {
		c.page(root)
	} else {
		c.node(root, at)
	}
	c.out.separate(blankLine.within(at.room))
}

// shownRoot returns the root of what a frame element shows, if a person can see that.
func shownRoot(n *dom.Node) *dom.Node {
	if n.Content == nil || !n.Is(dom.Seen) || isTiny(n) {
		return nil
	}
	return n.Content.Root
}

// structure writes n if Markdown has a block for it, and reports whether it did.
func (c *converter) structure(n *dom.Node, at place) bool {
	kind := kindOf(n)
	if at.room != anyBlocks {
		if kind == codeBlock {
			at.code = true
			c.lines(c.codeText(n), at, true)
		}
		return kind == codeBlock
	}
	switch kind {
	case heading:
		c.heading(n, at)
	case codeBlock:
		c.codeBlock(n)
	case table:
		return c.table(n, at)
	case itemList:
		c.list(n, at)
	case item:
		c.item(n, at)
	case quote:
		c.contain(n, at, container{first: "> ", rest: "> "})
	case definition:
		c.out.tighten()
		c.contain(n, at, container{first: ": ", rest: "  "})
	case rule:
		if n.Is(dom.Seen) && !c.plain {
			c.out.rule()
		}
	default:
		return c.tallies.joinsTables(n) && c.table(n, at)
	}
	return true
}

func (c *converter) contain(n *dom.Node, at place, box container) {
	if c.plain {
		box = container{}
	}
	c.out.enter(box)
	c.children(n, at)
	c.out.leave()
}

func (c *converter) heading(n *dom.Node, at place) {
	at.room, at.heading = oneLine, true
	if at.cardURL != "" {
		at.style = at.with(linkSpan(n, at.cardURL))
	}
	text := c.capture(n, at)
	if text == "" {
		return
	}
	if !c.plain {
		text = strings.Repeat("#", headingLevel(n)) + " " + escapeClosingHashes(text)
	}
	c.out.block(text)
}

func headingLevel(n *dom.Node) int {
	if level, err := strconv.Atoi(n.Attr("aria-level")); err == nil {
		return min(max(level, 1), 6)
	}
	if n.IsHeading() {
		return int(n.Tag[1] - '0')
	}
	return 2
}

// capture returns n as inline content, instead of writing it.
func (c *converter) capture(n *dom.Node, at place) string {
	outer := c.out
	c.out = &writer{paragraph: paragraph{plain: c.plain, inline: true}}
	c.node(n, at)
	text := c.out.finish()
	c.out = outer
	return text
}

func (c *converter) inline(n *dom.Node, at place) {
	switch n.Tag {
	case "a":
		c.link(n, at)
		return
	case "img":
		c.image(n, at)
		return
	case "b", "strong":
		if !at.heading {
			at.style = at.with(bold)
		}
	case "i", "em":
		at.style = at.with(italic)
	case "code", "kbd", "samp", "tt":
		at.code = true
	}
	if n.IsExponent() {
		c.out.words("^", at.style)
	}
	c.toggle(n, at)
	c.children(n, at)
}
