package e2e

import (
	"fmt"
	"strings"

	"pi-browser/core/wire"
)

// boxes is a one-time code in six boxes. The handler gets each box's event, and calls spread with the digits.
const boxes = `<p id=code><input><input><input><input><input><input></p><script>sent = []; all = [...code.children];
	spread = (digits) => { [...digits].forEach((digit, i) => all[i].value = digit); if (digits.length == 6) done() };
	done = () => { sent.push(all.map((box) => box.value).join("")); %s }; %s</script>`

// entryScenarios are about text that must reach its field once, and nothing else.
var entryScenarios = scenarios{
	"a selection that the page widens gets no text": func(s scene) {
		s.Open(`<div id=post contenteditable><p>One</p><p id=two>Two</p><p>Three</p></div>
			<script>document.onselectionchange = () => { if (getSelection().toString() == "Two") getSelection().selectAllChildren(post) }</script>`)
		for _, text := range []string{"", "new"} {
			s.Fails(wire.NotActionable, "fill", args{"target": "#two", "text": text}, "nothing was changed")
			s.Sees("post.textContent", `"OneTwoThree"`)
		}
	},
	"a field that takes the focus away gets no text": func(s scene) {
		s.Open(`<input id=meant onfocus="queueMicrotask(() => other.focus())"><input id=other value=draft>`)
		s.Fails(wire.NotActionable, "fill", args{"target": "#meant", "text": "new"})
		s.Sees("[meant.value, other.value]", `["","draft"]`)
	},
	"clearing an empty block presses no key": func(s scene) {
		s.Open(`<p id=block contenteditable onkeydown="this.remove()">&#xfeff;</p>`)
		s.fill("#block", "")
		s.Sees("block.isConnected", "true")
	},
	"a code is entered once, whatever the page does with it": func(s scene) {
		const onInput, onBefore = `code.oninput = (e) => spread(e.target.value)`, `code.onbeforeinput = (e) => { e.preventDefault(); spread(e.data) }`
		const empty = `for (const box of all) box.value = "";`
		for _, c := range [][3]string{
			{onInput, "", "spread the text over 6 fields"},
			{onBefore, "", "spread the text over 6 fields"},
			{onInput, empty + `document.body.append("Checking")`, "took the text and emptied"},
			{onBefore, empty + `fetch("/api")`, "took the text and emptied"},
			{onBefore, empty + `setTimeout(() => document.body.append("Checking"), 200)`, "took the text and emptied"},
			{onInput, empty, "got the text once"},
		} {
			s.Open(fmt.Sprintf(boxes, c[1], c[0]) + `<script>keys = 0; onkeydown = () => keys++</script>`)
			s.Try("fill", args{"target": "#code input >> nth=0", "text": "493817"})
			s.Has(c[2])
			s.Sees("[sent, keys]", `[["493817"],0]`)
		}
	},
	"a mask does not replace the secret that it stands for": func(s scene) {
		s.Open(`<input id=hook value="http://ci.test/hook?token=made-up-4711"><input id=key aria-label="Authorization Header" value="token made-up-0815">
			<textarea id=note>plain</textarea><a href="/help?key=installation-instructions">Help</a>`)
		s.Lacks("made-up")
		s.Do("extract", nil, "key=installation-instructions")
		s.Fails(wire.InvalidArgument, "fill", args{"target": "#hook", "text": "http://ci.test/other?token=***"}, "nothing was entered")
		s.Fails(wire.InvalidArgument, "fill", args{"target": "#key", "text": "***"})
		s.fill("#note", "***bold***")
		s.Sees("[hook.value, key.value, note.value]", `["http://ci.test/hook?token=made-up-4711","token made-up-0815","***bold***"]`)
	},
	"line breaks that an editor drops are told of": func(s scene) {
		for _, between := range []string{"", " "} {
			s.Open(fmt.Sprintf(`<p id=block contenteditable onbeforeinput="this.textContent = event.data.replaceAll('\n', '%s'); return false">old</p>`, between))
			s.fill("#block", "One\nTwo", "dropped line breaks")
		}
	},
	"an editor behind a hidden text area does not take lines for typing": func(s scene) {
		s.Open(`<div style="height:5em"><textarea id=keys style="position:absolute;width:30px;opacity:0"></textarea><pre id=view></pre></div><script>
			const put = (text) => { view.append(text); keys.value = "" };
			keys.oninput = (e) => e.isComposing || put(keys.value.replaceAll("\n", "\n\t"));
			keys.addEventListener("compositionend", () => put(keys.value))</script>`)
		s.fill("#keys", "if a:\n    b", "cannot be read back")
		s.Sees("view.textContent", `"if a:\n    b"`)
	},
	"a code editor that keeps another text fails": func(s scene) {
		s.Open(`<textarea id=keys style="opacity:0"></textarea><script>model = "old"; pastes = 0;
			keys.oncopy = (e) => { e.clipboardData.setData("text/plain", model); return false };
			keys.onpaste = (e) => { pastes++; model = e.clipboardData.getData("text/plain").trim(); return false }</script>`)
		s.Fails(wire.NotActionable, "fill", args{"target": "#keys", "text": "  new"}, `holds "new"`)
		s.Sees("[model, pastes]", `["new",1]`)
	},
	"many lines are one edit": func(s scene) {
		s.Open(`<textarea id=plain>old</textarea><textarea id=short maxlength=25></textarea><textarea id=deaf onbeforeinput="return false"></textarea>
			<div id=rich contenteditable>old</div><script>edits = 0; oninput = () => edits++</script>`)
		text := strings.Repeat("id,name,1\n", 3000)
		for range 2 {
			text += "<b>&amp;\n"
			s.fill("#plain", text)
			s.Sees("plain.value", string(wire.JSON(text)))
		}
		s.fill("#rich", text+"end")
		s.Sees("rich.innerText", string(wire.JSON(text+"end")))
		s.Sees("edits", "3")
		s.fill("#short", text, "cut the text to 25")
		s.Fails(wire.NotActionable, "fill", args{"target": "#deaf", "text": text})
		s.Sees("deaf.value", `""`)
	},
}
