package outline

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/aria"
	"pi-browser/core/dom"
	"pi-browser/core/mask"
)

const (
	maxItemLine = 200 // a list item or a row of boxes that is longer keeps its lines
	maxCellLine = 600
	// A block no higher than this is one visual row, whatever it is built from.
	rowHeight = 56
)

// builder walks a tree and writes its lines.
type builder struct {
	writer
	items   map[*dom.Node]bool // their clicks are delegated to a list
	labels  map[*dom.Node]bool // their text is printed as a control's name
	muted   int                // inside an element whose text has been printed as a name
	nesting int                // containers; deeper ones than can be indented are left out
	handled int                // inside a clickable
}

// Build returns the outline of an element, with the frames in it.
func Build(root *dom.Node) []Line {
	if root == nil {
		return nil
	}
	b := &builder{items: map[*dom.Node]bool{}, labels: map[*dom.Node]bool{}}
	b.document(root)
	MarkKeys(b.lines)
	return b.lines
}

// MarkKeys marks the lines of private keys, since a search, a diff or a cursor can show them without the one that says what they are.
func MarkKeys(lines []Line) {
	if !slices.ContainsFunc(lines, func(l Line) bool { return strings.Contains(l.Text, mask.KeyLabel) }) {
		return
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	for i, text := range strings.Split(mask.MarkKeys(strings.Join(texts, "\n")), "\n") {
		lines[i].Text = text
	}
}

func (b *builder) document(root *dom.Node) {
	for _, n := range root.Subtree() {
		if n.Tag == "label" {
			b.noteLabel(n, n.Control(), root)
		} else if !n.IsText() {
			for id := range strings.FieldsSeq(n.Attr("aria-labelledby")) {
				b.noteLabel(n.Referenced(id), n, root)
			}
		}
	}
	b.node(root)
	b.endLine()
}

// noteLabel makes sure that a label is printed once, as its control's name.
func (b *builder) noteLabel(label, control, root *dom.Node) {
	if label == nil || control == nil || !root.Contains(control) || control.Contains(label) || !isField(control) && len(control.Labels()) == 0 {
		return
	}
	if kind := aria.Role(label); kind == "" && controlKind(control, aria.Role(control)) != "" && shown(control) {
		b.labels[label] = len(aria.Name(control)) <= maxName && !control.Has("aria-label") ||
			strings.Contains(aria.Name(control), label.SeenText())
	}
}

func (b *builder) node(n *dom.Node) {
	if n.IsText() {
		if b.muted == 0 {
			b.text(n)
		}
		return
	}
	role := aria.Role(n)
	if kind := controlKind(n, role); kind != "" && shown(n) {
		b.control(n, kind)
		return
	}
	if n.Is(dom.Unrendered) {
		return
	}
	if b.labels[n] {
		b.muted++
		defer func() { b.muted-- }()
	}
	if n.Is(dom.Block) || n.Tag == "br" {
		b.endLine()
		defer b.endLine()
	} else if n.Is(dom.InlineBox) {
		b.space()
		defer b.space()
	}
	pointer := b.pointerKind(n)
	switch media, container := mediaKind(n, role), containerKind(n, role); {
	case n.IsFrame():
		b.frame(n)
	case media != "":
		b.media(n, media, pointer)
	case container != "" && b.nesting < maxIndent:
		b.nesting++
		b.container(n, container)
		b.nesting--
	case pointer != "":
		b.pointerTarget(n, role, pointer)
	default:
		b.content(n, role)
	}
}

func (b *builder) children(n *dom.Node) {
	for _, child := range n.Children {
		b.node(child)
	}
}

// content writes what is in an element that gets no ref.
func (b *builder) content(n *dom.Node, role string) {
	switch {
	case role == "heading":
		b.heading(n)
	case role == "row" || n.Tag == "tr":
		b.row(n)
	case role == "alert" || role == "status":
		if lines := b.capture(func() { b.children(n) }); len(lines) > 0 {
			b.under(Line{Text: role}, lines, true)
		}
	case role == "list" && slices.ContainsFunc(slices.Collect(n.Ancestors()), func(a *dom.Node) bool { return a.Tag == "li" }):
		b.depth++
		b.children(n)
		b.endLine()
		b.depth--
	case n.Is(dom.Block) && !n.Is(dom.Preformatted) && len(n.Children) > 1 && (role == "listitem" || n.Box.H <= rowHeight && n.Box.H > 0 && role != "list" && n.Parent != nil && n.Tag != "body"):
		lines := b.capture(func() { b.children(n) })
		if len(lines) > 1 && fitsOneLine(lines, maxItemLine) && (role == "listitem" || sideBySide(n)) {
			lines = []Line{join(lines, " | ")}
		}
		b.lines = append(b.lines, lines...)
	default:
		b.children(n)
	}
}

// sideBySide reports whether an element's child blocks lie in one row.
func sideBySide(n *dom.Node) bool {
	var previous *dom.Node
	for _, child := range n.Children {
		if child.IsText() || !child.Is(dom.Seen) {
			continue
		}
		if previous != nil && child.Box.Y >= previous.Box.Y+previous.Box.H-1 {
			return false
		}
		previous = child
	}
	return previous != nil
}

func (b *builder) control(n *dom.Node, kind string) {
	if n.Is(dom.Block) {
		b.endLine()
		defer b.endLine()
	}
	// A change to one field should not reprint all those beside it.
	if isField(n) && slices.ContainsFunc(b.open.Nodes, isField) {
		b.endLine()
	}
	name := controlName(n)
	b.atom(control(n, kind, name), n)
	if n.Tag == "select" || n.Is(dom.Editable) || len(n.Children) == 0 {
		return
	}
	// Its text is in its name, unless that was cut short. Controls within it are their own.
	if len(name) <= maxName {
		b.muted++
		defer func() { b.muted-- }()
	}
	b.handled++
	b.depth++
	for _, child := range n.Children {
		if len(name) > maxName || holdsControl(child) {
			b.node(child)
		}
	}
	b.depth--
	b.handled--
}

func holdsControl(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return !inner.IsText() && (inner.IsFrame() || controlKind(inner, aria.Role(inner)) != "") && shown(inner)
	})
}

func (b *builder) heading(n *dom.Node) {
	if !holdsControl(n) {
		if text := n.SeenText(); b.muted == 0 && (text != "" || n.Is(dom.Seen) && holdsSeen(n)) {
			b.endLine()
			b.add(Line{Text: titled("heading", cmp.Or(text, iconName(n))), InView: n.Is(dom.InView), heading: true})
		}
		return
	}
	if lines := b.capture(func() { b.children(n) }); len(lines) > 0 {
		b.under(Line{Text: "heading", heading: true}, []Line{join(lines, " ")}, true)
	}
}

// row writes a table row on one line, unless the table is there for layout.
func (b *builder) row(n *dom.Node) {
	b.endLine()
	start, cells := len(b.lines), cellsOf(n)
	joined, flat := make([]Line, 0, len(cells)), true
	b.inRow++
	for _, cell := range cells {
		first := len(b.lines)
		b.node(cell)
		b.endLine()
		if flat = flat && fitsOneLine(b.lines[first:], maxCellLine); flat {
			joined = append(joined, join(b.lines[first:], " "))
		}
	}
	b.inRow--
	if flat && len(b.lines) > start {
		line := join(joined, " | ")
		line.Text = strings.Trim(strings.TrimRight(line.Text, " |"), " ")
		b.lines = b.lines[:start]
		b.add(line)
	}
}

// cellsOf looks through the wrappers that grids put around their cells.
func cellsOf(row *dom.Node) []*dom.Node {
	cells := make([]*dom.Node, 0, len(row.Children))
	for _, child := range row.Children {
		switch {
		case child.Is(dom.Unrendered), child.IsText() && strings.TrimSpace(child.Text) == "":
		case child.Is(dom.Boxless):
			cells = append(cells, cellsOf(child)...)
		default:
			cells = append(cells, child)
		}
	}
	return cells
}

func (b *builder) container(n *dom.Node, kind string) {
	b.endLine()
	lines := b.capture(func() { b.children(n) })
	name := aria.Name(n)
	if len(lines) == 0 && (name == "" || !n.Is(dom.Seen) || n.Box.Empty() || aria.Hidden(n)) {
		return
	}
	if len(lines) > 0 && lines[0].Text == name {
		lines = lines[1:] // a caption or legend
	}
	head := Line{Text: titled(kind, name) + refMark, Nodes: []*dom.Node{n}, InView: n.Is(dom.InView) && len(lines) == 0}
	if kind != scrollable && n.Is(dom.ScrollsY) {
		head.Text += " [" + scrollable + "]"
	}
	if flagged(n, "aria-busy") {
		head.Text += " [busy]"
	}
	b.under(head, lines, false)
}

func (b *builder) frame(n *dom.Node) {
	if !n.Is(dom.Seen) || n.Box.W < 3 || n.Box.H < 3 {
		return
	}
	b.endLine()
	head := Line{Text: titled("iframe", aria.Name(n)) + refMark, Nodes: []*dom.Node{n}, InView: n.Is(dom.InView)}
	var lines []Line
	if n.Content == nil || n.Content.URL == "about:blank" && n.Attr("loading") == "lazy" {
		head.Text += " [not loaded]"
	} else if n.Content.Root != nil {
		lines = b.capture(func() { b.document(n.Content.Root) })
	}
	for i := range lines {
		lines[i].InView = lines[i].InView && head.InView
	}
	b.under(head, lines, false)
}

func (b *builder) media(n *dom.Node, kind, pointer string) {
	const iconSize = 48
	name := aria.Name(n)
	large := n.Box.W >= iconSize && n.Box.H >= iconSize || n.Tag == "audio"
	switch {
	case !n.Is(dom.Seen) || b.muted > 0 || n.Box.W <= 1:
	case kind == "progressbar" || kind == "meter":
		b.atom(strings.Replace(control(n, kind, name), refMark, "", 1), nil)
	case pointer != "" && !large:
		b.atom(control(n, pointer, name), n)
	case large && (name != "" || kind != "img" || pointer != ""):
		b.atom(titled(kind, name)+refMark, n)
	case name != "":
		b.atom(titled(kind, name), nil)
	}
	b.seen(n)
}

// pointerKind returns the word for a plain element that responds to the pointer, or "" if it does not by itself.
func (b *builder) pointerKind(n *dom.Node) string {
	kind := handled(n)
	if kind == "" && b.items[n] {
		kind = clickable
	}
	if kind == "" || b.labels[n] || b.muted > 0 && !n.Is(dom.Listens) || b.handled > 0 && kind == clickable && !n.Is(dom.Listens) {
		return ""
	}
	if kind == draggable || n.Is(dom.Pointer) {
		return kind
	}
	if items := delegatesTo(n); len(items) > 0 && n.Is(dom.Listens) {
		for _, item := range items {
			b.items[item] = item.Box.H <= 4*rowHeight
		}
		return ""
	}
	// A listener around controls, or around much of the page, is there for what is in it.
	if holdsControl(n) && n.Tag != "tr" && n.Tag != "li" || b.items[n] && holdsControl(n) || n.Box.H > n.Doc.Viewport.H/2 && len(n.Subtree()) > 12 {
		return ""
	}
	return kind
}

func (b *builder) pointerTarget(n *dom.Node, role, kind string) {
	b.handled++
	defer func() { b.handled-- }()
	if role == "heading" || role == "row" || role == "columnheader" {
		kind = role
	}
	simple := role != "row" && !holdsControl(n) && !slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool { return inner.Is(dom.Listens) })
	if text := n.SeenText(); simple && len(text) <= maxItemLine {
		b.atom(control(n, kind, cmp.Or(text, iconName(n))), n)
		return
	}
	b.endLine()
	lines := b.capture(func() {
		if role == "row" {
			b.row(n)
		} else {
			b.children(n)
		}
	})
	if len(lines) == 1 && len(lines[0].Nodes) == 1 && !lines[0].opens && role != "row" && lines[0].Nodes[0].SeenText() == n.SeenText() {
		b.lines = append(b.lines, lines...) // a mere wrapper of one control
		return
	}
	if len(lines) > 1 && fitsOneLine(lines, maxItemLine) {
		lines = []Line{join(lines, " | ")}
	}
	b.under(Line{Text: kind + refMark + states(n), Nodes: []*dom.Node{n}, InView: n.Is(dom.InView)}, lines, true)
}
