// Inserts text of many lines as one edit. The browser makes an edit of each line, and lays the page out again after each.

import { selectedRange } from "./entry.js";

const FEW_LINES = 20;
// The browser's time grows with lines times characters, and is about a tenth of a second here.
const SMALL_WORK = 200_000;

/** @param {string} text */
export function isSlowToInsert(text) {
  const breaks = text.split("\n").length - 1;
  return breaks > FEW_LINES || breaks * text.length > SMALL_WORK;
}

/**
 * Whether a text area only takes the keys for an editor that draws the text itself.
 * @param {HTMLTextAreaElement} field
 */
function isEditorsInput(field) {
  const { opacity, color } = getComputedStyle(field);
  const around = field.parentElement;
  const clipped = around && around.clientHeight <= 1 && getComputedStyle(around).overflowY === "hidden";
  return (
    clipped || opacity === "0" || color === "rgba(0, 0, 0, 0)" || Math.min(field.offsetWidth, field.offsetHeight) <= 2
  );
}

/**
 * Enters text in such an editor as an input method would, and returns whether the field is of one. Editors take inserted
 * text for typing, and indent each line anew. A paste would make some of them ask for the user's clipboard.
 * @param {Element} field
 * @param {string} text
 */
export function composeInEditor(field, text) {
  if (!(field instanceof HTMLTextAreaElement) || !isEditorsInput(field)) return false;
  const everywhere = { bubbles: true, composed: true };
  field.dispatchEvent(new CompositionEvent("compositionstart", { data: "", ...everywhere }));
  // The first candidate counts as typed. The text that replaces it at the end is a single edit.
  field.dispatchEvent(new CompositionEvent("compositionupdate", { data: " ", ...everywhere }));
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  const edit = { inputType: "insertCompositionText", data: text, isComposing: true, ...everywhere };
  field.dispatchEvent(new InputEvent("input", edit));
  field.dispatchEvent(new CompositionEvent("compositionend", { data: text, ...everywhere }));
  return true;
}

/**
 * Puts text in the place of what is selected in a field, tells the page, and returns whether it could.
 * @param {Element} field
 * @param {string} text
 */
export function insertLines(field, text) {
  let host = field;
  if (field instanceof HTMLTextAreaElement) {
    const kept = field.maxLength < 0 ? text : text.slice(0, field.maxLength);
    field.setRangeText(kept, field.selectionStart, field.selectionEnd, "end");
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    while (host.parentElement?.isContentEditable) host = host.parentElement;
    field.replaceChildren(markupFor(field, text));
    const caret = selectedRange(field);
    caret?.selectNodeContents(field.lastElementChild?.matches("p, div") ? field.lastElementChild : field);
    caret?.collapse();
  } else {
    return false;
  }
  host.dispatchEvent(new InputEvent("input", { inputType: "insertText", data: text, bubbles: true, composed: true }));
  return true;
}

/**
 * The lines as the browser would write them: a block for each in an editor that has blocks, or else with line breaks.
 * @param {HTMLElement} editor
 * @param {string} text
 */
function markupFor(editor, text) {
  const keepsSpaces = /^(preserve|break-spaces)$/.test(getComputedStyle(editor).whiteSpaceCollapse);
  const hasBlocks = [...editor.children].some((child) => !getComputedStyle(child).display.startsWith("inline"));
  const blockTag = editor.querySelector(":scope > div") ? "div" : "p";
  const markup = new DocumentFragment();
  for (const [index, exact] of text.split("\n").entries()) {
    const line = keepsSpaces ? exact : exact.replace(/^ | $| (?= )/g, "\u00a0");
    if (hasBlocks) markup.appendChild(document.createElement(blockTag)).append(line || document.createElement("br"));
    else markup.append(...(index ? [document.createElement("br")] : []), line);
  }
  return markup;
}
