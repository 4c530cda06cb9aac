// Chrome lets an extension keep its worker running for as long as a piece of work lasts, but not for good.

/** Chrome stops a worker that has called no API for 30 s. */
const CALL_EVERY_MS = 20_000;

const timers = new Map<string, ReturnType<typeof setInterval>>();

/** Keeps the worker running from when a reason holds until it no longer does. */
export function stayAwake(reason: "a page is open" | "the core has unsaved work", holds: boolean): void {
  if (!holds) {
    clearInterval(timers.get(reason));
    timers.delete(reason);
  } else if (!timers.has(reason)) {
    timers.set(reason, setInterval(chrome.runtime.getPlatformInfo, CALL_EVERY_MS));
  }
}
