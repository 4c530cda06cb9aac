package page

import (
	"context"
	"encoding/base64"

	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page/journal"
	"pi-browser/core/port"
)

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
