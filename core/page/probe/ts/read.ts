// Reads the flat tree into the one string that core/page/dom/decode.go describes.

import { type Animated, animatedElements } from "./animated.ts";
import { Counters } from "./counters.ts";
import { addAttributes, addColor, addPseudoContent, addState, addSurroundings, factOf, labelledByOf } from "./facts.ts";
import { Flag } from "./flags.ts";
import { floatsRight, type Track } from "./floats.ts";
import { hasGapAfter, hasGapBefore } from "./gaps.ts";
import { generatedText, isReplacedByPicture, markerOf } from "./generated.ts";
import { findElement, idOf, pruneIds, token } from "./ids.ts";
import { isFullyVisible, keepLooks, Looks } from "./looks.ts";
import { farFromView, mayMention } from "./narrow.ts";
import { addPainting, Kin, paintRecord, type Setting } from "./paint.ts";
import { mayBeDecorated, mayGenerate, newScope, ownedBy, type TreeScope } from "./scope.ts";
import { showsOnHover } from "./sheets.ts";
import { layoutFlags, textFlags, usualInk } from "./style.ts";
import {
  allRoots,
  boxOf,
  childrenOf,
  endOfWords,
  flatParentOf,
  focusedElement,
  matchesSelector,
  shadowOf,
  slotOf,
  tagOf,
} from "./tree.ts";
import { frontOfVeil } from "./veil.ts";
import { actionTouched, changeCount, markupChangeCount, takeGained, watchRoot } from "./watch.ts";

const MAX_NODES = 400000;
const MAX_PAYLOAD = 24 << 20;
// Their children are source or fallback, not content.
const OPAQUE_TAGS = new Set(["script", "style", "noscript", "template", "textarea", "iframe", "noframes"]);
// Names take generated content as the browser does, which is dear to look up, so that is done only within these.
const NAMING_TAGS = new Set("a button label legend caption figcaption summary h1 h2 h3 h4 h5 h6 th option".split(" "));

const ITEM_TAGS = new Set(["tr", "li", "a", "button"]);

const REVERSIBLE_TAGS = new Set(["div", "ul", "ol", "section"]);

// Those that can have a shadow root.
const HOST_TAG = /^(div|span|p|section|article|aside|header|footer|main|nav|blockquote|h[1-6])$|-/;
// What an outline adds to a run of text, and to a link or button, in characters. Neither is too high.
const TEXT_COST = 2;
const CONTROL_COST = 15;

/** An element, or the text of a text node, which is dear to fetch twice. */
type Content = Element | string;

const isText = (content: Content) => typeof content === "string";
// What ::before draws in the place of a list's own numbers.
const DRAWN_NUMBER = /^\s*\w{1,4}[.)]\s*$/;

const isWritten = (content: Content) => isText(content) && /\S/.test(content);

function contentOf(nodes: Node[]) {
  const content: Content[] = [];
  for (const node of nodes) {
    if (node instanceof Element) content.push(node);
    else if (node instanceof Text) content.push(node.data);
  }
  return content;
}

function contentWithin(element: Element, tag: string) {
  if (tag === "form" || element.firstElementChild) return contentOf(childrenOf(element));
  // Each text node that a script touches needs an object of its own, and this touches none.
  const text = element.textContent;
  return text ? [text] : [];
}

const isReversed = (style: CSSStyleDeclaration) =>
  style.flexDirection.endsWith("reverse") && style.display.endsWith("flex");

const FIELD_ESCAPES: Record<string, string> = { "|": "^f", "`": "^r", "^": "^^" };
const field = (text: string) => (/[|`^]/.test(text) ? text.replace(/[|`^]/g, (c) => FIELD_ESCAPES[c] ?? c) : text);

let earlierHosts = 0;

/** An element whose children are being read. */
interface Level extends Setting, Track {
  children: Content[];
  next: number;
  shown: number; // how many of the children are in the flat tree; the rest have no slot
  flags: number;
  naming: boolean;
  whole: boolean;
  counts: boolean; // whether its text is visible, and not above the view
  visible: boolean; // whether styles show it
  before: string; // its generated text
  after: string;
  isHost: boolean; // whether it has a shadow root
  scope: TreeScope | null; // that of all the children, if they share one
}

const newLevel = (children: Content[], scope: TreeScope | null, kin: Kin): Level => ({
  children,
  next: 0,
  shown: children.length,
  flags: 0,
  naming: false,
  whole: true,
  counts: false,
  visible: false,
  before: "",
  after: "",
  scope,
  kin,
  inItem: false,
  hovered: false,
  style: null,
  behind: null,
  fill: "",
  backdrop: null,
  isHost: false,
  left: 0,
  right: 0,
  hasFloat: false,
});

class Reader {
  records: string[] = [];
  size = 0;
  cut = false;
  skipped = new Set<Node>();
  /** About how many characters of an outline have been read, from the top of the view on. */
  printable = 0;
  /** The summed heights of elements that seem empty, which is the one sign of a closed shadow root. */
  hosts = 0;
  looks = new Looks();
  scopes = new Map<Node, TreeScope>();
  /** Elements that the names of those read depend on. */
  needed = new Set<Element>();
  spine = new Set<Element>();
  focused = focusedElement();
  usualInk = usualInk();
  animated: Map<Element | null, Animated> | undefined;
  counters = new Counters((element) =>
    mayGenerate(element, tagOf(element), shadowOf(element) !== null, this.scopeOf(element.getRootNode())),
  );

  /**
   * @param wanted the subtrees to read, or null for all
   * @param isFar which of them to leave out
   */
  constructor(
    readonly wanted: Set<Element> | null,
    readonly isFar: ((element: Element, printable: number) => boolean) | null,
  ) {
    for (const element of wanted ?? []) {
      for (let e = flatParentOf(element); e && !this.spine.has(e); e = flatParentOf(e)) this.spine.add(e);
    }
  }

  walk() {
    const top = newLevel(document.documentElement ? [document.documentElement] : [], null, new Kin());
    top.whole = top.hovered = !this.wanted;
    const levels = [top];
    for (let level = levels.at(-1); level; level = levels.at(-1)) {
      const node = this.cut ? undefined : level.children[level.next++];
      if (node === undefined) {
        levels.pop();
        if (level.after) this.add(`+${field(level.after)}`);
        if (levels.length) this.records.push(">");
      } else if (!isText(node)) {
        if (level.flags & Flag.Block && this.isFar?.(node, this.printable)) {
          this.skipped.add(node);
          this.markSkipped();
        } else if (level.whole || levels.length === 1 || this.spine.has(node) || this.wanted?.has(node)) {
          levels.push(this.open(node, level));
        }
      } else if (level.whole && level.next <= level.shown) {
        if (this.records.at(-1) === "~" && !isWritten(node)) continue;
        this.add(`'${field(node)}`);
        if (level.counts && this.isFar && isWritten(node)) this.printable += node.trim().length + TEXT_COST;
      }
    }
  }

  markSkipped() {
    if (this.records.at(-1) !== "~") this.records.push("~");
  }

  add(record: string) {
    this.size += record.length;
    this.cut = this.records.push(record) > MAX_NODES * 1.5 || this.size > MAX_PAYLOAD;
  }

  open(element: Element, parent: Level): Level {
    const tag = tagOf(element);
    const scope = parent.scope ?? this.scopeOf(element.getRootNode());
    const facts: string[] = [];
    addAttributes(element, facts);
    addSurroundings(element, tag, facts);
    const owned = scope.owned.has(element);
    if (owned) facts.push(".owned", "");
    const level = this.levelOf(
      element,
      tag,
      scope,
      this.wanted ? parent.kin : parent.kin.of(tag === "td" ? tag + parent.next : tag, facts),
    );
    level.whole = parent.whole || tag === "label" || (this.wanted?.has(element) ?? false);
    level.naming = parent.naming || NAMING_TAGS.has(tag) || scope.namers.has(element) || owned || hasNamingRole(facts);
    if (this.wanted) this.noteNeeds(element, scope, level.whole);

    level.inItem = parent.inItem || ITEM_TAGS.has(tag) || factOf(facts, "role") === "row";
    level.hovered = parent.hovered && matchesSelector(element, ":hover");

    let flags = Flag.Unrendered;
    let paint = "";
    let box = "0|0|0|0";
    let fullyVisible = false;
    let offPage = false;
    if (!(parent.flags & Flag.Unrendered) && parent.next <= parent.shown) {
      const style = getComputedStyle(element);
      level.style = style;
      level.behind = parent;
      fullyVisible = isFullyVisible(element);
      flags = layoutFlags(element, style, parent.flags, fullyVisible);
      if (!(flags & Flag.Unrendered)) {
        const pointing = scope.selectors?.pointing;
        if (pointing && !(flags & Flag.Pointer) && matchesSelector(element, pointing)) flags |= Flag.Pointer;
        if (flags & (Flag.ScrollsX | Flag.ScrollsY)) {
          this.looks.scrollers.push(element);
          facts.push(".extent", String(Math.max(element.scrollWidth, element.scrollHeight)));
        }
        const bounds = boxOf(element);
        const { x, y, width, height } = bounds;
        level.left = x;
        level.right = x + width;
        if (flags & Flag.Block && tag !== "td" && floatsRight(bounds, style, parent)) facts.push(".floats-right", "");
        box = `${Math.round(x)}|${Math.round(y)}|${Math.ceil(width)}|${Math.ceil(height)}`;
        if (height && !level.children.length && HOST_TAG.test(tag)) this.hosts += Math.ceil(height);
        level.counts = fullyVisible && y + height > 0 && width > 1;
        if (level.counts && (tag === "a" || tag === "button")) this.printable += CONTROL_COST;
        const written = level.whole && level.children.some(isWritten);
        const ink = written ? style.webkitTextFillColor : "";
        if (level.whole && level.children.some(isText)) flags |= textFlags(element, style, level, ink, this.usualInk);
        const hidesWords = written && parent.visible && flags & (Flag.Illegible | Flag.Invisible);
        if (hidesWords && scope.selectors && isReplacedByPicture(element, style)) facts.push(".replaced", "");
        if (fullyVisible && scope.selectors && (tag === "svg" || !(element instanceof SVGElement))) {
          const empty = !written && level.children.every(isText);
          this.animated ??= animatedElements();
          const animated = this.animated.get(element);
          paint = paintRecord(
            { element, tag, style, flags, width, height, ink, empty, animated },
            level,
            this.usualInk,
            facts,
          );
        } else if (fullyVisible && scope.selectors) addPainting(element, facts);
        if (written && x < 0 && x + width > 0) facts.push(".words-end", String(Math.ceil(endOfWords(element) - x)));
        if (level.naming && level.whole) {
          if (style.textTransform !== "none") facts.push(".text-transform", style.textTransform);
          if (mayBeDecorated(element, tag, level.isHost, parent.scope)) addPseudoContent(element, facts);
        }
        if (fullyVisible && scope.selectors) this.addDrawn(element, tag, style, flags, scope, level, facts);
        const front = flags & Flag.Fixed && width > innerWidth / 2 && frontOfVeil(element, style);
        if (front) facts.push(".veil", String(idOf(front)));
        offPage = flags & Flag.Positioned ? x + width <= -scrollX : false;
      }
      level.visible = (fullyVisible && !offPage) || (flags & Flag.Boxless) !== 0;
      const hiddenItself = !level.visible && parent.visible;
      if (hiddenItself && scope.selectors && showsOnHover(element, style, offPage, scope.selectors))
        flags |= Flag.OnHover;
    }
    this.looks.add(element, tag, fullyVisible);
    flags |= addState(element, tag, facts);
    if (element === this.focused) flags |= Flag.Focused;
    if ((element as HTMLElement).isContentEditable === true) flags |= Flag.Editable;
    if (!level.whole) flags |= Flag.Partial;
    level.flags = flags;

    let record = `<${idOf(element)}|${field(tag)}|${flags >>> 0}|${scope.host}|${box}`;
    for (const fact of facts) record += `|${field(fact)}`;
    this.add(paint ? `${record}\`${paint}` : record);
    if (level.before) this.add(`+${field(level.before)}`);
    return level;
  }

  /** Takes in what CSS draws for an element. */
  addDrawn(
    element: Element,
    tag: string,
    style: CSSStyleDeclaration,
    flags: number,
    scope: TreeScope,
    level: Level,
    facts: string[],
  ) {
    // In a row even a blank box counts, since it takes a column.
    if (
      mayGenerate(element, tag, level.isHost, scope) ||
      (tag === "tr" && mayBeDecorated(element, tag, level.isHost, level.scope))
    ) {
      level.before = generatedText(element, "::before", this.counters, facts);
      level.after = generatedText(element, "::after", this.counters, facts);
    }
    if (!(flags & (Flag.Block | Flag.InlineBox))) {
      if (hasGapBefore(element, style)) level.before = ` ${level.before}`;
      if (hasGapAfter(element, style)) level.after = `${level.after} `;
    }
    if (level.children.length && style.textDecorationLine.includes("line-through")) facts.push(".struck", "");
    if (level.children.length > 2 && REVERSIBLE_TAGS.has(tag) && isReversed(style)) facts.push(".reversed", "");
    if (level.children.length > 1 && tag !== "tr" && flags & Flag.Block && style.display === "table-row")
      facts.push(".row", "");
    let marker = flags & Flag.ListItem && markerOf(element, style, this.counters);
    if (flags & Flag.ListItem && !marker && DRAWN_NUMBER.test(level.before))
      [marker, level.before] = [level.before.trim(), ""];
    if (marker) facts.push(".marker", marker);
    if (!level.children.length && (flags & Flag.Pointer || tag === "button")) addColor(element, style, facts);
  }

  levelOf(element: Element, tag: string, scope: TreeScope, kin: Kin): Level {
    if (OPAQUE_TAGS.has(tag)) return newLevel([], scope, kin);
    const shadow = shadowOf(element);
    if (shadow) {
      watchRoot(shadow);
      const level = newLevel(contentOf(childrenOf(shadow)), null, kin);
      level.isHost = true;
      for (const child of childrenOf(element))
        if (child instanceof Element && !slotOf(child)) level.children.push(child);
      return level;
    }
    const slotted = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    return slotted?.length
      ? newLevel(contentOf(slotted), null, kin)
      : newLevel(contentWithin(element, tag), scope, kin);
  }

  scopeOf(node: Node) {
    const scope = this.scopes.get(node) ?? newScope(node as Document | ShadowRoot, this.wanted !== null);
    this.scopes.set(node, scope);
    return scope;
  }

  noteNeeds(element: Element, scope: TreeScope, whole: boolean) {
    // Even of an ancestor: a section's role depends on its having a name.
    for (const other of labelledByOf(element)) this.needed.add(other);
    if (!whole) return;
    for (const other of Reflect.get(Element.prototype, "ariaDescribedByElements", element) ?? [])
      this.needed.add(other);
    for (const other of scope.labels.get(element) ?? []) this.needed.add(other);
    if (element instanceof HTMLLabelElement && element.control) this.needed.add(element.control);
    for (const other of ownedBy(element)) this.needed.add(other);
  }
}

function hasNamingRole(facts: string[]) {
  const role = factOf(facts, "role");
  return role !== undefined && /button|link|tab\b|item|option|check|radio|switch|head|cell|tooltip/i.test(role);
}

/**
 * Reads the document. With ids or css it reads only those elements' subtrees,
 * the ancestors that lead to them, and whatever their names depend on.
 */
export function read({
  ids,
  css,
  mentions,
  near,
}: {
  ids?: number[];
  css?: string;
  mentions?: string;
  near?: boolean;
}) {
  pruneIds();
  let wanted: Set<Element> | null = null;
  if (ids || css) {
    const matches = css ? allRoots().flatMap((root) => [...root.querySelectorAll(css)]) : [];
    wanted = new Set([...mayMention(matches, mentions), ...(ids ?? []).flatMap((id) => findElement(id) ?? [])]);
  }
  let reader = new Reader(wanted, near ? farFromView() : null);
  reader.walk();
  // A label can hold a control that has a label of its own, but such chains are short.
  for (let pass = 0; wanted && !reader.needed.isSubsetOf(wanted) && pass < 3; pass++) {
    wanted = wanted.union(reader.needed);
    reader = new Reader(wanted, null);
    reader.walk();
  }
  const mayHaveNewRoot = !ids && (takeGained() || (!wanted && reader.hosts !== earlierHosts));
  if (!wanted) earlierHosts = reader.hosts;
  return [Number(mayHaveNewRoot) + header(reader)].concat(reader.records).join("`").toWellFormed();
}

function header({ cut, skipped, wanted, looks }: Reader) {
  const scroller = document.scrollingElement ?? document.documentElement;
  const width = Math.max(scroller?.scrollWidth ?? 0, innerWidth);
  const height = Math.max(scroller?.scrollHeight ?? 0, innerHeight);
  // Right-to-left pages grow to the left.
  const flow = document.body && getComputedStyle(document.body);
  const growsLeft = flow?.direction === "rtl" || flow?.writingMode === "vertical-rl";
  const left = (growsLeft ? innerWidth - width : 0) - scrollX;
  const numbers = [
    innerWidth,
    innerHeight,
    left,
    -scrollY,
    width,
    height,
    changeCount(),
    Number(cut) + 2 * Number(skipped.size > 0) + 4 * Number(actionTouched(skipped)),
    wanted ? 0 : keepLooks(looks),
    markupChangeCount(),
  ];
  return [...[token, location.href, document.baseURI, document.title].map(field), ...numbers.map(Math.round)].join("|");
}
