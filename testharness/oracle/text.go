package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// comparison is the words of a page aligned with those of one reply.
type comparison struct {
	tool    string
	page    []word
	reply   []printed
	start   map[*node]int
	notes   []int
	pairs   []int       // for each word of the page, its index in the reply or -1
	source  []int       // the reverse
	movedTo map[run]int // where the reply has the runs that are out of order
}

// run is the range of words that one node gave.
type run struct{ from, to int }

// compare aligns the two. Words that markup divides are spelled out on both sides, so that it does not matter where they are divided.
func compare(page *pageWords, r *reply) *comparison {
	c := &comparison{tool: r.tool, start: map[*node]int{}, movedTo: map[run]int{}}
	spell := func(text string) []string {
		if page.split[text] {
			return strings.Split(text, "")
		}
		return []string{text}
	}
	var pageIndex, replyIndex []int
	for _, w := range page.words {
		pageIndex = append(pageIndex, len(c.page))
		for _, w.text = range spell(w.text) {
			c.page = append(c.page, w)
			w.breaks, w.indent = false, 0
		}
	}
	for _, w := range r.words {
		replyIndex = append(replyIndex, len(c.reply))
		for _, w.text = range spell(w.text) {
			c.reply = append(c.reply, w)
		}
	}
	pageIndex, replyIndex = append(pageIndex, len(c.page)), append(replyIndex, len(c.reply))
	for n, i := range page.start {
		c.start[n] = pageIndex[i]
	}
	for _, j := range r.notes {
		c.notes = append(c.notes, replyIndex[j])
	}
	c.pairs, c.source = align(c.page, c.reply), slices.Repeat([]int{-1}, len(c.reply))
	for i, j := range c.pairs {
		if j >= 0 {
			c.source[j] = i
		}
	}
	return c
}

func (c *comparison) runs() (runs []run) {
	for i, w := range c.page {
		if i == 0 || w.node != c.page[i-1].node || w.isName != c.page[i-1].isName {
			runs = append(runs, run{i, i})
		}
		runs[len(runs)-1].to++
	}
	return runs
}

// difference describes a run, and quotes the reply where it belongs.
func (c *comparison) difference(check Check, kind string, r run) Difference {
	var words, near []string
	for _, w := range c.page[r.from:min(r.to, r.from+15)] {
		words = append(words, w.text)
	}
	before, _ := c.gap(r.from)
	for _, w := range c.reply[max(0, before-3):min(len(c.reply), before+6)] {
		near = append(near, w.text)
	}
	n := c.page[r.from].node
	return Difference{check, c.tool + ": " + kind, fmt.Sprintf("%q near %q", strings.Join(words, " "), strings.Join(near, " ")), n.path(), n}
}

// gap returns the reply's indexes of the nearest owed words before a place in the page, and from it on.
func (c *comparison) gap(at int) (before, after int) {
	before, after = -1, len(c.reply)
	for i := at - 1; i >= 0 && before < 0; i-- {
		if c.page[i].duty == owed {
			before = c.pairs[i]
		}
	}
	for i := at; i < len(c.page); i++ {
		if c.page[i].duty == owed && c.pairs[i] >= 0 {
			return before, c.pairs[i]
		}
	}
	return before, after
}

// noted reports whether a note of an omission stands at this place of the page.
func (c *comparison) noted(at int) bool {
	if len(c.notes) == 0 {
		return false
	}
	before, after := c.gap(at)
	return slices.ContainsFunc(c.notes, func(note int) bool { return before < note && note <= after })
}

func (c *comparison) missing() (found []Difference) {
	// Text that its box cuts off may be whole or stop early, but may not have a hole.
	lastPrinted := map[*node]int{}
	for i, w := range c.page {
		if w.duty == cut && c.pairs[i] >= 0 && strings.ContainsFunc(w.text, isAlphanumeric) {
			lastPrinted[w.node.paragraph()] = i
		}
	}
	var moved []run
	for _, r := range c.runs() {
		lost := run{-1, -1}
		for i := r.from; i < r.to; i++ {
			w := c.page[i]
			isHole := w.duty == cut && i < lastPrinted[w.node.paragraph()]
			if c.pairs[i] >= 0 || w.duty != owed && !isHole {
				continue
			}
			if lost.to = i + 1; lost.from < 0 {
				lost.from = i
			}
		}
		switch {
		case lost.from < 0, c.noted(lost.from), c.numbersCode(r):
		case c.findElsewhere(r):
			moved = append(moved, r)
		default:
			found = append(found, c.difference(Missing, kindOfText(c.page[lost.from]), lost))
		}
	}
	for _, r := range moved {
		switch {
		case c.page[r.from].node.closest(isLabel) != nil, c.inVisualOrder(r):
		case r.to-r.from < 3: // so few words may be there by chance
			found = append(found, c.difference(Missing, kindOfText(c.page[r.from]), r))
		default:
			found = append(found, c.difference(Missing, "text out of order", r))
		}
	}
	return found
}

// numbersCode reports whether a run is a number in the margin of fenced code, which an extract leaves out so that the code can be copied.
func (c *comparison) numbersCode(r run) bool {
	words := c.page[r.from:r.to]
	if slices.ContainsFunc(words, func(w word) bool { return strings.Trim(w.text, "0123456789") != "" }) {
		return false
	}
	before, after := c.gap(r.from)
	for _, j := range []int{after, before} {
		if j >= 0 && j < len(c.reply) && c.reply[j].inCode && c.page[c.source[j]].node.box.left >= words[0].box.right {
			return true
		}
	}
	return false
}

// isLabel reports whether an element's text may be printed as the name of another.
func isLabel(n *node) bool {
	return n.isLabel || n.tag == "label" || n.tag == "legend" || n.tag == "caption"
}

func kindOfText(w word) string {
	switch {
	case w.node.tag == "::marker":
		return "list marker"
	case strings.HasPrefix(w.node.tag, "::"):
		return "generated text"
	case w.node.tag != "#text" || w.node.parent.tag == "option":
		return "value of a field"
	case w.duty == cut:
		return "hole in text that is cut off"
	case w.node.closest(isWidget) != nil:
		return "text in a control"
	}
	return "text"
}

// findElsewhere looks for a whole run among the reply's words that no other painted word accounts for, and claims them.
func (c *comparison) findElsewhere(r run) bool {
	words := c.page[r.from:r.to]
	mayShare := words[0].node.closest(isLabel) != nil
	for j := 0; j+len(words) <= len(c.reply); j++ {
		same := 0
		for same < len(words) && c.reply[j+same].text == words[same].text {
			if i := c.source[j+same]; !mayShare && i >= 0 && c.page[i].duty == owed && (i < r.from || i >= r.to) {
				break
			}
			same++
		}
		if same < len(words) {
			continue
		}
		for k := range words {
			c.source[j+k] = r.from + k
		}
		c.movedTo[r] = j
		return true
	}
	return false
}

// inVisualOrder reports whether a run that left the DOM's order stands in the reply as it does on the screen.
func (c *comparison) inVisualOrder(r run) bool {
	neighbour := func(j, step int) (box rect, ok bool) {
		for ; j >= 0 && j < len(c.reply); j += step {
			if i := c.source[j]; i >= 0 && c.page[i].duty == owed {
				return c.page[i].box, true
			}
		}
		return box, false
	}
	before, hasBefore := neighbour(c.movedTo[r]-1, -1)
	after, hasAfter := neighbour(c.movedTo[r]+r.to-r.from, 1)
	return (!hasBefore || before.precedes(c.page[r.from].box)) && (!hasAfter || c.page[r.to-1].box.precedes(after))
}

// lostLayout finds the preserved line breaks and indentation that the reply lacks.
func (c *comparison) lostLayout() (found []Difference) {
	previous := -1 // where the reply has the owed word before this one
	for i, w := range c.page {
		if w.duty != owed {
			continue
		}
		switch j := c.pairs[i]; {
		case j < 0:
		case w.breaks && previous >= 0 && c.reply[previous].line == c.reply[j].line:
			found = append(found, c.difference(Missing, "line break", run{i, i + 1}))
		case w.indent > 1 && c.reply[j].indent < w.indent:
			found = append(found, c.difference(Missing, "indentation", run{i, i + 1}))
		}
		previous = c.pairs[i]
	}
	return found
}

// phantoms finds hidden text that is printed in its place, and words that are nowhere on the page.
func (c *comparison) phantoms() (found []Difference) {
	known, explained := map[string]bool{}, map[int]bool{}
	for _, text := range syntax {
		known[text] = true
	}
	for _, w := range c.page {
		known[w.text] = known[w.text] || w.duty != hidden
	}
	for _, r := range c.runs() {
		kind := c.kindOfPhantom(r)
		if kind == "" {
			continue
		}
		found = append(found, c.difference(Phantom, kind, r))
		for _, j := range c.pairs[r.from:r.to] {
			explained[j] = true
		}
	}
	near := c.page[:min(1, len(c.page))]
	for j, w := range c.reply {
		if i := c.source[j]; i >= 0 {
			near = c.page[i : i+1]
		}
		isWord := strings.ContainsFunc(w.text, isAlphanumeric) && !w.isFree
		if known[w.text] || explained[j] || !isWord && !strings.ContainsFunc(w.text, isGlyph) {
			continue
		}
		d := Difference{Check: Phantom, Kind: c.tool + ": word that is not painted", What: fmt.Sprintf("%q", w.text)}
		if len(near) > 0 {
			d.Path, d.node = near[0].node.path(), near[0].node
		}
		found = append(found, d)
	}
	return found
}

// kindOfPhantom returns "" unless a run is hidden, and yet printed whole.
func (c *comparison) kindOfPhantom(r run) (kind string) {
	for i := r.from; i < r.to; i++ {
		j := c.pairs[i]
		if c.page[i].duty != hidden || j < 0 || c.source[j] != i || i > r.from && j != c.pairs[i-1]+1 {
			return ""
		}
		if strings.ContainsFunc(c.page[i].text, isGlyph) {
			kind = "icon glyph"
		} else if strings.ContainsFunc(c.page[i].text, isAlphanumeric) && !c.reply[j].isFree {
			kind = "hidden text"
		}
	}
	return kind
}
