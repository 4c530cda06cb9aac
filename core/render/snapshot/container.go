package snapshot

import (
	"cmp"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

func (b *builder) container(n *dom.Node, kind string) {
	if kind == "table" || kind == "grid" { // its rows have lines of their own, also within a cell
		defer func(outer int) { b.inRow = outer }(b.inRow)
		b.endLine()
		b.inRow = 0
	}
	lines := b.capture(func() { b.children(n) })
	name := aria.Name(n)
	if len(lines) == 0 && n.Is(dom.Seen) && !n.Box.Empty() && kind != scrollable && handlerKind(n) != "" {
		b.writeElement(control(n, kind, cmp.Or(name, iconName(n))), n) // a menu that shows only its icon until it is opened
		return
	}
	if len(lines) == 0 && (name == "" || !n.Is(dom.Seen) || n.Box.Empty() || aria.Hidden(n)) {
		return
	}
	if kind == "table" && name == "" && n != b.root && isOneTable(lines) { // it only frames another
		b.lines = append(b.lines, lines...)
		return
	}
	if len(lines) > 0 && lines[0].Text == name {
		lines = lines[1:] // a caption or legend
	}
	head := Line{Text: withName(kind, name) + refMark, Nodes: []*dom.Node{n}, InView: n.Is(dom.InView) && len(lines) == 0}
	head.Text += wording.When(kind != scrollable && n.Is(dom.ScrollsY), " ["+scrollable+"]")
	head.Text += wording.When(hasState(n, "aria-busy"), " [busy]")
	if n.Tag == "table" {
		head.continues, b.lastTable = b.lastTable != nil && n.Continues(b.lastTable), n
	}
	b.writeGroup(head, lines, false)
}

func (b *builder) frame(n *dom.Node) {
	if !n.Is(dom.Seen) || n.Box.W < 3 || n.Box.H < 3 {
		return
	}
	b.endLine()
	head := Line{Text: withName("iframe", aria.Name(n)) + refMark, Nodes: []*dom.Node{n}, InView: n.Is(dom.InView)}
	var lines []Line
	if n.Content == nil || n.Content.URL == "about:blank" && n.Attr("loading") == "lazy" {
		head.Text += " [not loaded]"
	} else if n.Content.Root != nil {
		muted := b.muted
		b.muted = 0 // the name of a link around it has none of its text
		lines = b.capture(func() { b.document(n.Content.Root) })
		b.muted = muted
	}
	for i := range lines {
		lines[i].InView = lines[i].InView && head.InView
	}
	b.writeGroup(head, lines, false)
}

func (b *builder) media(n *dom.Node, kind, pointer string) {
	const iconSize = 48
	name := cmp.Or(aria.Name(n), n.WrappedIconName())
	large := n.Box.W >= iconSize && n.Box.H >= iconSize || n.Tag == "audio" || n.Tag == "canvas" && n.Box.W >= 2*iconSize && n.Box.H >= iconSize/6
	switch {
	case !n.Is(dom.Seen) || b.muted > 0 && (pointer == "" || b.inClickable == 0 && !isIconInLabel(n)) || n.Box.W <= 1:
	case kind == "progressbar" || kind == "meter":
		b.writeElement(strings.Replace(control(n, kind, name), refMark, "", 1), nil)
	case pointer != "" && !large:
		b.writeElement(control(n, pointer, name), n)
	case large && (name != "" || kind != "img" || pointer != "" || n.IsPictureSized() || n.IsUndescribedStrip()):
		b.writeElement(withName(kind, name)+refMark, n)
	case n.WrappedIconName() != "" && b.marks.IsExplained(n):
		b.writeElement(b.marks.Note(n.Children[0]), nil)
	case name != "" && !b.marks.IsExplained(n):
		b.writeElement(withName(kind, name), nil)
	}
	b.seen(n)
}
