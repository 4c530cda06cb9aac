package relay

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestTheExtensionStartsFromTheSampleOfItsStorage(t *testing.T) {
	t.Parallel()
	sample := rig.Read(t, rig.Root("core", "port", "testdata", "storage-1.json"))
	h := rig.NewHome(t)
	dir := h.Setup(t)
	pairing := pairingOf(t, h)
	rig.Check(t, os.Remove(filepath.Join(dir, "pairing.json"))) // as in a store build
	expect(t, h.Run(t, "call", "status"), 0, "No browser is connected")
	browser := rig.LaunchWith(t, chromium.Options{}, dir)
	panel := rig.OpenOwnPage(t, browser, "panel.html") // a worker that is asked while it starts never answers
	restartWith := func(change string) {
		t.Helper()
		testbrowser.Eval[any](t, panel, fmt.Sprintf(`(async () => {
			const sample = %s;
			Object.assign(sample.pairing.data, %s);
			%s;
			for (const [key, entry] of Object.entries(sample)) await chrome.storage.local.set({[key]: key === "pairing" ? entry : JSON.stringify(entry)});
		})()`, sample, string(wire.JSON(pairing)), change))
		rig.StopWorker(t, browser)
	}

	panel.Await(`chrome.storage.local.get().then((all) => "ledger" in all)`) // the core has started
	restartWith("")
	if found := h.AwaitBrowsers(t, 1)[0]; found.BrowserID != "chrome-sample23" || found.Profile != "Work" {
		t.Errorf("the browser is %+v", found)
	}
	expectFailure(t, h.Run(t, "open", "http://blocked.test/", "--json"), 1, wire.Denied, "The user blocks")

	restartWith("sample.guard.version = 2")
	testbrowser.Eventually(t, "the refusal", func() bool {
		var reply wire.Reply
		_ = wire.ParseJSON([]byte(h.Run(t, "call", "tabs", "--json", "--session", "later").Stdout), &reply)
		return reply.Error != nil && reply.Error.Code == wire.Unsupported
	})

	restartWith("sample.pairing.version = 2")
	panel.Says("Not paired")
	if kept := testbrowser.Eval[int](t, panel, `chrome.storage.local.get().then((all) => all.pairing.version)`); kept != 2 {
		t.Errorf("the pairing is now of version %d", kept)
	}
}
