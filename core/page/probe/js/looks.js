// What can change on a page with no mutation: styles show or hide things, and scripts set fields.
// Checking that again costs a small part of another read.

const FULLY_VISIBLE = { opacityProperty: true, visibilityProperty: true };

/** @param {Element} element */
export const isFullyVisible = (element) => Element.prototype.checkVisibility.call(element, FULLY_VISIBLE);

/** @param {any} field */
const stateOf = (field) => `${field.checked} ${field.indeterminate} ${field.selected} ${field.value}`;

/** The elements of one read, as they were then. */
export class Looks {
  /** @type {Element[]} */
  shown = [];
  /** @type {Element[]} */
  unshown = [];
  /** @type {[Element, string][]} */
  fields = [];

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} fullyVisible
   */
  add(element, tag, fullyVisible) {
    (fullyVisible ? this.shown : this.unshown).push(element);
    if (tag === "input" || tag === "textarea" || tag === "option") this.fields.push([element, stateOf(element)]);
  }
}

/** @type {Looks | null} */
let latestLooks = null;
let readings = 0;

/**
 * Keeps the looks of a read in place of the last, and returns that read's number.
 * @param {Looks} looks
 */
export function keepLooks(looks) {
  latestLooks = looks;
  return ++readings;
}

/**
 * Whether that read was the latest, and its elements still look as they did.
 * @param {number} reading
 */
export function looksAsRead(reading) {
  if (!latestLooks || reading !== readings) return false;
  const { shown, unshown, fields } = latestLooks;
  return (
    shown.every(isFullyVisible) &&
    !unshown.some(isFullyVisible) &&
    fields.every(([field, state]) => stateOf(field) === state)
  );
}

/**
 * Whether the latest read found an element visible.
 * @param {Element} element
 */
export function wasShown(element) {
  return latestLooks?.shown.includes(element) ?? false;
}
