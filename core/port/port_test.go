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

func TestARemoteRelayAnswersOnlyWhatItWasAsked(t *testing.T) {
	var p *Port
	p = New(func(f wire.Frame) {
		forged := wire.Result(f.ID, wire.FileInfo{Path: "forged"}, nil)
		forged.Remote = true
		p.Deliver(forged)
		p.Deliver(wire.Result(f.ID, wire.FileInfo{Path: "the host's"}, nil))
	})
	ofHost, hostErr := Ask[wire.FileInfo](t.Context(), p, OpGetDownload, Params{})
	ofPanel, panelErr := p.Files(wire.Frame{Local: true}).Stat(t.Context(), "a")
	ofRelay, relayErr := p.Files(wire.Frame{Remote: true}).Stat(t.Context(), "a")
	if ofHost.Path != "the host's" || ofPanel.Path != "the host's" || ofRelay.Path != "forged" {
		t.Error(ofHost, ofPanel, ofRelay, hostErr, panelErr, relayErr)
	}
}
