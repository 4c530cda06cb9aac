// A browser other than the user's own: one that is launched for the session, or one that is attached to.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Prepare } from "../../relay/ts/wire.gen.ts";
import { type Output, prepareBrowser, runBinary } from "./binary.ts";
import type { Call, Envelope } from "./connection.ts";
import { underPolicy } from "./policy.ts";
import { failure, type Reply } from "./reply.ts";

/** With neither `launch` nor `attach`, the relay chooses among the browsers that have the extension. */
export interface Choice {
  launch?: "headless" | "headed";
  attach?: boolean;
  /** Known once the browser has been prepared. */
  browserId?: string;
}

const FLAGS = [
  ["browser-launch", "boolean", "Work in a fresh browser of this session's own, with no extension"],
  ["browser-headed", "boolean", "The same, with its window shown"],
  ["browser-cdp", "string", "Work in a running browser: its debugging port, or an http or ws address"],
  ["browser-state", "string", "Load this saved login into the launched browser"],
  ["browser-session-name", "string", "Restore and save the launched browser's login under this name"],
] as const;

const CONFLICT =
  "--browser-cdp goes with no other --browser- flag, since those launch a browser. Tell the user: /chrome launch or /chrome attach chooses.";

export function registerFlags(pi: ExtensionAPI): void {
  for (const [name, type, description] of FLAGS) {
    pi.registerFlag(name, { type, description });
  }
}

/** Brings up the browser that a session has chosen. */
export class BrowserChoice {
  readonly #pi: ExtensionAPI;
  current: Choice = {};
  /** It may hold a token, so it goes into no argument and no session file. */
  #address?: string;
  #prepared = false;
  /** The flags ask for two browsers. */
  #conflicting = false;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
  }

  get isUsers(): boolean {
    return !this.current.launch && !this.current.attach;
  }

  /** Takes up what the session had chosen. Pi's flags outrank that, except after /reload. */
  restore(saved: Choice | undefined, reloaded: boolean): void {
    const flag = (name: string) => this.#pi.getFlag(name);
    const address = this.#text("browser-cdp") || process.env.PI_BROWSER_CDP;
    const launching = FLAGS.some(([name]) => name !== "browser-cdp" && flag(name));
    if (saved && reloaded) this.choose(saved);
    else if (launching) this.choose({ launch: flag("browser-headed") ? "headed" : "headless" });
    else this.choose(address ? { attach: true } : (saved ?? {}), address);
    this.#conflicting = launching && !!flag("browser-cdp") && !this.current.browserId && !!this.current.launch;
  }

  choose(choice: Choice, address?: string): void {
    this.current = choice;
    this.#address = address;
    this.#prepared = false;
    this.#conflicting = false;
  }

  /** The browser has gone, or may have. */
  lose(): void {
    this.#prepared = false;
  }

  /** Returns why the browser cannot be had, if so. An attached one whose address is not known any more may still be connected. */
  async prepare(envelope: Envelope, { method, signal }: Call): Promise<Reply | undefined> {
    const choice = this.current;
    if (this.#prepared || (!choice.launch && !this.#address)) return;
    if (this.#conflicting) return failure("INVALID_ARGUMENT", CONFLICT);
    const confirming = method === "browser_confirm"; // what is held may be the loading of the login
    const wanted: Prepare = { address: this.#address, launch: !!choice.launch, headed: choice.launch === "headed" };
    if (choice.launch) wanted.sessionName = this.#text("browser-session-name");
    if (choice.launch && !confirming) wanted.state = this.#text("browser-state");
    const reply = await underPolicy(this.#pi, envelope.dir, (rules) =>
      prepareBrowser({ ...envelope, ...rules }, wanted, signal),
    );
    if (!reply.ok) return reply;
    choice.browserId = reply.data?.browsers?.find((browser) => browser.chosen)?.browserId;
    this.#prepared = choice === this.current && !confirming;
  }

  /** Runs `pi-browser doctor` with the flags that stand for this choice. */
  doctor(session: string, selfTest: boolean): Promise<Output> {
    const flags = [`--session=${session}`, `--self-test=${selfTest}`];
    if (this.current.launch) flags.push("--launch", `--headed=${this.current.launch === "headed"}`);
    return runBinary(["doctor", ...flags], { env: { ...process.env, PI_BROWSER_CDP: this.#address } });
  }

  #text(name: string): string | undefined {
    const value = this.#pi.getFlag(name);
    return typeof value === "string" ? value : undefined;
  }
}
