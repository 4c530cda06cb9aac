// Whether input reached the element that it was aimed at.

import { boxesOf, closestActor, elementAt, reach } from "./aim.js";
import { elementOf, idOf } from "./ids.js";
import { nextFrame } from "./timers.js";
import { flatContains } from "./tree.js";

const GUARDED_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "contextmenu",
  "dblclick",
];

/** @type {{stop: AbortController, outcome: {arrived: boolean, stray: number, released: number, moved: boolean}} | null} */
let guard = null;

/**
 * Watches the next press. If it is about to land on anything but the element, the page gets none of it.
 * Returns whether the element is in a link that would open a tab with no opener.
 * @param {number} id
 */
export function guardPress(id) {
  const element = elementOf(id);
  guard?.stop.abort();
  const outcome = { arrived: false, stray: 0, released: 0, moved: false };
  const stop = new AbortController();
  guard = { stop, outcome };
  let withheld = false;
  // A guard that the core forgot, because it died, must not swallow the user's own clicks.
  const expires = performance.now() + 10_000;
  /** @param {Event} event */
  const check = (event) => {
    if (performance.now() > expires) return stop.abort();
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (!outcome.arrived || (event.type === "pointerup" && !outcome.stray && !outcome.released)) {
      const hit = elementAt(event.clientX, event.clientY);
      const missed = reach(element, hit) === "none" ? idOf(hit ?? document.documentElement) : 0;
      if (outcome.arrived) outcome.released = missed;
      else outcome.stray = missed;
      const under = (/** @type {DOMRect} */ box) =>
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
  for (const type of GUARDED_EVENTS) addEventListener(type, check, { capture: true, signal: stop.signal });
  const link = element.closest("a[href], area[href]");
  if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) return false;
  const target = link.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target");
  return target === "_blank" && link.protocol.startsWith("http") && !link.relList.contains("opener");
}

/** Ends the guard, and says what it saw. */
export function pressOutcome() {
  guard?.stop.abort();
  return guard?.outcome ?? {};
}

/** @type {{stop: AbortController, seen: Set<string>} | null} */
let listening = null;

/**
 * Starts noting which of these events reach the document.
 * @param {string[]} types
 */
export function listenFor(types) {
  listening?.stop.abort();
  const { stop, seen } = { stop: new AbortController(), seen: new Set() };
  listening = { stop, seen };
  for (const type of types) addEventListener(type, () => seen.add(type), { capture: true, signal: stop.signal });
}

export async function heard() {
  await nextFrame();
  listening?.stop.abort();
  return [...(listening?.seen ?? [])];
}

export function isPopup() {
  return Boolean(top?.opener);
}
