package call

import (
	"cmp"
	"context"

	"pi-browser/core/policy"
	"pi-browser/core/policy/gate"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/wire"
)

// Checks are what a routine adds to a step of a batch. They run as a part of its call, so the same rules and approvals cover them.
type Checks struct {
	// Before runs once the step has its page, and before it does anything there.
	Before func(context.Context, *PageCall) error
	// After runs once the step has succeeded. It gets the step's call, and one that can only read.
	After func(ctx context.Context, step, reader *Call) error
	// Step is how the routine's file has it, for the step log.
	Step wire.RawJSON
}

func (p *PageCall) ifNeedsHold(ctx context.Context, work func(*PageCall) error) error {
	if p.recording != nil {
		p.recording.From = p.shownPage() // the debugger may not have been on the tab when the call came
	}
	if p.checks != nil {
		if err := p.checks.Before(ctx, p); err != nil {
			return err
		}
		p.RestartTimeout()
	}
	return work(p)
}

// checkOutcome follows a tool that has ended with err.
func (c *Call) checkOutcome(ctx context.Context, err error) error {
	if c.checks == nil {
		return err
	}
	if c.recording != nil {
		c.recording.Step = c.checks.Step
	}
	if err != nil {
		return err
	}
	reader := c.Subcall()
	reader.batch, reader.Gate = c.batch, c.Gate
	if c.Gate != nil {
		c.Gate.ReadOnlyFromHere()
	}
	if err = c.checks.After(ctx, c, reader); err != nil && c.recording != nil {
		c.recording.partly, c.recording.Unmet = true, gate.StopIn(err) == nil
	}
	return gate.GoOnWith(err, "The step was carried out.", "snapshot", struct{}{})
}

// Outcome tells which tab a step has worked in, and what it has led to so far.
func (c *Call) Outcome() (tab int, from steplog.Page, outcome steplog.Outcome) {
	if c.recording == nil {
		return c.tabID, from, outcome
	}
	return c.tabID, c.recording.From, c.recording.Outcome
}

// NoteLater adds to a step's outcome what its check has seen: a popup, unless that is 0, and a read, unless that is empty.
func (c *Call) NoteLater(popup int, read PageRead) {
	if c.recording != nil {
		c.recording.Outcome.Popup, c.recording.after = cmp.Or(popup, c.recording.Outcome.Popup), read
	}
}

// MayHaveActed reports whether a step has sent input or a script, so that to repeat it could do something twice.
func (c *Call) MayHaveActed() bool {
	if c.recording == nil || c.request.Reads() || c.request.Tool.Leaves || c.recording.Tool == "new_tab" {
		return false
	}
	return c.recording.sent || c.request.Tool.Category != policy.Input
}
