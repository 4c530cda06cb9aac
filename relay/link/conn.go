// Package link is the WebSocket between the relay and a peer, and the handshake that opens it.
package link

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
)

// A peer that takes nothing for this long is dropped, so that it cannot hold up others.
const writeTimeout = 20 * time.Second

// Conn carries one frame per message. One goroutine may read while any number write.
type Conn struct{ socket *websocket.Conn }

// Read returns the next frame. After a wire.ErrBadFrame the connection is still usable.
func (c Conn) Read(ctx context.Context) (wire.Frame, error) {
	kind, data, err := c.socket.Read(ctx)
	if err != nil {
		return wire.Frame{}, err
	}
	if kind != websocket.MessageBinary {
		return wire.Frame{}, fmt.Errorf("%w: frames are binary CBOR, not text", wire.ErrBadFrame)
	}
	f, err := wire.Decode(data)
	if err != nil {
		return wire.Frame{}, fmt.Errorf("%w: %w", wire.ErrBadFrame, err)
	}
	return f, nil
}

// Serve passes each frame to handle until the connection ends. A frame that is
// malformed, or that handle rejects, is answered with a refusal.
func (c Conn) Serve(ctx context.Context, handle func(wire.Frame) error) {
	for {
		f, err := c.Read(ctx)
		if errors.Is(err, wire.ErrBadFrame) {
			c.Send(wire.Refusal(0, err))
			continue
		}
		if err != nil {
			return
		}
		if err := handle(f); err != nil && f.Kind != wire.KindRefusal {
			c.Send(wire.Refusal(f.ID, err))
		}
	}
}

// Send writes a frame. If it cannot, the connection is closed, which its reader reports.
func (c Conn) Send(f wire.Frame) {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	if c.socket.Write(ctx, websocket.MessageBinary, f.Encode()) != nil {
		c.Close()
	}
}

// CloseWhenSilent pings the peer until ctx ends, and closes the connection if an answer takes longer than patience.
// A forwarded port stays open at this end when the network behind it goes. Someone must be reading meanwhile.
func (c Conn) CloseWhenSilent(ctx context.Context, patience time.Duration) {
	defer c.Close()
	for c.Answers(ctx, patience) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(patience / 4):
		}
	}
}

// Answers reports whether the peer answers a ping within patience. Someone must be reading meanwhile.
func (c Conn) Answers(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return c.socket.Ping(ctx) == nil
}

// Close ends the connection at once.
func (c Conn) Close() { _ = c.socket.CloseNow() }
