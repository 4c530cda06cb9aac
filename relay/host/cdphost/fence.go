package cdphost

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/devtools"
)

// fencing is what it takes to tell whose a request is. The browser's lock protects it.
type fencing struct {
	fences  []port.Fence
	frames  map[cdp.FrameID]int // the tab of each frame that is navigating
	openers map[int]int         // of the tabs that have opened since the fences were set

	intercepting bool // the browser has agreed to ask about each document
}

// setFences intercepts at the browser itself, which alone sees the first request of a new tab.
func (b *browser) setFences(ctx context.Context, body []byte) error {
	var fences []port.Fence
	if err := wire.ParseJSON(body, &fences); err != nil {
		return err
	}
	b.mu.Lock()
	intercepting := b.fencing.intercepting
	b.fencing.fences = fences
	if !intercepting {
		b.fencing.frames, b.fencing.openers = map[cdp.FrameID]int{}, map[int]int{}
	}
	b.mu.Unlock()
	var err error
	wanted := len(fences) > 0
	if wanted && !intercepting {
		_, err = cdp.Call(ctx, b.root, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}})
	} else if !wanted && intercepting {
		_, err = cdp.Call(ctx, b.root, fetch.Disable, cdp.Empty{})
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fencing.intercepting = wanted && err == nil
	return err
}

// onFenceEvent takes in an event of a tab, or with 0 one of the browser's own. The lock must be held.
func (b *browser) onFenceEvent(tab int, e devtools.Event) {
	var about struct {
		Frame   cdp.FrameID     `json:"frameId"`
		Target  target.ID       `json:"targetId"`
		Info    *target.Info    `json:"targetInfo"`
		ID      fetch.RequestID `json:"requestId"`
		Request struct {
			URL string `json:"url"`
		} `json:"request"`
	}
	f := &b.fencing
	is := func(method string) bool {
		return e.Method == method && f.frames != nil && wire.ParseJSON(e.Params, &about) == nil
	}
	switch {
	case is(page.FrameStartedNavigating.Method):
		f.frames[about.Frame] = tab
	case is(page.FrameStoppedLoading.Method):
		delete(f.frames, about.Frame)
	case tab != 0:
	case is(target.TargetCreated.Method) && isTab(about.Info) && b.tabs[about.Info.OpenerID] != 0:
		f.openers[b.tabOf(about.Info.TargetID)] = b.tabs[about.Info.OpenerID]
	case is(target.TargetDestroyed.Method):
		delete(f.openers, b.tabs[about.Target])
	case is(fetch.RequestPaused.Method):
		method, params := fetch.CommandContinueRequest, wire.JSON(fetch.ContinueRequestParams{RequestID: about.ID})
		if f.stops(max(b.tabs[target.ID(about.Frame)], f.frames[about.Frame]), policy.SiteOf(about.Request.URL)) {
			method, params = fetch.CommandFailRequest, wire.JSON(fetch.FailRequestParams{RequestID: about.ID, ErrorReason: network.ErrorReasonBlockedByClient})
		}
		go b.options.Conn.Send("", method, params, func(wire.RawJSON, error) {}) // it fails for a request that has been given up
	}
}

func (f *fencing) stops(tab int, site string) bool {
	return policy.IsHost(site) && slices.ContainsFunc(f.fences, func(fence port.Fence) bool {
		within := slices.Contains(fence.Tabs, tab) || len(fence.Openers) > 0 && slices.Contains(fence.Tabs, f.openers[tab])
		return within && (policy.Domains(fence.Blocked).Catch(site) || len(fence.Only) > 0 && !policy.Domains(fence.Only).Cover(site))
	})
}
