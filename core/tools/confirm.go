package tools

import (
	"context"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/port"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "confirm", Tier: call.Extra, Category: policy.Tabs, Ungated: true, Alone: true,
		Description: "Wait for the user's answer to CONFIRMATION_REQUIRED, and run the call if allowed. deny withdraws it.",
	}, confirm)
}

// Many clients give up on a tool after a minute.
const confirmTimeout = 40 * time.Second

func confirm(ctx context.Context, c *call.Call, args struct {
	ID        string `json:"id" arg:"required"`
	Action    string `json:"action" enum:"wait deny"`
	TimeoutMs *int   `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	call.Anywhere
}) error {
	g := c.Browser.Approvals
	h, err := g.Find(c.Session.ID, args.ID)
	switch {
	case err != nil:
		return err
	case args.Action == "deny":
		g.Withdraw(h)
		c.Say("Withdrew %s. It will not run.", h.ID)
		return nil
	case c.Browser.Host.ExtensionID == "":
		_ = g.Answer(port.Answer{ID: h.ID, Answer: wire.AnswerOnce}) // it fails if a terminal has answered
	}
	c.Queued()
	c.Progress("Waiting for your answer in the browser: %s", h.Wording)
	patience := call.OnPage{TimeoutMs: args.TimeoutMs}.Timeout(confirmTimeout)
	approved, err := g.Take(ctx, h, patience, func() error {
		if err := c.Session.MayAct(h.Tab); err != nil {
			return wire.Errorf(wire.HandedOff, "%v The call is approved and has not run; confirm it again after that.", err)
		}
		return nil
	})
	if err != nil {
		if c.Frame.Local { // the side panel does not come back to a call, so its card would run nothing
			g.Withdraw(h)
		}
		return err
	}
	if !approved {
		return gate.HeldError(c.Browser.Host, c.Frame.Envelope, h, false, "The user has not answered yet. Nothing was done.")
	}
	return c.RunApproved(ctx, h)
}
