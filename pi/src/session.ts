// Maps the life of a Pi session onto that of a browser session.

import { homedir } from "node:os";
import type { ExtensionAPI, ExtensionContext, SessionShutdownEvent } from "@earendil-works/pi-coding-agent";
import { BrowserChoice, type Choice } from "./choice.ts";
import type { Call, Envelope } from "./connection.ts";
import { Relay } from "./relay.ts";
import { failure, type Reply } from "./reply.ts";
import { load, type State, save } from "./saved.ts";
import { StatusLine } from "./status.ts";
import { tell } from "./text.ts";

// Pi's next prompt, and its exit, wait for tidying. The core finishes it even if nobody waits.
const TIDY_TIMEOUT_MS = 10_000;

function envelopeOf(ctx: ExtensionContext): Envelope {
  return { session: ctx.sessionManager.getSessionId(), client: "pi", dir: ctx.cwd, userHome: homedir() };
}

/** Lives as long as one instance of the extension: Pi makes another for each session, and on /reload. */
export class BrowserSession {
  readonly #pi: ExtensionAPI;
  readonly #status = new StatusLine();
  readonly browser: BrowserChoice;
  #state: State = "unused";
  #relay?: Relay;
  /** Set while the session lives. Pi hands no context to completions. */
  context?: ExtensionContext;
  /** Whether the model's calls ask for a trace. */
  traces = false;

  constructor(pi: ExtensionAPI) {
    this.#pi = pi;
    this.browser = new BrowserChoice(pi);
  }

  restore(ctx: ExtensionContext, reloaded: boolean): void {
    this.context = ctx;
    const { state, choice } = load(ctx);
    this.#state = state;
    this.browser.restore(choice, reloaded);
    this.#status.showIn(ctx.ui);
    if (this.#state === "disconnected") this.#status.showDisconnected();
    if (this.#state === "using") void this.#relayFor(ctx).rejoin();
  }

  /** Makes a call that may leave something to tidy. */
  use(ctx: ExtensionContext, call: Call): Promise<Reply> {
    if (this.#state === "unused") this.#setState(ctx, "using");
    return this.ask(ctx, call);
  }

  /** Makes a call that leaves nothing to tidy. */
  async ask(ctx: ExtensionContext, call: Call): Promise<Reply> {
    if (this.#state === "disconnected") {
      return failure("NO_BROWSER", "The user has disconnected the browser. Only they can undo that: /chrome connect.");
    }
    const relay = this.#relayFor(ctx);
    const needsBrowser = !this.browser.isUsers && call.method.startsWith("browser");
    const reply = await (needsBrowser ? this.#callChosen(ctx, relay, call) : relay.call(call));
    if (relay === this.#relay) this.#status.follow(reply);
    return reply;
  }

  /** Makes a call in the background, which starts neither the relay nor a browser, and does not show on the status line. */
  async askIfLinked(call: Call): Promise<Reply> {
    const { browserId } = this.browser.current;
    const sent = (this.browser.isUsers || browserId) && this.#relay?.callIfLinked({ ...call, browser: browserId });
    return sent || failure("NO_BROWSER", "No browser is connected.");
  }

  /** Names the browser in each call, so that none falls back on the user's. */
  async #callChosen(ctx: ExtensionContext, relay: Relay, call: Call): Promise<Reply> {
    if (this.#state === "unused") this.#setState(ctx, "using");
    const known = this.browser.current.browserId;
    const obstacle = await this.browser.prepare(envelopeOf(ctx), call);
    const { browserId, launch } = this.browser.current;
    if (obstacle) return obstacle;
    if (browserId !== known && this.context) this.#setState(ctx, this.#state);
    const reply = browserId ? await relay.call({ ...call, browser: browserId }) : undefined;
    if (reply && !(reply.error?.code === "NO_BROWSER" && reply.text.includes(browserId ?? ""))) return reply;
    this.browser.lose();
    return failure(
      "NO_BROWSER",
      launch
        ? "The session's browser has closed, and its tabs with it. The next call launches another."
        : "The attached browser is not connected. If another try fails too, the user must run /chrome attach.",
    );
  }

  /** Ends the session's work in one browser and switches to another. If that cannot be had, it stays the choice all the same. */
  async switchTo(ctx: ExtensionContext, choice: Choice, address?: string): Promise<Reply> {
    const ended = this.#state === "using" ? await this.#end(ctx) : undefined;
    this.browser.choose(choice, address);
    this.#setState(ctx, "unused");
    const reply = await this.ask(ctx, { method: "browser_status" });
    return ended ? { ...reply, text: `${ended.text}\n${reply.text}` } : reply;
  }

  async endTurn(ctx: ExtensionContext, aborted: boolean): Promise<void> {
    if (this.#state !== "using") return;
    const signal = AbortSignal.timeout(TIDY_TIMEOUT_MS);
    const reply = await this.ask(ctx, { method: aborted ? "turn.abort" : "turn.end", signal });
    for (const note of reply.data?.notes ?? []) if (this.context) tell(ctx, note, "warning");
    // That the relay cannot be reached is on the status line already.
    if (!reply.ok && reply.error?.code !== "NO_BROWSER" && this.context) {
      const cause = signal.aborted ? "The browser did not answer in time." : reply.text;
      tell(ctx, `Browser tabs may not have been tidied. ${cause} /chrome cleanup tries again.`, "warning");
    }
  }

  async shutDown(ctx: ExtensionContext, reason: SessionShutdownEvent["reason"]): Promise<void> {
    this.context = undefined;
    this.#status.showIn(undefined);
    if (reason === "reload" || this.#state !== "using") this.#dropLink();
    else if ((await this.#end(ctx)).ok) this.#setState(ctx, "unused");
  }

  /** Refuses calls until connect. Returns the reply to ending the browser session, if there was one to end. */
  async disconnect(ctx: ExtensionContext): Promise<Reply | undefined> {
    const wasUsing = this.#state === "using";
    this.#setState(ctx, "disconnected");
    this.#status.showDisconnected();
    if (wasUsing) return this.#end(ctx);
    this.#dropLink();
  }

  connect(ctx: ExtensionContext): void {
    if (this.#state === "disconnected") this.#setState(ctx, "unused");
  }

  async #end(ctx: ExtensionContext): Promise<Reply> {
    const relay = this.#relayFor(ctx);
    this.#relay = undefined;
    this.browser.lose();
    const reply = await relay.call({ method: "session.end", signal: AbortSignal.timeout(TIDY_TIMEOUT_MS) });
    relay.close();
    return reply;
  }

  #dropLink(): void {
    this.#relay?.close();
    this.#relay = undefined;
  }

  #setState(ctx: ExtensionContext, state: State): void {
    this.#state = state;
    save(this.#pi, ctx, { state, choice: { ...this.browser.current } });
  }

  #relayFor(ctx: ExtensionContext): Relay {
    this.#relay ??= new Relay(envelopeOf(ctx), (up) => this.#status.showLink(up));
    return this.#relay;
  }
}
