package link

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/mod/semver"

	"pi-browser/core/wire"
)

const (
	// Path is where the relay takes links.
	Path = "/link"
	// PingPath answers 204. An extension polls it, because a failed WebSocket would be logged as its error.
	PingPath = "/ping"
	// WakingPath is asked for by an extension whose worker is starting.
	WakingPath = "/waking"

	handshakeTimeout = 10 * time.Second
	handshakeLimit   = 4 << 10
	minNonce         = 16
)

// The roles of a peer.
const (
	RoleClient  = "client"
	RoleBrowser = "browser"
)

// ErrImpostor means that what listens on the port did not prove that it knows the pairing secret.
var ErrImpostor = errors.New("the program on that port is not this home's relay")

// Pairing is what the relay and its peers share.
type Pairing struct {
	Port   int    `json:"port"`
	Secret string `json:"secret"`
	// Remote says that the user's browser is on another machine, and reaches the relay through a forwarded port.
	Remote bool `json:"remote,omitzero"`
}

// Address is the only address the relay listens on, and the only Host it answers to.
func (p Pairing) Address() string { return fmt.Sprintf("127.0.0.1:%d", p.Port) }

// proof shows knowledge of the secret. It names the side, so that it cannot be
// reflected, and the port, so that it cannot be passed on to a relay elsewhere.
func (p Pairing) proof(side, peerNonce, relayNonce string) string {
	mac := hmac.New(sha256.New, []byte(p.Secret))
	fmt.Fprintf(mac, "pi-browser\n%s\n%d\n%s\n%s", side, p.Port, peerNonce, relayNonce)
	return hex.EncodeToString(mac.Sum(nil))
}

// Greeting is the body of every frame of the handshake. Nothing but a nonce is sent before the other side's proof.
type Greeting struct {
	Nonce    string `json:"nonce,omitempty"`
	Proof    string `json:"proof,omitempty"`
	Role     string `json:"role,omitempty"`
	Version  string `json:"version,omitempty"`
	Protocol int    `json:"protocol,omitzero"`
	Remote   bool   `json:"remote,omitzero"` // as the extension's own copy of the pairing has it
}

func (c Conn) greet(kind wire.Kind, g Greeting) { c.Send(wire.Frame{Kind: kind, Body: wire.JSON(g)}) }

func (c Conn) expect(ctx context.Context, kind wire.Kind) (g Greeting, err error) {
	f, err := c.Read(ctx)
	switch {
	case err != nil:
	case f.Kind == wire.KindRefusal:
		err = errors.New(f.Error)
	case f.Kind != kind:
		err = fmt.Errorf("expected a %s frame, not %.40q", kind, f.Kind)
	default:
		err = wire.ParseJSON(f.Body, &g)
	}
	return g, err
}

// Proxies named in the environment must not see the link.
var direct = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Dial opens a link to the relay, and returns the relay's welcome.
func Dial(ctx context.Context, pairing Pairing, role string) (Conn, Greeting, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	//nolint:bodyclose // the library closes it
	socket, response, err := websocket.Dial(ctx, "ws://"+pairing.Address()+Path, &websocket.DialOptions{HTTPClient: direct})
	if err != nil && response != nil {
		err = ErrImpostor
	}
	if err != nil {
		return Conn{}, Greeting{}, err
	}
	c := Conn{socket}
	socket.SetReadLimit(handshakeLimit)
	welcome, err := c.introduce(ctx, pairing, role)
	if err != nil {
		c.Close()
		return Conn{}, Greeting{}, err
	}
	socket.SetReadLimit(wire.MaxFrame)
	return c, welcome, nil
}

func (c Conn) introduce(ctx context.Context, pairing Pairing, role string) (Greeting, error) {
	nonce := rand.Text()
	c.greet(wire.KindHello, Greeting{Nonce: nonce})
	challenge, err := c.expect(ctx, wire.KindChallenge)
	if err != nil {
		return Greeting{}, fmt.Errorf("it did not answer the handshake: %w", err)
	}
	if !hmac.Equal([]byte(challenge.Proof), []byte(pairing.proof("relay", nonce, challenge.Nonce))) {
		return Greeting{}, ErrImpostor
	}
	c.greet(wire.KindProof, Greeting{Proof: pairing.proof("peer", nonce, challenge.Nonce), Role: role, Version: wire.Version, Protocol: wire.Protocol})
	return c.expect(ctx, wire.KindWelcome)
}

// Accept opens a link from a peer, and returns what the peer says of itself. The caller has checked Host and Origin.
func Accept(w http.ResponseWriter, r *http.Request, pairing Pairing) (Conn, Greeting, error) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return Conn{}, Greeting{}, err
	}
	c := Conn{socket}
	socket.SetReadLimit(handshakeLimit)
	ctx, cancel := context.WithTimeout(r.Context(), handshakeTimeout)
	defer cancel()
	peer, err := c.challenge(ctx, pairing)
	if err != nil {
		c.Send(wire.Refusal(0, err))
		c.Close()
		return Conn{}, Greeting{}, err
	}
	socket.SetReadLimit(wire.MaxFrame)
	c.greet(wire.KindWelcome, Greeting{Version: wire.Version, Protocol: wire.Protocol})
	return c, peer, nil
}

func (c Conn) challenge(ctx context.Context, pairing Pairing) (Greeting, error) {
	hello, err := c.expect(ctx, wire.KindHello)
	if err != nil {
		return Greeting{}, err
	}
	if len(hello.Nonce) < minNonce {
		return Greeting{}, fmt.Errorf("the hello needs a nonce of at least %d characters", minNonce)
	}
	nonce := rand.Text()
	c.greet(wire.KindChallenge, Greeting{Nonce: nonce, Proof: pairing.proof("relay", hello.Nonce, nonce)})
	peer, err := c.expect(ctx, wire.KindProof)
	switch {
	case err != nil:
		return Greeting{}, err
	case !hmac.Equal([]byte(peer.Proof), []byte(pairing.proof("peer", hello.Nonce, nonce))):
		return Greeting{}, errors.New("wrong pairing secret")
	case peer.Role != RoleClient && peer.Role != RoleBrowser:
		return Greeting{}, fmt.Errorf("unknown role %.40q", peer.Role)
	}
	return peer, nil
}

// Compare is negative for a peer that is older than this program, and positive for a newer one.
func (g Greeting) Compare() int {
	return cmp.Or(cmp.Compare(g.Protocol, wire.Protocol), semver.Compare("v"+g.Version, "v"+wire.Version))
}

// Compatible reports whether the peer and this program read each other's frames, which different versions of one protocol do.
func (g Greeting) Compatible() bool { return g.Protocol == wire.Protocol }

// ExtensionAdvice says whether to update the relay, which is this program, or the extension. It is empty if their versions agree.
func (g Greeting) ExtensionAdvice() string {
	relation := "older than"
	if !g.Compatible() {
		relation = "too old for"
	}
	switch order := g.Compare(); {
	case order < 0:
		const fix = "Update the extension: run `pi-browser setup`, then reload it at chrome://extensions."
		return fmt.Sprintf("The extension (%s) is %s the relay (%s). %s", g.Version, relation, wire.Version, fix)
	case order > 0:
		const fix = "Update pi-browser, then run `pi-browser daemon restart`."
		return fmt.Sprintf("The relay (%s) is %s the extension (%s). %s", wire.Version, relation, g.Version, fix)
	}
	return ""
}

// RelayMismatch says whether to update the relay or this program, which is its client. It is nil if their versions agree.
func (g Greeting) RelayMismatch() error {
	if g.Compare() == 0 {
		return nil
	}
	relation, fix := "older", "Update the relay: run"
	if g.Compare() > 0 {
		relation, fix = "newer", "Update this pi-browser, or go back to it with"
	}
	return wire.Errorf(wire.Unsupported, "The running relay (%s, protocol %d) is %s than this program (%s, protocol %d). %s `pi-browser daemon restart`.",
		g.Version, g.Protocol, relation, wire.Version, wire.Protocol, fix)
}
