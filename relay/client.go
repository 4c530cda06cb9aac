package relay

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// MaxSessionID is the length of the longest session id, in bytes.
const MaxSessionID = 200

const (
	maxOpenCalls = 256      // of one client
	maxEnvelope  = 64 << 10 // so that a call within the limits always fits a frame
	maxSessions  = 1024     // of one client
)

// Call is a client's call on its way through the relay.
type Call struct {
	wire.Frame

	// Dispatched lets the client's next call be routed. A router calls it once this one has been sent on.
	Dispatched func()

	// FilesOf is the call whose arguments name the files that this one may use: itself, or the held call that it confirms.
	FilesOf wire.Frame

	client link.Conn
}

// client is one connection from Pi, the command line or any other program.
type client struct {
	server   *Server
	conn     link.Conn
	sessions map[string]bool
	latest   chan struct{} // closed once the latest call has been sent on or answered

	mu      sync.Mutex
	cancels map[uint64]context.CancelFunc
}

func (s *Server) serveClient(ctx context.Context, conn link.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := &client{server: s, conn: conn, sessions: map[string]bool{}, latest: make(chan struct{}), cancels: map[uint64]context.CancelFunc{}}
	close(c.latest)
	conn.Serve(ctx, func(f wire.Frame) error {
		switch f.Kind {
		case wire.KindCall:
			return c.start(ctx, f)
		case wire.KindCancel:
			c.cancel(f.ID)
			return nil
		case wire.KindPresence:
			return c.markPresent(f.Envelope)
		}
		return fmt.Errorf("a client cannot send a frame of kind %.40q", f.Kind)
	})
	if len(c.sessions) > 0 {
		s.update(func() {
			for session := range c.sessions {
				s.present[session]--
			}
		})
	}
}

// markPresent notes that a session has a client for as long as this connection lasts.
// The command line connects once per command, so its presence says nothing.
func (c *client) markPresent(envelope wire.Envelope) error {
	switch session := envelope.Session; {
	case session == "" || len(session) > MaxSessionID || !utf8.ValidString(session):
		return fmt.Errorf("a session id of 1 to %d bytes of UTF-8 is required", MaxSessionID)
	case envelope.Client == wire.ClientCLI || c.sessions[session]:
	case len(c.sessions) >= maxSessions:
		return fmt.Errorf("one connection can serve at most %d sessions", maxSessions)
	default:
		c.sessions[session] = true
		c.server.update(func() { c.server.present[session]++ })
	}
	return nil
}

func (c *client) start(ctx context.Context, f wire.Frame) error {
	if err := c.markPresent(f.Envelope); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case f.ID == 0 || c.cancels[f.ID] != nil:
		return errors.New("a call needs an id that is not 0 and not in use")
	case len(f.Method)+len(f.Client)+len(f.Browser)+len(f.Dir)+len(f.UserHome)+len(strings.Join(f.Agents, " ")) > maxEnvelope:
		return fmt.Errorf("a call's method, client, browser and folder may take at most %d bytes", maxEnvelope)
	case len(f.Body)+len(f.Blob) > wire.MaxArguments:
		c.conn.Send(wire.Failure(wire.ArgumentsTooLarge(len(f.Body) + len(f.Blob))).Frame(f.ID))
		return nil
	case len(f.Policy) > wire.MaxPolicy:
		c.conn.Send(wire.Failure(wire.ErrPolicyTooLarge).Frame(f.ID))
		return nil
	case len(c.cancels) >= maxOpenCalls:
		c.conn.Send(wire.Failure(wire.Errorf(wire.TooLarge, "%d calls are already waiting for their replies.", maxOpenCalls)).Frame(f.ID))
		return nil
	}
	ctx, c.cancels[f.ID] = context.WithCancel(ctx)
	previous, dispatched := c.latest, make(chan struct{})
	c.latest = dispatched
	f = wire.Frame{Kind: f.Kind, ID: f.ID, Envelope: f.Envelope, Method: f.Method, Body: f.Body, Blob: f.Blob}
	call := &Call{Frame: f, FilesOf: f, client: c.conn, Dispatched: sync.OnceFunc(func() { close(dispatched) })}
	go func() {
		<-previous // calls reach a browser in the order they were made
		var reply wire.Frame
		if err := wire.Recover(func() error { reply = c.server.Router.Route(ctx, call); return nil })(); err != nil {
			reply = wire.Failure(err).Frame(f.ID)
		}
		call.Dispatched()
		c.cancel(f.ID)
		c.mu.Lock()
		delete(c.cancels, f.ID)
		c.mu.Unlock()
		reply.ID = f.ID
		c.conn.Send(reply)
	}()
	return nil
}

func (c *client) cancel(id uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[id]; cancel != nil {
		cancel()
	}
}
