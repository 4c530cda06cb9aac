package each

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
)

// maxAlike is how many rows in a row may fail in the same way.
const maxAlike = 3

// Worker runs rows in one session.
type Worker interface {
	// Prepare precedes each row. It fails if the session has no browser, and cannot get one.
	Prepare(ctx context.Context) error
	Run(ctx context.Context, values routine.Values) Attempt
	// Close follows the last row.
	Close()
}

// Attempt is what the calls for one row have come to.
type Attempt struct {
	routine.Result
	Files []string
	Error *wire.Error // nil if the run ended right
}

// run is one run of a job.
type run struct {
	*Job
	tell func(line string)

	mu      sync.Mutex
	waiting []*Task
	total   int
	ended   int
	last    Outcome // the latest failure
	alike   int     // how many rows in a row have failed like that
	halt    error   // why no more rows are begun
	lost    error   // why a worker has given up
}

// Run has each worker take the next row that is pending or has failed, and tells how each ends. Its error says why rows were left.
func (j *Job) Run(ctx context.Context, workers []Worker, tell func(line string)) error {
	r := &run{Job: j, tell: tell, waiting: j.With(Pending, Failed)}
	r.total = len(r.waiting)
	// Told at once, since tidying takes time, and a second Ctrl+C does not wait for the report.
	defer context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.tell("Stopping. So far, " + j.Summary())
	})()
	var working sync.WaitGroup
	for _, w := range workers[:min(len(workers), r.total)] {
		working.Go(func() {
			defer w.Close()
			r.work(ctx, w, len(workers) > 1)
		})
	}
	working.Wait()
	if len(r.waiting) == 0 {
		return cmp.Or(r.halt, ctx.Err())
	}
	return cmp.Or(r.halt, ctx.Err(), r.lost)
}

func (r *run) work(ctx context.Context, w Worker, hasOthers bool) {
	for r.goesOn(ctx) {
		if err := w.Prepare(ctx); err != nil {
			r.giveUp(err, hasOthers && ctx.Err() == nil)
			return
		}
		t, failedBefore := r.begin(ctx)
		if t == nil {
			return
		}
		r.end(t, w.Run(ctx, r.Values(t.Row)), failedBefore)
	}
}

func (r *run) goesOn(ctx context.Context) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hasNext(ctx)
}

// hasNext must be called with the lock held.
func (r *run) hasNext(ctx context.Context) bool {
	return len(r.waiting) > 0 && r.halt == nil && ctx.Err() == nil
}

func (r *run) giveUp(err error, aloud bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if aloud && (r.lost == nil || r.lost.Error() != err.Error()) {
		r.tell("A session takes no more rows: " + err.Error())
	}
	r.lost = err
}

// begin takes the next row, or returns nil. The row is unknown on the disk from here on, whatever becomes of this process.
func (r *run) begin(ctx context.Context) (t *Task, failedBefore bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.hasNext(ctx) {
		return nil, false
	}
	t = r.waiting[0]
	before := *t
	if err := r.record(t, outcomeNow(Unknown, "The run ended while this row was under way.")); err != nil {
		*t, r.halt = before, err
		return nil, false
	}
	r.waiting = r.waiting[1:]
	return t, before.Status == Failed
}

func (r *run) end(t *Task, a Attempt, failedBefore bool) {
	outcome := r.outcomeOf(t.Row, a)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.halt = cmp.Or(r.halt, r.record(t, outcome))
	r.ended++
	r.tell(fmt.Sprintf("[%d/%d] %s", r.ended, r.total, t.Headline()))
	switch {
	case outcome.Status == Done:
		r.alike = 0
	case outcome.Code == wire.HandedOff, outcome.Code == wire.ConfirmationRequired:
		message := fmt.Sprintf("Stopped at row %d, since the user has to answer or resume.", t.Number)
		r.halt = cmp.Or[error](r.halt, &wire.Error{Code: outcome.Code, Message: message, Held: a.Error.Held})
	case outcome.Code == wire.Cancelled:
	case failedBefore && outcome.Status == Failed: // or a few bad rows would keep every run from those after them
	default:
		r.countFailure(outcome)
	}
}

// countFailure must be called with the lock held.
func (r *run) countFailure(outcome Outcome) {
	if outcome.Code != r.last.Code || outcome.StoppedAt != r.last.StoppedAt {
		r.alike = 0
	}
	r.last, r.alike = outcome, r.alike+1
	if r.alike == maxAlike && len(r.waiting) > 0 {
		r.halt = cmp.Or(r.halt, wire.Errorf(outcome.Code, "Stopped, since %d rows in a row failed in the same way.", maxAlike))
	}
}

func (j *Job) outcomeOf(row Row, a Attempt) Outcome {
	outcome, hide := outcomeNow(Done, ""), j.hider(row)
	for _, read := range a.Reads {
		outcome.Reads = append(outcome.Reads, withoutSecrets(read, hide))
	}
	outcome.Files = a.Files
	if a.Error == nil {
		return outcome
	}
	outcome.Status, outcome.StoppedAt, outcome.Code, outcome.Message = Failed, a.StoppedAt, a.Error.Code, hide(a.Error.Message)
	if a.Acted {
		outcome.Status = Unknown
	}
	return outcome
}
