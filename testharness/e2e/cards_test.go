package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"

	"pi-browser/core/policy/approval"
	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// guarded turns Guarded Mode on in the options, for one scenario.
func (s scene) guarded() rig.OwnPage {
	s.Cleanup(func() {
		rig.Local(s.T, s.rig.Browser, "guard.set", args{"guarded": false, "clearRecords": true, "firstVisit": args{"input": false}, "forget": []string{"app.test", "ads.test"}})
	})
	options := rig.OpenOwnPage(s.T, s.rig.Browser, "options.html")
	options.Click("Guarded Mode")
	options.Says("Ask me before")
	return options
}

// heldClick returns the id of a click on the button, which must be held.
func (s scene) heldClick() args {
	s.Helper()
	return args{"id": s.Fails(wire.ConfirmationRequired, "click", args{"target": "button"}).Error.ID}
}

func purchaseCard(s scene) {
	var orders atomic.Int64
	s.rig.Site.HandleFunc("POST /cards/order", func(w http.ResponseWriter, _ *http.Request) {
		orders.Add(1)
		site.WritePage(w, "Thank you")
	})
	ordered := func(want int64) {
		s.Helper()
		if got := orders.Load(); got != want {
			s.Fatalf("the server has %d orders, want %d", got, want)
		}
	}
	options, panel := s.guarded(), s.panel()
	s.Open(`<form method=post action=/cards/order><button>Place order &lt;b id=forged></button></form>`)

	held := s.heldClick()
	panel.Says("Allow this purchase?", "app.test", "Place order <b id=forged>", "Asked you first")
	if strings.Contains(panel.Text(), "Always allow") {
		s.Error("a purchase asks every time, so it cannot be allowed for the site")
	}
	testbrowser.Eventually(s.T, "the toolbar's count", func() bool {
		return strings.HasSuffix(rig.Chrome[string](s.T, s.rig.Browser, `chrome.action.getTitle({})`), "waiting for you: 1")
	})
	panel.Click("Decline")
	s.Fails(wire.Denied, "confirm", held)
	ordered(0)

	held = s.heldClick()
	confirming := s.Start(testbrowser.Context(s.T), "confirm", held)
	panel.Says("Working")
	ordered(0)
	panel.Click("Allow once")
	if reply := <-confirming; !strings.Contains(reply.Text, "Thank you") {
		s.Fatal(reply.Text)
	}
	s.Fails(wire.NotFound, "confirm", held)
	ordered(1)
	panel.StopsSaying("Allow this purchase?")

	options.Says("Declined", "Allowed once", "Place order <b id=forged>")
	options.Click("Clear")
	options.Says("Nothing has been asked")
	if stored := rig.Chrome[string](s.T, s.rig.Browser, `JSON.stringify(await chrome.storage.local.get())`); strings.Contains(stored, "Place order") {
		s.Errorf("storage still has the records: %s", stored)
	}
}

func siteCard(s scene) {
	s.Open(clickCounter)
	options := s.guarded()
	options.Click("The first action on a new site")
	options.Click("Clicking and typing")
	options.Await(`document.activeElement.ariaChecked == "true"`)

	// A click that lands the moment a card appears allows nothing.
	testbrowser.Eval[any](s.T, options, `new MutationObserver((_, watch) => {
		const allow = document.querySelector(".request .primary");
		if (allow) { allow.click(); watch.disconnect() }
	}).observe(document.body, {childList: true, subtree: true})`)
	held := s.heldClick()
	options.Says("Allow work on this site?", "New site")
	options.Click("Always allow on this site")
	s.Do("confirm", held)
	s.click("button")
	s.Sees("clicks", "2")

	options.Click("Remove app.test")
	options.Await(`!document.querySelector(".sites li")`)
	s.heldClick()
	s.Sees("clicks", "2")
}

func blockedInOptions(s scene) {
	var requests atomic.Int64
	s.rig.Site.HandleFunc("/cards/advert", func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	options := s.guarded()
	options.Fill("Blocked sites", "ads.test/some/page")
	options.Press("Enter")
	options.Says("without a path")
	options.Fill("Blocked sites", " https://ADS.test/, ")
	options.Click("Add", "Blocked sites")
	options.Await(`document.querySelector(".sites li .site")?.innerText.trim() == "ads.test"`)
	s.Fails(wire.Denied, "new_tab", args{"url": s.rig.Site.At("www.ads.test", "/cards/advert")})
	options.Says("www.ads.test", "Blocked site ·")

	options.Click("Trusted Local Mode")
	options.Says("blocked only in Guarded Mode")
	if requests.Load() != 0 || rig.LocalValue[approval.View](s.T, s.rig.Browser, "guard.get", nil).Guarded {
		s.Error("the blocked site was asked for, or the mode has not changed")
	}
}

// lockedInOptions needs an organisation that has set sensitiveSites, ask and some lists.
func lockedInOptions(s scene) {
	options := rig.OpenOwnPage(s.T, s.rig.Browser, "options.html")
	options.Says("Set by your organisation", "The only sites allowed", "admin.app.test", "Running scripts", "codex")
	options.Click("Making purchases")
	options.Await(`document.activeElement.ariaChecked == "true" && document.activeElement.ariaDisabled == "true"`)
	if strings.Contains(options.Text(), "The first action on a new site") {
		s.Error("a rule is shown that does not apply outside Guarded Mode")
	}
}
