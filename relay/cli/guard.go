package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"pi-browser/core/policy"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/client"
)

// errHeld is a reply, which has been printed, that asks for confirmation.
var errHeld = errors.New("held")

func guardCommands() []*cli.Command {
	confirming := func(action string) func(invocation) error {
		return connected(func(c caller) error {
			return c.report(c.watch(tools.Confirm, wire.JSON(arguments{"id": wire.JSON(c.Args().First()), "action": wire.JSON(action)})))
		})
	}
	return []*cli.Command{
		withExamples(command("confirm", "ID", "Wait up to 40 s for the user to allow a held call, and run it.", 1, 1, confirming("wait")), "confirm c-4kq7xw"),
		command("deny", "ID", "Withdraw a held call.", 1, 1, confirming("deny")),
	}
}

// readPolicy returns the bytes of the file that the flag or the variable names. A bad one starts nothing.
func readPolicy(c *cli.Context) ([]byte, error) {
	path := os.Getenv("PI_BROWSER_ACTION_POLICY")
	if c.IsSet("action-policy") {
		path = c.String("action-policy")
	} else if path == "" {
		return nil, nil
	}
	if path == "" || path == standardInput {
		return nil, usagef("--action-policy needs a file")
	}
	data, err := readAtMost(path, wire.MaxPolicy+1)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, usagef("cannot read the action policy %s: %v", path, failed.Err)
	}
	if err == nil {
		_, err = policy.ParseFile(data)
	}
	if err != nil {
		return nil, usagef("%s: %v", path, err)
	}
	return data, nil
}

// What each agent sets for the commands that it runs.
var agentSigns = map[string][]string{
	"pi":       {"PI_CODING_AGENT", "PI_SESSION_ID"},
	"codex":    {"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"},
	"claude":   {"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
	"opencode": {"OPENCODE", "OPENCODE_PID", "OPENCODE_SESSION_ID"},
}

// agentsAround names the agents that this process runs in. One may have started another.
func agentsAround() []string {
	return slices.DeleteFunc(slices.Clone(wire.Agents), func(agent string) bool {
		return !slices.ContainsFunc(agentSigns[agent], func(name string) bool { return os.Getenv(name) != "" })
	})
}

// askAtTerminal has a person answer a held call, and any that confirming it leads to. With nobody to ask, the call stays held.
func (c caller) askAtTerminal(ctx context.Context, relay *client.Client, reply wire.Reply) wire.Reply {
	// A program can answer through a pipe.
	atTerminal := term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
	for c.Bool("confirm-interactive") && c.envelope.Client == wire.ClientCLI && !reply.OK && reply.Error.Code == wire.ConfirmationRequired {
		held := reply.Error.Held
		switch {
		case !atTerminal:
			reply.Text += "\n[--confirm-interactive asks only at a terminal]"
			return reply
		case len(held.Answers) == 0:
			reply.Text += "\n[The organisation's rules can be answered only in the browser]"
			return reply
		}
		var answer string
		asideOfMeter(func() {
			if _, done, _ := strings.Cut(reply.Text, "\n"); done != "" {
				fmt.Fprintln(os.Stderr, done)
			}
			answer = prompt(ctx, held)
		})
		// It fails if the browser has had an answer meanwhile, which then stands.
		relay.Call(context.WithoutCancel(ctx), c.envelope, wire.Answer, wire.JSON(arguments{"id": wire.JSON(held.ID), "answer": wire.JSON(answer)}))
		reply = relay.Call(ctx, c.envelope, tools.Confirm, wire.JSON(arguments{"id": wire.JSON(held.ID)}))
	}
	return reply
}

var typedLines = bufio.NewReader(os.Stdin)

// prompt takes whatever is not a clear yes for a no.
func prompt(ctx context.Context, held wire.Held) string {
	choices, always := "[y]es once or [N]o", slices.Contains(held.Answers, wire.AnswerAlways)
	if always {
		choices = "[y]es once, [a]lways on " + held.Site + ", or [N]o"
	}
	fmt.Fprintf(os.Stderr, "Allow %s?\n%s: ", held.Question, choices)
	typed := make(chan string, 1)
	go func() {
		line, _ := typedLines.ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case line := <-typed:
		if line == "y" || line == "yes" {
			return wire.AnswerOnce
		} else if always && (line == "a" || line == "always") {
			return wire.AnswerAlways
		}
	case <-ctx.Done():
	}
	return wire.AnswerDecline
}
