// Input that no action accounts for, in a browser that has no extension to tell of it.

import { isActing } from "./watch.ts";

let latestInputAt = 0;

function noteInput(event: Event) {
  if (event.isTrusted && !isActing()) latestInputAt = Date.now() - (performance.now() - event.timeStamp);
}

/** Starts to note presses and edits. Asking again does no harm, and mends a document that a script has written anew. */
export function watchInput() {
  for (const type of ["pointerdown", "beforeinput"])
    addEventListener(type, noteInput, { capture: true, passive: true });
}

/** When the latest came, in Unix milliseconds, or 0. */
export function latestInput() {
  return Math.round(latestInputAt);
}
