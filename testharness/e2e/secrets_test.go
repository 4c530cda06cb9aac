package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/policy/approval"
	"pi-browser/core/text/wording"
	"pi-browser/core/tools"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestSecrets(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, secretScenarios.runIn)
}

func TestSecretsInTheUsersBrowser(t *testing.T) {
	t.Parallel()
	userSecretScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func TestEveryToolTakesSecrets(t *testing.T) {
	t.Parallel()
	for _, tool := range tools.Catalog() {
		if _, _, err := tools.Check(tool.Name, wire.RawJSON(`{"secrets": 1}`)); err == nil || !strings.Contains(err.Error(), "secrets must be a boolean") {
			t.Errorf("%s: %v", tool.Name, err)
		}
	}
}

const maskNote = `"secrets": true`

// masks checks that the latest reply's text has none of the secrets, and says once how to get them.
func (s scene) masks(secrets ...string) {
	s.Helper()
	for _, secret := range secrets {
		s.times(secret, 0)
	}
	s.times(maskNote, 1)
}

const cardForm = `<p>Saved: 5555 5555 5555 4444<p>Order 4111111111111111, 1767031345123
	<p><input aria-label=Number autocomplete=cc-number value="1234 5678 9012 3456"><p><input id=code aria-label=Code autocomplete=cc-csc value=zq737>
	<p><input aria-label=Amount value=250><input type=hidden name=csrf_token value=HIDDEN1>`

var secretScenarios = scenarios{
	"addresses, in every reply that names one": func(s scene) {
		address := s.rig.Site.Page(`<a href="/next?to=%2Fb%3Ftoken%3DSECRET3">Next</a>`) + "?n=1&access_token=SECRET1#id_token=SECRET2"
		s.Do("new_tab", args{"url": address}, "?n=1&access_token=***#id_token=***")
		if s.masks("SECRET"); s.Tab.URL != address {
			s.Fatalf("programs get the address %s", s.Tab.URL)
		}
		for tool, a := range map[string]args{"tabs": {}, "extract": {}, "accessibility_snapshot": {}, "session": {"action": "list"}, "evaluate": {"expression": "location.href"}} {
			s.Do(tool, a)
			s.masks("SECRET")
			a["secrets"] = true
			s.Do(tool, a, "SECRET1")
			s.times(maskNote, 0)
		}
		s.Do("extract", args{"urls": []string{address, "http://nowhere.invalid/?token=SECRET4"}}, "could not be read")
		s.masks("SECRET")
		s.Fails(wire.NavigationFailed, "navigate", args{"url": "http://kim:SECRET5@nowhere.invalid/"}, "Cannot load http://nowhere.invalid/")
		s.Lacks("SECRET")
		s.Fails(wire.NavigationFailed, "navigate", args{"url": "http://nowhere.invalid/?next=http://kim:SECRET5@shop.test/"}, "kim:***@")
		s.masks("SECRET")
		rig.Has(s, s.Last.Error.Message, "kim:***@")
	},
	"cards": func(s scene) {
		s.Open(cardForm, "***4444", `"***3456"`, `"250"`, "Order 4111111111111111, 1767031345123")
		for _, read := range []struct {
			tool string
			args args
		}{
			{"snapshot", args{}}, {"extract", args{}}, {"extract", args{"format": "text"}}, {"extract", args{"format": "html"}}, {"accessibility_snapshot", args{}},
			{"locator", args{"target": "#code", "action": "elementInfo"}}, {"locator", args{"target": "#code", "action": "inputValue"}},
		} {
			s.Do(read.tool, read.args)
			s.masks("zq737", "5555 5555", "1234 5678", "HIDDEN1")
			if data := rig.Has(s, string(s.Last.Data), "zq737"); strings.ContainsAny(data, "\ufdd0\ufdd1") {
				s.Fatalf("the data is not exact: %q", data)
			}
			read.args["secrets"] = true
			s.Do(read.tool, read.args, "zq737")
		}
		s.Do("snapshot", args{"diff": true}, "No change")
		s.Behind(`code.value = "zq838"`)
		s.Do("snapshot", args{"diff": true}, `~ textbox "Code"`)
		s.masks("zq838")
	},
	"source code and documentation stay as they are": func(s scene) {
		const code = "token = get_token()\npassword: string\nconst apiKey = \"abc123\"\ncurl -H \"Authorization: Bearer $TOKEN\" https://api.test/?key=YOUR_KEY"
		s.Open("<pre>"+code+"</pre>", "> "+strings.ReplaceAll(code, "\n", "\n> "))
		s.Do("extract", nil, code)
		s.Lacks("***")
		s.locate("pre", "innerText", "abc123")
	},
	"settings, in a text area or wherever a page shows them": func(s scene) {
		const variables = "DB_HOST=db.test\nDB_PASSWORD=SECRET1#a&b\nSMTP_PASS=\"a SECRET2\"\n"
		const settings = variables + "db.password=SECRET3\npassword: SECRET4\n{\"apiKey\": \"SECRET5\"}\n"
		for _, markup := range []string{
			"<textarea id=it>" + settings + "</textarea>", "<textarea id=it>" + strings.Repeat("# A comment\n", 50) + settings + "</textarea>",
			"<pre id=it>" + variables + "</pre>", "<div id=it contenteditable>" + strings.ReplaceAll(variables, "\n", "<br>") + "</div>",
		} {
			s.Open(markup, "DB_HOST=db.test", "DB_PASSWORD=***")
			s.masks("SECRET", "#a")
			whole := args{"target": "#it", "action": wording.Either(strings.Contains(markup, "textarea"), "inputValue", "innerText")}
			for tool, a := range map[string]args{"extract": {}, "locator": whole, "snapshot": {"find": "password"}} {
				s.Do(tool, a)
				s.masks("SECRET", "#a")
				a["secrets"] = true
				s.Do(tool, a, "SECRET1")
			}
			s.Do("accessibility_snapshot", nil)
			s.times("SECRET", 0)
		}
		s.Open("<textarea>" + variables + "</textarea>")
		s.Fails(wire.InvalidArgument, "fill", args{"target": "textarea", "text": "DB_HOST=other\nDB_PASSWORD=***"}, "stands for a secret")
		s.Sees(`document.querySelector("textarea").value.includes("SECRET1")`, "true")
	},
	"a private key, whatever part of it is shown": func(s scene) {
		const label = "PRIVATE KEY-----"
		line := strings.Repeat("Zq9k", 16)
		s.Open("<pre>-----BEGIN "+label+"\n"+strings.Repeat(line+"\n", 25)+"-----END "+label+"</pre>", "BEGIN")
		s.masks("Zq9k")
		s.Do("snapshot", args{"find": "END"})
		s.masks("Zq9k")
		cursors := regexp.MustCompile(`"cursor": "(\d+)"`)
		for cursor := []string{"", "0"}; cursor != nil; cursor = cursors.FindStringSubmatch(s.Last.Text) {
			s.Do("extract", args{"cursor": cursor[1], "maxChars": 500})
			s.times("Zq9k", 0)
		}
		s.Has("END")
	},
	"results of scripts, their errors and their overflow": func(s scene) {
		s.Open(``)
		s.Do("evaluate", args{"expression": `({body: JSON.stringify({password: "SECRET1"})})`}, `{"body":"{\"password\":\"***\"}"}`)
		s.Value(`{"body":"{\"password\":\"SECRET1\"}"}`)
		s.Fails(wire.ScriptError, "evaluate", args{"expression": `throw new Error(JSON.stringify({token: "SECRET1"}))`})
		s.masks("SECRET")
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": `JSON.stringify({token: "SECRET1"})`}})
		s.masks("SECRET")
		s.Do("evaluate", args{"expression": `["x".repeat(80000), {password: "SECRET1"}]`}, "Cut at")
		s.masks()
		rig.Has(s, s.savedFile(), `{"password":"***"}`)
	},
	"each step of a batch goes by its own arguments": func(s scene) {
		s.Open(``)
		step := func(secret string, secrets bool) args {
			return args{"tool": "evaluate", "args": args{"expression": fmt.Sprintf(`"https://a.test/?token=%s"`, secret), "secrets": secrets}}
		}
		steps := []args{step("SECRET1", false), step("SECRET2", true), step("SECRET3", false)}
		s.Do("batch", args{"steps": steps}, "SECRET2")
		s.masks("SECRET1", "SECRET3")
		s.Do("batch", args{"steps": steps, "secrets": true}, "SECRET1", "SECRET2", "SECRET3")
	},
	"bodies": func(s scene) {
		s.rig.Site.HandleFunc("/echo", func(http.ResponseWriter, *http.Request) {})
		s.Open(``)
		for i, body := range []string{
			`card[number]=SECRET1&card[cvc]=SECRET2`, `<login><password>SECRET1</password></login>`, `{"query":"mutation { login(password: \"SECRET1\") }"}`,
		} {
			s.Behind(fmt.Sprintf(`await fetch("/echo?n=%d", {method: "POST", body: %q})`, i, body))
			s.Do("network", args{"requestId": s.request(fmt.Sprint("/echo?n=", i))}, "Request body", maskNote)
			s.Lacks("SECRET")
		}
	},
}

var userSecretScenarios = scenarios{
	"a claim takes a tab as it was listed, and the panel shows it so": func(s scene) {
		page := s.rig.Site.Page(`<title>Card 4242 4242 4242 4242</title>Mine`)
		tab := rig.UserOpens(s.T, s.rig.Browser, page+"?token=SECRET1")
		s.until("tabs", nil, `"Card ***4242" `+page+"?token=***")
		s.Fails(wire.StaleTab, "claim_tab", args{"tabId": tab.ID, "title": "Card ***4242", "url": page + "?token=guess"})
		s.masks("SECRET")
		s.Do("claim_tab", args{"tabId": tab.ID, "title": "Card ***4242", "url": page + "?token=***"}, "Mine")
		if overview := string(rig.Local(s, s.rig.Browser, "panel.overview", nil).Data); strings.Contains(overview, "SECRET") || !strings.Contains(overview, "Card ***4242") {
			s.Fatalf("the panel gets %s", overview)
		}
	},
	"held calls and their records": func(s scene) {
		s.Open(`<input id=p>`)
		s.guard("set", args{"guarded": true, "clearRecords": true})
		defer s.guard("set", args{"guarded": false, "clearRecords": true})
		s.follow(`{"confirm": ["eval"], "sites": {"deny": ["ads.test"]}}`)
		s.Fails(wire.Denied, "navigate", args{"url": "http://kim:SECRET1@ads.test/?token=SECRET2"})
		held := s.Fails(wire.ConfirmationRequired, "evaluate", args{"expression": `document.querySelector("#p").value = "SECRET3"`}).Error
		pending := string(wire.JSON(s.guard("get", nil).Pending))
		s.Do("confirm", s.allow())
		s.Sees("p.value", `"SECRET3"`)
		var kept string
		testbrowser.Eventually(s, "the record", func() bool {
			kept = rig.Chrome[string](s, s.rig.Browser, `JSON.stringify(await chrome.storage.local.get(null))`)
			return strings.Contains(kept, "querySelector") && strings.Contains(kept, approval.Refused)
		})
		for _, text := range []string{held.Question, pending, kept} {
			if strings.Contains(rig.Has(s, text, "#p", "***"), "SECRET") {
				s.Fatalf("a secret is in %s", text)
			}
		}
	},
	"listings and history leave out blocked sites": func(s scene) {
		open := rig.UserOpens(s.T, s.rig.Browser, s.elsewhere("open.test", "<title>Visit open</title>"))
		var front rig.Tab
		for range 3 {
			front = rig.UserOpens(s.T, s.rig.Browser, s.elsewhere("www.clinic.test", "<title>Visit Diagnosis</title>"))
		}
		testbrowser.Eventually(s, "the history", func() bool { return strings.Count(s.Do("history", args{"query": "visit"}).Text, "Diagnosis") == 3 })
		s.follow(`{"sites": {"deny": ["clinic.test"]}}`)
		hidden := func() {
			s.Helper()
			if whole := string(wire.JSON(s.Last)); strings.Contains(whole, "Diagnosis") || strings.Contains(whole, "clinic") {
				s.Fatalf("the blocked site is in %s", whole)
			}
		}
		s.Do("tabs", nil, open.URL)
		hidden()
		s.Do("selected", nil, "shows a blocked site")
		hidden()
		s.Do("session", args{"action": "list"}, "3 tabs on blocked sites left out")
		hidden()
		s.Fails(wire.Denied, "claim_tab", args{"tabId": front.ID, "title": "Guess", "url": open.URL})
		hidden()
		s.Do("history", args{"query": "visit", "limit": 1}, "Visit open", "3 pages on blocked sites left out")
		hidden()
	},
}
