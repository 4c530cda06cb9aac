package host

import (
	"context"
	"os"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/home"
	"pi-browser/relay/host/cdphost"
	"pi-browser/relay/host/devtools"
)

const (
	// AttachCommand is the hidden command that runs ServeAttached.
	AttachCommand = "attached-host"
	// AddressVariable holds an address. That is how the host gets it, since any user can read a process's arguments.
	AddressVariable = "PI_BROWSER_CDP"

	attached = "attached"
)

// ServeAttached serves the browser at a socket's address until its last session ends, and leaves it running.
// The sessions share this host, and so one ledger, which keeps them off each other's tabs.
func ServeAttached(ctx context.Context, h home.Home, first wire.Envelope, socket devtools.Address) error {
	return processFor(h, attached, socket.Key()).run(ctx, first, func(options cdphost.Options) (err error) {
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
	return processFor(h, attached, address.Secret()+address.Owner).Path(".alias")
}

// Attach connects to the browser unless that has been done, makes it the session's choice, and returns its id.
func Attach(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, address devtools.Address) (string, error) {
	id, err := attach(ctx, h, c, envelope, address)
	if err != nil && ctx.Err() == nil {
		return "", wire.Errorf(wire.NoBrowser, "Cannot attach to the browser: %v.", err)
	}
	return id, ctx.Err()
}

func attach(ctx context.Context, h home.Home, c *client.Client, envelope wire.Envelope, address devtools.Address) (string, error) {
	last, _ := os.ReadFile(aliasFile(h, address)) // without it, the address is asked
	known := Process{h, attached, string(last)}
	if known.Running() && known.ensure(ctx, c, envelope, func() (command, error) { return command{}, os.ErrProcessDone }) == nil {
		return known.ID, nil
	}
	socket, err := address.Resolve(ctx)
	if err != nil {
		return "", err
	}
	process := processFor(h, attached, socket.Key())
	err = process.ensure(ctx, c, envelope, func() (command, error) {
		return command{args: []string{AttachCommand, "--owner=" + socket.Owner}, env: []string{AddressVariable + "=" + socket.Secret()}}, nil
	})
	if err != nil {
		return "", err
	}
	return process.ID, home.WriteFile(aliasFile(h, address), []byte(process.ID))
}
