package e2e

import (
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check what pages of many panels, gauges and tree tables show.
func TestReadingPanels(t *testing.T) {
	t.Parallel()
	panelScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const (
	glyphIcons = `<style>i::before { content: "\e001" } i { display: inline-block; width: 14px; height: 14px }</style>`
	twoPanels  = `<div id=above style="height: 110px"></div><table id=found></table><div style="height: 60px"></div><table id=lost></table>
		<script>const draw = (table, more) => table.innerHTML = "<tr><th><button>Hits</button>" + more + "<tr><td>" + table.id + "<td>1"
		const size = "<th><button>Size</button>"; draw(found, size); draw(lost, size)</script>`
)

var panelScenarios = scenarios{
	"what has taken a stale ref's place is looked for in its own panel, though the page has shifted": func(s scene) {
		s.Open(twoPanels, `button "Size" [e3]`)
		s.Behind(`above.remove(); draw(lost, size); draw(found, size.replace("<button", "<button onclick=this.id='pressed'"))`)
		s.Fails(wire.StaleRef, "click", args{"target": "e3"}, "There now")
		s.click(s.captured(`There now:\n.*"Size" \[(e\d+)\]`))
		s.Sees(`found.contains(document.getElementById("pressed"))`, "true")
	},
	"a namesake that was there before has not taken a stale ref's place": func(s scene) {
		s.Open(twoPanels, `button "Size" [e3]`)
		s.Behind(`draw(found, "")`)
		s.Fails(wire.StaleRef, "click", args{"target": "e3"}, "Take a new browser_snapshot")
	},
	"a clear layer that holds its backdrop is a modal": func(s scene) {
		s.Open(`<button>Behind</button><div style="position: fixed; inset: 0"><div style="position: absolute; inset: 0; background: #000; opacity: .7"></div>
			<div style="position: absolute; inset: 30%; background: #fff">It failed <button>Close</button></div></div>`, "It failed", "behind the dialog")
		s.Lacks("Behind")
	},
	"a table's foot comes last, wherever the markup has it": func(s scene) {
		s.readsAs(`<table><thead><tr><th>Disk<th>Used<tfoot><tr><td>Totals<td>9<tbody><tr><td>root<td>4</table>`, "Totals")
		s.matches(`(?s)Disk.*root.*Totals`)
		s.Do("snapshot", args{})
		s.matches(`(?s)Disk.*root.*Totals`)
	},
	"spacers make a table's rows into a tree, and a flag does not": func(s scene) {
		row := func(level int, name string) string {
			return `<tr><td>` + strings.Repeat(`<span class=gap></span>`, level) + `<span class=toggle></span>` + name + `<td>1`
		}
		const style = `<style>span { display: inline-block; width: 16px; height: 16px }</style>`
		s.readsAs(style+`<table>`+row(0, "init")+row(1, "sshd")+row(2, "bash")+row(1, "cron")+`</table>`, "sshd [indented 1]", "bash [indented 2]", "cron [indented 1]")
		s.times("[indented", 3)
		s.readsAs(style+glyphIcons+`<table>`+row(0, "one")+`<tr><td><i class=flag></i><span class=toggle></span>two<td>1`+row(0, "three")+`</table>`, "three")
		s.Lacks("[indented")
	},
	"the arrows that open rows are named": func(s scene) {
		row := func(way, name string) string {
			return `<tr><td style="cursor: pointer"><i class=caret-` + way + `></i><td>` + name
		}
		s.readsAs(glyphIcons+`<table>`+row("right", "Success")+row("down", "Errors")+`</table>`, `[icon "caret-right"]`, `[icon "caret-down"]`)
	},
	"a red bar without a track is marked": func(s scene) {
		s.readsAs(`<table><tr><td>root<td><div class=warn style="float: left; width: 70px; background: #dc6b60">&nbsp;</div>70%<tr><td>dev<td>0%</table>`,
			`[icon "warn" red]`)
	},
	"a legend's patches may get their size from a wide space": func(s scene) {
		s.readsAs(`<p><span class=a style="background: #37d">&emsp;</span> Apps <span class=b style="background: #f90">&emsp;</span> Cache`,
			`blue] Apps`, `orange] Cache`)
	},
	"boxes in a column whose borders have several signal colours are marked": func(s scene) {
		box := func(color, name string) string {
			return `<section><div style="border: 2px solid ` + color + `">` + name + `</div></section>`
		}
		s.readsAs(box("green", "md0")+box("orange", "md1"), "md0 [green border]", "md1 [orange border]")
		s.readsAs(box("green", "md0")+box("green", "md1"), "md1")
		s.Lacks("border]")
	},
	"the entries of a menu are compared whatever their classes": func(s scene) {
		entry := func(class, icon, name string) string {
			return `<li><a href=# class="` + class + `"><i class=` + icon + `></i> ` + name + `</a>`
		}
		s.Open(glyphIcons + `<ul>` + entry("", "ring", "Line") + entry("", "disc", "Bar") + entry("hits", "disc", "Hits") + entry("size", "ring", "Size") + `</ul>`)
		s.matches(`"Hits" \[e\d+\] \[icon "disc"\]`)
	},
	"an extract has a pager's live buttons beside the spent ones": func(s scene) {
		s.Open(glyphIcons + `<ul><li class=disabled><a href=# title=Previous style="cursor: not-allowed; color: #bbb"><i class=left></i></a>
			<li><a href=# title=Next><i class=right></i></a></ul>`)
		s.Do("extract", args{}, `[icon "Previous"] [greyed out]`, `[icon "Next"]`)
	},
	"a drawer that is closed but for a strip does not show its title": func(s scene) {
		s.readsAs(`<nav style="position: fixed; left: -240px; width: 300px"><h3>Panels</h3><p style="text-align: right">v1.7</nav>`, "v1.7")
		s.Lacks("Panels")
		s.Do("snapshot", args{})
		s.Lacks("Panels")
	},
	"a control whose only icon shows under the pointer says so": func(s scene) {
		item := func(class string) string {
			return `<li>Panel <span title=Hide style="cursor: pointer"><i class="` + class + `"></i></span>`
		}
		s.Open(glyphIcons + `<style>.off { opacity: 0 } li:hover .off { opacity: 1 }</style><ul style="margin-top: 200px">` + item("off") + item("on") + `</ul>`)
		s.times(`clickable "Hide"`, 2)
		s.times("[on hover]", 1)
	},
	"a line that fades, or a box that a script tints, is a change": func(s scene) {
		s.Open(`<svg width=300 height=120><path id=line d="M0 0L300 120" stroke=blue /></svg><p id=box style="background: #eee">Total</p>
			<button onclick="line.style.opacity = .1">Fade</button><button onclick="box.style.background = '#ccc'">Tint</button><button>Idle</button>`)
		s.click("text=Fade", "a colour or a size may differ")
		s.click("text=Tint", "a colour or a size may differ")
		s.click("text=Idle", "[No change on the page]")
	},
}
