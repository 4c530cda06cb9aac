// Package trace follows one call through its steps. It always knows the present step, and keeps a log if the client asked for one.
package trace

import (
	"context"
	"slices"
	"sync"
	"time"

	"pi-browser/core/wire"
)

// A call that polls for minutes must not grow its reply without end.
const maxEntries = 5000

// Trace is safe for concurrent use.
type Trace struct {
	began time.Time
	logs  bool

	mu      sync.Mutex
	step    string
	entries []wire.TraceEntry
}

type key struct{}

// Start returns a context that carries a new trace.
func Start(ctx context.Context, logs bool) (context.Context, *Trace) {
	t := &Trace{began: time.Now(), logs: logs}
	return context.WithValue(ctx, key{}, t), t
}

// Step says what the call does from now on, as in "waiting for the tab".
func Step(ctx context.Context, name string) {
	t, _ := ctx.Value(key{}).(*Trace)
	if t == nil || t.Step() == name {
		return
	}
	t.mu.Lock()
	t.step = name
	t.mu.Unlock()
	t.add(wire.TraceEntry{}, time.Now())
}

// Note logs a remark on the present step.
func Note(ctx context.Context, text string) {
	if t, _ := ctx.Value(key{}).(*Trace); t != nil {
		t.add(wire.TraceEntry{Note: text}, time.Now())
	}
}

// Request logs a request to the browser that has ended. Its parameters are left out, since they may hold secrets.
func Request(ctx context.Context, method string, sent, ended time.Time, failure error) {
	t, _ := ctx.Value(key{}).(*Trace)
	if t == nil {
		return
	}
	entry := wire.TraceEntry{Request: method, Took: ended.Sub(sent).Microseconds()}
	if failure != nil {
		entry.Note = string(wire.AsError(failure).Code)
	}
	t.add(entry, sent)
}

func (t *Trace) add(entry wire.TraceEntry, at time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.logs || len(t.entries) > maxEntries {
		return
	}
	if len(t.entries) == maxEntries {
		entry = wire.TraceEntry{Note: "the rest is left out"}
	}
	entry.Step, entry.At = t.step, at.Sub(t.began).Microseconds()
	t.entries = append(t.entries, entry)
}

// Step returns the present step.
func (t *Trace) Step() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.step
}

// Entries returns the log, with requests in the order that they were waited for.
func (t *Trace) Entries() []wire.TraceEntry {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.entries)
}
