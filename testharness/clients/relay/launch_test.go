package relay

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func profiles(h *rig.Home) []string {
	found, _ := filepath.Glob(h.Path("launched", "*", "Default"))
	return found
}

func awaitNoLaunchedBrowser(t *testing.T, h *rig.Home) {
	t.Helper()
	testbrowser.Eventually(t, "hosts and browsers to exit", func() bool { return len(processes(h, " host "))+len(processes(h, "--user-data-dir")) == 0 })
}

// launchingHome ends the sessions after the test, whatever became of it.
func launchingHome(t *testing.T, sessions ...string) *rig.Home {
	h := rig.NewHome(t)
	t.Cleanup(func() {
		for _, session := range sessions {
			h.Run(t, "close", "--session", session)
		}
	})
	return h
}

func TestEachSessionLaunchesItsOwnBrowser(t *testing.T) {
	t.Parallel()
	h, s := launchingHome(t, "default", "other"), site.New(t)
	cookies := make(chan string, 10)
	s.HandleFunc("/visit", func(w http.ResponseWriter, r *http.Request) {
		cookies <- r.Header.Get("Cookie")
		w.Header().Set("Set-Cookie", "seen=yes")
		site.WritePage(w, "<h1>Orders</h1><button>Pay</button>")
	})
	visit := func(wantCookie string, flags ...string) {
		t.Helper()
		expect(t, h.Run(t, append(flags, "open", s.URL("/visit"))...), 0, `heading "Orders"`, `button "Pay" [e`)
		if got := testbrowser.Receive(t, cookies); got != wantCookie {
			t.Fatalf("with %v, the site got the cookie %q", flags, got)
		}
	}
	visit("", "--launch")
	visit("seen=yes")
	visit("", "--launch", "--session", "other")
	expect(t, h.Run(t, "call", "tabs", "--session", "third"), 1, "NO_BROWSER")

	// Two names that become one when made valid Unicode: the answer is unreadable, and the browser must outlive it.
	h.Run(t, "call", "cdp", `{"method":"Runtime.evaluate","params":{"returnByValue":true,"expression":"({'\\ud800':1,'\\ud801':2})"}}`)
	expect(t, h.Run(t, "daemon", "restart"), 0)
	visit("seen=yes", "--launch")

	expect(t, h.Run(t, "close"), 0)
	if left := profiles(h); len(left) != 1 {
		t.Fatalf("profiles: %v", left)
	}
	visit("seen=yes", "--session", "other")
	expect(t, h.Run(t, "close", "--session", "other"), 0)
	awaitNoLaunchedBrowser(t, h)
	if left := profiles(h); len(left) != 0 {
		t.Fatalf("profiles: %v", left)
	}
}

func TestCloseRemovesTheProfileOfAKilledHost(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default")
	expect(t, rig.Finish(t, withEnv(h.Command(t, "--launch", "call", "tabs"), "PI_BROWSER_EXECUTABLE=./browser")), 0)
	hosts := processes(h, " host ")
	if len(hosts) != 1 || len(profiles(h)) != 1 || len(processes(h, "--user-data-dir")) == 0 {
		t.Fatalf("hosts %v, profiles %v", hosts, profiles(h))
	}
	for pid := range hosts {
		kill(t, pid)
	}
	awaitNoLaunchedBrowser(t, h)
	expect(t, h.Run(t, "close"), 0)
	if left := profiles(h); len(left) != 0 {
		t.Fatalf("profiles: %v", left)
	}
}

func TestALaunchedBrowserStaysPutAndAsksNothingAboutPasswords(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default")
	expect(t, h.Run(t, "--launch", "call", "tabs"), 0)
	// No agent may open the page that shows how the browser takes its preferences, so a browser of the test's gets a copy.
	copied := testbrowser.TempDir(t)
	rig.Check(t, os.Mkdir(filepath.Join(copied, "Default"), 0o700),
		os.WriteFile(filepath.Join(copied, "Default", "Preferences"), []byte(rig.Read(t, profiles(h)[0], "Preferences")), 0o600))
	shown := testbrowser.Launch(t, chromium.Options{Profile: copied}).Open(t, "chrome://prefs-internals")
	if got := testbrowser.Eval[string](t, shown, `{ const all = JSON.parse(document.body.innerText);
		[all.credentials_enable_service.value, all.profile.password_manager_leak_detection.value].join() }`); got != "false,false" {
		t.Errorf("saving passwords and looking for leaked ones are %s", got)
	}
	for _, flag := range []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} {
		if len(processes(h, flag)) == 0 {
			t.Errorf("the browser was not given %s", flag)
		}
	}
}

func TestNothingOutlivesItsHome(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default")
	expect(t, h.Run(t, "--launch", "call", "tabs"), 0)
	moved := &rig.Home{Home: h.Home + "-moved"}
	rig.Check(t, os.Rename(string(h.Home), string(moved.Home)))
	testbrowser.Eventually(t, "the relay, the host and the browser to exit", func() bool { return len(processes(moved, "")) == 0 })
}

func TestBrowserThatCannotLaunchIsExplained(t *testing.T) {
	t.Parallel()
	h, broken := rig.NewHome(t), filepath.Join(t.TempDir(), "broken")
	launch := func(executable string) rig.Result {
		return rig.Finish(t, withEnv(withEnv(h.Command(t, "--launch", "open", "about:blank"), "PATH="), "PI_BROWSER_EXECUTABLE="+executable))
	}
	expect(t, launch(""), 1, "found no Chrome")
	expect(t, launch(broken), 1, "PI_BROWSER_EXECUTABLE does not name a program")
	rig.Check(t, os.Symlink(rig.Root("testharness", "clients", "relay", "testdata", "broken-browser"), broken))
	expect(t, launch(broken), 1, "did not start", "libnss3.so")
}

func TestTheSelfTestLeavesTheSessionsLaunchedBrowserAlone(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default")
	expect(t, h.Run(t, "--launch", "open", site.New(t).Page("<h1>Draft</h1>")), 0)
	expect(t, h.Run(t, "doctor", "--self-test"), 0, "ok   download", "ok   tidy")
	expect(t, h.Run(t, "snapshot"), 0, "Draft")
	if left := profiles(h); len(left) != 1 {
		t.Fatalf("profiles: %v", left)
	}
}
