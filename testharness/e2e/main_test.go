package e2e

import (
	"testing"

	"pi-browser/testharness/rig"
)

func TestMain(m *testing.M) {
	defer rig.CloseSharedBrowsers()
	m.Run()
}
