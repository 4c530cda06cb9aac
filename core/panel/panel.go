// Package panel answers the extension's own pages: the side panel and the options. No agent can call its methods.
package panel

import (
	"context"

	"pi-browser/core/call"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

var methods = map[string]func(context.Context, *call.Call) error{}

// declare adds a method whose arguments are an A. It answers through SetValue.
func declare[A any](name string, run call.Handler[A]) {
	methods[name] = func(ctx context.Context, c *call.Call) error {
		if !c.Frame.Local {
			return wire.Errorf(wire.Denied, "%s is for a person, in the extension's side panel or options.", name)
		}
		args, err := schema.Decode[A](c.Frame.Body)
		if err != nil {
			return err
		}
		return run(ctx, c, args)
	}
	call.DeclareMethod(name, methods[name])
}

type oneTab struct {
	TabID int `json:"tabId" arg:"required"`
}

func init() {
	declare("panel.overview", overview)
	declare("panel.tools", listTools)
	declare("tab.show", func(ctx context.Context, c *call.Call, args oneTab) error { return c.Browser.Show(ctx, args.TabID) })
	declare("tab.takeOver", func(ctx context.Context, c *call.Call, args oneTab) error { return c.Browser.TakeOver(ctx, args.TabID) })
	declare("tab.handBack", func(_ context.Context, c *call.Call, args oneTab) error { return c.Browser.HandBack(args.TabID) })
}

func listTools(_ context.Context, c *call.Call, _ struct{}) error {
	type described struct {
		call.Tool
		Parameters *schema.Schema `json:"parameters"`
	}
	var all []described
	for _, tool := range call.Catalog() {
		all = append(all, described{tool, tool.Schema()})
	}
	c.SetValue(all)
	return nil
}
