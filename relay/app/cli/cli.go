// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"pi-browser/core/text/spelling"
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
	browser browserChoice
}

func rootCommand() *cli.Command {
	root := &cli.Command{Name: "pi-browser", Usage: "Work in the browser you are signed in to.", Flags: globalFlags()}
	section := func(title string, commands []*cli.Command) {
		for _, command := range commands {
			command.Category = title
			root.Subcommands = append(root.Subcommands, command)
		}
	}
	section("Pages", shortCommands(shortcut.run))
	section("Several steps, and every tool", toolCommands())
	section("Tabs and sessions", slices.Concat(tabCommands(), sessionCommands(), confirmCommands()))
	section("Agents", agentCommands())
	section("Upkeep", maintenanceCommands())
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
		browser, err := readGlobalFlags(c)
		if err != nil {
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
		return run(invocation{c, c.Context, h, findSession(c.String("session"), os.Environ()), policy, browser})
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

// line is a command line with its parts sorted, since the library takes each flag in one place only.
type line struct {
	command              *cli.Command // the last one named, or the root
	globals, path, flags []string
	words                []string // the arguments
	help, version        bool
	literal              bool     // it has had a --
	unknown              string   // the first flag that there is not
	lacking              cli.Flag // one that ends the line without its value
	known                []cli.Flag
}

// Other words that start with a dash, such as -5 or "- item", are arguments.
var flagLike = regexp.MustCompile(`^--?([A-Za-z][\w-]*)(=|$)`)

func split(root *cli.Command, args []string) line {
	l := line{command: root, known: root.Flags}
	for i := 0; i < len(args); i++ {
		found := flagLike.FindStringSubmatch(args[i])
		switch {
		case args[i] == "--" && !l.literal:
			l.literal = true
		case found == nil || l.literal:
			l.takeWord(root, args[i])
		case found[1] == "help" || found[1] == "h":
			l.help = true
		case (found[1] == "version" || found[1] == "v") && l.command == root:
			l.version = true
		default:
			i += l.takeFlag(root, found[1], found[2] == "=", args[i:])
		}
	}
	return l
}

func (l *line) takeWord(root *cli.Command, word string) {
	switch next := l.command.Command(word); {
	case len(l.words) == 0 && next != nil:
		l.command, l.path, l.known = next, append(l.path, word), slices.Concat(root.Flags, next.Flags)
	case len(l.words) == 0 && l.command == root && word == "help":
		l.help = true
	default:
		l.words = append(l.words, word)
	}
}

// takeFlag takes the flag that args begin with, and returns how many more words it took.
func (l *line) takeFlag(root *cli.Command, name string, hasValue bool, args []string) (more int) {
	at := slices.IndexFunc(l.known, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
	if at < 0 {
		if l.unknown == "" {
			l.unknown, _, _ = strings.Cut(args[0], "=")
		}
		return 0
	}
	if takesValue(l.known[at]) && !hasValue {
		if len(args) == 1 {
			l.lacking = l.known[at]
			return 0
		}
		more = 1
	}
	if at < len(root.Flags) {
		l.globals = append(l.globals, args[:1+more]...)
	} else {
		l.flags = append(l.flags, args[:1+more]...)
	}
	return more
}

func takesValue(f cli.Flag) bool { return f.(cli.DocGenerationFlag).TakesValue() }

func (l line) name() string { return strings.Join(append([]string{"pi-browser"}, l.path...), " ") }

func (l line) commandNames() (names []string) {
	for _, command := range l.command.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

func (l line) flagNames() (names []string) {
	for _, f := range l.known {
		names = append(names, "--"+f.Names()[0])
	}
	return names
}

func (l line) check() error {
	incomplete := l.command.Subcommands != nil
	switch {
	case incomplete && len(l.words) > 0 && (l.unknown == "" || len(l.path) == 0 && l.command.Command(l.words[len(l.words)-1]) == nil):
		if near, ok := spelling.Closest(l.words[0], l.commandNames()); ok {
			return usagef("there is no command %.60q; did you mean %s?", l.words[0], near)
		}
		return usagef("there is no command %.60q; there are: %s", l.words[0], strings.Join(l.commandNames(), ", "))
	case l.unknown != "":
		if near, ok := spelling.Closest(l.unknown, l.flagNames()); ok {
			return usagef("there is no flag %.60s here; did you mean %s?", l.unknown, near)
		}
		return usagef("there is no flag %.60s here; see %s --help, or put -- before text that starts with a dash", l.unknown, l.name())
	case l.lacking != nil:
		return usagef("--%s needs an argument", l.lacking.Names()[0])
	case incomplete:
		return usagef("a command is required: %s", strings.Join(l.commandNames(), ", "))
	}
	return nil
}

// run runs the line's command. before, if there is one, is called once the global flags have been read.
func (l line) run(ctx context.Context, root *cli.Command, before cli.BeforeFunc) error {
	if err := l.check(); err != nil {
		return err
	}
	app := &cli.App{
		Name: root.Name, HelpName: root.Name, Flags: root.Flags, Commands: root.Subcommands, Before: before,
		HideHelp: true, DisableSliceFlagSeparator: true, OnUsageError: onUsageError, ExitErrHandler: func(*cli.Context, error) {},
	}
	return app.RunContext(ctx, slices.Concat([]string{root.Name}, l.globals, l.path, l.flags, []string{"--"}, l.words))
}
