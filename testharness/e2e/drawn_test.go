package e2e

import (
	"fmt"

	"pi-browser/core/wire"
)

// suggesting is an input whose list follows its text, within an element of the given attributes.
func suggesting(around, listStyle string) string {
	return fmt.Sprintf(`<div %s><input id=box role=combobox aria-controls=list><ul id=list role=listbox style=%q></ul></div><script>picks = [];
		draw = () => list.innerHTML = ["Delete", "Deploy"].filter((t) => t.startsWith(box.value)).map((t) => "<li role=option>" + t).join("");
		box.oninput = draw; list.onclick = (e) => { picks.push(box.value = e.target.textContent); list.innerHTML = "" }</script>`, around, listStyle)
}

// drawnScenarios are about controls that the page draws. The tests on real apps have those of the libraries.
var drawnScenarios = scenarios{
	"a suggestion is picked only where that sets a value": func(s scene) {
		s.Open(suggesting("", "position:absolute"))
		s.fill("#box", "Dep", "is picked yet", `option "Deploy"`)
		s.fill("#box", "Anything")
		s.Sees("[box.value, picks, document.activeElement.id]", `["Anything",[],"box"]`)
		s.fill("#box", "Delete")
		s.Sees("picks", `["Delete"]`)
		for _, page := range []string{suggesting("role=search", "position:absolute"), suggesting("", "") + "<script>draw()</script>"} {
			s.Open(page)
			s.fill("#box", "Delete", "is picked yet")
			s.Sees("[box.value, picks]", `["Delete",[]]`)
		}
	},
	"text near a select is not its value": func(s scene) {
		s.Open(`<button id=state role=combobox aria-controls=list onclick="list.hidden = false">Any</button><p>Closed</p>
			<ul id=list role=listbox hidden onclick="state.textContent = event.target.innerText; this.hidden = true"><li role=option>Open<li role=option>Closed</ul>`)
		s.fill("#state", "Closed")
		s.Sees("state.textContent", `"Closed"`)
	},
	"editors that pass their text on at keyup": func(s scene) {
		s.Open(`<script>kept = {}</script><pre id=query contenteditable onkeyup="kept.query = this.innerText">delete from grid</pre>
			<textarea id=note onkeyup="kept.note = this.value">old</textarea>`)
		s.fill("#query", "select 1")
		s.fill("#note", "one\ntwo")
		s.Sees("[kept.query, kept.note]", `["select 1","one\ntwo"]`)
	},
	"suggestions that come on keyup": func(s scene) {
		s.Open(`<input id=town onkeyup="out.textContent = this.value + 'gate'"><p id=out></p>`)
		s.fill("#town", "Mar", "Margate")
	},
	"a slider of many steps": func(s scene) {
		s.Open(`<div id=thumb role=slider tabindex=0 aria-valuenow=0 aria-valuemax=9000>o</div><script>presses = 0;
			thumb.onkeydown = (e) => { presses++; thumb.ariaValueNow -= -({ArrowUp: 0.1, ArrowDown: -0.1, PageUp: 2, PageDown: -2}[e.key] ?? 0) }</script>`)
		s.fill("#thumb", "50.7")
		s.Sees("[(+thumb.ariaValueNow).toFixed(3), presses < 40]", `["50.700",true]`)
	},
	"a code replaces an old one in its boxes, and is sent once": func(s scene) {
		s.Open(`<p id=code><input maxlength=1 value=1><input maxlength=1 value=1><input maxlength=1 value=1></p><input id=other><script>sent = [];
			code.oninput = (e) => { const all = [...code.children].map((box) => box.value).join(""); if (all.length == 3) sent.push(all) }</script>`)
		s.Fails(wire.InvalidArgument, "fill", args{"target": "#code", "text": "4938"}, "3 boxes")
		s.fill("#code", "493", "over 3 fields")
		s.Sees("[sent, other.value]", `[["493"],""]`)
	},
	"a listbox of several values": func(s scene) {
		s.Open(`<ul id=list role=listbox aria-multiselectable=true aria-label=Days><li role=option aria-selected=true>Mon<li role=option>Tue<li role=option>Wed
			<li role=option aria-disabled=true>Sat<li role=option id=deaf>Sun</ul>
			<script>list.onclick = ({target}) => { if (target != deaf) target.ariaSelected = target.ariaSelected != "true" }</script>`)
		const chosen = `[...list.querySelectorAll("[aria-selected=true]")].map((e) => e.innerText)`
		choosing := func(values ...string) args {
			return args{"target": "#list", "action": "selectOption", "values": values}
		}
		s.Do("locator", choosing("Tue", "Wed"))
		s.Sees(chosen, `["Tue","Wed"]`)
		s.Fails(wire.NotFound, "locator", choosing("Mon", "Thu"), `"Sun"`)
		s.Fails(wire.NotActionable, "locator", choosing("Mon", "Sat"), "disabled")
		s.Fails(wire.NotActionable, "locator", choosing("Tue", "Wed", "Sun"), `holds "Tue, Wed"`)
		s.Sees(chosen, `["Tue","Wed"]`)
	},
}
