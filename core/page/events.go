package page

import (
	"cmp"
	"errors"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/page/inflight"
	"pi-browser/core/page/probe"
	"pi-browser/core/wire"
)

// ErrCrashed is why a page ends when its renderer dies.
var ErrCrashed = wire.Errorf(wire.CDPError, "The tab crashed. Use browser_reload or browser_navigate to bring it back.")

// handler takes in one kind of event from a session. It runs with the page's lock held.
type handler func(p *Page, child string, body []byte)

func on[E any](take func(p *Page, child string, event E)) handler {
	return func(p *Page, child string, body []byte) {
		var event E
		if wire.ParseJSON(body, &event) == nil {
			take(p, child, event)
		}
	}
}

var handlers = map[string]handler{
	page.FrameAttached.Method:                    on((*Page).onFrameAttached),
	page.FrameDetached.Method:                    on((*Page).onFrameDetached),
	page.FrameNavigated.Method:                   on((*Page).onFrameNavigated),
	page.FrameRequestedNavigation.Method:         on((*Page).onNavigationRequested),
	page.FrameStartedNavigating.Method:           on((*Page).onNavigationStarted),
	page.NavigatedWithinDocument.Method:          on((*Page).onNavigatedWithinDocument),
	page.FrameStoppedLoading.Method:              on((*Page).onStoppedLoading),
	page.DomContentEventFired.Method:             on((*Page).onContentLoaded),
	page.LoadEventFired.Method:                   on((*Page).onLoaded),
	page.JavascriptDialogOpening.Method:          on((*Page).onDialogOpening),
	page.JavascriptDialogClosed.Method:           on((*Page).onDialogClosed),
	page.WindowOpen.Method:                       on((*Page).onWindowOpen),
	page.FileChooserOpened.Method:                on((*Page).onFileChooser),
	"Runtime.bindingCalled":                      on((*Page).onBindingCalled),
	"Page.downloadWillBegin":                     on((*Page).onDownload),
	"Network.requestWillBeSent":                  on((*Page).onRequest),
	"Network.responseReceived":                   on((*Page).onResponse),
	"Network.loadingFinished":                    on((*Page).onRequestOver),
	"Network.loadingFailed":                      on((*Page).onRequestOver),
	"Network.webSocketCreated":                   func(p *Page, _ string, _ []byte) { p.requests.SocketOpened() },
	"Network.webSocketHandshakeResponseReceived": func(p *Page, _ string, _ []byte) { p.requests.SocketAnswered() },
	"Network.webSocketClosed":                    func(p *Page, _ string, _ []byte) { p.requests.SocketAnswered() },
	"Network.webSocketFrameSent":                 func(p *Page, _ string, _ []byte) { p.requests.SentMessage() },
	"Network.webSocketFrameReceived":             func(p *Page, _ string, _ []byte) { p.requests.ReceivedMessage() },
	"Fetch.requestPaused":                        on((*Page).onRequestPaused),
	"Fetch.authRequired":                         on((*Page).onChallenge),
	"WebMCP.toolsAdded":                          on((*Page).onToolsAdded),
	"WebMCP.toolsRemoved":                        on((*Page).onToolsRemoved),
	target.DetachedFromTarget.Method:             on((*Page).onTargetDetached),
}

// Notice takes in a CDP event from the tab. It never waits for the browser.
func (p *Page) Notice(f wire.Frame) {
	p.mu.Lock()
	f.Child = cmp.Or(p.rejoin.firstName[f.Child], f.Child)
	p.mu.Unlock()
	switch f.Method {
	case "Inspector.targetCrashed":
		if f.Child == "" {
			p.End(ErrCrashed)
		}
	case page.ScreencastFrame.Method:
		if s := p.screencast.Load(); s != nil && f.Child == "" {
			p.update(func() { s.receive(f.Body) })
			return
		}
	case target.AttachedToTarget.Method:
		var attached target.EventAttachedToTarget
		if wire.ParseJSON(f.Body, &attached) == nil && attached.TargetInfo != nil {
			p.onAttached(f.Child, attached)
		}
	}
	known := p.config.Journal.Note(f)
	p.watchForFlood(f)
	p.update(func() {
		if take := handlers[f.Method]; take != nil {
			take(p, f.Child, f.Body)
		}
		if !known || !p.wasMuted(f.Child) { // or it is part of the replay after a flood
			p.recorder.Note(f)
		}
		for t := range p.taps {
			if t.method == f.Method && t.child == f.Child && len(t.events) < cap(t.events) {
				t.events <- f.Body
			}
		}
	})
}

// dropSession forgets a cross-site frame that has gone. The lock must be held.
func (p *Page) dropSession(child string) {
	p.interrupt(probe.ErrGone, func(w *waiter) bool { return w.child == child })
	for id, f := range p.frames {
		if f.child == child {
			delete(p.frames, id)
		}
	}
	p.requests.Drop(func(r *inflight.Request) bool { return r.Child == child })
	delete(p.meters, child)
}

// Crashed reports whether the page ended because its renderer died.
func (p *Page) Crashed() bool { return errors.Is(p.Ended(), ErrCrashed) }
