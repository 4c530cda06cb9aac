package e2e

import (
	"strconv"
	"strings"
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
	"badges of one colour are all marked, whatever icons they hold": func(s scene) {
		row := func(color, content string) string {
			return `<tr><td><div style="display:flex"><span style="background:` + color + `">` + content + `</span></div><td>job`
		}
		s.readsAs(`<table>`+row("#fee989", "Ended")+row("#93bbfd", "Running")+
			row("#93bbfd", `Running <span><span> `+stateIcon("beat", "black")+` </span> <span></span></span>`)+`</table>`, "<mark yellow>Ended")
		s.times("<mark blue>Running", 2)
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
	"a state shows that a script puts at the end of many classes, or in an attribute": func(s scene) {
		classes := strings.Repeat("hover:underline-offset-2 rounded-small ", 12)
		day := `<button class="` + classes + `" onclick="classList.add('bg-active')">Day</button>`
		s.Open(`<style>.bg-active, [selected], [data-active=true] { background: #9cf }</style><p>` + day + day + day + `</p>
			<p><x-toggle role=button title=Log style="display:inline-block;width:24px;height:24px" onclick="toggleAttribute('selected')"></x-toggle></p>
			<p><button data-active=true>View</button></p><input type=checkbox data-indeterminate=true>`)
		s.Has(`"View" [e5] [highlighted]`, "[mixed]")
		s.click("e2", `[e2] [highlighted]`)
		s.click("x-toggle", `"Log" [e4] [highlighted]`)
	},
	"an icon has its component's name, and a title that contradicts its label": func(s scene) {
		icon := func(name string) string {
			return `<x-icon svgicon=` + name + ` aria-hidden=true>` + stateIcon("h-4 w-4", "black") + `</x-icon>`
		}
		s.Open(`<style>button { position: relative } .ripple, .ripple::before { content: ""; position: absolute; inset: 0 }</style>
			<p><button><span class=ripple></span>`+icon("arrow_upward_24px")+`</button><p><button aria-label="Pin card" title="Unpin card">`+icon("keep")+`</button>
			<p><button class=group>Loss `+icon("expand_less_24px")+`</button><p><button class=group>Rate `+icon("expand_more_24px")+`</button>
			<div role=tablist><button role=tab>One</button><button role=tab>Two</button><button role=tab>`+icon("alert")+`Logs</button></div>`,
			`[title "Unpin card"]`, `"Rate" [e4] [icon "expand_more_24px"]`, `"Logs" [e8] [icon "alert"]`)
		s.times(`[icon "arrow_upward_24px"]`, 1)
		s.Lacks("ripple", "h-4")
	},
	"a canvas is a drawing, also under a listener": func(s scene) {
		s.Open(`<div onclick="void 0"><canvas width=600 height=300></canvas></div>`, "canvas [e")
		s.Do("extract", nil, "[drawing]")
	},
	"a table that style makes keeps its rows, and swapped terms their values": func(s scene) {
		row := func(cells ...string) string {
			return `<x-r><x-c>` + strings.Join(cells, `</x-c><x-c>`) + `</x-c></x-r>`
		}
		s.readsAs(`<style>x-r { display: table-row } x-c { display: table-cell; width: 50px }</style>
			<div style="display:table">`+row("", "Run", "Loss")+row("1", "adam fast and slow", "0.9")+`</div><dl><dd>Start<dt>May<dd>End<dt>June</dl>`,
			"| Run | Loss", "1 | adam fast and slow | 0.9")
		s.Has("Start\n: May", "End\n: June")
	},
	"a row that gets the hand only under the pointer has a ref": func(s scene) {
		s.Open(`<style>.event:hover { cursor: pointer }</style><table><tr class=event><td>4<td>Signal<tr><td>5<td>Timer</table>`, "row [e2]")
		s.times("row [", 1)
	},
	"a field has its frame's red, its sign for required and its hint, and a list is no field": func(s scene) {
		s.Open(`<div class=frame style="border:1px solid red;display:inline-block"><input aria-label=Hour value=25 style="border:0"></div>
			<p><label for=a>Name <span class=dot style="display:inline-block;width:6px;height:6px;background:orange"></span></label><input id=a required>
			<p><label>Reason <input placeholder="Ended from the web page"></label><div style="color:red">Enter a reason.</div>
			<div role=textbox><ul><li>Jitter</ul></div>`, `"25" [red border]`, `"Name" [e2] [required]`, `showing "Ended from the web page"`, "> Jitter")
		s.Do("snapshot", args{"interactive": true}, "Enter a reason.")
	},
	"a closed section is called so however deep its heading, and a red item is red": func(s scene) {
		s.Open(`<style>li { cursor: pointer } .danger { color: #c71607 }</style><button aria-expanded=false><div><h3>Advanced</h3></div></button>
			<ul><li class=item><div>Edit</div><li class=item><div>Copy</div><li class="item danger"><div>Delete</div></ul>`, "[red]")
		s.Lacks("[highlighted]")
		s.Do("extract", nil, "[collapsed]")
	},
	"the lines with refs still say that a page is behind the dialog": func(s scene) {
		s.Open(`<a href=/>Home</a><dialog id=d><button>Close</button></dialog><script>d.showModal()</script>`)
		s.Do("snapshot", args{"interactive": true}, "behind the dialog")
	},
	"a reply waits for what is rendered in slices": func(s scene) {
		s.Open(`<p id=shown>Page 1</p><button id=next>Next</button><script>
			const work = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); }
			next.onclick = () => {
				let left = 40
				const { port1, port2 } = new MessageChannel()
				port1.onmessage = () => { work(5); left-- ? port2.postMessage(0) : shown.textContent = "Page 2" }
				port2.postMessage(0)
			}</script>`)
		s.click("#next", "+ Page 2")
	},
	"cards side by side in a row of details keep their own titles in a search": func(s scene) {
		card := func(title, key string) string {
			return `<div class=card><div>` + title + `</div><table>` + strings.Repeat(`<tr><th>kind<td>plain`, 12) + `<tr><th>` + key + `<td>21955</table></div>`
		}
		s.Open(`<table><tr><th>Account<th>Active<tr><td>ben<td>Never<tr><td colspan=2><div style="display:flex">` + card("User", "uid") + card("Server", "pid") + `</div></table>`)
		s.Do("snapshot", args{"find": "pid"}, "Server")
		s.Lacks("User")
	},
	"chips that are all chosen are marked, and outlined badges are parted": func(s scene) {
		s.readsAs(`<style>.item { display: inline-block; cursor: pointer } .selected { background: orange } span { display: inline-block; margin: 2px }</style>
			<div><div class="item selected">ada</div></div><div><div class="item unselected">ben</div></div>
			<table><tr><td>kim<td><span>physics</span><span>staff</span></table>`, "[highlighted]", "physics · staff")
		s.times("[highlighted]", 1)
	},
	"a layout that the browser puts off is no error of the page": func(s scene) {
		s.Open(`<button onclick="new ResizeObserver(() => box.offsetWidth < 200 && (box.style.width = box.offsetWidth + 50 + 'px')).observe(box)">Go</button>
			<div id=box style="width:10px">Box</div><p id=seen></p><script>onerror = () => { seen.textContent = "noticed" }</script>`)
		s.click("button", "noticed")
		s.Lacks("Page error")
	},
}
