package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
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
	b.arranging.Lock()
	defer b.arranging.Unlock()
	ctx, cancel := b.choreContext()
	defer cancel()
	if err := s.mayAct(0); err != nil {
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
	err = b.record(func(book *ledger.Ledger) error {
		delete(book.Opening, address)
		if openErr == nil {
			book.Tabs[tab.ID] = &ledger.Tab{Session: s.ID, TargetID: tab.TargetID}
			if current {
				book.Select(tab.ID)
			}
		}
		return nil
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
