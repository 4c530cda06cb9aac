package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check tables that have no th, and that place what is in their cells with further tables.
func TestReadingTables(t *testing.T) {
	t.Parallel()
	tableScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// arranged is a cell whose content lies in a table of its own, between two empty cells.
func arranged(attributes, content string) string {
	return `<td ` + attributes + `><table width=100%><tr><td>&nbsp;<td><table><tr><td>` + content + `</table><td></table>`
}

func numberedCells(last int) (cells string) {
	for day := range last {
		cells += fmt.Sprintf("<td>%d", day+1)
	}
	return cells
}

var tableScenarios = scenarios{
	"tables that only arrange a cell leave its row on one line": func(s scene) {
		s.readsAs(`<table><tr><td>Late<td>Due<td>Paid<tr>`+arranged("", "Kim")+arranged("", "")+arranged("", "Ben")+`</table>`, "Late | Due | Paid")
		s.matches(`\| Kim \| \| Ben \|`)
		s.Do("snapshot", nil, "Kim |  | Ben")
		s.times("table", 1)
	},
	"a table of data within a cell keeps its own rows": func(s scene) {
		s.Open(`<table><tr><td>Order 7<td><table><tr><td>Bolts<td><td>4<tr><td>Nuts<td>M6<td>9</table></table>`, "Bolts |  | 4", "Nuts | M6 | 9")
	},
	"the bars of a schedule have their days and their colours": func(s scene) {
		stay := func(days int, color, name string) string {
			return fmt.Sprintf(`<td colspan=%d><table width=100%% style="background:%s"><tr><td><td>%s<td></table>`, days, color, name)
		}
		s.readsAs(`<table><tr><td>`+numberedCells(30)+`<tr><td>Attic<td>`+stay(24, "gold", "Rossi")+`<td>free<tr><td>Loft`+stay(2, "skyblue", "Berg")+`</table>`,
			"<mark yellow>Rossi</mark>"+strings.Repeat(" | ←", 23)+" | free", "Loft | <mark blue>Berg</mark> | ←")
	},
	"a bar that can be dragged stays in its row, and a table that frames another has no line": func(s scene) {
		s.Open(`<table><tr><td><table><tr><td>`+numberedCells(3)+`<tr><td>Attic<td>
			<td colspan=2><table draggable=true><tr><td><a href=/1>Rossi</a> paid</table></table></table>`, `Attic |  | draggable [e2]: link "Rossi" [e3] paid | ←`)
		s.times("table", 1)
	},
	"a span that means the rest of the row gets no arrows": func(s scene) {
		s.readsAs(`<table><tr><td>a<td>b<td>c<tr><td>Total<td colspan=100>9</table>`, "Total | 9")
		s.Lacks("←")
	},
	"a row of several lines keeps its columns under plain headings": func(s scene) {
		s.Open(`<table><tr><td>Who<td>Mon<td>Tue<td>Wed<tr><td>Kim<td><td colspan=2><pre>early`+"\n"+`late</pre></table>`, "[empty cell]", "early [spans 2 columns]")
	},
	"a row that starts with a table of its own has a head": func(s scene) {
		row := func(name string) string { return `<tr><td><table><tr><th>Part<tr><td>bolt</table><td>` + name }
		s.Open(`<table><tr><th>Parts<th>Buyer` + row("Kim") + row("Ben") + `</table>`)
		s.matches(`(?s)\n  row\n    table.*\n    > Kim\n  row\n    table.*\n    > Ben`)
	},
	"a search keeps headings that only their look sets apart": func(s scene) {
		s.Open(`<table><tr style="background:#cde"><td>No<td>Guest<td>Paid<tr><td>1<td>Kim<td>20<tr><td>2<td>Ben<td>40<tr><td>3<td>Ada<td>60<tr><td>4<td>Eva<td>80</table>`)
		s.Do("snapshot", args{"find": "Eva"}, "No | Guest | Paid")
	},
	"a search gives the heading of a match, and the row that names its group": func(s scene) {
		s.Open(`<h2>Cellar</h2><p>a<p>b<p>c<p>Damp<table><tr><th>Host<th>Check<tr><td>db1<td>Disk<tr><td><td>Load<tr><td><td>Ping<tr><td><td>Swap</table>`)
		s.Do("snapshot", args{"find": "Swap"}, "db1 | Disk")
		s.Do("snapshot", args{"find": "Damp"}, `heading "Cellar"`)
	},
	"the main content has a mark where prose beside it was left out": func(s scene) {
		s.Open(`<div>Bookings of May</div><div><p>` + strings.Repeat("Kim stays for a week. ", 20) + `</div><div>Two are unpaid</div>`)
		s.Do("extract", args{"main": true}, "[…]\n\nKim stays", "week.\n\n[…]")
	},
	"prose outside a landmark or an article leaves a mark too": func(s scene) {
		stay := `<p>` + strings.Repeat("Kim stays for a week. ", 20)
		s.Open(`<div>Bookings of May</div><main>` + stay + `</main><div>Two are unpaid</div>`)
		s.Do("extract", args{"main": true}, "[…]\n\nKim stays", "week.\n\n[…]")
		s.Open(`<main><article>` + stay + `</article><div>Two are unpaid</div></main>`)
		s.Do("extract", args{"main": true}, "week.\n\n[…]")
	},
	"the main content of an app's screen is all but its navigation": func(s scene) {
		s.Open(`<div class=menu><a href=/a>Rooms</a> <a href=/b>Guests</a></div><div>Bookings of May</div>
			<div><div class=toolbar>Filter: unpaid</div><div>` + strings.Repeat("<div>Kim, room 12</div>", 30) + `</div>
			<div class=pagination>1 to 30 of 74</div><div class=sidebar>Owner: Ada</div></div>`)
		s.Do("extract", args{"main": true}, "Bookings of May", "Filter: unpaid", "1 to 30 of 74", "Owner: Ada")
		s.Lacks("Guests")
	},
	"an extract parts the cells of a layout's row": func(s scene) {
		s.Open(`<table><tr><td>01<br>Fr<td>02<br>Sa<td>03<br>Su<tr><td colspan=3><h2>Notes</h2></table>`)
		s.Do("extract", nil, "01 Fr | 02 Sa | 03 Su")
	},
	"badges that are all red have their colour, and make no row bold": func(s scene) {
		row := `<tr><td><b>State</b><td><div style="float:left;font-weight:bold;background:#f88">Uptime</div> since noon`
		s.readsAs(`<table>`+row+row+`<tr><td><b>Host</b><td>db1</table>`, "<mark red>Uptime</mark>")
		s.Lacks("bold row")
	},
	"a cell's track and a row's gradient get no mark, and a legend is no bar": func(s scene) {
		const pixel = `data:image/gif;base64,R0lGODlhAQABAIAAAP8AAAAAACH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==`
		s.readsAs(`<table><tr><td>Health<td width=100 style="background:grey"><img src="`+pixel+`" width=60 height=20 alt="60%">
			<td style="background:url(`+pixel+`) repeat-x bottom">&nbsp;</table>
			<table cellspacing=0><tr height=10><td style="background:red"><td style="background:orange"><tr><td>Not paid<td>Deposit paid</table>`,
			"[red cell] | [orange cell]")
		s.Lacks("grey cell", "[icon", "[bar")
	},
	"each heading of a row to press has a ref, and a later one its arrow": func(s scene) {
		s.Open(`<style>tr { cursor: pointer } [data-order]::after { content: ""; position: absolute; border: 5px solid transparent; border-top-color: grey }</style>
			<table><tr><th>Date<th data-order=desc>Name<tr><td>May<td>Lease</table>`, `columnheader "Date" [e2] | columnheader "Name" [e3] [icon "triangle-down"]`)
	},
	"an empty field in a cell shows in an extract": func(s scene) {
		s.Open(`<table><tr><td>Host<td><input value=db1><tr><td>Comment<td><input></table>`)
		s.Do("extract", nil, "| Comment | [empty field] |")
	},
}
