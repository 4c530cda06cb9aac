// Keeps the link to the relay up.

import { encodeFrame } from "../../relay/ts/frame.ts";
import { linkUrl, runLink } from "../../relay/ts/link.ts";
import type { Pairing } from "../../relay/ts/wire.gen.ts";
import { awaitChange, type Finding, readFolder } from "./lookout.ts";
import type { Link } from "./messages.ts";
import { currentPairing, isListening } from "./pairing.ts";
import { delay } from "./promises.ts";
import { wakeOnChange } from "./revival.ts";
import { followUpgrade } from "./upgrade.ts";

const RETRY_MS = 200;
// Chrome stops a worker, and so closes its socket, after 30 s without a message.
const HEARTBEAT_MS = 20_000;
// The user can narrow this. The browser would then ignore the blocking of sites, and keep the relay's answers from us.
const ALL_SITES = { origins: ["http://*/*", "https://*/*"] };

export interface RelayListener {
  onUp(): void;
  onDown(): void;
  onFrame(frame: Uint8Array, remote: boolean): void;
  onState(link: Link): void;
}

export class RelayLink {
  #listener: RelayListener;
  #socket: WebSocket | undefined;
  #send: ((frame: Uint8Array) => void) | undefined;
  #link: Link | undefined;
  #attempt = new AbortController();
  #finding: Finding = { refused: false, folder: "" };

  constructor(listener: RelayListener) {
    this.#listener = listener;
  }

  /** A frame sent while the link is down is dropped: its call has already been answered as broken. */
  send(frame: Uint8Array): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#send?.(frame);
  }

  drop(): void {
    this.#socket?.close();
  }

  /** Gives up whatever rests on the pairing, or the access to sites, as it was. */
  startOver(): void {
    this.#attempt.abort();
    this.drop();
  }

  async keepUp(): Promise<never> {
    setInterval(() => this.send(encodeFrame({ kind: "heartbeat" })), HEARTBEAT_MS);
    for (let failures = 0; ; ) {
      this.#attempt = new AbortController();
      const { signal } = this.#attempt;
      this.#finding.folder = await readFolder();
      const failed = await this.#run(signal).then(
        () => this.#finding.refused,
        () => true,
      );
      failures = failed && !signal.aborted ? failures + 1 : 0;
      if (signal.aborted) continue;
      await delay(RETRY_MS);
      // A failure may be a passing one. The tries grow rare, so that they too let the worker stop.
      const retry = failures ? [AbortSignal.timeout(RETRY_MS * 2 ** failures)] : [];
      await awaitChange(this.#finding, AbortSignal.any([signal, ...retry]));
    }
  }

  #enter(state: Link["state"], pairing?: Pairing): void {
    const { port, remote } = pairing ?? {};
    this.#finding = { ...this.#finding, port, refused: state === "refused" };
    wakeOnChange(this.#finding);
    if (state === this.#link?.state && port === this.#link.port && remote === this.#link.remote) return;
    this.#link = { state, port, remote };
    this.#listener.onState(this.#link);
  }

  async #run(superseded: AbortSignal): Promise<void> {
    if (!(await chrome.permissions.contains(ALL_SITES))) return this.#enter("limited");
    const pairing = await currentPairing();
    const listening = pairing && (await isListening(pairing));
    await followUpgrade(); // a new relay has rewritten the folder by the time it answers
    if (!pairing) return this.#enter("unpaired");
    if (!listening) return this.#enter("waiting", pairing);
    superseded.throwIfAborted();
    this.#socket = new WebSocket(linkUrl(pairing));
    try {
      await runLink(this.#socket, pairing, {
        role: "browser",
        version: chrome.runtime.getManifest().version,
        onOpen: (send) => {
          this.#send = send;
          this.#listener.onUp();
          this.#enter("connected", pairing);
        },
        onFrame: (frame) => this.#listener.onFrame(frame, !!pairing.remote),
      });
    } catch {
      return this.#enter("refused", pairing);
    }
    this.#send = undefined;
    this.#listener.onDown();
    this.#enter("waiting", pairing);
  }
}
