package e2e

import (
	"fmt"
	"strings"
	"testing"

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
	"an extract shows an empty field, and keeps buttons apart": func(s scene) {
		s.Open(`<h4>Tag</h4><div><input></div><div>default</div><p><input type=submit value="Hold job"> <button>Cancel job</button> or <button>Move job</button>
			<p><button>Back</button><table><tr><th>Name<th>Hours<tr><td>Kim<td><input></table>`)
		s.Do("extract", nil, "[empty field]\ndefault", "Hold job · Cancel job or Move job\n\nBack", "| Kim | |")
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
