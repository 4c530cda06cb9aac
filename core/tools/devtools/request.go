package devtools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/port"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const bodyBudget = 5000

var errUnread = errors.New("the page has not read it to its end")

// requestDetail is the value of a reply about one request.
type requestDetail struct {
	*journal.Request
	BrowserID       string                  `json:"cdpRequestId"`
	Timing          map[string]int          `json:"timingMs,omitempty"`
	RequestHeaders  journal.Headers         `json:"requestHeaders"`
	RequestBody     string                  `json:"requestBody,omitempty"`
	ResponseHeaders journal.Headers         `json:"responseHeaders"`
	ResponseBody    string                  `json:"responseBody,omitempty"`
	Messages        []journal.StreamMessage `json:"messages,omitempty"`
}

// showRequest tells all that is known of one request. With an obstacle, the page cannot be asked for its bodies.
func showRequest(ctx context.Context, p *call.PageCall, args networkArgs, obstacle error) error {
	requests, _ := p.Tab.Config.Journal.Network.Read(false)
	var r *journal.Request
	for _, candidate := range requests {
		if candidate.ID == args.RequestID || candidate.BrowserID == args.RequestID {
			r = candidate
		}
	}
	if r == nil {
		return wire.Errorf(wire.NotFound, "The tab's log has no request %s; it may have been cleared or dropped. "+
			"List them with browser_network.", quote.String(args.RequestID, 60))
	}
	if err := admitRequest(ctx, p, r); err != nil {
		return err
	}
	p.MaxChars, r.URL = 3*args.MaxChars, p.Hide(mask.Data, r.URL)
	detail := requestDetail{Request: r, BrowserID: r.BrowserID}
	p.Show(requestLine(r, quote.Line(r.URL)))
	detail.Timing = showTiming(p, r)
	detail.RequestHeaders = showHeaders(p, "Request", r.RequestHeaders)
	var err error
	sent := []byte(r.Body)
	if r.HasBody {
		if len(sent) == 0 {
			sent, err = fetchBody(ctx, p, r, obstacle, (*page.Page).RequestBody)
		}
		if detail.RequestBody, err = showBody(ctx, p, "Request", sent, err, args, "request.bin"); err != nil {
			return err
		}
	}
	detail.ResponseHeaders = showHeaders(p, "Response", r.ResponseHeaders)
	err = showResponse(ctx, p, &detail, args, obstacle)
	p.SetValue(detail)
	if args.Clear && err == nil {
		p.Tab.Config.Journal.Network.Read(true)
		p.Say("[Cleared]")
	}
	return err
}

// showResponse shows or saves what a request got: its messages, or else its body.
func showResponse(ctx context.Context, p *call.PageCall, detail *requestDetail, args networkArgs, obstacle error) error {
	r := detail.Request
	if messagesAreLogged(r) && args.Path == "" {
		detail.Messages = showMessages(p, r, args)
		return nil
	}
	received, err := fetchBody(ctx, p, r, cmp.Or(whyNoBody(r), obstacle), responseGetter(r))
	if len(received) == 0 && err == nil && r.State != "done" {
		err = errUnread
	}
	if r.IsEventStream() {
		r.Messages = journal.ParseEventStream(received)
	}
	switch {
	case args.Path != "" && err != nil:
		return wire.Errorf(wire.NotFound, "The response's body cannot be saved: %s.", strings.TrimSuffix(err.Error(), "."))
	case args.Path != "":
		return saveBody(ctx, p, "Response", received, call.Saving{Path: args.Path, Overwrite: args.Overwrite}, "")
	case len(r.Messages) > 0:
		detail.Messages = showMessages(p, r, args)
		return nil
	}
	detail.ResponseBody, err = showBody(ctx, p, "Response", received, err, args, "response"+extensionFor(r.MIMEType))
	return err
}

func whyNoBody(r *journal.Request) error {
	switch {
	case r.State == "redirected":
		return errors.New("the browser keeps none for a redirect")
	case r.Type == "websocket":
		return errors.New("a socket has only messages, which a path that ends in .har saves, without requestId")
	case r.Status == 0:
		return errors.New("no answer was seen")
	}
	return nil
}

type bodyGetter func(*page.Page, context.Context, *journal.Request) ([]byte, error)

func fetchBody(ctx context.Context, p *call.PageCall, r *journal.Request, obstacle error, get bodyGetter) ([]byte, error) {
	if obstacle != nil {
		return nil, obstacle
	}
	if r.Earlier {
		return nil, errors.New("the browser let go of it when the debugger left")
	}
	body, err := get(p.Page, ctx, r)
	switch {
	case port.Refused(err) && r.State == "open":
		err = errUnread
	case port.Refused(err):
		err = errors.New("the browser does not have it, as after a navigation or for a very large one")
	}
	return body, err
}

func showTiming(p *call.PageCall, r *journal.Request) map[string]int {
	t, phases := r.Timing, map[string]int{}
	var texts []string
	add := func(name string, from, to float64) {
		if from >= 0 && to > 0 {
			phases[name] = int(max(to-from, 0) + 0.5)
			texts = append(texts, fmt.Sprintf("%s %d", name, phases[name]))
		}
	}
	add("dns", t.DNSStart, t.DNSEnd)
	add("connect", t.ConnectStart, t.ConnectEnd)
	add("wait", t.SendEnd, t.HeadersEnd)
	add("total", 0, float64(r.DurationMs))
	if len(texts) > 1 {
		p.Say("Timing in ms: %s", strings.Join(texts, ", "))
	}
	return phases
}

func hideInHeaders(p *call.PageCall, headers journal.Headers) journal.Headers {
	shown := journal.Headers{}
	for name, value := range headers {
		if !strings.HasPrefix(name, ":") { // HTTP/2 repeats the method and the address in these
			shown[strings.ToLower(name)] = p.Hide(func(value string) string { return mask.Header(name, value) }, value)
		}
	}
	return shown
}

func showHeaders(p *call.PageCall, side string, headers journal.Headers) journal.Headers {
	shown, longest := hideInHeaders(p, headers), 500
	if p.Reveals {
		longest = 10_000
	}
	if len(shown) > 0 {
		p.Say("%s headers:", side)
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		for value := range strings.SplitSeq(shown[name], "\n") {
			p.Show("  " + quote.Line(name+": "+quote.Cut(value, longest)))
		}
	}
	return shown
}

var lineBreak = regexp.MustCompile(`\r\n|[\n\v\f\r\x{85}\x{2028}\x{2029}]`)

// showBody prints a body that is text, and returns what it printed. Any other is saved under name. Missing says why there is none.
func showBody(ctx context.Context, p *call.PageCall, side string, body []byte, missing error, args networkArgs, name string) (string, error) {
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case missing != nil:
		p.Say("No %s body: %s.", strings.ToLower(side), strings.TrimSuffix(missing.Error(), "."))
		return "", nil
	case len(body) == 0:
		p.Say("%s body: empty.", side)
		return "", nil
	case !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0:
		return "", saveBody(ctx, p, side, body, call.Saving{}, name)
	}
	// A body may be huge, so the mask is given only what may be shown, and enough beyond that to know a secret that the cut runs through.
	const lookahead = 2000
	budget := cmp.Or(args.MaxChars, bodyBudget)
	text := quote.Cut(p.Hide(mask.Data, quote.Cut(string(body), budget+lookahead)), budget)
	if length := utf8.RuneCount(body); length > budget {
		p.Say("%s body, cut from %d characters (raise maxChars%s):", side, length, wording.When(side == "Response", ", or give path"))
	} else {
		p.Say("%s body:", side)
	}
	p.Show("  " + quote.Defuse(lineBreak.ReplaceAllString(strings.TrimRight(text, "\r\n"), "\n  ")))
	return text, nil
}

func saveBody(ctx context.Context, p *call.PageCall, side string, body []byte, to call.Saving, name string) error {
	saved, err := p.SaveFile(ctx, to, name, body)
	if err == nil {
		p.Say("%s body: %s, saved in %s", side, wording.Count(len(body), "byte"), saved)
	}
	return err
}

// extensionFor knows the types that an agent can look at. The server chooses the type, so it gets no other say in the name.
func extensionFor(mimeType string) string {
	if _, subtype, _ := strings.Cut(mimeType, "/"); slices.Contains([]string{"png", "jpeg", "gif", "webp", "pdf", "zip"}, subtype) {
		return "." + subtype
	}
	return ".bin"
}
