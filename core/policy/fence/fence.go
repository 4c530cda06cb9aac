// Package fence keeps the host told of the sites that tabs may not load.
package fence

import (
	"context"
	"fmt"
	"sync"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// Fences is safe for concurrent use.
type Fences struct {
	port   *port.Port
	wanted func() []port.Fence
	due    chan struct{}

	mu   sync.Mutex // held while the host is told
	told string
}

// New returns fences that follow what wanted returns.
func New(browser *port.Port, wanted func() []port.Fence) *Fences {
	return &Fences{port: browser, wanted: wanted, due: make(chan struct{}, 1)}
}

// Follow updates the host after each call of Invalidate, until ctx ends. Fences outlive a core, so it starts by replacing those of the last.
func (f *Fences) Follow(ctx context.Context) {
	for {
		_ = wire.Recover(func() error { return f.Update(ctx) })() // a call tries again before it acts
		select {
		case <-f.due:
		case <-ctx.Done():
			return
		}
	}
}

// Invalidate says that other fences may be wanted. It never waits.
func (f *Fences) Invalidate() {
	select {
	case f.due <- struct{}{}:
	default:
	}
}

// Update returns once the host has the fences that are wanted now.
func (f *Fences) Update(ctx context.Context) error {
	const patience = 20 * time.Second
	f.mu.Lock()
	defer f.mu.Unlock()
	fences := f.wanted()
	wanted := string(wire.JSON(fences))
	if wanted == f.told {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := f.port.SetFences(ctx, fences); err != nil {
		f.told = ""
		return fmt.Errorf("the browser would not block the policy's sites, so nothing was done: %w", err)
	}
	f.told = wanted
	return nil
}
