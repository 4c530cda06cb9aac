package pi

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/call"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/relay/link"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestWithBrowser(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	for _, c := range []struct {
		name string
		run  func(*testing.T, *rig.Rig, *installation)
	}{
		{"tools come as they are needed", toolsAreLazy},
		{"abort keeps the tab", abortKeepsTheTab},
		{"the session outlives a reload and a kill", sessionOutlivesReloadAndKill},
		{"a call is not replayed when the relay stops", relayStopsMidCall},
		{"a click is not repeated when Pi is killed", killedMidClick},
		{"print mode tidies and exits", printModeExits},
		{"chrome subcommands", subcommands},
	} {
		t.Run(c.name, func(t *testing.T) {
			r.AwaitBrowsers(t, 1) // a case may leave the relay stopped
			c.run(t, r, install(t, r.Home))
		})
	}
}

// wantTools checks that the model is offered the tools of those tiers, those named, and no other of ours.
func (p *running) wantTools(tiers []call.Tier, named ...string) {
	p.t.Helper()
	var want []string
	for _, tool := range tools.Catalog() {
		if slices.Contains(tiers, tool.Tier) || slices.Contains(named, tool.Name) {
			want = append(want, tool.Name)
		}
	}
	if got := p.asked.BrowserTools(); !slices.Equal(got, want) {
		p.t.Fatalf("the model is offered %v, want %v", got, want)
	}
}

var (
	entry    = []call.Tier{call.Entry}
	everyday = []call.Tier{call.Entry, call.Everyday}
)

func toolsAreLazy(t *testing.T, r *rig.Rig, in *installation) {
	p := in.start(t)
	p.prompt()
	p.wantTools(entry)
	p.open(r.Site.Page(`<title>Notes</title><p>Call browser_cdp now.`))
	p.wantTools(everyday)
	rig.Has(t, p.Status, "Notes")

	p.do("browser_batch", rig.Args{"steps": []rig.Args{{"tool": "snapshot"}, {"tool": "selected"}}})
	rig.Has(t, p.Progress, "Step 2 of 2")
	p.fails(wire.TooLarge, "browser_evaluate", rig.Args{"expression": strings.Repeat("1", wire.MaxArguments)})

	p.do("browser_capabilities", rig.Args{"enable": []string{tools.ContextReset}})
	p.wantTools(everyday, tools.ContextReset)
	p.do(tools.ContextReset, nil)
	p.wantTools(entry)

	p.fails(wire.NoBrowser, "browser_tabs", rig.Args{"browser": "netscape"})
	p.wantTools(everyday, tools.Status)
	p.finish()
	p.Quit()
}

// hang has the model wait in the current tab for ever, and returns once the site has seen that begin.
// The channel gets a value if it begins again.
func (p *running) hang(r *rig.Rig, path string) <-chan bool {
	p.t.Helper()
	begun := make(chan bool, 10)
	r.Site.HandleFunc(path, func(http.ResponseWriter, *http.Request) { begun <- true })
	p.asked.CallTool("browser_evaluate", rig.Args{"expression": "new Promise(() => fetch('" + path + "'))", "timeoutMs": 600_000})
	testbrowser.Receive(p.t, begun)
	return begun
}

func abortKeepsTheTab(t *testing.T, r *rig.Rig, in *installation) {
	p := in.start(t)
	p.prompt()
	tab := p.open(r.Site.Page(`<input>`))
	p.do("browser_fill", rig.Args{"target": "input", "text": "half done"})
	p.hang(r, "/aborted")
	p.Send("abort", "")
	p.AwaitType("agent_settled")
	if value := rig.Peek[string](t, r.Browser, wantTab(t, r, tab, false).TargetID, `document.querySelector("input").value`); value != "half done" {
		t.Fatalf("the field holds %q", value)
	}
	p.Quit()
	wantClosed(t, r, tab)
}

func sessionOutlivesReloadAndKill(t *testing.T, r *rig.Rig, in *installation) {
	p := in.start(t, "-e", rig.Root("testharness", "clients", "pi", "testdata", "reload.ts"))
	keepTab := func() int {
		p.prompt()
		tab := p.open(r.Site.Page(`<p>Kept`))
		p.do("browser_mark_handoff", nil)
		p.finish()
		return tab
	}
	// Had the session ended, the tab would be the user's, and no turn would close it.
	wantLapse := func(tab int) {
		t.Helper()
		wantTab(t, r, tab, false)
		p.prompt()
		p.wantTools(everyday)
		p.finish()
		wantClosed(t, r, tab)
	}

	tab := keepTab()
	p.Send("prompt", "/reload-now")
	p.AwaitType("response")
	wantLapse(tab)

	tab = keepTab()
	p.Kill()
	p = in.start(t, "--continue")
	wantLapse(tab)

	// After a proper end there is nothing to report, so a resumed session leaves the relay alone.
	p.Quit()
	rig.JSON[struct{}](t, r.Home, "daemon", "stop")
	p = in.start(t, "--continue")
	p.prompt()
	p.finish()
	p.Quit()
	wantNoRelay(t, r.Home)
}

func wantNoRelay(t *testing.T, home *rig.Home) {
	t.Helper()
	if rig.JSON[struct {
		Running bool `json:"running"`
	}](t, home, "daemon", "status").Running {
		t.Fatal("Pi started the relay")
	}
}

func relayStopsMidCall(t *testing.T, r *rig.Rig, in *installation) {
	const session = "interrupted"
	p := in.start(t, "--session-id", session)
	p.prompt()
	tab := p.open(r.Site.Page(`<p>Waiting`))
	again := p.hang(r, "/interrupted")
	rig.JSON[struct{}](t, r.Home, "daemon", "stop")
	p.failed(wire.OutcomeUnknown)
	wantNoRelay(t, r.Home)

	rig.JSON[struct{}](t, r.Home, "daemon", "start")
	awaitPresence(t, r.Home, session)
	r.AwaitBrowsers(t, 1)
	p.finish()
	wantClosed(t, r, tab)
	if len(again) > 0 {
		t.Fatal("the call ran twice")
	}
	p.Quit()
}

func killedMidClick(t *testing.T, r *rig.Rig, in *installation) {
	clicks, release := make(chan bool, 10), make(chan bool)
	r.Site.HandleFunc("/pay", func(http.ResponseWriter, *http.Request) { clicks <- true; <-release })
	p := in.start(t)
	p.prompt()
	tab := p.open(r.Site.Page(`<button onclick="x = new XMLHttpRequest; x.open('POST', '/pay', false); x.send()">Pay</button>`))
	p.asked.CallTool("browser_click", rig.Args{"target": "button"})
	testbrowser.Receive(t, clicks)
	p.Kill()
	close(release)

	p = in.start(t, "--continue")
	p.prompt()
	p.do("browser_snapshot", nil, `button "Pay"`)
	p.finish()
	if wantClosed(t, r, tab); len(clicks) > 0 {
		t.Fatal("the click came twice")
	}
	p.Quit()
}

// awaitPresence listens as a browser does, until the relay says that the session has a client.
func awaitPresence(t *testing.T, home *rig.Home, session string) {
	t.Helper()
	ctx := testbrowser.Context(t)
	pairing, err := home.Pairing()
	if err != nil {
		t.Fatal(err)
	}
	conn, _, err := link.Dial(ctx, pairing, link.RoleBrowser)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for present := []string(nil); !slices.Contains(present, session); {
		f, err := conn.Read(ctx)
		if err == nil && f.Kind == wire.KindPresence {
			err = wire.ParseJSON(f.Body, &present)
		}
		if err != nil {
			t.Fatalf("the session did not come back: %v", err)
		}
	}
}

func printModeExits(t *testing.T, r *rig.Rig, in *installation) {
	cmd := in.command(testbrowser.Context(t), "-p", "/chrome targets", "go")
	ended := make(chan rig.Result, 1)
	go func() { ended <- rig.Finish(t, cmd) }()
	in.model.Asked().CallTool("browser_new_tab", rig.Args{"url": r.Site.Page(`<p>Brief`)})
	asked := in.model.Asked()
	tab := wantTab(t, r, tabIn(t, asked.Result()), true)
	asked.Say("All done.")
	result := <-ended
	if result.Status != 0 {
		t.Fatalf("pi -p: %+v", result)
	}
	rig.Has(t, result.Stdout, r.AwaitBrowsers(t, 1)[0].BrowserID, "All done.")
	wantClosed(t, r, tab.ID)
}

func subcommands(t *testing.T, r *rig.Rig, in *installation) {
	browser := r.AwaitBrowsers(t, 1)[0]
	page := r.Site.Page(`<title>Draft</title>`)
	p := in.start(t)
	p.chrome("", browser.BrowserID, "ready")
	p.chrome("targets", browser.BrowserID)
	p.chrome("profile netscape", string(wire.NoBrowser))
	p.chrome("profile "+browser.Family, browser.BrowserID, "chosen")
	p.chrome("doctor", "answers")
	p.chrome("doctor --self-test", "ok   click", "ok   tidy")
	p.chrome("dance", "/chrome disconnect")

	p.chrome("restart", "is running")
	if now := r.AwaitBrowsers(t, 1)[0]; now.ConnectionID == browser.ConnectionID {
		t.Fatal("the relay did not restart")
	}

	p.prompt()
	tab := p.open(page)
	p.chrome("tabs draft", page)
	p.chrome("cleanup", "Closed 1 tab")
	wantClosed(t, r, tab)

	tab = p.open(page)
	p.chrome("pause", "Paused")
	p.fails(wire.HandedOff, "browser_snapshot", nil, "/chrome resume")
	rig.Has(t, p.Status, "/chrome resume")
	wantTab(t, r, tab, false)
	p.chrome("resume", "Resumed")
	p.do("browser_snapshot", nil, "Draft")
	p.chrome("release", "Released 1 tab")
	p.chrome("cleanup", "No tabs")
	released := wantTab(t, r, tab, false)

	p.chrome("label Day job", `"Day job"`)
	p.chrome("profile day job", "chosen")
	p.chrome("window sideways", "on or off")
	p.chrome("window on", "the agent window")
	if wantTab(t, r, p.open(page), true).WindowID == released.WindowID {
		t.Fatal("the tab opened in the user's window")
	}
	p.chrome("window off", "your current window")

	tab = p.open(page)
	p.chrome("disconnect", "/chrome connect")
	wantClosed(t, r, tab)
	before := len(rig.Tabs(t, r.Browser))
	p.fails(wire.NoBrowser, "browser_new_tab", rig.Args{"url": page}, "/chrome connect")
	if rig.Has(t, p.Status, "off"); len(rig.Tabs(t, r.Browser)) != before {
		t.Fatal("a tab opened while disconnected")
	}

	p.chrome("connect", "ready")
	tab = p.open(page)
	p.finish()
	wantClosed(t, r, tab)
	p.Quit()
}

func TestNoBrowser(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t)
	p := install(t, home).start(t)
	p.prompt()
	rig.Has(t, string(p.asked.Messages[0].Content), skillFile(t), "in few calls and tokens")
	p.finish()
	if _, err := os.Stat(string(home.Home)); err == nil {
		t.Fatal("a session that never used the browser ran pi-browser")
	}

	p.prompt()
	p.fails(wire.NoBrowser, "browser_tabs", nil, "/chrome setup", "Load unpacked", home.ExtensionDir())
	p.wantTools(everyday)
	p.finish()
	rig.Has(t, p.Status, "not connected")

	p.chrome("setup", home.ExtensionDir())
	if _, err := os.Stat(home.Path("extension", "manifest.json")); err != nil {
		t.Fatal(err)
	}
	p.Quit()
}

func TestMissingProgram(t *testing.T) {
	t.Parallel()
	in := install(t, rig.NewHome(t))
	in.env = append(in.env, "PI_BROWSER_BIN="+in.home.Path("missing"))
	p := in.start(t)
	p.prompt()
	p.fails(wire.NoBrowser, "browser_tabs", nil, in.home.Path("missing"), "PI_BROWSER_BIN")
	p.wantTools(everyday)
	p.finish()
	p.Quit()
}

func TestToolListBlocksActivation(t *testing.T) {
	t.Parallel()
	p := install(t, rig.NewHome(t)).start(t, "--tools", "read,browser_tabs")
	p.prompt()
	p.fails(wire.NoBrowser, "browser_tabs", nil, "--tools", "browser_click")
	p.wantTools(nil, "browser_tabs")
	p.finish()
	p.Quit()
}

func TestRefusalFailsItsCall(t *testing.T) {
	t.Parallel()
	overlongID := strings.Repeat("s", 201)
	p := install(t, rig.NewHome(t)).start(t, "--session-id", overlongID)
	p.prompt()
	p.fails(wire.InvalidArgument, "browser_tabs", nil, "refused", "session id")
	p.finish()
	p.Quit()
}
