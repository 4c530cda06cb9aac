// An element's attributes and live state.

import { Flag } from "./flags.js";

const KEPT_ATTRIBUTES = new Set(
  `id class role title alt href src for name placeholder tabindex contenteditable draggable hidden inert open
  disabled readonly required multiple size list label min max maxlength start reversed colspan rowspan scope lang
  autocomplete controls popover data-testid data-id data-key data-row-key data-lang data-language`.split(/\s+/),
);
const MAX_CLASS = 200;
const MAX_ATTRIBUTE = 4096;

/**
 * Adds names and values to facts.
 * @param {Element} element
 * @param {string[]} facts
 */
export function addAttributes(element, facts) {
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    if (!KEPT_ATTRIBUTES.has(name) && !name.startsWith("aria-")) continue;
    const value = Element.prototype.getAttribute.call(element, name) ?? "";
    facts.push(name, value.slice(0, name === "class" ? MAX_CLASS : MAX_ATTRIBUTE));
  }
}

/**
 * Whether a field shows dots in place of its value.
 * @param {Element} element
 */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const masking = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  return element.type === "password" || (masking !== "none" && masking !== "");
}

/**
 * Adds a control's value to facts, and returns its flags.
 * @param {any} element
 * @param {string} tag
 * @param {string[]} facts
 */
export function addState(element, tag, facts) {
  let flags = 0;
  switch (tag) {
    case "input":
      facts.push("type", element.type);
      if (element.checked) flags |= Flag.Checked;
      if (element.indeterminate) flags |= Flag.Indeterminate;
      flags |= addValue(element, facts);
      break;
    case "textarea":
      flags |= addValue(element, facts);
      break;
    case "option":
      facts.push(".value", element.value);
      if (element.selected) flags |= Flag.Selected;
      break;
    case "progress":
    case "meter":
      if (element.hasAttribute("value")) facts.push(".value", String(element.value));
      return 0;
    case "dialog":
      return element.matches(":modal") ? Flag.Modal : 0;
    case "details":
      return element.open ? 0 : Flag.Folded;
    case "button":
    case "select":
    case "optgroup":
    case "fieldset":
      break;
    default:
      if (!tag.includes("-") || !element.matches(":enabled,:disabled")) return 0;
      facts.push(".labelable", "");
  }
  return element.matches(":disabled") ? flags | Flag.Disabled : flags;
}

/**
 * A secret never leaves the page, so no later step can leak it.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string[]} facts
 */
function addValue(field, facts) {
  if (isSecret(field)) return Flag.Secret | (field.value ? Flag.Filled : 0);
  if (field instanceof HTMLInputElement && field.type === "file") {
    facts.push(".value", [...(field.files ?? [])].map((file) => file.name).join(", "));
  } else if (field.type !== "hidden" && (field.value || field.hasAttribute("value"))) {
    facts.push(".value", field.value);
  }
  return 0;
}

/**
 * Adds the content of ::before and ::after to facts.
 * @param {Element} element
 * @param {string[]} facts
 */
export function addGeneratedContent(element, facts) {
  for (const side of ["before", "after"]) {
    const style = getComputedStyle(element, `::${side}`);
    const content = style.content;
    if (content !== "none" && content !== "normal" && style.display !== "none") facts.push(`.${side}`, content);
  }
}
