package probe

import (
	"context"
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
	const answer = (question, give) => add(channel + question, () => send(new Custom(channel + question + "!", {detail: give()})));
	const {wrap, onBegin, onEnd, whileLoading} = (%s)(channel, add);
	(%s)(add, answer);
	(%s)(answer);
	(%s)(wrap, onBegin, onEnd, answer);
	(%s)(wrap, onBegin, whileLoading, answer);
})(%q, CustomEvent, addEventListener.bind(window), dispatchEvent.bind(window))`,
		wrapping, errorListener, downloadListener, promptWatcher, timerWatcher, channel())
}

// wrapping lets the watchers wrap the browser's functions, but only while an action lasts or a tab's page loads. A wrapper's observer gives the call's result.
const wrapping = `(channel, add) => {
	const {apply, defineProperty} = Reflect, Wrapper = Proxy, undoing = [];
	const end = () => {
		for (const undo of undoing.splice(0)) undo();
	};
	let loading = window == top && document.readyState == "loading";
	add(channel + "end", end);
	add(channel + "begin", () => (loading = false, end()));
	const whileLoading = (begin) => {
		if (!loading) return;
		begin();
		const after = AbortSignal.timeout.bind(AbortSignal); // unlike a timer, it takes none of the page's ids
		add("load", () => after(4000).onabort = () => loading && end());
	};
	const wrap = (owner, name, observe) => {
		const original = owner?.[name];
		if (typeof original != "function") return;
		let wrapped = true; // the page may keep the wrapper
		const value = new Wrapper(original, {apply(_, self, args) {
			const result = apply(original, self, args);
			return wrapped ? observe(result, args) : result;
		}});
		if (!defineProperty(owner, name, {value})) return;
		undoing.push(() => (wrapped = false, owner[name] === value && defineProperty(owner, name, {value: original})));
	};
	return {wrap, whileLoading, onBegin: (begin) => add(channel + "begin", begin), onEnd: (undo) => undoing.push(undo)};
}`

// errorListener is a script for the page's own world, which keeps its first uncaught errors until the probe asks.
// The debugger would tell of them too, but only together with all that the page logs.
const errorListener = `(add, answer) => {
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
	answer("errors", () => {
		const all = errors;
		errors = "", count = 0;
		return all;
	});
}`

// TakingErrors asks for the errors that the document has not caught since it was last asked.
func TakingErrors(into *[]string) Request { return request(into, "takeErrors") }

// downloadListener is a script for the page's own world, which keeps the addresses of the download links that were followed in the last 5 seconds.
const downloadListener = `(answer) => {
	const Stamped = Event;
	let asked = [];
	window.navigation?.addEventListener?.("navigate", (event) => {
		if (event.isTrusted && event.downloadRequest !== null) asked = [...asked.slice(-100), [event.timeStamp, event.destination.url.slice(0, 2000)]];
	});
	answer("downloads", () => {
		const since = new Stamped("").timeStamp - 5000;
		return asked.splice(0).filter(([at]) => at > since).map(([, url]) => url).join("\0");
	});
}`

// TakeDownloads returns the addresses that the document has just asked the browser to download, each only once.
func (p *Probe) TakeDownloads(ctx context.Context) ([]string, error) {
	return call[[]string](ctx, p, "takeDownloads")
}

// promptWatcher is a script for the page's own world, since the debugger does not tell when a page has the browser ask the user something.
// ts/prompts.ts is its other end.
const promptWatcher = `(wrap, onBegin, onEnd, answer) => {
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
	const observer = (kindOf) => (result, args) => {
		const ask = {kind: kindOf(args[0])};
		if (!ask.kind) return result;
		open.add(ask);
		if (ask.kind != "passkey" && ask.kind != "screen") onEnd(() => open.delete(ask)); // those two block later actions
		return result?.finally?.(() => open.delete(ask)) ?? result;
	};
	onBegin(() => {
		for (const [owner, names, kindOf] of asking()) for (const name of names) wrap(owner, name, observer(kindOf));
	});
	answer("prompts", () => [...open].map((ask) => ask.kind).join("\0"));
}`

// timerWatcher is a script for the page's own world, which tells when the timers that are set during an action or a load are due.
// ts/pagetimers.ts is its other end. It goes by the clock of events, since a page may have replaced the others.
const timerWatcher = `(wrap, onBegin, whileLoading, answer) => {
	const Stamped = Event, sourceOf = Function.prototype.call.bind(Function.prototype.toString);
	let news = "";
	const note = (...fields) => {
		if (news.length < 100000) news += fields.join(" ") + "\0";
	};
	const set = (id, [callback, ms]) => {
		if (typeof id != "number" || typeof callback != "function" || typeof (ms ?? 0) != "number") return id;
		note(id, new Stamped("").timeStamp, ms || 0, +!!window.event?.isTrusted, sourceOf(callback).slice(0, 100).replaceAll("\0", ""));
		return id;
	};
	const clear = (result, [id]) => (typeof id == "number" && note(id), result);
	const watch = () => {
		news = "";
		wrap(window, "setTimeout", set);
		wrap(window, "clearTimeout", clear);
	};
	onBegin(watch);
	whileLoading(watch);
	answer("timers", () => {
		const all = news;
		news = "";
		return all;
	});
}`
