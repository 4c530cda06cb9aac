// What the browser has computed for an element, and what keeps the element from showing.

import type * as probe from "../index.ts";

type Probe = typeof probe;

/** The longhands that each property sets, and the computed values of both. A property that the browser does not know has no longhands. */
export function computed(this: Probe, id: number, properties: string[]) {
  const element = this.elementOf(id);
  const style = getComputedStyle(element);
  const scratch = document.createElementNS("http://www.w3.org/1999/xhtml", "div").style;
  const longhands: Record<string, string[]> = Object.create(null);
  const values: Record<string, string> = Object.create(null);
  for (const property of [...properties, "direction", "writing-mode"]) {
    scratch.cssText = "";
    scratch.setProperty(property, "initial");
    longhands[property] = [...scratch];
    for (const name of [property, ...scratch]) values[name] = style.getPropertyValue(name);
  }
  const animated = Element.prototype.getAnimations
    .call(element)
    .flatMap(({ effect }) => (effect instanceof KeyframeEffect ? effect.getKeyframes() : []))
    .flatMap((keyframe) => Object.keys(keyframe))
    .filter((name) => !["offset", "computedOffset", "easing", "composite"].includes(name))
    .map((name) => name.replace(/[A-Z]/g, "-$&").toLowerCase());
  return { longhands, values, animated: [...new Set(animated)] };
}

/** The element and those around it, innermost first. */
function lineage(probe: Probe, id: number) {
  const elements = [];
  for (let e: Element | null = probe.elementOf(id); e; e = probe.flatParentOf(e)) elements.push(e);
  return elements;
}

function isClippedBy(inner: DOMRect, outer: DOMRect, { overflowX, overflowY }: CSSStyleDeclaration) {
  const beside = inner.right <= outer.left || inner.left >= outer.right || !outer.width;
  const aboveOrBelow = inner.bottom <= outer.top || inner.top >= outer.bottom || !outer.height;
  return (beside && overflowX !== "visible") || (aboveOrBelow && overflowY !== "visible");
}

/** For each way of hiding an element, the element that does so, or 0. */
export function concealment(this: Probe, id: number) {
  const element = this.elementOf(id);
  const all = lineage(this, id);
  const around = all.slice(1);
  const number = (found: Element | undefined) => (found ? this.idOf(found) : 0);
  const having = (among: Element[], property: string, value: RegExp) =>
    among.findLast((e) => value.test(getComputedStyle(e).getPropertyValue(property)));
  // An inherited value comes from the outermost of an unbroken run.
  const inheriting = (property: string, value: RegExp) => {
    const run = all.findIndex((e) => !having([e], property, value));
    return number(run < 0 ? all.at(-1) : all[run - 1]);
  };
  const inSummary = (details: Element) => all.includes(details.querySelector(":scope > summary") as Element);
  const box = this.boxOf(element);
  const scrollsPage = (e: Element) => e === document.documentElement || e === document.body;
  return {
    display: number(having(all, "display", /^none$/)),
    details: number(around.findLast((e) => e instanceof HTMLDetailsElement && !e.open && !inSummary(e))),
    contentVisibility: number(having(around, "content-visibility", /^hidden$/)),
    visibility: inheriting("visibility", /^(hidden|collapse)$/),
    opacity: number(having(all, "opacity", /^0$/)),
    pointerEvents: inheriting("pointer-events", /^none$/),
    overflow: number(around.find((e) => !scrollsPage(e) && isClippedBy(box, this.boxOf(e), getComputedStyle(e)))),
    clip: number(having(all, "clip-path", /^(?!none$)./) ?? having(all, "clip", /^rect/)),
  };
}

/** The outermost positioned element around a cover that is not also around what it covers, which is 0 in another frame. */
export function layerOf(this: Probe, cover: number, covered: number) {
  const shared = covered ? lineage(this, covered) : [];
  const own = lineage(this, cover).filter((e) => !shared.includes(e));
  const layer = own.findLast((e) => getComputedStyle(e).position !== "static") ?? own[0];
  return layer ? this.idOf(layer) : 0;
}

export function isInDocumentTree(this: Probe, id: number) {
  return this.elementOf(id).getRootNode() === document;
}
