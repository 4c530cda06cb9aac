package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/chromium"
	"pi-browser/testharness/rig"
)

// filling returns the arguments that fill the fields of these names, by their refs in the latest reply.
func (s scene) filling(names ...string) args {
	var fields []args
	for _, name := range names {
		fields = append(fields, args{"target": s.Ref(`"` + name + `"`), "text": "new"})
	}
	return args{"fields": fields}
}

// The next field is looked at in the round trip that checks the last, which must miss nothing that the last has done to it.
func TestAFieldIsJudgedAfterTheOneBeforeIt(t *testing.T) {
	t.Parallel()
	page := func(onInput string) string {
		return fmt.Sprintf(`<input id=a aria-label=A oninput="%s"><ul><li><span id=who>Kim</span><input id=b aria-label=B><li><span>Lee</span><input></ul><dialog id=wall>Wait</dialog>`, onInput)
	}
	all := scenarios{
		"enabled by it": func(s scene) {
			s.Open(page("b.disabled = false") + "<script>b.disabled = true</script>")
			s.Do("fill", s.filling("A", "B"))
			s.Sees("b.value", `"new"`)
		},
		"changed while it is typed again": func(s scene) {
			s.Open(page("") + `<script>a.onbeforeinput = () => false; a.onkeydown = (e) => { if (e.key.length === 1) { a.value += e.key; who.textContent = "Bob" } }</script>`)
			s.Fails(wire.StaleRef, "fill", s.filling("A", "B"), "fields[1]")
			s.Sees("[a.value, b.value]", `["new",""]`)
		},
	}
	for name, c := range map[string]struct {
		onInput string
		code    wire.Code
	}{
		"disabled": {"b.disabled = true", wire.NotActionable}, "covered": {"wall.showModal()", wire.NotActionable},
		"removed": {"b.remove()", wire.StaleRef}, "given to another record": {"who.textContent = 'Bob'", wire.StaleRef},
	} {
		all[name] = func(s scene) {
			s.Open(page(c.onInput) + "<script>field = b</script>")
			s.Fails(c.code, "fill", brief(s.filling("A", "B")), "fields[1]")
			s.Sees("[a.value, field.value]", `["new",""]`)
		}
	}
	rig.InBothHosts(t, all.runIn)
}

// recordCommands has the worker note in `sent` the script or else the method of each command.
func (s scene) recordCommands() {
	rig.Chrome[any](s.T, s.rig.Browser, `{
		const send = chrome.debugger.sendCommand;
		globalThis.sent = [];
		chrome.debugger.sendCommand = (tab, method, params) => { sent.push(params?.expression ?? params?.functionDeclaration ?? method); return send(tab, method, params) };
	}`)
}

// Commands are most of an action's time, and unlike time they can be counted.
func TestActionsKeepTheirBudgetsOfCommands(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	s := scene{t, r.Agent(t), r}
	s.recordCommands()
	names := strings.Split("ABCDEFGHIJK", "")
	s.Open(`<button onclick="this.dataset.clicked = 1">Go</button><input aria-label=` + strings.Join(names, "><input aria-label=") + ">")
	for _, c := range []struct {
		tool   string
		args   args
		budget int
	}{
		{"click", args{"target": s.Ref("Go")}, 14},
		{"fill", s.filling("A"), 13},
		{"fill", s.filling(names[1:]...), 13 + 9*3},
		{"snapshot", args{}, 4},
	} {
		// What tidies up after a call is sent before any later command, so a script on each side marks the call's own.
		rig.Chrome[any](t, r.Browser, `{ globalThis.sent = [] }`)
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "'start'"}})
		s.Do(c.tool, c.args)
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "'end'"}})
		sent := rig.Chrome[[]string](t, r.Browser, `sent.slice(sent.indexOf("'start'") + 1, sent.indexOf("'end'"))`)
		sent = slices.DeleteFunc(sent, func(command string) bool { return command == "Page.getNavigationHistory" }) // browser_cdp's own
		if len(sent) == 0 || len(sent) > c.budget {
			t.Errorf("%s took %d commands, and the budget is %d: %.60q", c.tool, len(sent), c.budget, sent)
		}
	}
	s.Sees(`[document.querySelector("button").dataset.clicked, ...new Set([...document.querySelectorAll("input")].map((e) => e.value))]`, `["1","new"]`)
}

func TestALargePageIsReadAgainOnlyIfItHasChangedAgain(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	s := scene{t, r.Agent(t), r}
	s.Open(`<p id=out></p><button id=once onclick="out.textContent = 'Saved'; setTimeout(() => {}, 60000)">Once</button>
		<button id=twice onclick="out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'Stored', 500)">Twice</button>` + rows(1500, `<li>Row # <b>bold</b>`))
	once, twice := s.Ref(`"Once"`), s.Ref(`"Twice"`)
	s.recordCommands()
	s.click(once, "Saved")
	if reads := rig.Chrome[int](t, r.Browser, `sent.filter((command) => command.includes("this.read(")).length`); reads != 1 {
		t.Errorf("the page was read %d times", reads)
	}
	s.click(twice, "Stored")
}
