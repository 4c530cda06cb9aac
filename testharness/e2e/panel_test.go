package e2e

import (
	"testing"

	"pi-browser/core/tabs"
	"pi-browser/core/wire"
	"pi-browser/relay/chromium"
	"pi-browser/testharness/rig"
)

func TestLocalCalls(t *testing.T) {
	r := rig.WithExtension(t, chromium.Options{})
	rig.LocalValue[tabs.Settings](t, r.Browser, wire.Configure, args{"profile": "Work"})
	if got := r.AwaitBrowsers(t, 1)[0].Profile; got != "Work" {
		t.Errorf("the relay knows the profile as %q", got)
	}
	if reply := rig.Local(t, r.Browser, "tabs", nil); !reply.OK {
		t.Error(reply.Text)
	}
}
