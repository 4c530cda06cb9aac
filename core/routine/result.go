package routine

import "pi-browser/core/wire"

// Result is the data of the reply to a run that began, whether it ended right or stopped. Steps count from 1.
type Result struct {
	Steps int `json:"steps"`
	// StoppedAt is the step that failed, or 0. All before it were done.
	StoppedAt int `json:"stoppedAt,omitzero"`
	// InDoubt says that this step may have taken effect all the same.
	InDoubt bool `json:"inDoubt,omitzero"`
	// Acted says that the run has sent input or run a script, so that to repeat it may do something twice.
	Acted bool `json:"acted"`
	// Tabs lists the ids of those that the run has opened.
	Tabs  []int  `json:"tabs"`
	Reads []Read `json:"reads,omitempty"`
}

// Read is what a step that reads has found.
type Read struct {
	Step int          `json:"step"`
	Text string       `json:"text"`
	Data wire.RawJSON `json:"data,omitzero"`
}
