package snapshot

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/page/dom"
)

func TestEditsAmongTwinsStillLeadToThePage(t *testing.T) {
	doc := &dom.Document{}
	page := rapid.Custom(func(t *rapid.T) (lines []Line) {
		for _, id := range rapid.SliceOfNDistinct(rapid.IntRange(1, 12), 0, 10, rapid.ID).Draw(t, "ids") {
			l := Line{Text: rapid.SampledFrom([]string{"A", "B"}).Draw(t, "text")}
			if id%4 != 0 {
				l = Line{Text: "img" + refMark, Nodes: []*dom.Node{{ID: dom.ID(id), Doc: doc, Tag: "img"}}}
			}
			lines = append(lines, l)
		}
		return lines
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := page.Draw(t, "before"), page.Draw(t, "after")
		var patched []string
		done := 0
		for _, e := range NewBaseline("document", doc, before).Diff(after, doc).edits {
			patched = slices.Concat(patched, textsOf(before[done:e.Start]), textsOf(after[e.ReplStart:e.ReplEnd]))
			if done = e.End; len(patched) != e.ReplEnd {
				t.Fatalf("%+v ends at line %d", e, len(patched))
			}
		}
		if patched = append(patched, textsOf(before[done:])...); !slices.Equal(patched, textsOf(after)) {
			t.Fatalf("got %q, want %q", patched, textsOf(after))
		}
	})
}
