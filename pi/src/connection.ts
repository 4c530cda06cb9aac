// One link to the relay, and the calls that wait on it. Loaded on first need, with its libraries.

import { addAbortListener } from "node:events";
import { readFile } from "node:fs/promises";
import type { Socket } from "node:net";
import WebSocket from "ws";
import {
  bodyOf,
  decodeFrame,
  encodeFrame,
  type Frame,
  MAX_ARGUMENTS,
  MAX_FRAME,
  toBody,
} from "../../relay/ts/frame.ts";
import { linkUrl, runLink } from "../../relay/ts/link.ts";
import type { Pairing } from "../../relay/ts/wire.gen.ts";
import { failure, type Reply } from "./reply.ts";

// How long a cancelled call gets to say how far it got. Pi cannot stop, or even quit, until it returns.
const CANCEL_GRACE_MS = 500;

export type Envelope = Required<Pick<Frame, "session" | "client" | "dir" | "userHome">>;

export interface Call {
  method: string;
  args?: unknown;
  browser?: string;
  rules?: Pick<Frame, "agents" | "policy" | "noSensitiveSites">;
  trace?: boolean;
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

interface OpenCall extends Pick<Call, "onProgress"> {
  settle(reply: Reply): void;
}

/** Keeps the process alive only while a call waits. Once closed it stays closed. */
export class Connection {
  /** Resolves when the link has ended, for whatever reason. */
  readonly closed: Promise<void>;
  readonly #opened: Promise<void>;
  readonly #socket: WebSocket;
  readonly #calls = new Map<number, OpenCall>();
  #stream?: Socket;
  #lastId = 0;

  /** Links to a running relay, until `life` aborts. */
  static async open(pairingFile: string, version: string, life: AbortSignal): Promise<Connection> {
    const pairing = await readPairing(pairingFile);
    life.throwIfAborted();
    const connection = new Connection(pairing, version, life);
    await connection.#opened;
    return connection;
  }

  private constructor(pairing: Pairing, version: string, life: AbortSignal) {
    // Not the global WebSocket, which Pi sends through HTTP_PROXY even to loopback.
    this.#socket = new WebSocket(linkUrl(pairing), { maxPayload: MAX_FRAME, perMessageDeflate: false });
    this.#socket.once("upgrade", ({ socket }) => {
      this.#stream = socket.unref();
    });
    const closing = addAbortListener(life, () => this.close());
    const opened = Promise.withResolvers<void>();
    this.#opened = opened.promise;
    this.closed = runLink(this.#socket, pairing, {
      role: "client",
      version,
      onOpen: () => opened.resolve(),
      onFrame: (bytes) => this.#receive(bytes),
    })
      .catch(opened.reject)
      .then(() => {
        closing[Symbol.dispose]();
        this.close();
      });
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  send(frame: Frame): void {
    this.#socket.send(encodeFrame(frame));
  }

  /** Sends a call once, on a link that is open. Every failure is a reply. */
  async call(envelope: Envelope, { method, args, browser, rules, trace, signal, onProgress }: Call): Promise<Reply> {
    const body = toBody(args ?? {});
    if (body.length > MAX_ARGUMENTS) {
      return failure("TOO_LARGE", `The arguments take ${body.length} bytes; the limit is ${MAX_ARGUMENTS}.`);
    }
    const id = ++this.#lastId;
    const { promise: replied, resolve: settle } = Promise.withResolvers<Reply>();
    this.#calls.set(id, { settle, onProgress });
    this.#stream?.ref();
    this.send({ kind: "call", id, method, body, ...rules, ...envelope, browser, trace });

    const cancel = () => {
      this.send({ kind: "cancel", id });
      const cancelled = failure("CANCELLED", "The call was cancelled. What it had already done stays done.");
      setTimeout(() => settle(cancelled), CANCEL_GRACE_MS).unref();
    };
    const cancelling = signal && addAbortListener(signal, cancel);
    const reply = await replied;
    cancelling?.[Symbol.dispose]();
    this.#calls.delete(id);
    if (this.#calls.size === 0) this.#stream?.unref();
    return reply;
  }

  close(): void {
    this.#socket.terminate();
    const unknown =
      "The link to the relay broke during the call, so it may or may not have taken effect. Look at the page before you retry.";
    for (const call of this.#calls.values()) call.settle(failure("OUTCOME_UNKNOWN", unknown));
  }

  #receive(bytes: Uint8Array): void {
    try {
      const frame = decodeFrame(bytes);
      const call = this.#calls.get(frame.id ?? 0);
      if (frame.kind === "reply") call?.settle({ ...bodyOf<Reply>(frame), image: frame.blob });
      if (frame.kind === "progress") call?.onProgress?.(bodyOf<string>(frame));
      if (frame.kind === "refusal") {
        call?.settle(failure("INVALID_ARGUMENT", `The relay refused the call: ${frame.error}.`));
      }
    } catch {
      this.close(); // the frame may have been a reply, whose call would wait for ever
    }
  }
}

async function readPairing(path: string): Promise<Pairing> {
  const text = await readFile(path, "utf8");
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${path} is damaged`); // the parser's message would quote the secret
  }
}
