package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
)

// errHeld is a reply, which has been printed, that asks for confirmation.
var errHeld = errors.New("held")

func confirmCommands() []*cli.Command {
	confirming := func(action string) func(invocation) error {
		return connected(func(c caller) error {
			return c.do(tools.Confirm, wire.JSON(arguments{"id": wire.JSON(c.Args().First()), "action": wire.JSON(action)}))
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
