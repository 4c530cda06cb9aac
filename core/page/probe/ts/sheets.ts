// What style sheets tell that computed styles do not, or only at great cost: which elements may have generated text, and what a hover does.

import { matchesSelector } from "./tree.ts";

const PSEUDO_ELEMENT = /::(before|after|marker)/g;
// Nothing, or glyphs of an icon font.
const WORDLESS_CONTENT = /^(none|normal|"[\s\p{Co}]*")?( \/ ".*")?$/u;
const HOVER_ABOVE = /(?<!\\):hover[^\s,>~+]*[\s>~+]/;
const OF_INTEREST = /::|:hover/;
const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
// The ways to hide an element, and the properties that can undo each.
const UNDONE_BY = {
  display: ["display"],
  visibility: ["visibility", "animation-name"],
  opacity: ["opacity", "animation-name"],
  place: ["left", "right", "position", "transform", "translate"],
};
const HIDINGS = Object.keys(UNDONE_BY) as Hiding[];

type Hiding = keyof typeof UNDONE_BY;

interface SheetSummary {
  length: number; // how many rules the sheet had
  generating: string[];
  decorated: string[];
  pointing: string[];
  hovering: { selector: string; undoes: Hiding }[];
}

const summaries = new WeakMap<CSSStyleSheet, SheetSummary>();

/** A sheet of another origin cannot be read. */
function rulesOf(sheet: CSSStyleSheet | null) {
  try {
    return sheet?.cssRules ?? [];
  } catch {
    return null;
  }
}

/** @param outer the selector of the rule that they are nested in */
function summarise(rules: Iterable<CSSRule> | null, outer: string, summary: SheetSummary) {
  if (!rules) for (const list of [summary.generating, summary.decorated]) list.push("*");
  for (const rule of rules ?? []) {
    let selector = outer;
    if (rule instanceof CSSStyleRule) selector = nest(rule.selectorText, outer);
    // A sheet has thousands of rules, and asking for the style of each is dear.
    if (OF_INTEREST.test(selector) && "style" in rule) noteRule(selector, rule.style as CSSStyleDeclaration, summary);
    if (rule instanceof CSSImportRule) summarise(rulesOf(rule.styleSheet), "", summary);
    else if ((rule instanceof CSSStyleRule || rule instanceof CSSGroupingRule) && rule.cssRules.length > 0)
      summarise(rule.cssRules, selector, summary);
  }
}

const nest = (selector: string, outer: string): string =>
  outer ? selector.replaceAll("&", () => `:is(${outer})`) : selector;

function noteRule(selector: string, style: CSSStyleDeclaration, summary: SheetSummary) {
  if (selector.includes("::")) {
    const origin = selector.replace(PSEUDO_ELEMENT, ":is(*)");
    if (style.content) summary.decorated.push(origin);
    const isPicture = /url\(|var\(/.test(style.backgroundImage + style.maskImage);
    if (isPicture || !WORDLESS_CONTENT.test(style.content)) summary.generating.push(origin);
  } else if (HOVER_ABOVE.test(selector)) {
    const hides = style.display === "none" || style.visibility === "hidden" || style.opacity === "0";
    if (hides !== selector.includes(":not(:hover)")) return;
    for (const undoes of HIDINGS) {
      if (!UNDONE_BY[undoes].some((name) => style.getPropertyValue(name))) continue;
      summary.hovering.push({ selector: selector.replace(HOVER, ":is(*)"), undoes });
    }
  } else if (style.cursor === "pointer" && !selector.includes(":not(:hover)")) {
    summary.pointing.push(selector.replace(HOVER, ":is(*)"));
  }
}

function summaryOf(sheet: CSSStyleSheet) {
  const rules = rulesOf(sheet);
  let summary = summaries.get(sheet);
  if (summary?.length !== (rules?.length ?? 0)) {
    summary = { length: rules?.length ?? 0, generating: [], decorated: [], pointing: [], hovering: [] };
    summarise(rules, "", summary);
    summaries.set(sheet, summary);
  }
  return summary;
}

/** Each is empty if it would match nothing. */
export interface SheetSelectors {
  generating: string; // matches each element that may have generated text or a generated picture, and maybe others
  decorated: string; // the same for any generated content, if no rule of another tree reaches the element
  pointing: string; // matches the elements that get the hand cursor once they are hovered
  hovering: Map<Hiding, string>; // matches the elements for which hovering over another undoes that way of hiding
}

export function sheetSelectors(root: Document | ShadowRoot): SheetSelectors {
  const all = [...root.styleSheets, ...root.adoptedStyleSheets].map(summaryOf);
  // Within :is, a selector that cannot be matched spoils no other.
  const anyOf = (list: string[]) => (list.includes("*") ? "*" : list.length ? `:is(${list.join()})` : "");
  const byHiding = Map.groupBy(
    all.flatMap((summary) => summary.hovering),
    (rule) => rule.undoes,
  );
  return {
    generating: anyOf(all.flatMap((summary) => summary.generating)),
    decorated: anyOf(all.flatMap((summary) => summary.decorated)),
    pointing: anyOf(all.flatMap((summary) => summary.pointing)),
    hovering: new Map([...byHiding].map(([hiding, rules]) => [hiding, anyOf(rules.map((rule) => rule.selector))])),
  };
}

/** Whether a hover undoes every way in which an element is hidden. */
export function showsOnHover(
  element: Element,
  style: CSSStyleDeclaration,
  offPage: boolean,
  { hovering }: SheetSelectors,
) {
  if (!hovering.size) return false;
  const hidden = {
    display: style.display === "none",
    visibility: style.visibility !== "visible",
    opacity: style.opacity === "0",
    place: offPage,
  };
  const ways = HIDINGS.filter((way) => hidden[way]);
  const isUndone = (way: Hiding) => matchesSelector(element, hovering.get(way) ?? ":not(*)");
  return ways.length > 0 && ways.every(isUndone);
}
