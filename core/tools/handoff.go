package tools

import (
	"context"

	"pi-browser/core/port"
)

func init() {
	declare("request_manual_handoff", Everyday, Arranging, "Show a tab to the user and ask them to do something in it, such as signing in. Then end your turn.", requestHandoff)
	requires("request_manual_handoff", port.CanNotify)
}

func requestHandoff(ctx context.Context, c *call, args struct {
	Reason string `json:"reason" arg:"required" range:"1 300" help:"What the user should do"`
	OnTab
}) error {
	return c.onTab(ctx, OnPage{OnTab: args.OnTab}, func(p *pageCall) error {
		if err := p.sure(ctx); err != nil {
			return err
		}
		notified, err := p.turn.AskUser(ctx, args.Reason)
		if err != nil {
			return err
		}
		c.say("Tab %d is in front of the user, and stays open. Tell them what to do there, and end your turn.", p.turn.ID)
		if notified {
			c.say("They can also hand it back sooner, by clicking the notification.")
		}
		return nil
	})
}
