package cdphost

import (
	"context"
	"fmt"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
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
