package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

const unsaved = `<input><script>onbeforeunload = (e) => e.preventDefault()</script>`

func answer(action string) args { return args{"action": action} }

func (s scene) isOpen(id string) bool {
	return slices.ContainsFunc(rig.Targets(s.T, s.rig.Browser, "page"), func(info *target.Info) bool { return string(info.TargetID) == id })
}

// claimUnsaved claims a tab of the user's, and types in it so that it may ask before it is left.
func (s scene) claimUnsaved(markup string) {
	s.Helper()
	user := s.rig.Browser.Open(s.T, s.elsewhere("user.test", unsaved+markup))
	user.Detach(s.T)
	s.Do("session", args{"action": "adopt", "targetId": user.TargetID, "force": true})
	s.Do("type", args{"target": "input", "text": "draft"})
}

var dialogScenarios = scenarios{
	"dialogs: a tab is tidied away while a frame has one open, and the browser lives on": func(s scene) {
		for _, script := range []string{"prompt()", "for (;;) prompt()"} {
			s.Open(`<iframe srcdoc="<button onclick='` + script + `'>Ask</button>"></iframe>`)
			s.click(s.Ref("Ask"), "prompt dialog")
			if s.Do(wire.TurnEnd, nil, "Closed 1 tab"); s.isOpen(s.Tab.TargetID) {
				s.Fatal("the tab is still open")
			}
		}
	},
	"dialogs: leaving by a link, a reload and the history": func(s scene) {
		s.Open("Before")
		s.Do("navigate", args{"url": s.rig.Site.Page(unsaved + `<a href="/api?body=Left">Leave</a>`)})
		s.Do("type", args{"target": "input", "text": "draft"})
		for tool, a := range map[string]args{"click": {"target": "a"}, "reload": nil, "back": nil, "navigate": {"url": s.elsewhere("other.test", "")}} {
			s.Do(tool, a, "beforeunload")
			s.Do("dialog", answer("get"), "beforeunload")
			s.Do("dialog", answer("dismiss"))
			s.Lacks("still loading")
			s.Sees("document.querySelector('input').value", `"draft"`)
		}
		s.Do("reload", nil, "beforeunload")
		s.Do("dialog", answer("accept"), "textbox")
		s.Sees("performance.getEntriesByType('navigation')[0].type", `"reload"`)
		s.click("a", "beforeunload")
		s.Do("dialog", answer("accept"), "Left")
		s.Sees("location.pathname", `"/api"`)
	},
	"dialogs: closing the user's tab asks": func(s scene) {
		s.claimUnsaved("")
		id := s.Tab.TargetID
		s.Fails(wire.DialogOpen, "close_tab", args{"userRequested": true}, "beforeunload")
		s.Do("dialog", answer("dismiss"))
		s.Sees("document.querySelector('input').value", `"draft"`)
		s.Fails(wire.DialogOpen, "close_tab", args{"userRequested": true}, "beforeunload")
		s.Do("dialog", answer("accept"), "The tab has closed")
		testbrowser.Eventually(s.T, "the tab to close", func() bool { return !s.isOpen(id) })
	},
	"dialogs: closing the user's tab over an alert": func(s scene) {
		s.claimUnsaved(`<button onclick="onbeforeunload = null; alert('Wait')">Tell</button>`)
		s.click("button", "Wait")
		s.Fails(wire.DialogOpen, "close_tab", args{"userRequested": true}, "Wait")
		s.Do("dialog", answer("accept"))
		s.Sees("document.querySelector('input').value", `"draft"`)
		s.Do("close_tab", args{"userRequested": true})
	},
	"dialogs: each kind in a cross-site frame": func(s scene) {
		frame := s.elsewhere("other.test", unsaved+`<button onclick="alert('One'); this.textContent = [confirm('Two'), prompt('Three')]">Ask</button>`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe>`, frame))
		s.click(s.Ref("Ask"), `alert dialog "One"`)
		s.Do("dialog", answer("accept"), `confirm dialog "Two"`)
		s.Fails(wire.InvalidArgument, "dialog", args{"action": "accept", "text": "lost"})
		s.Do("dialog", answer("dismiss"), `prompt dialog "Three"`)
		s.Do("dialog", args{"action": "accept", "text": "Zoë"}, `button "false,Zoë"`)
		s.Do("navigate", args{"url": s.rig.Site.Page("Left")}, "beforeunload")
		s.Do("dialog", answer("dismiss"))
		s.Sees("frames.length", "1")
		s.Do("navigate", args{"url": s.rig.Site.Page("Left")}, "beforeunload")
		s.Do("dialog", answer("accept"), "Left")
	},
	"dialogs: one while the page loads": func(s scene) {
		s.Open(`<script>document.write(prompt("Name?"))</script>`, "Name?")
		s.Do("dialog", args{"action": "accept", "text": "Kim"}, "Kim")
		s.Sees("document.body.innerText", `"Kim"`)
	},
	"dialogs: cleanup closes tabs whatever they ask": func(s scene) {
		var ids []string
		for i, script := range []string{"alert(1)", "for (;;) confirm(1)", "location.reload()", ""} {
			s.Do("new_tab", args{"url": s.elsewhere(fmt.Sprintf("asks%d.test", i), unsaved+`<button onclick="`+script+`">Go</button>`)})
			s.click("button")
			ids = append(ids, s.Tab.TargetID)
		}
		s.Do("cleanup", nil, "Closed 4 tabs")
		if slices.ContainsFunc(ids, s.isOpen) {
			s.Fatal("a tab is still open")
		}
	},
}

const asksOnDemand = `<body style="height:5000px"><input value=draft><script>
	ask = () => { setTimeout(() => { fetch("/asking"); window.answer = confirm("Sure?") }) }</script>`

// Headed, because what becomes of a dialog depends on whether its tab can be seen.
func TestDialogsThatOpenedWithoutTheDebugger(t *testing.T) {
	t.Parallel()
	const told = "while the debugger was away"
	r, asking := rig.WithExtension(t, chromium.Options{Headed: true}), make(chan bool, 1)
	r.Site.HandleFunc("/asking", func(http.ResponseWriter, *http.Request) { asking <- true })
	// blocked claims a tab in front that shows a dialog.
	blocked := func(s scene, host, fragment string) {
		user := rig.UserOpens(s.T, s.rig.Browser, s.elsewhere(host, asksOnDemand)+fragment)
		rig.Peek[any](s.T, s.rig.Browser, user.TargetID, "scrollTo(0, 900); before = location.href; ask()")
		testbrowser.Receive(s.T, asking)
		s.Do("claim_tab", claimArgs(user), told)
	}
	dismissed := func(fragment string) func(scene) {
		return func(s scene) {
			blocked(s, "user.test", fragment)
			s.Fails(wire.DialogOpen, "snapshot", nil, told, "dismiss")
			s.Do("dialog", answer("get"), told)
			s.Fails(wire.Unsupported, "dialog", answer("accept"))
			s.Do("dialog", answer("dismiss"), "Dismissed")
			s.Sees("[answer, location.href == before, scrollY]", "[false,true,900]")
			s.fill("input", "more")
		}
	}
	scenarios{
		"dismissing keeps the page": dismissed(""),
		"dismissing keeps a route":  dismissed("#/route"),
		"a reload or a navigation gets out": func(s scene) {
			blocked(s, "reload.test", "")
			s.Do("reload", nil, "textbox")
			s.Sees("typeof before", `"undefined"`)
			blocked(s, "navigate.test", "")
			s.Do("navigate", args{"url": s.rig.Site.Page("Next")}, "Next")
		},
		"cleanup leaves the user's dialog open": func(s scene) {
			blocked(s, "left.test", "")
			s.Do("cleanup", nil, "Released 1 tab")
			s.Do("claim_tab", claimArgs(rig.Tabs(s.T, s.rig.Browser)[s.Tab.TabID]), told)
			s.Fails(wire.DialogOpen, "close_tab", args{"userRequested": true}, told)
			s.Do("dialog", answer("dismiss"))
		},
		"one that a turn left open": func(s scene) {
			s.Open(`<button onclick="this.textContent = confirm('Sure?')">Ask</button>`)
			for range 2 {
				s.click("button", "Sure?")
				s.Do(wire.TurnAbort, nil)
				s.Fails(wire.DialogOpen, "snapshot", nil, told)
				s.Do("dialog", answer("dismiss"))
				s.Sees("document.body.innerText", `"false"`)
			}
			s.click("button", "Sure?")
			s.Do(wire.TurnAbort, nil)
			if s.Do("cleanup", nil, "Closed 1 tab"); s.isOpen(s.Tab.TargetID) {
				s.Fatal("the tab is still open")
			}
		},
		"one that another follows": func(s scene) {
			s.Open(`<button onclick="this.textContent = [confirm('One'), confirm('Two')]">Ask</button>`)
			s.click("button", "One")
			s.Do(wire.TurnAbort, nil)
			s.Do("dialog", answer("dismiss"))
			s.Do("dialog", answer("accept"), `"false,true"`)
		},
		"one that outlived the worker can still be accepted": func(s scene) {
			s.Open(`<button onclick="this.textContent = confirm('Sure?')">Ask</button>`)
			s.click("button", "Sure?")
			before := s.rig.AwaitBrowsers(s.T, 1)[0]
			rig.StopWorker(s.T, s.rig.Browser)
			s.rig.AwaitReconnection(s.T, before.ConnectionID)
			s.Do("dialog", answer("accept"), `button "true"`)
		},
		"one in a cross-site frame": func(s scene) {
			s.Open(fmt.Sprintf(`<iframe src=%q></iframe>`, s.elsewhere("frame.test", `<button onclick="this.textContent = confirm('Sure?')">Ask</button>`)))
			s.click(s.Ref("Ask"), "Sure?")
			s.Do(wire.TurnAbort, nil)
			s.Do("dialog", answer("get"), told)
			s.Do("dialog", answer("dismiss"), `button "false"`)
		},
		"a busy or a loading page is not taken for one": func(s scene) {
			const busy = `<script>for (const end = Date.now() + 2000; Date.now() < end;);</script>Done`
			s.Do("new_tab", args{"url": s.elsewhere("busy.test", `<button onclick="open('`+s.elsewhere("popup.test", busy)+`', '', 'noopener')">Open</button>`)})
			s.click("button")
			s.Do("select_tab", args{"tabId": popupIn(s.T, s.Last)}, "Done")
			s.Do(wire.TurnAbort, nil)
			s.Behind(`location = "/api?delay=2s&body=Arrived"`)
			s.Do("wait", args{"text": "Arrived", "timeoutMs": 30_000})
		},
	}.runIn(t, r)
}
