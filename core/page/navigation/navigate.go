// Package navigation takes a tab to an address, through its history, or through a reload that sends no form again.
package navigation

import (
	"context"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// To starts loading url, and returns once that has committed or come to nothing.
func To(ctx context.Context, p *page.Page, url string, deadline time.Time) error {
	url, stop := signingIn(p, url)
	defer stop()
	return run(ctx, p, url, deadline, func(ctx context.Context) (bool, error) {
		result, err := cdp.Call(ctx, p.Session(), cdppage.Navigate, cdppage.NavigateParams{URL: url})
		switch {
		case port.Refused(err) && err.Error() == "Not allowed" && strings.HasPrefix(url, "http"):
			return false, wire.Errorf(wire.NavigationFailed, "Cannot load %s: the browser keeps extensions out of that site. "+
				"It does so for its extension store, and for runtime_blocked_hosts in its ExtensionSettings policy, "+
				"which only its administrator can change. Tell the user.", quote.URL(url))
		case port.Refused(err):
			return false, wire.Errorf(wire.NavigationFailed, "Cannot load %s: %v.", quote.URL(url), err)
		case result.IsDownload:
			_, err = p.Await(ctx, page.Sooner(deadline, time.Second), func() bool { return p.Loading().Pending == "" })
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
func ForgetHistory(p *page.Page) {
	p.Session().Post(cdppage.CommandResetNavigationHistory, cdp.Empty{})
}

// Traverse goes to an entry of the tab's history.
func Traverse(ctx context.Context, p *page.Page, entry *cdppage.NavigationEntry, deadline time.Time) error {
	before := p.Loading()
	err := run(ctx, p, entry.URL, deadline, func(ctx context.Context) (bool, error) {
		return true, p.WhenActive(ctx, func() error {
			return p.Session().Call(ctx, cdppage.CommandNavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID}, nil)
		})
	})
	if err != nil && !wire.HasCode(err, wire.NavigationFailed) {
		return err
	}
	// A page from the back/forward cache commits only after the browser has said that loading has stopped.
	_, err = p.Await(ctx, page.Sooner(deadline, time.Second), func() bool {
		now := p.Loading()
		return now.Document != before.Document || now.URL == entry.URL
	})
	if after := p.Loading(); err == nil && after.Failure != "" {
		return after.Err()
	}
	return err
}

// run runs start, which reports whether a navigation is now under way, and waits for its outcome.
func run(ctx context.Context, p *page.Page, url string, deadline time.Time, start func(context.Context) (bool, error)) error {
	if p.Loading().Pending != "" {
		stopLoading(ctx, p)
	}
	noAnswer := wire.Errorf(wire.Timeout, "%s did not answer in time, so loading it was stopped. Try again with a larger timeoutMs.", quote.URL(url))
	bounded, cancel := context.WithDeadlineCause(ctx, deadline, noAnswer)
	defer cancel()
	p.UnmuteRequests()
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
		stopLoading(context.WithoutCancel(ctx), p) // or every later command would wait for it
	}
	if after := p.Loading(); err == nil && underWay && after.Failure != "" {
		return after.Err()
	}
	return err
}

func stopLoading(ctx context.Context, p *page.Page) {
	p.Session().Post(cdppage.CommandStopLoading, cdp.Empty{})
	_, _ = p.Await(ctx, time.Now().Add(time.Second), func() bool { return p.Loading().Pending == "" })
}

// signingIn returns an address without its user name and password, and answers the server's challenge with them until stop is called.
// A document whose address has them shows them to its scripts, and cannot fetch a relative address. The browser remembers them from the answer.
func signingIn(p *page.Page, address string) (bare string, stop func()) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return address, func() {}
	}
	var answered sync.Map // a second challenge for a request says that they are wrong
	enabled, stop := p.Intercept(&page.Interceptor{
		EnableParams: fetch.EnableParams{Patterns: documents, HandleAuthRequests: new(true)},
		OnPaused:     p.Continue,
		OnChallenge: func(c page.Challenge) {
			answer := fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault}
			if c.From.Source != fetch.AuthChallengeSourceProxy && isOriginOf(parsed, c.From.Origin) {
				if _, again := answered.LoadOrStore(c.ID, true); !again {
					answer.Response, answer.Username = fetch.AuthChallengeResponseResponseProvideCredentials, parsed.User.Username()
					answer.Password, _ = parsed.User.Password()
				}
			}
			p.Session().Post(fetch.CommandContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.ID, AuthChallengeResponse: &answer})
		},
	})
	if enabled == nil {
		return address, stop
	}
	without := *parsed
	without.User = nil
	return without.String(), stop
}

var documents = []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}

// isOriginOf keeps the password from any other origin that the address redirects to, apart from its own under HTTPS.
func isOriginOf(address *url.URL, origin string) bool {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	host := strings.TrimSuffix(address.Host, usualPort)
	return strings.EqualFold(origin, address.Scheme+"://"+host) || strings.EqualFold(origin, "https://"+host)
}
