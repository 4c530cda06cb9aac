package outline

import (
	"strings"
	"unicode/utf8"

	"pi-browser/core/dom"
	"pi-browser/core/mask"
	"pi-browser/core/quote"
)

// Longer paragraphs are broken, so that any budget can hold a line and paging can reach the rest.
const maxLine = 1000

// writer gathers text and controls into lines.
type writer struct {
	lines []Line
	depth int
	inRow int

	open    Line            // the line being written, except for its text
	written []string        // its finished pieces
	run     strings.Builder // page text since the last piece, not yet made safe
}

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
	if w.run.Len() > 0 {
		w.run.WriteByte(' ')
	}
}

func (w *writer) text(n *dom.Node) {
	switch {
	case n.Is(dom.Unrendered):
	case n.Parent.Is(dom.Preformatted) && n.Is(dom.Seen):
		for line := range strings.Lines(n.Text) {
			w.write(line, n)
			if strings.HasSuffix(line, "\n") {
				w.endLine()
			}
		}
	case strings.TrimSpace(n.Text) == "":
		w.space()
	case n.Is(dom.Seen):
		w.write(n.Text, n)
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
		w.run.WriteString(piece)
		w.seen(n)
		if text = text[len(piece):]; text != "" {
			w.endLine()
		}
	}
}

// atom adds an element's text to the line. If it has a ref, n is the element.
func (w *writer) atom(text string, n *dom.Node) {
	w.endRun()
	if len(w.written) >= 40 {
		w.endLine()
	}
	w.begin()
	w.written = append(w.written, text)
	if n != nil {
		w.open.Nodes = append(w.open.Nodes, n)
		if w.seen(n); !n.Is(dom.Seen) {
			w.seen(n.Parent)
		}
	}
}

// endRun makes page text safe only once it is whole, since a forgery can be spread over several nodes.
func (w *writer) endRun() {
	if w.run.Len() == 0 {
		return
	}
	text := quote.Line(w.run.String())
	w.run.Reset()
	if text == "" {
		return
	}
	if w.inRow > 0 {
		text = strings.ReplaceAll(text, "|", `\|`)
	}
	if len(w.written) == 0 {
		w.open.quoted = true
	} else {
		text = afterElement(text)
	}
	w.written = append(w.written, text)
}

func (w *writer) endLine() {
	if w.endRun(); len(w.written) > 0 {
		w.open.Text = strings.Join(w.written, " ")
		w.lines = append(w.lines, w.open)
	}
	w.open, w.written = Line{}, w.written[:0]
}

// add writes a whole line at the present depth.
func (w *writer) add(l Line) {
	l.Depth = w.depth
	w.lines = append(w.lines, l)
}

// capture returns the lines that write produces, in place of keeping them.
func (w *writer) capture(write func()) []Line {
	w.endLine()
	start := len(w.lines)
	write()
	w.endLine()
	captured := append([]Line(nil), w.lines[start:]...)
	w.lines = w.lines[:start]
	return captured
}

// under writes a head with lines below it, or after it if inline is set and there is only one.
func (w *writer) under(head Line, lines []Line, inline bool) {
	if inline && len(lines) == 1 && !lines[0].opens {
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
