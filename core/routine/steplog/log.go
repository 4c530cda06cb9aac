// Package steplog remembers what a session has done, so that it can be saved as a routine. It is kept in memory only.
package steplog

import (
	"slices"
	"sync"
	"time"

	"pi-browser/core/page/dom"
	"pi-browser/core/wire"
)

// The oldest entries go past these limits.
const (
	MaxEntries = 500
	maxBytes   = 4 << 20 // of their arguments
)

const (
	// A larger read is not kept, nor compared with others.
	maxNodes = 60_000
	// What a page shows later than this after a call may be the user's doing.
	outcomeWindow = time.Minute
)

// Entry is a call that has succeeded.
type Entry struct {
	Tool  string       // without the prefix
	Args  wire.RawJSON // checked
	Reads bool         // it only waits, or finds something out
	Tab   int
	From  Page // what the tab showed before

	Targets map[string]Target `json:",omitempty"` // by the text of the argument
	// Recipient is where keys without a target went.
	Recipient *Target `json:",omitempty"`
	// Step is set in place of those, if a routine made the call: its step, as in the file.
	Step  wire.RawJSON `json:",omitzero"`
	Unmet bool         // it was carried out, and something else came of it than that step expects

	Outcome Outcome
}

// Page is a tab's document, and its address.
type Page struct{ Document, URL string }

// Outcome is what came of a call.
type Outcome struct {
	To        Page
	Came      []Text   `json:",omitempty"` // a sample of the texts that are new
	Few       bool     // most of the page is as before
	Went      []string `json:",omitempty"` // those of the texts by which elements were found that no longer show
	Edit      *Edit    `json:",omitempty"`
	Taken     []string `json:",omitempty"` // texts that were only a field's label, and now stand in the page
	Changed   bool     // the texts, or their order, are other than before
	Dialog    string   // as Expect.Dialog has it
	Popup     int      // the id of a tab that opened
	Recounted bool     // a text has another number now; Came leaves it out, since a pattern for it would fit the old one too
	Refused   bool     // see action.Outcome
	Download  bool
	Closed    bool
}

// Log is one session's step log. The zero value is empty. It is safe for concurrent use.
type Log struct {
	mu sync.Mutex
	Kept

	latest   *dom.Document // the latest read of any tab
	latestOf int           // that tab
	texts    []Text        // its own, once they have been needed
	unseen   bool          // it has not been compared yet
	before   []Text        // what the last entry's tab showed before it
	until    time.Time     // reads up to then tell the last entry's outcome
}

// Kept is all that a routine is made from.
type Kept struct {
	Entries []Entry
	// Inputs are those of the routine that the entries began with, if they did.
	Inputs []Input
	// Tabs holds the ids of that routine's tabs, by their numbers.
	Tabs   []int
	Left   int  // how many of its steps come after the one at which it has stopped
	Failed int  // how many calls have failed after they sent input
	Cut    bool // older entries have been dropped
	Ending Ending
}

// StepsOfEarlierRun returns how many entries come before the first load of an address after a routine's last step, or 0 if there is none.
func (k Kept) StepsOfEarlierRun() int {
	first := 0
	for i, e := range slices.Backward(k.Entries) {
		if e.Step != nil {
			return first
		}
		if e.Tool == "new_tab" || e.Tool == "navigate" {
			first = i
		}
	}
	return 0
}

// Input is an input of a run.
type Input struct{ Name, Kind, Value string }

// Ending says why the next call may be the start of another errand.
type Ending int

// After either, a call in a new tab is. After a save, so is one that loads an address.
const (
	TurnEnded Ending = iota + 1
	Saved
)

// Add records a call. Reads of its tab that come after it tell its outcome.
func (l *Log) Add(e Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.compare()
	known := slices.ContainsFunc(l.Entries, func(earlier Entry) bool { return earlier.Tab == e.Tab || earlier.Outcome.Popup == e.Tab })
	if l.Ending != 0 && !known && e.Tab != 0 || l.Ending == Saved && e.Tool == "navigate" {
		l.Kept = Kept{}
	}
	if l.isObserving(e.Tab) && e.From.Document != "" { // a page may have come since the last read
		l.Entries[len(l.Entries)-1].Outcome.To = e.From
	}
	l.Entries, l.Ending = append(l.Entries, e), 0
	for size := l.size(); len(l.Entries) > MaxEntries || size > maxBytes && len(l.Entries) > 1; l.Cut = true {
		size -= len(l.Entries[0].Args)
		l.Entries = slices.Delete(l.Entries, 0, 1)
	}
	l.before, l.until = nil, time.Time{}
	if l.latestOf == e.Tab {
		l.before = l.latestTexts()
	}
	if !e.Reads {
		l.until = time.Now().Add(outcomeWindow)
	}
}

// isObserving reports whether what a tab shows now is the last entry's outcome. The lock must be held.
func (l *Log) isObserving(tab int) bool {
	return time.Now().Before(l.until) && len(l.Entries) > 0 && l.Entries[len(l.Entries)-1].Tab == tab
}

// Observed returns the tab that may still show more of the last entry's outcome, or 0.
func (l *Log) Observed() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.Entries) - 1; last >= 0 && l.isObserving(l.Entries[last].Tab) && l.Entries[last].Step == nil {
		return l.Entries[last].Tab
	}
	return 0
}

func (l *Log) size() (bytes int) {
	for _, e := range l.Entries {
		bytes += len(e.Args)
	}
	return bytes
}

// Fail records that a call has failed after it sent input. What follows is no longer the last entry's doing.
func (l *Log) Fail() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.compare()
	l.Failed, l.until = l.Failed+1, time.Time{}
}

// Saw takes a read of a whole page, which its caller must be done with once its call has ended.
func (l *Log) Saw(tab int, document string, top *dom.Document) {
	l.mu.Lock()
	defer l.mu.Unlock()
	observing := l.isObserving(tab)
	if observing {
		l.Entries[len(l.Entries)-1].Outcome.To = Page{document, top.URL}
	} else {
		l.compare()
	}
	l.latest, l.latestOf, l.texts, l.unseen = top, tab, nil, observing
	if len(top.Nodes) > maxNodes {
		l.latest, l.unseen = nil, false
	}
}

// Use calls work with the latest read of a tab, or with nil.
func (l *Log) Use(tab int, work func(top *dom.Document)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.latestOf != tab {
		work(nil)
		return
	}
	work(l.latest)
}

// End says that the errand may be over, and lets the latest read go.
func (l *Log) End(why Ending) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.compare()
	l.Ending, l.until = max(l.Ending, why), time.Time{}
	l.latest, l.texts, l.before = nil, nil, nil
}

// Restart forgets all that was kept so far.
func (l *Log) Restart(with Kept) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Kept, l.unseen, l.until = with, false, time.Time{}
}

// NoteRun records the inputs and the tabs of the routine that is running, and how many steps it has yet to begin.
func (l *Log) NoteRun(inputs []Input, tabs []int, left int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Inputs, l.Tabs, l.Left = inputs, slices.Clone(tabs), left
}

// Copy returns what is kept.
func (l *Log) Copy() Kept {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.compare()
	kept := l.Kept
	kept.Entries, kept.Tabs = slices.Clone(l.Entries), slices.Clone(l.Tabs)
	return kept
}
