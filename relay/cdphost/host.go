// Package cdphost is a host for a core that reaches its browser over CDP, with no extension.
package cdphost

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/devtools"
	"pi-browser/relay/link"
)

const redialEvery = 100 * time.Millisecond

// Core runs a core over the two ends of its stream until in ends.
type Core func(ctx context.Context, in io.Reader, out io.Writer) error

// Options describe a host.
type Options struct {
	Conn    *devtools.Conn
	Core    Core
	Pairing func() (link.Pairing, error)
	// Downloads is our output folder. Without it, downloads go where the browser puts them.
	Downloads string
	// With Session set, the browser is that session's alone, and the host stops when the session ends.
	Session   string
	BrowserID string
}

type host struct {
	Options
	browser *browser
	toCore  *outbox

	mu       sync.Mutex
	relay    *link.Conn
	endCall  uint64 // the call that ends Session
	finished bool
}

// Run serves the core, and keeps it linked to the relay, until ctx ends or the browser or core does.
func Run(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	coreIn, toCore := io.Pipe()
	fromCore, coreOut := io.Pipe()
	stream := wire.NewStream(fromCore, toCore)
	h := &host{Options: options, toCore: newOutbox()}
	h.browser = newBrowser(options, h.toCore.put)
	stopWatching, err := h.browser.watch(ctx)
	if err != nil {
		return err
	}
	defer stopWatching()

	var workers sync.WaitGroup
	work := func(job func()) { workers.Go(func() { job(); stop() }) }
	work(func() { err = options.Core(ctx, coreIn, coreOut); coreIn.Close(); coreOut.Close() })
	work(func() { h.toCore.drain(ctx, stream) })
	work(func() { h.serveCore(ctx, stream) })
	work(func() { h.stayLinked(ctx) })
	select {
	case <-ctx.Done():
	case <-options.Conn.Closed():
	}
	stop()
	toCore.Close()
	workers.Wait()
	return err
}

func (h *host) serveCore(ctx context.Context, stream *wire.Stream) {
	for {
		f, err := stream.Read()
		switch {
		case errors.Is(err, wire.ErrBadFrame):
		case err != nil:
			return
		case f.Kind == wire.KindCDP:
			h.browser.command(f)
		case f.Kind == wire.KindHost:
			go func() {
				result, err := h.browser.operate(ctx, f)
				h.toCore.put(wire.Result(f.ID, result, err))
			}()
		default:
			h.toRelay(f)
		}
	}
}

func (h *host) toRelay(f wire.Frame) {
	h.mu.Lock()
	relay := h.relay
	if f.Kind == wire.KindReply && f.ID == h.endCall && f.Reply().OK {
		h.finished = true
	}
	h.mu.Unlock()
	if relay != nil {
		relay.Send(f)
	}
}

func (h *host) stayLinked(ctx context.Context) {
	for {
		if pairing, err := h.Pairing(); err == nil {
			if conn, _, err := link.Dial(ctx, pairing, link.RoleBrowser); err == nil && h.serveRelay(ctx, conn) {
				return
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(redialEvery):
		}
	}
}

// serveRelay passes the relay's frames to the core until the link ends, and reports whether the host's session is over.
func (h *host) serveRelay(ctx context.Context, conn link.Conn) bool {
	defer conn.Close()
	h.mu.Lock()
	h.relay = &conn
	h.mu.Unlock()
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkUp})
	conn.Serve(ctx, func(f wire.Frame) error {
		if f.Method == wire.SessionEnd && f.Session == h.Session {
			h.mu.Lock()
			h.endCall = f.ID
			h.mu.Unlock()
		}
		h.toCore.put(f)
		return nil
	})
	h.toCore.put(wire.Frame{Kind: wire.KindEvent, Method: port.LinkDown})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.relay = nil
	return h.finished
}
