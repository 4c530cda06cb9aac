package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func names(t *testing.T, r *rig.Rig) {
	a, other := r.Agent(t), r.Agent(t)
	mine, theirs := a.Open("mine").Tab.TabID, other.Open("theirs").Tab.TabID
	for _, c := range [][2]string{{"Taxes", "Pi · Taxes"}, {"Travel", "Pi · Travel"}, {"", "Pi"}} {
		a.Do("session", args{"action": "name", "name": c[0]})
		if tabs := rig.Tabs(t, r.Browser); tabs[mine].GroupTitle != c[1] || tabs[mine].GroupColor != "blue" || tabs[theirs].GroupTitle != "Pi" {
			t.Fatalf("named %q, the tabs are %+v and %+v", c[0], tabs[mine], tabs[theirs])
		}
	}
	a.Do(wire.TurnEnd, nil) // regrouping did not pass for the user's doing
	openTabs(t, r, []int{theirs}, mine)
}

func adoption(t *testing.T, r *rig.Rig) {
	a, owner := r.Agent(t), r.Agent(t)
	tab := *owner.Open(`<input aria-label=Draft>`).Tab
	owner.Do("fill", args{"target": "input", "text": "unsaved"})
	a.Do("session", args{"action": "list"}, fmt.Sprintf("%q: 1 tab, running", owner.Session), tab.TargetID)
	adopt := args{"action": "adopt", "targetId": tab.TargetID}
	a.Fails(wire.NotOwner, "session", adopt, "is running")

	owner.Reconnect() // a connection that has made no call is no sign of life
	testbrowser.Eventually(t, "the owner's absence", func() bool {
		return strings.Contains(a.Do("tabs", nil).Text, fmt.Sprintf("(session %q, not running)", owner.Session))
	})
	a.Do("session", adopt, "unsaved")
	a.Lacks("Warning")
	owner.Fails(wire.NoTab, "snapshot", nil, "adopted")
	owner.Do(wire.TurnEnd, nil)
	a.Sees("document.querySelector('input').value", `"unsaved"`)

	adopt["force"] = true
	owner.Do("session", adopt, "Warning")
	owner.Do(wire.TurnEnd, nil)
	openTabs(t, r, nil, tab.TabID)
}

func handoff(t *testing.T, r *rig.Rig) {
	const page = `<script>clicks = 0</script><button onclick="clicks++">Go</button>`
	notifications := func() int {
		return rig.Chrome[int](t, r.Browser, `Object.keys(await chrome.notifications.getAll()).length`)
	}
	a := r.Agent(t)
	plain := a.Open(page).Tab.TabID
	a.Do("session", args{"action": "handoff"})
	a.Fails(wire.HandedOff, "click", args{"target": "button"})
	a.Fails(wire.HandedOff, "new_tab", nil)
	a.Fails(wire.HandedOff, "close_tab", nil)
	if a.Do(wire.TurnEnd, nil); openTabs(t, r, []int{plain})[plain].Attached {
		t.Fatal("the debugger stayed attached")
	}
	a.Do("session", args{"action": "resume"})
	a.Do("click", args{"target": "button"})
	a.Sees("clicks", "1")

	asked := a.Open(page).Tab.TabID
	a.Do("request_manual_handoff", args{"reason": "Sign in"})
	if !rig.Tabs(t, r.Browser)[asked].Active || notifications() != 1 {
		t.Fatal("the user was not shown the tab and the reason")
	}
	a.Fails(wire.HandedOff, "click", args{"target": "button"}, "Sign in")
	rig.Chrome[any](t, r.Browser, `chrome.notifications.onClicked.dispatch("%d")`, asked)
	a.Do("click", args{"target": "button"})
	a.Do("request_manual_handoff", args{"reason": "Sign in again"})
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, []int{asked}, plain)
	a.Do("tabs", nil)
	a.Do(wire.TurnEnd, nil, "Kept 1 tab") // a turn that does not use the tab
	if card := rig.Local(t, r.Browser, "panel.overview", nil); notifications() != 1 || !strings.Contains(string(card.Data), "Sign in again") {
		t.Fatalf("the request to the user ended with the turn: %s", card.Data)
	}
	a.Do("click", args{"target": "button"})
	testbrowser.Eventually(t, "the notification's end", func() bool { return notifications() == 0 })
	a.Sees("clicks", "2")
	a.Do(wire.TurnEnd, nil, "Released 1 tab")
	openTabs(t, r, []int{asked})
}

func pauseAndRelease(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	tab := a.Open(counter).Tab.TabID
	a.Do(wire.Pause, nil)
	a.Fails(wire.HandedOff, "session", args{"action": "resume"}, "Only they")
	a.Fails(wire.HandedOff, "click", args{"target": "button"})
	a.Do(wire.TurnEnd, nil)
	a.Do(wire.Resume, nil)
	a.Do("click", args{"target": "button"})
	a.Sees("clicks", "1")

	a.Do(wire.Release, nil, "Released 1 tab")
	a.Fails(wire.NoTab, "click", args{"target": "button"}, "the user took it back")
	a.Do(wire.SessionEnd, nil)
	if openTabs(t, r, []int{tab})[tab].Attached {
		t.Fatal("the debugger stayed attached")
	}
}

func pauseStopsEverything(t *testing.T, r *rig.Rig) {
	var fetched atomic.Int32
	r.Site.HandleFunc("/paused.csv", func(http.ResponseWriter, *http.Request) { fetched.Add(1) })
	for _, client := range []string{wire.ClientPi, wire.ClientCLI} {
		a := r.Agent(t)
		a.Client = client
		a.Open(counter)
		waiting := a.Start(testbrowser.Context(t), "download", args{"action": "wait", "timeoutMs": 600_000})
		a.Do("snapshot", nil) // it comes after the wait has begun
		a.Do(wire.Pause, nil)
		if reply := <-waiting; reply.OK || reply.Error.Code != wire.HandedOff {
			t.Fatalf("a running call outlived the pause: %s", reply.Text)
		}
		for tool, call := range map[string]args{
			"download": {"action": "start", "url": r.Site.URL("/paused.csv")}, "history": {}, "clipboard": {"action": "read"}, "tabs": {}, "selected": {},
			"session": {"action": "list"}, "state": {"action": "save", "path": "login.json"}, "release": {}, "cleanup": {}, "context_reset": {}, "capabilities": {},
			"batch": {"steps": []args{{"tool": "history"}}},
		} {
			a.Fails(wire.HandedOff, tool, call, "Only they")
		}
		a.Do("status", nil)
		a.Do(wire.SessionEnd, nil)
		a.Fails(wire.HandedOff, "new_tab", nil, "Only they")
		a.Do(wire.Resume, nil)
		a.Open("again")
		a.Do(wire.Pause, nil)
		a.Do(wire.SessionEnd, nil)
		a.Do(wire.Resume, nil, "Resumed")
		a.Open("and again")
	}
	if fetched.Load() != 0 {
		t.Fatal("a paused session downloaded")
	}
}

func controlCannotBeForced(t *testing.T, r *rig.Rig) {
	for _, stepIn := range []func(*rig.Agent){
		func(owner *rig.Agent) { owner.Do(wire.Pause, nil) },
		func(owner *rig.Agent) {
			owner.Client = wire.ClientCLI
			owner.Do(wire.Pause, nil)
			owner.Do(wire.SessionEnd, nil, "paused")
		},
		func(owner *rig.Agent) { rig.Local(t, r.Browser, "tab.takeOver", args{"tabId": owner.Tab.TabID}) },
		func(owner *rig.Agent) { owner.Do("request_manual_handoff", args{"reason": "Sign in"}) },
	} {
		owner, other := r.Agent(t), r.Agent(t)
		tab := *owner.Open(counter).Tab
		stepIn(owner)
		other.Fails(wire.HandedOff, "click", args{"tabId": tab.TabID, "target": "button", "force": true})
		other.Fails(wire.HandedOff, "session", args{"action": "adopt", "targetId": tab.TargetID, "force": true})
		owner.Sees("clicks", "0")
		owner.Do(wire.Resume, nil)
		rig.Chrome[any](t, r.Browser, `chrome.tabs.remove(%d)`, tab.TabID)
	}
}

func groupSettings(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	a.Do("session", args{"action": "name", "name": "Taxes"})
	first := a.Open("first").Tab.TabID
	a.Do(wire.Configure, args{"groupName": "Robots", "groupColor": "red"})
	defer a.Do(wire.Configure, args{"groupName": "", "groupColor": "blue"})
	second := a.Open("second").Tab.TabID
	if tabs := rig.Tabs(t, r.Browser); tabs[first].GroupTitle != "Robots · Taxes" || tabs[first].GroupColor != "red" || tabs[second].GroupID != tabs[first].GroupID {
		t.Fatalf("the tabs are %+v and %+v", tabs[first], tabs[second])
	}
}
