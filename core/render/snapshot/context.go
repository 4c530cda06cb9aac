package snapshot

import (
	"slices"
	"strings"
)

// parentsOf gives for each line the one that it is indented under, or -1.
func parentsOf(lines []Line) []int {
	parents, open := make([]int, len(lines)), []int{-1}
	for i, l := range lines {
		for len(open) > 1 && lines[open[len(open)-1]].Depth >= l.Depth {
			open = open[:len(open)-1]
		}
		parents[i], open = open[len(open)-1], append(open, i)
	}
	return parents
}

// contextsOf gives for each line the one without which it could be misread: the headings of its columns, or else its parent.
func contextsOf(lines []Line, parents []int) []int {
	contexts, headings := slices.Clone(parents), map[int]int{} // by table
	latest := -1
	for i, l := range lines {
		if l.continues && latest >= 0 {
			headings[i] = latest
		} else if isTableHead(l) {
			latest = -1
		}
		above, found := headings[parents[i]]
		if l.columnHeadings && parents[i] >= 0 && (!found || filledCells(l) >= filledCells(lines[above])) { // one with fewer titles a section, or sums it up
			headings[parents[i]], latest = i, i
		} else if found {
			contexts[i] = above
		}
	}
	return contexts
}

func filledCells(row Line) (count int) {
	for cell := range strings.SplitSeq(row.Text, "|") {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// Interactive keeps the lines that have a ref, and those that say where they are.
func Interactive(lines []Line) (kept []Line) {
	contexts, wanted := contextsOf(lines, parentsOf(lines)), make([]bool, len(lines))
	for i, l := range lines {
		isKept := len(l.Nodes) > 0 || l.heading || l.undrawn || l.Text == behindDialog || l.quoted && isRed(l.Text)
		for at := i; at >= 0 && !wanted[at] && (isKept || i+1 < len(lines) && labels(l, lines[i+1])); at = contexts[at] {
			wanted[at] = true
		}
	}
	for i, l := range lines {
		if wanted[i] {
			kept = append(kept, l)
		}
	}
	return kept
}

// isRed reports whether a line is all in red, as the message about a mistake in a field is.
func isRed(text string) bool {
	return strings.HasPrefix(text, "<font red>") && strings.HasSuffix(text, "</font>") || strings.HasSuffix(text, "[red box]")
}

// labels reports whether a short line of text is what a person goes by for the field on the next: that has no name, or the line ends in a colon.
func labels(l, next Line) bool {
	const longest = 80
	if !l.quoted || len(l.Text) > longest || len(next.Nodes) == 0 || !isField(next.Nodes[0]) {
		return false
	}
	return strings.HasSuffix(l.Text, ":") || controlName(next.Nodes[0]) == ""
}

// leadOf returns the first line of the innermost record that a line is part of, or -1.
func leadOf(lines []Line, parents []int, line int) int {
	for line >= 0 && !lines[line].leads {
		line = parents[line]
	}
	return line
}

// ownersOf gives for each line the one that says what it belongs to without being its parent, or -1.
// That is the row above which has the first cell that a row leaves blank, or else the latest heading in the same part of the page.
func ownersOf(lines []Line) []int {
	owners, heading, named := make([]int, len(lines)), -1, -1
	for i, l := range lines {
		if heading >= 0 && (l.heading || l.zone != lines[heading].zone || l.Depth < lines[heading].Depth-1) {
			heading = -1
		}
		owners[i] = heading
		switch {
		case l.heading:
			heading = i
		case !l.startsCell || l.columnHeadings:
			named = -1
		case !strings.HasPrefix(l.Text, "| "):
			named = i
		case named >= 0:
			owners[i] = named
		}
	}
	return owners
}
