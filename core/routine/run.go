package routine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/policy/approval"
	"pi-browser/core/policy/gate"
	"pi-browser/core/policy/vault"
	"pi-browser/core/routine/steplog"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// Patience is how long a run waits for each element and each outcome. Nobody is there to try again, so it is longer than a call's.
const Patience = 20 * time.Second

// Options say how to run a routine.
type Options struct {
	Values   Values
	From     int // the first step to take, from 1
	Patience time.Duration
	// Rest is what is left of step From, if that was held for approval when it was partly done.
	Rest *call.Step
	// Hold returns the call that goes on from a step, once the user has approved it.
	Hold func(from int, rest *call.Step) call.Step
}

// run is one run of a routine.
type run struct {
	Options
	*Routine
	call   *call.Call
	batch  *call.Batch
	steps  []boundStep
	tabs   []int // their ids, by the routine's numbers; 0 if not known
	result Result
}

// Run takes the routine's steps as a batch, up to the first that cannot be done as it was saved or whose outcome is missing.
func (r *Routine) Run(ctx context.Context, c *call.Call, options Options) error {
	steps, err := r.bindAll(options.Values)
	if err != nil {
		return err
	}
	if options.From > len(steps)+1 {
		return wire.Errorf(wire.InvalidArgument, "from is %d, but the routine has %s.", options.From, wording.Count(len(steps), "step"))
	}
	if err := r.findFiles(ctx, c, steps[options.From-1:]); err != nil {
		return err
	}
	ru := &run{Options: options, Routine: r, call: c, batch: c.StartBatch(), steps: steps, result: Result{Steps: len(steps)}}
	ru.begin()
	defer func() { c.Reply.Data = wire.JSON(ru.result) }()
	for i := options.From - 1; i < len(steps); i++ {
		c.Progress("Step %d of %d: %s", i+1, len(steps), steps[i].Name())
		if step, err := ru.take(ctx, i); err != nil {
			return ru.stop(ctx, i, step, err)
		}
	}
	ru.sayDone(ctx)
	return nil
}

// findFiles fails if a file that a step would read is not there, before the steps up to that one are done.
func (r *Routine) findFiles(ctx context.Context, c *call.Call, steps []boundStep) error {
	for _, s := range steps {
		for _, path := range s.sources {
			if _, err := c.Files().Find(ctx, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// begin tells the session's step log of the run, so that a routine that is mended on the way can be saved whole.
func (r *run) begin() {
	log := r.call.Session.StepLog()
	if r.From == 1 && r.Rest == nil {
		log.Restart(steplog.Kept{})
	}
	r.tabs = make([]int, maxTabs)
	if slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Tab != 0 }) { // with only one, that is the current tab
		copy(r.tabs, log.Copy().Tabs)
	}
	for _, input := range r.Inputs {
		if input.Kind == SecretInput {
			r.call.Named.Add([]vault.Secret{{Value: r.Values[input.Name]}})
		}
	}
}

func (r *run) noteRun(index int) {
	var inputs []steplog.Input
	for _, input := range r.Inputs {
		inputs = append(inputs, steplog.Input{Name: input.Name, Kind: input.Kind, Value: r.Values[input.Name]})
	}
	r.call.Session.StepLog().NoteRun(inputs, r.tabs, len(r.steps)-index-1)
}

// take runs one step. The call that it returns is nil if that did not begin.
func (r *run) take(ctx context.Context, index int) (*call.Call, error) {
	defer r.noteRun(index)
	s := r.steps[index]
	if err := r.goToTab(ctx, s); err != nil {
		return nil, err
	}
	check, held := newCheck(r, index), r.call.Session.Summary().Tabs
	given := withDefaults(s.call, r.tabs[s.Tab], r.Patience)
	if check.resumed {
		given = *r.Rest
	}
	step, err := r.batch.Take(ctx, given, &call.Checks{Before: check.needs, After: check.outcome, Step: wire.JSON(s.Step)})
	r.result.Acted = r.result.Acted || step.MayHaveActed()
	tab, _, outcome := step.Outcome()
	if tab != 0 {
		r.tabs[s.Tab] = tab
	}
	if tab != 0 && !slices.Contains(held, tab) {
		r.result.Tabs = append(r.result.Tabs, tab)
	}
	if outcome.Popup != 0 {
		r.result.Tabs = append(r.result.Tabs, outcome.Popup)
	}
	if err == nil {
		r.keepFindings(index, step)
	}
	return step, err
}

// goToTab makes a step's tab the current one. A run that starts midway takes one that the agent has opened, if the routine's own is gone.
func (r *run) goToTab(ctx context.Context, s boundStep) error {
	session, held := r.call.Session, r.call.Session.Summary().Tabs
	switch {
	case s.Opens():
		r.tabs[s.Tab] = 0
		return nil
	case r.tabs[s.Tab] != 0 && (r.From == 1 || slices.Contains(held, r.tabs[s.Tab])):
		return session.Select(ctx, r.tabs[s.Tab])
	}
	r.tabs[s.Tab] = 0
	if current, guessed, _ := session.Current(); !guessed && current != 0 && !slices.Contains(r.tabs, current) || s.Tab == 0 {
		return nil
	}
	others := slices.DeleteFunc(held, func(id int) bool { return slices.Contains(r.tabs, id) })
	if len(others) != 1 {
		return wire.Errorf(wire.NoTab, "It is for the routine's tab %d, which is not open. Make that tab current with browser_select_tab.", s.Tab)
	}
	r.tabs[s.Tab] = others[0]
	return session.Select(ctx, others[0])
}

// withDefaults gives a step its tab and the run's patience, where it takes them. A load keeps its own time, unless that is less.
func withDefaults(s call.Step, tab int, patience time.Duration) call.Step {
	request, _ := call.Parse(s.Tool, s.Args) // it has been bound
	takes, members := request.Tool.Schema().Has, membersOf(s.Args)
	if tab != 0 && takes("tabId") {
		members["tabId"] = wire.JSON(tab)
	}
	if takes("timeoutMs") && members["timeoutMs"] == nil && (!takes("waitUntil") || patience > call.NavigationTimeout) {
		members["timeoutMs"] = wire.JSON(patience.Milliseconds())
	}
	return call.Step{Tool: s.Tool, Args: wire.JSON(members)}
}

// keepFindings puts into the reply what a step has read, and any request of its that failed.
func (r *run) keepFindings(index int, step *call.Call) {
	s, lines := r.steps[index], step.Lines
	if !s.finds {
		lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return !strings.HasPrefix(line, "Request failed: ") && (!strings.HasPrefix(line, "Download ") || !strings.Contains(line, " is complete, "))
		})
	}
	if len(lines) == 0 {
		return
	}
	text := strings.Join(lines, "\n")
	r.call.ShowPart(fmt.Sprintf("%d. %s", index+1, text), step.HidSecret)
	if s.finds {
		r.result.Reads = append(r.result.Reads, Read{Step: index + 1, Text: text, Data: step.Reply.Data})
	}
}

func (r *run) sayDone(ctx context.Context) {
	if r.From == 1 {
		r.call.Say("Ran the routine's %s, each with the outcome that it expects.", wording.Count(len(r.steps), "step"))
	} else {
		r.call.Say("Ran the routine from step %d to its end.", r.From)
	}
	r.call.SayCurrent(ctx)
}

// stop returns the run's error, and has the reply show the page and say how to go on.
func (r *run) stop(ctx context.Context, index int, step *call.Call, err error) error {
	r.result.StoppedAt, r.result.InDoubt = index+1, step != nil && step.MayHaveActed()
	which := fmt.Sprintf("Step %d of %d (%s): ", index+1, len(r.steps), r.steps[index].Name())
	if s := gate.StopIn(err); s != nil {
		var rest *call.Step
		if s.After != "" {
			rest = new(call.Step(s.Call))
		}
		s.Step, s.Call = which, approval.Call(r.Hold(index+1, rest))
		return s
	}
	cause, tab := wire.AsError(err), r.tabs[r.steps[index].Tab]
	if step != nil && len(step.Lines) > 0 {
		r.call.ShowPart(fmt.Sprintf("%d. %s", index+1, strings.Join(step.Lines, "\n")), step.HidSecret)
	}
	earlier := wording.When(index > 0, "The steps before it were done. ")
	acted, isLast := r.result.InDoubt, index == len(r.steps)-1
	switch {
	case acted && isLast:
		r.call.Say(`%sThis last one may have taken effect, so do not simply repeat it.`, earlier)
	case acted:
		r.call.Say(`%sThis one may have taken effect, so do not simply repeat it. Once the page is as it should be, run with "from": %d.`, earlier, index+2)
	case isLast:
		r.call.Say(`%sDo this last one yourself, or mend it in the file and run with "from": %d.`, earlier, index+1)
	default:
		r.call.Say(`%sDo this one yourself and run with "from": %d, or mend it in the file and run with "from": %d.`, earlier, index+2, index+1)
	}
	r.batch.Report(ctx, tab, func(p *call.PageCall) error { return p.ShowPage(ctx) })
	return wire.Errorf(cause.Code, "%s%s", which, cause.Message)
}
