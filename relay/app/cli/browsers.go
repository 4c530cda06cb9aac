package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/host/attached"
	"pi-browser/relay/host/devtools"
	"pi-browser/relay/host/launched"
)

const nameVariable = "AGENT_BROWSER_SESSION_NAME"

// browserCommands are run by this program itself, and by Pi.
func browserCommands() []*cli.Command {
	commands := []*cli.Command{
		command(launched.HostCommand, "EXECUTABLE", "Run a session's own browser.", 1, 1, func(in invocation) error {
			return launched.Host(in.ctx, in.home, in.clientEnvelope(), in.Args().First(), launchOptions(in.Context, in.String("session-name")))
		}),
		command(attached.HostCommand, "", "Serve a browser that is running.", 0, 0, func(in invocation) error {
			socket, err := devtools.ParseAddress(os.Getenv(attached.Variable))
			if err != nil {
				return err
			}
			return attached.Host(in.ctx, in.home, in.clientEnvelope(), socket)
		}),
		command("prepare", "", "Give the session the browser and the login that the flags ask for.", 0, 0, prepare),
	}
	for _, c := range commands {
		c.Hidden, c.Flags = true, []cli.Flag{&cli.StringFlag{Name: "client", Value: wire.ClientCLI}}
	}
	return commands
}

func (in invocation) clientEnvelope() wire.Envelope {
	envelope := in.envelope()
	envelope.Client = in.String("client")
	return envelope
}

func prepare(in invocation) error {
	c := in.callerFor(in.clientEnvelope())
	defer c.relay.Close()
	return c.report(c.call(c.ctx, tools.Status, nil))
}

func launchOptions(c *cli.Context, name string) launched.Options {
	proxy, _ := launched.ParseProxy(c.String("proxy")) // checkGlobalFlags has refused a bad one
	return launched.Options{Headed: c.Bool("headed"), Name: name, Network: launched.Network{Proxy: proxy, IgnoreHTTPSErrors: c.Bool("ignore-https-errors")}}
}

// cdpAddress returns the address of the browser to attach to, or nil. A flag for another browser outranks the variable.
func cdpAddress(c *cli.Context) (*devtools.Address, error) {
	source, text := "--cdp", c.String("cdp")
	if text == "" && !c.Bool("launch") && c.String("browser") == "" {
		source, text = attached.Variable, strings.TrimSpace(os.Getenv(attached.Variable))
	}
	if text == "" {
		return nil, nil
	}
	address, err := devtools.ParseAddress(text)
	if err != nil {
		return nil, usagef("%s %v", source, err)
	}
	return &address, nil
}

// chooseBrowser launches or attaches to the session's browser, if the flags say so.
func (c caller) chooseBrowser(ctx context.Context, relay *client.Client) error {
	name, own := c.String("session-name"), launched.HostOf(c.home, c.envelope.Session)
	if c.Bool("launch") {
		return launched.Ensure(ctx, c.home, relay, c.envelope, launchOptions(c.Context, cmp.Or(name, os.Getenv(nameVariable))))
	}
	if name != "" && !own.Running() {
		warnOfName()
	} else if err := launched.CheckName(c.home, c.envelope.Session, name); err != nil {
		return err
	}
	address, err := cdpAddress(c.Context)
	if address == nil || c.staysLaunched() {
		return err
	}
	_, err = attached.Ensure(ctx, c.home, relay, c.envelope, *address)
	return err
}

// staysLaunched reports whether the session's launched browser outranks an address that only the variable gives. For Pi, the variable is the flag.
func (c caller) staysLaunched() bool {
	return !c.IsSet("cdp") && c.envelope.Client != wire.ClientPi && launched.HostOf(c.home, c.envelope.Session).Running()
}

var warnOfName = sync.OnceFunc(func() {
	fmt.Fprintln(os.Stderr, "pi-browser: --session-name saves and restores nothing here, since this is not a browser from --launch")
})

// loadState loads the file of --state, unless the session has: the flag may come with every command.
func (c caller) loadState(ctx context.Context, relay *client.Client) error {
	if !c.IsSet("state") {
		return nil
	}
	args := arguments{"action": wire.JSON("load"), "path": wire.JSON(c.String("state")), "once": wire.JSON(true), "force": wire.JSON(c.Bool("force"))}
	reply := c.askAtTerminal(ctx, relay, relay.Call(ctx, c.envelope, toolPrefix+"state", wire.JSON(args)))
	if !reply.OK {
		return reply.Error
	}
	var loaded tools.Moved
	if wire.ParseJSON(reply.Data, &loaded) == nil && len(loaded.Warnings) > 0 {
		fmt.Fprintln(os.Stderr, reply.Text)
	}
	return nil
}

// looking runs a listing. A browser that --cdp names is connected meanwhile, and is the only one listed.
func (c caller) looking(ctx context.Context, relay *client.Client, list func(wire.Envelope) error) error {
	address, err := cdpAddress(c.Context)
	if address == nil || c.staysLaunched() {
		return cmp.Or(err, list(c.envelope))
	}
	return attached.Borrow(ctx, c.home, relay, *address, func(browserID string) error {
		c.envelope.Browser = browserID
		return list(c.envelope)
	})
}
