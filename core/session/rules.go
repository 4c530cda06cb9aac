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
	b := s.browser
	b.mu.Lock()
	state := b.sessions[s.ID]
	known := len(envelope.Policy) == 0 || state != nil && slices.Equal(state.policy, envelope.Policy)
	b.mu.Unlock()
	if !known {
		if err := s.keepPolicy(envelope.Policy); err != nil {
			return policy.Rules{}, err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	rules := b.rulesOf(s.ID)
	rules.NoSensitiveSites = envelope.NoSensitiveSites
	return rules, nil
}

func (s Session) keepPolicy(data []byte) error {
	file, err := policy.ParseFile(data)
	if err != nil {
		return err
	}
	return s.browser.record(func(*ledger.Ledger) error {
		session := s.join()
		switch {
		case slices.ContainsFunc(session.Policies, func(kept policy.File) bool { return reflect.DeepEqual(kept, file) }):
		case len(session.Policies) == maxPolicies:
			return wire.Errorf(wire.TooLarge, "The session has had %d different action policies, which is the limit. End it, and start another.", maxPolicies)
		default:
			session.Policies = append(session.Policies, file)
		}
		s.browser.state(s.ID).policy = data
		return nil
	})
}

// rulesOf must be called with the lock held.
func (b *Browser) rulesOf(id string) policy.Rules {
	rules := b.Approvals.Rules()
	if session := b.book.Sessions[id]; session != nil {
		rules.Files = session.Policies
	}
	return rules
}

// Fence returns once neither the locked tab nor a tab that its page opens can load a blocked site. The page has frames of these sites.
func (t *LockedTab) Fence(sites ...string) error {
	t.browser.mu.Lock()
	t.openers = slices.DeleteFunc(slices.Clone(sites), func(site string) bool { return !policy.IsHost(site) })
	t.browser.mu.Unlock()
	return t.browser.updateFences()
}

func (b *Browser) updateFences() error {
	if !b.Host.Can(port.CanFence) {
		return nil
	}
	return b.fences.Update(b.lifetime)
}

// wantedFences lists the tabs that are kept from their session's blocked sites.
func (b *Browser) wantedFences() (fences []port.Fence) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(b.book.Sessions)) {
		blocked, only := b.rulesOf(id).Fence()
		if len(blocked)+len(only) == 0 || b.book.Sessions[id].HandedOff {
			continue
		}
		fence := port.Fence{Only: only}
		fence.Blocked, fence.Patterns = blocked.Caught()
		for _, tabID := range b.book.TabsOf(id) {
			held, live := b.book.Tabs[tabID], b.live[tabID]
			inUse := live != nil && (live.calls > 0 || live.attached)
			// Where the user may be browsing, they go where they like.
			if held.Awaiting != "" || held.Taken || !inUse && (held.Claimed || held.Mark != "") {
				continue
			}
			fence.Tabs = append(fence.Tabs, tabID)
			if inUse {
				fence.Openers = append(fence.Openers, live.currentOpeners()...)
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
	stopTimer(t.openersTimer)
	if len(t.openers) > 0 {
		t.openersTimer = time.AfterFunc(popupWindow, t.browser.fences.Invalidate)
	}
	return t.openers
}
