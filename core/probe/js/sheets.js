// What style sheets tell that computed styles do not, or only at great cost: which elements may have generated text, and which show on hover.

const PSEUDO_ELEMENT = /::(before|after|marker)/g;
// Nothing, a picture, or glyphs of an icon font.
const WORDLESS_CONTENT = /^(none|normal|url\(.*\)|"[\s\p{Co}]*")?( \/ ".*")?$/u;
const HOVER_ABOVE = /(?<!\\):hover[^\s,>~+]*[\s>~+]/;
const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
const REVEALING_STYLES = ["opacity", "visibility", "display", "left", "position"];

/**
 * @typedef {object} SheetSummary
 * @property {number} length how many rules the sheet had
 * @property {string[]} generating
 * @property {string[]} hovering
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
  } else if (HOVER_ABOVE.test(selector) && REVEALING_STYLES.some((name) => style.getPropertyValue(name))) {
    const hides = style.display === "none" || style.visibility === "hidden" || style.opacity === "0";
    if (hides === selector.includes(":not(:hover)")) summary.hovering.push(selector.replace(HOVER, ":is(*)"));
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
 * @property {string} hovering matches what hovering over another element reveals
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
  return {
    generating: generating.includes("*") ? "*" : anyOf(generating),
    hovering: anyOf(all.flatMap((summary) => summary.hovering)),
  };
}
