//go:build apps

package errands

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/routine"
	"pi-browser/core/wire"
	"pi-browser/testharness/apps"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

const (
	mutationsOfAStep = 3
	fewestMutations  = 200
)

var mutationSeed = flag.Uint64("seed", 1, "for the changes that are made under the routines")

var mutations = []string{"new ids and classes", "rename", "duplicate", "remove", "replace", "reorder"}

// mutator takes a routine step by step. Before each that has a target, it changes the page around that, and sees where the step's input goes.
type mutator struct {
	*testing.T
	agent   *rig.Agent
	browser testbrowser.Browser
	routine *routine.Routine
	inputs  args
	random  *rand.Rand
	tally   map[string][2]int // for each kind, the runs that stopped first and those that found the element
}

func mutateAll(t *testing.T, folder string) {
	g := apps.StartAnother(t)
	r := launchOurs(t)
	b := r.Browser
	g.SignIn(t, b)
	random, tally := rand.New(rand.NewPCG(*mutationSeed, 0)), map[string][2]int{}
	for _, e := range errandsOn(t, g, b) {
		t.Run(e.name, func(t *testing.T) {
			content, err := os.ReadFile(routineOf(folder, e))
			rig.Check(t, err)
			m := mutator{T: t, agent: r.Agent(quiet{t}), browser: b, inputs: otherInputs(t, e), random: random, tally: tally}
			m.routine, err = routine.Parse(content)
			rig.Check(t, err)
			for _, s := range m.routine.Steps {
				m.mutateUnder(s)
				m.mustRun(s)
			}
			rig.Check(t, variants[e.name].of(e, g).await(t, testbrowser.Patience))
		})
	}
	total := 0
	for _, kind := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%s: %d runs stopped before any input, and %d found the element", kind, tally[kind][0], tally[kind][1])
		total += tally[kind][0] + tally[kind][1]
	}
	if total < fewestMutations {
		t.Errorf("only %d changes were tried", total)
	}
}

// quiet keeps a thousand snapshots out of the log.
type quiet struct{ testing.TB }

func (quiet) Logf(string, ...any) {}

func (m mutator) run(s routine.Step, timeoutMs int64) wire.Reply {
	one := routine.Routine{Version: routine.Version, Inputs: m.routine.Inputs, Steps: []routine.Step{s}}
	return m.agent.Try("routine", args{"action": "run", "routine": wire.JSON(one), "inputs": m.inputs, "timeoutMs": timeoutMs})
}

func (m mutator) mustRun(s routine.Step) {
	if reply := m.run(s, timeoutMs/2); !reply.OK {
		m.Fatalf("%s failed in the unchanged page:\n%.1000s", s, reply.Text)
	}
}

func (m mutator) mutateUnder(s routine.Step) {
	var given struct {
		Target string `json:"target"`
	}
	if rig.Check(m.T, wire.ParseJSON(s.Args, &given)); given.Target == "" {
		return
	}
	m.mustRun(routine.Step{Tool: "evaluate", Args: wire.JSON(args{"target": given.Target, "expression": "(e) => { window.original = e }"})})
	if touched, _ := m.try(s, "none"); !touched {
		return // a checkbox that an earlier step has ticked
	}
	for _, i := range m.random.Perm(len(mutations))[:mutationsOfAStep] {
		kind, counts := mutations[i], m.tally[mutations[i]]
		touched, reply := m.try(s, kind)
		if touched {
			counts[1]++
		} else {
			counts[0]++
		}
		m.tally[kind] = counts
		isGone := kind == "remove" || kind == "replace"
		if touched && isGone || !touched && (reply.OK || kind == "new ids and classes") {
			m.Errorf("after %s, %s sent input: %t. It replied:\n%.600s", kind, s, touched, reply.Text)
		}
	}
}

// try runs a step in a changed page, and reports whether it sent input.
func (m mutator) try(s routine.Step, kind string) (touched bool, reply wire.Reply) {
	_, script, _ := strings.Cut(rig.Read(m.T, "testdata/mutate.js"), "export default ")
	seed := m.random.IntN(1000)
	rig.Peek[any](m.T, m.browser, m.agent.Tab.TargetID, fmt.Sprintf("(%s)(original, %q, %d)", strings.TrimSuffix(script, ";\n"), kind, seed))
	patience := int64(0) // nothing will come of input that is held back
	if kind == "none" || kind == "new ids and classes" {
		s.Expect, patience = routine.Expect{}, 1500
	}
	reply = m.run(s, patience)
	seen := rig.Peek[struct {
		Touched int      `json:"touched"`
		Wrong   []string `json:"wrong"`
	}](m.T, m.browser, m.agent.Tab.TargetID, "endMutation()")
	if len(seen.Wrong) > 0 {
		m.Errorf("after %s (%d), %s acted on %.300s:\n%.600s", kind, seed, s, seen.Wrong, reply.Text)
	}
	return seen.Touched > 0, reply
}
