package e2e

import (
	"strconv"
	"testing"

	"pi-browser/core/text/wording"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check dashboards made with libraries of components, whose states are colours and whose grids are no tables.
func TestReadingDashboards(t *testing.T) {
	t.Parallel()
	dashboardScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func stateIcon(class, color string) string {
	return `<svg class="` + class + `" width=16 height=16 style="color:` + color + `"><path d="` + plusLines + `"/></svg>`
}

var dashboardScenarios = scenarios{
	"a calendar that only its style makes a grid has its weeks, its chosen day and its faded ones": func(s scene) {
		days := "<div></div>"
		for day := 1; day <= 34; day++ {
			days += `<div class="day` + wording.When(day == 9, " day--selected") + `"><button aria-selected=false` +
				wording.When(day > 31, " class=other") + `>` + strconv.Itoa((day-1)%31+1) + `</button></div>`
		}
		s.Open(`<style>button { border: 0; background: none } .day--selected { background: #9cf } .other { color: #bbb }</style>
			<div style="display:grid;grid-template-columns:repeat(7,40px)">`+days+`</div>`,
			`"6" [e6]`+"\n"+`button "7" [e7] | button "8" [e8] | button "9" [e9] [highlighted] |`, `"1" [e32] [faded]`)
		s.matches(`(?m)^> \| button "1" \[e1\]`)
		s.Do("extract", nil, "7 | 8 | 9 [highlighted] | 10")
	},
	"a colour that is all that tells a control is given": func(s scene) {
		tab := func(color string) string {
			return `<li style="cursor:pointer" tabindex=0><span style="display:inline-block;width:16px;height:4px;background:` + color + `"></span> 1`
		}
		s.readsAs(`<ul>`+tab("red")+tab("blue")+`</ul><button>`+stateIcon("icon icon--small work-pool-queue-status-icon--not_ready", "red")+`</button>`,
			"[icon red]", "[icon blue]", `--not_ready" red]`)
		s.Do("snapshot", nil)
		s.times("not_ready", 1)
	},
	"a column of status icons has its blue and grey ones too, and a faded cell is marked": func(s scene) {
		row := func(state, color, style string) string {
			return `<tr><td>` + stateIcon("icon "+state, color) + ` run<td><div class=name style="` + style + `">` + state + `-job</div>`
		}
		s.readsAs(`<table>`+row("done", "green", "")+row("failed", "red", "")+row("running", "blue", "")+row("cancelled", "grey", "opacity:.6")+`</table>`,
			`[icon "icon running" blue]`, `[icon "icon cancelled"]`, "cancelled-job [faded]")
	},
	"a chart of boxes and a flat chart of lines are drawings": func(s scene) {
		columns := ""
		for height := 10; height < 80; height += 10 {
			columns += `<div class=column style="width:9px;background:green;height:` + strconv.Itoa(height) + `px"></div>`
		}
		s.readsAs(`<div style="display:flex;align-items:end">`+columns+`</div><p>Tasks</p><svg width=540 height=64><path d="M0 0L540 64" stroke=red /></svg>`,
			"[drawing]")
		s.times("[drawing]", 2)
	},
	"a button that the page calls selected is so, and a box has no random id or colour": func(s scene) {
		s.readsAs(`<button aria-selected=true>Now</button><button aria-selected=false>Later</button>
			<input type=checkbox id=7cfb3fa2-1d57-4786-83bf-dee0fbe9e24d style="cursor:pointer;background:#222">`, "[selected]")
		s.Do("snapshot", nil)
		s.Lacks("7cfb3fa2", "#222")
	},
	"a layout that the browser puts off is no error of the page": func(s scene) {
		s.Open(`<button onclick="new ResizeObserver(() => box.offsetWidth < 200 && (box.style.width = box.offsetWidth + 50 + 'px')).observe(box)">Go</button>
			<div id=box style="width:10px">Box</div><p id=seen></p><script>onerror = () => { seen.textContent = "noticed" }</script>`)
		s.click("button", "noticed")
		s.Lacks("Page error")
	},
}
