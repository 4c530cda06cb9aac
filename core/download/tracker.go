// Package download ties the browser's downloads to the sessions that caused them, and follows them to their end.
package download

import (
	"slices"
	"strings"
	"sync"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

const (
	// The browser tells of a download within milliseconds of its tab, unless it is very busy.
	announcedWithin = 5 * time.Second
	longestURL      = 2000 // that hosts pass on
	maxExpected     = 100
	keptPerSession  = 200
)

// Tracker is safe for concurrent use. It keeps nothing of the user's own downloads.
type Tracker struct {
	port *port.Port

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced on every change
	expected []Announcement
	logs     map[string]*Log
}

// NewTracker returns a tracker, which must be given the host's events.
func NewTracker(browser *port.Port) *Tracker {
	return &Tracker{port: browser, changed: make(chan struct{}), logs: map[string]*Log{}}
}

// Announcement is an event in a session's tab that announces a download. The browser's own event names no tab.
type Announcement struct {
	Session   string
	Tab       int
	URL, Name string
	Sure      bool // false for a navigation that was aborted, which may or may not be a download
	Requested bool // URL is the address that was asked for, before any redirect

	at time.Time
}

// Expect gives the session the next download of that address.
func (t *Tracker) Expect(sign Announcement) {
	t.mu.Lock()
	defer t.mu.Unlock()
	sign.URL, sign.at = cut(sign.URL), time.Now()
	// One download can give both kinds of sign, the sure one last.
	if i := slices.IndexFunc(t.expected, func(s Announcement) bool { return !s.Sure && s.Tab == sign.Tab && s.URL == sign.URL }); i >= 0 {
		t.expected = slices.Delete(t.expected, i, i+1)
	}
	t.expected = append(t.expected[max(0, len(t.expected)-maxExpected):], sign)
}

// cut returns a copy, so that the rest of a long address can be freed.
func cut(url string) string { return strings.Clone(url[:min(len(url), longestURL)]) }

// Event handles a host's event about a download. It never waits for the browser.
// It reports whether the download is a new one that no session expects.
func (t *Tracker) Event(f wire.Frame) (untied bool) {
	var d port.Download
	if wire.ParseJSON(f.Body, &d) != nil {
		return false
	}
	t.update(func() { untied = f.Method == port.DownloadCreated && !t.onCreated(d) })
	return untied
}

// onCreated takes signs in their order, so that two tabs may download one address at once. The lock must be held.
func (t *Tracker) onCreated(d port.Download) (tied bool) {
	t.expected = slices.DeleteFunc(t.expected, func(s Announcement) bool { return time.Since(s.at) > announcedWithin })
	for _, sure := range []bool{true, false} {
		if i := slices.IndexFunc(t.expected, func(s Announcement) bool { return s.Sure == sure && s.announces(d) }); i >= 0 {
			sign := t.expected[i]
			t.expected = slices.Delete(t.expected, i, i+1)
			log := t.log(sign.Session)
			log.add(port.Download{ID: d.ID, URL: cut(d.URL), Name: sign.Name}, sign.Tab)
			if log.screen != nil {
				log.discard(log.entries[len(log.entries)-1], log.screen(d.FinalURL))
			}
			return true
		}
	}
	return false
}

func (a Announcement) announces(d port.Download) bool {
	if a.Requested {
		return a.URL == cut(d.URL)
	}
	return a.URL == cut(d.FinalURL)
}

func (t *Tracker) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

// log returns a session's downloads. The lock must be held.
func (t *Tracker) log(session string) *Log {
	if t.logs[session] == nil {
		t.logs[session] = &Log{t: t}
	}
	return t.logs[session]
}

// Of returns a session's downloads.
func (t *Tracker) Of(session string) *Log {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.log(session)
}

// Screen has the downloads that a session's tabs begin from now on discarded if screen, which must not wait, fails. Nil lets all go on.
func (t *Tracker) Screen(session string, screen func(url string) error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if screen != nil || t.logs[session] != nil {
		t.log(session).screen = screen
	}
}

// Forget drops a session that has ended. Its downloads run on.
func (t *Tracker) Forget(session string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.logs, session)
}

// IsEmpty reports whether no session has a download.
func (t *Tracker) IsEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, log := range t.logs {
		if len(log.entries) > 0 {
			return false
		}
	}
	return true
}
