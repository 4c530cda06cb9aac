package page

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page/conditions"
	"pi-browser/core/port"
)

// Interceptor answers the events of the Fetch domain. Each runs on a goroutine of its own.
type Interceptor struct {
	fetch.EnableParams
	OnPaused    func(PausedRequest)
	OnChallenge func(Challenge) // needed only with HandleAuthRequests
}

// PausedRequest is a request, or its response, that waits for an Interceptor.
type PausedRequest struct {
	ID      fetch.RequestID      `json:"requestId"`
	Frame   cdp.FrameID          `json:"frameId"`
	Loader  cdp.LoaderID         `json:"networkId"`
	Headers []fetch.HeaderEntry  `json:"responseHeaders"`
	Request conditions.Request   `json:"request"`
	Type    network.ResourceType `json:"resourceType"`
	Status  int                  `json:"responseStatusCode"`
	Failure string               `json:"responseErrorReason"`

	child string // the session that has paused it
}

func (r PausedRequest) isResponse() bool { return r.Status != 0 || r.Failure != "" }

// wants reports whether the interceptor's patterns have paused a request, and not only those of the routes. It goes by type and stage.
func (i *Interceptor) wants(r PausedRequest) bool {
	return i != nil && r.child == "" && slices.ContainsFunc(i.Patterns, func(pattern *fetch.RequestPattern) bool {
		return cmp.Or(pattern.ResourceType, r.Type) == r.Type && (pattern.RequestStage == fetch.RequestStageResponse) == r.isResponse()
	})
}

// Challenge is a server's or a proxy's demand to sign in.
type Challenge struct {
	ID   fetch.RequestID     `json:"requestId"`
	From fetch.AuthChallenge `json:"authChallenge"`
}

// Intercept turns the Fetch domain on until stop is called; enabled waits until that holds. A session has only one set of patterns,
// so enabled is nil, and nothing is done, while another interceptor or a raw command has the domain. Routes share it, and get what is passed to Continue.
func (p *Page) Intercept(i *Interceptor) (enabled port.Await, stop func()) {
	p.mu.Lock()
	taken := p.interceptor != nil || p.rawFetch
	if !taken {
		p.interceptor = i
	}
	p.mu.Unlock()
	if taken {
		return nil, func() {}
	}
	root := p.Session()
	answer := root.updateFetch()
	enabled = func(ctx context.Context, result any) error { return root.await(ctx, answer, result, &waiter{}) }
	return enabled, func() {
		p.mu.Lock()
		ours := p.interceptor == i && p.ended == nil
		if ours {
			p.interceptor = nil
		}
		p.mu.Unlock()
		if ours {
			root.updateFetch()
		}
	}
}

// updateFetch has the session pause what the interceptor and the routes need now, and no more.
func (s Session) updateFetch() port.Await {
	p := s.page
	p.fetching.Lock()
	defer p.fetching.Unlock()
	var params fetch.EnableParams
	p.mu.Lock()
	if p.interceptor != nil && s.child == "" {
		params = p.interceptor.EnableParams
	}
	p.mu.Unlock()
	params.Patterns = slices.Concat(params.Patterns, p.Conditions().Patterns())
	if len(params.Patterns) == 0 {
		return s.start(fetch.CommandDisable, cdp.Empty{})
	}
	return s.start(fetch.CommandEnable, params)
}

// HasRawFetch reports whether a raw command has the Fetch domain.
func (p *Page) HasRawFetch() bool { return locked(p, &p.rawFetch) }

// noteRawFetch records that a command which is not Intercept's takes the Fetch domain, or lets it go.
func (s Session) noteRawFetch(method string) {
	if s.child == "" && (method == fetch.CommandEnable || method == fetch.CommandDisable) {
		s.page.update(func() { s.page.interceptor, s.page.rawFetch = nil, method == fetch.CommandEnable })
	}
}

func (p *Page) onRequestPaused(child string, r PausedRequest) {
	r.child, r.Request.Type = child, string(r.Type)
	switch {
	case p.interceptor.wants(r):
		go p.interceptor.OnPaused(r)
	case !p.rawFetch || child != "":
		go p.Continue(r)
	}
}

func (p *Page) onChallenge(child string, c Challenge) {
	if p.interceptor != nil && p.interceptor.OnChallenge != nil && child == "" {
		go p.interceptor.OnChallenge(c)
	} else if !p.rawFetch { // its interceptor has stopped, and routes keep the domain on
		usual := &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseDefault}
		go p.SessionOf(child).Post(fetch.CommandContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.ID, AuthChallengeResponse: usual})
	}
}
