// Whether a page is wider than its viewport, and what makes it so.

import { idOf } from "./ids.ts";
import { childrenOf, flatParentOf, shadowOf } from "./tree.ts";

const MAX_NODES = 50_000;

function shownIn(element: Element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : childrenOf(shadowOf(element) ?? element);
}

export function overflow() {
  const root = document.documentElement;
  const { clientWidth: width, scrollWidth } = document.scrollingElement ?? root;
  const hasMeta = Boolean(document.querySelector("meta[name=viewport i]"));
  // The body's overflow is the viewport's, unless the root has its own.
  const owner = getComputedStyle(root).overflowX === "visible" ? (document.body ?? root) : root;
  // A phone widens the viewport for what is hidden too.
  const isHidden = /hidden|clip/.test(getComputedStyle(owner).overflowX) && innerWidth < scrollWidth;
  const excess = scrollWidth - width;
  if (excess < 2 || isHidden) return { width, excess: 0, hasMeta };

  const page = root.getBoundingClientRect();
  const growsLeft = getComputedStyle(document.body ?? root).direction === "rtl";
  const found = { reach: 0, cause: 0, causeWidth: 0 };
  const range = new Range();
  const pending: Node[] = [root];
  for (let count = 0, node = pending.pop(); node && count < MAX_NODES; count++, node = pending.pop()) {
    const element = node instanceof Text ? flatParentOf(node) : node;
    if (!(element instanceof Element)) continue;
    if (node === element) {
      const { position, overflowX, display } = getComputedStyle(element);
      if (position === "fixed" || display === "none") continue;
      const clips = overflowX !== "visible" && element !== root && element !== owner;
      if (!clips) for (const child of shownIn(element).reverse()) pending.push(child);
    } else range.selectNode(node);
    const box = (node === element ? element : range).getBoundingClientRect();
    const reach = (growsLeft ? page.right - box.left : box.right - page.left) - width;
    // What reaches further than the page does is clipped in some other way.
    if (box.width && reach > found.reach + 0.5 && reach < excess + 2) {
      Object.assign(found, { reach, cause: idOf(element), causeWidth: Math.round(box.width) });
    }
  }
  // The cause may be no node, as with generated content.
  return { width, excess, hasMeta, ...(found.reach > excess / 2 && found) };
}
