package markdown

import (
	"slices"
	"strings"

	"pi-browser/core/page/dom"
)

// holdings are kinds of element that a subtree shows.
type holdings uint8

const (
	holdsHeading holdings = 1 << iota
	holdsTitle            // a heading of the first level
	holdsCode
	holdsTable
	holdsMain
	holdsTextarea
	holdsParagraph
	holdsWords // text other than numbers
)

// tally sums up what a person sees of a subtree, frames included.
type tally struct {
	text    int32 // in bytes, which weighs a Chinese character about as its meaning deserves
	linked  int32 // the part of text that is in links
	links   int32
	running int32 // the part of text that is in sentences and paragraphs, as opposed to labels and values
	holds   holdings
}

func (t tally) prose() int32 { return t.text - t.linked }

// tallies are worked out for a whole document at once, so that asking at every level stays linear.
type tallies map[*dom.Document][]tally

func (all tallies) of(n *dom.Node) tally {
	if all[n.Doc] == nil {
		all[n.Doc] = all.count(n.Doc)
	}
	return all[n.Doc][n.Order]
}

func (all tallies) count(doc *dom.Document) []tally {
	counts := make([]tally, len(doc.Nodes))
	for i, n := range slices.Backward(doc.Nodes) {
		t := &counts[i]
		if root := shownRoot(n); root != nil {
			t.text, t.linked, t.running = all.of(root).text, all.of(root).linked, all.of(root).running
		}
		t.addOwn(n)
		if n.Parent != nil {
			parent := &counts[n.Parent.Order]
			parent.text += t.text
			parent.linked += t.linked
			parent.links += t.links
			parent.running += t.running
			parent.holds |= t.holds
		}
	}
	return counts
}

// addOwn completes a tally that has counted the children of n.
func (t *tally) addOwn(n *dom.Node) {
	if n.IsText() {
		if n.Is(dom.Seen) {
			t.text = int32(len(strings.TrimSpace(n.Text)))
			if strings.TrimLeft(n.Text, "0123456789. \t\n\u00a0") != "" {
				t.holds = holdsWords
			}
			if t.text >= sentenceLength {
				t.running = t.text
			}
		}
		return
	}
	switch kind := kindOf(n); {
	case n.Tag == "textarea" && n.Is(dom.Seen):
		t.holds |= holdsTextarea
		t.text = int32(len(strings.TrimSpace(n.Attr(dom.Value))))
	case t.text == 0:
	case kind == table && !isPresentational(n) && !n.ArrangesCell():
		t.holds |= holdsTable
	case n.Tag == "a" && n.Has("href"):
		t.linked, t.links = t.text, 1
	case isMain(n):
		t.holds |= holdsMain
	case kind == heading && headingLevel(n) == 1:
		t.holds |= holdsHeading | holdsTitle
	case kind == heading:
		t.holds |= holdsHeading
	case kind == codeBlock:
		t.holds |= holdsCode
	case n.Tag == "p":
		t.holds |= holdsParagraph
		if t.prose() >= sentenceLength {
			t.running = t.prose()
		}
	}
}
