// What the user enters in fields and editors, and the files that they give.

import { readPage, send } from "./channel.ts";
import { elementEvenIfLoose, focusedElement, heldBy, idOf, isTuckedAway, shadowOf } from "./probe.ts";

// An editor draws what it was given a moment later.
const DRAWING_MS = 50;
const NOT_TYPED = /^(hidden|checkbox|radio|file|submit|button|reset|image)$/;
// A script's execCommand makes a trusted input event too, but not in these.
const PICKED = /^(date|time|datetime-local|month|week|color|range)$/;
const FORMATTING = "b,strong,i,em,u,s,a,img,li,h1,h2,h3,blockquote,table";

interface Edit {
  field: Element;
  initial: string;
  sent: string;
  read?: string; // until it has been sent
  due?: boolean; // the user has given input that the field may not have shown yet
  timer?: ReturnType<typeof setTimeout>;
}

let edit: Edit | null = null;
/** The editor in which Enter was just pressed. */
let entered: Edit | null = null;
/** A key that was reported is down, so a change of the text is its doing. */
let byKey = false;
const everMasked = new WeakSet<Element>();

const isEditor = (element: Element): element is HTMLElement =>
  element instanceof HTMLElement && element.isContentEditable && !element.matches("input,textarea");

export const takesText = (element: Element) =>
  element instanceof HTMLInputElement
    ? !NOT_TYPED.test(element.type)
    : element instanceof HTMLTextAreaElement || isEditor(element);

/** Whether an editor keeps its text where it cannot be read whole, as code editors and terminals do. */
export function hidesText(element: Element) {
  if ("editContext" in element && element.editContext) return true;
  if (element instanceof HTMLTextAreaElement) return isTuckedAway(element);
  const isGap = (child: Element) => !child.hasChildNodes() && child.clientHeight > innerHeight / 4;
  return isEditor(element) && [...element.querySelectorAll(":scope > div")].some(isGap);
}

const isBlock = (node: Node): node is HTMLElement =>
  node instanceof HTMLElement && /^(block|list-item)$/.test(getComputedStyle(node).display);

/** An editor's text with one line for each block. innerText puts an empty one between paragraphs. */
function linesOf(block: HTMLElement): string {
  const children = [...block.childNodes];
  if (!children.some(isBlock)) return heldBy(block).replace(/\n$/, "");
  let text = "";
  for (const [at, child] of children.entries()) {
    const previous = children[at - 1];
    if (previous && (isBlock(child) || isBlock(previous))) text += "\n";
    text += isBlock(child) ? linesOf(child) : child instanceof HTMLBRElement ? "\n" : child.textContent;
  }
  return text;
}

const textOf = (field: Element) => (isEditor(field) ? linesOf(field).replaceAll("\u00a0", " ") : heldBy(field));

/** A button may show a password while it is typed. */
export function noteMasking(element: Element) {
  for (const field of [element, ...document.querySelectorAll("input[type=password]")]) {
    if (field instanceof HTMLInputElement && field.type === "password") everMasked.add(field);
  }
}

/** Takes in that the user is about to change a field. */
export function expectEdit(field: Element) {
  if (!takesText(field) || hidesText(field)) return;
  reportLineBreak();
  if (edit?.field !== field) {
    endEdit();
    edit = { field, initial: textOf(field), sent: textOf(field), read: readPage() };
  }
  edit.due = true;
  clearTimeout(edit.timer);
  if (isEditor(field)) edit.timer = setTimeout(reportEdit, DRAWING_MS);
}

function reportEdit() {
  if (!edit?.due) return;
  const { field, initial, read } = edit;
  const text = textOf(field);
  if (text === edit.sent) return;
  const formatted = isEditor(field) && field.querySelector(FORMATTING) !== null;
  const masked = everMasked.has(field);
  send({ kind: "edit", id: idOf(field), text, hadText: initial.trim() !== "", read, byKey, masked, formatted });
  Object.assign(edit, { sent: text, read: undefined, due: isEditor(field) });
}

/** Reports what an editor has not told yet. What the page does to the field from now on is its own doing. */
export function endEdit() {
  reportLineBreak();
  if (edit && isEditor(edit.field) && edit.sent !== "" && textOf(edit.field) === "") edit.due = false;
  if (edit && isEditor(edit.field)) reportEdit();
  clearTimeout(edit?.timer);
  edit = null;
}

export function setByKey(isDown: boolean) {
  byKey = isDown;
}

/** Enter breaks the line in some editors, with no event to say so. In others it sends the text. */
export function watchForLineBreak(field: Element, read: string) {
  if (!isEditor(field)) return;
  entered = { field, initial: textOf(field), sent: textOf(field), read, due: true };
  entered.timer = setTimeout(reportLineBreak, DRAWING_MS);
}

function reportLineBreak() {
  const before = entered;
  entered = null;
  clearTimeout(before?.timer);
  if (!before || textOf(before.field).split("\n").length <= before.initial.split("\n").length) return;
  [edit, byKey] = [before, true];
  reportEdit();
  byKey = false;
}

/** The element that an event of the keyboard or of a field is for, also within a closed shadow root. */
export function fieldOf(event: Event) {
  const [target] = event.composedPath();
  return (target instanceof Element && !shadowOf(target) ? target : focusedElement()) ?? document.documentElement;
}

export function onInput(event: Event) {
  const field = fieldOf(event);
  if (field instanceof HTMLInputElement && field.type === "file") return reportFiles(field, field.files);
  if (field instanceof HTMLSelectElement) {
    endEdit();
    const hasNamesake = (option: HTMLOptionElement) =>
      [...field.options].some((other) => other.label === option.label && other.value !== option.value && !other.hidden);
    const options = [...field.selectedOptions].map((option) => (hasNamesake(option) ? option.value : option.label));
    return send({ kind: "select", id: idOf(field), options, read: readPage(), byKey });
  }
  if (field instanceof HTMLInputElement && (PICKED.test(field.type) || field.matches(":autofill"))) {
    const isFirst = edit?.field !== field;
    expectEdit(field);
    if (edit && isFirst) edit.sent = "\0"; // it has changed already
  }
  if (edit?.field === field) reportEdit();
}

export function reportFiles(target: Element, files: FileList | null, dropped = false) {
  endEdit();
  const names = [...(files ?? [])].map((file) => file.name);
  const folder = target instanceof HTMLInputElement && target.webkitdirectory;
  send({ kind: "files", id: idOf(target), names, folder, dropped, read: readPage() });
}

/** Listens to the input of an open file chooser, if that is in no document and so tells the window nothing. */
export function watchChooser(id: number, signal: AbortSignal) {
  const input = elementEvenIfLoose(id) as HTMLInputElement;
  const report = (event: Event) => event.isTrusted && !input.isConnected && reportFiles(input, input.files);
  input.addEventListener("input", report, { signal, once: true });
}
