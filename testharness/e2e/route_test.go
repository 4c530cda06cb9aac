package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestRoute(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, routeScenarios.runIn)
}

const asker = `<script>ask = (url, init) => fetch(url, init).then(async (r) => r.status + " " + await r.text(), () => "failed")</script>`

func (s scene) route(url string, a args, texts ...string) {
	s.Helper()
	a["action"], a["url"] = "add", url
	s.Do("route", a, texts...)
}

// serveReal answers under a path, and counts the requests that get there.
func (s scene) serveReal(path string) *atomic.Int64 {
	var count atomic.Int64
	s.rig.Site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		count.Add(1)
		_, _ = io.WriteString(w, "real")
	})
	return &count
}

var routeScenarios = scenarios{
	"mocks, failures and delays, in the page, its frames and its workers": func(s scene) {
		reached := s.serveReal("/v1/")
		frame := s.elsewhere("other.test", asker+`<script>ask("/v1/items").then((got) => top.postMessage(got, "*"))</script>`)
		s.Open(asker + fmt.Sprintf(`<script>framed = new Promise((done) => onmessage = (e) => done(e.data))</script>
			<form method=post action=/v1/form><button>Send</button></form><iframe src=%q></iframe>`, frame))
		s.Sees("framed", `"200 real"`)
		rig.Check(s.T, os.WriteFile(filepath.Join(s.Dir, "items.json"), []byte(`["é"]`), 0o600), os.WriteFile(filepath.Join(s.Dir, ".env"), []byte("API_KEY=1"), 0o600))
		s.Fails(wire.Denied, "route", args{"action": "add", "url": "/v1/items", "path": ".env"}, "credentials")
		s.route("**/v1/items", args{"path": "items.json"})
		s.route("/v1/items", args{"method": "put", "status": 599, "body": "once", "times": 1, "headers": args{"Retry-After": 5}})
		s.route("/v1/down?", args{"abort": true})
		s.route("/v1/form", args{"body": "<h1>Mocked page</h1>"})
		s.route("/v1/slow", args{"body": "late", "delayMs": 600_000})
		s.route("/v1/soon", args{"delayMs": 200})
		s.Do("reload", nil, "6 routes")
		s.letGo()
		s.Behind(fmt.Sprintf(`slow = ask("/v1/slow"); const far = %q, put = {method: "PUT", credentials: "include", headers: {"X-Id": 1}}
			const first = await fetch(far, put), worker = new Worker(URL.createObjectURL(new Blob(["fetch(origin + '/v1/items').then((r) => r.text()).then(postMessage)"])))
			got = [await new Promise((done) => worker.onmessage = (e) => done(e.data)), await framed, first.status, first.headers.get("retry-after"), await ask(far, put), await ask("/v1/down?a")]`,
			s.rig.Site.At("api.test", "/v1/items")))
		s.Sees("got", `["[\"é\"]","200 [\"é\"]",599,"5","200 [\"é\"]","failed"]`)
		s.Do("route", args{"action": "list"}, "PUT /v1/items → 599 with 4 bytes, 1 time; took 1 request, and is used up", "**/v1/items → 200 with 6 bytes; took 3 requests")
		s.Do("route", args{"action": "clear", "url": "/v1/slow"}, "Cleared 1 route; 5 left")
		s.Sees("slow", `"200 late"`)
		s.Sees(`(async () => { const start = performance.now(); return [await ask("/v1/soon"), performance.now() - start >= 200] })()`, `["200 real",true]`)
		s.Do("network", nil, "599, mocked by a route", "net::ERR_FAILED, aborted by a route", "200, delayed by a route")
		s.Fails(wire.Denied, "cdp", args{"method": "Fetch.disable"}, "browser_route")
		s.click("getByRole('button')", "Mocked page")
		if reached.Load() != 2 {
			s.Fatalf("the server got %d requests", reached.Load())
		}
		s.Do("route", args{"action": "clear"}, "Cleared 5 routes")
		s.Do("navigate", args{"url": s.rig.Site.Page("")}) // the browser keeps a mocked page from reaching loopback
		s.Sees(`fetch("/v1/items").then((r) => r.text())`, `"real"`)
	},
	"a delayed request is answered when its route ends, and never reaches the server": func(s scene) {
		reached := s.serveReal("/held")
		s.Open(asker)
		tab := s.Tab
		for _, end := range []func(){func() { s.Do("route", args{"action": "clear"}) }, func() { s.Do("release", nil) }} {
			s.route("/held", args{"body": "late", "delayMs": 600_000})
			s.Behind(`held = ask("/held")`)
			s.until("route", args{"action": "list"}, "took 1 request")
			end()
			if got := rig.Peek[string](s.T, s.rig.Browser, tab.TargetID, "held"); got != "200 late" {
				s.Fatalf("the page got %q", got)
			}
		}
		if reached.Load() != 0 {
			s.Fatalf("the server got %d requests", reached.Load())
		}
	},
	"a mock runs nothing on a site that the rules guard": func(s scene) {
		s.serveReal("/code.js")
		frame := s.elsewhere("guarded.test", asker+`<script>ask("/code.js").then((got) => top.postMessage(got, "*"))</script>`)
		s.follow(`{"sites": {"confirm": ["guarded.test"]}}`)
		s.Open(asker + fmt.Sprintf(`<script>framed = new Promise((done) => onmessage = (e) => done(e.data))</script><iframe src=%q></iframe>`, frame))
		s.route("/code.js", args{"body": "mock"}, "passes over")
		s.Do("reload", nil)
		s.Sees(`Promise.all([ask("/code.js"), framed])`, `["200 mock","200 real"]`)
		s.follow(`{"deny": ["eval"]}`)
		s.Fails(wire.Denied, "route", args{"action": "add", "url": "/more", "body": ""})
		s.Sees(`ask("/code.js")`, `"200 real"`)
	},
}

func TestConditionsOutliveTheWorkerAndTheRelay(t *testing.T) {
	t.Parallel()
	scenarios{"and no request hangs": func(s scene) {
		s.serveReal("/v1/")
		s.Open(asker)
		s.Do("emulate", args{"width": 333})
		s.route("/v1/twice", args{"body": "mock", "times": 2})
		s.route("/v1/large", args{"body": strings.Repeat("x", 10_000)})
		s.route("/v1/slow", args{"delayMs": 600_000})
		s.Behind(`slow = ask("/v1/slow"); await ask("/v1/twice")`)
		s.until("route", args{"action": "list", "url": "/v1/slow"}, "took 1 request")

		before := s.rig.AwaitBrowsers(s.T, 1)[0]
		rig.StopWorker(s.T, s.rig.Browser)
		s.rig.AwaitReconnection(s.T, before.ConnectionID)
		s.Sees("slow", `"200 real"`)
		s.Do("snapshot", nil, "emulating width 333, 3 routes")
		s.Do("route", args{"action": "list"}, "2 times; took 1 request", "its body was lost", "took at least")
		s.rig.KillRelay(s.T)
		s.Sees(`(async () => [innerWidth, await ask("/v1/twice"), await ask("/v1/twice"), await ask("/v1/large")])()`, `[333,"200 mock","200 real","failed"]`)
		s.Reconnect()
	}}.runIn(t, rig.WithExtension(t, chromium.Options{}))
}
