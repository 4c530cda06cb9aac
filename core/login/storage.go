package login

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"pi-browser/core/page"
	"pi-browser/core/page/navigation"
	"pi-browser/core/wire"
)

// Area is a kind of storage.
type Area string

// The areas.
const (
	Local   Area = localArea
	Session Area = sessionArea
)

// Read returns what the tab's page has stored. It fails unless that page is of the origin.
func (a Area) Read(ctx context.Context, p *page.Page, origin string) (items Items, err error) {
	script, err := p.Probe(ctx)
	if err != nil {
		return nil, err
	}
	text, err := script.ReadStorage(ctx, origin, string(a))
	if err != nil {
		return nil, err
	}
	err = wire.ParseJSON([]byte(text), &items)
	return items, err
}

// Write adds items to what the tab's page has stored. It fails unless that page is of the origin.
func (a Area) Write(ctx context.Context, p *page.Page, origin string, items Items) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	return script.WriteStorage(ctx, origin, string(a), items.encode(""))
}

// Each item is a message of its own.
const itemOverhead = 24

// Large reports whether writing the items is more than a page's process can pass on at once.
func (items Items) Large() bool {
	size := 0
	for _, item := range items {
		size += len(item.Name) + len(item.Value) + itemOverhead
	}
	return size > 32<<10
}

// AwaitLocal waits until the tab's page sees items that another has written to localStorage.
func AwaitLocal(ctx context.Context, p *page.Page, origin string, items Items) error {
	script, err := p.Probe(ctx)
	if err != nil {
		return err
	}
	arrived, err := script.AwaitStorage(ctx, origin, items.encode(""))
	if err != nil || arrived {
		return err
	}
	return errors.New("another tab does not see it")
}

// Storage can be reached only from a page of its origin, so a tab is sent to an empty one at this path, which no server is asked for.
const standInPath = "/.pi-browser-storage"

const visitTimeout = 20 * time.Second

// IsStandIn reports whether an address is that of such a page.
func IsStandIn(address string) bool { return strings.HasSuffix(address, standInPath) }

// Visitor takes a tab from origin to origin, with no request sent and no script of theirs run.
type Visitor struct{ page *page.Page }

// Visiting runs work while all the tab's requests are answered from here.
func Visiting(ctx context.Context, p *page.Page, work func(Visitor) error) error {
	session := p.Session()
	bypass := func(on bool) {
		session.Post(network.CommandSetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: on})
	}
	bypass(true)
	defer bypass(false)
	defer session.Post(fetch.CommandDisable, cdp.Empty{})
	intercepted := fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*" + standInPath}}}
	if err := session.Call(ctx, fetch.CommandEnable, intercepted, nil); err != nil {
		return err
	}
	return work(Visitor{p})
}

// Go takes the tab to an origin, and returns the site that the origin is part of.
func (v Visitor) Go(ctx context.Context, origin string) (site string, err error) {
	session := v.page.Session()
	requests, unsubscribe := session.Subscribe(fetch.RequestPaused.Method)
	defer unsubscribe()
	arrived := make(chan error, 1)
	go func() {
		arrived <- wire.Recover(func() error { return navigation.To(ctx, v.page, origin+standInPath, time.Now().Add(visitTimeout)) })()
	}()
	for {
		select {
		case request := <-requests:
			answer(session, request, origin)
		case err := <-arrived:
			if err != nil {
				return "", err
			}
			tree, err := cdp.Call(ctx, session, cdppage.GetFrameTree, cdp.Empty{})
			if err != nil {
				return "", err
			}
			return cmp.Or(tree.FrameTree.Frame.DomainAndRegistry, HostOf(origin)), nil
		}
	}
}

func answer(session page.Session, event wire.RawJSON, origin string) {
	var paused struct {
		ID      fetch.RequestID `json:"requestId"`
		Request struct {
			URL string `json:"url"`
		} `json:"request"`
	}
	if wire.ParseJSON(event, &paused) != nil {
		return
	}
	if OriginOf(paused.Request.URL) != origin { // the browser tries https first, and falls back when that fails
		session.Post(fetch.CommandFailRequest, fetch.FailRequestParams{RequestID: paused.ID, ErrorReason: network.ErrorReasonConnectionRefused})
		return
	}
	// The status keeps it out of the user's history. Without an icon of its own, the browser would ask the server for one.
	session.Post(fetch.CommandFulfillRequest, fetch.FulfillRequestParams{
		RequestID: paused.ID, ResponseCode: 404, Body: []byte(`<!doctype html><link rel="icon" href="data:,">`),
		ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
	})
}
