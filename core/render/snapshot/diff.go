package snapshot

import (
	"cmp"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"

	"pi-browser/core/page/dom"
)

// Baseline is the snapshot of a page that later ones are compared with. It keeps none of the page's nodes alive.
type Baseline struct {
	Document string
	URL      string
	Changes  int  // the top frame's count when it was read
	Near     bool // see dom.Document
	Scroll   int32
	Large    bool // slow to read again
	Reading  int  // see dom.Document

	StyleChecksum   uint64 // of the classes, pictures, painting, sizes and places
	PictureChecksum uint64 // of the addresses of images that are too large to be icons

	lines        []baselineLine
	surroundings map[uint64]bool       // by their checksums
	frames       map[elementKey]string // the address in each
}

// HasCanvas reports whether the page showed one, which can change without any sign.
func (b Baseline) HasCanvas() bool {
	return slices.ContainsFunc(b.lines, func(l baselineLine) bool {
		return len(l.elements) > 0 && strings.Contains(l.text, "canvas") && canvasLine.MatchString(l.text) // the expression alone is slow
	})
}

var canvasLine = regexp.MustCompile(`\bcanvas( "|` + regexp.QuoteMeta(refMark) + `)`)

// elementKey names an element among all frames. Each document counts its IDs anew.
type elementKey uint64

func keyOf(n *dom.Node) elementKey {
	if n.Doc.Owner == nil {
		return elementKey(n.ID)
	}
	return elementKey(maphash.String(seed, n.Doc.Token)) + elementKey(n.ID)
}

type baselineLine struct {
	text     string
	quoted   bool
	inView   bool
	elements []elementKey
}

func (l baselineLine) lead() elementKey {
	if len(l.elements) == 0 {
		return 0
	}
	return l.elements[0]
}

// sumAppearance sets the checksums of what a snapshot leaves out of the elements that show.
func (b *Baseline) sumAppearance(top *dom.Document) {
	for doc := range top.WithFrames() {
		for _, n := range doc.Nodes {
			if !n.Is(dom.Seen) || n.IsText() {
				continue
			}
			picture := cmp.Or(n.Attr("src"), n.Attr(dom.Shape), n.Attr(dom.Painting))
			b.StyleChecksum = b.StyleChecksum*31 + maphash.String(seed, n.Classes()) + maphash.String(seed, picture) + uint64(n.Box.W)<<20 + uint64(n.Box.H)
			if n.Is(dom.Absolute) && n.Parent != nil { // against its parent, since both may have scrolled
				b.StyleChecksum = b.StyleChecksum*31 + uint64(n.Box.X-n.Parent.Box.X)<<20 + uint64(n.Box.Y-n.Parent.Box.Y)
			}
			if n.Tag == "img" && n.IsPictureSized() {
				b.PictureChecksum = b.PictureChecksum*31 + maphash.String(seed, n.Attr("src"))
			}
		}
	}
}

// A page of more nodes than this is worth not reading again when nothing has changed.
const largePage = 500

// NewBaseline records a whole page's outline.
func NewBaseline(document string, doc *dom.Document, lines []Line) Baseline {
	b := Baseline{
		Document: document, URL: strings.Clone(doc.URL), Changes: doc.Changes, Near: doc.Near, Scroll: doc.Canvas.Y,
		Large: len(doc.Nodes) > largePage || doc.Near, Reading: doc.Reading,
		lines: make([]baselineLine, len(lines)), surroundings: map[uint64]bool{},
	}
	b.sumAppearance(doc)
	b.frames = addressesOfFrames(lines)
	var ids []elementKey // allocated in bulk
	for i, l := range lines {
		for _, n := range l.Nodes {
			ids = append(ids, keyOf(n))
		}
		b.lines[i] = baselineLine{l.Text, l.quoted, l.InView, ids[len(ids)-len(l.Nodes):]}
	}
	surroundings(lines, func(_, _ int, sum uint64) { b.surroundings[sum] = true })
	return b
}

// Diff is how an outline differs from a baseline.
type Diff struct {
	before Baseline
	after  []Line
	edits  []lcs.Diff
}

// Diff compares the baseline with the page's present outline, which is that of doc.
func (b Baseline) Diff(after []Line, doc *dom.Document) Diff {
	near := doc.Near
	if near && !b.Near {
		b = b.around(after)
	}
	before, texts, lead := make([]string, len(b.lines)), textsOf(after), 0
	for i, l := range b.lines {
		before[i] = l.text
	}
	// The search is bounded, and so can settle for a coarse answer; common ends need no search.
	for lead < min(len(before), len(texts)) && before[lead] == texts[lead] {
		lead++
	}
	for len(before) > lead && len(texts) > lead && before[len(before)-1] == texts[len(texts)-1] {
		before, texts = before[:len(before)-1], texts[:len(texts)-1]
	}
	edits := changedInPlace(b.lines[lead:len(before)], after[lead:len(texts)])
	if edits == nil {
		edits = lcs.DiffLines(before[lead:], texts[lead:])
	}
	for i, e := range edits {
		edits[i] = shifted(e, lead)
	}
	edits = b.withInsertionsApart(edits, after)
	b.placeAmongTwins(edits, after)
	edits = b.withReplaced(edits, after)
	edits = joinTwins(edits, after)
	if near { // what moves in and out at the far ends of the part that was read is no change
		edits = slices.DeleteFunc(edits, func(e lcs.Diff) bool {
			atEnd := e.ReplStart == 0 || e.ReplEnd == len(after)
			inView := slices.ContainsFunc(after[e.ReplStart:e.ReplEnd], func(l Line) bool { return l.InView }) ||
				b.Scroll == doc.Canvas.Y && slices.ContainsFunc(b.lines[e.Start:e.End], func(l baselineLine) bool { return l.inView })
			return atEnd && (e.Start == e.End || e.ReplStart == e.ReplEnd) && !inView
		})
	}
	return Diff{b, after, edits}
}

// changedInPlace returns an edit for each line that differs, if all of those have kept their elements. Else it returns nil.
// By their text alone, lines that have swapped a state would seem to have moved.
func changedInPlace(before []baselineLine, after []Line) (edits []lcs.Diff) {
	if len(before) != len(after) {
		return nil
	}
	for i, l := range after {
		if l.Text == before[i].text {
			continue
		}
		if len(l.Nodes) == 0 || keyOf(l.Nodes[0]) != before[i].lead() || !differsInState(before[i].text, l.Text) {
			return nil
		}
		edits = append(edits, lcs.Diff{Start: i, End: i + 1, ReplStart: i, ReplEnd: i + 1})
	}
	return edits
}

// differsInState reports whether two texts of a line differ, and only after its first element's name.
func differsInState(before, after string) bool {
	name, _, hasRef := strings.Cut(before, refMark)
	return hasRef && before != after && strings.HasPrefix(after, name+refMark)
}

// withReplaced adds an edit for each line that reads as it did, and has another element now: the agent needs its new ref.
func (b Baseline) withReplaced(edits []lcs.Diff, after []Line) (all []lcs.Diff) {
	known := sync.OnceValue(func() map[elementKey]bool {
		ids := map[elementKey]bool{}
		for _, l := range b.lines {
			for _, id := range l.elements {
				ids[id] = true
			}
		}
		return ids
	})
	from, to := 0, 0
	compareUpTo := func(end int) {
		for ; from < end; from, to = from+1, to+1 {
			for i, n := range after[to].Nodes {
				if keyOf(n) != b.lines[from].elements[i] && !known()[keyOf(n)] && (isField(n) || !after[to].opens) {
					all = append(all, lcs.Diff{Start: from, End: from + 1, ReplStart: to, ReplEnd: to + 1})
					break
				}
			}
		}
	}
	for _, e := range edits {
		compareUpTo(e.Start)
		all, from, to = append(all, e), e.End, e.ReplEnd
	}
	compareUpTo(len(b.lines))
	return all
}

// around keeps the lines of a whole page's baseline that lie where an excerpt of it does.
func (b Baseline) around(excerpt []Line) Baseline {
	middle := len(excerpt) / 2
	for i := middle; i < len(excerpt); i++ {
		if len(excerpt[i].Nodes) == 0 && i < middle+20 {
			continue
		}
		if at := slices.IndexFunc(b.lines, func(l baselineLine) bool { return l.text == excerpt[i].Text }); at >= 0 {
			b.lines = b.lines[max(0, at-i):min(len(b.lines), at-i+len(excerpt))]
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

// MostlyNew reports whether the page has changed so much that a snapshot tells it better.
func (d Diff) MostlyNew() bool {
	added := len(d.Added())
	return added > 12 && added*3 > len(d.after)*2
}
