package page

import (
	"context"
	"encoding/base64"

	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page/inflight"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
)

func (p *Page) onRequest(child string, e inflight.Event) {
	if f := p.frames[e.Frame]; f != nil && e.Kind != "Document" {
		f.noteAddress(e.Request.URL, false)
	}
	p.requests.Began(child, e)
}

func (p *Page) onResponse(_ string, e inflight.Event) { p.requests.Answered(e) }

func (p *Page) onRequestOver(_ string, e inflight.Event) { p.requests.Ended(e) }

// strayRequests counts those that ended without having been seen to begin. While they keep ending, more may be open.
func (p *Page) strayRequests() int { return locked(p, &p.requests.Strays) }

func (p *Page) networkIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.meters {
		if m.unanswered > 0 || m.network.muted {
			return false
		}
	}
	return !p.requests.Busy()
}

// Unanswered returns the oldest request from before the running action that has had no answer yet.
func (p *Page) Unanswered() (inflight.Request, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests.Unanswered()
}

// LatestOpenXHR returns the page's latest XMLHttpRequest, if that has had no answer yet.
func (p *Page) LatestOpenXHR() (inflight.Request, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests.LatestOpenXHR()
}

// Work returns the state of the running action's requests.
func (p *Page) Work() inflight.Work {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.main == nil {
		return inflight.Work{}
	}
	return p.requests.Work(p.main.ID)
}

// RequestBody returns what a request sent, without the files of a form.
func (p *Page) RequestBody(ctx context.Context, r *journal.Request) ([]byte, error) {
	return p.body(ctx, r, network.CommandGetRequestPostData)
}

// ResponseBody returns what a request got. The browser keeps that until the document or the debugger goes, and has decoded any text to UTF-8.
func (p *Page) ResponseBody(ctx context.Context, r *journal.Request) ([]byte, error) {
	return p.body(ctx, r, network.CommandGetResponseBody)
}

func (p *Page) body(ctx context.Context, r *journal.Request, command string) ([]byte, error) {
	var got struct {
		Body     string `json:"body"`
		PostData string `json:"postData"`
		Base64   bool   `json:"base64Encoded"`
	}
	params := network.GetResponseBodyParams{RequestID: network.RequestID(r.BrowserID)}
	err := p.SessionOf(r.Child).Call(ctx, command, params, &got)
	// The document of a cross-site frame is asked for in one session, and arrives in another.
	if frame := p.frameLoadedBy(r.BrowserID); port.Refused(err) && frame != nil {
		err = frame.Session().Call(ctx, command, params, &got)
	}
	if err != nil || !got.Base64 {
		return []byte(got.Body + got.PostData), err
	}
	return base64.StdEncoding.DecodeString(got.Body + got.PostData)
}

func (p *Page) frameLoadedBy(request string) *Frame {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.frames {
		if string(f.loader) == request {
			return f
		}
	}
	return nil
}
