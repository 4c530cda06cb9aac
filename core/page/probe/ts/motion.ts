// What a script moves frame by frame, which the browser does not list among its animations.

import { wasShown } from "./looks.ts";
import { FAINTEST } from "./style.ts";

const MAX_ENTERING = 20;
const SOON_MS = 200;

/** What the running action has added or restyled, and that did not show before. */
const newcomers = new Set<Element>();
/** What it has put new text into. */
const refilled = new Set<Element>();
let moved = false;

export function forgetMotion() {
  newcomers.clear();
  refilled.clear();
  moved = false;
}

export function noteScroll() {
  moved = true;
}

/** @param target an element whose style attribute has changed */
export function noteRestyle(target: Node) {
  moved ||= Boolean(target.textContent?.trim());
}

/** Takes in a mutation that the running action has caused. */
export function noteMotion({ target, attributeName, addedNodes }: MutationRecord) {
  if (attributeName === "style") noteRestyle(target);
  if (addedNodes.length && target instanceof Element && refilled.size < MAX_ENTERING) refilled.add(target);
  for (const node of attributeName ? [target] : addedNodes) {
    if (node instanceof Element && newcomers.size < MAX_ENTERING) newcomers.add(node);
  }
}

/** Whether something with text has been moved, resized or scrolled since the last call. */
export function takeMotion() {
  const was = moved;
  moved = false;
  return was;
}

/** Whether a script holds a box shut, as it does before it slides it open. */
const isHeldShut = (box: Element) =>
  box instanceof HTMLElement &&
  box.style.overflow === "hidden" &&
  !box.clientHeight &&
  box.checkVisibility({ visibilityProperty: true }) &&
  Boolean(box.textContent.trim());

/** Whether new text is held shut, or a popup has been put in place and is still transparent, as libraries do some frames before they fade it in. */
export function isEntering() {
  if ([...refilled].some(isHeldShut)) return true;
  for (const newcomer of newcomers) {
    // A portal puts a wrapper or two around it.
    let floats = false;
    for (const element of [newcomer, newcomer.firstElementChild, newcomer.firstElementChild?.firstElementChild]) {
      if (!element?.checkVisibility()) continue;
      const { opacity, position } = getComputedStyle(element);
      floats ||= position === "fixed" || (position === "absolute" && opacity === "0");
      if (opacity === "0" && floats && element.textContent.trim() && !wasShown(element)) return true;
    }
  }
  return false;
}

/** Whether an element holds something to read or to fill in, as against a ripple or a spinner. */
export const hasContent = (box: Element | null): box is Element =>
  Boolean(box && (box.textContent.trim() || Element.prototype.querySelector.call(box, "slot,input,textarea,select")));

/** Whether an animation is about to fade in text or fields that are still too faint to be seen, or to hide some that still show. */
export function isFading({ effect, playState, currentTime }: Animation) {
  if (playState !== "running" || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  const { delay = 0, endTime } = effect.getComputedTiming();
  if (!Number.isFinite(endTime) || delay - Number(currentTime) > SOON_MS) return false;
  if (!hasContent(effect.target)) return false;
  const last = effect.getKeyframes().at(-1);
  const hides = last?.visibility === "hidden" || Number(last?.opacity) <= FAINTEST;
  if (hides) return Number(endTime) - Number(currentTime) <= 2 * SOON_MS;
  return Number(last?.opacity) > FAINTEST && Number(getComputedStyle(effect.target).opacity) <= FAINTEST;
}
