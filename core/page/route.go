package page

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"pi-browser/core/page/conditions"
	"pi-browser/core/port"
)

// delay is a request that a route keeps waiting.
type delay struct {
	route *conditions.Route
	end   func() // answers it, once
}

// Continue lets a paused request go on: to the route that takes it, or else to its server.
func (p *Page) Continue(r PausedRequest) {
	s := p.SessionOf(r.child)
	route := p.routeFor(r)
	if route == nil || r.Request.IsPreflight() && route.Outcome() == conditions.Delayed {
		s.Post(fetch.CommandContinueRequest, fetch.ContinueRequestParams{RequestID: r.ID})
		return
	}
	if r.Request.IsPreflight() {
		p.config.Journal.Network.MarkRouted(string(r.Loader), r.Request.URL, conditions.Mocked)
		s.fulfill(route.Response(r.ID, r.Request))
		return
	}
	p.config.Journal.Network.MarkRouted(string(r.Loader), r.Request.URL, route.Outcome())
	d := &delay{route: route}
	d.end = sync.OnceFunc(func() {
		s.answer(r, route)
		p.delays.Delete(d)
	})
	p.delays.Store(d, nil)
	time.AfterFunc(time.Duration(route.DelayMs)*time.Millisecond, d.end)
}

func (p *Page) routeFor(r PausedRequest) *conditions.Route {
	if r.isResponse() || !p.Conditions().HasRoutes() {
		return nil
	}
	r.Request.Documents = p.documentsReachedBy(r)
	return p.config.PickRoute(r.Request)
}

// documentsReachedBy lists all that the request may be for, since it can be told of before the document that has made it.
func (p *Page) documentsReachedBy(r PausedRequest) (urls []string) {
	if r.Type == network.ResourceTypeDocument {
		return []string{r.Request.URL}
	}
	if referrer := r.Request.Headers.Get("Referer"); referrer != "" {
		urls = append(urls, referrer)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.frames[r.Frame]
	// A blank frame is of its parent's origin.
	for f != nil && p.frames[f.parent] != nil && p.frames[f.parent].child == f.child && (f.url == "" || strings.HasPrefix(f.url, "about:")) {
		f = p.frames[f.parent]
	}
	if f == nil {
		return append(urls, "")
	}
	if f == p.main && p.loading.Pending != "" {
		urls = append(urls, p.loading.Pending)
	}
	return append(urls, f.url)
}

func (s Session) answer(r PausedRequest, route *conditions.Route) {
	switch route.Outcome() {
	case conditions.Mocked:
		s.fulfill(route.Response(r.ID, r.Request))
	case conditions.Aborted:
		s.fail(r.ID)
	default:
		s.Post(fetch.CommandContinueRequest, fetch.ContinueRequestParams{RequestID: r.ID})
	}
}

func (s Session) fail(id fetch.RequestID) {
	s.Post(fetch.CommandFailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonFailed})
}

// fulfill sends a response. A request whose response the browser refuses must not be left waiting.
func (s Session) fulfill(response fetch.FulfillRequestParams) {
	answer := s.start(fetch.CommandFulfillRequest, response)
	go func() {
		switch err := s.awaitThroughDialog(context.Background(), answer, nil); {
		case !port.Refused(err):
		case response.ResponsePhrase == "": // it has a phrase only for the usual codes
			response.ResponsePhrase = "Unknown"
			s.fulfill(response)
		default:
			s.fail(response.RequestID)
		}
	}()
}

// endDelays answers at once the requests that wait for a route which is not in the set.
func (p *Page) endDelays(staying *conditions.Set) {
	for key := range p.delays.Range {
		if d, ok := key.(*delay); ok && !slices.Contains(staying.Value().Routes, d.route) {
			d.end()
		}
	}
}
