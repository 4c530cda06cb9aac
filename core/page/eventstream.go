package page

import (
	"context"
	"strings"

	"pi-browser/core/page/journal"
	"pi-browser/core/port"
)

// StreamBody is ResponseBody for an event stream, which is always UTF-8, and may never end. It returns what has come so far.
func (p *Page) StreamBody(ctx context.Context, r *journal.Request) ([]byte, error) {
	var open struct {
		Data []byte `json:"bufferedData"`
	}
	err := p.SessionOf(r.Child).Call(ctx, "Network.streamResourceContent", struct {
		ID string `json:"requestId"`
	}{r.BrowserID}, &open)
	if !port.Refused(err) { // as it is once the stream has ended
		return open.Data, err
	}
	body, err := p.ResponseBody(ctx, r)
	if strings.Contains(strings.ToLower(r.ResponseHeaders.Get("content-type")), "charset=utf-8") {
		return body, err
	}
	return journal.RestoreUTF8(body), err
}
