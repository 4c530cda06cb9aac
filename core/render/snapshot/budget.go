package snapshot

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

const (
	// DefaultBudget is the size of a snapshot, in characters, unless a call asks for another.
	DefaultBudget = 10_000
	noteCost      = len(`[123456 more lines: browser_accessibility_snapshot {"cursor": "123456-12345678"}]`) + 1
	findContext   = 1
	// What surrounds the content gets one part in this many of the budget, before the content goes on past the view.
	surroundingShare = 4
)

// Pager prints as much of an outline as a budget allows, and says how to get the rest.
type Pager struct {
	Lines  []Line
	Budget int
	Give   Giver
	Tool   string // the tool that takes the cursor
	// Excerpt says that the lines are only those around the view.
	Excerpt bool

	parents  []int
	contexts []int
	chosen   []bool
	spent    int
}

func (p *Pager) start() {
	p.parents, p.chosen, p.spent = parentsOf(p.Lines), make([]bool, len(p.Lines)), noteCost
	p.contexts = contextsOf(p.Lines, p.parents)
	if p.Excerpt {
		p.Budget -= 2 * noteCost
	}
}

// choose adds a line with those of its context, and reports whether there was room. The first always has room.
func (p *Pager) choose(line int) bool {
	cost := 0
	var adding []int
	for i := line; i >= 0 && !p.chosen[i] && len(adding) <= 2*maxIndent; i = p.contexts[i] {
		adding, cost = append(adding, i), cost+p.Lines[i].cost()
		if i > 0 && !p.chosen[i-1] && p.contexts[i] != i-1 || p.Lines[i].afterGap {
			cost += noteCost
		}
	}
	if p.spent+cost > p.Budget && p.spent > noteCost {
		return false
	}
	p.spent += cost
	for _, i := range adding {
		p.chosen[i] = true
	}
	return true
}

// chooseFrom adds lines up to end while there is room, and returns the first that it did not add.
func (p *Pager) chooseFrom(line, end int) int {
	for line < end && p.choose(line) {
		line++
	}
	return line
}

// Fits reports whether a budget holds all the lines.
func Fits(lines []Line, budget int) bool {
	for _, l := range lines {
		budget -= l.cost()
		if budget < 0 {
			return false
		}
	}
	return true
}

// FromView prints what is in view, wherever in the document that is, and then what follows the content.
func (p *Pager) FromView() string {
	p.start()
	if Fits(p.Lines, p.Budget) && !p.Excerpt {
		p.Budget += noteCost * (len(p.Lines) + 1)
		return p.from(0)
	}
	content, around := p.runsInView(0), p.runsInView(surrounding)
	if len(content) == 0 {
		content, around = around, nil
	}
	next, above := 0, -1
	for _, run := range content {
		next, above = p.chooseFrom(run[0], run[1]), run[0]-1
	}
	// A sidebar can be as long as the page, so at first it gets only a share.
	budget := p.Budget
	p.Budget = min(budget, p.spent+budget/surroundingShare)
	for _, run := range around {
		p.chooseFrom(run[0], run[1])
	}
	p.Budget = budget
	if p.chooseFrom(next, len(p.Lines)) == len(p.Lines) {
		for above >= 0 && p.choose(above) {
			above--
		}
	}
	return p.print(0, true)
}

// runsInView returns a zone's stretches of lines in view, as start and end. A line or two out of view do not end one.
// Dialogs and notices lie at the end of a document but in front of everything, so the short ones come first.
func (p *Pager) runsInView(of zone) (runs [][2]int) {
	for i, l := range p.Lines {
		if !l.InView || l.zone&surrounding != of {
			continue
		}
		if last := len(runs) - 1; last >= 0 && i-runs[last][1] <= 3 {
			runs[last][1] = i + 1
		} else {
			runs = append(runs, [2]int{i, i + 1})
		}
	}
	slices.SortStableFunc(runs, func(a, b [2]int) int { return (a[1] - a[0]) - (b[1] - b[0]) })
	return runs
}

// FromCursor prints on from where a note said that lines were left out.
func (p *Pager) FromCursor(cursor string) (string, error) {
	first, err := p.locate(cursor)
	if err != nil {
		return "", err
	}
	p.start()
	return p.from(first), nil
}

func (p *Pager) from(first int) string {
	p.chooseFrom(first, len(p.Lines))
	return p.print(first, true)
}

// A cursor is a line's position and checksum, so that it finds its line again after the page has shifted.
func (p *Pager) cursor(line int) string { return fmt.Sprintf("%d-%x", line, checksum(p.Lines[line])) }

func checksum(l Line) uint32 { return crc32.ChecksumIEEE([]byte(l.Text)) >> 4 }

func (p *Pager) locate(cursor string) (int, error) {
	if cursor == "" || cursor == "0" {
		return 0, nil
	}
	var line int
	var sum uint32
	if _, err := fmt.Sscanf(cursor, "%d-%x", &line, &sum); err != nil || line < 0 {
		return 0, wire.Errorf(wire.InvalidArgument, "cursor %s is not one that %s gave.", quote.String(cursor, 40), p.Tool)
	}
	for distance := range len(p.Lines) + min(line, len(p.Lines)) {
		for _, i := range []int{line + distance, line - distance} {
			if i >= 0 && i < len(p.Lines) && checksum(p.Lines[i]) == sum {
				return i, nil
			}
		}
	}
	return 0, wire.Errorf(wire.InvalidArgument, "cursor %s points at a line that the page no longer has, or was given for other arguments. "+
		"Call %s without it.", quote.String(cursor, 40), p.Tool)
}

// Find prints the lines that hold some text, whatever its case, with their records or their neighbours.
func (p *Pager) Find(text, cursor string) (string, error) {
	first, err := p.locate(cursor)
	if err != nil {
		return "", err
	}
	p.start()
	wanted := strings.ToLower(quote.Line(text))
	var matches []int
	for i := first; i < len(p.Lines); i++ {
		if strings.Contains(strings.ToLower(p.Lines[i].Bare()), wanted) {
			matches = append(matches, i)
		}
	}
	unsearched := ""
	if slices.ContainsFunc(p.Lines, func(l Line) bool { return l.undrawn }) {
		unsearched = "\n[A list or an editor has rows that are not drawn, and were not searched; browser_scroll with \"until\" searches those]"
	}
	if len(matches) == 0 {
		return fmt.Sprintf("[No line of %d has %s]", len(p.Lines), quote.String(text, 80)) + unsearched, nil
	}
	shown, owners := 0, ownersOf(p.Lines)
	for ; shown < len(matches) && p.choose(matches[shown]); shown++ {
		for i, end := p.recordAround(matches[shown]); i < end; i++ {
			p.choose(i)
		}
		if owners[matches[shown]] >= 0 {
			p.choose(owners[matches[shown]])
		}
	}
	printed := p.print(first, false)
	if shown < len(matches) {
		printed += fmt.Sprintf("\n[%d more matches: add \"cursor\": %q]", len(matches)-shown, p.cursor(matches[shown]))
	}
	return printed + unsearched, nil
}

// print writes the chosen lines, with a note for each gap from first on.
func (p *Pager) print(first int, cursors bool) string {
	if p.Excerpt {
		return p.printExcerpt()
	}
	if len(p.Lines) == 0 {
		return "[Nothing to see]"
	}
	var out []string
	for i := 0; i < len(p.Lines); i++ {
		if p.chosen[i] {
			out = append(out, p.printLine(i))
			continue
		}
		if i < first {
			continue
		}
		gap := i
		for i+1 < len(p.Lines) && !p.chosen[i+1] {
			i++
		}
		if cursors {
			out = append(out, fmt.Sprintf("[%d more lines: %s {\"cursor\": %q}]", i+1-gap, p.Tool, p.cursor(gap)))
		} else if gap > first && (i+1 < len(p.Lines) || p.cutsRecord(gap)) {
			out = append(out, "[…]")
		}
	}
	return strings.Join(out, "\n")
}

func (p *Pager) printLine(i int) string { return indent(p.Lines[i].Depth) + p.Lines[i].Print(p.Give) }

// printExcerpt is print for lines with gaps of no known size between them.
func (p *Pager) printExcerpt() string {
	var out []string
	last := -1
	for i, chosen := range p.chosen {
		if !chosen {
			continue
		}
		if i > last+1 || p.Lines[i].afterGap {
			out = append(out, fmt.Sprintf("[More lines: %s {\"cursor\": %q}]", p.Tool, p.cursorAfter(last)))
		}
		out, last = append(out, p.printLine(i)), i
	}
	note := fmt.Sprintf("[Many more lines: %s {\"cursor\": %q} goes on, \"0\" starts at the top, and {\"find\": TEXT} searches them all]",
		p.Tool, p.cursorAfter(last))
	return strings.Join(append(out, note), "\n")
}

// cursorAfter returns a cursor for what follows a line of an excerpt. Its place in the whole page is not known, so it
// must be found by its text: the cursor names the longest of the lines there, which may have been printed already.
func (p *Pager) cursorAfter(line int) string {
	const choices, distinct = 5, 30
	if line < 0 {
		return "0"
	}
	if line+1 < len(p.Lines) && !p.Lines[line+1].afterGap {
		line++
	}
	best := line
	for i := line - 1; i >= max(line-choices, 0) && len(p.Lines[best].Text) < distinct; i-- {
		if len(p.Lines[i].Text) > len(p.Lines[best].Text) {
			best = i
		}
	}
	return p.cursor(best)
}
