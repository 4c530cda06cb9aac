package tools

import (
	"context"
	"strings"

	"pi-browser/core/port"
	"pi-browser/core/webmcp"
	"pi-browser/core/wire"
)

func init() {
	declare("capabilities", Everyday, Observing, "List and unlock further browser tools (keys, console, network, files, raw CDP…), and say what this browser and tab cannot do. enable unlocks only those named.", capabilities)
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

func capabilities(ctx context.Context, c *call, args struct {
	Enable []string `json:"enable"`
	TabID  int      `json:"tabId" arg:"unlisted"`
	Anywhere
}) error {
	host := c.keeper.Host
	for _, name := range args.Enable {
		tool, err := byName(name)
		if err != nil {
			return err
		}
		if err := tool.unsupportedBy(host); err != nil {
			return err
		}
		c.say("%s is available.", tool.Name)
	}
	found := abilities{Unsupported: map[string]string{}, Host: host.Capabilities, TabGroups: host.Can(port.CanGroup)}
	var refusals []string
	for _, tool := range Catalog() {
		if err := tool.unsupportedBy(host); err != nil {
			found.Unsupported[tool.Name], refusals = err.Error(), append(refusals, err.Error())
		} else if found.Tools = append(found.Tools, tool.Name); tool.Tier == Extra && len(args.Enable) == 0 {
			c.say("%s: %s", tool.Name, tool.Description)
		}
	}
	var err error
	if len(args.Enable) == 0 {
		if len(refusals) > 0 {
			c.say("%s", strings.Join(refusals, "\n"))
		}
		found.Tab, err = c.tabAbilities(ctx, args.TabID)
	}
	c.reply.Data = wire.JSON(found)
	return err
}

// tabAbilities tries the given or the current tab, and returns nil if there is neither.
func (c *call) tabAbilities(ctx context.Context, id int) (found *tabAbilities, err error) {
	if id == 0 && !c.session.HasCurrent() {
		return nil, nil
	}
	err = c.onTab(ctx, OnPage{OnTab: OnTab{TabID: id}}, func(p *pageCall) error {
		if err := p.openWithin(ctx, leastToAnswer); err != nil {
			found = &tabAbilities{Obstacle: err.Error()}
			p.say("Tab %d cannot be driven now. %v", p.turn.ID, err)
			return context.Cause(ctx)
		}
		tools, err := webmcp.List(ctx, p.Page)
		switch found = (&tabAbilities{Drivable: true, WebMCP: err == nil, PageTools: len(tools)}); {
		case err != nil:
			p.say("Tab %d can be driven. %v", p.turn.ID, err)
		case len(tools) == 0:
			p.say("Tab %d can be driven. WebMCP is on, but the page offers no tools.", p.turn.ID)
		default:
			p.say("Tab %d can be driven, and its page offers %s through browser_webmcp.", p.turn.ID, count(len(tools), "tool"))
		}
		return nil
	})
	return found, err
}
