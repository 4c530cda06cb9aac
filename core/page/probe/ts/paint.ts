// The colours, type and pictures by which a page may say what its text does not.

import type { Animated } from "./animated.ts";
import { addInlineIcon } from "./arrows.ts";
import { factOf } from "./facts.ts";
import { Flag } from "./flags.ts";
import { checksum, checksumOfShape, fileOf, nameOfPicture } from "./pictures.ts";
import { FILLING_SHADOW, fillOf, type Layer } from "./style.ts";

/** In the order of core/page/dom/paint.go, which explains them. */
const Trait = {
  Bold: 1,
  Italic: 2,
  Faint: 4,
  Padded: 8,
  Hovered: 16,
  Pictured: 32,
  Edged: 64,
  Tiled: 128,
  Inert: 256,
  Spinning: 512,
  Squiggled: 1024,
  OwnInk: 2048,
};

const CLEAR = "rgba(0, 0, 0, 0)";
const LARGEST_ICON = 48;
const BADGE_PADDING = 4;
const LEAST_INDENT = 12;
const BOX_TAGS = new Set(["div", "section", "article", "form", "table"]);
const HEADING_TAG = /^(th|h[1-6]|legend)$/;
const ICON_FONT = /^[^,]*(icons|symbols)/i;
const MAX_COLORS = 1000;
const LEAST_CHROMA = 60;
const LEAST_CHROMA_OF_FIELD = 40;
// These often have an icon as their background, beside their text.
const ICON_BEARERS = new Set(["a", "button", "th", "li"]);

// Of the facts about an element, those that style sheets mostly tell its state by.
const STYLE_HOOKS = new Set(["class", ".data", ".state", "aria-selected", "aria-current", "aria-sort"]);
const FIELD_TAGS = new Set(["input", "select", "textarea"]);
const FRAMED_TAGS = new Set(["div", "li", "article", "section", "label", "a", "button"]);
const PAINTING_STYLE = /opacity|color|background|filter/;
const PAINTING_ATTRIBUTES = ["style", "opacity", "fill", "stroke", "d"];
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

/** The elements whose tags and classes, and those of their ancestors, are the same. If the first of them is plain, the rest are taken to be. */
export class Kin {
  /** Whether one was found plain. Those without words of their own count apart, since less is asked of them. */
  plain = { worded: false, wordless: false };
  private children: Map<string, Kin> | undefined;

  /** @param kind the tag, and for a cell its place in the row, since style sheets pick columns by that */
  of(kind: string, facts: string[]) {
    let key = kind;
    for (let at = 0; at < facts.length; at += 2) if (STYLE_HOOKS.has(facts[at] ?? "")) key += ` ${facts[at + 1]}`;
    this.children ??= new Map();
    let kin = this.children.get(key);
    if (!kin) {
      kin = new Kin();
      this.children.set(key, kin);
    }
    return kin;
  }
}

/** Where an element lies. */
export interface Setting extends Layer {
  kin: Kin;
  inItem: boolean; // within a row, a list's item or a link
  hovered: boolean;
}

/** What the reader has learned of a visible element. */
export interface Painted {
  element: Element;
  tag: string;
  style: CSSStyleDeclaration;
  flags: number;
  width: number;
  height: number;
  ink: string; // the colour of its own words, or "" if it has none
  empty: boolean;
  animated: Animated | undefined;
}

const isIconSized = ({ width, height }: Painted) =>
  Math.min(width, height) >= 4 && Math.max(width, height) <= LARGEST_ICON;

/**
 * Returns an element's record of paint, or "" if it is plain. Each property is dear, so it is asked only of elements where it can matter.
 * @param usualInk the page's own text colour, which the record leaves out
 */
export function paintRecord(painted: Painted, setting: Setting, usualInk: string, facts: string[]) {
  const { element, tag, style, flags, empty, animated } = painted;
  const ownStyle = Element.prototype.getAttribute.call(element, "style");
  if (ownStyle || animated) setting.kin = new Kin(); // it, and what lies within it, may look like no other
  if (ownStyle && PAINTING_STYLE.test(ownStyle)) facts.push(".painting", checksum(ownStyle));
  const styled = Boolean(ownStyle) || (factOf(facts, "class") ?? factOf(facts, ".state")) !== undefined;
  const sort = painted.ink ? "worded" : "wordless";
  const known = setting.kin.plain[sort] && !empty && tag !== "tr" && tag !== "th";
  // A stripe is told by its place, not by a class.
  const mayBeFilled = tag === "td" || tag === "th" || tag === "body" || (!known && (styled || empty || tag === "tr"));
  let fill = packColor(animated?.backgroundColor || (painted.ink || mayBeFilled ? fillOf(setting) : ""));
  if (tag === "td" && !known && !fill && isInChosenRow(element))
    fill = packColor(FILLING_SHADOW.exec(style.boxShadow)?.[1] ?? "");
  if (!painted.width && !empty) fill = 0; // what flows out of it does not lie on that
  const mayBeSyntax = flags & Flag.KeepsSpaces && !fill && tag !== "div" && tag !== "p";
  let ink = mayBeSyntax ? "" : painted.ink && (animated?.color ?? painted.ink);
  let traits = 0;
  let border = 0;
  if (!known) {
    const before = facts.length;
    traits = traitsOf(painted, setting, styled, facts);
    const mayBeIndented = tag === "td" || (setting.inItem && /-left|-inline-start/.test(ownStyle ?? ""));
    if ((!empty || tag !== "td") && mayBeIndented) addIndent(style, facts);
    if (FIELD_TAGS.has(tag) || (styled && !empty && FRAMED_TAGS.has(tag)) || (tag === "img" && !isIconSized(painted)))
      border = coloredBorder(
        style,
        animated?.borderLeftColor,
        FIELD_TAGS.has(tag) ? LEAST_CHROMA_OF_FIELD : LEAST_CHROMA,
      );
    if (FIELD_TAGS.has(tag)) border ||= coloredUnderline(style);
    if (!traits && !fill && !border && facts.length === before && !empty && !setting.hovered)
      setting.kin.plain[sort] = true;
  }
  if (setting.hovered) traits |= Trait.Hovered;
  if (ownStyle && /(^|[;\s])color\s*:/.test(ownStyle)) traits |= Trait.OwnInk;
  if (animated?.spinning) traits |= Trait.Spinning;
  if (fill && !(flags & Flag.Block) && Number.parseFloat(style.paddingLeft) >= BADGE_PADDING) traits |= Trait.Padded;
  // An icon that floats gives its element no size.
  const mayBeIcon = isIconSized(painted) || (empty && !painted.width && factOf(facts, "title") !== undefined);
  if (tag === "svg" && isIconSized(painted)) {
    ink = inkOfIcon(element, style);
    facts.push(".shape", checksumOfShape(element));
  } else if (
    tag === "img" &&
    element instanceof HTMLImageElement &&
    isIconSized(painted) &&
    element.hasAttribute("src")
  ) {
    addInlineIcon(element, facts);
  } else if (styled && mayBeIcon && painted.ink && isLigature(element, style)) {
    facts.push(".ligature", "");
    traits |= Trait.Pictured;
  } else if (styled && !(traits & Trait.Pictured) && mayBeIcon && (empty || isHollow(painted))) {
    const drawing = iconStyle(element, style, facts);
    if (drawing) {
      traits |= Trait.Pictured;
      [ink, fill] = [fill ? style.backgroundColor : drawing.color, 0];
    }
  }
  // A button whose only words are hidden may have an icon of CSS, in a colour that tells its state.
  if (!ink && styled && !empty && (tag === "a" || tag === "button") && isIconSized(painted)) ink = style.color;
  const ownInk = tag === "body" ? packColor(usualInk) : packColor(ink === usualInk ? "" : ink);
  return ownInk || fill || border || traits ? `#${ownInk}|${fill}|${border}|${traits}` : "";
}

const isInChosenRow = (cell: Element) => MAY_BE_CURRENT.test(cell.parentElement?.getAttribute("class") ?? "");

/** Whether something to press holds only an element that takes no room, so that all it can show is what CSS draws in it. */
function isHollow({ element, flags, ink }: Painted) {
  const only = flags & Flag.Pointer && !ink && element.childElementCount === 1 ? element.firstElementChild : null;
  return only instanceof HTMLElement && !only.offsetWidth && !only.offsetHeight;
}

/** An SVG icon has its colour from its own fill, from that of its only shape, or from the text around it. */
function inkOfIcon(icon: Element, style: CSSStyleDeclaration) {
  const isColor = (fill: string) => fill.startsWith("rgb") && fill !== "rgb(0, 0, 0)";
  const shape = icon.childElementCount === 1 ? icon.firstElementChild : null;
  const fills = [shape?.matches("[fill],[class]") ? getComputedStyle(shape).fill : "", style.fill];
  return fills.find(isColor) ?? style.color;
}

/** The colour of the left border, which a frame and a side bar both have, unless that is a grey. */
function coloredBorder(style: CSSStyleDeclaration, coming: string | undefined, leastChroma: number) {
  if (style.borderLeftStyle === "none") return 0;
  const color = unlessGrey(packColor(coming ?? style.borderLeftColor), leastChroma);
  return color && style.borderLeftWidth !== "0px" ? color : 0;
}

/** The colour of the line under a field that has no frame: a border, or a shadow that stands in for one. */
function coloredUnderline(style: CSSStyleDeclaration) {
  const border = style.borderBottomWidth === "0px" ? 0 : unlessGrey(packColor(style.borderBottomColor));
  return border || unlessGrey(packColor(/^rgba?\([^)]*\)/.exec(style.boxShadow)?.[0] ?? ""));
}

function unlessGrey(color: number, leastChroma = LEAST_CHROMA) {
  const channels = [color >>> 24, (color >> 16) & 0xff, (color >> 8) & 0xff];
  return Math.max(...channels) - Math.min(...channels) >= leastChroma ? color : 0;
}

/** @param styled whether it has a class or a style of its own */
function traitsOf(
  { element, tag, style, flags, ink, empty }: Painted,
  { inItem }: Setting,
  styled: boolean,
  facts: string[],
) {
  let traits = 0;
  const classes = factOf(facts, "class") ?? "";
  const hasProse = ink && !(flags & Flag.KeepsSpaces);
  if (hasProse && (inItem || styled) && Number(style.fontWeight) >= 600) traits |= Trait.Bold;
  const mayBeFaint = !empty || (styled && (ICON_BEARERS.has(tag) || tag === "td" || /disabled/i.test(classes)));
  if (mayBeFaint && Number(style.opacity) <= 0.7 && !isFadingIn(element)) traits |= Trait.Faint;
  // A heading's link often gets its arrow from the heading's class.
  const inHeading = tag === "a" && HEADING_TAG.test(element.parentElement?.localName ?? "");
  if (!styled && !inHeading && tag !== "th") return traits;
  if (!empty && BOX_TAGS.has(tag) && isTiled(style, facts)) traits |= Trait.Tiled;
  if (!empty && tag === "span" && isSquiggled(style, flags)) traits |= Trait.Squiggled;
  if (empty && flags & Flag.Absolute && tag === "div" && repeatsAlongFoot(style)) traits |= Trait.Squiggled;
  if (hasProse && style.fontStyle !== "normal") traits |= Trait.Italic;
  const fillsHeading = element.parentElement?.localName === "th" && !element.previousElementSibling;
  if ((empty || ICON_BEARERS.has(tag) || fillsHeading) && addIcon(style, facts)) traits |= Trait.Pictured;
  else if (hasProse && flags & Flag.Pointer && (tag === "span" || tag === "div")) addLead(style, facts);
  if ((tag === "th" || inHeading) && !empty && !(traits & Trait.Pictured)) addArrow(element, facts);
  const isWidget = tag === "a" || tag === "button" || factOf(facts, "contenteditable") === "false";
  if (isWidget && (style.cursor === "not-allowed" || style.pointerEvents === "none")) traits |= Trait.Inert;
  if (
    MAY_BE_CURRENT.test(classes) &&
    ([element, element.firstElementChild].some(hasEdge) || isDrawnApart(element, style))
  )
    traits |= Trait.Edged;
  return traits;
}

/** Whether a filter, a gradient or a frame sets an element off from its neighbour. */
function isDrawnApart(element: Element, style: CSSStyleDeclaration) {
  const neighbour = element.previousElementSibling ?? element.nextElementSibling;
  if (!neighbour) return false;
  const other = getComputedStyle(neighbour);
  const frameOf = (of: CSSStyleDeclaration) => (of.borderBottomWidth === "0px" ? CLEAR : of.borderBottomColor);
  return (
    other.filter !== style.filter ||
    other.backgroundImage !== style.backgroundImage ||
    frameOf(other) !== frameOf(style)
  );
}

const isFadingIn = (element: Element) => Element.prototype.getAnimations.call(element).length > 0;

/** Adds the name of the file in a value such as background-image, and returns whether that is a picture. */
function addPicture(image: string, facts: string[]) {
  if (!image.startsWith("url(")) return false;
  const file = fileOf(image);
  if (file) facts.push(".picture", file);
  return true;
}

/** Adds an element's background, unless that repeats in one direction, as a gradient or a rule does. */
function addIcon(style: CSSStyleDeclaration, facts: string[]) {
  const image = style.backgroundImage;
  return image !== "none" && !style.backgroundRepeat.startsWith("repeat-") && addPicture(image, facts);
}

/** Adds a background that stands before an element's words, in the room that its padding leaves. */
function addLead(style: CSSStyleDeclaration, facts: string[]) {
  const picture = style.backgroundImage;
  if (!picture.startsWith("url(") || style.backgroundRepeat !== "no-repeat") return;
  if (Number.parseFloat(style.paddingLeft) >= LEAST_INDENT) facts.push(".lead", nameOfPicture(picture));
}

/** Adds the picture or the triangle that CSS draws after a heading's text, unless one before it points the other way. */
function addArrow(heading: Element, facts: string[]) {
  const drawn = getComputedStyle(heading, "::after");
  if (drawn.content !== '""' || drawn.display === "none" || drawn.visibility !== "visible" || drawn.opacity === "0")
    return;
  if (getComputedStyle(heading, "::before").content !== "none" || drawn.transform !== "none") return;
  if (addPicture(drawn.maskImage, facts) || addPicture(drawn.backgroundImage, facts)) return;
  const isDrawn = (side: string) =>
    drawn.getPropertyValue(`border-${side}-width`) !== "0px" &&
    packColor(drawn.getPropertyValue(`border-${side}-color`)) !== 0;
  if (isDrawn("left") || isDrawn("top") === isDrawn("bottom") || drawn.borderLeftWidth === "0px") return;
  facts.push(".picture", isDrawn("top") ? "triangle-down" : "triangle-up");
}

/** Whether a wavy line runs under inline words, by their decoration or by a picture that repeats along their foot. */
function isSquiggled(style: CSSStyleDeclaration, flags: number) {
  if (flags & (Flag.Block | Flag.InlineBox)) return false;
  if (style.textDecorationStyle === "wavy") return style.textDecorationLine === "underline";
  return repeatsAlongFoot(style);
}

function repeatsAlongFoot(style: CSSStyleDeclaration) {
  return (
    style.backgroundRepeat === "repeat-x" &&
    style.backgroundPositionY === "100%" &&
    style.backgroundImage.startsWith("url(")
  );
}

function isTiled(style: CSSStyleDeclaration, facts: string[]) {
  const image = style.backgroundImage;
  if (image === "none" || style.backgroundRepeat !== "repeat" || style.backgroundSize !== "auto") return false;
  return addPicture(image, facts) && factOf(facts, ".picture") !== undefined;
}

/** The style by which an empty element shows a mask, a triangle of borders, or the glyph of an icon font, if it does. */
function iconStyle(element: Element, style: CSSStyleDeclaration, facts: string[]) {
  if (addPicture(style.maskImage, facts)) return style;
  if (!element.clientWidth && style.borderLeftWidth !== "0px") return style;
  return [getComputedStyle(element, "::before"), getComputedStyle(element, "::after")].find((drawn) => {
    if (drawn.content === "none" || drawn.display === "none") return false;
    // A blank box in a cell is a line or a dot of the table's own.
    return (
      drawn.content !== '""' || !(element instanceof HTMLTableCellElement) || addPicture(drawn.backgroundImage, facts)
    );
  });
}

/** Whether an element's text is one word, which an icon font draws as a picture. */
function isLigature(element: Element, style: CSSStyleDeclaration) {
  return !element.firstElementChild && /^\s*[a-z]\w+\s*$/.test(element.textContent) && ICON_FONT.test(style.fontFamily);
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

/** A cell's padding that is the same on both sides indents nothing. */
function addIndent(style: CSSStyleDeclaration, facts: string[]) {
  const padding = Number.parseFloat(style.paddingLeft);
  const indent =
    style.display === "table-cell"
      ? padding - Number.parseFloat(style.paddingRight)
      : padding + Number.parseFloat(style.marginLeft);
  const firstLine = Math.max(0, Number.parseFloat(style.textIndent));
  if (indent + firstLine >= LEAST_INDENT) facts.push(".indent", String(Math.round(indent + firstLine)));
}

/** Adds a checksum of how a part of a drawing is painted, by which a change to that is noticed. */
export function addPainting(part: Element, facts: string[]) {
  const painting = PAINTING_ATTRIBUTES.map((name) => part.getAttribute(name) ?? "").join("");
  if (painting) facts.push(".painting", checksum(painting));
}
