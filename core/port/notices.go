package port

// NoticesDropped is the one notice that is no CDP event. A host sends it while a tab has more events of one kind
// than the core could take in. Its body is a Dropped.
const NoticesDropped = "notices.dropped"

// Dropped tells of the events that a host has left out since it last said so. A request is dropped whole, and a document's never.
type Dropped struct {
	Counts map[string]int `json:"counts"` // by method
	// Unanswered is how many of all the session's dropped requests still wait for their answer.
	Unanswered int `json:"unanswered"`
}
