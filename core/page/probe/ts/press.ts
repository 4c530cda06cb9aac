// Whether input reached the element that it was aimed at.

import { boxesOf, closestActor, elementAt, reach } from "./aim.ts";
import { elementOf, idOf } from "./ids.ts";
import { after, nextFrame } from "./timers.ts";
import { flatContains } from "./tree.ts";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "contextmenu",
  "dblclick",
];

let interceptor: {
  stop: AbortController;
  outcome: { arrived: boolean; stray: number; released: number; moved: boolean };
} | null = null;

/**
 * Watches the next press. If it is about to land on anything but the element, the page gets none of it.
 * Returns what the press may lead to.
 */
export function interceptPress(id: number) {
  const element = elementOf(id);
  interceptor?.stop.abort();
  const outcome = { arrived: false, stray: 0, released: 0, moved: false };
  const stop = new AbortController();
  interceptor = { stop, outcome };
  let withheld = false;
  // An interceptor that the core forgot, because it died, must not swallow the user's own clicks.
  const expires = performance.now() + 10_000;
  const check = (event: Event) => {
    if (performance.now() > expires) return stop.abort();
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (!outcome.arrived || (event.type === "pointerup" && !outcome.stray && !outcome.released)) {
      const hit = elementAt(event.clientX, event.clientY);
      const missed = reach(element, hit) === "none" ? idOf(hit ?? document.documentElement) : 0;
      if (outcome.arrived) outcome.released = missed;
      else outcome.stray = missed;
      const under = (box: DOMRect) =>
        event.clientX >= box.left - 1 &&
        event.clientX <= box.right &&
        event.clientY >= box.top - 1 &&
        event.clientY <= box.bottom;
      outcome.moved = missed !== 0 && boxesOf(element).length > 0 && !boxesOf(element).some(under);
      // Lists choose whatever entry the button comes up over.
      const actor = missed ? closestActor(hit) : null;
      withheld = Boolean(outcome.stray || (actor && !flatContains(actor, element) && element.isConnected));
      outcome.arrived = true;
    }
    if (event.type === "click" && event.detail > 0 && element.isConnected) {
      if (reach(element, elementAt(event.clientX, event.clientY)) !== "none") outcome.released = 0;
    }
    if (withheld) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal: stop.signal });
  return { opensTab: opensTab(element), inPopup: Boolean(top?.opener) };
}

/** Whether an element is in a link that would open a tab with no opener. */
export function opensTab(element: Element) {
  const link = element.closest("a[href], area[href]");
  if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) return false;
  const target = link.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target");
  return target === "_blank" && link.protocol.startsWith("http") && !link.relList.contains("opener");
}

/** The signal that ends with the interceptor. */
export function whileIntercepting() {
  return interceptor?.stop.signal;
}

/** Ends the interceptor, and says what it saw. */
export function pressOutcome() {
  interceptor?.stop.abort();
  return interceptor?.outcome ?? {};
}

export function pressLanded() {
  const outcome = interceptor?.outcome;
  return outcome?.arrived && !outcome.stray && !outcome.released;
}

let listening: { stop: AbortController; seen: Set<string>; wake?: () => void } | null = null;

/** Starts noting which of these events reach the document. */
export function listenFor(types: string[]) {
  listening?.stop.abort();
  listening = { stop: new AbortController(), seen: new Set() };
  const note = ({ type }: Event) => {
    listening?.seen.add(type);
    listening?.wake?.();
  };
  for (const type of types) addEventListener(type, note, { capture: true, signal: listening.stop.signal });
}

/** @param ms how long to wait for the first event */
export async function heard(ms: number) {
  const now = listening;
  if (!now) return [];
  if (ms && !now.seen.size) {
    await new Promise((resolve) => {
      now.wake = () => resolve(0);
      after(now.wake, ms);
    });
  }
  await nextFrame();
  now.stop.abort();
  return [...now.seen];
}
