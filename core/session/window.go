package session

import (
	"context"
	"errors"
	"slices"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// The agent window is known by what it holds, so there is no record of it to lose or to go stale.
// A page of ours stays in front there, because a click in a window's front tab takes the focus from other programs.
const placeholderPage = "/agent-window.html"

func (b *Browser) placeholderURL() string {
	return "chrome-extension://" + b.Host.ExtensionID + placeholderPage
}

// isPlaceholder is false once the user has begun to load a page of their own in it.
func (b *Browser) isPlaceholder(tab port.Tab) bool {
	return tab.URL == b.placeholderURL() && (tab.PendingURL == "" || tab.PendingURL == tab.URL)
}

// occupants are a window's tabs by kind.
type occupants struct {
	placeholders  []port.Tab
	agents, users int
}

func (b *Browser) occupantsByWindow(open []port.Tab) map[int]occupants {
	b.mu.Lock()
	defer b.mu.Unlock()
	windows := map[int]occupants{}
	for _, tab := range open {
		in := windows[tab.WindowID]
		switch held := b.book.Tabs[tab.ID]; {
		case held != nil && !held.Claimed:
			in.agents++
		case b.isPlaceholder(tab):
			in.placeholders = append(in.placeholders, tab)
		default:
			in.users++
		}
		windows[tab.WindowID] = in
	}
	return windows
}

// agentWindow returns a window with nothing of the user's in it, and opens one if need be. The caller holds arranging.
func (b *Browser) agentWindow(ctx context.Context, windows []port.Window) (int, error) {
	open, err := b.Port.Tabs(ctx)
	if err != nil {
		return 0, err
	}
	occupied := b.occupantsByWindow(open)
	i := slices.IndexFunc(windows, func(w port.Window) bool {
		in, listed := occupied[w.ID]
		return w.Normal && listed && in.users == 0
	})
	if i < 0 {
		placeholder, err := port.Ask[port.Tab](ctx, b.Port, port.OpOpenWindow, port.Params{URL: b.placeholderURL()})
		return placeholder.WindowID, err
	}
	// The user can close the placeholder, and reloading the extension does. It is not put before their eyes, though.
	if window := windows[i]; len(occupied[window.ID].placeholders) == 0 && !window.Focused {
		placeholder, err := port.Ask[port.Tab](ctx, b.Port, port.OpCreateTab, port.Params{WindowID: window.ID, URL: b.placeholderURL()})
		if err != nil {
			return 0, err
		}
		return window.ID, b.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: placeholder.ID})
	}
	return windows[i].ID, nil
}

// closePlaceholders closes those that no longer stand before an agent's tab. A window with nothing else goes with them.
func (b *Browser) closePlaceholders() error {
	b.arranging.Lock()
	defer b.arranging.Unlock()
	ctx, cancel := b.choreContext()
	defer cancel()
	open, err := b.Port.Tabs(ctx)
	for _, in := range b.occupantsByWindow(open) {
		if in.agents > 0 {
			continue
		}
		for _, placeholder := range in.placeholders {
			refusal := b.Port.Do(ctx, port.OpRemoveTab, port.Params{TabID: placeholder.ID})
			if left, _ := b.Port.Tab(ctx, placeholder.ID); refusal != nil && left != nil {
				err = errors.Join(err, wire.Errorf(wire.CDPError, "The agent window's placeholder, tab %d, did not close: %v The window is still used, "+
					"and the next cleanup tries again.", left.ID, refusal))
			}
		}
	}
	return err
}
