// What style sheets tell that computed styles do not, or only at great cost: which elements may have generated text, and which show on hover.

const PSEUDO_ELEMENT = /::(before|after|marker)/g;
// Nothing, a picture, or glyphs of an icon font.
const WORDLESS_CONTENT = /^(none|normal|url\(.*\)|"[\s\p{Co}]*")?( \/ ".*")?$/u;
const HOVER_ABOVE = /(?<!\\):hover[^\s,>~+]*[\s>~+]/;
const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
// The ways to hide an element, and the properties that can undo each.
const UNDONE_BY = {
  display: ["display"],
  visibility: ["visibility", "animation-name"],
  opacity: ["opacity", "animation-name"],
  place: ["left", "right", "position", "transform", "translate"],
};
const HIDINGS = /** @type {Hiding[]} */ (Object.keys(UNDONE_BY));

/** @typedef {keyof typeof UNDONE_BY} Hiding */

/**
 * @typedef {object} SheetSummary
 * @property {number} length how many rules the sheet had
 * @property {string[]} generating
 * @property {{selector: string, undoes: Hiding}[]} hovering
 */

/** @type {WeakMap<CSSStyleSheet, SheetSummary>} */
const summaries = new WeakMap();

/**
 * A sheet of another origin cannot be read.
 * @param {CSSStyleSheet | null} sheet
 */
function rulesOf(sheet) {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    return null;
  }
}

/**
 * @param {Iterable<CSSRule> | null} rules
 * @param {string} outer the selector of the rule that they are nested in
 * @param {SheetSummary} summary
 */
function summarise(rules, outer, summary) {
  if (!rules) summary.generating.push("*");
  for (const rule of rules ?? []) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) selector = nest(rule.selectorText, outer);
    if (selector && "style" in rule) noteRule(selector, /** @type {CSSStyleDeclaration} */ (rule.style), summary);
    if (rule instanceof CSSImportRule) summarise(rulesOf(rule.styleSheet), "", summary);
    else if (rule instanceof CSSGroupingRule || rule instanceof CSSStyleRule)
      summarise(rule.cssRules, selector, summary);
  }
}

/** @type {(selector: string, outer: string) => string} */
const nest = (selector, outer) => (outer ? selector.replaceAll("&", () => `:is(${outer})`) : selector);

/**
 * @param {string} selector
 * @param {CSSStyleDeclaration} style
 * @param {SheetSummary} summary
 */
function noteRule(selector, style, summary) {
  if (selector.includes("::")) {
    if (!WORDLESS_CONTENT.test(style.content)) summary.generating.push(selector.replace(PSEUDO_ELEMENT, ":is(*)"));
  } else if (HOVER_ABOVE.test(selector)) {
    const hides = style.display === "none" || style.visibility === "hidden" || style.opacity === "0";
    if (hides !== selector.includes(":not(:hover)")) return;
    for (const undoes of HIDINGS) {
      if (!UNDONE_BY[undoes].some((name) => style.getPropertyValue(name))) continue;
      summary.hovering.push({ selector: selector.replace(HOVER, ":is(*)"), undoes });
    }
  }
}

/** @param {CSSStyleSheet} sheet */
function summaryOf(sheet) {
  const rules = rulesOf(sheet);
  let summary = summaries.get(sheet);
  if (summary?.length !== (rules?.length ?? 0)) {
    summary = { length: rules?.length ?? 0, generating: [], hovering: [] };
    summarise(rules, "", summary);
    summaries.set(sheet, summary);
  }
  return summary;
}

/**
 * @typedef {object} SheetSelectors each is empty if it would match nothing
 * @property {string} generating matches each element that may have generated text, and maybe others
 * @property {Map<Hiding, string>} hovering matches the elements for which hovering over another undoes that way of hiding
 */

/**
 * @param {Document | ShadowRoot} root
 * @returns {SheetSelectors}
 */
export function sheetSelectors(root) {
  const all = [...root.styleSheets, ...root.adoptedStyleSheets].map(summaryOf);
  // Within :is, a selector that cannot be matched spoils no other.
  const anyOf = (/** @type {string[]} */ selectors) => (selectors.length ? `:is(${selectors.join()})` : "");
  const generating = all.flatMap((summary) => summary.generating);
  const byHiding = Map.groupBy(
    all.flatMap((summary) => summary.hovering),
    (rule) => rule.undoes,
  );
  return {
    generating: generating.includes("*") ? "*" : anyOf(generating),
    hovering: new Map([...byHiding].map(([hiding, rules]) => [hiding, anyOf(rules.map((rule) => rule.selector))])),
  };
}

/**
 * Whether a hover undoes every way in which an element is hidden.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} offPage
 * @param {SheetSelectors} selectors
 */
export function showsOnHover(element, style, offPage, { hovering }) {
  if (!hovering.size) return false;
  const hidden = {
    display: style.display === "none",
    visibility: style.visibility !== "visible",
    opacity: style.opacity === "0",
    place: offPage,
  };
  const ways = HIDINGS.filter((way) => hidden[way]);
  const isUndone = (/** @type {Hiding} */ way) =>
    Element.prototype.matches.call(element, hovering.get(way) ?? ":not(*)");
  return ways.length > 0 && ways.every(isUndone);
}
