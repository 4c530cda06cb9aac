package pi

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestThePolicyCoversTheLoginThatAFlagLoads(t *testing.T) {
	t.Parallel()
	home, s := rig.NewHome(t), site.New(t)
	in, accounts := install(t, home), s.ServeAccounts()
	t.Cleanup(func() { home.Run(t, "close", "--session", "one") })
	in.write(t, "login.json", `{"cookies": [{"name": "sid", "value": "ada", "domain": "app.test", "path": "/"}]}`)
	in.write(t, "policy.json", `{"confirm": ["state"]}`)

	p := in.start(t, "--session-id", "one", "--browser-state", "login.json", "--action-policy", "policy.json")
	p.prompt()
	p.fails(wire.ConfirmationRequired, "browser_new_tab", rig.Args{"url": s.URL("/account")})
	p.do(tools.Confirm, rig.Args{"id": regexp.MustCompile(`c-\w+`).FindString(p.asked.Result())}, "Loaded 1 cookie")
	p.open(s.URL("/account"))
	if err := accounts.Check(site.Visit{Cookies: "sid=ada"}); err != nil {
		t.Fatal(err)
	}
	p.finish()
	p.Quit()
}

func TestFlagsForTwoBrowsersChooseNeither(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	p := install(t, home).start(t, "--browser-cdp", "not an address", "--browser-state", "login.json")
	p.prompt()
	p.fails(wire.InvalidArgument, "browser_tabs", nil, "--browser-cdp goes with no other")
	p.finish()
	p.Quit()
	if _, err := os.Stat(home.Path("launched")); err == nil {
		t.Fatal("a browser was launched")
	}
}

func TestASavedSessionKeepsOutOfTheUsersBrowser(t *testing.T) {
	t.Parallel()
	sample, err := os.ReadFile("testdata/session-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	in := install(t, rig.NewHome(t))
	for version, want := range map[string]string{"1": "The attached browser is not connected", "2": "/chrome connect"} {
		in.write(t, "saved", strings.Replace(string(sample), `"data":{"version":1`, `"data":{"version":`+version, 1))
		p := in.start(t, "--session", "./saved")
		p.prompt()
		p.fails(wire.NoBrowser, "browser_tabs", nil, want)
		p.finish()
		p.Quit()
	}
}

func TestTheTraceGoesToTheUserAlone(t *testing.T) {
	t.Parallel()
	home, s := rig.NewHome(t), site.New(t)
	p := install(t, home).start(t, "--browser-launch")
	for _, state := range []string{"on", "off"} {
		p.chrome("trace "+state, "Tracing is "+state)
		p.prompt()
		p.asked.CallTool("browser_new_tab", rig.Args{"url": s.URL("/?token=hunter2hunter2")})
		details := string(wire.JSON(p.AwaitType("tool_execution_end").Result.(map[string]any)["details"]))
		p.asked = p.model.Asked()
		if strings.Contains(details, "Page.navigate") != (state == "on") || strings.Contains(details, "hunter2") {
			t.Errorf("with tracing %s, the details are %s", state, details)
		}
		if strings.Contains(p.asked.Result(), "Page.navigate") {
			t.Errorf("the model got the trace: %s", p.asked.Result())
		}
		p.finish()
	}
	p.Quit()
}
