package page

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/page/probe"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Stage is how far a document has loaded.
type Stage int

// The stages, in order. Unknown is that of a document that was there before the debugger.
const (
	Unknown Stage = iota
	Committed
	ContentLoaded
	Loaded
	NetworkIdle
)

// networkQuiet is how long no request may be open for the network to count as idle.
const networkQuiet = 500 * time.Millisecond

// Loading is the state of the top frame.
type Loading struct {
	Document string // identifies the document, from one attachment to the next too
	URL      string
	Stage    Stage
	MIME     string
	Method   string // that a reload would send, if that is known
	Status   int    // of the document's response, if that was seen
	Failure  string // why the browser shows its error page
	Pending  string // the address of a navigation that has not committed

	Outcomes     int // how many navigations have committed or come to nothing
	FrameCommits int // how many documents its frames have loaded
}

// IsOfForm reports whether the document is known to be the result of a form that a reload would send again.
func (l Loading) IsOfForm() bool { return l.Method != "" && l.Method != MethodGet }

// IsBeforeFirst reports whether the tab still has the empty document that it began with, whose address the debugger gives as ":" or not at all.
func (l Loading) IsBeforeFirst() bool { return l.URL == "" || l.URL == ":" }

// IsPDF reports whether the document is shown by the browser's PDF viewer.
func (l Loading) IsPDF() bool { return l.MIME == pdfType }

// Loading returns the state of the top frame.
func (p *Page) Loading() Loading { return locked(p, &p.loading) }

func (p *Page) isMain(id cdp.FrameID) bool { return p.main != nil && p.main.ID == id }

func (p *Page) onNavigationRequested(_ string, e page.EventFrameRequestedNavigation) {
	switch {
	case e.Disposition == page.ClientNavigationDispositionNewTab || e.Disposition == page.ClientNavigationDispositionNewWindow:
		p.onWindowOpen("", struct{}{})
	case e.Disposition == page.ClientNavigationDispositionCurrentTab && p.isMain(e.FrameID):
		p.loading.Pending, p.navigating = e.URL, false
		p.effects.Requested = e.URL
	}
}

func (p *Page) onNavigationStarted(_ string, e page.EventFrameStartedNavigating) {
	if p.isMain(e.FrameID) {
		p.loading.Pending, p.navigating = e.URL, true
	}
}

// NotePending records a navigation that began before the debugger came, unless events have told of anything since.
func (p *Page) NotePending(url string, since Loading) {
	p.update(func() {
		if p.loading == since && since.Stage != Loaded {
			p.loading.Pending, p.navigating = url, true
		}
	})
}

func (p *Page) onCommitted(e page.EventFrameNavigated) {
	l := &p.loading
	l.Document, l.URL, l.Stage, l.Pending = string(e.Frame.LoaderID), e.Frame.URL+e.Frame.URLFragment, Committed, ""
	l.MIME = e.Frame.MimeType
	l.Status, l.Failure = p.requests.OutcomeOf(e.Frame.LoaderID)
	l.Method = ""
	if request := p.requests.Find(string(e.Frame.LoaderID)); request != nil {
		l.Method = request.Method
	}
	if e.Frame.UnreachableURL == "" {
		l.Failure = ""
	} else {
		l.URL, l.Failure = e.Frame.UnreachableURL, cmp.Or(l.Failure, "the browser shows its error page")
	}
	if e.Type == page.NavigationTypeBackForwardCacheRestore {
		l.Stage = Loaded
	}
	l.Outcomes++
}

func (p *Page) onNavigatedWithinDocument(_ string, e page.EventNavigatedWithinDocument) {
	if !p.isMain(e.FrameID) {
		return
	}
	if p.loading.Method != MethodGet {
		p.loading.Method = "" // a history entry that a script has written is loaded with GET
	}
	// A page may rewrite its address while a real navigation is on its way.
	p.loading.URL = e.URL
	if p.loading.Pending == "" || p.loading.Pending == e.URL {
		p.loading.Pending = ""
		p.loading.Outcomes++
	}
}

// onStoppedLoading also ends a navigation that brought no document: a download, a 204, a refused beforeunload.
func (p *Page) onStoppedLoading(_ string, e page.EventFrameStoppedLoading) {
	if p.isMain(e.FrameID) {
		if p.loading.Pending != "" && p.navigating {
			p.abandonNavigation()
			p.effects.DownloadIn = p.loading.Document
		}
		p.loading.Stage = Loaded
	}
}

func (p *Page) abandonNavigation() {
	p.loading.Pending = ""
	p.loading.Outcomes++
}

func (p *Page) onContentLoaded(child string, _ struct{}) {
	if child == "" {
		p.loading.Stage = max(p.loading.Stage, ContentLoaded)
	}
}

func (p *Page) onLoaded(child string, _ struct{}) {
	if child == "" {
		p.loading.Stage = Loaded
	}
}

// StillLoading is the failure of a command that a navigation to url holds up.
func StillLoading(url string) error {
	return wire.Errorf(wire.Timeout, "The tab is still loading %s. Wait with browser_wait {\"loadState\": \"load\"}, or navigate elsewhere.", quote.URL(url))
}

// AwaitStage waits until no navigation is pending and the document has reached stage, and reports whether it has.
func (p *Page) AwaitStage(ctx context.Context, stage Stage, deadline time.Time) (bool, error) {
	if err := p.learnStage(ctx); err != nil {
		return false, err
	}
	// A navigation that the page asked for but the browser never started, such as to mailto:, has no event to end it.
	started, err := p.Await(ctx, Sooner(deadline, time.Second), func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.loading.Pending == "" || p.navigating
	})
	if err == nil && !started && time.Now().Before(deadline) {
		p.update(p.abandonNavigation)
	}
	reached, err := p.Await(ctx, deadline, func() bool {
		l := p.Loading()
		return l.Pending == "" && l.Stage >= min(stage, Loaded)
	})
	if !reached || stage < NetworkIdle {
		return reached, err
	}
	for {
		if idle, err := p.Await(ctx, deadline, p.networkIdle); !idle {
			return false, err
		}
		quietUntil, strays := time.Now().Add(networkQuiet), p.strayRequests()
		if busy, err := p.Await(ctx, quietUntil, func() bool { return !p.networkIdle() || p.strayRequests() > strays }); !busy {
			return err == nil, err
		} else if time.Now().After(deadline) {
			return false, nil
		}
	}
}

// Sooner returns the deadline, or the time after d if that comes first.
func Sooner(deadline time.Time, d time.Duration) time.Time {
	if soon := time.Now().Add(d); soon.Before(deadline) {
		return soon
	}
	return deadline
}

// AwaitUsable waits for a document's content, and then a little for its load event, which one slow image can hold up for long.
func (p *Page) AwaitUsable(ctx context.Context, deadline time.Time) (bool, error) {
	if reached, err := p.AwaitStage(ctx, ContentLoaded, deadline); !reached {
		return false, err
	}
	if loaded, err := p.AwaitStage(ctx, Loaded, Sooner(deadline, 3*time.Second)); loaded || err != nil {
		return loaded, err
	}
	return p.AwaitStage(ctx, ContentLoaded, deadline) // it may have redirected meanwhile
}

// learnStage asks a document that loaded before the debugger came how far it got.
func (p *Page) learnStage(ctx context.Context) error {
	if l := p.Loading(); l.Stage != Unknown || l.Pending != "" {
		return nil
	}
	viewport, err := p.Main().viewport(ctx)
	if errors.Is(err, probe.ErrGone) {
		return nil // the new document's events will tell
	}
	stage := map[string]Stage{"loading": Committed, "interactive": ContentLoaded, "complete": Loaded}[viewport.ReadyState]
	p.update(func() {
		if p.loading.Stage == Unknown {
			p.loading.Stage = stage
		}
	})
	return err
}

func (l Loading) asksForSignIn() bool { return l.Failure == "net::ERR_INVALID_AUTH_CREDENTIALS" }

// MethodGet is that of net/http. Importing that package would add much to core.wasm.
const MethodGet = "GET"

// NeedsResubmission reports whether the tab has gone back to the result of a form, and the browser had not kept that page.
func (l Loading) NeedsResubmission() bool { return l.Failure == "net::ERR_CACHE_MISS" }

// History returns the entries of the tab's history, and the index of the current one.
func (p *Page) History(ctx context.Context) ([]*page.NavigationEntry, int, error) {
	var history page.GetNavigationHistoryResult
	err := p.WhenActive(ctx, func() (err error) {
		history, err = cdp.Call(ctx, p.Session(), page.GetNavigationHistory, cdp.Empty{})
		return err
	})
	return history.Entries, int(history.CurrentIndex), err
}

// WhenActive sends a command again while the browser refuses it for being between two documents. No event says when that is over.
func (p *Page) WhenActive(ctx context.Context, send func() error) error {
	const pause, tries = 25 * time.Millisecond, 40
	for try := 1; ; try++ {
		err := send()
		if err == nil || try == tries || !strings.Contains(err.Error(), "Not attached to an active page") {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// HistoryEntry returns the entry that many steps from the current one, or nil if there is none.
func (p *Page) HistoryEntry(ctx context.Context, steps int) (*page.NavigationEntry, error) {
	entries, current, err := p.History(ctx)
	if index := current + steps; err == nil && index >= 0 && index < len(entries) {
		return entries[index], nil
	}
	return nil, err
}

// Err describes the failure that the browser's error page stands for.
func (l Loading) Err() error {
	switch {
	case isOfCertificate(l.Failure):
		return Warning{URL: l.URL, Failure: l.Failure}
	case l.asksForSignIn():
		return wire.Errorf(wire.NavigationFailed, "%s asks for a user name and password, in the browser's own prompt (HTTP %d). "+
			"browser_request_manual_handoff lets the user sign in. "+
			"If they gave you both, navigate to the address with user:password@ before its host.", quote.URL(l.URL), l.Status)
	case l.Status != 0:
		return wire.Errorf(wire.NavigationFailed, "%s answered HTTP %d with no page (%s).", quote.URL(l.URL), l.Status, l.Failure)
	}
	return wire.Errorf(wire.NavigationFailed, "Cannot load %s: %s.", quote.URL(l.URL), l.Failure)
}
