package cli

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
)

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
			offers = append(offers, when(strings.HasPrefix(partial, toolPrefix), toolPrefix)+shortName(tool))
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
