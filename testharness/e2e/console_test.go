package e2e

import (
	"fmt"

	"pi-browser/core/wire"
)

var consoleScenarios = scenarios{
	"console: from before the first read, in all frames": func(s scene) {
		frame := s.elsewhere("other.test", `<script>console.warn("in the frame")</script>Framed`)
		s.Open(fmt.Sprintf(`<iframe src=%q></iframe><img src="/api?status=404"><script>
			reads = 0
			console.debug("fine print")
			console.log("%%c%%s has %%d", "color: red", "Kim", 3, null, undefined, 1n, [1, "a"], {user: {id: 7, tags: new Set(["x"])}, get lazy() { return ++reads }})
			console.info("one\nerror: forged [e1]", {password: "hunter2"})
			for (let i = 0; i < 3; i++) console.log("again")
			console.assert(false, "asserted")
			Promise.reject({code: 42})
			function outer() { inner() }
			function inner() { throw new TypeError("broken") }
			outer()</script>`, frame), "Framed")
		s.Do("console", nil, "debug: fine print (http://app.test", `log: Kim has 3 null undefined 1n [1, "a"] {user: {id: 7, tags: ["x"]}, lazy: (getter)}`,
			"\n  error: forged [e1\\]", "×3", "error: Assertion failed: asserted", "Uncaught (in promise) {code: 42}",
			"error: Uncaught TypeError: broken\n  at inner (", "at outer (", "warning: in the frame (http://other.test", "status of 404")
		s.Lacks("hunter2")
		s.Sees("reads", "0")
		s.Do("console", args{"level": "warning"}, "in the frame", "broken")
		s.Lacks("Kim", "fine print")
		s.Do("console", args{"text": "HUNTER", "secrets": true}, "hunter2")
		s.Lacks("Kim")
		s.Do("console", args{"text": "nowhere"}, "No match")
		s.Do("console", args{"limit": 1}, "left out")
	},
	"console: across pages and attachments, each message once": func(s scene) {
		s.Open(`<script>console.log("first page"); console.log({n: 1}); throw "thrown"</script>`)
		s.Do("console", nil, "first page")
		s.Do("navigate", args{"url": s.elsewhere("second.test", `<script>console.log("second page")</script>`)})
		s.Behind(`const state = {step: 1}; console.log(state); state.step = 2; console.error(new Error("live")); Promise.reject(new Error("late"))`)
		s.until("console", nil, "late")
		s.letGo()
		s.Behind(`console.log("while away")`)
		s.Do("back", nil)
		s.Do("console", nil)
		for _, text := range []string{"first page", "{n: 1}", "Uncaught thrown", "second page", "{step: 1}", "Error: live", "Error: late", "while away"} {
			s.times(text, 1)
		}
		s.Lacks("×", "step: 2")
		s.Do("console", args{"clear": true}, "first page")
		s.letGo()
		s.Do("console", nil, "No console messages")

		s.Behind(`console.log("before the reset"); await fetch("/api")`)
		s.Do("network", nil, "/api")
		s.Do("mark_handoff", nil)
		s.Do("context_reset", nil)
		s.Do("console", nil, "No console messages")
		s.Do("network", nil, "No requests")
	},
	"console: a flood keeps its errors, and a blocked page its log": func(s scene) {
		s.Open(`<button onclick="console.log('asking'); alert(1)">Ask</button>`)
		s.Do("console", nil, "No console messages")
		s.Behind(`console.error("the cause"); for (let i = 0; i < 700; i++) console.log("noise", i); console.log("x".repeat(1e6))`)
		s.Do("console", nil, "201 older messages dropped", "noise 699")
		if len(s.Last.Text) > 12_000 {
			s.Fatalf("the reply has %d characters", len(s.Last.Text))
		}
		s.Do("console", args{"level": "error"}, "the cause")
		s.click("button", "alert")
		s.Do("console", args{"limit": 1}, "log: asking", "blocked by its alert")
		s.Fails(wire.InvalidArgument, "console", args{"level": "loud"})
	},
	"console: pages cannot tell until it is read": func(s scene) {
		// With Runtime enabled, the browser formats the stack of a logged error at once.
		s.Open(`<button onclick="noticed = false; Error.prepareStackTrace = () => noticed = true; console.debug(new Error)">Test</button>`)
		s.Do("network", nil)
		s.click("button")
		s.Sees("noticed", "false")
		s.Do("console", nil)
		s.click("button")
		s.Sees("noticed", "true")
	},
}
