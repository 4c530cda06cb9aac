// A clear frame over the page, which takes the user's input and reports it. No event leaves a frame, so the page hears
// neither clicks nor keys; and it cannot reach a frame in a closed shadow root.

import { allRoots, focusedElement, idOf } from "./probe.ts";
import { buildView, type Outline, type Texts } from "./view.ts";

// A wait for input ends this soon, so that the core's asking again shows that it is still there.
const POLL_MS = 1000;
// Without that sign the picker takes itself away. Describing a pick can take the core much longer than anything else.
const ABANDONED_MS = 8000;
const ABANDONED_AFTER_PICK_MS = 30_000;

/** As ../picker.go has it. */
interface Input {
  kind: "idle" | "hover" | "wheel" | "step" | "pick" | "send" | "cancel";
  at?: { x: number; y: number };
  by?: { x: number; y: number };
  key?: string;
}

type Heard = Pick<
  WindowEventMap,
  "pointermove" | "mousedown" | "contextmenu" | "click" | "wheel" | "input" | "keydown" | "keyup"
>;

interface Glass {
  host: HTMLElement;
  frame: HTMLIFrameElement;
  view: ReturnType<typeof buildView>;
  focused: Element | null;
}

let glass: Glass | undefined;
let inputs: Input[] = [];
let notes: string[] = [];
let wake = () => {};
let watchdog: AbortSignal | undefined;

export const isGlass = (element: Element) => element === glass?.host;

/** Timers do not run where scripts are off, but this does. */
function after(ms: number, run: () => void) {
  const signal = AbortSignal.timeout(ms);
  signal.addEventListener("abort", run);
  return signal;
}

function expectCoreWithin(ms: number) {
  watchdog?.removeEventListener("abort", close);
  watchdog = after(ms, close);
}

function report(input: Input) {
  const last = inputs.at(-1);
  if (last?.kind === input.kind && (input.kind === "hover" || input.kind === "wheel")) {
    if (last.by && input.by) input.by = { x: last.by.x + input.by.x, y: last.by.y + input.by.y };
    inputs.pop();
  }
  inputs.push(input);
  wake();
}

function listen(inner: Window, view: Glass["view"], limit: number) {
  const { texts, bar, hint, note, send, cancel } = view;
  const on = <Type extends keyof Heard>(type: Type, handle: (event: Heard[Type]) => void) =>
    inner.addEventListener(type, (event: Event) => event.isTrusted && handle(event as Heard[Type]), { passive: false });
  const onPage = (event: Event) => !event.composedPath().includes(bar);
  const pointOf = ({ clientX: x, clientY: y }: MouseEvent) => ({ x, y });

  // The note opens at once, so that no key is lost while the core describes the element.
  function pick(at?: Input["at"]) {
    hint.textContent = notes.length === limit ? texts.full : texts.noteKeys;
    if (notes.length === limit) return;
    notes.push("");
    report({ kind: "pick", at });
    note.value = "";
    note.hidden = send.hidden = false;
    note.focus();
  }
  function leaveNote() {
    note.hidden = true;
    hint.textContent = texts.moreKeys;
    inner.document.body.focus();
  }
  // It does not wait for the core, which may have gone.
  function abandon() {
    report({ kind: "cancel" });
    close();
  }
  // A key that ends the picker does so as it comes up, or the page would get that half of it.
  let onRelease: (() => void) | undefined;
  function onEnter(event: KeyboardEvent) {
    if (event.target === note && event.shiftKey) leaveNote();
    else if (event.target === note || event.ctrlKey || event.metaKey) onRelease = () => report({ kind: "send" });
    else pick();
  }

  let rested = "";
  on("pointermove", (event) => {
    // The browser also sends this for a pointer at rest, which must not undo a step by key.
    const place = `${event.screenX} ${event.screenY}`;
    const hasMoved = rested ? place !== rested : event.movementX !== 0 || event.movementY !== 0;
    if (onPage(event) && hasMoved) report({ kind: "hover", at: pointOf(event) });
    rested = place;
  });
  on("mousedown", (event) => event.target !== note && event.preventDefault()); // keeps the focus where it is
  on("contextmenu", (event) => onPage(event) && event.preventDefault());
  on("click", (event) => {
    if (onPage(event)) pick(pointOf(event));
    else if (event.target === send) report({ kind: "send" });
    else if (event.target === cancel) abandon();
  });
  on("wheel", (event) => {
    if (event.ctrlKey) return; // zooms
    event.preventDefault();
    report({ kind: "wheel", at: pointOf(event), by: { x: event.deltaX, y: event.deltaY } });
  });
  on("input", () => notes.splice(-1, 1, note.value.toWellFormed()));
  on("keyup", () => {
    onRelease?.();
    onRelease = undefined;
  });
  on("keydown", (event) => {
    const { key } = event;
    if (event.isComposing) return;
    if (key === "Escape") onRelease = abandon;
    else if (key === "Enter") event.repeat || onEnter(event);
    else if (key === "Tab" || (key.startsWith("Arrow") && event.target !== note)) {
      if (event.target === note) leaveNote();
      report({ kind: "step", key: key === "Tab" && event.shiftKey ? "Shift+Tab" : key });
    } else return;
    event.preventDefault();
  });
}

/** Covers the page, and returns the id of the element that holds the picker; or 0 in a sandbox, which keeps a page from its own frames. */
export function open(prompt: string, texts: Partial<Texts> | null, limit: number) {
  close();
  const focused = focusedElement();
  const host = document.createElement("pi-browser-picker");
  host.style.cssText = "all: initial !important; display: contents !important";
  const frame = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("iframe"));
  frame.popover = "manual";
  frame.title = "pi-browser";
  // All that is outside a modal dialog is inert.
  const modal = allRoots().flatMap((root) => [...root.querySelectorAll("dialog:modal")]);
  (modal.at(-1) ?? document.documentElement).append(host);
  frame.style.cssText = "all: initial; position: fixed; inset: 0; width: 100%; height: 100%; color-scheme: light";
  if (!frame.contentDocument) {
    host.remove();
    return 0;
  }
  frame.showPopover();
  frame.style.zoom = String(1 / frame.currentCSSZoom);
  const inner = frame.contentWindow as Window & typeof globalThis;
  const view = buildView(inner, prompt, texts);
  glass = { host, frame, view, focused };
  [inputs, notes] = [[], []];
  listen(inner, view, limit);
  inner.focus();
  inner.document.body.focus();
  expectCoreWithin(ABANDONED_MS);
  return idOf(host);
}

/** Takes the picker away, and gives the focus back. */
export function close() {
  if (!glass) return;
  const { host, focused } = glass;
  glass = undefined;
  watchdog?.removeEventListener("abort", close);
  host.remove();
  window.focus();
  if (focused instanceof HTMLElement) HTMLElement.prototype.focus.call(focused, { preventScroll: true });
  wake();
}

/** Waits a while for the user's next input, and gives it with the note of each pick so far. */
export async function next() {
  if (glass && inputs.length === 0) {
    await new Promise<void>((resolve) => {
      wake = resolve;
      after(POLL_MS, resolve);
    });
  }
  // A page that removes or moves the picker has emptied its frame.
  const isUp = glass?.view.bar.ownerDocument.defaultView;
  const input = inputs.shift() ?? { kind: isUp ? "idle" : "lost" };
  if (glass) expectCoreWithin(input.kind === "pick" ? ABANDONED_AFTER_PICK_MS : ABANDONED_MS);
  return { ...input, notes };
}

export function draw(current: Outline | null, picked: Outline[] | null) {
  if (glass?.view.bar.ownerDocument.defaultView) glass.view.draw(current, picked ?? []);
}

/** Keeps the picker out of a picture. It still takes input. */
export function setHidden(hidden: boolean) {
  if (glass) glass.view.bar.ownerDocument.documentElement.style.opacity = hidden ? "0" : "";
}

/** Runs a hit test as if the picker were not there. No event can come meanwhile. */
export function seeingThrough<T>(test: () => T) {
  glass?.frame.style.setProperty("pointer-events", "none");
  try {
    return test();
  } finally {
    glass?.frame.style.setProperty("pointer-events", "auto");
  }
}
