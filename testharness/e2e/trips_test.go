package e2e

import (
	"slices"
	"strings"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
)

func TestRoundTrips(t *testing.T) {
	t.Parallel()
	r := rig.WithExtension(t, chromium.Options{})
	rig.Chrome[any](t, r.Browser, `{
		const send = chrome.debugger.sendCommand;
		globalThis.sent = [];
		chrome.debugger.sendCommand = (tab, method, params) => { sent.push(params?.expression ?? params?.functionDeclaration ?? method); return send(tab, method, params) };
	}`)
	scenarios{
		"actions keep their budgets of commands":                  commandBudgets,
		"a large page is read again only if it has changed again": largePageReads,
	}.runIn(t, r)
}

// Commands are most of an action's time, and unlike time they can be counted.
func commandBudgets(s scene) {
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
		s.userDoes(`{ sent = [] }`)
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "'start'"}})
		s.Do(c.tool, c.args)
		s.Do("cdp", args{"method": "Runtime.evaluate", "params": args{"expression": "'end'"}})
		sent := rig.Chrome[[]string](s.T, s.rig.Browser, `sent.slice(sent.indexOf("'start'") + 1, sent.indexOf("'end'"))`)
		sent = slices.DeleteFunc(sent, func(command string) bool { return command == "Page.getNavigationHistory" }) // browser_cdp's own
		// Any command that a busy machine holds up leads to these.
		sent = slices.DeleteFunc(sent, func(command string) bool { return strings.HasSuffix(command, "is the page paused?") })
		if len(sent) == 0 || len(sent) > c.budget {
			s.Errorf("%s took %d commands, and the budget is %d: %.60q", c.tool, len(sent), c.budget, sent)
		}
	}
	s.Sees(`[document.querySelector("button").dataset.clicked, ...new Set([...document.querySelectorAll("input")].map((e) => e.value))]`, `["1","new"]`)
}

func largePageReads(s scene) {
	s.Open(`<p id=out></p><button id=once onclick="out.textContent = 'Saved'; setTimeout(() => {}, 60000)">Once</button>
		<button id=twice onclick="out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'Stored', 500)">Twice</button>` + rows(1500, `<li>Row # <b>bold</b>`))
	once, twice := s.Ref(`"Once"`), s.Ref(`"Twice"`)
	s.userDoes(`{ sent = [] }`)
	s.click(once, "Saved")
	if reads := rig.Chrome[int](s.T, s.rig.Browser, `sent.filter((command) => command.includes("this.read(")).length`); reads != 1 {
		s.Errorf("the page was read %d times", reads)
	}
	s.click(twice, "Stored")
}
