package e2e

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check what dashboards say with coloured boxes, where no class has a meaning.
func TestReadingSigns(t *testing.T) {
	t.Parallel()
	signScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const signStyles = `<style>.a, .b { display: inline-flex; padding: 4px; color: white } .a { background: #15803d } .b { background: #dc2626 }
	.line { display: flex; gap: 8px } button { border: 1px solid #ccc; background: none }</style>`

var signScenarios = scenarios{
	"a badge that holds only an icon has its colour": func(s scene) {
		icon := svgIcon(minusLines)
		s.readsAs(signStyles+`<p><a href=/1>Monday <span class=b aria-label=failed>`+icon+`</span></a><p><span class=a>`+icon+`</span> <a href=/2>Tuesday</a>
			<p><button class=a aria-label=Add>`+icon+`</button>`, `[icon "failed" red]`, "[icon green]")
		s.times("green", 1)
	},
	"bars that are drawn in reverse come as they show, with their colours": func(s scene) {
		bar := func(run, class string) string {
			return `<a href=/` + run + `><div class=` + class + ` style="width:10px;height:60px"></div></a>`
		}
		s.Open(signStyles + `<div class=line style="flex-direction:row-reverse">` + bar("third", "b") + bar("second", "a") + bar("first", "a") + `</div>`)
		s.matches(`(?s)"first"\] \[on green\].*"second"\] \[on green\].*"third"\] \[on red\]`)
	},
	"the pill that differs among large ones has its colour": func(s scene) {
		pill := func(class, text string) string {
			return `<span class=` + class + ` style="height:28px">` + svgIcon(plusLines) + text + `</span>`
		}
		s.readsAs(signStyles+`<div class=line>`+pill("a", "Database")+pill("a", "Scheduler")+pill("b", "Triggers")+`</div>`,
			"<mark red>Triggers</mark>", "<mark green>Database</mark>", "<mark green>Scheduler</mark>")
	},
	"the filled buttons of a bar are marked, however many they are": func(s scene) {
		s.Open(signStyles+`<div style="display:inline-flex;gap:8px;padding:4px;background:#eef1f5"><button class=x style="background:white">Past</button>
			<button class=x style="background:white">Future</button><button class=y>Upstream</button><button class=x style="background:white">Downstream</button></div>
			<p style="display:flex"><button class=x style="background:navy;color:white">Daily</button><button class=y>Hourly</button>
			<p class=line><button class=x style="background:navy;color:white">Save</button><button class=y>Cancel</button>`,
			`"Past" [e1] [highlighted]`, `"Future" [e2] [highlighted]`, `"Downstream" [e4] [highlighted]`, `"Daily" [e5] [highlighted]`)
		s.times("[highlighted]", 4)
	},
	"a count has its tooltip, a red section its colour, and a sorted column its arrow": func(s scene) {
		arrow := func(label string) string {
			return `<svg aria-label="` + label + `" width=16 height=16><path d="` + plusLines + `"/></svg>`
		}
		s.readsAs(`<button title="Import errors">`+svgIcon(plusLines)+`1</button><p><button aria-expanded=false><b style="color:red">Parameters</b></button>
			<table><tr><th>Key`+arrow("sorted descending")+`<th>Value`+arrow("unsorted")+`<tr><td>region<td>west</table>`,
			`[icon "Import errors"]`, "red", `[icon "descending"]`)
	},
	"a wide image that nothing describes is not left out": func(s scene) {
		s.Open(`<img width=600 height=60 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><text y='20'>No map</text></svg>">`, "img [e1]")
		s.Do("extract", nil, "[drawing]")
	},
	"an editor tells its wavy lines, its hint, its blank lines and that it is read-only": func(s scene) {
		s.readsAs(`<style>.e { text-decoration: underline wavy red } .hint { pointer-events: none }</style>
			<div contenteditable>total = <span class=e>prise</span></div>
			<div contenteditable><span class=hint contenteditable=false>Enter a query</span><br></div>`, `[wavy line under "prise"]`)
		s.Has("[empty field] Enter a query")
		s.Do("snapshot", nil, `[empty, showing "Enter a query"]`)
		s.Open(`<div role=textbox contenteditable=false>SELECT 1</div><textarea>`+strings.Repeat("word ", 110)+"\n\n\n\nend</textarea>",
			"[readonly]", "\n  >\n  >\n  >\n  > end")
	},
	"the words around fields stay there, and a button names no field": func(s scene) {
		s.Open(`<input type=checkbox id=c><label for=c>Add</label> <input value=1> <label for=c>for</label> <input value=2> <label for=c>people</label>
			<p><label><input placeholder=Narration value=Novel><button>m</button></label>`, `"1" for`, `"2" people`, `textbox "Narration"`)
	},
	"the chosen item is marked alone in its branch, and after the words of a heading": func(s scene) {
		s.Open(`<style>.selected { background: #ddd } h3 button { background: navy; color: white } h3 .muted { background: #ddd; color: black }</style>
			<ul><li><p><a href=/1>Home</a></p><ul><li><p class=selected><a href=/2>Rent</a> 2</p></ul></ul>
			<h3>Add <button>Entry</button> <button class=muted>Balance</button> <button class=muted>Note</button></h3>`,
			`"Rent" [e2] [highlighted]`, `"Entry" [e3] [highlighted]`)
	},
	"drawings that repeat their ids have their own names, also in an extract": func(s scene) {
		pie := func(text string) string {
			return `<p><svg role=img width=16 height=16 aria-labelledby=t><title id=t>` + text + `</title><circle r=8 /></svg>`
		}
		s.readsAs(pie("used 96%")+pie("used 35%"), `"used 96%"`, `"used 35%"`)
	},
	"squares and counts to press have their colours": func(s scene) {
		s.Open(`<style>a { display: inline-block; min-width: 18px; height: 18px } li { display: inline-block } .x { background: #a4f }</style>
			<p><a class="g b" href=/1 aria-label=Disk></a> <a class="g x" href=/2 aria-label=Load></a>
			<ul><li><a class=a href=/3 title="5 are fine">5</a><li><a class=x href=/4 title="1 is unknown">1</a></ul>`+signStyles,
			`"Disk" [e1] [on red]`, `"Load" [e2] [on purple]`, `"5" [e3] [on green]`, `"1" [e4] [on purple]`)
	},
	"icons in a section's title and in a button that sorts are told": func(s scene) {
		icon := func(class, color string) string {
			return `<svg class=` + class + ` width=16 height=16 fill=` + color + `><path d="` + plusLines + `"/></svg>`
		}
		s.Open(`<details><summary>Hosts`+icon("filter", "orange")+`</summary></details><button title=Order>`+icon("sort-down", "black")+`</button>
			<p><button>`+icon("folder", "orange")+`Open</button>`, `[icon "filter" orange]`, `[icon "sort-down"]`)
		s.Lacks("folder")
	},
	"an active row in blue and an item with a frame are marked, and a badge disables no button": func(s scene) {
		s.Open(`<style>tr.active { background: #0cf4 } li.active { border: 1px solid #0cf }</style>
			<table><tr><td>db1<td>up<tr class=active><td>db2<td>up</table><ul><li class=active><a href=/1>All</a><li><a href=/2>Mine</a></ul>
			<button><span class=disabled style="background:#fa4;color:#555">1</span></button>`, "db2 [highlighted row]", `"All" [e2] [highlighted]`)
		s.Lacks("greyed out")
	},
	"a warm grey is not orange": func(s scene) {
		dot := func(color string) string {
			return `<i style="display:inline-block;width:14px;height:14px;background:` + color + `"></i>`
		}
		s.Open(`<p>`+dot("#79716b")+` Planned `+dot("#39322b")+` Off `+dot("#dc2626")+` Failed `+dot("#15803d")+` Done`, "[icon red]")
		s.Lacks("orange")
	},
	"stars in the colour of the text are counted, also one or two, and in a link": func(s scene) {
		stars := func(count int) string {
			return `<span>` + strings.Repeat(`<svg class=star width=16 height=16 fill=currentColor><path d="`+plusLines+`"/></svg>`, count) + `</span>`
		}
		s.readsAs(`<style>div a { display: block }</style><div><a href=/0>Maps</a><a href=/1>Soups `+stars(1)+`</a><a href=/2>Boats `+stars(2)+`</a></div><table><tr><td>Rating<td><a href=/3>`+stars(4)+`</a></table>`,
			`"star" ×1]`, `"star" ×2]`, `"star" ×4]`)
		s.times("[icon", 3)
	},
	"a frame within a link is read": func(s scene) {
		s.Open(`<a href=/1>Orbit <iframe srcdoc="A small book"></iframe></a>`)
		s.until("snapshot", nil, "A small book")
	},
	"a chip that removes a word differs from the one that adds it": func(s scene) {
		s.Open(`<style>div { cursor: pointer; width: 100px }</style><div><svg class=remove width=16 height=16><path d="`+minusLines+`"/></svg>Fiction</div>
			<hr><div>Fiction</div>`, `[icon "remove"]`)
	},
	"many switches of two sorts have their states, though they do not touch": func(s scene) {
		s.Open(`<style>button { margin: 6px; background: #06a; color: white } .off { background: #d9d9d9 }</style>
			<button class=off>Open</button><button>Note</button><button class=off>Pad</button><button>Query</button><button>Custom</button>`, `"Note" [e2] [highlighted]`)
		s.times("[highlighted]", 3)
	},
	"long ids keep the end by which they differ": func(s scene) {
		const run = "grid-scheduled__2026-12-29T00:00:00+00:00-"
		s.Open(`<button id="`+run+`load"></button><button id="`+run+`check"></button>`, `-load"]`, `-check"]`)
	},
}
