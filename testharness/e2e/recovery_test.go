package e2e

import (
	"fmt"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

const counter = `<script>clicks = 0</script><button onclick="clicks++">Go</button>`

func TestRecovery(t *testing.T) {
	t.Parallel()
	scenarios{
		"the ledger outlives the worker": func(s scene) { ledgerOutlivesWorker(s.T, s.rig) },
		"a claimed browser page can be navigated away": func(s scene) {
			user := rig.UserOpens(s.T, s.rig.Browser, "chrome://version/")
			s.Do("claim_tab", claimArgs(user), "does not let extensions")
			s.Fails(wire.Unsupported, "snapshot", nil)
			s.Do("navigate", args{"url": s.rig.Site.Page(counter)}, `button "Go"`)
			s.click("button")
			s.Sees("clicks", "1")
		},
		"a tab of the user's that was discarded can be claimed": func(s scene) {
			user := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page(counter))
			rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page("the next"))
			id := rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.tabs.discard(%d)).id`, user.ID)
			s.Do("claim_tab", claimArgs(rig.Tabs(s.T, s.rig.Browser)[id]), `button "Go"`)
			s.click("button")
			s.Sees("clicks", "1")
		},
		"a browser gets the turn ends that it missed, as one": func(s scene) {
			plain, marked := s.Open("plain").Tab.TabID, s.Open("marked").Tab.TabID
			s.Do("mark_deliverable", nil)
			before := s.rig.AwaitBrowsers(s.T, 1)[0]
			rig.Chrome[any](s.T, s.rig.Browser, `{ globalThis.realFetch = fetch; fetch = () => Promise.reject() }`)
			s.rig.KillRelay(s.T)
			s.Reconnect()
			for range 2 {
				s.Do(wire.TurnEnd, nil, "is not connected")
			}
			s.rig.KillRelay(s.T)
			s.Reconnect()
			openTabs(s.T, s.rig, []int{plain, marked})
			rig.Chrome[any](s.T, s.rig.Browser, `{ fetch = realFetch }`)
			s.rig.AwaitReconnection(s.T, before.ConnectionID)
			s.Do("tabs", args{"scope": "mine"})
			openTabs(s.T, s.rig, []int{marked}, plain)
			s.Do(wire.TurnEnd, nil)
			openTabs(s.T, s.rig, nil, marked)
		},
	}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func ledgerOutlivesWorker(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	plain := a.Open(counter).Tab.TabID
	frame := r.Site.At("other.test", "/frame")
	r.Site.Serve("/frame", "<button>Framed</button>")
	marked := a.Open(counter + fmt.Sprintf("<iframe src=%q></iframe>", frame)).Tab.TabID
	old := a.Ref("Go")
	a.Do("mark_deliverable", nil)

	before := r.AwaitBrowsers(t, 1)[0]
	rig.StopWorker(t, r.Browser)
	r.AwaitReconnection(t, before.ConnectionID)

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
