package conditions

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/fetch"

	"pi-browser/core/page/journal"
	"pi-browser/core/text/urlpattern"
	"pi-browser/core/wire"
)

// The ledger is written often, so a longer body is only held in memory.
const maxStoredBody = 8 << 10

// Route answers, delays or fails the requests that match it. Only Hits changes, and Takes and Hits need the ledger's lock.
type Route struct {
	URL     string            `json:"url"` // see urlpattern
	Method  string            `json:"method,omitempty"`
	Status  int               `json:"status,omitzero"`   // 0 unless it answers
	Headers map[string]string `json:"headers,omitempty"` // by names in lower case
	DelayMs int               `json:"delayMs,omitzero"`
	Abort   bool              `json:"abort,omitzero"`
	Times   int               `json:"times,omitzero"` // 0 for no end
	Hits    int               `json:"hits,omitzero"`
	Site    string            `json:"site,omitempty"` // of the page that it was added on, where the rules let it be

	Size       int    `json:"size,omitzero"`
	StoredBody []byte `json:"body,omitempty"`
	heldBody   []byte

	// Restored says that an earlier core added it, whose latest hits may not have been stored.
	Restored bool `json:"-"`
	matches  func(string) bool
}

// SetBody gives a new route its body.
func (r *Route) SetBody(body []byte) {
	r.Size = len(body)
	if len(body) > maxStoredBody {
		r.heldBody = body
	} else {
		r.StoredBody = body
	}
}

func (r *Route) body() []byte {
	if r.heldBody != nil {
		return r.heldBody
	}
	return r.StoredBody
}

// LostBody reports whether a restart has taken the body. The route then fails its requests, which were not meant for the server.
func (r *Route) LostBody() bool { return len(r.body()) != r.Size }

// Outcome says in a word what the route does to a request.
func (r *Route) Outcome() string {
	switch {
	case r.Abort || r.LostBody():
		return Aborted
	case r.Status != 0:
		return Mocked
	}
	return Delayed
}

// The outcomes.
const (
	Mocked  = "mocked"
	Aborted = "aborted"
	Delayed = "delayed"
)

// Request is one that waits to be routed.
type Request struct {
	URL     string          `json:"url"`
	Method  string          `json:"method"`
	Headers journal.Headers `json:"headers"`
	Type    string          `json:"-"` // CDP's type of resource
	// Documents are the addresses of the pages that the answer may reach, or "" for one that is not known.
	Documents []string `json:"-"`
}

// IsPreflight reports whether the browser only asks if another request may be sent.
func (q Request) IsPreflight() bool { return q.Method == "OPTIONS" && q.askedMethod() != "" }

func (q Request) askedMethod() string { return q.Headers.Get("Access-Control-Request-Method") }

// Takes reports whether the route is for the request or, if that is a preflight, for the one that it asks about.
func (r *Route) Takes(q Request) bool {
	if r.matches == nil {
		r.matches, _ = urlpattern.Matcher(r.URL) // it was checked when the route was added
	}
	method := cmp.Or(q.askedMethod(), q.Method)
	isWeb := strings.HasPrefix(q.URL, "http://") || strings.HasPrefix(q.URL, "https://")
	return isWeb && (r.Times == 0 || r.Hits < r.Times) && (r.Method == "" || strings.EqualFold(r.Method, method)) && r.matches(q.URL)
}

// Response returns the answer to a request. Unless the route's headers say otherwise, any origin may read it, and no cache keeps it.
func (r *Route) Response(id fetch.RequestID, q Request) fetch.FulfillRequestParams {
	response := fetch.FulfillRequestParams{RequestID: id, ResponseCode: 204}
	headers := map[string]string{"cache-control": "no-store"}
	if origin := q.Headers.Get("Origin"); origin != "" {
		headers["access-control-allow-origin"], headers["access-control-allow-credentials"] = origin, "true"
		headers["access-control-expose-headers"] = strings.Join(slices.Sorted(maps.Keys(r.Headers)), ", ")
	}
	if q.IsPreflight() {
		headers["access-control-allow-methods"], headers["access-control-max-age"] = q.askedMethod(), "0"
		headers["access-control-allow-headers"] = q.Headers.Get("Access-Control-Request-Headers")
	} else {
		response.ResponseCode, response.Body, headers["content-type"] = int64(r.Status), r.body(), contentType(q.Type, r.body())
		maps.Copy(headers, r.Headers)
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if headers[name] != "" {
			response.ResponseHeaders = append(response.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: headers[name]})
		}
	}
	return response
}

// The browser refuses these resources under any other type.
var resourceTypes = map[string]string{"Script": "text/javascript", "Stylesheet": "text/css", "EventSource": "text/event-stream"}

func contentType(resource string, body []byte) string {
	start := strings.TrimSpace(string(body[:min(len(body), 100)]))
	switch {
	case resourceTypes[resource] != "":
		return resourceTypes[resource] + "; charset=utf-8"
	case !utf8.Valid(body):
		return "application/octet-stream"
	case wire.RawJSON(body).IsValid():
		return "application/json"
	case strings.HasPrefix(start, "<") && resource == "Image":
		return "image/svg+xml"
	case strings.HasPrefix(start, "<"):
		return "text/html; charset=utf-8"
	}
	return "text/plain; charset=utf-8"
}

// Patterns returns those with which the browser pauses at least the requests that the routes take.
func (s *Set) Patterns() (patterns []*fetch.RequestPattern) {
	for _, r := range s.Value().Routes {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: urlpattern.Wildcard(r.URL)})
	}
	return patterns
}
