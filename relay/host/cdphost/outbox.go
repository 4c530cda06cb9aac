package cdphost

import (
	"context"
	"sync"

	"pi-browser/core/wire"
)

// outbox queues frames for the core. Putting never waits: the core may itself
// be waiting to write, and the browser's reader must not wait for either.
type outbox struct {
	mu     sync.Mutex
	frames []wire.Frame
	filled chan struct{}
}

func newOutbox() *outbox { return &outbox{filled: make(chan struct{}, 1)} }

func (o *outbox) put(f wire.Frame) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames = append(o.frames, f)
	select {
	case o.filled <- struct{}{}:
	default:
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
		o.frames = nil
		o.mu.Unlock()
		for _, f := range frames {
			if stream.Write(f) != nil {
				return
			}
		}
	}
}
