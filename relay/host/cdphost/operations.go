package cdphost

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/unpacked"
)

// CDP cannot put a tab in a chosen window, so the core is shown one window.
const onlyWindow = 1

// operate carries out one of the port's operations.
func (b *browser) operate(ctx context.Context, request wire.Frame) (any, error) {
	if request.Method == port.OpSetFences {
		return nil, b.setFences(ctx, request.Body)
	}
	if strings.HasPrefix(request.Method, "video.") {
		return b.operateVideo(ctx, request)
	}
	var params port.Params
	if err := wire.ParseJSON(request.Body, &params); err != nil {
		return nil, err
	}
	b.mu.Lock()
	id, session := b.targets[params.TabID], b.attached[params.TabID]
	b.mu.Unlock()

	switch request.Method {
	case port.OpDescribe:
		return b.describe(ctx)
	case port.OpListTabs:
		return b.listTabs(ctx)
	case port.OpGetTab:
		return b.getTab(ctx, id)
	case port.OpCreateTab:
		created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: params.URL, Background: new(true)})
		if err != nil {
			return nil, err
		}
		return b.tab(&target.Info{TargetID: created.TargetID, URL: params.URL}), nil
	case port.OpRemoveTab:
		return nil, b.removeTab(ctx, id)
	case port.OpActivateTab:
		b.mu.Lock()
		b.active = params.TabID
		b.mu.Unlock()
		return cdp.Call(ctx, b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: id})
	case port.OpLoadTab:
		return nil, b.loadTab(ctx, id, params.URL)
	case port.OpListWindows:
		return []port.Window{{ID: onlyWindow, Normal: true, LastFocused: true}}, nil
	case port.OpFocusWindow:
		return nil, nil // activating a target has done that
	case port.OpAttach:
		return nil, b.attach(ctx, params.TabID, id)
	case port.OpDetach:
		b.mu.Lock()
		b.dropSessions(params.TabID)
		b.mu.Unlock()
		return nil, b.closeSession(ctx, session)
	case port.OpStartDownload:
		return b.startDownload(ctx, params.URL)
	case port.OpGetDownload:
		return b.getDownload(params.Key), nil
	case port.OpDiscardDownload:
		return nil, b.discardDownload(ctx, params.Key)
	case port.OpCancelDownload:
		return nil, b.cancelDownload(ctx, params.Key)
	case port.OpGetLibrary:
		return unpacked.File(params.Key)
	case port.OpLoad, port.OpStore:
		// No session outlives this process here. Tabs that it leaves in an attached browser are the user's.
		b.mu.Lock()
		defer b.mu.Unlock()
		if request.Method == port.OpStore {
			b.storage[params.Key] = params.Value
			return nil, nil
		}
		return b.storage[params.Key], nil
	}
	return nil, fmt.Errorf("a browser without the extension cannot do %s", request.Method)
}

func (b *browser) describe(ctx context.Context) (port.Host, error) {
	version, err := cdp.Call(ctx, b.root, cdpbrowser.GetVersion, cdp.Empty{})
	_, number, _ := strings.Cut(version.Product, "/")
	major, _, _ := strings.Cut(number, ".")
	brand := "Chromium"
	if strings.Contains(version.UserAgent, " Edg/") {
		brand = "Microsoft Edge"
	}
	own := b.options.Session
	if b.options.Attached {
		own = ""
	}
	return port.Host{
		Brands: []port.Brand{{Brand: brand, Version: major}}, Mac: strings.Contains(version.UserAgent, "Macintosh"),
		Session: own, Attached: b.options.Attached, Watched: b.options.Headed, BrowserID: b.options.BrowserID, Capabilities: b.capabilities,
	}, err
}

var privileged = regexp.MustCompile(`^(view-source:|blob:)?(chrome|edge|brave|devtools|extension)[a-z-]*:`)

func (b *browser) tab(info *target.Info) *port.Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	id := b.tabOf(info.TargetID)
	active := id == b.active && !b.options.Attached
	return &port.Tab{ID: id, WindowID: onlyWindow, TargetID: string(info.TargetID), Title: info.Title, URL: info.URL, Active: active}
}

func (b *browser) listTabs(ctx context.Context) ([]*port.Tab, error) {
	listed, err := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{})
	var tabs []*port.Tab
	for _, info := range listed.TargetInfos {
		if isTab(info) {
			tabs = append(tabs, b.tab(info))
		}
	}
	slices.SortFunc(tabs, func(x, y *port.Tab) int { return x.ID - y.ID })
	if b.options.Attached {
		b.markActive(ctx, tabs)
	}
	return tabs, err
}

// markActive finds the tabs that the user has in front. Recent browsers tell that of a second
// kind of target, which only its title and address tie to a page, so pages with the same of both count as in front too.
func (b *browser) markActive(ctx context.Context, tabs []*port.Tab) {
	listed, _ := cdp.Call(ctx, b.root, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "tab"}}}) // an older one tells of none
	for _, info := range listed.TargetInfos {
		var strip struct {
			Active bool `json:"tabActive"`
		}
		if wire.ParseJSON(info.EmbedderData, &strip) != nil {
			continue
		}
		for _, tab := range tabs {
			tab.Active = tab.Active || strip.Active && tab.URL == info.URL && tab.Title == info.Title
		}
	}
}

func (b *browser) getTab(ctx context.Context, id target.ID) (*port.Tab, error) {
	if id == "" {
		return nil, nil
	}
	got, err := cdp.Call(ctx, b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id})
	if err != nil {
		return nil, ctx.Err() // any other failure means that it has closed
	}
	return b.tab(got.TargetInfo), nil
}

// removeTab returns once the tab has gone; closeTarget itself answers earlier.
func (b *browser) removeTab(ctx context.Context, id target.ID) error {
	destroyed, unsubscribe := b.root.Subscribe(target.TargetDestroyed.Method)
	defer unsubscribe()
	if _, err := cdp.Call(ctx, b.root, target.CloseTarget, target.CloseTargetParams{TargetID: id}); err != nil {
		return err
	}
	for {
		select {
		case event := <-destroyed:
			var gone target.EventTargetDestroyed
			if wire.ParseJSON(event, &gone) == nil && gone.TargetID == id {
				return nil
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (b *browser) loadTab(ctx context.Context, id target.ID, url string) error {
	session, err := b.openSession(ctx, id)
	if err != nil {
		return err
	}
	if url == "" {
		_, err = cdp.Call(ctx, session, page.Reload, page.ReloadParams{})
	} else {
		_, err = cdp.Call(ctx, session, page.Navigate, page.NavigateParams{URL: url})
	}
	return errors.Join(err, b.closeSession(ctx, session.ID))
}

func (b *browser) attach(ctx context.Context, tab int, id target.ID) error {
	// The browser keeps extensions out of its own pages and those of extensions, where settings and passwords are. It does not keep CDP out.
	if shown, _ := b.getTab(ctx, id); b.options.Attached && shown != nil && privileged.MatchString(shown.URL) {
		return errors.New("it shows one of the browser's own pages")
	}
	session, err := b.openSession(ctx, id)
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.attached[tab], b.sessions[session.ID] = session.ID, tab
	return nil
}
