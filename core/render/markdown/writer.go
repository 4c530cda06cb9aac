package markdown

import (
	"cmp"
	"strings"
	"unicode"
)

const (
	maxIndents     = 8   // containers that indent a line, or the output would grow with the square of the depth
	maxIndentation = 256 // bytes of a page's own, outside code
)

// gap is what stands between two pieces of content. Of several, the widest wins.
type gap int

const (
	noGap gap = iota
	space
	newLine
	blankLine
)

func (g gap) within(r room) gap {
	switch r {
	case onlyLines:
		return min(g, newLine)
	case oneLine:
		return min(g, space)
	}
	return g
}

// container is a list item, a quote or a definition: a block that prefixes its lines.
type container struct {
	first, rest string
	begun       bool
}

// writer lays out blocks. Gaps and prefixes wait for content, so that empty elements leave no trace.
type writer struct {
	out        strings.Builder
	paragraph  paragraph
	containers []container

	pending     gap    // before the next content
	indentation string // of the next content, if that starts a line
	spaces      string // that the page shows for a pending space
	above       gap    // between out and the paragraph
	glued       bool   // the next content stays on this line
	afterButton bool   // the latest content is a button's
	ruled       bool   // a rule comes before the next block
}

func (w *writer) finish() string {
	w.flush()
	return w.out.String()
}

func (w *writer) separate(g gap) {
	if g == noGap {
		return
	}
	w.paragraph.endCode()
	if g > space {
		w.indentation = ""
		if w.glued || w.atContainerStart() {
			g = space
		}
	}
	w.pending = max(w.pending, g)
}

// tighten makes the next content follow on the very next line.
func (w *writer) tighten() {
	if w.glued || !w.atContainerStart() {
		w.pending = newLine
	}
}

// lineBreak is unlike a gap in that two of them add up.
func (w *writer) lineBreak(r room) {
	if w.pending >= newLine {
		w.separate(blankLine.within(r))
	}
	w.separate(newLine.within(r))
}

func (w *writer) indent(indentation string) {
	if (w.pending >= newLine || w.paragraph.inline && w.paragraph.empty()) && !w.atContainerStart() && len(w.indentation) < maxIndentation {
		w.indentation += indentation
	}
}

// keepSpaces has a run of white space within a line written as it is.
func (w *writer) keepSpaces(run string) {
	if w.pending <= space && !strings.Contains(run, "\n") && len(w.spaces)+len(run) < maxIndentation {
		w.spaces += printable(run)
	}
}

func (w *writer) atContainerStart() bool {
	return len(w.containers) > 0 && !w.containers[len(w.containers)-1].begun && w.paragraph.empty()
}

// words writes page text, with each run of white space as one space.
func (w *writer) words(text string, s style) {
	for text = printable(text); text != ""; {
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end < 0 {
			end = len(text)
		}
		if end > 0 {
			w.begin(s)
			w.paragraph.text(text[:end])
		}
		if end < len(text) {
			if !s.code {
				w.paragraph.endCode()
			}
			w.pending = max(w.pending, space)
		}
		text = strings.TrimLeftFunc(text[end:], unicode.IsSpace)
	}
}

// spacedWords is words for one line, with the white space between its words kept.
func (w *writer) spacedWords(line string, s style) {
	line = printable(line)
	words := strings.TrimSpace(line)
	before, after, _ := strings.Cut(line, words)
	w.words(before, s)
	if words != "" {
		w.begin(s)
		w.paragraph.text(words)
	}
	w.words(after, s)
}

// markup writes syntax of our own within a line.
func (w *writer) markup(syntax string, s style) {
	s.code = false
	w.begin(s)
	w.paragraph.add(syntax, asMarkup)
}

// begin settles the pending gap, because content in that style follows.
func (w *writer) begin(s style) {
	if w.pending == blankLine {
		w.flush()
	}
	separator := ""
	switch {
	case w.paragraph.empty():
		w.above, separator = w.pending, w.indentation
	case w.pending == newLine:
		w.paragraph.restyle(style{}, "")
		separator = "\n" + w.indentation
	case w.pending == space:
		separator = cmp.Or(w.spaces, " ")
	}
	w.paragraph.restyle(s, separator)
	w.spaces = ""
	w.pending, w.indentation, w.glued, w.afterButton = noGap, "", false, false
}

// block writes lines that are Markdown already.
func (w *writer) block(text string) {
	w.flush()
	w.emit(text, w.pending)
	w.pending, w.indentation = blankLine, ""
}

// rule draws a line, provided that it has content on both sides.
func (w *writer) rule() {
	w.flush()
	w.ruled = w.out.Len() > 0 && len(w.containers) == 0
}

func (w *writer) enter(c container) {
	w.flush()
	w.containers = append(w.containers, c)
}

func (w *writer) leave() {
	w.flush()
	last := len(w.containers) - 1
	if w.containers[last].begun {
		w.pending = blankLine // or what follows would continue the container's last paragraph
	}
	w.containers, w.indentation = w.containers[:last], ""
}

func (w *writer) flush() {
	w.glued, w.afterButton = false, false
	if !w.paragraph.empty() {
		w.emit(w.paragraph.take(), w.above)
	}
}

func (w *writer) emit(text string, above gap) {
	if w.ruled {
		w.out.WriteString("\n\n---")
		w.ruled, above = false, blankLine
	}
	if w.out.Len() > 0 && above == blankLine {
		w.line("")
	}
	for line := range strings.SplitSeq(text, "\n") {
		w.line(line)
	}
}

func (w *writer) line(text string) {
	if w.out.Len() > 0 {
		w.out.WriteByte('\n')
	}
	var prefix strings.Builder
	for i := range w.containers {
		c := &w.containers[i]
		piece := c.rest
		if !c.begun {
			if text == "" {
				break
			}
			piece, c.begun = c.first, true
		}
		if i < maxIndents-1 || i == len(w.containers)-1 {
			prefix.WriteString(piece)
		}
	}
	if text == "" {
		w.out.WriteString(strings.TrimRight(prefix.String(), " "))
		return
	}
	w.out.WriteString(prefix.String())
	w.out.WriteString(text)
}
