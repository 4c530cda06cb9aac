package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestChecking(t *testing.T) {
	t.Parallel()
	all := maps.Clone(checkingScenarios)
	maps.Copy(all, archiveScenarios)
	rig.InSharedBrowsers(t, all.runIn)
}

var checkingScenarios = scenarios{
	"audit: frames, refs, the rest, and the rules": func(s scene) {
		frame := s.elsewhere("other.test", `<input id=framed><iframe title=Inert sandbox srcdoc="<a id=inert href=/ style='padding:20px'></a>"></iframe>`)
		s.Open(fmt.Sprintf(`<html lang=en><title>Shop</title><meta http-equiv=Content-Security-Policy content="script-src 'none'"><main><h1>Shop</h1>
			<p id=faint style="color:#ccc">Faint words</p>%s<iframe title=Form src=%q height=250></iframe>
			<div><template shadowrootmode=closed><img></template></div></main>`, strings.Repeat(`<button style="width:40px;height:40px"></button>`, 5), frame))
		s.Behind(`window.globals = Object.keys(window).length + 1; window.markup = null; globals++; markup = document.documentElement.outerHTML`)
		s.Do("audit", nil, "4 rules broken", "critical button-name (5)", "[2 more]", "serious color-contrast (1)", "1.6", "critical label (1)", "link-name (1)",
			"1 closed shadow root")
		s.Lacks("html-has-lang", "document-title") // of the frames, which need neither
		wantTokens(s.T, "an audit", s.Last.Text, 400)
		s.Sees(`[Object.keys(window).length - globals, document.documentElement.outerHTML == markup]`, "[0,true]")
		field := s.Ref("textbox")
		s.Do("evaluate", args{"target": field, "expression": "element.id"}, "framed")

		s.Do("audit", args{"rule": "button-name"}, "1 rule broken")
		s.times("  button", 5)
		s.Do("audit", args{"target": "#faint"}, "1 rule broken", "Faint words")
		s.Do("audit", args{"target": field}, "1 rule broken", field)
		s.Fails(wire.InvalidArgument, "audit", args{"rule": "colour-contrast"}, "Did you mean color-contrast?")

		s.follow(`{"sites": {"confirm": ["other.test"]}}`)
		s.Do("audit", nil, "2 rules broken", "Not checked: 1 frame", `"Form"`)
		s.Lacks("framed", "inert")
	},
	"screenshot: compare": func(s scene) {
		s.Open(`<button style="position:absolute;left:100px;top:50px;width:80px;height:40px;border:0;background:blue" aria-label=Buy></button>`)
		s.Do("screenshot", args{"path": "before.png"})
		if s.Do("screenshot", args{"compare": "before.png"}, "No change"); s.Last.Image != nil {
			s.Fatal("a picture without a change costs tokens")
		}
		s.Behind(`document.querySelector("button").style.background = "red"`)
		s.Do("screenshot", args{"compare": "before.png", "path": "before.png"}, "3200 pixels changed, in 1 region", `80×40 at 100,50 within button "Buy" [e`)
		s.Value(`{"changedPixels":3200,"regions":[{"x":100,"y":50,"width":80,"height":40}]}`)
		if s.savedFile() != string(s.Last.Image) {
			s.Fatal("the image is not the outlined file")
		}
		s.Do("screenshot", args{"compare": "before.png"}, "No change") // the baseline was replaced, and has no outline
		s.put("notes.png", "", "words")
		s.Fails(wire.InvalidArgument, "screenshot", args{"compare": "notes.png"}, "must be a PNG")
		s.Fails(wire.InvalidArgument, "screenshot", args{"compare": "absent.png"}, "no file")
	},
	"wait: an expression": func(s scene) {
		s.Open(`<script>tries = 0</script>`)
		s.Do("wait", args{"expression": `if (++tries == 3) window.app = {ready: 0}; if (tries == 5) app.ready = document.body; app.ready`}, "is true")
		s.Sees("tries", "5")
		for _, expression := range []string{"async () => 0", "NaN", "null"} {
			s.Fails(wire.Timeout, "wait", args{"expression": expression, "timeoutMs": 0}, "is not true")
		}
		s.Fails(wire.Timeout, "wait", args{"expression": "missing.ready", "timeoutMs": 0}, "missing is not defined")
		s.Fails(wire.ScriptError, "wait", args{"expression": "tries ===", "timeoutMs": 600_000}, "SyntaxError")

		s.follow(`{"sites": {"confirm": ["bank.test"]}}`)
		leave := fmt.Sprintf(`if (location.hostname == "bank.test") window.ran = true; else window.left ??= location.href = %q; false`, s.elsewhere("bank.test", ""))
		s.Fails(wire.ConfirmationRequired, "wait", args{"expression": leave, "timeoutMs": 60_000})
		s.Sees(`[location.hostname, "ran" in window]`, `["bank.test",false]`)
		s.Open(``)
		s.follow(`{"deny": ["eval"]}`)
		s.Fails(wire.Denied, "wait", args{"expression": "window.ran = true"})
		s.Sees(`"ran" in window`, "false")
	},
	"storage: only this site, masked, and safe in the user's profile": func(s scene) {
		s.rig.Site.HandleFunc("/signin", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Add("Set-Cookie", "who=SECRET1; HttpOnly; Path=/account")
		})
		s.onBrowser("Storage.clearCookies", args{}, &struct{}{}) // of the scenarios before
		s.onBrowser("Storage.setCookies", args{"cookies": []args{
			{"name": "who", "value": "SECRET2", "url": "http://sub.app.test/"}, {"name": "notebook", "value": "kept", "url": "http://localhost:1/"},
		}}, &struct{}{})
		s.Open(``)
		s.Behind(`await fetch("/signin"); localStorage.draft = "SECRET3"; sessionStorage["\ud800"] = "SECRET4"`)
		s.Do("storage", args{"action": "list"}, "cookies: 1", `"who" = ***; Path=/account; HttpOnly`, `"draft" = ***`, "session: 1")
		s.Lacks("SECRET")
		s.Do("storage", args{"action": "list", "secrets": true}, "SECRET1", "SECRET3", "SECRET4")
		s.Lacks("SECRET2")
		s.Fails(wire.Denied, "storage", args{"action": "clear"}, "userRequested")
		s.Fails(wire.Denied, "storage", args{"action": "set", "area": "local", "name": "draft", "value": ""})
		s.Sees("localStorage.draft", `"SECRET3"`)
		s.Do("storage", args{"action": "set", "area": "cookies", "name": "who", "value": "ada", "userRequested": true}, "Replaced", "Path=/account; HttpOnly")
		s.wantCookies("notebook=kept", "who=SECRET2", "who=ada")
		s.Do("storage", args{"action": "clear", "userRequested": true}, "1 cookie")
		s.Sees("localStorage.length + sessionStorage.length", "0")
		s.wantCookies("notebook=kept", "who=SECRET2")

		s.Do("navigate", args{"url": s.onLocalhost("")})
		s.Do("storage", args{"action": "set", "area": "cookies", "name": "theme", "value": "dark", "maxAge": 60}, "Expires=")
		s.Do("storage", args{"action": "set", "area": "session", "name": `"];x`, "value": "é\n"})
		s.Sees(`[document.cookie, sessionStorage['"];x']]`, `["notebook=kept; theme=dark","é\n"]`)
		s.Fails(wire.InvalidArgument, "storage", args{"action": "set", "area": "cookies", "name": "theme", "value": "x", "sameSite": "None"}, "https")
		s.Fails(wire.TooLarge, "storage", args{"action": "set", "area": "local", "name": "big", "value": strings.Repeat("x", 5<<20)}, "no room")
		s.Fails(wire.Denied, "storage", args{"action": "set", "area": "cookies", "name": "notebook", "value": "x"}, "another port")
		s.Do("storage", args{"action": "clear", "name": ""}, "0 cookies")
		s.Do("storage", args{"action": "clear"}, "Removed 1 cookie", "Kept 1 cookie")
		s.wantCookies("notebook=kept", "who=SECRET2")
		s.follow(`{"deny": ["state"]}`)
		s.Fails(wire.Denied, "storage", args{"action": "list"})
	},
}

// wantCookies checks all the browser's cookies, in order.
func (s scene) wantCookies(want ...string) {
	s.Helper()
	var jar struct {
		Cookies []struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"cookies"`
	}
	s.onBrowser("Storage.getCookies", args{}, &jar)
	var got []string
	for _, c := range jar.Cookies {
		got = append(got, c.Name+"="+c.Value)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		s.Fatalf("the browser has the cookies %q, want %q", got, want)
	}
}
