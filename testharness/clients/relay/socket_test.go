package relay

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

const fixedNonce = "0123456789abcdef"

// socket is a peer that sends whatever a test likes.
type socket struct {
	*websocket.Conn
	t   *testing.T
	ctx context.Context
}

func dial(t *testing.T, pairing link.Pairing) socket {
	t.Helper()
	ctx := testbrowser.Context(t)
	conn, _, err := websocket.Dial(ctx, "ws://"+pairing.Address()+link.Path, nil) //nolint:bodyclose // the library closes it
	rig.Check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return socket{conn, t, ctx}
}

func (s socket) sendBytes(data []byte) {
	s.t.Helper()
	rig.Check(s.t, s.Write(s.ctx, websocket.MessageBinary, data))
}

func (s socket) send(f wire.Frame) {
	s.t.Helper()
	s.sendBytes(f.Encode())
}

// next returns the next frame other than presence, which a browser may get at any time.
func (s socket) next() wire.Frame {
	s.t.Helper()
	_, data, err := s.Read(s.ctx)
	rig.Check(s.t, err)
	f, err := wire.Decode(data)
	if rig.Check(s.t, err); f.Kind == wire.KindPresence {
		return s.next()
	}
	return f
}

func greeting(kind wire.Kind, g link.Greeting) wire.Frame {
	return wire.Frame{Kind: kind, Body: wire.JSON(g)}
}

func (s socket) hello() (challenge link.Greeting) {
	s.t.Helper()
	s.send(greeting(wire.KindHello, link.Greeting{Nonce: fixedNonce}))
	rig.Check(s.t, wire.ParseJSON(s.next().Body, &challenge))
	return challenge
}

// proofFor follows docs/reference/security.md, not the product's code.
func proofFor(pairing link.Pairing, challenge link.Greeting) string {
	mac := hmac.New(sha256.New, []byte(pairing.Secret))
	fmt.Fprintf(mac, "pi-browser\npeer\n%d\n%s\n%s", pairing.Port, fixedNonce, challenge.Nonce)
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func join(t *testing.T, h *rig.Home, role string, protocol int) socket {
	t.Helper()
	pairing := pairingOf(t, h)
	s := dial(t, pairing)
	s.send(greeting(wire.KindProof, link.Greeting{Proof: proofFor(pairing, s.hello()), Role: role, Protocol: protocol}))
	if f := s.next(); f.Kind != wire.KindWelcome {
		t.Fatalf("not welcome: %+v", f)
	}
	return s
}

// announce returns once the relay has taken the identity, which it shows by refusing the frame after it.
func (s socket) announce(identity wire.Identity) {
	s.t.Helper()
	s.send(wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(identity)})
	s.send(wire.Frame{Kind: "marker"})
	expectRefusal(s.t, s.next(), "marker")
}

func joinAsBrowser(t *testing.T, h *rig.Home, identity wire.Identity) socket {
	t.Helper()
	s := join(t, h, link.RoleBrowser, wire.Protocol)
	s.announce(identity)
	return s
}

// failEveryCall answers calls until the connection ends.
func (s socket) failEveryCall(err error) {
	for {
		_, data, closed := s.Read(s.ctx)
		if closed != nil {
			return
		}
		if f, _ := wire.Decode(data); f.Kind == wire.KindCall {
			_ = s.Write(s.ctx, websocket.MessageBinary, wire.Failure(err).Frame(f.ID).Encode())
		}
	}
}

func callFrame(id uint64, session, method, args string) wire.Frame {
	return wire.Frame{Kind: wire.KindCall, ID: id, Envelope: wire.Envelope{Session: session, Client: wire.ClientCLI}, Method: method, Body: []byte(args)}
}

func expectRefusal(t *testing.T, f wire.Frame, text string) {
	t.Helper()
	if f.Kind != wire.KindRefusal || !strings.Contains(f.Error, text) {
		t.Fatalf("want a refusal with %q, got a %s: %.300s%.300s", text, f.Kind, f.Error, f.Body)
	}
}

func expectCode(t *testing.T, reply wire.Reply, code wire.Code, text string) {
	t.Helper()
	if reply.OK || reply.Error.Code != code || !strings.Contains(reply.Text, text) || len(reply.Text) > 2000 {
		t.Fatalf("want %s with %q, got %.500s", code, text, reply.Text)
	}
}
