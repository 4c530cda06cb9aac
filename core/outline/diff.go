package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"pi-browser/core/dom"
	"pi-browser/core/quote"
)

const (
	maxGoneLines = 5 // of one stretch
	maxGoneChars = 120
)

// Baseline is a page as replies have told it so far. It keeps none of the page's nodes alive.
type Baseline struct {
	Document string
	URL      string
	Changes  int  // the top frame's count when it was read
	Near     bool // see dom.Document
	Scroll   int32
	Large    bool // dear to read again
	Reading  int  // see dom.Document

	texts  []string
	quoted []bool
	leads  []dom.ID // the first element of each line, or 0
}

// A page of more nodes than this is worth not reading again when nothing has changed.
const largePage = 500

// NewBaseline records a whole page's outline.
func NewBaseline(document string, doc *dom.Document, lines []Line) Baseline {
	b := Baseline{
		Document: document, URL: strings.Clone(doc.URL), Changes: doc.Changes, Large: len(doc.Nodes) > largePage || doc.Near, Reading: doc.Reading, Near: doc.Near, Scroll: doc.Canvas.Y,
		texts: make([]string, len(lines)), quoted: make([]bool, len(lines)), leads: make([]dom.ID, len(lines)),
	}
	for i, l := range lines {
		if b.texts[i], b.quoted[i] = l.Text, l.quoted; len(l.Nodes) > 0 {
			b.leads[i] = l.Nodes[0].ID
		}
	}
	return b
}

// Diff is how an outline differs from a baseline.
type Diff struct {
	before Baseline
	after  []Line
	edits  []lcs.Diff
}

// Diff compares the baseline with the page's present outline.
func (b Baseline) Diff(after []Line, near bool) Diff {
	if near && !b.Near {
		b = b.around(after)
	}
	texts := make([]string, len(after))
	for i, l := range after {
		texts[i] = l.Text
	}
	// The search is bounded, and so can settle for a coarse answer; common ends need no search.
	before, lead := b.texts, 0
	for lead < min(len(before), len(texts)) && before[lead] == texts[lead] {
		lead++
	}
	for len(before) > lead && len(texts) > lead && before[len(before)-1] == texts[len(texts)-1] {
		before, texts = before[:len(before)-1], texts[:len(texts)-1]
	}
	edits := lcs.DiffLines(before[lead:], texts[lead:])
	for i, e := range edits {
		edits[i] = lcs.Diff{Start: e.Start + lead, End: e.End + lead, ReplStart: e.ReplStart + lead, ReplEnd: e.ReplEnd + lead}
	}
	if near { // what moves in and out at the far ends of the part that was read is no change
		edits = slices.DeleteFunc(edits, func(e lcs.Diff) bool {
			atEnd := e.ReplStart == 0 || e.ReplEnd == len(after)
			return atEnd && (e.Start == e.End || e.ReplStart == e.ReplEnd) && !slices.ContainsFunc(after[e.ReplStart:e.ReplEnd], func(l Line) bool { return l.InView })
		})
	}
	return Diff{b, after, edits}
}

// around keeps the lines of a whole page's baseline that lie where an excerpt of it does.
func (b Baseline) around(excerpt []Line) Baseline {
	middle := len(excerpt) / 2
	for i := middle; i < len(excerpt); i++ {
		if len(excerpt[i].Nodes) == 0 && i < middle+20 {
			continue
		}
		if at := slices.Index(b.texts, excerpt[i].Text); at >= 0 {
			from, to := max(0, at-i), min(len(b.texts), at-i+len(excerpt))
			b.texts, b.quoted, b.leads = b.texts[from:to], b.quoted[from:to], b.leads[from:to]
			break
		}
	}
	return b
}

// Empty reports whether nothing differs.
func (d Diff) Empty() bool { return len(d.edits) == 0 }

// Added returns the lines that are new or changed.
func (d Diff) Added() []Line {
	var added []Line
	for _, e := range d.edits {
		added = append(added, d.after[e.ReplStart:e.ReplEnd]...)
	}
	return added
}

// Sweeping reports whether the page has changed so much that a snapshot tells it better.
func (d Diff) Sweeping() bool {
	added := len(d.Added())
	return added > 12 && added*3 > len(d.after)*2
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

// Print writes + before a new line, - before one that went, and ~ before one whose element changed.
// If that is over budget, lines in view go first.
func (d Diff) Print(budget int, give Giver) string {
	type entry struct {
		sign string
		line Line
	}
	var entries []entry
	inView := 0
	for _, e := range d.edits {
		changed := map[dom.ID]bool{}
		for _, l := range d.after[e.ReplStart:e.ReplEnd] {
			if len(l.Nodes) > 0 {
				changed[l.Nodes[0].ID] = false
			}
		}
		gone := 0
		for i := e.Start; i < e.End; i++ {
			if _, stays := changed[d.before.leads[i]]; stays {
				changed[d.before.leads[i]] = true
			} else if gone++; gone <= maxGoneLines {
				text := quote.Cut(Line{Text: d.before.texts[i]}.Bare(), maxGoneChars)
				entries = append(entries, entry{"- ", Line{Text: text, quoted: d.before.quoted[i] && hasOurSyntax(text)}})
			}
		}
		if gone > maxGoneLines {
			entries = append(entries, entry{"- ", Line{Text: fmt.Sprintf("[%d more lines]", gone-maxGoneLines)}})
		}
		for _, l := range d.after[e.ReplStart:e.ReplEnd] {
			sign := "+ "
			if len(l.Nodes) > 0 && changed[l.Nodes[0].ID] {
				sign = "~ "
			}
			l.Depth, l.quoted = max(0, l.Depth-d.after[e.ReplStart].Depth), l.quoted && hasOurSyntax(l.Text)
			if entries = append(entries, entry{sign, l}); l.InView {
				inView += l.cost() + len(sign)
			}
		}
	}
	var out []string
	spare, left := budget-inView, 0
	for _, e := range entries {
		cost := e.line.cost() + len(e.sign)
		if !e.line.InView {
			spare -= cost
		}
		if len(out) > 0 && (cost > budget || !e.line.InView && spare < 0) {
			left++
			continue
		}
		budget -= cost
		out = append(out, e.sign+indent(e.line.Depth)+e.line.Print(give))
	}
	if left > 0 {
		out = append(out, fmt.Sprintf("[%d more changed lines: see browser_snapshot]", left))
	}
	return strings.Join(out, "\n")
}
