package navigation

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/wire"
)

var (
	// ErrResubmits refuses a reload that would send a form again.
	ErrResubmits = wire.Errorf(wire.Denied, "This page is the result of a form, and reloading would send that form again, so nothing was done. "+
		`browser_navigate loads an address without it. Pass "resubmit": true only if the form should be sent a second time.`)
	// errMayResubmit refuses a reload of which that cannot be found out.
	errMayResubmit = wire.Errorf(wire.Denied, "This page may be the result of a form, which reloading would send again, so nothing was done. "+
		`browser_navigate loads an address without it. Pass "resubmit": true only if sending it a second time does no harm.`)
)

// Reload loads the document again. The browser asks no debugger before it sends a form again, so without resubmit that is refused here.
func Reload(ctx context.Context, p *page.Page, deadline time.Time, resubmit bool) error {
	if resubmit {
		return sendReload(ctx, p, deadline)
	}
	err := RefuseIfMayResubmit(ctx, p)
	switch {
	case err == nil:
		return sendReload(ctx, p, deadline)
	case errors.Is(err, errMayResubmit):
		return reloadUnlessPost(ctx, p, deadline)
	}
	return err
}

// RefuseIfMayResubmit fails unless a reload is known to send no form.
func RefuseIfMayResubmit(ctx context.Context, p *page.Page) error {
	switch loading := p.Loading(); {
	case loading.IsOfForm():
		return ErrResubmits
	case loading.Method == page.MethodGet:
		return nil
	}
	entry, err := p.HistoryEntry(ctx, 0)
	if err == nil && mayBeOfForm(entry) {
		return errMayResubmit
	}
	return err
}

// mayBeOfForm also holds for an entry that has been reloaded, which no longer says how it first came.
func mayBeOfForm(entry *cdppage.NavigationEntry) bool {
	return entry != nil && (entry.TransitionType == cdppage.TransitionTypeFormSubmit || entry.TransitionType == cdppage.TransitionTypeReload)
}

func sendReload(ctx context.Context, p *page.Page, deadline time.Time) error {
	return run(ctx, p, p.Loading().URL, deadline, func(ctx context.Context) (bool, error) {
		return true, p.Session().Call(ctx, cdppage.CommandReload, cdppage.ReloadParams{}, nil)
	})
}

// reloadUnlessPost is for a document whose request was not seen. Only the reload's own request tells its method, so that is intercepted.
// It refuses if a service worker may take the request unseen, or the agent has its own interception, which must stay as it is.
func reloadUnlessPost(ctx context.Context, p *page.Page, deadline time.Time) error {
	top, err := p.Probe(ctx)
	if err != nil {
		return errMayResubmit
	}
	if hasWorker, err := top.HasServiceWorker(ctx); err != nil || hasWorker {
		return errMayResubmit
	}
	var stopped atomic.Bool
	before := p.Loading().Outcomes
	enabled, stop := p.Intercept(&page.Interceptor{EnableParams: fetch.EnableParams{Patterns: documents}, OnPaused: func(r page.PausedRequest) {
		if r.Frame != p.Main().ID || r.Request.Method == page.MethodGet {
			p.Continue(r)
			return
		}
		stopped.Store(true)
		p.Session().Post(fetch.CommandFailRequest, fetch.FailRequestParams{RequestID: r.ID, ErrorReason: network.ErrorReasonAborted})
	}})
	if enabled == nil {
		return errMayResubmit
	}
	if err := enabled(ctx, nil); err != nil {
		stop()
		return err
	}
	// The interception can outlast the call, since a beforeunload dialog puts the request off.
	over := func() bool { return p.Ended() != nil || p.Loading().Outcomes != before }
	go func() {
		defer stop()
		_ = p.AwaitThroughDialogs(context.Background(), over) // only a context can fail it
	}()
	err = sendReload(ctx, p, deadline)
	if over() {
		stop() // now, so that the next call finds the domain free
	}
	if stopped.Load() {
		return ErrResubmits
	}
	return err
}
