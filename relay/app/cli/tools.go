package cli

import (
	"bytes"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

const toolPrefix = "browser_"

func findTool(name string) (tools.Tool, bool) {
	catalog := tools.Catalog()
	if at := slices.IndexFunc(catalog, func(t tools.Tool) bool { return shortName(t) == strings.TrimPrefix(name, toolPrefix) }); at >= 0 {
		return catalog[at], true
	}
	return tools.Tool{}, false
}

// property returns nil if the tool has no such argument.
func property(tool tools.Tool, name string) *schema.Schema {
	for _, p := range tool.Schema().Properties {
		if p.Name == name {
			return p.Schema
		}
	}
	return nil
}

func required(tool tools.Tool, name string) bool {
	return slices.Contains(tool.Schema().Required, name)
}

func toolCommands() []*cli.Command {
	return []*cli.Command{
		batchCommand(),
		scriptCommand(),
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

func shortName(tool tools.Tool) string { return strings.TrimPrefix(tool.Name, toolPrefix) }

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
	tool, found := findTool(in.Args().First())
	if !found {
		_, _, err := tools.Check(in.Args().First(), nil)
		return err
	}
	text := columns(func(printf func(string, ...any)) {
		printf("%s: %s\n", tool.Name, tool.Description)
		for _, p := range tool.Schema().Properties {
			if !p.Unlisted {
				printf("  %s\t%s\n", p.Name, joinNotes(typeOf(p.Schema), when(required(tool, p.Name), "required"))+when(p.Schema.Description != "", ". "+p.Schema.Description))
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
