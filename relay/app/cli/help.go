package cli

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

const rootExamples = `  pi-browser open example.com            # prints the page, with refs such as [e3]
  pi-browser fill e3 "blue bolts"
  pi-browser press Enter                 # each action says what changed
  pi-browser close
`

const targetNote = `A TARGET is a ref from a snapshot (e3), a Playwright locator ("getByRole('button', {name: 'Save'})") or CSS.`

var trailingSpaces = regexp.MustCompile(`(?m) +$`)

// columns lines up what write separates with tabs.
func columns(write func(printf func(format string, args ...any))) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	write(func(format string, args ...any) { fmt.Fprintf(table, format, args...) })
	_ = table.Flush() // a builder takes everything
	return trailingSpaces.ReplaceAllString(text.String(), "")
}

func help(l line) string {
	c, isRoot := l.command, len(l.path) == 0
	arguments, examples := c.ArgsUsage, c.UsageText
	if c.Subcommands != nil {
		arguments = "COMMAND"
	}
	if isRoot {
		examples = rootExamples
	}
	return columns(func(printf func(string, ...any)) {
		printf("Usage: %s %s\n\n%s\n", l.name(), arguments, c.Usage)
		if c.Description != "" {
			printf("%s\n", c.Description)
		}
		if strings.Contains(arguments, "TARGET") {
			printf("%s\n", targetNote)
		}
		for i, sub := range c.VisibleCommands() {
			if i == 0 || sub.Category != c.VisibleCommands()[i-1].Category {
				printf("\n%s:\n", cmp.Or(sub.Category, "Commands"))
			}
			printf("  %s %s\t%s\n", sub.Name, sub.ArgsUsage, firstSentence(sub.Usage))
		}
		if len(c.VisibleFlags()) > 0 {
			printf("\nFlags:\n")
		}
		for _, f := range c.VisibleFlags() {
			value, usage := describeFlag(f)
			if strings.Contains(value, "|") {
				value, usage = "VALUE", strings.ReplaceAll(value, "|", ", ")+when(usage != "", ". "+usage)
			}
			printf("  %s %s\t%s\n", spellings(f), value, usage)
		}
		if examples != "" {
			printf("\nExamples:\n%s", examples)
		}
		if isRoot {
			printf("\n%s\npi-browser COMMAND --help tells more. Exit status: 0 done, 1 failed, 2 usage, 3 held for approval.\n", targetNote)
		}
	})
}

func firstSentence(text string) string {
	first, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(first, ".")
}

func spellings(f cli.Flag) string {
	names := make([]string, len(f.Names()))
	for i, name := range f.Names() {
		names[i] = "--"[:min(2, len(name))] + name
	}
	return strings.Join(names, ", ")
}

// describeFlag returns the name of a flag's value, or its choices as a|b, and the rest of its usage.
func describeFlag(f cli.Flag) (value, usage string) {
	usage = f.(cli.DocGenerationFlag).GetUsage()
	if rest, named := strings.CutPrefix(usage, "`"); named {
		value, usage, _ = strings.Cut(rest, "`")
	}
	return value, strings.TrimSpace(usage)
}

// completeCommand is what the shells' scripts run, with the words up to and including the one being typed.
const completeCommand = "__complete"

//go:embed completion
var completionScripts embed.FS

func completionCommand() *cli.Command {
	return withExamples(command("completion", "bash|zsh|fish", "Print the script that completes commands in that shell.", 1, 1, func(in invocation) error {
		script, err := completionScripts.ReadFile("completion/pi-browser." + in.Args().First())
		if err != nil {
			return wrongArguments(in.Context)
		}
		fmt.Print(string(script))
		return nil
	}), "completion bash >> ~/.bashrc", "completion zsh >> ~/.zshrc", "completion fish > ~/.config/fish/completions/pi-browser.fish")
}

// complete lists what the last of the words could become. With nothing, the shell offers files.
func complete(root *cli.Command, words []string) (offers []string) {
	if len(words) == 0 {
		return nil
	}
	partial, l := words[len(words)-1], split(root, words[:len(words)-1])
	expected, _, _ := strings.Cut(l.command.ArgsUsage, " ")
	switch {
	case l.lacking != nil:
		value, _ := describeFlag(l.lacking)
		offers = choices(value)
	case strings.HasPrefix(partial, "-") && !l.literal:
		offers = append(l.flagNames(), "--help")
	case len(l.words) > 0:
	case l.command.Subcommands != nil:
		offers = l.commandNames()
	case strings.Trim(expected, "[]") == "TOOL":
		for _, tool := range tools.Catalog() {
			offers = append(offers, when(strings.HasPrefix(partial, wire.ToolPrefix), wire.ToolPrefix)+shortName(tool))
		}
	default:
		offers = choices(strings.Trim(expected, "[]"))
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, partial) })
}

func choices(value string) []string {
	if !strings.Contains(value, "|") {
		return nil
	}
	// One in capitals, such as URL, stands for the user's own text.
	return slices.DeleteFunc(strings.Split(value, "|"), func(choice string) bool { return choice == strings.ToUpper(choice) })
}
