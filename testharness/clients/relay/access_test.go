package relay

import (
	"fmt"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestLimitedSiteAccessKeepsAgentsOutAndSaysSo(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	id, details := rig.Chrome[string](t, r.Browser, "chrome.runtime.id"), r.Browser.Open(t, "chrome://extensions/")
	setAccess := func(access string) {
		testbrowser.Eval[bool](t, details, fmt.Sprintf(`chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, hostAccess: %q}).then(() => true)`, id, access))
	}
	a, panel := r.Agent(t), rig.OpenOwnPage(t, r.Browser, "panel.html")
	a.Open("kept")
	setAccess("ON_CLICK")
	panel.Says("Site access is limited", "On all sites")
	r.AwaitBrowsers(t, 0)
	a.Fails(wire.NoBrowser, "snapshot", nil, "site access", "On all sites")
	setAccess("ON_ALL_SITES")
	panel.Says("Connected")
	r.AwaitBrowsers(t, 1)
	a.Do("snapshot", nil, "kept")
}
