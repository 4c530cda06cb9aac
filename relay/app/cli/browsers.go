package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/urfave/cli/v2"

	"pi-browser/core/policy"
	"pi-browser/core/tools/transfer"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/host"
	"pi-browser/relay/host/devtools"
)

const nameVariable = "AGENT_BROWSER_SESSION_NAME"

// browserChoice is what the flags, or Pi, ask of the session's browser.
type browserChoice struct {
	launch bool
	host.LaunchOptions
	address          *devtools.Address // of the browser to attach to, or nil
	addressIsDefault bool              // only the variable gives it
	state            string            // a saved login to load
}

// parseAddress returns nil for no text.
func parseAddress(source, text string) (*devtools.Address, error) {
	if text == "" {
		return nil, nil
	}
	address, err := devtools.ParseAddress(text)
	if err != nil {
		return nil, usagef("%s %v", source, err)
	}
	return &address, nil
}

// hiddenCommands are run by this program itself, and by Pi.
func hiddenCommands() []*cli.Command {
	first := func(in invocation) wire.Envelope {
		return wire.Envelope{Session: in.session.ID, Client: in.String("client")}
	}
	commands := []*cli.Command{
		command(host.LaunchCommand, "EXECUTABLE", "Run a session's own browser.", 1, 1, func(in invocation) error {
			return host.ServeLaunched(in.ctx, in.home, first(in), in.Args().First(), in.browser.LaunchOptions)
		}),
		command(host.AttachCommand, "", "Serve a browser that is running.", 0, 0, func(in invocation) error {
			if in.browser.address == nil {
				return usagef("%s is not set", host.AddressVariable)
			}
			return host.ServeAttached(in.ctx, in.home, first(in), in.browser.address.For(in.String("owner")))
		}),
		command("prepare", "", "Answer a call frame for a browser and a login, from standard input.", 0, 0, servePrepare),
	}
	for _, c := range commands {
		c.Hidden, c.Flags = true, []cli.Flag{&cli.StringFlag{Name: "client", Value: wire.ClientCLI}, &cli.StringFlag{Name: "owner"}}
	}
	return commands
}

func servePrepare(in invocation) error {
	input, err := readAtMost(standardInput, wire.MaxFrame)
	if err != nil {
		return err
	}
	call, err := wire.Decode(input)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(prepare(in, call).Frame(call.ID).Encode())
	return err
}

// prepare gives a session the browser and the login that a wire.Prepare asks for. A bad policy starts nothing.
func prepare(in invocation, call wire.Frame) wire.Reply {
	var wanted wire.Prepare
	if err := wire.ParseJSON(call.Body, &wanted); err != nil {
		return wire.Failure(err)
	}
	if _, err := policy.ParseFile(call.Policy); err != nil && len(call.Policy) > 0 {
		return wire.Failure(err)
	}
	address, err := parseAddress("The browser's address", wanted.Address)
	if err != nil {
		return wire.Failure(wire.Errorf(wire.InvalidArgument, "%v", err))
	}
	in.browser = browserChoice{launch: wanted.Launch, address: address, state: wanted.State}
	in.browser.Headed, in.browser.Name = wanted.Headed, wanted.SessionName
	c := in.callerFor(call.Envelope)
	defer c.relay.Close()
	return c.call(c.ctx, wire.ToolStatus, nil)
}

// chooseBrowser launches or attaches to the session's browser, if that is asked for.
func (c caller) chooseBrowser(ctx context.Context, relay *client.Client) error {
	options := c.browser.LaunchOptions
	if c.browser.launch {
		options.Name = cmp.Or(options.Name, os.Getenv(nameVariable))
		return host.Launch(ctx, c.home, relay, c.envelope, options)
	}
	if options.Name != "" && !host.Launched(c.home, c.envelope.Session).Running() {
		warnOfName()
	} else if err := host.CheckName(c.home, c.envelope.Session, options.Name); err != nil {
		return err
	}
	if !c.attaches() {
		return nil
	}
	_, err := host.Attach(ctx, c.home, relay, c.envelope, *c.browser.address)
	return err
}

// attaches reports whether there is an address to attach to. The session's launched browser outranks one that only the variable gives.
func (c caller) attaches() bool {
	return c.browser.address != nil && (!c.browser.addressIsDefault || !host.Launched(c.home, c.envelope.Session).Running())
}

var warnOfName = sync.OnceFunc(func() {
	fmt.Fprintln(os.Stderr, "pi-browser: --session-name saves and restores nothing here, since this is not a browser from --launch")
})

// loadState loads the file of --state, unless the session has: the flag may come with every command.
func (c caller) loadState(ctx context.Context, relay *client.Client) error {
	if c.browser.state == "" {
		return nil
	}
	args := arguments{"action": wire.JSON("load"), "path": wire.JSON(c.browser.state), "once": wire.JSON(true), "force": wire.JSON(c.Bool("force"))}
	reply := c.askAtTerminal(ctx, relay, relay.Call(ctx, c.envelope, wire.ToolPrefix+"state", wire.JSON(args)))
	if !reply.OK {
		return reply.Error
	}
	var loaded transfer.Moved
	if wire.ParseJSON(reply.Data, &loaded) == nil && len(loaded.Warnings) > 0 {
		fmt.Fprintln(os.Stderr, reply.Text)
	}
	return nil
}
