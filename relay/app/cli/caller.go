package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"unicode/utf8"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/app/handles"
	"pi-browser/relay/files"
	"pi-browser/relay/host/launched"
)

// arguments are a call's, by name.
type arguments map[string]wire.RawJSON

func (in invocation) envelope() wire.Envelope {
	dir, _ := os.Getwd() // without it, only relative paths fail
	return wire.Envelope{
		Session: in.session.ID, Client: wire.ClientCLI, Browser: in.String("browser"), Dir: dir, UserHome: files.UserHome(),
		Agents: agentsAround(), Policy: in.policy, NoSensitiveSites: os.Getenv("PI_BROWSER_SENSITIVE_SITES") == "0",
	}
}

// caller makes a session's calls as the global flags say. It is safe for concurrent use.
type caller struct {
	invocation
	envelope wire.Envelope
	tab      string // as --tab gives it
	relay    *daemon.Connection
}

// callerFor starts nothing until its first call. Its relay must be closed.
func (in invocation) callerFor(envelope wire.Envelope) caller {
	return caller{in, envelope, in.String("tab"), daemon.NewConnection(in.home, envelope)}
}

// connected is the body of a command that makes calls. An error with a code is printed as a failed call is.
func connected(run func(caller) error) func(invocation) error {
	return func(in invocation) error {
		c := in.callerFor(in.envelope())
		defer c.relay.Close()
		err := run(c)
		if _, coded := errors.AsType[*wire.Error](err); coded {
			return c.report(wire.Failure(err))
		}
		return err
	}
}

// call runs a tool, or one of the methods that mark a session's life.
func (c caller) call(ctx context.Context, method string, args wire.RawJSON) wire.Reply {
	reply, err := c.try(ctx, method, args)
	if err != nil {
		return wire.Failure(err)
	}
	reply.Activate, reply.ResetTools = nil, false // every tool is always at hand here
	return reply
}

func (c caller) try(ctx context.Context, method string, args wire.RawJSON) (wire.Reply, error) {
	if method == wire.TurnEnd || method == wire.SessionEnd {
		return c.tidy(ctx, method)
	}
	tool, _ := findTool(method)
	args, err := c.complete(ctx, tool, method, args)
	if err != nil {
		return wire.Reply{}, err
	}
	relay, err := c.relay.Client(ctx)
	if err == nil {
		err = c.prepareBrowser(ctx, relay, tool)
	}
	if err != nil {
		return wire.Reply{}, err
	}
	return c.askAtTerminal(ctx, relay, relay.Call(ctx, c.envelope, tool.Name, args)), nil
}

// prepareBrowser gives the session the browser that the flags ask for. It precedes every call of a tool, but no listing or tidying.
func (c caller) prepareBrowser(ctx context.Context, relay *client.Client, tool tools.Tool) error {
	if err := c.chooseBrowser(ctx, relay); err != nil || tool.Name == tools.Confirm { // what is held may be the loading itself
		return err
	}
	return c.loadState(ctx, relay)
}

// complete checks a call, and adds --tab and --force where the tool takes them. A bad call starts neither the relay nor a browser.
func (c *caller) complete(ctx context.Context, tool tools.Tool, method string, args wire.RawJSON) (wire.RawJSON, error) {
	if len(args) > wire.MaxArguments {
		return nil, wire.ArgumentsTooLarge(len(args))
	}
	var given arguments
	if tool.Name != "" && (c.tab != "" || c.Bool("force")) && utf8.Valid(args) && wire.ParseJSON(args, &given) == nil {
		if given == nil {
			given = arguments{}
		}
		if c.Bool("force") && property(tool, "force") != nil && given["force"] == nil {
			given["force"] = wire.JSON(true)
		}
		if c.tab != "" && property(tool, "tabId") != nil && given["tabId"] == nil {
			given["tabId"] = wire.JSON(0)
			if _, _, err := tools.Check(method, wire.JSON(given)); err != nil {
				return nil, err
			}
			tab, err := c.findTab(ctx, c.tab)
			if err != nil {
				return nil, err
			}
			given["tabId"], c.envelope.Browser = wire.JSON(tab.TabID), tab.BrowserID
		}
		args = wire.JSON(given)
	}
	_, _, err := tools.Check(method, args)
	return args, err
}

func (c caller) tidy(ctx context.Context, method string) (wire.Reply, error) {
	relay, err := c.relay.Client(ctx)
	if err != nil {
		return wire.Reply{}, err
	}
	reply := relay.Call(ctx, c.envelope, method, nil)
	if reply.OK && method == wire.SessionEnd {
		err = cmp.Or(launched.AwaitExit(ctx, c.home, c.envelope.Session), handles.Forget(ctx, c.home, c.envelope.Session))
	}
	return reply, err
}
