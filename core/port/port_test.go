package port

import (
	"fmt"
	"testing"

	"pi-browser/core/wire"
)

func TestARefusalIsTheBrowsersAndNotOurFault(t *testing.T) {
	var p *Port
	p = New(func(f wire.Frame) { p.Deliver(wire.Frame{Kind: wire.KindResult, ID: f.ID, Error: "No current window"}) })
	err := fmt.Errorf("opening a tab: %w", p.Do(t.Context(), OpCreateTab, Params{}))
	if got := wire.Failure(err).Text; got != "CDP_ERROR: opening a tab: No current window" || !Refused(err) {
		t.Error(got)
	}
}
