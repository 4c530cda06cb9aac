package page

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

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
	ID      fetch.RequestID     `json:"requestId"`
	Frame   cdp.FrameID         `json:"frameId"`
	Loader  cdp.LoaderID        `json:"networkId"`
	Headers []fetch.HeaderEntry `json:"responseHeaders"`
	Request struct {
		Method string `json:"method"`
	} `json:"request"`
}

// Challenge is a server's or a proxy's demand to sign in.
type Challenge struct {
	ID   fetch.RequestID     `json:"requestId"`
	From fetch.AuthChallenge `json:"authChallenge"`
}

// Intercept turns the Fetch domain on until stop is called; enabled waits until that holds. A session has only one set of patterns,
// so enabled is nil, and nothing is done, while another interceptor or a raw command has the domain.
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
	answer := root.start(fetch.CommandEnable, i.EnableParams)
	enabled = func(ctx context.Context, result any) error { return root.await(ctx, answer, result, &waiter{}) }
	return enabled, func() {
		p.mu.Lock()
		ours := p.interceptor == i && p.ended == nil
		if ours {
			p.interceptor = nil
		}
		p.mu.Unlock()
		if ours {
			root.start(fetch.CommandDisable, cdp.Empty{})
		}
	}
}

// Continue lets a paused request go on.
func (p *Page) Continue(r PausedRequest) {
	p.Session().Post(fetch.CommandContinueRequest, fetch.ContinueRequestParams{RequestID: r.ID})
}

// noteRawFetch records that a command which is not Intercept's takes the Fetch domain, or lets it go.
func (s Session) noteRawFetch(method string) {
	if s.child == "" && (method == fetch.CommandEnable || method == fetch.CommandDisable) {
		s.page.update(func() { s.page.interceptor, s.page.rawFetch = nil, method == fetch.CommandEnable })
	}
}

func (p *Page) onRequestPaused(child string, r PausedRequest) {
	if p.interceptor != nil && child == "" {
		go p.interceptor.OnPaused(r)
	}
}

func (p *Page) onChallenge(child string, c Challenge) {
	if p.interceptor != nil && p.interceptor.OnChallenge != nil && child == "" {
		go p.interceptor.OnChallenge(c)
	}
}
