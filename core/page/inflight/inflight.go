// Package inflight tracks a page's requests, to tell which of them an action must wait for.
package inflight

import (
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
)

const (
	keptRequests = 500
	// Older ones stay while they matter, up to this many. The browser lets a page have fewer than that under way.
	maxRequests = 10_000
	// Work names no more than this many open requests, and as many failed ones.
	namedRequests = 20
	// An address that the page fetched by itself this recently is being polled.
	pollingWithin = 15 * time.Second
	// One that is answered within this time is no long poll.
	briefRequest = 2 * time.Second
	// Chrome does not report the end of a body that the page never reads, and a stream has none.
	bodyPatience = 300 * time.Millisecond
)

// Request is one request of the page.
type Request struct {
	Method, URL string
	Status      int
	Failure     string

	id       string
	endpoint string // its URL without the query
	kind     string
	Child    string
	Frame    cdp.FrameID
	Loader   cdp.LoaderID
	action   int // the action during which it began, or 0
	polled   bool
	doubtful bool // it is polled, but the action may have asked for it all the same
	began    time.Time
	answered time.Time
	over     bool
}

// Tracker keeps the latest requests, and older ones that still matter. It is not safe for concurrent use.
type Tracker struct {
	log     []*Request // oldest first
	byID    map[string]*Request
	added   int // since the log was pruned
	Strays  int
	actions int
	Acting  bool

	sockets          Sockets
	openedIn, sentIn int // the latest actions during which the page opened a WebSocket, and sent a message on one
}

// Find returns the request with a CDP id, or nil.
func (t *Tracker) Find(id string) *Request { return t.byID[id] }

func (t *Tracker) add(r *Request) {
	if t.byID == nil {
		t.byID = map[string]*Request{}
	}
	t.log, t.byID[r.id] = append(t.log, r), r
	t.added++
	if t.added == keptRequests/4 {
		t.added = 0
		t.prune()
	}
}

// prune spares what a reply may yet depend on, so that a flood of requests does not hide one that is open or has failed.
func (t *Tracker) prune() {
	var kept []*Request
	failures := 0
	for i, r := range t.log {
		failed := r.action == t.actions && t.Acting && !r.polled && r.failed() && r.changesPage()
		if failed {
			failures++
		}
		newer := len(t.log) - 1 - i
		// A document's outcome is asked for when it commits, which can be after its request is over.
		matters := r.keepsBusy() || failed && failures <= namedRequests || r.kind == "Document" && time.Since(r.began) < time.Minute
		if newer < keptRequests || matters && newer < maxRequests {
			kept = append(kept, r)
		} else {
			delete(t.byID, r.id)
		}
	}
	t.log = kept
}

func (r *Request) failed() bool { return r.Failure != "" || r.Status >= 400 }

func (r *Request) keepsBusy() bool {
	return !r.over && r.kind != "EventSource" && (r.answered.IsZero() || r.kind != "Fetch")
}

// changesPage reports whether its answer can change what the page shows, without replacing the page.
func (r *Request) changesPage() bool {
	return r.kind == "XHR" || r.kind == "Fetch" || r.kind == "Script" || r.kind == "Stylesheet"
}

// Drop gives up on requests whose end will never be reported.
func (t *Tracker) Drop(matches func(*Request) bool) {
	for _, r := range t.log {
		r.over = r.over || matches(r)
	}
}

// OutcomeOf tells how the request for a document ended. It shares its id with the loader.
func (t *Tracker) OutcomeOf(loader cdp.LoaderID) (status int, failure string) {
	if r := t.Find(string(loader)); r != nil {
		return r.Status, r.Failure
	}
	return 0, ""
}

// Event is what is used of a Network event. These are frequent and large, so no more is decoded.
type Event struct {
	ID      string       `json:"requestId"`
	Loader  cdp.LoaderID `json:"loaderId"`
	Frame   cdp.FrameID  `json:"frameId"`
	Kind    string       `json:"type"`
	Request struct {
		Method string `json:"method"`
		URL    string `json:"url"`
	} `json:"request"`
	Response struct {
		Status int `json:"status"`
	} `json:"response"`
	Failure  string `json:"errorText"`
	Canceled bool   `json:"canceled"`
}

// isPolling reports whether r repeats what the page keeps doing by itself: between actions, or over and over within this one.
func (t *Tracker) isPolling(r *Request) bool {
	unasked, repeats := 0, 0
	for _, earlier := range t.log[max(0, len(t.log)-keptRequests):] {
		if !earlier.repeatedBy(r) {
			continue
		}
		switch {
		case earlier.action == r.action && earlier.over:
			repeats++
		case earlier.polled, earlier.action == 0 && time.Since(earlier.began) < pollingWithin:
			unasked++
		case earlier.action != r.action && earlier.endsLongPoll():
			return true
		}
	}
	return unasked >= 2 || repeats >= 2
}

// isBriefAndFirst reports whether r is the action's first to its address, whose earlier ones were soon over. Waiting for it costs little.
func (t *Tracker) isBriefAndFirst(r *Request) bool {
	return !slices.ContainsFunc(t.log[max(0, len(t.log)-keptRequests):], func(earlier *Request) bool {
		isBrief := !earlier.answered.IsZero() && earlier.answered.Sub(earlier.began) < briefRequest
		isRecent := time.Since(earlier.began) < pollingWithin && !earlier.failed()
		return earlier.repeatedBy(r) && (earlier.action == r.action || !isBrief && (isRecent || !earlier.over) || earlier.endsLongPoll())
	})
}

func (r *Request) repeatedBy(later *Request) bool {
	return r.endpoint == later.endpoint && r.Loader == later.Loader && r.Method == later.Method
}

// endsLongPoll reports whether the request has just been answered, after a long wait.
func (r *Request) endsLongPoll() bool {
	return r.over && time.Since(r.answered) < 50*time.Millisecond && r.answered.Sub(r.began) > briefRequest
}

// Work sums up the requests that the running action started and that can change what the page shows.
type Work struct {
	Started int
	Polls   int       // further ones, which may only be the page's polling
	Open    []Request // not yet answered
	Answers int       // how many have had theirs
	Failed  []Request
	Written []Request // those that may have changed something on the server, and were accepted
	// Draining is when the bodies of the answered ones count as having arrived, if some have not.
	Draining time.Time

	Sockets Sockets
}

// Any reports whether there was a request to wait for.
func (w Work) Any() bool { return w.Started+w.Polls > 0 }

func appendFew(named []Request, r *Request) []Request {
	if len(named) == namedRequests {
		return named
	}
	return append(named, *r)
}

// Began records the start of a request, or its redirect.
func (t *Tracker) Began(child string, e Event) {
	if redirected := t.Find(e.ID); redirected != nil {
		redirected.Method, redirected.URL = e.Request.Method, e.Request.URL
		return
	}
	// A worker's script is reported to the worker from here on, and has no loader.
	if e.Loader == "" || strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	r := &Request{Method: e.Request.Method, URL: e.Request.URL, id: e.ID, kind: e.Kind, Child: child, Frame: e.Frame, Loader: e.Loader, began: time.Now()}
	r.endpoint, _, _ = strings.Cut(r.URL, "?")
	if t.Acting {
		r.action = t.actions
		r.polled = t.isPolling(r)
		r.doubtful = r.polled && t.isBriefAndFirst(r)
	}
	t.add(r)
}

// Answered records a response.
func (t *Tracker) Answered(e Event) {
	if r := t.Find(e.ID); r != nil {
		r.Status, r.answered = e.Response.Status, time.Now()
	}
}

// Ended records that a request has finished or failed.
func (t *Tracker) Ended(e Event) {
	r := t.Find(e.ID)
	if r == nil {
		t.Strays++
		return
	}
	r.over = true
	if !e.Canceled {
		r.Failure = e.Failure
	}
}

// Unanswered returns the oldest request from before the running action that has had no answer yet.
func (t *Tracker) Unanswered() (Request, bool) {
	for _, r := range t.log {
		if !r.over && r.answered.IsZero() && r.action != t.actions {
			return *r, true
		}
	}
	return Request{}, false
}

// LatestOpenXHR returns the latest XMLHttpRequest, if that has had no answer yet.
func (t *Tracker) LatestOpenXHR() (Request, bool) {
	for _, r := range slices.Backward(t.log) {
		if r.kind == "XHR" {
			return *r, !r.over && r.answered.IsZero()
		}
	}
	return Request{}, false
}

// Work returns the state of the running action's requests.
func (t *Tracker) Work(top cdp.FrameID) Work {
	work := Work{Sockets: t.socketsOfAction()}
	for _, r := range t.log {
		matters := r.changesPage() || r.kind == "Document" && r.Frame != top
		if r.action != t.actions || r.polled && !r.doubtful || !matters {
			continue
		}
		if r.polled {
			work.Polls++
		} else {
			work.Started++
		}
		if !r.answered.IsZero() {
			work.Answers++
		}
		if r.Method != "GET" && r.Method != "OPTIONS" && r.Status != 0 && !r.failed() {
			work.Written = appendFew(work.Written, r)
		}
		switch drained := r.answered.Add(bodyPatience); {
		case r.failed() && r.polled:
		case r.failed():
			work.Failed = appendFew(work.Failed, r)
		case r.over:
		case r.answered.IsZero():
			work.Open = appendFew(work.Open, r)
		case time.Now().Before(drained):
			work.Draining = drained
		}
	}
	return work
}

// Busy reports whether any request keeps the network from counting as idle.
func (t *Tracker) Busy() bool { return slices.ContainsFunc(t.log, (*Request).keepsBusy) }

// BeginAction attributes the requests that begin from now on to a new action, until Acting is cleared.
func (t *Tracker) BeginAction() { t.Acting, t.actions = true, t.actions+1 }
