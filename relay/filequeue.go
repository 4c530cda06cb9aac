package relay

import (
	"context"
	"errors"
	"sync"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// How long file work that has been stopped gets to take its temporary file away. A disk that hangs must not hold a reply for good.
const tidyTimeout = 3 * time.Second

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
	awaitTidying(idle)
}

// AwaitFileWork waits for the file requests that are under way. A relay that exits sooner could leave a temporary file.
func (s *Server) AwaitFileWork() {
	idle := make(chan struct{})
	go func() {
		s.fileWork.Lock()
		defer s.fileWork.Unlock()
		close(idle)
	}()
	awaitTidying(idle)
}

func awaitTidying(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(tidyTimeout):
	}
}
