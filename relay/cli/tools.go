package cli

import (
	"bytes"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
	"pi-browser/relay/client"
)

func toolCommands() []*cli.Command {
	return []*cli.Command{
		batchCommand(),
		scriptCommand(),
		withExamples(command("call", "TOOL [JSON | -]", "Call any tool. - reads its arguments from standard input.", 1, 2, connected(callTool)),
			`call locator '{"target": "tr", "action": "count"}'`),
		command("tools", "[TOOL]", "List the tools, or the arguments of one.", 0, 1, listTools),
	}
}

func callTool(c caller) error {
	args := []byte(c.Args().Get(1))
	if string(args) == standardInput {
		text, err := readText(c.ctx, standardInput, wire.MaxArguments)
		if err != nil {
			return err
		}
		args = []byte(text)
	}
	return c.do(c.Args().First(), bytes.TrimSpace(args))
}

// do makes a command's one call, and prints the reply.
func (c caller) do(method string, args wire.RawJSON) error {
	if tool, isTool := findTool(method); c.tab != "" && isTool && property(tool, "tabId") == nil {
		return usagef("--tab does not go with %s, which works in no one tab", shortName(tool))
	}
	return c.report(c.watch(method, args))
}

// watch makes a call, with its progress on the terminal.
func (c caller) watch(method string, args wire.RawJSON) wire.Reply {
	meter := startMeter()
	defer meter.stop()
	return c.call(client.WithProgress(c.ctx, meter.show), method, args)
}

func (in invocation) report(reply wire.Reply) error {
	if reply.OK || in.Bool("json") {
		in.print(reply.Text, reply)
	} else {
		fmt.Fprintln(os.Stderr, reply.Text)
	}
	if !reply.OK && reply.Error.Code == wire.ConfirmationRequired {
		return errHeld
	} else if !reply.OK {
		return errReported
	}
	return nil
}
