package session

import (
	"context"
	"strings"
	"time"

	"pi-browser/core/page"
	"pi-browser/core/port"
)

func isForeignFrame(refusal error) bool {
	return port.Refused(refusal) && strings.Contains(refusal.Error(), "URL of different extension")
}

// hideForeignFrames empties the frames that other extensions have in the page, until attach gets past them.
// They are shown again when the debugger is let go.
func (t *Tab) hideForeignFrames(ctx context.Context, attach func() error) error {
	const patience, pause = 3 * time.Second, 25 * time.Millisecond // no event says when they have gone
	for deadline := time.Now().Add(patience); ; {
		// A busy page, or one that is closing, never gets to it. Attach then tells what is in the way.
		hiding, cancel := context.WithTimeout(ctx, time.Second)
		_ = t.browser.Port.Do(hiding, port.OpHideFrames, port.Params{TabID: t.ID})
		cancel()
		err := attach()
		if err == nil {
			t.browser.mu.Lock()
			defer t.browser.mu.Unlock()
			t.hidFrames = true
			return nil
		} else if !isForeignFrame(err) || time.Now().After(deadline) {
			t.browser.Port.Tell(port.OpShowFrames, port.Params{TabID: t.ID})
			return err
		}
		time.Sleep(pause)
	}
}

// reattach brings the debugger back to a page that has lost it in the middle of a call.
func (t *Tab) reattach(p *page.Page) error {
	t.attaching.Lock()
	defer t.attaching.Unlock()
	ctx, cancel := t.browser.choreContext()
	defer cancel()
	return t.hideForeignFrames(ctx, func() error {
		if err := p.Ended(); err != nil { // the user may have cancelled the debugging bar
			return err
		}
		err := t.browser.Port.Do(ctx, port.OpAttach, port.Params{TabID: t.ID})
		if page.AttachedAlready(err) {
			return nil
		}
		return err
	})
}
