package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

// A block with more lines is a part of the page, unless it is a row of data.
const longestRecord = 24

// hangRecord indents all but the first of a record's lines, which began at first. Else a line between two records could belong to either.
func (b *builder) hangRecord(n *dom.Node, first int) {
	lines := b.lines[first:]
	// A deeper first line is that of a part, where the record's own is off the page.
	if len(lines) < 2 || n.Tag == "li" && lines[0].Depth > b.depth || b.editorLines != nil || b.depth >= maxIndent {
		return
	}
	panel := isPanel(n)
	if b.inRow > 0 && !panel || !isRecord(n) {
		return
	}
	isData := n.Tag == "tr" && holdsData(n)
	if lines[0].opens && isData && slices.ContainsFunc(lines[1:], func(l Line) bool { return l.Depth == lines[0].Depth }) {
		// Its first line heads only its first cell.
		b.lines = slices.Insert(b.lines, first, Line{Text: "row", Depth: lines[0].Depth, InView: lines[0].InView, zone: lines[0].zone})
		lines = b.lines[first:]
	}
	if lines[0].opens || n.Tag == "tr" && holdsPanels(n) || !isData && (len(lines) > longestRecord && !panel || startsWithPanel(n)) {
		return
	}
	lead, rest := lines[0], lines[1:]
	isBeside := func(l Line) bool { return l.Depth == lead.Depth }
	if !slices.ContainsFunc(rest, isBeside) || slices.ContainsFunc(lines, func(l Line) bool { return l.Depth < lead.Depth || l.zone != lead.zone }) {
		return
	}
	// Of repeated blocks within each other, the innermost are the records. Code keeps its own indentation.
	holdsRecords := n.Tag != "tr" && n.Tag != "li" && !panel && slices.ContainsFunc(lines, func(l Line) bool { return l.leads })
	if holdsRecords || lead.heading && n.Tag != "tr" && holdsSections(n) || lead.spaced || slices.ContainsFunc(lines, isNumber) && rest[0].spaced {
		return
	}
	lines[0].leads = true
	deepen(rest)
}

// holdsSections reports whether the first heading within n has an equal there. It heads only its own part.
func holdsSections(n *dom.Node) bool {
	var first *dom.Node
	return slices.ContainsFunc(n.Subtree(), func(inner *dom.Node) bool {
		if !inner.IsHeading() || !inner.Is(dom.Seen) {
			return false
		}
		first = cmp.Or(first, inner)
		return inner != first && inner.Tag <= first.Tag
	})
}

// startsWithPanel reports whether n is a row whose first cell has a table with headings. The cells beside that are no part of it.
func startsWithPanel(n *dom.Node) bool {
	if n.Tag != "tr" {
		return false
	}
	cells := cellsOf(n)
	return len(cells) > 1 && slices.ContainsFunc(cells[0].Subtree()[1:], func(inner *dom.Node) bool { return inner.Tag == "th" && inner.Is(dom.Seen) })
}

// holdsPanels reports whether a row is one cell with boxes side by side that each hold a table. The first one's title is not that of the others.
func holdsPanels(row *dom.Node) bool {
	cells := cellsOf(row)
	return len(cells) == 1 && slices.ContainsFunc(cells[0].Subtree(), isPanel)
}

// isPanel reports whether n is a box with a title and a table, beside another.
func isPanel(n *dom.Node) bool {
	isTitled := func(box *dom.Node) bool {
		if box.Tag != "div" || !box.Is(dom.Seen) || len(box.Children) < 2 {
			return false
		}
		at := slices.IndexFunc(box.Children, func(child *dom.Node) bool { return child.Tag == "table" })
		return at > 0 && slices.ContainsFunc(box.Children[:at], func(child *dom.Node) bool { return child.SeenText() != "" })
	}
	return isTitled(n) && slices.ContainsFunc(n.Parent.Children, func(other *dom.Node) bool { return other != n && other.Box.Y == n.Box.Y && isTitled(other) })
}

// pairing puts the second block of each record under the first, in a list that has no box around the two.
type pairing struct {
	tail  string // the class of the second blocks
	leads bool   // the latest first block has lines hanging under its own
}

func (p *pairing) add(block *dom.Node, lines []Line) {
	if block.FirstClass() != p.tail {
		p.leads = lines[0].leads
	} else if p.leads {
		deepen(lines)
	}
}

// tailClass returns the class of each second block, if all that n shows is blocks of two classes in turn. Else it returns "".
func tailClass(n *dom.Node) string {
	const fewest = 6
	if len(n.Children) < fewest || n.Tag != "div" {
		return ""
	}
	var classes [2]string
	count := 0
	for _, child := range n.Children {
		if !child.Is(dom.Seen) || child.IsText() && strings.TrimSpace(child.Text) == "" {
			continue
		}
		if count < len(classes) {
			classes[count] = child.FirstClass()
		}
		if !child.Is(dom.Block) || child.FirstClass() != classes[count%2] {
			return ""
		}
		count++
	}
	return wording.When(count >= fewest && count%2 == 0 && classes[0] != classes[1] && !isStriped(n), classes[1])
}

// isStriped reports whether the first two blocks within n are built alike, and so are two records.
func isStriped(n *dom.Node) bool {
	blocks := slices.DeleteFunc(slices.Clone(n.Children), func(child *dom.Node) bool { return child.IsText() || !child.Is(dom.Seen) })
	return slices.EqualFunc(blocks[0].Children, blocks[1].Children, func(a, b *dom.Node) bool { return a.Tag == b.Tag })
}

func isNumber(l Line) bool {
	_, is := numberIn(l)
	return is
}

// isRecord reports whether n is a row or an item beside another, or one of several small blocks that are built alike.
// The columns of a layout and the lines of a form repeat too, but their first line says nothing of the rest.
func isRecord(n *dom.Node) bool {
	const reach, highestCard, fewestCards = 6, 320, 3
	if n.Parent == nil {
		return false
	}
	role := n.Attr("role")
	declared := n.Tag == "tr" || n.Tag == "li" || role == "row" || role == "listitem"
	if !declared && (!n.Has("class") || n.Box.H > highestCard && !isPanel(n) || holdsEquals(n)) {
		return false
	}
	alike := 0
	for _, other := range n.WithSiblings(reach, reach) {
		if other.Tag == n.Tag && other.Is(dom.Seen) && (declared || startsAlike(n, other)) {
			alike++
		}
	}
	isEntry := func(inner *dom.Node) bool {
		return isField(inner) && inner.Is(dom.Seen) && inner.InputType() != "checkbox"
	}
	return alike > 1 && (declared || isPanel(n)) || alike >= fewestCards && !slices.ContainsFunc(n.Subtree(), isEntry)
}

// holdsEquals reports whether all that n shows is several boxes of one size, side by side or without words. The first of them leads no other.
func holdsEquals(n *dom.Node) bool {
	const fewest = 3
	for {
		parts := slices.DeleteFunc(slices.Clone(n.Children), func(child *dom.Node) bool {
			return !child.Is(dom.Seen) || child.IsText() && strings.TrimSpace(child.Text) == ""
		})
		if len(parts) == 1 {
			n = parts[0]
			continue
		}
		return len(parts) >= fewest && !slices.ContainsFunc(parts, func(part *dom.Node) bool {
			first := parts[0].Box
			isStacked := part.Box.X == first.X && part.SeenText() == "" // as the tiles of a chart's column
			return part.IsText() || part.Box.Y != first.Y && !isStacked || part.Box.H != first.H || max(part.Box.W-first.W, first.W-part.Box.W) > 1
		})
	}
}

// startsAlike reports whether two blocks have the same first class, and so have their first elements, unless those are a list's items themselves.
func startsAlike(a, b *dom.Node) bool {
	kindOf := func(n *dom.Node) string { return n.Tag + "." + n.FirstClass() }
	partsOf := func(n *dom.Node) (kinds [2]string) {
		found := 0
		for i := 0; i < len(n.Children) && found < len(kinds); i++ {
			if child := n.Children[i]; !child.IsText() {
				kinds[found], found = kindOf(child), found+1
			}
		}
		return kinds
	}
	own := partsOf(a)
	return kindOf(a) == kindOf(b) && own[0] == partsOf(b)[0] && (own[0] != own[1] || strings.HasSuffix(own[0], "."))
}

// cutsRecord reports whether a line that is left out belongs to a record or an article whose first line is printed.
func (p *Pager) cutsRecord(line int) bool {
	parent := p.parents[line]
	return parent >= 0 && p.chosen[parent] && isRecordHead(p.Lines[parent])
}

func isRecordHead(l Line) bool {
	return l.leads || l.opens && len(l.Nodes) == 1 && l.Nodes[0].Tag == "article"
}

// recordAround returns the lines that a search prints for a match, as start and end: its record, or else its neighbours.
func (p *Pager) recordAround(line int) (start, end int) {
	const longestPrinted = 10
	start, end = max(0, line-findContext), min(len(p.Lines), line+findContext+1)
	lead := line
	for lead >= 0 && !isRecordHead(p.Lines[lead]) {
		lead = p.parents[lead]
	}
	if lead < 0 {
		return start, end
	}
	last := lead + 1
	for last < len(p.Lines) && p.Lines[last].Depth > p.Lines[lead].Depth {
		last++
	}
	if last-lead > longestPrinted {
		return start, end
	}
	return lead, last
}
