package relay

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestExtensionStaysPaired(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	browser, pairing := r.AwaitBrowsers(t, 1)[0], pairingOf(t, r.Home)
	a := r.Agent(t)
	a.Open("<h1>Orders</h1>")
	carriesOn := func() {
		t.Helper()
		a.Reconnect()
		now := r.AwaitBrowsers(t, 1)[0]
		if now.BrowserID != browser.BrowserID || now.ConnectionGeneration <= browser.ConnectionGeneration {
			t.Fatalf("%+v came back as %+v", browser, now)
		}
		browser = now
		a.Do("evaluate", rig.Args{"expression": fmt.Sprint("window.generation = ", now.ConnectionGeneration)})
		a.Sees("generation", fmt.Sprint(now.ConnectionGeneration))
	}

	expression, begun := endless(r.Site, "/begun")
	inFlight := a.Start(t.Context(), "evaluate", rig.Args{"expression": expression, "timeoutMs": 600_000})
	testbrowser.Receive(t, begun)
	r.KillRelay(t)
	expectCode(t, testbrowser.Receive(t, inFlight), wire.OutcomeUnknown, "relay")
	carriesOn()
	a.Sees("runs", "1")

	pairing.Port = rig.UnusedPort(t)
	expect(t, rig.Finish(t, withEnv(r.Command(t, "setup"), fmt.Sprint("PI_BROWSER_PORT=", pairing.Port))), 0)
	expect(t, r.Run(t, "setup"), 0)
	if pairingOf(t, r.Home) != pairing || startRelay(t, r.Home).Port != pairing.Port {
		t.Fatal("setup should remember the new port and keep the secret")
	}
	carriesOn()
}

func TestSecretIsOnlyInPrivateFiles(t *testing.T) {
	t.Parallel()
	h := rig.NewHome(t)
	var shown []string
	for _, command := range []string{"daemon start", "call status", "call tabs", "setup", "doctor", "daemon status", "serve"} {
		shown = append(shown, fmt.Sprint(h.Run(t, strings.Fields(command)...), h.Run(t, strings.Fields(command+" --json")...)))
	}
	secret := pairingOf(t, h).Secret
	for _, text := range slices.AppendSeq(shown, maps.Values(processes(h, ""))) {
		if strings.Contains(text, secret) {
			t.Errorf("the secret is in %s", text)
		}
	}
	var holders []string
	rig.Check(t, filepath.Walk(string(h.Home), func(path string, info fs.FileInfo, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			holders = append(holders, fmt.Sprint(path, " ", info.Mode()))
		}
		return err
	}))
	if want := []string{h.Path("extension", home.PairingFile) + " -rw-------", h.Path(home.PairingFile) + " -rw-------"}; !slices.Equal(holders, want) {
		t.Errorf("the secret is in %v", holders)
	}
}
