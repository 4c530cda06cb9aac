// Leaves out of a read what cannot matter to it, on pages where reading everything takes long.

import { elementAt } from "./aim.ts";
import { flatParentOf, shadowOf } from "./tree.ts";

const VAST_PAGE = 6000;
const MANY_CANDIDATES = 1000;
// In viewport heights. A snapshot's budget runs out before either.
const NEAR_ABOVE = 4;
const NEAR_BELOW = 10;
// With a snapshot's worth of characters in hand, reading stops this many heights below the view.
const ENOUGH_TO_PRINT = 11_000;
const LEAST_BELOW = 1;

/** Returns a test for elements that lie far from the view, or null if the page is small enough to read whole. */
export function farFromView(): ((element: Element, printable: number) => boolean) | null {
  if (document.getElementsByTagName("*").length < VAST_PAGE) return null;
  // What is fixed in front, or announces results, counts wherever its ancestors lie.
  const kept = [
    ...document.querySelectorAll("dialog[open],[role=dialog],[role=alert],[role=status],[aria-live],output"),
  ].slice(0, 200);
  for (let i = 0; i < 49; i++) {
    const hit = elementAt(innerWidth * (0.02 + 0.16 * (i % 7)), innerHeight * (0.02 + 0.16 * Math.floor(i / 7)));
    if (hit) kept.push(hit);
  }
  const spine = new Set();
  for (const element of kept) {
    for (let e = element as Element | null; e && !spine.has(e); e = flatParentOf(e)) spine.add(e);
  }
  const announcers = new Set(kept);
  const height = innerHeight;
  /** By parent, since a long list asks the same for each of its items. */
  const announced = new Map<Element | null, boolean>();
  const isAnnounced = (parent: Element | null) => {
    for (let e = parent, level = 0; e && level < 4; e = flatParentOf(e), level++) {
      if (announcers.has(e) && e.getBoundingClientRect().height < height) return true;
    }
    return false;
  };
  const top = -NEAR_ABOVE * height;
  return (element, printable) => {
    const bottom = (1 + (printable > ENOUGH_TO_PRINT ? LEAST_BELOW : NEAR_BELOW)) * height;
    const box = Element.prototype.getBoundingClientRect.call(element);
    if (box.height === 0 || (box.bottom > top && box.top < bottom) || spine.has(element)) return false;
    const parent = flatParentOf(element);
    if (!announced.has(parent)) announced.set(parent, isAnnounced(parent));
    return !announced.get(parent);
  };
}

/** Of very many candidates, drops those whose name can only be their own text and lacks these letters and digits. */
export function mayMention(candidates: Element[], letters: string | undefined) {
  if (!letters || candidates.length < MANY_CANDIDATES) return candidates;
  const namedOtherwise =
    "[aria-label],[aria-labelledby],[aria-owns],[title],[id],label *,:not(a,button,td,th,li,h1,h2,h3,h4,h5,h6,div,span)";
  return candidates.filter((element) => {
    if (element.firstElementChild || shadowOf(element) || element.matches(namedOtherwise)) return true;
    if (
      element.textContent
        .toLowerCase()
        .replace(/[^a-z0-9]/g, "")
        .includes(letters)
    )
      return true;
    return ["::before", "::after"].some((side) => !/^(none|normal)$/.test(getComputedStyle(element, side).content));
  });
}
