package approval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Change is what the user sets anew. What it leaves out stays as it is.
type Change struct {
	Guarded        *bool `json:"guarded"`
	SensitiveSites *bool `json:"sensitiveSites"`
	// These say, by category, whether to ask.
	Ask        wire.RawJSON `json:"ask"`
	FirstVisit wire.RawJSON `json:"firstVisit"`
	// Allow and Block put sites on one list and take them off the other. Forget takes them off both.
	Allow  []string `json:"allow" range:"0 1000"`
	Block  []string `json:"block" range:"0 1000"`
	Forget []string `json:"forget" range:"0 1000"`

	ClearRecords bool `json:"clearRecords"`
}

var errLocked = wire.Errorf(wire.Denied, "Your organisation has locked that setting.")

// Change stores the user's choices, or none of them if one is bad.
func (s *Store) Change(change Change) error {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(s.life, patience)
	defer cancel()
	if err := s.AwaitManaged(ctx); err != nil {
		return err
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	choices, err := change.applyTo(s.Rules())
	if err != nil {
		return err
	}
	if err := s.port.Do(ctx, port.OpStore, port.StoredRules.Params(choices)); err != nil {
		return fmt.Errorf("cannot store the rules: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choices = choices
	if change.ClearRecords {
		s.storeRecords(nil)
	}
	s.changed()
	return nil
}

func (change Change) applyTo(rules policy.Rules) (policy.Choices, error) {
	choices, switches := rules.User, rules.Switches()
	if change.SensitiveSites != nil && switches.SensitiveSites.Locked {
		return choices, errLocked
	}
	choices.Guarded, choices.SensitiveSites = *cmp.Or(change.Guarded, &choices.Guarded), cmp.Or(change.SensitiveSites, choices.SensitiveSites)
	var askErr, visitErr error
	choices.Ask, askErr = switched("ask", choices.Ask, change.Ask, switches.Ask)
	choices.FirstVisit, visitErr = switched("firstVisit", choices.FirstVisit, change.FirstVisit, switches.FirstVisit)
	allow, allowErr := policy.ParseDomains("allow", change.Allow)
	block, blockErr := policy.ParseDomains("block", change.Block)
	forget, forgetErr := policy.ParseDomains("forget", change.Forget)
	choices.Allowed = edited(choices.Allowed, allow, block, block.WithoutWWW(), forget)
	choices.Blocked = edited(choices.Blocked, block.WithoutWWW(), allow, forget)
	return choices, cmp.Or(askErr, visitErr, allowErr, blockErr, forgetErr)
}

func switched(name string, before map[policy.Category]bool, change wire.RawJSON, switches map[policy.Category]policy.Switch) (map[policy.Category]bool, error) {
	var given map[policy.Category]bool
	if wire.ParseJSON(change, &given) != nil {
		return nil, wire.Errorf(wire.InvalidArgument, "%s must give true or false for each category.", name)
	}
	after := maps.Collect(maps.All(before))
	for category, on := range given {
		if switches[category].Locked {
			return nil, errLocked
		}
		after[category] = on
	}
	return after, policy.Among(name, slices.Sorted(maps.Keys(given)), slices.Sorted(maps.Keys(switches)))
}

func edited(list, add policy.Domains, remove ...policy.Domains) policy.Domains {
	removed := slices.Concat(remove...)
	list = append(slices.DeleteFunc(slices.Clone(list), func(site string) bool { return slices.Contains(removed, site) }), add...)
	slices.Sort(list)
	return slices.Compact(list)
}
