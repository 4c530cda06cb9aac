// Keeps entered text within the field that it is meant for, and tells what the page did with it.

import { elementOf } from "./ids.ts";
import { composeInEditor, insertLines, isSlowToInsert } from "./lines.ts";
import { timerCount } from "./timers.ts";
import { flatContains, focusedElement } from "./tree.ts";
import { mutationCount } from "./watch.ts";

// An interceptor that the core forgot, because it died, must not swallow the user's own keys.
const INTERCEPTION_MS = 10_000;

/** What a page can change in answer to text, besides the field itself. */
function surroundingsOf(field: Element) {
  const root = field.getRootNode() as Document | ShadowRoot;
  const others = [...root.querySelectorAll("input")].filter((input) => input !== field);
  const values = JSON.stringify(others.map((input) => input.value));
  return { mutations: mutationCount(), timers: timerCount(), focused: focusedElement(), values };
}

interface EntryInterceptor {
  stop: AbortController;
  field: Element;
  before?: ReturnType<typeof surroundingsOf>; // as the first key or text arrived
  stray: boolean;
  edited: boolean;
}

let entryInterceptor: EntryInterceptor | null = null;

/** The range that is selected where a field is. */
export function selectedRange(field: Element) {
  // Only Chromium's shadow roots have getSelection, and the document's does not look into them.
  const selection = (field.getRootNode() as Document).getSelection();
  return selection?.rangeCount ? selection.getRangeAt(0) : null;
}

/** Whether an edit would now change the field and nothing else. */
export function editStaysIn(field: Element) {
  const focused = focusedElement();
  if (!(field instanceof HTMLElement) || !field.isContentEditable || field.matches("input, textarea")) {
    return flatContains(field, focused);
  }
  const range = selectedRange(field);
  if (!range?.intersectsNode(field) || !focused) return false;
  if (!flatContains(field, focused) && !flatContains(focused, field)) return false;
  const [ahead, behind] = [range.cloneRange(), range.cloneRange()];
  ahead.setEndBefore(field);
  behind.setStartAfter(field);
  return `${ahead}${behind}` === "";
}

/** Watches the next key or text. If the focus or the selection has left the field by then, the page gets none of it. */
export function interceptEntry(id: number) {
  const field = elementOf(id);
  endEntryInterception();
  const interceptor: EntryInterceptor = { stop: new AbortController(), field, stray: false, edited: false };
  entryInterceptor = interceptor;
  const { signal } = interceptor.stop;
  const expires = performance.now() + INTERCEPTION_MS;
  const check = (event: Event) => {
    if (!event.isTrusted) return;
    if (!interceptor.before) {
      if (performance.now() > expires) return interceptor.stop.abort();
      interceptor.stray = !editStaysIn(field);
      interceptor.before = surroundingsOf(field);
    }
    if (!interceptor.stray) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "beforeinput" || performance.now() > expires) interceptor.stop.abort();
  };
  for (const type of ["keydown", "beforeinput"]) addEventListener(type, check, { capture: true, signal });
  const noteEdit = () => {
    interceptor.edited = true;
  };
  addEventListener("input", noteEdit, { capture: true, signal });
  // The last event before the browser inserts the text, when the page has had every chance to refuse it.
  const takeOver = (event: Event) => {
    const { data } = event as TextEvent;
    if (!event.isTrusted || event.defaultPrevented || !data.includes("\n")) return;
    if (composeInEditor(field, data) || (isSlowToInsert(data) && insertLines(field, data))) event.preventDefault();
  };
  addEventListener("textInput", takeOver, { signal });
}

export function endEntryInterception() {
  entryInterceptor?.stop.abort();
}

/** Ends the interceptor, and says what the page has done since the text arrived. */
export function entryOutcome() {
  endEntryInterception();
  if (!entryInterceptor?.before) return {};
  const { before, field, stray, edited } = entryInterceptor;
  const now = surroundingsOf(field);
  const reacted = now.mutations !== before.mutations || now.focused !== before.focused || now.values !== before.values;
  return { stray, edited, reacted, timer: now.timers !== before.timers };
}
