package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type rect struct{ left, top, right, bottom float64 }

func rectOf(r []float64) rect { return rect{r[0], r[1], r[0] + r[2], r[1] + r[3]} }

func (r rect) width() float64  { return r.right - r.left }
func (r rect) height() float64 { return r.bottom - r.top }

// tiny reports whether nothing could be read in so small an area.
func (r rect) tiny() bool { return r.width() <= 1 || r.height() <= 2 }

func (r rect) intersect(o rect) rect {
	return rect{max(r.left, o.left), max(r.top, o.top), min(r.right, o.right), min(r.bottom, o.bottom)}
}

// precedes reports whether r is on an earlier line than o, or before it on the same line.
func (r rect) precedes(o rect) bool {
	return (r.top+r.bottom)/2 < o.top || r.top < o.bottom && r.left <= o.left
}

// painting says how much of a node can be seen. Each field follows from the parent's.
type painting struct {
	clip                      rect // where the node can show, with any scrolling
	inner, absolute, viewport rect // the same for its children: in flow, absolute and fixed
	transparent               bool
	skipped                   bool  // never drawn: in a closed <details> or a hidden frame
	lazy                      bool  // laid out only once it is scrolled to
	ellipsis                  *node // the box that cuts its text short
	behind                    bool  // under a modal layer
}

// shown reports whether some of an element's box is drawn.
func (n *node) shown() bool { return n.drawn() && !n.box.intersect(n.clip).tiny() }

func (n *node) drawn() bool {
	return n.style("visibility") == "visible" && !n.transparent && !n.skipped
}

func (n *node) paint(inherited painting) {
	n.painting = inherited
	n.clip = inherited.inner
	switch {
	case isDocument(n):
		n.enterDocument()
	case n.tag != "#text" && len(n.styles) > 0:
		n.applyStyles()
	}
	for _, child := range n.children {
		next := n.painting
		closed := n.tag == "details" && !n.has("open") && child.tag != "summary"
		next.skipped = n.skipped || closed || n.style("content-visibility") == "hidden"
		child.paint(next)
	}
	if isDocument(n) {
		n.markBehindModal()
	}
}

func (n *node) enterDocument() {
	n.skipped = n.parent != nil && !n.parent.shown()
	n.inner = rect{0, 0, max(n.scrollSize[0], n.box.right), max(n.scrollSize[1], n.box.bottom)}
	n.absolute, n.viewport, n.ellipsis = n.inner, n.box, nil
}

var emptyClipPath = regexp.MustCompile(`^(inset\((50|100)%\)|circle\(0(px|%)?[ )])`)

func (n *node) applyStyles() {
	position := n.style("position")
	switch position {
	case "absolute":
		n.clip = n.absolute
	case "fixed":
		n.clip = n.viewport
	}
	n.transparent = n.transparent || n.style("opacity") == "0"
	n.lazy = n.lazy || n.style("content-visibility") == "auto"
	var cut rect
	_, err := fmt.Sscanf(n.style("clip"), "rect(%fpx, %fpx, %fpx, %fpx)", &cut.top, &cut.right, &cut.bottom, &cut.left)
	if err == nil && cut.tiny() && (position == "absolute" || position == "fixed") || emptyClipPath.MatchString(n.style("clip-path")) {
		n.clip, n.absolute, n.viewport = rect{}, rect{}, rect{}
	}
	n.inner = n.overflowClip()
	if n.style("transform") != "none" {
		n.absolute, n.viewport = n.inner, n.inner
	}
	if position != "static" {
		n.absolute = n.inner
	}
	if n.style("text-overflow") == "ellipsis" || n.style("-webkit-line-clamp") != "none" {
		n.ellipsis = n
	}
}

// overflowClip returns where an element's content can show. A pane that scrolls can show all of it.
func (n *node) overflowClip() rect {
	x, y := n.style("overflow-x"), n.style("overflow-y")
	givenToViewport := n.tag == "html" || n.tag == "body" && n.parent.style("overflow-y") == "visible"
	if givenToViewport || n.style("display") == "inline" && n.tag != "svg" || x == "visible" && y == "visible" {
		return n.clip
	}
	inner, seen := n.clip, n.box.intersect(n.clip)
	if x != "visible" {
		inner.left, inner.right = seen.left, seen.right
	}
	if y != "visible" {
		inner.top, inner.bottom = seen.top, seen.bottom
	}
	if inner.tiny() {
		return rect{}
	}
	if more := max(0, n.scrollSize[0]-n.box.width()); x == "auto" || x == "scroll" {
		inner.left, inner.right = inner.left-more, inner.right+more
	}
	if more := max(0, n.scrollSize[1]-n.box.height()); y == "auto" || y == "scroll" {
		inner.top, inner.bottom = inner.top-more, inner.bottom+more
	}
	return inner
}

// markBehindModal marks what is painted before a modal dialog, or before a fixed layer that takes every click in the viewport.
func (n *node) markBehindModal() {
	top := int64(-1)
	isOwn := func(e *node) bool { return e.closest(isDocument) == n }
	n.walk(func(e *node) {
		if e.tag == "#text" || e.style("visibility") != "visible" {
			return
		}
		covered := e.box.intersect(n.box)
		fills := covered.width() > 0.97*n.box.width() && covered.height() > 0.97*n.box.height()
		backdrop := fills && e.style("position") == "fixed" && e.style("pointer-events") != "none"
		modal := e.attrs["aria-modal"] == "true" || e.tag == "dialog" && e.style("overlay") == "auto"
		if (backdrop || modal && e.shown()) && isOwn(e) {
			top = max(top, e.paintOrder)
		}
	})
	var mark func(e *node)
	mark = func(e *node) {
		if isDocument(e) && e != n {
			e.walk(func(framed *node) { framed.behind = framed.behind || e.parent.behind })
			return
		}
		e.behind = e.paintOrder < top
		for _, child := range e.children {
			mark(child)
		}
	}
	mark(n)
}

const noColour = "rgba(0, 0, 0, 0)"

// inkless reports whether text has no colour, or that of the plain background under it.
func (n *node) inkless() bool {
	colour := n.style("-webkit-text-fill-color")
	isFilled := func(e *node) bool {
		return e.tag != "#text" && len(e.styles) > 0 && (e.style("background-color") != noColour || e.style("background-image") != "none")
	}
	ground := n.closest(isFilled)
	switch {
	case strings.HasPrefix(colour, "rgba") && strings.HasSuffix(colour, ", 0)"):
		return ground == nil || ground.style("background-clip") != "text"
	case ground == nil && colour != "rgb(255, 255, 255)":
		return false
	case ground == nil:
		ground = n.closest(isDocument)
	case ground.style("background-color") != colour || ground.style("background-image") != "none":
		return false
	}
	plain := true
	ground.walk(func(e *node) {
		if e != ground && (isFilled(e) || isPicture(e)) && !e.box.intersect(n.box).tiny() {
			plain = false
		}
	})
	return plain
}

func isPicture(n *node) bool {
	return slices.Contains([]string{"img", "svg", "canvas", "video"}, n.tag)
}
