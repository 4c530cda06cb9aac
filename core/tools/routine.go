package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pi-browser/core/call"
	"pi-browser/core/page"
	"pi-browser/core/policy"
	"pi-browser/core/routine"
	"pi-browser/core/routine/playwright"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/quote"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

func init() {
	call.Declare(call.Tool{
		Name: "routine", Tier: call.Extra, Category: policy.Input, Ungated: true, Alone: true, Unlisted: true,
		Description: "Save the errand you just did, rerun it, or export it to Playwright.",
	}, useRoutine)
}

type routineArgs struct {
	Action string       `json:"action" arg:"required" enum:"save run export"`
	Path   string       `json:"path" is:"path"`
	Inputs wire.RawJSON `json:"inputs,omitzero" help:"By name. save: what you typed, picked or found a row by"`
	From   int          `json:"from" range:"1 501" help:"A step"`
	To     string       `json:"to" is:"path" help:"export"`
	// Routine is a file's content, in place of its path.
	Routine   wire.RawJSON `json:"routine" arg:"unlisted"`
	Overwrite bool         `json:"overwrite" arg:"unlisted"`
	TimeoutMs *int         `json:"timeoutMs" range:"0 600000" arg:"unlisted"`
	// Rest is set in a run that has been held for approval; see routine.Options.
	Rest *call.Step `json:"rest" arg:"unlisted"`
	call.Anywhere
}

// Check refuses arguments that are missing, malformed or at odds.
func (args routineArgs) Check() error {
	return cmp.Or(
		call.Needs(args.Action, "path", args.Path != "" || args.Routine != nil && args.Action != "save"),
		call.Needs(args.Action, "to", args.To != "" || args.Action != "export"))
}

func useRoutine(ctx context.Context, c *call.Call, args routineArgs) error {
	values, err := routine.ParseValues(args.Inputs)
	if err != nil {
		return err
	}
	if args.Action == "save" {
		return saveRoutine(ctx, c, args, values)
	}
	r, err := readRoutine(ctx, c, args)
	if err != nil {
		return err
	}
	patience := call.OnPage{TimeoutMs: args.TimeoutMs}.Timeout(routine.Patience)
	if args.Action == "export" {
		return exportRoutine(ctx, c, r, args, playwright.Options{Values: values, Patience: patience})
	}
	// What was approved is the routine as it is now, whatever becomes of its file.
	hold := func(from int, rest *call.Step) call.Step {
		return call.Step{Tool: "routine", Args: wire.JSON(routineArgs{
			Action: "run", Routine: wire.JSON(r), Inputs: wire.JSON(values), From: from, TimeoutMs: args.TimeoutMs, Rest: rest,
		})}
	}
	return r.Run(ctx, c, routine.Options{Values: values, From: max(args.From, 1), Patience: patience, Rest: args.Rest, Hold: hold})
}

func readRoutine(ctx context.Context, c *call.Call, args routineArgs) (*routine.Routine, error) {
	if args.Routine != nil {
		return routine.Parse(args.Routine)
	}
	file, err := c.Files().Find(ctx, args.Path)
	if err != nil {
		return nil, err
	}
	if err := c.AdmitSecret(file.Secret, quote.Line(file.Path), "read", false); err != nil { // an error would quote it
		return nil, err
	}
	content, err := c.Files().Read(ctx, args.Path, routine.MaxFile)
	if err != nil {
		return nil, err
	}
	return routine.Parse(content)
}

func saveRoutine(ctx context.Context, c *call.Call, args routineArgs, values routine.Values) error {
	to := call.Saving{Path: args.Path, Overwrite: args.Overwrite}
	if err := c.CheckFree(ctx, to); err != nil {
		return err
	}
	// The last step's outcome may have come only after its reply.
	log := c.Session.StepLog()
	c.StartBatch().Report(ctx, log.Observed(), func(p *call.PageCall) error {
		top, document, err := p.Actor.ReadAll(ctx, page.AroundView)
		if err == nil {
			log.Saw(p.Tab.ID, document, top)
		}
		return err
	})
	kept := log.Copy()
	_, missing := c.Files().Find(ctx, args.Path)
	// To a file that is there, such steps may be an addition. Under a new name they are another errand.
	if earlier := kept.StepsOfEarlierRun(); earlier > 0 && missing != nil && args.From == 0 {
		c.Say(`[Left out the run that came before this errand. To keep it, add "from": 1]`)
		kept = steplog.Kept{Entries: kept.Entries[earlier:]}
	}
	if missing == nil && kept.Left > 0 && !args.Overwrite {
		return wire.Errorf(wire.InvalidArgument, "The run has stopped with %s still to come, which the file would lose, so nothing was saved. "+
			`Run those with "from" first. If you have done them yourself, add "overwrite": true.`, wording.Count(kept.Left, "step"))
	}
	r, err := routine.Compose(kept, values, args.From, c.Named)
	if err != nil {
		return err
	}
	path, err := c.SaveFile(ctx, to, "", r.File())
	if err != nil {
		return err
	}
	log.End(steplog.Saved)
	c.Say("Saved %s to %s:", wording.Count(len(r.Steps), "step"), quote.Defuse(path))
	for i, s := range r.Steps {
		c.Show(fmt.Sprintf("%d. %s", i+1, s))
	}
	var inputs []string
	for _, input := range r.Inputs {
		inputs = append(inputs, input.String())
	}
	c.Show("Inputs: " + cmp.Or(strings.Join(inputs, ", "), "none") + ".")
	for i, s := range r.Steps {
		if text := s.PinnedText(); text != "" {
			c.Show(fmt.Sprintf("[Step %d goes by %s, whose number may fit only this record. Reach the record another way if so]", i+1, quote.String(text, 80)))
		}
	}
	if kept.Failed > 0 {
		c.Say("[Left out %s that failed after sending input. Check that the errand works without]", wording.Count(kept.Failed, "call"))
	}
	if kept.Cut {
		c.Say("[The session's earliest calls are no longer known, as after a restart of the extension, so the routine may begin midway]")
	}
	c.SetValue(r)
	return nil
}

func exportRoutine(ctx context.Context, c *call.Call, r *routine.Routine, args routineArgs, options playwright.Options) error {
	options.Title, _, _ = strings.Cut(args.To[strings.LastIndexAny(args.To, `/\`)+1:], ".")
	test, err := playwright.Export(r, options)
	if err != nil {
		return err
	}
	to := call.Saving{Path: args.To, Overwrite: args.Overwrite}
	if err := c.CheckFree(ctx, to); err != nil {
		return err
	}
	path, err := c.SaveFile(ctx, to, "", []byte(test.Source))
	if err != nil {
		return err
	}
	c.Say("Wrote %s to %s, as a test for `npx playwright test`. It has not been run.", wording.Count(len(r.Steps), "step"), quote.Defuse(path))
	if test.Required != nil {
		c.Show("It needs these environment variables: " + strings.Join(test.Required, ", ") + ".")
	}
	return nil
}
