package pi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestPiLaunchesAndAttaches(t *testing.T) {
	t.Parallel()
	home, s := rig.NewHome(t), site.New(t)
	in, accounts := install(t, home), s.ServeAccounts()
	users, port := testbrowser.LaunchWithPort(t)
	users.Open(t, s.URL("/login?user=owner"))
	sees := func(p *running, want site.Visit) {
		t.Helper()
		p.prompt()
		p.open(s.URL("/account"))
		if err := accounts.Check(want); err != nil {
			t.Fatal(err)
		}
		p.finish()
	}
	own := host.Launched(home.Home, "one")
	t.Cleanup(func() { home.Run(t, "close", "--session", "one") })

	p := in.start(t, "--session-id", "one", "--browser-launch", "--browser-session-name", "work")
	p.prompt()
	if own.Running() {
		t.Fatal("a browser was launched before any tool needed it")
	}
	p.open(s.URL("/login?user=ada"))
	p.finish()
	sees(p, site.SignedIn("ada")) // in a new tab, since the turn's end closed the first

	p.chrome("attach "+port, "Attached")
	testbrowser.Eventually(t, "the launched browser to go", func() bool { return !own.Running() })
	sees(p, site.Visit{Cookies: site.SignedIn("owner").Cookies, Local: "local-owner"})
	p.chrome("doctor", "opens, reads and closes a tab")
	p.chrome("attach ws://127.0.0.1:"+port+"/devtools/browser/old?token=s3cr3t", "HTTP 404")
	p.chrome("mine", "No browser is connected")
	p.chrome("launch", "Launched")
	sees(p, site.SignedIn("ada"))
	p.Quit()
	testbrowser.Eventually(t, "the launched browser to go", func() bool { return !own.Running() })

	p = in.start(t, "--browser-cdp", port)
	p.prompt()
	p.do("browser_tabs", nil, "/login?user=owner")
	if tabs := rig.Targets(t, users, "page"); len(tabs) != 2 {
		t.Fatalf("the attached browser has %d tabs", len(tabs))
	}
	users.Close()
	p.asked.CallTool("browser_tabs", nil)
	p.outcome() // it may be sent before the relay has heard
	p.fails(wire.NoBrowser, "browser_tabs", nil)
	p.finish()
	p.Quit()

	files, _ := filepath.Glob(filepath.Join(in.dir, "sessions", "*", "*.jsonl"))
	for _, file := range files {
		if content, err := os.ReadFile(file); err != nil || strings.Contains(string(content), "s3cr3t") {
			t.Fatalf("%s holds the token (%v)", file, err)
		}
	}
	if len(files) != 2 {
		t.Fatalf("Pi's session files are %q", files)
	}
}
