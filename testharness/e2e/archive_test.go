package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"

	"github.com/chromedp/cdproto/target"
	"github.com/coder/websocket"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func serveEcho(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	for {
		kind, message, err := conn.Read(r.Context())
		if err != nil || conn.Write(r.Context(), kind, message) != nil {
			return
		}
	}
}

// serveEvents names no charset, as most servers of such streams do not.
func serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, "event: price\nid: 7\ndata: 5 € 字\n\ndata: {\"token\":\"SECRET1\"}\n\n")
	_ = http.NewResponseController(w).Flush()
	if r.FormValue("ends") == "" {
		<-r.Context().Done()
	}
}

// importInDevTools has the browser's own DevTools import a HAR, and returns what they made of each request.
func (s scene) importInDevTools(archive string) string {
	s.Helper()
	tab := testbrowser.Must(s.T, s.rig.Browser.Session(), target.CreateTarget, target.CreateTargetParams{URL: "devtools://devtools/bundled/models/har/har.js"}).TargetID
	testbrowser.Eventually(s.T, "DevTools' importer", func() bool {
		return rig.Peek[bool](s.T, s.rig.Browser, string(tab), `location.protocol == "devtools:"`)
	})
	return rig.Peek[string](s.T, s.rig.Browser, string(tab), fmt.Sprintf(`(async () => {
		const {HARFormat, Importer} = await import(location.href)
		const lines = Importer.Importer.requestsFromHARLog(new HARFormat.HARRoot(%s).log).map(async (r) => [
			r.requestMethod, r.url(), r.statusCode, r.resourceType().name(), await r.requestFormData(), (await r.requestContentData()).text,
			...r.frames().map((frame) => frame.type + frame.opCode + ":" + frame.text), ...r.eventSourceMessages().map((message) => message.data),
		].filter(Boolean).join(" "))
		return (await Promise.all(lines)).join("\n")
	})()`, archive))
}

var archiveScenarios = scenarios{
	"network: messages, and a HAR": func(s scene) {
		s.rig.Site.HandleFunc("/echo", serveEcho)
		s.rig.Site.HandleFunc("/events", serveEvents)
		s.rig.Site.HandleFunc("/bytes", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte{0, 255, 1}) })
		s.Do("new_tab", args{"url": s.elsewhere("streams.test", "")})
		s.Behind(fmt.Sprintf(`document.cookie = "sid=SECRET2"
			await (await fetch(%q + "?api_key=SECRET3", {method: "POST", headers: {Authorization: "Basic SECRET4"}, body: "password=SECRET5&body=Zo%%C3%%AB"})).text()
			await (await fetch("/bytes")).arrayBuffer()
			await fetch(%q, {mode: "no-cors"})
			await (await fetch("/events?ends=1")).text()
			await (await fetch("/events?fetched")).body.getReader().read()
			await new Promise((done) => new EventSource("/events?source").onmessage = done)
			window.socket = new WebSocket("/echo")
			await new Promise((done) => socket.onopen = done)
			window.echo = (message) => new Promise((done) => { socket.onmessage = done; socket.send(message) })
			for (const message of ['{"say":"héllo 字 [e1]","password":"SECRET6"}', new Uint8Array([0, 255, 1]), "x".repeat(20000)]) await echo(message)`,
			s.redirect("/api?body=Zo%C3%AB")[len(s.rig.Site.URL("")):], s.rig.Site.At("bank.test", "/api?private")))
		s.until("network", nil, "6 messages")
		socket := s.request("/echo")
		s.Do("network", args{"requestId": socket}, "sent at", `ms: {"say":"héllo 字 [e1\]","password":"***"}`, "binary, 3 bytes: ***", "20000 bytes: xxx")
		s.Lacks("SECRET", "AP8B", strings.Repeat("x", 501))
		s.Do("network", args{"requestId": socket, "secrets": true, "limit": 5}, "SECRET6", "base64 AP8B", "1 earlier message left out")
		for _, stream := range []string{"?ends", "?fetched", "?source"} {
			s.Do("network", args{"requestId": s.request(stream)}, "2 messages", `event "price", id "7": 5 € 字`, `{"token":"***"}`)
			s.Lacks("SECRET")
		}

		s.Do("network", args{"path": "all.har", "secrets": true}, "with their secrets")
		rig.Has(s.T, s.savedFile(), "SECRET1", "SECRET2", "SECRET3", "SECRET4", "SECRET5", "SECRET6", `"text":"AP8B","encoding":"base64"`, "bank.test")
		s.follow(`{"sites": {"confirm": ["bank.test"]}}`)
		s.Do("network", args{"path": "all.har", "clear": true}, "Saved 8 requests, masked", "1 request left out", "binary")
		archive := s.savedFile()
		if strings.Contains(archive, "SECRET") || strings.Contains(archive, "AP8B") || strings.Contains(archive, "bank.test") {
			s.Fatalf("the archive has a secret:\n%s", archive)
		}
		validate := exec.Command("node", "-e", `require("har-validator").har(JSON.parse(fs.readFileSync(process.argv[1]))).catch((e) => { console.log(e.errors); process.exit(1) })`,
			s.Last.Files[0])
		validate.Dir = rig.Root()
		if result := rig.Finish(s.T, validate); result.Status != 0 {
			s.Fatalf("the archive is not valid: %s%s", result.Stdout, result.Stderr)
		}
		rig.Has(s.T, s.importInDevTools(archive), "?api_key=*** 302 fetch password=***&body=", "200 fetch <!doctype html>", ">Zoë", "data: 5 € 字",
			"200 eventsource 5 € 字", `101 websocket send1:{"say":"héllo 字`)

		s.Behind(`await echo("after clearing")`)
		s.until("network", nil, "(opened before the log begins) → 2 messages")
		s.Fails(wire.Denied, "network", args{"requestId": strings.Fields(s.Last.Text)[0]}, "cannot tell its site")
	},
}
