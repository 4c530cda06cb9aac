// Code editors, which keep their text in a model and draw only a part of it. They take inserted text for
// typing, and indent it or close its brackets. Clipboard events carry it exactly, and made-up ones never reach the clipboard.

import { editStaysIn } from "./entry.js";
import { elementOf } from "./ids.js";
import { painted } from "./timers.js";
import { awaitChange, meaningfulCount, mutationCount } from "./watch.js";

const PASTE_MS = 1000;

/**
 * Whether a text area only takes the keys for something that draws the text itself.
 * @param {HTMLTextAreaElement} field
 */
export function isTuckedAway(field) {
  const { opacity, color } = getComputedStyle(field);
  const around = field.parentElement;
  const clipped = around && around.clientHeight <= 1 && getComputedStyle(around).overflowY === "hidden";
  return (
    clipped || opacity === "0" || color === "rgba(0, 0, 0, 0)" || Math.min(field.offsetWidth, field.offsetHeight) <= 2
  );
}

/**
 * Whether an element takes the keys for a code editor.
 * @param {Element} field
 */
export function isEditorsInput(field) {
  if ("editContext" in field && field.editContext) return true;
  // Terminals and grids tuck a text area away too, and selecting all means something else to them.
  const isMultiLine = field instanceof HTMLTextAreaElement && field.ariaMultiLine !== "false" && field.tabIndex >= 0;
  return isMultiLine && isTuckedAway(field);
}

/**
 * Returns whether the page took the event over.
 * @param {Element} field
 * @param {"copy" | "paste"} type
 * @param {DataTransfer} clipboardData
 */
function sendClipboardEvent(field, type, clipboardData) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !field.dispatchEvent(event);
}

/**
 * What copying would take from an editor of plain text, or null if the editor does not say.
 * @param {number} id
 */
export function copyText(id) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const data = new DataTransfer();
  let text = null;
  if (sendClipboardEvent(field, "copy", data)) {
    const isRich = field.isContentEditable && data.types.includes("text/html");
    if (!isRich && data.types.includes("text/plain")) text = data.getData("text/plain");
  } else if (field instanceof HTMLTextAreaElement) {
    text = field.value.slice(field.selectionStart, field.selectionEnd) || null;
  }
  return text?.replaceAll("\r\n", "\n").toWellFormed() ?? null;
}

/**
 * Pastes text over what is selected in an editor, and waits until that has drawn it.
 * @param {number} id
 * @param {string} text
 * @returns {Promise<"taken" | "ignored" | "stray">}
 */
export async function pasteText(id, text) {
  const field = elementOf(id);
  if (!editStaysIn(field)) return "stray";
  const data = new DataTransfer();
  data.setData("text/plain", text);
  // An empty list. Without one, some editors look for copied files on the user's clipboard.
  data.setData("text/uri-list", "#");
  const [changes, mutations] = [meaningfulCount(), mutationCount()];
  if (!sendClipboardEvent(field, "paste", data) && mutationCount() === mutations) return "ignored";
  await awaitChange(changes, PASTE_MS);
  await painted();
  return "taken";
}
