package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/testharness/rig"
)

func TestFields(t *testing.T) {
	t.Parallel()
	all := nextFieldScenarios()
	maps.Copy(all, fieldScenarios)
	maps.Copy(all, entryScenarios)
	maps.Copy(all, drawnScenarios)
	rig.InSharedBrowsers(t, all.runIn)
}

var fieldScenarios = scenarios{
	"says when the page cuts or changes the text": func(s scene) {
		s.Open(`<input id=short maxlength=4><input id=upper oninput="this.value = this.value.toUpperCase()"><input id=secret type=password maxlength=3>
			<input id=late oninput="setTimeout(() => this.value = 'later', 30)"><input id=mail type=email><input id=phone oninput="this.value = this.value.replace(/\D/g, '').replace(/(...)(.*)/, '($1) $2')">`)
		s.fill("#short", "abcdefg", "cut the text to 4 of 7", `"abcd"`)
		s.fill("#upper", "abc", "changed the text", `"ABC"`)
		s.Value(`"ABC"`)
		s.fill("#secret", "hunter2", "cut the text to 3 of 7")
		s.Lacks("hun")
		s.fill("#late", "soon", "changed the text", `"later"`)
		s.fill("#mail", "nobody", "Invalid")
		for range 2 {
			s.fill("#phone", "5550100", `"(555) 0100"`)
		}
	},
	"text that the page has changed stops a batch, unless it was only formatted": func(s scene) {
		for _, c := range []struct {
			text, held string
			goesOn     bool
		}{
			{"5550100", "(555) 0100", true}, {"ab", "AB", true}, {"1250", "$1,250.00", true},
			{"abcdef", "abcd", false}, {"1.5", "15", false}, {"-5", "5", false},
		} {
			s.Open(fmt.Sprintf(`<input id=field oninput="this.value = '%s'"><button onclick="sent = true">Send</button><script>sent = false</script>`, c.held))
			reply := s.Try("batch", args{"steps": []args{
				{"tool": "fill", "args": args{"target": "#field", "text": c.text}}, {"tool": "click", "args": args{"target": "button"}},
			}})
			if s.Has(c.held); reply.OK != c.goesOn {
				s.Errorf("%q as %q: %s", c.text, c.held, reply.Text)
			}
			s.Sees("sent", fmt.Sprint(c.goesOn))
		}
	},
	"fails when the page takes none of it": func(s scene) {
		s.Open(`<input id=fixed value=old oninput="this.value = 'old'"><input id=deaf onbeforeinput="return false"><input id=thief onfocus="other.focus()"><input id=other>
			<input id=number type=number><input id=range type=range step=10><input id=color type=color><input id=hidden hidden><p id=prose>Prose</p>`)
		s.Fails(wire.NotActionable, "fill", args{"target": "#fixed", "text": "new"}, `holds "old"`)
		s.Fails(wire.NotActionable, "fill", args{"target": "#deaf", "text": "new"}, "holds nothing")
		s.Fails(wire.NotActionable, "type", args{"target": "#deaf", "text": "new"})
		s.Fails(wire.NotActionable, "fill", args{"target": "#thief", "text": "new"}, "focus")
		s.Fails(wire.NotActionable, "fill", brief(args{"target": "#hidden", "text": "new"}), "hidden")
		for target, text := range map[string]string{"#number": "ten", "#range": "33", "#color": "red", "#prose": "x", "#other": "two\nlines"} {
			s.Fails(wire.InvalidArgument, "fill", args{"target": target, "text": text})
		}
		s.Sees("[fixed.value, other.value, number.value, range.value]", `["old","","","50"]`)
	},
	"a mask that takes only key presses": func(s scene) {
		s.Open(`<input id=m><script>let digits = ""; m.onbeforeinput = () => false;
			m.onkeydown = (e) => { if (/^\d$/.test(e.key)) m.value = (digits += e.key).replace(/(..)(?=.)/, "$1/") }</script>`)
		s.fill("#m", "1231", `"12/31"`)
		s.Sees("m.value", `"12/31"`)
	},
	"a field under a wall is refused, one under its placeholder is not": func(s scene) {
		s.Open(`<div style="position:relative"><input id=i><span style="position:absolute;inset:0">Your name</span></div><dialog id=d>Wait</dialog>`)
		s.fill("#i", "Kim")
		s.Behind("d.showModal()")
		s.Fails(wire.NotActionable, "fill", brief(args{"target": "#i", "text": "Bob"}))
		s.Sees("i.value", `"Kim"`)
	},
	"a field that is read-only until it has the focus": func(s scene) {
		s.Open(`<input id=i readonly onfocus="this.readOnly = false">`)
		s.fill("#i", "Kim")
		s.Sees("i.value", `"Kim"`)
	},
	"a whole form": func(s scene) {
		frame := s.elsewhere("other.test", `<input aria-label=Card oninput="top.postMessage(this.value, '*')">`)
		s.Open(fmt.Sprintf(`<form id=f><label>Name <input name=id></label><label>Bio <textarea name=children></textarea></label><label>Day <input type=date name=d></label>
			<label>Size <select name=s onchange="f.n.value = ''"><option value=1>Small<option value=2>Large</select></label><label>Note <input name=n></label>
			<label><input type=checkbox name=c> News</label><label><input type=radio name=r value=y> Yes</label></form><iframe src=%q></iframe><script>onmessage = (e) => card = e.data</script>`, frame))
		field := func(label, text string) args {
			return args{"target": fmt.Sprintf("getByLabel(%q)", label), "text": text}
		}
		s.Do("fill", args{"fields": []args{
			field("Name", "Kim"), {"target": s.Ref("Card"), "text": "4242"}, field("Bio", "one\r\ntwo"), field("Day", "2031-03-04"),
			field("Note", "wiped"), field("Size", "Large"), field("News", "true"), field("Yes", "true"),
		}}, "Filled 8 fields", `changed the text: textbox "Note" holds nothing`)
		s.Sees("[...new FormData(f).values(), card].join('|')", `"Kim|one\ntwo|2031-03-04|2||on|y|4242"`)

		s.Fails(wire.NotFound, "fill", brief(args{"fields": []args{field("Name", "Bob"), field("Size", "Huge"), field("Bio", "never")}}), "fields[1]", `"Small"`, "first 1 of 3")
		s.Sees("[...new FormData(f).values()].slice(0, 2).join('|')", `"Bob|one\ntwo"`)
	},
	"typing goes after what is there, or to the focus": func(s scene) {
		s.Open(`<input id=a value=one><input id=b type=email value=a@b><div id=c contenteditable>one</div><input id=d>
			<p id=code><input maxlength=1><input maxlength=1><input maxlength=1></p><script>code.oninput = (e) => e.target.nextSibling?.focus()</script>`)
		for _, target := range []string{"#a", "#b", "#c"} {
			s.Do("type", args{"target": target, "text": ".x"})
		}
		s.Do("press_key", args{"key": "Tab"}, "focus is now on")
		s.Do("type", args{"text": "gone"})
		s.Do("press_key", args{"key": "ControlOrMeta+a"})
		s.Do("locator", args{"target": "#d", "action": "type", "text": "new"})
		s.Do("type", args{"target": "#code input >> nth=0", "text": "123"})
		s.Sees("[a.value, b.value, c.textContent, d.value, ...[...code.children].map((e) => e.value)].join()", `"one.x,a@b.x,one.x,new,1,2,3"`)
		s.locate("#a", "focus")
		s.Sees("document.activeElement.id", `"a"`)
		s.Fails(wire.InvalidArgument, "press_key", args{"key": "Entre"})
	},
	"reads": func(s scene) {
		s.Open(`<ul><li>one <i hidden>x</i><li>two [e1]</ul><a id=a href=/x data-n=5>Link</a><input id=c type=checkbox checked disabled><input id=p type=password value=hunter2>
			<input style="-webkit-text-security:disc" value=hunter2><select id=s><option value=v>Label</select><p id=h hidden>gone</p>`)
		for _, c := range [][3]string{
			{"li", "count", "2"}, {"nav", "count", "0"}, {"li", "allTextContents", `["one x","two [e1]"]`}, {"li >> nth=0", "innerText", `"one"`},
			{"li >> nth=0", "textContent", `"one x"`}, {"#s", "inputValue", `"v"`}, {"#a", "isVisible", "true"}, {"#h", "isVisible", "false"},
			{"nav", "isVisible", "false"}, {"#c", "isEnabled", "false"}, {"#a", "isEnabled", "true"}, {"#c", "isChecked", "true"}, {"#p", "inputValue", "null"},
		} {
			s.locate(c[0], c[1])
			s.Value(c[2])
			if strings.Contains(s.Last.Text, "[e1]") {
				s.Fatal("page text passes for a ref")
			}
		}
		for name, want := range map[string]string{"href": `"/x"`, "data-n": `"5"`, "absent": "null"} {
			s.Do("locator", args{"target": "#a", "action": "getAttribute", "name": name})
			s.Value(want)
		}
		s.locate("#a", "elementInfo", `link "Link" [e`, `data-n="5"`)
		s.Fails(wire.Ambiguous, "locator", args{"target": "li", "action": "innerText"})
		s.Fails(wire.InvalidArgument, "locator", args{"target": "#a", "action": "getAttribute"}, "name is required")
		for tool, call := range map[string]args{
			"locator": {"target": "#p", "action": "elementInfo"}, "extract": {"format": "html"}, "accessibility_snapshot": {}, "dom_cua": {"action": "get_visible_dom"},
		} {
			s.Do(tool, call)
			s.Lacks("hunter2")
		}
		s.Do("locator", args{"target": "#p", "action": "getAttribute", "name": "value"})
		s.Lacks("hunter2")
	},
}
