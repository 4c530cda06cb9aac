package page

import (
	"slices"
	"strings"

	"pi-browser/core/wire"
)

const (
	maxRecorded      = 1000
	maxRecordedBytes = 4 << 20
)

// Event is a CDP event that a session subscribed to.
type Event struct {
	Method string       `json:"method"`
	Params wire.RawJSON `json:"params"`
}

// recorder buffers the latest events of the kinds that were asked for.
type recorder struct {
	patterns []string
	events   []Event
	bytes    int
	dropped  int
	held     bool
	// Whether these have been muted since their events were last taken.
	consoleGap, networkGap bool
}

func matchesAny(patterns []string, method string) bool {
	domain, _, _ := strings.Cut(method, ".")
	return slices.Contains(patterns, method) || slices.Contains(patterns, domain+".*")
}

func (r *recorder) note(f wire.Frame) {
	if len(r.patterns) == 0 || !matchesAny(r.patterns, f.Method) {
		return
	}
	r.events, r.bytes = append(r.events, Event{f.Method, f.Body}), r.bytes+len(f.Body)
	for len(r.events) > maxRecorded || r.bytes > maxRecordedBytes {
		r.bytes -= len(r.events[0].Params)
		r.events[0] = Event{}
		r.events = r.events[1:]
		r.dropped++
	}
}

func (r *recorder) countDropped(byMethod map[string]int) {
	for method, count := range byMethod {
		if matchesAny(r.patterns, method) {
			r.dropped += count
		}
	}
}

// Record starts buffering events by their names, or by domain as in "Network.*". It turns on those that need no choices made.
func (p *Page) Record(patterns []string) {
	p.mu.Lock()
	before := p.recorder.patterns
	p.recorder.patterns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, patterns))))
	p.mu.Unlock()
	if wantsConsole(patterns) {
		for _, s := range p.Sessions() {
			s.unmuteConsole()
		}
		p.Session().allowInterrupts()
	}
	if wantsNetwork(patterns) {
		p.unmuteRequests()
	}
	for event, command := range switches {
		if matchesAny(patterns, event) && !matchesAny(before, event) {
			p.Session().Post(command, wire.RawJSON(`{"enabled":true}`))
		}
	}
}

func wantsConsole(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(name string) bool { return strings.HasPrefix(name, "Runtime.") || strings.HasPrefix(name, "Log.") })
}

func wantsNetwork(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(name string) bool { return strings.HasPrefix(name, "Network.") })
}

// switches are the commands without which these events do not come.
var switches = map[string]string{
	"Runtime.consoleAPICalled": "Runtime.enable", "Runtime.exceptionThrown": "Runtime.enable",
	"Log.entryAdded": "Log.enable", "Page.lifecycleEvent": "Page.setLifecycleEventsEnabled",
}

// Recording reports whether something is going on that letting the debugger go would cut short.
func (p *Page) Recording() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.recorder.patterns) > 0 || p.recorder.held
}

// TakeRecorded removes and returns the buffered events that match, and how many were lost for lack of room.
// If it reports incomplete, more may have been lost in a flood.
func (p *Page) TakeRecorded(patterns []string) (taken []Event, dropped int, incomplete bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := &p.recorder
	r.events = slices.DeleteFunc(r.events, func(e Event) bool {
		if !matchesAny(patterns, e.Method) {
			return false
		}
		taken, r.bytes = append(taken, e), r.bytes-len(e.Params)
		return true
	})
	dropped, r.dropped = r.dropped, 0
	if wantsConsole(patterns) {
		incomplete, r.consoleGap = r.consoleGap, false
	}
	if wantsNetwork(patterns) {
		incomplete, r.networkGap = incomplete || r.networkGap, false
	}
	return taken, dropped, incomplete
}

// Hold makes Recording true for the rest of the attachment.
func (p *Page) Hold() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recorder.held = true
}
