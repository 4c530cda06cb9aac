package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check that a figure comes with what gives it its meaning: its scale, its column or the page's message about it.
func TestReadingGauges(t *testing.T) {
	t.Parallel()
	gaugeScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// splitTable has its head in one table and its rows in another, so that only those scroll.
func splitTable(bodyStyle string) string {
	const table = `<table style="table-layout: fixed; width: 400px">`
	return `<div><div>` + table + `<tr><th>Name<th>Size</table></div>
		<div style="` + bodyStyle + `">` + table + `<tr><td>a<td>1<tr><td>b<td>2<tr><td>c<td>3<tr><td>notes<td>4</table></div></div>`
}

var gaugeScenarios = scenarios{
	"a gauge says where it is full": func(s scene) {
		s.Open(`<p><progress value=3 max=4></progress><p><meter value=.6></meter><p><progress value=30 max=100></progress>
			<div role=progressbar aria-valuenow=50 aria-valuemax=250 style="height: 9px"></div>`,
			`progressbar: "3" of "4"`, `meter: "0.6" of "1"`, `progressbar: "50" of "250"`)
		s.Lacks(`of "100"`)
		s.Do("extract", nil, "[bar 3 of 4]", "[bar 0.6 of 1]", "[bar 30 of 100]")
	},
	"an extract has the value of a drawn slider": func(s scene) {
		s.Open(`Zoom <div role=slider tabindex=0 aria-valuenow=7 style="width: 14px; height: 14px; background: #06f"></div>`)
		s.Do("extract", nil, "[slider at 7]")
	},
	"a row that is found has the headings of the table above its own": func(s scene) {
		s.Open(splitTable("overflow: auto; max-height: 60px"))
		s.Do("snapshot", args{"find": "notes"}, "Name | Size", "notes | 4")
		s.Do("extract", nil, "| Name | Size |\n| --- | --- |\n| a | 1 |")
	},
	"a row does not get the headings of a table that is apart from its own": func(s scene) {
		s.Open(splitTable("margin-top: 40px"))
		s.Do("snapshot", args{"find": "notes"}, "notes | 4")
		s.Lacks("Name | Size")
	},
	"the main text keeps the messages that a page declares above it, once": func(s scene) {
		s.Open(`<div role=status>Saved 3 of 5.</div><div role=alert><div style="background: #fdd">The disk is full.</div></div><main><h1>Files</h1><p>None yet.</main>`)
		s.Do("extract", args{"main": true}, "Saved 3 of 5.", "The disk is full.")
		s.times("The disk is full.", 1)
	},
	"the spaces that widen a button do not make it code": func(s scene) {
		s.Open(`<p>Graph</p><input type=submit value="     Ok     ">`)
		s.Do("extract", nil, "Graph\n\nOk\n")
	},
	"an embedded SVG file is read": func(s scene) {
		s.serveFixed("/badge.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="150" height="20"><text y="14">backlog 950</text></svg>`)
		s.readsAs(`<p>Queue <embed src=/badge.svg type=image/svg+xml width=150 height=20>`, "backlog 950", "[drawing]")
	},
	"a dial's labels come from the top down": func(s scene) {
		s.readsInOrder(`<style>span { position: absolute; left: 40px }</style><div style="position: relative"><canvas width=130 height=78></canvas>
			<span style="top: 30px">3.8</span><span style="top: 0">Read</span><span style="top: 60px">0.0</span></div>`, `(?s)Read.*3\.8.*0\.0`)
	},
	"the entries that a legend has switched off are faded": func(s scene) {
		s.Open(`<style>.off { opacity: .3 }</style><div style="display: flex"><button class=off>paid</button><button class=off>refunded</button>
			<button class=shown>failed</button><button class=shown>open</button></div>`, `"paid" [e1] [faded]`, `"refunded" [e2] [faded]`)
		s.times("[faded]", 2)
	},
	"items whose parent is off the page do not come under the first of them": func(s scene) {
		item := func(text string) string { return `<li><a href=/>` + strings.Repeat(text+" ", 20) + `</a>` }
		s.Open(`<ul><li><a href=/ style="position: absolute; top: -99px">System</a><ul>` + item("disk") + item("load") + item("swap") + `</ul>` + item("CPUs") + `</ul>`)
		s.matches(`\n  link "disk.*\n  link "load.*\n  link "swap`)
	},
	"a part of a stacked bar, and a bar that has its cell for a track, are measured against the whole": func(s scene) {
		bar := func(width, color string) string {
			return `<div style="height: 16px; width: ` + width + `; background: ` + color + `"></div>`
		}
		s.readsAs(`<div style="display: flex; background: #eee"><div style="width: 15%; background: #eee">`+bar("100%", "#06f")+`</div></div>
			<table><tr><th>Name<th width=200>Done<tr><td>Ann<td><div>`+bar("40%", "#0a0")+`</div></table>`, "[bar about 15% blue]", "[bar about 40% green]")
	},
	"icons that have their name or colour on their only shape are told apart": func(s scene) {
		icon := func(attribute string) string {
			return `<svg width=14 height=14><path ` + attribute + ` d="M0 0h14v14z"/></svg>`
		}
		s.readsAs(`<style>.cross { fill: #c00 }</style><table><tr><th>Name<th>Paid<tr><td>Ann<td>`+icon("class=cross")+`<tr><td>Bo<td>`+icon("fill=#0a0")+`</table>`,
			`[icon "cross" red]`, " green]")
	},
	"a chip with a tick from an icon font has it": func(s scene) {
		s.Open(`<style>.icon-check::before { content: "\f012c" } i { display: inline-block; width: 16px; height: 16px } span { cursor: pointer }</style>
			<span><i class=icon-check></i><b>Big</b></span> <span><b>Old</b></span>`, `"Big" [e1] [tick]`)
		s.times("[tick]", 1)
	},
	"the icon before a signed number is given": func(s scene) {
		s.readsAs(`<p>`+stateIcon("fall", "#d00")+`-45`, `[icon "fall" red] -45`)
	},
	"a range input that is tucked into a thumb has a ref, and is moved by its keys": func(s scene) {
		s.Open(`<div style="position: relative; width: 14px; height: 14px; background: #06f">
			<div style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)">
			<input type=range aria-label=Quantity value=0 onkeyup="applied = this.value"></div></div>`, `slider "Quantity"`)
		s.fill(s.Ref("Quantity"), "12")
		s.Sees("applied", `"12"`)
		s.Do("evaluate", args{"expression": `applied = "nothing", document.querySelector("input").max = 20`})
		s.Fails(wire.InvalidArgument, "fill", args{"target": "input", "text": "21"}, "ends at 20")
		s.Sees("applied", `"nothing"`)
	},
	"a slice's share stays with its name": func(s scene) {
		slice := func(y int, share, name string) string {
			return fmt.Sprintf(`<g class=slice><path d="M0 0h9v9z"/><text y=%d>%s</text><g><text x=200 y=%d>%s</text></g></g>`, y, share, y+70, name)
		}
		s.readsAs(`<svg width=400 height=300>`+slice(20, "69%", "passed")+slice(60, "", "greylist")+slice(100, "14%", "reject")+`</svg>`, "69% passed\n", "14% reject")
		s.Lacks("greylist 14%")
	},
	"a bar whose caption hangs below it is measured": func(s scene) {
		s.readsAs(`<div class="progress active" style="position: relative; width: 400px; height: 24px; background: #ddd">
			<div class=bar style="width: 240px; height: 24px; background: #dc2"></div><div style="position: absolute; top: 26px">Uploading</div></div>`, "[bar about 60% yellow]")
	},
	"brown is not called orange": func(s scene) {
		s.readsAs(`<p>It is <span style="color: #8b4513">old</span> or <span style="color: #f80">due</span>.`, "<font brown>old</font>", "<font orange>due</font>")
	},
}
