// Package core is the engine: an ordinary Go program that reads and writes frames, and makes every decision.
package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/panel"
	"pi-browser/core/port"
	"pi-browser/core/session"
	_ "pi-browser/core/tools" // declares them
	"pi-browser/core/wire"
)

type engine struct {
	stream *wire.Stream
	port   *port.Port

	mu      sync.Mutex
	started bool
	backlog []wire.Frame     // what came while the ledger was being read
	browser *session.Browser // nil if starting failed
	failure error
	calls   map[callID]*openCall
	lines   map[string]chan struct{} // by session: closed once its latest call has its place on a tab

	idle     *time.Timer
	taken    atomic.Uint64 // how many frames have been dealt with
	presence []byte        // the relay's latest frame of that kind, while the link is up
}

// callID keeps the calls of the extension's pages apart from those of the relay.
type callID struct {
	id    uint64
	local bool
}

type openCall struct {
	method  string
	cancel  context.CancelFunc
	replied chan struct{}
}

// Run serves a host until in ends.
func Run(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	e := &engine{stream: wire.NewStream(in, out), calls: map[callID]*openCall{}, lines: map[string]chan struct{}{}}
	e.port = port.New(e.send)
	go e.start(ctx)
	for {
		f, err := e.stream.Read()
		switch {
		case errors.Is(err, wire.ErrBadFrame):
			e.send(wire.Refusal(0, err))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case f.Kind == wire.KindResult:
			e.port.Deliver(f)
		default:
			e.take(ctx, f)
		}
		e.taken.Add(1)
	}
}

// send drops the frame if the host has gone. The reader then sees the end.
func (e *engine) send(f wire.Frame) { _ = e.stream.Write(f) }

func (e *engine) start(ctx context.Context) {
	var browser *session.Browser
	err := wire.Recover(func() (err error) {
		browser, err = session.Start(ctx, e.port)
		return err
	})()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.browser, e.failure, e.started = browser, err, true
	for _, f := range e.backlog {
		e.handle(ctx, f)
	}
	e.backlog = nil
	if err == nil && browser.Host.ExtensionID != "" {
		go panel.FollowChanges(ctx, browser)
	}
}

func (e *engine) take(ctx context.Context, f wire.Frame) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.started {
		e.handle(ctx, f)
	} else {
		e.backlog = append(e.backlog, f)
	}
}

// handle takes frames in the order they came, with the lock held. It never waits for the browser.
func (e *engine) handle(ctx context.Context, f wire.Frame) {
	if err := wire.Recover(func() error { return e.dispatch(ctx, f) })(); err != nil {
		e.send(wire.Refusal(f.ID, err))
	}
}

func (e *engine) dispatch(ctx context.Context, f wire.Frame) error {
	if f.Remote && (f.Kind == wire.KindEvent || f.Kind == wire.KindNotice) {
		return fmt.Errorf("a relay cannot send a frame of kind %q", f.Kind)
	}
	switch f.Kind {
	case wire.KindCall:
		return e.call(ctx, f)
	case wire.KindCancel:
		if c := e.calls[callID{f.ID, f.Local}]; c != nil {
			c.cancel()
		}
	case wire.KindEvent:
		e.event(f)
	case wire.KindNotice:
		if e.failure == nil {
			e.browser.Notice(f)
		}
	case wire.KindPresence:
		var sessions []string
		e.presence = f.Encode()
		if wire.ParseJSON(f.Body, &sessions) == nil && e.failure == nil {
			e.browser.Presence(sessions)
			e.browser.Changed()
		}
	case wire.KindRefusal: // answering it could start an endless exchange
	default:
		return fmt.Errorf("the core does not take frames of kind %.40q", f.Kind)
	}
	return nil
}

func (e *engine) event(f wire.Frame) {
	switch f.Method {
	case port.LinkUp:
		// A core that could not start still says who it is, so that calls learn why.
		identity := wire.Identity{BrowserID: "unusable", Family: "unknown"}
		if e.browser != nil {
			identity = e.browser.Identity()
		}
		e.send(wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(identity)})
	case port.LinkDown:
		e.presence = nil
		// Their callers have been told that the outcome is unknown, and must not see more happen.
		for id, c := range e.calls {
			if !id.local {
				c.cancel()
			}
		}
	}
	if e.failure == nil {
		e.browser.Event(f)
		if f.Method == port.LinkDown {
			e.browser.Changed()
		}
	}
}

func (e *engine) call(ctx context.Context, f wire.Frame) error {
	if e.failure != nil {
		e.send(wire.Failure(e.failure).Frame(f.ID))
		return nil
	}
	id := callID{f.ID, f.Local}
	if f.Session == "" || f.ID == 0 || e.calls[id] != nil {
		return errors.New("a call needs a session, and an id that is not in use")
	}
	ctx, cancel := context.WithCancel(ctx)
	open := &openCall{f.Method, cancel, make(chan struct{})}
	e.calls[id] = open
	var previous chan struct{}
	placed := make(chan struct{})
	if !f.Local { // a person who steps in does not wait behind the agent
		previous, e.lines[f.Session] = e.lines[f.Session], placed
	}
	inLine := sync.OnceFunc(func() { close(placed) })
	go func() {
		if previous != nil {
			<-previous
		}
		var reply wire.Frame
		if err := wire.Recover(func() error {
			reply = call.Run(ctx, e.browser, f, inLine, e.send).Frame(f.ID)
			return nil
		})(); err != nil {
			reply = wire.Failure(err).Frame(f.ID)
		}
		inLine()
		cancel()
		e.mu.Lock()
		delete(e.calls, id)
		e.watchForIdle()
		if e.lines[f.Session] == placed {
			delete(e.lines, f.Session)
		}
		e.mu.Unlock()
		e.send(reply)
		close(open.replied)
	}()
	return nil
}
