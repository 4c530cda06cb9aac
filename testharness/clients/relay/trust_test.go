package relay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestWebPageGetsNothing(t *testing.T) {
	t.Parallel()
	h, s := rig.NewHome(t), site.New(t)
	pairing := pairingOf(t, h)
	browser := testbrowser.Launch(t, chromium.Options{})
	// A rebinding page comes from the relay's port under its own host name, which then leads to the relay.
	stop := squat(t, pairing, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { site.WritePage(w, "rebinding") }))
	rebound := browser.Open(t, fmt.Sprintf("http://rebind.test:%d/", pairing.Port))
	stop()
	startRelay(t, h)
	if status := testbrowser.Eval[int](t, rebound, `fetch("/ping").then((r) => r.status)`); status != http.StatusForbidden {
		t.Errorf("a rebinding page got %d", status)
	}

	s.Serve("/", "hostile")
	s.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	const opens = `new Promise((done) => Object.assign(new WebSocket("ws://%s"), {onopen: () => done(true), onerror: () => done(false)}))`
	for _, page := range []testbrowser.Target{rebound, browser.Open(t, s.URL("/")), browser.Open(t, s.At("127.0.0.1", "/"))} {
		if !testbrowser.Eval[bool](t, page, fmt.Sprintf(opens, fmt.Sprintf("127.0.0.1:%d/socket", s.Port))) {
			t.Fatal("the browser itself keeps the page from loopback, so this would prove nothing")
		}
		for _, host := range []string{pairing.Address(), fmt.Sprint("rebind.test:", pairing.Port)} {
			if testbrowser.Eval[bool](t, page, fmt.Sprintf(opens, host+link.Path)) {
				t.Errorf("a page opened a socket to %s", host)
			}
			if testbrowser.Eval[bool](t, page, `fetch("http://`+host+`/ping").then((r) => r.ok, () => false)`) {
				t.Errorf("a page read from %s", host)
			}
		}
	}
}

func TestStrangersGetNothing(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	relay, pairing := startRelay(t, h), pairingOf(t, h)
	browser := joinAsBrowser(t, h, wire.Identity{BrowserID: "mock"})
	wrong := link.Pairing{Port: pairing.Port, Secret: strings.Repeat("x", 52)}
	overheard := proofFor(pairing, dial(t, pairing).hello())
	turnedAway := func(s socket, f wire.Frame, reason string) {
		t.Helper()
		s.send(f)
		expectRefusal(t, s.next(), reason)
		if _, data, err := s.Read(s.ctx); err == nil || s.ctx.Err() != nil {
			t.Fatalf("the connection stayed open: %q", data)
		}
	}
	for _, role := range []string{link.RoleClient, link.RoleBrowser} {
		for _, proof := range []func(link.Greeting) string{
			func(link.Greeting) string { return "" },
			func(challenge link.Greeting) string { return proofFor(wrong, challenge) },
			func(challenge link.Greeting) string { return challenge.Proof },
			func(link.Greeting) string { return overheard },
		} {
			s := dial(t, pairing)
			turnedAway(s, greeting(wire.KindProof, link.Greeting{Proof: proof(s.hello()), Role: role}), "wrong pairing secret")
		}
	}
	turnedAway(dial(t, pairing), callFrame(1, "stranger", "tabs", ""), "expected a hello")
	turnedAway(dial(t, pairing), greeting(wire.KindHello, link.Greeting{Nonce: "short"}), "nonce")
	halfway := dial(t, pairing)
	halfway.hello()
	turnedAway(halfway, callFrame(1, "stranger", "relay.stop", ""), "expected a proof")

	// What listens on another port cannot borrow the real relay's proof.
	elsewhere := link.Pairing{Port: rig.UnusedPort(t), Secret: pairing.Secret}
	squat(t, elsewhere, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: pairing.Address()}) }})
	for _, p := range []link.Pairing{wrong, elsewhere} {
		if _, err := client.Dial(t.Context(), p); !errors.Is(err, link.ErrImpostor) {
			t.Errorf("dialling port %d: %v", p.Port, err)
		}
	}

	join(t, h, link.RoleClient, wire.Protocol).send(callFrame(1, "owner", "tabs", ""))
	if first := browser.next(); first.Session != "owner" || startRelay(t, h) != relay {
		t.Fatalf("the browser's first call was %+v", first)
	}
}

// impostor plays the relay without the secret, with the next of its tricks for each peer.
type impostor struct {
	tricks [][]wire.Frame
	call   wire.Frame
	peers  atomic.Int64
	heard  chan []string // from each peer, once it has hung up: its request, then its frames
}

func (m *impostor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == link.PingPath {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // the peer has gone
	ctx, heard := context.Background(), []string{fmt.Sprint(r.URL, r.Header)}
	for answers := m.tricks[int(m.peers.Add(1)-1)%len(m.tricks)]; ; answers = []wire.Frame{{Kind: wire.KindWelcome}, m.call} {
		_, data, err := conn.Read(ctx)
		if err != nil {
			m.heard <- heard
			return
		}
		heard = append(heard, string(data))
		for _, f := range answers {
			_ = conn.Write(ctx, websocket.MessageBinary, f.Encode())
		}
	}
}

func (m *impostor) expectOnlyAHello(t *testing.T, secret string) {
	t.Helper()
	heard := testbrowser.Receive(t, m.heard)
	if len(heard) != 2 || strings.Contains(heard[0]+heard[1], secret) {
		t.Fatalf("the impostor heard %q", heard)
	}
	var said map[string]string
	if f, err := wire.Decode([]byte(heard[1])); err != nil || wire.ParseJSON(f.Body, &said) != nil || len(said) != 1 || said["nonce"] == "" {
		t.Fatalf("the hello was %q", heard[1])
	}
}

func TestFakeRelayGetsNothing(t *testing.T) {
	t.Parallel()
	h, s := rig.NewHome(t), site.New(t)
	startRelay(t, h)
	pairing := pairingOf(t, h)
	overheard := greeting(wire.KindChallenge, dial(t, pairing).hello())
	expect(t, h.Run(t, "daemon", "stop"), 0)
	s.HandleFunc("/", func(http.ResponseWriter, *http.Request) { t.Error("the impostor's call loaded its page") })
	call, welcome := callFrame(1, "impostor", "new_tab", fmt.Sprintf(`{"url":%q}`, s.URL("/"))), wire.Frame{Kind: wire.KindWelcome}
	fake := &impostor{call: call, heard: make(chan []string, 1000), tricks: [][]wire.Frame{
		{overheard}, {greeting(wire.KindChallenge, link.Greeting{})}, {welcome, call}, {overheard, welcome, call},
	}}
	stop := squat(t, pairing, fake)

	for range fake.tricks {
		if _, err := client.Dial(t.Context(), pairing); err == nil {
			t.Fatal("the client took the impostor for its relay")
		}
		fake.expectOnlyAHello(t, pairing.Secret)
	}
	expect(t, h.Run(t, "call", "tabs"), 1, "is in use")
	fake.expectOnlyAHello(t, pairing.Secret)

	// The extension comes last, since it never stops dialling.
	browser := h.LaunchWithExtension(t, chromium.Options{})
	for range fake.tricks {
		fake.expectOnlyAHello(t, pairing.Secret)
	}

	stop()
	h.AwaitBrowsers(t, 1)
	if tabs := rig.Tabs(t, browser); len(tabs) != 1 {
		t.Fatalf("the browser has the tabs %+v", tabs)
	}
}
