// As much of WASI as a Go program needs that has stdin, stdout, a clock and no files.

declare global {
  namespace WebAssembly {
    /** JSPI: lets a module wait on a promise. */
    const Suspending: new (wait: (...args: number[]) => Promise<number>) => ImportValue;
    function promising(start: ExportValue | undefined): () => Promise<void>;
  }
}

const SUCCESS = 0;
const EAGAIN = 6;
const EBADF = 8;
const ENOSYS = 52;
const CLOCK = 0;
const FD_READ = 1;
const NONBLOCKING = 4;
const SUBSCRIPTION_SIZE = 48;
const EVENT_SIZE = 32;
// A module that always has work left must still let the browser's events in.
const YIELD_EVERY_MS = 20;

/** One run of a module. */
export class Process {
  /** How often write has been called. */
  writes = 0;
  #memory!: WebAssembly.Memory;
  #input: Uint8Array[] = [];
  #wake: (() => void) | undefined;
  #yielded = 0;
  #alarm: { due: number; timer: ReturnType<typeof setTimeout> } | undefined;
  #stdout: (bytes: Uint8Array) => void;

  /** stdout is lent the module's memory, and must copy what it keeps. */
  constructor(stdout: (bytes: Uint8Array) => void) {
    this.#stdout = stdout;
  }

  /** Adds bytes to stdin. */
  write(...chunks: Uint8Array[]): void {
    this.writes++;
    this.#input.push(...chunks.filter((chunk) => chunk.length)); // a read of nothing would mean the end
    this.#wake?.();
  }

  /** Settles only when the module exits or traps. */
  async run(module: WebAssembly.Module): Promise<void> {
    const provided = this.#functions();
    const imports = WebAssembly.Module.imports(module).map(({ name }) => [name, provided[name] ?? (() => ENOSYS)]);
    const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: Object.fromEntries(imports) });
    this.#memory = exports.memory as WebAssembly.Memory;
    await WebAssembly.promising(exports._start)().finally(() => clearTimeout(this.#alarm?.timer));
  }

  #view(): DataView {
    return new DataView(this.#memory.buffer);
  }

  #bytes(at: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#memory.buffer, at >>> 0, length);
  }

  /** Go passes one buffer at a time. */
  #buffer(vector: number): Uint8Array {
    return this.#bytes(this.#view().getUint32(vector, true), this.#view().getUint32(vector + 4, true));
  }

  #report(at: number, count: number): number {
    this.#view().setUint32(at, count, true);
    return SUCCESS;
  }

  #functions(): WebAssembly.ModuleImports {
    const none = (count: number, size: number) => this.#report(count, 0) + this.#report(size, 0);
    return {
      args_sizes_get: none,
      environ_sizes_get: none,
      args_get: () => SUCCESS,
      environ_get: () => SUCCESS,
      sched_yield: () => SUCCESS,
      fd_fdstat_set_flags: () => SUCCESS,
      fd_prestat_get: () => EBADF,
      fd_fdstat_get: (fd: number, at: number) => {
        this.#bytes(at, 24).fill(0);
        this.#view().setUint16(at + 2, fd === 0 ? NONBLOCKING : 0, true);
        return SUCCESS;
      },
      clock_time_get: (clock: number, _precision: bigint, at: number) => {
        const ms = clock === 0 ? Date.now() : performance.now() + 1;
        this.#view().setBigUint64(at, BigInt(Math.round(ms * 1000)) * 1000n, true);
        return SUCCESS;
      },
      random_get: (at: number, length: number) => {
        crypto.getRandomValues(this.#bytes(at, length));
        return SUCCESS;
      },
      proc_exit: (status: number) => {
        throw new Error(`the core exited with status ${status}`);
      },
      fd_read: (_fd: number, vector: number, _count: number, at: number) =>
        this.#input.length ? this.#report(at, this.#read(this.#buffer(vector))) : EAGAIN,
      fd_write: (fd: number, vector: number, _count: number, at: number) => {
        const bytes = this.#buffer(vector);
        if (fd === 1) this.#stdout(bytes);
        else console.warn(new TextDecoder().decode(bytes));
        return this.#report(at, bytes.length);
      },
      poll_oneoff: new WebAssembly.Suspending((...args) => this.#poll(...(args as [number, number, number, number]))),
    };
  }

  #read(into: Uint8Array): number {
    let filled = 0;
    for (let chunk = this.#input[0]; chunk && filled < into.length; chunk = this.#input[0]) {
      const taken = chunk.subarray(0, into.length - filled);
      into.set(taken, filled);
      filled += taken.length;
      if (taken.length < chunk.length) this.#input[0] = chunk.subarray(taken.length);
      else this.#input.shift();
    }
    return filled;
  }

  async #poll(subscriptions: number, events: number, count: number, at: number): Promise<number> {
    const wanted = Array.from({ length: count }, (_, i) => {
      const start = subscriptions + i * SUBSCRIPTION_SIZE;
      const view = this.#view();
      return {
        tag: view.getBigUint64(start, true),
        type: view.getUint8(start + 8),
        ns: view.getBigUint64(start + 24, true),
      };
    });
    const clock = wanted.find(({ type }) => type === CLOCK);
    const readable = () => this.#input.length > 0 && wanted.some(({ type }) => type === FD_READ);
    if (!readable()) await this.#sleep(clock ? Number(clock.ns) / 1e6 : undefined);

    const ready = wanted.filter(({ type }) => type === (readable() ? FD_READ : CLOCK));
    for (const [i, { tag, type }] of ready.entries()) {
      const start = events + i * EVENT_SIZE;
      this.#bytes(start, EVENT_SIZE).fill(0);
      this.#view().setBigUint64(start, tag, true);
      this.#view().setUint8(start + 10, type);
    }
    return this.#report(at, ready.length);
  }

  /** Waits for input, or for the time to pass. */
  async #sleep(ms: number | undefined): Promise<void> {
    if (ms === 0 && performance.now() - this.#yielded < YIELD_EVERY_MS) return;
    if (ms !== undefined) this.#ringWithin(Math.min(Math.ceil(ms), 2 ** 30));
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
    this.#wake = undefined;
    this.#yielded = performance.now();
  }

  /** Most waits end by input, so a timer that is due sooner is left running: Go only looks at the clock and waits again. */
  #ringWithin(ms: number): void {
    const due = performance.now() + ms;
    if (this.#alarm && this.#alarm.due <= due + 1) return;
    clearTimeout(this.#alarm?.timer);
    const ring = () => {
      this.#alarm = undefined;
      this.#wake?.();
    };
    this.#alarm = { due, timer: setTimeout(ring, ms) };
  }
}
