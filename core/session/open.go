package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
	"pi-browser/core/wire"
)

// An agent that opens more than this in one turn is in a loop.
const maxSessionTabs = 100

// BlankPrefix starts the address that a tab is opened with. The rest tells it from every other tab.
const BlankPrefix = "about:blank#pi-"

// Open opens a tab behind the user's, in the session's group. It is blank, unless it is given an address that could not be loaded later.
func (s Session) Open(current bool, address string) (int, error) {
	b := s.browser
	ctx, done := b.arrange()
	defer done()
	if err := s.MayAct(0); err != nil {
		return 0, err
	}
	address = cmp.Or(address, BlankPrefix+strings.ToLower(rand.Text()[:10])) // as the browser will write it
	err := b.record(func(book *ledger.Ledger) error {
		if len(book.TabsOf(s.ID)) >= maxSessionTabs {
			return wire.Errorf(wire.TooLarge, "The session has %d tabs, which is the limit. Close some first.", maxSessionTabs)
		}
		s.join()
		book.Opening[address] = s.ID
		return nil
	})
	if err != nil {
		return 0, err
	}
	tab, openErr := b.create(ctx, address)
	if port.Refused(openErr) {
		openErr = wire.Errorf(wire.CDPError, "The browser would not open a tab: %v", openErr)
	}
	err = b.update(func(book *ledger.Ledger) {
		delete(book.Opening, address)
		if openErr == nil {
			book.Tabs[tab.ID] = &ledger.Tab{Session: s.ID, TargetID: tab.TargetID}
			if current {
				book.Select(tab.ID)
			}
		}
	})
	if err = errors.Join(openErr, err); err != nil {
		return 0, err
	}
	return tab.ID, b.group(ctx, tab)
}

// create makes a tab in the agent window or the user's current one, or in a new one if there is none that can hold it.
func (b *Browser) create(ctx context.Context, address string) (tab port.Tab, err error) {
	windows, err := b.Port.Windows(ctx)
	if err != nil {
		return tab, err
	}
	op, params := port.OpOpenWindow, port.Params{URL: address}
	for _, w := range windows {
		if w.Normal && (params.WindowID == 0 || w.LastFocused) {
			op, params.WindowID = port.OpCreateTab, w.ID
		}
	}
	if b.Settings().AgentWindow {
		op = port.OpCreateTab
		if params.WindowID, err = b.agentWindow(ctx, windows); err != nil {
			return tab, err
		}
	}
	return port.Ask[port.Tab](ctx, b.Port, op, params)
}

// The agent window is known by what it holds, so there is no record of it to lose or to go stale.
// A page of ours stays in front there, because a click in a window's front tab takes the focus from other programs.
func (b *Browser) placeholderURL() string {
	return "chrome-extension://" + b.Host.ExtensionID + "/agent-window.html"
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
	ctx, done := b.arrange()
	defer done()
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
