// Inserts text of many lines as one edit. The browser makes an edit of each line, and lays the page out again after each.

import { isTuckedAway } from "./code.ts";
import { editStaysIn, selectedRange } from "./entry.ts";
import { elementOf } from "./ids.ts";

const FEW_LINES = 20;
// The browser's time grows with lines times characters, and is about a tenth of a second here.
const SMALL_WORK = 200_000;

export function isSlowToInsert(text: string) {
  const breaks = text.split("\n").length - 1;
  return breaks > FEW_LINES || breaks * text.length > SMALL_WORK;
}

/**
 * Enters text in a text area that is tucked away as an input method would, and returns whether the field is one.
 * Editors take inserted text for typing, and indent each line anew.
 */
export function composeInEditor(field: Element, text: string) {
  if (!(field instanceof HTMLTextAreaElement) || !isTuckedAway(field)) return false;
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
 * @param lineBreak what parts the lines in an editor that has no blocks
 */
export function insertLines(field: Element, text: string, lineBreak: Element = document.createElement("br")) {
  let host = field;
  if (field instanceof HTMLTextAreaElement) {
    const kept = field.maxLength < 0 ? text : text.slice(0, field.maxLength);
    field.setRangeText(kept, field.selectionStart, field.selectionEnd, "end");
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    while (host.parentElement?.isContentEditable) host = host.parentElement;
    field.replaceChildren(markupFor(field, text, lineBreak));
    const caret = selectedRange(field);
    caret?.selectNodeContents(field.lastElementChild?.matches("p, div") ? field.lastElementChild : field);
    caret?.collapse();
  } else {
    return false;
  }
  host.dispatchEvent(new InputEvent("input", { inputType: "insertText", data: text, bubbles: true, composed: true }));
  return true;
}

/** Parts the lines of an editor's text with copies of a line break that the editor has made itself. */
export function copyLineBreak(id: number, text: string) {
  const editor = elementOf(id);
  const own = editor.querySelector("br");
  if (own && editStaysIn(editor)) insertLines(editor, text, own);
}

/** The lines as the browser would write them: a block for each in an editor that has blocks, or else with line breaks. */
function markupFor(editor: HTMLElement, text: string, lineBreak: Element) {
  const keepsSpaces = /^(preserve|break-spaces)$/.test(getComputedStyle(editor).whiteSpaceCollapse);
  const hasBlocks = [...editor.children].some((child) => !getComputedStyle(child).display.startsWith("inline"));
  const blockTag = editor.querySelector(":scope > div") ? "div" : "p";
  const markup = new DocumentFragment();
  for (const [index, exact] of text.split("\n").entries()) {
    const line = keepsSpaces ? exact : exact.replace(/^ | $| (?= )/g, "\u00a0");
    if (hasBlocks) markup.appendChild(document.createElement(blockTag)).append(line || document.createElement("br"));
    else markup.append(...(index ? [lineBreak.cloneNode()] : []), line);
  }
  return markup;
}
