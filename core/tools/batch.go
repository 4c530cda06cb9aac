package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pi-browser/core/action"
	"pi-browser/core/policy/approval"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	declare("batch", Everyday, Operating, "Run several browser tools in one call, stopping at the first failure. Reports the page once.", batch)
}

// batchState is what the steps of a batch share.
type batchState struct {
	tabID int // the tab whose changes have not been told yet
}

type step struct {
	Tool string       `json:"tool" arg:"required"`
	Args wire.RawJSON `json:"args"`
}

type stepResult struct {
	Tool string `json:"tool"`
	OK   bool   `json:"ok"`
	Text string `json:"text"`
	Data any    `json:"data,omitzero"`
}

func batch(ctx context.Context, c *call, args struct {
	Steps []step `json:"steps" arg:"required" range:"1 100"`
	TabID int    `json:"tabId" arg:"unlisted"`
	Force bool   `json:"force" arg:"unlisted"`
	Anywhere
}) error {
	// A typo in the last step must not leave the first ones done.
	for i, s := range args.Steps {
		name, browser, err := Check(s.Tool, s.Args)
		if err == nil && (slices.Contains([]string{prefix + "batch", Confirm, Status, ContextReset}, name) || browser != "" && browser != args.Browser) {
			err = wire.Errorf(wire.InvalidArgument, "a batch runs in one browser, and cannot hold batch, confirm, status or context_reset.")
		}
		if err != nil {
			return inStep(i, s, err)
		}
	}
	if c.gate != nil {
		// What follows is for the steps' pages, each of which has been judged or is shown only if it may be.
		c.gate.approved, c.gate.categories = nil, []Category{Observing}
	}
	if args.TabID != 0 {
		id, _, err := c.whichTab(ctx, OnTab{TabID: args.TabID, Force: args.Force})
		if err = cmp.Or(err, c.session.Select(ctx, id)); err != nil {
			return err
		}
	}
	state := &batchState{}
	var results []stepResult
	var failure error
	for i, s := range args.Steps {
		c.progress("Step %d of %d: %s", i+1, len(args.Steps), s.Tool)
		result, err := c.runStep(ctx, state, i, s)
		if results = append(results, result); err != nil {
			if failure = inStep(i, s, err); stopIn(err) != nil {
				failure = stopAtStep(stopIn(err), i, args.Steps)
			}
			break
		}
	}
	c.reply.Data = wire.JSON(struct {
		Steps []stepResult `json:"steps"`
	}{results})
	if state.tabID != 0 && ctx.Err() == nil {
		// The steps have had their say; a page that cannot be read now takes nothing from that.
		_ = c.onTab(ctx, OnPage{OnTab: OnTab{TabID: state.tabID}}, func(p *pageCall) error {
			if err := p.open(ctx); err != nil {
				return err
			}
			_, err := p.reportPage(ctx, action.Outcome{})
			return err
		})
	}
	return failure
}

// stopAtStep has a stop hold the steps that are left.
func stopAtStep(s *stop, index int, steps []step) error {
	s.step = fmt.Sprintf("Step %d (%s): ", index+1, s.Tool)
	if later := steps[index+1:]; len(later) > 0 {
		s.Call = approval.Call{Tool: "batch", Args: wire.JSON(struct {
			Steps []step `json:"steps"`
		}{append([]step{step(s.Call)}, later...)})}
	}
	return s
}

func inStep(index int, s step, err error) error {
	cause := wire.AsError(err)
	return wire.Errorf(cause.Code, "Step %d (%s): %s", index+1, quote.Line(quote.Cut(s.Tool, 40)), cause.Message)
}

func (c *call) runStep(ctx context.Context, state *batchState, index int, s step) (stepResult, error) {
	inner := c.aside()
	inner.inLine, inner.batch = c.inLine, state
	if index == 0 {
		inner.approved = c.approved
	}
	err := inner.dispatch(ctx, s.Tool, s.Args)
	result := stepResult{Tool: s.Tool, OK: err == nil, Text: strings.Join(inner.lines, "\n")}
	if inner.reply.Data != nil {
		result.Data = inner.reply.Data
	}
	if result.Text != "" || err == nil {
		c.showPart(fmt.Sprintf("%d. %s", index+1, cmp.Or(result.Text, "Done.")), inner.masked)
	}
	if c.gate != nil && inner.gate != nil && state.tabID == inner.tabID {
		c.gate.admitted = append(c.gate.admitted, inner.gate.sites()...)
	}
	c.tabID, c.maxChars = cmp.Or(inner.tabID, c.tabID), max(c.maxChars, inner.maxChars)
	c.reply.Files = append(c.reply.Files, inner.reply.Files...)
	c.activateNamed(strings.Join(inner.reply.Activate, " "))
	if inner.reply.ImageType != "" {
		c.reply.Image, c.reply.ImageType = inner.reply.Image, inner.reply.ImageType
	}
	return result, err
}
