// What the picker shows: outlines, and a bar with the note.

const ENGLISH = {
  title: "Point at an element for your agent",
  keys: "Click, or use Tab, the arrows and Enter. Esc cancels.",
  noteKeys: "Enter sends. A click or Shift+Enter picks another.",
  moreKeys: "Enter picks. Ctrl+Enter sends.",
  note: "Add a note",
  send: "Send",
  cancel: "Cancel",
  move: "Move this bar",
  full: "That is as many as can be sent at once.",
};

export type Texts = typeof ENGLISH;

interface Point {
  x: number;
  y: number;
}

/** A box in the page's viewport. */
export interface Outline {
  from: Point;
  to: Point;
  label: string;
}

const STYLE = `
  html { height: 100%; overflow: hidden; cursor: crosshair; user-select: none; font: 13px/18px system-ui, sans-serif }
  body { margin: 0; outline: none }
  [hidden] { display: none !important }
  .outline { position: fixed; box-sizing: border-box; pointer-events: none; --ink: #0b57d0;
    outline: 2px solid var(--ink); box-shadow: 0 0 0 3px #fff; background: #0b57d01f }
  .picked { --ink: #146c2e; background: none }
  .tag { position: fixed; padding: 1px 6px; border-radius: 4px; background: var(--ink); color: #fff; white-space: pre; font-size: 12px }
  .bar { position: fixed; inset: auto 8px 16px; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; box-sizing: border-box;
    max-width: 560px; margin: auto; padding: 12px 12px 12px 16px; border: 1px solid #5f6368; border-radius: 12px;
    background: #202124; color: #e8eaed; box-shadow: 0 4px 16px #0006; cursor: default }
  .bar.top { inset: 16px 8px auto }
  .words { flex: 1 1 220px; overflow-wrap: anywhere }
  b, small { display: block }
  small { color: #bdc1c6; font-size: 12px }
  input { flex: 1 1 100%; min-width: 0; padding: 7px 10px; border: 1px solid #8e918f; border-radius: 8px; background: #131314; color: inherit; font: inherit }
  input:focus { outline: 2px solid #a8c7fa; outline-offset: -1px }
  button { padding: 6px 12px; border: 1px solid transparent; border-radius: 16px; background: none; color: #a8c7fa; font: inherit; cursor: pointer }
  .send { background: #a8c7fa; color: #062e6f }
  .spoken { position: fixed; clip-path: inset(50%) }`;

/** Builds the picker in an empty document. A constructed sheet and plain nodes pass any content security policy. */
export function buildView(inner: Window & typeof globalThis, prompt: string, translated: Partial<Texts> | null) {
  const { document } = inner;
  const texts = { ...ENGLISH, ...translated };
  const sheet = new inner.CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets = [sheet];
  function add<Tag extends "div" | "span" | "b" | "small" | "button" | "input">(
    parent: Element,
    tag: Tag,
    properties: Partial<HTMLInputElement>,
  ) {
    const element = parent.appendChild(document.createElement(tag));
    Object.assign(element, properties);
    return element;
  }

  Object.assign(document.body, { tabIndex: -1, role: "application", ariaLabel: texts.title });
  const outlines = add(document.body, "div", { ariaHidden: "true" });
  const spoken = add(document.body, "div", { className: "spoken", role: "status" });
  const bar = add(document.body, "div", { className: "bar" });
  const words = add(bar, "div", { className: "words" });
  add(words, "b", { textContent: prompt ? `pi-browser: “${prompt}”` : texts.title });
  const hint = add(words, "small", { textContent: texts.keys, role: "status" });
  const move = add(bar, "button", { textContent: "↕", title: texts.move, ariaLabel: texts.move });
  const cancel = add(bar, "button", { textContent: texts.cancel });
  const send = add(bar, "button", { textContent: texts.send, className: "send", hidden: true });
  const note = add(bar, "input", { placeholder: texts.note, ariaLabel: texts.note, maxLength: 2000, hidden: true });
  move.addEventListener("click", () => bar.classList.toggle("top"));

  function addOutline({ from, to, label }: Outline, picked: boolean) {
    const box = add(outlines, "div", { className: picked ? "outline picked" : "outline" });
    box.style.cssText = `left: ${from.x}px; top: ${from.y}px; width: ${to.x - from.x}px; height: ${to.y - from.y}px`;
    if (to.y < 0 || from.y > inner.innerHeight) return;
    const tag = add(box, "span", { className: "tag", textContent: label });
    const left = Math.max(0, Math.min(from.x - 2, inner.innerWidth - tag.offsetWidth));
    const top = from.y >= 24 ? from.y - 24 : Math.min(to.y + 4, inner.innerHeight - 20);
    tag.style.cssText = `left: ${left}px; top: ${top}px`;
  }

  function draw(current: Outline | null, picked: Outline[]) {
    outlines.replaceChildren();
    for (const outline of picked) addOutline(outline, true);
    if (current) addOutline(current, false);
    if (current && spoken.textContent !== current.label) spoken.textContent = current.label;
  }

  return { texts, bar, hint, note, send, cancel, draw };
}
