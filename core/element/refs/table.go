// Package refs gives elements short names that never change their meaning.
package refs

import (
	"maps"
	"slices"
	"sync"

	"pi-browser/core/page/dom"
)

// A session that looks at a very large page over and over loses its oldest refs past this many.
const maxRefs = 200_000

// Ref is what a ref stood for when it was given.
type Ref struct {
	Place
	Identity
	Box dom.Rect // where it was then

	around                *lineage
	firstReply, lastReply int // the numbers of those that have shown it
}

// Place is an element, whatever it shows.
type Place struct {
	Tab     int
	Frame   string
	Token   string
	Element dom.ID
}

// Table holds one session's refs. It is safe for concurrent use.
type Table struct {
	mu       sync.Mutex
	last     int
	replies  int
	byNumber map[int]*Ref
	latest   map[Place]int
	operated []*Ref
}

// NewTable returns a table whose first ref is the one after floor.
func NewTable(floor int) *Table {
	return &Table{last: floor, byNumber: map[int]*Ref{}, latest: map[Place]int{}}
}

// Last returns the highest number given so far.
func (t *Table) Last() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

// Lookup returns a ref, or nil if it was never given or its page is gone.
func (t *Table) Lookup(number int) *Ref {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byNumber[number]
}

// Giver gives refs to the elements of one read of a tab.
type Giver struct {
	table    *Table
	tab      int
	reply    int
	rows     rowCache
	lineages map[*dom.Node]*lineage
}

// Giver returns a giver for one reply.
func (t *Table) Giver(tab int) *Giver {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.replies++
	return &Giver{table: t, tab: tab, reply: t.replies, rows: newRowCache(), lineages: map[*dom.Node]*lineage{}}
}

// Give returns the element's ref: the one it has if that still means the same, or else a new one.
func (g *Giver) Give(n *dom.Node) int {
	t := g.table
	t.mu.Lock()
	defer t.mu.Unlock()
	place := Place{g.tab, n.Doc.Frame, n.Doc.Token, n.ID}
	if number := t.latest[place]; number != 0 {
		ref := t.byNumber[number]
		shown := ref.Identity
		if ref.operated {
			shown.Name = nameOf(n, ref.Role) // the reply shows the new one
		}
		if shown.change(n, g.rows) == "" {
			ref.Name, ref.Box, ref.lastReply = shown.Name, n.Box, g.reply
			if ref.Heading != 0 && n.Doc.Element(ref.Heading) == nil {
				ref.Heading = identify(n, g.rows).Heading
			}
			return number
		}
	}
	if len(t.byNumber) >= maxRefs {
		t.drop(func(number int, _ *Ref) bool { return number <= t.last-maxRefs/2 })
	}
	t.last++
	t.byNumber[t.last], t.latest[place] = &Ref{place, identify(n, g.rows), n.Box, g.lineageOf(n.Parent), g.reply, g.reply}, t.last
	return t.last
}

// Operated lets the ref of an element that the agent has acted on take a new name, until Reported.
func (t *Table) Operated(tab int, n *dom.Node) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ref := t.byNumber[t.latest[Place{tab, n.Doc.Frame, n.Doc.Token, n.ID}]]; ref != nil && !ref.operated {
		ref.operated, t.operated = true, append(t.operated, ref)
	}
}

// Reported records that a reply has told what the actions in a tab have changed.
func (t *Table) Reported(tab int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, ref := range t.operated {
		ref.operated = ref.Tab != tab
	}
	t.operated = slices.DeleteFunc(t.operated, func(ref *Ref) bool { return !ref.operated })
}

func (t *Table) drop(matches func(int, *Ref) bool) {
	maps.DeleteFunc(t.byNumber, matches)
	maps.DeleteFunc(t.latest, func(_ Place, number int) bool { return t.byNumber[number] == nil })
}

// DropTab forgets the refs into a tab.
func (t *Table) DropTab(tab int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(func(_ int, r *Ref) bool { return r.Tab == tab })
}

// DropAll forgets every ref.
func (t *Table) DropAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(func(int, *Ref) bool { return true })
}
