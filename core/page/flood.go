package page

import (
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// All tabs' events pass through one queue in the browser, so merely receiving a flood of console messages holds up every
// other session. A session that floods is therefore muted: its console is turned off until the next read or the next
// document. The browser then replays the latest messages.

const (
	// A page logs faster than the browser delivers, so several times this many come before muting takes effect.
	burstMessages   = 750
	burstScripts    = 3000
	eventsPerSecond = 100
)

// leakyBucket tells a flood from a burst.
type leakyBucket struct {
	level  float64
	filled time.Time
}

// add counts events that happened at a time, and returns the level.
func (b *leakyBucket) add(count int, at time.Time) float64 {
	if at.After(b.filled) {
		b.level, b.filled = max(0, b.level-at.Sub(b.filled).Seconds()*eventsPerSecond), at
	}
	b.level += float64(count)
	return b.level
}

// meter measures the events of one session's present document.
type meter struct {
	messages, scripts leakyBucket
	wantsInterrupts   bool
	muted             bool
	since             time.Time // older messages are replayed ones, of which there are at most 1,000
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
		s.countMessage(f.Body)
	case "Debugger.scriptParsed", "Debugger.scriptFailedToParse":
		s.countScripts(1)
	case port.NoticesDropped:
		var dropped port.Dropped
		if wire.ParseJSON(f.Body, &dropped) == nil {
			s.countDropped(dropped)
		}
	case "Debugger.paused":
		// The page goes on, unless the user's DevTools have paused it.
		s.postToDebugger("Debugger.disable", cdp.Empty{})
	case "Page.frameNavigated":
		var e struct {
			Frame struct {
				Parent string `json:"parentId"`
			} `json:"frame"`
		}
		if f.Child == "" && wire.ParseJSON(f.Body, &e) == nil && e.Frame.Parent == "" {
			s.meterNewDocument()
		}
	}
}

func (s Session) countMessage(body []byte) {
	var e struct {
		Time  float64 `json:"timestamp"`
		Entry struct {
			Time float64 `json:"timestamp"`
		} `json:"entry"`
	}
	_ = wire.ParseJSON(body, &e) // one without a time counts as replayed
	logged := time.UnixMilli(int64(max(e.Time, e.Entry.Time)))
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	floods := !m.muted && !logged.Before(m.since) && m.messages.add(1, logged) > burstMessages
	if floods {
		m.muted = true
		p.markConsoleGap()
	}
	p.mu.Unlock()
	if floods {
		s.interruptWith("Runtime.disable", "Log.disable")
	}
}

func (s Session) countScripts(count int) {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	floods := !m.tooManyScripts && m.scripts.add(count, time.Now()) > burstScripts
	m.tooManyScripts = m.tooManyScripts || floods
	p.mu.Unlock()
	if floods {
		s.interruptWith()
	}
}

func (s Session) countDropped(dropped port.Dropped) {
	p := s.page
	p.journal.Network.CountDropped(dropped.Counts["Network.requestWillBeSent"])
	s.countScripts(dropped.Counts["Debugger.scriptParsed"])
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meters.of(s.child).unanswered = dropped.Unanswered
	p.recorder.countDropped(dropped.Counts)
}

func (s Session) meterNewDocument() {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	wanted := m.wantsInterrupts
	m.scripts, m.tooManyScripts, m.unanswered = leakyBucket{}, false, 0
	p.mu.Unlock()
	if s.unmute(); wanted {
		s.allowInterrupts()
	}
}

// unmute turns the console on again if a flood has turned it off.
func (s Session) unmute() {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	muted := m.muted
	if muted {
		m.muted, m.messages, m.since = false, leakyBucket{}, time.Now()
		p.markConsoleGap() // the mark may have been cleared since
	}
	p.mu.Unlock()
	if muted {
		s.enableConsole()
	}
}

// markConsoleGap tells the readers of messages that some went uncounted. The lock must be held.
func (p *Page) markConsoleGap() {
	p.journal.Console.MarkIncomplete()
	p.recorder.muted = true
}
