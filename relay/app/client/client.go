// Package client calls tools through a relay.
package client

import (
	"context"
	"sync"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// Client is one connection to a relay. It is safe for concurrent use.
type Client struct {
	// Relay has the relay's version and protocol.
	Relay link.Greeting

	conn   link.Conn
	closed chan struct{}

	mu      sync.Mutex
	lastID  uint64
	pending map[uint64]openCall
}

type openCall struct {
	replied  chan wire.Reply
	progress func(string) // or nil
}

type progressKey struct{}

// WithProgress returns a context whose calls tell report how they are getting on.
// It is called in order and before the call returns, and holds up the connection while it runs.
func WithProgress(ctx context.Context, report func(text string)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Dial connects to a running relay.
func Dial(ctx context.Context, pairing link.Pairing) (*Client, error) {
	conn, welcome, err := link.Dial(ctx, pairing, link.RoleClient)
	if err != nil {
		return nil, err
	}
	c := &Client{Relay: welcome, conn: conn, closed: make(chan struct{}), pending: map[uint64]openCall{}}
	go func() {
		defer close(c.closed)
		conn.Serve(context.Background(), c.receive)
	}()
	return c, nil
}

func (c *Client) receive(f wire.Frame) error {
	c.mu.Lock()
	call, open := c.pending[f.ID]
	if f.Kind == wire.KindReply || f.Kind == wire.KindRefusal {
		delete(c.pending, f.ID)
	}
	c.mu.Unlock()
	var text string
	switch {
	case !open:
	case f.Kind == wire.KindReply:
		call.replied <- f.Reply()
	case f.Kind == wire.KindRefusal:
		call.replied <- wire.Failure(wire.Errorf(wire.InvalidArgument, "The relay refused the call: %s.", f.Error))
	case f.Kind == wire.KindProgress && call.progress != nil && wire.ParseJSON(f.Body, &text) == nil:
		call.progress(text)
	}
	return nil
}

// Call runs a tool, or one of the methods that mark a session's life. When ctx
// ends the call is cancelled, and the reply says how far it got.
func (c *Client) Call(ctx context.Context, envelope wire.Envelope, method string, args wire.RawJSON) wire.Reply {
	if len(args) > wire.MaxArguments {
		return wire.Failure(wire.ArgumentsTooLarge(len(args)))
	}
	replied := make(chan wire.Reply, 1)
	progress, _ := ctx.Value(progressKey{}).(func(string))
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.pending[id] = openCall{replied, progress}
	c.mu.Unlock()

	c.conn.Send(wire.Frame{Kind: wire.KindCall, ID: id, Envelope: envelope, Method: method, Body: args})
	defer context.AfterFunc(ctx, func() { c.conn.Send(wire.Frame{Kind: wire.KindCancel, ID: id}) })()
	select {
	case reply := <-replied:
		return reply
	case <-c.closed:
		if len(replied) > 0 {
			return <-replied
		}
		return wire.Failure(wire.LinkBroke("relay"))
	}
}

// MarkPresent tells the relay that a session has a client, for as long as this connection lasts.
func (c *Client) MarkPresent(envelope wire.Envelope) {
	c.conn.Send(wire.Frame{Kind: wire.KindPresence, Envelope: envelope})
}

// Answers reports whether the relay is still there, which Done may be late to tell.
func (c *Client) Answers() bool { return c.conn.Answers(context.Background(), 20*time.Second) }

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.closed }

// Close ends the connection, which cancels its open calls.
func (c *Client) Close() {
	c.conn.Close()
	<-c.closed
}
