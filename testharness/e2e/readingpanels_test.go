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
	"pictures that give the state of what they are named after have their files, and those of actions do not": func(s scene) {
		icon := func(class, file, alt string) string {
			return `<a href=/><img class=` + class + ` src=/` + file + `.png alt="` + alt + `" style="display: block; width: 32px; height: 32px"></a>`
		}
		s.Open(icon("state", "down", "host-web")+icon("state", "up", "host-mail")+icon("state", "up", "host-files")+
			icon("tool", "pencil", "Edit Ann")+icon("tool", "pencil", "Edit Bo")+icon("tool", "bin", "Delete Bo"),
			`"host-web" [e1] [icon "down"]`, `"host-mail" [e2] [icon "up"]`)
		s.Lacks("pencil")
	},
	"a reply does not deny that a placed box has moved": func(s scene) {
		s.Open(`<div id=pin style="position: absolute; left: 10px; top: 90px">Printer</div><button onclick="pin.style.left = '300px'">Move</button>`)
		s.click("button", "a place may differ")
	},
	"a match has the heading above it, also one that can be dragged": func(s scene) {
		s.Open(`<h2>Pools</h2><p>None<div><h2 style="cursor: move">Settings</h2><p>One<p>Two<p>Three<p>Sound</div>`)
		s.Do("snapshot", args{"find": "Sound"}, `heading "Settings"`)
		s.Lacks("Pools")
	},
	"a small graph in a link is no icon": func(s scene) {
		s.Open(`<a href=/1><img src=/load.png style="display: block; width: 180px; height: 60px"></a>
			<a href=/2><img src=/zoom.png style="display: block; width: 24px; height: 24px"></a>`, `[img "load"]`, `[icon "zoom"]`)
	},
	"a reply says that a frame has gone to another page": func(s scene) {
		report := func(host string) string { return s.rig.Site.Page(`<h2>Report</h2><p>All hosts<p>` + host) }
		second := report("beta")
		s.Open(`<h1>Hosts</h1><a href="` + second + `" target=pane>Next</a> <button onclick="this.append(' again')">Mark</button>
			<iframe name=pane src="` + report("alpha") + `"></iframe>`)
		s.click("text=Next", "The frame [e3] now shows "+second, "- alpha", "+ beta")
		s.click("button", "Mark again")
		s.Lacks("The frame")
	},
	"a snapshot of a select has all of its options": func(s scene) {
		s.Open(`<select>`+strings.Repeat(`<option>Disk`, 14)+`<option>Network</select>`, "3 more")
		s.Do("snapshot", args{"target": "select"}, `option "Network"`)
	},
	"a picture of the whole page leaves its scrollbar": func(s scene) {
		s.Open(`<div style="height: 3000px">Long</div>`)
		const hasScrollbar = "document.documentElement.clientWidth < innerWidth"
		s.Sees(hasScrollbar, "true")
		s.Do("screenshot", args{"fullPage": true})
		s.Sees(hasScrollbar, "true")
	},
	"a wide graph in a link is a picture, though the page calls it a decoration": func(s scene) {
		s.Open(`<h2>Lima</h2><a href=/lima><img alt="" src=/lima_mini.png style="display: block; width: 697px; height: 119px"></a>
			<a href=/oslo><img alt=Oslo src=/oslo.png style="display: block; width: 697px; height: 119px"></a>`,
			`link [e1] [img "lima_mini"]`, `link "Oslo" [e2] [img]`)
		s.Do("extract", nil, "[![](/lima_mini.png)](/lima)")
	},
	"a graph that is replaced is told": func(s scene) {
		s.Open(`<img id=graph alt=Load src=/day.png style="display: block; width: 400px; height: 200px"><button onclick="graph.src = '/hour.png'">Zoom</button>`)
		s.Do("click", args{"target": "text=Zoom"}, "it has another picture")
	},
	"a surface that takes a drag has the ref, and its parts without a size have none": func(s scene) {
		s.Open(`<div id=surface onmousedown="" style="width: 600px; height: 200px"><div class=shade></div><div class=shade></div></div>`, `[id "surface"]`)
		s.Lacks("shade")
	},
	"a badge with a listener of its own has a ref within its card's link": func(s scene) {
		s.Open(`<a href=/book><div>Flask</div><div><span onclick="event.preventDefault(); window.got = true">Download</span></div></a>`)
		s.click(s.captured(`clickable "Download" \[(e\d+)\]`))
		s.Sees("window.got", "true")
	},
	"a click on a card's link avoids the badge in its middle": func(s scene) {
		s.Open(`<a href=#book style="display: block; position: relative; width: 200px; height: 100px">Flask
			<span id=badge style="position: absolute; inset: 30px 60px">Delete</span></a>
			<script>badge.addEventListener("click", (event) => { event.preventDefault(); document.title = "deleted" })</script>`, `clickable "Delete" [e2]`)
		s.click("e1")
		s.Sees("location.hash + document.title", `"#book"`)
	},
	"a state's word may be run onto the end of a class": func(s scene) {
		menu := func(class string) string {
			return `<style>.` + class + ` { background: #222 }</style><ul><li class=menuitem><a href=/a>Berlin</a><li class=` + class + `><a href=/b>Oslo</a></ul>`
		}
		s.Open(menu("menuactive"), `"Oslo" [e2] [highlighted]`)
		s.Open(menu("menuinactive"), "Oslo")
		s.Lacks("[highlighted]")
	},
	"the first group of a menu is marked when it is open": func(s scene) {
		s.Open(`<style>.open { background: #ccc }</style><ul><li class=open><a href=/a>Charts</a><ul><li><a href=/l>Loss</a></ul>
			<li class=item><a href=/b>Sites</a><li class=item><a href=/c>Names</a></ul>`, `"Charts" [e1] [highlighted]`)
	},
	"words that have their own colour do not get that of a link around them": func(s scene) {
		s.readsAs(`<a href=/a style="color: #00c">Home</a> <a href=/b style="color: #00c">Next</a> <a href=/d style="color: #00c">Last</a>
			<a href=/c style="color: #000"><h3 style="color: #c03">Author</h3><p>Copyright</p></a>`, "Copyright")
		s.Lacks("red>Copyright", "[red]")
	},
	"cells in dull colours are marked": func(s scene) {
		s.readsAs(`<table><tr><td>Union<td bgcolor=#a9c7a9>Yes<tr><td>Distinct<td bgcolor=#c7a9a9>No</table>`, "<mark green>Yes</mark>", "<mark red>No</mark>")
	},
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
		s.click("text=Fade", "a colour, a size or a place may differ")
		s.click("text=Tint", "a size or a place may differ")
		s.click("text=Idle", "[No change on the page]")
	},
}
