// Keeps the link to the relay up.

import { linkUrl, type Pairing, runLink } from "../../relay/ts/link.ts";

const LOOK_EVERY_MS = 1000;

export interface RelayListener {
  onUp(): void;
  onDown(): void;
  onFrame(frame: Uint8Array): void;
}

export class RelayLink {
  #listener: RelayListener;
  #socket: WebSocket | undefined;
  #send: ((frame: Uint8Array) => void) | undefined;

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

  async keepUp(): Promise<never> {
    for (;;) {
      // No relay, or not ours, is the ordinary state; `pi-browser doctor` says which.
      await this.#link().catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
  }

  async #link(): Promise<void> {
    // Read afresh, since setup may have moved the port.
    const pairing: Pairing = await (await fetch(chrome.runtime.getURL("pairing.json"))).json();
    // A WebSocket that fails is logged as an error of the extension, and makes Chrome delay the next.
    const ping = await fetch(`http://127.0.0.1:${pairing.port}/ping`, {
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(2 * LOOK_EVERY_MS),
    });
    if (ping.status !== 204) return;
    this.#socket = new WebSocket(linkUrl(pairing));
    await runLink(this.#socket, pairing, {
      role: "browser",
      version: chrome.runtime.getManifest().version,
      onOpen: (send) => {
        this.#send = send;
        this.#listener.onUp();
      },
      onFrame: (frame) => this.#listener.onFrame(frame),
    });
    this.#send = undefined;
    this.#listener.onDown();
  }
}
