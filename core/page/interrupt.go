package page

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A running script takes no commands until it ends, except Debugger.pause. So the Debugger domain is kept on,
// without breakpoints, wherever the console is.

const pauseAgainAfter = 50 * time.Millisecond

// allowInterrupts prepares for interruptWith. It is too late for that once a script runs.
func (s Session) allowInterrupts() {
	p := s.page
	p.mu.Lock()
	m := p.meters.of(s.child)
	m.wantsInterrupts = true
	tooManyScripts := m.tooManyScripts
	p.mu.Unlock()
	if tooManyScripts || s.hasRawDebugger() {
		return
	}
	enabled := s.Start(context.Background(), "Debugger.enable", wire.RawJSON(`{"maxScriptsCacheSize":0}`))
	go func() {
		// This passes over debugger statements. Sent at once, it would overtake the enabling and have no effect.
		if enabled(context.Background(), nil) == nil {
			s.postToDebugger("Debugger.setBreakpointsActive", wire.RawJSON(`{"active":false}`))
		}
	}()
}

// renewInterrupts turns the Debugger domain on again where it is wanted.
func (s Session) renewInterrupts() {
	if s.wantsInterrupts() {
		s.allowInterrupts()
	}
}

func (s Session) wantsInterrupts() bool {
	s.page.mu.Lock()
	defer s.page.mu.Unlock()
	m := s.page.meters[s.child]
	return m != nil && m.wantsInterrupts
}

// interruptWith has the commands run at once: after allowInterrupts, even in the middle of a script.
// It leaves the Debugger domain off. The channel is closed when they have run.
func (s Session) interruptWith(commands ...string) <-chan struct{} {
	pauses := s.wantsInterrupts() && !s.hasRawDebugger()
	if pauses {
		commands = append(commands, "Debugger.disable") // ends the pause
	}
	var answers []port.Await
	for _, command := range commands {
		answers = append(answers, s.start(command, cdp.Empty{}))
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, answer := range answers {
			_ = s.awaitThroughDialog(context.Background(), answer, nil) // after a failure, too, there is no more use in waiting
		}
	}()
	if pauses {
		s.Post("Debugger.pause", cdp.Empty{})
		go s.pauseUntil(done)
	}
	return done
}

// pauseUntil keeps asking, since the browser forgets a pause that falls within its own formatting of a message.
func (s Session) pauseUntil(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-time.After(pauseAgainAfter):
			s.postToDebugger("Debugger.pause", cdp.Empty{})
		}
	}
}

func (s Session) hasRawDebugger() bool { return s.child == "" && locked(s.page, &s.page.rawDebugger) }

// postToDebugger posts a command of the Debugger domain, unless raw commands have taken that over.
func (s Session) postToDebugger(method string, params any) {
	if !s.hasRawDebugger() {
		s.Post(method, params)
	}
}

// PrepareFor takes in that a raw command is about to be sent. One of the Debugger domain finds that as if it had not been used.
func (p *Page) PrepareFor(method string) {
	root := p.Session()
	p.update(func() { p.rawUsed = true })
	switch {
	case method == "Runtime.enable", method == "Log.enable":
		root.unmuteConsole()
		root.allowInterrupts()
	case strings.HasPrefix(method, "Network.set"), strings.HasPrefix(method, "Network.emulate"), strings.HasPrefix(method, "Network.override"):
		p.update(func() { p.rawNetwork = true })
		root.unmuteNetwork()
	case strings.HasPrefix(method, "Debugger."):
		root.postToDebugger("Debugger.disable", cdp.Empty{})
		root.postToDebugger("Debugger.setBreakpointsActive", wire.RawJSON(`{"active":true}`))
		p.update(func() { p.rawDebugger = true })
	}
}
