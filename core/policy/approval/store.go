// Package approval keeps the state of Guarded Mode and of policies: the user's choices, the organisation's policy, the calls that are held, and the records.
package approval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Store is safe for concurrent use.
type Store struct {
	life    context.Context
	port    *port.Port
	host    port.Host
	changed func()
	read    chan struct{} // closed once the organisation's policy is known
	editing sync.Mutex    // held while choices are stored, or that policy is read

	mu      sync.Mutex
	choices policy.Choices // replaced, never changed in place
	managed policy.Managed
	fault   string // why the organisation's policy cannot be used
	records []Record
	holds   []*Hold
}

// Start reads what is stored. It calls changed, which must not wait, whenever a View or the rules may differ.
func Start(ctx context.Context, browser *port.Port, host port.Host, changed func()) (*Store, error) {
	s := &Store{life: ctx, port: browser, host: host, changed: changed, read: make(chan struct{})}
	if err := port.StoredRules.Load(ctx, browser, &s.choices); errors.Is(err, port.ErrDamaged) {
		s.choices = policy.Choices{Guarded: true} // the safe side
	} else if err != nil {
		return nil, err
	}
	if err := port.StoredRecords.Load(ctx, browser, &s.records); errors.Is(err, port.ErrDamaged) {
		s.records = nil // nothing depends on them
	} else if err != nil {
		return nil, err
	}
	s.maskStoredRecords()
	go func() {
		defer close(s.read)
		s.readManaged()
	}()
	return s, nil
}

// readManaged takes about three seconds just after the browser has started.
func (s *Store) readManaged() {
	if !s.host.Can(port.CanManage) {
		return
	}
	s.editing.Lock()
	defer s.editing.Unlock()
	var managed policy.Managed
	err := wire.Recover(func() error {
		text, err := port.Ask[string](s.life, s.port, port.OpManaged, port.Params{})
		if err != nil {
			return err
		}
		managed, err = policy.ParseManaged([]byte(text))
		return err
	})()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.managed, s.fault = managed, ""
	if err != nil {
		s.managed, s.fault = policy.Managed{}, err.Error()
	}
	s.changed()
}

// Event handles an event from the host. It never waits for the browser.
func (s *Store) Event(f wire.Frame) {
	var answer port.Answer
	switch {
	case f.Method == port.ManagedChanged:
		go s.readManaged()
	case f.Method == port.Answered && wire.ParseJSON(f.Body, &answer) == nil:
		go func() {
			if s.Answer(answer) != nil {
				s.port.Tell(port.OpUnask, port.Params{Key: answer.ID}) // an earlier core asked
			}
		}()
	case f.Method == port.TabRemoved:
		s.ForgetClosed(f.Tab)
	}
}

// AwaitManaged waits until the organisation's policy is known.
func (s *Store) AwaitManaged(ctx context.Context) error {
	select {
	case <-s.read:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Admit fails if the organisation lets none of a client's calls run.
func (s *Store) Admit(ctx context.Context, agents []string) error {
	if err := s.AwaitManaged(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault != "" {
		return wire.Errorf(wire.Denied, "The organisation's policy for pi-browser cannot be used, so nothing runs until an administrator mends it: %s", s.fault)
	}
	for _, agent := range agents {
		if slices.Contains(s.managed.DisabledAgents, agent) {
			return wire.Errorf(wire.Denied, "The organisation's policy does not let the agent %s use this browser. Tell the user.", agent)
		}
	}
	return nil
}

// Rules returns those that apply to every session.
func (s *Store) Rules() policy.Rules {
	s.mu.Lock()
	defer s.mu.Unlock()
	return policy.Rules{Managed: s.managed, User: s.choices}
}

// Change is what the user sets anew. What it leaves out stays as it is.
type Change struct {
	Guarded        *bool `json:"guarded"`
	SensitiveSites *bool `json:"sensitiveSites"`
	// These say, by category, whether to ask.
	Ask        wire.RawJSON `json:"ask"`
	FirstVisit wire.RawJSON `json:"firstVisit"`
	// Allow and Block put sites on a list. A block replaces an allowance, but only Forget, which takes sites off both, lifts a block.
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
	choices.Blocked = edited(choices.Blocked, block.WithoutWWW(), forget)
	for i, entry := range change.Allow {
		if bad := choices.Blocked.CheckAllowed(entry); bad != nil {
			return choices, bad.In("allow", i)
		}
	}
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
