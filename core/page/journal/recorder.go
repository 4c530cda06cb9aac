package journal

import (
	"slices"
	"strings"

	"pi-browser/core/wire"
)

const (
	maxRecorded      = 1000
	maxRecordedBytes = 4 << 20
)

// RecordedEvent is a CDP event that a session subscribed to.
type RecordedEvent struct {
	Method string       `json:"method"`
	Params wire.RawJSON `json:"params"`
}

// Recorder buffers the latest events of the kinds that were asked for.
type Recorder struct {
	Patterns []string
	events   []RecordedEvent
	bytes    int
	dropped  int
	Held     bool
	// Whether these have been muted since their events were last taken.
	ConsoleGap, NetworkGap bool
}

// MatchesAny reports whether patterns has the method, or its domain as Domain.*.
func MatchesAny(patterns []string, method string) bool {
	domain, _, _ := strings.Cut(method, ".")
	return slices.Contains(patterns, method) || slices.Contains(patterns, domain+".*")
}

// Note buffers an event that matches Patterns, and drops the oldest ones if it lacks room.
func (r *Recorder) Note(f wire.Frame) {
	if !MatchesAny(r.Patterns, f.Method) {
		return
	}
	r.events, r.bytes = append(r.events, RecordedEvent{f.Method, f.Body}), r.bytes+len(f.Body)
	for len(r.events) > maxRecorded || r.bytes > maxRecordedBytes {
		r.bytes -= len(r.events[0].Params)
		r.events[0] = RecordedEvent{}
		r.events = r.events[1:]
		r.dropped++
	}
}

// CountDropped adds the matching events that the host has left out.
func (r *Recorder) CountDropped(byMethod map[string]int) {
	for method, count := range byMethod {
		if MatchesAny(r.Patterns, method) {
			r.dropped += count
		}
	}
}

// WantsConsole reports whether a pattern is of the Runtime or Log domain.
func WantsConsole(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(name string) bool { return strings.HasPrefix(name, "Runtime.") || strings.HasPrefix(name, "Log.") })
}

// WantsNetwork reports whether a pattern is of the Network domain.
func WantsNetwork(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(name string) bool { return strings.HasPrefix(name, "Network.") })
}

// Take removes and returns the buffered events that match, and how many were lost for lack of room.
// If it reports incomplete, more may have been lost in a flood.
func (r *Recorder) Take(patterns []string) (taken []RecordedEvent, dropped int, incomplete bool) {
	r.events = slices.DeleteFunc(r.events, func(e RecordedEvent) bool {
		if !MatchesAny(patterns, e.Method) {
			return false
		}
		taken, r.bytes = append(taken, e), r.bytes-len(e.Params)
		return true
	})
	dropped, r.dropped = r.dropped, 0
	if WantsConsole(patterns) {
		incomplete, r.ConsoleGap = r.ConsoleGap, false
	}
	if WantsNetwork(patterns) {
		incomplete, r.NetworkGap = incomplete || r.NetworkGap, false
	}
	return taken, dropped, incomplete
}
