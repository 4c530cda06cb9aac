package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/policy/approval"
	"pi-browser/core/port"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func (s scene) guard(method string, a any) approval.View {
	s.Helper()
	return rig.LocalValue[approval.View](s, s.rig.Browser, "guard."+method, a)
}

func (s scene) awaitNotifications(want ...string) {
	s.Helper()
	testbrowser.Eventually(s, "notifications about "+strings.Join(want, ", "), func() bool {
		return slices.Equal(rig.Chrome[[]string](s, s.rig.Browser, `Object.keys(await chrome.notifications.getAll()).map((name) => name.split(" ")[1])`), want)
	})
}

// pressButton raises the event of a notification's button, which is the system's to draw.
func (s scene) pressButton(id string, index int) {
	s.Helper()
	s.awaitNotifications(id)
	rig.Chrome[any](s, s.rig.Browser, `chrome.notifications.onButtonClicked.dispatch("approval %s", %d)`, id, index)
	s.awaitNotifications()
}

// withBank returns the options of a browser for which a sensitive site is this machine, and counts its requests.
func withBank(t *testing.T) (chromium.Options, *atomic.Int64) {
	var requests atomic.Int64
	bank := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		site.WritePage(w, `Balance 42 <button>Pay now</button>`)
	}))
	t.Cleanup(bank.Close)
	return chromium.Options{Args: testbrowser.StandIn(bank.Listener.Addr().(*net.TCPAddr).Port, "my.example.bank")}, &requests
}

var toBank = args{"url": "https://My.Example.Bank/"}

// Each scenario leaves the settings that the next expects.
func TestGuardedMode(t *testing.T) {
	t.Parallel()
	options, bankRequests := withBank(t)
	scenarios{
		"1 a default install never asks, and keeps no record": func(s scene) {
			till := s.till()
			s.Do("new_tab", toBank, "Balance 42")
			s.click("button")
			s.Open(till.checkout())
			s.fill("[name=cardNumber]", "41")
			s.click("#buy", "Thanks")
			s.follow(`{"deny": ["eval"]}`)
			s.Fails(wire.Denied, "evaluate", args{"expression": "1"})
			s.awaitNotifications()
			if view := s.guard("get", nil); view.Guarded || len(view.Records)+len(view.Pending) > 0 {
				s.Fatalf("the guard is %+v", view)
			}
		},
		"2 only a person approves a purchase": func(s scene) {
			s.guard("set", args{"guarded": true, "allow": []string{"app.test"}})
			till := s.till()
			s.Open(till.checkout())
			id := s.held("purchase", "click", args{"target": "#buy"})
			answer := port.Answer{ID: id, Answer: wire.AnswerOnce}
			s.Fails(wire.ConfirmationRequired, "confirm", brief(args{"id": id}), "not answered")
			s.Fails(wire.InvalidArgument, "guard.answer", answer)
			s.Fails(wire.Denied, wire.Answer, answer)
			s.Fails(wire.Denied, "navigate", args{"url": rig.OwnURL(s, s.rig.Browser, "options.html")})
			if pending := s.guard("get", nil).Pending; len(pending) != 1 || pending[0].Always || pending[0].Session != s.Session || pending[0].Site != "app.test" {
				s.Fatalf("pending: %+v", pending)
			}
			if rig.Local(s, s.rig.Browser, "guard.answer", port.Answer{ID: id, Answer: wire.AnswerAlways}).OK {
				s.Fatal("a purchase was allowed for good")
			}
			s.pressButton(id, 1)
			s.Fails(wire.Denied, "confirm", args{"id": id}, "declined")
			till.has()

			id = s.held("purchase", "click", args{"target": "#buy"})
			waiting := s.Start(testbrowser.Context(s), "confirm", args{"id": id})
			s.pressButton(id, 0)
			if reply := <-waiting; !reply.OK {
				s.Fatal(reply.Text)
			}
			till.has("who=&cardNumber=")
			if records := s.guard("get", nil).Records; len(records) != 2 || records[0].Outcome != wire.AnswerOnce || records[1].Outcome != wire.AnswerDecline {
				s.Fatalf("records: %+v", records)
			}
		},
		"3 a file lifts no gate": func(s scene) {
			till := s.till()
			s.Open(till.checkout())
			for _, file := range []string{`{"sites": {"ask": []}}`, `{"sites": {"ask": ["download"], "allow": ["app.test"]}}`} {
				s.follow(file)
				s.held("payment_input", "fill", args{"target": "[name=cardNumber]", "text": "41"})
				s.held("purchase", "click", args{"target": "#buy"})
			}
			till.has()
			s.Do("confirm", s.allow(), "Thanks")
			till.has("who=&cardNumber=")
		},
		"3 a sensitive site asks until it is allowed": func(s scene) {
			before := bankRequests.Load()
			id := s.held("sensitive_site", "new_tab", toBank, "my.example.bank")
			if s.awaitNotifications(id); bankRequests.Load() != before {
				s.Fatal("the bank was asked")
			}
			rig.Chrome[any](s, s.rig.Browser, `chrome.notifications.onClicked.dispatch("approval %s")`, id)
			testbrowser.Eventually(s, "the options", func() bool {
				return rig.Chrome[bool](s, s.rig.Browser, `(await chrome.tabs.query({active: true})).some((tab) => tab.url.includes("options.html"))`)
			})
			s.Do("confirm", s.allow(), "Balance 42")
			s.NoSensitiveSites = true
			s.follow(`{"sites": {"sensitiveSites": false, "allow": ["example.bank"]}}`)
			id = s.held("sensitive_site", "snapshot", nil)
			s.held("sensitive_site", "extract", nil)
			if view := s.guard("answer", port.Answer{ID: id, Answer: wire.AnswerAlways}); len(view.Pending) > 0 || !slices.Contains(view.Allowed, "my.example.bank") {
				s.Fatalf("the guard is %+v", view)
			}
			s.Do("snapshot", nil, "Balance 42")
			s.awaitNotifications(s.held("purchase", "click", args{"target": "button"}))
			s.Do("close_tab", nil)
			s.awaitNotifications()
		},
		"4 a block holds without the debugger, and never in the user's tabs": func(s scene) {
			till := s.till()
			s.guard("set", args{"block": []string{"https://Blocked.test/"}})
			s.Open(`Shop`)
			s.Do(wire.TurnAbort, nil)
			s.Behind(`location = "` + till.at("blocked.test", "agent") + `"`)
			testbrowser.Eventually(s, "the navigation", func() bool { return strings.Contains(rig.Tabs(s, s.rig.Browser)[s.Tab.TabID].URL, "blocked.test") })
			users := rig.UserOpens(s, s.rig.Browser, till.at("blocked.test", "user"))
			s.Fails(wire.Denied, "claim_tab", args{"tabId": users.ID, "title": users.Title, "url": users.URL}, "The user blocks")
			s.Fails(wire.Denied, "snapshot", args{"tabId": users.ID, "force": true})
			s.Fails(wire.NotOwner, "snapshot", args{"tabId": users.ID})
			till.has("user")
			s.Do(wire.SessionEnd, nil)
			testbrowser.Eventually(s, "the end of the fence", func() bool {
				return rig.Chrome[int](s, s.rig.Browser, `(await chrome.declarativeNetRequest.getSessionRules()).length`) == 0
			})
		},
		"5 the latest records are kept, and rules outlive the worker": func(s scene) {
			s.follow(`{"deny": ["history"]}`)
			for range 201 {
				<-s.Start(testbrowser.Context(s), "history", nil)
			}
			s.Policy = nil
			s.Open(`<button>Buy now</button>`)
			id := s.held("purchase", "click", args{"target": "button"})
			connection := s.rig.AwaitBrowsers(s, 1)[0].ConnectionID
			rig.UserOpens(s, s.rig.Browser, "about:blank") // the options have taken the first
			rig.StopWorker(s, s.rig.Browser)
			s.rig.AwaitReconnection(s, connection)
			s.awaitNotifications()
			if view := s.guard("get", nil); len(view.Records) != 200 || view.Records[199].Category != "history" || !view.Guarded {
				s.Fatalf("%d records", len(view.Records))
			}
			s.Fails(wire.NotFound, "confirm", args{"id": id})
			s.Fails(wire.Denied, "history", nil)
			s.Do(wire.SessionEnd, nil)
			s.Do("history", nil)
		},
	}.runIn(t, rig.WithExtension(t, options))
}
