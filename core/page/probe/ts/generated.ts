// The text that CSS draws: ::before, ::after and the markers of lists.

import { type Counters, formatCounter } from "./counters.ts";
import { VISIBLE_PADDING } from "./gaps.ts";
import { nameOfPicture, pictureOf } from "./pictures.ts";

const MAX_GENERATED = 4096;
const CSS_STRING = /"(?:[^"\\]|\\.)*"/;
// A string, a function with its arguments, a keyword, or the slash before alternative text.
const CONTENT_PART = /"(?:[^"\\]|\\.)*"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|[\w-]+|\//g;

/** @param literal a serialised CSS string, with its quotes */
const unquote = (literal: string) =>
  literal
    .slice(1, -1)
    .replace(
      /\\(?:([0-9a-f]{1,2}) ?|(.))/g,
      (_, code, other) => other ?? String.fromCharCode(Number.parseInt(code, 16)),
    );

/** @param part of a value of content */
function textOfPart(part: string, valuesOf: (name: string) => number[]) {
  if (part.startsWith('"')) return unquote(part);
  if (part === "open-quote") return "“";
  if (part === "close-quote") return "”";
  const name = /^counters?\(([^,)]+)/.exec(part)?.[1];
  if (!name) return "";
  const style = /, ([\w-]+)\)$/.exec(part)?.[1] ?? "decimal";
  const values = valuesOf(name).map((value) => formatCounter(value, style));
  return part.startsWith("counters") ? values.join(unquote(CSS_STRING.exec(part)?.[0] ?? '""')) : (values.at(-1) ?? "");
}

function textOfContent(element: Element, pseudo: string, content: string, counters: Counters) {
  let text = "";
  for (const [part] of content.slice(0, MAX_GENERATED).matchAll(CONTENT_PART)) {
    if (part === "/") break;
    text += textOfPart(part, (name) => counters.valuesOf(element, pseudo, name));
  }
  return text.replace(/\p{Co}/gu, ""); // the glyphs of icon fonts
}

const hidesPseudo = (style: CSSStyleDeclaration) =>
  style.display === "none" ||
  style.visibility !== "visible" ||
  Number(style.opacity) < 0.05 ||
  Number.parseFloat(style.fontSize) < 2 ||
  Number.parseFloat(style.textIndent) < -500 ||
  style.webkitTextFillColor === "rgba(0, 0, 0, 0)" ||
  style.transform.startsWith("matrix(0, 0, 0, 0") ||
  (style.overflow !== "visible" && [style.width, style.height].some((size) => Number.parseFloat(size) <= 1));

const onlyTextOf = (element: Element) =>
  element instanceof HTMLSpanElement &&
  !element.firstElementChild &&
  getComputedStyle(element).whiteSpace.startsWith("pre")
    ? element.textContent
    : "";

/** Whether what CSS generates in a row gets a cell of its own, and so moves the others over by a column. */
const takesCell = (element: Element, generated: CSSStyleDeclaration) =>
  element instanceof HTMLTableRowElement &&
  generated.display !== "none" &&
  /^(static|relative)$/.test(generated.position) &&
  getComputedStyle(element).display === "table-row";

/** The text that a person sees in ::before or ::after, or "". A picture before the element's own text is added to the facts. */
export function generatedText(element: Element, pseudo: string, counters: Counters, facts: string[]) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none") return "";
  const blank = pseudo === "::before" && takesCell(element, style) ? " " : "";
  const isBlank = content === '""';
  const picture = pseudo === "::before" && (content.startsWith("url(") ? content : isBlank && pictureOf(style));
  if ((isBlank && !picture) || hidesPseudo(style)) return blank;
  if (style.position === "absolute" && /^\s+$/.test(onlyTextOf(element))) return ""; // an editor's sign for a space or a line's end
  if (picture) facts.push(".lead", nameOfPicture(picture));
  const text = textOfContent(element, pseudo, content, counters);
  if (!text.trim()) return blank;
  const apart = style.display !== "inline" || style.marginLeft !== "0px" || style.marginRight !== "0px";
  if (apart) return ` ${text} `;
  const gap = (padding: string) => (Number.parseFloat(padding) >= VISIBLE_PADDING ? " " : "");
  return pseudo === "::before" ? text + gap(style.paddingRight) : gap(style.paddingLeft) + text;
}

/** Whether a picture shows in the place of an element's words, which its style hides. */
export function isReplacedByPicture(element: Element, style: CSSStyleDeclaration) {
  const generated = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
  return [style, ...generated.filter(({ content, display }) => content !== "none" && display !== "none")].some(
    (drawn) => drawn.visibility === "visible" && drawn.opacity !== "0" && pictureOf(drawn),
  );
}

/** The marker of a list's item, such as "2." or "iv.". That of a bullet is "". */
export function markerOf(item: Element, style: CSSStyleDeclaration, counters: Counters) {
  const content = counters.mayGenerate(item) ? getComputedStyle(item, "::marker").content : "normal";
  if (content !== "normal") return textOfContent(item, "::marker", content, counters).trim();
  const type = style.listStyleType;
  if (type.startsWith('"')) return unquote(type).trim();
  if (!formatCounter(1, type) || style.listStyleImage !== "none") return "";
  return `${formatCounter(counters.ordinalOf(item), type)}.`;
}
