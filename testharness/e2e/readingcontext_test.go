package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check that a value stays with its record, its column and its parent, also in a reply that has only a part of the page.
func TestReadingContext(t *testing.T) {
	t.Parallel()
	contextScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// rights is a cell's worth of checkboxes that is too long for one line.
func rights(count int) (markup string) {
	for i := range count {
		markup += fmt.Sprintf(`<label><input type=checkbox>May change the calendar %d</label> `, i)
	}
	return markup
}

var contextScenarios = scenarios{
	"controls alone keep the row that they belong to": func(s scene) {
		s.Open(`<p>Preface<table><tr><th>Active:<td><input type=checkbox name=active><tr><th>For all users:<td>` + rights(20) + `</table>`)
		s.Do("snapshot", rig.Args{"interactive": true}, "  > For all users:\n    checkbox")
		s.times("Preface", 0)
	},
	"a long row of data is one record, which a search and a diff name": func(s scene) {
		s.Open(`<table><tr><th>User<th>Rights<tr><td>Ann<td>`+rights(30)+`<tr><td>Ben<td>`+rights(30)+`</table>
			<button onclick="for (const i of [33, 36]) document.querySelectorAll('input')[i].checked = true">Grant</button>`, "  > Ben\n    checkbox")
		s.Do("snapshot", rig.Args{"find": "calendar 20"}, "> Ann", "> Ben")
		s.Do("click", rig.Args{"target": "button"}, "[In \"Ben\":]\n~   checkbox \"May change the calendar 3\"", "\n~   checkbox \"May change the calendar 6\"")
		s.times("[In ", 1)
	},
	"a part of a table has the headings of its columns": func(s scene) {
		s.Open(`<table><tr><th colspan=3>Stock<tr><th>Item<th>Sold<th>Left` + strings.Repeat(`<tr><td>Nuts of the usual size<td>3<td>4`, 400) +
			`<tr><td><a href=/bolts>Bolts</a><td>7<td>9</table>`)
		s.Do("snapshot", rig.Args{"find": "Bolts"}, "Item | Sold | Left", "| 7 | 9")
		s.Do("snapshot", rig.Args{"interactive": true}, "Item | Sold | Left", "| 7 | 9")
		s.Do("scroll", rig.Args{"target": "a"})
		s.Do("snapshot", nil, "Item | Sold | Left", "| 7 | 9")
	},
	"a grid that draws each row as a table is one table, whose headings can be pressed": func(s scene) {
		row := func(cells string) string { return `<div><table><tr>` + cells + `</table></div>` }
		s.Open(`<style>table { table-layout: fixed; width: 400px }</style><div><div onclick="document.title = event.target.textContent">
			<table><thead><tr><td>Name<td>Speed<td class=sort-asc>Label</table></div><div>`+row(`<td>notes<td><td>docs`)+row(`<td>song<td>9<td>`)+`</div></div>`, `"Speed" [e`)
		s.Do("extract", nil, `| Name | Speed | Label [icon "sort-asc"] |`, "| notes | | docs |\n| song | 9 | |")
	},
	"the main text of a virtual list says that there is more": func(s scene) {
		s.Open(`<nav><a href=/>Home</a></nav><div style="height:200px;overflow:auto"><div style="height:5000px">` +
			strings.Repeat(`<div>The test of the cart has passed, and took no time at all.</div>`, 14) + `</div></div>`)
		s.Do("extract", rig.Args{"main": true})
		s.times("Further rows are not drawn", 1)
	},
	"a row that only its style makes one keeps its blank cells, and the lines of a cell": func(s scene) {
		row := func(cells ...string) string {
			return `<p><span class=n>` + strings.Join(cells, `</span><span class=n>`) + `</span></p>`
		}
		s.Open(`<style>p { display: flex } .n { width: 100px }</style>`+row("Coffee", "4.50", " ", "125.62")+row("Gold", "1920<br>(-40)", "7", "8"),
			"Coffee | 4.50 |  | 125.62", "Gold | 1920 · (-40) | 7 | 8")
		s.Do("extract", nil, "Coffee | 4.50 | | 125.62", "Gold | 1920 (-40) | 7 | 8")
	},
	"the lines of a cell stay apart": func(s scene) {
		s.Open(`<table><tr><th>Team<th>Members<th>Hours<tr><td>Red<td>Ann Lee<br>Mary Jo<td><div>12</div><div>500</div></table>`, "Red | Ann Lee · Mary Jo | 12 · 500")
	},
	"rows that only their indentation nests have their levels": func(s scene) {
		const styles = `<style>li { list-style: none } .in { margin-left: 20px } .deep { margin-left: 40px } .pad { padding-left: 16px }</style>`
		s.readsAs(styles+`<ul><li class=f>album<li class="f in">disc<li class="f deep">song<li class="f in">cover</ul>`,
			"album\n", "disc [indented 1]", "song [indented 2]", "cover [indented 1]")
		s.readsAs(styles+`<div><div class=n>root</div><div class=in><div class=n>child</div><div class=in><div class=n>leaf</div></div><div class=n>twin</div></div></div>`,
			"root\n", "child [indented 1]", "leaf [indented 2]", "twin [indented 1]")
		s.readsAs(styles+`<div class=r><input type=checkbox>Europe</div><div class="r pad"><input type=checkbox>Spain</div><div class=r><input type=checkbox>Asia</div>`,
			"Spain [indented 1]")
		s.readsAs(styles+`<ul><li>Fruit<ul><li>Apple<li>Pear</ul><li>Nuts</ul>
			<center><div class=c><b>A long line</b></div><div class=c><b>Shorter</b></div><div class=c><b>A long line</b></div></center>`, "Shorter")
		s.times("indented", 0)
	},
	"a tinted row of a form is no bar, and an image's name is no part of a word": func(s scene) {
		s.readsAs(`<style>td, th { background: #f0e8ff }</style><table width=100%><tr><th width=150>Name<img alt=down width=12 height=12 src="`+blankImage+`"><td>Kim
			<tr><th><td><input type=submit value=Apply></table>`, "Apply")
		s.times("[bar", 0)
		s.times("Name down", 1)
	},
}
