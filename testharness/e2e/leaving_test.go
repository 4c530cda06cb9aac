package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

// shop opens a form and sends it. It returns a check of how many orders the server has had.
func (s scene) shop(answer func(http.ResponseWriter, *http.Request)) (wantOrders func(int32)) {
	var orders atomic.Int32
	path := "/order-" + rand.Text()
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			orders.Add(1)
		}
		answer(w, r)
	})
	s.Open(fmt.Sprintf(`<form method=post action=%q><input name=item value=bolts><button>Order</button></form>`, path))
	s.click("button", "Thanks")
	return func(want int32) {
		s.Helper()
		if got := orders.Load(); got != want {
			s.Fatalf("the server has had %d orders, want %d", got, want)
		}
	}
}

func thanks(markup string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		site.WritePage(w, "Thanks"+markup)
	}
}

func TestFormsAreSentOnce(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, scenarios{
		"by reload, seen or not": func(s scene) {
			wantOrders := s.shop(thanks(`<script>mark = Math.random()</script>`))
			for sent := int32(1); sent <= 2; sent++ {
				mark := rig.Peek[wire.RawJSON](s.T, s.rig.Browser, s.Tab.TargetID, "String(mark)")
				s.Fails(wire.Denied, "reload", nil, "resubmit")
				s.Fails(wire.Denied, "cdp", args{"method": "Page.reload"}, "resubmit")
				s.Fails(wire.Denied, "evaluate", args{"expression": "location.reload()"}, "resubmit")
				s.Do(wire.TurnAbort, nil) // the next attachment has not seen the request
				s.Fails(wire.Denied, "cdp", args{"method": "Page.reload"}, "resubmit")
				s.Fails(wire.Denied, "reload", nil, "resubmit")
				s.Sees("String(mark)", string(mark))
				wantOrders(sent)
				s.Do("reload", args{"resubmit": true}, "Thanks")
				wantOrders(sent + 1)
			}
		},
		"by reload, unseen and beside the agent's own interception": func(s scene) {
			wantOrders := s.shop(thanks(""))
			s.Do("reload", args{"resubmit": true}, "Thanks") // history now says only that the entry was reloaded
			s.Do(wire.TurnAbort, nil)
			s.Do("cdp", args{"method": "Fetch.enable", "params": args{"patterns": []args{{"urlPattern": "*.png"}}}})
			s.Fails(wire.Denied, "reload", nil, "may be the result of a form")
			wantOrders(2)
		},
		"past a question about unsaved changes": func(s scene) {
			wantOrders := s.shop(thanks(`<button onclick="onbeforeunload = (e) => e.preventDefault()">Edit</button>`))
			s.click("button")
			s.Do(wire.TurnAbort, nil)
			s.Do("reload", nil, "beforeunload")
			s.Do("dialog", args{"action": "accept"})
			s.Do("snapshot", nil, "Thanks")
			wantOrders(1)
		},
		"by back and forward": func(s scene) {
			wantOrders := s.shop(thanks(""))
			s.Do("back", nil)
			s.Fails(wire.NavigationFailed, "forward", nil, "nothing was sent", "resubmit")
			s.Fails(wire.Denied, "reload", nil)
			wantOrders(1)
			s.Do("back", nil)
			s.Do("forward", args{"resubmit": true}, "Thanks")
			wantOrders(2)
		},
		"a redirect or a rewritten address makes reloading safe": func(s scene) {
			wantOrders := s.shop(func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, "/api?body=Thanks", http.StatusSeeOther)
			})
			for range 2 {
				s.Do(wire.TurnAbort, nil)
				s.Do("reload", nil, "Thanks")
			}
			wantOrders(1)
			wantOrders = s.shop(thanks(`<script>history.replaceState(null, "", location)</script>`))
			s.Do("reload", nil, "Thanks")
			wantOrders(1)
		},
	}.runIn)
}

func TestTheUsersDraftsOutliveNavigation(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	claim := func(s scene, markup string) {
		s.Do("claim_tab", claimArgs(rig.UserOpens(s.T, r.Browser, r.Site.Page(markup))))
	}
	elsewhere := args{"url": r.Site.Page("elsewhere")}
	scenarios{
		"in a field, an editor, a frame or a shadow root": func(s scene) {
			const draft = `<textarea id=t aria-label=Reply></textarea><script>t.value = "Dear Kim"</script>`
			for _, markup := range []string{
				draft, `<div contenteditable aria-label=Reply>Dear Kim</div>`, fmt.Sprintf(`<iframe src=%q></iframe>`, s.elsewhere("other.test", draft)),
				`<p id=host></p><script>{ const root = host.attachShadow({mode: "closed"}); root.innerHTML = "<input aria-label=Reply>"; root.firstChild.value = "Dear Kim" }</script>`,
			} {
				claim(s, markup)
				s.Behind("kept = true")
				s.Fails(wire.NotOwner, "navigate", elsewhere, `"Reply"`, "browser_new_tab", "userRequested")
				s.Fails(wire.NotOwner, "reload", nil)
				s.Fails(wire.NotOwner, "cdp", args{"method": "Page.navigate", "params": elsewhere})
				s.Sees("kept", "true")
			}
			s.Do("navigate", args{"url": elsewhere["url"], "userRequested": true}, "elsewhere")
		},
		"what came with the page, or from the agent, is no draft": func(s scene) {
			claim(s, `<input aria-label=Search value=bolts><input id=own><select><option>A<option selected>B</select>`)
			s.Do("reload", nil)
			claim(s, `<input id=own>`)
			s.fill("#own", "nuts")
			s.Do("navigate", elsewhere, "elsewhere")
		},
		"what the agent has added to stays the user's": func(s scene) {
			claim(s, `<textarea id=t></textarea><script>t.value = "Dear Kim"</script>`)
			s.Do("type", args{"target": "#t", "text": ", hello"})
			s.Fails(wire.NotOwner, "navigate", elsewhere)
		},
	}.runIn(t, r)
}

func TestAUsersPageThatRefreshedItselfMayBeLeft(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, scenarios{
		"by navigate": func(s scene) {
			user := s.rig.Browser.Open(s.T, s.elsewhere("user.test", "Dashboard"))
			user.Detach(s.T)
			s.Do("session", args{"action": "adopt", "targetId": user.TargetID, "force": true})
			s.Do("snapshot", nil, "Dashboard")
			s.Behind(`window.old = true; location.reload()`)
			s.awaitInPage(`!window.old && document.readyState === "complete"`)
			s.until("evaluate", args{"expression": "1"}, "which now shows")
			s.Do("navigate", args{"url": s.rig.Site.Page("Report")}, "Report")
		},
	}.runIn)
}
