package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/page"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/webmcp"
	"pi-browser/core/wire"
)

func init() {
	declare("webmcp", Extra, Operating, "List or call the tools that the page itself offers to agents (WebMCP).", pageTools)
}

type webmcpArgs struct {
	Action string       `json:"action" arg:"required" enum:"list call"`
	Name   string       `json:"name"`
	Input  wire.RawJSON `json:"input"`
	OnPage
}

func (args webmcpArgs) check() error {
	if args.Action == "call" && args.Name == "" {
		return wire.Errorf(wire.InvalidArgument, "name is required to call a tool. {\"action\": \"list\"} gives the names.")
	}
	return nil
}

func pageTools(ctx context.Context, c *call, args webmcpArgs) error {
	if args.Action == "list" {
		return reading(listPageTools)(ctx, c, args)
	}
	if args.Input == nil {
		args.Input = wire.RawJSON("{}")
	}
	return acting(callPageTool)(ctx, c, args)
}

// namesOf returns what the tools are called by. Frames may offer the same name, which then gets a number.
func namesOf(tools []page.Tool) (names []string) {
	uses := map[string]int{}
	for _, tool := range tools {
		if uses[tool.Name]++; uses[tool.Name] > 1 {
			tool.Name += fmt.Sprintf("#%d", uses[tool.Name])
		}
		names = append(names, tool.Name)
	}
	return names
}

func listPageTools(ctx context.Context, p *pageCall, _ webmcpArgs) error {
	tools, err := webmcp.List(ctx, p.Page)
	if err != nil {
		return err
	}
	if len(tools) == 0 {
		p.say("The page offers no tools.")
	}
	for i, name := range namesOf(tools) {
		tool := &tools[i]
		line := []string{quote.String(name, 200)}
		for _, note := range []struct {
			text    string
			applies bool
		}{
			{"[read-only]", tool.Annotations.ReadOnly}, {"[consequential]", tool.Annotations.Consequential},
			{"[fills a form]", tool.WaitsForSubmit()}, {"[in a frame]", tool.Frame != string(p.Page.Main().ID)},
		} {
			if note.applies {
				line = append(line, note.text)
			}
		}
		tool.Name = name
		p.show(strings.TrimSpace(strings.Join(line, " ") + ": " + quote.String(tool.Description, 1000) + " " + quote.JSON(tool.InputSchema)))
	}
	p.value(tools)
	return nil
}

func callPageTool(ctx context.Context, p *pageCall, args webmcpArgs) error {
	tools, err := webmcp.List(ctx, p.Page)
	if err != nil {
		return err
	}
	names, name := namesOf(tools), quote.String(args.Name, 200)
	i := slices.Index(names, args.Name)
	if near, ok := spelling.Closest(args.Name, names); i < 0 && ok {
		return wire.Errorf(wire.NotFound, "The page has no tool %s. Did you mean %s?", name, quote.String(near, 200))
	} else if i < 0 {
		return wire.Errorf(wire.NotFound, "The page has no tool %s among its %d. {\"action\": \"list\"} gives the names.", name, len(names))
	}
	if err := p.Begin(ctx, p.Page.Frame(tools[i].Frame)); err != nil {
		return err
	}
	var output wire.RawJSON
	invocation, err := webmcp.Invoke(ctx, p.Page, tools[i], args.Input)
	if err == nil {
		defer invocation.Close()
		if tools[i].WaitsForSubmit() {
			p.show("Called " + name + ", which fills in a form and leaves it to be submitted.")
			return nil
		}
		output, err = invocation.Result(ctx, max(args.timeout(navigationTimeout), leastToAnswer))
	}
	switch {
	case page.Blocked(err):
		p.show("Called " + name + ". It is waiting on a dialog, so its result is lost.")
	case err != nil:
		return err
	case output == nil:
		p.value(nil)
		p.show("Called " + name + ", which gave no result.")
	default:
		p.value(output)
		p.show(p.hide(mask.Data, quote.JSON(output)))
	}
	return nil
}
