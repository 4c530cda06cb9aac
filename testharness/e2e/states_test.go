package e2e

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// Most of these states arise only in a browser with a window.
func TestTheBrowsersOwnStates(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{Headed: true})
	rig.UserOpens(t, r.Browser, r.Site.Page("the user's"))
	for _, all := range []scenarios{unshownScenarios, scriptlessScenarios, warningScenarios, printScenarios, promptScenarios, signInScenarios} {
		for name, scenario := range all {
			t.Run(name, func(t *testing.T) { scenario(scene{t, r.Agent(t), r}) })
		}
	}
}

func TestTheBrowsersOwnStatesWithoutTheExtension(t *testing.T) {
	t.Parallel()
	r := rig.UnderWazero(t, chromium.Options{})
	for _, all := range []scenarios{scriptlessScenarios, signInScenarios} {
		for name, scenario := range all {
			t.Run(name, func(t *testing.T) { scenario(scene{t, r.Agent(t), r}) })
		}
	}
}

func (s scene) wantInFront(tab int) {
	s.Helper()
	testbrowser.Eventually(s.T, fmt.Sprint("tab ", tab, " in front"), func() bool { return rig.Tabs(s.T, s.rig.Browser)[tab].Active })
}

// unshownScenarios are about tabs that have never been shown in their window.
var unshownScenarios = scenarios{
	"a sign-in through a popup of another site": func(s scene) {
		user := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page("the user's"))
		done := s.rig.Site.Page(`<script>opener.postMessage(new URLSearchParams(location.search).get("name")); close()</script>`)
		login := s.elsewhere("login.test", `<form action="`+done+`"><input name=name><label><input type=checkbox required>Allow</label></form>`)
		app := s.Open(`<button onclick="window.open('` + login + `', 'auth', 'width=400,height=400')">Sign in</button><h1 id=out></h1>
			<script>onmessage = (e) => out.textContent = "Hello, " + e.data</script>`).Tab
		s.click("button")
		s.Do("select_tab", args{"tabId": popupIn(s.T, s.Last)})
		s.click("[type=checkbox]")
		s.Do("type", args{"target": "[name=name]", "text": "Ada"})
		s.Do("press_key", args{"key": "Enter"})
		s.Do("select_tab", args{"tabId": app.TabID})
		s.Do("wait", args{"text": "Hello, Ada"})
		s.wantInFront(user.ID)
	},
	"a discarded tab takes input, and has not been visited": func(s scene) {
		user := rig.UserOpens(s.T, s.rig.Browser, s.rig.Site.Page("the user's"))
		s.Open(counter + "<input>")
		s.Do("mark_handoff", nil)
		s.Do(wire.TurnEnd, nil)
		id := rig.Chrome[int](s.T, s.rig.Browser, `(await chrome.tabs.discard(%d)).id`, s.Tab.TabID)
		s.until("snapshot", args{"tabId": id}, `button "Go"`)
		s.click("button")
		s.Do("type", args{"target": "input", "text": "ok"})
		s.Sees(`[clicks, document.querySelector("input").value]`, `[1,"ok"]`)
		s.wantInFront(user.ID)
		s.Do(wire.SessionEnd, nil)
	},
}

const mail = `<label><input type=checkbox> Seen it</label><input id=reply><select><option>Low<option>High</select><details><summary>More</summary>Quoted text</details>`

func (s scene) operateMail(frame string) {
	s.Helper()
	in := func(css string) string { return fmt.Sprintf("%slocator(%q)", frame, css) }
	s.click(in("label"), "[checked]")
	s.fill(in("#reply"), "ok", `"ok"`)
	s.Do("press_key", args{"target": in("#reply"), "key": "!"})
	s.fill(in("select"), "High")
	s.click(in("summary"), "Quoted text")
	s.Fails(wire.Timeout, "wait", brief(args{"text": "Never"}), "Never")
	s.Do("evaluate", args{"target": in("#reply"), "expression": "(e) => [e.previousSibling.control.checked, e.value, e.nextSibling.value]"})
	s.Value(`[true,"ok!","High"]`)
}

var scriptlessScenarios = scenarios{
	"a frame without scripts": func(s scene) {
		s.Open(`<iframe sandbox width=600 src="` + s.rig.Site.Page(mail) + `"></iframe>`)
		s.operateMail("frameLocator('iframe').")
	},
	"a file that its server has sandboxed": func(s scene) {
		s.rig.Site.HandleFunc("/raw", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
			site.WritePage(w, mail)
		})
		s.Do("new_tab", args{"url": s.rig.Site.URL("/raw")}, "Seen it")
		s.operateMail("")
		s.Do("extract", nil, "Quoted text")
		s.Do("screenshot", nil)
	},
}

// untrustedSite serves a page over HTTPS, with a certificate that nobody has signed.
func untrustedSite(t *testing.T) (url string, visits *atomic.Int64) {
	visits = &atomic.Int64{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { visits.Add(1); site.WritePage(w, "Inside") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, visits
}

var warningScenarios = scenarios{
	"a certificate warning is named, and has ways out": func(s scene) {
		const warning = "a certificate warning (net::ERR_CERT_AUTHORITY_INVALID)"
		url, visits := untrustedSite(s.T)
		s.Open(`<a href="` + url + `">Intranet</a>`)
		s.Fails(wire.NavigationFailed, "click", args{"target": "a"}, warning, url, "browser_request_manual_handoff")
		s.Fails(wire.NavigationFailed, "snapshot", nil, warning)
		s.Do("back", nil, "Intranet")
		s.Fails(wire.NavigationFailed, "forward", nil, warning)
		s.Fails(wire.NavigationFailed, "navigate", args{"url": url + "/other"}, "warning", url+"/other")
		s.Do("navigate", args{"url": s.rig.Site.Page(counter)})
		s.click("button")
		s.Sees("clicks", "1")
		s.Fails(wire.NavigationFailed, "new_tab", args{"url": url}, warning)
		tab := s.Tab.TabID
		s.Do(wire.TurnEnd, nil)
		if openTabs(s.T, s.rig, nil, tab); visits.Load() != 0 {
			s.Fatal("the site was visited")
		}
	},
	"the user goes past a warning": func(s scene) {
		url, _ := untrustedSite(s.T)
		s.Fails(wire.NavigationFailed, "new_tab", args{"url": strings.Replace(url, "127.0.0.1", "intranet.test", 1)}, "warning")
		s.Do("request_manual_handoff", args{"reason": "Go on if you trust this site"})
		s.Do(wire.TurnEnd, nil)
		rig.Peek[any](s.T, s.rig.Browser, rig.Tabs(s.T, s.rig.Browser)[s.Tab.TabID].TargetID, `document.querySelector("#proceed-link").click()`)
		s.until("snapshot", nil, "Inside")
	},
}

func TestTheWarningBeforePlainHTTP(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	rig.Check(t, os.Mkdir(filepath.Join(profile, "Default"), 0o700),
		os.WriteFile(filepath.Join(profile, "Default", "Preferences"), []byte(`{"https_only_mode_enabled": true}`), 0o600))
	r := rig.WithExtension(t, chromium.Options{Headed: true, Profile: profile})
	s := scene{t, r.Agent(t), r}
	s.Do("new_tab", args{"url": s.onLocalhost(counter)})
	s.Fails(wire.NavigationFailed, "navigate", args{"url": r.Site.Page("plain")}, "does not support HTTPS", "browser_request_manual_handoff")
	s.Do("snapshot", nil, "does not support HTTPS")
	s.Do("back", nil, `button "Go"`)
	s.click("button")
	s.Sees("clicks", "1")
}

const printing = `<script>log = []; for (const type of ["afterprint", "hashchange", "popstate"]) addEventListener(type, () => log.push(type)); history.replaceState(7, "")</script>`

var printScenarios = scenarios{
	"the print dialog is named, and closed when the agent goes on": func(s scene) {
		s.Open(printing + `<button id=receipt onclick="print(); log.push('on')">Print</button><button id=done onclick="log.push('done')">Done</button>`)
		s.click("#receipt", "print dialog", "browser_request_manual_handoff")
		s.Fails(wire.Unsupported, "dialog", args{"action": "accept"}, "Only the user")
		s.click("#done", "Closed the print dialog")
		s.Sees("[log, history.state, history.length]", `[["afterprint","on","done"],7,1]`)
	},
	"the print dialog of a frame": func(s scene) {
		s.Open(`<iframe src="` + s.elsewhere("other.test", `<button onclick="print(); this.textContent = 'Over'">Print</button>`) + `"></iframe>`)
		s.click("frameLocator('iframe').locator('button')", "print dialog")
		s.Do("dialog", args{"action": "dismiss"}, "Dismissed the print dialog", "Over")
	},
	"a page that prints as it loads": func(s scene) {
		s.Open(`<h1>Receipt</h1><script>onload = () => print()</script>`, "print dialog")
		s.Do("snapshot", nil, "Receipt")
	},
	"a print dialog in front is left to the user": func(s scene) {
		s.Open(`<button onclick="print()">Print</button>`)
		s.click("button", "print dialog")
		s.Do("request_manual_handoff", args{"reason": "Choose a printer"})
		s.Do(wire.TurnEnd, nil)
		s.Fails(wire.DialogOpen, "snapshot", nil, "print dialog")
		s.Do("dialog", args{"action": "dismiss"})
		s.Do("snapshot", nil, "Print")
	},
	"a busy page is not taken for one that prints": func(s scene) {
		s.Open(`<button onclick="for (const end = Date.now() + 1500; Date.now() < end;); this.textContent = 'Over'">Work</button>`)
		s.click("button", "Over")
	},
}

// onLocalhost serves markup where the browser allows what it keeps for secure sites.
func (s scene) onLocalhost(markup string) string { return s.elsewhere("localhost", markup) }

var promptScenarios = scenarios{
	"requests for permission are named": func(s scene) {
		const functions = "[Notification.requestPermission, navigator.geolocation.getCurrentPosition].map(String)"
		s.Do("new_tab", args{"url": s.onLocalhost(`<button id=place onclick="navigator.geolocation.getCurrentPosition(() => {})">Near me</button>
			<button id=bell onclick="Notification.requestPermission()">Tell me</button><button id=idle>Idle</button><script>before = ` + functions + `</script>`)})
		s.click("#place", "whether the page may know their location", "browser_request_manual_handoff")
		s.click("#bell", "whether the page may show notifications")
		s.Lacks("location")
		s.click("#idle", "No change")
		s.Do("evaluate", args{"expression": "String(before) == " + functions})
		s.Value("true")
	},
	"a request that is refused unasked is not": func(s scene) {
		s.Open(`<button onclick="navigator.geolocation.getCurrentPosition(() => {}, () => this.textContent = 'Refused')">Near me</button>`)
		s.click("button", "Refused")
		s.Lacks("asking")
	},
	"a passkey prompt is named, also when it blocks a click": func(s scene) {
		s.Do("new_tab", args{"url": s.onLocalhost(counter + `<a href=# onclick="navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}}); return false">Passkey</a>`)})
		s.click("a", "asking the user for a passkey")
		testbrowser.Eventually(s.T, "the prompt to block input", func() bool { return !s.Try("click", args{"target": "button"}).OK })
		s.Has("asking the user for a passkey")
		s.Lacks("events to itself")
		s.Do("reload", nil)
		s.click("button")
		s.Sees("clicks", "1")
	},
	"the sign-in prompt of a request is named when it blocks a click": func(s scene) {
		url, _ := s.guardedByPassword("api.test")
		s.Do("new_tab", args{"url": s.elsewhere("api.test", counter+`<a href=# onclick="fetch('`+url+`'); return false">Load</a>`)})
		s.click("a", "Still waiting")
		s.Fails(wire.NotActionable, "click", args{"target": "button"}, "name and password for GET "+url)
	},
	"the sign-in prompt of a request is named when it halts the page": func(s scene) {
		url, _ := s.guardedByPassword("sync.test")
		s.Do("new_tab", args{"url": s.elsewhere("sync.test", `<button onclick="x = new XMLHttpRequest; x.open('GET', '`+url+`', false); x.send()">Load</button>`)})
		s.Fails(wire.Timeout, "click", args{"target": "button", "timeoutMs": 1000}, "waiting for GET "+url, "name and password")
	},
}

// guardedByPassword serves a page that only ada may see, and counts the passwords that are offered to it.
func (s scene) guardedByPassword(host string) (url string, offers *atomic.Int64) {
	offers = &atomic.Int64{}
	s.rig.Site.HandleFunc(host+"/staging", func(w http.ResponseWriter, r *http.Request) {
		user, password, offered := r.BasicAuth()
		if offered {
			offers.Add(1)
		}
		if user == "ada" && password == "made@up-9f3" {
			site.WritePage(w, "Welcome")
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Staging"`)
		http.Error(w, "No entry", http.StatusUnauthorized)
	})
	return s.rig.Site.At(host, "/staging"), offers
}

func withPassword(url, password string) string {
	return strings.Replace(url, "//", "//ada:"+password+"@", 1)
}

var signInScenarios = scenarios{
	"a password in the address answers the server, and reaches neither the page nor the reply": func(s scene) {
		url, offers := s.guardedByPassword("staging.test")
		s.Fails(wire.NavigationFailed, "new_tab", args{"url": url}, "asks for a user name and password")
		if s.Fails(wire.NavigationFailed, "navigate", args{"url": withPassword(url, "wrong")}, "asks for a user name and password"); offers.Load() != 1 {
			s.Fatalf("the wrong password was offered %d times", offers.Load())
		}
		s.Do("navigate", args{"url": withPassword(url, "made%40up-9f3")}, "Welcome")
		s.Lacks("9f3")
		s.Sees(`fetch("/staging").then((r) => [r.status, document.baseURI.includes("@")])`, "[200,false]")
	},
	"it is not given to a site that the address leads on to": func(s scene) {
		url, offers := s.guardedByPassword("stranger.test")
		s.rig.Site.Handle("/onward", http.RedirectHandler(url, http.StatusFound))
		if s.Fails(wire.NavigationFailed, "new_tab", args{"url": withPassword(s.rig.Site.URL("/onward"), "made%40up-9f3")}, url); offers.Load() != 0 {
			s.Fatal("the password was offered")
		}
	},
}
