package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"pi-browser/core/wire"
)

// request returns the id of the latest request whose line has the text.
func (s scene) request(text string) string {
	s.Helper()
	s.Do("network", args{"limit": 1000})
	found := regexp.MustCompile(`(?m)^(r\d+) .*`+regexp.QuoteMeta(text)).FindAllStringSubmatch(s.Last.Text, -1)
	if found == nil {
		s.Fatalf("no request has %q", text)
	}
	return found[len(found)-1][1]
}

var networkScenarios = scenarios{
	"network: outcomes and filters, across frames and pages": func(s scene) {
		s.rig.Site.Handle("/moved", http.RedirectHandler("/api?body=arrived", http.StatusFound))
		frame := s.elsewhere("other.test", `<button onclick="fetch('/api?body=framed').then((r) => r.text())">Framed</button>`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe><img src="/api?status=404"><img src="data:image/gif;base64,%s">`, frame, strings.Repeat("A", 100_000)))
		s.click(s.Ref("Framed"))
		s.Behind(fmt.Sprintf(`fetch("/api?delay=1h")
			await Promise.allSettled([fetch("/moved"), fetch("/api?status=503", {method: "PUT"}), fetch(%q), fetch("http://nowhere.invalid/")].map(async (r) => (await r).text()))
			await new Promise((done) => new WebSocket("/api?socket").onclose = done)`, s.rig.Site.At("other.test", "/api?cors")))
		s.Do("network", nil, "r1 document GET http://app.test", "image GET", "/moved → 302", "body=arrived → 200", "status=503 → 503", "body=framed → 200",
			"CORS: MissingAllowOriginHeader", "failed: net::ERR_NAME_NOT_RESOLVED", "delay=1h → still open", "websocket GET ws://app.test")
		s.Lacks("data:", "debugger")
		s.times(frame, 1)
		for filter, want := range map[[2]string]int{
			{"status", "failed"}: 5, {"status", "5xx"}: 1, {"status", "404"}: 1, {"status", "open"}: 1, {"method", "put"}: 1, {"type", "document"}: 2, {"url", "other.test"}: 3,
		} {
			s.Do("network", args{filter[0]: filter[1]})
			s.times(" → ", want)
		}
		s.Fails(wire.InvalidArgument, "network", args{"status": "bad"}, "5xx")
		s.Do("network", args{"requestId": s.request("body=framed")}, `href="data:,">framed`)
		s.Do("network", args{"requestId": s.request("/moved")}, "location: /api?body=arrived", "redirect")

		s.Do("navigate", args{"url": s.elsewhere("second.test", "Second")})
		s.Do("network", args{"requestId": s.request("body=arrived")}, "content-type: text/html", "No response body: the browser does not have it")
		s.letGo()
		s.Do("snapshot", nil)
		s.Behind(`await fetch("/api?later")`)
		s.Do("network", nil, "body=arrived", "second.test", "may be missing]\nr")
		s.Lacks("still open")
		s.Do("network", args{"clear": true}, "?later")
		s.Do("network", nil, "No requests")
		s.Fails(wire.NotFound, "network", args{"requestId": "r1"})
	},
	"network: headers, bodies and secrets": func(s scene) {
		received := make(chan string, 1)
		s.rig.Site.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			received <- r.Header.Get("Cookie") + " " + r.Header.Get("Authorization") + " " + string(body)
			w.Header().Add("Set-Cookie", "fresh=SECRET1; HttpOnly")
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"name":"Zoë","access_token":"SECRET2"}`)
		})
		var binary []byte
		for i := range 70_000 {
			binary = append(binary, byte(i))
		}
		s.rig.Site.HandleFunc("/binary", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(binary) })
		s.Do("new_tab", args{"url": s.elsewhere("login.test", "")})
		padding := strings.Repeat("x", 2000)
		s.Behind(`document.cookie = "sid=SECRET3"
			await (await fetch("/login?api_key=SECRET4", {method: "POST", headers: {Authorization: "Basic SECRET5"}, body: "a=` + padding + `&password=SECRET6"})).text()
			await (await fetch("/binary")).arrayBuffer()`)
		if got := <-received; got != "sid=SECRET3 Basic SECRET5 a="+padding+"&password=SECRET6" {
			s.Fatalf("the server got %s", got)
		}
		login := s.request("/login?")
		s.Lacks("SECRET")
		s.Do("network", args{"requestId": login}, "cookie: sid=***", "authorization: ***", "set-cookie: fresh=***; HttpOnly", "x&password=***", `{"name":"Zoë"`, "wait ")
		s.Lacks("SECRET")
		s.Do("network", args{"requestId": login, "secrets": true}, "SECRET1", "SECRET2", "SECRET3", "SECRET4", "SECRET5", "SECRET6")
		s.Do("network", args{"requestId": login, "maxChars": 100}, "cut from 2019 characters")
		s.Do("network", args{"requestId": login, "path": "answer.json"})
		if s.savedFile() != `{"name":"Zoë","access_token":"SECRET2"}` || filepath.Base(s.Last.Files[0]) != "answer.json" {
			s.Fatalf("%s holds %s", s.Last.Files, s.savedFile())
		}
		if s.Do("network", args{"requestId": s.request("/binary")}, "70000 bytes"); s.savedFile() != string(binary) {
			s.Fatal("the saved body is not what the server sent")
		}

		s.Behind(`const form = new FormData; form.append("user", "kim"); form.append("password", "SECRET7"); await fetch("/api?body=unread", {method: "POST", body: form})`)
		s.Do("network", args{"requestId": s.request("unread")}, "kim")
		s.Lacks("SECRET")
	},
	"network: once it is read, frames and workers from their start": func(s scene) {
		frame := s.elsewhere("other.test", `<img src="/api?first">Framed`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe>`, frame))
		s.Do("network", args{"clear": true}, "may be missing")
		s.Do("reload", nil, "Framed")
		s.request("/api?first")
		s.Do("network", args{"requestId": s.request(frame)}, `first">Framed`)
		s.Behind(`const script = (text) => URL.createObjectURL(new Blob([text], {type: "text/javascript"}))
			const worker = new Worker(script("fetch(origin + '/api?body=for+a+worker').then((r) => r.text()).then((t) => { console.log('worked'); postMessage(t) })"))
			await new Promise((done) => worker.onmessage = done)`)
		s.Do("network", args{"requestId": s.request("for+a+worker")}, "for a worker")
		s.until("console", nil, "worked")
		// Whatever is made to wait for the debugger must be let go on.
		s.Do("navigate", args{"url": s.elsewhere("127.0.0.1", "")})
		s.Behind(`const script = (text) => URL.createObjectURL(new Blob([text], {type: "text/javascript"}))
			await new AudioContext().audioWorklet.addModule(script(""))
			await CSS.paintWorklet.addModule(script(""))
			await new Promise((done) => new SharedWorker(script("onconnect = (e) => e.ports[0].postMessage(1)")).port.onmessage = done)
			await new Promise((done) => new Worker(script("new Worker('" + script("postMessage(1)") + "').onmessage = () => postMessage(1)")).onmessage = done)`)
	},
	"network: a flood says what it dropped": func(s scene) {
		s.Open(``)
		s.Behind(`await Promise.all(Array.from({length: 160}, (_, i) => fetch("/api?n=" + i, {headers: {padding: "x".repeat(30_000)}})))`)
		// The browser may still be telling of them, so the count and the list come from one reply.
		s.until("network", args{"limit": 1000}, "n=159 → 200")
		s.Has("older requests dropped")
		data := dataOf[struct {
			Dropped int `json:"dropped"`
		}](s)
		s.times(" → ", 161-data.Dropped)
	},
}
