package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
)

// groupOf returns the key and the title of a session's groups. The lock must be held.
func (k *Browser) groupOf(session string) (key, title string) {
	if s := k.book.Sessions[session]; s != nil && s.Name != "" {
		return session, k.settings.GroupName + " · " + s.Name
	}
	return "", k.settings.GroupName
}

// group puts an agent's tab in its session's group in that window. The caller holds arranging.
// A tab that the browser will not group, as in a popup window or while the user drags one, works all the same.
func (k *Browser) group(ctx context.Context, tab port.Tab) error {
	k.mu.Lock()
	held := k.book.Tabs[tab.ID]
	if held == nil || held.Claimed || !k.Host.Can(port.CanGroup) {
		k.mu.Unlock()
		return nil
	}
	key, title := k.groupOf(held.Session)
	moves := held.GroupID != 0
	k.mu.Unlock()
	if moves { // or after a crash halfway it would seem that the user had pulled it out
		if err := k.record(func(*ledger.Ledger) error { held.GroupID = 0; return nil }); err != nil {
			return err
		}
	}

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
func (k *Browser) findGroup(ctx context.Context, key string, window int) (int, error) {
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
func (k *Browser) stillOurs(group *port.Group) bool {
	return group != nil && strings.HasPrefix(group.Title, k.Settings().GroupName)
}

func (k *Browser) groupsFor(key string) []int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(k.book.Groups)), func(id int) bool { return k.book.Groups[id] != key })
}

// regroup moves a tab to its session's group, unless the user has pulled it out of ours. The caller holds arranging.
func (k *Browser) regroup(ctx context.Context, id int) error {
	tab, err := k.Port.Tab(ctx, id)
	if tab == nil {
		return err
	}
	k.mu.Lock()
	if held := k.book.Tabs[id]; held != nil {
		held.SawInGroup(tab.GroupID)
	}
	k.mu.Unlock()
	return k.group(ctx, *tab)
}
