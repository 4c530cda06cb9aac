package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// These tax the core and the page, and the worker has the smaller stack. They run before this package's others,
// to whose processes a background tab's would yield.
func TestExtremePages(t *testing.T) {
	extremeScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func TestStuckPages(t *testing.T) {
	t.Parallel()
	rig.InBothHosts(t, stuckScenarios.runIn)
}

func (s scene) bounded(limit int) {
	s.Helper()
	if len(s.Last.Text) > limit {
		s.Fatalf("the reply has %d characters", len(s.Last.Text))
	}
}

var extremeScenarios = scenarios{
	"a hundred thousand elements": func(s scene) {
		const wholeRead = 55_000 // how long it takes is the benchmark's matter
		// The style comes first: if a frame is drawn without it, Chromium takes minutes to remove the items' markers.
		s.Open(`<style>li { contain: layout; list-style: none }</style>`+rows(25_000, `<li><a href="/#">Item #</a> <b>bold</b> <button>Order #</button>`)+
			`<script>onclick = (e) => e.target.after("ordered")</script>`, "Item 1")
		s.bounded(10_100)
		s.click("getByRole('button', {name: 'Order 25000'})", "ordered")
		s.bounded(10_100)
		s.click("getByRole('button', {name: 'Order 24999'})", `~ link "Item 24999"`)
		s.bounded(400)
		s.Do("snapshot", args{"find": "Item 12345", "timeoutMs": wholeRead}, "Order 12345")
		s.click("getByRole('button', {name: 'Order 24998'})", `~ link "Item 24998"`)
		s.bounded(400)
		s.Behind("list.children[9999].scrollIntoView()")
		s.Do("snapshot", nil, `"Item 10000"`, `[More lines: browser_snapshot {"cursor": "0"}]`)
		next := 10000 + strings.Count(s.Last.Text, `"Item `)
		s.Do("snapshot", args{"cursor": regexp.MustCompile(`"cursor": "([^"]+)"} goes on`).FindStringSubmatch(s.Last.Text)[1], "timeoutMs": wholeRead}, fmt.Sprintf(`"Item %d"`, next))
		s.Lacks(fmt.Sprintf(`"Item %d"`, next-2))
		s.Sees("list.lastChild.lastChild.data", `"ordered"`)
		s.Do("extract", args{"timeoutMs": wholeRead}, "more characters")
		s.bounded(20_100)
		s.Fails(wire.TooLarge, "accessibility_snapshot", args{"timeoutMs": wholeRead})
	},
	"what an action does to a large page is told, though it is not read whole": func(s scene) {
		s.Open(`<input aria-label=Note value=draft><button id=clear onclick="document.querySelector('input').value = ''">Clear</button>
			<button id=far onclick="list.lastChild.append('changed')">Far</button><button id=idle>Idle</button>` + rows(4000, `<li>Row # <button>Edit #</button>`))
		s.bounded(10_100)
		s.Has(`"Edit 250"`, "Many more lines") // the budget is used
		s.click("#idle", "No change near the view")
		s.click("#clear", `~ textbox "Note"`)
		s.click("#far", "changed far from the view")
		s.Do("snapshot", args{"find": "changed"}, "Row 4000")
		s.click("#idle", "No change")
	},
	// Chromium itself cannot lay out that many blocks within each other, so the levels are inline or have no box.
	"five thousand levels": func(s scene) {
		for _, level := range []string{`document.createElement("span")`, `Object.assign(document.createElement("section"), {ariaLabel: "Level", style: "display:inline"})`} {
			s.Open(`<body><script>let e = document.body; for (let i = 0; i < 5000; i++) e = e.appendChild(` + level + `);
				e.innerHTML = "<button onclick='clicked = true'>Deep</button>"</script>`)
			s.bounded(10_100)
			s.Do("snapshot", args{"find": "Deep"}, `button "Deep"`)
			s.click("getByRole('button', {name: 'Deep'})")
			s.Sees("clicked", "true")
			s.Do("extract", nil, "Deep")
		}
	},
	"one endless text": func(s scene) {
		s.Open(`<p id=p></p><textarea id=t></textarea><script>p.textContent = t.value = document.title = "漢".repeat(2e6); p.style = "height:20px;overflow:hidden;word-break:keep-all"</script>`)
		s.bounded(3 * 10_100)
	},
}

var stuckScenarios = scenarios{
	"a page stuck in a loop": func(s scene) {
		const page = `<button onclick="for (;;);">Hang</button>`
		s.Do("new_tab", args{"url": s.elsewhere("free.test", "<button>Free</button>")})
		free := s.Tab.TabID
		var stuck []string
		for _, host := range []string{"stuck.test", "stuck-too.test"} {
			s.Do("new_tab", args{"url": s.elsewhere(host, page)})
			s.Fails(wire.Timeout, "click", brief(args{"target": "button"}), "input was sent")
			stuck = append(stuck, s.Tab.TargetID)
		}
		last := s.Tab.TabID
		s.Fails(wire.Timeout, "snapshot", brief(args{}))
		s.Do("click", args{"tabId": free, "target": "button"})
		s.Do("reload", args{"tabId": last}, "was stuck", "Hang")
		s.Do(wire.TurnEnd, nil, "Closed 3 tabs")
		testbrowser.Eventually(s.T, "closing", func() bool {
			return !slices.ContainsFunc(rig.Targets(s.T, s.rig.Browser, "page"), func(i *target.Info) bool { return slices.Contains(stuck, string(i.TargetID)) })
		})
	},
	"a frame stuck in a loop": func(s scene) {
		frame := s.elsewhere("ads.test", `<script>onmessage = () => { parent.postMessage(1, "*"); setTimeout(() => { for (;;); }) }</script>`)
		s.Open(fmt.Sprintf(`<button onclick="clicked = true">Go</button><iframe src=%q></iframe>`, frame))
		s.Behind(`frames[0].postMessage(1, "*"); await new Promise((r) => onmessage = r)`)
		s.click("button")
		s.Sees("clicked", "true")
		s.Do("snapshot", nil, `button "Go"`, "not loaded")
	},
}
