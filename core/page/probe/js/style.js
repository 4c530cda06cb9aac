// What an element's computed style says about how it shows.

import { Flag } from "./flags.js";
import { flatParentOf, tagOf } from "./tree.js";

const FAINTEST = 0.05;
const MAX_LAYERS = 64;
const SCROLLBAR = 20;
const CLEAR_COLOR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const CLIPPED_AWAY = /^(inset\((50|100)%\)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/;
// These are displayed by their owner, without a box of their own.
const DRAWN_BY_OWNER = new Set(["option", "optgroup", "area"]);

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} parentFlags
 * @param {boolean} fullyVisible
 */
export function layoutFlags(element, style, parentFlags, fullyVisible) {
  const display = style.display;
  let flags = parentFlags & Flag.Transparent;
  if (!fullyVisible) {
    const tag = tagOf(element);
    if (display === "none" && tag !== "area") return Flag.Unrendered;
    if (display !== "contents" && !DRAWN_BY_OWNER.has(tag) && !element.checkVisibility()) return Flag.Unrendered;
    if (style.visibility !== "visible") flags |= Flag.Invisible;
  }
  const cursor = style.cursor;
  if (cursor === "pointer") flags |= Flag.Pointer;
  else if (cursor === "move" || cursor === "grab") flags |= Flag.Grip;
  if (display === "contents") return flags | Flag.Boxless;
  const { opacity, filter } = style;
  if (opacity !== "1" && Number(opacity) < FAINTEST) flags |= Flag.Transparent;
  if (filter !== "none" && filter.includes("opacity(0)")) flags |= Flag.Transparent;
  flags |= positionFlags(style);
  if (display === "inline") return flags;
  flags |=
    display.startsWith("inline") || display.startsWith("ruby") || display === "math" ? Flag.InlineBox : Flag.Block;
  if (display === "list-item") flags |= Flag.ListItem;
  if (style.contentVisibility === "hidden") flags |= Flag.Folded;
  const clipPath = style.clipPath;
  if (clipPath !== "none" && CLIPPED_AWAY.test(clipPath)) flags |= Flag.ClippedAway;
  return flags | overflowFlags(element, style);
}

/** @param {CSSStyleDeclaration} style */
function positionFlags(style) {
  const position = style.position;
  if (position === "static") return 0;
  if (position !== "absolute" && position !== "fixed") return Flag.Positioned;
  const [top, right = 0, bottom = 0, left = 0] = style.clip.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const clipped = top !== undefined && !style.clip.includes("auto") && (right - left <= 1 || bottom - top <= 1);
  return Flag.Positioned | (position === "fixed" ? Flag.Fixed : Flag.Absolute) | (clipped ? Flag.ClippedAway : 0);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function overflowFlags(element, style) {
  if (style.overflow === "visible" || overflowBelongsToViewport(element)) return 0;
  const { overflowX, overflowY } = style;
  let flags = 0;
  if (overflowX !== "visible") flags |= Flag.ClipsX;
  if (overflowY !== "visible") flags |= Flag.ClipsY;
  if (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1) flags |= Flag.ScrollsX;
  if (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) flags |= Flag.ScrollsY;
  return flags;
}

/** @param {Element} element */
function overflowBelongsToViewport(element) {
  const root = document.documentElement;
  if (element !== document.body) return element === root;
  // A body that clips without scrolling is a scroll lock under a dialog, not hidden content.
  return getComputedStyle(root).overflow === "visible" || getComputedStyle(element).overflowY === "hidden";
}

/**
 * What one read remembers about colours.
 * @typedef {object} Palette
 * @property {string} usual the page's own text colour, which need not be checked for contrast
 * @property {Map<Element, string>} backdrops what backdropOf has found
 */

/** @returns {Palette} */
export function newPalette() {
  return { usual: document.body ? getComputedStyle(document.body).color : "", backdrops: new Map() };
}

/**
 * Facts about the text that lies directly in an element.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Palette} palette
 * @param {boolean} blank whether it is only white space
 */
export function textFlags(element, style, palette, blank) {
  const collapse = style.whiteSpaceCollapse;
  let flags = collapse === "collapse" ? 0 : Flag.Preformatted;
  if (flags && collapse !== "preserve-breaks") flags |= Flag.KeepsSpaces;
  if (blank && !flags) return 0;
  const color = style.webkitTextFillColor;
  const illegible =
    Number.parseFloat(style.fontSize) < 2 ||
    Number.parseFloat(style.textIndent) < -500 ||
    (element instanceof SVGElement
      ? style.fill === "none" && style.stroke === "none"
      : (color !== palette.usual || style.backgroundColor === color) && blendsIn(element, style, color, palette));
  return illegible ? flags | Flag.Illegible : flags;
}

/**
 * Whether text of this colour surely cannot be told from what is behind it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} color
 * @param {Palette} palette
 */
function blendsIn(element, style, color, palette) {
  const blends = CLEAR_COLOR.test(color)
    ? !isStencil(element)
    : backdropOf(element, style, palette, 0) === color && liesFlat(element);
  if (!blends) return false;
  return style.textShadow === "none" && style.webkitTextStrokeWidth === "0px";
}

/**
 * Whether a background is painted through the element's text, as for gradient headings.
 * @param {Element | null} element
 */
function isStencil(element) {
  for (let level = 0; element && level < 8; level++, element = flatParentOf(element)) {
    if (getComputedStyle(element).backgroundClip.includes("text")) return true;
  }
  return false;
}

/**
 * The nearest background colour at or around an element, or "" if that is not known.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Palette} palette
 * @param {number} level
 * @returns {string}
 */
function backdropOf(element, style, palette, level) {
  const own = style.backgroundColor;
  if (own !== "rgba(0, 0, 0, 0)" && !CLEAR_COLOR.test(own)) return own;
  const parent = flatParentOf(element);
  if (!parent) return window === top && !style.colorScheme.includes("dark") ? "rgb(255, 255, 255)" : "";
  let backdrop = palette.backdrops.get(parent);
  if (backdrop === undefined && level < MAX_LAYERS) {
    backdrop = backdropOf(parent, getComputedStyle(parent), palette, level + 1);
    palette.backdrops.set(parent, backdrop);
  }
  return backdrop ?? "";
}

/**
 * Whether nothing can lie between an element's text and that colour. Anything may be painted between positioned or stacked layers.
 * @param {Element | null} element
 */
function liesFlat(element) {
  for (let level = 0; element; level++, element = flatParentOf(element)) {
    const { position, backgroundImage, backgroundColor, display } = getComputedStyle(element);
    if (level > MAX_LAYERS || position !== "static" || backgroundImage !== "none") return false;
    if (level > 0 && display === "grid") return false;
    if (!CLEAR_COLOR.test(backgroundColor)) break;
  }
  return true;
}

/**
 * Whether a fixed element dims the whole view and takes its clicks, as the backdrop of a dialog does.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isVeil(element, style) {
  const { backgroundColor, opacity, backdropFilter } = style;
  const tinted = /^rgba\(|\//.test(backgroundColor) || opacity !== "1";
  if (backdropFilter === "none" && (!tinted || CLEAR_COLOR.test(backgroundColor))) return false;
  const [right, bottom] = [innerWidth - SCROLLBAR, innerHeight - SCROLLBAR];
  const isHit = (/** @type {number} */ x, /** @type {number} */ y) => element.contains(document.elementFromPoint(x, y));
  return isHit(1, 1) && isHit(1, bottom) && isHit(right, 1) && isHit(right, bottom) && isHit(right / 2, bottom / 2);
}
