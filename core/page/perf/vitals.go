package perf

import (
	"cmp"
	"maps"
	"slices"

	"pi-browser/core/page/dom"
)

// Entry is a performance entry. Its times are in milliseconds since its document began to load.
type Entry struct {
	Name        string  `json:"name"`
	Start       float64 `json:"start"`
	Duration    float64 `json:"duration"`
	Value       float64 `json:"value"` // a shift's score, or the time that an event's handlers took
	Interaction int     `json:"interaction"`
	Element     dom.ID  `json:"element"` // 0 if it has none in the page
}

// Entries are what the top document has observed, each kind in the order of time.
type Entries struct {
	Since      float64 `json:"since"` // negative if the document is younger than the measurement
	Now        float64 `json:"now"`
	Overflowed bool    `json:"overflowed"`
	WasHidden  bool    `json:"wasHidden"`
	Paint      *Entry  `json:"paint"` // the largest contentful one, even if that was before the measurement
	Shifts     []Entry `json:"shifts"`
	Events     []Entry `json:"events"`
	Tasks      []Entry `json:"tasks"`
	Requests   []Entry `json:"requests"`
}

// CLS returns the score of the worst burst of layout shifts, and the largest shift in it.
func (e Entries) CLS() (score float64, largest Entry) {
	const longestPause, longestBurst = 1000, 5000
	var sum float64
	var first, last, top Entry
	for i, shift := range e.Shifts {
		if i == 0 || shift.Start-last.Start >= longestPause || shift.Start-first.Start >= longestBurst {
			sum, first, top = 0, shift, shift
		}
		sum, last = sum+shift.Value, shift
		if shift.Value > top.Value {
			top = shift
		}
		if sum > score {
			score, largest = sum, top
		}
	}
	return score, largest
}

// INP returns the slowest interaction, leaving out one for every 50, or nil. It is named after the event whose handlers took longest.
func (e Entries) INP() *Entry {
	byID := map[int]Entry{}
	for _, event := range e.Events {
		known := byID[event.Interaction]
		merged := known
		if event.Value >= known.Value {
			merged = event
		}
		merged.Duration, merged.Element = max(known.Duration, event.Duration), cmp.Or(merged.Element, known.Element, event.Element)
		byID[event.Interaction] = merged
	}
	if len(byID) == 0 {
		return nil
	}
	return &Longest(slices.Collect(maps.Values(byID)), len(byID))[len(byID)/50]
}

// Longest returns up to that many entries, the longest first.
func Longest(entries []Entry, most int) []Entry {
	sorted := slices.SortedFunc(slices.Values(entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(b.Duration, a.Duration), cmp.Compare(a.Start, b.Start))
	})
	return sorted[:min(len(sorted), most)]
}
