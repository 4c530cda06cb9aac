// Package refs gives elements short names that never change their meaning.
package refs

import (
	"maps"
	"sync"

	"pi-browser/core/dom"
)

// A session that looks at a very large page over and over loses its oldest refs past this many.
const maxRefs = 200_000

// Ref is what a ref stood for when it was given.
type Ref struct {
	Place
	Identity
	Box dom.Rect // where it was then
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
	byNumber map[int]*Ref
	latest   map[Place]int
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
	table *Table
	tab   int
	rows  rowCache
}

// Giver returns a giver for one reply.
func (t *Table) Giver(tab int) *Giver { return &Giver{table: t, tab: tab, rows: newRowCache()} }

// Give returns the element's ref: the one it has if that still means the same, or else a new one.
func (g *Giver) Give(n *dom.Node) int {
	t := g.table
	t.mu.Lock()
	defer t.mu.Unlock()
	place := Place{g.tab, n.Doc.Frame, n.Doc.Token, n.ID}
	if number := t.latest[place]; number != 0 && t.byNumber[number].change(n, g.rows) == "" {
		t.byNumber[number].Box = n.Box
		return number
	}
	if len(t.byNumber) >= maxRefs {
		t.drop(func(number int, _ *Ref) bool { return number <= t.last-maxRefs/2 })
	}
	t.last++
	t.byNumber[t.last], t.latest[place] = &Ref{place, identify(n, g.rows), n.Box}, t.last
	return t.last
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
