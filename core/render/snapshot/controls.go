package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

func (b *builder) control(n *dom.Node, kind string) {
	if n.Is(dom.Block) {
		b.endLine()
		defer b.endLine()
	}
	// A change to one field should not reprint all those beside it.
	if isField(n) && slices.ContainsFunc(b.open.Nodes, isField) {
		b.endLine()
	}
	if level := min(n.FlatLevel(), maxIndent); level > 1 {
		b.depth += level - 1
		defer func() { b.endLine(); b.depth -= level - 1 }()
	}
	if n.IsEditor() {
		defer b.noteUndrawn(n, n.UndrawnRows())
	}
	name := controlName(n)
	if b.longValue(n, kind, name) {
		return
	}
	note := cmp.Or(b.marks.Note(n), b.stateOfCaption(n), b.stateOfLabel(n))
	b.writeNamed(withoutWhatNoteSays(control(n, kind, name), note), n)
	if note != "" {
		b.writeNote(note, n, len(b.lines))
	}
	if n.Tag == "select" && (b.searching || n == b.root) {
		b.furtherOptions(n)
	}
	if n.Tag == "select" || n.Is(dom.Editable) || len(n.Children) == 0 {
		return
	}
	// Its text is in its name, unless that was cut short. Controls within it are their own.
	if len(name) <= maxName {
		b.muted++
		defer func() { b.muted-- }()
	}
	b.inClickable++
	b.depth++
	for _, child := range n.Children {
		if len(name) > maxName || holdsControl(child) || slices.ContainsFunc(child.Subtree(), isOnHover) {
			b.node(child)
		} else if n.SeenText() != "" {
			b.innerButtons(child, n)
		}
	}
	b.depth--
	b.inClickable--
}

// stateOfLabel returns the mark of the label that stands in for a tucked-away box, unless the box says as much itself.
func (b *builder) stateOfLabel(n *dom.Node) string {
	if kind := n.InputType(); kind != "radio" && kind != "checkbox" || n.Is(dom.Checked|dom.Disabled) || len(n.Labels()) == 0 || b.labels[n.Labels()[0]] == "" {
		return ""
	}
	return b.marks.State(n.Labels()[0])
}

// stateOfCaption returns the mark of a part that has all of a control's words, and gets no line of its own.
func (b *builder) stateOfCaption(n *dom.Node) string {
	const reach = 6
	parts := n.Subtree()[1:]
	for _, part := range parts[:min(len(parts), reach)] {
		if !part.IsText() && controlKind(part, aria.Role(part)) != "" {
			break
		}
		if state := b.marks.State(part); state != "" && part.SeenText() != "" && part.SeenText() == n.SeenText() {
			return state
		}
	}
	return ""
}

// isBranch reports whether a group holds the children of a tree's item, and lies beside that item.
func isBranch(group *dom.Node) bool {
	around := group.Ancestor((*dom.Node).IsPartOfTree)
	return around != nil && around.Attr("role") != "treeitem" && slices.ContainsFunc(group.Parent.Children, func(other *dom.Node) bool {
		return other.Order < group.Order && slices.ContainsFunc(other.Subtree(), func(n *dom.Node) bool { return n.Attr("role") == "treeitem" })
	})
}

// longValue writes a field with its value on the lines below it, if that is too long to stand beside it.
func (b *builder) longValue(n *dom.Node, kind, name string) bool {
	if !isField(n) || n.Tag == "select" || HoldsSecret(n) {
		return false
	}
	value := valueOf(n, name)
	if utf8.RuneCountInString(value) <= maxValue {
		return false
	}
	b.inValue = true
	defer func() { b.inValue = false }()
	lines := b.capture(func() {
		for line := range strings.Lines(MarkIfSecret(n, value)) {
			b.spaced = true
			b.write(line, n)
			before := len(b.lines)
			b.endLine()
			if len(b.lines) == before {
				b.blankLines++
			}
		}
	})
	for i := range lines {
		lines[i].value, lines[i].broken = true, true
	}
	head := strings.TrimSpace(nameAndStates(n, kind, name) + b.marks.States(n) + " " + b.marks.Note(n))
	b.writeGroup(Line{Text: head + ":", Nodes: []*dom.Node{n}, InView: n.Is(dom.InView)}, lines, false)
	return true
}

// innerButtons writes the parts of a control that take a click of their own, such as the arrow of a tree's item or a badge on a card.
// In a link or a button all has the hand cursor, so there only a listener tells. So it does for a part with words.
func (b *builder) innerButtons(part, whole *dom.Node) {
	if part.IsText() || part.Is(dom.Unrendered) {
		return
	}
	kind := handlerKind(part)
	if kind == "" && part.Is(dom.Seen) && part.Attr("title") != "" {
		kind = clickable // as the icon that closes a tab
	}
	if kind != "" && !part.Box.Empty() {
		text := part.SeenText()
		needsListener := text != "" || whole.Tag == "a" || whole.Tag == "button"
		isCaption := text != "" && strings.HasPrefix(whole.SeenText(), text)
		if !isCaption && (!needsListener || part.Is(dom.Listens)) {
			b.writeElement(control(part, kind, cmp.Or(text, iconName(part))), part)
			return
		}
	}
	for _, child := range part.Children {
		b.innerButtons(child, whole)
	}
}

func isOnHover(n *dom.Node) bool { return n.Is(dom.OnHover) }

// isBlankUntilHovered reports whether a control draws nothing itself, and all within it shows only under the pointer.
func isBlankUntilHovered(n *dom.Node) bool {
	return len(n.Children) == 1 && isOnHover(n.Children[0]) && n.Tag != "button" && n.Paint.Fill|n.Paint.Border == 0 && !n.Paint.Has(dom.Pictured)
}

// revealedByHover writes the controls that show only while the pointer is near: those of a row, and in a search those of menus too.
func (b *builder) revealedByHover(group *dom.Node) {
	const mostInRow = 8
	var controls []*dom.Node
	for nodes := group.Subtree(); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		switch {
		case n.IsText():
		case n.Is((dom.Unrendered | dom.Invisible) &^ group.Flags), n.Has("hidden"), n.InputType() == "hidden":
			nodes = nodes[len(n.Subtree())-1:]
		case controlKind(n, aria.Role(n)) != "" && !shown(n) || n.Is(dom.Listens) && !n.Is(dom.Seen) && !holdsAnyControl(n):
			controls, nodes = append(controls, n), nodes[len(n.Subtree())-1:]
		}
	}
	if len(controls) == 0 || !b.searching && (b.zone&surrounding != 0 || !inRow(group)) {
		return
	}
	if !b.searching && len(controls) > mostInRow {
		b.writeElement("["+strconv.Itoa(len(controls))+" more on hover]", nil)
		return
	}
	for _, n := range controls {
		kind := cmp.Or(controlKind(n, aria.Role(n)), clickable)
		b.writeElement(nameAndStates(n, kind, cmp.Or(aria.Name(n), iconName(n)))+" [on hover]", n)
	}
}

// inRow reports whether n lies in one of several items, each of which has actions of its own.
func inRow(n *dom.Node) bool {
	itemRoles := []string{"row", "listitem", "treeitem", "option", "article"}
	item := n.Ancestor(func(a *dom.Node) bool { return slices.Contains(itemRoles, aria.Role(a)) })
	return item != nil && (n.Tag != "ul" || n.Parent != item || !isOneControl(item))
}

// isOneControl reports whether all that an item shows is the caption of one control, as an entry of a menu does.
func isOneControl(item *dom.Node) bool {
	return slices.ContainsFunc(item.Children, func(child *dom.Node) bool { return child.Tag == "a" && child.SeenText() == item.SeenText() })
}

func holdsAnyControl(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool { return !inner.IsText() && controlKind(inner, aria.Role(inner)) != "" })
}

func holdsControl(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		return !inner.IsText() && (inner.IsFrame() || controlKind(inner, aria.Role(inner)) != "") && shown(inner)
	})
}

// holdsHand reports whether a part of n has the hand cursor, and words of its own.
func holdsHand(n *dom.Node) bool {
	return slices.ContainsFunc(n.Subtree()[1:], func(inner *dom.Node) bool {
		return inner.Is(dom.Pointer) && inner.Is(dom.Seen) && !inner.Paint.Has(dom.Hovered) && !inner.Parent.Is(dom.Pointer) &&
			strings.ContainsFunc(inner.SeenText(), unicode.IsLetter)
	})
}

// daysIn returns the days of the calendars within a small element that has no hand cursor. They often get the hand cursor only when hovered.
func daysIn(n *dom.Node) (days []*dom.Node) {
	const mostNodes = 2000
	if n.Is(dom.Pointer) || len(n.Subtree()) > mostNodes {
		return nil
	}
	if n.Tag == "tbody" {
		return n.Parent.Days()
	}
	for _, inner := range n.Subtree() {
		days = append(days, inner.Days()...)
	}
	return days
}

// pointerKind returns the word for a plain element that responds to the pointer, or "" if it does not by itself.
func (b *builder) pointerKind(n *dom.Node) string {
	kind := handlerKind(n)
	if kind == "" && b.items[n] {
		kind = clickable
	}
	isOwnIcon := b.inClickable > 0 && n.Tag == "img" && n.Is(dom.Pointer) && !n.Parent.Is(dom.Pointer) // as a tree's arrow beside its link
	isOwnAction := kind != "" && b.muted == 0 && (looks.IsDrawnCheckbox(n) || isOneOfActions(n))
	if isOwnAction || kind != "" && (isCross(n) || isOwnIcon || b.muted > 0 && b.inClickable == 0 && isIconInLabel(n)) {
		return kind
	}
	if kind == "" || b.labels[n] != "" || drawsBox(n) || b.muted > 0 && !n.Is(dom.Listens) || b.inClickable > 0 && kind == clickable && !n.Is(dom.Listens) {
		return ""
	}
	if kind == draggable || isDisclosure(n) {
		return kind
	}
	if days := daysIn(n); days != nil {
		for _, day := range days {
			b.items[day] = true
		}
		return ""
	}
	if items := delegatesTo(n); len(items) > 0 && n.Is(dom.Listens|dom.Pointer) {
		for _, item := range items {
			b.items[item] = item.Box.H <= 4*rowHeight
		}
		return ""
	}
	if cells := headingsIn(n); cells != nil { // a click on one heading is not one on the next
		for _, cell := range cells {
			b.items[cell] = cell.SeenText() != "" && !holdsControl(cell)
		}
		return ""
	}
	if n.Is(dom.Pointer) {
		return kind
	}
	// A listener around controls, or around much of the page, is there for what is in it.
	isItem := n.Tag == "tr" || n.Tag == "li"
	if b.modal != nil && n.Contains(b.modal.dialog) && n != b.modal.dialog {
		return ""
	}
	if !isItem && (holdsControl(n) || holdsHand(n)) || b.items[n] && holdsControl(n) || n.Box.H > n.Doc.Viewport.H/2 && len(n.Subtree()) > 12 {
		return ""
	}
	return kind
}

// isIconInLabel reports whether n is a picture within a label that invites a click of its own. One may also stand in for a box that is tucked away.
func isIconInLabel(n *dom.Node) bool {
	label := n.Ancestor(func(a *dom.Node) bool { return a.Tag == "label" })
	if label == nil || label.Control() == nil || n.Parent.Is(dom.Pointer) || n.Box.Empty() || n.SeenText() != "" || holdsAnyControl(n) {
		return false
	}
	field := label.Control()
	return field.Is(dom.Seen) && field.Box.W > 2 && field.Box.Intersect(n.Box).Area() < n.Box.Area()/2
}

// isCross reports whether all that n shows is the sign for closing or removing.
func isCross(n *dom.Node) bool {
	return len(n.Children) == 1 && slices.Contains([]string{"×", "✕", "✖", "⨯"}, strings.TrimSpace(n.Children[0].Text))
}

// drawsBox reports whether n is the picture of the checkbox or radio button that lies in the same place.
func drawsBox(n *dom.Node) bool {
	input := n.PreviousSibling()
	if input != nil && input.IsText() {
		input = input.PreviousSibling()
	}
	if input == nil || input.InputType() != "checkbox" && input.InputType() != "radio" {
		return false
	}
	return shown(input) && !input.Box.Intersect(n.Box).Empty() && n.SeenText() == ""
}

func (b *builder) pointerTarget(n *dom.Node, role, kind string) {
	b.inClickable++
	defer func() { b.inClickable-- }()
	if role == "heading" || role == "row" || role == "columnheader" {
		kind = role
	}
	text := n.SeenText()
	isOwnLine := func(inner *dom.Node) bool {
		return inner.Is(dom.Listens) || isOneOfActions(inner) || inner.Tag == "canvas" && inner.IsPictureSized() ||
			text == "" && inner.IsLargeImage() && inner.Is(dom.Seen) && aria.Name(inner) == "" ||
			looks.IsDrawnCheckbox(inner) && n.IsCell() || isTellingImage(inner, n)
	}
	simple := role != "row" && !holdsControl(n) && !slices.ContainsFunc(n.Subtree()[1:], isOwnLine)
	isPartOfCode := func(inner *dom.Node) bool {
		return inner.Tag == "pre" && inner.Is(dom.Seen) && inner.SeenText() != text
	}
	listing := role != "row" && slices.ContainsFunc(n.Subtree(), isPartOfCode)
	if simple && !listing && len(text) <= maxItemLine && (b.inRow > 0 || !slices.ContainsFunc(n.Subtree(), showsLineBreak)) {
		b.writeNamed(namedByText(n, kind, text), n)
		return
	}
	lines := b.capture(func() {
		if role == "row" {
			b.row(n)
		} else {
			b.children(n)
		}
	})
	if len(lines) == 0 && role != "row" {
		b.writeElement(control(n, kind, iconName(n)), n)
		return
	}
	if len(lines) == 1 && len(lines[0].Nodes) == 1 && !lines[0].opens && role != "row" && lines[0].Nodes[0].SeenText() == n.SeenText() {
		b.lines = append(b.lines, lines...) // a mere wrapper of one control
		return
	}
	if len(lines) > 1 && !listing && fitsOneLine(lines, maxItemLine) {
		lines = []Line{join(lines, b.divider())}
	}
	b.writeGroup(Line{Text: kind + refMark + states(n), Nodes: []*dom.Node{n}, InView: n.Is(dom.InView)}, lines, !listing)
}

// isTellingImage reports whether n is an image beside the words of an element, and the page says something else of it.
func isTellingImage(n, around *dom.Node) bool {
	if n.Tag != "img" || !n.Is(dom.Seen) {
		return false
	}
	words := around.SeenText()
	return words != "" && !nameContains(words, aria.Name(n), false)
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// namedByText is control for a plain element. Its name keeps the breaks and spaces that the page preserves, unless they could hide a secret from the mask.
func namedByText(n *dom.Node, kind, text string) string {
	plain := control(n, kind, cmp.Or(text, iconName(n)))
	if text == "" || !slices.ContainsFunc(n.Subtree(), showsSpacing) || mask.Prose(text) != text {
		return plain
	}
	name := quote.Spaced(escaper.Replace(quote.Cut(strings.TrimLeft(n.SeenLines(), "\n"), maxName)))
	return kind + ` "` + name + `"` + strings.TrimPrefix(plain, withName(kind, text))
}

func showsSpacing(n *dom.Node) bool {
	return showsLineBreak(n) || n.ShowsSpaceRun() || n.Tag == "br" && !n.Is(dom.Unrendered) && n.Parent.Is(dom.Preformatted)
}

func showsLineBreak(n *dom.Node) bool {
	return n.IsText() && n.Is(dom.Seen) && n.Parent.Is(dom.Preformatted) && strings.Contains(strings.TrimSpace(n.Text), "\n")
}
