package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pi-browser/core/wire"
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
		"calls keep their budgets of waits":                       waitBudgets,
		"the markup is fetched only for a reason":                 markupFetches,
		"a trace has the steps, and no secret":                    traces,
		"the reply's tab is as the call left it":                  tabAfterCall,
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

// traced makes a call with a trace.
func (s scene) traced(tool string, given args) wire.Reply {
	s.Helper()
	s.Trace = true
	defer func() { s.Trace = false }()
	return s.Try(tool, given)
}

// waits returns the longest chain of requests in which each was sent after the answer to the one before.
func waits(trace []wire.TraceEntry) (longest int) {
	requests := slices.DeleteFunc(slices.Clone(trace), func(e wire.TraceEntry) bool { return e.Request == "" })
	depth := make([]int, len(requests))
	for i, request := range requests { // they are in the order they ended
		depth[i] = 1
		for j, earlier := range requests[:i] {
			if earlier.At+earlier.Took <= request.At {
				depth[i] = max(depth[i], depth[j]+1)
			}
		}
		longest = max(longest, depth[i])
	}
	return longest
}

func waitBudgets(s scene) {
	const form = `<p id=out>0</p><button onclick="out.firstChild.data++">Go</button><input aria-label=Name>`
	for _, page := range []struct {
		html  string
		click int
	}{{form, 3}, {form + `<iframe srcdoc="<p>Inside"></iframe>`, 5}} {
		s.Open(page.html)
		button, field := s.Ref("Go"), s.Ref("Name")
		for _, c := range []struct {
			tool   string
			args   args
			budget int
			shows  string
		}{
			{"click", args{"target": button}, page.click, `1`},
			{"fill", args{"target": field, "text": "Ada"}, 4 + (page.click-3)/2, "Ada"},
			{"snapshot", args{}, 1, "Ada"},
			{"evaluate", args{"expression": "out.textContent + '!'"}, 1, "1!"},
		} {
			if c.tool == "evaluate" {
				s.Do("evaluate", args{"expression": "0"}) // a page that has not just answered is asked first
			}
			reply := s.traced(c.tool, c.args)
			if got := waits(reply.Trace); !reply.OK || !strings.Contains(reply.Text, c.shows) || got == 0 || got > c.budget {
				s.Errorf("%s took %d waits, and the budget is %d: %s\n%+v", c.tool, got, c.budget, reply.Text, reply.Trace)
			}
		}
		s.Sees(`[out.textContent, document.querySelector("input").value]`, `["1","Ada"]`)
	}
}

func markupFetches(s scene) {
	s.Open(`<div id=host></div><p id=out></p><button onclick="host.attachShadow({mode: 'closed'}).innerHTML = 'Hidden treasure'">Attach</button>
		<button onclick="out.appendChild(document.createElement('span')).attachShadow({mode: 'closed'}).innerHTML = 'More gold'">Add</button>`)
	attach, add := s.Ref("Attach"), s.Ref("Add")
	// One batch, so that no pause between calls makes the search due again.
	const reads = 20
	reply := s.traced("batch", args{"steps": slices.Repeat([]args{{"tool": "snapshot"}}, reads)})
	fetches := slices.DeleteFunc(reply.Trace, func(e wire.TraceEntry) bool { return e.Request != "DOM.getOuterHTML" })
	if !reply.OK || len(fetches) > reads/2 {
		s.Errorf("%d reads of a page that stood still fetched its markup %d times: %s", reads, len(fetches), reply.Text)
	}
	s.click(attach, "Hidden treasure")
	s.click(add, "More gold")
}

func traces(s scene) {
	s.Open(`<input type=password aria-label=Password><button disabled>Go</button>`)
	reply := s.traced("fill", args{"target": s.Ref("Password"), "text": "hunter2"})
	logged := string(wire.JSON(reply.Trace))
	for _, want := range []string{"preparing the action", "sending the input", "finishing the action", "Input.insertText", "***"} {
		if !strings.Contains(logged, want) || strings.Contains(logged, "hunter2") {
			s.Errorf("the trace lacks %q, or has the password: %s", want, logged)
		}
	}
	if plain := s.Try("snapshot", args{}); plain.Trace != nil {
		s.Errorf("a call that did not ask got a trace: %+v", plain.Trace)
	}
	if late := s.Try("evaluate", args{"expression": "new Promise(() => {})", "timeoutMs": 0}); !strings.Contains(late.Text, "Timed out while running the script") {
		s.Errorf("the timeout does not name its step: %s", late.Text)
	}
}

func tabAfterCall(s scene) {
	s.Open(`<button onclick="document.title = 'Clicked ' + ++this.value">Go</button>`)
	button := s.Ref("Go")
	for i := 1; i <= 10; i++ {
		if tab := s.Try("click", args{"target": button}).Tab; tab.Title != fmt.Sprint("Clicked ", i) {
			s.Errorf("after click %d the title is %q", i, tab.Title)
		}
		if tab := s.Try("evaluate", args{"expression": fmt.Sprintf("document.title = 'Set %d'", i)}).Tab; tab.Title != fmt.Sprint("Set ", i) {
			s.Errorf("after script %d the title is %q", i, tab.Title)
		}
		if tab := s.Try("evaluate", args{"expression": fmt.Sprintf("history.replaceState(0, '', '#%d')", i)}).Tab; !strings.HasSuffix(tab.URL, fmt.Sprint("#", i)) {
			s.Errorf("after script %d the address is %q", i, tab.URL)
		}
	}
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
