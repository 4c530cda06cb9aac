package relay

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestStoreBuildPairsByCode(t *testing.T) {
	t.Parallel()
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	r.Browser = rig.LaunchWith(t, chromium.Options{}, rig.Dist(t, "extension"))
	panel := rig.OpenOwnPage(t, r.Browser, "panel.html")
	panel.Says("Not paired", "/chrome pair", "pi-browser pair")
	expect(t, r.Run(t, "open", "about:blank"), 1, "not paired", "/chrome pair")
	if badge := rig.Chrome[string](t, r.Browser, `chrome.action.getBadgeText({})`); badge != "!" {
		t.Errorf("the badge is %q", badge)
	}
	paste := func(text string) {
		t.Helper()
		panel.Fill("Pairing code", text)
		panel.Press("Enter")
	}

	printed := r.Run(t, "pair")
	code, secret := strings.TrimSpace(printed.Stdout), pairingOf(t, r.Home).Secret
	paste(code[:len(code)-6])
	panel.Says("not a whole code")
	paste(strings.Replace(code, secret, strings.ToLower(secret), 1))
	panel.Says("does not know this code")
	r.Run(t, "daemon", "stop")
	paste(code)
	panel.Says("Nothing answers on port")
	if stored := rig.Chrome[bool](t, r.Browser, `"pairing" in await chrome.storage.local.get()`); stored {
		t.Error("a code that did not work was kept")
	}

	r.Run(t, "pair")
	paste(printed.Stderr + code[:30] + "\r\n  " + code[30:] + "\r\nme@home:~$ ") // as copied from a narrow terminal
	panel.Says("Connected")
	first := r.AwaitBrowsers(t, 1)[0]
	expect(t, r.Run(t, "doctor"), 0)
	if log, err := os.ReadFile(r.Path("relay.log")); err != nil || strings.Contains(string(log)+printed.Stderr, secret) {
		t.Errorf("the secret is in the log or on stderr (%v)", err)
	}

	rig.StopWorker(t, r.Browser)
	r.AwaitReconnection(t, first.ConnectionID)
	a := r.Agent(t)
	a.Open("<title>Orders</title>")
	panel.Says("Connected", "Orders")

	moved := fmt.Sprint("PI_BROWSER_PORT=", rig.UnusedPort(t))
	expect(t, rig.Finish(t, withEnv(r.Command(t, "setup"), moved)), 0, "paired by a code needs a new one")
	a.Reconnect()
	a.Fails(wire.NoBrowser, "snapshot", nil, "paired with another port", "/chrome pair")
	panel.Click("Enter a new code")
	paste(r.Run(t, "pair").Stdout)
	panel.Says("Connected")
	r.AwaitBrowsers(t, 1)
	a.Do("snapshot", nil, "Orders")
}

func TestUnpairingOutlastsTheFolder(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	a := r.Agent(t)
	tab := a.Open("kept").Tab.TabID
	options := rig.OpenOwnPage(t, r.Browser, "options.html")
	options.Click("Unpair")
	options.Press("Escape")
	a.Do("snapshot", nil)
	options.Click("Unpair")
	options.Says("Unpair this browser?")
	options.Click("Unpair")
	options.Says("Not paired")
	r.AwaitBrowsers(t, 0)
	a.Fails(wire.NoBrowser, "snapshot", nil, "not paired", "/chrome pair")

	rig.StopWorker(t, r.Browser)
	options.Await(`(chrome.runtime.getContexts({contextTypes: ["BACKGROUND"]}).then((found) => { window.workers = found.length }), window.workers == 1)`)
	options = rig.OpenOwnPage(t, r.Browser, "options.html") // it shows only what the new worker says
	options.Says("Not paired")
	a.Fails(wire.NoBrowser, "snapshot", nil)

	options.Fill("Pairing code", r.Run(t, "pair").Stdout)
	options.Click("Pair")
	options.Says("Connected")
	r.AwaitBrowsers(t, 1) // the link is up a moment before the core has said who it is
	a.Do("snapshot", rig.Args{"tabId": tab}, "kept")
	if stored := rig.Chrome[bool](t, r.Browser, `"pairing" in await chrome.storage.local.get()`); stored {
		t.Error("the folder's own code should leave the folder in charge, so that setup can still move the port")
	}
}
