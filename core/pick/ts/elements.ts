// Finds the elements of one frame that the user points at, or steps to.

import { isGlass, seeingThrough } from "./glass.ts";
import { boxOf, childrenOf, elementOf, flatParentOf, focusedElement, idOf, shadowOf, tagOf } from "./probe.ts";

const hasArea = (element: Element) => {
  const { width, height } = boxOf(element);
  return width > 0 && height > 0;
};

/** The children that take up room. One without a box, such as a slot, gives way to its own. */
function shownChildren(parent: Element): Element[] {
  const assigned = parent instanceof HTMLSlotElement ? parent.assignedNodes() : [];
  return (assigned.length > 0 ? assigned : childrenOf(shadowOf(parent) ?? parent))
    .filter((node) => node instanceof Element)
    .filter((child) => !isGlass(child) && getComputedStyle(child).display !== "none")
    .flatMap((child) => (hasArea(child) ? [child] : shownChildren(child)));
}

function shownParent(element: Element) {
  let parent = flatParentOf(element);
  while (parent && !hasArea(parent)) parent = flatParentOf(parent);
  return parent === document.documentElement ? null : parent;
}

function hitAt(x: number, y: number) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element;
}

/** Hit testing passes over what takes no clicks, as a disabled button often does not. */
function passedOver(parent: Element, x: number, y: number) {
  const around = boxOf(parent);
  return shownChildren(parent).findLast((child) => {
    const box = boxOf(child);
    if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return false;
    const isLayer = box.width >= around.width && box.height >= around.height;
    const seen = Element.prototype.checkVisibility.call(child, { opacityProperty: true, visibilityProperty: true });
    return !isLayer && seen && getComputedStyle(child).pointerEvents === "none";
  });
}

/** The element at a point, or 0. A part of a button or of an icon stands for the whole. */
export function at(x: number, y: number) {
  const hit = seeingThrough(() => hitAt(x, y));
  if (!hit) return 0;
  const element = passedOver(hit, x, y) ?? hit;
  const closest = (selector: string) => Element.prototype.closest.call(element, selector);
  return idOf(closest("button, [role=button]") ?? (element instanceof SVGElement ? closest("svg") : null) ?? element);
}

/** Where to begin: under the pointer, as after a context menu, or else at the focus. */
export function first() {
  const element = [...document.querySelectorAll("body :hover")].at(-1) ?? focusedElement() ?? document.documentElement;
  return idOf(element);
}

export const body = () => idOf(document.body ?? document.documentElement);

/** The element that an arrow key leads to, or 0. */
export function step(id: number, key: string) {
  const element = elementOf(id);
  const parent = shownParent(element);
  const siblings = parent ? shownChildren(parent) : [];
  const index = siblings.indexOf(element);
  const found = {
    ArrowUp: parent,
    ArrowDown: shownChildren(element)[0],
    ArrowLeft: siblings[index - 1],
    ArrowRight: siblings[index + 1],
  }[key];
  return found ? idOf(found) : 0;
}

export function reveal(id: number) {
  Element.prototype.scrollIntoView.call(elementOf(id), { block: "nearest", inline: "nearest", behavior: "instant" });
}

/** Scrolls the innermost pane around an element that can go that way, and tells whether any could. */
export function scroll(id: number, left: number, top: number) {
  const moves = (pane: Element) => {
    const [x, y] = [pane.scrollLeft, pane.scrollTop];
    pane.scrollBy({ left, top, behavior: "instant" });
    return pane.scrollLeft !== x || pane.scrollTop !== y;
  };
  for (let pane: Element | null = elementOf(id); pane; pane = flatParentOf(pane)) {
    if (/auto|scroll/.test(getComputedStyle(pane).overflow) && moves(pane)) return true;
  }
  return moves(document.scrollingElement ?? document.documentElement);
}

/** An element's box in its frame, and a few words for it. */
export function outline(id: number) {
  const element = elementOf(id);
  const { left, top, right, bottom, width, height } = boxOf(element);
  const attribute = (name: string) => Element.prototype.getAttribute.call(element, name)?.trim();
  const name = attribute("id") ? `#${attribute("id")}` : (attribute("class")?.replace(/^(\S+).*/s, ".$1") ?? "");
  const text = attribute("aria-label") ?? (element.childElementCount < 3 ? String(element.textContent) : "");
  const words = [(tagOf(element) + name).slice(0, 40), text.trim().slice(0, 30).replace(/\s+/g, " ")];
  const label = [...words, `${Math.round(width)}×${Math.round(height)}`].filter(Boolean).join("  ");
  return { from: { x: left, y: top }, to: { x: right, y: bottom }, label: label.toWellFormed() };
}
