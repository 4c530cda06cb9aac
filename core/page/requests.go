package page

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
	// The body of a request comes with its event if it is no longer than this.
	inlinedBody = 1024
	// An address that the page fetched by itself this recently is being polled.
	pollingWithin = 15 * time.Second
	// Chrome does not report the end of a body that the page never reads, and a stream has none.
	bodyPatience = 300 * time.Millisecond
)

// Request is one request of the page.
type Request struct {
	Method, URL string
	Status      int
	Failure     string

	id       string
	kind     string
	child    string
	frame    cdp.FrameID
	loader   cdp.LoaderID
	action   int // the action during which it began, or 0
	polled   bool
	began    time.Time
	answered time.Time
	over     bool
}

// requests are the latest ones, and older ones that still matter.
type requests struct {
	log     []*Request // oldest first
	byID    map[string]*Request
	added   int // since the log was pruned
	strays  int
	actions int
	acting  bool
}

func (rs *requests) find(id string) *Request { return rs.byID[id] }

func (rs *requests) add(r *Request) {
	if rs.byID == nil {
		rs.byID = map[string]*Request{}
	}
	rs.log, rs.byID[r.id] = append(rs.log, r), r
	rs.added++
	if rs.added == keptRequests/4 {
		rs.added = 0
		rs.prune()
	}
}

// prune spares what a reply may yet depend on, so that a flood of requests does not hide one that is open or has failed.
func (rs *requests) prune() {
	var kept []*Request
	failures := 0
	for i, r := range rs.log {
		failed := r.action == rs.actions && rs.acting && !r.polled && r.failed() && r.changesPage()
		if failed {
			failures++
		}
		newer := len(rs.log) - 1 - i
		// A document's outcome is asked for when it commits, which can be after its request is over.
		matters := r.keepsBusy() || failed && failures <= namedRequests || r.kind == "Document" && time.Since(r.began) < time.Minute
		if newer < keptRequests || matters && newer < maxRequests {
			kept = append(kept, r)
		} else {
			delete(rs.byID, r.id)
		}
	}
	rs.log = kept
}

func (r *Request) failed() bool { return r.Failure != "" || r.Status >= 400 }

func (r *Request) keepsBusy() bool {
	return !r.over && r.kind != "EventSource" && (r.answered.IsZero() || r.kind != "Fetch")
}

// changesPage reports whether its answer can change what the page shows, without replacing the page.
func (r *Request) changesPage() bool {
	return r.kind == "XHR" || r.kind == "Fetch" || r.kind == "Script" || r.kind == "Stylesheet"
}

// drop gives up on requests whose end will never be reported.
func (rs *requests) drop(matches func(*Request) bool) {
	for _, r := range rs.log {
		r.over = r.over || matches(r)
	}
}

// outcomeOf tells how the request for a document ended. It shares its id with the loader.
func (rs *requests) outcomeOf(loader cdp.LoaderID) (status int, failure string) {
	if r := rs.find(string(loader)); r != nil {
		return r.Status, r.Failure
	}
	return 0, ""
}

func (r *Request) endpoint() string {
	address, _, _ := strings.Cut(r.URL, "?")
	return address
}

// These events are frequent and large, so only what is used of them is decoded.
type requestEvent struct {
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

func (p *Page) onRequest(child string, e requestEvent) {
	if f := p.frames[e.Frame]; f != nil && e.Kind != "Document" {
		f.noteAddress(e.Request.URL, false)
	}
	rs := &p.requests
	if redirected := rs.find(e.ID); redirected != nil {
		redirected.Method, redirected.URL = e.Request.Method, e.Request.URL
		return
	}
	// A worker's script is reported to the worker from here on, and has no loader.
	if e.Loader == "" || strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	r := &Request{Method: e.Request.Method, URL: e.Request.URL, id: e.ID, kind: e.Kind, child: child, frame: e.Frame, loader: e.Loader, began: time.Now()}
	if rs.acting {
		r.action = rs.actions
		r.polled = rs.isPolling(r)
	}
	rs.add(r)
}

// isPolling reports whether r repeats what the page keeps doing by itself: between actions, or over and over within this one.
func (rs *requests) isPolling(r *Request) bool {
	unasked, repeats := 0, 0
	for _, earlier := range rs.log[max(0, len(rs.log)-keptRequests):] {
		if earlier.loader != r.loader || earlier.Method != r.Method || earlier.endpoint() != r.endpoint() {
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

// endsLongPoll reports whether the request has just been answered, after a long wait.
func (r *Request) endsLongPoll() bool {
	return r.over && time.Since(r.answered) < 50*time.Millisecond && r.answered.Sub(r.began) > 2*time.Second
}

func (p *Page) onResponse(_ string, e requestEvent) {
	if r := p.requests.find(e.ID); r != nil {
		r.Status, r.answered = e.Response.Status, time.Now()
	}
}

func (p *Page) onRequestOver(_ string, e requestEvent) {
	r := p.requests.find(e.ID)
	if r == nil {
		p.requests.strays++
		return
	}
	r.over = true
	if !e.Canceled {
		r.Failure = e.Failure
	}
}

// strayRequests counts those that ended without having been seen to begin. While they keep ending, more may be open.
func (p *Page) strayRequests() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests.strays
}

func (p *Page) networkIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.meters {
		if m.unanswered > 0 || m.network.muted {
			return false
		}
	}
	return !slices.ContainsFunc(p.requests.log, (*Request).keepsBusy)
}

// Unanswered returns the oldest request from before the running action that has had no answer yet.
func (p *Page) Unanswered() (Request, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.requests.log {
		if !r.over && r.answered.IsZero() && r.action != p.requests.actions {
			return *r, true
		}
	}
	return Request{}, false
}

// Work sums up the requests that the running action started and that can change what the page shows.
type Work struct {
	Started int
	Open    []Request // not yet answered
	Failed  []Request
	// Draining is when the bodies of the answered ones count as having arrived, if some have not.
	Draining time.Time
}

// Work returns the state of the running action's requests.
func (p *Page) Work() Work {
	p.mu.Lock()
	defer p.mu.Unlock()
	var work Work
	for _, r := range p.requests.log {
		matters := r.changesPage() || r.kind == "Document" && !p.isMain(r.frame)
		if r.action != p.requests.actions || r.polled || !matters {
			continue
		}
		work.Started++
		switch drained := r.answered.Add(bodyPatience); {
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

func appendFew(named []Request, r *Request) []Request {
	if len(named) == namedRequests {
		return named
	}
	return append(named, *r)
}
