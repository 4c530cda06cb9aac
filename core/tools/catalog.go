// Package tools declares every tool, with its arguments and its handler side by side. Importing it fills the catalog of package call.
//
// It has the tools for tabs and pages itself. Those that move files are in transfer, and those for developers in devtools.
package tools

import (
	"context"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/port"
	"pi-browser/core/text/wording"
	"pi-browser/core/tools/devtools"
	_ "pi-browser/core/tools/devtools" // declares its tools
	"pi-browser/core/wire"
)

// Tools that clients treat apart.
const (
	Status       = wire.ToolStatus
	ContextReset = wire.ToolContextReset
	Confirm      = wire.ToolConfirm
)

// Catalog lists the tools by name.
func Catalog() []call.Tool { return call.Catalog() }

// Check validates a call without running it, and returns the tool's full name and the browser that the arguments name.
func Check(name string, args wire.RawJSON) (tool, browser string, err error) {
	request, err := call.Parse(name, args)
	if err != nil {
		return "", "", err
	}
	return request.Tool.Name, request.Browser, nil
}

func init() {
	call.Declare(call.Tool{
		Name: "capabilities", Tier: call.Everyday, Category: policy.Read, Ungated: true,
		Description: "List and unlock more browser tools (keys, files, console, network, emulation…), and say what this tab cannot do. " +
			"enable unlocks only those named.",
	}, capabilities)
}

// abilities is the data of a reply about capabilities.
type abilities struct {
	Tools       []string          `json:"tools"`
	Unsupported map[string]string `json:"unsupported"` // why, by tool
	Host        []string          `json:"host"`
	TabGroups   bool              `json:"tabGroups"`
	Tab         *tabAbilities     `json:"tab,omitzero"`
}

type tabAbilities struct {
	Drivable  bool   `json:"drivable"`
	Obstacle  string `json:"obstacle,omitempty"`
	WebMCP    bool   `json:"webmcp"`
	PageTools int    `json:"pageTools"`
}

func capabilities(ctx context.Context, c *call.Call, args struct {
	Enable []string `json:"enable"`
	TabID  int      `json:"tabId" arg:"unlisted"`
	call.Anywhere
}) error {
	host := c.Browser.Host
	for _, name := range args.Enable {
		tool, err := call.ByName(name)
		if err != nil {
			return err
		}
		if err := tool.UnsupportedBy(host); err != nil {
			return err
		}
		c.Say("%s is available.", tool.Name)
	}
	found := abilities{Unsupported: map[string]string{}, Host: host.Capabilities, TabGroups: host.Can(port.CanGroup)}
	var refusals []string
	for _, tool := range call.Catalog() {
		if err := tool.UnsupportedBy(host); err != nil {
			found.Unsupported[tool.Name], refusals = err.Error(), append(refusals, err.Error())
			continue
		}
		found.Tools = append(found.Tools, tool.Name)
		if tool.Tier == call.Extra && len(args.Enable) == 0 {
			c.Say("%s: %s", tool.Name, tool.Description)
		}
	}
	var err error
	if len(args.Enable) == 0 {
		if len(refusals) > 0 {
			c.Say("%s", strings.Join(refusals, "\n"))
		}
		found.Tab, err = tryTab(ctx, c, args.TabID)
	}
	c.Reply.Data = wire.JSON(found)
	return err
}

// tryTab tries the given or the current tab, and returns nil if there is neither.
func tryTab(ctx context.Context, c *call.Call, id int) (found *tabAbilities, err error) {
	if id == 0 && !c.Session.HasCurrent() {
		return nil, nil
	}
	err = c.WithTab(ctx, call.OnPage{OnTab: call.OnTab{TabID: id}}, func(p *call.PageCall) error {
		if err := p.OpenWithin(ctx, call.MinAnswerTime); err != nil {
			found = &tabAbilities{Obstacle: err.Error()}
			p.Say("Tab %d cannot be driven now. %v", p.Tab.ID, err)
			return context.Cause(ctx)
		}
		tools, err := devtools.ListPageTools(ctx, p.Page)
		found = &tabAbilities{Drivable: true, WebMCP: err == nil, PageTools: len(tools)}
		switch {
		case err != nil:
			p.Say("Tab %d can be driven. %v", p.Tab.ID, err)
		case len(tools) == 0:
			p.Say("Tab %d can be driven. WebMCP is on, but the page offers no tools.", p.Tab.ID)
		default:
			p.Say("Tab %d can be driven, and its page offers %s through browser_webmcp.", p.Tab.ID, wording.Count(len(tools), "tool"))
		}
		return nil
	})
	return found, err
}
