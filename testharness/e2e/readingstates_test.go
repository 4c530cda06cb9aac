package e2e

import (
	"fmt"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestReadingStates(t *testing.T) {
	t.Parallel()
	stateScenarios.runIn(t, rig.WithExtension(t, chromium.Options{}))
}

const (
	dimmed    = `<div style="position:fixed;inset:0;background:#000;opacity:.5"></div>`
	question  = `<h4>Remove it?</h4><button>Yes</button>`
	longProse = `<div><p>Documents is up to date, and is shared with the laptop. It was last scanned a minute ago, with no errors.</p><button>Pause</button></div>`
)

var stateScenarios = scenarios{
	"a switch whose input is not displayed has its state in an extract": func(s scene) {
		s.Open(`<style>.switch { position: relative; display: inline-block; width: 44px; height: 22px } input { display: none } span { position: absolute; inset: 0; background: #ccc }</style>
			<div><label class=switch><input type=checkbox id=a checked><span></span></label> <label for=a>Console</label></div>
			<div><label class=switch><input type=checkbox id=b><span></span></label> <label for=b>Users</label></div>
			<div hidden><label><input type=checkbox checked>Plugins</label></div>`)
		s.Do("extract", nil, "[x] Console\n[ ] Users")
		s.times("[x]", 1)
	},
	"notices, errors and the fields that they are about have their colours": func(s scene) {
		s.readsAs(`<div style="background:#fdd">Backup of db1</div><div style="background:#dfd">Backup of db2</div><div style="background:#eee">Backup of db3</div>
			<p><input value=docs style="border:2px solid red"><p style="color:#a94442">Must be unique<p><input value=ok><p style="color:#777">Optional`,
			"db1 [red box]", "db2 [green box]", "[red border]", "<font red>Must be unique</font>")
		s.times(" box]", 2)
		s.times("border]", 1)
		s.times("<font", 1)
	},
	"plain items that are drawn unlike their peers are marked": func(s scene) {
		s.readsAs(`<style>.done { color: #2a2 } .current { background: #17d } .bar span { padding: 0 9px } .active, .new { font-weight: bold }
			.host { border-left: 4px solid green } .down { border-color: red } .plan { border: 1px solid #ccc } .mine { border-color: #17d }</style>
			<ol><li class=done>Cart<li class=current>Address<li>Pay</ol><div class=bar><span>Day</span><span class=active>Week</span></div>
			<div><div class=host>web</div><div class="host down">db</div></div><div><div class=plan>Basic</div><div class="plan mine">Pro</div></div>
			<div><div class="mail new">From Ann</div><div class=mail>From Bob</div></div>`,
			"<font green>Cart</font>", "Address [highlighted]", "Day Week [highlighted]", "web [green border]", "db [red border]", "Pro [blue border]", "From Ann [bold]")
		s.times("[highlighted]", 2)
		s.times("[bold]", 1)
	},
	"a rating is counted, and a bare number has its icon": func(s scene) {
		s.readsAs(`<style>i { display: inline-block; width: 14px } i::before { content: "\f005" } .lit { color: #fa0 }</style>
			<p>Food <span><span class=lit>★</span><span class=lit>★</span><span class=dim>★</span></span>
			<p>Room <i class="star lit"></i><i class="star lit"></i><i class=star></i><p><i class=file></i> 15 <i class=folder></i> 1<p><i class=clock></i> 15 minutes`,
			"<font orange>★★</font>★", `[icon "star lit" orange ×2, icon "star" ×1]`, `[icon "file"] 15 [icon "folder"] 1`)
		s.times("clock", 0)
	},
	"a spinner, a dead link and a drawn sort arrow are marked": func(s scene) {
		s.readsAs(`<style>@keyframes turn { to { transform: rotate(1turn) } } b { display: inline-block; width: 20px; height: 20px; border-top: 3px solid; animation: turn 1s infinite }
			.by::after { content: ""; display: inline-block; border: 5px solid transparent; border-top-color: black }</style>
			<p>Results <b></b><p><a href=/next style="opacity:.4;pointer-events:none">Next</a><table><tr><th>Name<th class=by>Size<tr><td>a<td>1</table>`,
			"Results [spinning]", "[greyed out]", `Size [icon "triangle-down"]`)
	},
	"a swatch is named by its shade": func(s scene) {
		s.readsAs(`<table><tr><th>Name<th>Colour<tr><td>Army<td style="background:#827b60"><tr><td>Cream<td style="background:#faebd7"><tr><td>Ink<td style="background:#000"></table>`,
			"[greyish brown cell]", "[pale orange cell]", "[black cell]")
	},
	"a tree is read as it is drawn": func(s scene) {
		s.Open(`<ul role=tree><li role=none><a href=# role=treeitem aria-expanded=false>Europe</a><ul role=group><li role=treeitem>web</ul>
			<li role=none><a href=# role=treeitem aria-expanded=false>Asia</a></ul>
			<table><tr><td><div style="padding-left:0;padding-right:40px">sub</div><tr><td><div style="padding-left:24px;padding-right:40px">plan.txt</div></table>`,
			"[expanded]", "plan.txt [indented 1]")
		s.times("[collapsed]", 1)
		s.Do("extract", nil, ") [collapsed]")
		s.times("[collapsed]", 1)
	},
	"inline boxes stay apart, but not the letters of a word": func(s scene) {
		s.readsAs(`<style>span { display: inline-block }</style><p><span><b>3</b></span><span>2024</span><p><span>H</span><span>e</span><span>y</span>`, "2024", "Hey")
		s.Do("extract", nil, "**3** 2024")
		s.readsAs(`<style>span { display: inline-block; padding: 0 6px }</style><p>Room 12<span>3</span><p>Grade<span>A</span><p><span>1</span><span>2</span>
			<p><span>14</span>5 left<p><span style="padding:0">T</span>he end`, "Room 12 3", "Grade A", "1 2", "14 5 left", "The end")
	},
	"an extract says which tab is open, and what is pressed or disabled": func(s scene) {
		s.Open(`<div role=tablist><button role=tab aria-selected=false>Paid</button><button role=tab aria-selected=true>Due</button></div>
			<p><button aria-pressed=true>Mine</button><button aria-pressed=false>All</button><fieldset disabled><input value=Kim><input><button>Save</button></fieldset>`)
		s.Do("extract", nil, "Paid · Due [selected]", "Mine [pressed] · All", "Kim [disabled] [empty field] [disabled] Save [disabled]")
	},
	"a label with the wrong for stays with the field beside it": func(s scene) {
		s.Open(`<div><label for=a>Name</label><input id=a></div><div><label for=a>Zip</label><input id=b></div>`, `textbox "Name" [`, "Zip textbox")
	},
	"a dialog without a role is known by the backdrop beside it": func(s scene) {
		for _, dialog := range []string{
			`<div style="position:fixed;inset:0;z-index:2"><div style="margin:30px auto;width:400px;background:white">` + question + `</div></div>`,
			`<div style="position:fixed;inset:15% 30%;z-index:2;background:white">` + question + `</div>`,
		} {
			s.Open(longProse+dialog+dimmed, "Remove it?", "behind the dialog")
			s.times("Pause", 0)
			s.Do("extract", args{"main": true}, "Documents", "Remove it?")
			s.times("Remove it?", 1)
		}
		s.Open(longProse+`<div style="position:fixed;inset:0;pointer-events:none">`+question+`</div><div style="position:fixed;inset:0;z-index:-1;background:#0001"></div>`, "Pause")
	},
	"a reply waits for a timer when nothing that shows has changed": func(s scene) {
		s.Open(`<button onclick="this.dataset.open = 1; setTimeout(() => menu.hidden = false, 500)">User</button><p id=menu hidden>Log out`)
		s.Do("click", args{"target": "button"}, "Log out")
	},
	"a reply waits for the short timers of a new page": func(s scene) {
		const draw = `setTimeout(() => count.textContent = "2 transfers", 200)`
		for _, script := range []string{draw, `fetch("/api?delay=50ms").then(() => ` + draw + `)`, `setTimeout(() => fetch("/api").then(() => ` + draw + `), 200)`} {
			address := s.rig.Site.Page(`<p id=count>0 transfers<script>` + script + `</script>`)
			s.Open(`<a href="` + address + `">Transfers</a>`)
			s.Do("click", args{"target": "a"}, "2 transfers")
			s.Do("reload", nil, "2 transfers")
			s.Do("new_tab", args{"url": address}, "2 transfers")
		}
		s.awaitInPage(timeoutIsBrowsers)
	},
	"a page that goes on to another while it is read does not read as blank": func(s scene) {
		done := s.rig.Site.Page(`<script src="/api?delay=300ms"></script><p>Upload has finished`)
		for polls := 3; polls < 12; polls++ {
			uploading := s.rig.Site.Page(fmt.Sprintf(`<p>Uploading<script>(async () => { for (let i = 0; i < %d; i++) await fetch("/api"); location = %q })()</script>`, polls, done))
			s.Open(`<a href="` + uploading + `">Upload</a>`)
			s.Do("click", args{"target": "a"})
			s.Lacks("Nothing to see")
		}
	},
	"columns follow their titles, unless they are a table's": func(s scene) {
		const titles, lists = `<div class=c>Chosen</div><div class=c>Others</div>`, `<div class=c><p>Unix<p>Shadow</div><div class=c><p>Kolab<p>Courier</div>`
		row := func(boxes string) string { return `<div style="display:flow-root">` + boxes + `</div>` }
		for markup, order := range map[string]string{
			titles + `<div style="clear:both"></div>` + lists: "Chosen Unix Shadow Others Kolab Courier",
			row(titles) + row(lists):                          "Chosen Unix Shadow Others Kolab Courier",
			row(titles) + row(lists) + row(lists):             "Chosen Others Unix Shadow Kolab Courier Unix",
		} {
			s.Open(`<style>.c { float: left; width: 50% }</style>` + row(markup))
			for _, tool := range []string{"snapshot", "extract"} {
				s.Do(tool, nil)
				if words := strings.Fields(strings.NewReplacer(">", "", "|", "").Replace(s.Last.Text)); !strings.Contains(strings.Join(words, " "), order) {
					s.Errorf("want %s:\n%s", order, s.Last.Text)
				}
			}
		}
	},
	"an image with a blank description is named by its file": func(s scene) {
		s.readsAs(`<style>img { width: 16px; height: 16px }</style><table><tr><th>User<th>Status<tr><td>Bob<td><img src="/locked.svg" alt=" "></table>
			<a href=# class=wide><img src="/add.svg" alt=""></a>`, `[icon "locked"]`)
		s.Do("snapshot", nil, `[icon "add"]`)
	},
	"a tab that a filter sets off, a tick in a menu and a faded tool are marked": func(s scene) {
		s.Open(`<style>li { cursor: pointer } .tab { filter: brightness(.9); background: white } .tab-active { filter: none } .disabled { opacity: .25 }
			i, .tool { display: inline-block; width: 16px; height: 16px; cursor: pointer; background: url(/sprites.png) }</style>
			<ul><li class=tab><a href=#>General</a><li class="tab tab-active"><a href=#>Modules</a></ul>
			<ul role=menu><li role=menuitem>Age<li role=menuitem><i class=bullet></i>Name<li role=menuitem>Size<li role=menuitem>State</ul>
			<div><div class=tool title=Open></div><div class="tool disabled" title=Remove></div></div>`, "[highlighted]", `[icon "bullet"]`, "[greyed out]")
	},
	"a reply waits for new text that a script holds shut": func(s scene) {
		s.Open(`<button>Get</button><div id=box></div><script>document.querySelector("button").onclick = () => {
			box.style.cssText = "overflow:hidden;height:0"; box.innerHTML = "<p>Message 1";
			const end = performance.now() + 200, step = () => performance.now() < end ? requestAnimationFrame(step) : box.style.cssText = ""; step() }</script>`)
		s.Do("click", args{"target": "button"}, "Message 1")
	},
	"a reply waits for its request to an address that the page also polls": func(s scene) {
		s.Open(`<button onclick="this.id = 'on'; fetch('/api?delay=200ms').then(() => out.textContent = 'Queues')">Go</button><p id=out>Overview`)
		s.Behind(`for (let i = 0; i < 3; i++) await (await fetch("/api")).text()`)
		s.Do("click", args{"target": "button"}, "+ Queues")
	},
	"an icon whose tooltip does not tell its state has its look": func(s scene) {
		s.readsAs(`<style>i { display: inline-block; width: 14px } i::before { content: "\f005" } .set::before { color: gold }</style>
			<p><a href=/1><i class=set title=Favourite></i> Release</a><p><a href=/2><i class=unset title=Favourite></i> Parser</a>
			<p><button title=Watch><i class=eye></i></button><p><button title=Watch><i class=eye-off></i></button><p><a href=/like><i class=thumb></i> 2</a>`,
			`[icon "set" yellow]`, `[icon "unset"]`, `[icon "eye"]`, `[icon "eye-off"]`, `[icon "thumb"]`)
	},
	"the replies of a thread have their depth": func(s scene) {
		post := func(indent, name string) string {
			return `<div style="margin-left:` + indent + `"><div class=post><div class=author>` + name + `</div><p>I agree.</p></div></div>`
		}
		s.readsAs(post("0", "Ann")+post("28px", "Bo")+post("56px", "Cy")+post("0", "Di"), "Bo [indented 1]", "Cy [indented 2]")
		s.times("[indented", 2)
	},
	"gauges have their colours, and a heading says that its section is closed": func(s scene) {
		s.readsAs(`<style>.gauge { width: 110px; background: #98f898 } .alarm { background: #e24545 } h2 { cursor: pointer }</style>
			<table><tr><td><div class=gauge>47</div><td><div class="gauge alarm">139 MiB</div></table>
			<div><h2>Limits</h2><div></div></div><div><h2>Bindings</h2><div hidden>orders</div></div><div><h3><a>2027</a></h3><div hidden>January</div></div>
			<div><h3>Errors</h3><div hidden>None</div></div>`, "<mark green>47</mark>", "<mark red>139 MiB</mark>")
		s.times("[collapsed]", 2)
	},
	"a colour is read as it will be when its transition ends": func(s scene) {
		s.Open(`<style>input { border: 1px solid #ccc; transition: border-color 1h } .bad { border-color: red }</style><input oninput="className = value == '!' ? 'bad' : ''">`)
		s.Do("fill", args{"target": "input", "text": "!"}, "[red border]")
		s.Do("fill", args{"target": "input", "text": "a"}, `"a"`)
		s.times("[red border]", 0)
	},
	"the items of a list tell which are faded, and which have an icon": func(s scene) {
		s.readsAs(`<style>a { display: block } .read > div { opacity: .5 } i { display: inline-block; width: 14px } i::before { content: "\f005" }</style>
			<a href=/1 class="mail read"><div>Ann</div><div>Receipt</div></a><a href=/2 class=mail><div>Bo</div><div><i class=paperclip></i> Plan</div></a>
			<a href=/3 class=mail><div>Cy</div><div>Hello</div></a><table><tr><td>web<tr style="opacity:.5"><td>db</table>
			<div><div class=part>To: Ann</div><div class="part last"><b>Receipt</b></div></div>`, `[icon "paperclip"]`, "db [faded row]")
		s.times("[faded]", 1)
		s.times("[bold]", 0)
	},
	"rows are marked as selected even if all are": func(s scene) {
		s.readsAs(`<style>.selected { background: navy; color: white }</style><table><tr class=selected><td>a.tar<tr class=selected><td>b.tar</table>`,
			"a.tar [highlighted row]", "b.tar [highlighted row]")
	},
	"a leaf has the depth of the folders beside it": func(s scene) {
		s.readsAs(`<style>i { display: inline-block; width: 20px; height: 14px; background: url(/arrow.png) }</style>
			<table><tr><td><i></i><span>Photos</span><tr><td><i style="margin-left:20px"></i><span>day1</span><tr><td><span style="margin-left:40px">notes.txt</span></table>`,
			"day1 [indented 1]", "notes.txt [indented 1]")
	},
	"what no scrolling reaches is left out, and the head of a column that scrolling reaches is not": func(s scene) {
		s.readsAs(`<div style="position:relative;overflow:auto;height:100px"><p style="height:200px">Unread<p>Older<p style="position:absolute;top:-900000px">Delete</div>
			<div style="width:380px;overflow:hidden"><table width=600><tr><th width=400>Name<th>Added</table></div>`, "Older", "Added")
		s.times("Delete", 0)
	},
	"a mark in an extract names the icon that it is about": func(s scene) {
		s.Open(`<button>Download</button> <a href=/p class=disabled style="opacity:.5" title=Previous><svg width=16 height=16><circle r=9 /></svg></a>`)
		s.Do("extract", nil, `Download [icon "Previous"] [greyed out]`)
	},
	"a link with another query is not current, and a field keeps its unit": func(s scene) {
		s.Open(`<a aria-current=page>ops</a> <a aria-current=page>tax</a><p><label>Limit <input placeholder=KiB/s></label>
			<script>history.replaceState(0, "", "?q=ops"); for (const a of document.querySelectorAll("a")) a.href = location.pathname + "?q=" + a.text</script>`,
			`[current] link "tax"`, `[empty, showing "KiB/s"]`)
		s.times("[current]", 1)
	},
	"a write that changes nothing on the page is named": func(s scene) {
		s.Open(`<button onclick="fetch('/api', {method: 'POST'})">Pause</button>`)
		s.Do("click", args{"target": "button"}, "No change", "It sent POST", "HTTP 200")
	},
	"patches of coloured spaces, and gauges of any width, have their colours": func(s scene) {
		s.readsAs(`<table><tr><td><span style="background:tomato">&nbsp;&nbsp;</span><td>lost<td><div style="width:114px;height:14px;background:red"></div>95
			<tr><td><span style="background:darkgrey">&nbsp;&nbsp;</span><td>pop<td><div style="width:6px;height:14px;background:lime"></div>5</table>`,
			"[icon red] | lost", "[icon grey] | pop", "[icon green]")
		s.times("[icon red]", 2)
	},
	"a hint between a label and its control stays under that label": func(s scene) {
		s.Open(`<p><label for=a>Keep</label><p>Keeps all messages.<p><input type=checkbox id=a><p><label for=b>Name</label> <input id=b>`,
			"> Keep\n> Keeps all messages.\ncheckbox \"Keep\"")
		s.times("Name", 1)
	},
	"each number of a listing stands beside its line": func(s scene) {
		s.Open("<table><tr><td><pre>1\n2\n3\n4\n5</pre><td><pre> \n \n-\n \n+</pre><td><pre>a = 1\n\n  b = 2\n\nc = 3</pre></table>", "3 | - |   b = 2", "5 | + | c = 3")
	},
	"a reply waits for a short timer that follows another": func(s scene) {
		s.Open(`<button onclick="tip.remove(); setTimeout(() => { menu.title = 'Ready'; setTimeout(() => menu.hidden = false, 80) }, 100)">Menu</button>
			<p id=tip>Tip<p id=menu hidden>Home`)
		s.Do("click", args{"target": "button"}, "+ Home")
	},
	"the rows of one column stay apart, and blank ones are kept": func(s scene) {
		s.Open(`<style>td { white-space: pre-wrap }</style><table><tr><th>status<tr><td>2<tr><td>late<tr><td>&nbsp;<tr><td>open</table>`, "> 2\n  > late\n  [empty row]\n  > open")
		s.Do("extract", nil, "| late |\n| |\n| open |")
	},
	"the main text keeps a notice above it and a small table of results": func(s scene) {
		s.Open(`<nav><a href=/>home</a></nav><p style="background:rgba(208,2,27,.3)">Constraint failed</p><section><h1>shop</h1>
			<form><pre>` + strings.Repeat("select total from orders union all ", 5) + `</pre></form>
			<div><table><tr><th><a href=?a>id</a><th><a href=?b>customer</a><th><a href=?c>total</a><tr><td>7<td>Di<td>57</table></div></section>`)
		s.Do("extract", args{"main": true}, "Constraint failed [red box]", "| 7 | Di | 57 |")
	},
	"a helper that is parked above a list is no sign of more rows": func(s scene) {
		s.Open(`<div style="height:400px;overflow:auto"><div style="position:absolute;top:-9999px"></div><p>Cooking<p>Tech<p>News</div>`, "News")
		s.times("not drawn", 0)
	},
	"a word that a font draws as an icon has its colour and its tooltip": func(s scene) {
		s.readsAs(`<style>i { font: 16px "Some Icons"; display: inline-block; width: 30px; color: #ccc; cursor: pointer } .on i { color: orange }</style>
			<p><i class=icon>star</i> One<p class=on><i class=icon>star</i> Two<p><i class=icon title="Score 1000">up</i> Three`, `[icon "star" orange]`, `[icon "Score 1000"]`)
		s.times("[icon", 2)
	},
	"a row in grey, a banner in full red, and a switch between two words are read as they are drawn": func(s scene) {
		s.readsAs(`<div style="background:#c51b3f;color:white">Uploaded 1/2</div><table><tr><td>a.txt<td>1 B<tr style="color:rgba(0,0,0,.5)"><td>gone.log<td>-</table>
			<label for=all>Versions</label> No <label><input id=all type=checkbox checked hidden><span style="display:inline-block;width:54px;height:24px"></span></label> Yes`,
			"1/2 [red box]", "gone.log [faded row]")
		s.Has("Versions No [x] Yes")
	},
	"a reply waits for a timer that slides open what the action has moved before": func(s scene) {
		s.Open(`<button onclick="this.id = 'on'; slide(40, 0); setTimeout(() => slide(0, 40), 500)">User</button><div id=menu style="overflow:hidden;height:0"><p style="margin:20px 0 0">Log out</div>
			<script>function slide(from, to) { let step = 0; const move = () => { menu.style.height = from + (to - from) * ++step / 10 + "px"; if (step < 10) requestAnimationFrame(move) }; move() }</script>`)
		s.Do("click", args{"target": "button"}, "Log out")
	},
	"a reply has what a timer does after a quick answer, whenever that comes": func(s scene) {
		s.Open(`<button onclick="fetch('/api?delay=' + 6 * ++n + 'ms').then(() => setTimeout(() => out.textContent = 'Round ' + n, 60))">Go</button><p id=out></p><script>n = 0</script>`)
		for round := range 10 {
			s.Do("click", args{"target": "button"}, fmt.Sprint("+ Round ", round+1))
		}
	},
	"an editor's syntax gets no colours": func(s scene) {
		s.readsAs(`<div style="position:relative;height:60px"><div style="position:absolute"><span>a&nbsp;=&nbsp;</span><span style="color:#a31515">"cents"</span></div><div style="position:absolute;top:20px"><span>b</span></div></div>`, `"cents"`)
		s.times("<font", 0)
	},
	"what a search did not show is still news for a diff": func(s scene) {
		s.Open(`<p>Sites<div id=menu hidden><p>Profile<p>Log out</div>`)
		s.Sees("menu.hidden = false", "false")
		s.Do("snapshot", args{"find": "Log out"}, "Log out")
		s.Do("snapshot", args{"diff": true}, "+ Profile")
	},
}
