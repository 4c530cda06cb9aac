// The viewport, and what scrolls in it.

import { elementAt, pointsOn } from "./aim.ts";
import { elementOf, idOf } from "./ids.ts";
import { nextFrame } from "./timers.ts";
import { allRoots, flatParentOf } from "./tree.ts";

const pageScroller = () => document.scrollingElement ?? document.documentElement;

export function viewport() {
  return {
    width: innerWidth,
    height: innerHeight,
    x: scrollX,
    y: scrollY,
    pageWidth: Math.max(pageScroller()?.scrollWidth ?? 0, 1),
    pageHeight: Math.max(pageScroller()?.scrollHeight ?? 0, innerHeight),
    pixelRatio: devicePixelRatio,
    readyState: document.readyState,
  };
}

/** The browser hides the page's scrollbar for a picture beyond the view, and draws it again only once its style has changed. */
export function restoreScrollbar() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { scrollbar-width: none !important }");
  document.adoptedStyleSheets.push(sheet);
  pageScroller()?.getBoundingClientRect(); // applies the style
  document.adoptedStyleSheets.pop();
}

function scrolls(element: Element, sideways: boolean) {
  if ((sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight) < 2)
    return false;
  if (element === pageScroller()) return true;
  return /auto|scroll/.test(getComputedStyle(element)[sideways ? "overflowX" : "overflowY"]);
}

/** The scrollers that a wheel over an element would move, innermost first. */
export function scrollChain(element: Element | null, sideways: boolean) {
  const chain = [];
  for (let e = element; e; e = flatParentOf(e)) if (scrolls(e, sideways)) chain.push(e);
  return chain;
}

/** What a person would call scrolling the page: the page itself, or else its largest pane. */
export function mainScroller(sideways: boolean) {
  const centre = scrollChain(elementAt(innerWidth / 2, innerHeight / 2), sideways);
  // A dialog in the middle that scrolls has the user's attention.
  const inDialog = centre.find((e) => e.closest("dialog,[role=dialog],[aria-modal=true]"));
  if (inDialog || scrolls(pageScroller(), sideways)) return idOf(inDialog ?? pageScroller());
  const area = (e: Element) => e.clientWidth * e.clientHeight;
  const panes = allRoots().flatMap((root) => [...root.querySelectorAll("*")].filter((e) => scrolls(e, sideways)));
  return idOf(panes.sort((a, b) => area(b) - area(a))[0] ?? pageScroller());
}

/** The pane that fills an element which does not scroll itself. */
function paneWithin(element: Element, sideways: boolean) {
  if (scrolls(element, sideways)) return undefined;
  const area = (e: Element) => e.clientWidth * e.clientHeight;
  const fills = (e: Element) => area(e) > 0 && 4 * area(e) >= 3 * area(element);
  return [...element.querySelectorAll("*")].find((e) => fills(e) && scrolls(e, sideways));
}

/** A point over an element at which the wheel would move it and not something within it. */
export function wheelPoint(id: number, sideways: boolean) {
  const element = elementOf(id);
  const wanted = paneWithin(element, sideways) ?? scrollChain(element, sideways)[0];
  for (const point of pointsOn(element)) {
    const hit = elementAt(point.x, point.y);
    const taken = hit !== element && hit?.matches("iframe,canvas,select,input[type=number]");
    if (hit && !taken && scrollChain(hit, sideways)[0] === wanted) return point;
  }
  return element === pageScroller() ? { x: innerWidth >> 1, y: innerHeight >> 1 } : null;
}

let watchedScrollers: Element[] = [];
let textUnderWheel = () => "";
let textBeforeWheel = "";
let positionsAtRest = "";

function scrollPositions() {
  return watchedScrollers.map((e) => {
    const page = e === pageScroller();
    // A phone also scrolls by moving its screen over the viewport.
    const screen = page ? visualViewport : null;
    const shown = screen && screen.scale !== 1 ? screen : { width: e.clientWidth, height: e.clientHeight };
    const [width, height] = [Math.round(shown.width), Math.round(shown.height)];
    return {
      page,
      x: Math.round(e.scrollLeft + (screen?.offsetLeft ?? 0)),
      y: Math.round(e.scrollTop + (screen?.offsetTop ?? 0)),
      maxX: e.scrollWidth - width,
      maxY: e.scrollHeight - height,
      width: Math.min(width, innerWidth),
      height: Math.min(height, innerHeight),
    };
  });
}

/** Says where the scrollers under a point stand, and remembers them for scrollsAtRest. */
export function watchScrolls({ x, y }: { x: number; y: number }) {
  const hit = elementAt(x, y);
  const sideways = scrollChain(hit, true);
  textUnderWheel = () => elementAt(x, y)?.parentElement?.textContent.slice(0, 500) ?? "";
  textBeforeWheel = textUnderWheel();
  watchedScrollers = [];
  for (let e = hit; e; e = flatParentOf(e)) if (sideways.includes(e) || scrolls(e, false)) watchedScrollers.push(e);
  return scrollPositions();
}

/** Says where the watched scrollers stand once they have stopped. */
export async function scrollsAtRest() {
  const start = JSON.stringify(scrollPositions());
  let last = start;
  for (let frames = 0, still = 0; frames < 90 && still < (last === start ? 6 : 3); frames++) {
    await nextFrame();
    const now = JSON.stringify(scrollPositions());
    still = now === last ? still + 1 : 0;
    last = now;
  }
  positionsAtRest = last;
  return { scrolls: scrollPositions(), changed: textUnderWheel() !== textBeforeWheel };
}

export function scrollsGrew() {
  return JSON.stringify(scrollPositions()) !== positionsAtRest;
}
