package session

import (
	"context"

	"pi-browser/core/port"
)

// showIfWatched keeps the session's current tab in front of a browser that is there to be watched.
func (t *LockedTab) showIfWatched(ctx context.Context) {
	if !t.k.Host.Watched {
		return
	}
	if tab, _ := t.k.Port.Tab(ctx, t.ID); tab != nil && !tab.Active && t.Session.ViewOf(*tab).Current {
		_ = t.k.Port.Do(ctx, port.OpActivateTab, port.Params{TabID: t.ID}) // the call works in the background too
	}
}
