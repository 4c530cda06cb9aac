package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// No test can drag a tab, so the worker is given the browser's refusal.
func whileTheUserDrags(t *testing.T, r *rig.Rig) {
	rig.Chrome[any](t, r.Browser, `{
		for (const name of ["create", "group"]) {
			const real = chrome.tabs[name];
			chrome.tabs[name] = async () => {
				chrome.tabs[name] = real;
				throw new Error("Tabs cannot be edited right now (user may be dragging a tab).");
			};
		}
	}`)
	a := r.Agent(t)
	a.Open("<h1>Hello</h1>", "Hello")
	if tab := rig.Tabs(t, r.Browser)[a.Tab.TabID]; tab.GroupTitle != "Pi" {
		t.Fatalf("the tab is in no group: %+v", tab)
	}
}

// Browsers freeze the tabs that have long been in the background.
func frozenTab(t *testing.T, r *rig.Rig) {
	user := rig.UserOpens(t, r.Browser, r.Site.Page(`<button onclick="setTimeout(() => document.title = 'Clicked')">Go</button>
		<script>for (const type of ["freeze", "resume"]) document.addEventListener(type, () => window.frozen = type == "freeze")</script>`))
	rig.UserOpens(t, r.Browser, r.Site.Page("Elsewhere"))
	freezer := r.Browser.Attach(t, target.ID(user.TargetID))
	testbrowser.Must(t, freezer, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateFrozen})
	freezer.Detach(t)
	testbrowser.Eventually(t, "the tab to freeze", func() bool { return rig.Peek[bool](t, r.Browser, user.TargetID, "!!window.frozen") })

	a := r.Agent(t)
	a.Do("claim_tab", claimArgs(user), `button "Go"`)
	a.Do("click", args{"target": "button"})
	testbrowser.Eventually(t, "the page's timer", func() bool { return rig.Tabs(t, r.Browser)[user.ID].Title == "Clicked" })
}
