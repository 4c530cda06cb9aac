package e2e

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check notebooks, which mix editors, figures, small charts and forms.
func TestReadingNotebooks(t *testing.T) {
	t.Parallel()
	notebookScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var notebookScenarios = scenarios{
	"the icon before a percentage is given": func(s scene) {
		s.readsAs(`<p>`+stateIcon("rise", "#0a0")+`12%<p>`+stateIcon("fall", "#d00")+`4.5%`, `[icon "rise" green] 12%`, `[icon "fall" red] 4.5%`)
	},
	"a block with several equal headings is not indented under its first": func(s scene) {
		block := func(inner string) string { return `<div class=cell><div class=output>` + inner + `</div></div>` }
		s.Open(block(`<h3>Revenue</h3><p>9<h3>Orders</h3><p>36`)+block(`<p>One`)+block(`<p>Two`), "\nheading \"Orders\"")
	},
	"an option that is only highlighted is not called selected, and an extract has the ticks": func(s scene) {
		tick := stateIcon("icon-check", "#000")
		s.Open(`<div role=listbox><div role=option aria-selected=false>`+tick+`Bolts</div><div role=option aria-selected=true>Nuts</div></div>`,
			`"Bolts" [e2] [tick]`, `"Nuts" [e3] [highlighted]`)
		s.Do("extract", nil, "Bolts [tick]")
		s.times("[tick]", 1)
	},
	"a reply waits for a field that fades in": func(s scene) {
		s.Open(`<div id=box style="opacity: 0; transition: opacity .3s .1s ease-in"><input placeholder=Search></div>
			<button onclick="box.style.opacity = 1">Find</button>`)
		s.Do("click", args{"target": "text=Find"}, `textbox "Search"`)
	},
	"a red message that keeps its spaces is red": func(s scene) {
		s.readsAs(`<div class=error style="white-space: pre-wrap; color: #e55">The customer must agree</div><p>Refund`, "<font red>The customer must agree</font>")
	},
	"a dot parts a cell's lines of links, and none follows a comma": func(s scene) {
		s.Open(`<table><tr><th>Name<th>Cells<tr><td>orders<td><div><a href=/2>two</a></div>
			<div style="display: flex"><div><a href=/4>four</a>,</div><div><a href=/9>nine</a></div></div></table>`,
			`link "two" [e2] · link "four" [e3] , link "nine" [e4]`)
	},
	"a faded editor says so": func(s scene) {
		s.readsAs(`<div class=cell style="opacity: .5"><div contenteditable>total = 1</div></div><div contenteditable>rate = 2</div>`, "[faded]")
		s.times("[faded]", 1)
	},
	"a small chart's labels are followed by its mark": func(s scene) {
		bars := strings.Repeat(`<rect width=4 height=20 />`, 20)
		s.readsAs(`<svg width=96 height=56>`+bars+`<text y=50>1001</text></svg>`, "1001", "[drawing]")
	},
	"a bar within something to press is given": func(s scene) {
		s.Open(`<div style="cursor: pointer; display: flex; width: 120px">`+stateIcon("cpu", "#000")+
			`<div class=track style="width: 80px; height: 10px; background: #ddd"><div class=part style="width: 60px; height: 10px; background: #06f; cursor: auto"></div></div></div>`,
			"[bar about 75% blue]")
	},
	"the only icon with a background among a list's options is marked": func(s scene) {
		option := func(class, icon string) string {
			return `<div role=option><div class="` + class + `">` + stateIcon(icon, "#555") + `</div></div>`
		}
		s.Open(`<style>.lit { background: #e6e9e8 }</style><div role=listbox style="width: 32px">`+
			option("tool", "files")+option("tool lit", "variables")+option("tool", "packages")+`</div>`, `"variables"] [highlighted]`)
		s.times("[highlighted]", 1)
	},
	"a tree's item without the arrow of the others is not collapsed, and an extract has its level": func(s scene) {
		arrow := stateIcon("chevron", "#000")
		s.Open(`<div role=tree><div role=treeitem aria-level=1 aria-expanded=true>`+arrow+`archive</div>
			<div role=treeitem aria-level=2 aria-expanded=false>budget</div><div role=treeitem aria-level=1 aria-expanded=false>`+arrow+`drafts</div></div>`,
			`"drafts" [e4] [collapsed]`)
		s.times("[collapsed]", 1)
		s.Do("extract", nil, "budget [indented 1]")
		s.times("[collapsed]", 1)
	},
}
