package snapshot

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-browser/core/page/dom"
	"pi-browser/core/render/looks"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
)

// Longer paragraphs are broken, so that any budget can hold a line and paging can reach the rest.
const maxLine = 1000

// writer gathers text and controls into lines.
type writer struct {
	lines []Line
	depth int
	inRow int
	zone  zone
	marks looks.Marks

	editorLines *dom.Node // the element at hand whose children are an editor's lines, or nil
	cellStart   int       // where the lines of the latest cell begin
	inColumn    bool      // of a listing, where each blank line has its place
	inValue     bool      // of a field

	// These come before the next line.
	gap        bool // a part of the page that was not read
	blankLines int  // of text whose line breaks show

	open     Line            // the line being written, except for its text
	written  []string        // its finished pieces
	run      strings.Builder // page text since the last piece, not yet made safe
	words    bool            // the run has text whose spaces collapse
	spaced   bool            // the run's spaces show as they are
	revision revision        // whose opening mark the run has, and not yet its closing one
	indent   string          // what the page shows before an element that starts the line
}

// seen marks the open line as in view if n is.
func (w *writer) seen(n *dom.Node) {
	if n.Is(dom.InView) && (len(w.written) > 0 || w.run.Len() > 0) {
		w.open.InView = true
	}
}

func (w *writer) begin() {
	if len(w.written) == 0 && w.run.Len() == 0 {
		w.open.Depth = w.depth
	}
}

func (w *writer) space() {
	if run := w.run.String(); run != "" && run[len(run)-1] != ' ' {
		w.run.WriteByte(' ')
	}
}

func (w *writer) text(n *dom.Node) {
	switch {
	case n.Is(dom.Skipped):
		w.endLine()
		w.gap = true
	case n.Is(dom.Unrendered), n.IsGlyph():
	case n.Is(dom.Generated):
		if n.Is(dom.Seen) {
			w.write(n.Text, n)
		}
	case n.Is(dom.Seen) && n.Parent.Is(dom.Preformatted):
		w.preformatted(n)
	case n.Is(dom.Seen) && w.editorLines != nil:
		w.spaced = true
		w.write(n.Text, n)
	case n.Is(dom.Seen) && w.run.Len()+len(w.written) == 0 && n.Indentation() != "":
		w.spaced = true
		w.write(strings.TrimLeft(collapsible.ReplaceAllString(n.Text, " "), " "), n)
	case !n.Is(dom.Seen) || strings.TrimSpace(n.Text) == "" && !w.spaced:
		if strings.TrimSpace(n.Text) != n.Text {
			w.space()
		}
	case w.spaced:
		w.write(collapsible.ReplaceAllString(n.Text, " "), n)
	default:
		w.words = true
		w.write(n.Text, n)
	}
}

var collapsible = regexp.MustCompile(`[ \t\n\r]+`)

// preformatted writes text whose line breaks show.
func (w *writer) preformatted(n *dom.Node) {
	for line := range strings.Lines(n.Text) {
		w.spaced = w.spaced || !w.words && n.Parent.Is(dom.KeepsSpaces)
		text, ends := strings.CutSuffix(line, "\n")
		w.write(text, n)
		if !ends {
			return
		}
		before := len(w.lines)
		w.endLine()
		switch {
		case len(w.lines) > before:
			w.lines[len(w.lines)-1].broken = true
		case w.inColumn:
			w.add(Line{quoted: true, spaced: true, broken: true})
		case before > 0 && w.lines[before-1].broken:
			w.blankLines++
		}
	}
}

func (w *writer) write(text string, n *dom.Node) {
	for text != "" {
		piece := text
		if room := max(maxLine-w.run.Len(), 1); len(piece) > room {
			if gap := strings.IndexAny(text[room:min(len(text), room+100)], " \n"); gap >= 0 {
				room += gap
			}
			_, room = mask.Around(text, room)
			for room < len(text) && !utf8.RuneStart(text[room]) {
				room++
			}
			piece = text[:room]
		}
		w.begin()
		if w.open.source == nil {
			w.open.source = n.Parent
		}
		w.run.WriteString(w.revise(piece, n))
		w.seen(n)
		text = text[len(piece):]
		if text != "" {
			spaced := w.spaced
			w.endLine()
			w.spaced = spaced
		}
	}
}

func (w *writer) writeFormula(formula string, n *dom.Node) {
	if n.Is(dom.Block) {
		w.endLine()
		defer w.endLine()
	}
	w.words = true
	w.write(formula, n)
}

// writeElement adds an element's text to the line. If it has a ref, n is the element.
func (w *writer) writeElement(text string, n *dom.Node) {
	w.endRun()
	if len(w.written) >= 40 {
		w.endLine()
	}
	w.begin()
	w.written, w.open.endsInText = append(w.written, text), false
	if n != nil {
		w.open.Nodes = append(w.open.Nodes, n)
		w.seen(n)
		if !n.Is(dom.Seen) {
			w.seen(n.Parent)
		}
	}
}

// writeNote adds what an element says by its looks. If the element has ended lines, they began at first.
func (w *writer) writeNote(note string, n *dom.Node, first int) {
	switch {
	case note == "":
	case first >= len(w.lines) || len(w.written) > 0 || strings.TrimSpace(w.run.String()) != "":
		w.writeElement(note, nil)
		w.seen(n)
	case w.lines[first].opens:
		w.lines[first].Text += " " + note
	default:
		w.lines[len(w.lines)-1].Text += " " + note
	}
}

// writeNamed is writeElement for an element whose text is printed as its name.
func (w *writer) writeNamed(text string, n *dom.Node) {
	w.writeElement(strings.Replace(text, refMark, refMark+w.marks.States(n), 1), n)
}

// endRun makes page text safe only once it is whole, since a forgery can be spread over several nodes.
func (w *writer) endRun() {
	w.endRevision()
	run, spaced := w.run.String(), w.spaced
	w.run.Reset()
	w.words, w.spaced = false, false
	if run == "" {
		return
	}
	var text string
	if spaced {
		text, w.open.spaced = quote.Spaced(run), true
	} else {
		text = quote.Line(run)
	}
	if text == "" {
		if spaced && len(w.written) == 0 {
			w.indent = strings.TrimSuffix(quote.Spaced(run+"."), ".")
		}
		return
	}
	if w.inRow > 0 {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if len(w.written) == 0 {
		w.open.quoted = true
	} else {
		// Code after the link of its line's number keeps its indentation. Joining adds one space.
		words := strings.TrimLeft(text, " \t")
		text = strings.TrimPrefix(text[:len(text)-len(words)], " ") + afterElement(words)
	}
	w.written, w.open.endsInText = append(w.written, text), true
}

func (w *writer) endLine() {
	w.endRun()
	if len(w.written) > 0 {
		w.open.Text, w.open.quoted = w.indent+strings.Join(w.written, " "), w.open.quoted || w.indent != ""
		w.push(w.open)
	}
	w.open, w.written, w.indent = Line{}, w.written[:0], ""
}

func (w *writer) push(l Line) {
	mostBlank := 2
	if w.inValue { // its lines are counted against the numbers beside them
		mostBlank = 50
	}
	if l.spaced && (w.inRow == 0 || len(w.lines) > w.cellStart && !w.inColumn) {
		for range min(w.blankLines, mostBlank) {
			w.lines = append(w.lines, Line{Depth: l.Depth, InView: l.InView, zone: w.zone, quoted: true, spaced: true, broken: true})
		}
	}
	l.zone, l.afterGap = w.zone, l.afterGap || w.gap
	w.lines, w.gap, w.blankLines = append(w.lines, l), false, 0
}

// add writes a whole line at the present depth.
func (w *writer) add(l Line) {
	l.Depth = w.depth
	w.push(l)
}

// capture returns the lines that write produces, in place of keeping them.
func (w *writer) capture(write func()) []Line {
	w.endLine()
	start := len(w.lines)
	write()
	w.endLine()
	captured := slices.Clone(w.lines[start:])
	w.lines = w.lines[:start]
	return captured
}

// writeGroup writes a head with lines below it, or after it if inline is set and there is only one.
func (w *writer) writeGroup(head Line, lines []Line, inline bool) {
	// A gap that is pending lies after the lines.
	defer func(gap bool) { w.gap = gap }(w.gap)
	w.gap = false
	if inline && len(lines) == 1 && !lines[0].opens && lines[0].zone == w.zone {
		w.add(join([]Line{head, lines[0]}, ": "))
		return
	}
	head.opens = true
	w.add(head)
	for _, l := range lines {
		l.Depth++
		w.lines = append(w.lines, l)
	}
}

// revision is the pair of marks around text that is struck out, inserted or tinted. Without them, an old price would read as the present one.
type revision struct{ opening, closing string }

func (w *writer) revisionOf(n *dom.Node) revision {
	switch {
	case n.Is(dom.Struck):
		return revision{"~~", "~~"}
	case n.Is(dom.Inserted):
		return revision{"<ins>", "</ins>"}
	}
	opening, closing := w.marks.Tint(n).Tags()
	if opening == "" && w.inRow > 0 && isItalicCell(n) {
		return revision{"*", "*"}
	}
	return revision{opening, closing}
}

// revise returns a piece of n's text, with the mark that has to open before it.
func (w *writer) revise(piece string, n *dom.Node) string {
	next := w.revisionOf(n)
	if next == w.revision {
		return piece
	}
	words := strings.TrimLeftFunc(piece, unicode.IsSpace)
	if words == "" {
		return piece
	}
	w.endRevision()
	w.revision = next
	return piece[:len(piece)-len(words)] + next.opening + words
}

// endRevision puts the closing mark after the run's last word.
func (w *writer) endRevision() {
	if w.revision == (revision{}) {
		return
	}
	run := w.run.String()
	words := strings.TrimRightFunc(run, unicode.IsSpace)
	w.run.Reset()
	w.run.WriteString(words + w.revision.closing + run[len(words):])
	w.revision = revision{}
}

// isItalicCell reports whether a text is in italics and all of its cell, as a stand-in for a missing value often is.
func isItalicCell(text *dom.Node) bool {
	around := text.Parent
	if !text.IsText() || len(around.Children) > 1 || around.Tag != "i" && around.Tag != "em" && !around.Paint.Has(dom.Italic) {
		return false
	}
	return around.IsCell() || around.Parent.IsCell() && len(around.Parent.Children) == 1
}
