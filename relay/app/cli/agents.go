package cli

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/mcp"
	"pi-browser/relay/app/script"
)

//go:embed SKILL.md
var skill string

func agentCommands() []*cli.Command {
	return []*cli.Command{
		withExamples(command("mcp", "", "Serve the tools over MCP, on standard input and output. The session ends when the client goes.", 0, 0, serveMCP),
			"mcp", "mcp --launch"),
		withExamples(command("skill", "", "Print a short guide for an agent that has a shell.", 0, 0, func(invocation) error {
			_, err := fmt.Print(skill)
			return err
		}), "skill > ~/.agents/skills/pi-browser/SKILL.md"),
		secretCommand(),
	}
}

func serveMCP(in invocation) error {
	// Its end closes the session's tabs, so it shares a session only when told to.
	if !in.session.chosen() {
		in.session.ID = "mcp-" + strings.ToLower(rand.Text()[:8])
	}
	envelope := in.envelope()
	envelope.Client = wire.ClientMCP
	c := in.callerFor(envelope)
	defer c.relay.Close()
	// To write to a client that has gone must not kill this process before it has tidied up, nor must the closing of their terminal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(in.ctx, syscall.SIGHUP)
	defer stop()
	return mcp.Serve(ctx, func(ctx context.Context, method string, args wire.RawJSON) wire.Reply {
		c := c
		c.envelope.Agents = slices.Concat(c.envelope.Agents, mcp.AgentsOf(ctx))
		return c.call(ctx, method, args)
	})
}

const (
	scriptLimit    = 5 * time.Minute
	maxScriptLimit = 24 * time.Hour
)

func scriptCommand() *cli.Command {
	c := command("script", "FILE [ARG...]", "Run JavaScript that calls the tools, outside the page. - reads it from standard input.",
		1, many, connected(runScript))
	c.Description = `Each tool is a function, as in browser.click({target: "e3"}). It returns the reply, with a read's result in .value,
and throws an error with a .code if the call fails. There are also console.log, args, env(NAME) and sleep(MS).
What the script returns is printed.`
	const usage = "`N` The time limit; 5 minutes unless given"
	c.Flags = []cli.Flag{&cli.Int64Flag{Name: "timeout-ms", Aliases: []string{"timeout"}, Value: scriptLimit.Milliseconds(), Usage: usage}}
	return withExamples(c, "script prices.js 2031", `script - <<< 'return browser.evaluate(() => document.title).value'`)
}

func runScript(c caller) error {
	limit := c.Int64("timeout-ms")
	if limit < 1 || limit > maxScriptLimit.Milliseconds() {
		return usagef("--timeout-ms must be from 1 to %d", maxScriptLimit.Milliseconds())
	}
	source, err := readText(c.ctx, c.Args().First(), script.MaxSource)
	if err != nil {
		return err
	}
	var data struct {
		Value wire.RawJSON `json:"value,omitzero"`
		Logs  []string     `json:"logs"`
	}
	var logging sync.Mutex // a script that did not stop when told may still log
	progress := startProgress()
	progress.show("Running the script")
	value, err := script.Script{
		Name: nameOf(c.Args().First()), Source: source, Args: c.Args().Tail(), Limit: time.Duration(limit) * time.Millisecond,
		Call: func(ctx context.Context, tool string, args wire.RawJSON) wire.Reply {
			progress.show(strings.TrimPrefix(tool, wire.ToolPrefix))
			return c.call(client.WithProgress(ctx, progress.show), tool, args)
		},
		Log: func(line string) {
			logging.Lock()
			defer logging.Unlock()
			if c.Bool("json") {
				data.Logs = append(data.Logs, line)
			} else {
				progress.hideDuring(func() { fmt.Println(line) })
			}
		},
	}.Run(c.ctx)
	progress.stop()
	logging.Lock()
	defer logging.Unlock()
	reply := wire.Reply{OK: true, Text: string(value)}
	switch {
	case err != nil:
		reply = wire.Failure(err)
	case value.Kind() == '"':
		_ = wire.ParseJSON(value, &reply.Text) // it is a string
	case value == nil && !c.Bool("json"):
		return nil
	}
	data.Value = value
	reply.Data = wire.JSON(data)
	return c.report(reply)
}
