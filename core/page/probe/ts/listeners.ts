// The elements that listen for a click, which only CDP can find.

import { adopt } from "./ids.ts";
import { flatParentOf } from "./tree.ts";

const listeners = new WeakSet<Element>();

/** Like adopt, for nodes that listen. */
export function adoptListeners(nodes: unknown[]) {
  for (const node of nodes) if (node instanceof Element) listeners.add(node);
  return adopt(nodes);
}

/** Whether hit lies in a part of a link or a button that takes a click of its own, as a badge on a card does. Its caption is no such part. */
export function isInListeningPart(hit: Element, control: Element) {
  if (control.localName !== "a" && control.localName !== "button") return false;
  for (let part: Element | null = hit; part && part !== control; part = flatParentOf(part)) {
    if (!listeners.has(part)) continue;
    const [text, whole] = [part.textContent.trim(), control.textContent.trim()];
    if (text ? !whole.startsWith(text) : whole) return true;
  }
  return false;
}
