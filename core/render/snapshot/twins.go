package snapshot

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Among lines that read the same, as nameless pictures do, their text cannot tell which one is new.

func shifted(e lcs.Diff, by int) lcs.Diff {
	return lcs.Diff{Start: e.Start + by, End: e.End + by, ReplStart: e.ReplStart + by, ReplEnd: e.ReplEnd + by}
}

// wasThere reports whether a line is the baseline's at that index, with the same element.
func (b Baseline) wasThere(l Line, at int) bool {
	return at >= 0 && at < len(b.lines) && len(l.Nodes) > 0 && l.Text == b.lines[at].text && keyOf(l.Nodes[0]) == b.lines[at].lead()
}

// withInsertionsApart splits off the start or the end of an edit that has taken in an old element from beside it.
func (b Baseline) withInsertionsApart(edits []lcs.Diff, after []Line) (all []lcs.Diff) {
	for _, e := range edits {
		came := after[e.ReplStart:e.ReplEnd]
		next := slices.IndexFunc(came, func(l Line) bool { return b.wasThere(l, e.End) })
		previous := slices.IndexFunc(came, func(l Line) bool { return b.wasThere(l, e.Start-1) })
		first, second := e, e
		switch {
		case e.Start < e.End && next >= 0:
			first.ReplEnd, second.ReplStart, second.Start = e.ReplStart+next, e.ReplStart+next, e.End
		case e.Start < e.End && previous >= 0:
			first.ReplEnd, second.ReplStart, first.End = e.ReplStart+previous+1, e.ReplStart+previous+1, e.Start
		default:
			all = append(all, e)
			continue
		}
		all = append(all, first, second)
	}
	return all
}

// placeAmongTwins moves each insertion past the lines whose elements were there before.
func (b Baseline) placeAmongTwins(edits []lcs.Diff, after []Line) {
	for i, e := range edits {
		if e.Start != e.End {
			continue
		}
		first, end := 0, len(b.lines)
		if i > 0 {
			first = edits[i-1].End
		}
		if i+1 < len(edits) {
			end = edits[i+1].Start
		}
		for e.Start < end && b.wasThere(after[e.ReplStart], e.Start) {
			e = shifted(e, 1)
		}
		for e.Start > first && b.wasThere(after[e.ReplEnd-1], e.Start-1) {
			e = shifted(e, -1)
		}
		edits[i] = e
	}
}

// joinTwins makes one edit of an insertion and the redrawn twins beside it, so that none of them is said to be an earlier one.
func joinTwins(edits []lcs.Diff, after []Line) (joined []lcs.Diff) {
	for start := 0; start < len(edits); {
		whole, end := edits[start], start+1
		for ; end < len(edits) && continuesTwins(whole, edits[end], after); end++ {
			whole.End, whole.ReplEnd = edits[end].End, edits[end].ReplEnd
		}
		if whole.ReplEnd-whole.ReplStart > whole.End-whole.Start {
			joined = append(joined, whole)
		} else {
			joined = append(joined, edits[start:end]...)
		}
		start = end
	}
	return joined
}

func continuesTwins(e, next lcs.Diff, after []Line) bool {
	touches := e.End == next.Start && e.ReplEnd == next.ReplStart && e.ReplStart < e.ReplEnd && next.ReplStart < next.ReplEnd
	return touches && after[e.ReplEnd-1].Text == after[next.ReplStart].Text
}
