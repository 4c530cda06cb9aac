package cli

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
	"pi-browser/relay/app/client"
	"pi-browser/relay/app/scripting"
)

const (
	scriptLimit    = 5 * time.Minute
	maxScriptLimit = 24 * time.Hour
)

func scriptCommand() *cli.Command {
	c := command("script", "FILE [ARG...]", "Run JavaScript that calls the tools, outside the page. - reads it from standard input.", 1, many, connected(runScript))
	c.Description = `Each tool is a function, as in browser.click({target: "e3"}). It returns the reply, with a read's result in .value,
and throws an error with a .code if the call fails. There are also console.log, args, env(NAME) and sleep(MS).
What the script returns is printed.`
	c.Flags = []cli.Flag{&cli.Int64Flag{Name: "timeout-ms", Aliases: []string{"timeout"}, Value: scriptLimit.Milliseconds(), Usage: "`N` The time limit; 5 minutes unless given"}}
	return withExamples(c, "script prices.js 2031", `script - <<< 'return browser.evaluate(() => document.title).value'`)
}

func runScript(c caller) error {
	limit := c.Int64("timeout-ms")
	if limit < 1 || limit > maxScriptLimit.Milliseconds() {
		return usagef("--timeout-ms must be from 1 to %d", maxScriptLimit.Milliseconds())
	}
	source, err := readText(c.ctx, c.Args().First(), scripting.MaxSource)
	if err != nil {
		return err
	}
	var data struct {
		Value wire.RawJSON `json:"value,omitzero"`
		Logs  []string     `json:"logs"`
	}
	var logging sync.Mutex // a script that did not stop when told may still log
	meter := startMeter()
	meter.show("Running the script")
	value, err := scripting.Script{
		Name: nameOf(c.Args().First()), Source: source, Args: c.Args().Tail(), Limit: time.Duration(limit) * time.Millisecond,
		Call: func(ctx context.Context, tool string, args wire.RawJSON) wire.Reply {
			meter.show(strings.TrimPrefix(tool, toolPrefix))
			return c.call(client.WithProgress(ctx, meter.show), tool, args)
		},
		Log: func(line string) {
			logging.Lock()
			defer logging.Unlock()
			if c.Bool("json") {
				data.Logs = append(data.Logs, line)
			} else {
				meter.aside(func() { fmt.Println(line) })
			}
		},
	}.Run(c.ctx)
	meter.stop()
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
