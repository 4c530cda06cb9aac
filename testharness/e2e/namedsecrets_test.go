package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/home"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

const storedPassword = `Zq7"made up&é-9w3`

// lacksPassword looks in all of the latest reply, and not just its text.
func (s scene) lacksPassword() {
	s.Helper()
	if whole := strings.ToLower(string(wire.JSON(s.Last))); strings.Contains(whole, "zq7") || strings.Contains(whole, "9w3") {
		s.Fatalf("the reply gives the secret away: %s", whole)
	}
}

func TestNamedSecrets(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, func(t *testing.T, r *rig.Rig) {
		r.Agent(t).Open("a call from before the secret was stored")
		set := r.Command(t, "secret", "set", "shop", "http://app.test")
		set.Stdin = strings.NewReader("\ufeff" + storedPassword + "\r\n")
		rig.Has(t, rig.Finish(t, set).Stdout, "Stored shop")
		set = r.Command(t, "secret", "set", "pin", "http://pin.test")
		set.Stdin = strings.NewReader("0471\n")
		rig.Has(t, rig.Finish(t, set).Stdout, "Stored pin")
		namedSecretScenarios.runIn(t, r)
	})
}

var namedSecretScenarios = scenarios{
	"it signs in, and no reply shows it": func(s scene) {
		got := make(chan string, 1)
		s.rig.Site.HandleFunc("/sign-in", func(w http.ResponseWriter, r *http.Request) {
			got <- r.FormValue("user") + " " + r.FormValue("word")
			site.WritePage(w, `<p id=out></p><script>document.title = out.textContent = "Wrong: " + new URLSearchParams(location.search).get("word"); console.log(document.title)</script>`)
		})
		s.Open(`<form action=/sign-in><input name=user><input name=word><button>Go</button></form>`)
		s.Do("fill", args{"fields": []args{{"target": "[name=user]", "text": "ada"}, {"target": "[name=word]", "fromSecret": "shop"}}}, `"***"`)
		s.lacksPassword()
		s.click("button", "Wrong: ***")
		if s.lacksPassword(); testbrowser.Receive(s.T, got) != "ada "+storedPassword {
			s.Fatal("the server got something else")
		}
		for tool, a := range map[string]args{
			"snapshot": {}, "extract": {"format": "html"}, "console": {}, "network": {}, "tabs": {},
			"evaluate": {"expression": "[location.href, out.textContent.toUpperCase(), JSON.stringify(out.textContent)]"},
		} {
			a["secrets"] = true
			s.Do(tool, a, "***")
			s.lacksPassword()
		}
	},
	"markup within it, or a wavy line under a part of it, does not let it through": func(s scene) {
		s.Open("<input>")
		s.Do("fill", args{"target": "input", "fromSecret": "shop"})
		var page strings.Builder
		for _, markup := range []string{`<b>%</b>`, `<code>%</code>`, `<s>%</s>`, `<mark>%</mark>`, `<a href=/x>%</a>`,
			`<span style="color:red">%</span>`, wavyLine + `%</span>`} {
			page.WriteString(`<p>It was Zq7"ma` + strings.Replace(markup, "%", "de up&amp;é-9w3", 1) + ` today.</p>`)
			page.WriteString(`<p>It was ` + strings.Replace(markup, "%", "Zq7", 1) + `"made up&amp;é-9w3 today.</p>`)
		}
		page.WriteString(layeredEditor(`<div class=wave style="top: 0; left: 2ch; width: 3ch"></div>`, "",
			placedLine(0, "", `k=Zq7"made up&amp;é-9w3`)+placedLine(1, "", "next = 1")+placedLine(2, "", "last = 1")))
		s.Open(page.String(), "It was *** today.", "[wavy line]")
		s.lacksPassword()
		for _, tool := range []string{"snapshot", "extract"} {
			s.Do(tool, args{"secrets": true}, "It was")
			s.lacksPassword()
		}
	},
	"a PIN is hidden, stored or given to a routine, and other numbers are not": func(s scene) {
		page := s.elsewhere("pin.test", `<input oninput="out.textContent = 'Wrong PIN ' + value + ', case 9' + value"><p id=out>`)
		s.Do("new_tab", args{"url": page})
		s.Do("fill", args{"target": "input", "fromSecret": "pin"}, `"***"`, "Wrong PIN ***, case 90471")
		s.Sees(`document.querySelector("input").value`, `"0471"`)
		s.Do("routine", args{"action": "run", "inputs": args{"pin": "829"}, "routine": args{
			"version": 1, "inputs": []args{{"name": "pin", "kind": "secret"}},
			"steps": []args{{"tool": "new_tab", "args": args{"url": page}}, {"tool": "fill", "args": args{"target": "input", "text": "{{pin}}"}}},
		}})
		s.Do("snapshot", nil, `"***"`, "Wrong PIN ***, case 9829")
		s.Do("evaluate", args{"expression": `[document.querySelector("input").value, 829, 8290]`, "secrets": true}, `["***",***,8290]`)
		s.Value(`["***","***",8290]`)
	},
	"it stays hidden after the core has started again": func(s scene) {
		s.Open("<input>")
		if s.Do("fill", args{"target": "input", "fromSecret": "shop"}); s.hasExtension() {
			before := s.rig.AwaitBrowsers(s.T, 1)[0]
			rig.CrashCore(s.T, s.rig.Browser)
			s.rig.AwaitReconnection(s.T, before.ConnectionID)
		}
		s.Do("snapshot", nil, `"***"`)
		s.lacksPassword()
	},
	"another site gets nothing, also by way of a frame": func(s scene) {
		const field = `<input oninput="top.postMessage('got it', '*')">`
		framing := func(url string) string {
			return fmt.Sprintf(`<iframe src=%q></iframe><script>got = false; onmessage = () => got = true</script>`, url)
		}
		for url, target := range map[string]string{
			s.elsewhere("myapp.test", framing("")+field):               "input",
			s.rig.Site.Page(framing(s.elsewhere("other.test", field))): "frameLocator('iframe').locator('input')",
			s.elsewhere("other.test", framing(s.rig.Site.Page(field))): "frameLocator('iframe').locator('input')",
		} {
			s.Do("new_tab", args{"url": url})
			s.Fails(wire.Denied, "fill", args{"target": target, "fromSecret": "shop"}, "only for http://app.test")
			s.Sees("got", "false")
		}
	},
	"a wrong name lists those of the site": func(s scene) {
		s.Open("<input><input type=checkbox>")
		s.Fails(wire.NotFound, "fill", args{"target": "input >> nth=0", "fromSecret": "store"}, `This site has "shop"`)
		s.Fails(wire.InvalidArgument, "fill", args{"target": "[type=checkbox]", "fromSecret": "shop"}, "only into a text field")
		s.Fails(wire.InvalidArgument, "fill", args{"target": "input", "fromSecret": "shop", "text": ""}, "either")
	},
	"its file is neither opened nor uploaded": func(s scene) {
		s.Open("<input type=file>")
		s.Fails(wire.Denied, "upload", args{"target": "input", "files": []string{s.rig.Path(home.SecretsFile)}, "userRequested": true})
		s.Fails(wire.Denied, "navigate", args{"url": "file://" + s.rig.Path(home.SecretsFile), "userRequested": true})
	},
}
