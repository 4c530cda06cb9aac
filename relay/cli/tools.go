package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/daemon"
	"pi-browser/relay/launched"
)

func toolCommands() []*cli.Command {
	return []*cli.Command{
		command("open", "URL", "load a page and print its snapshot", 1, 1, open),
		command("call", "TOOL [JSON | -]", "call any tool; - reads its arguments from standard input", 1, 2, callTool),
		group("turn", "mark the session's turns",
			command("end", "", "close unmarked tabs, release claimed ones and age marks", 0, 0, func(in invocation) error { return in.call(wire.TurnEnd, nil) })),
		command("close", "", "end the session: marked and claimed tabs stay, the rest close", 0, 0, closeSession),
	}
}

func open(in invocation) error {
	return in.call("browser_navigate", wire.JSON(struct {
		URL string `json:"url"`
	}{in.Args().First()}))
}

func callTool(in invocation) error {
	args := []byte(in.Args().Get(1))
	if string(args) == "-" {
		var err error
		if args, err = readInput(in.ctx, wire.MaxArguments+1); err != nil {
			return err
		}
		if len(args) > wire.MaxArguments {
			return in.report(wire.Failure(wire.Errorf(wire.TooLarge, "The arguments take more than %d bytes, which is the limit.", wire.MaxArguments)))
		}
		args = bytes.TrimPrefix(args, []byte("\ufeff")) // as PowerShell pipes it
	}
	// A bad call starts neither the relay nor a browser.
	name, _, err := tools.Check(in.Args().First(), bytes.TrimSpace(args))
	if err != nil {
		return in.report(wire.Failure(err))
	}
	return in.call(name, bytes.TrimSpace(args))
}

// readInput reads standard input, and gives up when ctx ends, which a read from a terminal does not notice.
func readInput(ctx context.Context, limit int64) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, limit))
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func closeSession(in invocation) error {
	if err := in.call(wire.SessionEnd, nil); err != nil {
		return err
	}
	return launched.AwaitExit(in.ctx, in.home, in.String("session"))
}

func (in invocation) envelope() wire.Envelope {
	dir, _ := os.Getwd() // without it, only relative paths fail
	return wire.Envelope{Session: in.String("session"), Client: wire.ClientCLI, Browser: in.String("browser"), Dir: dir}
}

func (in invocation) call(method string, args wire.RawJSON) error {
	switch {
	case in.Bool("headed") && !in.Bool("launch"):
		return usagef("--headed goes with --launch")
	case in.Bool("launch") && in.String("browser") != "":
		return usagef("give either --launch or --browser")
	}
	c, err := daemon.Connect(in.ctx, in.home)
	if err != nil {
		return wire.Errorf(wire.NoBrowser, "%v", err)
	}
	defer c.Close()
	if in.Bool("launch") && method != wire.TurnEnd && method != wire.SessionEnd {
		if err := launched.Ensure(in.ctx, in.home, c, in.envelope(), in.Bool("headed")); err != nil {
			return err
		}
	}
	return in.report(c.Call(in.ctx, in.envelope(), method, args))
}

func (in invocation) report(reply wire.Reply) error {
	reply.Activate, reply.ResetTools = nil, false // every tool is always at hand here
	if reply.OK || in.Bool("json") {
		in.print(reply.Text, reply)
	} else {
		fmt.Fprintln(os.Stderr, reply.Text)
	}
	if !reply.OK {
		return errReported
	}
	return nil
}
