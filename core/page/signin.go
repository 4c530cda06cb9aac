package page

import (
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// A document whose address has a user name and password shows them to its scripts, and cannot fetch a relative address.
// So they are taken out of it, and given in answer to the server's challenge. The browser remembers them from there.

// signIn is what an address had to sign in with.
type signIn struct {
	origin   *url.URL
	answered map[fetch.RequestID]bool
}

func (l Loading) asksForSignIn() bool { return l.Failure == "net::ERR_INVALID_AUTH_CREDENTIALS" }

// signingIn returns an address without its user name and password, and answers challenges with them until stop is called.
func (p *Page) signingIn(address string) (bare string, stop func()) {
	parsed, err := url.Parse(address)
	p.mu.Lock()
	taken := p.fetchTaken
	p.mu.Unlock()
	if err != nil || parsed.User == nil || taken {
		return address, func() {}
	}
	p.update(func() { p.signIn = &signIn{parsed, map[fetch.RequestID]bool{}} })
	documents := []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	p.Session().Post(fetch.CommandEnable, fetch.EnableParams{Patterns: documents, HandleAuthRequests: new(true)})
	without := *parsed
	without.User = nil
	return without.String(), func() {
		p.Session().Post(fetch.CommandDisable, cdp.Empty{})
		p.update(func() { p.signIn = nil })
	}
}

type challenge struct {
	ID   fetch.RequestID     `json:"requestId"`
	From fetch.AuthChallenge `json:"authChallenge"`
}

func (p *Page) onChallenge(child string, c challenge) {
	s := p.signIn
	if s == nil || child != "" {
		return
	}
	answer := fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault}
	if c.From.Source != fetch.AuthChallengeSourceProxy && s.isFor(c.From.Origin) && !s.answered[c.ID] {
		s.answered[c.ID] = true // a second challenge says that they are wrong
		answer.Response, answer.Username = fetch.AuthChallengeResponseResponseProvideCredentials, s.origin.User.Username()
		answer.Password, _ = s.origin.User.Password()
	}
	go p.Session().Post(fetch.CommandContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.ID, AuthChallengeResponse: &answer})
}

// isFor keeps the password from any other origin that the address redirects to, apart from its own under HTTPS.
func (s *signIn) isFor(origin string) bool {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[s.origin.Scheme]
	host := strings.TrimSuffix(s.origin.Host, usualPort)
	return strings.EqualFold(origin, s.origin.Scheme+"://"+host) || strings.EqualFold(origin, "https://"+host)
}
