// A session's way to the relay: it starts the relay for a call, and finds it again after a break.

import { setTimeout as delay } from "node:timers/promises";
import { aborted } from "node:util";
import { findPairingFile } from "./binary.ts";
import { version } from "./catalog.ts";
import type { Call, Connection, Envelope } from "./connection.ts";
import { failure, type Reply } from "./reply.ts";

const REJOIN_EVERY_MS = 1000;

/** Does nothing until asked, and nothing after close. */
export class Relay {
  readonly #envelope: Envelope;
  readonly #onLink: (up: boolean) => void;
  readonly #life = new AbortController();
  #connection?: Connection;
  #pairingFile?: string;
  #rejoining = false;

  constructor(envelope: Envelope, onLink: (up: boolean) => void) {
    this.#envelope = envelope;
    this.#onLink = onLink;
  }

  /** Makes a call, and starts the relay if need be. Every failure is a reply. */
  async call(call: Call): Promise<Reply> {
    const { signal } = call;
    try {
      if (!this.#connection?.isOpen) await Promise.race([this.#start(), ...(signal ? [aborted(signal, this)] : [])]);
      if (signal?.aborted) return failure("CANCELLED", "The call was cancelled before it was sent.");
      if (!this.#connection?.isOpen) throw new Error("it closed the link");
    } catch (error) {
      const cause = (error as Error).message.replace(/\.$/, "");
      return failure("NO_BROWSER", `The relay cannot be reached: ${cause}. \`/chrome doctor\` checks each link.`);
    }
    return this.#connection.call(this.#envelope, call);
  }

  /** Makes a call only if there is a link. */
  callIfLinked(call: Call): Promise<Reply> | undefined {
    return this.#connection?.isOpen ? this.#connection.call(this.#envelope, call) : undefined;
  }

  /** Links in the background as soon as the relay runs, without starting it, lest the core take the session for vanished. */
  async rejoin(): Promise<void> {
    if (this.#rejoining) return;
    this.#rejoining = true;
    // If the program cannot run, the next call says why.
    this.#pairingFile ??= await findPairingFile("status", this.#life.signal).catch(() => this.#pairingFile);
    while (this.#pairingFile && !this.#life.signal.aborted && !this.#connection?.isOpen) {
      await this.#link(this.#pairingFile).catch(() => delay(REJOIN_EVERY_MS, undefined, { ref: false }));
    }
    this.#rejoining = false;
  }

  close(): void {
    this.#life.abort();
  }

  async #start(): Promise<void> {
    this.#pairingFile = await findPairingFile("start", this.#life.signal);
    await this.#link(this.#pairingFile);
  }

  async #link(pairingFile: string): Promise<void> {
    const { Connection } = await import("./connection.ts");
    const connection = await Connection.open(pairingFile, version, this.#life.signal);
    if (this.#connection?.isOpen) return connection.close(); // another attempt got there first
    this.#connection = connection;
    connection.send({ kind: "presence", ...this.#envelope });
    this.#onLink(true);
    void connection.closed.then(() => {
      if (this.#life.signal.aborted || this.#connection !== connection) return;
      this.#onLink(false);
      return this.rejoin();
    });
  }
}
