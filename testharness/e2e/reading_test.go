package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestReading(t *testing.T) {
	t.Parallel()
	readingScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

var readingScenarios = scenarios{
	"counters and markers are text, and a hidden tooltip is not": func(s scene) {
		s.Open(`<style>body { counter-reset: part 2 } h2 { counter-increment: part; counter-reset: step } h2::before { content: "Part " counter(part, upper-roman) ": " }
			p::before { counter-increment: step; content: counter(part) "." counter(step) " " } b::after { content: "Tooltip"; opacity: 0 }</style>
			<h2>Valves</h2><p>Shut<p>Drain<h2>Pumps</h2><p><b>Prime</b><ol type=a start=2><li>Oil<li>Belt</ol><ol reversed><li>Two<li>One</ol>`,
			"Part III: Valves", "3.1 Shut", "3.2 Drain", "Part IV: Pumps", "4.1 Prime", "b. Oil", "c. Belt", "2. Two", "1. One")
		s.Lacks("Tooltip")
		s.Do("extract", nil, "Part III: Valves", "- c. Belt", "2. Two\n1. One")
	},
	"a row's actions that show on hover have refs, and menus are found": func(s scene) {
		s.Open(`<style>.actions, .menu { display: none } tr:hover .actions, nav:hover .menu { display: block }</style>
			<nav>Shop<div class=menu><a href=/tools>Tools</a></div></nav>
			<table><tr><td>Bolts<td>3<div class=actions><button>Trash</button></div><button hidden>Secret</button></table>`, `button "Trash" [e`, "[on hover]")
		s.Lacks("Tools", "Secret")
		s.Do("snapshot", args{"find": "Tools"}, `link "Tools" [e`)
	},
	"a control that stays hidden on hover is not listed": func(s scene) {
		s.Open(`<style>.add { opacity: 0 } tr:hover .add { opacity: 1 }</style><table>
			<tr><td>1<td><button class=add>Comment</button><button class=add style="visibility:hidden">Veiled</button><button class=add style="display:none">Gone</button>
			<tr><td>2<td><span class=add><button>Reply</button><button style="visibility:hidden">Inner</button></span></table>`, `"Comment" [e`, `"Reply" [e`)
		s.Lacks("Veiled", "Gone", "Inner")
	},
	"what takes a click within a heading has a ref": func(s scene) {
		s.Open(`<h4>5 labels <div role=menu tabindex=0 onclick="sorted = true">Sort</div></h4><h4>Notes <span onclick="">edit</span></h4>`, `clickable "edit" [e`)
		s.click(s.Ref("5 labels"))
		s.Sees("sorted", "true")
	},
	"the page behind a dialog without a role is left out, but not that behind a layer for notices": func(s scene) {
		const page = `<p>Ledger <button>Export</button></p><div style="position:fixed;inset:0;%s"><p style="margin:200px">Rename? <button>Save</button></div>`
		s.Open(fmt.Sprintf(page, "background:rgba(0,0,0,.5)"), "Rename?", "behind the dialog")
		s.Lacks("Export")
		s.Open(fmt.Sprintf(page, "background:rgba(0,0,0,.5);pointer-events:none"), "Rename?", "Export")
	},
	"a name is not doubled, unless the page shows it so": func(s scene) {
		s.Open(`<div role=tree><div role=treeitem><input type=checkbox aria-label="Far North"> <span>Far North</span></div>
			<div role=treeitem><span>Bora</span> <span>Bora</span></div></div>`, `treeitem "Far North" [e`, `treeitem "Bora Bora" [e`)
	},
	"an arrow within a link has a ref if it takes its own clicks": func(s scene) {
		const icon = `<span style="display:inline-block;width:16px;height:16px;background:gray" `
		s.Open(`<p><a href=#list>` + icon + `onclick="opened = true"></span>List</a><p><a href=#table>` + icon + `></span>Table</a>`)
		s.times("clickable", 1)
		s.click(s.Ref("clickable"))
		s.Sees("opened", "true")
	},
	"an editor's placeholder is not its value": func(s scene) {
		s.Open(`<style>span::after { content: "Heading" }</style><h2 contenteditable role=textbox aria-label=Block>&#xfeff;<span></span></h2>`, `[empty, showing "Heading"]`)
		s.Lacks(`: "Heading"`)
	},
	"a click on a mere wrapper goes to its control": func(s scene) {
		s.Open(`<ul><li style="padding:20px;width:100px"><button onclick="turned = true" style="margin-left:70px">2</button></ul>`)
		s.click("li")
		s.Sees("turned", "true")
	},
	"what is struck out, inserted or raised says so": func(s scene) {
		const sentence = "Toll ~~5 euros~~ 7 euros. It is <ins>not</ins> safe for 10^4 cars. ~~Buy ice~~ Done"
		s.Open(`<p>Toll <s>5 <span>euros </span></s>7 euros. It is <ins>not </ins>safe for 10<sup>4</sup> cars.
			<span style="text-decoration:line-through"><span>Buy ice</span></span> Done
			<p><a href=/cup>Cup <del>$9</del> $7</a><h2><s>Friday</s></h2><h2>3 m<sup>2</sup></h2>`,
			sentence, `] [struck out "$9"]`, `heading "Friday" [struck out]`, `heading "3 m^2"`)
		s.Do("extract", nil, sentence, "Cup ~~$9~~ $7")
		s.Do("extract", args{"format": "text"}, "Toll ~~5 euros~~ 7 euros")
	},
	"numbers that only padding parts stay apart": func(s scene) {
		s.Open(`<style>span, code { padding: 0 6px }</style><p><span>1</span><span>0</span><span>2</span><p>Room 1<span>3</span><p><b>1</b>2 <code>go</code>.
			<p style="cursor:pointer"><span>4</span><span>5</span>`, "1 0 2", "Room 1 3", "12 go.", `"4 5"`)
		s.Do("extract", nil, "1 0 2", "Room 1 3", "`go`.")
	},
	"a drawn checkbox has one ref, and its state in an extract": func(s scene) {
		const box = `<td><span style="position:relative"><input type=checkbox %s style="opacity:0;position:relative;z-index:1">
			<span style="position:absolute;left:0;width:18px;height:18px;border:1px solid;cursor:pointer"></span></span>`
		s.Open(`<table><tr><th>Event<th>Web<th>Email<tr><td>Mention` + fmt.Sprintf(box+box, "", "checked") + "</table>")
		s.Lacks("clickable")
		s.Do("extract", nil, "| Mention | [ ] | [x] |")
	},
	"a checkbox that is tucked under something is pressed by its label": func(s scene) {
		s.Open(`<input type=checkbox id=fold style="position:absolute;opacity:0;z-index:-1"><h2 style="margin:0">Contents</h2><label for=fold>hide</label>`)
		s.click("#fold")
		s.Sees("fold.checked", "true")
	},
	"a field that a script has checked and then excused is not called invalid": func(s scene) {
		s.Open(`<input id=other required><button onclick="other.checkValidity(); other.disabled = true">A week</button>`)
		s.click("button")
		s.Lacks("Invalid")
	},
	"a page that builds itself in idle time is read when it has": func(s scene) {
		s.Open(`<h1>Changes</h1><p id=out></p><script>const step = (n) => requestIdleCallback(() => { out.textContent = n ? "Part " + n : "Filters"; if (n) step(n - 1) });
			onload = () => step(20)</script>`, "Filters")
	},
	"the main content keeps a list that is named like navigation": func(s scene) {
		s.Open(`<main><h1>History</h1><p>` + strings.Repeat("Mark the revisions to compare. ", 6) + `<ul class=pager-body>` +
			rows(4, `<li><a href=/r#>Revision # of the page</a> by <a href=/ada>Ada</a>`) + `</ul><div class=pager><a href=/2>Older</a></div></main>`)
		s.Do("extract", args{"main": true}, "Revision 3")
		s.Lacks("Older")
	},
	"a table in an editor keeps its columns": func(s scene) {
		s.Open(`<div contenteditable><table><tr><th>Name<th>Cars<th>Note<tr><td><p>Brock<td><td>late</table></div>`, `Name | Cars | Note\nBrock |  | late`)
	},
	"a picture that links is told by where it leads": func(s scene) {
		s.Open(`<a href="/files/Bridge.pdf?key=1"><img alt="" width=60 height=60 src="data:,"></a>`, `[to "Bridge.pdf"]`)
	},
	"a list in an editor keeps its numbers": func(s scene) {
		s.Open(`<div contenteditable><ol start=3><li><p>Squeeze</p><ol type=a><li>Hard</ol><li><li>Stir</ol><p>Done</div>`,
			`"3. Squeeze\na. Hard\n4. \n5. Stir\nDone"`)
	},
	"each part of an empty date has a ref, however wide": func(s scene) {
		s.Open(`<div role=group aria-label=Due style="padding:10px"><div style="opacity:0">
			<span role=spinbutton aria-label=Day tabindex=0 contenteditable>DD</span>/<span role=spinbutton aria-label=Year tabindex=-1 contenteditable>YYYYYY</span>
			</div></div>`, `spinbutton "Day" [e`, `spinbutton "Year" [e`)
	},
	"an annotated screenshot labels nothing that is covered": func(s scene) {
		s.Open(`<body style="margin:0"><p><button>Buried</button><p><button style="width:600px">Half</button>
			<p><iframe height=60 width=150 srcdoc="<button>Framed</button>"></iframe><iframe height=60 style="margin-left:300px" srcdoc="<button>Free</button>"></iframe>
			<p style="position:relative;margin-top:200px"><input aria-label=Town><span style="position:absolute;left:0;top:0;width:190px;height:22px">Choose</span>
			<div style="position:fixed;left:0;top:0;width:400px;height:250px;background:white"><button>Front</button></div>`, "Buried", "Framed")
		s.Do("screenshot", args{"annotate": true}, "Half", "Free", "Town", "Front")
		s.Lacks("Buried", "Framed")
	},
	"navigation that is as on the last page is folded, and can be had": func(s scene) {
		nav := "<nav>" + strings.Repeat(`<a href=/a>One of the site's sections</a><br>`, 8) + "</nav>"
		s.Open(nav+"First", "sections")
		s.Do("navigate", args{"url": s.rig.Site.Page(nav + "Second")}, "as on the last page", "Second")
		s.Lacks("sections")
		s.Do("snapshot", args{"target": s.Ref("navigation")}, "sections")
	},
	"a virtual list says that it has more, and a plain one does not": func(s scene) {
		list := func(height string) string {
			return fmt.Sprintf(`<div style="height:200px;overflow:auto"><div style="height:%s">%s</div></div>`, height, strings.Repeat("<div>Row</div>", 15))
		}
		s.Open(list("9000px"), "rows are not drawn")
		s.Do("extract", nil, "rows are not drawn")
		s.Open(list("auto"))
		s.Lacks("not drawn")
	},
	"an editor that is scrolled to its end says that it has earlier rows, also when it is read alone": func(s scene) {
		rows := strings.Repeat("<div>Row</div>", 6)
		for _, content := range []string{
			`<div id=text contenteditable style="padding-bottom:180px"><div style="height:90px"></div>` + rows + `</div>`,
			`<div id=text style="padding:9000px 0 180px">` + rows + `</div>`,
		} {
			s.Open(`<div id=pane style="height:200px;overflow:auto">`+content+`</div><script>pane.scrollTop = 99999</script>`, "[Earlier rows are not drawn")
			for _, tool := range []string{"snapshot", "extract"} {
				s.Do(tool, args{"target": "#text"}, "[Earlier rows are not drawn")
			}
		}
	},
	"items that the arrow keys reach, grips and the crosses of tabs and chips have refs": func(s scene) {
		s.Open(`<ul><li><span tabindex=-1>notes.txt</span><li><span tabindex=0 role=button>plan.txt</span></ul>
			<p style="cursor:move">[1]:</p><div role=tab>Plan <span title="Close plan" style="display:inline-block;width:16px;height:16px"></span></div>
			<div role=combobox aria-label=Tags><ul><li><span style="cursor:pointer">×</span>urgent<li><input aria-label=Search></ul></div>`,
			`clickable "notes.txt" [e`, `draggable "[1]:" [e`, `clickable "Close plan" [e`, `clickable "×" [e`)
	},
	"a terminal on a canvas is not said to have lost the text, or not to have changed": func(s scene) {
		s.Open(`<div style="position:relative"><canvas width=300 height=100></canvas><textarea aria-label=Terminal aria-multiline=false
			style="position:absolute;left:0;top:0;width:1px;height:1px;opacity:0" onkeydown="typed += event.key; return false"></textarea></div><script>typed = ""</script>`)
		s.Do("type", args{"target": s.Ref("Terminal"), "text": "ls"}, "only a screenshot")
		s.Lacks("cut the text", "No change")
		s.Sees("typed", `"ls"`)
	},
	"only cells are parted by bars, so that a card stays in its column": func(s scene) {
		s.Open(`<table><tr><th>Open<th>Done<tr><td><div style="display:flex"><div>#7</div><div>Mend the till</div></div><td>Buy ice</table>`,
			"Open | Done", "#7 · Mend the till | Buy ice")
	},
	"a long value is whole, with its indentation": func(s scene) {
		s.Open(`<textarea aria-label=Code>`+strings.Repeat("if ready:\n    lock()\n", 40)+"\nthe end</textarea>", "> if ready:\n  >     lock()", ">\n  > the end")
	},
	"a row that moves is told with its new place": func(s scene) {
		s.Open(`<ul id=list><li>Ant<li>Bee<li>Cat<li>Dog</ul><button onclick="list.children[2].after(list.children[0])">Move</button>`)
		s.click("button", `[Moved to after "Cat":]`+"\n~ Ant")
	},
	"an error while loading is named, and one that the page keeps throwing is not laid on an action": func(s scene) {
		s.Open(`<button>Go</button><script>setInterval(() => { throw new RangeError("again") }, 5); missing()</script>`, "Page error:", "missing is not defined")
		s.Behind(`await new Promise((thrown) => addEventListener("error", thrown))`)
		s.click("button")
		s.Lacks("again")
	},
	"a change of look alone is not denied": func(s scene) {
		s.Open(`<style>.on { color: red }</style><button onclick="this.classList.toggle('on')">Star</button>`)
		s.click("button", "may differ")
	},
}
