package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/port"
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
	setUp    []string // the domains in which raw commands have set something up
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

func (r *recorder) countLost(loss port.Loss) {
	if matchesAny(r.patterns, loss.Method) {
		r.dropped += loss.Count
	}
}

// needs reports whether turning a domain off would undo a subscription or a raw command.
func (r *recorder) needs(domain string) bool {
	return slices.Contains(r.setUp, domain) || slices.ContainsFunc(r.patterns, func(pattern string) bool { return strings.HasPrefix(pattern, domain+".") })
}

// Record starts buffering events by their names, or by domain as in "Network.*". It turns on those that need no choices made.
func (p *Page) Record(patterns []string) {
	p.mu.Lock()
	before := p.recorder.patterns
	p.recorder.patterns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, patterns))))
	p.mu.Unlock()
	for event, command := range switches {
		if matchesAny(patterns, event) && !matchesAny(before, event) {
			p.Session().Post(command, wire.RawJSON(`{"enabled":true}`))
		}
	}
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
func (p *Page) TakeRecorded(patterns []string) (taken []Event, dropped int) {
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
	return taken, dropped
}

// Hold makes Recording true for the rest of the attachment.
func (p *Page) Hold() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recorder.held = true
}

var settingUp = regexp.MustCompile(`^(\w+)\.(enable|set|add|start|emulate)`)

// Restore takes in that a raw command has run. It turns on again what that may have turned off, and later tools rely on.
func (p *Page) Restore(method string) {
	if parts := settingUp.FindStringSubmatch(method); parts != nil {
		p.mu.Lock()
		if !slices.Contains(p.recorder.setUp, parts[1]) {
			p.recorder.setUp = append(p.recorder.setUp, parts[1])
		}
		p.mu.Unlock()
	}
	root := p.Session()
	switch method {
	case "Inspector.disable":
		root.Post("Inspector.enable", cdp.Empty{})
	case "Runtime.disable":
		p.journal.Console.ForgetObjects()
		fallthrough
	case "Page.disable", "Network.disable", "Log.disable", "WebMCP.disable", "Page.stopScreencast", "Emulation.setFocusEmulationEnabled":
		root.keepAwake()
		awaitFrames := root.watch()
		go func() { _ = awaitFrames() }() // the next command reports a page that has gone
	}
}
