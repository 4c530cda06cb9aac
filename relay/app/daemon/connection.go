package daemon

import (
	"context"
	"errors"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
)

const rejoinEvery = time.Second

// Connection is a session's lasting way to the relay. It connects on first need. After a break it rejoins as soon as
// a relay runs, without starting one, lest the core take the session for vanished. It is safe for concurrent use.
type Connection struct {
	home     home.Home
	envelope wire.Envelope
	life     context.Context
	end      func()

	// Whoever has taken the latest connection, or nil, from here may replace it, and must put one back.
	latest chan *client.Client
}

// NewConnection does nothing until it is asked for a client.
func NewConnection(h home.Home, envelope wire.Envelope) *Connection {
	t := &Connection{home: h, envelope: envelope, latest: make(chan *client.Client, 1)}
	t.life, t.end = context.WithCancel(context.Background())
	t.latest <- nil
	return t
}

// Client returns a connection, and starts the relay if need be.
func (t *Connection) Client(ctx context.Context) (*client.Client, error) {
	c, err := t.ensure(ctx, Connect)
	if _, coded := errors.AsType[*wire.Error](err); err != nil && !coded && ctx.Err() == nil {
		err = wire.Errorf(wire.NoBrowser, "%v", err)
	}
	return c, err
}

func (t *Connection) ensure(ctx context.Context, connect func(context.Context, home.Home) (*client.Client, error)) (c *client.Client, err error) {
	select {
	case c = <-t.latest:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() { t.latest <- c }()
	if c != nil {
		select {
		case <-c.Done():
		default:
			return c, nil
		}
	}
	if c, err = connect(ctx, t.home); c != nil {
		go t.watch(c)
	}
	return c, err
}

func (t *Connection) watch(c *client.Client) {
	select {
	case <-c.Done():
	case <-t.life.Done():
		c.Close()
		return
	}
	for t.life.Err() == nil {
		if next, _ := t.ensure(t.life, dialUnderstood); next != nil {
			next.Attend(t.envelope)
			return
		}
		time.Sleep(rejoinEvery)
	}
}

func dialUnderstood(ctx context.Context, h home.Home) (*client.Client, error) {
	c, err := Dial(ctx, h)
	if c == nil {
		return nil, err
	}
	return ifUnderstood(c)
}

// Close ends the connection, which cancels its open calls.
func (t *Connection) Close() { t.end() }
