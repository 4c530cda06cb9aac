package pi

import (
	"encoding/base64"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// Headless Chromium hides lost clicks and stolen focus, so the loop runs on a desktop too.
func TestWholeLoop(t *testing.T) {
	t.Parallel()
	t.Run("headless", func(t *testing.T) { wholeLoop(t, chromium.Options{}) })
	t.Run("headed", func(t *testing.T) { wholeLoop(t, chromium.Options{Headed: true}) })
}

func wholeLoop(t *testing.T, options chromium.Options) {
	r := rig.WithExtension(t, options)
	orders := serveShop(r.Site)
	in := install(t, r.Home)

	// The user is signed in, in a tab of their own group, and is reading something else.
	account := rig.UserOpens(t, r.Browser, r.Site.URL("/login"))
	rig.Chrome[any](t, r.Browser, `chrome.tabGroups.update(await chrome.tabs.group({tabIds: [%d]}), {title: "Work", color: "red"})`, account.ID)
	reading := rig.UserOpens(t, r.Browser, r.Site.Page(`<title>News</title>`))
	account = wantTab(t, r, account.ID, false)
	recordFocus(t, r)
	wantAccountInPlace := func(attached bool) {
		t.Helper()
		want := account
		want.Attached = attached
		if got := wantTab(t, r, account.ID, attached); got != want || got.GroupTitle != "Work" {
			t.Fatalf("the user's tab is %+v, want %+v", got, want)
		}
	}

	// Pi finds that tab, and claims it only as it now stands.
	p := in.start(t)
	p.prompt()
	found := tabIn(t, p.do("browser_tabs", rig.Args{"query": "account"}, account.Title, account.URL))
	row := fmt.Sprintf("Tab %d %q %s", account.ID, account.Title, account.URL)
	p.fails(wire.StaleTab, "browser_claim_tab", rig.Args{"tabId": found, "title": "Sign in", "url": account.URL}, row)
	p.fails(wire.StaleTab, "browser_claim_tab", rig.Args{"tabId": found, "title": account.Title, "url": r.Site.URL("/login")}, row)
	wantAccountInPlace(false)
	p.do("browser_claim_tab", rig.Args{"tabId": found, "title": account.Title, "url": account.URL}, "Signed in as kim")
	wantAccountInPlace(true)

	// It works in a tab of its own, with one model response for each call.
	scratch := p.open(r.Site.URL("/account"))
	if tab := wantTab(t, r, scratch, true); tab.Active || tab.GroupTitle != "Pi" || tab.GroupColor != "blue" || tab.WindowID != reading.WindowID {
		t.Fatalf("Pi's tab should be behind, in a blue group Pi of the user's window: %+v", tab)
	}
	form := wire.Reply{Text: p.do("browser_navigate", rig.Args{"url": r.Site.URL("/form")})}
	p.do("browser_fill", rig.Args{"target": rig.RefIn(t, form, `textbox "Item"`), "text": "bolts"})
	p.do("browser_click", rig.Args{"target": "getByRole('button', { name: 'Order' })"}, "Thank you")
	if order := testbrowser.Receive(t, orders); order != "kim orders bolts, trusted click: true" {
		t.Fatalf("the site got %q", order)
	}
	p.do("browser_screenshot", nil)
	wantGreenImage(t, p.asked.Images())
	rig.Peek[any](t, r.Browser, wantTab(t, r, scratch, true).TargetID, `document.body.style.height = "2500px"`)
	p.do("browser_screenshot", rig.Args{"fullPage": true}, "tile 1 of 2")
	p.do("browser_screenshot", rig.Args{"tile": 2}, "tile 2 of 2")
	wantGreenImage(t, p.asked.Images()[2:])
	p.do("browser_capabilities", rig.Args{"enable": []string{"browser_cdp"}})
	p.do("browser_cdp", rig.Args{"method": "Runtime.evaluate", "params": rig.Args{"expression": "window.answer = 6 * 7"}}, "42")
	if answer := rig.Peek[int](t, r.Browser, wantTab(t, r, scratch, true).TargetID, "window.answer"); answer != 42 {
		t.Fatalf("the page has %d", answer)
	}
	handoff := p.open(r.Site.URL("/form"))
	p.do("browser_mark_handoff", nil)
	deliverable := p.open(r.Site.URL("/account"))
	p.do("browser_mark_deliverable", nil)

	// The turn ends.
	p.finish()
	wantClosed(t, r, scratch)
	wantTab(t, r, handoff, false)
	wantTab(t, r, deliverable, false)
	wantAccountInPlace(false)

	// The claim is gone, and a mark that is not renewed lapses.
	p.prompt()
	p.fails(wire.NotOwner, "browser_snapshot", rig.Args{"tabId": account.ID})
	p.do("browser_mark_deliverable", rig.Args{"tabId": deliverable})
	p.finish()
	wantClosed(t, r, handoff)
	wantTab(t, r, deliverable, false)

	// Pi restarts, and then the relay, with no pairing step.
	worksAgain := func() {
		t.Helper()
		p.prompt()
		tab := tabIn(t, p.do("browser_new_tab", rig.Args{"url": r.Site.URL("/account")}, "Signed in as kim"))
		wantTab(t, r, tab, true)
		p.finish()
		wantClosed(t, r, tab)
	}
	p.Quit()
	p = in.start(t)
	worksAgain()
	rig.JSON[struct{}](t, r.Home, "daemon", "stop")
	worksAgain()
	p.Quit()
	wantTab(t, r, deliverable, false)
	wantAccountInPlace(false)

	// The user's active tab never changed. Their own switch shows that the recorder would have noticed.
	if changes := focusChanges(t, r); len(changes) > 0 || !wantTab(t, r, reading.ID, false).Active {
		t.Fatalf("the user was disturbed: %q", changes)
	}
	rig.Chrome[any](t, r.Browser, `chrome.tabs.update(%d, {active: true})`, account.ID)
	testbrowser.Eventually(t, "the record of the user's own switch", func() bool { return len(focusChanges(t, r)) > 0 })
}

// serveShop serves a site that knows its user by a cookie, and returns the orders it takes.
func serveShop(s *site.Site) <-chan string {
	orders := make(chan string, 10)
	user := func(r *http.Request) string {
		if cookie, err := r.Cookie("user"); err == nil {
			return cookie.Value
		}
		return "nobody"
	}
	s.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: "kim", HttpOnly: true})
		http.Redirect(w, r, "/account", http.StatusFound)
	})
	s.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		site.WritePage(w, "<title>Account</title><h1>Signed in as "+user(r)+"</h1>")
	})
	s.Serve("/form", `<title>New order</title><form method="post" action="/order">
		<label>Item <input name="item"></label><input type="hidden" name="trusted">
		<button onclick="form.trusted.value = event.isTrusted">Order</button></form>`)
	s.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		orders <- fmt.Sprintf("%s orders %s, trusted click: %s", user(r), r.FormValue("item"), r.FormValue("trusted"))
		site.WritePage(w, `<title>Ordered</title><body style="background: #0f0"><h1>Thank you</h1>`)
	})
	return orders
}

func recordFocus(t *testing.T, r *rig.Rig) {
	t.Helper()
	rig.Chrome[bool](t, r.Browser, `{
		globalThis.focusChanges = [];
		chrome.tabs.onActivated.addListener(({tabId}) => focusChanges.push("tab " + tabId));
		chrome.windows.onFocusChanged.addListener((id) => focusChanges.push("window " + id));
		return true;
	}`)
}

func focusChanges(t *testing.T, r *rig.Rig) []string {
	t.Helper()
	return rig.Chrome[[]string](t, r.Browser, "focusChanges")
}

// wantGreenImage checks that the model was shown the page that thanks for an order, and not the one in front.
func wantGreenImage(t *testing.T, urls []string) {
	t.Helper()
	if len(urls) != 1 {
		t.Fatalf("the model got %d images", len(urls))
	}
	header, data, _ := strings.Cut(urls[0], ",")
	picture, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	if err != nil || header != "data:image/"+format+";base64" {
		t.Fatalf("the model got %s, in the format %q: %v", header, format, err)
	}
	middle := picture.Bounds().Max.Div(2)
	if red, green, blue, _ := picture.At(middle.X, middle.Y).RGBA(); green < 0xe000 || max(red, blue) > 0x2000 {
		t.Fatalf("the middle of the image is %v", picture.At(middle.X, middle.Y))
	}
}
