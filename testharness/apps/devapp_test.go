//go:build apps

package apps

import (
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// openDevApp starts the shop and a browser with the extension, and waits until a session's tab lists the orders.
func openDevApp(t *testing.T) (address string, r *rig.Rig, a *rig.Agent) {
	t.Helper()
	address, r = StartDevApp(t), rig.WithExtension(t, chromium.Options{})
	return address, r, openPage(t, r, Page{URL: address, Ready: exists(".order")})
}

func TestTheDevAppFailsToSave(t *testing.T) {
	_, r, a := openDevApp(t)
	a.Do("click", rig.Args{"target": "#save"})
	awaitTrue(t, r, a, `document.querySelector("#status").value == "Not saved"`)
	a.Sees(`fetch("/api/received").then((r) => r.json())`, `["GET /api/orders","POST /api/save"]`)
}
