package call

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/gate"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Step is one call of a batch.
type Step struct {
	Tool string       `json:"tool" arg:"required"`
	Args wire.RawJSON `json:"args"`
}

// Batch is what the steps of a batch, or of a routine, share. They report the page once, at the end.
type Batch struct {
	call    *Call
	started bool
	tabID   int // the tab whose changes have not been told yet
}

type stepResult struct {
	Tool string       `json:"tool"`
	OK   bool         `json:"ok"`
	Text string       `json:"text"`
	Data wire.RawJSON `json:"data,omitzero"`
}

// InBatch reports whether the call is a step of a batch.
func (c *Call) InBatch() bool { return c.batch != nil }

// InStep says which step of a batch an error belongs to.
func InStep(index int, s Step, err error) error {
	cause := wire.AsError(err)
	return wire.Errorf(cause.Code, "Step %d (%s): %s", index+1, quote.Line(quote.Cut(s.Tool, 40)), cause.Message)
}

// StartBatch makes the call one that only takes steps, which have gates of their own, and shows their page.
func (c *Call) StartBatch() *Batch {
	if c.Gate != nil {
		c.Gate.ReadOnlyFromHere()
	}
	return &Batch{call: c}
}

// RunBatch runs steps up to the first that fails, and then reports the page.
func (c *Call) RunBatch(ctx context.Context, steps []Step) (failure error) {
	b := c.StartBatch()
	var results []stepResult
	for i, s := range steps {
		c.Progress("Step %d of %d: %s", i+1, len(steps), s.Tool)
		step, err := b.Take(ctx, s, nil)
		result := stepResult{Tool: s.Tool, OK: err == nil, Text: strings.Join(step.Lines, "\n"), Data: step.Reply.Data}
		if result.Text != "" || err == nil {
			c.ShowPart(fmt.Sprintf("%d. %s", i+1, cmp.Or(result.Text, "Done.")), step.HidSecret)
		}
		results = append(results, result)
		if err != nil {
			failure = failAt(i, steps, err)
			break
		}
	}
	c.Reply.Data = wire.JSON(struct {
		Steps []stepResult `json:"steps"`
	}{results})
	b.Report(ctx, b.tabID, func(p *PageCall) error {
		_, err := p.ReportPage(ctx, action.Outcome{})
		return err
	})
	return failure
}

// Report has the batch's own reply tell of a tab, unless that is 0. The steps' results stand even if the page cannot be read now.
func (b *Batch) Report(ctx context.Context, tabID int, report func(*PageCall) error) {
	if tabID == 0 || ctx.Err() != nil {
		return
	}
	_ = b.call.WithTab(ctx, OnPage{OnTab: OnTab{TabID: tabID}}, func(p *PageCall) error {
		return p.whenOpen(ctx, func() error { return report(p) })
	})
}

// failAt returns the batch's error. If the gate has stopped the step, the call that is held includes the later steps.
func failAt(index int, steps []Step, err error) error {
	s := gate.StopIn(err)
	if s == nil {
		return InStep(index, steps[index], err)
	}
	s.Step = fmt.Sprintf("Step %d (%s): ", index+1, s.Tool)
	if later := steps[index+1:]; len(later) > 0 {
		s.Call = approval.Call{Tool: "batch", Args: wire.JSON(struct {
			Steps []Step `json:"steps"`
		}{append([]Step{Step(s.Call)}, later...)})}
	}
	return s
}

// Take runs one step, with checks or nil, and returns its call. What that has said is not yet in the batch's reply.
func (b *Batch) Take(ctx context.Context, s Step, checks *Checks) (*Call, error) {
	c, inner := b.call, b.call.Subcall()
	inner.Queued, inner.batch, inner.checks = c.Queued, b, checks
	if !b.started {
		inner.approved, b.started = c.approved, true
	}
	err := inner.dispatch(ctx, s.Tool, s.Args)
	if c.Gate != nil && inner.Gate != nil && b.tabID == inner.tabID {
		c.Gate.Inherit(inner.Gate)
	}
	c.tabID, c.MaxChars = cmp.Or(inner.tabID, c.tabID), max(c.MaxChars, inner.MaxChars)
	c.Reply.Files = append(c.Reply.Files, inner.Reply.Files...)
	c.activateNamed(strings.Join(inner.Reply.Activate, " "))
	if inner.Reply.ImageType != "" {
		if c.Reply.Image != nil {
			inner.Say("[A reply has one image, so this replaces that of the earlier step]")
		}
		c.Reply.Image, c.Reply.ImageType = inner.Reply.Image, inner.Reply.ImageType
	}
	return inner, err
}
