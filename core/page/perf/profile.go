package perf

import (
	"bytes"
	"cmp"
	"slices"

	"pi-browser/core/page/sourcemap"
	"pi-browser/core/wire"
)

// Trace is a trace of the tab.
type Trace struct {
	Events []wire.RawJSON `json:"traceEvents"`
	// Incomplete says that the browser's buffer ran full.
	Incomplete bool `json:"-"`

	mark    event // it tells the top document's process and thread
	frames  []frame
	nodes   map[int]node
	samples []sample // of the top document's thread
}

// event has what is used of any kind of trace event. Its times are in microseconds.
type event struct {
	Name    string       `json:"name"`
	Phase   string       `json:"ph"`
	Process int          `json:"pid"`
	Thread  int          `json:"tid"`
	Time    float64      `json:"ts"`
	ID      wire.RawJSON `json:"id"`
	Args    wire.RawJSON `json:"args"`
}

// node is a function, as called by way of its parent.
type node struct {
	ID     int `json:"id"`
	Parent int `json:"parent"`
	Frame  struct {
		Function string `json:"functionName"`
		URL      string `json:"url"`
		Line     int    `json:"lineNumber"`
		Column   int    `json:"columnNumber"`
	} `json:"callFrame"`
}

func (n node) position() sourcemap.Position {
	return sourcemap.Position{URL: n.Frame.URL, Line: n.Frame.Line + 1, Column: n.Frame.Column + 1}
}

// sample says what ran until a time, which is that of entries.
type sample struct {
	node           int
	time, duration float64
}

// containing decodes the events whose text has a part. Most events are of no interest, and decoding is dear.
func (t *Trace) containing(part string) (events []event) {
	for _, raw := range t.Events {
		var e event
		if bytes.Contains(raw, []byte(part)) && wire.ParseJSON(raw, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}

// addSamples takes in the samples of the thread that left the mark, which it did at that time of its document.
func (t *Trace) addSamples(at float64) {
	marked, events := t.mark, t.containing(`"Profile`)
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Time, b.Time) })
	var profile string
	var clock float64
	t.nodes = map[int]node{}
	for _, e := range events {
		var args struct {
			Data struct {
				Start   float64   `json:"startTime"`
				Deltas  []float64 `json:"timeDeltas"`
				Profile struct {
					Nodes   []node `json:"nodes"`
					Samples []int  `json:"samples"`
				} `json:"cpuProfile"`
			} `json:"data"`
		}
		if e.Process != marked.Process || wire.ParseJSON(e.Args, &args) != nil {
			continue
		}
		// Chunks come from the profiler's own thread, and are known by their profile's id.
		if e.Name == "Profile" && e.Thread == marked.Thread {
			profile, clock, t.samples = string(e.ID), cmp.Or(args.Data.Start, e.Time), nil
		}
		if e.Name != "ProfileChunk" || string(e.ID) != profile {
			continue
		}
		for _, n := range args.Data.Profile.Nodes {
			t.nodes[n.ID] = n
		}
		for i, delta := range args.Data.Deltas[:min(len(args.Data.Deltas), len(args.Data.Profile.Samples))] {
			clock += delta
			t.samples = append(t.samples, sample{args.Data.Profile.Samples[i], at + (clock-marked.Time)/1000, delta / 1000})
		}
	}
}

// Cost is the time that a task spent in a function, and in the libraries that this called.
// Time in a library that no function of the page called is counted by its file, and has no line.
type Cost struct {
	Function string
	sourcemap.Position
	Duration float64
}

// Costs returns what a task ran of the page's scripts, the dearest first. It reports whether the trace has samples of the task.
func (t *Trace) Costs(task Entry, resolve func(...sourcemap.Position) []sourcemap.Position) (costs []Cost, sampled bool) {
	spent := map[int]float64{}
	for _, s := range t.samples {
		if overlap := min(s.time, task.Start+task.Duration) - max(s.time-s.duration, task.Start); overlap > 0 {
			spent[s.node] += overlap
		}
	}
	var positions []sourcemap.Position
	index := map[int]int{}
	for leaf := range spent {
		for _, n := range t.stack(leaf) {
			if _, known := index[n.ID]; !known {
				index[n.ID], positions = len(positions), append(positions, n.position())
			}
		}
	}
	originals := resolve(positions...)
	for leaf, duration := range spent {
		stack := t.stack(leaf)
		if len(stack) == 0 {
			continue
		}
		cost := Cost{Position: sourcemap.Position{URL: originals[index[stack[0].ID]].URL}}
		if own := slices.IndexFunc(stack, func(n node) bool { return !originals[index[n.ID]].IsLibrary() }); own >= 0 {
			cost = Cost{Function: stack[own].Frame.Function, Position: originals[index[stack[own].ID]]}
		}
		at := slices.IndexFunc(costs, func(c Cost) bool { return c.Position == cost.Position })
		if at < 0 {
			at, costs = len(costs), append(costs, cost)
		}
		costs[at].Duration += duration
	}
	slices.SortFunc(costs, func(a, b Cost) int { return cmp.Compare(b.Duration, a.Duration) })
	return costs, len(spent) > 0
}

// stack returns a node and its callers, without those that are in no script of the page.
func (t *Trace) stack(id int) (nodes []node) {
	for range len(t.nodes) {
		n, known := t.nodes[id]
		if !known {
			break
		}
		if n.Frame.URL != "" {
			nodes = append(nodes, n)
		}
		id = n.Parent
	}
	return nodes
}
