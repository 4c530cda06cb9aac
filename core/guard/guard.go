// Package guard keeps what a browser's gate goes by: the user's choices, the organisation's policy, the calls that are held, and the records.
package guard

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
	"pi-browser/core/stored"
	"pi-browser/core/wire"
)

// Guard is safe for concurrent use.
type Guard struct {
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
func Start(ctx context.Context, browser *port.Port, host port.Host, changed func()) (*Guard, error) {
	g := &Guard{life: ctx, port: browser, host: host, changed: changed, read: make(chan struct{})}
	if err := stored.Rules.Load(ctx, browser, &g.choices); errors.Is(err, stored.ErrDamaged) {
		g.choices = policy.Choices{Guarded: true} // the safe side
	} else if err != nil {
		return nil, err
	}
	if err := stored.Records.Load(ctx, browser, &g.records); errors.Is(err, stored.ErrDamaged) {
		g.records = nil // nothing depends on them
	} else if err != nil {
		return nil, err
	}
	go func() {
		defer close(g.read)
		g.readManaged()
	}()
	return g, nil
}

// readManaged takes about three seconds just after the browser has started.
func (g *Guard) readManaged() {
	if !g.host.Can(port.CanManage) {
		return
	}
	g.editing.Lock()
	defer g.editing.Unlock()
	var managed policy.Managed
	err := wire.Guard(func() error {
		text, err := port.Ask[string](g.life, g.port, port.OpManaged, port.Params{})
		if err == nil {
			managed, err = policy.ParseManaged([]byte(text))
		}
		return err
	})()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.managed, g.fault = managed, ""; err != nil {
		g.managed, g.fault = policy.Managed{}, err.Error()
	}
	g.changed()
}

// Event takes in an event from the host. It never waits for the browser.
func (g *Guard) Event(f wire.Frame) {
	var answer port.Answer
	switch {
	case f.Method == port.ManagedChanged:
		go g.readManaged()
	case f.Method == port.Answered && wire.ParseJSON(f.Body, &answer) == nil:
		go func() {
			if g.Answer(answer) != nil {
				g.port.Tell(port.OpUnask, port.Params{Key: answer.ID}) // an earlier core asked
			}
		}()
	case f.Method == port.TabRemoved:
		g.withdrawAll(func(h *Hold) bool { return h.Tab == f.Tab })
	}
}

// AwaitManaged waits until the organisation's policy is known.
func (g *Guard) AwaitManaged(ctx context.Context) error {
	select {
	case <-g.read:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Admit fails if the organisation lets none of a client's calls run.
func (g *Guard) Admit(ctx context.Context, agents []string) error {
	if err := g.AwaitManaged(ctx); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.fault != "" {
		return wire.Errorf(wire.Denied, "The organisation's policy for pi-browser cannot be used, so nothing runs until an administrator mends it: %s", g.fault)
	}
	for _, agent := range agents {
		if slices.Contains(g.managed.DisabledAgents, agent) {
			return wire.Errorf(wire.Denied, "The organisation's policy does not let the agent %s use this browser. Tell the user.", agent)
		}
	}
	return nil
}

// Rules returns those that apply to every session.
func (g *Guard) Rules() policy.Rules {
	g.mu.Lock()
	defer g.mu.Unlock()
	return policy.Rules{Managed: g.managed, User: g.choices}
}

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
func (g *Guard) Change(change Change) error {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(g.life, patience)
	defer cancel()
	if err := g.AwaitManaged(ctx); err != nil {
		return err
	}
	g.editing.Lock()
	defer g.editing.Unlock()
	choices, err := change.applyTo(g.Rules())
	if err != nil {
		return err
	}
	if err := g.port.Do(ctx, port.OpStore, stored.Rules.Params(choices)); err != nil {
		return fmt.Errorf("cannot store the rules: %w", err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.choices = choices; change.ClearRecords {
		g.storeRecords(nil)
	}
	g.changed()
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
	choices.Allowed, choices.Blocked = edited(choices.Allowed, allow, block, forget), edited(choices.Blocked, block, allow, forget)
	return choices, cmp.Or(askErr, visitErr, allowErr, blockErr, forgetErr)
}

func switched(name string, before map[policy.Category]bool, change wire.RawJSON, switches map[policy.Category]policy.Switch) (map[policy.Category]bool, error) {
	var given map[policy.Category]bool
	if wire.ParseJSON(change, &given) != nil {
		return nil, wire.Errorf(wire.InvalidArgument, "%s must give true or false for each category.", name)
	}
	after := map[policy.Category]bool{}
	maps.Copy(after, before)
	for category, on := range given {
		if after[category] = on; switches[category].Locked {
			return nil, errLocked
		}
	}
	return after, policy.Among(name, slices.Sorted(maps.Keys(given)), slices.Sorted(maps.Keys(switches)))
}

func edited(list, add policy.Domains, remove ...policy.Domains) policy.Domains {
	removed := slices.Concat(remove...)
	list = append(slices.DeleteFunc(slices.Clone(list), func(site string) bool { return slices.Contains(removed, site) }), add...)
	slices.Sort(list)
	return slices.Compact(list)
}
