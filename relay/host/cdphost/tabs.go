package cdphost

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

var privileged = regexp.MustCompile(`^(view-source:|blob:)?(chrome|edge|brave|devtools|extension)[a-z-]*:`)

func (b *browser) tab(info *target.Info) *port.Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	id := b.tabOf(info.TargetID)
	return &port.Tab{ID: id, WindowID: onlyWindow, TargetID: string(info.TargetID), Title: info.Title, URL: info.URL, Active: id == b.active && !b.options.Attached}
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
		b.markFronts(ctx, tabs)
	}
	return tabs, err
}

// markFronts finds the tabs that the user has in front. Recent browsers tell that of a second
// kind of target, which only its title and address tie to a page, so twins of one count as in front too.
func (b *browser) markFronts(ctx context.Context, tabs []*port.Tab) {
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
