package release

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pi-browser/relay/home"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// hasProcesses reports whether anything runs in the home, as all that the program starts does.
func (u *user) hasProcesses() bool {
	links, _ := filepath.Glob("/proc/*/cwd") // the pattern is valid
	return slices.ContainsFunc(links, func(link string) bool {
		dir, _ := os.Readlink(link)
		return strings.HasPrefix(dir, string(u.Home.Home))
	})
}

func TestUninstall(t *testing.T) {
	t.Parallel()
	u, s, program := newUser(t), newShop(t), rig.Dist(t, "pi-browser")
	browser := u.LaunchWithExtension(t, chromium.Options{})
	u.AwaitBrowsers(t, 1)
	u.run(program, "open", s.url)
	u.run(program, "tab", "list")
	u.run(program, "screenshot")
	u.run(program, "open", s.url, "--launch", "--session=own", "--session-name=work")
	relay := u.RelayPID(t)

	rig.Has(t, u.run(program, "uninstall"), "--force", u.Path("output"), u.Path(home.PairingFile))
	if u.RelayPID(t) != relay || !u.hasProcesses() || len(rig.Tabs(t, browser)) != 2 {
		t.Fatal("without --force, it should only list")
	}
	rig.Has(t, u.run(program, "uninstall", "--force"), "chrome://extensions", program)
	if tabs := rig.Tabs(t, browser); len(tabs) != 1 {
		t.Errorf("agents' tabs should have closed: %+v", tabs)
	}
	testbrowser.Eventually(t, "the exit of the relay, the launched browser and its host", func() bool { return !u.hasProcesses() })
	if left, err := os.ReadDir(string(u.Home.Home)); err == nil {
		t.Errorf("the home is left, with %v", left)
	}
	u.wantNoFileOfOurs()
}

func (u *user) wantNoFileOfOurs() {
	u.t.Helper()
	for name := range tree(u.t, u.dir) {
		if strings.Contains(name, "pi-browser/") {
			u.t.Errorf("%s is left", name)
		}
	}
}

func TestUninstallOfADamagedHomeSparesOtherFiles(t *testing.T) {
	t.Parallel()
	u, program := newUser(t), rig.Dist(t, "pi-browser")
	u.run(program, "setup")
	rig.Check(t, os.WriteFile(u.Path(home.PairingFile), []byte("{"), 0o600), os.WriteFile(u.Path("yarn.lock"), []byte("mine"), 0o600))
	u.run(program, "uninstall", "--force")
	if left := tree(t, string(u.Home.Home)); len(left) != 1 || left["yarn.lock"] != "mine" {
		t.Errorf("left: %v", left)
	}
}
