package core

import (
	"runtime"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
)

// A module's memory never shrinks. So a core that has grown, and knows nothing that is not stored, has its host start another.
const (
	renewAfter = 30 * time.Second // without a call
	renewAbove = 64 << 20
)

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
	e.mu.Lock()
	defer e.mu.Unlock()
	if memory.Sys < renewAbove {
		return
	}
	e.watchForIdle() // the host declines if a frame is on its way here
	if len(e.calls) == 0 && e.browser.IsIdle() {
		e.send(wire.Frame{Kind: wire.KindHost, Method: port.OpRenew, Call: e.taken, Blob: e.presence})
	}
}
