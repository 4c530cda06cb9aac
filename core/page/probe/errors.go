package probe

// errorListener is a script for the page's own world, which keeps its first uncaught errors until the probe asks.
// The debugger would tell of them too, but only together with all that the page logs.
const errorListener = `(channel, Custom, add, send) => {
	let errors = "", count = 0;
	const keep = (describe) => (event) => {
		if (!event.isTrusted || count >= 5) return;
		try {
			const text = describe(event).slice(0, 500) + "\0";
			if (!errors.includes(text)) errors += text, count++;
		} catch {}
	};
	add("error", keep((e) => e.message + (e.lineno ? " at " + e.filename + ":" + e.lineno : "")));
	add("unhandledrejection", keep((e) => "Uncaught (in promise) " + e.reason));
	add(channel + "errors", () => {
		send(new Custom(channel + "errors!", {detail: errors}));
		errors = "", count = 0;
	});
}`

// TakingErrors asks for the errors that the document has not caught since it was last asked.
func TakingErrors(into *[]string) Request { return request(into, "takeErrors") }
