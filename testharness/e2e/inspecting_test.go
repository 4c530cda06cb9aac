package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestInspecting(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, inspectingScenarios.runIn)
}

func (s scene) styles(target string, properties []string, texts ...string) {
	s.Helper()
	s.Do("styles", args{"target": target, "properties": properties}, texts...)
}

var inspectingScenarios = scenarios{
	"styles: the winner is what the browser computes": func(s scene) {
		s.serveFixed("/site.css", "text/css", `body { font-size: 20px; --gap: 7px }
			@layer first { button { top: 1px !important; left: 1px } }
			#go { top: 2px !important; color: red; margin-left: 1px; padding: 4px }
			button { left: 3px; color: blue; width: 10 px; margin-inline-start: 9px !important }
			@media (min-width: 1px) { .a { &#go { padding-top: var(--gap) } } }
			p { background: url("/api?access_token=abcdef0123456789abcdef") }`)
		s.serveFixed("/built.css", "text/css", "p { height: 30px }\n/*# sourceMappingURL="+inlineMap("theme.scss", "AAYA")+" */")
		frame := s.elsewhere("other.test", "<style>\ni { color: green }</style><i>Framed</i>")
		s.serveFixed("/load.css", "text/css", strings.Repeat("u{top:0}", 30)+"p{flex-grow:3}")
		s.Open(fmt.Sprintf(`<link rel=stylesheet href="/site.css"><link rel=stylesheet href="/built.css"><link rel=stylesheet media=all href="/load.css?parts=common,forms,menu,tables">
			<button id=go class=a style="top: 5px !important; color: teal">Go</button><p>Text</p><div id=host></div><iframe src=%q></iframe>
			<style>p { order: 2 }</style><style id=made></style><script>made.sheet.insertRule("p { z-index: 4 }")
			host.attachShadow({mode: "closed"}).innerHTML = "<style>:host { order: 1 !important } b { order: 3 }</style><b>In</b>"
			host.style.setProperty("order", "2", "important")</script>`, frame), "Framed")
		s.styles("#go", nil, "top: 5px !important (style attribute)", "color: teal (style attribute)\n  overrides red (#go, /site.css:3)\n  overrides blue (button, /site.css:4)",
			"margin-inline-start: 9px !important (button, /site.css:4)\n  overrides margin-left: 1px", "overrides 1px !important (button @layer first, /site.css:2)",
			"padding-top: 7px, from var(--gap) (.a#go @media (min-width: 1px), /site.css:5)\n  overrides padding: 4px", "left: 3px (button, /site.css:4)")
		s.Lacks("Hidden", "overed")
		wantTokens(s.T, "a button's styles", s.Last.Text, 400)
		s.Sees(`(({top, left, marginLeft, paddingTop}) => [top, left, marginLeft, paddingTop])(getComputedStyle(go))`, `["5px","3px","9px","7px"]`)
		s.Behind(`go.style.removeProperty("top")`)
		s.styles("#go", []string{"top", "width", "cursor"}, "top: 1px !important (button @layer first", "ignores the invalid 10 px", "(no rule sets it)", "browser default")
		s.Sees(`getComputedStyle(go).top`, `"1px"`)
		s.styles("p", nil, "height: 30px (p, /theme.scss:13)", "font-size: 20px (inherited from body, /site.css:1)", "z-index: 4 (p, a script's rule", "order: 2 (p, /page", ":3)")
		s.Has("flex-grow: 3 (p, /load.css?…:1:243)")
		if strings.Contains(s.Last.Text, "abcdef0123456789") {
			s.Fatal("a token in a value is not masked")
		}
		s.styles("#host", []string{"order"}, "order: 1 !important (:host")
		s.Sees(`getComputedStyle(host).order`, `"1"`)
		s.styles("b", nil, "order: 3 (b, <style>:1)")
		s.styles("frameLocator('iframe').locator('i')", nil, "color: green (i, http://other.test", ":2)")
		s.Fails(wire.InvalidArgument, "styles", args{"target": "p", "properties": []string{"colour"}}, `"colour"`)
		s.follow(`{"sites": {"deny": ["other.test"]}}`)
		s.Fails(wire.Denied, "styles", args{"target": "frameLocator('iframe').locator('i')"})
	},
	"styles: why it is hidden or covered": func(s scene) {
		s.Open(`<style>.shut { display: none } .veil { visibility: hidden } .fold { height: 0; overflow: hidden }
			#bar { position: fixed; z-index: 9; inset: 0 0 auto; height: 60px }</style>
			<button id=under>Under</button><div id=bar><p style="margin: 0; height: 100%">Cookies</p></div>
			<nav class=shut><a id=link href=#>Link</a></nav><div class=veil><p><b id=veiled>Veiled</b></div><div class=fold><p id=folded>Folded</div>
			<details><summary>More</summary><p id=more>Inside</details><div id=empty></div>
			<div style="position: relative"><p id=half>Half</p><b style="position: absolute; inset: 0 75% 0 0">Menu</b></div><p id=far style="margin-top: 5000px">Far`)
		s.styles("#under", nil, "Covered by", "Cookies", "position: fixed (#bar", "z-index: 9")
		s.Sees(`bar.contains(document.elementFromPoint(20, 15))`, "true")
		s.styles("#half", nil, "Partly covered by", "Menu")
		s.styles("#link", nil, "no box", "Hidden by its ancestor", "display: none (.shut")
		s.styles("#veiled", nil, "visibility: hidden (.veil")
		s.styles("#folded", nil, "Clipped or scrolled out of its ancestor", "height: 0")
		s.styles("#more", nil, "Hidden in the closed")
		s.styles("#empty", nil, "no area")
		s.styles("#far", nil, "Outside the viewport")
		s.Sees("scrollY", "0")
	},
	"rules withhold a map, and a trace": func(s scene) {
		s.serveFixed("/kept.js", "text/javascript", "function fail() { throw new Error('no') }\n//# sourceMappingURL=kept.map")
		fetched := s.serveFixed("/kept.map", "application/json", `{"version":3,"sources":["kept.ts"],"mappings":"AAYA"}`)
		s.Open(fmt.Sprintf(`<script src=%q></script><iframe src=%q></iframe>`, s.rig.Site.At("sub.app.test", "/kept.js"), s.elsewhere("sub.app.test", "Framed")), "Framed")
		s.follow(`{"sites": {"deny": ["sub.app.test"]}}`)
		s.Fails(wire.ScriptError, "evaluate", args{"expression": "fail()"}, "kept.js:1:")
		s.Do("perf", args{"action": "start"})
		s.Fails(wire.Denied, "perf", args{"action": "stop", "path": "trace.json"}, "rules withhold", "CLS 0")
		if _, err := os.Stat(filepath.Join(s.Dir, "trace.json")); err == nil || fetched.Load() != 0 {
			s.Fatalf("the trace was saved, or the map fetched %d times", fetched.Load())
		}
	},
	"perf: a load, a slow click and a shift": func(s scene) {
		s.serveFixed("/slow.js", "text/javascript", `function spin() { for (const until = performance.now() + 200; performance.now() < until; ); }
			//# sourceMappingURL=`+inlineMap("slow.ts", "AAYA"))
		s.Open(`<script src="/slow.js"></script><div id=gap></div><h1>A large heading</h1><button onclick="spin()">Work</button>
			<script>fetch("/api?delay=150ms&access_token=abcdef0123456789abcdef").then((r) => r.text()).then(() => window.fetched = true)
			shifted = 0; new PerformanceObserver((list) => list.getEntries().forEach((e) => shifted += e.value)).observe({type: "layout-shift"})</script>`)
		s.Fails(wire.InvalidArgument, "perf", args{"action": "stop"}, "not being measured")
		s.Fails(wire.InvalidArgument, "perf", args{"action": "start", "path": "trace.json"}, "stop")
		s.Do("perf", args{"action": "start"})
		s.Fails(wire.InvalidArgument, "perf", args{"action": "start"}, "already")
		s.Do("reload", nil)
		s.awaitInPage(`window.fetched === true && performance.getEntriesByType("paint").length == 2`)
		s.Behind(`gap.style.height = "200px"`)
		s.awaitInPage("shifted > 0")
		s.click("button")
		s.awaitInPage(`performance.getEntriesByType("first-input").length > 0`)
		s.put("mine.json", "", "mine")
		s.Fails(wire.InvalidArgument, "perf", args{"action": "stop", "path": "mine.json"}, "exists")
		s.Do("perf", args{"action": "stop", "path": "trace.json"}, `heading "A large heading"`, `click on button "Work"`, "in spin (/slow.ts:13)", "ms: /api?delay=150ms")
		s.Lacks("abcdef0123456789abcdef")
		wantTokens(s.T, "a measurement", s.Last.Text, 600)
		figures := dataOf[struct {
			Value struct {
				CLS float64 `json:"cls"`
				INP float64 `json:"inp"`
			} `json:"value"`
		}](s).Value
		s.Sees(fmt.Sprintf("Math.abs(shifted - %v) < 0.0001 && %v >= 200", figures.CLS, figures.INP), "true")
		trace := rig.Read(s.T, filepath.Join(s.Dir, "trace.json"))
		rig.Has(s.T, trace, `"TracingStartedInBrowser"`, `"ProfileChunk"`, `"RunTask"`, "access_token=***")
		if !wire.RawJSON(trace).IsValid() || strings.Contains(trace, "abcdef0123456789abcdef") || strings.Contains(trace, `"headers"`) {
			s.Fatal("the trace is no JSON, or has a secret or headers")
		}

		s.Do("perf", args{"action": "start"})
		s.letGo()
		s.Fails(wire.InvalidArgument, "perf", args{"action": "stop"}, "ends with the turn")
		s.Do("perf", args{"action": "start"})
		s.Lacks("no trace")
		other := s.rig.Agent(s.T) // the browser makes one trace at a time
		other.Open("Hello")
		other.Do("perf", args{"action": "start"}, "There is no trace")
		other.Fails(wire.Unsupported, "perf", args{"action": "stop", "path": "none.json"}, "No trace was saved", "CLS 0")
		s.Do("perf", args{"action": "stop"}, "CLS 0\n", "of the load before start", "INP: no click")
	},
}
