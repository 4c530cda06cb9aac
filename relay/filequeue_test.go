package relay

import (
	"context"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay/link"
)

// onlyBrowser routes every call to the browser that has joined.
type onlyBrowser chan *Browser

func (r onlyBrowser) Joined(b *Browser, _ wire.Identity) { r <- b }
func (onlyBrowser) Left(*Browser)                        {}
func (onlyBrowser) Waking()                              {}

func (r onlyBrowser) Route(ctx context.Context, call *Call) wire.Frame {
	b := <-r
	r <- b
	await := b.Forward(ctx, call)
	call.Dispatched()
	return await()
}

func TestFileWorkHoldsUpOnlyItsOwnCall(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	finish, began, stopped := make(chan struct{}), make(chan struct{}), make(chan struct{})
	s := &Server{Router: make(onlyBrowser, 1), Files: func(life context.Context, _ wire.Frame) func(wire.Frame) wire.Frame {
		return func(request wire.Frame) wire.Frame {
			switch request.Method {
			case "slow":
				<-finish
			case "endless":
				close(began)
				<-life.Done()
				close(stopped)
			}
			return wire.Result(request.ID, nil, nil)
		}
	}}
	server := httptest.NewUnstartedServer(s)
	s.Pairing = link.Pairing{Port: server.Listener.Addr().(*net.TCPAddr).Port, Secret: strings.Repeat("s", 32)}
	server.Start()
	defer server.Close()
	dial := func(role string) link.Conn {
		conn, _, err := link.Dial(ctx, s.Pairing, role)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(conn.Close)
		return conn
	}
	next := func(conn link.Conn) wire.Frame {
		for {
			if f, err := conn.Read(ctx); err != nil {
				t.Fatal(err)
			} else if f.Kind != wire.KindPresence {
				return f
			}
		}
	}
	expect := func(conn link.Conn, id uint64) {
		t.Helper()
		if f := next(conn); f.ID != id {
			t.Fatalf("got %+v, want the answer to %d", f, id)
		}
	}
	browser, client := dial(link.RoleBrowser), dial(link.RoleClient)
	browser.Send(wire.Frame{Kind: wire.KindAnnounce, Body: wire.JSON(wire.Identity{BrowserID: "mock"})})
	client.Send(wire.Frame{Kind: wire.KindCall, ID: 1, Envelope: wire.Envelope{Session: "mover"}})
	client.Send(wire.Frame{Kind: wire.KindCall, ID: 2, Envelope: wire.Envelope{Session: "other"}})
	mover, other := next(browser).ID, next(browser).ID

	browser.Send(wire.Frame{Kind: wire.KindFile, ID: 100, Call: mover, Method: "slow"})
	for id := uint64(101); id < 150; id++ {
		browser.Send(wire.Frame{Kind: wire.KindFile, ID: id, Call: mover})
	}
	browser.Send(wire.Frame{Kind: wire.KindFile, ID: 7, Call: other})
	expect(browser, 7)
	browser.Send(wire.Reply{OK: true}.Frame(other))
	expect(client, 2)
	close(finish)
	for id := uint64(100); id < 150; id++ {
		expect(browser, id)
	}

	browser.Send(wire.Frame{Kind: wire.KindFile, ID: 8, Call: mover, Method: "endless"})
	<-began
	browser.Close()
	expect(client, 1)
	select {
	case <-stopped:
	default:
		t.Error("the file work goes on after its call's reply")
	}
}
