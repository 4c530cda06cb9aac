package snapshot

import (
	"fmt"
	"hash/maphash"
	"regexp"
	"strconv"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/page/dom"
)

// foldGutters writes a column of line numbers as one line, and puts a number that stands above its line of code beside it.
func foldGutters(lines []Line) []Line {
	const shortestColumn = 5
	folded := lines[:0]
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		first, isNumber := numberIn(l)
		length := 1
		for ; isNumber && i+length < len(lines); length++ {
			if next, ok := numberIn(lines[i+length]); !ok || next != first+length {
				break
			}
		}
		switch {
		case length >= shortestColumn, length > 1 && i+length < len(lines) && startsBeside(lines[i+length], l):
			l.Text = fmt.Sprintf(`[The numbers %d to %d, folded; "find" lists them]`, first, first+length-1)
			l.quoted, l.spaced = false, false
			i += length - 1
		case isNumber && !l.broken && i+1 < len(lines) && !lines[i+1].startsCell && lines[i+1].spaced && lines[i+1].Depth == l.Depth && lines[i+1].Text != "":
			if _, ok := numberIn(lines[i+1]); !ok || !l.spaced {
				l, i = join(lines[i:i+2], " | "), i+1
			}
		}
		folded = append(folded, l)
	}
	return folded
}

// startsBeside reports whether code starts at the height of a gutter's first number, so that the last one is not that of its first line.
func startsBeside(code, number Line) bool {
	const slack = 6
	if !code.spaced || code.source == nil || number.source == nil {
		return false
	}
	offset := code.source.Box.Y - number.source.Box.Y
	return max(offset, -offset) <= slack
}

// numbersEmptyLine reports whether l is the number beside an empty block of code. Alone, it would read as the code.
func numbersEmptyLine(l Line, empty *dom.Node) bool {
	if _, isNumber := numberIn(l); !isNumber || empty.Tag != "pre" || !empty.Is(dom.Seen) {
		return false
	}
	gutter := empty.PreviousSibling()
	return gutter != nil && gutter.Box.Y == empty.Box.Y && gutter.SeenText() == l.Text
}

func numberIn(l Line) (int, bool) {
	const longest = 8
	if len(l.Text) > longest || !l.quoted || l.value || l.ownLine {
		return 0, false
	}
	text := strings.TrimLeft(l.Text, " ")
	number, err := strconv.Atoi(text)
	return number, err == nil && text == strconv.Itoa(number)
}

const namelessNote = "%s" + refMark + " [%d nameless controls, folded; a snapshot of this target lists them]"

// foldsNameless writes one line for an element that holds only many nameless controls, such as a chart, and reports whether it did.
func (b *builder) foldsNameless(n *dom.Node) bool {
	const fewest = 40
	nodes := n.Subtree()
	if len(nodes) <= fewest || n == b.root || b.searching || !n.Is(dom.Seen) {
		return false
	}
	count := 0
	for _, inner := range nodes {
		switch {
		case inner.IsText():
			// A chart's own labels are printed with it.
			if inner.Is(dom.Seen) && n.Tag != "svg" && strings.TrimSpace(inner.Text) != "" {
				return false
			}
		case inner.IsFrame(), inner.Tag == "img", isField(inner):
			return false
		case handlerKind(inner) != "" || inner.Is(dom.Seen) && controlKind(inner, aria.Role(inner)) != "":
			if aria.Name(inner) != "" || inner.SeenText() != "" {
				return false
			}
			count++
		}
	}
	if count < fewest {
		return false
	}
	b.writeElement(fmt.Sprintf(namelessNote, withName("group", aria.Name(n)), count), n)
	for _, inner := range nodes {
		if inner.IsText() {
			b.text(inner)
			b.space()
		}
	}
	return true
}

// blankPlace matches the line of something to press that has no name, and shows nothing that we can tell.
var blankPlace = regexp.MustCompile(`^clickable\x00( \[class "[^"]*"\])?$`)

// foldBlankPlaces writes one line for a long run of such siblings, as the hours of a planner's day are.
func foldBlankPlaces(lines []Line, root *dom.Node) []Line {
	const fewest = 20
	parentOf := func(l Line) *dom.Node {
		if len(l.Nodes) != 1 || l.opens || !strings.HasPrefix(l.Text, "clickable") || !blankPlace.MatchString(l.Text) {
			return nil
		}
		return l.Nodes[0].Parent
	}
	folded := lines[:0]
	for i := 0; i < len(lines); {
		l, parent, end := lines[i], parentOf(lines[i]), i+1
		for parent != nil && end < len(lines) && parentOf(lines[end]) == parent {
			l.InView = l.InView || lines[end].InView
			end++
		}
		if end-i < fewest || parent == root {
			folded, i = append(folded, lines[i:end]...), end
			continue
		}
		l.Text, l.Nodes = fmt.Sprintf(namelessNote, "group", end-i), []*dom.Node{parent}
		folded, i = append(folded, l), end
	}
	return folded
}

var seed = maphash.MakeSeed()

// surroundings calls visit for each header, footer, sidebar or navigation, with its end and a checksum of its lines.
func surroundings(lines []Line, visit func(head, end int, sum uint64)) {
	for head := 0; head < len(lines); head++ {
		if !lines[head].opens || lines[head].zone != surrounding {
			continue
		}
		end, sum := head+1, maphash.String(seed, lines[head].Text)
		for ; end < len(lines) && lines[end].Depth > lines[head].Depth; end++ {
			sum = sum*31 + maphash.String(seed, lines[end].Text)
		}
		visit(head, end, sum)
	}
}

// FoldRepeated writes one line for each part around the content that is the same as on the page before.
func (b Baseline) FoldRepeated(lines []Line) []Line {
	const note, worthFolding = " [as on the last page; a snapshot of this target lists it]", 150
	var folded []Line
	done := 0
	surroundings(lines, func(head, end int, sum uint64) {
		if head < done || !b.surroundings[sum] || Fits(lines[head+1:end], worthFolding) {
			return
		}
		l := lines[head]
		l.Text, l.opens, l.InView = l.Text+note, false, lines[head+1].InView
		folded, done = append(append(folded, lines[done:head]...), l), end
	})
	if folded == nil {
		return lines
	}
	return append(folded, lines[done:]...)
}
