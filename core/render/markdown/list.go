package markdown

import (
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// list is the state of the list whose items are being written.
type list struct {
	tight  bool   // the next item follows without a blank line
	indent string // of the latest item's content
	inItem bool
}

func (c *converter) list(n *dom.Node, at place) {
	l, outer := &list{tight: at.list != nil}, at.list
	at.list = l
	if outer == nil || outer.inItem {
		c.children(n, at)
		return
	}
	// Editors put a sublist after the item that it belongs to, not within it.
	c.out.enter(container{first: outer.indent, rest: outer.indent, begun: true})
	c.children(n, at)
	c.out.leave()
}

func (c *converter) item(n *dom.Node, at place) {
	if at.list == nil {
		at.list = &list{}
	}
	l, marker, label := at.list, "- ", n.Attr(dom.Marker)
	if _, err := strconv.ParseUint(strings.TrimSuffix(label, "."), 10, 30); err == nil && strings.HasSuffix(label, ".") {
		marker, label = label+" ", ""
	}
	l.indent = strings.Repeat(" ", len(marker))
	before := c.out.pending
	if l.tight {
		c.out.tighten()
	}
	l.inItem = true
	c.out.enter(container{first: marker, rest: l.indent})
	if label != "" && n.Is(dom.Seen) { // Markdown numbers only in digits
		c.out.words(label+" ", at.style)
		c.out.glued = true
	}
	c.children(n, at)
	c.note(n, at)
	if c.out.atContainerStart() {
		c.out.pending = before
	} else {
		l.tight = true
	}
	c.out.leave()
	l.inItem = false
}
