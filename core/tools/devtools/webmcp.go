package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/page/script"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "webmcp", Tier: call.Extra, Category: policy.Input,
		Description: "List or call the page's own tools for agents (WebMCP).",
		Actions:     map[policy.Category]string{policy.Read: "list"},
	}, pageTools)
}

type webmcpArgs struct {
	Action string       `json:"action" arg:"required" enum:"list call"`
	Name   string       `json:"name"`
	Input  wire.RawJSON `json:"input"`
	call.OnPage
}

// Check refuses arguments that are missing, malformed or at odds.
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
	output, err := invoke(ctx, p.Page, tools[i], args.Input, max(args.Timeout(call.NavigationTimeout), call.MinAnswerTime))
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

// A stuck frame must not hold up the rest.
const framePatience = 2 * time.Second

// ListPageTools returns the tools of all frames, those of the top one first. It fails with UNSUPPORTED where the page can have none.
func ListPageTools(ctx context.Context, p *page.Page) ([]page.Tool, error) {
	for i, session := range p.Sessions() {
		if err := announce(ctx, session); i == 0 && port.Refused(err) {
			return nil, wire.Errorf(wire.Unsupported, "This browser is too old for WebMCP: %s.", quote.Line(err.Error()))
		} else if i == 0 && err != nil {
			return nil, err
		}
	}
	tools, top := p.Tools(), string(p.Main().ID)
	if len(tools) == 0 {
		return nil, whyOff(ctx, p)
	}
	inFrame := func(t page.Tool) int {
		if t.Frame == top {
			return 0
		}
		return 1
	}
	slices.SortFunc(tools, func(a, b page.Tool) int {
		return cmp.Or(inFrame(a)-inFrame(b), strings.Compare(a.Name, b.Name), strings.Compare(a.Frame, b.Frame))
	})
	return tools, nil
}

// announce has the browser tell again, before it answers, of tools that came before their frame was known.
func announce(ctx context.Context, session page.Session) error {
	ctx, cancel := context.WithTimeoutCause(ctx, framePatience, page.ErrUnresponsive)
	defer cancel()
	session.Post("WebMCP.disable", cdp.Empty{})
	return session.Call(ctx, "WebMCP.enable", cdp.Empty{}, nil)
}

// whyOff returns nil if the page could have tools. The browser accepts the domain's commands even where it cannot.
func whyOff(ctx context.Context, p *page.Page) error {
	const state = `"modelContext" in Document.prototype || "modelContext" in Navigator.prototype ? "on" : isSecureContext ? "off" : "insecure"`
	value, err := script.Script{Source: state, Session: p.Session(), Timeout: framePatience}.Run(ctx)
	switch string(value) {
	case `"off"`:
		return wire.Errorf(wire.Unsupported, "WebMCP is off in this browser. It is on when the browser is started with --enable-features=WebMCP.")
	case `"insecure"`:
		return wire.Errorf(wire.Unsupported, "WebMCP is off in this page, which is not on https or localhost. "+
			"The browser must also be started with --enable-features=WebMCP.")
	}
	return err
}

// invocation names a call of a tool that is under way.
type invocation struct {
	ID string `json:"invocationId"`
}

type response struct {
	ID        string       `json:"invocationId"`
	Status    string       `json:"status"`
	Output    wire.RawJSON `json:"output"`
	Error     string       `json:"errorText"`
	Exception struct {
		Description string       `json:"description"`
		Value       wire.RawJSON `json:"value"`
	} `json:"exception"`
}

// invoke calls a tool that ListPageTools has just returned, and waits for its output, unless the tool waits for a form to be submitted.
// The output is nil if it gave none or its document was replaced. A call that is given up is cancelled in the page.
func invoke(ctx context.Context, p *page.Page, tool page.Tool, input wire.RawJSON, timeout time.Duration) (wire.RawJSON, error) {
	frame := p.Frame(tool.Frame)
	if frame == nil {
		return nil, wire.Errorf(wire.NotFound, "The frame that offered %s has gone.", quote.String(tool.Name, 100))
	}
	responses, unsubscribe := frame.Session().Subscribe("WebMCP.toolResponded")
	defer unsubscribe()
	params := struct {
		Frame string       `json:"frameId"`
		ID    string       `json:"toolId,omitempty"`
		Name  string       `json:"toolName,omitempty"`
		Input wire.RawJSON `json:"input"`
	}{Frame: tool.Frame, ID: tool.ID, Input: input}
	if tool.ID == "" {
		params.Name = tool.Name // which the protocol has deprecated
	}
	var started invocation
	if err := frame.Session().Call(ctx, "WebMCP.invokeTool", params, &started); port.Refused(err) {
		return nil, wire.Errorf(wire.CDPError, "The browser would not call %s: %s.", quote.String(tool.Name, 100), quote.Line(err.Error()))
	} else if err != nil || tool.WaitsForSubmit() {
		return nil, err
	}
	var got response
	over, err := p.Await(ctx, time.Now().Add(timeout), func() bool {
		for len(responses) > 0 {
			var r response
			if wire.ParseJSON(<-responses, &r) == nil && r.ID == started.ID {
				got = r
				return true
			}
		}
		return p.Frame(string(frame.ID)) != frame
	})
	switch {
	case page.Blocked(err):
		return nil, err
	case !over:
		frame.Session().Post("WebMCP.cancelInvocation", started)
		return nil, cmp.Or(err, wire.Errorf(wire.Timeout, "The page's tool did not finish within %s, and was told to stop. "+
			"What it had done by then stays done.", timeout))
	case got.Status == "Completed", got.Status == "":
		return got.Output, nil
	}
	reason := cmp.Or(got.Exception.Description, string(got.Exception.Value), got.Error, got.Status)
	return nil, wire.Errorf(wire.ScriptError, "The page's tool failed: %s", quote.Line(quote.Cut(reason, 1000)))
}
