package e2e

import (
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
)

func TestEmulate(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, emulateScenarios.runIn)
}

// evaluates checks an expression through the product. A second debugger takes some of the emulation with it when it leaves.
func (s scene) evaluates(expression, want string) {
	s.Helper()
	s.Do("evaluate", args{"expression": expression})
	s.Value(want)
}

// world has a page describe what it finds, and a frame tell its parent what it found as it started.
const world = `<meta name=viewport content="width=device-width"><script>
	world = () => [navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, (1.5).toLocaleString(), navigator.maxTouchPoints, /Pixel 7/.test(navigator.userAgent),
		...["prefers-color-scheme: dark", "prefers-reduced-motion: reduce"].map((query) => matchMedia("(" + query + ")").matches)].join()
	place = () => new Promise((done) => navigator.geolocation.getCurrentPosition(({coords}) => done([coords.latitude, coords.longitude])))
	framed = new Promise((done) => onmessage = (e) => done(e.data))
	if (top != self) top.postMessage(world(), "*")
	resizes = 0; onresize = () => resizes++
</script>`

// The red button, the frame and the things to drag lie outside a phone's first screen, both across and down.
const widePage = `<body style="margin:0"><style>.at {position:absolute;left:700px;width:100px;height:50px;border:0;padding:0}</style>
	<div><div id=wide style="width:900px;height:5000px"></div></div><div style="overflow:auto"><div style="width:2000px">Scrolls by itself</div></div>
	<button id=red class=at style="top:3000px;background:red" onclick="hits.push([event.pageX, event.pageY])"></button>
	<div id=from class=at style="top:3060px" draggable=true>From</div>
	<div id=to class=at style="top:3120px" ondragover="event.preventDefault()" ondrop="dropped = true">To</div>
	<iframe class=at style="top:500px" src=%q></iframe><script>hits = []; onmessage = (e) => framed = e.data</script>`

var emulateScenarios = scenarios{
	"every setting reaches the page, its frames and its server, and lasts until reset": func(s scene) {
		heard := make(chan http.Header, 10)
		frame := s.elsewhere("other.test", world)
		s.rig.Site.HandleFunc("/world", func(w http.ResponseWriter, r *http.Request) {
			heard <- r.Header
			site.WritePage(w, world+fmt.Sprintf("<iframe src=%q></iframe>", frame))
		})
		s.Do("new_tab", args{"url": s.rig.Site.At("127.0.0.1", "/world")}) // positions need a secure origin
		<-heard
		const everything = `[world(), innerWidth, devicePixelRatio, navigator.onLine, Object.keys(navigator.geolocation)].join()`
		plain := rig.Peek[string](s.T, s.rig.Browser, s.Tab.TargetID, everything)
		s.Fails(wire.InvalidArgument, "emulate", args{"width": 300, "timezone": "Mars/Olympus"}, "timezone")
		s.Fails(wire.InvalidArgument, "emulate", args{"device": "Pixel 99"}, "Pixel 7")
		s.Sees(everything, string(wire.JSON(plain)))

		s.Do("emulate", args{"device": "pixel 7", "colorScheme": "dark", "reducedMotion": true, "locale": "de-DE", "timezone": "Asia/Tokyo"}, "Pixel 7 412×839")
		s.Do("emulate", args{"geolocation": "48.86, 2.35"}, "dark")
		const emulated = `"de-DE,Asia/Tokyo,1,5,5,true,true,true"`
		s.Do("reload", nil, "emulating Pixel 7 412×839, dark, reduced motion, de-DE, Asia/Tokyo, position 48.86,2.35")
		if h := <-heard; h.Get("Sec-CH-UA-Mobile") != "?1" || h.Get("Accept-Language") != "de-DE,de;q=0.9" {
			s.Fatalf("the server got %v", h)
		}
		s.evaluates("framed", emulated)
		s.evaluates("resizes = 0", "0")
		s.letGo()
		s.evaluates("world()", emulated)
		s.evaluates("place().then((at) => [at, innerWidth, devicePixelRatio, resizes])", "[[48.86,2.35],412,2.625,0]")
		s.Fails(wire.Denied, "cdp", args{"method": "Emulation.clearDeviceMetricsOverride"}, "browser_emulate")
		s.Do("session", args{"action": "handoff"})
		s.awaitInPage(everything + " == " + string(wire.JSON(plain)))
		s.Do("session", args{"action": "resume"})
		s.evaluates("place().then((at) => [at, innerWidth])", "[[48.86,2.35],412]")

		s.Do("emulate", args{"network": "offline", "cpu": 2}, "offline, CPU 2× slower")
		s.evaluates(`fetch("/api").then(() => "loaded", () => navigator.onLine)`, "false")
		s.Do("emulate", args{"reset": true}, "Nothing is emulated")
		s.evaluates(everything, string(wire.JSON(plain)))
		s.Do("snapshot", nil)
		s.Lacks("emulating")
	},
	"input and pictures are exact on a phone, however it fits the page": func(s scene) {
		frame := s.elsewhere("other.test", `<body style="margin:0"><button style="margin-left:60px" onclick="top.postMessage('clicked', '*')">In</button>`)
		for _, c := range []struct{ meta, said string }{
			{`<meta name=viewport content="width=device-width,initial-scale=1">`, "overflows its 393 px viewport by 507 px"},
			{"", "980 px wide, and shrunk, for lack of a viewport meta tag"},
		} {
			s.Open(c.meta + fmt.Sprintf(widePage, frame))
			s.Do("emulate", args{"device": "iPhone 15"}, c.said)
			if c.meta != "" {
				s.Has(`[id "wide"] reaches furthest`)
			}
			s.click("#red")
			s.Do("screenshot", nil, "393×659")
			red := redIn(s.picture())
			s.Do("cua", args{"action": "click", "x": red.Min.X + 1, "y": red.Max.Y - 2})
			s.evaluates("[hits.length, Math.abs(hits[1][0] - 703) < 4, Math.abs(hits[1][1] - 3046) < 4]", "[2,true,true]")
			s.Do("screenshot", args{"target": "#red"})
			s.redIsAt(image.Rect(0, 0, 100, 50))
			s.Do("locator", args{"target": "#from", "action": "dragTo", "to": "#to"})
			s.click("frameLocator('iframe').getByRole('button')")
			s.awaitInPage("dropped && window.framed == 'clicked'")
			s.Do("evaluate", args{"expression": "start = visualViewport.pageTop"})
			s.Do("scroll", args{"deltaY": 200}, "Scrolled")
			s.evaluates("Math.abs(visualViewport.pageTop - start - 200) < 3", "true")
			s.Do("screenshot", args{"fullPage": true})
			whole, _, err := image.Decode(strings.NewReader(s.savedFile()))
			rig.Check(s.T, err)
			if got, want := redIn(whole), image.Rect(700, 3000, 800, 3050); !got.In(want.Inset(-2)) || !want.Inset(2).In(got) {
				s.Fatalf("the red box is at %v, want %v", got, want)
			}
		}
	},
	"nothing outlives a claim, or stays on for a user who comes to the tab": func(s scene) {
		const plain = `innerWidth != 333 && fetch("/api?body=real").then((r) => r.ok)`
		change := func() {
			s.Do("emulate", args{"width": 333})
			s.Do("route", args{"action": "add", "url": "/api", "status": 500})
			s.Sees(plain, "false")
		}
		s.Open("")
		change()
		other := scene{s.T, s.rig.Agent(s.T), s.rig}
		other.Do("snapshot", args{"tabId": s.Tab.TabID, "force": true})
		other.Lacks("emulating", "route")
		s.awaitInPage(plain)
		other.Do("emulate", args{"width": 333})
		other.Do(wire.TurnEnd, nil)
		s.awaitInPage(plain)
		if !s.hasExtension() {
			return
		}
		s.Open("")
		change()
		s.letGo()
		s.Sees(plain, "false")
		s.userDoes(`chrome.tabs.update(%d, {active: true})`, s.Tab.TabID)
		s.awaitInPage(plain)
	},
}
