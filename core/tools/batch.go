package tools

import (
	"context"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "batch", Tier: call.Everyday, Category: policy.Input, Ungated: true, Alone: true, Unlisted: true,
		Description: "Run browser tools in order, up to the first failure. Reports the page once.",
	}, batch)
}

func batch(ctx context.Context, c *call.Call, args struct {
	Steps []call.Step `json:"steps" arg:"required" range:"1 100"`
	TabID int         `json:"tabId" arg:"unlisted"`
	Force bool        `json:"force" arg:"unlisted"`
	call.Anywhere
}) error {
	// A typo in the last step must not leave the first ones done.
	for i, s := range args.Steps {
		step, err := call.Parse(s.Tool, s.Args)
		if err != nil {
			return call.InStep(i, s, err)
		}
		if step.Tool.Alone || step.Browser != "" && step.Browser != args.Browser {
			return call.InStep(i, s, wire.Errorf(wire.InvalidArgument, "a batch runs in one browser, and cannot hold batch, confirm, status or context_reset."))
		}
	}
	if args.TabID != 0 {
		id, _, err := c.WhichTab(ctx, call.OnTab{TabID: args.TabID, Force: args.Force})
		if err != nil {
			return err
		}
		if err := c.Session.Select(ctx, id); err != nil {
			return err
		}
	}
	return c.RunBatch(ctx, args.Steps)
}
