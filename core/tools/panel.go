package tools

import (
	"context"
	"strings"

	"pi-browser/core/element/aria"
	"pi-browser/core/session"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

// What the side panel reads and does, beyond steering a session.

type oneTab struct {
	TabID int `json:"tabId" arg:"required"`
}

func init() {
	declareLocal("panel.overview", overview)
	declareLocal("panel.tools", listTools)
	declareLocal("tab.show", func(ctx context.Context, c *call, args oneTab) error { return c.keeper.Show(ctx, args.TabID) })
	declareLocal("tab.takeOver", func(ctx context.Context, c *call, args oneTab) error { return c.keeper.TakeOver(ctx, args.TabID) })
	declareLocal("tab.handBack", func(_ context.Context, c *call, args oneTab) error { return c.keeper.HandBack(args.TabID) })
}

func overview(ctx context.Context, c *call, _ struct{}) error {
	sessions, err := c.keeper.Overview(ctx)
	if err == nil {
		c.value(struct {
			Settings session.Settings   `json:"settings"`
			Sessions []session.Standing `json:"sessions"`
		}{c.keeper.Settings(), sessions})
	}
	return err
}

func listTools(_ context.Context, c *call, _ struct{}) error {
	type described struct {
		Tool
		Parameters *schema.Schema `json:"parameters"`
	}
	var all []described
	for _, tool := range Catalog() {
		all = append(all, described{tool, tool.Schema()})
	}
	c.value(all)
	return nil
}

// runInSight runs a tool whose arguments have been checked, and lists it among the session's latest actions.
func (c *call) runInSight(ctx context.Context, tool Tool, args wire.RawJSON) (err error) {
	if c.keeper.Host.ExtensionID == "" || tool.Name == Status || tool.Name == prefix+"batch" { // whose steps are listed
		return tool.run(ctx, c, args)
	}
	var variant struct {
		Action string `json:"action"` // one of the schema's values
	}
	_ = wire.ParseJSON(args, &variant)
	end := c.session.Begin(strings.TrimPrefix(tool.Name, prefix), variant.Action)
	defer func() {
		var name string
		if c.element != nil {
			name = aria.Name(c.element)
		}
		end(c.tabID, name, err)
	}()
	return wire.Recover(func() error { return tool.run(ctx, c, args) })()
}
