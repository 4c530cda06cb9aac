package wire

// TraceEntry is one line of a call's trace: the start of a step, a request to the browser, or a note. Times are in microseconds.
type TraceEntry struct {
	At      int64  `json:"atUs"` // since the call began
	Step    string `json:"step"`
	Request string `json:"request,omitempty"`
	Took    int64  `json:"tookUs,omitzero"`
	Note    string `json:"note,omitempty"`
}
