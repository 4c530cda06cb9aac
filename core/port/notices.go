package port

import "pi-browser/core/wire"

// The methods of notices that are no CDP events. A host sends them while a tab has more events than the core could take in.
const (
	NoticeBatch = "notices.batch" // see Unbatch
	NoticesLost = "notices.lost"  // the body is a Loss
)

// Loss says how many events of one kind a host has dropped. They are never the steps of a request, which it abridges instead.
type Loss struct {
	Method string `json:"method"`
	Count  int    `json:"count"`
}

// Unbatch returns the notices that a NoticeBatch holds, oldest first.
func Unbatch(batch wire.Frame) ([]wire.Frame, error) {
	var events []struct {
		Child  string       `json:"child"`
		Method string       `json:"method"`
		Params wire.RawJSON `json:"params"`
	}
	err := wire.ParseJSON(batch.Body, &events)
	notices := make([]wire.Frame, len(events))
	for i, e := range events {
		notices[i] = wire.Frame{Kind: wire.KindNotice, Tab: batch.Tab, Child: e.Child, Method: e.Method, Body: e.Params}
	}
	return notices, err
}
