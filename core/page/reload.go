package page

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/wire"
)

// Importing net/http for it would add much to core.wasm.
const methodGet = "GET"

var (
	// ErrResubmits refuses a reload that would send a form again.
	ErrResubmits = wire.Errorf(wire.Denied, "This page is the result of a form, and reloading would send that form again, so nothing was done. "+
		`browser_navigate loads an address without it. Pass "resubmit": true only if the form should be sent a second time.`)
	// ErrMayResubmit refuses a reload of which that cannot be found out.
	ErrMayResubmit = wire.Errorf(wire.Denied, "This page may be the result of a form, which reloading would send again, so nothing was done. "+
		`browser_navigate loads an address without it. Pass "resubmit": true only if sending it a second time does no harm.`)
)

// NeedsResubmission reports whether the tab has gone back to the result of a form, and the browser had not kept that page.
func (l Loading) NeedsResubmission() bool { return l.Failure == "net::ERR_CACHE_MISS" }

// Reload loads the document again. The browser asks no debugger before it sends a form again, so without resubmit that is refused here.
func (p *Page) Reload(ctx context.Context, deadline time.Time, resubmit bool) error {
	if resubmit {
		return p.reload(ctx, deadline)
	}
	err := p.RefuseIfMayResubmit(ctx)
	switch {
	case err == nil:
		return p.reload(ctx, deadline)
	case errors.Is(err, ErrMayResubmit) && p.canIntercept(ctx):
		return p.reloadUnlessPost(ctx, deadline)
	}
	return err
}

// RefuseIfMayResubmit fails unless a reload is known to send no form.
func (p *Page) RefuseIfMayResubmit(ctx context.Context) error {
	switch loading := p.Loading(); {
	case loading.IsOfForm():
		return ErrResubmits
	case loading.Method == methodGet:
		return nil
	}
	entry, err := p.HistoryEntry(ctx, 0)
	if err == nil && mayBeOfForm(entry) {
		return ErrMayResubmit
	}
	return err
}

// mayBeOfForm also holds for an entry that has been reloaded, which no longer says how it first came.
func mayBeOfForm(entry *page.NavigationEntry) bool {
	return entry != nil && (entry.TransitionType == page.TransitionTypeFormSubmit || entry.TransitionType == page.TransitionTypeReload)
}

func (p *Page) reload(ctx context.Context, deadline time.Time) error {
	return p.navigate(ctx, p.Loading().URL, deadline, func(ctx context.Context) (bool, error) {
		return true, p.Session().Call(ctx, page.CommandReload, page.ReloadParams{}, nil)
	})
}

// reloadUnlessPost is for a document whose request was not seen. Only the reload's own request tells its method, so that is intercepted.
func (p *Page) reloadUnlessPost(ctx context.Context, deadline time.Time) error {
	stopped, err := p.stopNextPost(ctx)
	if err != nil {
		return err
	}
	err = p.reload(ctx, deadline)
	if stopped.Load() {
		return ErrResubmits
	}
	return err
}

// canIntercept is false if the agent has its own interception, which must stay as it is, or a service worker may take the request unseen.
func (p *Page) canIntercept(ctx context.Context) bool {
	p.mu.Lock()
	taken := p.intercepting
	p.mu.Unlock()
	if taken {
		return false
	}
	top, err := p.Probe(ctx)
	if err != nil {
		return false
	}
	hasWorker, err := top.HasServiceWorker(ctx)
	return err == nil && !hasWorker
}

// stopNextPost aborts the top frame's next navigation unless that is a GET. It outlasts the call, since a beforeunload dialog can put the request off.
func (p *Page) stopNextPost(ctx context.Context) (stopped *atomic.Bool, err error) {
	root, before := p.Session(), p.Loading().Outcomes
	paused, unsubscribe := root.Subscribe(fetch.RequestPaused.Method)
	documents := fetch.EnableParams{Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}}
	if err := root.await(ctx, root.start(fetch.CommandEnable, documents), nil, &waiter{}); err != nil {
		unsubscribe()
		root.Post(fetch.CommandDisable, cdp.Empty{})
		return nil, err
	}
	stopped = &atomic.Bool{}
	go func() {
		defer unsubscribe()
		defer root.Post(fetch.CommandDisable, cdp.Empty{})
		for changed := p.changes(); p.Ended() == nil && p.Loading().Outcomes == before; changed = p.changes() {
			select {
			case body := <-paused:
				if ofTop := p.screenRequest(body, stopped); ofTop {
					return
				}
			case <-changed:
			}
		}
	}()
	return stopped, nil
}

// screenRequest answers an intercepted request, and reports whether it was the top frame's.
func (p *Page) screenRequest(event []byte, stopped *atomic.Bool) (ofTop bool) {
	var e struct {
		ID      fetch.RequestID `json:"requestId"`
		Frame   cdp.FrameID     `json:"frameId"`
		Request struct {
			Method string `json:"method"`
		} `json:"request"`
	}
	_ = wire.ParseJSON(event, &e) // the browser's own
	ofTop = e.Frame == p.Main().ID
	if ofTop && e.Request.Method != methodGet {
		stopped.Store(true)
		p.Session().Post(fetch.CommandFailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAborted})
	} else {
		p.Session().Post(fetch.CommandContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	}
	return ofTop
}
