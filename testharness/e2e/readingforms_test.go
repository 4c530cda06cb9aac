package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check pages of settings, and the lists and messages around them.
func TestReadingForms(t *testing.T) {
	t.Parallel()
	settingsScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const settingsText = `<main><h1>Settings</h1><p>Here you can change who may send messages to the list, and what happens to those of others.</p><button>Save</button></main>`

var settingsScenarios = scenarios{
	"a dialog on a backdrop is modal, though it has no real control": func(s scene) {
		s.Open(settingsText+`<div onclick="this.remove()" style="position:fixed;inset:0;background:#0008">
			<div role=dialog style="margin:100px auto;width:300px;background:white">The password is wrong <a style="cursor:pointer">×</a></div></div>`,
			"dialog [e", `clickable "×" [e`, "The page behind the dialog is left out")
		s.Do("extract", rig.Args{"main": true}, "The password is wrong")
	},
	"the main text keeps a notice that floats over it": func(s scene) {
		s.Open(settingsText + `<div class=toast style="position:fixed;top:10px;right:10px;width:300px;background:#dff0d8">The list was saved</div>`)
		s.Do("extract", rig.Args{"main": true})
		s.times("The list was saved", 1)
	},
	"what lies between the rows of a table stays there": func(s scene) {
		row := func(role, a, b string) string {
			return fmt.Sprintf(`<div role=row style="display:flex"><div role=%s>%s</div><div role=%[1]s>%[3]s</div></div>`, role, a, b)
		}
		s.Open(`<div role=table>` + row("columnheader", "Address", "Name") + row("cell", "kim@a.test", "Kim") + `<h3>Invited</h3>` +
			row("cell", "Lou", "today") + `<input type=submit value=Apply></div>`)
		s.Do("extract", nil, "| kim@a.test | Kim |\n\n### Invited\n\n| | |\n| --- | --- |\n| Lou | today |\n\nApply")
	},
	"cells within a wrapper keep their columns": func(s scene) {
		row := func(name string) string {
			return `<div role=row style="display:flex"><div style="display:flex"><div role=cell>owner</div><div role=cell>` + name +
				`</div><div role=cell>digest</div></div><div role=cell>no</div></div>`
		}
		s.Open(`<div role=table>`+row("Kim")+row("&nbsp;")+`</div>`, "owner | Kim | digest | no", "owner |  | digest | no")
	},
	"a heading above its fields is not collapsed": func(s scene) {
		s.readsAs(`<div><h4>Senders <a href=#>?</a></h4><p hidden>Who can send.</p><select><option>Members</select></div>`, "Members")
		s.Lacks("[collapsed]")
	},
	"options with one text are told apart, and their text alone chooses none": func(s scene) {
		s.Open(`<select id=s><optgroup label=Oslo><option value=1>Sales<option value=2>Legal</optgroup><optgroup label=Bern><option value=3>Sales<option value=2>Legal
			</optgroup><option value=7>Kim<option value=8>Kim</select>`,
			`"Sales (Oslo)" (options: [group "Oslo"] Sales (Oslo); Legal; [group "Bern"] Sales (Bern); Legal; [no group] Kim (7); Kim (8))`)
		s.Fails(wire.Ambiguous, "fill", args{"target": "#s", "text": "Kim"}, `"Kim (7)", "Kim (8)"`)
		s.evaluates("s.value", `"1"`)
		s.fill("#s", "Sales (Bern)")
		s.evaluates("s.value", `"3"`)
	},
	"suggestions without a role are no values of their field": func(s scene) {
		s.Open(`<div style="position:relative;cursor:pointer"><span>Plain</span><input id=f>
			<div style="position:absolute;top:26px;width:200px;background:white"><div>External</div></div></div>`)
		s.Lacks("popup")
		s.click("#f")
		s.Do("snapshot", nil, "popup: External")
		s.Do("extract", nil, "[popup] External")
	},
	"a solid green notice is marked, and a form that follows no prose is the main content": func(s scene) {
		s.Open(`<div>Signed in as admin of the bouncer</div><div style="background:#070;color:white">Saved</div>
			<form><h3>Perform</h3><textarea></textarea></form>`, "Saved [green box]")
		s.Do("extract", args{"main": true}, "Perform")
	},
	"an extract shows an empty field, and keeps buttons apart": func(s scene) {
		s.Open(`<h4>Tag</h4><div><input></div><div>default</div><p><input type=submit value="Hold job"> <button>Cancel job</button> or <button>Move job</button>
			<p><button>Back</button><table><tr><th>Name<th>Hours<tr><td>Kim<td><input></table>`)
		s.Do("extract", nil, "[empty field]\ndefault", "Hold job · Cancel job or Move job\n\nBack", "| Kim | [empty field] |")
	},
	"a row of a label and a field heads no columns, and its red label is marked": func(s scene) {
		s.Open(`<table><tr><th>Size<td><select><option>Letter</select><tr><th>Tray<td><select><option>Upper</select>
			<tr><th style="background:red;color:white">Duplex<td><select><option>Long edge</select></table>`, "<mark red>Duplex</mark>")
		s.Do("extract", nil, "| --- | --- |\n| Size | Letter |", "<mark red>Duplex</mark>")
	},
	"a table that is clipped away leaves no trace": func(s scene) {
		s.Open(`<div style="height:50px;overflow:hidden"><div style="height:100px">General</div><table><tr><th>Name<th>Rate<tr><td>Kim<td>4</table></div>`)
		s.Do("extract", nil, "General")
		s.Lacks("|")
	},
	"a list after its item is within it": func(s scene) {
		s.Open(`<ul><li>Science</li><ul><li>Animals</li></ul><li>Others</li></ul>`, "> Science\n  > Animals\n> Others")
	},
	"contents in a cell keep their lines, and levels of uneven steps": func(s scene) {
		s.readsAs(`<style>p { margin: 0 } .l1 { margin-left: 48px } .l2 { margin-left: 72px }</style><table><tr><td><h3>Contents of the manual</h3>
			<p class=l0>Start<p class=l1>Printing<p class=l2>Cancel<p class=l2>Choose<p class=l1>Firewalls<p class=l0>Manuals</table>`,
			"Printing [indented 1]\n", "Choose [indented 2]\n", "Firewalls [indented 1]\n")
		s.times("[indented", 4)
	},
	"a table within a layout's cell has bars between its cells": func(s scene) {
		s.Open(`<table><tr><td>Menu<td><table><tr><td>Field<td>Old<td>New<tr><td>Email<td>ada@a.test<br>al@a.test<td>ada@a.test</table></table>`,
			"Email | ada@a.test · al@a.test | ada@a.test")
	},
	"the blank side of a comparison keeps its place": func(s scene) {
		side := func(text string) string { return `<td class=side><table><tr><th>` + text + `</table>` }
		s.readsAs(`<style>.side { width: 200px; padding-left: 50px }</style><table><tr><td>Mia<td>Ada<tr>`+side("Chen")+side("Lovelace")+
			`<tr>`+side("&nbsp;")+side("Engineer")+`</table>`, "[empty cell]")
		s.times("[empty cell]", 1)
		s.Lacks("[indented")
	},
	"fields that turn yellow are marked, but not for the focus alone": func(s scene) {
		s.Open(`<style>input:focus { background: #dfd }</style><input id=a aria-label=Name><input id=b aria-label=City><input aria-label=Zip>
			<button onclick="a.style.background = '#ffffa0'">Save</button>`)
		s.click("button", `"Name" [e1] [on yellow]`)
		s.click("#b")
		s.Lacks("[on green]")
	},
	"an extract says whether a password is filled in, also in a layout's cell": func(s scene) {
		s.Open(`<table><tr><td><input type=password value=engine1843></table><table><tr><td><input><td>*</table><p><select><option></select> days`)
		s.Do("extract", nil, "[filled field]", "[empty field] *", "[empty field] days")
		s.Lacks("engine1843")
	},
	"an icon has the tooltip that its description lacks": func(s scene) {
		icon := func(title string) string {
			return `<a title="` + title + `"><img alt=Go width=16 height=16 src="` + blankImage + `"></a>`
		}
		s.readsAs(`<p>`+icon("Not available")+` Tom<p>`+icon("Go")+` Ada`, `[icon "Not available"]`)
		s.times("[icon", 1)
	},
	"a link whose picture floats can be pressed": func(s scene) {
		s.Open(`<p><a href=#sent><img alt=Mail width=16 height=16 style="float:right" src="`+blankImage+`"></a></p>`, `link "Mail" [e1]`)
		s.click("e1")
		s.awaitInPage(`location.hash == "#sent"`)
	},
	"a tree of images has its levels, and its plus and minus": func(s scene) {
		image := func(file, alt string) string {
			return `<img width=16 height=16 style="display:inline-block" src="/` + file + `.png" alt="` + alt + `">`
		}
		row := func(depth int, sign, name string) string {
			return `<div class=` + name + `>` + strings.Repeat(image("space", " "), depth) + `<a href=#>` + image(sign, "+-") + `</a><a href=/>` + name + `</a></div>`
		}
		s.Open(`<table width=300><tr><td>`+row(0, "minus", "All")+row(1, "plus", "Hosts")+"Add one"+row(1, "plus", "People")+`</table>`, `[icon "minus"]`)
		s.times(`[icon "plus"]`, 2)
		s.times("[indented 1]", 2)
	},
	"the main text is more than the notices above it, and keeps a form of linked labels": func(s scene) {
		s.Open(`<div><div>` + strings.Repeat("The entry could not be added, because its parent does not exist. ", 5) + `</div>
			<div><h3>Import</h3>Adding <a href=/a>the first entry of the file</a> worked</div>
			<div>` + strings.Repeat(`<p><a href=/b>attribute</a> <input value=Ada>`, 3) + `</div></div>`)
		s.Do("extract", rig.Args{"main": true}, "worked", "Ada")
	},
	"red and green words of cells are marked, also where all rows have them": func(s scene) {
		const late = `<span style="color:red">Late</span>`
		s.readsAs(`<table><tr><th>Job<th>State<tr><td>mail<td>`+late+`<tr><td>cache<td>`+late+` and `+late+`</table>
			<table><tr><td>Queue<td style="color:green">Fine</table>`, "<font green>Fine</font>")
		s.times("<font red>Late</font>", 3)
	},
	"the main text has what a text area holds": func(s scene) {
		s.Open(`<div><table><tr><td>Use the manager for all your hosts</table><form><textarea readonly cols=80 rows=20>` +
			strings.Repeat("The process is not running.\n", 12) + `</textarea></form></div><div>Copyright of the makers</div>`)
		s.Do("extract", rig.Args{"main": true}, "The process is not running.")
	},
	"preformatted text in a cell keeps its columns": func(s scene) {
		s.readsAs("<table><tr><th>Name<th>Output<tr><td>certs<td><pre>NAME  DAYS  STATE\nmail        missing</pre></table>", "mail        missing")
	},
	"the refs of a dialog outlast its suggestions": func(s scene) {
		s.Open(`<div role=dialog><form><h3>Add</h3><input id=note placeholder=Note>
			<span><input role=combobox placeholder=Payee oninput="this.nextElementSibling?.remove()"><ul role=listbox style="position:fixed;top:200px">
			<li role=option>Cafe Modagor<li role=option>Edison Power<li role=option>Uncle Boons</ul></span></form></div>`, `"Note" [e2]`)
		s.Do("type", rig.Args{"target": "[role=combobox]", "text": "B"})
		s.fill("e2", "Novel")
		s.Sees("note.value", `"Novel"`)
	},
	"a day on a colour of its own is marked": func(s scene) {
		var days strings.Builder
		for day := range 28 {
			if day%7 == 0 {
				days.WriteString("<tr>")
			}
			fmt.Fprintf(&days, `<td><a href=# class="day d%d">%[1]d</a>`, day+1)
		}
		s.Open(`<style>a { display: block; background: #f6f6f6 } .d4 { background: #fffa90 }</style><table>`+days.String()+`</table>`, "[on yellow]")
		s.times("[on ", 1)
	},
	"bare text far down a tall box is not in view": func(s scene) {
		var parts strings.Builder
		for i := range 300 {
			fmt.Fprintf(&parts, `Part %d has these directives, which the scheduler reads when it starts:<div style="height:400px">Directive %[1]d.</div>`, i)
		}
		s.Open(parts.String())
		s.Do("scroll", rig.Args{"until": "Directive 200."}, "Directive 200.")
		s.Lacks("Part 2 has", "Part 290 has")
	},
}
