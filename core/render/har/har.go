// Package har writes requests as an HTTP Archive 1.2, with the members that DevTools adds for sockets and event streams.
// It masks nothing: it writes what it is given.
package har

import (
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pi-browser/core/page/journal"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Exchange is a request with its bodies.
type Exchange struct {
	*journal.Request
	Sent, Received Body
}

// Body is the content of a request or a response.
type Body struct {
	Content []byte
	Size    int    // before it was masked or left out
	Missing string // why there is no content, if there should be some
}

// IsText reports whether content can stand in JSON as it is.
func IsText(content []byte) bool { return utf8.Valid(content) && !slices.Contains(content, 0) }

const unknownSize = -1

type entry struct {
	Started  string          `json:"startedDateTime"`
	Time     float64         `json:"time"`
	Request  request         `json:"request"`
	Response response        `json:"response"`
	Cache    struct{}        `json:"cache"`
	Timings  timings         `json:"timings"`
	Type     string          `json:"_resourceType"`
	Frames   []socketMessage `json:"_webSocketMessages,omitempty"`
	Events   []streamMessage `json:"_eventSourceMessages,omitempty"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// side is what a request and a response have alike.
type side struct {
	Version     string `json:"httpVersion"`
	Cookies     []pair `json:"cookies"`
	Headers     []pair `json:"headers"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

type request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	side
	Query []pair    `json:"queryString"`
	Body  *postData `json:"postData,omitzero"`
}

type postData struct {
	MIMEType string `json:"mimeType"`
	Text     string `json:"text"`
	Comment  string `json:"comment,omitempty"`
}

type response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	side
	Content     content `json:"content"`
	Redirect    string  `json:"redirectURL"`
	Transferred int     `json:"_transferSize"`
	Failure     string  `json:"_error,omitempty"`
}

type content struct {
	Size     int    `json:"size"`
	MIMEType string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
	Encoding string `json:"encoding,omitempty"`
	Comment  string `json:"comment,omitempty"`
}

// timings are in milliseconds. A phase that did not happen has -1.
type timings struct {
	Blocked float64 `json:"blocked"`
	DNS     float64 `json:"dns"`
	Connect float64 `json:"connect"`
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type socketMessage struct {
	Type    string  `json:"type"`
	Time    float64 `json:"time"`
	Opcode  int     `json:"opcode"`
	Data    string  `json:"data"`
	Comment string  `json:"comment,omitempty"`
}

type streamMessage struct {
	Time    float64 `json:"time"`
	Event   string  `json:"eventName"`
	EventID string  `json:"eventId"`
	Data    string  `json:"data"`
	Comment string  `json:"comment,omitempty"`
}

// Encode returns the file, with an entry on each line.
func Encode(exchanges []Exchange) []byte {
	file := []byte(`{"log":{"version":"1.2","creator":{"name":"pi-browser","version":"` + wire.Version + `"},"entries":[`)
	started := float64(time.Now().Unix())
	for i, x := range exchanges {
		if x.Started > 0 { // a socket that failed before its handshake has no time, and takes that of the entry before
			started = x.Started
		}
		file = append(append(file, wording.Either(i == 0, "\n", ",\n")...), wire.JSON(entryOf(x, started))...)
	}
	return append(file, "\n]}}\n"...)
}

func entryOf(x Exchange, started float64) entry {
	e := entry{
		Started: time.UnixMilli(int64(started * 1000)).UTC().Format("2006-01-02T15:04:05.000Z"),
		Request: requestOf(x), Response: responseOf(x), Timings: timingsOf(x.Request), Type: x.Type,
	}
	t := e.Timings
	e.Time = t.Blocked + max(t.DNS, 0) + max(t.Connect, 0) + t.Send + t.Wait + t.Receive
	for _, m := range x.Messages {
		at := started + float64(m.AtMs)/1000
		comment := wording.When(m.Cut || m.Data == "" && m.Bytes > 0, "The whole message has "+wording.Count(m.Bytes, "byte"))
		if x.Type != "websocket" {
			e.Events = append(e.Events, streamMessage{at, m.Event, m.EventID, m.Data, comment})
			continue
		}
		frame := socketMessage{wording.Either(m.Sent, "send", "receive"), at, 1, m.Data, comment}
		if m.Binary {
			frame.Opcode = 2
		}
		e.Frames = append(e.Frames, frame)
	}
	return e
}

func requestOf(x Exchange) request {
	r := request{Method: x.Method, URL: x.URL, side: side{x.Protocol, nil, headerPairs(x.RequestHeaders), unknownSize, x.Sent.Size}}
	for cookie := range strings.SplitSeq(x.RequestHeaders.Get("cookie"), ";") {
		r.Cookies = appendPair(r.Cookies, cookie)
	}
	_, query, _ := strings.Cut(x.URL, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		r.Query = appendPair(r.Query, parameter)
	}
	for i, p := range r.Query {
		r.Query[i] = pair{unescape(p.Name), unescape(p.Value)}
	}
	if x.HasBody {
		r.Body = &postData{x.RequestHeaders.Get("content-type"), string(x.Sent.Content), x.Sent.Missing}
	}
	return r
}

func responseOf(x Exchange) response {
	r := response{
		Status: x.Status, StatusText: x.StatusText, side: side{x.Protocol, nil, headerPairs(x.ResponseHeaders), unknownSize, unknownSize},
		Content:  content{Size: x.Received.Size, MIMEType: x.MIMEType, Text: string(x.Received.Content), Comment: x.Received.Missing},
		Redirect: x.ResponseHeaders.Get("location"), Transferred: x.Bytes, Failure: x.Failure,
	}
	if !IsText(x.Received.Content) {
		r.Content.Text, r.Content.Encoding = base64.StdEncoding.EncodeToString(x.Received.Content), "base64"
	}
	for line := range strings.SplitSeq(x.ResponseHeaders.Get("set-cookie"), "\n") {
		cookie, _, _ := strings.Cut(line, ";")
		r.Cookies = appendPair(r.Cookies, cookie)
	}
	return r
}

func headerPairs(headers journal.Headers) (pairs []pair) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") {
			pairs = append(pairs, pair{name, value})
		}
	}
	return pairs
}

// appendPair adds a text of the form name=value, unless it is empty.
func appendPair(pairs []pair, text string) []pair {
	name, value, _ := strings.Cut(strings.TrimSpace(text), "=")
	if name+value == "" {
		return pairs
	}
	return append(pairs, pair{name, value})
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

func timingsOf(r *journal.Request) timings {
	t, total := r.Timing, float64(r.DurationMs)
	if t.HeadersEnd <= 0 || r.Cached { // a cached response can have the timing of the request that fetched it
		return timings{DNS: -1, Connect: -1, Wait: total}
	}
	phase := func(from, to float64) float64 {
		if from < 0 {
			return -1
		}
		return max(to-from, 0)
	}
	phases := timings{DNS: phase(t.DNSStart, t.DNSEnd), Connect: phase(t.ConnectStart, t.ConnectEnd), Wait: max(t.HeadersEnd-t.SendEnd, 0)}
	phases.Blocked = max(r.QueuedMs()+t.SendEnd-max(phases.DNS, 0)-max(phases.Connect, 0), 0)
	phases.Receive = max(total-r.QueuedMs()-t.HeadersEnd, 0)
	return phases
}
