package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// till is a place on the site that notes every request.
type till struct {
	scene
	path string

	mu  sync.Mutex
	got []string
}

func (s scene) till() *till {
	t := &till{scene: s, path: "/till/" + s.Session}
	s.rig.Site.HandleFunc(t.path, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		t.mu.Lock()
		t.got = append(t.got, r.URL.RawQuery+string(body))
		t.mu.Unlock()
		site.WritePage(w, "<title>Till</title>Thanks")
	})
	return t
}

func (t *till) at(host, query string) string { return t.rig.Site.At(host, t.path+"?"+query) }

func (t *till) has(want ...string) {
	t.Helper()
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Equal(t.got, want) {
		t.Fatalf("the server got %q, want %q", t.got, want)
	}
}

func (t *till) checkout() string {
	return `<form method=post action="` + t.path + `"><p>Total <b id=sum>$12.00</b></p><input name=who aria-label=Name> <input name=cardNumber aria-label=Card>
		<div id=wrap style="position:fixed;left:100px;top:200px"><button id=buy style="width:200px;height:60px"><span>Place</span> <i>order</i></button></div></form>`
}

func (s scene) redirect(to string) string {
	s.rig.Site.Handle("/redirect/"+s.Session, http.RedirectHandler(to, http.StatusFound))
	return s.rig.Site.URL("/redirect/" + s.Session)
}

func (s scene) follow(policy string) { s.Policy = []byte(policy) }

// held makes a call that must be held for that reason, and returns its id.
func (s scene) held(reason, tool string, a args, texts ...string) string {
	s.Helper()
	held := s.Fails(wire.ConfirmationRequired, tool, a, texts...).Error
	if s.Has(held.ID); held.Reason != reason || held.ID == "" {
		s.Fatalf("held as %+v, want the reason %s", held.Held, reason)
	}
	return held.ID
}

// allow does what it takes before confirm runs the latest held call.
func (s scene) allow() args {
	s.Helper()
	held := s.Last.Error
	if held.Approver == wire.ApproverUser {
		rig.LocalValue[any](s, s.rig.Browser, "guard.answer", port.Answer{ID: held.ID, Answer: wire.AnswerOnce})
	}
	return args{"id": held.ID}
}

const askAboutMoney = `{"sites": {"ask": ["purchase", "payment_input", "password_input"]}}`

func TestGate(t *testing.T) {
	t.Parallel()
	all := scenarios{}
	for _, group := range []scenarios{elementRules, siteRules, categoryRules} {
		maps.Copy(all, group)
	}
	rig.InBothHosts(t, all.runIn)
}

var elementRules = scenarios{
	"a held purchase sends nothing, and runs once": func(s scene) {
		s.follow(askAboutMoney)
		till := s.till()
		s.Open(till.checkout() + logClicks)
		s.Policy = nil // the session keeps it
		mouse := args{"type": "mousePressed", "x": 150, "y": 220, "button": "left", "clickCount": 1}
		for _, way := range []struct {
			tool string
			args args
		}{
			{"click", args{"target": "#wrap"}}, {"double_click", args{"target": "#buy i"}}, {"locator", args{"target": "#buy", "action": "click"}},
			{"dom_cua", args{"action": "click", "nodeId": s.Ref("Place order")}}, {"cua", args{"action": "click", "x": 150, "y": 220}},
			{"cua", args{"action": "drag", "path": []args{{"x": 150, "y": 220}, {"x": 152, "y": 220}}}},
			{"press_key", args{"target": "#buy", "key": "Space"}}, {"press_key", args{"target": "[name=who]", "key": "Enter"}},
			{"type", args{"target": "[name=who]", "text": "Ada\n"}}, {"cdp", args{"method": "Input.dispatchMouseEvent", "params": mouse}},
			{"batch", args{"steps": []args{{"tool": "click", "args": args{"target": "#buy"}}}}},
		} {
			s.Do("confirm", args{"id": s.held("purchase", way.tool, way.args, "app.test"), "action": "deny"})
		}
		s.locate("#buy", "focus")
		withdrawn := s.held("purchase", "press_key", args{"key": "Enter"})
		s.Do("confirm", args{"id": withdrawn, "action": "deny"})
		s.Fails(wire.NotFound, "confirm", args{"id": withdrawn})
		s.Sees(`[log, document.forms[0].who.value]`, `[[],""]`)

		id := s.held("purchase", "click", args{"target": "#buy"})
		if s.held("purchase", "click", args{"target": "#buy"}) != id || !strings.Contains(s.Last.Error.Question, `button "Place order" near "$12.00"`) {
			s.Fatalf("the same call is held as %+v", s.Last.Error.Held)
		}
		s.rig.Agent(s).Fails(wire.NotFound, "confirm", args{"id": id})
		approved := s.allow()
		till.has()
		s.Do("confirm", approved, "Thanks")
		s.Fails(wire.NotFound, "confirm", approved)
		till.has("who=&cardNumber=")
	},
	"an approval is for the page as it was": func(s scene) {
		s.follow(askAboutMoney)
		till := s.till()
		s.Open(till.checkout())
		for _, change := range []string{`sum.textContent = "$1200.00"`, `document.forms[0].who.value = "Eve"`, `buy.replaceWith(buy.cloneNode(true))`} {
			s.held("purchase", "click", args{"target": "#buy"})
			approved := s.allow()
			s.Behind(change)
			s.Fails(wire.StaleRef, "confirm", approved, "nothing was done")
		}
		s.held("purchase", "click", args{"target": "#buy"})
		approved := s.allow()
		s.Do("reload", nil)
		s.Fails(wire.StaleTab, "confirm", approved)
		till.has()

		// It is also for the tab that was current then.
		s.held("purchase", "click", args{"target": "#buy"})
		approved = s.allow()
		s.Open(`<button id=buy>Buy now</button>`)
		s.Do("confirm", approved, "Thanks")
		till.has("who=&cardNumber=")
	},
	"fields are judged however they are reached": func(s scene) {
		s.follow(askAboutMoney)
		till := s.till()
		s.Open(till.checkout() + `<select autocomplete=cc-exp-year><option>2030<option>2031</select><label>密码 <input id=secret></label>`)
		const values = `[...document.querySelectorAll("input,select")].map((e) => e.value).join()`
		s.held("payment_input", "fill", args{"target": "select", "text": "2031"})
		s.held("password_input", "fill", args{"target": "label", "text": "hunter2"})
		s.Lacks("hunter2")
		s.click("[name=cardNumber]")
		s.held("payment_input", "type", args{"text": "4"})
		s.held("payment_input", "press_key", args{"key": "ControlOrMeta+v"})
		s.held("payment_input", "cdp", args{"method": "Input.insertText", "params": args{"text": "4"}})
		s.Do("press_key", args{"key": "Shift+Tab"})
		s.held("payment_input", "fill", args{"fields": []args{{"target": "[name=who]", "text": "Ada"}, {"target": "[name=cardNumber]", "text": "41"}, {"target": "select", "text": "2031"}}})
		s.Sees(values, `",,2030,"`)
		s.Do("confirm", s.allow(), "Filled 3 fields")
		s.Sees(values, `"Ada,41,2031,"`)

		s.held("payment_input", "type", args{"target": "[name=who]", "text": "m\t42"}, "but for its last 2 characters")
		s.Sees(values, `"Adam,41,2031,"`)
		s.Do("confirm", s.allow())
		s.Sees(values, `"Adam,42,2031,"`)
		s.held("purchase", "type", args{"target": "[name=cardNumber]", "text": "3\n"}, "payment field")
		s.Do("confirm", s.allow(), "Thanks")
		till.has("who=Adam&cardNumber=423")
	},
	"a drawn select is judged, and so is what fill clicks in it": func(s scene) {
		s.follow(askAboutMoney)
		s.Open(`<div id=year role=combobox autocomplete=cc-exp-year aria-controls=list tabindex=0 onclick="list.hidden = false">Year</div>
			<div id=plan role=combobox aria-controls=list tabindex=0 onclick="list.hidden = false">Plan</div>
			<div id=list hidden style="cursor:pointer" onclick="picked = true"><p>2031<p>Buy now</div><script>picked = false</script>`)
		s.held("payment_input", "fill", args{"target": "#year", "text": "2031"})
		s.Sees("list.hidden", "true")
		s.held("purchase", "fill", args{"target": "#plan", "text": "Buy now"})
		s.Sees("picked", "false")
	},
	"what only looks like a purchase goes ahead, and what hovering brings up does not": func(s scene) {
		s.follow(askAboutMoney)
		s.Open(`<style>#card { position: fixed; left: 0; top: 200px; width: 200px; height: 100px } #card b { display: none; height: 100%; cursor: pointer } #card:hover b { display: block }</style>
			<label><input type=radio>Pay with card</label><form onsubmit="return false"><input id=q><button>Search</button><button>Buy now</button></form><div id=card><b id=hidden>Buy now</b></div>` + logClicks)
		s.click("label")
		s.Do("type", args{"target": "#q", "text": "buy now\n"})
		s.Behind(`log = []`)
		s.held("purchase", "click", args{"target": "#card"})
		s.locate("#q", "hover")
		s.held("purchase", "cua", args{"action": "click", "x": 100, "y": 250})
		s.Sees(`log`, `[]`)
	},
	"a batch goes on from its held step": func(s scene) {
		s.follow(askAboutMoney)
		till := s.till()
		s.Open(till.checkout())
		s.held("payment_input", "batch", args{"steps": []args{
			{"tool": "type", "args": args{"target": "[name=who]", "text": "Ada"}}, {"tool": "type", "args": args{"target": "[name=cardNumber]", "text": "41"}},
			{"tool": "click", "args": args{"target": "#buy"}}, {"tool": "wait", "args": args{"text": "Thanks"}},
		}}, "Step 2 (type)", "1. Typed")
		s.held("purchase", "confirm", s.allow())
		till.has()
		s.Do("confirm", s.allow(), "Thanks")
		till.has("who=Ada&cardNumber=41")
	},
}

var siteRules = scenarios{
	"no request leaves for a blocked site": func(s scene) {
		s.follow(`{"sites": {"deny": ["Bücher.test"], "allow": ["bücher.test"]}}`)
		till := s.till()
		blocked := till.at("www.xn--bcher-kva.test", "blocked")
		for _, host := range []string{"BÜCHER.test", "a.xn--bcher-kva.test.", "x@bücher。test"} {
			s.Fails(wire.Denied, "new_tab", args{"url": till.at(host, "")}, "xn--bcher-kva.test")
		}
		s.Fails(wire.InvalidArgument, "new_tab", args{"url": till.at("0x7f.1", "")})
		s.Fails(wire.Denied, "extract", args{"urls": []string{blocked}})
		s.Fails(wire.Denied, "download", args{"action": "start", "url": blocked})
		redirect := s.redirect(blocked)
		s.Fails(wire.Denied, "extract", args{"urls": []string{redirect}})
		s.Open(fmt.Sprintf(`<a id=link href=%q>Link</a> <a id=popup target=_blank href=%q>Popup</a> <button onclick="window.open('%s')">Open</button> <iframe src=%[2]q></iframe>`,
			till.at("xn--bcher-kva.test.", "link"), blocked, redirect))
		tab := s.Tab.TabID
		s.Fails(wire.Denied, "cdp", args{"method": "Page.navigate", "params": args{"url": blocked}})
		s.Fails(wire.Denied, "cdp", args{"method": "Network.getCookies", "params": args{"urls": []string{blocked}}})
		s.Fails(wire.Denied, "cdp", args{"method": "Network.getAllCookies"})
		s.Fails(wire.Denied, "locator", args{"target": "#link", "action": "downloadMedia"})
		s.click("#popup", "popup was stopped")
		s.click("button", "popup was stopped")
		s.Fails(wire.Denied, "click", args{"target": "#link", "tabId": tab}, "browser_back")
		s.Fails(wire.Denied, "evaluate", args{"expression": "1"})
		s.Do("back", nil, "Link")
		s.Fails(wire.Denied, "forward", nil)
		s.Fails(wire.Denied, "navigate", args{"url": redirect}, "blocks www.xn--bcher-kva.test")
		till.has()

		s.rig.Agent(s).Do("new_tab", args{"url": blocked}, "Thanks")
		till.has("blocked")
	},
	"a site that asks first shows nothing, also after a redirect": func(s scene) {
		s.follow(`{"sites": {"confirm": ["vault.test"]}}`)
		till := s.till()
		s.held("listed_site", "new_tab", args{"url": till.at("vault.test", "")}, "vault.test")
		till.has()
		vault := s.elsewhere("vault.test", `<button id=go>Balance 42</button>`+logClicks)
		redirect := s.redirect(vault)
		s.held("listed_site", "extract", args{"urls": []string{redirect, s.rig.Site.Page("Open news")}}, "Open news")
		s.Lacks("Balance")
		s.Do("confirm", s.allow(), "Balance 42")

		s.Open(`<a href="` + redirect + `">Go</a>`)
		s.held("listed_site", "click", args{"target": "a"}, "was carried out", "Clicked")
		s.Lacks("Balance")
		s.Do("confirm", s.allow(), "Balance 42")
		for tool, a := range map[string]args{
			"snapshot": nil, "extract": nil, "screenshot": nil, "console": nil, "network": nil, "reload": nil, "wait": {"text": "Balance"}, "click": {"target": "nothing"},
			"evaluate": {"expression": "document.body.innerText"}, "cdp": {"method": "DOM.getDocument"}, "dialog": {"action": "get"},
		} {
			s.held("listed_site", tool, a)
			s.Lacks("Balance")
		}
		s.held("listed_site", "click", args{"target": "#go"})
		approved := s.allow()
		s.Behind(`go.textContent = "Close account"`)
		s.Fails(wire.StaleRef, "confirm", approved)
		s.Sees("log", "[]")
		s.held("listed_site", "click", args{"target": "#go"})
		s.Do("confirm", s.allow(), "Clicked")
		s.Sees("log", `["p:go","c:go"]`)
		s.Do("back", nil, "Go")
		s.held("listed_site", "batch", args{"steps": []args{{"tool": "click", "args": args{"target": "a"}}}})
		s.Lacks("Close account", "Balance")
		s.Behind(`document.cookie = "token=Balance"; localStorage.token = "Balance"`)
		s.Do("state", args{"action": "save", "path": "login.json", "all": true}, "protect vault.test")
		if saved, err := os.ReadFile(filepath.Join(s.Dir, "login.json")); err != nil || strings.Contains(string(saved), "Balance") {
			s.Fatalf("saved %s, %v", saved, err)
		}
		s.Do("close_tab", nil)
	},
	"frames and popups go by their own site": func(s scene) {
		s.follow(`{"sites": {"confirm": ["vault.test"]}}`)
		vault := s.elsewhere("vault.test", `<body style="margin:0"><button style="width:200px;height:100px" onclick="this.textContent = 'Moved'">Balance 42</button>`)
		s.Open(`<iframe style="position:fixed;left:0;top:100px" src="`+vault+`"></iframe><a target=_blank href="`+vault+`">Popup</a>`, "keep back the frames of vault.test")
		s.Lacks("Balance")
		s.Do("extract", nil)
		s.Lacks("Balance")
		s.Fails(wire.NotFound, "click", brief(args{"target": "getByText('Balance')"}))
		s.Lacks("42")
		const inFrame = "frameLocator('iframe').getByRole('button')"
		s.held("listed_site", "screenshot", nil)
		s.held("listed_site", "cdp", args{"method": "Page.captureScreenshot"})
		s.held("listed_site", "evaluate", args{"target": inFrame, "expression": "(e) => e.textContent"})
		s.held("listed_site", "locator", args{"target": inFrame, "action": "count"})
		s.held("listed_site", "cua", args{"action": "click", "x": 50, "y": 150})
		s.Do("confirm", s.allow(), "Moved")
		s.held("listed_site", "press_key", args{"key": "a"})

		s.click("a")
		s.Do("select_tab", args{"tabId": popupIn(s.T, s.Last)}, "Approval is needed")
		s.Lacks("Balance")
		s.held("listed_site", "snapshot", nil)
	},
	"a new site asks by category": func(s scene) {
		s.follow(`{"sites": {"firstVisit": ["input"], "allow": ["known.test"]}}`)
		s.Open(`<button>Go</button>`, "Go")
		s.locate("button", "innerText")
		s.held("first_visit", "click", args{"target": "button"})
		s.Do("navigate", args{"url": s.elsewhere("a.known.test", `<button>Go</button>`)})
		s.click("button")
	},
}

var categoryRules = scenarios{
	"a policy denies, asks, and is not lifted": func(s scene) {
		s.follow(`{"deny": ["evaluate"]}`)
		s.Fails(wire.InvalidArgument, "tabs", nil, `"evaluate"`)
		s.follow(`{"deny": ["eval", "download_url"], "confirm": ["upload", "navigation"]}`)
		page := s.rig.Site.Page(`<input type=file>`)
		s.held("category", "new_tab", args{"url": page})
		s.Do("confirm", s.allow())
		s.follow(`{}`)
		s.Fails(wire.Denied, "evaluate", args{"expression": "window.ran = 1"}, "eval")
		s.Fails(wire.Denied, "batch", args{"steps": []args{{"tool": "cdp", "args": args{"method": "Runtime.evaluate", "params": args{"expression": "window.ran = 1"}}}}})
		s.Fails(wire.Denied, "download", args{"action": "start", "url": page})
		s.held("category", "extract", args{"urls": []string{page}})
		s.put("cv.txt", "", "Ada")
		s.held("category", "upload", args{"target": "input", "files": []string{"cv.txt"}})
		s.Sees(`[window.ran, document.querySelector("input").files.length]`, `[null,0]`)
		s.Do("confirm", s.allow())
		s.Sees(`document.querySelector("input").files[0].text()`, `"Ada"`)
	},
	"a download leaves no file unless it is allowed": func(s scene) {
		name := s.Session + ".txt"
		s.rig.Site.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment")
			_, _ = io.WriteString(w, "report")
		})
		files := func(want int) {
			s.Helper()
			testbrowser.Eventually(s, fmt.Sprint(want, " files"), func() bool {
				inBrowser, _ := filepath.Glob(filepath.Join(s.rig.Browser.Downloads, s.Session+"*"))
				inOutput, _ := filepath.Glob(filepath.Join(s.rig.Path("output"), s.Session+"*"))
				return len(inBrowser)+len(inOutput) == want
			})
		}
		s.follow(`{"sites": {"ask": ["download"], "deny": ["blocked.test"]}}`)
		s.Open(`<a id=marked download href="/` + name + `">Save</a> <a id=plain href="/` + name + `">Report</a>`)
		s.held("download", "click", args{"target": "#marked"}, "Nothing was done")
		s.held("download", "locator", args{"target": "#plain", "action": "downloadMedia"})
		s.held("download", "download", args{"action": "start", "url": s.redirect(s.rig.Site.At("blocked.test", "/"+name))})
		s.Fails(wire.Denied, "confirm", s.allow(), "redirects")
		s.held("download", "click", args{"target": "#plain"}, "was stopped")
		s.Do("confirm", s.allow())
		s.Do("download", args{"action": "wait"}, "is complete")
		files(1)
		s.follow(`{"deny": ["download"]}`)
		s.Fails(wire.Denied, "click", args{"target": "#marked"})
		s.Fails(wire.Denied, "click", args{"target": "#plain"}, "was stopped")
		files(1)
	},
}
