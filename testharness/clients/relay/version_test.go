package relay

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/gofrs/flock"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
)

// otherRelay holds the home as a relay of another release would, until it is told to stop.
func otherRelay(t *testing.T, h *rig.Home, release link.Greeting) {
	pairing, lock := pairingOf(t, h), flock.New(h.Path("relay.lock"))
	rig.Check(t, lock.Lock())
	t.Cleanup(func() { _ = lock.Close() })
	stop := make(chan func(), 1)
	stop <- squat(t, pairing, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			var data []byte
			_, data, err = conn.Read(r.Context())
			f, _ := wire.Decode(data)
			answer := wire.Reply{OK: true, Text: "the other relay", Data: wire.JSON(release)}.Frame(f.ID)
			switch {
			case f.Kind == wire.KindHello:
				var hello link.Greeting
				_ = wire.ParseJSON(f.Body, &hello)
				mac := hmac.New(sha256.New, []byte(pairing.Secret))
				fmt.Fprintf(mac, "pi-browser\nrelay\n%d\n%s\n%s", pairing.Port, hello.Nonce, fixedNonce)
				answer = greeting(wire.KindChallenge, link.Greeting{Nonce: fixedNonce, Proof: fmt.Sprintf("%x", mac.Sum(nil))})
			case f.Kind == wire.KindProof:
				answer = greeting(wire.KindWelcome, release)
			case f.Method == "relay.stop":
				(<-stop)()
				_ = lock.Close()
			}
			_ = conn.Write(r.Context(), websocket.MessageBinary, answer.Encode())
		}
	}))
}

func TestOlderRelayIsReplaced(t *testing.T) {
	t.Parallel()
	for _, release := range []link.Greeting{{Version: "0.0.10", Protocol: wire.Protocol}, {Version: wire.Version, Protocol: wire.Protocol - 1}} {
		h := rig.NewHome(t)
		otherRelay(t, h, release)
		expect(t, h.Run(t, "daemon", "status"), 0, "is older than this program", "daemon restart")
		expect(t, h.Run(t, "call", "status"), 0, "No browser is connected")
		if relays := processes(h, "serve"); len(relays) != 1 {
			t.Fatalf("relays: %v", relays)
		}
	}
}

func TestNewerRelayIsLeftRunning(t *testing.T) {
	t.Parallel()
	understood, foreign := rig.NewHome(t), rig.NewHome(t)
	otherRelay(t, understood, link.Greeting{Version: "10.0.0", Protocol: wire.Protocol})
	expect(t, understood.Run(t, "call", "status"), 0, "the other relay")
	expect(t, understood.Run(t, "doctor"), 1, "FAIL relay", "10.0.0", "Update this pi-browser")

	otherRelay(t, foreign, link.Greeting{Version: "10.0.0", Protocol: wire.Protocol + 1})
	expectFailure(t, foreign.Run(t, "call", "status", "--json"), 1, wire.Unsupported, "Update this pi-browser")
	expect(t, foreign.Run(t, "daemon", "restart"), 0, "The relay "+wire.Version+" is running")
}
