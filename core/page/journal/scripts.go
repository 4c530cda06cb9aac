package journal

import (
	"slices"
	"sync"

	"pi-browser/core/wire"
)

const (
	keptScripts = 10_000
	// An inline source map is part of its address.
	keptScriptBytes = 24 << 20
)

// Moment is a place in the order in which a tab's scripts were announced and its documents replaced.
type Moment int

// Script is a script as the debugger announced it. Its lines and columns count from 0.
type Script struct {
	ID          string `json:"scriptId"`
	URL         string `json:"url"`          // as stacks name it, which the script can choose
	LoadedFrom  string `json:"embedderName"` // empty for evaluated code
	Hash        string `json:"hash"`
	MapURL      string `json:"sourceMapURL"`
	StartLine   int    `json:"startLine"`
	StartColumn int    `json:"startColumn"`
	EndLine     int    `json:"endLine"`
	EndColumn   int    `json:"endColumn"`
	Context     struct {
		Frame string `json:"frameId"`
	} `json:"executionContextAuxData"`

	announced Moment
	era       Moment // when its document began, or the debugger attached
}

func (s *Script) size() int { return len(s.URL) + len(s.LoadedFrom) + len(s.MapURL) }

func (s *Script) covers(line, column int) bool {
	at := []int{line, column}
	return slices.Compare([]int{s.StartLine, s.StartColumn}, at) <= 0 && slices.Compare(at, []int{s.EndLine, s.EndColumn}) <= 0
}

// Scripts holds the latest scripts that the debugger announced. An address gets new code with each edit,
// so it is kept which code an address stood for when.
type Scripts struct {
	mu    sync.Mutex
	now   Moment
	eras  []Moment // when each began
	all   []*Script
	byURL map[string][]*Script
	bytes int
}

// Now returns the present moment.
func (ss *Scripts) Now() Moment {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return ss.now
}

// Find returns the script that a position, counted from 0, was in at a moment, or nil.
func (ss *Scripts) Find(url string, line, column int, at Moment) *Script {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	era := ss.eraAt(at)
	for _, s := range slices.Backward(ss.byURL[url]) {
		if s.announced <= at && s.era == era && s.covers(line, column) {
			return s
		}
	}
	return nil
}

// eraAt must be called with the lock held.
func (ss *Scripts) eraAt(at Moment) Moment {
	later, _ := slices.BinarySearch(ss.eras, at+1)
	if later == 0 {
		return 0
	}
	return ss.eras[later-1]
}

// beginEra says that the scripts so far may no longer be the page's.
func (ss *Scripts) beginEra() {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.now++
	ss.eras = append(ss.eras[max(0, len(ss.eras)-keptScripts):], ss.now)
}

func (ss *Scripts) note(f wire.Frame) {
	switch f.Method {
	case "Debugger.scriptParsed", "Debugger.scriptFailedToParse":
		var s Script
		if wire.ParseJSON(f.Body, &s) == nil && s.URL != "" && s.size() <= keptScriptBytes {
			ss.add(&s)
		}
	case "Page.frameNavigated":
		var e struct {
			Frame struct {
				Parent string `json:"parentId"`
			} `json:"frame"`
		}
		if f.Child == "" && wire.ParseJSON(f.Body, &e) == nil && e.Frame.Parent == "" {
			ss.beginEra()
		}
	}
}

func (ss *Scripts) add(s *Script) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	s.era = ss.eraAt(ss.now)
	// The debugger announces all scripts again each time it is turned on.
	if slices.ContainsFunc(ss.byURL[s.URL], func(known *Script) bool { return known.era == s.era && known.ID == s.ID && known.Hash == s.Hash }) {
		return
	}
	if ss.byURL == nil {
		ss.byURL = map[string][]*Script{}
	}
	ss.now++
	s.announced = ss.now
	ss.all, ss.byURL[s.URL], ss.bytes = append(ss.all, s), append(ss.byURL[s.URL], s), ss.bytes+s.size()
	for len(ss.all) > keptScripts || ss.bytes > keptScriptBytes {
		ss.dropOldest()
	}
}

// dropOldest must be called with the lock held.
func (ss *Scripts) dropOldest() {
	oldest := ss.all[0]
	ss.all[0], ss.all, ss.bytes = nil, ss.all[1:], ss.bytes-oldest.size()
	ss.byURL[oldest.URL] = slices.Delete(ss.byURL[oldest.URL], 0, 1)
	if len(ss.byURL[oldest.URL]) == 0 {
		delete(ss.byURL, oldest.URL)
	}
}
