package e2e

import (
	"fmt"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the icons and counters of component libraries.
func TestReadingIcons(t *testing.T) {
	t.Parallel()
	iconScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func namedIcon(name, color string) string {
	return fmt.Sprintf(`<span role=img aria-label=%s style="color:%s"><svg width=12 height=12 fill=currentColor aria-hidden=true><path d="M0 0h12v12z"/></svg></span>`,
		name, color)
}

var iconScenarios = scenarios{
	"of two sort arrows, only one that is lit is named": func(s scene) {
		heading := func(text, up, down string) string {
			return `<th style="cursor:pointer"><div><span>` + text + `</span><span><span>` + namedIcon("caret-up", up) + namedIcon("caret-down", down) + `</span></span></div>`
		}
		for _, c := range []struct{ up, down, lit, unlit string }{{"#28c", "#bbb", "caret-up", "caret-down"}, {"#bbb", "#333", "caret-down", "caret-up"}} {
			s.Open(`<table><tr>` + heading("Id", "#bbb", "#bbb") + heading("Qty", c.up, c.down) + `<tr><td>1<td>2</table>`)
			for _, tool := range []string{"snapshot", "extract"} {
				s.Do(tool, nil)
				s.matches(`Qty.*\[icon "` + c.lit + `"\]`)
				s.times(c.lit, 1)
				s.Lacks(c.unlit)
			}
		}
	},
	"a sort arrow is named once, and a nameless one by its shape": func(s scene) {
		s.Open(`<table><tr><th>Name` + namedIcon("sort-desc", "#333") + `<th>Views<tr><td>a<td>2</table>`)
		s.times("sort-desc", 1)
		s.Do("extract", nil)
		s.times("sort-desc", 1)
		const both, down = `<svg width=12 height=12><path d="M0 5h12L6 0zM0 7h12L6 12z"/></svg>`, `<svg width=12 height=12><path d="M0 7h12L6 12z"/></svg>`
		s.Open(`<table><tr><th>Name`+both+`<th>State`+down+`<th>Views`+both+`<tr><td>a<td>b<td>2</table>`, "State [shape ")
		s.times("[shape", 1)
	},
	"a red warning keeps its colour, also within a tab": func(s scene) {
		s.readsAs(`<p>Metrics `+namedIcon("exclamation-circle", "#e04355"), `Metrics [icon "exclamation-circle" red]`)
		s.Open(`<div role=tablist><div role=tab>Data `+namedIcon("exclamation-circle", "#e04355")+`</div><div role=tab>Style</div></div>`, `[icon "exclamation-circle" red]`)
	},
	"the digits of a rolling counter make one number, and those of a pager do not": func(s scene) {
		const digit = `<span style="display:inline-block"><span style="display:block">%d</span></span>`
		s.readsAs(fmt.Sprintf(`<p>Columns <span>`+digit+digit+`</span>`, 1, 0), "Columns 10")
		s.readsAs(`<style>span { display: inline-block; padding: 0 8px }</style><p>Page <span>1</span><span>2</span>`, "Page 1 2")
	},
	"a tab has the mark of its caption": func(s scene) {
		s.Open(`<style>ul { display: flex } a { display: inline-block; padding: 8px } .active a { background: #ddd }</style>
			<ul><li><div role=tab><a>Mine</a></div><li><div role=tab class=active><a>All</a></div></ul>`)
		s.matches(`tab "All" \[e\d+\] \[highlighted\]`)
		s.times("[highlighted]", 1)
	},
	"an icon beside a card's button has its own ref": func(s scene) {
		s.Open(`<div style="cursor:pointer">Sales <div><button>Star</button>`+namedIcon("more", "#333")+`</div></div>`, `clickable "more" [e`)
	},
	"icons that sort the items of a list into kinds are named, and those of a menu are not": func(s scene) {
		list := func(icons ...string) (html string) {
			for i, icon := range icons {
				html += fmt.Sprintf(`<div class=item style="cursor:pointer"><svg width=12 height=12 aria-label=%s><circle r=9 /></svg> field%d</div>`, icon, i)
			}
			return html
		}
		s.Open(list("date", "number", "number", "date"))
		s.matches(`"field1" \[e\d+\] \[icon "number"\]`)
		s.Open(list("home", "mail", "people", "mail"))
		s.Lacks("[icon")
	},
	"a help sign has its tooltip, and a banner drawn by CSS a mark": func(s scene) {
		s.readsAs(`<p>Host <i title="No trailing slash">i</i>`, `[icon "No trailing slash"]`)
		s.readsAs(`<style>.logo { width: 600px; height: 170px; background: url(logo.png) no-repeat }</style><div class=logo></div><p>Hello`, "[drawing]")
	},
	"a box that is not displayed stands where its label shows": func(s scene) {
		s.Open(`<input type=checkbox id=box checked hidden><p>All the details</p><label for=box>Show less</label>`)
		s.matches(`All the details\ncheckbox "Show less" \[e\d+\] \[checked\]`)
		s.times("Show less", 1)
	},
	"a select that draws its value over its input is no empty field": func(s scene) {
		s.Open(`<div style="position:relative;width:200px;height:24px"><span style="position:absolute;inset:0"><input role=combobox style="width:100%;background:none"></span>
			<span style="display:block;height:24px">Berlin</span></div>`)
		s.Do("extract", nil, "Berlin")
		s.Lacks("[empty field")
	},
	"the main content marks a sidebar of data that it leaves out, but not one of links": func(s scene) {
		const content = `<main><h1>Order 7</h1><p>Three chairs and a table</p></main>`
		s.Open(content + `<aside>Status: refunded</aside>`)
		s.Do("extract", args{"main": true}, "a table\n\n[…]")
		s.Open(content + `<aside><a href=/a>Orders</a> <a href=/b>Users</a></aside>`)
		s.Do("extract", args{"main": true}, "Three chairs")
		s.Lacks("\n[…]")
	},
}
