package e2e

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check consoles for administrators, where only its look tells which section, node or rule is the one in force.
func TestReadingChosen(t *testing.T) {
	t.Parallel()
	chosenScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var chosenScenarios = scenarios{
	"ticks and crosses that are a list's bullets are read": func(s scene) {
		s.readsAs(`<style>li { position: relative; list-style: none } i { position: absolute; left: -24px; width: 20px; height: 16px }
			.icon-check::before { content: "\f00c" } .icon-times::before { content: "\f00d" }</style>
			<ul><li><i class=icon-check> </i> Eight letters<li><i class=icon-times> </i> One digit</ul>`, `[icon "icon-check"]`, `[icon "icon-times"]`)
	},
	"the section that only its own colour sets apart is marked, also under the pointer": func(s scene) {
		s.Open(`<style>a { display: inline-block; padding: 8px; color: #777 } a:hover { color: black }</style>
			<nav><a href=#1><span>Rules</span></a> <a href=#2><span style="color:#fb4">Sessions</span></a> <a href=#3><span>Keys</span></a></nav>
			<p><a href=#4>One</a> <a href=#5>Two</a> <a href=#6>Three</a>`, `"Sessions" [e3] [highlighted]`)
		for _, target := range []string{"e3", "e6"} {
			s.locate(target, "hover")
			s.Do("snapshot", nil, `"Sessions" [e3] [highlighted]`)
			s.times("[highlighted]", 1)
		}
	},
	"the chosen node of a tree is marked, whatever its class is called": func(s scene) {
		node := func(class, name string) string {
			return `<li><div class="node ` + class + `"><button>` + name + `</button></div>`
		}
		s.readsAs(`<style>.plain { background: white } .info { background: #d9edf7 }</style><ol>`+
			node("plain", "one")+`<ol>`+node("plain", "Rules")+`</ol>`+node("plain", "two")+`<ol>`+node("info", "Headers")+`</ol></ol>`, "[highlighted]")
		s.matches(`Headers.{0,8}\[highlighted\]`)
		s.times("[highlighted]", 1)
	},
	"a tree of lists has its counts on their lines, and its chosen item marked": func(s scene) {
		item := func(class, name string) string {
			return `<li class="item ` + class + `"><a href=#>` + name + `</a><span>7</span>`
		}
		s.Open(`<style>.item { background: white } .chosen { background: #f80 } span { float: right }</style><ul>`+
			item("", "Audio")+`<ul>`+item("", "Albums")+item("chosen", "Artists")+`</ul>`+item("", "Photos")+`</ul>`,
			`link "Audio" [e1] | 7`, `"Artists" [e3] [highlighted]`)
		s.Do("extract", nil)
		s.matches(`Audio\S* 7`)
	},
	"a tree that images indent has its levels, also in rows that may not wrap": func(s scene) {
		row := func(level int, name string) string {
			return `<div><nobr>` + strings.Repeat(`<img src=/line.png width=24 height=24>`, level+1) + `<span>` + name + `</span></nobr></div>`
		}
		s.readsAs(row(0, "Root")+row(1, "Disk")+row(2, "Music")+row(1, "Photos"), "Music [indented 2]", "Photos [indented 1]")
	},
	"the only link that is not disabled is not highlighted": func(s scene) {
		s.Open(`<style>.disabled { opacity: .6; pointer-events: none }</style><nav><ul>`+
			strings.Repeat(`<li><a class=disabled href=#>Home</a>`, 3)+`<li><a href=#x>Report</a></ul></nav>`, "[greyed out]")
		s.Lacks("[highlighted]")
	},
	"an arrow with an id still says which way it points, and a nameless field has no passing classes": func(s scene) {
		s.Open(`<style>.chevron-right::before { content: "\f054" }</style><button id=a-1><i class=chevron-right></i></button>
			<input class="control untouched" onblur="className = 'control touched'">`, `[id "a-1"] [icon "chevron-right"]`, `[class "control"]`)
	},
	"a label that is bold among plain ones is marked": func(s scene) {
		field := func(class, name string) string {
			return `<p><label class="caption ` + class + `">` + name + ` <input></label>`
		}
		s.readsAs(`<style>.needed { font-weight: bold }</style>`+field("needed", "Party")+field("", "Note")+field("", "City"), "[bold label]")
		s.times("[bold label]", 1)
	},
	"the padding of a whole column indents no row, and the only shaded row is marked": func(s scene) {
		rows := strings.Repeat(`<tr><td>Draft<td>Ada`, 4)
		s.readsAs(`<style>td:first-child { padding-left: 80px }</style><table><tr><th>Action<th>User<tr style="background:#ddd"><td>Home<td>Kim`+rows+`</table>`,
			"Home [highlighted row]")
		s.Lacks("[indented")
		s.Open(`<style>tr:nth-child(even) { background: #eee } tr:hover { background: none }</style><table>` + rows + `</table>`)
		s.locate("tr:nth-child(2)", "hover")
		s.Do("snapshot", nil)
		s.Lacks("[highlighted")
	},
	"a picture on red is marked, and a large one is there even if it is called a decoration": func(s scene) {
		image := func(attributes string) string {
			return `<img ` + attributes + ` src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`
		}
		s.readsAs(`<div style="background:#fee;padding:9px">`+image(`alt=Loaf width=160 height=120`)+`</div>`, "[red box]")
		s.Open(image(`alt="" width=490 height=360`), "img [e")
		s.Do("extract", nil, "[drawing]")
	},
	"numbers that CSS draws before a list's items stay on their lines": func(s scene) {
		s.Open(`<style>li { list-style: none; counter-increment: n } li::before { content: counter(n) ". "; position: absolute; left: 9px }</style>
			<div contenteditable><ol><li><div>Mix</div><li><div>Rest</div></ol></div>`, `"1. Mix\n2. Rest"`)
		s.Do("extract", nil, "1. Mix\n2. Rest")
	},
	"namesakes that swap a state have not moved": func(s scene) {
		s.Open(`<button onclick="for (const a of document.links) a.ariaCurrent = a.ariaCurrent ? null : 'true'">Scroll</button>
			<div><a href=#1 aria-current=true>1 error</a></div><div><a href=#2 aria-current=true>Table</a></div><div><a href=#3>Link</a></div><div><a href=#4>1 error</a></div>`)
		s.click("button", `~ link "1 error" [e2]`+"\n", `~ link "1 error" [e5] [current]`)
		s.Lacks("Moved", "\n+ ", "\n- ")
		s.Open(`<button onclick="for (const a of document.links) a.ariaCurrent = a.ariaCurrent ? null : 'true'; note.hidden = false">Swap</button>
			<div><a href=#1 aria-current=true>Reports</a></div><p>Sales<p>Cash<p>Goods<div><a href=#2>Reports</a></div><p id=note hidden>Parts`)
		s.click("button", "+ Parts")
		s.times(`~ link "Reports"`, 2)
		s.Lacks("Moved")
	},
	"the fields of a nested form are not indented as replies are": func(s scene) {
		field := func(name string) string {
			return `<div class=part><div><label for=` + name + `>` + name + `</label></div><div><input id=` + name + `></div></div>`
		}
		s.readsAs(field("Title")+`<div style="margin-left:30px">`+field("Name")+`</div>`, "Name")
		s.Lacks("[indented")
	},
	"a message that the page has not yet checked again is not given as a verdict": func(s scene) {
		s.Open(`<input id=a><input id=b><input id=c oninput="setCustomValidity('Too short')">
			<script>a.onchange = b.onchange = () => b.setCustomValidity(a.value == b.value ? "" : "Mismatch")</script>`)
		s.Do("fill", args{"target": "#a", "text": "same"})
		s.Do("fill", args{"target": "#b", "text": "same"})
		s.Lacks("Mismatch")
		s.Do("fill", args{"target": "#c", "text": "x"}, "Invalid", "Too short")
	},
	"a diff does not put what went into a record that is new": func(s scene) {
		s.Open(strings.Repeat("<p>Unchanged", 30) + `<button id=go onclick="v.hidden = true; n.textContent = 'None'; c.hidden = false">Create</button>
			<div id=n><p>Two<p>notes</div><p>divider<div id=v><h3>View</h3><table><tr><th>Identifier<td>msmith<tr><th>Reference<td>maint</table></div>
			<div id=c hidden><h3>Create</h3><table><tr><th>Content<td><textarea></textarea><div><p>Allowed:</p>
			<table><tr><th>JSON<th>XML<tr><td><pre>{
			"title": 1 }</pre><td><ul><li>title<li>text</ul></table></div><tr><th>Name<td><input></table></div>`)
		s.click("#go", "\n- Identifier | msmith")
	},
	"the main content has the forms and tables above and below its prose": func(s scene) {
		s.Open(`<div><div><label>From <input value=Kim></label> <label>To <input></label> <label>Copy <input></label></div>
			<div><div>` + strings.Repeat("This sentence explains the form at some length. ", 12) + `</div></div>
			<div><table><tr><td>Started<td>May<tr><td>Ended<td>June</table></div></div>`)
		s.Do("extract", args{"main": true}, "Kim", "June")
		tree, list := s.rig.Site.Page(strings.Repeat("<div>A folder</div>", 40)), s.rig.Site.Page("<p>Track one")
		s.Open(`<frameset cols="30%,*"><frame src="` + tree + `"><frame src="` + list + `"></frameset>`)
		s.Do("extract", args{"main": true}, "Track one")
	},
}
