package panel

import (
	"context"
	"maps"
	"slices"
	"time"

	"pi-browser/core/call"
	"pi-browser/core/pick"
	"pi-browser/core/record"
	"pi-browser/core/routine"
	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// Recording is the state of the recorder. It is empty if there is neither a recording nor a draft.
type Recording struct {
	Running bool   `json:"running"`
	Ending  string `json:"ending,omitempty"` // see record.Ending
	Steps   int    `json:"steps"`
	Tabs    []int  `json:"tabs"`

	MaxSteps   int `json:"maxSteps"`
	MaxMinutes int `json:"maxMinutes"`
}

// choices are what the user makes of a recording.
type choices struct {
	Name   string `json:"name"`
	Inputs []struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	} `json:"inputs"`
	Without []int `json:"without"` // the places of the steps to leave out
}

func init() {
	declare("record.state", recordingState)
	declare("record.start", func(ctx context.Context, c *call.Call, args oneTab) error {
		return c.Browser.StartRecording(ctx, args.TabID)
	})
	declare("record.stop", func(_ context.Context, c *call.Call, _ struct{}) error {
		if r := c.Browser.Recorder(); r != nil {
			r.Stop()
		}
		return nil
	})
	declare("record.discard", func(_ context.Context, c *call.Call, _ struct{}) error {
		if r := c.Browser.Recorder(); r != nil {
			c.Browser.DiscardRecording(r)
		}
		return nil
	})
	declare("record.draft", showDraft)
	declare("record.file", composing(func(_ context.Context, c *call.Call, made composed) error {
		c.SetValue(string(made.routine.File()))
		return nil
	}))
	declare("record.save", composing(func(ctx context.Context, c *call.Call, made composed) error {
		if err := addRoutine(ctx, c, made.Name, made.routine); err != nil {
			return err
		}
		c.Browser.DiscardRecording(made.recorder)
		return nil
	}))
	declare("record.hand", composing(handToAgent))
}

func recordingState(_ context.Context, c *call.Call, _ struct{}) error {
	state := Recording{MaxSteps: record.MaxSteps, MaxMinutes: int(record.MaxTime / time.Minute)}
	if r := c.Browser.Recorder(); r != nil {
		state.Running, state.Steps, state.Tabs = r.IsRunning(), r.Count(), r.Tabs()
		if recording := r.Recording(); recording != nil {
			state.Ending = string(recording.Ending)
		}
	}
	c.SetValue(state)
	return nil
}

// composed is the routine that the user's choices make of the recording.
type composed struct {
	choices
	recorder *record.Recorder
	routine  *routine.Routine
}

func endedRecorder(c *call.Call) (*record.Recorder, error) {
	if r := c.Browser.Recorder(); r != nil && r.Recording() != nil {
		return r, nil
	}
	return nil, wire.Errorf(wire.NotFound, "There is no finished recording.")
}

func composing(use func(context.Context, *call.Call, composed) error) call.Handler[choices] {
	return func(ctx context.Context, c *call.Call, args choices) (err error) {
		made, values := composed{choices: args}, routine.Values{}
		if made.recorder, err = endedRecorder(c); err != nil {
			return err
		}
		for _, input := range args.Inputs {
			if _, twice := values[input.Name]; twice {
				return wire.Errorf(wire.InvalidArgument, "Two inputs are named %s.", quote.String(input.Name, 60))
			}
			values[input.Name] = input.Value
		}
		if made.routine, err = routine.Compose(made.recorder.Recording().Kept(args.Without), values, 0, c.Named); err != nil {
			return err
		}
		return use(ctx, c, made)
	}
}

var gapWording = map[record.Gap]string{
	record.Missed:       "some input that could not be recorded",
	record.AtPoint:      "a click or drag at a point, on no control",
	record.ForeignDrop:  "a drag from or to another frame or program",
	record.BlockedFrame: "whatever was done in a frame of a blocked site",
	record.LostPopup:    "whatever was done in a popup that cannot be debugged",
	record.OtherFiles:   "a folder or file that was chosen",
	record.WholeText:    "an editor's formatting; fill replaces all of its text",
	record.Caret:        "where the caret was in a code editor",
	record.UnknownKey:   "a key that has no name",
	record.BrowserMenu:  "whatever was chosen in the browser's own menu",
}

// handToAgent puts the routine among the picks, in place of an earlier state of it.
func handToAgent(_ context.Context, c *call.Call, made composed) error {
	name, err := routineName(made.Name)
	if err != nil {
		return err
	}
	recording, gaps := made.recorder.Recording(), map[string]bool{}
	for _, s := range recording.Steps {
		if s.Gap != "" {
			gaps[gapWording[s.Gap]] = true
		}
	}
	c.Browser.Picks.Remove(func(p *pick.Pick) bool { return p.Routine != nil && p.Routine.Name == name })
	c.Browser.Picks.Add([]*pick.Pick{{
		Element: "routine " + quote.String(name, maxName), Addresses: recording.Addresses,
		Routine: &pick.Routine{Name: name, File: made.routine.File(), Gaps: slices.Sorted(maps.Keys(gaps))},
	}})
	c.Browser.Changed()
	return nil
}
