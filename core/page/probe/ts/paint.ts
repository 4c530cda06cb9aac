// The colours, type and pictures by which a page may say what its text does not.

import { factOf } from "./facts.ts";
import { Flag } from "./flags.ts";

/** In the order of core/page/dom/paint.go, which explains them. */
const Trait = { Bold: 1, Italic: 2, Faint: 4, Padded: 8, Hovered: 16, Pictured: 32, Edged: 64 };

const CLEAR = "rgba(0, 0, 0, 0)";
const LARGEST_ICON = 48;
const BADGE_PADDING = 4;
const LEAST_INDENT = 12;
const MAX_COLORS = 1000;
// These often have an icon as their background, beside their text.
const ICON_BEARERS = new Set(["a", "button", "th", "li"]);

const MAY_BE_CURRENT = /(active|selected|current)( |$)/i;

const packedColors = new Map<string, number>();
let canvas: OffscreenCanvasRenderingContext2D | null | undefined;

function channelsOf(color: string): Iterable<number> {
  const [red, green = 0, blue = 0, alpha = 1] = color.startsWith("rgb")
    ? (color.match(/[\d.]+/g)?.map(Number) ?? [])
    : [];
  if (red !== undefined) return [red, green, blue, Math.round(alpha * 255)];
  // Only drawing converts from the other colour spaces.
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return [];
  canvas.reset();
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  return canvas.getImageData(0, 0, 1, 1).data;
}

/** A computed colour as the four bytes of RGBA. */
function packColor(color: string) {
  if (color === CLEAR || !color) return 0;
  let packed = packedColors.get(color);
  if (packed === undefined) {
    if (packedColors.size >= MAX_COLORS) packedColors.clear();
    packed = [...channelsOf(color)].reduce((all, channel) => (all << 8) | channel, 0);
    packedColors.set(color, packed);
  }
  return packed;
}

/** What the reader has learned of a visible element. */
export interface Painted {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  flags: number;
  ink: string; // the colour of its own words, or "" if it has none
  fill: string; // its background colour, or "" if that has not been asked for
  iconSized: boolean;
  empty: boolean;
  inItem: boolean; // within a row, a list's item or a link
  hovered: boolean;
}

export const isIconSized = ({ width, height }: DOMRect) =>
  Math.min(width, height) >= 4 && Math.max(width, height) <= LARGEST_ICON;

/**
 * Returns an element's record of paint, or "" if it is plain. Each property is dear, so it is asked only of elements where it can matter.
 * @param usualInk the page's own text colour, which the record leaves out
 */
export function paintRecord(painted: Painted, usualInk: string, facts: string[]) {
  const { element, tag, style, flags, empty, iconSized } = painted;
  const styled = factOf(facts, "class") !== undefined || Element.prototype.hasAttribute.call(element, "style");
  let { ink } = painted;
  let fill = packColor(painted.fill || (styled || empty || tag === "tr" || tag === "td" ? style.backgroundColor : ""));
  let traits = painted.hovered ? Trait.Hovered : 0;
  if (flags & Flag.KeepsSpaces) {
    if (!fill) ink = ""; // syntax highlighting
  } else if (ink) {
    if (painted.inItem && Number(style.fontWeight) >= 600) traits |= Trait.Bold;
    if (styled && style.fontStyle !== "normal") traits |= Trait.Italic;
  }
  if (fill && !(flags & Flag.Block) && Number.parseFloat(style.paddingLeft) >= BADGE_PADDING) traits |= Trait.Padded;
  if (styled && ICON_BEARERS.has(tag) && Number(style.opacity) < 0.7) traits |= Trait.Faint;
  if (MAY_BE_CURRENT.test(factOf(facts, "class") ?? "") && [element, element.firstElementChild].some(hasEdge))
    traits |= Trait.Edged;
  if (tag === "svg" && iconSized) {
    ink = style.fill.startsWith("rgb") && style.fill !== "rgb(0, 0, 0)" ? style.fill : style.color;
  } else if (styled && (empty || ICON_BEARERS.has(tag))) {
    if (addPicture(style.backgroundImage, facts)) {
      traits |= Trait.Pictured;
    } else if (empty && iconSized && !(flags & Flag.Pointer && !painted.inItem) && drawsIcon(element, style, facts)) {
      traits |= Trait.Pictured;
      [ink, fill] = [fill ? style.backgroundColor : style.color, 0];
    }
  }
  if (styled && !empty && (tag === "td" || (painted.inItem && hasOwnIndent(element)))) addIndent(style, facts);
  const ownInk = ink === usualInk && tag !== "body" ? 0 : packColor(tag === "body" ? usualInk : ink);
  return ownInk || fill || traits ? `#${ownInk}|${fill}|${traits}` : "";
}

/** Adds the name of the file in a value such as background-image, and returns whether that is a picture. */
function addPicture(image: string, facts: string[]) {
  if (!image.startsWith("url(")) return false;
  const file = image.startsWith('url("data:') ? null : /([\w-]+)\.\w+(?:[?#][^"]*)?"\)/.exec(image.slice(0, 500));
  if (file?.[1]) facts.push(".picture", file[1]);
  return true;
}

/** Whether an empty element shows a mask, a triangle of borders, or the glyph of an icon font. */
function drawsIcon(element: Element, style: CSSStyleDeclaration, facts: string[]) {
  if (addPicture(style.maskImage, facts)) return true;
  if (!element.clientWidth && style.borderLeftWidth !== "0px") return true;
  return ["::before", "::after"].some((side) => {
    const drawn = getComputedStyle(element, side);
    if (drawn.content === "none" || drawn.display === "none") return false;
    // A blank box in a cell is a line or a dot of the table's own.
    return (
      drawn.content !== '""' || !(element instanceof HTMLTableCellElement) || addPicture(drawn.backgroundImage, facts)
    );
  });
}

/** Whether a line runs under or beside an element, as it does for the open tab. */
function hasEdge(element: Element | null) {
  if (!element) return false;
  const style = getComputedStyle(element);
  const isDrawn = (width: string, color: string) => Number.parseFloat(width) >= 2 && packColor(color) !== 0;
  return (
    isDrawn(style.borderBottomWidth, style.borderBottomColor) ||
    isDrawn(style.borderLeftWidth, style.borderLeftColor) ||
    style.boxShadow !== "none" ||
    getComputedStyle(element, "::after").content === '""'
  );
}

const hasOwnIndent = (element: Element) =>
  /-left|-inline-start/.test(Element.prototype.getAttribute.call(element, "style") ?? "");

function addIndent(style: CSSStyleDeclaration, facts: string[]) {
  const indent =
    Number.parseFloat(style.paddingLeft) + (style.display === "table-cell" ? 0 : Number.parseFloat(style.marginLeft));
  if (indent >= LEAST_INDENT) facts.push(".indent", String(Math.round(indent)));
}
