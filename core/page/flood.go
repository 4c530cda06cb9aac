package page

import (
	"slices"
	"strings"
	"time"

	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// All tabs' events pass through one queue in the browser, so merely receiving a flood holds up every other session.
// This file finds floods, and mute.go stops them.

const (
	// A page logs faster than the browser delivers, so several times this many come before muting takes effect.
	burstMessages     = 200
	messagesPerSecond = 100
	// A large app in development loads a few thousand modules, but not all at once.
	burstRequests     = 2000
	requestsPerSecond = 500
	burstScripts      = 3000
	scriptsPerSecond  = 100
)

// A page can cause any number of these. The other events of the Network domain follow from them.
var networkFloods = []string{
	"Network.requestWillBeSent", "Network.webSocketFrameReceived", "Network.webSocketFrameSent", "Network.eventSourceMessageReceived",
}

// leakyBucket tells a flood from a burst.
type leakyBucket struct {
	level  float64
	filled time.Time
}

// add counts events that happened at a time, and returns the level.
func (b *leakyBucket) add(count int, at time.Time, perSecond float64) float64 {
	if at.After(b.filled) {
		b.level, b.filled = max(0, b.level-at.Sub(b.filled).Seconds()*perSecond), at
	}
	b.level += float64(count)
	return b.level
}

// meter measures the events of one session's present document.
type meter struct {
	console, network valve
	gap              journal.Gap // where the console was last muted
	since            time.Time   // older messages are replayed ones, of which there are at most 1,000
	scripts          leakyBucket
	wantsInterrupts  bool
	// The Debugger domain reports every script, so it stays off once that has been a flood itself.
	tooManyScripts bool
	unanswered     int // requests that the host has dropped, and that are under way
}

// meters has a meter for each session. The page's lock guards it.
type meters map[string]*meter

func (ms meters) of(child string) *meter {
	if ms[child] == nil {
		ms[child] = &meter{since: time.Now()}
	}
	return ms[child]
}

// watchForFlood takes in each of the tab's events. The lock must not be held.
func (p *Page) watchForFlood(f wire.Frame) {
	s := p.SessionOf(f.Child)
	switch f.Method {
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		s.countMessage(f)
	case "Debugger.scriptParsed", "Debugger.scriptFailedToParse":
		s.countScripts(1)
	case port.NoticesDropped:
		var dropped port.Dropped
		if wire.ParseJSON(f.Body, &dropped) == nil {
			s.countDropped(dropped)
		}
	case "Debugger.paused":
		s.notePause()
	case "Page.frameNavigated":
		var e struct {
			Frame struct {
				Parent string `json:"parentId"`
			} `json:"frame"`
		}
		if f.Child == "" && wire.ParseJSON(f.Body, &e) == nil && e.Frame.Parent == "" {
			s.meterNewDocument()
		}
	default:
		if slices.Contains(networkFloods, f.Method) {
			s.countRequests(1)
		}
	}
}

func (s Session) countMessage(f wire.Frame) {
	var e struct {
		Time  float64 `json:"timestamp"`
		Entry struct {
			Time float64 `json:"timestamp"`
		} `json:"entry"`
	}
	_ = wire.ParseJSON(f.Body, &e) // one without a time counts as replayed
	stamp := max(e.Time, e.Entry.Time)
	logged := time.UnixMilli(int64(stamp))
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	floods := !m.console.muted && !logged.Before(m.since) && m.console.add(1, logged, messagesPerSecond) > burstMessages
	p.mu.Unlock()
	if floods {
		domain, _, _ := strings.Cut(f.Method, ".")
		s.muteConsole(journal.Gap{Child: s.child, Domain: domain, After: stamp})
	}
}

func (s Session) countRequests(count int) {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	floods := !m.network.muted && !p.rawNetwork && !p.Conditions().NeedsNetwork() && m.network.add(count, time.Now(), requestsPerSecond) > burstRequests
	p.mu.Unlock()
	if floods {
		s.muteNetwork()
	}
}

func (s Session) countScripts(count int) {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	floods := !m.tooManyScripts && m.scripts.add(count, time.Now(), scriptsPerSecond) > burstScripts
	m.tooManyScripts = m.tooManyScripts || floods
	p.mu.Unlock()
	if floods {
		s.interruptWith()
	}
}

func (s Session) countDropped(dropped port.Dropped) {
	p := s.page
	p.config.Journal.Network.CountDropped(dropped.Counts["Network.requestWillBeSent"])
	for _, method := range journal.MessageEvents {
		p.config.Journal.Network.CountDroppedMessages(dropped.Counts[method])
	}
	s.countScripts(dropped.Counts["Debugger.scriptParsed"])
	for _, method := range networkFloods {
		s.countRequests(dropped.Counts[method])
	}
	p.update(func() {
		p.meters.of(s.child).unanswered = dropped.Unanswered
		p.recorder.CountDropped(dropped.Counts)
	})
}

func (s Session) meterNewDocument() {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	m.scripts, m.tooManyScripts, m.unanswered = leakyBucket{}, false, 0
	m.console.mutings, m.network.mutings = 0, 0
	p.mu.Unlock()
	s.unmuteConsole()
	s.unmuteNetwork()
	s.renewInterrupts()
}
