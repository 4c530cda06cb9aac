package probe

// promptWatcher is a script for the page's own world, since the debugger does not tell when a page has the browser ask the user something.
// It wraps the functions that do so, but only while an action lasts. js/prompts.js is its other end.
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
