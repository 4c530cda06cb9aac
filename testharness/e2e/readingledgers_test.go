package e2e

import (
	"strconv"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the reports of accounting software: tables within tables, with stripes, sections and totals, beside a menu in a frame.
func TestReadingLedgers(t *testing.T) {
	t.Parallel()
	ledgerScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var ledgerScenarios = scenarios{
	"tables within a titled frame, and within the cells of another, keep their columns": func(s scene) {
		notes := `<table><tr><th>Notes<th>Internal<tr><td>Friday<td>Slow</table>`
		s.Open(`<table><tr><th>Invoice<tr><td>` + notes + `</table>`)
		s.Do("extract", nil, "| Notes | Internal |", "| Friday | Slow |")
		s.Open(`<table><tr><th>A<th>B<tr><td>1<td><table><tr><td>` + notes + `<td>Total</table></table>`)
		s.Do("extract", nil, "Notes · Internal ; Friday · Slow")
	},
	"a colour that is also all around marks nothing, and a menu of boxes has its levels": func(s scene) {
		s.readsAs(`<style>body, a { background: #fbffe7 } .entry { cursor: pointer } .branch { padding-left: 5px }</style>
			<div class=entry>Cash</div><div class=branch><div><a href=#1>Receipt</a></div>
			<div class=entry>Reports</div><div class=branch><div><a href=#2>Payments</a></div></div></div><div class=entry>Goods</div>`, "[indented 2]")
		s.matches(`Reports \[indented 1\]`)
		s.Lacks("green", "Goods [")
	},
	"stripes of a short table get no mark, and its total does": func(s scene) {
		s.readsAs(`<style>.listrow0 { background: #ffe4e1 } .listrow1 { background: #e6e6fa } .total { background: navy; color: white }</style>
			<table><tr><th>Name<th>Sum<tr class=listrow1><td>USD<td>1<tr class=listrow0><td>CAD<td>2<tr class=listrow1><td>EUR<td>3
			<tr><td><th class=total>5.00<tr class=total><td><th>6.00</table>`, "5.00 [highlighted row]", "6.00 [highlighted row]")
		s.Lacks("red row", "blue row")
	},
	"a heading's offer to sort is no arrow, and a row that only sizes columns has no refs": func(s scene) {
		head := func(style, name string) string {
			return `<tr><th class=sorting style="` + style + `" aria-label="activate to sort column ascending">` + name + `<th style="` + style + `">`
		}
		s.Open(`<style>.sorting { background: url(/both.png) no-repeat; cursor: pointer }</style><table>`+head("", "Name")+`</table>
			<table style="border-collapse:collapse">`+head("padding:0 9px", "")+`<tr><td>Kim<td>8</table>`, "Kim")
		s.Lacks(`[icon "ascending"]`)
		s.times("columnheader", 1)
	},
	"an empty box that lies outside a pane is no sign of further rows": func(s scene) {
		s.Open(`<div style="overflow:hidden"><div style="position:absolute;top:600px;width:200px;height:20px"></div><p>One<p>Two<p>Three</div>`, "Three")
		s.Lacks("not drawn")
	},
	"tiles keep their captions, pairs their lines, and a cell both its icons": func(s scene) {
		tile := func(figure, caption string) string {
			return `<td><p style="font-size:40px">` + figure + `</p><p></p><span>` + caption + `</span>`
		}
		pair := func(name, value string) string {
			return `<span style="width:30%">` + name + `</span><span style="width:70%">` + value + `</span>`
		}
		right := func(name string) string {
			return `<div class=right><label for=` + name + `>` + name + `:</label><input type=checkbox id=` + name + `></div>`
		}
		s.readsAs(`<style>.pairs span, .right, i { display: inline-block } i { width: 16px; height: 16px } i::before { content: "\f00d" }</style>
			<table><tr>`+tile("26", "Machines")+tile("22", "Windows")+tile("4", "Unix")+`</table>
			<div class=pairs style="width:500px">`+pair("User", "kim")+pair("System", "Linux")+`</div><div>`+right("read")+right("write")+`</div>
			<p><a href=#1><i class=remove style="color:red"></i></a> <a href=#2 title=Archive><i class=save></i></a>`, "User kim\n")
		s.Has("26 Machines | 22 Windows", "read: [ ]\nwrite: [ ]", `[icon "Archive"]`)
	},
	"an image that is described by a sign has its file's name": func(s scene) {
		s.Open(`<a href=#1><img src=/images/up.png alt="+" width=12 height=12></a>`, `link "+" [e1] [icon "up"]`)
	},
	"a search keeps the headings of columns past a section's title": func(s scene) {
		rows := strings.Repeat(`<tr><td>1<td>Bank<td>5<td>`, 5)
		s.Open(`<table><tr><th>No<th>Account<th>Debit<th>Credit` + rows + `<tr><th>5600<th>Expenses<td><td>` + rows + `<tr><td>2<td>Rent<td><td>9</table>`)
		s.Do("snapshot", args{"find": "Rent"}, "Debit | Credit")
	},
	"the rows of a frame's next page are all new": func(s scene) {
		var form, list string
		for i := range 6 {
			form += `<div><label>Field ` + strconv.Itoa(i) + ` <input></label></div>`
			list += `<div><span><a href=#>Part ` + strconv.Itoa(i) + `</a></span></div>`
		}
		inner := s.rig.Site.Page(form + `<a href="` + s.rig.Site.Page(list) + `">Continue</a>`)
		s.Open(strings.Repeat("<p>Menu entry", 30) + `<iframe style="position:fixed;top:0;right:0" height=400 src="` + inner + `"></iframe>`)
		s.click("frameLocator('iframe').getByText('Continue')", `+ link "Part 0"`, `+ link "Part 5"`)
		s.Lacks("\n~ ")
	},
}
