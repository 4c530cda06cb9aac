// How the pointer came to an element: what it passed over, what appeared meanwhile, and what was scrolled.

import { flatContains, flatParentOf, idOf } from "./probe.ts";

// A menu that opens later than this after the pointer came has some other cause.
const HOVER_MS = 1000;
const TRAIL_LENGTH = 60;

let trail: Element[] = [];
let enteredAt = 0;
let scroller: Element | null = null;
let scrolled = false;
let scrollsByHand = false;
/** What was added or rewritten since the user began to scroll. */
let drawn = new WeakSet<Node>();
/** For an element that was added or changed, what the pointer had just come over. */
let causes = new WeakMap<Node, Element>();

const observer = new MutationObserver((records) => {
  for (const { type, target, addedNodes } of scroller ? records : []) {
    for (const node of type === "characterData" ? [target] : addedNodes) {
      drawn.add((node instanceof Text && node.parentNode) || node);
    }
  }
  const hovered = trail.at(-1);
  if (!hovered || performance.now() - enteredAt > HOVER_MS) return;
  for (const { type, target, addedNodes } of records) {
    for (const node of type === "attributes" ? [target] : addedNodes) {
      if (node instanceof Element && !flatContains(node, hovered)) causes.set(node, hovered);
    }
  }
});

export function noteHover(element: Element) {
  if (trail.push(element) > TRAIL_LENGTH) trail.shift();
  enteredAt = performance.now();
  observeAround(element);
}

function observeAround(element: Node) {
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  for (const root of new Set([document, element.getRootNode()])) observer.observe(root, changes);
}

/** Takes in a turn of the wheel, or a press on a scroll bar. A page's own scrolling needs no step. */
export function expectScroll() {
  scrollsByHand = true;
}

export function noteScroll({ target }: Event) {
  scrolled = true;
  if (!scrollsByHand) return;
  scroller = target instanceof Element ? target : document.documentElement;
  observeAround(scroller);
}

export const hasScrolled = () => scrolled;

export function forgetApproach() {
  observer.disconnect();
  [trail, causes] = [[], new WeakMap()];
  [scroller, scrolled, scrollsByHand, drawn] = [null, false, false, new WeakSet()];
}

/** Tells how the pointer came to an element, and starts anew. */
export function takeApproach(element: Element) {
  const caused: Record<number, number> = {};
  for (const passed of [...trail, element]) {
    for (let around: Element | null = passed; around; around = flatParentOf(around)) {
      const cause = causes.get(around);
      if (cause) caused[idOf(around)] = idOf(cause);
    }
  }
  let brought: Element | null = element;
  while (brought && !drawn.has(brought)) brought = flatParentOf(brought);
  const approach = {
    trail: trail.map(idOf),
    causes: caused,
    scroller: scroller ? idOf(scroller) : 0,
    drawn: !!brought,
  };
  forgetApproach();
  return approach;
}
