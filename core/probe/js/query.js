// Matches CSS and XPath. core/probe/query.go describes the selector.

import { findElement, idOf } from "./ids.js";
import { allRoots, childrenOf, shadowOf } from "./tree.js";

const MAX_QUERY_MATCHES = 1000000;

/** @typedef {{combinator: string, compound: string}[]} ComplexSelector */
/** @typedef {Document | Element} QueryScope */
/** @typedef {(scopes: QueryScope[]) => Element[]} Matcher */

/**
 * @param {number[]} scopeIds
 * @param {{xpath?: string, css?: ComplexSelector[], merged?: boolean, oneOf?: number[]}} selector
 */
export function query(scopeIds, { xpath, css = [], merged, oneOf }) {
  const scopes = scopeIds.map((id) => (id ? findElement(id) : document)).map((scope) => (scope ? [scope] : []));
  const wanted = oneOf && new Set(oneOf.map(findElement));
  const piercing = allRoots().length > 1;
  const native = !xpath && !piercing && css.every(([first]) => first?.combinator === " " || first?.combinator === ">");
  const sort = flatTreeSorter();
  const matches = [];
  let count = 0;
  try {
    const match = xpath ? xpathMatcher(xpath) : cssMatcher(css, native);
    for (const group of merged ? [scopes.flat()] : scopes) {
      let found = match(group);
      if (wanted) found = found.filter((element) => wanted.has(element)).slice(0, 1);
      else if (!native || group.length > 1) found = sort(found);
      count += found.length;
      if (count > MAX_QUERY_MATCHES) return { tooMany: true };
      matches.push(found.map(idOf));
    }
  } catch (error) {
    const reason = error instanceof Error && error.message.match(/^Failed to execute '\w+' on '\w+': (.*)/s)?.[1];
    if (!reason) throw error;
    return { invalid: reason };
  }
  return { matches };
}

/**
 * @param {string} xpath
 * @returns {Matcher}
 */
function xpathMatcher(xpath) {
  const absolute = document.createExpression(xpath);
  const relative = document.createExpression(xpath.replace(/^(\(*)\//, "$1./"));
  return (scopes) => {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const scope of scopes) {
      const nodes = (scope === document ? absolute : relative).evaluate(scope, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
      for (let node = nodes.iterateNext(); node; node = nodes.iterateNext()) {
        if (node instanceof Element) found.add(node);
      }
    }
    return [...found];
  };
}

/**
 * @param {ComplexSelector[]} list
 * @param {boolean} native whether the browser's own engine gives the whole answer
 * @returns {Matcher}
 */
function cssMatcher(list, native) {
  const texts = list.map((parts) => parts.map((part) => part.combinator + part.compound).join(""));
  const inDocument = texts.map((text) => (/^[>+~]/.test(text) ? `:scope${text}` : text.trimStart())).join(", ");
  const inElement = texts.map((text) => `:scope${text}`).join(", ");
  document.createDocumentFragment().querySelector(inDocument); // throws if it is invalid, even with no scope
  if (!native) return (scopes) => [...new Set(list.flatMap((parts) => followCombinators(scopes, parts)))];
  return (scopes) => {
    /** @type {Set<Element>} */
    const found = new Set();
    for (const scope of scopes) {
      const elements =
        scope instanceof Element
          ? Element.prototype.querySelectorAll.call(scope, inElement)
          : scope.querySelectorAll(inDocument);
      for (let i = 0; i < elements.length; i++) found.add(/** @type {Element} */ (elements[i]));
    }
    return [...found];
  };
}

/**
 * Matches from left to right. A shadow root's children count as children of its host.
 * @param {QueryScope[]} scopes
 * @param {ComplexSelector} parts
 */
function followCombinators(scopes, parts) {
  let from = scopes;
  /** @type {Element[]} */
  let found = [];
  for (const { combinator, compound } of parts) {
    // To CSS, the :scope of a document is its root element.
    if (combinator !== " ") from = from.flatMap((scope) => (scope === document ? piercedChildrenOf(scope) : [scope]));
    const reached = reachedByCombinator(/** @type {Element[]} */ (from), combinator);
    found = [...reached].filter((element) => Element.prototype.matches.call(element, compound));
    from = found;
  }
  return found;
}

/**
 * @param {Element[]} from
 * @param {string} combinator
 * @returns {Iterable<Element>}
 */
function reachedByCombinator(from, combinator) {
  if (!combinator) return from;
  const step = combinator === "+" || combinator === "~" ? followingElementOf : piercedChildrenOf;
  const reached = new Set(from.flatMap(step));
  if (combinator === " " || combinator === "~") {
    for (const element of reached) for (const next of step(element)) reached.add(next);
  }
  return reached;
}

/** @param {Element} element */
function followingElementOf(element) {
  const next = Reflect.get(Element.prototype, "nextElementSibling", element);
  return next ? [next] : [];
}

/** @param {QueryScope} parent */
function piercedChildrenOf(parent) {
  const shadow = parent instanceof Element && shadowOf(parent);
  const children = shadow ? childrenOf(shadow).concat(childrenOf(parent)) : childrenOf(parent);
  return children.filter((child) => child instanceof Element);
}

/** Gives a function that orders elements as a read does, and drops those that a read leaves out. */
function flatTreeSorter() {
  /** @type {Map<Element, number> | undefined} */
  let known;
  /** @param {Element[]} elements */
  return (elements) => {
    if (elements.length < 2) return elements;
    known ??= flatTreePositions();
    const position = known;
    return elements.filter((e) => position.has(e)).sort((a, b) => Number(position.get(a)) - Number(position.get(b)));
  };
}

function flatTreePositions() {
  /** @type {Map<Element, number>} */
  const position = new Map();
  const pending = piercedChildrenOf(document);
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (position.has(element)) continue; // a host's child, met before in its slot
    position.set(element, position.size);
    const children =
      element instanceof HTMLSlotElement && element.assignedNodes().length
        ? element.assignedElements()
        : piercedChildrenOf(element);
    for (const child of children.reverse()) pending.push(child);
  }
  return position;
}
