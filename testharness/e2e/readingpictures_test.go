package e2e

import (
	"fmt"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check what a style sheet draws in the place of words, or before them.
func TestReadingPictures(t *testing.T) {
	t.Parallel()
	pictureScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func triangle(path string) string {
	return `url('data:image/svg+xml,%3Csvg xmlns=%22http://www.w3.org/2000/svg%22 viewBox=%220 0 9 9%22%3E%3Cpath d=%22` + path + `%22/%3E%3C/svg%3E')`
}

var (
	upperTriangle, lowerTriangle = triangle("M0 0h9v9z"), triangle("M0 0v9h9z")
	maskedIcons                  = fmt.Sprintf(`<style>.i::before { content: ""; display: inline-block; width: 16px; height: 16px; visibility: visible;
		background: currentColor; mask: %s } .critical .i::before, .deny::before { mask: %s }</style>`, upperTriangle, lowerTriangle)
)

var pictureScenarios = scenarios{
	"a picture in the place of hidden words has them as its name": func(s scene) {
		s.readsAs(maskedIcons+`<style>dt { visibility: hidden; font-size: 0 }</style><dl><dt class=i>Passing<dd>3</dl><dl><dt>Unsaid<dd>1</dl>`, `[icon "Passing"]`)
		s.Lacks("Unsaid")
	},
	"cards and cells are told apart by the picture before their words": func(s scene) {
		const card = `<li class=%s><h3 class=i>%s</h3><p>Checked each hour</p>`
		s.Open(maskedIcons + `<ul>` + fmt.Sprintf(card+card, "passing", "Disk", "critical", "Memory") + `</ul>`)
		for _, tool := range []string{"snapshot", "extract"} {
			s.Do(tool, nil)
			s.matches(`Disk.*\[icon "passing"\]`)
			s.matches(`Memory.*\[icon "critical"\]`)
		}
		s.Open(maskedIcons + `<ul>` + fmt.Sprintf(card+card, "passing", "Disk", "passing", "Memory") + `</ul>`)
		s.Lacks("[icon", "[shape")
		s.readsAs(maskedIcons+`<table><tr><th>From<th>To<tr><td>web<td class=i>v1<tr><td>api<td class="i deny">v2</table>`, `v2 [icon "i deny"]`)
	},
	"a word that an icon font draws is an icon, and not text": func(s scene) {
		s.readsAs(`<p>Stored on <i style="font-family: 'Material Icons'; color: #d22; display: inline-block; width: 24px; overflow: hidden">storage</i> disk 2`,
			`Stored on [icon "storage" red] disk 2`)
	},
	"a heading's sort arrow may be the background of a box within it": func(s scene) {
		s.readsAs(fmt.Sprintf(`<style>th div { background: no-repeat right / 9px %s; padding-right: 20px } th .desc { background-image: %s }</style>
			<table><tr><th><div class=both>Id</div><th><div class="both desc">Name</div><th><div class=both>Size</div><tr><td>1<td>b<td>3<tr><td>2<td>a<td>4</table>`,
			upperTriangle, lowerTriangle), `Id | Name [icon "desc"] | Size`)
	},
	"a legend's swatches have their tooltips and colours": func(s scene) {
		s.readsAs(`<style>span { display: inline-block; width: 14px; height: 14px }</style>
			<p><span style="background: #d22" title=Door></span> <span style="background: #22d" title=Yard></span> zones`, `[icon "Door" red] [icon "Yard" blue]`)
	},
	"links in a warning's colour have it, and a plain one among them is not highlighted": func(s scene) {
		s.Open(`<style>a { color: #46a } .warn { color: #fd0 }</style><p><a class=warn href=/1>disk</a> <a class=warn href=/2>mail</a> <a href=/3>system</a>`)
		s.matches(`"disk" \[e\d+\] \[yellow\].*"mail" \[e\d+\] \[yellow\]`)
		s.Lacks("[highlighted]")
		s.Do("extract", nil, "<font yellow>disk</font>")
		s.Open(`<style>a { color: #282 }</style><p><a href=/1>disk</a> <a href=/2>mail</a> <a href=/3>system</a>`)
		s.Lacks("[green]")
	},
	"a graph in a red frame says so": func(s scene) {
		const graph = `<a href=/%s><img alt=%[1]s width=200 height=90 style="border: 1px solid %s" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"></a>`
		s.Open(fmt.Sprintf(graph, "load", "red") + fmt.Sprintf(graph, "users", "#aaa"))
		for _, tool := range []string{"snapshot", "extract"} {
			s.Do(tool, nil)
			s.matches(`load.*\[red border\].*users`)
			s.times("border]", 1)
		}
	},
	"a button without a value has the browser's caption": func(s scene) {
		s.Open(`<form><input type=submit> <input type=reset> <input type=submit value=""> <input type=button value=Zoom></form>`)
		s.Do("extract", nil, "Submit · Reset · Zoom")
	},
	"a calendar of rows has its other months faded, and its chosen range": func(s scene) {
		weeks := ""
		for day := -4; day < 38; day++ {
			class := map[bool]string{true: "other"}[day < 1 || day > 31] + map[bool]string{true: "range"}[day >= 5 && day <= 7]
			weeks += map[bool]string{true: "</div><div>"}[(day+4)%7 == 0] + fmt.Sprintf(`<span class="day %s">%d</span>`, class, (day+30)%31+1)
		}
		s.Open(`<style>.day { display: inline-block; width: 40px; height: 30px; cursor: pointer; background: #fff } .other { color: #ccc } .range { background: #bcd }</style>
			<div><div>` + weeks + `</div></div>`)
		s.Do("extract", nil, "31 [faded] 1 2", "4 5 [highlighted] 6 [highlighted] 7 [highlighted] 8", "31 1 [faded]")
		s.times("[highlighted]", 3)
	},
	"an open tab that cannot be pressed is highlighted, and the end of a trail is not": func(s scene) {
		s.readsAs(`<style>li { display: inline-block } span.active { background: #eee }</style>
			<ul><li><span class="tab active">Firing</span><li><button class=tab>Pending</button></ul>
			<ol><li><a href=/>Home</a><li class=active style="color: #888">Alerts</ol>`, "Firing [highlighted]")
		s.times("[highlighted]", 1)
	},
	"rows whose buttons hang into the margin are not indented": func(s scene) {
		const row = `<div><div class=group><button style="margin-left: -48px; width: 40px">+</button> <span>%s</span></div></div>`
		s.readsAs(`<div><button>Expand all</button></div><div style="padding-left: 48px">`+fmt.Sprintf(row+row+row, "Disk", "Mail", "Node")+`</div>`, "Mail")
		s.Lacks("[indented")
	},
	"loose text within a drawing is not drawn": func(s scene) {
		s.readsAs(`<svg width=80 height=40><rect width=80 height=40 fill="#ccc"/>No support for SVG<text y=20>Door</text></svg>`, "Door")
		s.Lacks("No support")
	},
	"a pale item that cannot be pressed is greyed out": func(s scene) {
		s.readsAs(`<style>li { cursor: pointer } .off { cursor: default; color: #ccc }</style>
			<ul><li onclick="1">Door<li class=off>Yard<li onclick="1">Garage</ul>`, "Yard [greyed out]")
		s.times("[greyed out]", 1)
	},
	"rows that a table reuses come from the top down": func(s scene) {
		s.Open(`<style>.r { position: absolute; left: 0; display: block }</style>
			<table><thead><tr><th>Name<th>N</thead><tbody style="position: relative; display: block; height: 90px">
			<tr></tr>
			<tr class=r style="top: 60px"><td>third<td>3</tr>
			<tr class=r style="top: 0"><td>first<td>1</tr>
			<tr class=r style="top: 30px"><td>second<td>2</tr>
			</table>`)
		for _, tool := range []string{"snapshot", "extract"} {
			s.Do(tool, nil)
			s.matches(`(?s)first.*second.*third`)
		}
	},
	"a hidden radio button is printed at its label, before or after it": func(s scene) {
		s.Open(`<label for=a>Close</label><p>Delete this key?</p><input type=radio id=a hidden><input type=radio id=b hidden><p>It is in use.</p><label for=b>Cancel</label>`)
		s.matches(`(?s)radio "Close".*Delete this key.*It is in use.*radio "Cancel"`)
	},
}
