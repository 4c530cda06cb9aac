package core

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A module's memory never shrinks. So a core that has grown, and knows nothing that is not stored, has its host start another.
const (
	renewAfter = 30 * time.Second // without a call
	renewAbove = 64 << 20
)

// PaceCollections is for the core as a module, where a collection slows all work, and memory that was once taken is never given back.
// It lets the heap grow by as much as reading a large page needs, and by a fifth beyond that. It runs again after each collection.
func PaceCollections() {
	const headroom, leastPercent, leastHeap = 16 << 20, 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*headroom/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new([64]byte), func(struct{}) { PaceCollections() }, struct{}{})
}

// watchForIdle starts the idle time again. The lock must be held.
func (e *engine) watchForIdle() {
	if e.idle != nil {
		e.idle.Stop()
	}
	if e.browser.Host.Can(port.CanRenew) {
		e.idle = time.AfterFunc(renewAfter, e.renewIfIdle)
	}
}

func (e *engine) renewIfIdle() {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.Sys < renewAbove {
		return
	}
	for _, poll := range e.idlePolls() {
		poll.cancel() // its client asks again
		<-poll.replied
	}
	taken := e.taken.Load()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.watchForIdle() // the host declines if a frame is on its way here
	if len(e.calls) == 0 && e.browser.IsIdle() {
		e.send(wire.Frame{Kind: wire.KindHost, Method: port.OpRenew, Call: taken, Blob: e.presence})
	}
}

// idlePolls returns the calls that only wait for the user to pick something, if nothing else is going on.
func (e *engine) idlePolls() (polls []*openCall) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, c := range e.calls {
		if c.method != wire.AwaitDrafts || !e.browser.IsIdle() {
			return nil
		}
		polls = append(polls, c)
	}
	return polls
}
