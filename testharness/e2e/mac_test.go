package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// This Chromium says that it is on macOS. As there, its windows cannot give the focus back.
const likeMac = `Object.defineProperty(navigator, "userAgentData", {value: {platform: "macOS", brands: navigator.userAgentData.brands}});
{ const update = chrome.windows.update; chrome.windows.update = (id, how) => how.focused === false ? Promise.resolve() : update(id, how) }
globalThis.disturbances = 0;
for (const event of [chrome.windows.onCreated, chrome.tabs.onActivated]) event.addListener(() => disturbances++);
chrome.windows.onFocusChanged.addListener((id) => disturbances += id > 0);
`

func TestOnMacOSWhileTheUserIsInAnotherProgram(t *testing.T) {
	t.Parallel()
	headed := chromium.Options{Headed: true, Env: []string{"DISPLAY=" + rig.Desktop(t)}}
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	r.Browser = rig.LaunchWith(t, headed, altered(t, r.Home, [3]string{"worker.js", "", likeMac}))
	r.AwaitBrowsers(t, 1)
	program := testbrowser.Launch(t, headed).Open(t, r.Site.Page("a terminal"))
	testbrowser.Must(t, program, page.BringToFront, cdp.Empty{})
	scene{t, nil, r}.awaitFocus(0)
	rig.Chrome[int](t, r.Browser, "disturbances = 0")

	visits := make(chan string, 10)
	r.Site.HandleFunc("/visit", func(w http.ResponseWriter, request *http.Request) {
		visits <- fmt.Sprintf("%s|%s", request.Referer(), request.Header.Get("Cookie"))
		site.WritePage(w, "<title>Arrived</title>"+counter)
	})
	r.Site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="linked.txt"`)
		_, _ = w.Write([]byte("linked"))
	})
	link := func(url, attributes string) string {
		return fmt.Sprintf(`<a href=%q target=_blank %s>Go</a>`, url, attributes)
	}
	wantVisit := func(s scene, want string) {
		s.Helper()
		if got := testbrowser.Receive(s.T, visits); got != want {
			s.Fatalf("the server got the referrer and cookies %q, want %q", got, want)
		}
	}
	wantOwnTabs := func(s scene, count int) {
		s.Helper()
		s.Do("tabs", args{"scope": "mine"})
		s.times("Tab ", count)
	}
	here, there := r.Site.At("own.test", "/visit"), r.Site.At("other.test", "/visit")
	scenarios{
		"a link's tab has the referrer and the cookies that it would have had": func(s scene) {
			s.Do("new_tab", args{"url": s.elsewhere("other.test", `<script>document.cookie = "strict=1; SameSite=Strict"; document.cookie = "lax=1"</script>`)})
			from := s.elsewhere("own.test", `<script>document.cookie = "own=1; SameSite=Strict"</script>`+
				link(here, "id=same")+link(there, "id=cross")+link(there, "id=bare rel=noreferrer")+link("#part", "id=self"))
			s.Do("navigate", args{"url": from})
			for target, want := range map[string]string{"#same": from + "|own=1", "#cross": r.Site.At("own.test", "/") + "|lax=1", "#bare": "|lax=1"} {
				popup := popupIn(s.T, s.Do("click", args{"target": target}, "/visit"))
				wantVisit(s, want)
				s.Do("select_tab", args{"tabId": popup})
				s.click("button")
				s.Sees("[clicks, history.length, opener]", "[1,1,null]")
				if tab := rig.Tabs(s.T, r.Browser)[popup]; tab.GroupTitle == "" {
					s.Fatalf("it is in no group: %+v", tab)
				}
				s.Do("close_tab", nil)
			}
			s.Do("snapshot", args{"tabId": popupIn(s.T, s.Do("click", args{"target": "#self"}))}, `link "Go"`)
		},
		"the page's referrer policy holds": func(s scene) {
			r.Site.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Referrer-Policy", "no-referrer")
				site.WritePage(w, link(r.Site.At("third.test", "/visit"), ""))
			})
			s.Do("new_tab", args{"url": r.Site.URL("/private")})
			s.click("a", "popup")
			wantVisit(s, "|")
		},
		"the page's listeners have their say": func(s scene) {
			s.Open(link("/visit", `id=no onclick="return false"`) + link("/wrong", `id=moved onclick="event.stopPropagation(); this.href = '/visit'"`) +
				link("/visit", `id=asks onclick="return confirm('Leave?')"`))
			from := s.Tab.URL
			s.click("#no")
			wantOwnTabs(s, 1)
			s.click("#moved", "popup")
			wantVisit(s, from+"|")
			s.click("#asks", "Leave?")
			s.Do("dialog", args{"action": "accept"})
			wantVisit(s, from+"|")
		},
		"a download leaves no tab": func(s scene) {
			s.Open(link("/file", ""))
			s.click("a", "linked.txt")
			s.Lacks("popup", "none stayed open")
			wantOwnTabs(s, 1)
		},
		"a blocked site is not loaded": func(s scene) {
			s.Policy = []byte(`{"sites": {"deny": ["blocked.test"]}}`)
			s.Open(link("/visit", "id=open") + link("/leads", "id=blocked"))
			r.Site.Handle("/leads", http.RedirectHandler(r.Site.At("blocked.test", "/visit"), http.StatusFound))
			from := s.Tab.URL
			s.Try("click", args{"target": "#blocked"})
			s.click("#open", "popup")
			wantVisit(s, from+"|") // and no other before it
		},
		"a slow server's tab is told of": func(s scene) {
			s.Open(link("/api?delay=1h", ""))
			s.click("a", "popup", "delay=1h")
		},
		"keys and clicks that differ there are pointed out": func(s scene) {
			s.Open(`<input id=field value=old><button>Row</button>`)
			s.Fails(wire.InvalidArgument, "press_key", args{"key": "SelectAll"}, "as in ControlOrMeta+a")
			s.Do("press_key", args{"target": "input", "key": "Control+a"}, "macOS", "ControlOrMeta+a")
			s.Do("press_key", args{"target": "input", "key": "ControlOrMeta+a"})
			s.Lacks("macOS")
			s.Sees("[field.selectionStart, field.selectionEnd]", "[0,3]")
			s.Do("click", args{"target": "button", "modifiers": []string{"Control"}}, "context menu", "ControlOrMeta")
		},
	}.runIn(t, r)
	if count := rig.Chrome[int](t, r.Browser, "disturbances"); count != 0 || !testbrowser.Eval[bool](t, program, "document.hasFocus()") {
		t.Fatalf("a window opened or came forward, or a tab did: %d times", count)
	}
}
