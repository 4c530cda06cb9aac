// What the user may have entered in a page, and would lose with it.

import { heldBy } from "./edit.ts";
import { idOf } from "./ids.ts";
import { allRoots } from "./tree.ts";

const UNTYPED = /^(hidden|submit|button|reset|image)$/;

/** What the fields that an action set whole held when it ended. */
const ownEntries = new WeakMap<Element, string>();
/** Those that the running action sets, with what they held. */
const beingSet = new Map<Element, string>();

function entryIn(field: Element) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.index).join();
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) return String(field.checked);
  return heldBy(field);
}

/** Says that a field is about to be set whole, so that what it then holds is none of the user's. */
export function noteOwnEntry(field: Element) {
  if (!beingSet.has(field)) beingSet.set(field, entryIn(field));
}

export function keepOwnEntries() {
  for (const [field, before] of beingSet) if (entryIn(field) !== before) ownEntries.set(field, entryIn(field));
  beingSet.clear();
}

/**
 * Whether a field may hold something that did not come with the page. Frameworks keep a field's default
 * in step with what is typed, and editors have none, so in doubt the answer is yes.
 */
function mayBeEdited(field: Element) {
  const used = navigator.userActivation.hasBeenActive;
  if (field instanceof HTMLSelectElement) return field.matches(":user-valid, :user-invalid");
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) {
    return field instanceof HTMLElement && field.isContentEditable && heldBy(field).trim() !== "";
  }
  if (UNTYPED.test(field.type) || field.readOnly || field.disabled) return false;
  if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    return field.form !== null && field.checked !== field.defaultChecked;
  }
  if (/^(range|color)$/.test(field.type)) return field.matches(":user-valid, :user-invalid");
  return field.value !== "" && (field.value !== field.defaultValue || (used && field.checkVisibility()));
}

/** The first field that may hold unsaved work of the user's, or 0. */
export function unsavedField() {
  if (document.designMode === "on" && document.body?.innerText.trim()) return idOf(document.body);
  for (const root of allRoots()) {
    for (const field of root.querySelectorAll("input, textarea, select, [contenteditable], [role=textbox]")) {
      // An editor with an EditContext keeps its text to itself.
      const hidesText = "editContext" in field && field.editContext && navigator.userActivation.hasBeenActive;
      if (hidesText || (mayBeEdited(field) && ownEntries.get(field) !== entryIn(field))) return idOf(field);
    }
  }
  return 0;
}
