// Presses of the mouse, and drags.

import { expectScroll, hasScrolled, noteHover, takeApproach } from "./approach.ts";
import { readPage, send } from "./channel.ts";
import { endEdit, noteMasking, reportFiles, setByKey } from "./fields.ts";
import { isKeyDown, modifiersOf } from "./keys.ts";
import { flatContains, idOf, shadowOf } from "./probe.ts";

// A hand moves this far while it clicks.
const SLACK = 8;

let pressed: { element: Element; x: number; y: number; dragging?: boolean } | null = null;
/** How many things are under way in this task that the browser may follow with a click of its own. */
let causesOfClicks = 0;

/** The element under the pointer, also within a closed shadow root. */
function targetOf(event: MouseEvent) {
  const [first] = event.composedPath();
  let element = first instanceof Element ? first : document.documentElement;
  for (;;) {
    const inner = shadowOf(element)?.elementFromPoint(event.clientX, event.clientY);
    if (!inner || inner === element || !flatContains(element, inner)) return element;
    element = inner;
  }
}

function isOnScrollbar(event: MouseEvent, element: Element) {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const isRoot = element === document.documentElement;
  const [x, y] = isRoot ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  return (
    clientWidth > 0 &&
    ((scrollHeight > clientHeight && x >= clientWidth) || (scrollWidth > clientWidth && y >= clientHeight))
  );
}

function reportPress(event: MouseEvent, element: Element) {
  endEdit();
  setByKey(false);
  noteMasking(element);
  const facts = { button: event.button, modifiers: modifiersOf(event), ...takeApproach(element) };
  send({ kind: "press", id: idOf(element), read: readPage(), ...facts });
}

export function onPointerOver(event: PointerEvent) {
  if (!pressed) noteHover(targetOf(event));
}

export function onPointerDown(event: PointerEvent) {
  const element = targetOf(event);
  pressed = null;
  // Further buttons go back and forward, which the browser tells of.
  if (event.button > 2) return;
  if (isOnScrollbar(event, element)) return expectScroll();
  pressed = { element, x: event.clientX, y: event.clientY };
  reportPress(event, element);
}

export function onRelease(event: MouseEvent) {
  if (!pressed) return;
  const { element, x, y, dragging } = pressed;
  pressed = null;
  expectClick();
  const { clientX, clientY } = event;
  if (!dragging && Math.hypot(clientX - x, clientY - y) <= SLACK) return send({ kind: "release" });
  const under = document.elementsFromPoint(clientX, clientY);
  const selection = getSelection();
  send({
    kind: "drag",
    at: { x: clientX, y: clientY },
    under: [targetOf(event), ...under].map(idOf),
    scrolled: hasScrolled(),
    selects: !dragging && !selection?.isCollapsed && selection?.containsNode(element, true),
    read: readPage(),
  });
}

/** The browser takes the pointer over for a drag of its own, or to scroll by touch. */
export function onPointerCancel() {
  if (!pressed || pressed.dragging) return;
  pressed = null;
  send({ kind: "undo" });
  expectScroll();
}

export function onDragStart() {
  if (pressed) pressed.dragging = true;
}

export function onDrop(event: DragEvent) {
  if (pressed) onRelease(event);
  else if (event.dataTransfer?.files.length) reportFiles(targetOf(event), event.dataTransfer.files, true);
  else send({ kind: "foreignDrop" });
}

/** It comes after any drop in this document. */
export function onDragEnd(event: DragEvent) {
  if (pressed) send({ kind: event.dataTransfer?.dropEffect === "none" ? "undo" : "foreignDrop", dropped: true });
  pressed = null;
}

export function onContextMenu(event: MouseEvent) {
  if (event.button !== 2) return;
  pressed = null; // a menu can swallow the release
  setTimeout(() => {
    for (const kind of event.defaultPrevented ? ["handled", "release"] : ["browserMenu"]) send({ kind });
  });
}

/** A label passes any click on to its control, a script's too, as if a person had made it. */
export function expectClick() {
  causesOfClicks++;
  setTimeout(() => causesOfClicks--);
}

/** Screen readers click with no press and no key. */
export function onClick(event: MouseEvent) {
  if (event.detail > 0) return expectClick();
  if (pressed || causesOfClicks > 0 || isKeyDown()) return;
  const [element] = event.composedPath();
  if (!(element instanceof Element) || element.matches("select,option")) return;
  expectClick();
  reportPress(event, element);
  send({ kind: "release" });
}
