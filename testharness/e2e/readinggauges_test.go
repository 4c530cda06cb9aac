package e2e

import (
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check that a figure comes with what gives it its meaning: its scale, its column or the page's message about it.
func TestReadingGauges(t *testing.T) {
	t.Parallel()
	gaugeScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// splitTable has its head in one table and its rows in another, so that only those scroll.
func splitTable(bodyStyle string) string {
	const table = `<table style="table-layout: fixed; width: 400px">`
	return `<div><div>` + table + `<tr><th>Name<th>Size</table></div>
		<div style="` + bodyStyle + `">` + table + `<tr><td>a<td>1<tr><td>b<td>2<tr><td>c<td>3<tr><td>notes<td>4</table></div></div>`
}

var gaugeScenarios = scenarios{
	"a gauge says where it is full": func(s scene) {
		s.Open(`<p><progress value=3 max=4></progress><p><meter value=.6></meter><p><progress value=30 max=100></progress>
			<div role=progressbar aria-valuenow=50 aria-valuemax=250 style="height: 9px"></div>`,
			`progressbar: "3" of "4"`, `meter: "0.6" of "1"`, `progressbar: "50" of "250"`)
		s.Lacks(`of "100"`)
		s.Do("extract", nil, "[bar 3 of 4]", "[bar 0.6 of 1]", "[bar 30 of 100]")
	},
	"an extract has the value of a drawn slider": func(s scene) {
		s.Open(`Zoom <div role=slider tabindex=0 aria-valuenow=7 style="width: 14px; height: 14px; background: #06f"></div>`)
		s.Do("extract", nil, "[slider at 7]")
	},
	"a row that is found has the headings of the table above its own": func(s scene) {
		s.Open(splitTable("overflow: auto; max-height: 60px"))
		s.Do("snapshot", args{"find": "notes"}, "Name | Size", "notes | 4")
		s.Do("extract", nil, "| Name | Size |\n| --- | --- |\n| a | 1 |")
	},
	"a row does not get the headings of a table that is apart from its own": func(s scene) {
		s.Open(splitTable("margin-top: 40px"))
		s.Do("snapshot", args{"find": "notes"}, "notes | 4")
		s.Lacks("Name | Size")
	},
	"the main text keeps the messages that a page declares above it, once": func(s scene) {
		s.Open(`<div role=status>Saved 3 of 5.</div><div role=alert><div style="background: #fdd">The disk is full.</div></div><main><h1>Files</h1><p>None yet.</main>`)
		s.Do("extract", args{"main": true}, "Saved 3 of 5.", "The disk is full.")
		s.times("The disk is full.", 1)
	},
	"the spaces that widen a button do not make it code": func(s scene) {
		s.Open(`<p>Graph</p><input type=submit value="     Ok     ">`)
		s.Do("extract", nil, "Graph\n\nOk\n")
	},
	"brown is not called orange": func(s scene) {
		s.readsAs(`<p>It is <span style="color: #8b4513">old</span> or <span style="color: #f80">due</span>.`, "<font brown>old</font>", "<font orange>due</font>")
	},
}
