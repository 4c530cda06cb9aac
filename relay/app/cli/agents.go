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
	"syscall"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
	"pi-browser/relay/app/mcp"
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
