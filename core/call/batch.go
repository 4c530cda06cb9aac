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

// batch is what the steps of a batch share. They report the page once, at the end.
type batch struct {
	tabID int // the tab whose changes have not been told yet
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

// RunBatch runs steps up to the first that fails, and then reports the page.
func (c *Call) RunBatch(ctx context.Context, steps []Step) (failure error) {
	if c.Gate != nil {
		c.Gate.ReadOnlyFromHere()
	}
	state := &batch{}
	var results []stepResult
	for i, s := range steps {
		c.Progress("Step %d of %d: %s", i+1, len(steps), s.Tool)
		result, err := c.runStep(ctx, state, i, s)
		results = append(results, result)
		if err != nil {
			failure = failAt(i, steps, err)
			break
		}
	}
	c.Reply.Data = wire.JSON(struct {
		Steps []stepResult `json:"steps"`
	}{results})
	if state.tabID == 0 || ctx.Err() != nil {
		return failure
	}
	// The steps' results stand even if the page cannot be read now.
	_ = c.WithTab(ctx, OnPage{OnTab: OnTab{TabID: state.tabID}}, func(p *PageCall) error {
		return p.whenOpen(ctx, func() error {
			_, err := p.ReportPage(ctx, action.Outcome{})
			return err
		})
	})
	return failure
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

func (c *Call) runStep(ctx context.Context, state *batch, index int, s Step) (stepResult, error) {
	inner := c.Subcall()
	inner.Queued, inner.batch = c.Queued, state
	if index == 0 {
		inner.approved = c.approved
	}
	err := inner.dispatch(ctx, s.Tool, s.Args)
	result := stepResult{Tool: s.Tool, OK: err == nil, Text: strings.Join(inner.Lines, "\n"), Data: inner.Reply.Data}
	if result.Text != "" || err == nil {
		c.ShowPart(fmt.Sprintf("%d. %s", index+1, cmp.Or(result.Text, "Done.")), inner.HidSecret)
	}
	if c.Gate != nil && inner.Gate != nil && state.tabID == inner.tabID {
		c.Gate.Inherit(inner.Gate)
	}
	c.tabID, c.MaxChars = cmp.Or(inner.tabID, c.tabID), max(c.MaxChars, inner.MaxChars)
	c.Reply.Files = append(c.Reply.Files, inner.Reply.Files...)
	c.activateNamed(strings.Join(inner.Reply.Activate, " "))
	if inner.Reply.ImageType != "" {
		c.Reply.Image, c.Reply.ImageType = inner.Reply.Image, inner.Reply.ImageType
	}
	return result, err
}
