package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Large, so that the pointer finds it while the browser's debugging bar slides in and out.
const notepad = `<body style="margin:0"><textarea id=note autofocus style="width:100%;height:70vh"></textarea><div style="height:300vh"></div>`

// awaitInPage waits, behind the product's back, until an expression is true in the tab.
func (s scene) awaitInPage(expression string) {
	s.Helper()
	testbrowser.Eventually(s.T, expression, func() bool { return rig.Peek[bool](s.T, s.rig.Browser, s.Tab.TargetID, expression) })
}

// awaitTabAt returns the tab that comes to show an address.
func (s scene) awaitTabAt(url string) (found rig.Tab) {
	s.Helper()
	testbrowser.Eventually(s.T, "a tab at "+url, func() bool {
		for _, found = range rig.Tabs(s.T, s.rig.Browser) {
			if found.URL == url {
				return true
			}
		}
		return false
	})
	return found
}

func TestTabsThatTheUserWorksIn(t *testing.T) {
	t.Parallel()
	r, person := rig.WithUser(t)
	home := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	visit := func(s scene) rig.User {
		user := person.In(s.T)
		user.Visit(s.Tab.TabID, s.Tab.TargetID)
		return user
	}
	drafts := func(s scene) {
		user := visit(s)
		user.Click(s.Tab.TargetID, "#note", rig.LeftButton)
		user.Type("my draft")
		s.awaitInPage(`note.value.endsWith("my draft")`)
		user.Visit(home.ID, home.TargetID)
	}
	stays := func(s scene, method string) {
		s.Helper()
		s.Do(method, nil)
		if tab := openTabs(s.T, r, []int{s.Tab.TabID})[s.Tab.TabID]; tab.Attached {
			s.Fatal("the debugger stayed attached")
		}
		s.userDoes(`chrome.tabs.remove(%d)`, s.Tab.TabID)
	}
	scenarios{
		"a draft": func(s scene) {
			s.Open(notepad)
			drafts(s)
			s.Fails(wire.NotOwner, "close_tab", nil, "userRequested")
			s.Fails(wire.NotOwner, "navigate", args{"url": home.URL}, "userRequested")
			stays(s, wire.TurnEnd)
		},
		"a draft during a pause": func(s scene) {
			s.Open(notepad)
			s.Do(wire.Pause, nil)
			drafts(s)
			s.Do(wire.Resume, nil)
			stays(s, wire.TurnEnd)
		},
		"a draft in a page that loaded with no debugger": func(s scene) {
			s.Open("first")
			s.Do(wire.TurnAbort, nil)
			visit(s)
			next := r.Site.Page(notepad)
			s.Behind(fmt.Sprintf(`setTimeout(() => location = %q)`, next))
			s.awaitTabAt(next)
			s.awaitInPage(`document.readyState == "complete"`)
			drafts(s)
			stays(s, wire.SessionEnd)
		},
		"keys alone, where the agent left the focus": func(s scene) {
			s.Open(notepad)
			s.fill("#note", "Dear ")
			visit(s).Type("Kim")
			s.awaitInPage(`note.value == "Dear Kim"`)
			stays(s, wire.TurnEnd)
		},
		"a click in another site's frame": func(s scene) {
			frame := s.elsewhere("other.test", `<script>onclick = () => top.postMessage("", "*")</script>`)
			s.Open(fmt.Sprintf(`<iframe src=%q style="width:90vw;height:80vh"></iframe><script>clicked = false; onmessage = () => clicked = true</script>`, frame))
			visit(s).Click(s.Tab.TargetID, "iframe", rig.LeftButton)
			s.awaitInPage("clicked")
			stays(s, wire.TurnEnd)
		},
		"an address of their own": func(s scene) {
			s.Open(notepad)
			user, theirs := visit(s), r.Site.Page("theirs")
			user.Press("ctrl+l")
			user.Type(theirs + "\n")
			s.awaitTabAt(theirs)
			user.Visit(home.ID, home.TargetID)
			stays(s, wire.TurnEnd)
		},
		"one that was only looked at is tidied": func(s scene) {
			s.Open(`<div style="height:900vh">Long</div>`)
			user := visit(s)
			user.Click(s.Tab.TargetID, "html", rig.WheelDown)
			user.Press("Page_Down", "shift")
			s.awaitInPage("scrollY > 0")
			s.Do(wire.TurnEnd, nil)
			openTabs(s.T, r, nil, s.Tab.TabID)
		},
		"the agent's own work in front of them is not theirs": func(s scene) {
			page := `<input id=a><a href="/api?body=next">Next</a>` + counter
			s.Open(page)
			s.click("button")
			visit(s)
			s.click("button")
			s.fill("#a", "one")
			s.Do("type", args{"text": strings.Repeat("é two ", 20)})
			s.Do("press_key", args{"key": "Backspace"})
			s.Do("cdp", args{"method": "Input.insertText", "params": args{"text": "raw"}})
			s.click("a", "next")
			s.Do("back", nil)
			s.Do("reload", nil)
			s.Do("navigate", args{"url": r.Site.Page(page)})
			s.click("button")
			s.Do(wire.TurnEnd, nil, "Closed 1 tab")
		},
		"their link is theirs, whatever the agent is doing": func(s scene) {
			waiting, release := make(chan struct{}), make(chan struct{})
			r.Site.HandleFunc("/busy", func(_ http.ResponseWriter, request *http.Request) {
				close(waiting)
				select {
				case <-release:
				case <-request.Context().Done():
				}
			})
			link := r.Site.Page("linked")
			opener := rig.UserOpens(s.T, r.Browser, r.Site.Page(fmt.Sprintf(`<a href=%q target=_blank style="display:block;height:70vh">Read</a><p style="height:300vh">`, link)))
			s.Do("claim_tab", claimArgs(opener))
			opens := func(button int, meanwhile func()) {
				s.Helper()
				user := person.In(s.T)
				user.Visit(opener.ID, opener.TargetID)
				user.Click(opener.TargetID, "a", button)
				opened := s.awaitTabAt(link)
				meanwhile()
				s.Fails(wire.NotOwner, "snapshot", args{"tabId": opened.ID}, "the user's")
				s.userDoes(`chrome.tabs.remove(%d)`, opened.ID)
			}
			evaluating := s.Start(testbrowser.Context(s.T), "evaluate", args{"expression": `fetch("/busy").then(() => 1)`})
			testbrowser.Receive(s.T, waiting)
			opens(rig.LeftButton, func() { close(release); <-evaluating })
			s.Do("scroll", args{"deltaY": 1})
			opens(rig.MiddleButton, func() { s.Do("snapshot", nil) })

			agents := popupIn(s.T, s.Do("click", args{"target": "a"}))
			s.Do("close_tab", args{"tabId": agents})
			s.Do("evaluate", args{"expression": "1"})
			rig.Local(s.T, r.Browser, "tab.takeOver", args{"tabId": opener.ID})
			opens(rig.LeftButton, func() {})
		},
	}.runIn(t, r)
}

func TestTheUsersWorkInABrowserWithoutTheExtension(t *testing.T) {
	t.Parallel()
	display := rig.Desktop(t)
	r := rig.UnderWazero(t, chromium.Options{Headed: true, Env: []string{"DISPLAY=" + display}})
	scenarios{"a draft stays, and the agent's own work goes": func(s scene) {
		own := *s.Open(notepad).Tab
		s.fill("#note", "the agent's")
		s.click("#note")
		theirs := *s.Open(notepad).Tab
		_, err := cdp.Call(testbrowser.Context(s), r.Browser.Session(), target.ActivateTarget, target.ActivateTargetParams{TargetID: target.ID(theirs.TargetID)})
		rig.Check(s, err)
		s.Do("screenshot", nil) // it has been drawn
		user := rig.NewUser(s.T, r.Browser, display)
		user.Click(theirs.TargetID, "#note", rig.LeftButton)
		user.Type("my draft")
		s.awaitInPage(`note.value == "my draft"`)
		s.Do(wire.TurnEnd, nil)
		wantOpenIn(s.T, r.Browser, &theirs, true)
		wantOpenIn(s.T, r.Browser, &own, false)
	}}.runIn(t, r)
}
