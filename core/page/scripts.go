package page

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/page/journal"
	"pi-browser/core/wire"
)

// Scripts returns the scripts that the debugger has announced. It announces them while the console is listened to, and for ListScripts.
func (p *Page) Scripts() *journal.Scripts { return &p.config.Journal.Scripts }

// ListScripts has the session's scripts announced. It leaves the Debugger domain on only where the console needs it.
func (s Session) ListScripts(ctx context.Context) error {
	s.page.mu.Lock()
	tooMany := s.page.meters.of(s.child).tooManyScripts
	s.page.mu.Unlock()
	if tooMany || s.hasRawDebugger() {
		return nil
	}
	err := s.Call(ctx, "Debugger.enable", wire.RawJSON(`{"maxScriptsCacheSize":0}`), nil)
	if !s.wantsInterrupts() {
		s.Post("Debugger.disable", cdp.Empty{})
	}
	return err
}
