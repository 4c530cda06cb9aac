package session

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/session/ledger"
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
func (k *Browser) rulesOf(id string) policy.Rules {
	rules := k.Approvals.Rules()
	if session := k.book.Sessions[id]; session != nil {
		rules.Files = session.Policies
	}
	return rules
}

// Fence returns once neither the turn's tab nor a tab that its page opens can load a blocked site. The page has frames of these sites.
func (t *LockedTab) Fence(sites ...string) error {
	t.k.mu.Lock()
	t.openers = slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return !policy.IsHost(site) })
	t.k.mu.Unlock()
	return t.k.updateFences()
}

func (k *Browser) updateFences() error {
	if !k.Host.Can(port.CanFence) {
		return nil
	}
	return k.fences.Update(k.life)
}

// wantedFences lists the tabs that are kept from their session's blocked sites.
func (k *Browser) wantedFences() (fences []port.Fence) {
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
			fence.Tabs = append(fence.Tabs, tabID)
			if inUse {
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
		t.openersTimer = time.AfterFunc(popupWindow, t.k.fences.Invalidate)
	}
	return t.openers
}
