package tabs

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"pi-browser/core/ledger"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

const maxPolicies = 16 // of one session

// Rules returns those for a call. A policy file that it brings is kept until the session ends.
func (s Session) Rules(envelope wire.Envelope) (policy.Rules, error) {
	k := s.k
	k.mu.Lock()
	state := k.sessions[s.ID]
	known := len(envelope.Policy) == 0 || state != nil && slices.Equal(state.policy, envelope.Policy)
	k.mu.Unlock()
	if !known {
		if err := s.keepPolicy(envelope.Policy); err != nil {
			return policy.Rules{}, err
		}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	rules := k.rulesOf(s.ID)
	rules.NoSensitiveSites = envelope.NoSensitiveSites
	return rules, nil
}

func (s Session) keepPolicy(data []byte) error {
	file, err := policy.ParseFile(data)
	if err != nil {
		return err
	}
	return s.k.record(func(book *ledger.Ledger) error {
		s.join()
		switch session := book.Sessions[s.ID]; {
		case slices.ContainsFunc(session.Policies, func(kept policy.File) bool { return reflect.DeepEqual(kept, file) }):
		case len(session.Policies) == maxPolicies:
			return wire.Errorf(wire.TooLarge, "The session has had %d different action policies, which is the limit. End it, and start another.", maxPolicies)
		default:
			session.Policies = append(session.Policies, file)
		}
		s.k.state(s.ID).policy = data
		return nil
	})
}

// rulesOf must be called with the lock held.
func (k *Keeper) rulesOf(id string) policy.Rules {
	rules := k.Guard.Rules()
	if session := k.book.Sessions[id]; session != nil {
		rules.Files = session.Policies
	}
	return rules
}

// fencing is what the host has been told of the sites that tabs may not load.
type fencing struct {
	due  chan struct{}
	mu   sync.Mutex // held while it is told
	told string
}

// Fence returns once neither the turn's tab nor a tab that its page opens can load a blocked site. The page has frames of these sites.
func (t *Turn) Fence(sites ...string) error {
	t.k.mu.Lock()
	t.openers = slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return !policy.IsHost(site) })
	t.k.mu.Unlock()
	return t.k.mendFences()
}

// keepFences follows the ledger and the rules. Fences outlive a core, so it starts by replacing those of the last.
func (k *Keeper) keepFences(ctx context.Context) {
	if k.Guard.AwaitManaged(ctx) != nil {
		return
	}
	for {
		_ = wire.Guard(k.mendFences)() // a call tries again before it acts
		select {
		case <-k.fencing.due:
		case <-ctx.Done():
			return
		}
	}
}

func (k *Keeper) mendFences() error {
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

func (k *Keeper) fences() (fences []port.Fence) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(k.book.Sessions)) {
		var fence port.Fence
		if fence.Blocked, fence.Only = k.rulesOf(id).Fence(); len(fence.Blocked)+len(fence.Only) == 0 || k.book.Sessions[id].HandedOff {
			continue
		}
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
func (k *Keeper) refence() {
	select {
	case k.fencing.due <- struct{}{}:
	default:
	}
}
