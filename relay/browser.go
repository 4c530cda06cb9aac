package relay

import (
	"context"
	"errors"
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
	// A slow link gets this long to work off what ssh has buffered.
	maxSilence = 20 * time.Second
)

// Call ids start from the clock, so that a reply meant for an earlier relay never matches a call of this one.
var (
	firstCallID = uint64(time.Now().UnixMicro())
	callCount   atomic.Uint64
)

// Browser is one connection from a browser's host. It is safe for concurrent use.
type Browser struct {
	Peer link.Greeting

	server *Server
	conn   link.Conn
	life   context.Context // ends with the connection

	mu   sync.Mutex
	open map[uint64]forwarded
}

type forwarded struct {
	call  *Call
	reply chan wire.Frame
	files *fileQueue
}

func (s *Server) serveBrowser(ctx context.Context, conn link.Conn, peer link.Greeting) {
	life, end := context.WithCancel(context.Background())
	b := &Browser{Peer: peer, server: s, conn: conn, life: life, open: map[uint64]forwarded{}}
	s.update(func() { s.browsers[b] = true })
	if peer.Remote {
		go conn.CloseWhenSilent(life, maxSilence)
	}
	conn.Serve(ctx, func(f wire.Frame) error { return s.fromBrowser(b, f) })
	s.update(func() { delete(s.browsers, b) })
	end()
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
	case wire.KindHeartbeat:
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
func (b *Browser) Gone() bool { return b.life.Err() != nil }

// Close drops the connection.
func (b *Browser) Close() { b.conn.Close() }

// Forward sends a call to the browser, once. The caller must call await, which returns the reply frame.
func (b *Browser) Forward(ctx context.Context, call *Call) (await func() wire.Frame) {
	if err := ctx.Err(); err != nil {
		return func() wire.Frame { return wire.Failure(err).Frame(0) }
	}
	f := call.Frame
	f.ID = firstCallID + callCount.Add(1)
	reply := make(chan wire.Frame, 1)
	files := b.server.newFileQueue(call.FilesOf, b.conn)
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
		case <-b.life.Done():
			if len(reply) > 0 {
				return <-reply
			}
			return wire.Failure(wire.LinkBroke("browser")).Frame(0)
		}
	}
}

// How long file work that has been stopped gets to take its temporary file away. A disk that hangs must not hold a reply for good.
const cleanupTimeout = 3 * time.Second

var errCallOver = errors.New("the call is over")

// fileQueue does one call's file requests in order, and off the browser's read loop, which every session shares.
type fileQueue struct {
	server  *Server
	browser link.Conn
	serve   func(request wire.Frame) wire.Frame
	life    context.Context
	cancel  context.CancelFunc

	mu   sync.Mutex
	idle chan struct{} // closed once the latest request has been answered
}

func (s *Server) newFileQueue(call wire.Frame, browser link.Conn) *fileQueue {
	q := &fileQueue{server: s, browser: browser, idle: make(chan struct{})}
	close(q.idle)
	q.life, q.cancel = context.WithCancel(context.Background())
	q.serve = s.Files(q.life, call)
	return q
}

// add returns at once.
func (q *fileQueue) add(request wire.Frame) {
	q.mu.Lock()
	defer q.mu.Unlock()
	previous, done := q.idle, make(chan struct{})
	q.idle = done
	go func() {
		defer close(done)
		<-previous
		q.browser.Send(q.answer(request))
	}()
}

func (q *fileQueue) answer(request wire.Frame) (result wire.Frame) {
	q.server.fileWork.RLock()
	defer q.server.fileWork.RUnlock()
	if q.life.Err() != nil {
		return wire.Result(request.ID, nil, errCallOver)
	}
	if err := wire.Recover(func() error { result = q.serve(request); return nil })(); err != nil {
		return wire.Result(request.ID, nil, err)
	}
	return result
}

// stop cancels the work and waits for it, so that no file changes after the call's reply.
func (q *fileQueue) stop() {
	q.cancel()
	q.mu.Lock()
	idle := q.idle
	q.mu.Unlock()
	awaitCleanup(idle)
}

// AwaitFileWork waits for the file requests that are under way. A relay that exits sooner could leave a temporary file.
func (s *Server) AwaitFileWork() {
	idle := make(chan struct{})
	go func() {
		s.fileWork.Lock()
		defer s.fileWork.Unlock()
		close(idle)
	}()
	awaitCleanup(idle)
}

func awaitCleanup(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(cleanupTimeout):
	}
}
