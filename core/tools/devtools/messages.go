package devtools

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/journal"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

const messageBudget = 500

// admitRequest applies the rules to the address of a request whose content is about to be given.
func admitRequest(ctx context.Context, p *call.PageCall, r *journal.Request) error {
	if r.URL == "" && p.Gate != nil && p.Gate.Rules.HasSiteRules() {
		return wire.Errorf(wire.Denied, "That connection is older than the log, so the rules cannot tell its site. browser_reload records it from its start.")
	}
	if err := p.Gate.AdmitAddress(r.URL); err != nil {
		return err
	}
	return p.AdmitFileURL(ctx, r.URL, r.URL == p.Tab.RequestedFile)
}

// responseGetter returns the way to a response's body.
func responseGetter(r *journal.Request) bodyGetter {
	if r.IsEventStream() {
		return (*page.Page).StreamBody
	}
	return (*page.Page).ResponseBody
}

// messagesAreLogged reports whether the journal has the request's messages, so that no body is needed for them.
func messagesAreLogged(r *journal.Request) bool {
	return r.Type == "websocket" || r.Type == "eventsource" && (r.Status < 300 || len(r.Messages) > 0)
}

// showMessages prints the latest messages of a socket or a stream, and returns them as it printed them.
func showMessages(p *call.PageCall, r *journal.Request, args networkArgs) (shown []journal.StreamMessage) {
	p.Say("%s%s", wording.Count(len(r.Messages), "message"), wording.Either(len(r.Messages) > 0, ":", "."))
	if messagesAreLogged(r) {
		sayLostMessages(p, r.Earlier)
	}
	var lines []string
	room, anyCut := max(listingBudget, args.MaxChars), false
	for _, m := range slices.Backward(r.Messages) {
		if len(lines) == cmp.Or(args.Limit, listedEntries) || args.Limit == 0 && room < 0 {
			p.Say("[%s left out; raise limit]", wording.Count(len(r.Messages)-len(lines), "earlier message"))
			break
		}
		whole := hideInMessage(p, m)
		m = whole
		m.Data = quote.Cut(whole.Data, cmp.Or(args.MaxChars, messageBudget))
		m.Cut, anyCut = m.Cut || m.Data != whole.Data, anyCut || m.Data != whole.Data
		lines, shown = append(lines, messageLine(m)), append(shown, m)
		room -= len(lines[len(lines)-1])
	}
	for _, line := range slices.Backward(lines) {
		p.Show(line)
	}
	if anyCut {
		p.Say("[Raise maxChars for more of each]")
	}
	slices.Reverse(shown)
	return shown
}

func sayLostMessages(p *call.PageCall, interrupted bool) {
	log := &p.Tab.Config.Journal.Network
	if dropped := log.DroppedMessages(); dropped > 0 {
		p.Say("[The log has dropped %s of the tab's sockets and streams, for lack of room]", wording.Count(dropped, "message"))
	}
	if interrupted || log.Incomplete() {
		p.Say("[Recording was interrupted, so messages may be missing]")
	}
}

// hideInMessage masks a message. No mask can tell what bytes mean, so those of a binary one are given only with the secrets.
func hideInMessage(p *call.PageCall, m journal.StreamMessage) journal.StreamMessage {
	m.Event, m.EventID = p.Hide(mask.Data, m.Event), p.Hide(mask.Data, m.EventID)
	switch {
	case !m.Binary:
		m.Data = p.Hide(mask.Data, m.Data)
	case p.Reveals:
		m.Data = hideNamedInBase64(p, m.Data)
	default:
		m.Data, p.HidSecret = "", true
	}
	return m
}

func messageLine(m journal.StreamMessage) string {
	notes := []string{wording.Either(m.Sent, "sent", "received") + wording.When(m.AtMs > 0, fmt.Sprintf(" at %d ms", m.AtMs))}
	if m.Event != "" && m.Event != "message" {
		notes = append(notes, "event "+quote.String(m.Event, 60))
	}
	if m.EventID != "" {
		notes = append(notes, "id "+quote.String(m.EventID, 60))
	}
	if m.Binary {
		notes = append(notes, "binary")
	}
	if m.Binary || m.Cut || m.Bytes == 0 {
		notes = append(notes, wording.Count(m.Bytes, "byte"))
	}
	text := quote.Defuse(lineBreak.ReplaceAllString(m.Data, "\n    "))
	if m.Binary {
		text = wording.Either(m.Data == "", mask.Masked, "base64 "+text)
	}
	return "  " + strings.Join(notes, ", ") + ": " + text
}

// hideNamedInBase64 hides the named secrets, which no call may reveal.
func hideNamedInBase64(p *call.PageCall, encoded string) string {
	content, _ := base64.StdEncoding.DecodeString(encoded) // the browser wrote it
	return base64.StdEncoding.EncodeToString([]byte(p.Named.Hide(string(content))))
}
