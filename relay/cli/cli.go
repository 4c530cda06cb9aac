// Package cli is the command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"pi-browser/core/spelling"
	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// errReported is a failure that has been printed.
var errReported = errors.New("failed")

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// invocation is one run of a command.
type invocation struct {
	*cli.Context
	ctx  context.Context
	home home.Home
}

func globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "json", Usage: "print the whole reply as JSON"},
		&cli.StringFlag{Name: "session", Usage: "the session's `ID`", EnvVars: []string{"PI_BROWSER_SESSION"}, Value: "default"},
		&cli.StringFlag{Name: "browser", Usage: "a browser's id, profile label or family (`NAME`)"},
		&cli.BoolFlag{Name: "launch", Usage: "give the session a browser of its own, with no extension"},
		&cli.BoolFlag{Name: "headed", Usage: "with --launch, show that browser's window"},
	}
}

// Main runs the command line, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)              // a second Ctrl+C does not wait for the first to be confirmed
	asJSON := slices.Contains(args, "--json") // stands if the flags cannot be parsed
	app := &cli.App{
		Name: "pi-browser", Version: wire.Version, Usage: "work in the browser you are signed in to",
		Flags: globalFlags(), Commands: slices.Concat(toolCommands(), upkeepCommands()),
		Before: func(c *cli.Context) error { asJSON = c.Bool("json"); return nil },
		Action: unknownCommand, OnUsageError: onUsageError, ExitErrHandler: func(*cli.Context, error) {},
	}
	err := app.RunContext(ctx, globalsFirst(args, app.Flags))
	_, misused := errors.AsType[usageError](err)
	if _, noSuchTopic := errors.AsType[cli.ExitCoder](err); noSuchTopic {
		misused = true
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	case ctx.Err() != nil:
		err = wire.AsError(ctx.Err())
	case misused:
		err = wire.Errorf(wire.InvalidArgument, "%v", err)
	}
	if asJSON {
		fmt.Println(string(wire.JSON(wire.Failure(err))))
	} else {
		fmt.Fprintln(os.Stderr, "pi-browser:", err)
	}
	if misused {
		return exitUsage
	}
	return exitFailed
}

func onUsageError(_ *cli.Context, err error, _ bool) error {
	return usagef("%w; see pi-browser --help", err)
}

func unknownCommand(c *cli.Context) error {
	var names []string
	commands := c.Command.Subcommands
	for _, command := range commands {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	if !c.Args().Present() {
		missing := usagef("a command is required: %s", strings.Join(names, ", "))
		if c.Bool("json") {
			return missing
		}
		return cmp.Or(cli.ShowSubcommandHelp(c), missing)
	}
	if near, ok := spelling.Closest(c.Args().First(), names); ok {
		return usagef("there is no command %q; did you mean %s?", c.Args().First(), near)
	}
	return usagef("there is no command %q; there are: %s", c.Args().First(), strings.Join(names, ", "))
}

// globalsFirst moves the global flags before the command, which is the only place where the library takes them.
func globalsFirst(args []string, flags []cli.Flag) []string {
	globals, others := []string{args[0]}, []string(nil)
	for i := 1; i < len(args); i++ {
		if args[i] == "--" {
			others = append(others, args[i:]...)
			break
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		at := slices.IndexFunc(flags, func(f cli.Flag) bool { return "--"+f.Names()[0] == name })
		if at < 0 {
			others = append(others, args[i])
			continue
		}
		globals = append(globals, args[i])
		if flags[at].(cli.DocGenerationFlag).TakesValue() && !hasValue {
			if i++; i == len(args) {
				return globals // so that the library says what is missing
			}
			globals = append(globals, args[i])
		}
	}
	return append(globals, others...)
}

// command declares a command that takes from least to most arguments.
func command(name, arguments, usage string, least, most int, run func(invocation) error) *cli.Command {
	return &cli.Command{Name: name, ArgsUsage: arguments, Usage: usage, OnUsageError: onUsageError, HideHelpCommand: true, Action: func(c *cli.Context) error {
		// The library stops looking for flags at the first argument.
		for _, arg := range c.Args().Tail() {
			if strings.HasPrefix(arg, "--") {
				return usagef("there is no flag %s here; see pi-browser --help", arg)
			}
		}
		if c.NArg() < least || c.NArg() > most {
			return usagef("usage: %s", strings.TrimSpace(c.Command.HelpName+" "+arguments))
		}
		if session := c.String("session"); session == "" {
			return usagef("--session must not be empty")
		}
		h, err := home.Find()
		if err != nil {
			return err
		}
		return run(invocation{c, c.Context, h})
	}}
}

func group(name, usage string, commands ...*cli.Command) *cli.Command {
	return &cli.Command{Name: name, Usage: usage, Subcommands: commands, Action: unknownCommand, OnUsageError: onUsageError, HideHelpCommand: true}
}

// print writes a result: text for people, or value with --json.
func (in invocation) print(text string, value any) {
	if in.Bool("json") {
		text = string(wire.JSON(value))
	}
	fmt.Println(text)
}
