// Where a pointer can reach an element.

import { elementOf, idOf } from "./ids.ts";
import { isInListeningPart } from "./listeners.ts";
import { scrollChain } from "./scroll.ts";
import { nextFrame, painted } from "./timers.ts";
import { boxOf, flatContains, flatParentOf, iconBoxOf, imageOf, matchesSelector, shadowOf } from "./tree.ts";
import { changeCount, isAtRest, stir } from "./watch.ts";

const OWN_ACTION =
  "a[href],button,input,select,textarea,summary,label,iframe,[role=button],[role=link],[role=checkbox],[role=switch]," +
  "[role=menuitem],[role=option],[role=tab],[role=treeitem],[onclick]";
// These often only wrap the link or button that does the work.
const ITEM = "[role=tab],[role=menuitem],[role=option]";
// Where to try within a box, best first.
const SHARES = [0.5, 0.3, 0.7, 0.12, 0.88, 0.02, 0.98];
const ENOUGH_POINTS = 6;
const STROKE_POINTS = 41;

/** The innermost element at a point. */
export function elementAt(x: number, y: number) {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    // Slotted text counts as its host, though what a person hits is the element around the slot.
    const inner = root.elementsFromPoint(x, y).find((e) => e !== hit && flatContains(root.host, e));
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

export function idsAt(points: { x: number; y: number }[]) {
  return points.map(({ x, y }) => {
    const hit = elementAt(x, y);
    return hit ? idOf(hit) : 0;
  });
}

export function closestActor(element: Element | null) {
  while (element && !matchesSelector(element, OWN_ACTION)) element = flatParentOf(element);
  return element;
}

/** The control that is all an element shows, unless the element gives a sign of acting by itself. */
function wrappedControl(element: Element) {
  if (matchesSelector(element, `:is(${OWN_ACTION},form,[draggable=true]):not(${ITEM})`)) return null;
  const [control, another] = element.querySelectorAll(OWN_ACTION);
  const text = control && !another && control.textContent.trim();
  if (!text || element.textContent.trim() !== text) return null;
  const isItem = matchesSelector(element, ITEM);
  return isItem || /^(auto|default)$/.test(getComputedStyle(element).cursor) ? (control ?? null) : null;
}

/** Points on all that a person may press for an element, best first. */
function* pointsFor(element: Element) {
  const wrapped = wrappedControl(element);
  if (wrapped) yield* pointsOn(wrapped);
  yield* pointsOn(element);
  // The input of a drawn checkbox can lie under anything.
  if (
    element instanceof HTMLInputElement &&
    /^(checkbox|radio)$/.test(element.type) &&
    !element.checkVisibility({ opacityProperty: true })
  ) {
    for (const label of element.labels ?? []) yield* pointsOn(label);
  }
}

/** Whether pressing hit would press element: "own" if so, "inner" if a control within element would take it. */
export function reach(element: Element, hit: Element | null) {
  if (!hit) return "none";
  const actor = closestActor(hit);
  if (actor instanceof HTMLLabelElement && actor.control === element) return "own";
  if (flatContains(element, hit)) {
    const labelled = element instanceof HTMLLabelElement && element.control === actor;
    const isInner = actor && actor !== element && !labelled && flatContains(element, actor);
    return (isInner && actor !== wrappedControl(element)) || isInListeningPart(hit, element) ? "inner" : "own";
  }
  // The text or icon of a button often lets the pointer through to the button.
  const passesThrough = getComputedStyle(element).pointerEvents === "none" && flatContains(hit, element);
  return passesThrough && actor && actor === closestActor(flatParentOf(element)) ? "own" : "none";
}

/** The boxes of an element: one per line of inline content, and those of its content if it has none itself. */
export function boxesOf(element: Element) {
  if (element instanceof HTMLAreaElement) return [boxOf(element)];
  if (element instanceof SVGGeometryElement || element instanceof SVGGElement) return [boxOf(element)];
  const filled = (list: DOMRectList) => [...list].filter((box) => box.width > 0 && box.height > 0);
  const own = filled(element.getClientRects());
  if (own.length) return own;
  const icon = iconBoxOf(element);
  if (icon) return [icon];
  const range = new Range();
  range.selectNodeContents(shadowOf(element) ?? element);
  return filled(range.getClientRects());
}

/** The part of the viewport that is on the screen. A phone pans over the viewport of a page that is too wide for it. */
function onScreen() {
  const view = window === top ? visualViewport : null;
  if (!view) return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const [x, y] = [view.offsetLeft, view.offsetTop];
  return { left: Math.ceil(x), top: Math.ceil(y), right: x + view.width, bottom: y + view.height };
}

/** The part of the viewport that an element's scrolling ancestors leave for it. */
function windowOf(element: Element) {
  let { left, top, right, bottom } = onScreen();
  for (let e = flatParentOf(element); e && e !== document.body; e = flatParentOf(e)) {
    if (e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth) continue;
    if (e === document.documentElement || getComputedStyle(e).overflow === "visible") continue;
    const box = e.getBoundingClientRect();
    [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
    [right, bottom] = [Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  return { left, top, right, bottom };
}

/** Points spread over the part of an element that is in view. */
export function* pointsOn(element: Element) {
  const boxes = boxesOf(element).slice(0, 8);
  // A positioned element may escape its ancestors' clipping, so the bare viewport is tried too.
  for (const view of [onScreen, () => windowOf(element)]) {
    const bounds = view();
    for (const box of boxes) {
      const [left, top] = [Math.max(box.left, bounds.left), Math.max(box.top, bounds.top)];
      const [width, height] = [Math.min(box.right, bounds.right) - left, Math.min(box.bottom, bounds.bottom) - top];
      if (width < 1 || height < 1) continue;
      for (const down of SHARES) {
        // Events round their coordinates down, and the interceptor must find the same element there.
        for (const across of SHARES) yield { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      }
    }
  }
  if (element instanceof SVGElement) yield* pointsOnStrokes(element);
}

/** Points along the outlines of a drawing's shapes, since a thin stroke fills next to nothing of its box. */
function* pointsOnStrokes(drawing: SVGElement) {
  const shapes = [drawing, ...drawing.querySelectorAll("*")].filter((e) => e instanceof SVGGeometryElement);
  for (const shape of shapes.slice(0, 8)) {
    const [matrix, length] = [shape.getScreenCTM(), shape.checkVisibility() ? shape.getTotalLength() : 0];
    for (let i = 0; matrix && length && i < STROKE_POINTS; i++) {
      const share = (0.5 + i / STROKE_POINTS) % 1;
      const { x, y } = shape.getPointAtLength(share * length).matrixTransform(matrix);
      for (const round of [Math.floor, Math.ceil]) yield { x: round(x), y: round(y) };
    }
  }
}

/** Whether an animation is running on the element or on something around it. */
function isAnimated(element: Element) {
  for (let e = element as Element | null; e; e = flatParentOf(e)) {
    if (e.getAnimations().some((animation) => animation.playState === "running")) return true;
  }
  return false;
}

/**
 * Finds points at which the pointer would reach an element.
 * @param watchStillness whether to wait a frame, and see if it moves
 */
export async function aim(id: number, watchStillness: boolean) {
  latestAimHit = false;
  const element = elementOf(id);
  const centre = () => {
    const { x, y, width, height } = boxesOf(element)[0] ?? new DOMRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  let moving = false;
  if (watchStillness && !isAtRest()) {
    const before = centre();
    await nextFrame();
    // A box is measured at the time of the coming frame, so an animation shows only in the one after.
    if (isAnimated(element)) await painted();
    elementOf(id);
    const now = centre();
    moving = Math.hypot(now.x - before.x, now.y - before.y) > 0.5;
  }
  const found: Record<string, { x: number; y: number }[]> = { own: [], inner: [], none: [] };
  let cover = 0;
  for (const point of pointsFor(element)) {
    const hit = elementAt(point.x, point.y);
    const kind = reach(element, hit);
    if (kind === "none" && hit && !cover) cover = idOf(hit);
    if (found[kind]?.push(point) === (window === top ? 1 : ENOUGH_POINTS) && kind === "own") break;
  }
  const points = (found.own?.length ? found.own : (found.inner ?? [])).slice(0, ENOUGH_POINTS);
  latestAimHit = points.length > 0 && !moving;
  return { at: id, points, cover, moving, changes: changeCount() };
}

/** What lies over any part of an element, or 0. What is around it, as at a round corner, is no cover. */
export function coverOf(id: number) {
  const element = elementOf(id);
  for (const { x, y } of pointsOn(element)) {
    const hit = elementAt(x, y);
    if (!hit || flatContains(element, hit) || flatContains(hit, element)) continue;
    if ((element.getRootNode() as Document).elementsFromPoint(x, y).includes(element)) return idOf(hit);
  }
  return 0;
}

let latestAimHit = false;

export function aimHit() {
  return latestAimHit;
}

/** @param where a block position of scrollIntoView, or how far down the view as a share such as "0.2" */
export function reveal(id: number, where: string) {
  let element: Element | null = elementOf(id);
  if (element instanceof HTMLAreaElement) element = imageOf(element);
  while (element && getComputedStyle(element).display === "contents") element = flatParentOf(element);
  const share = Number(where);
  const block = (share ? "center" : where) as ScrollLogicalPosition;
  stir();
  if (element) scrollToElement(element, block);
  const scroller = share ? scrollChain(element && flatParentOf(element), false)[0] : null;
  scroller?.scrollBy({ top: (0.5 - share) * scroller.clientHeight, behavior: "instant" });
}

/** Centring sideways may bring an element out from under a column. If it does not, that is undone where a person could not undo it. */
function scrollToElement(element: Element, block: ScrollLogicalPosition) {
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  if (block === "center") return;
  const locked = new Map<Element, number>();
  for (let e = flatParentOf(element); e; e = flatParentOf(e)) {
    if (getComputedStyle(e).overflowX === "hidden") locked.set(e, e.scrollLeft);
  }
  element.scrollIntoView({ block, inline: "center", behavior: "instant" });
  if (!locked.size || [...pointsFor(element)].some(({ x, y }) => reach(element, elementAt(x, y)) !== "none")) return;
  for (const [pane, left] of locked) pane.scrollTo({ left, behavior: "instant" });
}
