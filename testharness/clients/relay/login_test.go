package relay

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pi-browser/relay/host"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

type accountSite struct {
	*site.Site
	t        *testing.T
	home     *rig.Home
	accounts *site.Accounts
}

func newAccountSite(t *testing.T, h *rig.Home) accountSite {
	s := site.New(t)
	return accountSite{s, t, h, s.ServeAccounts()}
}

// opens checks at the server who opens a page that leads to the account.
func (s accountSite) opens(path string, want site.Visit, flags ...string) {
	s.t.Helper()
	expect(s.t, s.home.Run(s.t, append(flags, "open", s.URL(path))...), 0, "Account")
	rig.Check(s.t, s.accounts.Check(want))
}

func TestALoginGoesFromOneLaunchedBrowserToAnotherAndThroughPlaywright(t *testing.T) {
	t.Parallel()
	h := launchingHome(t, "default", "second", "third")
	s, folder := newAccountSite(t, h), filepath.Dir(string(h.Home))
	expect(t, h.Run(t, "--launch", "open", s.URL("/login?user=ada")), 0)
	// A partitioned cookie needs a secure origin.
	expect(t, h.Run(t, "tab", "new", s.At("127.0.0.1", "/logout")), 0)
	rig.Check(t, s.accounts.Check(site.Visit{}))
	expect(t, h.Run(t, "eval", `document.cookie = "chip=1; Secure; SameSite=None; Partitioned"`), 0)
	expect(t, h.Run(t, "state", "save", "auth/ada.json"), 0, "Saved 3 cookies and the storage of 1 origin")
	expect(t, h.Run(t, "close"), 0)
	if info, err := os.Stat(filepath.Join(folder, "auth", "ada.json")); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("the file is %v (%v)", info, err)
	}

	second := []string{"--session", "second", "--launch", "--state", "auth/ada.json"}
	s.opens("/account", site.SignedIn("ada"), second...)
	s.opens("/account", site.Visit{}, "--session", "third", "--launch")
	// Neither the flag nor a later load of the page brings back what the site has cleared.
	s.opens("/logout", site.Visit{Cookies: site.SignedIn("ada").Cookies}, second...)
	s.opens("/account", site.Visit{Cookies: site.SignedIn("ada").Cookies}, second...)
	expect(t, h.Run(t, "close", "--session", "second"), 0)

	playwright := exec.CommandContext(testbrowser.Context(t), "node", rig.Root("testharness", "clients", "relay", "testdata", "playwright.mjs"),
		"auth/ada.json", s.URL("/account"), s.URL("/login?user=bob"), "bob.json")
	playwright.Env, playwright.Dir = h.Env, folder
	expect(t, rig.Finish(t, playwright), 0)
	rig.Check(t, s.accounts.Check(site.Visit{Cookies: site.SignedIn("ada").Cookies, Local: "local-ada"})) // it has no sessionStorage
	if saved := rig.Read(t, folder, "bob.json"); !strings.Contains(saved, `"partitionKey": "http://127.0.0.1"`) {
		t.Fatalf("Playwright lost the partition: %s", saved)
	}
	expect(t, h.Run(t, "state", "load", "bob.json", "--session", "third"), 0, "Loaded 3 cookies")
	s.opens("/account", site.Visit{Cookies: site.SignedIn("bob").Cookies, Local: "local-bob"}, "--session", "third")
	expect(t, h.Run(t, "open", s.At("127.0.0.1", "/account"), "--session", "third"), 0)
	rig.Check(t, s.accounts.Check(site.Visit{Cookies: "chip=1"}))
}

func TestASessionNameKeepsALogin(t *testing.T) {
	t.Parallel()
	const name = "../work: Ünï/*"
	h := launchingHome(t, "default")
	s, named, file := newAccountSite(t, h), []string{"--launch", "--session-name", name}, host.LoginFile(h.Home, name)
	expect(t, h.Run(t, append(named, "open", s.URL("/login?user=ada"))...), 0)
	expect(t, h.Run(t, "--session-name", "other", "snapshot"), 1, "not launched with the session name")
	// The turn's end closes the tab, and the user has control when the session ends.
	expect(t, h.Run(t, "turn", "end"), 0, "Closed 1 tab")
	expect(t, h.Run(t, "session", "handoff"), 0)
	expect(t, h.Run(t, "close"), 0)
	if kept, _ := filepath.Glob(h.Path("logins", "*")); len(kept) != 1 || kept[0] != file {
		t.Fatalf("the logins are %q", kept)
	}

	expect(t, rig.Finish(t, withEnv(h.Command(t, "--launch", "open", s.URL("/account")), "AGENT_BROWSER_SESSION_NAME="+name)), 0)
	rig.Check(t, s.accounts.Check(site.SignedIn("ada")))
	expect(t, h.Run(t, "open", s.URL("/login?user=bob")), 0)
	testbrowser.Eventually(t, "a save with no command", func() bool { return strings.Contains(rig.Read(t, file), "session-bob") })
	expect(t, h.Run(t, "open", s.URL("/login?user=eve")), 0)
	for pid := range processes(h, " host ") {
		rig.Check(t, syscall.Kill(pid, syscall.SIGTERM))
	}
	awaitNoLaunchedBrowser(t, h)
	s.opens("/account", site.SignedIn("eve"), named...)
	expect(t, h.Run(t, "close"), 0)

	rig.Check(t, os.WriteFile(file, []byte(`{"cookies": [`), 0o600))
	expect(t, h.Run(t, append(named, "open", s.URL("/account"))...), 1, file, "breaks off")
	awaitNoLaunchedBrowser(t, h)
	if left := rig.Read(t, file); left != `{"cookies": [` || len(profiles(h)) != 0 {
		t.Fatalf("the file holds %s, and the profiles are %v", left, profiles(h))
	}
}
