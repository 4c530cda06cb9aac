package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the tables by which older apps draw reports, trees, tabs and forms.
func TestReadingReports(t *testing.T) {
	t.Parallel()
	reportScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func coloredRows(colors ...string) string {
	table := `<table><tr><th>Invoice<th>Due`
	for i, color := range colors {
		table += fmt.Sprintf(`<tr style="background: %s"><td>INV-%d<td>%d`, color, i, 10*i)
	}
	return table + `</table>`
}

var reportScenarios = scenarios{
	"stripes above a total get no colour, and a row that breaks them does": func(s scene) {
		const lilac, rose = "#e6e6fa", "#ffe4e1"
		s.Open(coloredRows(lilac, rose, lilac, rose, lilac, rose, lilac, "#336"), "INV-7")
		s.Lacks(" row]")
		s.Open(coloredRows(lilac, rose, lilac, "#cfc", lilac, rose, lilac, rose), "INV-3 [green row]")
		s.times(" row]", 1)
		s.Open(coloredRows("#fff", rose, "#fff", rose, "#fff", rose, "#fff", "#fff"))
		s.times("[red row]", 3)
	},
	"cells that span columns set no other row apart, and keep their columns when they show only a colour": func(s scene) {
		s.readsAs(`<style>.head { background: #9ab } .file { background: #eee } .gone { background: #fdd }</style><table>
			<tr class=head><td>Backup<td>0<td>2<td>6<tr class=head><td>Time<td>early<td>noon<td>late
			<tr><td class=file>Docs<td class=file colspan=3>dir<tr><td class=file>budget<td class=file>v0<td class=file>v1<td class=file>v2
			<tr><td class=file>offer<td class=gone colspan=2>&nbsp;<td class=file>v0</table>`, "offer | [pale red cell] | ← | v0")
		s.Lacks("highlighted")
	},
	"a tree that pictures of lines indent has its levels": func(s scene) {
		row := func(level int, name string) string {
			return `<tr><td>` + strings.Repeat(`<img src="/line.gif" width=9 height=19 style="display: inline-block; vertical-align: top">`, level) + name
		}
		s.readsAs(`<table cellpadding=0>`+row(1, "Root")+row(2, "Documents")+row(3, "Contracts")+row(2, "Pictures")+`</table>`,
			"Contracts [indented 2]", "Pictures [indented 1]")
	},
	"the open tab of a row of cells is marked": func(s scene) {
		s.Open(`<style>.shut { background: #eee } .open { background: #459 } .open a { color: #fff }</style>
			<table><tr><td class=shut><a href=/a>Email</a><td class=open><a href=/b>Schedule</a><td class=shut><a href=/c>Transfer</a></table>`)
		s.matches(`"Schedule" \[e\d+\] \[highlighted\]`)
		s.times("[highlighted]", 1)
	},
	"a diff gives the label of a field that is not the first of its row": func(s scene) {
		s.Open(`<table><tr><th>Reference<td><input name=reference><th>Date<td><div role=combobox><input id=day placeholder=yyyy-mm-dd></div>
			<tr><th>Notes<td><input name=notes></table>`)
		s.Behind(`day.value = "2027-01-13"`)
		s.Do("snapshot", args{"diff": true}, `[In "Reference", after "Date":]`)
	},
	"each day has a ref where a calendar's body takes the clicks": func(s scene) {
		month := ""
		for day := range 28 {
			if day%7 == 0 {
				month += "<tr>"
			}
			month += fmt.Sprintf(`<td>%d`, day+1)
		}
		s.Open(`<table role=grid><tbody onclick="chosen = event.target.textContent">` + month + `</table>`)
		s.click(s.Ref(`"12"`))
		s.Sees("chosen", `"12"`)
	},
	"a listbox that is only the face of a select is opened to choose": func(s scene) {
		s.Open(`<div id=face role=listbox aria-haspopup=true aria-expanded=false tabindex=0 onclick="list.hidden = false; this.ariaExpanded = true" aria-owns=list>
			<span id=shown role=option aria-selected=true>USD</span><input value="▼" readonly role=presentation tabindex=-1></div>
			<div id=list role=listbox hidden onclick="shown.textContent = event.target.textContent; list.hidden = true; face.ariaExpanded = false">
			<div role=option>CAD</div><div role=option>USD</div></div>`)
		s.fill("#face", "CAD")
		s.Sees("shown.textContent", `"CAD"`)
	},
	"a field's pale red border is marked": func(s scene) {
		s.readsAs(`<input value=x style="border: 1px solid #e0b4b4"> <input value=y style="border: 1px solid #94a3c0">`, "[red border]")
		s.times("border]", 1)
	},
	"a picture that is stretched to several lengths is a bar, however short": func(s scene) {
		row := func(name string, width int) string {
			return fmt.Sprintf(`<tr><td>%s<td><img src="/visits.png" alt="" style="display: inline-block; width: %dpx; height: 5px">`, name, width)
		}
		s.readsAs(`<table><tr><th>Country<th>`+row("Peru", 200)+row("Chile", 100)+row("Brazil", 20)+`</table>`,
			`Peru | [bar "visits" about 100%]`, `Brazil | [bar "visits" about 10%]`)
	},
	"bold figures under plain headings make no bold row": func(s scene) {
		s.Open(`<table><tr><td>Kind<td>Visits<td>Pages<td>Hits<tr><td>Viewed<td><b>163</b><td><b>419</b><td><b>786</b></table>`, "Viewed")
		s.Lacks("bold row")
	},
	"a label that floats over its field comes before the value": func(s scene) {
		field := func(label, value string) string {
			return `<div style="position: relative; margin: 30px"><input value="` + value + `"><label style="position: absolute; left: 0; top: -18px">` + label + `</label></div>`
		}
		s.Open(field("Phone", "030 111") + field("Mobile", "0171 222"))
		s.Do("extract", nil)
		s.matches(`Phone\s+030 111\s+Mobile\s+0171 222`)
	},
	"the main text has a dialog whose backdrop is only a picture": func(s scene) {
		s.Open(`<div style="position: absolute; inset: 0; background: url(/veil.png)">
			<div style="position: fixed; left: 35%; top: 35%; width: 30%; background: #fff"><h2>Error</h2>The name is empty. <button>OK</button></div></div>
			<main><h1>Users</h1>` + strings.Repeat(`<p>This form has the personal information of one of the users of the directory.`, 6) + `</main>`)
		s.Do("extract", args{"main": true}, "personal information", "The name is empty.")
	},
	"a field that only carries a picture is none": func(s scene) {
		s.Open(`<div role=combobox aria-label=Account><input value="Χ" readonly role=presentation tabindex=-1 style="text-indent: -2em; width: 16px">
			<input id=number></div>`)
		s.Lacks("Χ")
		s.Do("extract", nil)
		s.Lacks("Χ")
	},
}
