// Passes the debugger's events to the core, and drops those of a flood. All sessions share the worker's one thread,
// and an event costs the core several times as much as receiving it costs the worker.

import { bodyOf, type Frame, toBody } from "../../relay/ts/frame.ts";

/** Of each kind, a session may send this many events at once, and then PER_SECOND. */
const BURST = 1000;
const PER_SECOND = 100;
const REPORT_AFTER_MS = 100;
/** Of the messages that are still queued when the console is turned off, this many pass. The page may leave before the browser can replay them. */
const QUEUED_MESSAGES = 800;

const ESSENTIAL = /^(Page|Target|Inspector|Fetch|Input|WebMCP)\.|^Debugger\.(paused|resumed)$/;
/** The core limits these at their source. */
const CONSOLE = /^Runtime\.(consoleAPICalled|exceptionThrown)$|^Log\.entryAdded$/;
const REQUEST_BEGUN = "Network.requestWillBeSent";
const REQUEST_ENDED = /^Network\.loading(Finished|Failed)$/;
const REQUEST_STEP =
  /^Network\.(\w+ExtraInfo|requestServedFromCache|responseReceived|loading\w+|webSocket(?!FrameSent|FrameReceived)\w+)$/;

interface Params {
  /** What a request is for: Document, Script, Fetch and so on. */
  type?: string;
  requestId?: string;
  redirectResponse?: object;
  frame?: { parentId?: string };
}

type Send = (method: string, body: unknown) => void;

/** Limits the events of one debugger session: a tab's own, or a cross-site frame's. */
class Limiter {
  /** How many commands to turn the console off are under way. */
  muting = 0;
  /** How many messages have come since the latest of those. */
  queued = 0;
  #send: Send;
  #buckets = new Map<string, { level: number; filled: number }>();
  #droppedRequests = new Set<string | undefined>();
  #unanswered = new Set<string | undefined>();
  #counts: Record<string, number> = {};
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: Send) {
    this.#send = send;
  }

  take(method: string, params: Params): void {
    // These are not counted, since the browser may yet replay them. The core marks its count as a lower bound.
    if (this.muting && CONSOLE.test(method) && ++this.queued > QUEUED_MESSAGES) return;
    if (method === "Page.frameNavigated" && !params.frame?.parentId) this.#forgetDocument();
    if (this.#admits(method, params)) this.#send(method, params);
    else this.#drop(method, params);
  }

  /** Tells the core what has been dropped, as core/port describes. */
  report(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#send("notices.dropped", { counts: this.#counts, unanswered: this.#unanswered.size });
    this.#timer = undefined;
    this.#counts = {};
  }

  /** Takes in that the ends of the open requests will never be reported. */
  forgetRequests(): void {
    if (this.#unanswered.size) this.#reportSoon();
    this.#droppedRequests.clear();
    this.#unanswered.clear();
  }

  #reportSoon(): void {
    this.#timer ??= setTimeout(() => this.report(), REPORT_AFTER_MS);
  }

  #admits(method: string, { type, requestId, redirectResponse }: Params): boolean {
    if (ESSENTIAL.test(method) || CONSOLE.test(method) || type === "Document") return true;
    // A request goes or stays whole, so that the core sees the end of each one that it saw begin.
    if (this.#droppedRequests.has(requestId)) return false;
    if (REQUEST_STEP.test(method) || redirectResponse) return true;
    return this.#hasRoom(`${method} ${type}`); // so that a flood of images does not cost a page its API calls
  }

  /** Adds an event to its kind's leaky bucket, if it fits. */
  #hasRoom(kind: string): boolean {
    const now = performance.now();
    const bucket = this.#buckets.get(kind) ?? { level: 0, filled: now };
    const level = Math.max(0, bucket.level - ((now - bucket.filled) / 1000) * PER_SECOND);
    const fits = level + 1 <= BURST;
    this.#buckets.set(kind, { level: fits ? level + 1 : level, filled: now });
    return fits;
  }

  #drop(method: string, { requestId }: Params): void {
    this.#counts[method] = (this.#counts[method] ?? 0) + 1;
    this.#reportSoon();
    if (method === REQUEST_BEGUN) {
      this.#droppedRequests.add(requestId);
      this.#unanswered.add(requestId);
    } else if (method === "Network.responseReceived") {
      this.#unanswered.delete(requestId);
    } else if (REQUEST_ENDED.test(method)) {
      this.#droppedRequests.delete(requestId);
      this.#unanswered.delete(requestId);
    }
  }

  #forgetDocument(): void {
    this.forgetRequests();
    this.report();
    this.#buckets.clear();
  }
}

export class Notices {
  #send: (frame: Frame) => void;
  #tabs = new Map<number | undefined, Map<string | undefined, Limiter>>();

  constructor(send: (frame: Frame) => void) {
    this.#send = send;
  }

  take({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params: object = {}): void {
    if (method === "Target.detachedFromTarget") {
      this.#report(tabId);
      this.#tabs.get(tabId)?.delete((params as { sessionId: string }).sessionId);
    }
    this.#limiter(tabId, sessionId).take(method, params);
  }

  /** Waits for the work that a request of the core's has started. The core hears of earlier drops before its answer. */
  async during<T>(request: Frame, work: Promise<T>): Promise<T> {
    const { tab, child, method } = request;
    // Its answer comes after all the messages that are queued in the browser.
    const muted = method === "Runtime.disable" ? this.#limiter(tab, child) : undefined;
    if (muted) {
      muted.muting++;
      muted.queued = 0;
    }
    try {
      return await work;
    } finally {
      if (muted) muted.muting--;
      if (method === "Network.disable") this.#limiter(tab, child).forgetRequests();
      this.#report(tab);
      // The browser has no event for a detachment that we ask for.
      if (method === "debugger.detach") this.forget(bodyOf<{ tabId: number }>(request).tabId);
    }
  }

  /** Takes in that the debugger has left a tab. */
  forget(tab: number | undefined): void {
    this.#report(tab);
    this.#tabs.delete(tab);
  }

  #report(tab: number | undefined): void {
    for (const limiter of this.#tabs.get(tab)?.values() ?? []) limiter.report();
  }

  #limiter(tab: number | undefined, child: string | undefined): Limiter {
    const sessions = this.#tabs.get(tab) ?? new Map<string | undefined, Limiter>();
    const limiter =
      sessions.get(child) ??
      new Limiter((method, body) => this.#send({ kind: "notice", tab, child, method, body: toBody(body) }));
    this.#tabs.set(tab, sessions.set(child, limiter));
    return limiter;
  }
}
