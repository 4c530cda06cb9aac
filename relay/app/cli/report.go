package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
)

// do makes a command's one call, and prints the reply.
func (c caller) do(method string, args wire.RawJSON) error {
	if tool, isTool := findTool(method); c.tab != "" && isTool && property(tool, "tabId") == nil {
		return usagef("--tab does not go with %s, which works in no one tab", shortName(tool))
	}
	reply := c.watch(method, args)
	if c.IsSet(fromEnv) {
		reply = withheld(reply, c.String(fromEnv))
	}
	return c.report(reply)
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

// print writes a result: text for people, or value with --json.
func (in invocation) print(text string, value any) {
	if in.Bool("json") {
		text = string(wire.JSON(value))
	}
	fmt.Println(text)
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// joinNotes leaves out the empty ones.
func joinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")
}
