package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

func TestReplies(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, replyScenarios.runIn)
}

func slowPage(delay, body string) string {
	return "/api?delay=" + delay + "&body=" + url.QueryEscape(body)
}

// A wrapper's source has no name.
const timeoutIsBrowsers = `String(setTimeout) == "function setTimeout() { [native code] }"`

var replyScenarios = scenarios{
	"a claim form takes eight calls": claimForm,
	"capabilities":                   capabilities,
	"a late answer is in the reply": func(s scene) {
		for _, handler := range []string{
			`fetch('/api?delay=800ms').then(done)`,
			`out.textContent = 'Saving…'; setTimeout(done, 800)`,
			`setTimeout(done, 800)`,
			`setTimeout(() => fetch('/api?delay=200ms').then((r) => r.text()).then(() => fetch('/api?delay=200ms')).then(done), 150)`,
			`this.disabled = true; setTimeout(() => {}, 60000); setTimeout(done, 800)`,
			`out.textContent = 'Sent'; keptTimeout(done, 200)`,
			`out.textContent = 'Sent'; clearTimeout(setTimeout(done, 10)); setTimeout(() => setTimeout(() => requestAnimationFrame(done), 100), 100)`,
			`out.textContent = 'Saving…'; setTimeout(() => {}, 60000); AbortSignal.timeout(800).onabort = done`,
			`requestIdleCallback(() => requestIdleCallback(() => setTimeout(done, 120)))`,
			`requestIdleCallback(done); let busy = new MessageChannel, end = Date.now() + 900; ` +
				`(busy.port1.onmessage = () => Date.now() < end && busy.port2.postMessage(0))()`,
			`requestAnimationFrame(() => requestAnimationFrame(done))`,
			`done(); out.animate({opacity: [0, 0, 1]}, 400)`,
		} {
			s.Open(fmt.Sprintf(`<button onclick=%q>Save</button><p role=status id=out></p>
				<script>done = () => out.textContent = "Stored"; keptTimeout = setTimeout</script>`, handler))
			s.click("button", "+ status: Stored")
			s.awaitInPage(timeoutIsBrowsers)
		}
	},
	"an answer that comes while the page is being read is in the reply": func(s scene) {
		// The request begins just before the read that follows the first frame, and ends while the large markup is searched for closed roots.
		s.Open(`<button onclick="out.append(document.createElement('i')); requestAnimationFrame(ask)">Save</button><p role=status id=out></p>
			<script>count = 0; ask = () => fetch("/api?delay=5ms").then((r) => r.text()).then(() => out.textContent = "Stored " + ++count)
			document.body.append(new Comment("x".repeat(2e6)))</script>`)
		button := s.Ref("Save")
		for count := 1; count <= 3; count++ {
			s.click(button, fmt.Sprint("Stored ", count))
		}
	},
	"a search that waits for a pause, a tree's arrow, and a place to break a word": func(s scene) {
		s.Open(`<input title=Alt+F placeholder=Search oninput="setTimeout(() => out.textContent = 'Match: alpine', 500)"><p id=out></p>
			<p>projects:<wbr style="display:inline-block">alpha
			<ul role=tree onclick="opened = event.target.alt"><li role=treeitem><div><img alt=+ style="cursor:pointer;width:9px;height:9px;display:inline-block"> <a href=#>wiki</a></div></ul>`,
			`"Alt+F" [e`, `[empty, showing "Search"]`, "projects:alpha")
		s.click(s.Ref(`clickable "+"`))
		s.Sees("opened", `"+"`)
		s.Do("fill", args{"target": "input", "text": "alp"}, "Match: alpine")
	},
	"a message that fades in as a page loads is in the reply": func(s scene) {
		s.Open(`<style>#note { opacity: 0; transition: opacity 1s ease-in }</style><h1>Page</h1><div id=area style="position:fixed"></div><script>
			onload = () => requestIdleCallback(() => { area.innerHTML = "<p id=note>Saved</p>"
				requestAnimationFrame(() => requestAnimationFrame(() => note.style.opacity = 1)) })</script>`, "Saved")
	},
	"a cell that spans columns differs from one beside an empty cell": func(s scene) {
		s.Open(`<table><tr><th>Year<th>North<th>South<tr><td>2020<td colspan=2>closed<tr><td>2021<td>closed<td><tr><td colspan=3>All</table>`,
			"2020 | closed | ←\n", "2021 | closed\n")
		s.times("←", 1)
		for format, row := range map[string]string{"markdown": "| 2020 | closed | ← |", "text": "2020\tclosed\t←"} {
			s.Do("extract", args{"format": format}, row)
			s.times("←", 1)
		}
	},
	"what a page does by itself does not hold a reply": func(s scene) {
		s.Open(`<style>@keyframes spin { to { rotate: 1turn } }</style><p style="animation:spin 1s infinite;width:2em">x</p><p id=clock></p><p id=out></p>
			<button onclick="out.textContent = 'Done'">Go</button><script>polls = 0; setInterval(() => clock.title = Date.now(), 10); fetch("/api?delay=1h")</script>`)
		// The polling starts between calls. Begun during one, it would be that call's doing.
		s.Behind(`await new Promise((resolve) => setInterval(() => { fetch("/api?delay=1h&n=" + polls); if (++polls == 3) resolve() }, 300))`)
		s.click("button", "+ Done")
		s.Lacks("Still waiting")
	},
	"a request that never ends is named": func(s scene) {
		s.Open(`<button onclick="fetch('/api?delay=1h', {method: 'POST'})">Go</button>`)
		s.click("button", "Still waiting for POST")
	},
	"failed requests, validation, downloads and choosers": func(s scene) {
		s.rig.Site.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
			_, _ = w.Write([]byte("a,b"))
		})
		s.Open(`<button id=bad onclick="fetch('/api?status=503')">Bad</button><form><label>Email <input required></label><button id=send>Send</button></form>
			<a href=/report>Report</a><input type=file id=file><button id=idle>Idle</button><a id=empty href="/api?status=204">Empty</a><a id=mail href="x-nothing:a">Mail</a>`)
		s.click("#bad", "Request failed: GET", "HTTP 503")
		s.click("#send", `Invalid: textbox "Email"`)
		s.click("getByText('Report')", `Download 1 "report.csv"`)
		s.Do("wait", args{"event": "download"}, "report.csv")
		s.Fails(wire.Timeout, "wait", brief(args{"event": "download"}))
		s.click("#file", "asked for a file")
		s.Do("wait", args{"event": "filechooser"})
		s.click("#empty")
		s.click("#idle", "No change")
		s.click("#mail", "x-nothing:a, which is for another program")
		s.Lacks("still loading")
	},
	"a key follows a link to another program": func(s scene) {
		s.Open(`<a href="x-nothing:a">Mail</a>`)
		s.Do("press_key", args{"target": "a", "key": "Enter"}, "x-nothing:a, which is for another program")
	},
	"a navigation brings the new page": func(s scene) {
		s.Open(fmt.Sprintf(`<a href=%q>Slow</a><a href="/api?status=404&body=Missing">Lost</a><form action=/api><input name=body></form>`, slowPage("600ms", "<h1>Arrived</h1><button>Next</button>")))
		old := s.Ref("Lost")
		s.click("getByText('Slow')", "HTTP 200", `heading "Arrived"`)
		s.Fails(wire.StaleRef, "click", args{"target": old})
		s.Do("back", nil, "Slow")
		s.Fails(wire.NavigationFailed, "back", nil, "no earlier page")
		s.Do("forward", nil, "Arrived")
		s.Do("back", nil)
		s.click("getByText('Lost')", "HTTP 404", "Missing")
		s.Do("back", nil)
		s.Do("type", args{"target": "input", "text": "Found\n"}, "HTTP 200", "Found")
		s.Behind("window.mark = 1")
		s.Do("reload", nil, "Found")
		s.Sees("typeof mark", `"undefined"`)
		s.Do("navigate", args{"url": s.Tab.URL + "#part"}, "#part")
	},
	"a page that draws itself from a fetch, or redirects, is waited for": func(s scene) {
		app := s.rig.Site.Page(`<body><script>fetch("/api?delay=300ms").then(() => document.body.append("Drawn"))</script>`)
		s.Open(fmt.Sprintf(`<script>location.replace(%q)</script>`, app), "Drawn")
		s.Open(`<button onclick="history.pushState(0, '', '/inbox'); this.textContent = 'Inbox'">Go</button>`)
		s.click("button", "/inbox", `button "Inbox"`)
		s.click("button")
	},
	"pages load as if the user had typed their address": func(s scene) {
		s.rig.Site.HandleFunc("/whoami", func(w http.ResponseWriter, r *http.Request) {
			site.WritePage(w, r.Header.Get("Cookie")+" from "+r.Header.Get("Referer")+".")
		})
		s.Open(`<script>document.cookie = "member=1; SameSite=Strict"</script>`)
		whoami := args{"url": s.rig.Site.URL("/whoami")}
		s.Do("new_tab", whoami, "member=1 from .")
		s.Do("navigate", args{"url": s.elsewhere("other.test", "Elsewhere")})
		s.Do("navigate", whoami, "member=1 from .")
		s.Do("reload", nil, "member=1")
		s.Do("new_tab", args{"url": "data:text/html,<h1>Data</h1>"}, `heading "Data"`)
		s.put("local.html", "", "<h1>Local</h1>")
		s.Do("new_tab", args{"url": "file://" + filepath.Join(s.Dir, "local.html")}, `heading "Local"`)
	},
	"navigations that fail": func(s scene) {
		s.Fails(wire.InvalidArgument, "new_tab", args{"url": "two words"})
		s.Fails(wire.InvalidArgument, "new_tab", args{"url": "javascript:alert(1)"})
		s.Fails(wire.Unsupported, "new_tab", args{"url": "chrome://settings"})
		s.Fails(wire.NoTab, "snapshot", nil)
		s.Fails(wire.NavigationFailed, "navigate", args{"url": "http://nowhere.invalid/"}, "ERR_NAME_NOT_RESOLVED")
		s.Do("navigate", args{"url": strings.TrimPrefix(s.rig.Site.Page(`<button>Here</button>`), "http://")}, "Here")
		s.Fails(wire.Timeout, "navigate", brief(args{"url": s.rig.Site.URL("/api?delay=1h")}))
		s.click("button")
		hanging := s.rig.Site.Page(`Text <img src="/api?delay=1h">`)
		s.Do("navigate", args{"url": hanging, "waitUntil": "domcontentloaded"}, "Text", "still loading")
		s.Fails(wire.Timeout, "navigate", brief(args{"url": hanging, "waitUntil": "load"}))
		s.Do("new_tab", nil, "about:blank")
		s.Sees("location.href", `"about:blank"`)
	},
	"an unseen document takes no action": func(s scene) {
		const page = `<script>clicks = 0</script><button onclick="clicks++">Pay</button>`
		next := s.rig.Site.Page("Another order" + page)
		s.Open(page)
		s.Behind(fmt.Sprintf("location = %q", next))
		testbrowser.Eventually(s.T, "the navigation", func() bool {
			return slices.ContainsFunc(rig.Targets(s.T, s.rig.Browser, "page"), func(i *target.Info) bool { return i.URL == next })
		})
		s.Do("evaluate", args{"expression": "1"}, "now shows")
		s.Fails(wire.StaleTab, "click", args{"target": "button"}, "Another order")
		s.Sees("clicks", "0")
		s.click(s.Ref("Pay"))
		s.Sees("clicks", "1")
	},
	"waits": func(s scene) {
		s.Open(`<p id=spin>Working</p><button id=b disabled hidden>Go</button><script>later = (work) => setTimeout(work, 150)</script>`)
		s.Fails(wire.Timeout, "wait", brief(args{"text": "Ready"}), "does not show")
		s.Fails(wire.Timeout, "wait", brief(args{"target": "#b"}), "hidden")
		s.Fails(wire.InvalidArgument, "wait", args{"text": "a", "url": "b"})
		s.Do("locator", args{"target": "#b", "action": "waitFor", "state": "attached"})
		for _, c := range []struct {
			change string
			wait   args
			check  string
		}{
			{`spin.remove()`, args{"textGone": "Working"}, "!window.spin"},
			{`b.hidden = false`, args{"target": "#b"}, "!b.hidden"},
			{`b.disabled = false`, args{"target": "#b", "state": "enabled"}, "!b.disabled"},
			{`b.remove()`, args{"target": "#b", "state": "detached"}, "!window.b"},
			{`history.pushState(0, "", "/orders/7/done")`, args{"url": "**/orders/*/done"}, "location.pathname.endsWith('done')"},
			{`location = "/api?body=Next+page"`, args{"text": "next PAGE"}, "location.pathname == '/api'"},
		} {
			s.Behind("later(() => " + c.change + ")")
			s.Do("wait", c.wait)
			s.Sees(c.check, "true")
		}
		s.Behind(`fetch("/api?delay=800ms").then(() => window.got = true)`)
		s.Do("wait", args{"loadState": "networkidle"})
		s.Sees("got", "true")
		s.Do("evaluate", args{"expression": `void setTimeout(() => alert("Hello"), 100)`})
		s.Do("wait", args{"event": "dialog"}, "Hello")
		s.Fails(wire.DialogOpen, "snapshot", nil, "Hello")
		s.Do("dialog", args{"action": "dismiss"})
		s.Fails(wire.NotFound, "dialog", args{"action": "accept"})
	},
	"dialogs on leaving, in frames, and one after another": func(s scene) {
		frame := s.elsewhere("other.test", `<button onclick="this.textContent = confirm('Framed?')">Ask</button>`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe><button id=two onclick="alert('One'); out.textContent = prompt('Two', 'usual')">Two</button><p id=out></p>
			<script>onbeforeunload = (e) => e.preventDefault()</script>`, frame))
		s.click(s.Ref("Ask"), "Framed?")
		s.Do("dialog", args{"action": "accept"}, `button "true"`)
		s.click("#two", "One")
		s.Do("dialog", args{"action": "accept"}, "Two")
		s.Do("dialog", args{"action": "accept"}, "+ usual")
		next := s.rig.Site.Page("Left")
		s.Do("navigate", args{"url": next}, "beforeunload")
		s.Do("dialog", args{"action": "dismiss"})
		s.Sees("out.textContent", `"usual"`)
		s.Do("navigate", args{"url": next}, "beforeunload")
		s.Do("dialog", args{"action": "accept"}, "Left")
	},
	"batches": func(s scene) {
		form := s.rig.Site.Page(`<form action=/api><input name=body aria-label=Query><button>Go</button></form>`)
		step := func(tool string, a args) args { return args{"tool": tool, "args": a} }
		s.Fails(wire.InvalidArgument, "batch", args{"steps": []args{step("new_tab", args{"url": form}), step("click", args{"traget": "a"})}}, "Step 2", "Did you mean target")
		s.Fails(wire.InvalidArgument, "batch", args{"steps": []args{step("new_tab", args{"url": form}), step("fill", args{"target": "a"})}}, "Step 2", "text is required")
		s.Fails(wire.NoTab, "snapshot", nil)
		s.Do("batch", args{"steps": []args{
			step("browser_navigate", args{"url": form}), step("fill", args{"target": "input", "text": "<button onclick='n = 1'>Result</button>"}),
			step("click", args{"target": "button"}), step("evaluate", args{"expression": "6 * 7"}),
		}}, "4. 42", `button "Result" [e`)
		if strings.Count(s.Last.Text, "Tab ") != 1 {
			s.Fatal("the page is not reported exactly once")
		}
		s.Fails(wire.NotFound, "batch", args{"steps": []args{
			step("click", args{"target": "button"}), step("click", brief(args{"target": "nav"})), step("evaluate", args{"expression": "n = 2"}),
		}}, "Step 2", "1. Clicked")
		s.Sees("n", "1")

		s.Open(fmt.Sprintf(`<input><button onclick="setTimeout(() => location = '%s', 200)">Next</button>`, form))
		s.Do("batch", args{"steps": []args{step("click", args{"target": "button"}), step("fill", args{"target": "input", "text": "9"})}})
		s.Sees("document.forms[0].body.value", `"9"`)
	},
	"scripts": func(s scene) {
		frame := s.elsewhere("other.test", `<b>Framed</b>`)
		s.Open(fmt.Sprintf(`<p id=p>Text</p><iframe src=%q></iframe><script>runs = 0</script>`, frame))
		for source, want := range map[string]string{
			"1 + 1": "2", "null": "null", "undefined": "null", `""`: `""`, "NaN": `"NaN"`, "10n": `"10"`, "{a: 1}": `{"a":1}`, "let x = 2; x * 3;": "6",
			"await Promise.resolve(5)": "5", "Promise.resolve([1])": "[1]", "async () => p.id": `"p"`, "function () { return 7 }": "7", "const y = 1; return y": "1",
			"new Map([[1, new Set([2])]])": "[[1,[2]]]", "const o = {}; o.o = o; o": `{"o":"[circular]"}`, "[p, new Date(0)]": `["<p#p>","1970-01-01T00:00:00.000Z"]`,
		} {
			s.Do("evaluate", args{"expression": source})
			s.Value(want)
		}
		for _, source := range []string{"(e) => e.textContent", "element.textContent", "const t = element.textContent; return t"} {
			s.Do("evaluate", args{"expression": source, "target": "frameLocator('iframe').locator('b')"})
			s.Value(`"Framed"`)
		}
		for source, want := range map[string]string{
			"runs++; JSON.parse('{')": "SyntaxError", "runs++; throw new SyntaxError('own')": "own", "1 +": "SyntaxError", "Promise.reject('no')": "no", "missing": "not defined",
		} {
			s.Fails(wire.ScriptError, "evaluate", args{"expression": source}, want)
		}
		s.Sees("runs", "2")
		s.Fails(wire.Timeout, "evaluate", brief(args{"expression": "for (;;);"}))
		s.Fails(wire.Timeout, "evaluate", brief(args{"expression": "() => { for (;;); }"}))
		s.Do("evaluate", args{"expression": "'x'.repeat(80000)"}, "Cut at")
		if saved, err := os.ReadFile(s.Last.Files[0]); err != nil || len(saved) != 80002 || len(s.Last.Text) > 50_000 {
			s.Fatalf("the reply has %d characters and its file %d (%v)", len(s.Last.Text), len(saved), err)
		}
	},
}
