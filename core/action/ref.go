package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/element/refs"
	"pi-browser/core/page"
	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func (a *Actor) byRef(ctx context.Context, t Target) (Element, error) {
	number, ref := t.ref, a.Refs.Lookup(t.ref)
	switch {
	case ref == nil && number > a.Refs.Last():
		return Element{}, wire.Errorf(wire.NotFound, "No reply of this session has given the ref e%d. Take one from browser_snapshot.", number)
	case ref == nil:
		return Element{}, wire.Errorf(wire.StaleRef, "e%d is from a page or a connection that is gone. Take a new browser_snapshot.", number)
	case ref.Tab != a.Page.TabID:
		return Element{}, wire.Errorf(wire.StaleRef, "e%d belongs to tab %d, not to tab %d. "+
			"Pass \"tabId\": %[2]d, or take a snapshot of this tab.", number, ref.Tab, a.Page.TabID)
	}
	frame := a.Page.Frame(ref.Frame)
	if frame == nil {
		return Element{}, a.stale(ctx, number, ref, "its frame is gone")
	}
	p, err := frame.Probe(ctx)
	if err != nil {
		return Element{}, err
	}
	fetched, err := a.fetch(ctx, frame, p, t, ref)
	if err != nil {
		return Element{}, err
	}
	n := fetched.doc.Element(ref.Element)
	switch {
	case fetched.doc.Token != ref.Token:
		return Element{}, a.stale(ctx, number, ref, "its document has been replaced")
	case n == nil:
		return Element{}, a.stale(ctx, number, ref, "it has left the page")
	}
	e := Element{n, frame, p, fetched}
	change := ref.Change(n, a.Began())
	if change != "" && ref.Heading != 0 && fetched.doc.Element(ref.Heading) == nil { // the page may have drawn the same heading anew
		if e, err = e.WithRow(ctx); err != nil {
			return Element{}, err
		}
		change = ref.Change(e.Node, a.Began())
	}
	if change != "" {
		return Element{}, a.stale(ctx, number, ref, change)
	}
	return e, nil
}

// Remaining is All for a target that is expected to go. A ref's element has not gone just because it is
// stale: it may have a new label, or the page may have drawn it anew.
func (a *Actor) Remaining(ctx context.Context, t Target) ([]Element, error) {
	ref := a.Refs.Lookup(t.ref)
	if ref == nil || ref.Tab != a.Page.TabID {
		return a.All(ctx, t)
	}
	frame := a.Page.Frame(ref.Frame)
	if frame == nil {
		return nil, nil
	}
	if _, err := a.enter(ctx, frame); err != nil {
		return nil, err
	}
	own, err := ElementOf(ctx, frame, ref.Element)
	if err == nil && own.Doc.Token == ref.Token {
		return []Element{own}, nil
	}
	if !errors.Is(err, probe.ErrDetached) {
		return nil, err
	}
	doc, err := frame.Read(ctx, probe.Narrowing{Near: true})
	if err != nil || doc.Token != ref.Token {
		return nil, err
	}
	for _, n := range a.successors(doc, ref) {
		if ref.SameRecord(n) && (ref.Row != 0 || !n.Box.Intersect(ref.Box).Empty()) {
			return []Element{{Node: n, Frame: frame}}, nil
		}
	}
	return nil, nil
}

// stale is the error for a ref that no longer holds. It shows what stands there now.
func (a *Actor) stale(ctx context.Context, number int, ref *refs.Ref, why string) error {
	was := fmt.Sprintf("e%d", number)
	if ref.Name != "" {
		was += " (" + strings.TrimSpace(ref.Role+" "+quote.String(ref.Name, 80)) + ")"
	}
	top, _, err := a.ReadAll(ctx, page.AroundView)
	if err != nil {
		return err
	}
	doc := top
	for inner := range top.WithFrames() {
		if inner.Frame == ref.Frame {
			doc = inner
		}
	}
	if now := a.successors(doc, ref); len(now) > 0 {
		return wire.Errorf(wire.StaleRef, "%s is stale: %s. Nothing was done. There now:\n%s", was, why, a.list(now))
	}
	return wire.Errorf(wire.StaleRef, "%s is stale: %s. Nothing was done. Take a new browser_snapshot.", was, why)
}

// successors returns the ref's own node if that is still there, and the nearest one that shows what the ref stood for.
// With neither, it is whatever of the same role lies in its place, unless the ref was of a row.
func (a *Actor) successors(doc *dom.Document, ref *refs.Ref) []*dom.Node {
	var found []*dom.Node
	if own := doc.Element(ref.Element); own != nil && doc.Token == ref.Token {
		found = append(found, own)
	}
	distance := func(n *dom.Node) float64 { return math.Hypot(float64(n.Box.X-ref.Box.X), float64(n.Box.Y-ref.Box.Y)) }
	var alike []*dom.Node
	for _, n := range doc.Nodes {
		if !n.IsText() && n.Is(dom.Seen) && aria.Role(n) == ref.Role && (ref.Role != "" || distance(n) < 4) && !slices.Contains(found, n) {
			alike = append(alike, n)
		}
	}
	// The page may have shifted, so what is still around the element counts for more than its place.
	surroundings, levelsOut := ref.Surroundings(doc), map[*dom.Node]int{}
	alike = a.Refs.WithoutNamesakes(ref, alike)
	for _, n := range alike {
		levelsOut[n] = sort.Search(len(surroundings), func(i int) bool { return surroundings[i].Contains(n) })
	}
	slices.SortStableFunc(alike, func(x, y *dom.Node) int { return cmp.Or(levelsOut[x]-levelsOut[y], int(distance(x)-distance(y))) })
	if i := slices.IndexFunc(alike[:min(len(alike), 2000)], ref.SameRecord); i >= 0 {
		return append(found, alike[i])
	}
	if i := slices.IndexFunc(alike, ref.SameLink); i >= 0 && (ref.Row == 0 || !sharesLink(alike[i], alike)) {
		return append(found, alike[i])
	}
	// In a list, what has moved into the place is another record's.
	if len(found) == 0 && ref.Row == 0 && len(alike) > 0 && !alike[0].Box.Intersect(ref.Box).Empty() {
		return alike[:1]
	}
	return found
}

// sharesLink reports whether another link has n's text and address, as when rows leave it to a script to name their record.
func sharesLink(n *dom.Node, links []*dom.Node) bool {
	return slices.ContainsFunc(links, func(other *dom.Node) bool {
		return other != n && other.Attr("href") == n.Attr("href") && other.SeenText() == n.SeenText()
	})
}
