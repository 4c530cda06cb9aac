package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
)

const rootExamples = `  pi-browser open example.com            # prints the page, with refs such as [e3]
  pi-browser fill @e3 "blue bolts"
  pi-browser press Enter                 # each action says what changed
  pi-browser close
`

const targetNote = `A TARGET is a ref from a snapshot (@e3), a Playwright locator ("getByRole('button', {name: 'Save'})") or CSS.`

// columns lines up what write separates with tabs.
func columns(write func(printf func(format string, args ...any))) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	write(func(format string, args ...any) { fmt.Fprintf(table, format, args...) })
	_ = table.Flush() // a builder takes everything
	lines := strings.Split(text.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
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
