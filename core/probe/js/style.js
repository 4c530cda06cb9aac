// What an element's computed style says about how it shows.

import { Flag } from "./flags.js";
import { flatParentOf, tagOf } from "./tree.js";

const FULLY_VISIBLE = { opacityProperty: true, visibilityProperty: true };
const CLEAR_COLOR = /^rgba\(.*, 0\)$|\/ 0\)$/;
// These are displayed by their owner, without a box of their own.
const DRAWN_BY_OWNER = new Set(["option", "optgroup", "area"]);

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {number} parentFlags
 */
export function layoutFlags(element, style, parentFlags) {
  const display = style.display;
  let flags = parentFlags & Flag.Transparent;
  if (!element.checkVisibility(FULLY_VISIBLE)) {
    const tag = tagOf(element);
    if (display === "none" && tag !== "area") return Flag.Unrendered;
    if (display !== "contents" && !DRAWN_BY_OWNER.has(tag) && !element.checkVisibility()) return Flag.Unrendered;
    if (style.visibility !== "visible") flags |= Flag.Invisible;
    if (style.opacity === "0" && display !== "contents") flags |= Flag.Transparent;
  }
  if (style.cursor === "pointer") flags |= Flag.Pointer;
  if (display === "contents") return flags | Flag.Boxless;
  flags |= positionFlags(style);
  if (display === "inline") return flags;
  flags |=
    display.startsWith("inline") || display.startsWith("ruby") || display === "math" ? Flag.InlineBox : Flag.Block;
  if (style.contentVisibility === "hidden") flags |= Flag.Folded;
  if (/^(inset\((50|100)%\)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/.test(style.clipPath)) {
    flags |= Flag.ClippedAway;
  }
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
 * Facts about the text that lies directly in an element.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} usualColor the page's own text colour, which need not be checked for contrast
 */
export function textFlags(element, style, usualColor) {
  const flags = style.whiteSpaceCollapse === "collapse" ? 0 : Flag.Preformatted;
  const color = style.color;
  const illegible =
    Number.parseFloat(style.fontSize) < 2 ||
    Number.parseFloat(style.textIndent) < -500 ||
    (color !== usualColor && element instanceof HTMLElement && blendsIn(element, color));
  return illegible ? flags | Flag.Illegible : flags;
}

/**
 * Whether text of this colour surely cannot be told from what is behind it.
 * @param {Element} element
 * @param {string} color
 */
function blendsIn(element, color) {
  const clear = CLEAR_COLOR.test(color);
  const own = getComputedStyle(element);
  if (own.textShadow !== "none" || own.webkitTextStrokeWidth !== "0px" || own.webkitTextFillColor !== color)
    return false;
  let level = 0;
  for (let e = /** @type {Element | null} */ (element); e; e = flatParentOf(e)) {
    const style = getComputedStyle(e);
    if (style.backgroundClip.includes("text") || ++level > 64) return false;
    if (clear) continue;
    // Anything may be painted between positioned or stacked layers.
    if (style.backgroundImage !== "none" || style.position !== "static" || style.display === "grid") return false;
    if (!CLEAR_COLOR.test(style.backgroundColor)) return style.backgroundColor === color;
  }
  return clear || (color === "rgb(255, 255, 255)" && window === top && !own.colorScheme.includes("dark"));
}
