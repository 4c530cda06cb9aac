package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check calendars and lists of tasks.
func TestReadingPlanners(t *testing.T) {
	t.Parallel()
	plannerScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

// week has its days in one table, and under that an empty one of hours, 40 pixels each, with entries placed over it.
func week(entries string, hours ...string) string {
	rows := ""
	for _, hour := range hours {
		rows += `<tr style="height: 40px"><td>` + hour + `<td><td>`
	}
	return `<style>table { width: 600px; table-layout: fixed; border-spacing: 0 } td { padding: 0 }</style>
		<table><tr><th><th>Monday<th>Tuesday</table><div style="position: relative"><table>` + rows + `</table>` + entries + `</div>`
}

func entry(name string, left, top, width, height int) string {
	return fmt.Sprintf(`<div style="position: absolute; left: %dpx; top: %dpx; width: %dpx; height: %dpx">%s</div>`, left, top, width, height, name)
}

// monthWith gives some days a style of their own.
func monthWith(styles map[int]string) string {
	var rows strings.Builder
	for day := 1; day <= 28; day++ {
		if day%7 == 1 {
			rows.WriteString("<tr>")
		}
		fmt.Fprintf(&rows, `<td style="%s"><a href=#%d>%d</a>`, styles[day], day, day)
	}
	return `<style>table { color: #36525d } a { color: inherit }</style><table>` + rows.String() + `</table>`
}

// boxWeek is a week without a table: headings 90 pixels high, a strip for whole days, and hours of 40 pixels beside a column for each day.
func boxWeek(allDay, timed map[int]string) string {
	var days, strip, columns, hours string
	for i, name := range []string{"Mon", "Tue", "Wed", "Thu", "Fri"} {
		days += fmt.Sprintf(`<div class=day style="height: 90px">%s %d</div>`, name, i+4)
		strip += `<div class=day>` + allDay[i] + `</div>`
		columns += `<div class=day><div>` + strings.Repeat(`<div class=slot onclick="made = 1"></div>`, 24) + `</div>` + timed[i] + `</div>`
	}
	for hour := range 24 {
		hours += fmt.Sprintf(`<div style="height: 40px">%02d:00</div>`, hour)
	}
	return `<style>.days { display: flex; margin-left: 50px } .day { width: 100px; position: relative } .slot { height: 40px; cursor: pointer }
		.entry { width: 96px }</style><main><div class=days>` + days + `</div><div class=days>` + strip + `</div>
		<div style="position: relative"><div style="position: absolute; width: 50px">` + hours + `</div><div class=days>` + columns + `</div></div></main>`
}

var plannerScenarios = scenarios{
	"a week of plain boxes gives each entry its day and hour, and folds its blank hours": func(s scene) {
		page := boxWeek(map[int]string{2: `<div class=entry style="background: #e53935">Fair</div>`}, map[int]string{
			1: `<div class=entry style="position: absolute; top: 100px; height: 80px; background: #aaa">Dentist</div>`,
		})
		s.readsAs(page, `[under "Wed 6"]`, `[under "Tue 5", at row "02:00" +0.5, 2 high]`)
		s.Do("snapshot", nil, "24 nameless controls, folded")
		s.Lacks("clickable")
		s.Do("snapshot", args{"target": s.captured(`group \[(e\d+)\] \[24`)})
		s.times("clickable", 24)
	},
	"an entry whose button has no height, but shows a placed part, is clicked": func(s scene) {
		s.Open(`<div style="position: relative; width: 90px; height: 40px"><div role=button style="overflow: hidden" onclick="opened = true">
			<div style="position: absolute; inset: 0">Piano</div></div></div>`)
		s.click(s.Ref("Piano"))
		s.Sees("opened", "true")
	},
	"entries without a time have their colour, as those with one do": func(s scene) {
		entry := func(color, text string) string {
			return `<section><div class=entry style="width: 120px; background: ` + color + `">` + text + `</div></section>`
		}
		s.readsAs(entry("#e53935", "09:00 Standup")+entry("#43a047", "16:00 Piano")+entry("#43a047", "Birthday"), "<mark green>Birthday</mark>")
	},
	"a chart of busy times that is made of boxes is a drawing": func(s scene) {
		s.readsAs(`<p>Thursday</p><div style="display: flex">`+strings.Repeat(`<div style="width: 16px"><div class=busy style="height: 32px; background: #baa870"></div></div>`, 24)+
			`</div><p>Legend</p>`, "[drawing]")
	},
	"an entry that is placed over a table has its column and its rows": func(s scene) {
		entries := entry("Dentist", 400, 60, 190, 60) + entry("Fair", 200, 0, 390, 40) + entry("Supper", 200, 120, 90, 20)
		s.readsAs(week(entries, "9:00", "10:00", "11:00", "9:00"), `Dentist [under "Tuesday", at row "10:00" +0.5, 1.5 high]`,
			`Fair [under "Monday" to "Tuesday", at row "9:00" (1 of 2), 1 high]`, `Supper [under "Monday", at row "9:00" (2 of 2), 0.5 high]`)
	},
	"rows without a label count towards the one above, and a menu has no place": func(s scene) {
		menu := strings.Replace(entry("Copy", 200, 0, 90, 30), "<div", "<div role=menu", 1)
		s.Open(week(entry("Dentist", 400, 120, 190, 80)+menu, "9am", "", "10am", "", "11am", ""), `Dentist [under "Tuesday", at row "10am" +0.5, 1 high]`)
		s.times("at row", 1)
	},
	"a bar that reaches over several cells says so": func(s scene) {
		s.readsAs(`<table style="width: 600px; table-layout: fixed; border-spacing: 0"><tr style="height: 60px">
			<td style="position: relative">5`+entry("Fair", 2, 30, 440, 20)+`<td>6<td>7<td style="position: relative">8`+entry("Call", 2, 30, 140, 20)+`</table>`,
			"[spans 3 columns]")
		s.times("[spans", 1)
	},
	"an entry below a row of days that is no table has its days": func(s scene) {
		days := ""
		for day := 4; day <= 8; day++ {
			days += fmt.Sprintf(`<div style="width: 100px">Jan %d</div>`, day)
		}
		s.readsAs(`<style>.pane div { background: #9cf }</style><main><div style="display: flex">`+days+`</div>
			<div class=pane style="position: relative; height: 200px">`+entry("Fair", 100, 0, 295, 20)+entry("Call", 400, 40, 45, 20)+`</div></main>`,
			`Fair [under "Jan 5" to "Jan 7"]`, `Call [under "Jan 8"]`)
	},
	"a switch whose input has no size is read and set": func(s scene) {
		s.Open(`<div style="width: 40px; height: 20px; background: #ccc" onclick="mail.checked = !mail.checked">
			<input id=mail type=checkbox role=switch aria-label=Mail style="position: absolute; width: 0; height: 0; margin: 0; opacity: 0"></div>`, `switch "Mail"`)
		s.Do("fill", args{"target": s.Ref("Mail"), "text": "true"})
		s.Sees("mail.checked", "true")
		s.Do("extract", nil, "[x]")
	},
	"a row does not fade by being shaded": func(s scene) {
		s.Open(`<table style="color: #606266"><tr><th>Name<th>Size<tr><td>a<td>big<tr style="background: #f0f2f5"><td>b<td>small
			<tr><td>c<td>big<tr style="color: #aaa"><td>d<td>old</table>`, "d</font> [faded row]")
		s.times("[faded row]", 1)
	},
	"a box that is drawn behind words to press is given, and they are not called highlighted": func(s scene) {
		item := func(state, fill string) string {
			return `<div style="background: ` + fill + `"><span class="list-` + state + `">Calendar ` + state + `</span></div>`
		}
		s.readsAs(`<style>span { cursor: pointer; padding-left: 24px; background: url(/box.png) no-repeat }</style>`+item("on", "#aac")+item("off", "#ccc"),
			`[icon "list-on"]`, `[icon "list-off"]`)
		s.Lacks("highlighted")
	},
	"an icon with a tooltip is kept in something to press": func(s scene) {
		s.Open(`<div style="cursor: pointer">Standup <img src=/loop.png title="Recurs weekly" style="display: inline-block; width: 16px; height: 16px"></div>`,
			`img "Recurs weekly"`)
		s.Do("extract", nil, `Standup [icon "Recurs weekly"]`)
	},
	"a day on a colour is not faded, and a bold one says so": func(s scene) {
		s.Open(monthWith(map[int]string{
			3: "background: #7a3; color: #fff", 6: "background: #fad374", 9: "font-weight: bold", 28: "color: #bbb",
		}), `"9" [e10] [bold]`, `"28" [e29] [grey] [faded]`)
		s.times("[faded]", 1)
	},
	"words on a colour of their own do not get that of their cell": func(s scene) {
		s.Open(`<table><tr><th>Mon<th>Tue<tr><td style="background: #7a3">4<div style="background: #bbbde2">Call</div><td>5<tr><td>11<td>12</table>`,
			"<mark green>4</mark>")
		s.Lacks("<mark green>Call")
	},
	"a list of tasks has its nesting, its bold row, its tags apart and a ref for each box": func(s scene) {
		task := func(style, text string) string { return `<tr><td style="` + style + `"><div class=box></div>` + text }
		s.Open(`<style>td { cursor: pointer } b { display: inline-block; font-weight: normal }
			.box { float: left; width: 16px; height: 16px; background: url(/checkbox_off.png) no-repeat }</style><table>`+
			task("font-weight: bold", "File taxes")+task("", "Plan move")+task("text-indent: 1em", "Book van")+`</table>
			<p style="cursor: pointer">Update site<b>web</b>`,
			`clickable [e3] [icon "checkbox_off"]`, "File taxes [bold row]", "Book van [indented 1]", `"Update site web"`)
	},
}
