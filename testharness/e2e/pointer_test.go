package e2e

import (
	"fmt"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestPointer(t *testing.T) {
	t.Parallel()
	rig.InSharedBrowsers(t, pointerScenarios.runIn)
}

// Input to a background tab is lost only in a browser with real windows.
func TestPointerHeaded(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{Headed: true})
	headed := scenarios{"a click right after loading arrives": func(s scene) {
		for range 10 {
			s.Do("batch", args{"steps": []args{
				{"tool": "navigate", "args": args{"url": r.Site.Page(logClicks + `<button id=b>Go</button>`)}},
				{"tool": "click", "args": args{"target": "button"}},
			}})
			s.Sees("log.join()", `"p:b,c:b"`)
		}
	}}
	for _, name := range []string{"transformed frames", "drags", "scrolls"} {
		headed[name] = pointerScenarios[name]
	}
	headed.runIn(t, r)
}

var pointerScenarios = scenarios{
	"waits until it is there, enabled, uncovered and still": func(s scene) {
		s.Open(logClicks + `<div id=veil style="position:fixed;inset:0;z-index:1"></div><script>
			start = async () => {
				const pause = () => new Promise((r) => setTimeout(r, 120));
				await pause(); document.body.insertAdjacentHTML("beforeend", "<button id=b disabled>Go</button>");
				await pause(); b.disabled = false;
				await pause(); b.animate({translate: ["0", "300px"]}, {duration: 400, fill: "forwards"}); veil.remove();
				b.onpointerdown = () => at = Math.round(b.getBoundingClientRect().x) };</script>`)
		s.Behind("start()")
		s.click("#b")
		s.Sees("[log.join(), at]", `["p:b,c:b",308]`)
	},
	"refuses what never rests": func(s scene) {
		s.Open(logClicks + `<style>@keyframes run { to { translate: 900px } } @keyframes pulse { to { scale: 1.1 } }</style>
			<p><button id=r style="animation:run 2s linear infinite">Run</button><p><button id=p style="animation:pulse 1s infinite">Pulse</button>`)
		s.Fails(wire.NotActionable, "click", brief(args{"target": "#r"}), "moving")
		s.click("#p")
		s.Sees("log.join()", `"p:p,c:p"`)
	},
	"finds the part that can be hit": func(s scene) {
		s.Open(logClicks + `<div style="position:relative"><button id=half style="width:300px;height:60px">Half</button><div id=lid style="position:absolute;left:0;top:0;width:240px;height:60px"></div></div>
			<p style="width:200px">some words before the <a id=wrapped href=#>link that wraps</a> and so on after it</p>
			<div id=card onclick="" style="width:200px;padding:20px;text-align:center"><button id=delete>Delete</button></div>
			<button id=icon><span style="pointer-events:none">Inner</span></button>
			<svg width=100 height=100><circle id=ring cx=50 cy=50 r=40 fill=none stroke=red stroke-width=14 /></svg>
			<div id=tall style="height:3000px">Tall</div><div style="display:contents" id=contents><b id=bold>Bold</b></div>`)
		for _, target := range []string{"#half", "#wrapped", "#card", "getByText('Inner')", "#ring", "#tall", "#contents"} {
			s.click(target)
		}
		s.Sees("log.filter((e) => e[0] == 'c').join()", `"c:half,c:wrapped,c:card,c:icon,c:ring,c:tall,c:bold"`)
	},
	"a cover that comes with the pointer gets no click": func(s scene) {
		s.Open(logClicks + `<button id=b onpointerover="ad.hidden = false">Go</button><a id=ad href=# hidden style="position:fixed;inset:0">Buy now</a>`)
		s.Fails(wire.NotActionable, "click", brief(args{"target": "#b"}), `covered by link "Buy now"`)
		s.Sees("log.filter((e) => e[0] == 'c').join() + location.hash", `""`)

		frame := s.elsewhere("other.test", `<body style="margin:0;height:100vh" onclick="parent.postMessage(1, '*')">`)
		s.Open(fmt.Sprintf(`<script>hits = 0; onmessage = () => hits++</script><button onpointerover="ad.style.left = 0" onclick="hits += 100">Go</button>
			<iframe id=ad src=%q style="position:fixed;top:0;left:600px"></iframe>`, frame))
		s.Fails(wire.NotActionable, "click", brief(args{"target": "button"}), "covered by")
		s.Sees("hits", "0")
	},
	"a click that the page swaps away is no success": func(s scene) {
		s.Open(`<script>clicks = 0</script><button onclick="clicks++" onpointerdown="this.style.translate = '400px'">Go</button>`)
		s.Fails(wire.NotActionable, "click", args{"target": "button"}, "got no click")
		s.Sees("clicks", "0")

		s.Open(`<script>chosen = 0</script><button onpointerdown="entry.hidden = false">Open</button><a id=entry href=# hidden onmouseup="chosen++" style="position:fixed;inset:0">Entry</a>`)
		s.click("button", `came up over link "Entry"`)
		s.Sees("chosen", "0")
	},
	"a field that complains on losing the focus moves the button": func(s scene) {
		s.Open(`<script>clicks = 0</script><input onblur="note.hidden = false"><p id=note hidden style="height:80px">Too short</p><div><button onclick="clicks++">Save</button></div>`)
		s.fill("input", "x")
		s.Fails(wire.NotActionable, "click", args{"target": "button"}, "got no click", "+ Too short")
		s.click("button")
		s.Sees("clicks", "1")
	},
	"finds the gap between bars, and loads a lazy frame": func(s scene) {
		frame := s.elsewhere("other.test", `<button onclick="this.textContent = 'Pressed'">Lazy</button>`)
		s.Open(logClicks + `<div style="position:fixed;inset:0 0 auto;height:70px"></div><div style="position:fixed;inset:auto 0 0;height:55vh"></div>
			<button id=b style="margin:2000px 0">Go</button>`)
		s.click("#b")
		s.Sees("log.join()", `"p:b,c:b"`)
		s.Open(fmt.Sprintf(`<iframe loading=lazy src=%q style="margin-top:20000px"></iframe>`, frame), "not loaded")
		s.click("frameLocator('iframe').getByRole('button')", `button "Pressed"`)
	},
	"image maps": func(s scene) {
		s.Open(logClicks + `<div style="height:2000px"></div><img usemap=#m width=300 height=200 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
			<map name=m><area id=west alt=West href=# coords=0,0,50,50><area id=east alt=East href=# shape=circle coords=250,150,20></map>`)
		s.click(s.Ref("East"))
		s.Sees("log.join()", `"p:east,c:east"`)
	},
	"what is inert, disabled or ignores the pointer is refused": func(s scene) {
		s.Open(logClicks + `<button id=none style="pointer-events:none">A</button><div inert><button id=inert>B</button></div>
			<button disabled><span>Inside</span></button><div role=button aria-disabled=true id=aria>C</div><fieldset disabled><button id=set>D</button></fieldset>
			<button id=away style="position:fixed;left:-500px">E</button>`)
		for _, target := range []string{"#none", "#inert", "getByText('Inside')", "#aria", "#set", "#away"} {
			s.Fails(wire.NotActionable, "click", brief(args{"target": target}))
		}
		s.Sees("log", "[]")
	},
	"transformed frames": func(s scene) {
		grid := `<body style="margin:0"><script>for (let i = 0; i < 30; i++) document.write("<button style='width:50px;height:30px' onclick='top.postMessage(" + i + ", \"*\")'>b" + i + "</button>")</script>`
		for i, transform := range []string{"scale(0.5)", "rotate(35deg) scale(1.2)", "perspective(500px) rotateY(40deg)"} {
			host := []string{"app.test", "other.test", "third.test"}[i]
			middle := s.elsewhere([]string{"app.test", "other.test", "app.test"}[i], fmt.Sprintf(`<iframe src=%q style="margin:60px;border:9px solid;padding:7px;transform:%s"></iframe>`, s.elsewhere(host, grid), transform))
			s.Open(fmt.Sprintf(`<script>got = []; onmessage = (e) => { got.push(e.data); document.title = got }</script><div style="height:900px"></div>
				<iframe src=%q style="margin:50px;width:560px;height:380px;rotate:-10deg;zoom:0.9"></iframe>`, middle))
			for _, name := range []string{"b0", "b16", "b23"} {
				s.click(fmt.Sprintf("frameLocator('iframe').frameLocator('iframe').getByText('%s', {exact: true})", name))
			}
			s.Sees("got", "[0,16,23]")
		}
	},
	"shadow roots and slots": func(s scene) {
		s.Open(`<script>log = []; customElements.define("x-button", class extends HTMLElement { connectedCallback() {
			const root = this.attachShadow({mode: this.getAttribute("mode")}); root.innerHTML = "<button><slot></slot></button>";
			root.firstChild.onclick = () => log.push(this.textContent) } })</script><x-button mode=open>One</x-button><x-button mode=closed><b>Two</b></x-button>`)
		s.Has(`button "One"`, `button "Two"`)
		s.click("getByRole('button', {name: 'One'})")
		s.click("getByRole('button', {name: 'Two'})")
		s.Behind(`document.body.insertAdjacentHTML("beforeend", "<x-button mode=closed>Three</x-button>")`)
		s.click("getByRole('button', {name: 'Three'})")
		s.Sees("log.join()", `"One,Two,Three"`)
	},
	"pages that override built-ins, and see nothing of the probe": func(s scene) {
		s.Open(`<input aria-label=Name><button onclick="saved = field.value">Save</button><script>
			const field = document.querySelector("input"), names = Object.getOwnPropertyNames, before = names(window).length; let mutations = 0;
			addEventListener("load", () => new MutationObserver((r) => mutations += r.length).observe(document, {subtree: true, childList: true, attributes: true}));
			var saved, traces = () => [names(window).length - before, mutations];
			const boom = () => { throw new Error("overridden") };
			for (const name of ["getBoundingClientRect", "getAttribute", "querySelectorAll", "scrollIntoView", "matches"]) Element.prototype[name] = boom;
			JSON.stringify = JSON.parse = Array.from = Array.prototype.map = Array.prototype.push = Object.keys = getComputedStyle = requestAnimationFrame = setTimeout = boom;
			document.elementFromPoint = HTMLElement.prototype.focus = boom; Object.prototype.extra = 1; Array.prototype.toJSON = boom</script>`, `textbox "Name"`)
		s.fill("getByLabel('Name')", "Kim")
		s.click("getByText('Save')")
		s.Do("screenshot", args{"annotate": true})
		s.Do("evaluate", args{"expression": "({saved, list: [1, 2]})"})
		s.Value(`{"saved":"Kim","list":[1,2]}`)
		s.Sees("traces()[0] + ',' + traces()[1]", `"0,0"`)
	},
	"checkboxes": func(s scene) {
		s.Open(`<input type=checkbox id=locked onclick="return false"><input type=radio id=radio checked><input type=checkbox id=mixed>
			<label><input type=checkbox id=terms hidden><a href=/api>I accept the long terms</a> ok</label><input type=checkbox id=undone onchange="fetch('/api?delay=200ms').then(() => this.checked = false)"><button id=plain>Plain</button><script>mixed.indeterminate = true</script>`)
		s.Fails(wire.NotActionable, "locator", args{"target": "#locked", "action": "check"}, "left it unchecked")
		s.Fails(wire.InvalidArgument, "locator", args{"target": "#radio", "action": "uncheck"})
		s.Fails(wire.InvalidArgument, "locator", args{"target": "#plain", "action": "check"})
		s.Fails(wire.NotActionable, "locator", args{"target": "#undone", "action": "check"}, "page then changed it")
		s.locate("#radio", "check", "Already")
		s.locate("#mixed", "uncheck")
		s.locate("#terms", "check")
		s.Sees("[locked.checked, mixed.checked, mixed.indeterminate, terms.checked]", "[false,false,false,true]")
	},
	"drags": func(s scene) {
		s.Open(`<div id=knob style="width:40px;height:40px;background:red;touch-action:none"></div><div id=card draggable=true>Card</div><div id=wall>Wall</div>
			<div style="height:1500px"></div><div id=goal style="margin-left:300px;width:100px;height:100px">Goal</div><script>log = [];
			knob.onpointerdown = (down) => { knob.setPointerCapture(down.pointerId); let moves = 0; knob.onpointermove = (e) => moves += e.buttons;
				knob.onpointerup = (e) => log.push(document.elementFromPoint(e.x, e.y).id + (moves > 3)) };
			goal.ondragover = (e) => e.preventDefault(); goal.ondrop = () => log.push("drop"); card.ondragend = () => log.push("end")</script>`)
		s.Do("locator", args{"target": "#knob", "action": "dragTo", "to": "#goal"})
		s.Do("locator", args{"target": "#card", "action": "dragTo", "to": "#goal"})
		s.Fails(wire.NotActionable, "locator", args{"target": "#card", "action": "dragTo", "to": "#wall"}, "accepted the drop")
		s.Fails(wire.NotFound, "locator", brief(args{"target": "#card", "action": "dragTo", "to": "#nowhere"}))
		s.Sees("log.join()", `"goaltrue,drop,end,end"`)
	},
	"scrolls": func(s scene) {
		s.Open(`<div id=pane style="height:600px;width:90%;overflow:auto"><div style="height:2000px;width:3000px">Pane</div></div><div style="height:3000px"></div><p id=end>End</p>`)
		s.Do("scroll", args{"deltaY": 100}, "page from y=0 to 100")
		s.Do("scroll", args{"target": "#pane", "deltaY": 300}, "pane from y=0 to 300")
		s.Do("scroll", args{"target": "#pane", "deltaX": 50})
		s.Sees("[scrollY, pane.scrollTop, pane.scrollLeft]", "[100,300,50]")
		s.Do("scroll", args{"target": "#end"}, "into view")
		s.Do("scroll", nil, "nothing scrolled")
		s.Sees("end.getBoundingClientRect().bottom <= innerHeight", "true")

		s.Open(`<body style="margin:0;overflow:hidden;height:100vh;display:flex"><nav style="width:100px;overflow:auto"><p style="height:3000px">Nav</nav><main style="flex:1;overflow:auto"><p style="height:3000px">Main</main>`)
		s.Do("scroll", args{"deltaY": 200})
		s.Sees("[...document.body.children].map((e) => e.scrollTop)", "[0,200]")
	},
	"coordinates": func(s scene) {
		frame := s.elsewhere("other.test", `<body style="margin:0"><button style="width:100px;height:100px" onclick="top.postMessage(1, '*')"><b>Framed</b></button>`)
		s.Open(fmt.Sprintf(`<body style="margin:0;height:3000px"><canvas id=c width=300 height=200 style="display:block"></canvas><input id=i style="display:block;height:40px"><iframe src=%q style="position:absolute;left:400px;top:0"></iframe>
			<script>log = []; for (const t of ["click", "dblclick", "mouseup"]) c.addEventListener(t, (e) => log.push(t + e.offsetX + "," + e.offsetY)); onmessage = () => document.title = "framed"</script>`, frame))
		s.Do("cua", args{"action": "click", "x": 30, "y": 40})
		s.Do("cua", args{"action": "drag", "path": []args{{"x": 10, "y": 10}, {"x": 100, "y": 120}}})
		s.Sees("log.join(' ')", `"mouseup30,40 click30,40 mouseup100,120 click100,120"`)
		s.Do("cua", args{"action": "double_click", "x": 5, "y": 6})
		s.Sees("log.at(-1)", `"dblclick5,6"`)
		s.Do("cua", args{"action": "elementInfo", "x": 450, "y": 50}, `button "Framed"`, "x=402 y=2, 100×100")
		s.Do("cua", args{"action": "click", "x": 450, "y": 50}, `button "Framed"`)
		s.Do("cua", args{"action": "type", "x": 20, "y": 220, "text": "abc"})
		s.Do("cua", args{"action": "keypress", "key": "Backspace"})
		s.Do("cua", args{"action": "move", "x": 20, "y": 20})
		s.Sees("[document.title, i.value, c.matches(':hover')]", `["framed","ab",true]`)
		s.Do("cua", args{"action": "scroll", "x": 20, "y": 20, "deltaY": 120})
		s.Sees("scrollY", "120")
		s.Fails(wire.InvalidArgument, "cua", args{"action": "click", "x": 5000, "y": 5}, "outside the viewport")
		s.Fails(wire.InvalidArgument, "cua", args{"action": "click", "x": 5}, "required")
	},
	"acting by nodeId": func(s scene) {
		s.Open(logClicks + `<button id=b ondblclick="log.push('d')">Near</button><input id=i aria-label=Name><p>Prose</p><div style="height:3000px"></div><button>Far</button>`)
		s.Do("dom_cua", args{"action": "get_visible_dom"}, "Near")
		s.Lacks("Far", "Prose")
		button, field := s.Ref("Near"), s.Ref("Name")
		s.Do("dom_cua", args{"action": "click", "nodeId": button})
		s.Do("dom_cua", args{"action": "double_click", "nodeId": "@" + button})
		s.Do("dom_cua", args{"action": "type", "nodeId": "[" + field + "]", "text": "hi"})
		s.Do("dom_cua", args{"action": "keypress", "key": "!"})
		s.Do("dom_cua", args{"action": "scroll", "deltaY": 90})
		s.Sees("[log.join(), i.value, scrollY]", `["p:b,c:b,p:b,c:b,p:b,c:b,d","hi!",90]`)
	},
}
