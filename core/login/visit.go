package login

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/page"
	"pi-browser/core/wire"
)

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
		session.Post("Network.setBypassServiceWorker", struct {
			Bypass bool `json:"bypass"`
		}{on})
	}
	bypass(true)
	defer bypass(false)
	defer session.Post("Fetch.disable", cdp.Empty{})
	if err := session.Call(ctx, "Fetch.enable", wire.RawJSON(`{"patterns":[{"urlPattern":"*`+standInPath+`"}]}`), nil); err != nil {
		return err
	}
	return work(Visitor{p})
}

// Go takes the tab to an origin, and returns the site that the origin is part of.
func (v Visitor) Go(ctx context.Context, origin string) (site string, err error) {
	session := v.page.Session()
	requests, unsubscribe := session.Subscribe("Fetch.requestPaused")
	defer unsubscribe()
	arrived := make(chan error, 1)
	go func() {
		arrived <- wire.Recover(func() error { return v.page.Navigate(ctx, origin+standInPath, time.Now().Add(visitTimeout)) })()
	}()
	for {
		select {
		case request := <-requests:
			answer(session, request, origin)
		case err := <-arrived:
			if err != nil {
				return "", err
			}
			var tree struct {
				Tree struct {
					Frame struct {
						Site string `json:"domainAndRegistry"`
					} `json:"frame"`
				} `json:"frameTree"`
			}
			err = session.Call(ctx, "Page.getFrameTree", cdp.Empty{}, &tree)
			return cmp.Or(tree.Tree.Frame.Site, HostOf(origin)), err
		}
	}
}

func answer(session page.Session, event wire.RawJSON, origin string) {
	var paused struct {
		ID      string `json:"requestId"`
		Request struct {
			URL string `json:"url"`
		} `json:"request"`
	}
	if wire.ParseJSON(event, &paused) != nil {
		return
	}
	id := string(wire.JSON(paused.ID))
	if OriginOf(paused.Request.URL) != origin { // the browser tries https first, and falls back when that fails
		session.Post("Fetch.failRequest", wire.RawJSON(`{"requestId":`+id+`,"errorReason":"ConnectionRefused"}`))
		return
	}
	// The status keeps it out of the user's history. Without an icon of its own, the browser would ask the server for one.
	const standIn = `{"requestId":%s,"responseCode":404,"responseHeaders":[{"name":"Content-Type","value":"text/html"},{"name":"Cache-Control","value":"no-store"}],"body":%s}`
	body := wire.JSON([]byte(`<!doctype html><link rel="icon" href="data:,">`))
	session.Post("Fetch.fulfillRequest", wire.RawJSON(fmt.Sprintf(standIn, id, string(body))))
}
