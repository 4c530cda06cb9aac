package e2e

import (
	"fmt"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestGestures(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, gestureScenarios.runIn)
}

// virtualList draws only the rows in view, of 300.
const virtualList = `<p>Row 250 is wanted</p><div id=pane style="height:300px;overflow:auto"><div id=rows style="height:9000px;position:relative"></div></div><script>
	(pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 30)
		rows.innerHTML = Array.from({length: Math.min(11, 300 - first)}, (_, i) => '<div style="position:absolute;top:' + (first + i) * 30 + 'px">Row ' + (first + i) + '.</div>').join("") })()</script>`

var gestureScenarios = scenarios{
	"a row's action is hovered into view, however it is hidden": func(s scene) {
		const rows = logClicks + `<table><tr><td>Bob<td><span class=a><button id=bob>Rename</button></span><tr><td>Kim<td><span class=a><button id=kim>Rename</button></span></table>`
		for _, hiding := range []string{
			`<style>.a { display: none } tr:hover .a { display: inline }</style>`,
			`<style>.a { visibility: hidden } tr:hover .a { visibility: visible }</style>`,
			`<style>.a { position: relative; left: -9999em } tr:hover .a { position: static }</style>`,
			`<script>for (const a of document.querySelectorAll(".a")) { const row = a.closest("tr"); a.hidden = true
				row.onmouseenter = row.onmouseleave = (e) => a.hidden = e.type == "mouseleave" }</script>`,
			`<script>for (const a of document.querySelectorAll(".a")) { const cell = a.parentNode; a.remove()
				cell.parentNode.onmouseenter = () => cell.append(a); cell.parentNode.onmouseleave = () => a.remove() }</script>`,
		} {
			s.Do("navigate", args{"url": s.rig.Site.Page(`<div style="height:1500px"></div>` + rows + hiding)})
			for _, name := range []string{"Kim", "Bob"} {
				s.click(fmt.Sprintf("getByRole('row').filter({hasText: '%s'}).getByRole('button', {name: 'Rename'})", name))
			}
			s.Sees("log.join()", `"p:kim,c:kim,p:bob,c:bob"`)
		}
	},
	"a menu is hovered open": func(s scene) {
		s.Open(logClicks + `<style>li ul { display: none } li:hover > ul { display: block }</style>
			<ul><li>Export<ul><li><button id=pdf>As PDF</button></ul></ul>`)
		s.click("getByRole('button', {name: 'As PDF'})")
		s.Sees("log.join()", `"p:pdf,c:pdf"`)
	},
	"the one visible match is taken, but not the one of a hovered row": func(s scene) {
		s.Open(logClicks + `<style>tr button { visibility: hidden } tr:hover button { visibility: visible }</style>
			<nav hidden><button id=phone>Save</button></nav><button id=desk>Save</button>
			<table><tr><td>Bob<td><button>Delete</button><tr><td>Kim<td><button>Delete</button></table>`)
		s.click("text=Save")
		s.Fails(wire.Ambiguous, "click", args{"target": "getByRole('button', {name: 'Delete'})"}, "Bob", "Kim")
		s.locate("text=Bob", "hover")
		s.Fails(wire.Ambiguous, "click", args{"target": "text=Delete"})
		s.Sees("log.join()", `"p:desk,c:desk"`)
	},
	"thin strokes take clicks": func(s scene) {
		s.Open(logClicks + `<svg width=400 height=300 fill=none stroke=black><line id=level x1=10 y1=20 x2=390 y2=20 />
			<path id=curve d="M13 290C20 60 61 47 387 53" /><g id=group><path id=part d="M203 290Q371 281 379 101" /></g></svg>`)
		for _, target := range []string{"#level", "#curve", "#group"} {
			s.click(target)
		}
		s.Sees("log.join()", `"p:level,c:level,p:curve,c:curve,p:part,c:part"`)
	},
	"a drag is held as long as asked, and says where its item is": func(s scene) {
		s.Open(`<h2>Set</h2><ol style="user-select:none"><li id=a>Overture<li id=b>Ballad<li id=c>Waltz</ol><script>
			onpointerdown = (down) => onpointermove = (move) => { onpointermove = null
				onpointerup = (up) => move.timeStamp - down.timeStamp > 5000 && up.target.after(down.target) }</script>`)
		s.Do("locator", args{"target": "#a", "action": "dragTo", "to": "#b"}, `It is still item 1 of 3 under "Set", before "Ballad".`)
		s.Do("locator", args{"target": "#a", "action": "dragTo", "to": "#b", "holdMs": 5100}, `It is now item 2 of 3 under "Set", after "Ballad".`)
		s.Sees("b.nextElementSibling.id", `"a"`)
	},
	"a card that was alone in its column is not taken for the column": func(s scene) {
		s.Open(`<main style="display:flex;user-select:none"><div><h3>Open</h3><div><p id=card>Mend <b>the till</b></p></div></div>
			<div><h3>Done</h3><div><p id=other>Buy ice</p></div></div></main><script>onpointerup = () => other.after(card)</script>`)
		s.Do("locator", args{"target": "b", "action": "dragTo", "to": "#other"}, `It is now item 2 of 2 under "Done", after "Buy ice".`)
	},
	"items without text are counted, and a drag that does nothing says so": func(s scene) {
		s.Open(`<style>li, div { width: 60px; height: 60px; background: gold; margin: 4px; list-style: none }</style>
			<ul style="user-select:none" onpointerup="c.after(a)"><li id=a></li><li></li><li id=c></li></ul><div id=from></div><p id=to>Bin`)
		s.Do("locator", args{"target": "#a", "action": "dragTo", "to": "#c"}, "It is now item 3 of 3.")
		s.Sees("c.nextElementSibling.id", `"a"`)
		s.Behind(`document.body.style.userSelect = "none"`)
		s.Do("snapshot", nil)
		s.Do("locator", args{"target": "#from", "action": "dragTo", "to": "#to"}, "No change")
	},
	"the button stays down between calls": func(s scene) {
		s.Open(`<body style="margin:0"><canvas id=pad width=300 height=100 style="display:block"></canvas>
			<div draggable=true style="height:50px">Card</div><div id=goal style="height:50px">Goal</div><script>log = []
			pad.onpointerdown = pad.onpointerup = (e) => log.push(e.type + e.x); pad.onpointermove = (e) => e.buttons && (held = e.x)
			goal.ondragover = (e) => e.preventDefault(); goal.ondrop = () => log.push("drop")</script>`)
		s.Fails(wire.InvalidArgument, "cua", args{"action": "mouse_up"}, "not down")
		s.Do("cua", args{"action": "mouse_down", "x": 10, "y": 10})
		s.Do("cua", args{"action": "move", "x": 200, "y": 10})
		s.Sees("[log, held]", `[["pointerdown10"],200]`)
		s.Fails(wire.NotActionable, "click", args{"target": "#pad"}, "mouse_up")
		s.Do("cua", args{"action": "mouse_up"})
		s.Do("cua", args{"action": "mouse_down", "x": 20, "y": 110})
		s.Do("cua", args{"action": "move", "x": 60, "y": 130})
		s.Do("cua", args{"action": "mouse_up", "x": 20, "y": 170})
		s.Sees("log.join()", `"pointerdown10,pointerup200,drop"`)
	},
	"scrolling seeks a row of a virtual list": func(s scene) {
		const inView = `[...rows.children].some((e) => e.textContent == "Row %d." && Math.abs(e.offsetTop - pane.scrollTop - 150) < 150)`
		s.Open(virtualList)
		s.Do("scroll", args{"target": "#pane", "until": "Row 250", "timeoutMs": 120_000}, `"Row 250."`)
		s.Sees(fmt.Sprintf(inView, 250), "true")
		s.Fails(wire.NotFound, "scroll", args{"target": "#pane", "until": "Row 200.", "timeoutMs": 120_000}, "searches back")
		s.Do("scroll", args{"target": "#pane", "until": "Row 200.", "deltaY": -1, "timeoutMs": 120_000})
		s.Sees(fmt.Sprintf(inView, 200), "true")
	},
	"scrolling waits for a feed to grow": func(s scene) {
		s.Open(`<main id=feed></main><script>let busy = false
			const grow = () => feed.insertAdjacentHTML("beforeend", '<p style="height:900px">Post ' + (feed.children.length + 1) + '.'); grow(); grow()
			onscroll = async () => { if (busy || scrollY + innerHeight < document.body.scrollHeight - 50) return
				busy = true; await fetch("/api?delay=600ms&n=" + feed.children.length); grow(); busy = false }</script>`)
		s.Do("scroll", args{"until": "Post 6.", "timeoutMs": 120_000})
		s.Sees(`feed.children[5].getBoundingClientRect().top < innerHeight`, "true")
	},
}
