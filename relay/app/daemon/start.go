package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
)

const (
	pollEvery    = 5 * time.Millisecond
	startTimeout = 30 * time.Second
)

var controlEnvelope = wire.Envelope{Session: "relay", Client: wire.ClientCLI}

// Connect returns a client of the home's relay, which it starts if need be, and replaces if it is older than this program.
// However many race here, one of them starts it and the rest wait.
func Connect(ctx context.Context, h home.Home) (*client.Client, error) {
	pairing, err := h.Pairing()
	if err != nil {
		return nil, err
	}
	c, err := client.Dial(ctx, pairing)
	if err == nil && !outdated(c.Relay) {
		return ifUnderstood(c)
	} else if err == nil {
		c.Close()
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	starting := flock.New(h.Path("start.lock"))
	if _, err := starting.TryLockContext(ctx, pollEvery); err != nil {
		return nil, fmt.Errorf("another client is stuck starting the relay: %w", err)
	}
	defer starting.Close()

	switch c, err = Dial(ctx, h); {
	case err != nil:
		return nil, err
	case c != nil && !outdated(c.Relay):
		return ifUnderstood(c)
	case c != nil:
		c.Close()
		if _, err := Stop(ctx, h); err != nil {
			return nil, fmt.Errorf("the running relay (%s) is older than this program, and cannot be replaced: %w", c.Relay.Version, err)
		}
	}
	err = Spawn(ctx, h, "relay.log", []string{"serve"}, func() bool {
		if c = nil; Alive(h) {
			c, _ = client.Dial(ctx, pairing)
		}
		return c != nil
	})
	if err != nil {
		return nil, fmt.Errorf("the relay did not start: %w", err)
	}
	return c, nil
}

// Alive reports whether a relay process holds the home.
func Alive(h home.Home) bool {
	lock := lifeLock(h)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Describe asks a relay about itself.
func Describe(ctx context.Context, c *client.Client) (info Info, err error) {
	reply := c.Call(ctx, controlEnvelope, methodInfo, nil)
	if !reply.OK {
		return info, reply.Error
	}
	err = wire.ParseJSON(reply.Data, &info)
	return info, err
}

// Dial returns a client of the home's relay, or nil if none is running.
func Dial(ctx context.Context, h home.Home) (*client.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// A relay that holds the lock but does not answer is on its way up or down.
	for ; Alive(h); time.Sleep(pollEvery) {
		pairing, err := h.Pairing()
		if err != nil {
			return nil, err
		}
		if c, err := client.Dial(ctx, pairing); err == nil {
			return c, nil
		} else if ctx.Err() != nil {
			return nil, fmt.Errorf("a relay is running for this home, but cannot be reached on port %d: %w", pairing.Port, err)
		}
	}
	return nil, nil
}

// Stop ends the home's relay, waits until it has gone, and reports whether one was running.
func Stop(ctx context.Context, h home.Home) (bool, error) {
	c, err := Dial(ctx, h)
	if c == nil {
		return false, err
	}
	defer c.Close()
	c.Call(ctx, controlEnvelope, methodStop, nil) // it may go before it answers
	lock := lifeLock(h)
	defer lock.Close()
	if gone, err := tryFor(ctx, lock, startTimeout); !gone {
		return true, errors.Join(errors.New("the relay did not stop"), err)
	}
	return true, nil
}
