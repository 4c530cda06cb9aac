package page

import (
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/input"

	"pi-browser/core/page/probe"
)

// HeldButton is a mouse button that is held down. If the page starts a native drag, the browser hands that
// to us in place of the system, and the pointer's moves go on as drag events.
type HeldButton struct {
	Pointer     probe.Point
	Intercepted <-chan jsonv2.Value
	Unsubscribe func()
	Data        *input.DragData // of the native drag, once there is one
}

// HeldButton returns the button that an earlier call has left down, or nil.
func (p *Page) HeldButton() *HeldButton {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.heldButton
}

// SetHeldButton leaves a button down for later calls. Nil says that it has come up.
func (p *Page) SetHeldButton(grip *HeldButton) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heldButton = grip
}
