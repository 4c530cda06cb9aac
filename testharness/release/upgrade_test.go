package release

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/app/daemon"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// earlier is the built program under a lower version and another build's name, here and in the extension that it
// carries. Texts of the same length are swapped in, since compiling another version would take most of a minute.
func earlier(t *testing.T) (program []byte, version string) {
	zeroed := func(text string) string { return regexp.MustCompile(`\d`).ReplaceAllString(text, "0") }
	build := strings.TrimSpace(rig.Read(t, rig.Dist(t, "extension", "build.txt")))
	swap := strings.NewReplacer(wire.Version, zeroed(wire.Version), build, zeroed(build))
	return []byte(swap.Replace(rig.Read(t, rig.Dist(t, "pi-browser")))), zeroed(wire.Version)
}

func wantExtension(t *testing.T, browser testbrowser.Browser, version string) {
	t.Helper()
	if loaded := rig.Chrome[string](t, browser, `chrome.runtime.getManifest().version`); loaded != version {
		t.Fatalf("the browser runs version %s, and should run %s", loaded, version)
	}
}

func TestUpgrade(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	old, oldVersion := earlier(t)
	program := u.place(old)
	u.run(program, "setup")
	listed := strings.Replace(rig.Read(t, u.ExtensionDir(), "installed.json"), `"files":[`, `"files":["pages/dropped.js",`, 1)
	u.put(map[string]string{"extension/installed.json": listed, "extension/pages/dropped.js": "", "extension/pages/mine.js": "mine"})
	browser := rig.LaunchWith(t, chromium.Options{}, u.ExtensionDir())
	status := func() string { return u.run(program, "call", "status", "--json") }
	testbrowser.Eventually(t, "the browser", func() bool { return strings.Contains(status(), `"ready":true`) })
	wantExtension(t, browser, oldVersion)
	pairing, err := u.Pairing()
	rig.Check(t, err)
	relay, err := daemon.Dial(t.Context(), u.Home.Home)
	rig.Check(t, err)
	defer relay.Close()
	if reply := relay.Call(t.Context(), wire.Envelope{Session: "s", Client: wire.ClientCLI}, wire.Configure, wire.RawJSON(`{"profile":"Work"}`)); !reply.OK {
		t.Fatal(reply.Text)
	}
	u.run(program, "open", s.url)
	id, oldRelay := regexp.MustCompile(`"browserId":"[^"]+"`).FindString(status()), u.RelayPID(t)

	// The next command carries on in the tab that the earlier version opened.
	u.place([]byte(rig.Read(t, rig.Dist(t, "pi-browser"))))
	u.order(program, s)
	wantExtension(t, browser, wire.Version)
	u.wantRelayFrom(program)
	rig.Has(t, status(), id, `"profile":"Work"`)
	u.run(program, "doctor")
	if now, err := u.Pairing(); err != nil || now != pairing || u.RelayPID(t) == oldRelay {
		t.Errorf("the pairing should stay, and the relay change (%v)", err)
	}
	if _, kept := tree(t, u.ExtensionDir())["pages/dropped.js"]; kept {
		t.Error("a file of the earlier version is left")
	}
	rig.Has(t, rig.Read(t, u.ExtensionDir(), "pages", "mine.js"), "mine")

	// An earlier program that is still about takes nothing back, unless it is told to.
	u.place(old)
	rig.Has(t, u.run(program, "daemon", "restart"), oldVersion)
	rig.Has(t, rig.Read(t, u.ExtensionDir(), "manifest.json"), wire.Version)
	u.run(program, "setup")
	testbrowser.Eventually(t, "the earlier extension", func() bool { return strings.Contains(status(), fmt.Sprintf(`"extensionVersion":%q`, oldVersion)) })
}
