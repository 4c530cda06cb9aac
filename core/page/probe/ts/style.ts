// What an element's computed style says about how it shows.

import { Flag } from "./flags.ts";
import { flatParentOf, tagOf } from "./tree.ts";

export const FAINTEST = 0.05;
const MAX_LAYERS = 64;
export const CLEAR_COLOR = /^rgba\(.*, 0\)$|\/ 0\)$/;
const CLIPPED_AWAY = /^(inset\((50|100)%\)|circle\(0(px|%)?[ )]|polygon\((0px 0px,? ?)+\))/;
// These are displayed by their owner, without a box of their own.
const DRAWN_BY_OWNER = new Set(["option", "optgroup", "area"]);
// Text that lies directly in any other element of a drawing is not drawn.
const DRAWS_TEXT = new Set(["text", "tspan", "textPath", "a", "foreignObject"]);

export function layoutFlags(element: Element, style: CSSStyleDeclaration, parentFlags: number, fullyVisible: boolean) {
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

function positionFlags(style: CSSStyleDeclaration) {
  const position = style.position;
  if (position === "static") return 0;
  if (position !== "absolute" && position !== "fixed") return Flag.Positioned;
  const [top, right = 0, bottom = 0, left = 0] = style.clip.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const clipped = top !== undefined && !style.clip.includes("auto") && (right - left <= 1 || bottom - top <= 1);
  return Flag.Positioned | (position === "fixed" ? Flag.Fixed : Flag.Absolute) | (clipped ? Flag.ClippedAway : 0);
}

function overflowFlags(element: Element, style: CSSStyleDeclaration) {
  if (style.overflow === "visible" || overflowBelongsToViewport(element)) return 0;
  const { overflowX, overflowY } = style;
  let flags = 0;
  if (overflowX !== "visible") flags |= Flag.ClipsX;
  if (overflowY !== "visible") flags |= Flag.ClipsY;
  if (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1) flags |= Flag.ScrollsX;
  if (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) flags |= Flag.ScrollsY;
  return flags;
}

/** Matches a shadow that fills a box from within, and so lays a second background over the box's own. Its group is the colour. */
export const FILLING_SHADOW = /^(\w+\([^)]*\)) 0px 0px 0px \d{2,}px inset/;

function overflowBelongsToViewport(element: Element) {
  const root = document.documentElement;
  if (element !== document.body) return element === root;
  // A body that clips without scrolling is a scroll lock under a dialog, not hidden content.
  return getComputedStyle(root).overflow === "visible" || getComputedStyle(element).overflowY === "hidden";
}

/** An element among those that are painted behind it. A colour is dear, so each is asked for once. */
export interface Layer {
  style: CSSStyleDeclaration | null; // null above the root, and if it is not rendered
  behind: Layer | null;
  fill: string; // see fillOf
  backdrop: string | null; // see backdropOf
}

/** The background colour of a layer. */
export function fillOf(layer: Layer) {
  layer.fill ||= layer.style?.backgroundColor ?? "";
  return layer.fill;
}

/** The page's own text colour, which need not be checked for contrast. */
export const usualInk = () => (document.body ? getComputedStyle(document.body).color : "");

/**
 * Facts about the text that lies directly in an element.
 * @param ink its colour, or "" if it is only white space
 */
export function textFlags(element: Element, style: CSSStyleDeclaration, layer: Layer, ink: string, usual: string) {
  const collapse = style.whiteSpaceCollapse;
  let flags = collapse === "collapse" ? 0 : Flag.Preformatted;
  if (flags && collapse !== "preserve-breaks") flags |= Flag.KeepsSpaces;
  if (!ink && !flags) return 0;
  const color = ink || style.webkitTextFillColor;
  const illegible =
    Number.parseFloat(style.fontSize) < 2 ||
    isIndentedAway(style.textIndent) ||
    (element instanceof SVGElement
      ? !DRAWS_TEXT.has(element.localName) || (style.fill === "none" && style.stroke === "none")
      : (color !== usual || fillOf(layer) === color) && blendsIn(element, style, color, layer));
  return illegible ? flags | Flag.Illegible : flags;
}

const isIndentedAway = (indent: string) => indent !== "0px" && Number.parseFloat(indent) < -500;

/** Whether text of this colour surely cannot be told from what is behind it. */
function blendsIn(element: Element, style: CSSStyleDeclaration, color: string, layer: Layer) {
  const blends = CLEAR_COLOR.test(color) ? !isStencil(element) : backdropOf(layer, 0) === color && liesFlat(element);
  if (!blends) return false;
  return style.textShadow === "none" && style.webkitTextStrokeWidth === "0px";
}

/** Whether a background is painted through the element's text, as for gradient headings. */
function isStencil(element: Element | null) {
  for (let level = 0; element && level < 8; level++, element = flatParentOf(element)) {
    if (getComputedStyle(element).backgroundClip.includes("text")) return true;
  }
  return false;
}

/** The nearest background colour at or around an element, or "" if that is not known. */
function backdropOf(layer: Layer, depth: number): string {
  const own = fillOf(layer);
  if (own !== "rgba(0, 0, 0, 0)" && !CLEAR_COLOR.test(own)) return own;
  const { behind, style } = layer;
  if (!behind?.style) return window === top && !style?.colorScheme.includes("dark") ? "rgb(255, 255, 255)" : "";
  if (depth < MAX_LAYERS) behind.backdrop ??= backdropOf(behind, depth + 1);
  return behind.backdrop ?? "";
}

/** Whether nothing can lie between an element's text and that colour. Anything may be painted between positioned or stacked layers. */
function liesFlat(element: Element | null) {
  for (let level = 0; element; level++, element = flatParentOf(element)) {
    const { position, backgroundImage, backgroundColor, boxShadow, display } = getComputedStyle(element);
    if (level > MAX_LAYERS || position !== "static" || backgroundImage !== "none") return false;
    if ((level > 0 && display === "grid") || FILLING_SHADOW.test(boxShadow)) return false;
    if (!CLEAR_COLOR.test(backgroundColor)) break;
  }
  return true;
}
