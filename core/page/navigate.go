package page

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Navigate starts loading url, and returns once that has committed or come to nothing.
func (p *Page) Navigate(ctx context.Context, url string, deadline time.Time) error {
	url, stop := p.signingIn(url)
	defer stop()
	return p.navigate(ctx, url, deadline, func(ctx context.Context) (bool, error) {
		result, err := cdp.Call(ctx, p.Session(), page.Navigate, page.NavigateParams{URL: url})
		switch {
		case port.Refused(err):
			return false, wire.Errorf(wire.NavigationFailed, "Cannot load %s: %v.", quote.URL(url), err)
		case result.IsDownload:
			_, err = p.Await(ctx, earlier(deadline, time.Second), func() bool { return p.Loading().Pending == "" })
			return false, err
		case result.ErrorText == "net::ERR_ABORTED" && IsData(url):
			return false, wire.Errorf(wire.Unsupported, "The browser lets an extension load a data URL only in a new tab. Use browser_new_tab.")
		case result.ErrorText == "net::ERR_ABORTED":
			return false, wire.Errorf(wire.NavigationFailed, "Loading %s was aborted (net::ERR_ABORTED): the server sent no page, "+
				"or another navigation took over.", quote.URL(url))
		}
		return true, err
	})
}

// IsData reports whether url is a data URL.
func IsData(url string) bool { return strings.EqualFold(url[:min(len(url), len("data:"))], "data:") }

// ForgetHistory makes the present page the first of the tab's history.
func (p *Page) ForgetHistory() { p.Session().Post(page.CommandResetNavigationHistory, cdp.Empty{}) }

// History returns the entries of the tab's history, and the index of the current one.
func (p *Page) History(ctx context.Context) ([]*page.NavigationEntry, int, error) {
	history, err := cdp.Call(ctx, p.Session(), page.GetNavigationHistory, cdp.Empty{})
	return history.Entries, int(history.CurrentIndex), err
}

// HistoryEntry returns the entry that many steps from the current one, or nil if there is none.
func (p *Page) HistoryEntry(ctx context.Context, steps int) (*page.NavigationEntry, error) {
	entries, current, err := p.History(ctx)
	if index := current + steps; err == nil && index >= 0 && index < len(entries) {
		return entries[index], nil
	}
	return nil, err
}

// Traverse goes to an entry of the tab's history.
func (p *Page) Traverse(ctx context.Context, entry *page.NavigationEntry, deadline time.Time) error {
	before := p.Loading()
	err := p.navigate(ctx, entry.URL, deadline, func(ctx context.Context) (bool, error) {
		return true, p.Session().Call(ctx, page.CommandNavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID}, nil)
	})
	if err != nil && !wire.HasCode(err, wire.NavigationFailed) {
		return err
	}
	// A page from the back/forward cache commits only after the browser has said that loading has stopped.
	_, err = p.Await(ctx, earlier(deadline, time.Second), func() bool {
		now := p.Loading()
		return now.Document != before.Document || now.URL == entry.URL
	})
	if after := p.Loading(); err == nil && after.Failure != "" {
		return after.Err()
	}
	return err
}

// navigate runs start, which reports whether a navigation is now under way, and waits for its outcome.
func (p *Page) navigate(ctx context.Context, url string, deadline time.Time, start func(context.Context) (bool, error)) error {
	if p.Loading().Pending != "" {
		p.stopLoading(ctx)
	}
	noAnswer := wire.Errorf(wire.Timeout, "%s did not answer in time, so loading it was stopped. Try again with a larger timeoutMs.", quote.URL(url))
	bounded, cancel := context.WithDeadlineCause(ctx, deadline, noAnswer)
	defer cancel()
	p.unmuteRequests()
	before := p.Loading()
	underWay, err := start(bounded)
	if underWay && err == nil {
		_, err = p.Await(bounded, deadline.Add(time.Second), func() bool {
			now := p.Loading()
			// An entry of the history may belong to a frame.
			return now.Pending == "" && (now.Outcomes > before.Outcomes || now.FrameCommits > before.FrameCommits && now.URL == url)
		})
	}
	if err != nil && bounded.Err() != nil {
		p.stopLoading(context.WithoutCancel(ctx)) // or every later command would wait for it
	}
	if after := p.Loading(); err == nil && underWay && after.Failure != "" {
		return after.Err()
	}
	return err
}

func (p *Page) stopLoading(ctx context.Context) {
	p.Session().Post(page.CommandStopLoading, cdp.Empty{})
	_, _ = p.Await(ctx, time.Now().Add(time.Second), func() bool { return p.Loading().Pending == "" })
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
