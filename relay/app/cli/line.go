package cli

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/text/spelling"
)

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
		if more = 1; len(args) == 1 {
			l.lacking = l.known[at]
			return 0
		}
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
