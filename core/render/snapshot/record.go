package snapshot

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// A block with more lines is a part of the page.
const longestRecord = 24

// hangRecord indents all but the first of a record's lines, which began at first. Else a line between two records could belong to either.
func (b *builder) hangRecord(n *dom.Node, first int) {
	lines := b.lines[first:]
	if len(lines) < 2 || len(lines) > longestRecord || b.inRow > 0 || b.editorLines != nil || b.depth >= maxIndent || lines[0].opens || !isRecord(n) {
		return
	}
	lead, rest := lines[0], lines[1:]
	isBeside := func(l Line) bool { return l.Depth == lead.Depth }
	if !slices.ContainsFunc(rest, isBeside) || slices.ContainsFunc(lines, func(l Line) bool { return l.Depth < lead.Depth || l.zone != lead.zone }) {
		return
	}
	// Of repeated blocks within each other, the innermost are the records. Code keeps its own indentation.
	if n.Tag != "tr" && n.Tag != "li" && slices.ContainsFunc(lines, func(l Line) bool { return l.leads }) || lead.spaced || slices.ContainsFunc(lines, isNumber) && rest[0].spaced {
		return
	}
	lines[0].leads = true
	for i := range rest {
		rest[i].Depth++
	}
}

func isNumber(l Line) bool {
	_, is := numberIn(l)
	return is
}

// isRecord reports whether n is a row or an item beside another, or a block beside one of the same class.
func isRecord(n *dom.Node) bool {
	role := n.Attr("role")
	declared := n.Tag == "tr" || n.Tag == "li" || role == "row" || role == "listitem"
	class, _, _ := strings.Cut(n.Attr("class"), " ")
	if n.Parent == nil || !declared && class == "" {
		return false
	}
	isTwin := func(other *dom.Node) bool {
		first, _, _ := strings.Cut(other.Attr("class"), " ")
		return other != n && other.Tag == n.Tag && other.Is(dom.Seen) && (declared || first == class)
	}
	const reach = 4
	at, _ := slices.BinarySearchFunc(n.Parent.Children, n.Order, func(other *dom.Node, order int) int { return other.Order - order })
	return slices.ContainsFunc(n.Parent.Children[max(0, at-reach):min(len(n.Parent.Children), at+reach+1)], isTwin)
}

// recordAround returns the lines that a search prints for a match, as start and end: its record, or else its neighbours.
func (p *Pager) recordAround(line int) (start, end int) {
	const longestPrinted = 10
	start, end = max(0, line-findContext), min(len(p.Lines), line+findContext+1)
	lead := line
	for lead >= 0 && !p.Lines[lead].leads {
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
