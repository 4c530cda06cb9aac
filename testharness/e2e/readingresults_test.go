package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the grids in which tools for data show their results.
func TestReadingResults(t *testing.T) {
	t.Parallel()
	resultScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var resultScenarios = scenarios{
	"a blank cell that CSS generates takes a column, unless it is out of the flow": func(s scene) {
		const body = `<tr class=row><td>id<td>INTEGER</table>`
		s.Open(`<style>.row::before { content: " "; display: table }</style><table><tr><th><th>Column<th>Type`+body, "> | Column | Type", "> | id | INTEGER")
		s.Do("extract", nil, "| | Column | Type |", "| | id | INTEGER |")
		s.Open(`<style>tr::before { content: ""; position: absolute }</style><table><tr><th>Column<th>Type`+body, "> Column | Type", "> id | INTEGER")
	},
	"cells that are placed one by one make rows, and keep their blanks": func(s scene) {
		var cells strings.Builder
		for i, text := range []string{"7", "rush", "shipped", "8", "", "returned"} {
			fmt.Fprintf(&cells, `<div style="position:absolute;left:%dpx;top:%dpx;width:100px;height:39px">%s</div>`, i%3*100, i/3*39, text)
		}
		s.Open(`<div style="position:relative;height:78px">`+cells.String()+`</div>`, "7 | rush | shipped", "8 |  | returned")
		s.Do("extract", nil, "7 | rush | shipped")
		s.matches(`8 \| +\| returned`)
	},
	"two low rows stay on two lines": func(s scene) {
		s.Open(`<table role=presentation><colgroup><col><col></colgroup><tbody><tr role=row><td>India<td>11<tr role=row><td>Japan<td>9</table>`,
			"India | 11\n", "Japan | 9")
	},
	"an icon in a nameless wrapper has its name": func(s scene) {
		s.readsAs(`<p>Metrics <span role=img><span role=img aria-label=exclamation-circle aria-hidden=true><svg width=14 height=14><circle r=7 /></svg></span></span>`,
			"exclamation-circle")
	},
	"a drawn radio button stays before its words, and a raised badge is no power": func(s scene) {
		radio := func(state, text string) string {
			return `<label><span><input type=radio ` + state + `><i></i></span>` + text + `</label> `
		}
		s.Open(`<style>label, span { display: inline-block; position: relative } input { position: absolute; opacity: 0 }
			i { display: block; width: 16px; height: 16px; border: 1px solid }</style>` + radio("checked", "Physical") + radio("", "Virtual") +
			`<p>Columns <sup style="background:#29c;color:white">7</sup>`)
		s.Do("extract", nil, "[x] Physical", "[ ] Virtual")
		s.Lacks("^7")
	},
	"a box is named by the label that shows": func(s scene) {
		s.Open(`<style>input, :checked ~ .more, #box:not(:checked) ~ .less { display: none }</style>
			<input type=checkbox id=box><label class=more for=box>Show more</label><label class=less for=box>Show less</label>`, `checkbox "Show more" [e`)
		s.click(".more", `checkbox "Show less" [e`)
	},
}
