package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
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
	items       map[*dom.Node]bool      // their clicks are delegated to a list
	labels      map[*dom.Node]string    // their text is printed as this name of a control
	standIns    map[*dom.Node]*dom.Node // a tucked-away box and the label that shows for it elsewhere, each by the other
	label       string                  // the name that the label at hand is printed as
	muted       int                     // inside an element whose text has been printed as a name
	nesting     int                     // containers; deeper ones than can be indented are left out
	inClickable int
	arranging   bool // within a table that only places what is in a cell

	root      *dom.Node
	modal     *modal // of the document at hand, or nil
	searching bool
	lastTable *dom.Node
	split     dom.SplitRows
	spans     map[*dom.Node]rowSpans // by the parent of the rows
}

// Build returns the outline of an element, with the frames in it.
func Build(root *dom.Node) []Line { return build(root, false) }

// BuildToSearch is Build with nothing folded, and with the menus that open on hover.
func BuildToSearch(root *dom.Node) []Line { return build(root, true) }

func build(root *dom.Node, searching bool) []Line {
	if root == nil {
		return nil
	}
	b := &builder{items: map[*dom.Node]bool{}, labels: map[*dom.Node]string{}, spans: map[*dom.Node]rowSpans{}, root: root, searching: searching}
	b.split, b.standIns = dom.SplitRows{}, map[*dom.Node]*dom.Node{}
	b.document(root)
	b.noteUndrawn(root, root.UndrawnAround())
	if !searching {
		b.lines = foldBlankPlaces(foldGutters(b.lines), root)
	}
	MarkKeys(b.lines)
	return b.lines
}

// MarkKeys marks the lines of private keys, since a search, a diff or a cursor can show them without the one that says what they are.
func MarkKeys(lines []Line) {
	if !slices.ContainsFunc(lines, func(l Line) bool { return strings.Contains(l.Text, mask.KeyLabel) }) {
		return
	}
	for i, text := range strings.Split(mask.MarkKeys(strings.Join(textsOf(lines), "\n")), "\n") {
		lines[i].Text = text
	}
}

func (b *builder) document(root *dom.Node) {
	for _, n := range root.Subtree() {
		if n.IsText() {
			continue
		}
		if box := standsInFor(n); box != nil {
			b.standIns[n], b.standIns[box] = box, n
		}
		for _, label := range n.NamingLabels() {
			b.noteLabel(label, n)
		}
		for id := range strings.FieldsSeq(n.Attr("aria-labelledby")) {
			b.noteLabel(n.Referenced(id), n)
		}
	}
	outer, outerZone := b.modal, b.zone
	b.modal = openModal(root)
	if b.modal != nil {
		b.zone |= behindModal
	}
	b.node(root)
	b.endLine()
	b.modal, b.zone = outer, outerZone
}

// noteLabel makes sure that a label is printed once, as its control's name, unless a column would then look empty.
func (b *builder) noteLabel(label, control *dom.Node) {
	if label == nil || control.Contains(label) || !isField(control) && len(control.NamingLabels()) == 0 || inOtherColumn(label, control) {
		return
	}
	// Without the label, words would seem to be about the control before, and a field would lose those around it.
	if hasWordsBetween(label, control) || hasEntryBetween(control, label) {
		return
	}
	if kind := aria.Role(label); kind == "" && controlKind(control, aria.Role(control)) != "" && shown(control) {
		if name := aria.Name(control); len(name) <= maxName {
			b.labels[label] = name
		}
	}
}

// hasWordsBetween reports whether a hint or other text shows between a label and a control that closely follows it.
func hasWordsBetween(label, control *dom.Node) bool {
	const reach = 40
	from := label.Order + len(label.Subtree())
	if control.Order <= from || control.Order > from+reach {
		return false
	}
	return slices.ContainsFunc(label.Doc.Nodes[from:control.Order], func(n *dom.Node) bool {
		return n.Is(dom.Seen) && strings.Contains(strings.TrimSpace(n.Text), " ") && !isValueOf(n, control)
	})
}

// hasEntryBetween reports whether a field shows between a control and a label that closely follows it.
func hasEntryBetween(control, label *dom.Node) bool {
	const reach = 40
	from := control.Order + len(control.Subtree())
	return from < label.Order && label.Order <= from+reach && slices.ContainsFunc(label.Doc.Nodes[from:label.Order], (*dom.Node).ShowsEntry)
}

// isValueOf reports whether a text is what a widget draws for an input that it has tucked away.
func isValueOf(text, control *dom.Node) bool {
	face := VisibleBox(control)
	return face != nil && face.Contains(text)
}

func (b *builder) node(n *dom.Node) {
	if n.IsText() {
		switch {
		case b.isLabelsColon(n):
			b.space()
		case b.marks.IsExplained(n):
		case b.muted == 0 || b.muted == 1 && b.label != "" && !nameContains(b.label, n.Text, false):
			b.text(n)
		}
		return
	}
	role := aria.Role(n)
	if role == "grid" || role == "treegrid" {
		b.split.Add(n)
	} else if b.split.IsLaterPart(n) {
		return
	}
	if zone := b.zoneOf(n, role); zone != b.zone {
		outer := b.zone
		b.endLine()
		b.zone = zone
		defer func() { b.endLine(); b.zone = outer }()
	}
	if marker := n.Attr(dom.Marker); marker != "" && n.Is(dom.Seen) && b.muted == 0 {
		b.endLine()
		defer b.number(len(b.lines), marker)
	}
	if b.muted == 0 && n.IsSuggestions() {
		b.group("popup", func() { b.element(n, role) })
		return
	}
	b.element(n, role)
}

// isLabelsColon reports whether n is only the colon after a label, which is printed elsewhere, as its control's name.
func (b *builder) isLabelsColon(n *dom.Node) bool {
	return len(b.labels) > 0 && strings.TrimSpace(n.Text) == ":" && b.labels[n.PreviousSibling()] != ""
}

// number puts the marker of a list's item before the first of its lines.
func (b *builder) number(first int, marker string) {
	b.endLine()
	if first < len(b.lines) {
		l := &b.lines[first]
		if l.quoted {
			l.Text = afterElement(l.Text)
		}
		l.Text, l.quoted = quote.Line(marker)+" "+l.Text, true
	}
}

func (b *builder) element(n *dom.Node, role string) {
	if box := b.standIns[n]; box != nil {
		if n.Tag == "label" {
			b.control(box, controlKind(box, aria.Role(box)))
		}
		return
	}
	if kind := controlKind(n, role); kind != "" && shown(n) {
		b.control(n, kind)
		return
	}
	if n.Is(dom.OnHover) {
		b.revealedByHover(n)
	}
	if n.Is(dom.Unrendered) || b.foldsNameless(n) {
		return
	}
	if formula := n.Formula(); formula != "" && b.muted == 0 {
		b.writeFormula(formula, n)
		return
	}
	if name := b.labels[n]; name != "" {
		outer := b.label
		b.muted, b.label = b.muted+1, name
		defer func() { b.muted, b.label = b.muted-1, outer }()
	}
	if n.Is(dom.Block) || n.Tag == "br" {
		b.endLine()
		if n.EndsItemsLine() {
			defer b.joinLastLine(len(b.lines))
		}
		if side := n.SideOfListing(); side != "" && b.muted == 0 {
			b.add(Line{Text: "[" + side + " side]", InView: n.Is(dom.InView)})
		}
		defer b.endBlock(n, len(b.lines))
	} else if n.IsSpacedBox() {
		b.space()
		defer b.space()
	}
	if b.muted == 0 && n.IsExponent() {
		b.write("^", n)
	}
	pointer, first := b.pointerKind(n), len(b.lines)
	switch media, container := mediaKind(n, role), containerKind(n, role); {
	case n.IsFrame():
		b.frame(n)
	case media != "":
		b.media(n, media, pointer)
	case container == "table" && b.inRow > 0 && (b.arranging || n.ArrangesCell()):
		b.arrangement(n, pointer)
	case container != "" && b.nesting < maxIndent && !b.isDrawing(n):
		b.nesting++
		b.container(n, container)
		b.nesting--
	case pointer != "":
		b.pointerTarget(n, role, pointer)
		b.noteHeading(n, role, first)
	default:
		b.content(n, role)
	}
	note := b.marks.Note(n)
	if note != "" && (pointer != "" || n.Tag == "canvas") && n.SeenText() == "" { // its icon has been printed as its name
		note = b.marks.State(n)
	}
	if b.muted == 0 {
		b.writeNote(note, n, first)
	}
}

// noteHeading lets a heading that can be pressed or dragged head what follows, as a plain one does. Its lines began at first.
func (b *builder) noteHeading(n *dom.Node, role string, first int) {
	if role != "heading" || !n.Is(dom.Block) {
		return
	}
	if first < len(b.lines) {
		b.lines[first].heading = true
	} else {
		b.open.heading = true
	}
}

// joinLastLine puts the line at that index, if it is the last, at the end of the one before.
func (b *builder) joinLastLine(at int) {
	if at > 0 && at == len(b.lines)-1 {
		b.lines = append(b.lines[:at-1], join(b.lines[at-1:], b.divider()))
	}
}

// endBlock ends an element whose lines began at first. Editors and terminals draw a blank line as an empty block with the tag and height of the one before.
func (b *builder) endBlock(n *dom.Node, first int) {
	const widestGutter = 200
	b.endLine()
	if len(b.lines) == first+1 && n.Is(dom.KeepsSpaces) && n.Box.W > widestGutter && n.Tag == "div" {
		b.lines[first].ownLine = true
	}
	if len(b.lines) > first {
		b.hangRecord(n, first)
		b.noteUndrawn(n, n.UndrawnRows())
	} else if first > 0 && numbersEmptyLine(b.lines[first-1], n) {
		b.lines[first-1].Text += " |"
	}
	if len(b.lines) != first || first == 0 || !b.lines[first-1].spaced || !n.Is(dom.Seen) || n.Box.H == 0 || n.Box.H > dom.HighestLine {
		return
	}
	if n.Parent == b.editorLines {
		b.blankLines++
	} else if previous := n.PreviousSibling(); previous != nil && previous.Tag == n.Tag && previous.Box.H == n.Box.H && previous.Box.Y < n.Box.Y {
		b.blankLines++
	}
}

func (b *builder) noteUndrawn(n *dom.Node, rows dom.Undrawn) {
	if rows.Any() {
		b.endLine()
		b.add(Line{Text: "[" + rows.String() + " are not drawn; scroll it for them]", InView: n.Is(dom.InView), undrawn: true})
	}
}

func (b *builder) children(n *dom.Node) {
	if b.editorLines == nil && n.HasEditorLines() {
		b.editorLines = n
		defer func() { b.editorLines, b.blankLines = nil, 0 }()
	}
	if rows := n.DrawnRows(); rows != nil {
		b.drawnRows(rows)
		return
	}
	var previous, box *dom.Node // box is previous but for white space
	pairs := pairing{tail: tailClass(n)}
	for _, child := range n.InReadingOrder() {
		if previous != nil && !b.spaced && previous.IsApartFrom(child) {
			b.space()
		}
		if box != nil && child.WrapsAfter(box) {
			b.endLine()
		}
		if !child.IsText() || strings.TrimSpace(child.Text) != "" {
			box = child
		}
		first := len(b.lines)
		b.node(child)
		if pairs.tail != "" && len(b.lines) > first {
			pairs.add(child, b.lines[first:])
		}
		previous = child
	}
}

// content writes what is in an element that gets no ref.
func (b *builder) content(n *dom.Node, role string) {
	switch {
	case role == "heading":
		b.heading(n)
	case (role == "row" || n.Tag == "tr") && hasState(n, "aria-selected"):
		b.group("row [selected]", func() { b.row(n) })
	case role == "row" || n.Tag == "tr", b.inRow == 0 && b.editorLines == nil && n.DrawnCells() != nil:
		b.row(n)
	case role == "blockquote" && b.nesting < maxIndent:
		b.nesting++
		b.group("quote", func() { b.children(n) })
		b.nesting--
	case role == "alert" || role == "status":
		b.group(role, func() { b.children(n) })
	case role == "list" && isSublist(n), n.Tag == "dl" && n.Parent.Tag == "dd", role == "group" && isBranch(n):
		b.depth++
		b.children(n)
		b.endLine()
		b.depth--
	case n.IsTile():
		lines := b.capture(func() { b.children(n) })
		if len(lines) > 1 && fitsOneLine(lines, maxItemLine) {
			lines = []Line{join(lines, " · ")}
		}
		b.lines = append(b.lines, lines...)
	case n.Is(dom.Block) && !n.Is(dom.Preformatted) && len(n.Children) > 1 && (role == "listitem" || role != "list" && isRowHigh(n)):
		lines := b.capture(func() { b.children(n) })
		if len(lines) > 1 && fitsOneLine(lines, maxItemLine) && (role == "listitem" || sideBySide(n)) && !holdsRows(lines) {
			lines = []Line{join(lines, b.divider())}
		}
		b.lines = append(b.lines, lines...)
	default:
		b.children(n)
	}
}

// holdsRows reports whether several lines are rows of a table. On one line they would read as one record.
func holdsRows(lines []Line) bool {
	first := slices.IndexFunc(lines, startsCell)
	return first >= 0 && slices.ContainsFunc(lines[first+1:], startsCell)
}

func startsCell(l Line) bool { return l.startsCell }

// isSublist also holds for a list that follows the item that it belongs to.
func isSublist(list *dom.Node) bool {
	return list.Ancestor(func(a *dom.Node) bool { return a.Tag == "li" || a.Tag == "ul" || a.Tag == "ol" }) != nil
}

// group puts what write produces under a head that has no ref.
func (b *builder) group(head string, write func()) {
	if lines := b.capture(write); len(lines) > 0 {
		b.writeGroup(Line{Text: head}, lines, true)
	}
}

func isRowHigh(n *dom.Node) bool {
	return n.Box.H > 0 && n.Box.H <= rowHeight && n.Parent != nil && n.Tag != "body"
}

// sideBySide reports whether an element's child blocks lie in one row.
func sideBySide(n *dom.Node) bool {
	parts := slices.DeleteFunc(slices.Clone(n.Children), func(child *dom.Node) bool {
		return !child.Is(dom.Seen) || child.IsText() && strings.TrimSpace(child.Text) == ""
	})
	if len(parts) == 1 && parts[0].Is(dom.Block) {
		return sideBySide(parts[0])
	}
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

func (b *builder) heading(n *dom.Node) {
	isHandled := func(inner *dom.Node) bool { return !inner.IsText() && b.pointerKind(inner) != "" }
	if !holdsControl(n) && !slices.ContainsFunc(n.Subtree()[1:], isHandled) {
		if text := n.SeenText(); b.muted == 0 && (text != "" || n.Is(dom.Seen) && holdsSeen(n)) {
			b.endLine()
			b.add(Line{Text: withName("heading", cmp.Or(text, iconName(n))) + revisions(n) + b.marks.States(n), InView: n.Is(dom.InView), heading: true})
		}
		return
	}
	if lines := b.capture(func() { b.children(n) }); len(lines) > 0 {
		b.writeGroup(Line{Text: "heading", heading: true}, []Line{join(lines, " ")}, true)
	}
}
