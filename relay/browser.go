package relay

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

const (
	cancelTimeout = 3 * time.Second // for a core to confirm that it has stopped a cancelled call
	maxIdentity   = 4 << 10
)

// Call ids start from the clock, so that a reply meant for an earlier relay never matches a call of this one.
var lastCallID = func() *atomic.Uint64 {
	var id atomic.Uint64
	id.Store(uint64(time.Now().UnixMicro()))
	return &id
}()

// Browser is one connection from a browser's host. It is safe for concurrent use.
type Browser struct {
	Peer link.Greeting

	server *Server
	conn   link.Conn
	gone   chan struct{}

	mu   sync.Mutex
	open map[uint64]forwarded
}

type forwarded struct {
	call  *Call
	reply chan wire.Frame
	files *fileQueue
}

func (s *Server) serveBrowser(ctx context.Context, conn link.Conn, peer link.Greeting) {
	b := &Browser{Peer: peer, server: s, conn: conn, gone: make(chan struct{}), open: map[uint64]forwarded{}}
	s.update(func() { s.browsers[b] = true })
	conn.Serve(ctx, func(f wire.Frame) error { return s.fromBrowser(b, f) })
	s.update(func() { delete(s.browsers, b) })
	close(b.gone)
	s.Router.Left(b)
}

func (s *Server) fromBrowser(b *Browser, f wire.Frame) error {
	switch f.Kind {
	case wire.KindAnnounce:
		var identity wire.Identity
		if len(f.Body) > maxIdentity || wire.ParseJSON(f.Body, &identity) != nil || identity.BrowserID == "" {
			return fmt.Errorf("an announcement needs a browserId, and may take at most %d bytes", maxIdentity)
		}
		s.Router.Joined(b, identity)
	case wire.KindReply:
		b.answer(f)
	case wire.KindRefusal:
		b.answer(wire.Failure(fmt.Errorf("the browser refused the call: %.500s", f.Error)).Frame(f.ID))
	case wire.KindProgress:
		if open, ok := b.find(f.ID); ok && open.call.client != (link.Conn{}) { // a router's own call has no client
			f.ID = open.call.ID
			open.call.client.Send(f)
		}
	case wire.KindFile:
		if open, ok := b.find(f.Call); ok {
			open.files.add(f)
		} else {
			b.conn.Send(wire.Result(f.ID, nil, errCallOver))
		}
	default:
		return fmt.Errorf("a browser cannot send a frame of kind %.40q", f.Kind)
	}
	return nil
}

func (b *Browser) answer(reply wire.Frame) {
	if open, ok := b.find(reply.ID); ok {
		b.forget(reply.ID)
		open.reply <- reply
	}
}

func (b *Browser) find(id uint64) (forwarded, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	open, ok := b.open[id]
	return open, ok
}

func (b *Browser) forget(id uint64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.open, id)
}

// Gone reports whether the connection has ended.
func (b *Browser) Gone() bool {
	select {
	case <-b.gone:
		return true
	default:
		return false
	}
}

// Close drops the connection.
func (b *Browser) Close() { b.conn.Close() }

// Forward sends a call to the browser, once. The caller must call await, which returns the reply frame.
func (b *Browser) Forward(ctx context.Context, call *Call) (await func() wire.Frame) {
	if err := ctx.Err(); err != nil {
		return func() wire.Frame { return wire.Failure(err).Frame(0) }
	}
	f := call.Frame
	f.ID = lastCallID.Add(1)
	reply := make(chan wire.Frame, 1)
	files := b.server.newFileQueue(call.Naming(), b.conn)
	b.mu.Lock()
	b.open[f.ID] = forwarded{call, reply, files}
	b.mu.Unlock()
	b.conn.Send(f)
	return func() wire.Frame {
		defer files.stop()
		return b.await(ctx, f.ID, reply)
	}
}

func (b *Browser) await(ctx context.Context, id uint64, reply chan wire.Frame) wire.Frame {
	defer b.forget(id)
	cancelled := ctx.Done()
	var giveUp <-chan time.Time
	for {
		select {
		case answer := <-reply:
			return answer
		case <-cancelled:
			b.conn.Send(wire.Frame{Kind: wire.KindCancel, ID: id})
			cancelled, giveUp = nil, time.After(cancelTimeout)
		case <-giveUp:
			return wire.Failure(ctx.Err()).Frame(0)
		case <-b.gone:
			if len(reply) > 0 {
				return <-reply
			}
			return wire.Failure(wire.LinkBroke("browser")).Frame(0)
		}
	}
}
