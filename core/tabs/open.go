package tabs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/ledger"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// An agent that opens more than this in one turn is in a loop.
const maxSessionTabs = 100

// BlankPrefix starts the address that a tab is opened with. The rest tells it from every other tab.
const BlankPrefix = "about:blank#pi-"

// Open opens a tab behind the user's, in the session's group. It is blank, unless it is given an address that could not be loaded later.
func (s Session) Open(current bool, address string) (int, error) {
	k := s.k
	k.arranging.Lock()
	defer k.arranging.Unlock()
	ctx, cancel := k.chore()
	defer cancel()
	if err := s.mayAct(0); err != nil {
		return 0, err
	}
	address = cmp.Or(address, BlankPrefix+rand.Text()[:10])
	err := k.record(func(book *ledger.Ledger) error {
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
	tab, openErr := k.create(ctx, address)
	err = k.record(func(book *ledger.Ledger) error {
		if delete(book.Opening, address); openErr == nil {
			if book.Tabs[tab.ID] = (&ledger.Tab{Session: s.ID, TargetID: tab.TargetID}); current {
				book.Select(tab.ID)
			}
		}
		return nil
	})
	if err = errors.Join(openErr, err); err != nil {
		return 0, err
	}
	return tab.ID, k.group(ctx, tab)
}

// create makes a tab in the agent window or the user's current one, or in a new one if there is none that can hold it.
func (k *Keeper) create(ctx context.Context, address string) (tab port.Tab, err error) {
	windows, err := k.Port.Windows(ctx)
	if err != nil {
		return tab, err
	}
	op, params := port.OpOpenWindow, port.Params{URL: address}
	for _, w := range windows {
		if w.Normal && (params.WindowID == 0 || w.LastFocused) {
			op, params.WindowID = port.OpCreateTab, w.ID
		}
	}
	if k.Settings().AgentWindow {
		op = port.OpCreateTab
		params.WindowID, err = k.agentWindow(ctx, windows)
	}
	if err == nil {
		tab, err = port.Ask[port.Tab](ctx, k.Port, op, params)
	}
	if port.Refused(err) {
		err = wire.Errorf(wire.CDPError, "The browser would not open a tab: %v", err)
	}
	return tab, err
}

// groupOf returns the key and the title of a session's groups. The lock must be held.
func (k *Keeper) groupOf(session string) (key, title string) {
	if s := k.book.Sessions[session]; s != nil && s.Name != "" {
		return session, k.settings.GroupName + " · " + s.Name
	}
	return "", k.settings.GroupName
}

// group puts an agent's tab in its session's group in that window. The caller holds arranging.
// A tab that the browser will not group, as in a popup window or while the user drags one, works all the same.
func (k *Keeper) group(ctx context.Context, tab port.Tab) error {
	k.mu.Lock()
	held := k.book.Tabs[tab.ID]
	if held == nil || held.Claimed || !k.Host.Can(port.CanGroup) {
		k.mu.Unlock()
		return nil
	}
	key, title := k.groupOf(held.Session)
	k.mu.Unlock()

	existing, err := k.findGroup(ctx, key, tab.WindowID)
	if err != nil {
		return err
	}
	id, err := port.Ask[int](ctx, k.Port, port.OpGroupTab, port.Params{TabID: tab.ID, GroupID: existing, WindowID: tab.WindowID})
	if err == nil && existing == 0 {
		err = k.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title, Color: k.Settings().GroupColor})
	}
	if id == 0 || err != nil && !port.Refused(err) {
		return ctx.Err()
	}
	return k.record(func(book *ledger.Ledger) error {
		held.GroupID, book.Groups[id] = id, key
		return nil
	})
}

// findGroup returns the group that we made for key in a window, or 0. A group of the user's with the same title is never it.
func (k *Keeper) findGroup(ctx context.Context, key string, window int) (int, error) {
	for _, id := range k.groupsFor(key) {
		group, err := port.Ask[*port.Group](ctx, k.Port, port.OpGetGroup, port.Params{GroupID: id})
		switch {
		case err != nil:
			return 0, err
		case !k.stillOurs(group):
			k.mu.Lock()
			delete(k.book.Groups, id)
			k.mu.Unlock()
		case group.WindowID == window:
			return id, nil
		}
	}
	return 0, nil
}

// stillOurs reports whether a group that we made is neither gone nor renamed by the user, which makes it theirs.
func (k *Keeper) stillOurs(group *port.Group) bool {
	return group != nil && strings.HasPrefix(group.Title, k.Settings().GroupName)
}

func (k *Keeper) groupsFor(key string) []int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.book.Groups)), func(id int) bool { return k.book.Groups[id] != key })
}
