package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/panel"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestPanel(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	scenarios{
		"pause and resume": pauseFromPanel, "take over": takeOver, "handoff": handoffCard, "release": releaseFromPanel,
		"actions": latestActions, "finished sessions": finishedSessions, "outside text": outsideText, "options": browserOptions,
		"only our pages call": onlyOwnPagesCall, "agents stay out": agentsStayOut, "without a side panel": panelWindow, "screen reader": everythingIsNamed,
		"purchase card": purchaseCard, "site card": siteCard, "blocked site": blockedInOptions,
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

func finishedSessions(s scene) {
	const secret = "hunter2"
	finished := func() (names []string) {
		for _, session := range rig.LocalValue[panel.Overview](s.T, s.rig.Browser, "panel.overview", nil).Finished {
			names = append(names, session.Name)
		}
		return names
	}
	s.Open(`<input aria-label="Code">`)
	s.fill("input", secret)
	s.Do("session", args{"action": "name", "name": "Errand"})
	s.Do(wire.SessionEnd, nil)
	s.Open(clickCounter) // the same id again
	s.click("button")
	s.Do(wire.TurnEnd, nil)

	connection := s.rig.AwaitBrowsers(s.T, 1)[0].ConnectionID
	rig.CrashCore(s.T, s.rig.Browser)
	s.rig.AwaitReconnection(s.T, connection)
	page := s.panel()
	page.Says("Finished", "Errand", "Fill in Code", "Click Count")
	if stored := rig.Chrome[string](s.T, s.rig.Browser, `JSON.stringify(await chrome.storage.local.get())`); strings.Contains(stored, "Code") {
		s.Errorf("an action is on the disk: %s", stored)
	}
	inMemory := func() string {
		return rig.Chrome[string](s.T, s.rig.Browser, `JSON.stringify(await chrome.storage.session.get())`)
	}
	if strings.Contains(rig.Has(s.T, inMemory(), "Code"), secret) {
		s.Error("typed text is kept")
	}

	page.Click("Clear finished sessions")
	page.StopsSaying("Errand")
	page.Says("Click Count")
	if strings.Contains(inMemory(), "Code") {
		s.Error("cleared actions are kept")
	}
	for i := range 11 {
		s.Do("session", args{"action": "name", "name": fmt.Sprint(i)})
		s.Do(wire.SessionEnd, nil)
	}
	if got := strings.Join(finished(), " "); got != "10 9 8 7 6 5 4 3 2 1" {
		s.Errorf("the finished sessions are %s", got)
	}
	page.Click("Clear finished sessions")
	page.StopsSaying("Finished")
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
	testbrowser.Eventually(s.T, "the end of loading", func() bool {
		return rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.tabs.query({status: "loading"})).length`) == 0
	})
	if open := rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.runtime.getContexts({documentUrls: [%q]})).length`, address); open != 0 {
		s.Errorf("the options are open %d times", open)
	}
	s.Do(wire.TurnEnd, nil)
	if left := rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.tabs.query({url: "http://*/*"})).length`); left != 0 {
		s.Errorf("%d tabs outlived the turn", left)
	}

	// Nor can it leave a script for a page that a tab can go back to.
	user, next := rig.UserOpens(s.T, s.rig.Browser, address), s.rig.Site.Page("next")
	defer s.userDoes(`chrome.tabs.remove(%d)`, user.ID)
	s.userDoes(`chrome.tabs.update(%d, {url: %q})`, user.ID, next)
	testbrowser.Eventually(s.T, "the next page", func() bool { return rig.Tabs(s.T, s.rig.Browser)[user.ID].URL == next })
	s.Do("snapshot", args{"tabId": user.ID, "force": true}, "next")
	s.Fails(wire.Denied, "cdp", args{"tabId": user.ID, "method": "Page.addScriptToEvaluateOnNewDocument", "params": args{"source": "1"}}, "history")
}

func everythingIsNamed(s scene) {
	rig.Local(s.T, s.rig.Browser, "guard.set", args{"guarded": true, "allow": []string{"a.test"}})
	defer rig.Local(s.T, s.rig.Browser, "guard.set", args{"guarded": false, "forget": []string{"a.test"}})
	s.Open(clickCounter)
	s.Do("request_manual_handoff", args{"reason": "Sign in"})
	for file, last := range map[string]string{"panel.html": "Run a tool", "options.html": "Permission records"} {
		page := rig.OpenOwnPage(s.T, s.rig.Browser, file)
		page.Says("Sign in", last)
		testbrowser.Eval[any](s.T, page, `document.querySelector("details").open = true`)
		var tree struct {
			Nodes []struct {
				Role struct {
					Value string `json:"value"`
				} `json:"role"`
				Name struct {
					Value string `json:"value"`
				} `json:"name"`
			} `json:"nodes"`
		}
		if err := page.Call(testbrowser.Context(s.T), "Accessibility.getFullAXTree", struct{}{}, &tree); err != nil || len(tree.Nodes) < 50 {
			s.Fatalf("%s has %d nodes: %v", file, len(tree.Nodes), err)
		}
		needsName := strings.Fields("RootWebArea button textbox combobox switch radio radiogroup image link heading region article DisclosureTriangle")
		for _, node := range tree.Nodes {
			if node.Name.Value == "" && slices.Contains(needsName, node.Role.Value) {
				s.Errorf("%s has a %s without a name", file, node.Role.Value)
			}
		}
	}
}

func panelWindow(s scene) {
	address := rig.OwnURL(s.T, s.rig.Browser, "panel.html")
	opened := func() []rig.Tab {
		return rig.Chrome[[]rig.Tab](s.T, s.rig.Browser, `chrome.tabs.query({url: %q, windowType: "popup", status: "complete"})`, address)
	}
	testbrowser.Eventually(s.T, "an earlier scenario's panel to close", func() bool { return len(opened()) == 0 })
	rig.Chrome[any](s.T, s.rig.Browser, `chrome.action.onClicked.dispatch({})`)
	testbrowser.Eventually(s.T, "the panel's window", func() bool { return len(opened()) == 1 })
	rig.Chrome[any](s.T, s.rig.Browser, `chrome.tabs.remove(%d)`, opened()[0].ID)
}
