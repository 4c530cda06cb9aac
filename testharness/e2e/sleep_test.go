package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// Chrome takes 30 s to stop a worker, so three browsers wait side by side. The linked one has been quiet for the longest.
func TestTheWorkerRunsOnlyWhileItIsNeeded(t *testing.T) {
	t.Parallel()
	linked := rig.WithExtension(t, chromium.Options{})
	link := linked.AwaitBrowsers(t, 1)[0].ConnectionID

	unpairedFolder := rig.NewHome(t).Setup(t)
	rig.Check(t, os.Remove(filepath.Join(unpairedFolder, "pairing.json"))) // as in a store build
	unpaired := rig.LaunchWith(t, chromium.Options{}, unpairedFolder)
	rig.Worker(t, unpaired)

	waiting := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	waiting.Browser = waiting.LaunchWithExtension(t, chromium.Options{})
	waiting.AwaitBrowsers(t, 1)
	waiting.Run(t, "daemon", "stop")

	for name, b := range map[string]testbrowser.Browser{"unpaired": unpaired, "waiting": waiting.Browser} {
		testbrowser.Eventually(t, "the "+name+" worker to stop", func() bool { return len(rig.Targets(t, b, "service_worker")) == 0 })
	}
	if pages := rig.Targets(t, unpaired, "background_page"); len(pages) > 0 {
		t.Errorf("an unpaired extension keeps %s open", pages[0].URL)
	}
	if now := linked.AwaitBrowsers(t, 1)[0].ConnectionID; now != link {
		t.Error("a quiet link was dropped")
	}
	// The command starts the relay, and must find the browser at its first try.
	opened := waiting.Run(t, "open", waiting.Site.Page(counter))
	rig.Has(t, opened.Stdout+opened.Stderr, `button "Go"`)
}
