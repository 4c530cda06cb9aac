package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"pi-browser/core/text/quote"
)

const (
	maxGoneLines  = 5 // of one stretch
	maxGoneChars  = 120
	maxValueLines = 5 // of a field's long value, which the agent has mostly just entered
)

// change is a line of a printed diff.
type change struct {
	sign string
	line Line
}

// hasOurSyntax reports whether text starts as an element or a note does: with a bracket, or with a word in lower case and then a name,
// a state or a colon. Only such text needs its mark in a diff, where the sign already tells that a line is about the page.
func hasOurSyntax(text string) bool {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r >= 'a' && r <= 'z' })
	if rest == text {
		return strings.HasPrefix(text, "[") || strings.HasPrefix(text, ">")
	}
	return strings.HasPrefix(rest, ` "`) || strings.HasPrefix(rest, " [") || strings.HasPrefix(rest, ":")
}

// Print writes + before a new line, - before one that went, and ~ before one whose element changed or moved.
// If that is over budget, lines in view go first, and each gap is marked.
func (d Diff) Print(budget int, give Giver) string {
	var changes []change
	moved, parents, named := d.moved(), parentsOf(d.after), -1
	namedLabel := -1
	for _, e := range d.edits {
		own, lead := d.changesOf(e, moved), d.recordOf(e, parents)
		if lead >= 0 && d.isNew(lead) { // what went was never in it
			for len(own) > 0 && own[0].sign == "- " {
				changes, own, named = append(changes, own[0]), own[1:], -1
			}
		}
		if lead >= 0 && len(own) > 0 {
			label := d.labelBefore(e.ReplStart, lead, parents)
			if lead != named || label != namedLabel {
				place := d.cite(lead)
				if label >= 0 {
					place += ", after " + d.cite(label)
				}
				namedLabel = label
				changes = append(changes, change{"", Line{Text: "[In " + place + ":]", InView: d.after[e.ReplStart].InView}})
			}
			for i := range own {
				own[i].line.Depth++
			}
		}
		changes, named = append(changes, own...), lead
	}
	spare := budget
	for _, c := range changes {
		if c.line.InView {
			spare -= c.line.cost() + len(c.sign)
		}
	}
	var out []string
	left, gap := 0, ""
	for _, c := range changes {
		cost := c.line.cost() + len(c.sign) + len(gap)
		if !c.line.InView {
			spare -= cost
		}
		if len(out) > 0 && (cost > budget || !c.line.InView && spare < 0) {
			left, gap = left+1, "[…]\n"
			continue
		}
		budget -= cost
		out, gap = append(out, gap+c.sign+indent(c.line.Depth)+c.line.Print(give)), ""
	}
	if left > 0 {
		out = append(out, fmt.Sprintf("[%d more changed lines: see browser_snapshot]", left))
	}
	return strings.Join(out, "\n")
}

// moved returns the texts of the lines that went from one place and came in another, each once.
func (d Diff) moved() map[string]bool {
	gone, came, earlier := map[string]int{}, map[string]int{}, map[elementKey]string{}
	for _, e := range d.edits {
		for _, l := range d.before.lines[e.Start:e.End] {
			gone[l.text]++
			earlier[l.lead()] = l.text
		}
		for _, l := range d.after[e.ReplStart:e.ReplEnd] {
			came[l.Text]++
		}
	}
	moved := map[string]bool{}
	for _, e := range d.edits {
		for _, l := range d.after[e.ReplStart:e.ReplEnd] {
			tookState := len(l.Nodes) > 0 && differsInState(earlier[keyOf(l.Nodes[0])], l.Text) // from a namesake
			moved[l.Text] = gone[l.Text] == 1 && came[l.Text] == 1 && l.Text != "" && !d.isRedrawn(e) && !tookState
		}
	}
	return moved
}

// isRedrawn reports whether an edit only has another element for the same line.
func (d Diff) isRedrawn(e lcs.Diff) bool {
	return e.End-e.Start == 1 && e.ReplEnd-e.ReplStart == 1 && d.before.lines[e.Start].text == d.after[e.ReplStart].Text
}

func (d Diff) changesOf(e lcs.Diff, moved map[string]bool) (changes []change) {
	came, redrawn := d.after[e.ReplStart:e.ReplEnd], d.isRedrawn(e)
	changed := map[elementKey]bool{}
	for _, l := range came {
		if len(l.Nodes) > 0 {
			changed[keyOf(l.Nodes[0])] = false
		}
	}
	gone := 0
	for _, l := range d.before.lines[e.Start:e.End] {
		if _, stays := changed[l.lead()]; stays {
			changed[l.lead()] = true
			continue
		}
		if moved[l.text] || redrawn {
			continue
		}
		gone++
		if gone <= maxGoneLines {
			text := quote.Cut(Line{Text: l.text}.Bare(), maxGoneChars)
			changes = append(changes, change{"- ", Line{Text: text, quoted: l.quoted && hasOurSyntax(text)}})
		}
	}
	if gone > maxGoneLines {
		changes = append(changes, change{"- ", Line{Text: fmt.Sprintf("[%d more lines]", gone-maxGoneLines)}})
	}
	values := 0
	for i, l := range came {
		sign := "+ "
		if moved[l.Text] || redrawn || len(l.Nodes) > 0 && changed[keyOf(l.Nodes[0])] {
			sign = "~ "
		}
		if moved[l.Text] && (i == 0 || !moved[came[i-1].Text]) {
			changes = append(changes, change{"", Line{Text: d.placeOf(e.ReplStart + i), InView: l.InView}})
		}
		if l.value {
			values++
			if values > maxValueLines {
				continue
			}
			l.Text = quote.Cut(l.Text, maxGoneChars)
		}
		l.Depth, l.quoted = max(0, l.Depth-came[0].Depth), l.quoted && hasOurSyntax(l.Text)
		changes = append(changes, change{sign, l})
	}
	if values > maxValueLines {
		changes = append(changes, change{"+ ", Line{Text: fmt.Sprintf("[%d more lines]", values-maxValueLines)}})
	}
	return changes
}

// placeOf says where a line has moved to.
func (d Diff) placeOf(line int) string {
	if line == 0 {
		return "[Moved to the top:]"
	}
	return "[Moved to after " + d.cite(line-1) + ":]"
}

// recordOf returns the first line of the record that an edit lies within, or -1. Alone, the edit could be about any that is built alike.
func (d Diff) recordOf(e lcs.Diff, parents []int) int {
	if e.ReplStart == e.ReplEnd {
		return -1
	}
	lead := leadOf(d.after, parents, parents[e.ReplStart])
	if lead < 0 || slices.ContainsFunc(d.after[e.ReplStart:e.ReplEnd], func(l Line) bool { return l.Depth <= d.after[lead].Depth }) {
		return -1
	}
	return lead
}

// labelBefore returns the line of text right before a changed field of a record, or -1. The record's first line may be another field's label.
func (d Diff) labelBefore(line, lead int, parents []int) int {
	if !slices.ContainsFunc(d.after[line].Nodes, isField) {
		return -1
	}
	for parents[line] != lead {
		line = parents[line]
	}
	if before := d.after[line-1]; line-1 == lead || !before.quoted || len(before.Nodes) > 0 || parents[line-1] != lead {
		return -1
	}
	return line - 1
}

// isNew reports whether a line has come, and is not one that has only changed.
func (d Diff) isNew(line int) bool {
	at, _ := slices.BinarySearchFunc(d.edits, line+1, func(e lcs.Diff, end int) int { return e.ReplEnd - end })
	if at == len(d.edits) || d.edits[at].ReplStart > line {
		return false
	}
	e, nodes := d.edits[at], d.after[line].Nodes
	isOneForOne := e.End-e.Start == 1 && e.ReplEnd-e.ReplStart == 1
	hasItsElement := func(l baselineLine) bool { return len(nodes) > 0 && l.lead() == keyOf(nodes[0]) }
	return !isOneForOne && !slices.ContainsFunc(d.before.lines[e.Start:e.End], hasItsElement)
}

func (d Diff) cite(line int) string {
	return quote.String(strings.ReplaceAll(d.after[line].Bare(), `"`, ""), 60)
}
