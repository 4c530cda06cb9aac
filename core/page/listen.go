package page

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A page can tell that Runtime is enabled, and runs slower for it, so these are sent only once the console has been read.
// Each makes the browser replay what it has kept.
var consoleCommands = []string{"Runtime.enable", "Log.enable"}

func (s Session) enableConsole() {
	s.allowInterrupts()
	for _, command := range consoleCommands {
		s.Post(command, cdp.Empty{})
	}
}

func (s Session) enableNetwork() {
	const inlinedBody = 1024 // the body of a request comes with its event if it is no longer than this
	s.Post(network.CommandEnable, network.EnableParams{MaxPostDataSize: new(int64(inlinedBody))})
}

// ListenToConsole has every frame's messages go to the journal from now on, and waits for those that the browser has kept.
// It fails if the top frame does not answer.
func (p *Page) ListenToConsole(ctx context.Context) error {
	p.config.Journal.Console.Wanted.Store(true)
	before := p.consoleMutings()
	if err := p.replayConsole(ctx); err != nil || p.consoleMutings() == before {
		return err
	}
	return p.replayConsole(ctx) // a burst that was still on its way has muted it
}

func (p *Page) replayConsole(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience, ErrUnresponsive)
	defer cancel()
	var ofTop, ofFrames []port.Await
	for _, s := range p.Sessions() {
		s.unmuteConsole()
		s.allowInterrupts()
		for _, command := range consoleCommands {
			await := s.Start(ctx, command, cdp.Empty{})
			if s.child == "" {
				ofTop = append(ofTop, await)
			} else {
				ofFrames = append(ofFrames, await)
			}
		}
	}
	var err error
	for _, await := range ofTop {
		err = cmp.Or(err, await(ctx, nil))
	}
	for _, await := range ofFrames {
		_ = await(ctx, nil) // a frame that has gone, or is stuck, does not keep the others from being read
	}
	return err
}

// ListenToNetwork has the journal get every request from now on: also those of workers, and the first of a cross-site frame.
// It reports whether it did not before.
func (p *Page) ListenToNetwork() (began bool) {
	p.UnmuteRequests()
	if began = !p.config.Journal.Network.Wanted.Swap(true); began {
		for _, s := range p.Sessions() {
			s.attachToChildren()
		}
	}
	return began
}

// attachToChildren asks for the sessions of a session's cross-site frames. It is not recursive: each is asked in turn.
func (s Session) attachToChildren() {
	params := target.SetAutoAttachParams{AutoAttach: true, Flatten: new(true), Filter: target.Filter{{Type: "iframe"}}}
	// Each child then waits for us before it starts, which no page should have to unless its requests are of interest, or it has conditions.
	// Workers wait even if the filter leaves them out.
	if s.page.config.Journal.Network.Wanted.Load() || s.page.Conditions() != nil {
		params.WaitForDebuggerOnStart, params.Filter = true, target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}}
	}
	s.Post(target.CommandSetAutoAttach, params)
}

func (p *Page) onAttached(parent string, e target.EventAttachedToTarget) {
	child := Session{p, string(e.SessionID)}
	switch e.TargetInfo.Type {
	case "iframe":
		p.watchChild(parent, e)
	case "worker":
		child.enableNetwork()
	}
	if e.WaitingForDebugger {
		child.Post(runtime.CommandRunIfWaitingForDebugger, cdp.Empty{})
	}
}

// Record starts buffering events by their names, or by domain as in "Network.*". It turns on those that need no choices made.
func (p *Page) Record(patterns []string) {
	p.mu.Lock()
	before := p.recorder.Patterns
	p.recorder.Patterns = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, patterns))))
	p.mu.Unlock()
	if journal.WantsConsole(patterns) {
		for _, s := range p.Sessions() {
			s.unmuteConsole()
		}
		p.Session().allowInterrupts()
	}
	if journal.WantsNetwork(patterns) {
		p.UnmuteRequests()
	}
	for event, command := range switches {
		if journal.MatchesAny(patterns, event) && !journal.MatchesAny(before, event) {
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
	return len(p.recorder.Patterns) > 0 || p.recorder.Held
}

// TakeRecorded is Recorder.Take.
func (p *Page) TakeRecorded(patterns []string) (taken []journal.RecordedEvent, dropped int, incomplete bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recorder.Take(patterns)
}

// Hold makes Recording true for the rest of the attachment.
func (p *Page) Hold() { p.update(func() { p.recorder.Held = true }) }
