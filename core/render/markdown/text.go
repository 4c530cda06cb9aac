package markdown

import (
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
)

// keepBlankLine writes one for an empty block among the lines of preformatted text.
func (c *converter) keepBlankLine(above, n *dom.Node, at place) {
	if n.Is(dom.KeepsSpaces) && isEmptyLine(n) && n.Tag == above.Tag && n.Box.H == above.Box.H && n.Box.Y > above.Box.Y && c.tallies.of(n).text == 0 {
		c.out.lineBreak(at.room)
	}
}

func (c *converter) text(n *dom.Node, at place) {
	c.afterGap = c.afterGap && (!n.Is(dom.Seen) || strings.TrimSpace(n.Text) == "")
	if n.Parent != nil && n.Parent.Paint.Has(dom.Italic) && !at.heading {
		at.style = at.with(italic)
	}
	if mark := revisionOf(n, &c.marks); mark != (span{}) {
		at.style = at.with(mark)
	}
	switch {
	case !n.Is(dom.Seen):
		// Words stay apart even where the space between them has no size.
		if strings.TrimSpace(n.Text) != n.Text {
			c.out.separate(space)
		}
	case n.IsGlyph():
	case !n.Is(dom.Generated) && n.Parent != nil && n.Parent.Is(dom.Preformatted):
		c.preformatted(n, at)
	default:
		if at.room != oneLine {
			c.out.indent(n.Indentation())
		}
		c.out.words(n.Text, at.style)
	}
}

// preformatted keeps the white space at the ends of a text too. That may be the indentation of code, after a sign or the number of a line.
func (c *converter) preformatted(n *dom.Node, at place) {
	if !n.Parent.Is(dom.KeepsSpaces) || at.room == oneLine {
		c.lines(n.Text, at, n.ShowsSpaceRun())
		return
	}
	rest := strings.TrimLeftFunc(n.Text, unicode.IsSpace)
	c.out.keepSpaces(n.Text[:len(n.Text)-len(rest)])
	c.lines(n.Text, at, n.ShowsSpaceRun())
	c.out.keepSpaces(rest[len(strings.TrimRightFunc(rest, unicode.IsSpace)):])
}

// lines writes text whose line breaks and indentation show. With spaced, so do the spaces between its words.
func (c *converter) lines(text string, at place, spaced bool) {
	write := c.out.words
	if spaced && mask.Prose(dom.Squash(text)) == dom.Squash(text) { // the spaces could hide a secret from the mask
		write = c.out.spacedWords
	}
	for line := range strings.Lines(strings.ReplaceAll(text, "\u00a0", " ")) {
		if at.room != oneLine {
			c.out.indent(line[:len(line)-len(strings.TrimLeft(line, " \t"))])
		}
		write(line, at.style)
		if strings.HasSuffix(line, "\n") {
			c.out.lineBreak(at.room)
		}
	}
}
