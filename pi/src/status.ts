// The entry in Pi's status line. It follows replies, so it costs no call of its own.

import type { ExtensionUIContext } from "@earendil-works/pi-coding-agent";
import type { Reply } from "./reply.ts";
import { clip } from "./text.ts";

const TITLE_WIDTH = 40;

const IDLE = "idle";
const DISCONNECTED = "off (/chrome connect)";
const NO_BROWSER = "not connected (/chrome doctor)";
const PAUSED = "with you (/chrome resume)";
const AMBIGUOUS = "several browsers (/chrome profile)";

export class StatusLine {
  #ui?: ExtensionUIContext;
  #text = IDLE;
  #relayLost = false;

  /** Must be given undefined at the end: Pi's context throws once its session has been replaced, and a socket may outlive that by a moment. */
  showIn(ui: ExtensionUIContext | undefined): void {
    this.#ui = ui;
    this.#draw();
  }

  showLink(up: boolean): void {
    this.#relayLost = !up;
    this.#draw();
  }

  showDisconnected(): void {
    this.#text = DISCONNECTED;
    this.#relayLost = false;
    this.#draw();
  }

  follow(reply: Reply): void {
    this.#text = describe(reply, this.#text);
    this.#draw();
  }

  #draw(): void {
    this.#ui?.setStatus("pi-browser", `browser: ${this.#relayLost ? "relay stopped" : this.#text}`);
  }
}

function describe({ ok, error, tab, data }: Reply, before: string): string {
  if (error?.code === "NO_BROWSER" || data?.browsers?.length === 0) return NO_BROWSER;
  if (error?.code === "BROWSER_AMBIGUOUS") return AMBIGUOUS;
  if (data?.paused !== undefined) return data.paused ? PAUSED : "connected";
  if (before === PAUSED && !(ok && tab)) return before; // the side panel can resume too
  if (tab && tab.owner !== "user") return clip(tab.title || tab.url, TITLE_WIDTH);
  const troubled = before === NO_BROWSER || before === AMBIGUOUS;
  if (data?.kept?.length) return `${data.kept.length} ${data.kept.length === 1 ? "tab" : "tabs"} kept`;
  // Tidying succeeds with no browser too, so it is no sign that one has come.
  if (data?.kept) return troubled ? before : "connected";
  return ok && (troubled || before === IDLE || before === DISCONNECTED) ? "connected" : before;
}
