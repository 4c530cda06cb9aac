// Package daemon runs the relay of a home, and starts it in the background for whoever needs it.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	"pi-browser/core/wire"
	"pi-browser/relay"
	"pi-browser/relay/files"
	"pi-browser/relay/home"
	"pi-browser/relay/link"
	"pi-browser/relay/router"
	"pi-browser/relay/unpacked"
)

// Calls that the relay answers itself.
const (
	methodInfo = "relay.info"
	methodStop = "relay.stop"
)

// How long an extension may take to reload itself from an upgraded folder.
const reloadTime = 10 * time.Second

// ErrRunning means that the home already has a relay.
var ErrRunning = errors.New("this home's relay is already running")

// Info describes a running relay.
type Info struct {
	PID     int    `json:"pid"`
	Port    int    `json:"port"`
	Version string `json:"version"`
}

// The relay holds this lock for as long as it lives.
const lifeLock = "relay.lock"

// Serve runs the home's relay until ctx ends, a client stops it or its pairing is gone. It never idles out.
func Serve(ctx context.Context, h home.Home) error {
	// Others take the lock for an instant, to see whether a relay is alive.
	brief, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	unlock, err := h.Lock(brief, lifeLock)
	if errors.Is(err, context.DeadlineExceeded) {
		return ErrRunning
	}
	if err != nil {
		return err
	}
	defer unlock()
	pairing, err := h.Pairing()
	if err != nil {
		return err
	}
	choices, err := router.New(h, pairing)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", pairing.Address())
	if err != nil {
		return fmt.Errorf("port %d is in use (%w). Stop what holds it, or move with `PI_BROWSER_PORT=<port> pi-browser setup`", pairing.Port, err)
	}
	if upgraded, err := unpacked.Upgrade(h); err != nil {
		log.Printf("cannot upgrade the extension's folder: %v", err)
	} else if upgraded {
		choices.AllowStart(reloadTime)
	}
	store := files.Store{Output: h.OutputDir()}
	if err := store.Prune(); err != nil {
		log.Printf("cannot remove old output: %v", err)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	router := controlRouter{choices, Info{os.Getpid(), pairing.Port, wire.Version}, stop}
	handler := &relay.Server{Pairing: pairing, Router: router, Files: store.For}
	defer handler.AwaitFileWork()
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go stopWhenAbandoned(ctx, h, pairing, stop)
	log.Printf("relay %s is listening on %s", wire.Version, pairing.Address())
	err = server.Serve(listener)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// No client could reach a relay whose pairing is gone, not even to stop it, and it would keep the next from starting.
func stopWhenAbandoned(ctx context.Context, h home.Home, pairing link.Pairing, stop func()) {
	for !h.Abandoned(pairing) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	log.Print("stopping, since the pairing has been deleted or replaced")
	stop()
}

// controlRouter answers the calls about the relay itself, and passes on the rest.
type controlRouter struct {
	relay.Router
	info Info
	stop func()
}

func (c controlRouter) Route(ctx context.Context, call *relay.Call) wire.Frame {
	switch call.Method {
	case methodStop:
		c.stop()
	case methodInfo:
	default:
		return c.Router.Route(ctx, call)
	}
	return wire.Reply{OK: true, Data: wire.JSON(c.info)}.Frame(call.ID)
}
