package page

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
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
	p.unmuteRequests()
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
	// Each child then waits for us before it starts, which no page should have to unless its requests are of interest.
	// Workers wait even if the filter leaves them out.
	if s.page.config.Journal.Network.Wanted.Load() {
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
