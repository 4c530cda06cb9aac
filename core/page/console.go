package page

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/journal"
	"pi-browser/core/port"
)

// A page can tell that Runtime is enabled, and runs slower for it, so these are sent only once the console has been read.
// Each makes the browser replay what it has kept.
var consoleCommands = []string{"Runtime.enable", "Log.enable"}

// WriteTo has the page's events go to the tab's journal. It must be called before any arrives.
func (p *Page) WriteTo(j *journal.Journal) {
	p.journal = j
	j.Resume()
}

// ListenToConsole has every frame's messages go to the journal from now on, and waits for those that the browser has kept.
// It fails if the top frame does not answer.
func (p *Page) ListenToConsole(ctx context.Context) error {
	p.journal.Console.SetWanted(true)
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience, ErrUnresponsive)
	defer cancel()
	var ofTop, ofFrames []port.Await
	for _, s := range p.Sessions() {
		for _, command := range consoleCommands {
			if await := s.Start(ctx, command, cdp.Empty{}); s.child == "" {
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
