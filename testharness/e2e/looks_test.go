package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestReadingLooks(t *testing.T) {
	t.Parallel()
	lookScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// readsAs opens a page, and wants the texts in both its snapshot and its extract.
func (s scene) readsAs(markup string, texts ...string) {
	s.Helper()
	s.Open(markup, texts...)
	s.Do("extract", nil, texts...)
}

const iconStyles = `<style>i, .dot { display: inline-block; width: 16px; height: 16px } .glyph-lock::before { content: "\f023" }
	.icon-check, .icon-cross, .icon-user { background: url(/sprite.png) no-repeat } .masked { mask: url(/star.svg); background: #d90 }</style>`

var lookScenarios = scenarios{
	"a formula keeps its structure, however it is drawn": func(s scene) {
		s.readsAs(`<p>Area <math><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mfrac><mn>1</mn><mrow><mi>n</mi><mo>-</mo><mn>1</mn></mrow></mfrac></math>
			<p>Side <span><span style="position:absolute;clip:rect(0,0,0,0)"><math><msqrt><mn>16</mn></msqrt></math></span><span aria-hidden=true>16</span></span>`,
			"Area x^2 + 1/(n - 1)", "Side √16")
	},
	"cut text, chosen files and rows that a search cannot reach are pointed out": func(s scene) {
		s.Open(`<div>n = 1 <svg width=16 height=16 data-icon="set:ellipses"><circle r=2 /></svg></div>
			<ul><li class="file is-selected" style="background:#17d">a.csv<li class=file>b.csv</ul>
			<div contenteditable><div>first</div><div style="height:7000px"></div></div>`, `n = 1 [icon "set:ellipses"]`, "a.csv [highlighted]")
		s.Do("snapshot", args{"find": "last"}, "No line", "were not searched")
	},
	"a box that is drawn in the other state, and a faded item, are marked": func(s scene) {
		s.readsAs(`<style>input { position: absolute; clip: rect(0, 0, 0, 0) } i { display: inline-block; width: 14px } i::before { content: "\e067" }</style>
			<p><label><input type=checkbox><i class=icon-check></i> Pending</label><p><label><input type=checkbox checked><i class=icon-unchecked></i> Firing</label>
			<p><label><input type=checkbox checked><i class=icon-check></i> Inactive</label><ul><li class=off style="opacity:.4">Billing<li>Shop</ul>`,
			"[but drawn ticked]", "[but drawn empty]", "Billing [faded]")
		s.times("[but drawn", 2)
	},
	"a box is checked as it is drawn, where the real one is out of step": func(s scene) {
		s.Open(`<style>input { position: absolute; clip: rect(0, 0, 0, 0) } i { display: inline-block; width: 14px } i::before { content: "\e067" }
			#plain:not(:checked) + i { color: white }</style>
			<p><label><input type=checkbox id=box onchange="icon.className = icon.className == 'icon-check' ? 'icon-unchecked' : 'icon-check'"><i id=icon class=icon-check></i> Pending</label>
			<p><label><input type=checkbox id=plain><i class=icon-check></i> Firing</label>`)
		s.Do("locator", args{"target": "#box", "action": "check"}, "Already")
		s.Sees("icon.className", `"icon-check"`)
		s.Do("locator", args{"target": "#box", "action": "uncheck"})
		s.Sees("icon.className", `"icon-unchecked"`)
		s.Do("fill", args{"fields": []args{{"target": "#box", "text": "true"}, {"target": "#plain", "text": "true"}}})
		s.Sees("[icon.className, plain.checked]", `["icon-check",true]`)
	},
	"badges that are switched off are marked, and a colour code is told whole": func(s scene) {
		s.readsAs(`<style>span { display: inline-block; padding: 2px 3px; color: white } .on { background: #3a6 } .bad { background: #d44 } .off { background: #eee; color: #abc }</style>
			<div><span class=off>Edit maps</span><span class=on>Add comments</span></div><p><span class=on>None</span><span class=on>CERT</span></p>
			<table><tr><th>Host<th>Up<th>Graphs<tr><td>db<td><span class=bad>ZBX</span><span class=on>JMX</span><td>Two<tr><td>web<td><span class=off>ZBX</span><td style="color:#bbb">None</table>`,
			"Edit maps [greyed out] · <mark green>Add comments</mark>", "<mark green>None</mark> · <mark green>CERT</mark>", "<mark green>JMX</mark>", "ZBX [greyed out]", "<font grey>None</font>")
	},
	"a cell with only a colour, a chart, and the lines of its label are told": func(s scene) {
		s.readsAs(`<table><tr><th>Host<th>Disk<th>Queue<tr><th>web<td><td style="background:#e55"><tr><th>db<td style="background:#fa5"><td></table>
			<svg width=300 height=120><text y=10><tspan x=10 dy=1.2em>Server</tspan><tspan x=10 dy=1.2em>127.0.0.1</tspan></text></svg>
			<p><img width=400 height=200 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`,
			"[red cell]", "[orange cell]", "Server 127.0.0.1", "[drawing]")
		s.Do("snapshot", nil, "img [e")
	},
	"a filter in force and the suggestion at hand are highlighted, but no stripe": func(s scene) {
		s.readsAs(`<style>.filter { display: inline-block } .on, .hot, .odd { background: #789 } li { cursor: pointer }</style>
			<div>Tags: <span class="filter on"><a href=#a>cpu</a> 1</span> <span class=filter><a href=#b>disk</a> 2</span></div>
			<ul role=listbox><li role=option aria-selected=false class=hit>Ada<li role=option aria-selected=false class="hit hot">Bob<li role=option aria-selected=false class=hit>Cy</ul>
			<div><p><a href=#1>One</a> more<p class=odd><a href=#2>Two</a> more<p><a href=#3>Three</a> more<p class=odd><a href=#4>Four</a> more</div>`, "1 [highlighted]")
		s.times("[highlighted]", 2)
		s.Do("snapshot", args{"find": "Bob"}, "[highlighted]")
	},
	"figures keep their captions, whatever is hidden in them": func(s scene) {
		tile := func(figure, caption string) string {
			return `<div style="flex:1"><b style="display:block">` + figure + `<i hidden>` + strings.Repeat("<u>x</u>", 20) + `</i></b> ` + caption + `</div>`
		}
		widget := `<div class=widget><div style="display:flex">` + tile("0", "Disaster") + tile("3", "High") + tile("1", "Average") + `</div></div>`
		s.Open(strings.Repeat(widget, 3), "3 · High")
		s.Lacks("  > 3")
	},
	"each item of a drawn list has a ref, and a tab is pressed on its link": func(s scene) {
		s.Open(`<ul style="cursor:pointer" onclick="chosen = event.target.textContent"><li>Graph<li>Values</ul>
			<ul role=tablist><li role=tab style="display:inline-block;padding-bottom:1px"><a href=# style="display:inline-block;padding:8px" onclick="shown = 'macros'">Macros</a></ul>`)
		s.click(s.Ref(`"Values"`))
		s.click("getByRole('tab')")
		s.Sees("[chosen, shown]", `["Values","macros"]`)
	},
	"a tree keeps its levels, however it is built": func(s scene) {
		item := func(name, children string) string {
			return `<li role=none><a href=# role=treeitem>` + name + `</a>` + wording.When(children != "", `<ul role=group>`+children+`</ul>`) + `</li>`
		}
		s.Open(`<ul role=tree>` + item("Recipes", item("Soups", item("Leek", "")+item("Pea", ""))) + `</ul>
			<div role=tree><div role=treeitem aria-level=1>src</div><div role=treeitem aria-level=2>main.go</div><div role=treeitem aria-level=1>docs</div></div>`)
		s.Has("\n  treeitem \"Recipes\"", "\n    treeitem \"Soups\"", "\n      treeitem \"Leek\"", "\n    treeitem \"main.go\"", "\n  treeitem \"docs\"")
	},
	"a stripe is no flag, whatever its cells hold": func(s scene) {
		s.readsAs(`<style>tr:nth-child(even) > * { background: #fee7ee }</style><table>`+
			strings.Repeat(`<tr><th scope=row><a href=#>Today</a><td><input type=radio><td>0`, 5)+`</table>`, "Today")
		s.Lacks("red")
		s.Do("snapshot", nil)
		s.Lacks("red")
	},
	"a calendar with one listener has a ref for each day, and its chosen day": func(s scene) {
		var days strings.Builder
		for day := 1; day <= 31; day++ {
			fmt.Fprintf(&days, `%s<td class="day%s">%d`, wording.When(day%7 == 1, "<tr>"), wording.When(day == 15, " active"), day)
		}
		s.Open(`<style>.day:hover, .next { cursor: pointer } .active { background: #37b; color: white }</style>
			<div onclick="chosen = event.target.textContent"><table><thead><tr><th colspan=6>May<th class=next>»<tbody>` + days.String() + `</table></div>`)
		if !regexp.MustCompile(`"15" \[e\d+\] \[highlighted\]`).MatchString(s.Last.Text) {
			s.Error("the chosen day has no mark")
		}
		s.Has(`"»" [e`)
		s.click(s.Ref(`"22"`))
		s.Sees("chosen", `"22"`)
	},
	"what a new page is just hiding is not read": func(s scene) {
		s.Open(`<p>No messages</p><button id=b style="transition: all .2s">Delete these</button>
			<script>addEventListener("load", () => { b.offsetWidth; b.style.visibility = "hidden" })</script>`, "No messages")
		s.Lacks("Delete these")
	},
	"a cell of several lines keeps its column and its row": func(s scene) {
		s.Open("<style>td { white-space: pre }</style><table><tr><th>Id<th>Bill to<th>Ship to<th>State" +
			"<tr><td>7<td>Acme\nOslo<td>Bergen<td>sent<tr><td>Lee<td>2<td>Oslo\nBergen<td>held<tr><td>Max<td><i>NULL</i><td>NULL<td>lost</table>")
		s.Has("\n  > 7\n    > Acme\n      > Oslo\n    > Bergen\n    > sent\n  > Lee\n    > 2\n    > Oslo\n      > Bergen\n    > held\n  > Max | *NULL* | NULL | lost")
		s.Do("snapshot", args{"find": "held"}, "Lee")
		s.Lacks("Max")
	},
	"a card's badge stays with its card, and an icon that is switched on is marked": func(s scene) {
		s.readsAs(`<style>.filter-on { background: #196; color: white }</style>
			<div>Filters <a href=#1 aria-label=Private class=filter-on>■</a> <a href=#2 aria-label=Public class=filter-off>■</a></div>
			<div class=card><h2>Tips</h2><div>dev</div></div><div class=card><div>Private</div><h2>Salary</h2><div>money</div></div>`, "[highlighted]")
		s.Has("dev\n\n---\n\nPrivate\n\n## Salary")
	},
	"an option that styles hide is neither listed nor chosen": func(s scene) {
		s.Open(`<style>.away { display: none }</style><select id=city><option>Bern<option class=away>Tokyo<option>Oslo</select>`, "(options: Bern; Oslo)")
		s.Fails(wire.NotActionable, "fill", brief(args{"target": "#city", "text": "Tokyo"}), "is hidden")
		s.Sees("city.value", `"Bern"`)
	},
	"a grid's pinned columns join their rows, in the order that they show": func(s scene) {
		cell := func(column int, text string) string {
			return fmt.Sprintf(`<div role=gridcell aria-colindex=%d style="order:%[1]d;width:90px">%s</div>`, column, text)
		}
		row := func(index int, cells string) string {
			return fmt.Sprintf(`<div role=row aria-rowindex=%d style="display:flex;height:24px">%s</div>`, index, cells)
		}
		icon := `<svg width=14 height=14 fill=%s><circle r=7 /></svg>`
		s.readsAs(`<div role=grid style="display:flex"><div role=rowgroup>`+row(1, cell(1, "First"))+row(2, cell(1, "Second"))+`</div><div role=rowgroup>`+
			row(1, cell(3, "0.9")+cell(2, fmt.Sprintf(icon, "green")+"May"))+row(2, cell(3, "0.2")+cell(2, fmt.Sprintf(icon, "red")+"June"))+`</div></div>`,
			"First | [icon green] May | 0.9", "Second | [icon red] June | 0.2")
	},
	"one row keeps its empty cell, and a box may be partly ticked": func(s scene) {
		s.readsAs(`<table><tr><th scope=row>Owner<td><td>Kim</table><input type=checkbox aria-checked=mixed>`, "| Kim")
		rig.Has(s.T, s.Last.Text, "| Owner | | Kim |", "[-]")
		s.Do("snapshot", nil, "[mixed]")
	},
	"a list box shows its only option, and a search finds its last": func(s scene) {
		s.Open(`<select multiple aria-label=Groups><option>Clerks</select><select aria-label=Rights>`+strings.Repeat("<option>View", 20)+`<option>Delete tags</select>
			<div style="overflow:hidden;padding:10px"><fieldset><legend>Tags</legend><select multiple style="position:absolute;clip:rect(0 0 0 0);height:150px"></select>
			<span title=new><span style="cursor:pointer">×</span> new</span></fieldset></div>`, "(options: Clerks)", `[title "new"]`)
		s.Lacks("not drawn")
		s.Do("snapshot", args{"find": "delete tags"}, `combobox "Rights"`, `option "Delete tags"`)
	},
	"the main text has its forms whole, and marks what it leaves out or is folded": func(s scene) {
		s.Open(`<nav>` + strings.Repeat("<a href=#>Section</a> ", 9) + `</nav><main><h1>Order</h1><form>Customer: <div class=related-widget>Ada Moss</div></form>
			<p>Rows<nav><a href=#>Page 2</a></nav><details><summary>Returns</summary>One</details></main>`)
		s.Do("extract", args{"main": true}, "Ada Moss", "Rows\n\n[…]\n\nReturns [collapsed]")
	},
	"an arrow that only CSS draws has a ref and a state, and takes a click": func(s scene) {
		s.Open(`<style>h4 { position: relative; padding-left: 20px } .toggle::before { content: ""; width: 8px; height: 8px; border: solid grey;
			border-width: 0 2px 2px 0; rotate: 45deg; position: absolute; top: 5px; left: 0 }</style>
			<h4><span class=toggle aria-expanded=false title=Fold></span><a href=#>Reminders</a></h4><p id=part hidden>Call Kim</p>
			<p><span aria-expanded=false><a href=#>Dana</a></span></p>
			<script>onclick = ({target}) => { if (target.title) { part.hidden = false; target.ariaExpanded = true } }</script>`,
			`clickable "Fold" [e`, "] [collapsed] link")
		s.times("[collapsed]", 2)
		s.click(s.Ref("Fold"), "[expanded]", "Call Kim")
	},
	"suggestions of several classes are told apart, and a select is set behind its drawing": func(s scene) {
		s.Open(`<div id=list><div><div class=create style="cursor:pointer">bo</div><div class=option>Bob Ruiz</div></div></div>
			<div style="position:relative;width:300px"><select id=kind style="position:absolute;left:50%;width:.5px;height:100%;padding:0;opacity:0;border:none">
			<option>Reply<option>Comment</select><button role=combobox style="width:100%;position:relative">Reply</button></div>
			<script>list.addEventListener("mousedown", () => {}); kind.onchange = () => kind.nextSibling.textContent = "As " + kind.value</script>`,
			`clickable "bo" [e`, `clickable "Bob Ruiz" [e`)
		s.fill("#kind", "Comment", "As Comment")
	},
	"bold links make no bold row, a faded button is not highlighted, and a chosen row and other months' days are marked": func(s scene) {
		days := "<td style='opacity:.35'><a href=#>31</a>"
		for day := 1; day < 28; day++ {
			days += fmt.Sprintf("%s<td><a href=#>%d</a>", wording.When(day%7 == 0, "<tr>"), day)
		}
		s.Open(`<style>#t a { font-weight: bold } .selected-row tr { background: #ddd }</style>
			<table id=t><tbody><tr><td><a href=#>Fire</a><td>High<td><a href=#>pending</a><tbody class=selected-row><tr><td><a href=#>Mail</a><td>Low<td>open</table>
			<p><button class=picker-current style="opacity:.7">Now</button><button class=picker-close>Done</button><table><tr>`+days+`</table>`,
			"[highlighted row] | Low", `[faded] | link "1"`, `"Now" [e5] [faded]`)
		s.Lacks("bold row", "[highlighted]")
		s.times("[faded]", 2)
	},
	"columns, a form's lines and a menu's lists are no records": func(s scene) {
		column := `<div class=col><div class=card>Basics</div><div class=card>People</div></div>`
		line := `<div class=line><div class=a><input aria-label=From></div><div class=b><input aria-label=To></div></div>`
		s.Open(`<style>li:not(:hover) ul { display: none }</style><ul><li><a href=#>Search</a><ul><li><a href=#>Tickets</a></ul></ul>` +
			strings.Repeat(column, 3) + strings.Repeat(line, 3))
		s.Lacks("\n  ", "Tickets")
	},
	"an arrow says whether its part is folded, and an icon's colour that it is switched on": func(s scene) {
		s.Open(`<style>.foldable a { background: url(/arrow.png) no-repeat; padding-left: 16px } .bar a, .twisty { display: inline-block; width: 20px; cursor: pointer }
			.bar a::before, .twisty::before { content: "\f0e0" } .bar .selected { color: #41b849 }</style>
			<div class=collapsed><h3 class=foldable><a href=#>Modify</a></h3><p hidden>Form</div><div class=collapsed><a href=#>Plain link</a></div>
			<p><span class="twisty expanded" title=Thread></span> Trip
			<div class=bar><a href=# class="b selected" title=Unread></a><a href=# class=b title=Flagged></a><a href=# class="b selected" title=Mine></a>
			<a href=# class="b active" title=Same></a></div>`)
		for _, line := range []string{`"Modify" \S+ \[collapsed]`, `"Thread" \S+ \[expanded]`, `"Unread" \S+ \[highlighted]`, `"Mine" \S+ \[highlighted]`} {
			if !regexp.MustCompile(line).MatchString(s.Last.Text) {
				s.Fatalf("no %s in:\n%s", line, s.Last.Text)
			}
		}
		s.times("[collapsed]", 1)
		s.times("[highlighted]", 2)
	},
	"the lines of a record hang together, and a search gives them all": func(s scene) {
		card := func(who, subject string) string {
			return `<div class=card><p>` + who + `<p>Monday<p>` + subject + `<p>4 KB</div>`
		}
		s.Open(card("Ann", "Lunch")+card("Bob", "Trip")+card("Cy", "Photos"), "> Ann\n  > Monday\n  > Lunch\n  > 4 KB\n> Bob\n")
		s.Do("snapshot", args{"find": "Trip"}, "> Bob\n  > Monday\n  > Trip\n  > 4 KB")
		s.Lacks("Ann", "Cy")
	},
	"words and lines that only a colour sets off are marked": func(s scene) {
		s.readsAs(`<style>.in { background: #cfc } .out { background: oklch(0.9 0.06 20) }</style>
			<pre>Within <span class=in>14 <b>full</b></span> <span class=out>30</span> days, <del>free</del></pre>
			<p>You are <span style="color:#c00">not</span> covered for <mark>floods</mark>.
			<div style="white-space:pre"><div>keep()</div><div class=out>  check()</div><div class=in>  skip()</div></div>`,
			"Within <mark green>14 full</mark> <mark red>30</mark> days, ~~free~~", "<font red>not</font> covered for <mark yellow>floods</mark>.",
			"  <mark red>check()</mark>", "  <mark green>skip()</mark>")
		s.Open(`<h2>Refunds <span style="background:#fcc">never</span></h2>`, `heading "Refunds never" [on red "never"]`)
	},
	"highlighted syntax, blue badges, stripes and lines with signs are not marked": func(s scene) {
		s.readsAs(`<style>tr:nth-child(odd) { background: #efe }</style>
			<pre style="background:#efc"><span style="color:red">if</span> a == <span style="color:#d20;background:#fff0f0">"b"</span></pre>
			<p>Call <code style="color:#c25;background:#fee">go</code> <span style="background:navy;color:white;padding:0 6px">New</span>
			<div style="white-space:pre"><div style="background:#fcc">-old</div><div style="background:#cfc">+new</div></div>
			<table>`+strings.Repeat("<tr><td>Row<td>Kim", 5)+`</table>`, `if a == "b"`, "new")
		s.Lacks("<mark", "<font", " row]")
	},
	"an icon that alone says something is marked, and decoration is not": func(s scene) {
		s.readsAs(iconStyles+`<table><tr><th>Name<th>State<tr><td><i class=icon-user></i>Ann<td><i class=icon-check></i>
			<tr><td><i class=icon-user></i> Bob<td><i class=spacer></i><tr><td><i class=icon-user></i> Cy<td><i class=glyph-lock></i>
			<tr><td><i class=icon-user></i> Di<td><i class=masked></i>
			<tr><td><i class=icon-user></i> Ed<td><svg width=16 height=16 fill=red data-icon=alert><circle r=8 /></svg>
			<tr><td><i class=icon-user></i> Flo<td><span title=Online><i style="background:#0a0"></i></span>
			</table><ul><li><i class=icon-cross></i> Audit log</ul>`,
			`Ann | [icon "icon-check"]`, `Cy | [icon "glyph-lock"]`, `Di | [icon "masked" orange]`, `Ed | [icon "alert" red]`, `Flo | [icon "Online" green]`,
			`[icon "icon-cross"] Audit log`)
		s.Lacks("icon-user", "spacer")
	},
	"bars are measured, and a table within a cell leaves the columns whole": func(s scene) {
		s.readsAs(`<table><tr><th>Task<th>Due<th>Done
			<tr><td>A<td>May<td><table width=80><tr><td title=40% style="width:40%;height:14px;background:#bae0ba"><td style="background:#eee"></table>
			<tr><td>B<td>June<td><div style="width:200px;background:#eee"><div style="width:75%;height:8px;background:#06c"></div></div></table>
			<div style="height:4px;background:#06c"></div>`, `A | May | [bar "40%" green]`, "B | June | [bar about 75% blue]")
		s.times("[bar", 2)
		s.Open(`<table><tr><th>Order<th>Note<th>Parts<tr><td>7<td><td><table><tr><td>Bolt<td>2<tr><td>Nut<td>3</table></table>`, "> 7\n    [empty cell]\n    table")
		s.Do("extract", nil, "| 7 | | Bolt · 2<br>Nut · 3 |")
	},
	"rows and cells that differ from the others are marked": func(s scene) {
		s.readsAs(`<table><thead><tr><th>Task<th aria-sort=descending>Due<tbody><tr><td>Roof<td>May<tr><td style="padding-left:24px">Tiles<td style="color:#c22">March
			<tr style="background:#f8d7da"><td>Drain<td>June<tr style="font-weight:bold"><td>Door<td>July</table>
			<table><tr><th class=sort-up>Name<th class=sorting>Age<tr><td>Ann<td style="background:#fc6">9<tr><td>Bob<td>8</table>`,
			"Due [sorted descending]", "Roof | May", "Tiles [indented 1] | <font red>March</font>", "Drain [red row] | June", "Door [bold row]",
			`Name [icon "sort-up"] | Age`, "Ann | <mark orange>9</mark>")
	},
	"the one that is drawn unlike those beside it is marked, but not for the pointer or a class alone": func(s scene) {
		s.Open(iconStyles + `<style>a:hover { color: #c00 } .tabs .active a { border-bottom: 2px solid } .x1 { background: #ddf } .disabled, .x2 { color: #aaa }</style>
			<ul class=tabs><li><a href=#a>Notes</a><li class=active><a href=#b>Files</a></ul>
			<div><a href=#d>Day</a> <a href=#w class=x1>Week</a> <a href=#m>Month</a></div><div><a href=#c>Cut</a> <a href=#o>Copy</a> <a href=#p class=x2>Paste</a></div>
			<ul><li><a href=#g>Bug</a><li><a href=#f class="icon-check disabled">Feature</a></ul><div><a href=#u class="user active">Ann</a> <a href=#x>Delete</a></div>
			<p>See <a href=#h>Help</a> and <a href=#n style="color:#b00">Plans</a>.`)
		s.matches(`(?s)"Files" \S+ \[highlighted\].*"Week" \S+ \[highlighted\].*"Paste" \S+ \[greyed out\].*"Feature" \S+ \[greyed out\] \[tick\].*"Plans" \S+ \[red\]`)
		s.locate("text=Day", "hover")
		s.Do("extract", nil, "[Files](#b) [highlighted]", "[Day](#d) [Week]", "[<font red>Plans</font>](#n)")
		s.times("[highlighted]", 2)
	},
	"an icon within a label has a ref, and a label leaves no colon behind": func(s scene) {
		s.Open(iconStyles + `<label>Role <select><option>Clerk</select> <i class=icon-user id=more style="cursor:pointer"></i></label>
			<p><label for=town>Town</label>: <input id=town><script>document.onclick = (e) => window.hit ??= e.target.id</script>`)
		s.Lacks("> :")
		s.click(s.Ref("clickable"))
		s.Sees("hit", `"more"`)
	},
	"an extract has a list box's options and italics from a style sheet": func(s scene) {
		s.Open(`<select multiple><option>Tracker<option selected>Status<option hidden>Gone</select><p>Read <span style="font-style:italic">Emma</span> twice`)
		s.Do("extract", nil, "Tracker\n[x] Status", "Read *Emma* twice")
		s.Lacks("Gone")
	},
	"a badge in a signal's colour is marked, and kept apart from the next": func(s scene) {
		s.readsAs(`<style>span { display: inline-block; padding: 0 6px; background: #789 } .up { background: #4a4 } .down { background: #d44 }</style>
			<p><span class=up>Agent</span> on Ann, <span class=down>Agent</span> on Bob<p><span class=down>SNMP</span><p><span class=down>1</span> <span class=up>2</span>
			<p><span>good first</span> <span>help wanted</span><p><span class=down>Failed</span>`,
			"<mark green>Agent</mark> on Ann, <mark red>Agent</mark>", "<mark red>SNMP</mark>", "<mark red>1</mark> <mark green>2</mark>", "good first · help wanted",
			"<mark red>Failed</mark>")
	},
	"no-break spaces indent, also in turn with plain ones": func(s scene) {
		s.readsAs(`<table><tr><th>Old<th>New<th>Code<tr><td>13<td>&nbsp;<td><span>&nbsp; &nbsp; <del></del>return x</span>
			<tr><td>&nbsp;<td>14<td><span>&nbsp; &nbsp; <ins>&nbsp; &nbsp; </ins>return y</span></table>`, "|     return x", "|         return y")
	},
	"where colour is a code, blue rows and rows in other groups are marked too, but not blue stripes": func(s scene) {
		s.readsAs(`<table><tbody><tr style="background:#fcc"><td>Roof<td>a<tr><td>Door<td>b<tr style="background:#dff"><td>Sink<td>c
			<tbody><tr style="background:#ffb"><td>Gate<td>d</table>`, "Roof [red row]", "Door | b", "Sink [blue row]", "Gate [yellow row]")
		s.Open(`<style>tr:nth-child(odd) { background: #dde7ff }</style><table>`+strings.Repeat("<tr><td>Row<td>Kim", 5)+`<tr style="background:#fcc"><td>Late<td>Bob</table>`, "Late [red row]")
		s.Lacks("blue")
	},
	"dots beside text are marked if they come in several colours": func(s scene) {
		const style = `<style>li div { float: left; width: 12px; height: 12px } .rem { background: #f88 } .add { background: #bfb }</style>`
		s.readsAs(style+`<ul><li><div class=rem> </div>old.txt<li><div class=add> </div>new.txt</ul>`, `[icon "rem" red]`, `[icon "add" green]`)
		s.Open(style + `<ul><li><div class=add></div>One<li><div class=add></div>Two</ul>`)
		s.Lacks("[icon")
	},
	"a watermark is marked, and a banner is not": func(s scene) {
		s.Open(`<style>.preview { background: url(/draft.png) }</style><div style="background: url(/banner.png) repeat-x"><p>Tickets</div>
			<div id=box><p>Status: open</div><button onclick="box.className = 'preview'">Preview</button>`)
		s.Lacks("[background")
		s.Do("click", args{"target": "button"}, `[background "draft"]`)
		s.Do("extract", nil, `[background "draft"]`)
	},
	"a cell's own padding is no indent, and a heading's link may bear the arrow": func(s scene) {
		s.readsAs(`<style>td { padding: 4px 16px } .asc a { background: url(/up.png) no-repeat right }</style>
			<table><tr><th class=asc><a href=#>Field</a><th>Value<tr><td>Owner<td class=searchable>Ann<tr><td>Kind<td>Bug</table>`, `[icon "up"]`)
		s.Lacks("[indented")
	},
	"an article keeps a box whatever its id, and a span adds no columns": func(s scene) {
		s.Open(`<main><h1>Ticket</h1><input type=checkbox id=show-comments checked> <label for=show-comments>Show all</label>
			<table><tr><th>Name<th>Cups<tr><td colspan=100>Staff<tr><td>Ann<td>2</table></main>`)
		s.Do("extract", args{"main": true}, "[x] Show all", "| Name | Cups |\n| --- | --- |\n")
	},
	"a badge does not read as the end of a title, nor a pager's arrow as the open page": func(s scene) {
		s.readsAs(`<p>First import <span style="background:#f6f6f6;padding:0 2px">main</span><p>Pasted <span style="background:#fff">words</span>
			<div>1 <span><a href=#2>2</a></span> <span><a href=#3>3</a></span> <span class=next><a href=#n style="font-weight:bold">→</a></span></div>`,
			"First import <mark grey>main</mark>", "Pasted words")
		s.Open(`<div><span><a href=#1>1</a></span> <span><a href=#2>2</a></span> <span><a href=#3>3</a></span> <span class=next><a href=#n style="font-weight:bold">→</a></span></div>`)
		s.Lacks("[highlighted]")
	},
	"a name of no width is none": func(s scene) {
		s.Open(`<a href=/get title=Download style="padding:8px;background:#ccc">&#8203;</a>`, "Download")
		s.Lacks(`link ""`)
	},
	"quoted text is not the writer's own": func(s scene) {
		s.Open(`<button onclick="mail.hidden = false">Open</button><div id=mail hidden>Bob wrote:
			<blockquote>I approve.<blockquote>Shall we pay?</blockquote></blockquote><p>I do not.</div>`)
		s.Do("click", args{"target": "button"}, "quote: Shall we pay?")
		s.Do("snapshot", nil, "quote\n  > I approve.\n  quote: Shall we pay?\n> I do not.")
	},
	"an icon's tooltip is read, and a row that becomes selected is a change": func(s scene) {
		s.readsAs(iconStyles+`<table><tr onclick=""><td><i class=glyph-lock title=Unread></i> <a href=#>Lunch</a>
			<td><span id=flag style="cursor:pointer"><i class=glyph-lock title=Flagged></i></span><tr id=trip><td>Trip<td>May</table>
			<button onclick="trip.ariaSelected = true">Select</button><script>flag.firstChild.onclick = flag.onclick = () => {}</script>`, `"Unread"`, `"Flagged"`)
		s.Do("click", args{"target": "button"}, "row [selected]: Trip | May")
	},
	"an icon that floats is read, unless it is hidden": func(s scene) {
		s.readsAs(`<style>.dot::before { content: "\f111"; float: left }</style><p><span class=dot title=Unread></span><a href=#>Lunch</a>
			<p><span class=dot title=Replied hidden></span><span class=dot title=Deleted style="visibility:hidden"></span><a href=#>Trip</a>`, `[icon "Unread"]`)
		s.Lacks("Replied", "Deleted")
	},
	"a figure stays with its caption": func(s scene) {
		s.Open(`<div style="display:flex"><div><p>0<p>Available</div><div><div>1</div>Down</div></div>`, "> 0 · Available\n> 1 · Down")
		s.Do("extract", nil, "0 Available\n1 Down")
	},
	"a button that a label names shows its own text too": func(s scene) {
		s.Open(`<label for=proxy>Monitored by</label> <button id=proxy>No proxy</button>`, `button "Monitored by" [e`, `]: "No proxy"`)
	},
	"a heading with an arrow for each way is not sorted": func(s scene) {
		s.Open(iconStyles + `<table><tr><th>Name<th>Cups <i class="icon-user caret-up"></i><i class="icon-user caret-down"></i><tr><td>Ann<td>2</table>`)
		s.Lacks("[icon")
	},
	"an editor keeps its leading blank line": func(s scene) {
		s.Open(`<div contenteditable><p><br></p><p>Regards</p></div>`, `"\nRegards"`)
	},
	"an action that fails after its input tells what changed": func(s scene) {
		s.Open(`<select onchange="out.append(this.value + ' filter'); this.value = ''"><option><option>Owner</select><p id=out></p>`)
		s.Fails(wire.NotActionable, "fill", args{"target": "select", "text": "Owner"}, "page then changed it", "+ Owner filter")
		s.Open(`<button role=combobox aria-controls=list onclick="list.hidden = !list.hidden; out.textContent = 'Draft discarded'">Any</button>
			<ul id=list role=listbox hidden><li role=option>Open</ul><p id=out></p>`)
		s.Fails(wire.NotFound, "fill", args{"target": "button", "text": "Shut"}, "+ Draft discarded")
	},
	"a field that the page draws anew is read back": func(s scene) {
		const page = `<form onchange="this.innerHTML = '<select id=kind><option>Bug<option %s>Task</select>'"><select id=kind><option>Bug<option>Task</select></form>`
		s.Open(fmt.Sprintf(page, "selected"))
		s.fill("#kind", "Task")
		s.Lacks("read back", "anew")
		s.Open(fmt.Sprintf(page, ""))
		s.fill("#kind", "Task", `anew, and it now holds "Bug"`)
	},
	"a nameless checkbox is confirmed by its row": func(s scene) {
		s.Open(`<table><tr><td>Bolts<td><input type=checkbox><tr><td>Nuts<td><input type=checkbox></table>`)
		s.locate(s.Ref("Nuts"), "check", `Checked checkbox in "Nuts"`)
	},
}
