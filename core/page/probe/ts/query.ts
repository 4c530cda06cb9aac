// Matches CSS and XPath. core/page/probe/query.go describes the selector.

import { findElement, idOf } from "./ids.ts";
import { allRoots, childrenOf, matchesSelector, parentOf, shadowOf } from "./tree.ts";
import { takeGained } from "./watch.ts";

const MAX_QUERY_MATCHES = 500000;

type ComplexSelector = { combinator: string; compound: string }[];
type Selector = { xpath?: string; css?: ComplexSelector[]; merged?: boolean; leadingTo?: number[] };
type QueryScope = Document | Element;
interface Matcher {
  from: (scopes: QueryScope[]) => Element[];
  leadingTo: (scopes: Element[], goals: Set<Element>) => Element[];
  ordered?: boolean; // whether the matches from one scope need no sorting
}

export function query(scopeIds: number[], selector: Selector) {
  return { ...search(scopeIds, selector), gained: takeGained() };
}

function search(scopeIds: number[], { xpath, css = [], merged, leadingTo }: Selector) {
  const groups: QueryScope[][] = scopeIds
    .map((id) => (id ? findElement(id) : document))
    .map((scope) => (scope ? [scope] : []));
  const scopes = groups.flat();
  try {
    const matcher = xpath ? xpathMatcher(xpath) : cssMatcher(css, scopes);
    if (!leadingTo) return matchEachGroup(matcher, merged ? [scopes] : groups);
    const elements = scopes.filter((scope) => scope instanceof Element);
    const goals = new Set(leadingTo.flatMap((id) => findElement(id) ?? []));
    return { matches: [matcher.leadingTo(elements, goals).map(idOf)] };
  } catch (error) {
    const reason = error instanceof Error && error.message.match(/^Failed to execute '\w+' on '\w+': (.*)/s)?.[1];
    if (!reason) throw error;
    return { invalid: reason };
  }
}

function matchEachGroup(matcher: Matcher, groups: QueryScope[][]) {
  const sort = flatTreeSorter();
  const matches = [];
  let count = 0;
  for (const scopes of groups) {
    const found = matcher.from(scopes);
    count += found.length;
    if (count > MAX_QUERY_MATCHES) return { tooMany: true };
    matches.push((matcher.ordered && scopes.length === 1 ? found : sort(found)).map(idOf));
  }
  return { matches };
}

function xpathMatcher(xpath: string): Matcher {
  const absolute = document.createExpression(xpath);
  const relative = document.createExpression(xpath.replace(/^(\(*)\//, "$1./"));
  const from = (scopes: QueryScope[]) => {
    const found = new Set<Element>();
    for (const scope of scopes) {
      const nodes = (scope === document ? absolute : relative).evaluate(scope, XPathResult.ORDERED_NODE_ITERATOR_TYPE);
      for (let node = nodes.iterateNext(); node; node = nodes.iterateNext()) {
        if (node instanceof Element) found.add(node);
      }
    }
    return [...found];
  };
  return { from, leadingTo: (scopes, goals) => scopes.filter((scope) => from([scope]).some((e) => goals.has(e))) };
}

function cssMatcher(list: ComplexSelector[], allScopes: QueryScope[]): Matcher {
  const texts = list.map((parts) => parts.map((part) => part.combinator + part.compound).join(""));
  const inDocument = texts.map((text) => (/^[>+~]/.test(text) ? `:scope${text}` : text.trimStart())).join(", ");
  const inElement = texts.map((text) => `:scope${text}`).join(", ");
  document.createDocumentFragment().querySelector(inDocument); // throws if it is invalid, even with no scope

  const natively = (scope: QueryScope) => [
    ...(scope instanceof Element
      ? Element.prototype.querySelectorAll.call(scope, inElement)
      : scope.querySelectorAll(inDocument)),
  ];
  const native = suitsNativeEngine(list, allScopes);
  return {
    ordered: native,
    from: (scopes) => [
      ...new Set(native ? scopes.flatMap(natively) : list.flatMap((parts) => matchForwards(scopes, parts))),
    ],
    leadingTo: (scopes, goals) => {
      const origins = new Set(list.flatMap((parts) => matchBackwards([...goals], parts)));
      return scopes.filter((scope) => origins.has(scope));
    },
  };
}

/**
 * The browser's engine only looks below a scope, stops at shadow roots, and starts afresh in each nested scope.
 * @param scopes in document order
 */
function suitsNativeEngine(list: ComplexSelector[], scopes: QueryScope[]) {
  return (
    list.every(([first]) => first?.combinator === " " || first?.combinator === ">") &&
    !scopes.some((scope, i) => Node.prototype.contains.call(scope, scopes[i + 1] ?? null)) &&
    allRoots().length === 1
  );
}

/** The matches from the scopes. A shadow root's children count as children of its host. */
function matchForwards(scopes: QueryScope[], parts: ComplexSelector) {
  // To CSS, the :scope of a document is its root element.
  const belowOnly = parts[0]?.combinator === " ";
  let found = (belowOnly ? scopes : scopes.flatMap((s) => (s === document ? piercedChildrenOf(s) : s))) as Element[];
  for (const { combinator, compound } of parts) {
    found = matchingCompound(acrossCombinator(found, combinator, piercedChildrenOf, "nextElementSibling"), compound);
  }
  return found;
}

/** Every element from which one of the goals matches. */
function matchBackwards(goals: Element[], parts: ComplexSelector) {
  let found = goals;
  for (const { combinator, compound } of parts.toReversed()) {
    found = acrossCombinator(matchingCompound(found, compound), combinator, piercedParentOf, "previousElementSibling");
  }
  return found;
}

function matchingCompound(elements: Element[], compound: string) {
  return elements.filter((element) => matchesSelector(element, compound));
}

/** The elements that a combinator leads to. Each is visited once, however many lead to it. */
function acrossCombinator(
  from: Element[],
  combinator: string,
  vertically: (element: Element) => Element[],
  sibling: "nextElementSibling" | "previousElementSibling",
) {
  if (!combinator) return from;
  const sideways = (element: Element) => [Reflect.get(Element.prototype, sibling, element) ?? []].flat();
  const step = combinator === "+" || combinator === "~" ? sideways : vertically;
  const reached = new Set(from.flatMap(step));
  if (combinator === " " || combinator === "~") {
    for (const element of reached) for (const next of step(element)) reached.add(next);
  }
  return [...reached];
}

function piercedParentOf(element: Element) {
  const parent = parentOf(element);
  if (parent instanceof ShadowRoot) return [parent.host];
  return parent instanceof Element ? [parent] : [];
}

function piercedChildrenOf(parent: QueryScope) {
  const shadow = parent instanceof Element && shadowOf(parent);
  const children = shadow ? childrenOf(shadow).concat(childrenOf(parent)) : childrenOf(parent);
  return children.filter((child) => child instanceof Element);
}

/** Gives a function that orders elements as a read does, and drops those that a read leaves out. */
function flatTreeSorter() {
  let known: Map<Element, number> | undefined;
  return (elements: Element[]) => {
    if (elements.length < 2) return elements;
    known ??= flatTreePositions();
    const position = known;
    return elements.filter((e) => position.has(e)).sort((a, b) => Number(position.get(a)) - Number(position.get(b)));
  };
}

function flatTreePositions() {
  const position = new Map<Element, number>();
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
