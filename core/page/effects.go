package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdpdom "github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/page/dom"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// Effects is what has happened beside the page since the latest action began.
type Effects struct {
	WindowsAsked int
	Popups       []int    // the tabs that it opened for the session
	Downloads    []string // file names
	FileChooser  bool
	Requested    string // the address that the page has asked to take its tab to
	// DownloadIn is the document in which a download is likely, which the browser tells of a moment later.
	DownloadIn string
}

func (p *Page) onWindowOpen(string, struct{}) {
	p.effects.WindowsAsked++
	p.windowAsked = time.Now()
}

func (p *Page) onBindingCalled(_ string, e struct {
	Name    string `json:"name"`
	Payload string `json:"payload"`
}) {
	var link probe.TabLink
	if e.Name == probe.TabLinkBinding && p.holdsBackTab && wire.ParseJSON([]byte(e.Payload), &link) == nil {
		p.holdsBackTab = false
		p.onWindowOpen("", struct{}{})
		p.config.OpenLink(p, link)
	}
}

// HoldBackTab has Config.OpenLink, and not the browser, open the tab of the link that the intercepted press follows.
func (p *Page) HoldBackTab(ctx context.Context, script *probe.Probe, link dom.ID) error {
	p.update(func() { p.holdsBackTab = true })
	return script.HoldBackTab(ctx, link)
}

// WindowAsked returns when the page last asked for a new tab or window. It does not for one that the browser's own menu opens.
func (p *Page) WindowAsked() time.Time { return locked(p, &p.windowAsked) }

// Chooser is a page's request for files, which was kept from the user.
type Chooser struct {
	Frame *Frame
	Input cdp.BackendNodeID // 0 if no input asked
}

func (p *Page) onFileChooser(child string, e page.EventFileChooserOpened) {
	p.effects.FileChooser, p.chooser = true, nil
	if frame := p.frames[e.FrameID]; frame != nil {
		p.chooser = &Chooser{frame, e.BackendNodeID}
	}
	// Often nothing but the chooser holds on to its input, which would be collected before it is answered.
	go Session{p, child}.Post(cdpdom.CommandResolveNode, cdpdom.ResolveNodeParams{BackendNodeID: e.BackendNodeID})
}

// Chooser returns the latest file chooser, unless it has been answered or its document is gone.
func (p *Page) Chooser() *Chooser {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.chooser == nil || p.frames[p.chooser.Frame.ID] != p.chooser.Frame {
		return nil
	}
	return p.chooser
}

// ChooserAnswered closes the file chooser.
func (p *Page) ChooserAnswered() {
	p.update(func() { p.effects.FileChooser, p.chooser = false, nil })
}

func (p *Page) onDownload(_ string, e struct {
	Name string `json:"suggestedFilename"`
}) {
	const kept = 20
	if len(p.effects.Downloads) < kept {
		p.effects.Downloads = append(p.effects.Downloads, e.Name)
	}
}

// ExpectDownload records that the action should start a download.
func (p *Page) ExpectDownload() { p.update(func() { p.effects.DownloadIn = p.loading.Document }) }

// ExpectPopup records that a tab which the page opened is being put in its place, until the function it returns is called.
func (p *Page) ExpectPopup() (placed func()) {
	p.update(func() { p.popupsComing++ })
	return func() { p.update(func() { p.popupsComing-- }) }
}

// PopupComing reports whether a popup has opened, and is yet to be added or to turn out closed.
func (p *Page) PopupComing() bool { return locked(p, &p.popupsComing) > 0 }

// AddPopup records that the page opened a tab which is now the session's.
func (p *Page) AddPopup(tab int) {
	p.update(func() { p.effects.Popups = append(p.effects.Popups, tab) })
}

// Effects returns what has happened since the latest action began.
func (p *Page) Effects() Effects { return locked(p, &p.effects) }

// BeginAction attributes what follows to a new action, until the function it returns is called.
func (p *Page) BeginAction() (end func()) {
	p.update(func() {
		p.effects = Effects{}
		p.requests.BeginAction()
	})
	return func() { p.update(func() { p.requests.Acting = false }) }
}

// ClearEffects forgets what has happened, once it has been waited for.
func (p *Page) ClearEffects() { p.update(func() { p.effects = Effects{} }) }

// ExpectInput has the page report its requests, and keeps the system's file dialog from opening over the user's work.
// Input can overtake these commands, so a round trip must lie between. It must be stopped again, since the user's own clicks need that dialog.
func (p *Page) ExpectInput() (stop func()) {
	p.UnmuteRequests()
	p.Set(page.CommandSetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	return func() { p.Unset(page.CommandSetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{}) }
}

// HeldButton is a mouse button that is held down. If the page starts a native drag, the browser hands that
// to us in place of the system, and the pointer's moves go on as drag events.
type HeldButton struct {
	Pointer     probe.Point
	Intercepted <-chan jsonv2.Value
	Unsubscribe func()
	Data        *input.DragData // of the native drag, once there is one
}

// HeldButton returns the button that an earlier call has left down, or nil.
func (p *Page) HeldButton() *HeldButton { return locked(p, &p.heldButton) }

// SetHeldButton leaves a button down for later calls. Nil says that it has come up.
func (p *Page) SetHeldButton(button *HeldButton) { p.update(func() { p.heldButton = button }) }
