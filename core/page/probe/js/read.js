// Reads the flat tree into the one string that core/page/dom/decode.go describes.

import { newCounters } from "./counters.js";
import { addAttributes, addColor, addState, addStyledText, addSurroundings, factOf, labelledByOf } from "./facts.js";
import { Flag } from "./flags.js";
import { hasGapAfter, hasGapBefore } from "./gaps.js";
import { generatedText, markerOf } from "./generated.js";
import { findElement, idOf, pruneIds, token } from "./ids.js";
import { isFullyVisible, keepLooks, Looks } from "./looks.js";
import { farFromView, mayMention } from "./narrow.js";
import { sheetSelectors, showsOnHover } from "./sheets.js";
import { isVeil, layoutFlags, newPalette, textFlags } from "./style.js";
import { allRoots, boxOf, childrenOf, flatParentOf, focusedElement, shadowOf, slotOf, tagOf } from "./tree.js";
import { actionTouched, changeCount, takeGained, watchRoot } from "./watch.js";

const MAX_NODES = 400000;
const MAX_PAYLOAD = 24 << 20;
// Their children are source or fallback, not content.
const OPAQUE_TAGS = new Set(["script", "style", "noscript", "template", "textarea", "iframe", "noframes"]);
// Names take generated content as the browser does, which is dear to look up, so that is done only within these.
const NAMING_TAGS = new Set("a button label legend caption figcaption summary h1 h2 h3 h4 h5 h6 th option".split(" "));

// Those that can have a shadow root.
const HOST_TAG = /^(div|span|p|section|article|aside|header|footer|main|nav|blockquote|h[1-6])$|-/;
// What an outline adds to a run of text, and to a link or button, in characters. Neither is too high.
const TEXT_COST = 2;
const CONTROL_COST = 15;

/** @param {Node} node */
const isText = (node) => node instanceof Text;
/** @param {Node} node */
const isWritten = (node) => node instanceof Text && /\S/.test(node.data);

/** @type {(element: Element, selector: string) => boolean} */
const matchesSelector = (element, selector) => Element.prototype.matches.call(element, selector);

/** @type {Record<string, string>} */
const FIELD_ESCAPES = { "|": "^f", "`": "^r", "^": "^^" };
/** @param {string} text */
const field = (text) => (/[|`^]/.test(text) ? text.replace(/[|`^]/g, (c) => FIELD_ESCAPES[c] ?? c) : text);

let earlierHosts = 0;

/**
 * What the elements of the document or of one shadow root share.
 * @typedef {object} TreeScope
 * @property {number} host
 * @property {Set<Element>} namers elements that aria-labelledby points at
 * @property {Set<Element>} owned elements that aria-owns moves
 * @property {Map<Element, Element[]>} labels by control, the elements that its name depends on
 * @property {import("./sheets.js").SheetSelectors | null} selectors null in a narrowed read, which prints nothing
 */

/**
 * An element whose children are being read.
 * @typedef {object} Level
 * @property {Node[]} children
 * @property {number} next
 * @property {number} shown how many of the children are in the flat tree; the rest have no slot
 * @property {number} flags
 * @property {boolean} naming
 * @property {boolean} whole
 * @property {boolean} [counts] whether its text is visible, and not above the view
 * @property {boolean} [visible] whether styles show it
 * @property {string} [before] its generated text
 * @property {string} [after]
 * @property {TreeScope | null} scope that of all the children, if they share one
 */

class Reader {
  /** @type {string[]} */
  records = [];
  size = 0;
  cut = false;
  /** @type {Set<Node>} */
  skipped = new Set();
  /** About how many characters of an outline have been read, from the top of the view on. */
  printable = 0;
  /** The summed heights of elements that seem empty, which is the one sign of a closed shadow root. */
  hosts = 0;
  looks = new Looks();
  /** @type {Map<Node, TreeScope>} */
  scopes = new Map();
  /** @type {Set<Element>} elements that the names of those read depend on */
  needed = new Set();
  /** @type {Set<Element>} */
  spine = new Set();
  focused = focusedElement();
  palette = newPalette();
  counters = newCounters((element) => this.mayGenerate(element, this.scopeOf(element.getRootNode())));

  /**
   * @param {Set<Element> | null} wanted the subtrees to read, or null for all
   * @param {((element: Element, printable: number) => boolean) | null} isFar which of them to leave out
   */
  constructor(wanted, isFar) {
    this.isFar = isFar;
    this.wanted = wanted;
    for (const element of wanted ?? []) {
      for (let e = flatParentOf(element); e && !this.spine.has(e); e = flatParentOf(e)) this.spine.add(e);
    }
  }

  walk() {
    const roots = document.documentElement ? [document.documentElement] : [];
    /** @type {Level[]} */
    const levels = [{ children: roots, next: 0, shown: 1, flags: 0, naming: false, whole: !this.wanted, scope: null }];
    for (let level = levels.at(-1); level; level = levels.at(-1)) {
      const node = this.cut ? undefined : level.children[level.next++];
      if (!node) {
        levels.pop();
        if (level.after) this.add(`+${field(level.after)}`);
        if (levels.length) this.records.push(">");
      } else if (node instanceof Element) {
        if (level.flags & Flag.Block && this.isFar?.(node, this.printable)) {
          this.skipped.add(node);
          this.markSkipped();
        } else if (level.whole || levels.length === 1 || this.spine.has(node) || this.wanted?.has(node)) {
          levels.push(this.open(node, level));
        }
      } else if (level.whole && level.next <= level.shown && node instanceof Text) {
        const text = node.data;
        if (this.records.at(-1) === "~" && !/\S/.test(text)) continue;
        this.add(`'${field(text)}`);
        if (level.counts && this.isFar && /\S/.test(text)) this.printable += text.trim().length + TEXT_COST;
      }
    }
  }

  markSkipped() {
    if (this.records.at(-1) !== "~") this.records.push("~");
  }

  /** @param {string} record */
  add(record) {
    this.size += record.length;
    this.cut = this.records.push(record) > MAX_NODES * 1.5 || this.size > MAX_PAYLOAD;
  }

  /**
   * @param {Element} element
   * @param {Level} parent
   * @returns {Level}
   */
  open(element, parent) {
    const tag = tagOf(element);
    const scope = parent.scope ?? this.scopeOf(element.getRootNode());
    /** @type {string[]} */
    const facts = [];
    addAttributes(element, facts);
    addSurroundings(element, tag, facts);
    const owned = scope.owned.has(element);
    if (owned) facts.push(".owned", "");
    const level = this.levelOf(element, tag, scope);
    level.whole = parent.whole || tag === "label" || (this.wanted?.has(element) ?? false);
    level.naming = parent.naming || NAMING_TAGS.has(tag) || scope.namers.has(element) || owned || hasNamingRole(facts);
    if (this.wanted) this.noteNeeds(element, scope, level.whole);

    let flags = Flag.Unrendered;
    let box = "0|0|0|0";
    let fullyVisible = false;
    let offPage = false;
    if (!(parent.flags & Flag.Unrendered) && parent.next <= parent.shown) {
      const style = getComputedStyle(element);
      fullyVisible = isFullyVisible(element);
      flags = layoutFlags(element, style, parent.flags, fullyVisible);
      if (!(flags & Flag.Unrendered)) {
        const { x, y, width, height } = boxOf(element);
        box = `${Math.round(x)}|${Math.round(y)}|${Math.ceil(width)}|${Math.ceil(height)}`;
        if (height && !level.children.length && HOST_TAG.test(tag)) this.hosts += Math.ceil(height);
        level.counts = fullyVisible && y + height > 0 && width > 1;
        if (level.counts && (tag === "a" || tag === "button")) this.printable += CONTROL_COST;
        if (level.whole && level.children.some(isText)) {
          flags |= textFlags(element, style, this.palette, !level.children.some(isWritten));
        }
        if (level.naming && level.whole) addStyledText(element, style, facts);
        if (fullyVisible && scope.selectors) this.addDrawn(element, style, flags, scope, level, facts);
        if (flags & Flag.Fixed && width > innerWidth / 2 && isVeil(element, style)) facts.push(".veil", "");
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
    if (element instanceof HTMLElement && element.isContentEditable === true) flags |= Flag.Editable;
    if (!level.whole) flags |= Flag.Partial;
    level.flags = flags;

    let record = `<${idOf(element)}|${field(tag)}|${flags >>> 0}|${scope.host}|${box}`;
    for (const fact of facts) record += `|${field(fact)}`;
    this.add(record);
    if (level.before) this.add(`+${field(level.before)}`);
    return level;
  }

  /**
   * Takes in what CSS draws for an element.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {number} flags
   * @param {TreeScope} scope
   * @param {Level} level
   * @param {string[]} facts
   */
  addDrawn(element, style, flags, scope, level, facts) {
    if (this.mayGenerate(element, scope)) {
      level.before = generatedText(element, "::before", this.counters);
      level.after = generatedText(element, "::after", this.counters);
    }
    if (!(flags & (Flag.Block | Flag.InlineBox))) {
      if (hasGapBefore(element, style)) level.before = ` ${level.before ?? ""}`;
      if (hasGapAfter(element, style)) level.after = `${level.after ?? ""} `;
    }
    if (level.children.length && style.textDecorationLine.includes("line-through")) facts.push(".struck", "");
    const marker = flags & Flag.ListItem && markerOf(element, style, this.counters);
    if (marker) facts.push(".marker", marker);
    if (!level.children.length && (flags & Flag.Pointer || element instanceof HTMLButtonElement))
      addColor(element, style, facts);
  }

  /**
   * @param {Element} element
   * @param {TreeScope} scope
   */
  mayGenerate(element, scope) {
    // The browser's own sheet gives quotations their marks, and a shadow root's can style its host.
    if (element instanceof HTMLQuoteElement || shadowOf(element)) return true;
    const generating = scope.selectors?.generating;
    return Boolean(generating) && matchesSelector(element, generating ?? "");
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {TreeScope} scope
   * @returns {Level}
   */
  levelOf(element, tag, scope) {
    let children = OPAQUE_TAGS.has(tag) ? [] : childrenOf(element);
    let shown = children.length;
    /** @type {TreeScope | null} */
    let shared = scope;
    const shadow = shadowOf(element);
    if (shadow) {
      watchRoot(shadow);
      const unslotted = children.filter((child) => child instanceof Element && !slotOf(child));
      children = childrenOf(shadow);
      shown = children.length;
      children.push(...unslotted);
      shared = null;
    } else if (element instanceof HTMLSlotElement && element.assignedNodes().length) {
      children = element.assignedNodes();
      shown = children.length;
      shared = null;
    }
    return { children, next: 0, shown, flags: 0, naming: false, whole: true, counts: false, scope: shared };
  }

  /** @param {Node} node */
  scopeOf(node) {
    let scope = this.scopes.get(node);
    if (scope) return scope;
    const root = /** @type {Document | ShadowRoot} */ (node);
    const host = root instanceof ShadowRoot ? idOf(root.host) : 0;
    const selectors = this.wanted ? null : sheetSelectors(root);
    scope = { host, namers: new Set(), owned: new Set(), labels: new Map(), selectors };
    for (const referrer of root.querySelectorAll("[aria-labelledby],[aria-owns]")) {
      for (const namer of labelledByOf(referrer)) scope.namers.add(namer);
      for (const owned of ownedBy(referrer)) scope.owned.add(owned);
    }
    for (const label of this.wanted ? root.querySelectorAll("label") : []) {
      if (label.control) scope.labels.set(label.control, [...(scope.labels.get(label.control) ?? []), label]);
    }
    // Controls that share an id are paired with its labels in order, so each name depends on them all.
    for (const [control, labels] of [...scope.labels]) {
      const twins = labels.length > 1 && control.id ? [...root.querySelectorAll(`#${CSS.escape(control.id)}`)] : [];
      const all = [...labels, ...twins];
      if (twins.length === labels.length) for (const twin of twins) scope.labels.set(twin, all);
    }
    this.scopes.set(node, scope);
    return scope;
  }

  /**
   * @param {Element} element
   * @param {TreeScope} scope
   * @param {boolean} whole
   */
  noteNeeds(element, scope, whole) {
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

/**
 * The elements that aria-owns makes children of owner. Nothing can own what it lies within.
 * @param {Element} owner
 */
function ownedBy(owner) {
  const ids = Element.prototype.getAttribute.call(owner, "aria-owns");
  if (!ids) return [];
  const root = /** @type {Document | ShadowRoot} */ (owner.getRootNode());
  return ids.split(/\s+/).flatMap((id) => {
    const owned = root.getElementById(id);
    return owned && !Node.prototype.contains.call(owned, owner) ? [owned] : [];
  });
}

/** @param {string[]} facts */
function hasNamingRole(facts) {
  const role = factOf(facts, "role");
  return role !== undefined && /button|link|tab\b|item|option|check|radio|switch|head|cell|tooltip/i.test(role);
}

/**
 * Reads the document. With ids or css it reads only those elements' subtrees,
 * the ancestors that lead to them, and whatever their names depend on.
 * @param {{ids?: number[], css?: string, mentions?: string, near?: boolean}} narrowing
 */
export function read({ ids, css, mentions, near }) {
  pruneIds();
  /** @type {Set<Element> | null} */
  let wanted = null;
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

/** @param {Reader} reader */
function header({ cut, skipped, wanted, looks }) {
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
  ];
  return [...[token, location.href, document.baseURI, document.title].map(field), ...numbers.map(Math.round)].join("|");
}
