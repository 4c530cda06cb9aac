// Package each runs a routine once for each row of a table, and keeps its progress so that no row is done twice.
package each

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Status is how far a row has come.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Done    Status = "done"
	Failed  Status = "failed"  // it stopped before it sent any input, so the next run tries it again
	Unknown Status = "unknown" // it may have taken effect, so only the user can have it run again
)

var statuses = []Status{Pending, Done, Failed, Unknown}

// Outcome is what came of a row. It holds no secret.
type Outcome struct {
	Status    Status         `json:"status"`
	At        time.Time      `json:"at,omitzero"`
	StoppedAt int            `json:"stoppedAt,omitzero"`
	Code      wire.Code      `json:"code,omitempty"`
	Message   string         `json:"message,omitempty"`
	Reads     []routine.Read `json:"reads,omitempty"`
	Files     []string       `json:"files,omitempty"`
}

func outcomeNow(status Status, message string) Outcome {
	return Outcome{Status: status, At: time.Now().Truncate(time.Second), Message: message}
}

func (o Outcome) mayHaveActed() bool { return o.Status == Done || o.Status == Unknown }

// Task is a row of a job.
type Task struct {
	Row
	Inputs routine.Values `json:"inputs"` // those that may be shown
	Outcome
	Earlier bool `json:"earlier,omitzero"` // the outcome is an earlier run's

	// key stands for the row's inputs, wherever it is in the table. After a dash, it counts the rows that have the same.
	key string
}

// Plan says what a job is.
type Plan struct {
	Routine   *routine.Routine
	Name      string // of the routine's file
	Constants routine.Values
	Table     Table
	Folder    string // for the progress and the results
	Restart   bool
}

// Values returns all the inputs of a row's run.
func (p Plan) Values(row Row) routine.Values {
	values := maps.Clone(row.Values)
	maps.Copy(values, p.Constants)
	return values
}

// Job is a plan whose progress has been read and locked.
type Job struct {
	Plan
	Tasks    []*Task
	progress *progress
}

// Open gives each row the outcome that earlier runs left it with. The job must be closed.
func Open(plan Plan) (*Job, error) {
	p, err := openProgress(plan.Folder, plan.Restart)
	if err != nil {
		return nil, err
	}
	j := &Job{Plan: plan, progress: p}
	if err := j.identify(); err != nil {
		j.Close()
		return nil, err
	}
	if err := j.list(); err != nil {
		j.Close()
		return nil, err
	}
	return j, nil
}

// Close lets another run have the job.
func (j *Job) Close() { j.progress.close() }

// identify fails if the progress is another job's. To go by it would skip rows, and to ignore it could repeat them.
func (j *Job) identify() error {
	p := j.progress
	if p.Version == 0 {
		p.Salt = rand.Text()
	}
	// A password may change while a job is under way.
	constants := maps.Clone(j.Constants)
	maps.DeleteFunc(constants, func(name, _ string) bool { return j.isSecret(name) })
	now := identity{progressVersion, j.Name, slices.Sorted(maps.Keys(j.Table.Rows[0].Values)), p.Salt, j.hash(constants)}
	var other string
	switch {
	case p.Version == 0:
		p.identity = now
		return p.add(now)
	case p.Routine != now.Routine:
		other = "the routine " + quote.String(p.Routine, 100)
	case !slices.Equal(p.Columns, now.Columns):
		other = "the columns " + quote.String(strings.Join(p.Columns, ", "), 200)
	case p.Constants != now.Constants:
		other = "other values of --input"
	default:
		return nil
	}
	return wire.Errorf(wire.InvalidArgument, "%s has the progress of a job with %s, so nothing was done. "+
		"Run it as before to go on, add --restart to do every row anew, or keep this job apart with --progress FOLDER.", j.Folder, other)
}

func (j *Job) isSecret(name string) bool { return j.Routine.Input(name).Kind == routine.SecretInput }

// secretRounds makes it slow to guess a secret from its row's key.
const secretRounds = 10_000

func (j *Job) hash(values routine.Values) string {
	text, rounds := "", 1
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text += fmt.Sprintf("%s=%d:%s", name, len(values[name]), values[name])
		if j.isSecret(name) {
			rounds = secretRounds
		}
	}
	key, _ := pbkdf2.Key(sha256.New, text, []byte(j.progress.Salt), rounds, 16) // it fails only for other sizes
	return fmt.Sprintf("%x", key)
}

// list makes the tasks, and records which rows the table has.
func (j *Job) list() error {
	var keys []string
	alike := map[string][]*Task{}
	for _, row := range j.Table.Rows {
		hash := j.hash(row.Values)
		t := &Task{Row: row, Inputs: j.shown(row), key: fmt.Sprintf("%s-%d", hash, len(alike[hash])+1)}
		t.Outcome, t.Earlier = j.progress.outcomes[t.key]
		t.Status = cmp.Or(t.Status, Pending)
		j.Tasks, keys, alike[hash] = append(j.Tasks, t), append(keys, t.key), append(alike[hash], t)
	}
	slices.Sort(keys)
	if slices.Equal(keys, j.progress.listed) {
		return nil
	}
	return j.progress.add(append(j.doubtEdits(keys, alike), entry{Listed: keys})...)
}

// doubtEdits makes those rows unknown that an edit since the last run could have repeated or skipped, and returns their entries.
func (j *Job) doubtEdits(keys []string, alike map[string][]*Task) (entries []any) {
	doubt := func(t *Task, why string) {
		t.Outcome = outcomeNow(Unknown, why)
		entries = append(entries, entry{Key: t.key, Outcome: &t.Outcome})
	}
	runRowIsGone := false
	for _, key := range j.progress.listed {
		if _, stays := slices.BinarySearch(keys, key); stays {
			continue
		}
		gone := j.progress.outcomes[key]
		runRowIsGone = runRowIsGone || gone.mayHaveActed()
		hash, _, _ := strings.Cut(key, "-")
		// Any of the rows that are alike may be the one that was taken out.
		differs := func(t *Task) bool {
			return t.Status != Unknown && t.Status != gone.Status && (t.Status == Done || gone.mayHaveActed())
		}
		if i := slices.IndexFunc(alike[hash], differs); i >= 0 {
			doubt(alike[hash][i], "A row just like it has been taken out of the file, and only one of the two was done.")
		}
	}
	for _, t := range j.Tasks {
		if _, known := slices.BinarySearch(j.progress.listed, t.key); runRowIsGone && !known && !t.mayHaveActed() {
			doubt(t, "It is new, and a row that was run is gone from the file, so it may be that row after an edit. For a new list, use --restart.")
		}
	}
	return entries
}

// Settle records what the user says of a row: that it is Done, or Pending, to be run again.
func (j *Job) Settle(t *Task, status Status) error {
	outcome := outcomeNow(status, "")
	if status == Done {
		outcome.Message, outcome.Reads, outcome.Files = "Marked as done.", t.Reads, t.Files
	}
	return j.record(t, outcome)
}

func (j *Job) record(t *Task, outcome Outcome) error {
	t.Outcome, t.Earlier = outcome, false
	return j.progress.add(entry{Key: t.key, Outcome: &outcome})
}

// With returns the tasks that have one of the statuses.
func (j *Job) With(wanted ...Status) []*Task {
	return slices.DeleteFunc(slices.Clone(j.Tasks), func(t *Task) bool { return !slices.Contains(wanted, t.Status) })
}
