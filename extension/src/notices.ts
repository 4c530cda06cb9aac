// Passes the debugger's events to the core, and thins those of a tab that floods. All sessions share the worker's one
// thread, and encoding and decoding an event costs several times as much as receiving it.

import { type Frame, toBody } from "../../relay/ts/frame.ts";
import { abridge, isConsole, isEssential, isOfRequest, isProblem, type Notice, sizeOf } from "./noticekinds.ts";

const TICK_MS = 100;
/** A tab may keep sending this many events a tick. */
const STEADY = 50;
/** A large event counts once more for each so many characters. */
const CHARS_PER_EVENT = 4000;
const KEPT_CHARS = 8_000_000;
const BATCH_CHARS = 500_000;

interface Limits {
  /** How many events may come at once before the rest are held back. */
  burst: number;
  /** How many of the latest are then kept, of each kind. */
  kept: number;
}

// The browser replays up to 1,000 messages. With fewer kept, one could be counted as lost and then come after all.
const CONSOLE: Limits = { burst: 500, kept: 1000 };
const OTHERS: Limits = { burst: 2000, kept: 250 };

interface Held {
  notice: Notice;
  size: number;
  order: number;
}

/** The latest events of one kind from one session. */
interface Lane extends Omit<Notice, "params"> {
  held: Held[];
  size: number;
  lost: number;
}

type Send = (method: string, body: unknown, child?: string) => void;

/** A leaky bucket. What overflows it waits until the flood is over, or until something comes that must follow it. */
class Throttle {
  #limits: Limits;
  #send: Send;
  #level = 0;
  #count = 0;
  #lanes = new Map<string, Lane>();
  /** The steps of requests are abridged and never dropped, so that the core knows how each one ends. */
  #steps: Held[] = [];

  constructor(limits: Limits, send: Send) {
    this.#limits = limits;
    this.#send = send;
  }

  get idle(): boolean {
    return this.#level === 0;
  }

  take(notice: Notice): void {
    const { burst } = this.#limits;
    const size = sizeOf(notice.params);
    this.#level = Math.min(this.#level + 1 + Math.floor(size / CHARS_PER_EVENT), burst + STEADY);
    if (this.#level <= burst && this.#lanes.size + this.#steps.length === 0) {
      this.#send(notice.method, notice.params, notice.child);
    } else if (isOfRequest(notice)) {
      const abridged = abridge(notice);
      this.#steps.push({ notice: abridged, size: sizeOf(abridged.params), order: this.#count++ });
      if (this.#steps.length >= this.#limits.kept) this.#sendBatches(this.#steps.splice(0));
    } else {
      this.#hold({ notice, size, order: this.#count++ });
    }
  }

  #hold(event: Held): void {
    const { child, method } = event.notice;
    const key = `${child} ${method} ${isProblem(event.notice)}`; // so that chatter does not push out errors
    const lane = this.#lanes.get(key) ?? { child, method, held: [], size: 0, lost: 0 };
    this.#lanes.set(key, lane);
    lane.held.push(event);
    lane.size += event.size;
    while (lane.held.length > this.#limits.kept || (lane.size > KEPT_CHARS && lane.held.length > 1)) {
      lane.size -= lane.held.shift()?.size ?? 0;
      lane.lost++;
    }
  }

  tick(): void {
    if (this.#level < this.#limits.burst + STEADY) {
      this.flush();
    } else {
      this.#reportLosses();
      this.#sendBatches(this.#steps.splice(0));
    }
    this.#level = Math.max(this.#level - STEADY, 0);
  }

  flush(): void {
    this.#reportLosses();
    const held = [...this.#lanes.values()].flatMap((lane) => lane.held).concat(this.#steps.splice(0));
    this.#lanes.clear();
    this.#sendBatches(held.sort((a, b) => a.order - b.order));
  }

  #reportLosses(): void {
    for (const lane of this.#lanes.values()) {
      if (lane.lost) this.#send("notices.lost", { method: lane.method, count: lane.lost }, lane.child);
      lane.lost = 0;
    }
  }

  #sendBatches(events: Held[]): void {
    const batch: Notice[] = [];
    let size = 0;
    for (const event of events) {
      batch.push(event.notice);
      size += event.size;
      if (size < BATCH_CHARS && event !== events.at(-1)) continue;
      this.#send("notices.batch", batch.splice(0));
      size = 0;
    }
  }
}

export class Notices {
  #send: (frame: Frame) => void;
  #tabs = new Map<number | undefined, { console: Throttle; others: Throttle }>();

  constructor(send: (frame: Frame) => void) {
    this.#send = send;
  }

  take(tab: number | undefined, notice: Notice): void {
    if (isEssential(notice)) {
      this.flush(tab);
      this.#sender(tab)(notice.method, notice.params, notice.child);
      return;
    }
    const throttles = this.#tabs.get(tab) ?? this.#throttle(tab);
    (isConsole(notice) ? throttles.console : throttles.others).take(notice);
  }

  /** Sends what is held back. The core relies on having a tab's events before any later answer from it. */
  flush(tab: number | undefined): void {
    this.#tabs.get(tab)?.console.flush();
    this.#tabs.get(tab)?.others.flush();
  }

  #sender(tab: number | undefined): Send {
    return (method, body, child) => this.#send({ kind: "notice", tab, child, method, body: toBody(body) });
  }

  #throttle(tab: number | undefined) {
    const send = this.#sender(tab);
    const throttles = { console: new Throttle(CONSOLE, send), others: new Throttle(OTHERS, send) };
    this.#tabs.set(tab, throttles);
    const timer = setInterval(() => {
      throttles.console.tick();
      throttles.others.tick();
      if (!throttles.console.idle || !throttles.others.idle) return;
      clearInterval(timer);
      this.#tabs.delete(tab);
    }, TICK_MS);
    return throttles;
  }
}
