package probe

import (
	"crypto/rand"
	"fmt"
	"sync"
)

// channel names the events between the probe and its listeners. A page cannot listen for a name that it cannot guess.
var channel = sync.OnceValue(rand.Text)

// Listeners returns a script for the page's own world, which tells the probe what an isolated world cannot hear. It runs once in a document.
func Listeners() string {
	return fmt.Sprintf(`((channel, Custom, add, send) => {
	if (!send(new Custom(channel, {cancelable: true}))) return;
	add(channel, (event) => event.preventDefault());
	(%s)(channel, Custom, add, send);
	(%s)(channel, Custom, add, send);
})(%q, CustomEvent, addEventListener.bind(window), dispatchEvent.bind(window))`, errorListener, promptWatcher, channel())
}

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
	// As many whole frames as fit, the page's own before those of installed packages.
	const withStack = (message, error, place) => {
		const frames = (typeof error?.stack == "string" && error.stack.match(/\n    at .*:\d+:\d+\)?$/gm)) || (place ? ["\n    at " + place] : []);
		const own = frames.filter((frame) => !frame.includes("/node_modules/"));
		return (own.length ? own : frames).reduce((text, frame) => (text + frame).length > 500 ? text : text + frame, message);
	};
	add("error", keep((e) => withStack(e.message, e.error, e.lineno && e.filename && e.filename + ":" + e.lineno + ":" + (e.colno || 1))));
	add("unhandledrejection", keep((e) => withStack("Uncaught (in promise) " + e.reason, e.reason)));
	add(channel + "errors", () => {
		send(new Custom(channel + "errors!", {detail: errors}));
		errors = "", count = 0;
	});
}`

// TakingErrors asks for the errors that the document has not caught since it was last asked.
func TakingErrors(into *[]string) Request { return request(into, "takeErrors") }

// promptWatcher is a script for the page's own world, since the debugger does not tell when a page has the browser ask the user something.
// It wraps the functions that do so, but only while an action lasts. ts/prompts.ts is its other end.
const promptWatcher = `(channel, Custom, add, send) => {
	const {apply, defineProperty} = Reflect, Wrapper = Proxy;
	const asking = () => [
		[window.Geolocation?.prototype, ["getCurrentPosition", "watchPosition"], () => "geolocation"],
		[window.Notification, ["requestPermission"], () => "notifications"],
		[window.PushManager?.prototype, ["subscribe"], () => "notifications"],
		[window.Clipboard?.prototype, ["read", "readText"], () => "clipboard-read"],
		[window.MediaDevices?.prototype, ["getUserMedia"], (wanted) => wanted?.video ? "camera" : "microphone"],
		[window.MediaDevices?.prototype, ["getDisplayMedia"], () => "screen"],
		[window.CredentialsContainer?.prototype, ["get", "create"], (wanted) => wanted?.publicKey && wanted.mediation != "conditional" && "passkey"],
	];
	const open = new Set();
	let unwrap = [];
	const wrap = (owner, name, kindOf) => {
		const original = owner?.[name];
		if (typeof original != "function") return;
		const value = new Wrapper(original, {apply(_, self, args) {
			const result = apply(original, self, args), ask = {kind: kindOf(args[0])};
			if (!ask.kind) return result;
			open.add(ask);
			if (ask.kind != "passkey" && ask.kind != "screen") unwrap.push(() => open.delete(ask)); // those two block later actions
			return result?.finally?.(() => open.delete(ask)) ?? result;
		}});
		if (defineProperty(owner, name, {value})) unwrap.push(() => owner[name] === value && defineProperty(owner, name, {value: original}));
	};
	const end = () => {
		for (const undo of unwrap.splice(0)) undo();
	};
	add(channel + "end", end);
	add(channel + "begin", () => {
		end();
		for (const [owner, names, kindOf] of asking()) for (const name of names) wrap(owner, name, kindOf);
	});
	add(channel + "prompts", () => send(new Custom(channel + "prompts!", {detail: [...open].map((ask) => ask.kind).join("\0")})));
}`
