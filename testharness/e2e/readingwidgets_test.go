package e2e

import (
	"regexp"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These read widgets that have no ARIA, and say all by classes, colours and pictures.
func TestReadingWidgets(t *testing.T) {
	t.Parallel()
	drawnWidgetScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func svgIcon(lines string) string {
	return `<svg width=16 height=16><path d="` + lines + `"/></svg>`
}

const (
	blankImage = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"
	plusLines  = "M7 2h2v5h5v2H9v5H7V9H2V7h5z"
	minusLines = "M2 7h12v2H2z"
	pillStyles = `<style>.pill { display: inline-block; padding: 3px 9px } .pass { background: #8d4 } .fail { background: #e88 } .crash { background: #c6c } .stop { background: #ecc }</style>`
)

var drawnWidgetScenarios = scenarios{
	"badges whose colour is a code all have it": func(s scene) {
		s.readsAs(pillStyles+`<table><tr><th>Worker<th>Jobs<tr><td>one<td><span class="pill pass">docs</span> <span class="pill fail">unit</span>
			<tr><td>two<td><span class="pill pass">lint</span> <span class="pill crash">pack</span> <span class="pill stop">ship</span></table>`,
			"<mark green>docs</mark>", "<mark red>unit</mark>", "<mark purple>pack</mark>", "<mark pale red>ship</mark>")
		s.readsAs(pillStyles+`<table><tr><th>Job<th>Run<tr><td>unit<td><span class="pill fail">(5)</span></table>`, "<mark red>(5)</mark>")
		s.readsAs(pillStyles+`<table><tr><th>Job<th>State<tr><td>a<td><span class="pill fail">Failed</span><tr><td>b<td><span class="pill pass">Passed</span>
			<tr><td>c<td><span class="pill pass">Passed</span></table>`, "<mark red>Failed</mark>", "<mark green>Passed</mark>")
	},
	"a line's number stays apart from its text": func(s scene) {
		s.Open(`<style>span::before { content: attr(data-n); padding-right: 10px }</style><div><span data-n=312>1 failed</span></div>`, "312 1 failed")
		s.Do("extract", nil, "312 1 failed")
	},
	"nameless icons of other shapes differ, and a new shape is a change": func(s scene) {
		s.Open(`<button class=zoom>`+svgIcon(plusLines)+`</button><button class=zoom>`+svgIcon(minusLines)+`</button>
			<button class=zoom onclick="this.querySelector('path').setAttribute('d', '`+minusLines+`')" id=fold>`+svgIcon(plusLines)+`</button>
			<button aria-label=Add>`+svgIcon(plusLines)+`</button>`, "[shape ")
		s.times("[shape ", 3)
		shapes := shapeMark.FindAllString(s.Last.Text, -1)
		if shapes[0] == shapes[1] || shapes[0] != shapes[2] {
			s.Fatalf("the shapes are %v", shapes)
		}
		s.Do("click", rig.Args{"target": "#fold"}, shapes[1])
	},
	"controls that differ by their icon or by the end of a long class can be told apart": func(s scene) {
		s.Open(`<style>button { padding-left: 20px; background: no-repeat } .up { background-image: url(/upload.png) } .down { background-image: url(/download.png) }</style>
			<button class=down>0 KiB/s</button> <button class=up>0 KiB/s</button> <button class=up>Send</button>
			<p><button class="log-search-field-options log-search-field-options-case"></button><button class="log-search-field-options log-search-field-options-regex"></button>`,
			`[icon "download"]`, `[icon "upload"]`, `options-case"]`, `options-regex"]`)
		s.times("[icon ", 2)
	},
	"an icon to press that is all of a cell is in an extract": func(s scene) {
		s.Open(`<table><tr><th>State<th>Name<tr><td><svg width=16 height=16 style="cursor:pointer"><title>paused</title><path d="`+minusLines+`"/></svg><td>one</table>`, `"paused"`)
		s.times("paused", 1)
		s.Do("extract", nil, `| [icon "paused"] | one |`)
	},
	"the links of a closed menu that have no height are left out": func(s scene) {
		s.Open(`<style>a { display: block; height: 40px } .shut { height: 0; color: transparent } .title { height: 60px; color: black }</style>
			<ul><li><a href=/ class=title>Shop</a><li><a href=/a>Home</a><li><a href=/b>Builds</a><li><a href=/c>About</a></ul><a href=/d class=shut>Workers</a>`, `link "Home"`)
		s.Lacks("clickable", "Workers", "[highlighted]")
	},
	"a state that only a wrapper's class names is marked, if it shows": func(s scene) {
		s.readsAs(`<style>.row { background: #fafafa } .row:first-child { background: #fff } .row-selected { background: #ccc } .item-disabled { opacity: .6 } img { width: 16px; height: 16px } .item-checked img { background: url(/dot.gif) }</style>
			<div><div class=row><table><tr><td>Atlas<td><a href=/a>4</a></table></div><div class="row row-selected"><table><tr><td>Lecture<td>5</table></div>
			<div class="row was-selected"><table><tr><td>Sonatas<td>6</table></div><div class=row><table><tr><td>Maps<td>7</table></div></div><hr>
			<table class="btn item-disabled"><tr><td><em><button>Remove</button></em></table><table class="btn soon-disabled"><tr><td><em><button>Add</button></em></table>
			<ul><li class=item><a href=#><img class=sign alt="" src="`+blankImage+`">Slow</a><li class="item item-checked"><a href=#><img class=sign alt="" src="`+blankImage+`">Unlimited</a></ul>`,
			"Lecture [highlighted row]", "[greyed out]", "[tick]")
		s.times("[highlighted", 1)
		s.times("[greyed out]", 1)
		s.times("[tick]", 1)
	},
	"a checkbox that is only a picture has its state and a ref, and a closed folder its mark": func(s scene) {
		s.Open(`<style>.box { height: 16px; background: url(/unchecked.gif) no-repeat } .on { background-image: url(/checked.gif) } i { display: inline-block; width: 16px; height: 16px; background: url(/arrows.gif) }</style>
			<table width=400><tr><th>File<th>Download<tr><td>a.jpg<td><div class="box on"></div><tr><td>b.jpg<td><div class=box></div>
			<tr class="node node-collapsed" style="cursor:pointer"><td><i class=elbow></i>art<td></table>`, `[icon "checked"]`, `[icon "unchecked"]`, "[collapsed]")
		s.times("| clickable [e", 2)
		s.Do("extract", nil, `| a.jpg | [icon "checked"] |`, `| b.jpg | [icon "unchecked"] |`)
	},
}

var shapeMark = regexp.MustCompile(`\[shape \w+\]`)
