// Focus, selection and the values of fields.

import { isEditorsInput } from "./code.ts";
import { isSecret } from "./facts.ts";
import { elementOf, idOf } from "./ids.ts";
import { childrenOf, flatContains, flatParentOf, focusedElement } from "./tree.ts";
import { noteOwnEntry } from "./unsaved.ts";

const isTextField = (element: Element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/** The message that a script had set on a field before its latest edit. If that stays, the page may check only when the focus leaves. */
const earlierMessages = new WeakMap<Element, string>();

function validationMessage(field: HTMLInputElement) {
  const isStale = field.validity?.customError && earlierMessages.get(field) === field.validationMessage;
  return field.validity?.valueMissing || isStale ? "" : (field.validationMessage ?? "");
}

export function focusedId() {
  const element = focusedElement();
  return element && element !== document.body ? idOf(element) : 0;
}

/**
 * Focuses an element, and says whether that worked.
 * @param selection "end" leaves the caret alone in an element that already has the focus
 */
export function focusOn(id: number, selection: "all" | "end" | "keep"): boolean {
  const element = elementOf(id) as HTMLElement;
  let host = element;
  while (host.isContentEditable && host.parentElement?.isContentEditable) host = host.parentElement;
  const hadFocus = focusedElement() === host;
  if (window !== top) window.focus();
  host.focus({ preventScroll: true });
  const focused = focusedElement();
  // Text within a button or link has no focus of its own, and a page may pass the focus on to a part of a widget.
  if (!flatContains(host, focused)) {
    const around = flatParentOf(host)?.closest("a[href],button,summary,[role=button],[role=link]");
    return around ? focusOn(idOf(around), selection) : host === document.body;
  }
  if (selection === "all" || (selection === "end" && heldBy(element) === "")) noteOwnEntry(element);
  if (selection === "keep" || (selection === "end" && hadFocus && host === element)) return true;
  if (isTextField(element)) {
    earlierMessages.set(element, element.validationMessage);
    element.select();
    // Email and number fields have no setSelectionRange.
    if (selection === "end") getSelection()?.modify("move", "forward", "documentboundary");
  } else if (element.isContentEditable) {
    getSelection()?.selectAllChildren(element);
    if (selection === "end") getSelection()?.collapseToEnd();
  }
  return true;
}

/** What an editor holds, without its placeholder and other parts that cannot be edited. */
function editedText(editor: HTMLElement) {
  let text = editor.innerText;
  for (const part of editor.querySelectorAll(
    "[contenteditable=false][aria-hidden=true],[class*=placeholder][contenteditable=false]",
  )) {
    if (part instanceof HTMLElement) text = text.replace(part.innerText, "");
  }
  // Editors keep an empty block open with a character of no width.
  return childrenOf(editor).length ? text.replace(/\n+\ufeff?$/, "").replace(/^[\u200b\ufeff]+$/, "") : "";
}

/** The text in a field or editor. */
export function heldBy(field: Element) {
  const element = field as HTMLInputElement;
  return element.isContentEditable && !isTextField(element) ? editedText(element) : String(element.value ?? "");
}

/** Over how many boxes, from this one on, the page has spread a text; 0 if it has not. */
function spreadOf(first: Element, text: string) {
  if (!(first instanceof HTMLInputElement) || !first.value || !text.startsWith(first.value)) return 0;
  const root = first.getRootNode() as Document | ShadowRoot;
  const boxes = [...root.querySelectorAll("input")].filter((input) => input.type !== "hidden");
  let joined = "";
  for (const [index, box] of boxes.slice(boxes.indexOf(first)).entries()) {
    joined += box.value;
    if (joined === text) return index + 1;
    if (!box.value || !text.startsWith(joined)) break;
  }
  return 0;
}

export const fieldHolds = (id: number, wanted: string): boolean => fieldState(id, wanted).matches;

/** What a field holds. Of a secret it tells only the length, and whether it is what was wanted. */
export function fieldState(id: number, wanted: string) {
  const element = elementOf(id) as HTMLInputElement;
  const value = heldBy(element);
  const secret = isSecret(element);
  return {
    value: secret ? "" : value.toWellFormed(),
    secret,
    length: [...value].length,
    matches: value === wanted,
    spread: value === wanted ? 0 : spreadOf(element, wanted),
    focused: flatContains(element, focusedElement()),
    proxy: !secret && isEditorsInput(element),
    verbatim: element.isContentEditable && element.getAttribute("spellcheck") === "false",
    invalid: validationMessage(element),
  };
}

/** What a field would hold if it were given text, tried on a copy that the page never sees. */
export function sanitized(id: number, text: string) {
  const field = elementOf(id) as HTMLInputElement;
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    if (field.hasAttribute(name)) copy.setAttribute(name, field.getAttribute(name) ?? "");
  }
  copy.value = text;
  return copy.value;
}

/** Ends an edit as a phone's keyboard does, with a key that has no name. */
export function releaseKey(id: number, text: string) {
  const field = focusedElement();
  if (!(field instanceof HTMLElement) || !text) return;
  const isPlain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isPlain ? idOf(field) !== id || field.value !== text : !field.isContentEditable) return;
  field.dispatchEvent(new KeyboardEvent("keyup", { key: "Unidentified", keyCode: 229, bubbles: true, composed: true }));
}

function announceEdit(field: Element) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a field whose picker is the browser's own, and so takes no typed text. Frameworks
 * watch the value property in their own world only, so they take this for the user's edit.
 */
export function setValue(id: number, text: string) {
  const field = elementOf(id) as HTMLInputElement;
  noteOwnEntry(field);
  field.value = text;
  announceEdit(field);
}

export function selectOptions(id: number, optionIds: number[]) {
  const select = elementOf(id) as HTMLSelectElement;
  const wanted = optionIds.map(elementOf);
  noteOwnEntry(select);
  for (const option of select.options) {
    if (select.multiple || wanted.includes(option)) option.selected = wanted.includes(option);
  }
  announceEdit(select);
}

export function textsOf(ids: number[], property: "innerText" | "textContent") {
  return ids.map((id) => {
    const element = elementOf(id) as HTMLElement;
    return isSecret(element) ? "" : (element[property] ?? element.textContent ?? "").toWellFormed();
  });
}

export function attributesOf(id: number) {
  const element = elementOf(id);
  const names = Element.prototype.getAttributeNames
    .call(element)
    .filter((name) => name !== "value" || !isSecret(element));
  return Object.fromEntries(names.map((name) => [name, Element.prototype.getAttribute.call(element, name)]));
}
