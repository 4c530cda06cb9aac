package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

const buyCounter = `<title>Shop</title><script>clicks = 0</script><button onclick="clicks++">Buy now</button>`

func TestPanelInGuardedMode(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	rig.LocalValue[any](t, r.Browser, "guard.set", args{"guarded": true})
	scenarios{
		"double clicks": doubleClicks, "like sessions": likeSessions, "a card goes with its tab": cardGoesWithTab,
		"an approval outlasts a pause": approvalOutlastsPause, "an approved tool runs": approvedToolRuns,
		"a blocked popup": blockedPopup, "plain words": plainWords,
	}.runIn(t, r)
}

// commandLine starts a session of the command line.
func (s scene) commandLine() scene {
	a := s.rig.Agent(s.T)
	a.Client = wire.ClientCLI
	return scene{s.T, a, s.rig}
}

func doubleClicks(s scene) {
	panel := s.panel()
	s.Open(buyCounter)
	first := s.heldClick()
	s.Open(buyCounter)
	second := s.heldClick()
	panel.Await(`document.querySelectorAll(".request").length == 2 && !!(document.querySelector(".request h3").textContent = "First")`)
	panel.Click("Decline", "First")
	panel.StopsSaying("First")
	panel.ClickAgain("Decline")
	s.Fails(wire.Denied, "confirm", first)
	panel.Click("Allow once")
	s.Do("confirm", second)
	s.Sees("clicks", "1")

	s.Behind(`document.title = "Second"`)
	panel.Click("Take over", "Second")
	panel.ClickAgain("Hand back")
	panel.Click("Pause")
	panel.ClickAgain("Resume")
	panel.RepeatEnter()
	s.Fails(wire.HandedOff, "snapshot", nil, "paused")
	panel.Click("Resume")
	panel.StopsSaying("Paused")
	s.Fails(wire.HandedOff, "snapshot", nil, "taken over")
	panel.Click("Release tabs")

	user := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page("Start"))
	defer s.userDoes(`chrome.tabs.remove(%d)`, user.ID)
	panel.Click("Record a routine")
	panel.Click("Stop recording")
	panel.ClickAgain("Discard")
	if rig.LocalValue[struct {
		Ending string `json:"ending"`
	}](s.T, s.rig.Browser, "record.state", nil).Ending == "" {
		s.Fatal("the recording was discarded")
	}
	panel.Click("Discard")
	panel.Says("Record a routine")
}

func likeSessions(s scene) {
	panel, one, other := s.panel(), s.commandLine(), s.commandLine()
	for _, each := range []scene{one, other} {
		each.Open(buyCounter)
		each.heldClick()
	}
	differ := func(name string) {
		s.Helper()
		panel.Await(fmt.Sprintf(`%s.every((id) => [...document.querySelectorAll("article")].filter(
			({innerText: text}) => text.includes(%q) && text.split(/\s/).includes(id)).length == 2)`, wire.JSON([]string{one.Session, other.Session}), name))
	}
	differ("Command line")
	one.Do("session", args{"action": "name", "name": "Errand"})
	other.Do("session", args{"action": "name", "name": "Errand"})
	differ("Errand")
	panel.Click("Allow once", other.Session)
	panel.Await(`document.querySelectorAll(".request").length == 1`)
	if pending := s.guard("get", nil).Pending; len(pending) != 1 || pending[0].Session != one.Session {
		s.Errorf("still held: %+v", pending)
	}
}

func cardGoesWithTab(s scene) {
	panel := s.panel()
	goes := func(held args, leave func()) {
		s.Helper()
		panel.Says("Allow once")
		leave()
		panel.StopsSaying("Allow once")
		s.awaitNotifications()
		s.Fails(wire.NotFound, "confirm", held)
	}
	tab := s.Open(buyCounter).Tab.TabID
	goes(s.heldClick(), func() { s.userDoes(`chrome.tabs.remove(%d)`, tab) })
	tab = s.Open(buyCounter).Tab.TabID
	goes(s.heldClick(), func() { panel.Click("Release tabs") })
	s.closeLeftOver(tab)
	tab = s.Open(buyCounter).Tab.TabID
	goes(s.heldClick(), func() { s.Do("release", nil) })
	s.closeLeftOver(tab)

	s.follow(`{"sites": {"confirm": ["vault.test"]}}`)
	user := rig.UserOpens(s.T, s.rig.Browser, s.elsewhere("vault.test", "Balance"))
	goes(args{"id": s.held("listed_site", "claim_tab", claimArgs(user))}, func() { s.userDoes(`chrome.tabs.remove(%d)`, user.ID) })
	s.Fails(wire.NotFound, "confirm", args{"id": s.held("listed_site", "claim_tab", claimArgs(user))})
}

func approvalOutlastsPause(s scene) {
	panel := s.panel()
	tab := s.Open(buyCounter).Tab.TabID
	for i, way := range [][2]string{{"Pause", "Resume"}, {"Take over", "Hand back"}} {
		held := s.heldClick()
		waiting := s.Start(testbrowser.Context(s.T), "confirm", held)
		panel.Says("Working")
		panel.Click(way[0])
		panel.Says(way[1])
		panel.Click("Allow once")
		if reply := <-waiting; !reply.Failed(wire.HandedOff) {
			s.Fatal(reply.Text)
		}
		s.Fails(wire.HandedOff, "confirm", held)
		s.Sees("clicks", fmt.Sprint(i))
		panel.Click(way[1])
		panel.StopsSaying(way[1])
		s.Do("confirm", held)
		s.Sees("clicks", fmt.Sprint(i+1))
	}
	s.Do(wire.TurnEnd, nil)
	s.closeLeftOver(tab)
}

func approvedToolRuns(s scene) {
	panel, till := s.panel(), s.till()
	panel.Click("Run a tool")
	runTool(s.T, panel, "new_tab", args{"url": s.rig.Site.Page(fmt.Sprintf(`<h1>Basket</h1><a href=%q>Buy now</a>`, till.at("app.test", "bought")))})
	panel.Says(`link "Buy now"`)
	buy := args{"steps": []args{{"tool": "locator", "args": args{"target": "h1", "action": "count"}}, {"tool": "click", "args": args{"target": "a"}}}}
	for _, stop := range []string{"Stop", "Pause"} {
		runTool(s.T, panel, "batch", buy)
		panel.Says("Waiting for your answer above")
		panel.Click(stop)
		panel.StopsSaying("Allow once")
	}
	panel.Click("Resume")
	till.has()
	runTool(s.T, panel, "batch", buy)
	panel.Click("Allow once")
	panel.Says("Thanks", "1. 1")
	till.has("bought")
	if text := panel.Text(); strings.Contains(text, "CONFIRMATION_REQUIRED") {
		s.Errorf("the panel still asks: %s", text)
	}
	panel.Click("End session")
	panel.StopsSaying("End session")
}

func blockedPopup(s scene) {
	s.guard("set", args{"block": []string{"ads.test"}, "clearRecords": true})
	till := s.till()
	blocked := till.at("ads.test", "")
	s.Open(fmt.Sprintf(`<a target=_blank href=%q>Link</a> <button id=open onclick="window.open('%[1]s')">Open</button>
		<button id=redirect onclick="window.open('%s')">Redirect</button>`, blocked, s.redirect(blocked)))
	for _, target := range []string{"a", "#open", "#redirect"} {
		s.click(target, "popup was stopped", "The user blocks ads.test")
		s.Lacks("A popup opened")
	}
	till.has()
	if records := s.guard("get", nil).Records; len(records) != 3 || records[0].Site != "ads.test" || records[0].Outcome != "refused" {
		s.Errorf("the records are %+v", records)
	}
}

func plainWords(s scene) {
	panel := s.panel()
	s.Do("new_tab", args{"url": s.elsewhere("bücher.test", buyCounter)})
	s.heldClick()
	s.Do("new_tab", nil)
	panel.Says("Blank tab", "Allow this purchase?")
	other := s.commandLine()
	other.Do("session", args{"action": "name", "name": "Errand"})
	other.Fails(wire.NoTab, "snapshot", nil)
	panel.Says("Had no tab", "Session (name)")
	if text := panel.Text(); regexp.MustCompile(`xn--|about:|NO_TAB`).MatchString(text) || strings.Count(text, "bücher.test") < 3 {
		s.Errorf("the panel says: %s", text)
	}
	s.Do("new_tab", args{"url": s.elsewhere("\u0430pp.test", buyCounter)})
	s.heldClick()
	panel.Await(`[...document.querySelectorAll(".said")].at(-1).innerText.includes("\u0430pp.test (xn--pp-6kc.test)")`)
	panel.Click("Decline", "bücher.test")
	rig.OpenOwnPage(s.T, s.rig.Browser, "options.html").Await(`document.querySelector(".records li")?.innerText.startsWith("bücher.test")`)
}
