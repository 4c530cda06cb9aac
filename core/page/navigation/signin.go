package navigation

import (
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page"
)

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
