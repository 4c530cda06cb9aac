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
func (b *Browser) groupOf(session string) (key, title string) {
	if s := b.book.Sessions[session]; s != nil && s.Name != "" {
		return session, b.settings.GroupName + " · " + s.Name
	}
	return "", b.settings.GroupName
}

// group puts an agent's tab in its session's group in that window. The caller holds arranging.
// A tab that the browser will not group, as in a popup window or while the user drags one, works all the same.
func (b *Browser) group(ctx context.Context, tab port.Tab) error {
	b.mu.Lock()
	held := b.book.Tabs[tab.ID]
	if held == nil || held.Claimed || !b.Host.Can(port.CanGroup) {
		b.mu.Unlock()
		return nil
	}
	key, title := b.groupOf(held.Session)
	moves := held.GroupID != 0
	b.mu.Unlock()
	if moves { // or after a crash halfway it would seem that the user had pulled it out
		if err := b.update(func(*ledger.Ledger) { held.GroupID = 0 }); err != nil {
			return err
		}
	}

	existing, err := b.findGroup(ctx, key, tab.WindowID)
	if err != nil {
		return err
	}
	id, err := port.Ask[int](ctx, b.Port, port.OpGroupTab, port.Params{TabID: tab.ID, GroupID: existing, WindowID: tab.WindowID})
	if err == nil && existing == 0 {
		err = b.Port.Do(ctx, port.OpUpdateGroup, port.Params{GroupID: id, Title: title, Color: b.Settings().GroupColor})
	}
	if id == 0 || err != nil && !port.Refused(err) {
		return ctx.Err()
	}
	return b.update(func(book *ledger.Ledger) { held.GroupID, book.Groups[id] = id, key })
}

// findGroup returns the group that we made for key in a window, or 0. A group of the user's with the same title is never it.
func (b *Browser) findGroup(ctx context.Context, key string, window int) (int, error) {
	for _, id := range b.groupsFor(key) {
		group, err := port.Ask[*port.Group](ctx, b.Port, port.OpGetGroup, port.Params{GroupID: id})
		switch {
		case err != nil:
			return 0, err
		case !b.stillOurs(group):
			b.mu.Lock()
			delete(b.book.Groups, id)
			b.mu.Unlock()
		case group.WindowID == window:
			return id, nil
		}
	}
	return 0, nil
}

// stillOurs reports whether a group that we made is neither gone nor renamed by the user, which makes it theirs.
func (b *Browser) stillOurs(group *port.Group) bool {
	return group != nil && strings.HasPrefix(group.Title, b.Settings().GroupName)
}

func (b *Browser) groupsFor(key string) []int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.book.Groups)), func(id int) bool { return b.book.Groups[id] != key })
}

// regroup moves a tab to its session's group, unless the user has pulled it out of ours. The caller holds arranging.
func (b *Browser) regroup(ctx context.Context, id int) error {
	tab, err := b.Port.Tab(ctx, id)
	if tab == nil {
		return err
	}
	b.mu.Lock()
	if held := b.book.Tabs[id]; held != nil {
		held.SawInGroup(tab.GroupID)
	}
	b.mu.Unlock()
	return b.group(ctx, *tab)
}

// dissolveUnusedGroups takes apart those of our groups that hold only tabs which have become the user's.
// The browser saves a group that closes with its window, in the bookmarks bar, and no extension can delete it there.
func (b *Browser) dissolveUnusedGroups() {
	ctx, done := b.arrange()
	defer done()
	b.mu.Lock()
	groups := slices.Sorted(maps.Keys(b.book.Groups))
	b.mu.Unlock()
	if len(groups) == 0 {
		return
	}
	open, _ := b.Port.Tabs(ctx) // whatever fails here, the next tidying tries again
	for _, id := range groups {
		if !b.isLeftToUser(id, open) {
			continue
		}
		if group, _ := port.Ask[*port.Group](ctx, b.Port, port.OpGetGroup, port.Params{GroupID: id}); b.stillOurs(group) {
			_ = b.Port.Do(ctx, port.OpDissolve, port.Params{GroupID: id})
		}
	}
}

// isLeftToUser reports whether a group has tabs, and no session holds any of them.
func (b *Browser) isLeftToUser(group int, open []port.Tab) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	members := slices.DeleteFunc(slices.Clone(open), func(tab port.Tab) bool { return tab.GroupID != group })
	return len(members) > 0 && !slices.ContainsFunc(members, func(tab port.Tab) bool { return b.book.Tabs[tab.ID] != nil })
}
