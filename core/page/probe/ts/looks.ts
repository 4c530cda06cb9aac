// What can change on a page with no mutation: styles show or hide things, and scripts set fields.
// Checking that again costs a small part of another read.

import type { Control } from "./facts.ts";

const FULLY_VISIBLE = { opacityProperty: true, visibilityProperty: true };

export const isFullyVisible = (element: Element) => Element.prototype.checkVisibility.call(element, FULLY_VISIBLE);

const stateOf = (field: Element & Partial<Control>) =>
  `${field.checked} ${field.indeterminate} ${field.selected} ${field.value}`;

/** The elements of one read, as they were then. */
export class Looks {
  shown: Element[] = [];
  unshown: Element[] = [];
  fields: [Element, string][] = [];
  scrollers: Element[] = [];

  add(element: Element, tag: string, fullyVisible: boolean) {
    (fullyVisible ? this.shown : this.unshown).push(element);
    if (tag === "input" || tag === "textarea" || tag === "option") this.fields.push([element, stateOf(element)]);
  }
}

let latestLooks: Looks | null = null;
let readings = 0;

/** Keeps the looks of a read in place of the last, and returns that read's number. */
export function keepLooks(looks: Looks) {
  latestLooks = looks;
  return ++readings;
}

/** Whether that read was the latest, and its elements still look as they did. */
export function looksAsRead(reading: number) {
  if (!latestLooks || reading !== readings) return false;
  const { shown, unshown, fields } = latestLooks;
  return (
    shown.every(isFullyVisible) &&
    !unshown.some(isFullyVisible) &&
    fields.every(([field, state]) => stateOf(field) === state)
  );
}

/** Whether the latest read found an element visible. */
export function wasShown(element: Element) {
  return latestLooks?.shown.includes(element) ?? false;
}

/** Where the page, and the panes of the latest read, are scrolled to now. */
export function scrollPositions() {
  return `${scrollX} ${scrollY} ${latestLooks?.scrollers.map((pane) => `${pane.scrollLeft} ${pane.scrollTop}`)}`;
}
