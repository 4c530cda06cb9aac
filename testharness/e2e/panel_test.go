package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pi-browser/core/wire"
	"pi-browser/relay/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/testbrowser"
)

func TestPanel(t *testing.T) {
	r := rig.WithExtension(t, chromium.Options{})
	scenarios{
		"pause and resume": pauseFromPanel, "take over": takeOver, "handoff": handoffCard, "release": releaseFromPanel,
		"actions": latestActions, "outside text": outsideText, "options": browserOptions,
		"only our pages call": onlyOwnPagesCall, "agents stay out": agentsStayOut, "without a side panel": panelWindow,
	}.runIn(t, r)
	t.Run("tool box", func(t *testing.T) { toolBox(t, r) }) // last, since it stops the relay
}

func (s scene) panel() rig.OwnPage { return rig.OpenOwnPage(s.T, s.rig.Browser, "panel.html") }

func awaitBadge(t testing.TB, b testbrowser.Browser, want string) {
	t.Helper()
	testbrowser.Eventually(t, fmt.Sprintf("the badge %q", want), func() bool { return rig.Chrome[string](t, b, `chrome.action.getBadgeText({})`) == want })
}

const clickCounter = `<title>Counter</title><script>clicks = 0</script><button onclick="clicks++">Count</button>`

func pauseFromPanel(s scene) {
	awaitBadge(s.T, s.rig.Browser, "")
	panel := s.panel()
	panel.Says("Connected", "No agent is working here")
	s.Open(clickCounter)
	awaitBadge(s.T, s.rig.Browser, "1")
	panel.Click("Pause")
	panel.Says("Paused")
	awaitBadge(s.T, s.rig.Browser, "II")
	s.Fails(wire.HandedOff, "click", args{"target": "button"})
	s.Fails(wire.HandedOff, "session", args{"action": "resume"})
	s.Sees("clicks", "0")
	panel.Press("Enter") // the button has kept the focus
	panel.StopsSaying("Paused")
	s.click("button")
	s.Sees("clicks", "1")

	s.Behind(`document.title = "Renamed"`)
	panel.Says("Renamed")
	s.Do(wire.SessionEnd, nil)
	panel.Says("No agent is working here")
	awaitBadge(s.T, s.rig.Browser, "")
}

func takeOver(s scene) {
	other := s.Open("<title>Other</title>").Tab.TabID
	tab := s.Open(clickCounter).Tab.TabID
	panel := s.panel()
	waiting := s.Start(testbrowser.Context(s.T), "wait", args{"text": "never", "timeoutMs": 50_000})
	panel.Says("Working")
	panel.Click("Take over", "Counter")
	if reply := <-waiting; reply.OK || reply.Error.Code != wire.HandedOff {
		s.Fatalf("the running call: %s", reply.Text)
	}
	testbrowser.Eventually(s.T, "the tab in front", func() bool { return rig.Tabs(s.T, s.rig.Browser)[tab].Active })
	s.Do("snapshot", args{"tabId": other})
	s.Do("session", args{"action": "resume"})
	s.Do(wire.TurnEnd, nil)
	for tool, with := range map[string]args{"click": {"target": "button"}, "release": {}, "close_tab": {"userRequested": true}, "navigate": {"url": "about:blank"}} {
		with["tabId"] = tab
		s.Fails(wire.HandedOff, tool, with, "taken over")
	}
	s.rig.Agent(s.T).Fails(wire.HandedOff, "click", args{"target": "button", "tabId": tab, "force": true})
	s.Sees("clicks", "0")

	panel.Click("Hand back")
	panel.StopsSaying("With you")
	s.Do("click", args{"target": "button", "tabId": tab})
	s.Sees("clicks", "1")
	s.Do(wire.TurnEnd, nil)
	s.closeLeftOver(tab)
}

// closeLeftOver closes a tab that must have been left to the user.
func (s scene) closeLeftOver(tab int) {
	s.Helper()
	s.Fails(wire.NotOwner, "snapshot", args{"tabId": tab})
	rig.Chrome[any](s.T, s.rig.Browser, `chrome.tabs.remove(%d)`, tab)
}

func handoffCard(s scene) {
	s.Open(clickCounter)
	panel := s.panel()
	s.Do("request_manual_handoff", args{"reason": "Sign in, please"})
	panel.Says("Your agent needs you", "Sign in, please")
	s.Fails(wire.HandedOff, "click", args{"target": "button"})
	panel.Click("Hand back", "Sign in, please")
	panel.StopsSaying("Sign in, please")
	s.click("button")
	s.Sees("clicks", "1")
	if left := rig.Chrome[int](s.T, s.rig.Browser, `Object.keys(await chrome.notifications.getAll()).length`); left != 0 {
		s.Errorf("%d notifications are left", left)
	}
}

func releaseFromPanel(s scene) {
	tab := s.Open(clickCounter).Tab.TabID
	panel := s.panel()
	panel.Click("Release tabs")
	panel.StopsSaying("Counter")
	s.Do(wire.TurnEnd, nil)
	s.closeLeftOver(tab)
}

func latestActions(s scene) {
	const secret = "hunter2"
	s.Do("new_tab", args{"url": s.rig.Site.Page(`<input aria-label="Code"><div contenteditable></div><button>Send</button>`) + "?token=" + secret})
	s.fill("input", secret)
	s.fill("div", secret)
	s.Do("batch", args{"steps": []args{{"tool": "type", "args": args{"target": "div", "text": secret}}, {"tool": "locator", "args": args{"target": "button", "action": "click"}}}})
	s.Fails(wire.NotFound, "click", brief(args{"target": "#" + secret}))
	s.Do("evaluate", args{"expression": `"` + secret + `"`})
	panel := s.panel()
	panel.Click("Show more")
	panel.Says("Open tab", "Fill in Code", "Type", "Click Send", "Not found", "Run script", "app.test")

	actions := func() []wire.RawJSON {
		return rig.LocalValue[struct {
			Sessions []struct {
				Actions []wire.RawJSON `json:"actions"`
			} `json:"sessions"`
		}](s.T, s.rig.Browser, "panel.overview", nil).Sessions[0].Actions
	}
	if kept := string(wire.JSON(actions())) + rig.Chrome[string](s.T, s.rig.Browser, `JSON.stringify(await chrome.storage.local.get())`); strings.Contains(kept, secret) {
		s.Errorf("a secret is in %s", kept)
	}
	for range 20 {
		s.Do("session", args{"action": "get"})
	}
	if kept := len(actions()); kept != 20 {
		s.Errorf("%d actions are kept", kept)
	}
}

func outsideText(s scene) {
	const markup = `<img src=x id=forged>$1`
	s.Open(`<title>` + markup + "T\u202e" + strings.Repeat("W", 300) + `</title><button aria-label="` + markup + `B"></button>`)
	s.click("button")
	s.Do("session", args{"action": "name", "name": markup + "N"})
	s.Do("request_manual_handoff", args{"reason": markup + "R" + strings.Repeat("W", 250)})
	panel := s.panel()
	panel.Says(markup+"TWW", markup+"B", markup+"N", markup+"R")
	if testbrowser.Eval[bool](s.T, panel, `!!document.getElementById("forged") || document.documentElement.scrollWidth > innerWidth`) {
		s.Error("outside text became markup, or made the panel wider")
	}
}

func browserOptions(s scene) {
	defer s.Do(wire.Configure, args{"profile": "", "groupName": "", "groupColor": "blue", "agentWindow": false})
	first := s.Open("first").Tab
	options := rig.OpenOwnPage(s.T, s.rig.Browser, "options.html")
	options.Fill("Profile label", "Work")
	options.Press("Enter")
	options.Fill("Group name", "Robots")
	options.Click("Purple")
	options.Click("Agent window")
	options.Await(`document.querySelector("[role=switch]").ariaChecked == "true"`)
	if tab := rig.Tabs(s.T, s.rig.Browser)[first.TabID]; tab.GroupTitle != "Robots" || tab.GroupColor != "purple" {
		s.Errorf("the group is %+v", tab)
	}
	if profile := s.rig.AwaitBrowsers(s.T, 1)[0].Profile; profile != "Work" {
		s.Errorf("the relay knows the profile as %q", profile)
	}
	if s.Open("second").Tab.WindowID == first.WindowID {
		s.Error("the tab did not open in an agent window")
	}
	options.Fill("Group name", " ")
	options.Press("Enter")
	options.Await(`document.activeElement.value == "Pi"`)
}

func onlyOwnPagesCall(s scene) {
	s.Open(clickCounter)
	for _, method := range []string{"panel.overview", "tab.handBack", "guard.set", "link.unpair"} {
		s.Fails(wire.InvalidArgument, method, nil, "There is no tool")
	}
	s.Sees("typeof chrome.runtime", `"undefined"`)
	const tryCall = `() => new Promise((resolve) => {
		const port = chrome.runtime.connect();
		port.onMessage.addListener(() => resolve("answered"));
		port.onDisconnect.addListener(() => resolve("hung up"));
		port.postMessage({id: 1, method: "browser.configure", args: {profile: "Forged"}});
	})`
	// The page has the path of one of ours.
	s.rig.Site.HandleFunc("/panel.html", func(http.ResponseWriter, *http.Request) {})
	s.Do("navigate", args{"url": s.rig.Site.URL("/panel.html")})
	inContentScript := func(script string) string {
		return rig.Chrome[string](s.T, s.rig.Browser, `(await chrome.scripting.executeScript({target: {tabId: %d}, func: %s}))[0].result`, s.Tab.TabID, script)
	}
	if got := inContentScript(tryCall); got != "hung up" {
		s.Errorf("a content script's call was %s", got)
	}
	if got := inContentScript(`async () => { try { await chrome.storage.local.get(); return "open" } catch { return "shut" } }`); got != "shut" {
		s.Errorf("to a content script, storage is %s", got)
	}
	if profile := s.rig.AwaitBrowsers(s.T, 1)[0].Profile; profile == "Forged" {
		s.Error("the call was run")
	}
}

func agentsStayOut(s scene) {
	panel := s.panel()
	address := rig.OwnURL(s.T, s.rig.Browser, "options.html")
	for id, tab := range rig.Tabs(s.T, s.rig.Browser) {
		if tab.TargetID == string(panel.TargetID) {
			s.Fails(wire.Denied, "claim_tab", claimArgs(tab))
			s.Fails(wire.Denied, "click", args{"tabId": id, "force": true, "target": "button"})
		}
	}
	s.Fails(wire.Denied, "session", args{"action": "adopt", "targetId": panel.TargetID, "force": true})
	s.Fails(wire.Denied, "new_tab", args{"url": address})

	// Neither can a page that the agent scripts load ours, in a frame, a popup or its own place.
	s.Open(`<iframe></iframe>`)
	s.Do("evaluate", args{"expression": fmt.Sprintf(`fetch(%q).then(() => "fetched", () => "refused")`, address)})
	s.Value(`"refused"`)
	for _, way := range []string{`frames[0].location = %q`, `void open(%q)`, `location = %q`} {
		s.Open(`<iframe></iframe>`)
		s.Try("evaluate", args{"expression": fmt.Sprintf(way, address)})
	}
	testbrowser.Eventually(s.T, "the end of loading", func() bool { return rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.tabs.query({status: "loading"})).length`) == 0 })
	if open := rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.runtime.getContexts({documentUrls: [%q]})).length`, address); open != 0 {
		s.Errorf("the options are open %d times", open)
	}
	s.Try("tabs", nil)
	s.Do(wire.SessionEnd, nil)
}

func panelWindow(s scene) {
	address := rig.OwnURL(s.T, s.rig.Browser, "panel.html")
	opened := func() []rig.Tab {
		return rig.Chrome[[]rig.Tab](s.T, s.rig.Browser, `chrome.tabs.query({url: %q, windowType: "popup", status: "complete"})`, address)
	}
	rig.Chrome[any](s.T, s.rig.Browser, `chrome.action.onClicked.dispatch({})`)
	testbrowser.Eventually(s.T, "the panel's window", func() bool { return len(opened()) == 1 })
	rig.Chrome[any](s.T, s.rig.Browser, `chrome.tabs.remove(%d)`, opened()[0].ID)
}

func toolBox(t *testing.T, r *rig.Rig) {
	panel := rig.OpenOwnPage(t, r.Browser, "panel.html")
	start := func(tool string, with any) {
		t.Helper()
		testbrowser.Eval[any](t, panel, fmt.Sprintf(`{ const list = document.querySelector("select"); list.value = "browser_%s"; list.dispatchEvent(new Event("change")) }`, tool))
		panel.Fill("Arguments, as JSON", string(wire.JSON(with)))
		panel.Click("Run")
	}
	panel.Click("Run a tool")
	panel.Fill("Arguments, as JSON", "{scope}")
	panel.Click("Run")
	panel.Says("This is not JSON")

	// A call of the panel's does not end with the relay.
	start("new_tab", args{"url": r.Site.Page(clickCounter + `<input type=file><a href="data:text/plain,receipt" download=receipt.txt>Receipt</a>`)})
	panel.Says(`button "Count"`)
	var tab rig.Tab
	for _, open := range rig.Tabs(t, r.Browser) {
		if open.Title == "Counter" {
			tab = open
		}
	}
	start("wait", args{"text": "later", "timeoutMs": 50_000})
	panel.Says("Working")
	r.Run(t, "daemon", "stop")
	panel.Says("Waiting for an agent")
	rig.Peek[any](t, r.Browser, tab.TargetID, `document.body.append("later")`)
	panel.Await(`document.querySelector(".reply:not(.error)") != null`)

	start("click", args{"target": "button"})
	panel.Says(`Clicked button "Count"`)
	start("wait", args{"text": "never", "timeoutMs": 50_000})
	panel.Click("Stop")
	panel.Says("CANCELLED")

	start("screenshot", args{})
	panel.Await(`document.querySelector(".picture").naturalWidth > 0`)
	panel.Click("Save screenshot.png")
	testbrowser.Eventually(t, "the saved picture", func() bool {
		saved, _ := os.ReadFile(filepath.Join(r.Browser.Downloads, "screenshot.png"))
		return strings.HasPrefix(string(saved), "\x89PNG")
	})

	notes, content := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("0123456789", 150_000) // of two chunks
	if err := os.WriteFile(notes, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	start("upload", args{"target": "input", "files": []string{notes}})
	panel.Says("the side panel cannot reach your disk")
	picker := testbrowser.Must(t, panel, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.querySelector("[type=file]")`})
	testbrowser.Must(t, panel, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: picker.Result.ObjectID, Files: []string{notes}})
	start("upload", args{"target": "input", "files": []string{"notes.txt"}})
	panel.Await(`document.querySelector(".reply:not(.error)") != null`)
	if got := rig.Peek[string](t, r.Browser, tab.TargetID, `document.querySelector("input").files[0].text()`); got != content {
		t.Errorf("the page got %d bytes", len(got))
	}

	start("click", args{"target": "a"})
	panel.Says(`Clicked link "Receipt"`)
	start("download", args{"action": "wait"})
	panel.Await(`document.querySelector(".reply:not(.error)")?.innerText.startsWith("Clicked") === false`)
	panel.Says(filepath.Join(r.Browser.Downloads, "receipt.txt"))

	if clicks := rig.Peek[int](t, r.Browser, tab.TargetID, "clicks"); clicks != 1 {
		t.Errorf("the page counted %d clicks", clicks)
	}
	panel.Click("End session")
	testbrowser.Eventually(t, "the tab's closing", func() bool { return rig.Tabs(t, r.Browser)[tab.ID].ID == 0 })
}
