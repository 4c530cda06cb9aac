package devtools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/page"
	"pi-browser/core/page/script"
	"pi-browser/core/port"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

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

// invocation is a call of a tool that is under way.
type invocation struct {
	id        string
	page      *page.Page
	frame     *page.Frame
	responses <-chan wire.RawJSON
	// Close must be called when the result is no longer awaited.
	Close func()
}

// invoke starts a tool that List has just returned.
func invoke(ctx context.Context, p *page.Page, tool page.Tool, input wire.RawJSON) (*invocation, error) {
	i := &invocation{page: p, frame: p.Frame(tool.Frame)}
	if i.frame == nil {
		return nil, wire.Errorf(wire.NotFound, "The frame that offered %s has gone.", quote.String(tool.Name, 100))
	}
	i.responses, i.Close = i.frame.Session().Subscribe("WebMCP.toolResponded")
	var started struct {
		ID string `json:"invocationId"`
	}
	params := struct {
		Frame string       `json:"frameId"`
		ID    string       `json:"toolId,omitempty"`
		Name  string       `json:"toolName,omitempty"`
		Input wire.RawJSON `json:"input"`
	}{Frame: tool.Frame, ID: tool.ID, Input: input}
	if tool.ID == "" {
		params.Name = tool.Name // which the protocol has deprecated
	}
	err := i.frame.Session().Call(ctx, "WebMCP.invokeTool", params, &started)
	if port.Refused(err) {
		err = wire.Errorf(wire.CDPError, "The browser would not call %s: %s.", quote.String(tool.Name, 100), quote.Line(err.Error()))
	}
	i.id = started.ID
	if err != nil {
		i.Close()
		return nil, err
	}
	return i, nil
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

// Result waits for the tool's output, which is nil if it gave none or its document was replaced. A call that is given up is cancelled in the page.
func (i *invocation) Result(ctx context.Context, timeout time.Duration) (wire.RawJSON, error) {
	var got response
	over, err := i.page.Await(ctx, time.Now().Add(timeout), func() bool {
		for len(i.responses) > 0 {
			var r response
			if wire.ParseJSON(<-i.responses, &r) == nil && r.ID == i.id {
				got = r
				return true
			}
		}
		return i.page.Frame(string(i.frame.ID)) != i.frame
	})
	switch {
	case page.Blocked(err):
		return nil, err
	case !over:
		i.frame.Session().Post("WebMCP.cancelInvocation", struct {
			ID string `json:"invocationId"`
		}{i.id})
		return nil, cmp.Or(err, wire.Errorf(wire.Timeout, "The page's tool did not finish within %s, and was told to stop. "+
			"What it had done by then stays done.", timeout))
	case got.Status == "Completed", got.Status == "":
		return got.Output, nil
	}
	reason := cmp.Or(got.Exception.Description, string(got.Exception.Value), got.Error, got.Status)
	return nil, wire.Errorf(wire.ScriptError, "The page's tool failed: %s", quote.Line(quote.Cut(reason, 1000)))
}
