// Runs core.wasm, and starts it again if it dies.

import { encodeFrame, type Frame, MAX_FRAME, toBody } from "../../relay/ts/frame.ts";
import { delay } from "./promises.ts";
import { Process } from "./wasi.ts";

const RESTART_DELAY_MS = 200;
/** Set in a frame's length, which no relay can reach, these say that it comes from one of our pages, or from another machine. */
const LOCAL = 2 ** 31;
const REMOTE = 2 ** 30;

/** Answers a request with what work gives or throws. It reaches the run of the core that asked, and never a later one. */
export type Answer = (request: Frame, work: Promise<unknown>) => void;

/** Tells the core of one of the events that core/port lists. */
export type Report = (event: string, tab?: number, detail?: object) => void;

function writeFrame(process: Process, frame: Uint8Array, flags = 0): void {
  const prefix = new Uint8Array(4);
  new DataView(prefix.buffer).setUint32(0, frame.length + flags);
  process.write(prefix, frame);
}

async function resultOf({ id }: Frame, work: Promise<unknown>): Promise<Frame> {
  try {
    const value = await work;
    if (value instanceof Uint8Array) return { kind: "result", id, blob: value };
    const body = toBody(value);
    if (body.length > MAX_FRAME - 1024) throw new Error("result too large"); // core/wire knows these words
    return { kind: "result", id, body };
  } catch (error) {
    return { kind: "result", id, error: (error as Error).message || "the browser gave no reason" };
  }
}

/** Thrown through the core, which ends it. It is no Error, whose stack would keep the old memory alive. */
class Renewal {
  firstFrame?: Uint8Array;
}

export class Core {
  #process: Process;
  #onFrame: (frame: Uint8Array, answer: Answer) => void;

  constructor(onFrame: (frame: Uint8Array, answer: Answer) => void) {
    this.#onFrame = onFrame;
    this.#process = this.#newProcess();
  }

  #newProcess(): Process {
    const answer: Answer = async (request, work) => writeFrame(process, encodeFrame(await resultOf(request, work)));
    // The core writes each frame, after its length, in one piece.
    const process: Process = new Process((bytes) => this.#onFrame(bytes.slice(4), answer));
    return process;
  }

  /** What is sent before the core has started waits for it. */
  send(frame: Frame | Uint8Array): void {
    writeFrame(this.#process, frame instanceof Uint8Array ? frame : encodeFrame(frame));
  }

  report: Report = (method, tab, detail = {}) => this.send({ kind: "event", method, tab, body: toBody(detail) });

  sendLocal(frame: Frame): void {
    writeFrame(this.#process, encodeFrame(frame), LOCAL);
  }

  sendRelayed(frame: Uint8Array, remote: boolean): void {
    // A longer one could spell a flag with its length.
    if (frame.length <= MAX_FRAME) writeFrame(this.#process, frame, remote ? REMOTE : 0);
  }

  /** Carries out port.OpRenew. It must be called while the core writes that request. */
  renew({ call, blob }: Frame): void {
    if (call === this.#process.writes) throw Object.assign(new Renewal(), { firstFrame: blob });
  }

  async keepRunning(onCrash: () => void): Promise<never> {
    const module = await WebAssembly.compileStreaming(fetch(chrome.runtime.getURL("core.wasm")));
    for (;;) {
      const cause = await this.#process.run(module).catch((error: unknown) => error);
      this.#process = this.#newProcess();
      if (cause instanceof Renewal) {
        if (cause.firstFrame) this.send(cause.firstFrame);
        continue;
      }
      console.error("The core stopped.", cause);
      onCrash();
      await delay(RESTART_DELAY_MS);
    }
  }
}
