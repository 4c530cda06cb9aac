// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitHeld   = 3
)

// errReported is a failure that has been printed.
var errReported = errors.New("failed")

type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// invocation is one run of a command.
type invocation struct {
	*cli.Context
	ctx     context.Context
	home    home.Home
	session sessionID
	policy  []byte
}

// section is a heading of the help, with its commands.
type section struct {
	title    string
	commands []*cli.Command
}

func sections() []section {
	return []section{
		{"Pages", shortCommands(shortcut.run)},
		{"Several steps, and every tool", toolCommands()},
		{"Tabs and sessions", slices.Concat(tabCommands(), sessionCommands(), confirmCommands())},
		{"Agents", agentCommands()},
		{"Upkeep", upkeepCommands()},
	}
}

func rootCommand() *cli.Command {
	root := &cli.Command{Name: "pi-browser", Usage: "Work in the browser you are signed in to.", Flags: globalFlags()}
	for _, s := range sections() {
		for _, command := range s.commands {
			command.Category = s.title
			root.Subcommands = append(root.Subcommands, command)
		}
	}
	return root
}

func run(ctx context.Context, args []string, asJSON *bool) error {
	root := rootCommand()
	if len(args) > 0 && args[0] == completeCommand {
		fmt.Print(strings.Join(append(complete(root, args[1:]), ""), "\n"))
		return nil
	}
	typed := split(root, args)
	switch {
	case typed.version:
		fmt.Println("pi-browser version", wire.Version)
		return nil
	case typed.help && (len(typed.words) == 0 || typed.command.Subcommands == nil):
		fmt.Print(help(typed))
		return nil
	case len(typed.path) == 0 && len(typed.words) == 0 && !*asJSON && typed.unknown == "":
		fmt.Print(help(typed))
	}
	return typed.run(ctx, root, func(c *cli.Context) error { *asJSON = c.Bool("json"); return nil })
}

// Main runs the command line, and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)              // a second Ctrl+C does not wait for the first to be confirmed
	asJSON := slices.Contains(args, "--json") // stands if the flags cannot be parsed
	err := run(ctx, args[1:], &asJSON)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errHeld):
		return exitHeld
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

// many is the most arguments of a command that takes any number.
const many = math.MaxInt

// command declares a command that takes from least to most arguments. Its Flags may stand anywhere after its name.
func command(name, arguments, usage string, least, most int, run func(invocation) error) *cli.Command {
	return &cli.Command{Name: name, ArgsUsage: arguments, Usage: usage, OnUsageError: onUsageError, HideHelp: true, Action: func(c *cli.Context) error {
		if c.NArg() < least || c.NArg() > most {
			return wrongArguments(c)
		}
		if err := checkGlobalFlags(c); err != nil {
			return err
		}
		h, err := home.Find()
		if err != nil {
			return err
		}
		policy, err := readPolicy(c)
		if err != nil {
			return err
		}
		return run(invocation{c, c.Context, h, findSession(c.String("session"), os.Environ()), policy})
	}}
}

func wrongArguments(c *cli.Context) error {
	return usagef("usage: %s", strings.TrimSpace(c.Command.HelpName+" "+c.Command.ArgsUsage))
}

func withFlags(c *cli.Command, flags ...cli.Flag) *cli.Command {
	c.Flags = append(c.Flags, flags...)
	return c
}

// withExamples takes command lines without the program's name.
func withExamples(c *cli.Command, examples ...string) *cli.Command {
	for _, example := range examples {
		c.UsageText += "  pi-browser " + example + "\n"
	}
	return c
}

func group(name, usage string, commands ...*cli.Command) *cli.Command {
	return &cli.Command{Name: name, Usage: usage, Subcommands: commands, OnUsageError: onUsageError, HideHelp: true}
}
