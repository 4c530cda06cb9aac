package looks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pi-browser/core/page/dom"
)

// mayBeTreeRow reports whether n is a box of one line that the markup gives no level.
func mayBeTreeRow(n *dom.Node) bool {
	const highest, narrowest = 56, 100
	return n.Is(dom.Block) && n.Box.H <= highest && n.Box.W >= narrowest && slices.Contains([]string{"div", "p", "li", "a", "label"}, n.Tag) &&
		!n.Is(dom.Editable|dom.Preformatted) && n.Attr("role") != "treeitem"
}

// markTrees marks the rows of a tree that only their indentation nests.
func (p *page) markTrees(rows []*dom.Node) {
	type kind struct{ tag, class string }
	runs := map[kind][]*dom.Node{}
	for _, row := range rows {
		of := kind{row.Tag, strings.TrimRight(row.FirstClass(), "0123456789")} // a class may end in the level
		if p.startsWithImage(row) {                                            // the images are what such rows have in common
			of.class = ""
		}
		run := runs[of]
		if len(run) > 0 && run[len(run)-1].Contains(row) {
			run = run[:len(run)-1] // a branch that is low enough to pass for a row
		}
		if len(run) > 0 && !p.followsRow(run[len(run)-1], row) {
			p.markLevels(run)
			run = run[:0]
		}
		runs[of] = append(run, row)
	}
	for _, run := range inPageOrder(runs) {
		p.markLevels(run)
	}
}

// followsRow reports whether a row lies right below another and ends where that does, with nothing to see between them.
func (p *page) followsRow(above, row *dom.Node) bool {
	const widestGap, reach = 16, 200
	between := p.doc.Nodes[above.Order+len(above.Subtree()) : row.Order]
	gap, ends := row.Box.Y-above.Box.Y-above.Box.H, row.Box.X+row.Box.W-above.Box.X-above.Box.W
	if p.startsWithImage(row) && p.startsWithImage(above) && ends == 0 && 0 <= gap && gap <= 3*row.Box.H && len(between) <= reach {
		return !slices.ContainsFunc(between, isList) // the images tell the level, also after a line that is no row
	}
	if gap < -1 || gap > widestGap || max(ends, -ends) > 1 || len(between) > reach {
		return false
	}
	return !slices.ContainsFunc(between, func(n *dom.Node) bool {
		if n.Contains(row) {
			return isList(n) // a list within a list is indented already
		}
		return p.hasWords(n) || n.Is(dom.Seen) && !n.IsText() && !n.Box.Empty()
	})
}

func isList(n *dom.Node) bool { return n.Tag == "ul" || n.Tag == "ol" }

func (p *page) markLevels(rows []*dom.Node) {
	const fewest = 3
	if len(rows) < fewest {
		return
	}
	startOf := leftEdge
	if !varies(rows, startOf) {
		startOf = func(row *dom.Node) int32 { return int32(indentOf(row)) }
	}
	if !varies(rows, startOf) && startAlike(rows) {
		startOf = func(row *dom.Node) int32 { return firstPart(row).Box.X }
	}
	if !varies(rows, startOf) && !slices.ContainsFunc(rows, func(row *dom.Node) bool { return !p.startsWithImage(row) }) {
		startOf = func(row *dom.Node) int32 { return p.writer(row).Box.X }
	}
	for i, level := range levelsOf(rows, startOf) {
		if level > 0 {
			p.noteLevel(rows[i], level)
		}
	}
}

// noteLevel marks n after its first words, unless those have a level.
func (p *page) noteLevel(n *dom.Node, level int) {
	if words := cmp.Or(within(p.writer(n), isControl), p.writer(n)); !strings.Contains(p.notes[words], "[indented ") {
		p.note(words, "indented "+strconv.Itoa(level))
	}
}

// leftEdge returns where a row starts, with a button that a margin pulls out of it.
func leftEdge(row *dom.Node) int32 {
	lead := firstPart(row)
	if lead.Is(dom.Block) && lead.Box.X == row.Box.X {
		lead = firstPart(lead)
	}
	if lead.Tag != "button" || lead.Is(dom.Absolute) {
		return row.Box.X
	}
	return min(row.Box.X, lead.Box.X)
}

// firstPart returns the first child that shows.
func firstPart(row *dom.Node) *dom.Node {
	at := slices.IndexFunc(row.Children, func(n *dom.Node) bool { return n.Is(dom.Seen) && (!n.IsText() || !isBlank(n.Text)) })
	if at < 0 {
		return row
	}
	return row.Children[at]
}

// startsWithImage reports whether small images come before a row's words, as those that draw the lines of a tree do.
func (p *page) startsWithImage(row *dom.Node) bool {
	lead := firstPart(row)
	if !lead.IsText() && !lead.Is(dom.Block) && p.hasWords(lead) && p.writer(lead) != lead && p.wordedParts(row) == 1 { // it only keeps the row from wrapping
		lead = firstPart(lead)
	}
	return !p.hasWords(lead) && lead.Box.W <= largestIcon && p.writer(row) != row &&
		slices.ContainsFunc(lead.Subtree(), func(n *dom.Node) bool { return n.Tag == "img" })
}

// startAlike reports whether each row starts with the same kind of element, of one size. Words that are centred start at many places too.
func startAlike(rows []*dom.Node) bool {
	type look struct {
		tag   string
		width int32
	}
	return !firstPart(rows[0]).IsText() && !varies(rows, func(row *dom.Node) look { return look{firstPart(row).Tag, firstPart(row).Box.W} })
}

// levelsOf returns nil unless each level starts at one place, and a row is at most one level further in than the one above.
// Rows that merely differ in width start at many places, so the steps must be even, or most rows share their place with another.
func levelsOf(rows []*dom.Node, startOf func(*dom.Node) int32) []int {
	const leastStep, widestStep, slack = 10, 64, 2
	starts, levels, even := []int32{startOf(rows[0])}, make([]int, len(rows)), true
	for i, row := range rows {
		start := startOf(row)
		levels[i] = slices.IndexFunc(starts, func(known int32) bool { return max(known-start, start-known) <= slack })
		if levels[i] < 0 {
			step := start - starts[len(starts)-1]
			if step < leastStep || step > widestStep {
				return nil
			}
			levels[i], starts = len(starts), append(starts, start)
			first := starts[1] - starts[0]
			even = even && max(step-first, first-step) <= slack
		}
		if i > 0 && levels[i] > levels[i-1]+1 {
			return nil
		}
	}
	if !even && len(rows) < 2*len(starts) {
		return nil
	}
	return levels
}

// markSubmenus marks the entries of a menu whose branches are plain boxes, each a little further in than the entry that opens it.
func (p *page) markSubmenus(controls []*dom.Node) {
	var open []*dom.Node // the branches around the control at hand
	for _, control := range controls {
		open = slices.DeleteFunc(open, func(branch *dom.Node) bool { return control.Order >= branch.Order+len(branch.Subtree()) })
		if len(open) > 0 && open[len(open)-1].Contains(control) {
			p.noteLevel(control, len(open))
		}
		if branch := p.branchAfter(control); branch != nil {
			open = append(open, branch)
		}
	}
}

// branchAfter returns the box right after an entry, if that is indented and holds nothing but further entries.
func (p *page) branchAfter(entry *dom.Node) *dom.Node {
	const leastStep, widestStep, mostNodes = 4, 64, 600
	if !mayBeTreeRow(entry) {
		return nil
	}
	after := p.doc.Nodes[entry.Order+len(entry.Subtree()):]
	at := slices.IndexFunc(after[:min(len(after), 2)], func(n *dom.Node) bool { return n.Tag == "div" && n.Parent == entry.Parent })
	if at < 0 || !p.hasWords(after[at]) || isControl(after[at]) || len(after[at].Subtree()) > mostNodes {
		return nil
	}
	branch, first := after[at], firstPart(after[at])
	isProse := func(n *dom.Node) bool { return p.firstWords[n.Order] == n && !n.Parent.Is(dom.Pointer) || isList(n) }
	if step := first.Box.X - entry.Box.X; !mayBeTreeRow(first) || step < leastStep || step > widestStep || slices.ContainsFunc(branch.Subtree(), isProse) {
		return nil
	}
	return branch
}
