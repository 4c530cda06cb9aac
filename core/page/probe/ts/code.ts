// Code editors, which keep their text in a model and draw only a part of it. They take inserted text for
// typing, and indent it or close its brackets. Clipboard events carry it exactly, and made-up ones never reach the clipboard.

import { editStaysIn } from "./entry.ts";
import { elementOf } from "./ids.ts";
import { painted } from "./timers.ts";
import { awaitChange, meaningfulCount, mutationCount } from "./watch.ts";

const PASTE_MS = 1000;

/** Whether a text area only takes the keys for something that draws the text itself. */
export function isTuckedAway(field: HTMLTextAreaElement) {
  const { opacity, color } = getComputedStyle(field);
  const around = field.parentElement;
  const clipped = around && around.clientHeight <= 1 && getComputedStyle(around).overflowY === "hidden";
  return (
    clipped || opacity === "0" || color === "rgba(0, 0, 0, 0)" || Math.min(field.offsetWidth, field.offsetHeight) <= 2
  );
}

/** Whether an element takes the keys for a code editor. */
export function isEditorsInput(field: Element) {
  if ("editContext" in field && field.editContext) return true;
  // Terminals and grids tuck a text area away too, and selecting all means something else to them.
  const isMultiLine = field instanceof HTMLTextAreaElement && field.ariaMultiLine !== "false" && field.tabIndex >= 0;
  return isMultiLine && isTuckedAway(field);
}

/** Returns whether the page took the event over. */
function sendClipboardEvent(field: Element, type: "copy" | "paste", clipboardData: DataTransfer) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !field.dispatchEvent(event);
}

/** What copying would take from an editor of plain text, or null if the editor does not say. */
export function copyText(id: number) {
  const field = elementOf(id) as HTMLElement;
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

/** Pastes text over what is selected in an editor, and waits until that has drawn it. */
export async function pasteText(id: number, text: string): Promise<"taken" | "ignored" | "stray"> {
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
