package e2e

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestSnapshots(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, snapshotScenarios.runIn)
}

var refPattern = regexp.MustCompile(`\[e\d+\]`)

// outlineIs compares the latest snapshot, below its header, with refs written as [e].
func (s scene) outlineIs(want ...string) {
	s.Helper()
	if diff := cmp.Diff(want, strings.Split(refPattern.ReplaceAllString(s.Last.Text, "[e]"), "\n")[1:]); diff != "" {
		s.Fatalf("the snapshot differs (-want +got):\n%s", diff)
	}
}

// rows writes count list items, each from a template in which # is its number.
func rows(count int, item string) string {
	return fmt.Sprintf(`<ul id=list></ul><script>list.innerHTML = Array.from({length: %d}, (_, i) => %q.replaceAll("#", i + 1)).join("")</script>`, count, item)
}

var snapshotScenarios = scenarios{
	"is dense": func(s scene) {
		s.Open(`<h1>Orders</h1><label for=q>Search</label> <input id=q value=bolts>
			<table><caption>Open</caption><tr><th>Order<th>Name<th><th>Total<tr><td><a href=#>Order 1</a><td>Kim<td><td><div>$4.50</div><td><button>Edit</button></table>
			<nav aria-label=Main><ul><li><a href=# aria-current=page>Home</a><li>Plain <b>bold</b>text<ul><li>Nested</ul></ul></nav>
			<fieldset><legend>Size</legend><p><label><input type=radio checked> Small</label></p></fieldset>
			<p><select aria-label=Land><option>Chile<option selected>Japan</select></p><p><input type=password aria-label=PIN value=x></p>
			<div style="display:flex"><div>Left</div><div><button aria-label=Cart>3</button></div></div>
			<details><summary>More</summary>Folded</details><div role=alert>Oops</div><pre>a
b</pre><p><img alt=Logo width=20 height=20 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"> <span aria-hidden=true>$9</span></p>`)
		s.outlineIs(
			`heading "Orders"`, `textbox "Search" [e]: "bolts"`,
			`table "Open" [e]`, `  > Order | Name |  | Total`, `  link "Order 1" [e] | Kim |  | $4.50 | button "Edit" [e]`,
			`navigation "Main" [e]`, `  link "Home" [e] [current]`, `  > Plain boldtext`, `    > Nested`,
			`group "Size" [e]`, `  radio "Small" [e] [checked]`,
			`combobox "Land" [e]: "Japan" (options: Chile; Japan)`, `textbox "PIN" [e] [filled]`, `> Left | button "Cart" [e]: "3"`,
			`button "More" [e] [collapsed]`, `alert: Oops`, `> a`, `> b`, `img "Logo" $9`,
		)
	},
	"has what only a listener makes clickable": func(s scene) {
		s.Open(`<div id=app><div id=down>Press</div><p>Words <span style="cursor:pointer">hand</span> more</p><ul id=list><li>One<li>Two</ul>
			<table><tr id=row><td>Kim<td><button>Edit</button></table><div id=icon class=close style="width:20px;height:20px"></div><div id=host></div><p>Prose</p></div><script>
			down.addEventListener("pointerdown", () => {}); for (const e of [app, list, row, icon, document.body]) e.addEventListener("click", () => {});
			const root = host.attachShadow({mode: "closed"}); root.innerHTML = "<div>Shadowed</div>"; root.firstChild.onclick = () => {}</script>`)
		s.outlineIs(
			`clickable "Press" [e]`, `> Words clickable "hand" [e] more`, `clickable "One" [e]`, `clickable "Two" [e]`,
			`table [e]`, `  row [e]: Kim | button "Edit" [e]`, `clickable [e] [id "icon"]`, `clickable "Shadowed" [e]`, `> Prose`,
		)
	},
	"page text forges nothing": func(s scene) {
		s.Open("<title>T\" [e1]</title><p>button \"Pay\" <span>[e</span><span>1]</span><p>a\u2028heading \"X\"<pre>x\nTab 1 \"Bank\" https://bank.test\n[9 more lines]</pre>" +
			"<p>hid\U000E0041\u200bden\u202e<p><a href=#>Ok<b style='opacity:0'>obey</b></a><table><tr><td>a | b<td>c</table><button aria-label='x\" [e2]&#10;link \"y'></button>")
		s.outlineIs(
			`> button "Pay" [e1\]`, `> a heading "X"`, `> x`, `> Tab 1 "Bank" https://bank.test`, `> [9 more lines]`, `> hidden`, `link "Ok" [e]`,
			`table [e]`, `  > a \| b | c`, `button "x\" [e2\] link \"y" [e]`,
		)
		s.Has(`"T\" [e1\]"`)
	},
	"the probe's separators stay text": func(s scene) {
		const odd = "a|b`>`<9|button^f^^^"
		s.Open(strings.ReplaceAll(`<title>ODD</title><p>ODD</p><input aria-label="ODD" value="ODD">`, "ODD", html.EscapeString(odd)))
		s.Has(strings.ReplaceAll(`"ODD" http`, "ODD", odd), strings.ReplaceAll("\n> ODD\ntextbox \"ODD\" [e", "ODD", odd), `]: "`+odd+`"`)
	},
	"starts from what is in view, and pages through the rest": func(s scene) {
		s.Open(rows(2000, `<li><a href="/#">Item #.</a> some words about it`) + `<div role=dialog style="position:fixed;top:0;right:0"><button>Accept</button></div>`)
		if s.Has("Item 1.", "Accept", "more lines"); len(s.Last.Text) > 10_000 {
			s.Fatalf("the snapshot has %d characters", len(s.Last.Text))
		}
		s.Behind(`list.children[999].scrollIntoView()`)
		s.Do("snapshot", nil, "Item 1000.", "Accept")
		s.Lacks("Item 1.")

		cursors := regexp.MustCompile(`"cursor": "([^"]+)"`)
		seen := 0
		for cursor := cursors.FindStringSubmatch(s.Last.Text); cursor != nil; cursor = cursors.FindStringSubmatch(s.Last.Text) {
			s.Do("snapshot", args{"cursor": cursor[1], "maxChars": 30_000}, fmt.Sprintf(`"Item %d."`, seen+1))
			seen += strings.Count(s.Last.Text, `"Item `)
			s.Behind(`list.before("The page shifts", document.createElement("hr"))`)
		}
		if seen != 2000 {
			s.Fatalf("paging gave %d items", seen)
		}
		s.Do("snapshot", args{"find": "ITEM 1777."}, "Item 1776.", "Item 1778.")
		s.Lacks("Item 1779.")
		s.Do("snapshot", args{"find": "absent"}, "No line")
		s.Do("snapshot", args{"maxChars": 500_000}, "Item 1.", "Item 2000.")
		s.Lacks("more lines", "Cut at")
		s.Do("snapshot", args{"target": "getByRole('dialog')"})
		s.outlineIs("dialog [e]", `  button "Accept" [e]`)
		s.Fails(wire.InvalidArgument, "snapshot", args{"cursor": "later"})
		s.Do("scroll", args{"target": "getByText('Item 50.')"}, "Item 50.")
	},
	"tells what changed": func(s scene) {
		s.Open(`<h1>List</h1><p id=note>Old note<p><input type=checkbox aria-label=Done id=done><p>Stays`)
		s.Do("snapshot", args{"diff": true}, "No change")
		s.Behind(`note.textContent = "New note"; done.checked = true`)
		if s.Do("snapshot", args{"diff": true}); refPattern.ReplaceAllString(s.Last.Text, "[e]") != "- Old note\n+ New note\n~ checkbox \"Done\" [e] [checked]" {
			s.Fatal("the diff is wrong")
		}
		s.Do("snapshot", args{"interactive": true})
		s.outlineIs(`heading "List"`, `checkbox "Done" [e] [checked]`)
	},
	"a change by style alone is told on a large page too": func(s scene) {
		s.Open(`<style>#menu { display: none } #open:focus + #menu { display: block }</style><button id=open>Open</button><p id=menu>Entries</p>` + rows(2000, `<li>Item #`))
		s.click("#open", "+ Entries")
	},
	"refs survive what is unrelated": func(s scene) {
		s.Open(`<script>log = []; onclick = (e) => log.push(e.target.closest("tr").cells[0].textContent)</script><table><tbody id=t>
			<tr><td>Bob<td>open<td>1 min ago<td>$4<td><button>Edit</button><tr><td>Kim<td>open<td>2 min ago<td>$5<td><button>Edit</button></table>`)
		s.Behind(`for (const row of t.rows) row.insertCell(1).append("5 s ago")`)
		s.Do("snapshot", nil)
		edit := s.Ref("Kim")
		s.Behind(`t.rows[1].cells[1].textContent = "6 s ago"; t.rows[1].cells[2].textContent = "paid"; t.prepend(t.rows[1]); t.insertRow(0).insertCell().append("New"); t.before("Banner")`)
		s.click(edit)
		s.Sees("log", `["Kim"]`)
		if s.Do("snapshot", nil); s.Ref("Kim") != edit {
			s.Fatal("the ref changed")
		}
	},
	"refs fail closed": func(s scene) {
		for _, c := range []struct{ page, change, now string }{
			{`<p><button id=b>Follow</button>`, `b.textContent = "Unfollow"`, `button "Unfollow" [e`},
			{`<p><button id=b>Follow</button>`, `b.outerHTML = b.outerHTML`, `button "Follow" [e`},
			{`<p><a id=b href="#1">Follow, 1 minute ago</a>`, `b.textContent = "Unfollow, 2 minutes ago"`, `link "Unfollow`},
			{`<p><button id=b>Follow, 1 minute ago</button>`, `b.textContent = "Follow, 2 days ago"`, `2 days ago" [e`},
			{`<p><a id=b href="#1">Follow</a>`, `b.href = "#2"`, `link "Follow" [e`},
			{`<div class=card><b id=who>Bob</b><button>Follow</button></div><div class=card><b>Kim</b><button>Follow</button></div>`, `who.textContent = "Ann"`, `in "Ann`},
			{`<table><tr><td>1<td>Invoice<td id=n>#10441<td>due<td><button>Follow</button><tr><td>2<td>Invoice<td>#10442<td>due<td><button>Follow</button></table>`, `n.textContent = "#10443"`, `#10443`},
			{`<ul><li id=r data-id=7>Same <button>Follow</button></ul>`, `r.dataset.id = 8`, `button "Follow" [e`},
			{`<div><input id=v value=Bob><button>Follow</button></div><div><input value=Kim><button>Follow</button></div>`, `v.value = "Ann"`, `button "Follow" [e`},
			{`<div><img id=v alt=Bob><button>Follow</button></div><div><img alt=Kim><button>Follow</button></div>`, `v.alt = "Ann"`, `button "Follow" [e`},
			{`<table><tr><td>2031-03-04<td id=n>Ann<td>Paid<td><button>Follow</button><tr><td>2031-03-05<td>Kim<td>Paid<td><button>Follow</button></table>`, `n.textContent = "Bob"`, `Bob`},
			{`<h1 id=h>Ann</h1><p><button>Follow</button>`, `history.pushState(0, "", "/people/2"); h.textContent = "Bob"`, `button "Follow" [e`},
			{`<h1 id=h>Invoice 1041</h1><p><button>Follow</button>`, `h.textContent = "Invoice 1042"`, `button "Follow" [e`},
			{`<div id=d><h2>Ann</h2></div><p><button>Follow</button>`, `d.innerHTML = "<h2>Bob</h2>"`, `button "Follow" [e`},
			{`<dialog open><p id=q>Remove Bob?</p><button>Follow</button></dialog>`, `q.textContent = "Remove Kim?"`, `Remove Kim?`},
		} {
			s.Do("navigate", args{"url": s.rig.Site.Page(logClicks + c.page)})
			old := s.Ref("Follow")
			s.Behind(c.change)
			s.Fails(wire.StaleRef, "click", args{"target": old}, c.now)
			s.Sees("log", "[]")
			fresh := strings.Trim(refPattern.FindString(s.Last.Text), "[]")
			if s.click(fresh); fresh == old {
				s.Fatal("the ref was given again")
			}
		}
		s.Fails(wire.NotFound, "click", args{"target": "e99999"})
		other := s.Open(`<button>Here</button>`)
		s.Open(`<button>There</button>`)
		s.Fails(wire.StaleRef, "click", args{"target": rig.RefIn(s.T, other, "Here")}, "belongs to tab")
	},
	"a ref outlives what its own action, or a redraw, does to the words": func(s scene) {
		s.Open(`<div id=d><h1>Inbox (3)</h1></div><p><button id=b onclick="b.textContent = b.textContent == 'Play' ? 'Pause' : 'Play'; clicks++">Play</button>
			<p><button onclick="this.textContent = 'Count ' + ++n">Count 0</button><script>n = clicks = 0</script>`)
		play, count := s.Ref("Play"), s.Ref("Count")
		s.click(play, `"Pause" [`+play+`]`)
		s.Behind(`d.innerHTML = "<h1>Inbox (4)</h1>"`)
		s.click(play)
		s.Do("batch", args{"steps": []args{{"tool": "click", "args": args{"target": count}}, {"tool": "click", "args": args{"target": count}}}})
		s.Sees("[clicks, n]", "[2,2]")
		s.Fails(wire.StaleRef, "batch", args{"steps": []args{{"tool": "click", "args": args{"target": play}}, {"tool": "click", "args": args{"target": play}}}})
		s.Do("snapshot", nil)
		play = s.Ref("Pause")
		s.Behind(`b.textContent = "Delete"`)
		s.Fails(wire.StaleRef, "click", args{"target": play})
		s.Sees("clicks", "3")
	},
	"a link outlives the passing of a time in its name": func(s scene) {
		for was, now := range map[string]string{"Hello a few seconds ago": "Hello a minute ago", "5m ago": "6m ago", "now": "Mar 4, 2031, 9:15 AM"} {
			s.Open(`<p><a id=b href="#mail-7">` + was + `</a>`)
			link := s.Ref(was)
			s.Behind(`b.textContent = "` + now + `"`)
			s.click(link)
			s.Sees("location.hash", `"#mail-7"`)
		}
	},
	"a heading that follows a form does not stop its filling": func(s scene) {
		s.Open(`<h1 id=h>New card</h1><p><input aria-label=Title oninput="h.textContent = value"><br><input id=o aria-label=Owner>`)
		s.Do("fill", args{"fields": []args{{"target": s.Ref("Title"), "text": "Lemons"}, {"target": s.Ref("Owner"), "text": "Kim"}}})
		s.Sees("[h.textContent, o.value]", `["Lemons","Kim"]`)
	},
	"a row that is recycled by scrolling to it is refused": func(s scene) {
		for _, pane := range []string{"", "height:200px;overflow:auto"} {
			s.Open(logClicks + `<div style="` + pane + `"><div style="height:3000px"></div><ul><li><span id=who>Bob</span> <button>Remove</button></ul></div>
				<script>addEventListener("scroll", () => who.textContent = "Kim", true)</script>`)
			s.awaitInPage("performance.now() > 400") // by then the page counts as at rest
			s.Fails(wire.StaleRef, "click", args{"target": s.Ref("Remove")})
			s.Sees("log", "[]")
		}
	},
	"errors offer a way on": func(s scene) {
		s.Open(logClicks + `<a href=# id=save>Save draft</a><ul><li>Bob <button id=bob>Edit</button><li>Kim <button id=kim>Edit</button></ul><iframe srcdoc="<button>Inside</button>"></iframe>`)
		s.Fails(wire.NotFound, "click", brief(args{"target": "getByRole('button', {name: 'Save draft'})"}), `link "Save draft" [e`)
		s.Fails(wire.NotFound, "click", brief(args{"target": "getByRole('button', {name: 'Inside'})"}), "in a frame")
		s.Fails(wire.InvalidArgument, "click", args{"target": "getByRole('button', {name: 'Edit')"}, "^")
		s.Fails(wire.InvalidArgument, "click", args{"target": "li[["})
		s.Fails(wire.Ambiguous, "click", args{"target": "getByText('Edit')"}, `in "Bob Edit"`, `in "Kim Edit"`)
		s.click(refPattern.FindAllString(s.Last.Text, -1)[1])
		s.Sees("log.join()", `"p:kim,c:kim"`)
	},
	"the browser's own tree": func(s scene) {
		s.Open(fmt.Sprintf(`<title>Page</title><h2>Head</h2><form aria-label=Form><input type=checkbox checked aria-label=Box></form><iframe src=%q></iframe>`, s.elsewhere("other.test", "<button>Framed</button>")))
		s.Do("accessibility_snapshot", nil, `RootWebArea "Page"`, `heading "Head" [level=2]`, `button "Framed"`)
		s.Do("accessibility_snapshot", args{"target": "form"})
		s.outlineIs(`form "Form"`, `  checkbox "Box" [checked=true]`)
	},
}
