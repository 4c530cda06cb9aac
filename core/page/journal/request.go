package journal

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"pi-browser/core/wire"
)

// Request is a request and what came of it.
type Request struct {
	ID      string `json:"requestId"`
	Method  string `json:"method"`
	URL     string `json:"url"`
	Type    string `json:"type"`
	Status  int    `json:"status,omitzero"`
	Failure string `json:"failure,omitempty"`
	// State is open, done, failed, redirected, or unknown for one whose end could not be seen.
	State      string `json:"state"`
	MIMEType   string `json:"mimeType,omitempty"`
	Cached     bool   `json:"cached,omitzero"`
	Routed     string `json:"routed,omitempty"` // what a route did to it: mocked, aborted or delayed
	Bytes      int    `json:"bytes,omitzero"`   // as sent over the network
	DurationMs int    `json:"durationMs"`       // until its end or, for lack of one, its answer

	Detail `json:"-"`
}

// Detail is what a listing leaves out of a request.
type Detail struct {
	BrowserID       string // CDP's name for it, which the hops of a redirect share
	Child           string // the session that last told of it
	RequestHeaders  Headers
	ResponseHeaders Headers
	HasBody         bool
	Body            string // the request's own, if it is short
	Timing          Timing
	Started         float64 // in Unix seconds, or 0
	Protocol        string
	StatusText      string
	Messages        []StreamMessage
	Attachment      int  // differs between two requests if the debugger was away between them
	Earlier         bool // the debugger has been away since

	began  float64
	frame  string
	loader string
	noRaw  bool // it never went on the wire
}

// Headers are by name. Those that share one are on lines of their own.
type Headers map[string]string

// Get returns the value of a header, whatever the case of its name.
func (h Headers) Get(name string) string {
	for given, value := range h {
		if strings.EqualFold(given, name) {
			return value
		}
	}
	return ""
}

// Timing says when each phase began and ended, in milliseconds into the request, or -1.
type Timing struct {
	Base         float64 `json:"requestTime"` // when the network took the request, in the seconds of events
	DNSStart     float64 `json:"dnsStart"`
	DNSEnd       float64 `json:"dnsEnd"`
	ConnectStart float64 `json:"connectStart"`
	ConnectEnd   float64 `json:"connectEnd"`
	SendEnd      float64 `json:"sendEnd"`
	HeadersEnd   float64 `json:"receiveHeadersEnd"`
}

type response struct {
	URL        string  `json:"url"`
	Status     int     `json:"status"`
	Headers    Headers `json:"headers"`
	MIMEType   string  `json:"mimeType"`
	Cached     bool    `json:"fromDiskCache"`
	Timing     Timing  `json:"timing"`
	Protocol   string  `json:"protocol"`
	StatusText string  `json:"statusText"`
}

// event has the members that are used of any event in steps.
type event struct {
	ID      string  `json:"requestId"`
	Loader  string  `json:"loaderId"`
	Type    string  `json:"type"`
	URL     string  `json:"url"`
	Time    float64 `json:"timestamp"`
	Wall    float64 `json:"wallTime"`
	Request struct {
		Method  string  `json:"method"`
		URL     string  `json:"url"`
		Headers Headers `json:"headers"`
		HasBody bool    `json:"hasPostData"`
		// The deprecated postData has the same as text, which spoils a binary body.
		Parts []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Response       response  `json:"response"`
	Redirect       *response `json:"redirectResponse,omitzero"`
	HasRaw         bool      `json:"hasExtraInfo"`
	RedirectHasRaw bool      `json:"redirectHasExtraInfo"`
	RawHeaders     Headers   `json:"headers"`
	RawStatus      int       `json:"statusCode"`
	Bytes          float64   `json:"encodedDataLength"`
	Failure        string    `json:"errorText"`
	SocketFailure  string    `json:"errorMessage"`
	Blocked        string    `json:"blockedReason"`
	CORS           struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
	Frame struct {
		Parent string `json:"parentId"`
		Loader string `json:"loaderId"`
	} `json:"frame"`
	FrameID string `json:"frameId"`
	Target  struct {
		ID string `json:"targetId"`
	} `json:"targetInfo"`

	stored storedEvent
}

const (
	requestBegun = "Network.requestWillBeSent"
	socketBegun  = "Network.webSocketCreated"
)

// assembly puts requests together from their events.
type assembly struct {
	all    []*Request
	latest map[string]*Request
	// The headers as they were on the wire, cookies included. They come by another path, early or late, one for each hop.
	sent, received map[string][]event
	attachment     int
	routed         map[[2]string]string // by id and URL
}

var steps = map[string]func(*assembly, event){
	routed:                    (*assembly).noteRouted,
	resumed:                   (*assembly).resume,
	"Page.frameNavigated":     (*assembly).leaveDocument,
	"Target.attachedToTarget": (*assembly).leaveProcess,
	requestBegun:              (*assembly).begin,
	socketBegun: func(a *assembly, e event) {
		e.Request.Method, e.Request.URL, e.Type = "GET", e.URL, "WebSocket"
		a.begin(e)
	},
	"Network.requestWillBeSentExtraInfo": func(a *assembly, e event) { a.sent[e.ID] = append(a.sent[e.ID], e) },
	"Network.responseReceivedExtraInfo":  func(a *assembly, e event) { a.received[e.ID] = append(a.received[e.ID], e) },
	"Network.requestServedFromCache":     about(func(r *Request, _ event) { r.Cached = true }),
	"Network.responseReceived":           about(func(r *Request, e event) { r.answer(e.Response, e.HasRaw) }),
	"Network.loadingFinished":            about(func(r *Request, e event) { r.State, r.Bytes = "done", int(e.Bytes) }),
	"Network.loadingFailed":              about((*Request).fail),

	"Network.webSocketWillSendHandshakeRequest":  about(func(r *Request, e event) { r.RequestHeaders, r.began, r.Started = e.Request.Headers, e.Time, e.Wall }),
	"Network.webSocketHandshakeResponseReceived": about(func(r *Request, e event) { r.answer(e.Response, false) }),
	"Network.webSocketFrameError":                about((*Request).fail),
	"Network.webSocketClosed": about(func(r *Request, _ event) {
		switch {
		case r.Failure != "":
		case r.Status == 0: // the browser does not always give the reason
			r.State, r.Failure = "failed", "closed before it was established"
		default:
			r.State = "done"
		}
	}),
}

// about makes a step for a request that has begun. The events of one that was dropped or cleared are passed over.
func about(take func(*Request, event)) func(*assembly, event) {
	return func(a *assembly, e event) {
		if r := a.latest[e.ID]; r != nil {
			take(r, e)
			r.Child = e.stored.child
			r.extendTo(e.Time)
		}
	}
}

func assemble(events []storedEvent) []*Request {
	a := assembly{latest: map[string]*Request{}, sent: map[string][]event{}, received: map[string][]event{}}
	for _, stored := range events {
		if e := (event{stored: stored}); wire.ParseJSON(stored.body, &e) == nil {
			steps[stored.method](&a, e)
		}
	}
	for _, r := range a.all {
		r.Routed = a.routed[[2]string{r.BrowserID, r.URL}]
		if sent := a.sent[r.BrowserID]; len(sent) > 0 && !r.noRaw {
			r.RequestHeaders, a.sent[r.BrowserID] = sent[0].RawHeaders, sent[1:]
		}
		if received := a.received[r.BrowserID]; len(received) > 0 && !r.noRaw {
			r.ResponseHeaders, r.Status, a.received[r.BrowserID] = received[0].RawHeaders, cmp.Or(received[0].RawStatus, r.Status), received[1:]
		}
	}
	return a.all
}

func (a *assembly) begin(e event) {
	if hop := a.latest[e.ID]; hop != nil && e.Redirect != nil {
		hop.answer(*e.Redirect, e.RedirectHasRaw)
		hop.State = "redirected"
		hop.extendTo(e.Time)
	}
	if strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	r := &Request{
		ID: fmt.Sprint("r", e.stored.serial), Method: e.Request.Method, URL: e.Request.URL, Type: strings.ToLower(cmp.Or(e.Type, "other")), State: "open",
		Detail: Detail{
			BrowserID: e.ID, Child: e.stored.child, RequestHeaders: e.Request.Headers, HasBody: e.Request.HasBody,
			Attachment: a.attachment, Started: e.Wall, began: e.Time, frame: e.FrameID, loader: e.Loader,
		},
	}
	for _, part := range e.Request.Parts {
		r.Body += string(part.Bytes)
	}
	if e.Loader == "" && r.Type == "script" {
		r.State = "unknown" // the rest is told only to the worker that it is for
	}
	a.all, a.latest[e.ID] = append(a.all, r), r
}

func (a *assembly) resume(event) {
	a.attachment++
	for _, r := range a.all {
		r.Earlier = true
		r.markUnknown()
	}
}

func (a *assembly) leaveDocument(e event) {
	if e.Frame.Parent != "" || e.stored.child != "" {
		return
	}
	for _, r := range a.all {
		if r.loader != e.Frame.Loader {
			r.markUnknown()
		}
	}
}

// leaveProcess gives up on a frame's document, whose end is told to the frame's own session, perhaps before we listen there.
func (a *assembly) leaveProcess(e event) {
	for _, r := range a.all {
		if r.frame == e.Target.ID {
			r.markUnknown()
		}
	}
}

func (r *Request) markUnknown() {
	if r.State == "open" {
		r.State = "unknown"
	}
}

func (r *Request) extendTo(seconds float64) {
	if r.began > 0 {
		r.DurationMs = max(r.DurationMs, int(math.Round((seconds-r.began)*1000)))
	}
}

// QueuedMs is how long the request waited before its Timing begins.
func (r *Request) QueuedMs() float64 { return max(r.Timing.Base-r.began, 0) * 1000 }

func (r *Request) answer(with response, hasRaw bool) {
	r.Status, r.ResponseHeaders, r.MIMEType, r.Timing = with.Status, with.Headers, with.MIMEType, with.Timing
	r.Protocol, r.StatusText = with.Protocol, with.StatusText
	r.Cached, r.noRaw = r.Cached || with.Cached, !hasRaw
}

func (r *Request) fail(e event) {
	// The browser aborts an answer that it may not cache, once the page has let go of its body.
	if r.Type == "fetch" && r.Status != 0 && e.Failure == "net::ERR_ABORTED" {
		r.State = "unread"
		return
	}
	r.State, r.Failure = "failed", cmp.Or(e.Failure, e.SocketFailure)
	if e.CORS.Error != "" {
		r.Failure += " (CORS: " + e.CORS.Error + ")"
	} else if e.Blocked != "" {
		r.Failure += " (blocked: " + e.Blocked + ")"
	}
	r.Failure = strings.TrimSpace(r.Failure)
}
