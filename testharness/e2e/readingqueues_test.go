package e2e

import (
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the consoles of task queues: tiles that filter, rows of actions, cards of workers, and gauges.
func TestReadingQueues(t *testing.T) {
	t.Parallel()
	queueScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var queueScenarios = scenarios{
	"a switch reads as the label that has not slid out of it": func(s scene) {
		s.Open(`<style>label { position: absolute; width: 50% } #slide { position: absolute; width: 200%; height: 100% } .off #slide { left: -100% }</style>
			<div id=switch onclick="this.classList.toggle('off')" style="position:relative;overflow:hidden;width:90px;height:30px;margin-left:200px;border:1px solid">
			<div id=slide><label>Running</label><label style="left:50%">Paused</label></div></div>`, `clickable "Running" [e`)
		s.click("#switch", `clickable "Paused" [e`)
	},
	"each action of a cell with the hand cursor has a ref": func(s scene) {
		s.Open(`<table><tr><td>Ledger<td style="cursor:pointer"><a href=#>Graph</a> <a>Enable</a>
			<tr><td>Report<td style="cursor:pointer"><a>Retry</a> <a>Drop</a></table>`, `clickable "Enable" [e`, `clickable "Retry" [e`, `clickable "Drop" [e`)
	},
	"the buttons in the corner of a card are behind a dialog that comes before them": func(s scene) {
		s.Open(`<div role=dialog style="position:fixed;inset:0;z-index:1;background:#0008"><div style="width:300px;background:white"><button>Disable</button></div></div>
			<div><div style="position:relative"><h3>Worker</h3><div style="position:absolute;right:0;top:0"><button>Stop</button></div></div></div>
			<div><div style="position:absolute;top:60px;z-index:2"><button>Tomorrow</button></div></div>`, "Disable", "Tomorrow", "behind the dialog")
		s.Lacks("Stop")
	},
	"an icon keeps its tooltip after a script has taken that over": func(s scene) {
		s.Open(`<style>.bug::before { content: "\f188" }</style><table><tr><th>Task<th>Actions
			<tr><td>Clean<td><a href=# title=Graph style="background:blue;padding:5px"><i class=bug style="display:inline-block"></i></a>
			<a href=# title=Retry style="background:green;padding:5px"><i class=bug style="display:inline-block"></i></a> <button title="" data-original-title="Show error"><i class=bug></i></button></table>`, `button "Show error"`)
		s.Do("extract", nil, "Show error")
	},
	"the open page of a pager may have only a frame or a gradient": func(s scene) {
		for _, look := range []string{"border-color: #ccc", "background: linear-gradient(#fff, #ddd)"} {
			s.Open(`<style>a { display: inline-block; cursor: pointer; border: 1px solid transparent } .current { ` + look + ` }</style>
				<span><a class=page>1</a><a class="page current">2</a><a class=page>3</a></span><a>Next</a>`)
			s.matches(`"2" \[e\d+\] \[highlighted\]`)
			s.Do("extract", nil, "3 Next")
		}
	},
	"the chosen tile is marked though it has no hand cursor": func(s scene) {
		tile := func(class, name string) string {
			return `<div style="float:left;width:200px"><div onclick="void 0" class="tile ` + class + `">` + name + `</div></div>`
		}
		s.Open(`<style>.tile { background: #eee } .aqua { background: #0ce }</style>` + tile("", "Pending") + tile("aqua", "Running") + tile("", "Done"))
		s.matches(`"Running" \[e\d+\] \[highlighted\]`)
	},
	"the cards with a shaded title are marked": func(s scene) {
		card := func(class, name string) string {
			return `<div class="card ` + class + `"><div class=head><h3>` + name + `</h3></div>Pending: 2</div>`
		}
		s.readsAs(`<style>.solid .head { background: #ccc }</style>`+card("", "Alpha")+card("solid", "Beta")+card("solid", "Gamma"), "[on grey]")
		s.times("[on grey]", 2)
		s.matches(`Beta"? \[on grey\]`)
	},
	"a filled button among a row's actions is not switched on": func(s scene) {
		s.Open(`<style>.solid { background: #247; color: white } button { border: 0 }</style><a href=# class=solid>Track</a><button class=solid>Status</button><button
			class=plain>Send</button>`, `button "Status"`)
		s.Lacks("[highlighted]")
	},
	"a bar without a width colours nothing": func(s scene) {
		bar := `<h3>Pool</h3><div style="height:20px;background:#eee"><div class=bar style="height:20px;width:%;background:#0a5"><b>#/4</b></div></div>`
		s.readsAs(strings.NewReplacer("%", "50%", "#/", "2/").Replace(bar)+strings.NewReplacer("%", "0", "#/", "0/").Replace(bar), "[bar about 50% green]", "0/4")
		s.times("green", 1)
	},
}
