package markdown

import (
	"strconv"
	"strings"

	"pi-browser/core/dom"
)

// list is the state of the list whose items are being written.
type list struct {
	numbered   bool
	next, step int
	tight      bool   // the next item follows without a blank line
	indent     string // of the latest item's content
	inItem     bool
}

func (c *converter) list(n *dom.Node, at place) {
	l := &list{numbered: n.Tag == "ol", next: 1, step: 1, tight: at.list != nil}
	if n.Has("reversed") {
		l.next, l.step = countItems(n), -1
	}
	if start, err := strconv.Atoi(n.Attr("start")); err == nil {
		l.next = start
	}
	outer := at.list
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

func countItems(n *dom.Node) int {
	count := 0
	for _, child := range n.Children {
		if child.Tag == "li" && !child.Is(dom.Unrendered) {
			count++
		}
	}
	return count
}

func (c *converter) item(n *dom.Node, at place) {
	if at.list == nil {
		at.list = &list{}
	}
	l, marker := at.list, "- "
	if l.numbered {
		if value, err := strconv.Atoi(n.Attr("value")); err == nil {
			l.next = value
		}
		marker = strconv.Itoa(l.next) + ". "
		l.next += l.step
	}
	l.indent = strings.Repeat(" ", len(marker))
	before := c.out.pending
	if l.tight {
		c.out.tighten()
	}
	l.inItem = true
	c.out.enter(container{first: marker, rest: l.indent})
	c.children(n, at)
	if c.out.atContainerStart() {
		c.out.pending = before
	} else {
		l.tight = true
	}
	c.out.leave()
	l.inItem = false
}
