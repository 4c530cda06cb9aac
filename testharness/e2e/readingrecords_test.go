package e2e

import (
	"strconv"
	"strings"
	"testing"

	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

// These check the lists and forms of business software, which lays pages out with tables and makes its icons in scripts.
func TestReadingRecords(t *testing.T) {
	t.Parallel()
	recordListScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

func inlineIcon(attributes, lines string) string {
	return `<img width=16 height=16 ` + attributes + ` src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'>` +
		`<path fill-rule='evenodd' d='` + lines + `'/></svg>">`
}

const (
	chevronRight = "M9 5l7 7-7 7-2-2 5-5-5-5z"
	triangleDown = "M5 8h14l-7 8z"
)

var recordListScenarios = scenarios{
	"a nameless image says which way it points, if it is an arrow and not turned": func(s scene) {
		button := func(attributes, lines string) string {
			return `<p><button>` + inlineIcon(attributes, lines) + `</button>`
		}
		s.Open(button("", chevronRight)+button("", triangleDown)+button("", "M12 7l7 7-2 2-5-5-5 5-2-2z")+
			button(`style="rotate:90deg"`, chevronRight)+
			button("", "M12 2l11 19H1zM11 9h2v6h-2zM11 17h2v2h-2z")+ // a warning
			button("", "M2 3h20l-8 9v9h-4v-9z")+ // a funnel
			button("", "M12 3l10 9h-3v9H5v-9H2z")+ // a house
			button("", "M12 2l10 10-10 10L2 12z"), // a diamond
			`[e1] [icon "arrow-right"]`, `[e2] [icon "arrow-down"]`, `[e3] [icon "arrow-up"]`)
		s.times("arrow", 3)
		s.times("[shape ", 5)
	},
	"such an arrow marks the sorted column, and indents a tree from within a wrapper": func(s scene) {
		row := func(hidden, margin, name string) string {
			return `<tr><td><div style="display:flex"><span style="` + hidden + `">` + inlineIcon(`style="margin-left:`+margin+`"`, chevronRight) +
				`</span><div>` + name + `</div></div><td>0`
		}
		s.readsAs(`<table><tr><th>Name<th>Sum`+inlineIcon("", triangleDown)+row("", "0", "Assets")+row("", "16px", "Current")+
			row("visibility:hidden", "32px", "Cash")+row("", "0", "Equity")+`</table>`, `Sum [icon "arrow-down"]`, "Current [indented 1]", "Cash [indented 2]")
		s.times("[indented", 2)
	},
	"of tabs that all call themselves expanded, the one that is drawn so is marked": func(s scene) {
		s.Open(`<style>ul { display: flex; list-style: none } a { color: #777 } .active a { color: teal }</style><ul role=tablist>
			<li><a role=tab href=#a aria-expanded=true>Draft</a><li class=active><a role=tab href=#b aria-expanded=true>Done</a></ul>`, `"Done" [e3] [highlighted]`)
		s.Lacks("[expanded]")
	},
	"a grey row is faded though its link is not, and a red line under a field is marked": func(s scene) {
		s.readsAs(`<table><tr><td>PO-1<td><a href=/1>Kim</a><td>open<tr style="color:#777"><td>PO-2<td><a href=/2>Ben</a><td>void</table>
			<input style="border:0;box-shadow:inset 0 -2px 0 #e44"><input style="border:0;box-shadow:inset 0 -2px 0 #ddd">`, "PO-2 [faded row]", "[red border]")
		s.times("[red border]", 1)
	},
	"a select's options are no undrawn rows, and a transparent picker has a ref": func(s scene) {
		s.Open(`<div style="height:330px"></div><div style="overflow:auto"><p>Name<p>Street<p>City<div>Country <select><option>Peru</select></div></div>
			<div style="position:relative;width:20px">📅<input type=date style="opacity:0;position:absolute;inset:0;width:20px"></div>`, "[date]")
		s.Lacks("not drawn")
	},
	"a panel is not put under the one beside it": func(s scene) {
		panel := func(title string) string {
			return `<td><div>` + title + `</div><table><tr><th>Type<tr><td>Mail</table>`
		}
		s.Open(`<table><tr><td>Language <input><td>Code <input><td><td><td><td><td><td><td><td><td><td><td>
			<tr>`+panel("Contacts")+panel("Categories")+`</table>`, "\n  > Contacts\n", "\n  > Categories\n")
	},
	"a tab's ref outlasts a change of tab in a layout's cell": func(s scene) {
		s.Open(`<table><tr><td>Party<tr><td><div role=tablist onclick="a.hidden = !a.hidden; b.hidden = !b.hidden">
			<a role=tab href=#>Sale</a> <a role=tab href=#>Other</a></div><div role=tabpanel id=a><p>Date<p>Term<p>Stapler<p>Lamp</div>
			<div role=tabpanel id=b hidden>Company</div></table>`, `tab "Sale" [e3]`)
		s.click("e4", "Company")
		s.click("e3", "Stapler")
	},
	"a refused click does not shift what a person cannot scroll back": func(s scene) {
		s.Open(`<div id=pane style="overflow:hidden"><div style="width:200%"><button style="margin-left:40%">Save</button></div></div>
			<div style="position:fixed;inset:0;background:#0008"></div>`)
		s.Fails(wire.NotActionable, "click", args{"target": "button", "timeoutMs": 1000})
		s.evaluates("pane.scrollLeft", "0")
	},
	"cards of links are the main content, their patches have a colour, and a search gives one whole or marks the cut": func(s scene) {
		card := func(color, name string) string {
			return `<article><h2><span style="color:` + color + `">█ </span>` + name + `</h2><p>Dates and birthdays of everybody.</p>
				<p><a href=/1>http://calendars.test/kim/0123456789abcdef</a><p><a href=/2>Edit</a><p><a href=/3>Delete</a></article>`
		}
		s.Open(`<div>`+card("blue", "Work")+card("red", "Home")+card("green", "Club")+`</div>`, `[blue "█"]`, `[red "█"]`)
		s.Do("extract", args{"main": true}, "<font blue>█</font> Work", "Home", "Club")
		s.Do("snapshot", args{"find": "Club"}, `link "Delete"`)
		s.Open(`<article><h2>Club</h2>` + strings.Repeat("<p>A rule", 12) + `</article>`)
		s.Do("snapshot", args{"find": "Club"}, "A rule\n[…]")
	},
	"the text above a nameless field is kept with it, and an extract has a field's hint": func(s scene) {
		s.Open(`<p>Welcome<p>Title<br><input><br>Notes<br><input><br><input placeholder=User>`)
		s.Do("snapshot", args{"interactive": true}, "> Title\ntextbox", "> Notes\ntextbox")
		s.Lacks("Welcome")
		s.Do("extract", nil, `[empty field "User"]`)
	},
	"a short badge is no avatar": func(s scene) {
		s.readsAs(`<style>span { display: inline-block; width: 36px; height: 28px; background: #d22 }</style><p><span>bug</span><p><span>KM</span>`,
			"<mark red>bug</mark>")
		s.Lacks(">KM")
	},
	"a block that follows each record belongs to it, unless the blocks are stripes": func(s scene) {
		change := func(page, message string) string {
			return `<div class=meta><p>` + page + `<p>by Kim</div><div class=log>` + message + `</div>`
		}
		s.Open(`<div>`+change("Saw", "typo")+change("Planer", "removed")+change("Door", "vote")+`</div>`, "> Planer\n  > by Kim\n  > removed\n> Door")
		s.Open(`<div>`+strings.Repeat(`<div class=odd><p>Saw<p>by Kim</div><div class=even><p>Door<p>by Ben</div>`, 3)+`</div>`, "\n> Door\n")
	},
	"a calendar has its shaded day and its long hover list, and its title and a gauge get no mark": func(s scene) {
		days := ""
		for day := 1; day <= 28; day++ {
			days += wording.When(day%7 == 1, "<tr>") + `<td` + wording.When(day == 9, ` style="background:#eee"`) + `>` + strconv.Itoa(day)
		}
		s.Open(`<style>.arrow a { color: black } .list { display: none } td:hover .list { display: block }</style>
			<table><tr><th class=arrow><a href=/1>‹</a><th colspan=5><a href=/2>May</a><th class=arrow><a href=/3>›</a>`+days+
			`<div class=list>`+strings.Repeat(`<a href=/4>Post</a>`, 12)+`</div></table>
			<div style="width:400px;background:#eee"><div style="width:72%;background:#fca">72%</div></div>`, "9 [highlighted]", "[12 more on hover]")
		s.times("[highlighted]", 1)
		s.Lacks("box]")
	},
	"a stale ref's hint is its own link on the new page, and never another record's": func(s scene) {
		list := func(note, second, uptime string) string {
			row := func(name string) string {
				return `<tr><td>up ` + uptime + name + `<td>` + name + `<td><a href="/stop/` + name + `">Stop</a>`
			}
			return `<table>` + note + row("api") + row(second) + `</table>`
		}
		const note = `<tr><td>Refreshed`
		s.Open(list("", "web", "1"), `"Stop" [e3]`)
		s.Do("navigate", args{"url": s.rig.Site.Page(list(note, "web", "2"))})
		s.Fails(wire.StaleRef, "click", args{"target": "e3"}, "There now", "web")
		s.Do("navigate", args{"url": s.rig.Site.Page(list(note, "mail", "3"))})
		s.Fails(wire.StaleRef, "click", args{"target": "e3"}, "Take a new browser_snapshot")
	},
	"a popup that has no document yet is not read as an empty page": func(s scene) {
		url, reached, release := s.heldRequest("/held-popup")
		defer release()
		s.Open(`<a target=_blank href="` + url + `">Log</a>`)
		popup := popupIn(s.T, s.Do("click", args{"target": "a"}))
		<-reached
		s.Fails(wire.Timeout, "snapshot", args{"tabId": popup}, "still loading "+url)
		s.Fails(wire.Timeout, "wait", args{"tabId": popup, "loadState": "load", "timeoutMs": 100}, url)
	},
	"a popup that is opened blank and then sent on is said to be loading": func(s scene) {
		url, reached, release := s.heldRequest("/held-report")
		defer release()
		s.Open(`<button onclick="popup = window.open('')">Report</button>`)
		popup := popupIn(s.T, s.Do("click", args{"target": "button"}))
		s.Do("evaluate", args{"expression": `void (popup.location = "` + url + `")`})
		<-reached
		s.Fails(wire.Timeout, "snapshot", args{"tabId": popup, "timeoutMs": 100}, "still loading "+url)
	},
	"a stale ref's hint is not another record's link to the same address": func(s scene) {
		row := func(name string) string { return `<tr><td>` + name + `<td><a href=/stop>Stop</a>` }
		s.Open(`<table>`+row("api")+row("web")+`</table>`, `"Stop" [e3]`)
		s.Do("navigate", args{"url": s.rig.Site.Page(`<table>` + row("api") + row("mail") + `</table>`)})
		s.Fails(wire.StaleRef, "click", args{"target": "e3"}, "Take a new browser_snapshot")
	},
	"a link to nowhere does not take the page's fragment": func(s scene) {
		s.Open(`<a href="#">Menu</a><script>location.hash = "model/sale"</script>`)
		s.Do("extract", nil, "[Menu](/page")
		s.Lacks("](#model")
	},
}
