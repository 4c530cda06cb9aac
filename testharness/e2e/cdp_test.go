package e2e

import (
	"fmt"
	"image/png"
	"regexp"
	"strings"

	"pi-browser/core/wire"
)

func (s scene) raw(method string, params args, texts ...string) {
	s.Helper()
	s.Do("cdp", args{"method": method, "params": params}, texts...)
}

func (s scene) captured(pattern string) string {
	s.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(s.Last.Text)
	if found == nil {
		s.Fatalf("the reply lacks %s", pattern)
	}
	return found[1]
}

func events(names ...string) args { return args{"events": names} }

var cdpScenarios = scenarios{
	"cdp: commands and events": func(s scene) {
		s.Open(`Start`)
		s.raw("Runtime.evaluate", args{"expression": "raw = 6 * 7"}, `"value":42`)
		s.Sees("raw", "42")
		s.Fails(wire.CDPError, "cdp", args{"method": "Page.nonsense"}, "wasn't found")
		s.Do("cdp", args{"method": "Network.enable", "events": []string{
			"Runtime.consoleAPICalled", "Network.requestWillBeSent", "Network.responseReceived", "Page.lifecycleEvent", "Page.fileChooserOpened", "Page.javascriptDialogOpening",
		}})
		next := s.rig.Site.Page(`<body style="background:#00f"><input type=file><button onclick="answer = confirm('Sure?')">Ask</button><script>console.log("logged")</script>`)
		s.raw("Page.navigate", args{"url": next}, "loaderId")
		s.Do("wait", args{"text": "Ask"})
		s.Sees("location.href", string(wire.JSON(next)))
		s.Do("cdp", events("Runtime.*"), "Runtime.consoleAPICalled", "logged")
		s.Do("cdp", events("Runtime.*"), "0 events")
		s.until("cdp", events("Page.lifecycleEvent"), `"name":"load"`)
		s.Do("cdp", events("Network.requestWillBeSent"), next)
		s.Do("cdp", events("Network.responseReceived"), `"status":200`)
		s.raw("Network.getResponseBody", args{"requestId": s.captured(`"requestId":"(\w+)"`)}, "background:#00f")

		s.raw("DOM.getDocument", args{"depth": 0})
		s.raw("DOM.querySelector", args{"nodeId": wire.RawJSON(s.captured(`"nodeId":(\d+)`)), "selector": "button"})
		s.raw("DOM.setAttributeValue", args{"nodeId": wire.RawJSON(s.captured(`"nodeId":(\d+)`)), "name": "id", "value": "ask"})
		s.Sees("ask.textContent", `"Ask"`)
		s.raw("Page.captureScreenshot", nil, `"data":"iVBOR`)
		picture, err := png.Decode(strings.NewReader(s.savedFile()))
		if err != nil {
			s.Fatal(err)
		}
		if r, _, b, _ := picture.At(300, 300).RGBA(); r != 0 || b != 0xffff {
			s.Fatalf("the screenshot shows %v", picture.At(300, 300))
		}

		s.click("input")
		s.Do("cdp", events("Page.fileChooserOpened"), "selectSingle")
		s.click("button")
		s.Do("cdp", events("Page.javascriptDialogOpening"), "Sure?")
		s.raw("Page.handleJavaScriptDialog", args{"accept": true})
		s.Sees("answer", "true")
		s.raw("Page.reload", nil)
		s.until("evaluate", args{"expression": "typeof answer"}, "undefined")
		s.Sees("performance.getEntriesByType('navigation')[0].type", `"reload"`)
	},
	"cdp: nothing beyond the tab": func(s scene) {
		other := scene{s.T, s.rig.Agent(s.T), s.rig}
		other.Open(`<script>document.cookie = "kept=1"; untouched = true</script>`)
		s.Open(``)
		theirs := args{"targetId": other.Tab.TargetID}
		for _, method := range []string{
			"Target.attachToTarget", "Target.closeTarget", "Target.activateTarget", "Target.getTargetInfo", "Target.getTargets", "Target.exposeDevToolsProtocol",
			"Target.setAutoAttach", "Target.createTarget", "Browser.close", "Browser.getWindowForTarget", "Tracing.start", "ServiceWorker.stopAllWorkers",
			"Page.bringToFront", "Page.setDownloadBehavior", "Network.clearBrowserCookies", "Storage.clearCookies",
		} {
			s.Fails(wire.Denied, "cdp", args{"method": method, "params": theirs})
		}
		s.Fails(wire.NotOwner, "cdp", args{"method": "Page.reload", "tabId": other.Tab.TabID})
		// A tab's target and its top frame have the same id.
		s.Fails(wire.CDPError, "cdp", args{"method": "Page.navigate", "params": args{"url": "about:blank", "frameId": other.Tab.TargetID}})
		s.Fails(wire.CDPError, "cdp", args{"method": "Page.createIsolatedWorld", "params": args{"frameId": other.Tab.TargetID}})
		s.Fails(wire.Unsupported, "cdp", args{"method": "Page.navigate", "params": wire.RawJSON(`{"targetId":1,"url":"chrome://version/"}`)})
		s.raw("Target.getTargetInfo", nil, s.Tab.TargetID)
		s.Do("cdp", events("Runtime.*", "Network.*", "Target.*"))
		other.Do("evaluate", args{"expression": "fetch('/api?theirs').then(() => console.log('theirs'))"})
		s.Do("cdp", events("Runtime.*", "Network.*", "Target.*"))
		s.Lacks("theirs")
		other.Sees("untouched && document.cookie.includes('kept')", "true")
	},
	"cdp: undoing our set-up breaks no tool": func(s scene) {
		frame := s.elsewhere("other.test", `<button onclick="this.textContent = 'Pressed'">Framed</button>`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe><button onclick="fetch('/api?status=500&n=' + ++n); console.log('click', n); confirm('Sure?')">Ask</button>
			<script>n = 0</script>`, frame))
		framed := s.Ref("Framed")
		s.Do("console", nil)
		for i, method := range []string{
			"Page.disable", "Network.disable", "Runtime.disable", "DOM.disable", "Log.disable", "Inspector.disable", "Page.stopScreencast", "Emulation.setFocusEmulationEnabled",
		} {
			s.Try("cdp", args{"method": method, "params": args{"enabled": false}}) // DOM refuses unless it is enabled
			s.click("button", "Sure?")
			s.Do("dialog", args{"action": "accept"})
			s.until("network", nil, fmt.Sprintf("n=%d → 500", i+1))
			s.Do("console", nil, fmt.Sprint("click ", i+1))
			s.times("click 1 ", 1)
			s.Sees("document.visibilityState + document.hasFocus()", `"visibletrue"`)
		}
		s.Do("screenshot", nil)
		s.click(framed, "Pressed")
		s.Do("navigate", args{"url": s.rig.Site.Page("Next")}, "HTTP 200", "Next")
	},
}
