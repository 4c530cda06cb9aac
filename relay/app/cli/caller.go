package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/files"
	"pi-browser/relay/host"
)

// arguments are a call's, by name.
type arguments map[string]wire.RawJSON

func (in invocation) envelope() wire.Envelope {
	dir, _ := os.Getwd() // without it, only relative paths fail
	return wire.Envelope{
		Session: in.session.ID, Client: wire.ClientCLI, Browser: in.String("browser"), Dir: dir, UserHome: files.UserHome(),
		Agents: enclosingAgents(), Policy: in.policy, NoSensitiveSites: os.Getenv("PI_BROWSER_SENSITIVE_SITES") == "0", Trace: in.Bool("trace"),
	}
}

// caller makes a session's calls as the global flags say. It is safe for concurrent use.
type caller struct {
	invocation
	envelope wire.Envelope
	tab      string // as --tab gives it
	relay    *daemon.Connection
	// beforeAsking, unless it is nil, gets each reply that a question at the terminal replaces with a later one.
	beforeAsking func(held wire.Reply)
}

// callerFor starts nothing until its first call. Its relay must be closed.
func (in invocation) callerFor(envelope wire.Envelope) caller {
	return caller{invocation: in, envelope: envelope, tab: in.String("tab"), relay: daemon.NewConnection(in.home, envelope)}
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
	reply, err := c.send(ctx, method, args)
	if err != nil {
		return wire.Failure(err)
	}
	logTrace(method, reply.Trace)
	reply.Trace = nil
	reply.Activate, reply.ResetTools = nil, false // every tool is always at hand here
	return reply
}

func (c caller) send(ctx context.Context, method string, args wire.RawJSON) (wire.Reply, error) {
	if method == wire.TurnEnd || method == wire.SessionEnd {
		return c.tidy(ctx, method)
	}
	tool := findTool(method)
	args, err := c.applyFlags(ctx, tool, method, args)
	if err != nil {
		return wire.Reply{}, err
	}
	relay, err := c.relay.Client(ctx)
	if err != nil {
		return wire.Reply{}, err
	}
	if err := c.prepareBrowser(ctx, relay, tool); err != nil {
		return wire.Reply{}, err
	}
	return c.askAtTerminal(ctx, relay, relay.Call(ctx, c.envelope, tool.Name, args)), nil
}

// prepareBrowser gives the session the browser that the flags ask for. It precedes every call of a tool, but no listing or tidying.
func (c caller) prepareBrowser(ctx context.Context, relay *client.Client, tool call.Tool) error {
	if err := c.chooseBrowser(ctx, relay); err != nil {
		return err
	}
	if tool.Name == wire.ToolConfirm { // what is held may be the loading itself
		return nil
	}
	return c.loadState(ctx, relay)
}

// applyFlags checks a call, and adds --tab and --force where the tool takes them. A bad call starts neither the relay nor a browser.
func (c *caller) applyFlags(ctx context.Context, tool call.Tool, method string, args wire.RawJSON) (wire.RawJSON, error) {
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
		err = cmp.Or(host.AwaitExit(ctx, c.home, c.envelope.Session), forgetHandles(ctx, c.home, c.envelope.Session))
	}
	return reply, err
}

// errHeld is a reply, which has been printed, that asks for confirmation.
var errHeld = errors.New("held")

func confirmCommands() []*cli.Command {
	confirming := func(action string) func(invocation) error {
		return connected(func(c caller) error {
			return c.do(wire.ToolConfirm, wire.JSON(arguments{"id": wire.JSON(c.Args().First()), "action": wire.JSON(action)}))
		})
	}
	return []*cli.Command{
		withExamples(withFlags(command("confirm", "ID", "Wait up to 40 s for the user to allow a held call, and run it.", 1, 1, confirming("wait")),
			&cli.StringFlag{Name: fromEnv, Usage: "`VAR` The call fills in this variable, so keep it out of the reply"}), "confirm c-4kq7xw"),
		command("deny", "ID", "Withdraw a held call.", 1, 1, confirming("deny")),
	}
}

// askAtTerminal has a person answer a held call, and any that confirming it leads to. With nobody to ask, the call stays held.
func (c caller) askAtTerminal(ctx context.Context, relay *client.Client, reply wire.Reply) wire.Reply {
	for c.Bool("confirm-interactive") && c.envelope.Client == wire.ClientCLI && reply.Failed(wire.ConfirmationRequired) {
		held := reply.Error.Held
		switch {
		case !atTerminal():
			reply.Text += "\n[--confirm-interactive asks only at a terminal]"
			return reply
		case len(held.Answers) == 0:
			reply.Text += "\n[The organisation's rules can be answered only in the browser]"
			return reply
		}
		if c.beforeAsking != nil {
			c.beforeAsking(reply)
		}
		var answer string
		withoutProgress(func() {
			if _, done, _ := strings.Cut(reply.Text, "\n"); done != "" {
				fmt.Fprintln(os.Stderr, done)
			}
			answer = prompt(ctx, held)
		})
		// It fails if the browser has had an answer meanwhile, which then stands.
		relay.Call(context.WithoutCancel(ctx), c.envelope, wire.Answer, wire.JSON(arguments{"id": wire.JSON(held.ID), "answer": wire.JSON(answer)}))
		reply = relay.Call(ctx, c.envelope, wire.ToolConfirm, wire.JSON(arguments{"id": wire.JSON(held.ID)}))
	}
	return reply
}

// atTerminal reports whether there is a person to ask. A program can answer through a pipe.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

var typedLines = bufio.NewReader(os.Stdin)

// readAnswer returns a line from the terminal, in lower case.
func readAnswer(ctx context.Context) string {
	typed, _ := interruptible(ctx, func() ([]byte, error) { return typedLines.ReadBytes('\n') }) // what has been typed is judged
	return strings.ToLower(strings.TrimSpace(string(typed)))
}

// prompt takes whatever is not a clear yes for a no.
func prompt(ctx context.Context, held wire.Held) string {
	choices, always := "[y]es once or [N]o", slices.Contains(held.Answers, wire.AnswerAlways)
	if always {
		choices = "[y]es once, [a]lways on " + held.Site + ", or [N]o"
	}
	fmt.Fprintf(os.Stderr, "Allow %s?\n%s: ", held.Question, choices)
	switch line := readAnswer(ctx); {
	case line == "y" || line == "yes":
		return wire.AnswerOnce
	case always && (line == "a" || line == "always"):
		return wire.AnswerAlways
	}
	return wire.AnswerDecline
}
