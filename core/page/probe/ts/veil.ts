// The backdrop of a dialog: a fixed element that dims the whole view and takes its clicks.

import { CLEAR_COLOR } from "./style.ts";

const SCROLLBAR = 20;

function dims({ backgroundColor, opacity, backdropFilter }: CSSStyleDeclaration) {
  const tinted = /^rgba\(|\//.test(backgroundColor) || opacity !== "1";
  return backdropFilter !== "none" || (tinted && !CLEAR_COLOR.test(backgroundColor));
}

/** Whether the next thing under a clear layer is a blank, fixed box that dims the page. */
function liesOnVeil(layer: Element) {
  const under = document.elementsFromPoint(1, 1).find((element) => !layer.contains(element));
  if (!under || under.contains(layer) || under.textContent.trim()) return false;
  const style = getComputedStyle(under);
  return style.position === "fixed" && dims(style);
}

/** Whether a clear layer has within it a blank box of its own size that dims the page. */
function holdsVeil(layer: Element) {
  const inner = document.elementFromPoint(1, 1);
  if (!inner || !layer.contains(inner) || inner.textContent.trim()) return false;
  const isWhole = inner.clientWidth >= layer.clientWidth && inner.clientHeight >= layer.clientHeight;
  return isWhole && dims(getComputedStyle(inner));
}

/** If a fixed element is such a backdrop or a layer on one, returns a part of what lies in front of it, or else the element itself. */
export function frontOfVeil(element: Element, style: CSSStyleDeclaration) {
  const [right, bottom] = [innerWidth - SCROLLBAR, innerHeight - SCROLLBAR];
  if (element.clientHeight < bottom || !(dims(style) || liesOnVeil(element) || holdsVeil(element))) return null;
  const isHit = (x: number, y: number) => element.contains(document.elementFromPoint(x, y));
  if (!(isHit(1, 1) && isHit(1, bottom) && isHit(right, 1) && isHit(right, bottom))) return null;
  const hits = [2, 3, 5].map((part) => document.elementFromPoint(right / 2, bottom / part));
  return hits.find((hit) => !element.contains(hit)) ?? element;
}
