package snapshot

import (
	"strings"
	"unicode"

	"pi-browser/core/page/dom"
	"pi-browser/core/text/quote"
)

// revision is the pair of marks around text that is struck out or inserted. Without them, an old price would read as the present one.
type revision struct{ opening, closing string }

func revisionOf(n *dom.Node) revision {
	switch {
	case n.Is(dom.Struck):
		return revision{"~~", "~~"}
	case n.Is(dom.Inserted):
		return revision{"<ins>", "</ins>"}
	}
	return revision{}
}

// revise returns a piece of n's text, with the mark that has to open before it.
func (w *writer) revise(piece string, n *dom.Node) string {
	next := revisionOf(n)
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

// revisions says which part of an element's text is struck out or inserted. Its name has no marks, so that a locator can use it.
func revisions(n *dom.Node) (states string) {
	for _, r := range []struct {
		flag  dom.Flags
		state string
	}{{dom.Struck, "struck out"}, {dom.Inserted, "inserted"}} {
		switch text := n.RevisedText(r.flag); {
		case text == "":
		case text == n.SeenText():
			states += " [" + r.state + "]"
		default:
			states += " [" + r.state + " " + quote.String(text, maxName) + "]"
		}
	}
	return states
}
