package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func claimArgs(tab rig.Tab) args { return args{"tabId": tab.ID, "title": tab.Title, "url": tab.URL} }

// openTabs fails unless exactly these of the named tabs are open.
func openTabs(t *testing.T, r *rig.Rig, open []int, closed ...int) map[int]rig.Tab {
	t.Helper()
	tabs := rig.Tabs(t, r.Browser)
	for _, id := range open {
		if _, ok := tabs[id]; !ok {
			t.Fatalf("tab %d has closed", id)
		}
	}
	for _, id := range closed {
		if _, ok := tabs[id]; ok {
			t.Fatalf("tab %d is still open", id)
		}
	}
	return tabs
}

func TestTabs(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	all := map[string]func(*testing.T, *rig.Rig){
		"marks age by turns only":                 marksAge,
		"session end keeps what is marked":        sessionEnd,
		"abort only detaches":                     abortDetaches,
		"a tab opens while the user drags one":    whileTheUserDrags,
		"a frozen tab thaws":                      frozenTab,
		"claims":                                  claims,
		"user's tabs are out of reach":            usersTabs,
		"what the user takes is theirs":           takeover,
		"unsaved changes do not hold up cleanup":  unsavedChanges,
		"popups":                                  popups,
		"a lost tab is never swapped for another": lostTab,
		"names":                               names,
		"adoption":                            adoption,
		"handoff":                             handoff,
		"pause and release":                   pauseAndRelease,
		"a pause stops everything":            pauseStopsEverything,
		"the user's control cannot be forced": controlCannotBeForced,
		"the group's name and colour":         groupSettings,
		"own pages":                           ownPages,
		"calls take turns per tab":            turns,
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) { all[name](t, r) })
	}
}

func marksAge(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	plain, renewed, lapsing := a.Open("plain").Tab.TabID, a.Open("renewed").Tab.TabID, a.Open("lapsing").Tab.TabID
	tabs := rig.Tabs(t, r.Browser)
	for _, id := range []int{plain, renewed, lapsing} {
		if tab := tabs[id]; tab.Active || tab.GroupTitle != "Pi" || tab.GroupColor != "blue" || tab.GroupID != tabs[plain].GroupID {
			t.Fatalf("an agent's tab is %+v", tab)
		}
	}
	a.Do("mark_handoff", nil)
	a.Do("mark_deliverable", args{"tabId": renewed})
	for range 2 {
		a.Do("cleanup", nil)
		openTabs(t, r, []int{renewed, lapsing}, plain)
	}
	a.Do(wire.TurnEnd, nil)
	if tabs := openTabs(t, r, []int{renewed, lapsing}); tabs[renewed].Attached || tabs[lapsing].Attached {
		t.Fatal("the debugger stayed attached")
	}
	a.Do("cleanup", nil)
	a.Do("mark_deliverable", args{"tabId": renewed})
	openTabs(t, r, []int{renewed, lapsing})
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, []int{renewed}, lapsing)
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, nil, renewed)
	a.Fails(wire.NoTab, "snapshot", nil)
}

func sessionEnd(t *testing.T, r *rig.Rig) {
	a, other := r.Agent(t), r.Agent(t)
	theirs, plain, marked := other.Open("theirs").Tab.TabID, a.Open("plain").Tab.TabID, a.Open("marked").Tab.TabID
	a.Do("mark_deliverable", nil)
	a.Do(wire.TurnEnd, nil)
	a.Do(wire.SessionEnd, nil)
	a.Do(wire.TurnEnd, nil)
	if openTabs(t, r, []int{marked, theirs}, plain)[theirs].GroupTitle != "Pi" {
		t.Fatal("a group was taken apart while a session had a tab in it")
	}
	a.Fails(wire.NotOwner, "snapshot", args{"tabId": marked}, "the user's")
	a.Fails(wire.NotOwner, "close_tab", args{"tabId": theirs}, other.Session)

	old := rig.RefIn(t, a.Open("<button>Before</button>"), "Before")
	a.Do(wire.SessionEnd, nil)
	if rig.RefIn(t, a.Open("<button>Resumed</button>"), "Resumed") == old {
		t.Fatal("a resumed session gave a ref again")
	}

	// The browser would save a group that outlives its sessions in the bookmarks bar.
	a.Do(wire.SessionEnd, nil)
	other.Do("session", args{"action": "name", "name": "Renamed by the user"})
	other.Do("mark_deliverable", nil)
	rig.Chrome[any](t, r.Browser, `chrome.tabGroups.update((await chrome.tabs.get(%d)).groupId, {title: "Mine"})`, theirs)
	other.Do(wire.SessionEnd, nil)
	if tabs := openTabs(t, r, []int{marked, theirs}); tabs[marked].GroupID != -1 || tabs[theirs].GroupTitle != "Mine" {
		t.Fatalf("only the renamed group should be left: %+v", tabs)
	}
}

func abortDetaches(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	a.Open(`<input aria-label=Name><button onclick="saved = document.querySelector('input').value">Save</button>`)
	name, save := a.Ref("Name"), a.Ref("Save")
	a.Do("fill", args{"target": name, "text": "half"})
	a.Do(wire.TurnAbort, nil)
	if openTabs(t, r, []int{a.Tab.TabID})[a.Tab.TabID].Attached {
		t.Fatal("the debugger stayed attached")
	}
	a.Do("click", args{"target": save}) // refs outlive the debugger
	a.Sees("saved", `"half"`)
}

func claims(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page(`<title>Inbox "new" [e1]</title><h1>Mail</h1>`))
	rig.Chrome[any](t, r.Browser, `chrome.tabGroups.update(await chrome.tabs.group({tabIds: %d}), {title: "Pi"})`, user.ID)
	user = rig.Tabs(t, r.Browser)[user.ID]
	a := r.Agent(t)
	a.Do("selected", nil, fmt.Sprint(user.ID))
	a.Do("tabs", args{"query": "inbox NEW"}, `"Inbox \"new\" [e1\]"`)
	if rig.Tabs(t, r.Browser)[user.ID].Attached {
		t.Fatal("listing attached the debugger")
	}
	for _, wrong := range []args{{"title": "Old"}, {"url": user.URL + "?old"}, {"windowId": user.WindowID + 1}} {
		claim := claimArgs(user)
		for key, value := range wrong {
			claim[key] = value
		}
		if reply := a.Fails(wire.StaleTab, "claim_tab", claim, user.URL); reply.Tab.Title != user.Title {
			t.Fatalf("the current row is %+v", reply.Tab)
		}
	}
	a.Do("claim_tab", args{"tabId": user.ID, "title": `Inbox "new" [e1\]`, "url": user.URL}, `heading "Mail"`)
	r.Agent(t).Fails(wire.NotOwner, "claim_tab", claimArgs(user))
	a.Fails(wire.NotOwner, "close_tab", nil, "userRequested")
	if own := a.Open("mine").Tab; own.GroupID == user.GroupID {
		t.Fatal("the agent's tab went into the user's group of the same title")
	}
	a.Do(wire.TurnEnd, nil)
	if after := rig.Tabs(t, r.Browser)[user.ID]; after != user {
		t.Fatalf("the user's tab was %+v and is %+v", user, after)
	}

	rig.Chrome[any](t, r.Browser, `chrome.windows.create({tabId: %d})`, user.ID)
	a.Fails(wire.StaleTab, "claim_tab", claimArgs(user), "window")
	a.Do("claim_tab", claimArgs(user))
	a.Do("close_tab", args{"userRequested": true})
	openTabs(t, r, nil, user.ID)
}

func usersTabs(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page(`<button onclick="clicked = true">Go</button>`))
	a := r.Agent(t)
	a.Fails(wire.NoTab, "click", args{"target": "button"})
	for _, tool := range []string{"snapshot", "close_tab", "select_tab", "reload", "release", "mark_handoff"} {
		a.Fails(wire.NotOwner, tool, args{"tabId": user.ID})
	}
	if a.Do("navigate", args{"url": r.Site.Page("elsewhere")}); a.Tab.TabID == user.ID {
		t.Fatal("navigate fell back on the user's tab")
	}
	a.Fails(wire.Denied, "cdp", args{"method": "Target.closeTarget", "params": args{"targetId": user.TargetID}})
	after := rig.Tabs(t, r.Browser)[user.ID]
	if after.Index = user.Index; after != user { // a group to its left has grown
		t.Fatalf("the user's tab was %+v and is %+v", user, after)
	}
	a.Do("click", args{"tabId": user.ID, "target": "button", "force": true}, "Warning")
	a.Sees("clicked", "true")

	a.Behind(fmt.Sprintf(`location = %q`, r.Site.Page("the user went on")))
	testbrowser.Eventually(t, "the user's navigation", func() bool { return rig.Tabs(t, r.Browser)[user.ID].URL != user.URL })
	a.Fails(wire.StaleTab, "navigate", args{"tabId": user.ID, "url": user.URL}, "the user went on")
	a.Do(wire.SessionEnd, nil)
	openTabs(t, r, []int{user.ID})
}

func takeover(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	a := r.Agent(t)
	visited, pulled, released, shown := a.Open("visited").Tab.TabID, a.Open("pulled").Tab.TabID, a.Open("released").Tab.TabID, a.Open("shown").Tab.TabID
	a.Do("release", args{"tabId": released})
	a.Do("select_tab", args{"tabId": shown, "show": true})
	if !rig.Tabs(t, r.Browser)[shown].Active {
		t.Fatal("show did not bring the tab to the front")
	}
	a.Do("mark_deliverable", args{"tabId": visited})
	rig.Chrome[any](t, r.Browser, `{ await chrome.tabs.ungroup(%d); for (const id of [%d, %d]) await chrome.tabs.update(id, {active: true}) }`, pulled, visited, user.ID)
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, []int{shown})
	for range 2 {
		a.Do(wire.TurnEnd, nil)
	}
	openTabs(t, r, []int{visited, pulled, released}, shown)
}

func unsavedChanges(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	a := r.Agent(t)
	const guarded = `<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button><button onclick="confirm('Sure?')">Ask</button>`
	var ids []int
	for _, button := range []string{"Edit", "Edit", "Ask"} {
		ids = append(ids, a.Open(guarded).Tab.TabID)
		if a.Do("click", args{"target": a.Ref(button)}); len(ids) == 1 {
			a.Do(wire.TurnAbort, nil) // the first is closed with no debugger on it
		}
	}
	a.Do(wire.TurnEnd, nil, "Closed 3 tabs")
	if !openTabs(t, r, []int{user.ID}, ids...)[user.ID].Active {
		t.Fatal("the user's tab is no longer in front")
	}
}

func popups(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	inner := r.Site.Page(`<title>Terms</title><button onclick="opener.agreed = true; window.close()">Agree</button>`)
	a := r.Agent(t)
	opener := a.Open(fmt.Sprintf(`<a href=%q target=_blank>Read</a> <button onclick="window.open('%s')">Open</button>`, inner, inner)).Tab.TabID
	var opened []int
	for _, target := range []string{"a", "button"} {
		id := popupIn(t, a.Do("click", args{"target": target}))
		opened = append(opened, id)
		if tabs := rig.Tabs(t, r.Browser); !tabs[user.ID].Active || tabs[id].GroupID != tabs[opener].GroupID {
			t.Fatalf("after the popup the user's tab is %+v, and the popup %+v", tabs[user.ID], tabs[id])
		}
	}
	// One that is slow to be put in its place is still in the reply.
	rig.Chrome[any](t, r.Browser, `{
		const group = chrome.tabs.group;
		chrome.tabs.group = (options) => { chrome.tabs.group = group; return new Promise((go) => setTimeout(go, 1500)).then(() => group(options)) };
	}`)
	opened = append(opened, popupIn(t, a.Do("click", args{"target": "button"})))
	a.Do("select_tab", args{"tabId": opened[1]}, `button "Agree"`)
	a.Do("click", args{"target": a.Ref("Agree")}, "The tab has closed", fmt.Sprint(opener))
	a.Do("snapshot", nil, `link "Read"`)
	a.Sees("agreed", "true")
	a.Do(wire.TurnEnd, nil)
	openTabs(t, r, []int{user.ID}, append(opened, opener)...)
}

func lostTab(t *testing.T, r *rig.Rig) {
	a := r.Agent(t)
	kept := *a.Open(counter).Tab
	a.Do("mark_handoff", nil)
	rig.Chrome[any](t, r.Browser, `chrome.tabs.remove(%d)`, a.Open(counter).Tab.TabID)
	a.Fails(wire.StaleTab, "click", args{"target": "button"})
	a.Open(counter)
	a.Do(wire.TurnEnd, nil)
	if a.Do("navigate", args{"url": r.Site.Page("next")}); a.Tab.TabID == kept.TabID {
		t.Fatal("the kept tab was navigated on a guess")
	}
	a.Do("mark_handoff", args{"tabId": kept.TabID})
	a.Do(wire.TurnEnd, nil)
	a.Fails(wire.StaleTab, "click", args{"target": "button"}, `button "Go"`)
	a.Sees("clicks", "0")
	a.Do("click", args{"target": "button"})
	a.Sees("clicks", "1")
}

func ownPages(t *testing.T, r *rig.Rig) {
	address := rig.Chrome[string](t, r.Browser, `chrome.runtime.getURL("pairing.json")`)
	pairing, err := r.Pairing()
	if err != nil {
		t.Fatal(err)
	}
	own := rig.UserOpens(t, r.Browser, address)
	defer rig.Chrome[any](t, r.Browser, `chrome.tabs.remove(%d)`, own.ID)
	a := r.Agent(t)
	a.Fails(wire.Denied, "claim_tab", claimArgs(own))
	a.Fails(wire.Denied, "snapshot", args{"tabId": own.ID, "force": true})
	a.Open("mine")
	for _, url := range []string{address, " CHROME-\nextension" + address[len("chrome-extension"):], "view-source:" + address} {
		a.Fails(wire.Denied, "navigate", args{"url": url})
		a.Fails(wire.Denied, "cdp", args{"method": "Page.navigate", "params": args{"url": url}})
		a.Fails(wire.Denied, "extract", args{"urls": []string{url}})
	}
	rig.Chrome[any](t, r.Browser, `chrome.tabs.update(%d, {url: %q})`, a.Tab.TabID, address)
	testbrowser.Eventually(t, "the navigation", func() bool { return rig.Tabs(t, r.Browser)[a.Tab.TabID].URL == address })
	a.Fails(wire.Denied, "snapshot", nil)
	a.Fails(wire.Denied, "cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "document.body.innerText"}})
	a.Lacks(pairing.Secret)
}

func turns(t *testing.T, r *rig.Rig) {
	asked, release := make(chan struct{}), make(chan struct{})
	r.Site.HandleFunc("/gate", func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		select {
		case <-release:
		case <-t.Context().Done():
		}
		site.WritePage(w, "")
	})
	a := r.Agent(t)
	free, held := a.Open("free").Tab.TabID, a.Open("<script>order = []</script>").Tab.TabID
	ctx := testbrowser.Context(t)
	first := a.Start(ctx, "evaluate", args{"tabId": held, "expression": `fetch("/gate").then(() => order.push(1))`})
	testbrowser.Receive(t, asked)
	second := a.Start(ctx, "evaluate", args{"tabId": held, "expression": `order.push(2)`})
	abandoned, cancel := context.WithCancel(ctx)
	third := a.Start(abandoned, "evaluate", args{"tabId": held, "expression": `order.push(3)`})
	a.Do("snapshot", args{"tabId": free}, "free")
	cancel()
	if reply := <-third; reply.OK || reply.Error.Code != wire.Cancelled {
		t.Fatalf("the cancelled call: %s", reply.Text)
	}
	close(release)
	<-first
	<-second
	a.Do("evaluate", args{"tabId": held, "expression": "order"})
	a.Sees("order", "[1,2]")
}
