// Package snapshot turns a page into the indented text of a snapshot, and cuts that to a budget.
package snapshot

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
	"pi-browser/core/text/wording"
)

// Deeper lines are indented no further.
const maxIndent = 12

// refMark stands in a line's text where a ref goes. Text from a page never holds a control character.
const refMark = "\x00"

// textMark starts a line that would otherwise start with the page's own words. So no line of ours can be forged, whatever it says.
const textMark = "> "

const refLength = len(" [e123456]")

// Line is one line of a snapshot. Its elements get their refs only if it is printed, which keeps the numbers short.
type Line struct {
	Depth  int
	Text   string
	Nodes  []*dom.Node // one for each refMark
	InView bool

	source *dom.Node // the element of its first words

	opens      bool // the deeper lines that follow belong to it
	leads      bool // it is the first line of a record, and the deeper ones that follow are the rest
	heading    bool
	quoted     bool // it starts with page text
	endsInText bool
	zone       zone
	spaced     bool // the page shows its spaces as they are
	broken     bool // it ends at a line break that the page shows, and so must not be joined with the next
	ownLine    bool // it is all of a wide block of preformatted text, and so no gutter and no part of another line
	value      bool // it is a line of a field's long value
	undrawn    bool // it notes that a list or an editor has more rows
	// startsCell says that it is the first line of a cell, in a row that takes several.
	startsCell bool
	// columnHeadings says that it names the columns of the rows that follow.
	columnHeadings bool
	// continues says that it heads a table whose columns are named in the one before.
	continues bool
	// afterGap says that a part of the page before it was not read.
	afterGap bool
}

// zone says what part of the page a line lies in.
type zone uint8

const (
	surrounding zone = 1 << iota // navigation, a sidebar, the header or the footer
	behindModal
)

// Giver gives an element its ref.
type Giver func(*dom.Node) int

// Bare returns the line without its refs.
func (l Line) Bare() string { return strings.ReplaceAll(l.Text, refMark, "") }

// Print returns the line with its refs, without indentation.
func (l Line) Print(give Giver) string {
	if len(l.Nodes) == 0 {
		return strings.TrimSuffix(l.mark()+l.Text, " ")
	}
	text, rest := append(make([]byte, 0, len(textMark)+len(l.Text)+len(l.Nodes)*refLength), l.mark()...), l.Text
	for _, n := range l.Nodes {
		var piece string
		piece, rest, _ = strings.Cut(rest, refMark)
		text = append(append(text, piece...), " [e"...)
		text = append(strconv.AppendInt(text, int64(give(n)), 10), ']')
	}
	return string(append(text, rest...))
}

func (l Line) mark() string { return wording.When(l.quoted, textMark) }

// afterElement keeps page text from reading as a state or the value of the element before it.
func afterElement(text string) string {
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, `: "`) {
		return `\` + text
	}
	return text
}

func indent(depth int) string { return strings.Repeat("  ", min(depth, maxIndent)) }

// cost is at least the length of the printed line.
func (l Line) cost() int {
	return 2*min(l.Depth, maxIndent) + len(l.mark()) + utf8.RuneCountInString(l.Text) + len(l.Nodes)*(refLength-len(refMark)) + 1
}

func textsOf(lines []Line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.Text
	}
	return texts
}

// join makes one line of several.
func join(lines []Line, separator string) Line {
	if len(lines) == 1 {
		return lines[0]
	}
	var joined Line
	texts := textsOf(lines)
	for i, l := range lines {
		if i == 0 {
			joined.quoted = l.quoted || l.Text == ""
		} else if l.quoted && separator == " " {
			texts[i] = afterElement(l.Text)
		}
		if separator != " " && !l.endsInText { // the separator parts badges too
			texts[i] = strings.TrimSuffix(texts[i], " ·")
		}
		joined.Depth, joined.Nodes = l.Depth, append(joined.Nodes, l.Nodes...)
		joined.InView, joined.heading = joined.InView || l.InView, joined.heading || l.heading
		joined.zone, joined.afterGap, joined.undrawn = l.zone, joined.afterGap || l.afterGap, joined.undrawn || l.undrawn
		joined.endsInText = l.endsInText
	}
	joined.Text = strings.Join(texts, separator)
	if separator == " · " { // a comma parts them already
		joined.Text = strings.ReplaceAll(joined.Text, refMark+" , · ", refMark+" , ")
	}
	return joined
}

// fitsOneLine reports whether lines are flat, and together no longer than limit.
func fitsOneLine(lines []Line, limit int) bool {
	for i, l := range lines {
		apart := l.broken && i < len(lines)-1 || l.spaced && i > 0 && lines[i-1].spaced && (l.Text == "" || l.Text[0] <= ' ')
		limit -= len(l.Text) + 3
		if limit < 0 || apart || i > 0 && l.ownLine && lines[i-1].ownLine || l.opens || l.Depth != lines[0].Depth || l.zone != lines[0].zone {
			return false
		}
	}
	return true
}

// isScope reports whether an element is a container of controls, whose listener is there for them.
func isScope(n *dom.Node) bool { return containerKind(n, aria.Role(n)) != "" && holdsControl(n) }

// Operable yields the elements that have a ref to be acted on by, as against one to be scoped to.
func Operable(lines []Line) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for _, l := range lines {
			for _, n := range l.Nodes {
				if l.zone&behindModal == 0 && (!l.opens || isField(n) || handlerKind(n) != "" && !isScope(n)) && !yield(n) {
					return
				}
			}
		}
	}
}
