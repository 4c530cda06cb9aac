// Runs core.wasm, and starts it again if it dies.

import { encodeFrame, type Frame, MAX_FRAME } from "../../relay/ts/frame.ts";
import { Process } from "./wasi.ts";

const RESTART_DELAY_MS = 200;
/** Set in a frame's length, which no relay can reach, it says that the frame comes from one of our pages. */
const LOCAL = 2 ** 31;

/** Sends to the run of the core that it came with, so that an answer never reaches a later one. */
export type Answer = (frame: Frame) => void;

function writeFrame(process: Process, frame: Uint8Array, flags = 0): void {
  const prefix = new Uint8Array(4);
  new DataView(prefix.buffer).setUint32(0, frame.length + flags);
  process.write(prefix, frame);
}

function encodeWithinLimit(frame: Frame): Uint8Array {
  const tooLarge = frame.kind === "result" && (frame.body?.length ?? 0) > MAX_FRAME - 1024;
  return encodeFrame(tooLarge ? { kind: "result", id: frame.id, error: "result too large" } : frame);
}

export class Core {
  #process: Process;
  #onFrame: (frame: Uint8Array, answer: Answer) => void;

  constructor(onFrame: (frame: Uint8Array, answer: Answer) => void) {
    this.#onFrame = onFrame;
    this.#process = this.#newProcess();
  }

  #newProcess(): Process {
    const answer: Answer = (frame) => writeFrame(process, encodeWithinLimit(frame));
    // The core writes each frame, after its length, in one piece.
    const process: Process = new Process((bytes) => this.#onFrame(bytes.slice(4), answer));
    return process;
  }

  /** What is sent before the core has started waits for it. */
  send(frame: Frame | Uint8Array): void {
    writeFrame(this.#process, frame instanceof Uint8Array ? frame : encodeFrame(frame));
  }

  sendLocal(frame: Frame): void {
    writeFrame(this.#process, encodeFrame(frame), LOCAL);
  }

  async keepRunning(onCrash: () => void): Promise<never> {
    const module = await WebAssembly.compileStreaming(fetch(chrome.runtime.getURL("core.wasm")));
    for (;;) {
      await this.#process.run(module).catch((error) => console.error("The core stopped.", error));
      this.#process = this.#newProcess();
      onCrash();
      await new Promise((resolve) => setTimeout(resolve, RESTART_DELAY_MS));
    }
  }
}
