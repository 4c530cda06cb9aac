package devtools

import (
	"context"
	"slices"

	"pi-browser/core/call"
	"pi-browser/core/page/perf"
	"pi-browser/core/policy"
	"pi-browser/core/text/mask"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "perf", Tier: call.Extra, Category: policy.Read,
		Description: "Measure LCP, CLS, INP, long tasks and slow requests from start to stop.",
	}, call.Reading(measure))
}

type perfArgs struct {
	Action    string `json:"action" enum:"start stop" arg:"required"`
	Path      string `json:"path" is:"path" help:"On stop, save a DevTools trace"`
	Overwrite bool   `json:"overwrite" arg:"unlisted"`
	call.OnPage
}

// Check implements the check of arguments that go together.
func (a perfArgs) Check() error {
	if a.Action == "start" && a.Path != "" {
		return wire.Errorf(wire.InvalidArgument, "path goes with the action stop.")
	}
	return nil
}

func measure(ctx context.Context, p *call.PageCall, args perfArgs) error {
	if args.Action == "start" {
		return startMeasuring(ctx, p)
	}
	m := p.Page.Measurement.Load()
	if m == nil {
		return wire.Errorf(wire.InvalidArgument, "This tab is not being measured. Use the action start first; a measurement ends with the turn.")
	}
	to := call.Saving{Path: args.Path, Overwrite: args.Overwrite}
	if err := p.CheckFree(ctx, to); err != nil {
		return err
	}
	if err := p.Actor.AwaitPaint(ctx); err != nil { // an interaction ends with the next paint
		return err
	}
	result, err := perf.Stop(ctx, p.Page, m)
	if err != nil {
		return err
	}
	reportMeasurement(ctx, p, result)
	if to.Path == "" {
		return nil
	}
	return saveTrace(ctx, p, result, to)
}

func startMeasuring(ctx context.Context, p *call.PageCall) error {
	if p.Page.Measurement.Load() != nil {
		return wire.Errorf(wire.InvalidArgument, "This tab is being measured already. Use the action stop first.")
	}
	m, err := perf.Start(ctx, p.Page)
	if err != nil {
		return err
	}
	p.Say("Measuring. Use the page, or reload it to measure its load; then stop, within this turn.")
	sayNoTrace(p, m.NoTrace)
	return nil
}

func sayNoTrace(p *call.PageCall, why error) {
	if why != nil {
		p.Say("[There is no trace, so no file and no source lines for long tasks: %s]", quote.Line(quote.Cut(why.Error(), 200)))
	}
}

func saveTrace(ctx context.Context, p *call.PageCall, result perf.Result, to call.Saving) error {
	if result.NoTrace != nil {
		return wire.Errorf(wire.Unsupported, "No trace was saved. The figures are below.")
	}
	allows := p.Actor.Sources().Allows
	if slices.ContainsFunc(result.Trace.Addresses(), func(address string) bool { return !allows(address) }) {
		return wire.Errorf(wire.Denied, "No trace was saved, since it holds a page or frame that the rules withhold. The figures are below.")
	}
	masker := p.Masker // what it hides in the file is not in the reply
	path, err := p.SaveFile(ctx, to, "trace.json", result.Trace.File(func(text string) string { return masker.Hide(mask.Data, text) }))
	if err != nil {
		return err
	}
	p.Say("Saved the trace to %s, for the Performance panel of DevTools.", path)
	return nil
}
