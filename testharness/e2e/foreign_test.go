package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func awaitMenus(s scene, want int) {
	s.Helper()
	testbrowser.Eventually(s.T, fmt.Sprint(want, " menus of the password manager"), func() bool {
		shown := 0
		for _, frame := range rig.Targets(s.T, s.rig.Browser, "iframe") {
			shown += strings.Count(frame.URL, "/menu.html")
		}
		return shown == want
	})
}

func TestFramesThatDefendThemselves(t *testing.T) {
	t.Parallel()
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	r.Browser = rig.LaunchWith(t, chromium.Options{}, r.Setup(t), rig.Root("testharness", "e2e", "testdata", "guarded-menu"))
	r.AwaitBrowsers(t, 1)
	const signIn = `<script>sent = []</script><form onsubmit="sent.push(user.value + ':' + word.value); return false">
		<input id=user aria-label=User><input id=word type=password aria-label=Password><p style="margin-top: 40px"><button>Sign in</button></form>`
	all := scenarios{}
	for _, defence := range []string{"unshadowed", "sandboxed", "reloading", "renewing"} {
		all[defence] = func(s scene) {
			s.Do("new_tab", args{"url": s.elsewhere(defence+".test", signIn)})
			s.fill("#user", "kim")
			s.fill("#word", "secret")
			s.click("button")
			s.Sees("sent", `["kim:secret"]`)
			s.Do("mark_deliverable", nil)
			s.Do(wire.TurnEnd, nil)
			awaitMenus(s, 2)
			testbrowser.Eventually(s.T, "the menu to show again", func() bool {
				return rig.Peek[bool](s.T, r.Browser, s.Tab.TargetID, `document.elementFromPoint(200, 150).matches("saved-logins, iframe")`)
			})
			s.Do("close_tab", nil)
			awaitMenus(s, 0)
		}
	}
	all.runIn(t, r)
}

func TestAnotherExtensionsFrames(t *testing.T) {
	t.Parallel()
	r := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}
	r.Browser = rig.LaunchWith(t, chromium.Options{}, r.Setup(t), rig.Root("testharness", "e2e", "testdata", "password-manager"))
	r.AwaitBrowsers(t, 1)
	const login = `<input type=password aria-label=Password>` + counter
	scenarios{
		"appears in a click": func(s scene) {
			t := s.setTrap(`<input type=password>`, `document.querySelector('input').focus();`).spring()
			t.release()
			t.ends("", `Clicked button "Pay"`)
			s.Do("snapshot", nil)
			t.clicksAgain()
		},
		"appears while typing": func(s scene) {
			framed := s.elsewhere("login.test", login)
			s.Open(login + fmt.Sprintf(`<iframe id=login src=%q></iframe>`, framed))
			s.Do("type", args{"target": "getByLabel('Password')", "text": "top secret", "timeoutMs": 30_000})
			s.Do("type", args{"target": "frameLocator('#login').getByLabel('Password')", "text": "framed", "timeoutMs": 30_000})
			s.Sees("document.querySelector('input').value", `"top secret"`)
			s.Do("evaluate", args{"target": "frameLocator('#login').getByLabel('Password')", "expression": "(field) => field.value"})
			s.Value(`"framed"`)
			s.Do("fill", args{"fields": []args{{"target": "getByLabel('Password')", "text": "12345678"}, {"target": "frameLocator('#login').getByLabel('Password')", "text": "1234"}}})
			s.Sees("document.querySelector('input').value", `"12345678"`)
			awaitMenus(s, 0)
			s.Do("request_manual_handoff", args{"reason": "Sign in"})
			awaitMenus(s, 2)
			rig.Chrome[any](s.T, r.Browser, `chrome.tabs.remove(%d)`, s.Tab.TabID)
		},
		"is there before the claim": func(s scene) {
			user := rig.UserOpens(s.T, r.Browser, r.Site.Page(login+"<p id=eager>"))
			awaitMenus(s, 1)
			s.Do("claim_tab", claimArgs(user), `button "Go"`)
			s.click("button")
			s.Do("reload", nil, `button "Go"`)
			s.click("button")
			s.Sees("clicks", "1")
			s.Do(wire.TurnEnd, nil)
			awaitMenus(s, 1)
		},
	}.runIn(t, r)
}
