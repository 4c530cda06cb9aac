// The text that CSS draws: ::before, ::after and the markers of lists.

import { formatCounter } from "./counters.js";

const MAX_GENERATED = 4096;
const CSS_STRING = /"(?:[^"\\]|\\.)*"/;
// A string, a function with its arguments, a keyword, or the slash before alternative text.
const CONTENT_PART = /"(?:[^"\\]|\\.)*"|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^)"])*\)|[\w-]+|\//g;

/** @param {string} literal a serialised CSS string, with its quotes */
const unquote = (literal) =>
  literal
    .slice(1, -1)
    .replace(
      /\\(?:([0-9a-f]{1,2}) ?|(.))/g,
      (_, code, other) => other ?? String.fromCharCode(Number.parseInt(code, 16)),
    );

/**
 * @param {string} part of a value of content
 * @param {(name: string) => number[]} valuesOf
 */
function textOfPart(part, valuesOf) {
  if (part.startsWith('"')) return unquote(part);
  if (part === "open-quote") return "“";
  if (part === "close-quote") return "”";
  const name = /^counters?\(([^,)]+)/.exec(part)?.[1];
  if (!name) return "";
  const style = /, ([\w-]+)\)$/.exec(part)?.[1] ?? "decimal";
  const values = valuesOf(name).map((value) => formatCounter(value, style));
  return part.startsWith("counters") ? values.join(unquote(CSS_STRING.exec(part)?.[0] ?? '""')) : (values.at(-1) ?? "");
}

/**
 * @param {Element} element
 * @param {string} pseudo
 * @param {string} content
 * @param {import("./counters.js").PageCounters} counters
 */
function textOfContent(element, pseudo, content, counters) {
  let text = "";
  for (const [part] of content.slice(0, MAX_GENERATED).matchAll(CONTENT_PART)) {
    if (part === "/") break;
    text += textOfPart(part, (name) => counters.valuesOf(element, pseudo, name));
  }
  return text.replace(/\p{Co}/gu, ""); // the glyphs of icon fonts
}

/** @param {CSSStyleDeclaration} style */
const hidesPseudo = (style) =>
  style.display === "none" ||
  style.visibility !== "visible" ||
  Number(style.opacity) < 0.05 ||
  Number.parseFloat(style.fontSize) < 2 ||
  Number.parseFloat(style.textIndent) < -500 ||
  style.webkitTextFillColor === "rgba(0, 0, 0, 0)" ||
  style.transform.startsWith("matrix(0, 0, 0, 0") ||
  (style.overflow !== "visible" && [style.width, style.height].some((size) => Number.parseFloat(size) <= 1));

/**
 * The text that a person sees in ::before or ::after, or "".
 * @param {Element} element
 * @param {string} pseudo
 * @param {import("./counters.js").PageCounters} counters
 */
export function generatedText(element, pseudo, counters) {
  const style = getComputedStyle(element, pseudo);
  const content = style.content;
  if (content === "none" || content === '""' || hidesPseudo(style)) return "";
  const text = textOfContent(element, pseudo, content, counters);
  if (!text.trim()) return "";
  const apart = style.display !== "inline" || style.marginLeft !== "0px" || style.marginRight !== "0px";
  return apart ? ` ${text} ` : text;
}

/**
 * The marker of a list's item, such as "2." or "iv.". That of a bullet is "".
 * @param {Element} item
 * @param {CSSStyleDeclaration} style
 * @param {import("./counters.js").PageCounters} counters
 */
export function markerOf(item, style, counters) {
  const content = counters.mayGenerate(item) ? getComputedStyle(item, "::marker").content : "normal";
  if (content !== "normal") return textOfContent(item, "::marker", content, counters).trim();
  const type = style.listStyleType;
  if (type.startsWith('"')) return unquote(type).trim();
  if (!formatCounter(1, type) || style.listStyleImage !== "none") return "";
  return `${formatCounter(counters.ordinalOf(item), type)}.`;
}
