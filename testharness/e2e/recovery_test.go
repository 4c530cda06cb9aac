package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/testbrowser"
)

const counter = `<script>clicks = 0</script><button onclick="clicks++">Go</button>`

func TestTheLedgerOutlivesTheWorker(t *testing.T) {
	r := rig.WithExtension(t, chromium.Options{})
	a := r.Agent(t)
	user := r.Browser.Open(t, r.Site.Page("the user's"))
	plain := a.Open(counter).Tab.TabID
	frame := r.Site.At("other.test", "/frame")
	r.Site.Serve("/frame", "<button>Framed</button>")
	marked := a.Open(counter + fmt.Sprintf("<iframe src=%q></iframe>", frame)).Tab.TabID
	old := a.Ref("Go")
	a.Do("mark_deliverable", nil)

	before := r.AwaitBrowsers(t, 1)[0]
	testbrowser.Must(t, user, serviceworker.Enable, cdp.Empty{})
	testbrowser.Must(t, user, serviceworker.StopAllWorkers, cdp.Empty{})
	testbrowser.Eventually(t, "a new connection", func() bool {
		// Any event wakes the worker; without one, its alarm would.
		blank := testbrowser.Must(t, r.Browser.Session(), target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(true)})
		testbrowser.Must(t, r.Browser.Session(), target.CloseTarget, target.CloseTargetParams(blank))
		now := r.AwaitBrowsers(t, 1)[0]
		return now.BrowserID == before.BrowserID && now.ConnectionGeneration > before.ConnectionGeneration
	})

	a.Fails(wire.StaleRef, "click", args{"target": old})
	if a.Do("snapshot", nil, "Framed"); a.Ref("Go") == old {
		t.Fatal("a ref was given again")
	}
	a.Do("click", args{"target": a.Ref("Go")})
	a.Sees("clicks", "1")
	a.Do(wire.TurnEnd, nil)
	if openTabs(t, r, []int{marked}, plain)[marked].Attached {
		t.Fatal("the debugger stayed attached")
	}
}

func TestTabsThatCannotBeDebugged(t *testing.T) {
	scenarios{
		"a crashed tab is reloaded": func(s scene) {
			s.Do("new_tab", args{"url": s.elsewhere("crash.test", counter)})
			crashing := s.rig.Browser.Attach(s.T, target.ID(s.Tab.TargetID))
			crashing.Conn.Send(crashing.ID, page.CommandCrash, nil, func(wire.RawJSON, error) {})
			testbrowser.Eventually(s.T, "the crash", func() bool { return !s.Try("snapshot", nil).OK })
			s.Fails(wire.CDPError, "click", args{"target": "button"}, "crashed")
			s.Do("reload", nil, `button "Go"`)
			s.click("button")
			s.Sees("clicks", "1")
		},
		"a claimed browser page can be navigated away": func(s scene) {
			user := rig.UserOpens(s.T, s.rig.Browser, "chrome://version/")
			s.Do("claim_tab", claimArgs(user), "does not let extensions")
			s.Fails(wire.Unsupported, "snapshot", nil)
			s.Do("navigate", args{"url": s.rig.Site.Page(counter)}, `button "Go"`)
			s.click("button")
			s.Sees("clicks", "1")
		},
	}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func TestAChosenBrowserIsNeverSwapped(t *testing.T) {
	r := rig.WithExtension(t, chromium.Options{})
	first := r.AwaitBrowsers(t, 1)[0].BrowserID
	other := r.LaunchWithExtension(t, chromium.Options{})
	var second string
	for _, b := range r.AwaitBrowsers(t, 2) {
		if b.BrowserID != first {
			second = b.BrowserID
		}
	}
	a := r.Agent(t)
	a.Fails(wire.BrowserAmbiguous, "new_tab", nil, first, second)
	a.Do("status", args{"browser": second})
	there := a.Open("there").Tab.TabID
	here := a.Do("new_tab", args{"browser": first}).Tab.TabID
	openTabs(t, r, []int{here})
	if _, open := rig.Tabs(t, other)[there]; !open {
		t.Fatal("the tab is not in the chosen browser")
	}
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, nil, here)
	if _, open := rig.Tabs(t, other)[there]; open {
		t.Fatal("turn end missed the chosen browser")
	}

	other.Close()
	r.Run(t, "daemon", "restart")
	a.Reconnect()
	a.Fails(wire.NoBrowser, "new_tab", nil, second)
	if tabs := rig.Tabs(t, r.Browser); len(tabs) != 1 {
		t.Fatalf("the other browser has %d tabs", len(tabs))
	}
}
