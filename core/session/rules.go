package session

import (
	"reflect"
	"slices"

	"pi-browser/core/policy"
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
	rules := k.Guard.Rules()
	if session := k.book.Sessions[id]; session != nil {
		rules.Files = session.Policies
	}
	return rules
}
