package each

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
)

// working is a Worker that needs no browser.
type working func(routine.Values) Attempt

func (working) Prepare(context.Context) error                          { return nil }
func (w working) Run(_ context.Context, values routine.Values) Attempt { return w(values) }
func (working) Close()                                                 {}

type failer interface{ Fatal(...any) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// planOf has a row for each customer.
func planOf(folder string, customers ...string) Plan {
	r := &routine.Routine{Inputs: []routine.Input{{Name: "customer"}, {Name: "reason"}, {Name: "pin", Kind: routine.SecretInput}}}
	constants := routine.Values{"reason": "Late", "pin": "4711"}
	table := must(ReadTable("customer\n"+strings.Join(customers, "\n"), r.Inputs, constants))
	return Plan{Routine: r, Name: "refund.json", Constants: constants, Table: table, Folder: folder}
}

func runPlan(plan Plan, w working) (*Job, error) {
	j := must(Open(plan))
	defer j.Close()
	return j, j.Run(context.Background(), []Worker{w}, func(string) {})
}

func succeed(routine.Values) Attempt { return Attempt{} }

func failure(acted bool) Attempt {
	return Attempt{Result: routine.Result{StoppedAt: 2, Acted: acted}, Error: &wire.Error{Code: wire.NotFound, Message: "Gone."}}
}

func hasStatuses(t failer, j *Job, want string) {
	var got []string
	for _, task := range j.Tasks {
		got = append(got, string(task.Status))
	}
	if strings.Join(got, " ") != want {
		t.Fatal("the rows are ", got, ", want ", want)
	}
}

// Between runs the table is shuffled and added to, and a crash may cut the file anywhere after a row has begun.
func TestNoRowIsRepeatedOrSkipped(t *testing.T) {
	base, customer := t.TempDir(), rapid.SampledFrom([]string{"Kim", "Bo", "Ada", "Eve"})
	rapid.Check(t, func(t *rapid.T) {
		folder := must(os.MkdirTemp(base, ""))
		path, acted := filepath.Join(folder, progressFile), map[string]int{}
		var rows []string
		for range 2 {
			rows = rapid.Permutation(append(rows, rapid.SliceOfN(customer, 1, 3).Draw(t, "added")...)).Draw(t, "rows")
			crashedAt := -1
			_, _ = runPlan(planOf(folder, rows...), func(values routine.Values) Attempt {
				fate := rapid.SampledFrom([]string{"done", "refused", "stopped", "crash"}).Draw(t, "fate")
				if crashedAt >= 0 || fate == "refused" {
					return failure(false)
				}
				acted[values["customer"]]++
				if fate == "crash" {
					crashedAt = len(must(os.ReadFile(path))) + rapid.IntRange(0, 40).Draw(t, "torn")
				}
				if fate == "stopped" {
					return failure(true)
				}
				return Attempt{}
			})
			if crashedAt >= 0 {
				must(0, os.Truncate(path, int64(crashedAt)))
			}
		}
		_, err := runPlan(planOf(folder, rows...), func(values routine.Values) Attempt { acted[values["customer"]]++; return Attempt{} })
		for _, name := range rows {
			acted[name]--
		}
		for name, surplus := range acted {
			if surplus != 0 || err != nil {
				t.Fatalf("%s was done %+d times too often (%v)", name, surplus, err)
			}
		}
	})
}

func TestEditsThatCouldRepeatOrSkipARowAreAskedAbout(t *testing.T) {
	for edited, want := range map[string]string{
		"Kim Bo Bo Eva":     "done done failed pending",           // a row that failed is mended
		"Bo Bo Eve":         "done failed failed",                 // one that is done is deleted
		"Kym Bo Bo Eve Ada": "unknown done failed failed unknown", // or edited
		"Kim Bo Eve":        "done unknown failed",
	} {
		folder, calls := t.TempDir(), 0
		_, _ = runPlan(planOf(folder, "Kim", "Bo", "Bo", "Eve"), func(routine.Values) Attempt {
			if calls++; calls > 2 {
				return failure(false)
			}
			return Attempt{}
		})
		for range 2 { // the doubt outlasts the run that had it
			j := must(Open(planOf(folder, strings.Fields(edited)...)))
			hasStatuses(t, j, want)
			j.Close()
		}
	}
}

func TestRowsThatFailAlikeStopARunButNotEveryRun(t *testing.T) {
	plan := planOf(t.TempDir(), "x", "x", "x", "Kim")
	w := func(values routine.Values) Attempt {
		if values["customer"] == "x" {
			return failure(false)
		}
		return Attempt{}
	}
	j, err := runPlan(plan, w)
	if hasStatuses(t, j, "failed failed failed pending"); !wire.HasCode(err, wire.NotFound) {
		t.Fatal(err)
	}
	j, _ = runPlan(plan, w)
	hasStatuses(t, j, "failed failed failed done")
}

func TestProgressThatCannotBeTrustedIsRefusedAndKept(t *testing.T) {
	sample := string(must(os.ReadFile("testdata/progress-1.jsonl")))
	for want, change := range map[string]func(*Plan, string) string{
		"Line 3 of":                 func(_ *Plan, s string) string { return strings.Replace(s, `"unknown"`, `"unk`, 1) },
		"newer pi-browser":          func(_ *Plan, s string) string { return strings.Replace(s, `"version":1`, `"version":2`, 1) },
		`the routine "refund.json"`: func(p *Plan, s string) string { p.Name = "other.json"; return s },
		"other values of --input":   func(p *Plan, s string) string { p.Constants["reason"] = "Sour"; return s },
		"Another run":               func(p *Plan, s string) string { t.Cleanup(must(Open(*p)).Close); return s },
		"holds other files":         func(p *Plan, s string) string { p.Folder = filepath.Dir(p.Folder); return s },
	} {
		plan := planOf(t.TempDir(), "Kim")
		path := filepath.Join(plan.Folder, progressFile)
		content := change(&plan, sample)
		must(0, os.WriteFile(path, []byte(content), 0o600))
		if _, err := Open(plan); err == nil || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != content {
			t.Errorf("got %v, want %q and the file as it was", err, want)
		}
	}
}

func TestTheSampleOfVersion1(t *testing.T) {
	plan := planOf(t.TempDir(), "Eve", "Ada", "Bo", "Kim", "Kim")
	plan.Constants["pin"] = "another"
	must(0, os.WriteFile(filepath.Join(plan.Folder, progressFile), must(os.ReadFile("testdata/progress-1.jsonl")), 0o600))
	j := must(Open(plan))
	j.Close()
	hasStatuses(t, j, "unknown failed unknown done pending")
	got := fmt.Sprint(j.Tasks[2], j.Tasks[3], string(j.Tasks[3].Reads[0].Data), j.Tasks[2].StoppedAt, j.Tasks[3].At.Year())
	for _, want := range []string{"NOT_FOUND: Gone.", `3. "Refund 7"`, "Saved /tmp/receipt.pdf", `{"value":"Refund 7"}2 2026`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s lacks %s", got, want)
		}
	}
	plan.Restart = true
	j, _ = runPlan(plan, succeed)
	hasStatuses(t, j, "done done done done done")
}

func TestFilesHoldNoSecretsAndNoFormulas(t *testing.T) {
	plan := planOf(t.TempDir(), "Kim")
	plan.Constants = routine.Values{"reason": "Late"}
	plan.Table = must(ReadTable("customer;pin\n=1+1;pw!\n=1+1;other-pin\n4242 4242 4242 4242;pw!", plan.Routine.Inputs, plan.Constants))
	j, _ := runPlan(plan, func(values routine.Values) Attempt {
		a := failure(true)
		a.Error.Message += values["pin"]
		for i, text := range []string{"@SUM(1)", "pin " + values["pin"]} {
			a.Reads = append(a.Reads, routine.Read{Step: i + 1, Text: string(wire.JSON(text)), Data: wire.JSON(map[string]string{"value": text})})
		}
		a.Reads = append(a.Reads, routine.Read{Step: 3, Text: `"***"`, Data: wire.RawJSON(`{"value":"masked-by-the-core"}`)})
		return a
	})
	results := string(must(os.ReadFile(must(j.WriteResults()))))
	all := results + string(must(os.ReadFile(filepath.Join(plan.Folder, progressFile)))) + string(wire.JSON(j.Tasks)) + fmt.Sprint(j.Tasks)
	leaks := func(secret string) bool { return strings.Contains(all, secret) }
	if slices.ContainsFunc([]string{"pw!", "other-pin", "4242 4242 4242", "masked-by-the-core"}, leaks) {
		t.Error(all)
	}
	if !strings.Contains(results, "\n2;'=1+1;unknown;") || !strings.Contains(results, ";'@SUM(1);pin ***;***\n") || strings.HasSuffix(j.Tasks[1].key, "-2") {
		t.Error(results, j.Tasks[1].key)
	}
}
