package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"github.com/coder/websocket"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

func TestFloods(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, floodScenarios.runIn)
}

// logUntilMuted never yields, so it ends only if the console is turned off in the middle of it.
// The browser formats the stack of a logged error only while someone listens.
// Until then it logs 1,000 messages a second, so that the backlog does not depend on how busy the machine is.
const logUntilMuted = `<script>
	logged = 0
	function heard() {
		let formatted = false
		Error.prepareStackTrace = () => formatted = true
		console.debug(new Error)
		logged++
		return formatted
	}
	function flood(least) {
		for (let i = 0, listening = true; i < least || listening; i++, logged++) {
			console.log({i, text: "hello", list: [1, 2, 3]})
			if (!listening || i % 20) continue
			listening = heard()
			for (const until = performance.now() + 20; performance.now() < until; );
		}
	}
	function block(url) {
		const request = new XMLHttpRequest
		request.open("GET", url, false)
		request.send()
	}</script>`

var floodScenarios = scenarios{
	"console: another session is served, and the loss is told": func(s scene) {
		other, link := s.bystander(), s.rig.AwaitBrowsers(s.T, 1)[0].ConnectionID
		url, reached, release := s.heldRequest("/logging")
		s.Open(logUntilMuted)
		s.Do("console", nil, "No console messages")
		s.Do("evaluate", args{"expression": fmt.Sprintf(`void setTimeout(() => { flood(100000); block(%q); console.error("the end"); logged++ })`, url)})
		serveUntil(other, reached)
		release()

		s.until("console", nil, "error: the end")
		s.Has("recording stopped for a while: at least ")
		got, logged := s.tally(), rig.Peek[int](s.T, s.rig.Browser, s.Tab.TargetID, "logged")
		if !got.Incomplete || got.Dropped == 0 || got.kept+got.Dropped > logged {
			s.Fatalf("of %d messages, the reply accounts for %+v", logged, got)
		}
		if now := s.rig.AwaitBrowsers(s.T, 1)[0].ConnectionID; now != link {
			s.Fatalf("the link %s has been replaced by %s", link, now)
		}

		s.Do("console", args{"clear": true}, "at least")
		s.Behind(`console.log("calm again")`)
		s.until("console", nil, "calm again")
		s.Lacks("dropped", "incomplete")
	},
	"console: a burst is muted, and yet nothing is lost or told twice": func(s scene) {
		subscription := args{"events": []string{"Runtime.consoleAPICalled"}}
		s.Open(logUntilMuted)
		s.Do("console", nil)
		s.Do("cdp", subscription)
		s.Behind(`const nap = () => { for (const until = performance.now() + 100; performance.now() < until; ); }
			for (; logged < 300; logged++) console.log(logged)
			while (heard()) nap()
			console.error("while muted"); logged++
			while (!heard()) await new Promise(r => setTimeout(r, 100))`)
		logged := rig.Peek[int](s.T, s.rig.Browser, s.Tab.TargetID, "logged")
		s.Do("navigate", args{"url": s.rig.Site.Page("The browser forgets the messages here")})
		s.Do("console", args{"level": "error"}, "while muted")
		s.Lacks("recording stopped")
		s.Do("cdp", subscription)
		if got := s.tally(); got.kept != logged {
			s.Fatalf("of %d messages, the subscriber got %+v", logged, got)
		}
	},
	"console: a burst keeps its error though the page leaves at once": func(s scene) {
		s.Open(`<button onclick="for (let i = 0; i < 400; i++) console.log(i); console.error('the cause'); location = '/api?body=Left'">Go</button>`)
		s.Do("console", nil)
		s.click("button", "Left")
		s.Do("console", args{"level": "error"}, "the cause")
	},
	"console: the next page is listened to, and can be muted again": func(s scene) {
		s.Open(logUntilMuted)
		s.Do("console", nil)
		s.Behind(`flood(2000)`)
		s.Do("navigate", args{"url": s.rig.Site.Page(logUntilMuted + `<script>console.error("between reads")</script>`)})
		s.Behind(`flood(2000)`)
		s.Do("navigate", args{"url": s.rig.Site.Page("Last")})
		s.Do("console", args{"level": "error"}, "between reads", "at least")
	},
	"console: a subscription is muted too, and says so": func(s scene) {
		subscription := args{"events": []string{"Runtime.consoleAPICalled"}}
		s.Open(logUntilMuted)
		s.Do("cdp", subscription, "[0 events]")
		s.Behind(`flood(0)`)
		s.Do("cdp", subscription, "recording stopped for a while")
		if got := s.tally(); !got.Incomplete || got.kept == 0 {
			s.Fatalf("the reply accounts for %+v", got)
		}
		s.Behind(`console.log("calm again")`)
		testbrowser.Eventually(s.T, "the message after the flood", func() bool { // the replay before it fills the reply's text
			return bytes.Contains(s.Do("cdp", subscription).Data, []byte("calm again"))
		})
	},
	"console: debugger statements stop the page only for raw commands": func(s scene) {
		s.Open(`<button onclick="debugger; this.textContent = 'Passed'">Go</button>`)
		s.Do("cdp", args{"events": []string{"Debugger.paused"}})
		s.Do("console", nil)
		s.click("button", "Passed")
		s.Do("cdp", args{"events": []string{"Debugger.paused"}}, "[0 events]")
		s.Do("cdp", args{"method": "Debugger.enable"})
		s.Do("console", nil)
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "setTimeout(() => { debugger })"}})
		s.until("cdp", args{"events": []string{"Debugger.paused"}}, "Debugger.paused {")
		s.Do("cdp", args{"method": "Debugger.resume"})
	},
	"network: every request is kept or counted, and waited for": func(s scene) {
		const requests = 1500
		subscription := args{"events": []string{"Network.requestWillBeSent"}}
		other := s.bystander()
		url, reached, release := s.heldRequest("/last")
		s.Open(`<link rel=icon href="data:,">`)
		s.Do("network", args{"clear": true})
		s.Do("cdp", subscription)
		s.Behind(fmt.Sprintf(`const get = url => fetch(url).then(r => r.text(), () => {})
			window.others = Promise.all(Array.from({length: %d}, (_, i) => get("/api?" + i)))
			others.then(() => get(%q))`, requests-1, url))
		serveUntil(other, reached)
		s.Fails(wire.Timeout, "wait", args{"loadState": "networkidle", "timeoutMs": 1500})
		release()
		s.Do("wait", args{"loadState": "networkidle", "timeoutMs": 30_000})
		s.Do("network", args{"limit": 1}, "requests dropped")
		s.accountsFor(requests)
		s.Do("cdp", subscription, "events dropped")
		s.accountsFor(requests)
	},
	"events: every one is kept or counted": func(s scene) {
		const messages = 1900
		s.rig.Site.HandleFunc("/ticks", func(w http.ResponseWriter, r *http.Request) {
			if socket, err := websocket.Accept(w, r, nil); err == nil {
				for range messages {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte("tick")) // a failure shows in the count
				}
				_ = socket.Close(websocket.StatusNormalClosure, "")
			}
		})
		subscription := args{"events": []string{"Network.webSocketFrameReceived"}}
		s.Open("Ticker")
		s.Do("cdp", subscription)
		s.Behind(`await new Promise(closed => new WebSocket("ws://" + location.host + "/ticks").onclose = closed)`)
		s.Do("evaluate", args{"expression": "1"}) // its answer comes after the events
		s.Do("cdp", subscription, "events dropped")
		s.accountsFor(messages)
	},
	"events: a flood without end is turned off, and requests are seen again when they matter": func(s scene) {
		other := s.bystander()
		s.rig.Site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
			socket, err := websocket.Accept(w, r, nil)
			for err == nil { // the page asks for more, so that it keeps up on a busy machine
				for range 500 {
					_ = socket.Write(r.Context(), websocket.MessageText, []byte("tick")) // the read fails too
				}
				_, _, err = socket.Read(r.Context())
			}
		})
		url, reached, release := s.heldRequest("/enough")
		defer release()
		subscription := args{"events": []string{"Network.webSocketFrameReceived"}}
		s.Open(`<button onclick="fetch('/api?status=500')">Save</button>`)
		s.Do("cdp", subscription)
		s.Behind(fmt.Sprintf(`window.heard = 0
			const socket = new WebSocket("ws://" + location.host + "/endless")
			socket.onmessage = () => { if (++heard === 20000) fetch(%q); else if (heard %% 500 === 0) socket.send("more") }`, url))
		serveUntil(other, reached)
		s.Do("cdp", subscription, "recording stopped for a while: at least ")
		if got := s.tally(); !got.Incomplete || got.kept+got.Dropped >= 20000 {
			s.Fatalf("of 20,000 messages, the reply accounts for %+v", got)
		}
		s.click("button", "500")
		s.Do("network", nil, "status=500", "recording stopped for a while")
	},
	"events: windows, dialogs, navigations and paused requests get through": func(s scene) {
		vital := []string{"Page.windowOpen", "Page.javascriptDialogOpening", "Page.frameRequestedNavigation", "Fetch.requestPaused"}
		s.Open(logUntilMuted + `<script>function storm() {
			for (let i = 0; i < 1500; i++) fetch("data:," + i)
			flood(0)
			open("/api?popup")
			navigator.sendBeacon("/api?paused")
			confirm("Leave?")
			location = "/api?status=404&body=Gone"
		}</script>`)
		s.Do("console", nil)
		s.Do("cdp", args{"method": "Fetch.enable", "params": args{"patterns": []args{{"urlPattern": "*paused"}}}, "events": vital})
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "void setTimeout(storm)", "userGesture": true}})
		s.until("cdp", args{"events": vital[:1]}, "/api?popup")
		s.until("cdp", args{"events": vital[1:2]}, "Leave?")
		s.Do("dialog", args{"action": "accept"})
		s.until("cdp", args{"events": vital[2:3]}, "status=404")
		s.until("cdp", args{"events": vital[3:]}, "/api?paused")
		s.until("network", args{"type": "document"}, "→ 404")
	},
}

// bystander is another session, with a tab on another site and so in another process.
func (s scene) bystander() *rig.Agent {
	other := s.rig.Agent(s.T)
	other.Do("new_tab", args{"url": s.elsewhere("bystander.test", "Calm")})
	return other
}

// serveUntil has a session make calls until done, and once more. All must succeed.
func serveUntil(a *rig.Agent, done <-chan struct{}) {
	for last := false; !last; {
		select {
		case <-done:
			last = true
		default:
		}
		a.Do("evaluate", args{"expression": "new Promise(r => setTimeout(r, 100, 6 * 7))", "timeoutMs": testbrowser.Patience.Milliseconds()}, "42")
	}
}

// heldRequest serves one request, whose answer waits for release.
func (s scene) heldRequest(path string) (url string, reached <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	s.rig.Site.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	return s.rig.Site.URL(path), arrived, func() { close(released) }
}

// tally is what a reply says of the entries that it has kept and lost.
type tally struct {
	Dropped    int  `json:"dropped"`
	Incomplete bool `json:"incomplete"`
	kept       int
}

var leftOut = regexp.MustCompile(`\[(\d+) earlier \w+ left out`)

func (s scene) tally() tally {
	s.Helper()
	var data struct {
		tally
		Value  []wire.RawJSON `json:"value"`
		Events []wire.RawJSON `json:"events"`
	}
	rig.Check(s.T, wire.ParseJSON(s.Last.Data, &data))
	if found := leftOut.FindStringSubmatch(s.Last.Text); found != nil {
		data.kept, _ = strconv.Atoi(found[1])
	}
	data.kept += len(data.Value) + len(data.Events)
	return data.tally
}

func (s scene) accountsFor(want int) {
	s.Helper()
	if got := s.tally(); got.Incomplete || got.kept+got.Dropped != want {
		s.Fatalf("of %d entries, the reply accounts for %+v", want, got)
	}
}
