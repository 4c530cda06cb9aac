package devtools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/render/har"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/wording"
)

const (
	maxHARBody   = 2 << 20
	maxHARBodies = 16 << 20
)

var (
	errBodyTooLarge = errors.New("it is too large for the archive")
	errBinaryBody   = errors.New("it is binary, and so cannot be masked")
	errBinaryUpload = errors.New("it is binary, which the format cannot hold")
)

func (args networkArgs) savesHAR() bool {
	return args.RequestID == "" && strings.HasSuffix(strings.ToLower(args.Path), ".har")
}

// archiver gathers the bodies for one HAR.
type archiver struct {
	p        *call.PageCall
	obstacle error
	room     int
	reasons  []string // why bodies were left out
	missing  int
}

// saveHAR saves the requests that match the filters. The log is cleared only once they are in the file.
func saveHAR(ctx context.Context, p *call.PageCall, args networkArgs, obstacle error, began bool) error {
	log := &p.Tab.Config.Journal.Network
	all, dropped := log.Read(false)
	if began {
		sayUnrecorded(p, all)
	}
	sayDropped(p.Call, loss{dropped, log.Incomplete()}, "request")
	exchanges := admitToHAR(ctx, p, args, all)
	a := archiver{p: p, obstacle: obstacle, room: maxHARBodies}
	a.fill(ctx, exchanges)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	saved, err := p.SaveFile(ctx, call.Saving{Path: args.Path, Overwrite: args.Overwrite}, "", har.Encode(exchanges))
	if err != nil {
		return err
	}
	p.Say("Saved %s, %s, in %s", wording.Count(len(exchanges), "request"), wording.Either(p.Reveals, "with their secrets", "masked"), saved)
	if a.missing > 0 {
		p.Say("[Bodies left out: %d. Why: %s]", a.missing, strings.Join(a.reasons, "; "))
	}
	if slices.ContainsFunc(all, func(r *journal.Request) bool { return r.Earlier }) {
		p.Say("[Recording was interrupted, so requests may be missing]")
	}
	if slices.ContainsFunc(exchanges, func(x har.Exchange) bool { return messagesAreLogged(x.Request) }) {
		sayLostMessages(p, false)
	}
	p.SetValue(saved)
	if args.Clear {
		log.Read(true)
		p.Say("[Cleared]")
	}
	return nil
}

func admitToHAR(ctx context.Context, p *call.PageCall, args networkArgs, all []*journal.Request) (exchanges []har.Exchange) {
	matches, older, withheld := args.matcher(), 0, 0
	for _, r := range all {
		switch {
		case !matches(r):
		case r.URL == "":
			older++
		case admitRequest(ctx, p, r) != nil:
			withheld++
		default:
			exchanges = append(exchanges, har.Exchange{Request: r})
		}
	}
	if older > 0 {
		p.Say("[%s older than the log left out]", wording.Count(older, "connection"))
	}
	if withheld > 0 {
		p.Say("[%s left out, which the rules keep back]", wording.Count(withheld, "request"))
	}
	if earlier := len(exchanges) - args.Limit; args.Limit > 0 && earlier > 0 {
		p.Say("[%s left out; raise limit]", wording.Count(earlier, "earlier request"))
		return exchanges[earlier:]
	}
	return exchanges
}

// fill gets the bodies, and masks all. Static files get the room that the rest leave.
func (a *archiver) fill(ctx context.Context, exchanges []har.Exchange) {
	for _, static := range []bool{false, true} {
		for i, x := range exchanges {
			if slices.Contains(staticTypes, x.Type) == static {
				exchanges[i].Sent, exchanges[i].Received = a.sent(ctx, x.Request), a.received(ctx, x.Request)
				hideInRequest(a.p, x.Request)
			}
		}
	}
}

func (a *archiver) sent(ctx context.Context, r *journal.Request) har.Body {
	content := []byte(r.Body)
	var err error
	if r.HasBody && len(content) == 0 {
		content, err = fetchBody(ctx, a.p, r, a.obstacle, (*page.Page).RequestBody)
	}
	if !har.IsText(content) {
		err = errBinaryUpload
	}
	return a.keep(content, err)
}

func (a *archiver) received(ctx context.Context, r *journal.Request) har.Body {
	switch {
	case whyNoBody(r) != nil || messagesAreLogged(r) || r.Method == "HEAD" || r.Type == "preflight" || r.Status == 204:
		return har.Body{}
	case r.Bytes > min(maxHARBody, a.room):
		return a.keep(nil, errBodyTooLarge)
	}
	content, err := fetchBody(ctx, a.p, r, a.obstacle, responseGetter(r))
	if len(content) == 0 && err == nil && r.State != "done" {
		err = errUnread
	}
	return a.keep(content, err)
}

// keep masks a body, or notes why it is left out.
func (a *archiver) keep(content []byte, missing error) har.Body {
	isText := har.IsText(content)
	if len(content) > min(maxHARBody, a.room) {
		missing = errBodyTooLarge
	} else if !isText && !a.p.Reveals {
		missing = cmp.Or(missing, errBinaryBody)
	}
	if missing != nil {
		reason := strings.TrimSuffix(missing.Error(), ".")
		a.missing++
		if !slices.Contains(a.reasons, reason) {
			a.reasons = append(a.reasons, reason)
		}
		return har.Body{Size: len(content), Missing: "Left out: " + reason}
	}
	a.room -= len(content)
	if !isText {
		return har.Body{Size: len(content), Content: []byte(a.p.Named.Hide(string(content)))}
	}
	return har.Body{Size: len(content), Content: []byte(a.p.Hide(mask.Data, string(content)))}
}

func hideInRequest(p *call.PageCall, r *journal.Request) {
	r.URL, r.Failure, r.StatusText = p.Hide(mask.Data, r.URL), p.Hide(mask.Data, r.Failure), p.Hide(mask.Data, r.StatusText)
	r.RequestHeaders, r.ResponseHeaders = hideInHeaders(p, r.RequestHeaders), hideInHeaders(p, r.ResponseHeaders)
	for i, m := range r.Messages {
		r.Messages[i] = hideInMessage(p, m)
	}
}
