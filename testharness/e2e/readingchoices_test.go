package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check which items of a list read as chosen, and whether the list goes on.
func TestReadingChoices(t *testing.T) {
	t.Parallel()
	choiceScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// placedList is a pane 400 pixels high, with room for that many rows of 50, of which it draws the first ones.
func placedList(rows, drawn int) string {
	list := fmt.Sprintf(`<div id=wrapper style="position: relative; height: 400px"><div id=pane style="position: absolute; inset: 0; overflow: auto">
		<div style="width: 1px; height: %dpx"></div><div style="position: absolute; top: 0; width: 100%%">`, 50*rows)
	for i := range drawn {
		list += fmt.Sprintf(`<div style="height: 50px">Contact %d</div>`, i)
	}
	return list + `</div></div></div>`
}

var choiceScenarios = scenarios{
	"a glyph whose class calls it chosen is marked, and the colour of another row is not its button's": func(s scene) {
		row := func(name, rowClass, class string) string {
			return `<li class="row ` + rowClass + `"><span>` + name + `</span><button aria-label=Toggle> <div class="box ` + class + `"><img hidden></div> </button></li>`
		}
		const style = `<style>button { cursor: pointer } .box { width: 24px; height: 24px } .box::before { content: "\e835" } .box-selected::before { content: "\e834" }
			.open { background: #8c8 }</style>`
		s.Open(style + `<ul>` + row("Ann", "open", "") + row("Ben", "", "box-selected") + row("Cy", "", "") + `</ul>`)
		s.matches(`Ben.*"Toggle" \[e\d+\] \[icon "box-selected"\]`)
		s.times("[icon", 1)
		s.Lacks("[on green]")
		s.Open(style + `<ul>` + row("Ann", "", "box-selected") + row("Ben", "", "box-selected") + `</ul>`)
		s.times(`[icon "box-selected"]`, 2)
	},
	"a radio button that is not set has the mark of its filled label": func(s scene) {
		s.Open(`<style>label { display: inline-block; cursor: pointer } .active { background: #666; color: #fff } input { position: absolute; clip: rect(0, 0, 0, 0) }</style>
			<div><label class="btn active"><input type=radio>Size</label><label class=btn><input type=radio>Name</label></div>`)
		s.matches(`radio "Size" \[e\d+\] \[highlighted\]`)
		s.times("[highlighted]", 1)
	},
	"a selected row that a shadow fills is marked": func(s scene) {
		s.readsAs(`<style>.selected > td { box-shadow: inset 0 0 0 9999px #0d6efd; color: #fff }</style>
			<table><tr><th>Name<th>Age<tr><td>Ann<td>31<tr class=selected><td>Bob<td>25<tr><td>Cy<td>40</table>`, "Bob [highlighted row]")
	},
	"the mark of a star to press is not that of the words before it": func(s scene) {
		s.Open(`<style>i { display: inline-block; width: 16px; height: 16px; cursor: pointer; color: #ccc } i::before { content: "\e834" } .active { color: #fc0 }</style>
			<div>Service <span><i class="star active"></i><i class=star></i><i class=star></i></span></div>`)
		s.Do("extract", nil, `Service [icon "star active"] [highlighted]`)
	},
	"a tick that hangs before an editor's item stays on its line": func(s scene) {
		s.Open(`<style>li { list-style: none } span { position: absolute } span::before { content: "☑"; margin-left: -20px }</style>
			<div contenteditable><ol><li><span contenteditable=false></span>Milk<li><span contenteditable=false></span>Eggs</ol></div>`, `"☑ Milk\n☑ Eggs"`)
	},
	"days that are called active because they can be chosen are not marked": func(s scene) {
		month := ""
		for day := range 28 {
			if day%7 == 0 {
				month += "<tr>"
			}
			class := []string{"day-active", "day-active day-selected", "day-active", "day-disabled"}[min(day, 3)]
			month += fmt.Sprintf(`<td class="%s"><a href="#">%d</a>`, class, day+1)
		}
		s.Open(`<style>td { cursor: pointer } a { color: #000 } .day-selected a { background: #dfecfb } .day-disabled a { color: #bbb }</style><table>` + month + `</table>`)
		s.matches(`"2" \[e\d+\] \[highlighted\]`)
		s.times("[highlighted]", 1)
	},
	"a button whose wrapper is called pressed is marked": func(s scene) {
		s.Open(`<table class="button button-pressed"><tr><td><em><button>Refresh</button></em></table><table class=button><tr><td><button>Data</button></table>`)
		s.matches(`"Refresh" \[e\d+\] \[pressed\]`)
		s.times("[pressed]", 1)
	},
	"a tree with several icons in a row reads the same each time, by the icon of each item": func(s scene) {
		const blank = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
		row := func(name string, pictures ...string) string {
			html := `<div class=node style="cursor: pointer; height: 18px">`
			for _, picture := range pictures {
				html += `<img src="` + blank + `" width=16 height=18 style="vertical-align: top; background: url(/` + picture + `.gif) no-repeat">`
			}
			return html + `<span>` + name + `</span></div>`
		}
		s.Open(row("cache", "elbow", "folder") + row("mail", "elbow", "leaf") + row("web", "elbow-end", "folder") + row("load", "elbow-end", "leaf"))
		s.times(`[icon "leaf"]`, 2)
		for range 12 {
			s.Do("snapshot", args{"diff": true}, "No change")
		}
	},
	"a diff tells which of like pictures is new, or that all are": func(s scene) {
		const chart = `<img width=300 height=150 src="/chart.png" style="display: block">`
		s.Open(`<p id=count>2</p><div id=charts>` + chart + chart + `</div><p>End</p>`)
		s.Behind(`count.textContent = 3, charts.insertAdjacentHTML("beforeend", '` + chart + `'), charts.lastChild.id = "added"`)
		s.Do("snapshot", args{"diff": true})
		s.Lacks("~")
		s.Do("extract", args{"format": "html", "target": s.captured(`\+ img \[(e\d+)\]`)}, `id="added"`)
		s.Behind(`count.textContent = 4, charts.innerHTML = '` + chart + `'.repeat(4)`)
		s.Do("snapshot", args{"diff": true})
		s.times("+ img", 4)
	},
	"an editor whose scrollbar is an element beside its lines tells of further ones": func(s scene) {
		editor := func(height int) string {
			return fmt.Sprintf(`<div style="position: relative; width: 400px; height: 100px; overflow: hidden"><div>%s</div>
				<div style="position: absolute; right: 0; top: 0; width: 20px; height: 100px; overflow-y: scroll"><div style="height: %dpx"></div></div></div>`,
				strings.Repeat(`<div style="height: 20px">line</div>`, 5), height)
		}
		s.readsAs(editor(400), "Further rows are not drawn")
		s.Open(editor(100), "line")
		s.Lacks("not drawn")
	},
	"a badge before one item's words does not set another apart": func(s scene) {
		s.Open(`<style>.task { cursor: pointer; height: 40px } .rank { background: #eee }</style><div>
			<div class=task><span class=rank>1</span> File taxes</div><div class=task id=present>Buy present</div><div class="task begun">Write report</div></div>`)
		s.locate("#present", "hover")
		s.Do("snapshot", nil, "Write report")
		s.Lacks("[highlighted]")
	},
	"a button in a dull colour is not greyed out": func(s scene) {
		bar := func(color string) string {
			return `<style>button { border: 0; background: none; color: #212121 } .main { color: ` + color + ` }</style>
				<div><button class=b>Cancel</button><button class=b>Reset</button><button class="b main">Save</button></div>`
		}
		s.Open(bar("rgb(77, 128, 128)"), "Save")
		s.Lacks("greyed out")
		s.Open(bar("#94a3b8"), "[greyed out]")
	},
	"a list of placed rows tells of further ones, however few": func(s scene) {
		const note = "Further rows are not drawn"
		s.readsAs(placedList(14, 9), note)
		s.readsAs(placedList(60, 6), note)
		s.Open(placedList(10, 9), "Contact 8")
		s.Lacks(note)
	},
	"a ripple that is larger than its box holds no rows": func(s scene) {
		s.Open(`<style>.ripple { position: absolute; left: -900px; top: -900px; width: 3000px; height: 3000px; background: #f52 }</style>
			<div style="position: relative; height: 66px; overflow: hidden"><div class=ripple></div><div style="position: relative">`+
			strings.Repeat(`<span>Sign-in failed</span> `, 3)+`</div></div>`, "Sign-in failed")
		s.Lacks("not drawn")
	},
	"a wrapper scrolls the pane that fills it": func(s scene) {
		s.Open(`<div id=outer style="padding-top: 50px">` + placedList(40, 40) + `</div>`)
		s.Do("scroll", args{"target": "#outer", "deltaY": 300})
		s.Sees("pane.scrollTop", "300")
	},
}
