// Package attached lets sessions work in a browser that is running already, through its debugging address.
// They share one host, and so one ledger, which keeps them off each other's tabs.
package attached

import (
	"context"
	"crypto/rand"
	"os"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
	"pi-browser/relay/host"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/devtools"
)

const (
	// HostCommand is the hidden command that runs Host.
	HostCommand = "attached-host"
	// Variable holds an address. That is how the host gets it, since any user can read a process's arguments.
	Variable = "PI_BROWSER_CDP"

	kind = "attached"
)

// Host serves the browser at a socket's address until its last session ends, and leaves it running.
func Host(ctx context.Context, h home.Home, first wire.Envelope, socket devtools.Address) error {
	return host.For(h, kind, socket.Key()).Be(ctx, first, func(options cdphost.Options) (err error) {
		if options.Conn, err = socket.Dial(ctx); err != nil {
			return err
		}
		defer options.Conn.Close()
		options.Attached = true
		return cdphost.Run(ctx, options)
	})
}

// A service may start another browser each time it is asked for its socket, so this file names the host that an address last led to.
func aliasFile(h home.Home, address devtools.Address) string {
	return host.For(h, kind, address.Secret()).Path(".alias")
}

// Ensure connects to the browser unless that has been done, makes it the session's choice, and returns its id.
func Ensure(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, address devtools.Address) (string, error) {
	id, err := ensure(ctx, h, c, envelope, address)
	if err != nil && ctx.Err() == nil {
		return "", wire.Errorf(wire.NoBrowser, "Cannot attach to the browser: %v.", err)
	}
	return id, ctx.Err()
}

func ensure(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, address devtools.Address) (string, error) {
	last, _ := os.ReadFile(aliasFile(h, address)) // without it, the address is asked
	if process := (host.Host{Home: h, Kind: kind, ID: string(last)}); process.Running() {
		if process.Ensure(ctx, c, envelope, func() (host.Command, error) { return host.Command{}, os.ErrProcessDone }) == nil {
			return process.ID, nil
		}
	}
	socket, err := address.Resolve(ctx)
	if err != nil {
		return "", err
	}
	process := host.For(h, kind, socket.Key())
	err = process.Ensure(ctx, c, envelope, func() (host.Command, error) {
		return host.Command{Args: []string{HostCommand}, Env: []string{Variable + "=" + socket.Secret()}}, nil
	})
	if err != nil {
		return "", err
	}
	return process.ID, home.WriteFile(aliasFile(h, address), []byte(process.ID))
}

// Borrow connects to the browser for as long as look runs, under a session of its own, so that looking starts none of the user's.
func Borrow(ctx context.Context, h home.Home, c *client.Client, address devtools.Address, look func(browserID string) error) error {
	passing := wire.Envelope{Session: "look-" + rand.Text()[:8], Client: wire.ClientCLI}
	defer c.Call(context.WithoutCancel(ctx), passing, wire.SessionEnd, nil)
	id, err := Ensure(ctx, h, c, passing, address)
	if err != nil {
		return err
	}
	return look(id)
}
