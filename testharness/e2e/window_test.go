package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// focused returns the browser's window that has the focus, or 0.
func (s scene) focused() int {
	return rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.windows.getAll()).find((w) => w.focused)?.id ?? 0`)
}

func (s scene) awaitFocus(window int) {
	s.Helper()
	testbrowser.Eventually(s.T, fmt.Sprint("the focus in window ", window), func() bool { return s.focused() == window })
}

// placeholders returns the agent windows' placeholders by window.
func (s scene) placeholders() map[int]rig.Tab {
	found := map[int]rig.Tab{}
	for _, tab := range rig.Tabs(s.T, s.rig.Browser) {
		if strings.HasSuffix(tab.URL, "/agent-window.html") {
			found[tab.WindowID] = tab
		}
	}
	return found
}

func (s scene) wantPlaceholders(count int) {
	s.Helper()
	if found := s.placeholders(); len(found) != count {
		s.Fatalf("the placeholders are %+v, want %d", found, count)
	}
}

// inAgentWindow starts a scenario with the setting on and one tab open, and sees that it leaves no placeholder.
func inAgentWindow(scenario func(s scene, first wire.Tab)) func(scene) {
	return func(s scene) {
		s.Do(wire.Configure, args{"agentWindow": true})
		scenario(s, *s.Open(counter).Tab)
		s.Do(wire.TurnEnd, nil)
		s.wantPlaceholders(0)
		s.Do(wire.Configure, args{"agentWindow": false})
	}
}

func (s scene) openPopupLinks() {
	s.Helper()
	s.Open(fmt.Sprintf(`<a href=%[1]q target=_blank onclick="shifted = event.shiftKey">Tab</a> <button onclick="open('%[1]s', '', 'width=300,height=300')">Window</button>`, s.rig.Site.Page("popup")))
}

func TestWindowsOnADesktop(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{Headed: true})
	user := rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	scenarios{
		"sessions share the agent window, behind the user's": inAgentWindow(func(s scene, first wire.Tab) {
			other := r.Agent(s.T)
			second := other.Open("second").Tab
			s.click("button")
			s.Sees("clicks", "1")
			if first.WindowID == user.WindowID || second.WindowID != first.WindowID || !s.placeholders()[first.WindowID].Active || s.focused() != user.WindowID {
				s.Fatalf("the tabs are %+v, and window %d has the focus", rig.Tabs(s.T, r.Browser), s.focused())
			}
			other.Do(wire.TurnEnd, nil)
			s.wantPlaceholders(1)
		}),
		"a tab of the user's makes it theirs": inAgentWindow(func(s scene, first wire.Tab) {
			theirs := rig.Chrome[int](s.T, r.Browser, `(await chrome.tabs.create({windowId: %d, url: "about:blank#theirs", active: false})).id`, first.WindowID)
			if next := s.Open("next").Tab; next.WindowID == first.WindowID || next.WindowID == user.WindowID {
				s.Fatalf("the next tab went to window %d", next.WindowID)
			}
			s.Do("click", args{"target": "button", "tabId": first.TabID})
			s.Sees("clicks", "1")
			s.Do(wire.TurnEnd, nil)
			if openTabs(s.T, r, []int{theirs}, first.TabID)[theirs].WindowID != first.WindowID {
				s.Fatal("the user's tab has moved")
			}
			s.userDoes(`chrome.tabs.remove(%d)`, theirs)
		}),
		"a placeholder that the user has navigated is theirs": inAgentWindow(func(s scene, first wire.Tab) {
			theirs := s.placeholders()[first.WindowID].ID
			s.userDoes(`chrome.tabs.update(%d, {url: %q})`, theirs, r.Site.URL("/api?delay=1h"))
			if s.Open("next").Tab.WindowID == first.WindowID {
				s.Fatal("the next tab went to the user's window")
			}
			s.Do(wire.TurnEnd, nil)
			openTabs(s.T, r, []int{theirs})
			s.userDoes(`chrome.tabs.remove(%d)`, theirs)
		}),
		"it is found again in full screen, and with nothing stored": inAgentWindow(func(s scene, first wire.Tab) {
			s.Do("close_tab", nil)
			s.userDoes(`{ await chrome.windows.update(%d, {state: "fullscreen"}); await chrome.storage.local.remove("ledger") }`, first.WindowID)
			before := r.AwaitBrowsers(s.T, 1)[0]
			rig.CrashCore(s.T, r.Browser)
			r.AwaitReconnection(s.T, before.ConnectionID)
			if s.Open("next").Tab.WindowID != first.WindowID {
				s.Fatal("another window was opened")
			}
		}),
		"it gets its placeholder back": inAgentWindow(func(s scene, first wire.Tab) {
			s.userDoes(`chrome.tabs.remove(%d)`, s.placeholders()[first.WindowID].ID)
			if s.Open("next").Tab.WindowID != first.WindowID || !s.placeholders()[first.WindowID].Active {
				s.Fatalf("the tabs are %+v", rig.Tabs(s.T, r.Browser))
			}
		}),
		"a placeholder that will not close is reported, and used again": inAgentWindow(func(s scene, first wire.Tab) {
			s.userDoes(`{ globalThis.remove = chrome.tabs.remove; chrome.tabs.remove = () => Promise.reject(new Error("Tabs cannot be edited right now.")) }`)
			s.Fails(wire.CDPError, wire.TurnEnd, nil, "placeholder", "cannot be edited")
			s.userDoes(`{ chrome.tabs.remove = remove }`)
			if s.Open("next").Tab.WindowID != first.WindowID {
				s.Fatal("another window was opened")
			}
		}),
		"popups in the agent window give the focus back": inAgentWindow(func(s scene, first wire.Tab) {
			s.userDoes(`chrome.windows.update(%d, {focused: true})`, user.WindowID)
			s.awaitFocus(user.WindowID)
			s.openPopupLinks()
			for _, opener := range []string{"a", "button"} {
				s.click(opener, "popup")
				s.awaitFocus(user.WindowID)
			}
			if !s.placeholders()[first.WindowID].Active {
				s.Fatal("the popup stayed in front")
			}
		}),
		"a question about unsaved changes is no visit, and gives the front back": func(s scene) {
			s.userDoes(`chrome.tabs.update(%d, {active: true})`, user.ID)
			s.Open(`<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button>`)
			s.click("button")
			s.Do("mark_handoff", nil)
			s.Do("reload", nil, "beforeunload")
			testbrowser.Eventually(s.T, "the dialog's tab in front", func() bool { return rig.Tabs(s.T, r.Browser)[s.Tab.TabID].Active })
			s.Do("dialog", args{"action": "dismiss"})
			testbrowser.Eventually(s.T, "the user's tab in front", func() bool { return rig.Tabs(s.T, r.Browser)[user.ID].Active })
			s.Do(wire.TurnEnd, nil, "Kept 1 tab")
			s.Do("close_tab", nil)
		},
		"a link's new tab never comes to the front": func(s scene) {
			s.awaitFocus(user.WindowID)
			s.openPopupLinks()
			s.userDoes(`{ globalThis.switches = 0; chrome.tabs.onActivated.addListener(() => switches++) }`)
			if s.click("a", "popup"); rig.Chrome[int](s.T, r.Browser, "switches") != 0 {
				s.Fatal("the user's tab was pushed aside")
			}
		},
	}.runIn(t, r)
}

// It has a browser of its own: for a moment after a popup, a move of the focus is not taken for the user's.
func TestPopupsGiveTheFocusBackToAnotherProgram(t *testing.T) {
	t.Parallel()
	desktop := []string{"DISPLAY=" + rig.Desktop(t)}
	r := rig.WithExtension(t, chromium.Options{Headed: true, Env: desktop})
	s := scene{t, r.Agent(t), r}
	program := testbrowser.Launch(s.T, chromium.Options{Headed: true, Env: desktop}).Open(s.T, r.Site.Page("an editor"))
	s.openPopupLinks()
	testbrowser.Must(s.T, program, page.BringToFront, cdp.Empty{})
	s.awaitFocus(0)
	for _, opener := range []string{"a", "button"} {
		s.click(opener, "popup")
		s.Sees("shifted", "true")
		s.awaitFocus(0)
		testbrowser.Eventually(s.T, "the other program's focus", func() bool { return testbrowser.Eval[bool](s.T, program, "document.hasFocus()") })
	}
}
