package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// fencing is what the host has been told of the sites that tabs may not load.
type fencing struct {
	due  chan struct{}
	mu   sync.Mutex // held while it is told
	told string
}

// Fence returns once neither the turn's tab nor a tab that its page opens can load a blocked site. The page has frames of these sites.
func (t *LockedTab) Fence(sites ...string) error {
	t.k.mu.Lock()
	t.openers = slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return !policy.IsHost(site) })
	t.k.mu.Unlock()
	return t.k.mendFences()
}

// keepFences follows the ledger and the rules. Fences outlive a core, so it starts by replacing those of the last.
func (k *Browser) keepFences(ctx context.Context) {
	if k.Guard.AwaitManaged(ctx) != nil {
		return
	}
	for {
		_ = wire.Recover(k.mendFences)() // a call tries again before it acts
		select {
		case <-k.fencing.due:
		case <-ctx.Done():
			return
		}
	}
}

func (k *Browser) mendFences() error {
	if !k.Host.Can(port.CanFence) {
		return nil
	}
	k.fencing.mu.Lock()
	defer k.fencing.mu.Unlock()
	fences := k.fences()
	wanted := string(wire.JSON(fences))
	if wanted == k.fencing.told {
		return nil
	}
	ctx, cancel := k.chore()
	defer cancel()
	if err := k.Port.SetFences(ctx, fences); err != nil {
		k.fencing.told = ""
		return fmt.Errorf("the browser would not block the policy's sites, so nothing was done: %w", err)
	}
	k.fencing.told = wanted
	return nil
}

func (k *Browser) fences() (fences []port.Fence) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(k.book.Sessions)) {
		blocked, only := k.rulesOf(id).Fence()
		if len(blocked)+len(only) == 0 || k.book.Sessions[id].HandedOff {
			continue
		}
		fence := port.Fence{Only: only}
		fence.Blocked, fence.Patterns = blocked.Caught()
		for _, tabID := range k.book.TabsOf(id) {
			held, life := k.book.Tabs[tabID], k.live[tabID]
			inUse := life != nil && (life.calls > 0 || life.attached)
			// Where the user may be browsing, they go where they like.
			if held.Awaiting != "" || held.Taken || !inUse && (held.Claimed || held.Mark != "") {
				continue
			}
			if fence.Tabs = append(fence.Tabs, tabID); inUse {
				fence.Openers = append(fence.Openers, life.currentOpeners()...)
			}
		}
		if len(fence.Tabs) > 0 {
			fences = append(fences, fence)
		}
	}
	return fences
}

// currentOpeners lasts as long as a new tab would count as the session's doing. The lock must be held.
func (t *Tab) currentOpeners() []string {
	if t.calls == 0 && time.Since(t.used) >= popupWindow {
		t.openers = nil
	}
	if t.openersTimer != nil {
		t.openersTimer.Stop()
	}
	if len(t.openers) > 0 {
		t.openersTimer = time.AfterFunc(popupWindow, t.k.refence)
	}
	return t.openers
}

// refence never waits, and may be called with or without the lock.
func (k *Browser) refence() {
	select {
	case k.fencing.due <- struct{}{}:
	default:
	}
}
