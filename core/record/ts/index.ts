// The recorder, which is loaded beside the probe on demand. It only listens: the page gets all input as it would without.

import { expectScroll, forgetApproach, noteScroll } from "./approach.ts";
import { connect, disconnect, send } from "./channel.ts";
import { endEdit, expectEdit, fieldOf, onInput, watchChooser } from "./fields.ts";
import { onKeyDown, onKeyUp, reportInserted } from "./keys.ts";
import * as pointer from "./pointer.ts";

// A recorder that the core no longer reaches stops by itself. Ticks are counted, since a dialog holds both up.
const TICK_MS = 1000;
const PATIENCE_TICKS = 10;

const MARK = `:root::after { all: initial !important; content: "" !important; position: fixed !important; inset: 0 !important;
  z-index: 2147483647 !important; border: 3px solid #d93025 !important; pointer-events: none !important }`;

const listeners: { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type]) => void } = {
  pointerover: pointer.onPointerOver,
  pointerdown: pointer.onPointerDown,
  pointerup: pointer.onRelease,
  pointercancel: pointer.onPointerCancel,
  click: pointer.onClick,
  dblclick: () => send({ kind: "double" }),
  contextmenu: pointer.onContextMenu,
  dragstart: pointer.onDragStart,
  drop: pointer.onDrop,
  dragend: pointer.onDragEnd,
  wheel: expectScroll,
  scroll: noteScroll,
  keydown: onKeyDown,
  keyup: onKeyUp,
  beforeinput: (event) => expectEdit(fieldOf(event)),
  cut: (event) => navigator.userActivation.isActive && expectEdit(fieldOf(event)),
  paste: (event) => {
    expectEdit(fieldOf(event));
    reportInserted(fieldOf(event), event.clipboardData?.getData("text/plain"));
  },
  compositionend: (event) => reportInserted(fieldOf(event), event.data),
  input: onInput,
  pagehide: endEdit,
};

let listening: AbortController | null = null;
let ticker: ReturnType<typeof setInterval> | undefined;
let ticks = 0;
let mark: CSSStyleSheet | undefined;
/** How many inputs the document had had when it was last listened to. */
let inputsSeen = 0;
let stoppedAt = 0;

const inputCount = () =>
  (performance.eventCounts.get("pointerdown") ?? 0) + (performance.eventCounts.get("keydown") ?? 0);

function dispatch(event: Event) {
  if (event.isTrusted) listeners[event.type as keyof WindowEventMap]?.(event as never);
  else if (event.type === "click") pointer.expectClick();
}

/** A page that goes back by itself looks to the core like the browser's own button. */
function onNavigate(event: Event) {
  const { navigationType, userInitiated } = event as Event & { navigationType: string; userInitiated: boolean };
  if (event.isTrusted && navigationType === "traverse" && !userInitiated) send({ kind: "traverse" });
}

/** Starts to listen. Asking again does no harm, and mends a document that a script has written anew. */
export function listen() {
  listening ??= new AbortController();
  const { signal } = listening;
  for (const type of Object.keys(listeners)) addEventListener(type, dispatch, { capture: true, passive: true, signal });
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", onNavigate, { signal });
  ticks = 0;
  ticker ??= setInterval(() => ++ticks > PATIENCE_TICKS && stop(), TICK_MS);
}

/**
 * Starts to report, or goes on with it for a while.
 * @param since when the recording began, in Unix milliseconds
 */
export function start(frame: string, since: number) {
  const wasRecorded = performance.timeOrigin > since || stoppedAt > since;
  const missed = !listening && wasRecorded && inputCount() > inputsSeen;
  listen();
  connect(frame);
  send({ kind: "alive", missed });
  if (window !== top) return;
  mark ??= new CSSStyleSheet();
  if (document.adoptedStyleSheets.includes(mark)) return;
  mark.replaceSync(MARK);
  document.adoptedStyleSheets.push(mark);
}

export function stop() {
  if (!listening) return;
  endEdit();
  send({ kind: "alive" });
  disconnect();
  forgetApproach();
  listening.abort();
  clearInterval(ticker);
  [listening, ticker, inputsSeen, stoppedAt] = [null, undefined, inputCount(), Date.now()];
  if (mark) document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== mark);
}

/** Does nothing. Once it has answered, every earlier message has reached the core. */
export function flush() {}

export function followChooser(id: number) {
  if (listening) watchChooser(id, listening.signal);
}
