package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"pi-browser/core/routine"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/app/each"
	"pi-browser/relay/files"
	"pi-browser/relay/router"
)

const maxParallel = 32

func eachFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "each", Usage: "`CSV` Run once for each row, whose columns are inputs. Run it again to go on"},
		&cli.IntFlag{Name: "parallel", Usage: "`N` With --each, and --launch or --cdp: run this many rows at once, in sessions of their own"},
		&cli.BoolFlag{Name: "restart", Usage: "With --each, forget the progress and do every row again"},
		&cli.StringFlag{Name: "redo", Usage: "`ROWS` With --each, run these rows again: such as 3,7-9, or unknown"},
		&cli.StringFlag{Name: "mark-done", Usage: "`ROWS` With --each, take these rows for done"},
		&cli.StringFlag{Name: "progress", Usage: "`FOLDER` With --each, keep the progress and the results here, and not in CSV.progress"},
	}
}

func (c caller) checkRunFlags() error {
	for _, f := range eachFlags() {
		switch name := f.Names()[0]; {
		case c.IsSet(name) && !c.IsSet("each"):
			return usagef("--%s goes with --each", name)
		case c.IsSet(name) && c.Value(name) == "":
			return usagef("--%s must not be empty", name)
		}
	}
	switch {
	case c.tab != "":
		return usagef("--tab does not go with a routine, which opens its own")
	case c.IsSet("each") && (c.IsSet("from") || c.Bool("keep-tabs")):
		return usagef("--each goes with neither --from nor --keep-tabs; to mend a row, run it alone with --input")
	case c.Bool("restart") && (c.IsSet("redo") || c.IsSet("mark-done")):
		return usagef("--restart goes with neither --redo nor --mark-done")
	case !c.IsSet("parallel"):
		return nil
	case c.Int("parallel") < 1 || c.Int("parallel") > maxParallel:
		return usagef("--parallel must be from 1 to %d", maxParallel)
	case !c.browser.launch && c.browser.address == nil:
		return usagef("--parallel goes with --launch or --cdp")
	}
	return nil
}

func runEach(c caller, r *routine.Routine, constants routine.Values, args arguments) error {
	plan, err := c.readPlan(r, constants)
	if err != nil {
		return err
	}
	job, err := each.Open(plan)
	if err != nil {
		return err
	}
	defer job.Close()
	// Ctrl+C also ends a reader such as tee. To write to it must not kill this process before it has tidied up and reported.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if len(job.With(each.Done)) == len(job.Tasks) && !c.IsSet("redo") {
		return c.reportJob(job, wire.Errorf(wire.InvalidArgument, "Every row was done before, so nothing was run. To do them all again, add --restart."))
	}
	if err := c.settle(job); err != nil {
		return err
	}
	return c.reportJob(job, c.runJob(job, args))
}

// readPlan reads the table, and checks every row.
func (c caller) readPlan(r *routine.Routine, constants routine.Values) (plan each.Plan, err error) {
	plan = each.Plan{Routine: r, Name: filepath.Base(c.Args().First()), Constants: constants, Restart: c.Bool("restart")}
	names := slices.Collect(maps.Keys(constants))
	for _, input := range r.Inputs {
		names = append(names, input.Name)
	}
	if err := r.CheckNames(names); err != nil { // or a misspelt flag would be told as a missing column
		return plan, err
	}
	path := c.String("each")
	text, err := readText(c.ctx, path, wire.MaxArguments)
	if err != nil {
		return plan, err
	}
	if plan.Table, err = each.ReadTable(text, r.Inputs, constants); err != nil {
		return plan, wire.Errorf(wire.InvalidArgument, "Nothing was done, since %s cannot be used: %v.", nameOf(path), err)
	}
	for _, row := range plan.Table.Rows {
		if err := cmp.Or(c.ctx.Err(), checkRun(r, plan.Values(row), 1)); err != nil {
			return plan, wire.Errorf(wire.AsError(err).Code, "%s, row %d: %v", nameOf(path), row.Number, err)
		}
	}
	if plan.Table.Titles > 0 {
		fmt.Fprintf(os.Stderr, "pi-browser: left out %s above the header\n", wording.Count(plan.Table.Titles, "row"))
	}
	plan.Folder, err = c.progressFolder()
	return plan, err
}

// progressFolder is beside the table, by whatever link that is reached.
func (c caller) progressFolder() (string, error) {
	if c.IsSet("progress") {
		return filepath.Abs(files.ExpandHome(c.String("progress"), files.UserHome()))
	}
	path, _ := filepath.EvalSymlinks(files.ExpandHome(c.String("each"), files.UserHome())) // a pipe leads nowhere
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || c.String("each") == standardInput {
		return "", usagef("rows that come from no file need --progress FOLDER")
	}
	return filepath.Abs(path + ".progress")
}

// settle records what the flags say of rows, and then asks at a terminal about those that are still unknown.
func (c caller) settle(job *each.Job) error {
	redo, err := c.rowsOf(job, "redo")
	if err != nil {
		return err
	}
	done, err := c.rowsOf(job, "mark-done")
	if err != nil {
		return err
	}
	for _, t := range job.Tasks {
		if redo[t] && done[t] {
			return usagef("row %d is in both --redo and --mark-done", t.Number)
		}
	}
	asking := atTerminal()
	for _, t := range job.Tasks {
		var status each.Status
		switch {
		case redo[t]:
			status = each.Pending
		case done[t]:
			status = each.Done
		case t.Status == each.Unknown && asking && c.ctx.Err() == nil:
			status = askAbout(c.ctx, t)
		}
		if status == "" || status == t.Status {
			continue
		}
		if err := job.Settle(t, status); err != nil {
			return err
		}
	}
	return nil
}

// rowsOf returns the rows that a flag names.
func (c caller) rowsOf(job *each.Job, flag string) (map[*each.Task]bool, error) {
	named := map[*each.Task]bool{}
	if !c.IsSet(flag) {
		return named, nil
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(c.String(flag), " ", ""), ",") {
		tasks := job.With(each.Unknown)
		if part != string(each.Unknown) {
			first, last, isRange := strings.Cut(part, "-")
			from, fromErr := strconv.Atoi(first)
			to, toErr := strconv.Atoi(wording.Either(isRange, last, first))
			tasks = slices.DeleteFunc(slices.Clone(job.Tasks), func(t *each.Task) bool { return t.Number < from || t.Number > to })
			if fromErr != nil || toErr != nil || len(tasks) == 0 {
				return nil, usagef("--%s: there is no row %.20q. Give rows as the results number them, such as 3,7-9, or unknown", flag, part)
			}
		}
		for _, t := range tasks {
			named[t] = true
		}
	}
	return named, nil
}

// askAbout returns no status for whatever is not a clear answer.
func askAbout(ctx context.Context, t *each.Task) each.Status {
	fmt.Fprintf(os.Stderr, "%s\nIt may have taken effect; look on the site. [r]un it again, mark it [d]one, or [L]eave it: ", t.Headline())
	switch readAnswer(ctx) {
	case "r", "run":
		return each.Pending
	case "d", "done":
		return each.Done
	}
	return ""
}

func (c caller) runJob(job *each.Job, args arguments) error {
	progress := startProgress()
	defer progress.stop()
	tell := func(line string) { progress.hideDuring(func() { fmt.Fprintln(os.Stderr, line) }) }
	// A job's sessions have the same ids in each run, so that those which a killed one has left can be ended.
	sessionOf := func(n int) string { return fmt.Sprintf("routine-%.4x-%d", sha256.Sum256([]byte(job.Folder)), n+1) }
	for n := range maxParallel {
		left := c
		left.envelope.Session = sessionOf(n)
		if reply := left.call(c.ctx, wire.SessionEnd, nil); reply.Failed(wire.NoBrowser) { // the relay cannot start
			return reply.Error
		}
	}
	if !c.IsSet("parallel") {
		w := &worker{caller: c, progress: progress, args: args}
		if err := w.takeTurn(c.ctx); err != nil {
			return err
		}
		defer w.unlock()
		return job.Run(c.ctx, []each.Worker{w}, tell)
	}
	envelope := c.envelope
	if envelope.Policy == nil {
		var err error
		if envelope.Policy, err = router.PolicyOf(c.home, c.session.ID); err != nil {
			return err
		}
	}
	var workers []each.Worker
	for n := range c.Int("parallel") {
		envelope.Session = sessionOf(n)
		w := &worker{caller: c.callerFor(envelope), progress: progress, args: args, parallel: true, ends: true}
		if c.browser.address != nil {
			w.browser.address = new(c.browser.address.For(envelope.Session))
		}
		workers = append(workers, w)
	}
	return job.Run(c.ctx, workers, tell)
}

// reportJob prints every row's outcome, also if the job has stopped.
func (c caller) reportJob(job *each.Job, stopped error) error {
	data := struct {
		Rows    []*each.Task        `json:"rows"`
		Counts  map[each.Status]int `json:"counts"`
		Results string              `json:"results,omitempty"`
	}{Rows: job.Tasks, Counts: map[each.Status]int{}}
	for _, status := range []each.Status{each.Done, each.Failed, each.Unknown, each.Pending} {
		data.Counts[status] = len(job.With(status))
	}
	earlier := slices.DeleteFunc(job.With(each.Done), func(t *each.Task) bool { return !t.Earlier })
	lines := []string{job.Summary() + when(len(earlier) > 0, fmt.Sprintf(" Earlier runs did %d.", len(earlier)))}
	if path, err := job.WriteResults(); err != nil {
		stopped = cmp.Or(stopped, fmt.Errorf("cannot write the results: %w", err))
	} else {
		data.Results, lines = path, append(lines, "The results are in "+path)
	}
	if unknown := job.With(each.Unknown); len(unknown) > 0 {
		lines = append(lines, fmt.Sprintf("A row that is unknown may have taken effect, and is not run again unasked. "+
			"Look on the site, and then add --redo %d or --mark-done %[1]d to this command, and likewise for any other.", unknown[0].Number))
		stopped = cmp.Or(stopped, wire.Errorf(wire.OutcomeUnknown, "Not every row is done."))
	}
	if left := job.With(each.Failed, each.Pending); len(left) > 0 {
		without := when(job.Restart, " without --restart") + when(c.IsSet("redo"), " without --redo")
		lines = append(lines, "To go on with the failed and pending rows, run this command again"+without+".")
		stopped = cmp.Or(stopped, wire.Errorf(cmp.Or(left[0].Code, wire.Cancelled), "Not every row is done."))
	}
	reply := wire.Reply{OK: true}
	if stopped != nil {
		reply = wire.Failure(stopped)
	}
	reply.Text, reply.Data = strings.TrimSpace(reply.Text+"\n"+strings.Join(lines, "\n")), wire.JSON(data)
	for _, t := range job.Tasks {
		if !c.Bool("json") && t.Status != each.Pending {
			fmt.Println(t)
		}
	}
	return c.report(reply)
}
