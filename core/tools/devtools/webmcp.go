package devtools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "webmcp", Tier: call.Extra, Category: policy.Input,
		Description: "List or call the tools that the page itself offers to agents (WebMCP).",
		Actions:     map[policy.Category]string{policy.Read: "list"},
	}, pageTools)
}

type webmcpArgs struct {
	Action string       `json:"action" arg:"required" enum:"list call"`
	Name   string       `json:"name"`
	Input  wire.RawJSON `json:"input"`
	call.OnPage
}

func (args webmcpArgs) Check() error {
	if args.Action == "call" && args.Name == "" {
		return wire.Errorf(wire.InvalidArgument, "name is required to call a tool. {\"action\": \"list\"} gives the names.")
	}
	return nil
}

func pageTools(ctx context.Context, c *call.Call, args webmcpArgs) error {
	if args.Action == "list" {
		return call.Reading(showPageTools)(ctx, c, args)
	}
	if args.Input == nil {
		args.Input = wire.RawJSON("{}")
	}
	return call.Acting(callPageTool)(ctx, c, args)
}

// namesOf returns what the tools are called by. Frames may offer the same name, which then gets a number.
func namesOf(tools []page.Tool) (names []string) {
	uses := map[string]int{}
	for _, tool := range tools {
		uses[tool.Name]++
		if uses[tool.Name] > 1 {
			tool.Name += fmt.Sprintf("#%d", uses[tool.Name])
		}
		names = append(names, tool.Name)
	}
	return names
}

func showPageTools(ctx context.Context, p *call.PageCall, _ webmcpArgs) error {
	tools, err := ListPageTools(ctx, p.Page)
	if err != nil {
		return err
	}
	if len(tools) == 0 {
		p.Say("The page offers no tools.")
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
		p.Show(strings.TrimSpace(strings.Join(line, " ") + ": " + quote.String(tool.Description, 1000) + " " + quote.JSON(tool.InputSchema)))
	}
	p.SetValue(tools)
	return nil
}

func callPageTool(ctx context.Context, p *call.PageCall, args webmcpArgs) error {
	tools, err := ListPageTools(ctx, p.Page)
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
	if err := p.Actor.Begin(ctx, p.Page.Frame(tools[i].Frame)); err != nil {
		return err
	}
	output, err := invokeAndWait(ctx, p, tools[i], args)
	switch {
	case err == nil && tools[i].WaitsForSubmit():
		p.Show("Called " + name + ", which fills in a form and leaves it to be submitted.")
	case page.Blocked(err):
		p.Show("Called " + name + ". It is waiting on a dialog, so its result is lost.")
	case err != nil:
		return err
	case output == nil:
		p.SetValue(nil)
		p.Show("Called " + name + ", which gave no result.")
	default:
		p.SetValue(output)
		p.Show(p.Hide(mask.Data, quote.JSON(output)))
	}
	return nil
}

func invokeAndWait(ctx context.Context, p *call.PageCall, tool page.Tool, args webmcpArgs) (wire.RawJSON, error) {
	running, err := invoke(ctx, p.Page, tool, args.Input)
	if err != nil {
		return nil, err
	}
	defer running.Close()
	if tool.WaitsForSubmit() {
		return nil, nil
	}
	return running.Result(ctx, max(args.Timeout(call.NavigationTimeout), call.MinAnswerTime))
}
