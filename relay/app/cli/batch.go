package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

// The tool's own limit, which is checked here too so that a vast file is refused before it is read.
const maxSteps = 100

func batchCommand() *cli.Command {
	tool, _ := findTool("batch")
	c := command("batch", "[FILE | - | STEP...]", tool.Description, 0, many, connected(runBatch))
	c.Description = `A step is a command for pages, such as "click @e3". A file has one on each line, or is JSON: [{"tool": …, "args": {…}}].` +
		"\nWithout arguments, the steps are read from standard input."
	return withExamples(c, `batch "fill @e1 'Ada Lovelace'" "check @e2" "click @e3"`, "batch steps.txt")
}

func runBatch(c caller) error {
	args, err := readBatch(c.invocation)
	if err != nil {
		return err
	}
	return c.do(toolPrefix+"batch", args)
}

func readBatch(in invocation) (wire.RawJSON, error) {
	given := in.Args().Slice()
	if len(given) == 0 {
		given = []string{standardInput}
	}
	_, missing := os.Stat(given[0])
	name, _, _ := strings.Cut(given[0], " ")
	switch {
	case len(given) > 1 || missing != nil && slices.ContainsFunc(shortcuts(), func(s shortcut) bool { return s.name == name }):
		return stepsOf(in, "step", given)
	case missing != nil && isJSON(given[0]):
		return stepsInJSON("the argument", given[0])
	}
	text, err := readText(in.ctx, given[0], wire.MaxArguments)
	if err != nil {
		return nil, err
	}
	if isJSON(text) || filepath.Ext(given[0]) == ".json" {
		return stepsInJSON(nameOf(given[0]), text)
	}
	return stepsOf(in, nameOf(given[0])+", line", strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"))
}

func isJSON(text string) bool { return strings.IndexAny(strings.TrimSpace(text), "[{") == 0 }

// stepsInJSON takes the tool's arguments, or only its steps.
func stepsInJSON(source, text string) (wire.RawJSON, error) {
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); bad {
		return nil, wire.Errorf(wire.InvalidArgument, "%s, line %d: not valid JSON: %v.", source, 1+strings.Count(text[:max(0, syntax.Offset-1)], "\n"), syntax)
	}
	if text = strings.TrimSpace(text); text[0] == '[' {
		text = `{"steps":` + text + "}"
	}
	return wire.RawJSON(text), nil
}

type step struct {
	Tool string    `json:"tool"`
	Args arguments `json:"args"`
}

// stepsOf reads short commands. Lines that are blank or start with # are none.
func stepsOf(in invocation, unit string, lines []string) (wire.RawJSON, error) {
	steps := []step{}
	for i, text := range lines {
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		if len(steps) == maxSteps {
			return nil, wire.Errorf(wire.TooLarge, "A batch has at most %d steps. For more, use pi-browser script.", maxSteps)
		}
		next, err := stepOf(in, text)
		if err != nil {
			return nil, wire.Errorf(wire.InvalidArgument, "%s %d: %v. Nothing was run.", unit, i+1, strings.TrimRight(err.Error(), "."))
		}
		steps = append(steps, next)
	}
	return wire.JSON(arguments{"steps": wire.JSON(steps)}), nil
}

func stepOf(in invocation, text string) (read step, err error) {
	words, err := splitWords(text)
	if err != nil {
		return read, err
	}
	root := &cli.Command{Name: "pi-browser", Subcommands: shortCommands(func(s shortcut, in invocation) (err error) {
		if in.IsSet(fromEnv) {
			return usagef("--%s cannot be in a batch, whose report could show the value; run that fill by itself", fromEnv)
		}
		read.Tool = shortName(s.declaration())
		if read.Args, err = s.arguments(in); err == nil {
			_, _, err = tools.Check(read.Tool, wire.JSON(read.Args))
		}
		return err
	})}
	if words[0] == root.Name {
		words = words[1:]
	}
	typed := split(root, words)
	if typed.help || typed.version {
		return read, usagef("a step cannot ask for help; put -- before text that starts with a dash")
	}
	err = typed.run(in.ctx, root, nil)
	return read, err
}

// A quote opens only at the start of a word or of a flag's value, and a backslash counts only before " or \ in double quotes.
// So #save, O'Brien, getByText('Go') and C:\files need no quoting, as they would in a shell.
var (
	wordPattern = regexp.MustCompile(`^(--[\w-]+=)?(?:"((?:[^"\\]|\\(?s:.))*)"|'([^']*)'|([^\s"']\S*))(?:\s+|$)`)
	unescaper   = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
	openQuote   = regexp.MustCompile(`^(--[\w-]+=)?["'“‘]`)
)

func splitWords(text string) (words []string, err error) {
	for text != "" {
		found := wordPattern.FindStringSubmatch(text)
		if found == nil || openQuote.MatchString(found[4]) {
			return nil, usagef("a quote must be straight, and close at the end of a word")
		}
		words, text = append(words, found[1]+unescaper.Replace(found[2])+found[3]+found[4]), text[len(found[0]):]
	}
	return words, nil
}
