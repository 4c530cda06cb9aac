package download

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// No event tells how many bytes have come.
const progressEvery = 250 * time.Millisecond

// Stage is how much of a download the agent has been given.
type Stage int

// The stages, in order.
const (
	Unreported Stage = iota
	Begun            // a reply has said that it started
	Ended            // a reply has said how it ended
	Awaited          // browser_wait has returned it
	Collected        // browser_download's wait has returned it
)

// Entry is one of a session's downloads, as last seen.
type Entry struct {
	port.Download
	Number int // counts within the session
	Tab    int // 0 for one that was started from a URL
	Stage  Stage
	// Uncopied says that it is complete on the browser's machine, and not yet on the agent's. It then has no Path.
	Uncopied bool

	action    int
	discarded bool
}

// Running reports whether it has not ended.
func (e Entry) Running() bool { return e.State == port.Downloading }

// Log is a session's latest downloads, oldest first. The tracker's lock protects it.
type Log struct {
	t       *Tracker
	entries []*Entry
	last    int
	actions int
	screen  func(url string) error
	remote  bool // the session's agent is on another machine
}

// MarkRemote records that the session's agent cannot reach the browser's download folder.
func (l *Log) MarkRemote() {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	l.remote = true
}

// discard stops and removes a download, unless reason is nil. The lock must be held.
func (l *Log) discard(e *Entry, reason error) {
	if reason != nil {
		e.State, e.Error, e.discarded = port.Interrupted, "it was stopped. "+reason.Error(), true
		l.t.port.Tell(port.OpDiscardDownload, port.Params{Key: e.ID})
	}
}

// Discard stops a download, and removes whatever has arrived of it.
func (l *Log) Discard(e Entry, reason error) {
	l.change(e, func(e *Entry) { l.discard(e, reason); e.Stage = Collected })
}

func (l *Log) add(d port.Download, tab int) Entry {
	l.last++
	d.State = port.Downloading
	entry := &Entry{Download: d, Number: l.last, Tab: tab, action: l.actions}
	l.entries = append(l.entries[max(0, len(l.entries)-keptPerSession+1):], entry)
	return *entry
}

// Entries returns the downloads without asking the browser about them.
func (l *Log) Entries() []Entry {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	entries := make([]Entry, len(l.entries))
	for i, e := range l.entries {
		entries[i] = *e
	}
	return entries
}

// change applies a change to an entry, and returns it as it then is.
func (l *Log) change(e Entry, apply func(*Entry)) Entry {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	kept := &e
	if i := slices.IndexFunc(l.entries, func(other *Entry) bool { return other.Number == e.Number }); i >= 0 {
		kept = l.entries[i]
	}
	apply(kept)
	return *kept
}

// MarkReported records how much of a download a reply gives.
func (l *Log) MarkReported(e Entry, stage Stage) {
	l.change(e, func(e *Entry) { e.Stage = max(e.Stage, stage) })
}

// Moved records where a download's file now is.
func (l *Log) Moved(e Entry, path string) Entry { return l.change(e, func(e *Entry) { e.Path = path }) }

// Copied records the copy of a download on the agent's machine. From now on that is its file, with times by that machine's clock.
func (l *Log) Copied(e Entry, file wire.FileInfo) Entry {
	return l.change(e, func(e *Entry) {
		e.Uncopied, e.Path, e.Started, e.Ended = false, file.Path, file.Modified, file.Modified
	})
}

// Acted ends an action. The downloads of which no reply has told count as its own.
func (l *Log) Acted() {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	l.actions++
	for _, e := range l.entries {
		if e.Stage == Unreported {
			e.action = l.actions
		}
	}
}

// Next returns the download that a wait for that stage means: the first of the latest action's, or else of the one before.
// One whose end was told before the latest action is not what the agent is waiting for now.
func (l *Log) Next(stage Stage) (next Entry, found bool) {
	l.t.mu.Lock()
	defer l.t.mu.Unlock()
	for _, e := range l.entries {
		if passed := e.Stage >= Ended && e.action < l.actions; !passed && e.Stage < stage && (!found || e.action > next.action) {
			next, found = *e, true
		}
	}
	return next, found
}

// Await waits until holds is true, and reports whether it became so before the deadline.
func (l *Log) Await(ctx context.Context, deadline time.Time, holds func() bool) (bool, error) {
	for {
		l.t.mu.Lock()
		changed := l.t.changed
		l.t.mu.Unlock()
		if held := holds(); held || !time.Now().Before(deadline) {
			return held, nil
		}
		select {
		case <-changed:
		case <-time.After(min(progressEvery, time.Until(deadline))):
		case <-ctx.Done():
			return false, context.Cause(ctx)
		}
	}
}

// Refresh asks the browser how a download stands, unless it is complete. An interrupted one may have been resumed.
func (l *Log) Refresh(ctx context.Context, e Entry) (Entry, error) {
	if e.State == port.Downloaded {
		return l.change(e, func(*Entry) {}), nil
	}
	now, err := l.t.port.Download(ctx, e.ID)
	if err != nil {
		return e, err
	}
	return l.change(e, func(e *Entry) {
		switch {
		case e.discarded:
		case e.State == port.Downloaded: // another call has seen it end, and may have moved it
		case now == nil:
			e.State, e.Error = port.Interrupted, "it was removed from the browser's list"
		default:
			now.Name = cmp.Or(now.Name, e.Name)
			e.Download = *now
			if l.remote && e.State == port.Downloaded {
				e.Uncopied, e.Path = true, ""
			}
		}
	}), nil
}

// Follow waits until a download has ended or the deadline has come, and calls progress meanwhile as bytes arrive.
func (l *Log) Follow(ctx context.Context, e Entry, deadline time.Time, progress func(Entry)) (Entry, error) {
	var failure error
	told := int64(-1)
	_, err := l.Await(ctx, deadline, func() bool {
		e, failure = l.Refresh(ctx, e)
		if e.Running() && e.Received != told {
			told = e.Received
			progress(e)
		}
		return failure != nil || !e.Running()
	})
	return e, cmp.Or(failure, err)
}

// Start has the browser download an address, and returns once the server has answered.
// A download that begins after the deadline is still the session's.
func (l *Log) Start(ctx context.Context, url string, deadline time.Time) (Entry, error) {
	var entry Entry
	started := make(chan error, 1)
	go func() {
		started <- wire.Recover(func() error {
			id, err := port.Ask[string](context.WithoutCancel(ctx), l.t.port, port.OpStartDownload, port.Params{URL: url})
			if err != nil {
				return wire.Errorf(wire.NavigationFailed, "Cannot download %s: %s.", quote.URL(url), quote.Line(err.Error()))
			}
			l.t.update(func() { entry = l.add(port.Download{ID: id, URL: cut(url)}, 0) })
			return nil
		})()
	}()
	select {
	case err := <-started:
		return entry, err
	case <-time.After(time.Until(deadline)):
		return Entry{}, wire.Errorf(wire.Timeout, "The download of %s has not begun: the server has not answered, "+
			"or the browser is asking the user where to save it. Do not start it again; browser_download {\"action\": \"wait\"} waits for it.", quote.URL(url))
	case <-ctx.Done():
		return Entry{}, context.Cause(ctx)
	}
}

// Cancel stops a download, and returns it as it ended, which may be complete.
func (l *Log) Cancel(ctx context.Context, e Entry) (Entry, error) {
	if err := l.t.port.Do(ctx, port.OpCancelDownload, port.Params{Key: e.ID}); err != nil && !port.Refused(err) {
		return e, err
	}
	return l.Follow(ctx, e, time.Now().Add(announcedWithin), func(Entry) {})
}
