package tools

import (
	"context"
	"time"

	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/core/wire/schema"
)

func init() {
	declare("confirm", Extra, Arranging, "Wait for the user's answer to a call that was held with CONFIRMATION_REQUIRED, and run it if they allow it. deny withdraws it.", confirm)
}

// Confirm is the tool that runs a held call.
const Confirm = prefix + "confirm"

// Many clients give up on a tool after a minute.
const confirmTimeout = 40 * time.Second

func confirm(ctx context.Context, c *call, args struct {
	ID        string `json:"id" arg:"required"`
	Action    string `json:"action" enum:"wait deny"`
	TimeoutMs *int   `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	Anywhere
}) error {
	g := c.keeper.Guard
	h, err := g.Find(c.session.ID, args.ID)
	switch {
	case err != nil:
		return err
	case args.Action == "deny":
		g.Withdraw(h)
		c.say("Withdrew %s. It will not run.", h.ID)
		return nil
	case c.keeper.Host.ExtensionID == "":
		_ = g.Answer(port.Answer{ID: h.ID, Answer: wire.AnswerOnce}) // it fails if a terminal has answered
	}
	c.inLine()
	c.progress("Waiting for your answer in the browser: %s", h.Wording)
	patience := OnPage{TimeoutMs: args.TimeoutMs}.timeout(confirmTimeout)
	if approved, err := g.Take(ctx, h, patience); err != nil {
		return err
	} else if !approved {
		return c.heldError(h, false, "The user has not answered yet. Nothing was done.")
	}
	return c.carryOut(ctx, h)
}

// carryOut runs an approved call. It passes the gate again, where only what was approved is let through.
func (c *call) carryOut(ctx context.Context, h *approval.Hold) error {
	if h.Current {
		if err := c.session.Select(ctx, h.Tab); err != nil {
			return err
		}
	}
	c.approved = h
	return c.dispatch(ctx, h.Call.Tool, h.Call.Args)
}

// answerAtTerminal takes the answer of a person whom the command line has asked.
func answerAtTerminal(c *call) error {
	answer, err := schema.Decode[port.Answer](c.frame.Body)
	if err != nil {
		return err
	}
	h, err := c.keeper.Guard.Find(c.session.ID, answer.ID)
	if err != nil {
		return err
	}
	if h.Managed() || c.frame.Client != wire.ClientCLI {
		return wire.Errorf(wire.Denied, "Only a person in the extension can answer that.")
	}
	return c.keeper.Guard.Answer(answer)
}
