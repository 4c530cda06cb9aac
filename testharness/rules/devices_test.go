package rules

import (
	"os/exec"
	"testing"

	"pi-browser/testharness/rig"
)

func TestTheDevicesAreThoseOfThePinnedPlaywright(t *testing.T) {
	const script, table = "testharness/cmd/devices/main.ts", "core/page/conditions/devices.tsv"
	if made := rig.Finish(t, exec.Command("node", rig.Root(script))); made.Stdout != read(t, table) {
		t.Errorf("run: node %s > %s\n%s", script, table, made.Stderr)
	}
}
