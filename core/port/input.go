package port

import "time"

// CanWatchInput is the capability of a host that tells of input to a tab, with or without the debugger.
const CanWatchInput = "input"

// The operations behind that.
const (
	// OpWatchInput starts TabInput for the documents that a tab, or its frame FrameID, shows now. It returns their latest Input.
	OpWatchInput   = "input.watch"
	OpUnwatchInput = "input.unwatch"
)

// The events, whose body is an EventDetail.
const (
	TabInput     = "tab.input"
	TabNavigated = "tab.navigated" // in the frame FrameID, which is 0 for the top one
)

// Input is a press, a key or an edit that a page took for a person's. It may be the agent's.
type Input struct {
	Kind string `json:"kind"` // a journal.InputKind, or RecentInput
	At   int64  `json:"at"`   // in Unix milliseconds
}

// RecentInput is the kind of an Input that came at some time within ActivationSpan before At.
const RecentInput = "recent"

// ActivationSpan is how long the browser lets a page act on a press or a key, as by opening a tab.
const ActivationSpan = 5 * time.Second
