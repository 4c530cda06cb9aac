// The keys that may do something other than edit a text.

import { forgetApproach } from "./approach.ts";
import { readPage, send } from "./channel.ts";
import {
  endEdit,
  expectEdit,
  fieldOf,
  hidesText,
  noteMasking,
  setByKey,
  takesText,
  watchForLineBreak,
} from "./fields.ts";
import { idOf, read as probeRead } from "./probe.ts";

const NO_KEY = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Fn|Dead|Process|Unidentified|)$/;
const EDITING = /^(Backspace|Delete|Insert|Home|End|ArrowLeft|ArrowRight)$/;
const MOVING_BY_LINES = /^(Arrow(Up|Down)|Page(Up|Down))$/;

/** The facts of a message that must be quick, and so reads only its element. */
const about = (field: Element) => ({ id: idOf(field), read: probeRead({ ids: [idOf(field)] }), narrow: true });

/** The keys that are down. One counts until the task of its release has ended, since Space clicks then. */
const down = new Map<string, Event>();

/** Whether a click is the doing of a key. */
export const isKeyDown = () => down.has("Enter") || down.has(" ");

export function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent | MouseEvent) {
  const isMac = navigator.platform.startsWith("Mac");
  const held = {
    ControlOrMeta: isMac ? metaKey : ctrlKey,
    [isMac ? "Control" : "Meta"]: isMac ? ctrlKey : metaKey,
    Alt: altKey,
    Shift: shiftKey,
  };
  return Object.keys(held).filter((name) => held[name]);
}

const isCharacter = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent) =>
  [...key].length === 1 && !metaKey && (!ctrlKey || altKey);

function edits(event: KeyboardEvent, field: Element) {
  if (isCharacter(event) || EDITING.test(event.key)) return true;
  if (event.ctrlKey || event.metaKey) return /^[acvxyz]$/i.test(event.key);
  // In an editor, the arrows move in a list that it has opened.
  const hasList = field.ariaExpanded === "true" || field.hasAttribute("aria-activedescendant");
  return MOVING_BY_LINES.test(event.key) && !(field instanceof HTMLInputElement) && !hasList;
}

export function onKeyDown(event: KeyboardEvent) {
  down.set(event.key, event);
  if (event.isComposing || NO_KEY.test(event.key ?? "")) return;
  const field = fieldOf(event);
  const { key } = event;
  noteMasking(field);
  forgetApproach();
  setByKey(false);
  if (hidesText(field)) {
    if (/^v$/i.test(key) && (event.ctrlKey || event.metaKey)) return; // the paste is reported
    const text = isCharacter(event) ? key : "";
    return send({ kind: "stroke", key, text, modifiers: modifiersOf(event), ...about(field) });
  }
  if (takesText(field) && edits(event, field)) return expectEdit(field);
  endEdit();
  // The browser waits for the page before it takes a shortcut of its own, and what is typed meanwhile goes astray.
  const mayBeBrowsers = key !== "Enter" && (event.ctrlKey || event.metaKey || event.altKey || /^F\d/.test(key));
  const facts = mayBeBrowsers ? about(field) : { id: idOf(field), read: readPage() };
  const modifiers = modifiersOf(event).filter((name) => name !== "Shift" || !isCharacter(event) || key === " ");
  send({ kind: "key", key, modifiers, time: Date.now(), ...facts });
  setByKey(true);
  if (key === "Enter") watchForLineBreak(field, facts.read);
  setTimeout(() => event.defaultPrevented && send({ kind: "handled" }));
}

export function onKeyUp(event: KeyboardEvent) {
  const pressed = down.get(event.key);
  setTimeout(() => down.get(event.key) === pressed && down.delete(event.key));
  setByKey(false);
}

/** Text that reaches an editor which hides its text, other than by a key. */
export function reportInserted(field: Element, text: string | null | undefined) {
  if (text && hidesText(field)) send({ kind: "stroke", text, ...about(field) });
}
