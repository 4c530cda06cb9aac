package cdphost

import (
	"context"
	"sync"

	"pi-browser/core/wire"
)

// The browser is not read while the core is this far behind.
const (
	maxQueued      = 256
	maxQueuedBytes = 8 << 20
)

// outbox queues frames for the core. Putting never waits, since the core may itself be waiting to write.
// Only the browser's events come unasked, so the queue is bounded by having their reader call awaitRoom.
type outbox struct {
	filled, emptied chan struct{}

	mu     sync.Mutex
	frames []wire.Frame
	bytes  int
}

func newOutbox() *outbox {
	return &outbox{filled: make(chan struct{}, 1), emptied: make(chan struct{}, 1)}
}

func signal(waiter chan struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

func (o *outbox) put(f wire.Frame) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames, o.bytes = append(o.frames, f), o.bytes+len(f.Body)
	signal(o.filled)
}

func (o *outbox) full() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.frames) >= maxQueued || o.bytes >= maxQueuedBytes
}

// awaitRoom is for one goroutine. The core takes frames without waiting for the browser, so room always comes.
func (o *outbox) awaitRoom(ctx context.Context) {
	for o.full() {
		select {
		case <-o.emptied:
		case <-ctx.Done():
			return
		}
	}
}

func (o *outbox) drain(ctx context.Context, stream *wire.Stream) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.filled:
		}
		o.mu.Lock()
		frames := o.frames
		o.frames, o.bytes = nil, 0
		o.mu.Unlock()
		signal(o.emptied)
		for _, f := range frames {
			if stream.Write(f) != nil {
				return
			}
		}
	}
}
