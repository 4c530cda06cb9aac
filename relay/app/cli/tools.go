package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// findTool returns a tool with no name if there is none.
func findTool(name string) call.Tool {
	for _, tool := range tools.Catalog() {
		if tool.Name == wire.ToolName(name) {
			return tool
		}
	}
	return call.Tool{}
}

// property returns nil if the tool has no such argument.
func property(tool call.Tool, name string) *schema.Schema {
	for _, p := range tool.Schema().Properties {
		if p.Name == name {
			return p.Schema
		}
	}
	return nil
}

func toolCommands() []*cli.Command {
	return []*cli.Command{
		batchCommand(),
		scriptCommand(),
		routineCommand(),
		withExamples(command("call", "TOOL [JSON | -]", "Call any tool. - reads its arguments from standard input.", 1, 2, connected(callTool)),
			`call locator '{"target": "tr", "action": "count"}'`),
		command("tools", "[TOOL]", "List the tools, or the arguments of one.", 0, 1, listTools),
	}
}

func callTool(c caller) error {
	args := []byte(c.Args().Get(1))
	if string(args) == standardInput {
		text, err := readText(c.ctx, standardInput, wire.MaxArguments)
		if err != nil {
			return err
		}
		args = []byte(text)
	}
	return c.do(c.Args().First(), bytes.TrimSpace(args))
}

func shortName(tool call.Tool) string { return strings.TrimPrefix(tool.Name, wire.ToolPrefix) }

func listTools(in invocation) error {
	type described struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Schema      *schema.Schema `json:"inputSchema"`
	}
	if !in.Args().Present() {
		var all []described
		text := columns(func(printf func(string, ...any)) {
			for _, tool := range tools.Catalog() {
				all = append(all, described{tool.Name, tool.Description, tool.Schema()})
				printf("%s\t%s\n", shortName(tool), firstSentence(tool.Description))
			}
		})
		in.print(strings.TrimSuffix(text, "\n"), all)
		return nil
	}
	tool := findTool(in.Args().First())
	if tool.Name == "" {
		_, _, err := tools.Check(in.Args().First(), nil)
		return err
	}
	text := columns(func(printf func(string, ...any)) {
		printf("%s: %s\n", tool.Name, tool.Description)
		for _, p := range tool.Schema().Properties {
			if !p.Unlisted {
				kind := joinNotes(typeOf(p.Schema), when(slices.Contains(tool.Schema().Required, p.Name), "required"))
				printf("  %s\t%s%s\n", p.Name, kind, when(p.Schema.Description != "", ". "+p.Schema.Description))
			}
		}
	})
	in.print(strings.TrimSuffix(text, "\n"), described{tool.Name, tool.Description, tool.Schema()})
	return nil
}

func typeOf(s *schema.Schema) string {
	var members []string
	for _, p := range s.Properties {
		members = append(members, p.Name)
	}
	switch {
	case len(s.Enum) > 0:
		return strings.Join(s.Enum, "|")
	case s.Items != nil:
		return "list of " + typeOf(s.Items)
	case len(members) > 0:
		return "{" + strings.Join(members, ", ") + "}"
	}
	return s.Type
}

// The tool's own limit, which is checked here too so that a vast file is refused before it is read.
const maxSteps = 100

func batchCommand() *cli.Command {
	c := command("batch", "[FILE | - | STEP...]", findTool("batch").Description, 0, many, connected(runBatch))
	c.Description = `A step is a command for pages, such as "click e3". A file has one on each line, or is JSON: [{"tool": …, "args": {…}}].` +
		"\nWithout arguments, the steps are read from standard input."
	return withExamples(c, `batch "fill e1 'Ada Lovelace'" "check e2" "click e3"`, "batch steps.txt")
}

func runBatch(c caller) error {
	args, err := readBatch(c.invocation)
	if err != nil {
		return err
	}
	return c.do(wire.ToolPrefix+"batch", args)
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
		line := 1 + strings.Count(text[:max(0, syntax.Offset-1)], "\n")
		return nil, wire.Errorf(wire.InvalidArgument, "%s, line %d: not valid JSON: %v.", source, line, syntax)
	}
	text = strings.TrimSpace(text)
	if text[0] == '[' {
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
		text = strings.TrimSpace(text)
		if text == "" || text[0] == '#' {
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
		if read.Args, err = s.arguments(in); err != nil {
			return err
		}
		_, _, err = tools.Check(read.Tool, wire.JSON(read.Args))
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
