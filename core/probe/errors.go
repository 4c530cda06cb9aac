package probe

import (
	"crypto/rand"
	"fmt"
	"sync"
)

// errorChannel names the events between the probe and its listener. A page cannot listen for a name that it cannot guess.
var errorChannel = sync.OnceValue(rand.Text)

// ErrorListener returns a script for the page's own world, which keeps its first uncaught errors until the probe asks.
// The debugger would tell of them too, but only together with all that the page logs.
func ErrorListener() string {
	return fmt.Sprintf(`((channel, Custom, add, send) => {
	if (!send(new Custom(channel + "?", {cancelable: true}))) return;
	let errors = "", count = 0;
	const keep = (describe) => (event) => {
		if (!event.isTrusted || count >= 5) return;
		try {
			const text = describe(event).slice(0, 500) + "\0";
			if (!errors.includes(text)) errors += text, count++;
		} catch {}
	};
	add(channel + "?", (event) => event.preventDefault());
	add("error", keep((e) => e.message + (e.lineno ? " at " + e.filename + ":" + e.lineno : "")));
	add("unhandledrejection", keep((e) => "Uncaught (in promise) " + e.reason));
	add(channel, () => {
		send(new Custom(channel + "!", {detail: errors}));
		errors = "", count = 0;
	});
})(%q, CustomEvent, addEventListener.bind(window), dispatchEvent.bind(window))`, errorChannel())
}

// TakingErrors asks for the errors that the document has not caught since it was last asked.
func TakingErrors(into *[]string) Request { return request(into, "takeErrors") }
