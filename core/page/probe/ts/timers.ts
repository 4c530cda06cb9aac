// Waits for time and for frames, and counts the timers that the page sets.

// A sandbox or the user's settings can turn scripts off. That stops setTimeout in every world, but no other callback.
const scriptsAreOff = matchMedia("(scripting: none)").matches;

let timerMark = 0;
let pageTimers = 0;

/** Timer ids run in one sequence for all worlds, so a gap between two of ours is the page's. */
export function timerCount() {
  if (scriptsAreOff) return 0;
  const id = window.setTimeout(() => {});
  clearTimeout(id);
  pageTimers += id - timerMark - 1;
  timerMark = id;
  return pageTimers;
}

export function forgetTimers() {
  timerCount();
  pageTimers = 0;
}

/**
 * A timer of our own, which timerCount does not take for the page's.
 * @returns cancels it
 */
export function after(callback: () => void, ms: number): () => void {
  if (scriptsAreOff) {
    const signal = AbortSignal.timeout(ms);
    signal.onabort = callback;
    return () => {
      signal.onabort = null;
    };
  }
  timerCount();
  const id = window.setTimeout(callback, ms);
  timerMark = id;
  return () => clearTimeout(id);
}

let idleMark = 0;
let pageIdleCallbacks = 0;

/** The ids of idle callbacks run in one sequence too. */
function requestIdle(callback: IdleRequestCallback, timeout?: number) {
  const id = requestIdleCallback(callback, { timeout });
  pageIdleCallbacks += id - idleMark - 1;
  idleMark = id;
  return id;
}

/** Whether the page has asked for an idle callback since this was last called. */
export function pageAskedForIdleTime() {
  cancelIdleCallback(requestIdle(() => {}));
  const asked = pageIdleCallbacks > 0;
  pageIdleCallbacks = 0;
  return asked;
}

/** Resolves after the idle callbacks that the page has asked for so far. */
export function idle(timeout: number) {
  return new Promise<void>((resolve) => {
    let frame = 0;
    // After input, the browser may begin no idle period until it has drawn another frame.
    const draw = () => {
      frame = requestFrame(draw);
    };
    draw();
    const finish = () => {
      cancelAnimationFrame(frame);
      resolve();
    };
    requestIdle(finish, Math.max(timeout, 1));
  });
}

let frameMark = 0;
let pageFrameCallbacks = 0;

/** So do the ids of animation frames. */
function requestFrame(callback: FrameRequestCallback) {
  const id = requestAnimationFrame(callback);
  pageFrameCallbacks += id - frameMark - 1;
  frameMark = id;
  return id;
}

/** How many animation frames the page has asked for. */
export function frameCount() {
  cancelAnimationFrame(requestFrame(() => {}));
  return pageFrameCallbacks;
}

/** Resolves after the tasks that are queued now. */
export const nextTask = () => new Promise<void>((resolve) => after(resolve, 0));

let channel: MessageChannel | undefined;
const awaitingTurn: (() => void)[] = [];

/** Resolves, with how many ms that took, after the messages that are queued now. */
export function nextTurn() {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.onmessage = () => awaitingTurn.shift()?.();
  }
  const began = performance.now();
  channel.port2.postMessage(0);
  return new Promise<number>((resolve) => awaitingTurn.push(() => resolve(performance.now() - began)));
}

/** Resolves once the browser has begun its next frame, or gives up on a page that draws none. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const cancel = after(resolve, 250);
    requestFrame(() => {
      cancel();
      resolve();
    });
  });
}

/** Input sent to a page that has not painted is dropped; the second frame proves that the first was drawn. */
export async function painted() {
  await nextFrame();
  await nextFrame();
}

let paintedOnce: Promise<void> | undefined;

/** A document draws nothing while the debugger is away from its background tab, or while it is in the back cache. */
export function forgetPaint() {
  paintedOnce = undefined;
}

export function firstPaint() {
  paintedOnce ??= painted();
  return paintedOnce;
}
