package page

import (
	"time"

	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page/inflight"
	"pi-browser/core/page/journal"
)

// A domain that floods is muted: turned off until it has had a rest, or is needed.

const (
	// A console that floods again this soon stays muted, since each replay is a small flood itself.
	sameFlood = 2 * time.Second
	// The network's rest doubles with each flood of a document.
	firstRest   = time.Second
	longestRest = 30 * time.Second
)

// valve is the state of a domain that can be muted. The page's lock guards it.
type valve struct {
	leakyBucket
	muted   bool
	mutings int // in this document
}

func (v *valve) close() {
	v.muted = true
	v.mutings++
}

// open reports whether it was closed.
func (v *valve) open() bool {
	if !v.muted {
		return false
	}
	v.muted, v.leakyBucket = false, leakyBucket{}
	return true
}

func (s Session) muteConsole(gap journal.Gap) {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	goesOn := m.console.mutings > 0 && time.UnixMilli(int64(gap.After)).Sub(m.since) < sameFlood
	m.console.close()
	m.gap = gap
	p.markConsoleGap(gap)
	p.mu.Unlock()
	muted := s.interruptWith("Runtime.disable", "Log.disable")
	if goesOn {
		return
	}
	go func() {
		<-muted
		s.unmuteConsole() // the page takes this in only when its script has ended
	}()
}

// unmuteConsole has the browser replay its latest 1,000 messages, which may fill the gap.
func (s Session) unmuteConsole() {
	p := s.page
	p.mu.Lock()
	m := p.meters[s.child]
	muted := m != nil && m.console.open()
	if muted {
		m.since = time.Now()
		p.markConsoleGap(m.gap) // the mark may have been cleared since
	}
	p.mu.Unlock()
	if muted {
		s.enableConsole()
	}
}

// markConsoleGap tells the readers of messages that some went uncounted. The lock must be held.
func (p *Page) markConsoleGap(gap journal.Gap) {
	p.config.Journal.Console.MarkGap(gap)
	p.recorder.ConsoleGap = true
}

func (p *Page) consoleMutings() (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.meters {
		count += m.console.mutings
	}
	return count
}

// wasMuted reports whether a session's console has been muted in its present document. The lock must be held.
func (p *Page) wasMuted(child string) bool {
	m := p.meters[child]
	return m != nil && m.console.mutings > 0
}

func (s Session) muteNetwork() {
	p := s.page
	p.mu.Lock()
	valve := &p.meters.of(s.child).network
	rest := min(firstRest<<min(valve.mutings, 8), longestRest)
	valve.close()
	p.markNetworkGap()
	p.mu.Unlock()
	muted := s.interruptWith(network.CommandDisable)
	go func() {
		<-muted
		p.update(func() { p.requests.Drop(func(r *inflight.Request) bool { return r.Child == s.child }) })
		s.renewInterrupts()
		time.AfterFunc(rest, s.unmuteNetwork)
	}()
}

func (s Session) unmuteNetwork() {
	p := s.page
	var muted bool
	p.update(func() {
		m := p.meters[s.child]
		if muted = m != nil && m.network.open(); muted {
			p.markNetworkGap() // the mark may have been cleared since
		}
	})
	if muted {
		s.enableNetwork()
	}
}

// UnmuteRequests is for when the next requests matter.
func (p *Page) UnmuteRequests() {
	for _, s := range p.Sessions() {
		s.unmuteNetwork()
	}
}

// markNetworkGap tells the readers of requests that some went uncounted. The lock must be held.
func (p *Page) markNetworkGap() {
	p.config.Journal.Network.MarkGap()
	p.recorder.NetworkGap = true
}
