// What each subcommand of /chrome does.

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { BrowserStatus } from "../../relay/ts/wire.gen.ts";
import { type Output, runBinary } from "./binary.ts";
import type { Picks } from "./picks.ts";
import type { Reply } from "./reply.ts";
import type { BrowserSession } from "./session.ts";
import { oneLine } from "./text.ts";

export interface Invocation {
  session: BrowserSession;
  picks: Picks;
  ctx: ExtensionContext;
  argument: string;
  signal: AbortSignal;
}

export interface Subcommand {
  name: string;
  /** What its argument is called, if it takes one. */
  takes?: string;
  description: string;
  run(invocation: Invocation): Promise<Output>;
  complete?(invocation: Invocation): Promise<AutocompleteItem[]>;
}

const ask = ({ session, ctx, signal }: Invocation, method: string, args?: object): Promise<Reply> =>
  session.ask(ctx, { method, args, signal });

/** Returns a subcommand's body that makes one call with no arguments. */
const asking = (method: string) => (invocation: Invocation) => ask(invocation, method);

const status = asking("browser_status");

const onOrOff = async () => ["on", "off"].map((value) => ({ value, label: value, description: "" }));

export const SUBCOMMANDS: Subcommand[] = [
  { name: "status", description: "Show the connection and this session's tab count", run: status },
  { name: "targets", description: "List the connected browsers", run: targets },
  { name: "profile", takes: "NAME", description: "Choose this session's browser", run: profile, complete: profiles },
  {
    name: "tabs",
    takes: "WORDS",
    description: "List the browser's tabs",
    run: (invocation) => ask(invocation, "browser_tabs", { query: invocation.argument }),
  },
  {
    name: "pick",
    description: "Point at elements in the browser, for your next prompt",
    run: ({ picks, ctx, signal }) => picks.start(ctx, signal),
  },
  { name: "cleanup", description: "Close Pi's unmarked tabs and release yours", run: asking("browser_cleanup") },
  {
    name: "pause",
    description: "Take control: Pi keeps its tabs, and cannot act until you resume",
    run: ({ session, ctx, signal }) => session.use(ctx, { method: "session.pause", signal }),
  },
  { name: "resume", description: "Give control back to Pi", run: asking("session.resume") },
  { name: "release", description: "Keep all of Pi's tabs for yourself, as they stand", run: asking("session.release") },
  {
    name: "label",
    takes: "TEXT",
    description: "Label the browser's profile, to choose it by",
    run: (invocation) => ask(invocation, "browser.configure", { profile: invocation.argument || undefined }),
  },
  {
    name: "window",
    takes: "on|off",
    description: "Open agents' tabs in a window of their own",
    run: agentWindow,
    complete: onOrOff,
  },
  {
    name: "trace",
    takes: "on|off",
    description: "Show each call's steps under its result",
    run: trace,
    complete: onOrOff,
  },
  {
    name: "launch",
    takes: "headed",
    description: "Turn to a fresh browser of this session's own",
    run: launch,
    complete: async () => [{ value: "headed", label: "headed", description: "Show its window" }],
  },
  { name: "attach", takes: "URL", description: "Turn to a running browser, by its debugging address", run: attach },
  { name: "mine", description: "Turn back to your own browser", run: mine },
  { name: "connect", description: "Connect now, or again after disconnect", run: connect },
  { name: "disconnect", description: "Tidy, and keep Pi out of the browser", run: disconnect },
  { name: "setup", takes: "remote|local", description: "Write the extension and say how to load it", run: setup },
  { name: "pair", description: "Show the code that pairs an extension from a store, or an unpaired one", run: pair },
  {
    name: "doctor",
    takes: "--self-test",
    description: "Check each link from Pi to the browser",
    run: doctor,
  },
  { name: "restart", description: "Restart the relay", run: () => runBinary(["daemon", "restart"]) },
  { name: "uninstall", takes: "--force", description: "List what pi-browser has stored, or delete it", run: uninstall },
];

const describe = (browser: BrowserStatus): string =>
  oneLine(`${browser.family} ${browser.version}, profile ${JSON.stringify(browser.profile)}`);

async function targets(invocation: Invocation): Promise<Output> {
  const reply = await status(invocation);
  const rows = (reply.data?.browsers ?? []).map(
    (browser) =>
      `${browser.browserId}  ${describe(browser)}${browser.chosen ? ", chosen" : ""}${browser.ready ? "" : ", not ready"}`,
  );
  return rows.length > 0 ? { ok: true, text: rows.join("\n") } : reply;
}

async function profile(invocation: Invocation): Promise<Output> {
  const { session, ctx, argument, signal } = invocation;
  if (argument && !session.browser.isUsers) {
    return { ok: false, text: "This session has a launched or attached browser. /chrome mine leaves it." };
  }
  if (argument) return session.use(ctx, { method: "browser_status", args: { browser: argument }, signal });
  const { ok, text } = await targets(invocation);
  return { ok, text: `${text}\n/chrome profile NAME chooses a browser by its id, profile label or family.` };
}

async function profiles(invocation: Invocation): Promise<AutocompleteItem[]> {
  if (!invocation.session.browser.isUsers) return []; // asking would launch a browser
  const browsers = (await status(invocation)).data?.browsers ?? [];
  return browsers.map((browser) => ({
    value: browser.browserId,
    label: oneLine(browser.browserId),
    description: describe(browser),
  }));
}

async function agentWindow(invocation: Invocation): Promise<Output> {
  const { argument } = invocation;
  if (!["", "on", "off"].includes(argument)) return { ok: false, text: "/chrome window takes on or off." };
  return ask(invocation, "browser.configure", { agentWindow: argument ? argument === "on" : undefined });
}

async function trace({ session, argument }: Invocation): Promise<Output> {
  if (!["", "on", "off"].includes(argument)) return { ok: false, text: "/chrome trace takes on or off." };
  if (argument) session.traces = argument === "on";
  return { ok: true, text: session.traces ? "Tracing is on. Expand a result to see its steps." : "Tracing is off." };
}

async function launch({ session, ctx, argument }: Invocation): Promise<Output> {
  if (argument && argument !== "headed") return { ok: false, text: "/chrome launch takes nothing, or headed." };
  return session.switchTo(ctx, { launch: argument ? "headed" : "headless" });
}

async function attach({ session, ctx, argument }: Invocation): Promise<Output> {
  if (!argument) return { ok: false, text: "/chrome attach takes a port such as 9222, or an http or ws address." };
  return session.switchTo(ctx, { attach: true }, argument);
}

function mine(invocation: Invocation): Promise<Output> {
  return invocation.session.browser.isUsers ? status(invocation) : invocation.session.switchTo(invocation.ctx, {});
}

function connect(invocation: Invocation): Promise<Output> {
  invocation.session.connect(invocation.ctx);
  return status(invocation);
}

async function disconnect({ session, ctx }: Invocation): Promise<Output> {
  const tidied = await session.disconnect(ctx);
  const off = "Disconnected. Browser tools stay off in this session until /chrome connect.";
  return { ok: tidied?.ok ?? true, text: tidied ? `${tidied.text}\n${off}` : off };
}

async function setup({ argument }: Invocation): Promise<Output> {
  if (!argument) return runBinary(["setup"]);
  if (!["remote", "local"].includes(argument)) {
    return { ok: false, text: "/chrome setup takes nothing, or where the browser is: remote or local." };
  }
  return runBinary(["setup", `--${argument}`]);
}

/** A command's output is shown to the user, and is neither sent to the model nor saved with the session. */
async function pair(): Promise<Output> {
  const { ok, text } = await runBinary(["pair"]);
  const how =
    "Click pi-browser in the browser's toolbar, and paste this code there. It is a secret, so put it nowhere else.";
  return { ok, text: ok ? `${how}\n\n${text}` : text };
}

async function doctor({ session, ctx, argument }: Invocation): Promise<Output> {
  if (argument && argument !== "--self-test")
    return { ok: false, text: "/chrome doctor takes nothing, or --self-test." };
  if (argument) ctx.ui.setWidget("pi-browser-self-test", ["Running the self-test. It takes under a minute."]);
  const output = await session.browser.doctor(ctx.sessionManager.getSessionId(), !!argument);
  if (argument) session.context?.ui.setWidget("pi-browser-self-test", undefined);
  return output;
}

async function uninstall({ session, ctx, argument }: Invocation): Promise<Output> {
  if (!argument) return runBinary(["uninstall"]);
  if (argument !== "--force") return { ok: false, text: "/chrome uninstall takes nothing, or --force." };
  await session.disconnect(ctx); // or quitting would start a relay again, to end the session
  return runBinary(["uninstall", "--force"]);
}
