// Package approval keeps what a browser's gate goes by: the user's choices, the organisation's policy, the calls that are held, and the records.
package approval

import (
	"context"
	"errors"
	"slices"
	"sync"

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
	g := &Store{life: ctx, port: browser, host: host, changed: changed, read: make(chan struct{})}
	if err := port.StoredRules.Load(ctx, browser, &g.choices); errors.Is(err, port.ErrDamaged) {
		g.choices = policy.Choices{Guarded: true} // the safe side
	} else if err != nil {
		return nil, err
	}
	if err := port.StoredRecords.Load(ctx, browser, &g.records); errors.Is(err, port.ErrDamaged) {
		g.records = nil // nothing depends on them
	} else if err != nil {
		return nil, err
	}
	g.maskStoredRecords()
	go func() {
		defer close(g.read)
		g.readManaged()
	}()
	return g, nil
}

// readManaged takes about three seconds just after the browser has started.
func (g *Store) readManaged() {
	if !g.host.Can(port.CanManage) {
		return
	}
	g.editing.Lock()
	defer g.editing.Unlock()
	var managed policy.Managed
	err := wire.Recover(func() error {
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
func (g *Store) Event(f wire.Frame) {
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
func (g *Store) AwaitManaged(ctx context.Context) error {
	select {
	case <-g.read:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Admit fails if the organisation lets none of a client's calls run.
func (g *Store) Admit(ctx context.Context, agents []string) error {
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
func (g *Store) Rules() policy.Rules {
	g.mu.Lock()
	defer g.mu.Unlock()
	return policy.Rules{Managed: g.managed, User: g.choices}
}
