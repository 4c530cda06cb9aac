// The values of CSS counters and the numbers of list items, which no computed style gives.

import { childrenOf, shadowOf } from "./tree.ts";

const ROMAN_NUMERALS: [number, string][] = [
  [1000, "m"],
  [900, "cm"],
  [500, "d"],
  [400, "cd"],
  [100, "c"],
  [90, "xc"],
  [50, "l"],
  [40, "xl"],
  [10, "x"],
  [9, "ix"],
  [5, "v"],
  [4, "iv"],
  [1, "i"],
];

const inLetters = (value: number): string =>
  value < 1 ? "" : inLetters(Math.floor((value - 1) / 26)) + String.fromCharCode(97 + ((value - 1) % 26));

function inRoman(value: number) {
  let text = "";
  for (const [worth, numeral] of ROMAN_NUMERALS) for (; value >= worth; value -= worth) text += numeral;
  return text;
}

/** A number in a counter style. A style that is not known here is written in digits, and a bullet not at all. */
export function formatCounter(value: number, style: string) {
  if (/^(none|disc|circle|square|disclosure-\w+)$/.test(style)) return "";
  let text = String(value);
  if (value > 0 && /-(alpha|latin)$/.test(style)) text = inLetters(value);
  if (value > 0 && value < 4000 && style.endsWith("-roman")) text = inRoman(value);
  if (style === "decimal-leading-zero") text = text.padStart(2, "0");
  return style.startsWith("upper-") ? text.toUpperCase() : text;
}

/** The names and numbers in a value of counter-reset, counter-increment or counter-set. */
function counterChanges(value: string) {
  return value === "none"
    ? []
    : [...value.matchAll(/(\S+) (-?\d+)/g)].map(([, name = "", by]) => ({ name, by: Number(by) }));
}

/** A counter lasts to the end of its scope. */
type Counter = { name: string; value: number; scope: Element | null };

/** The counters of one read. Each is worked out when it is first asked for. */
export class Counters {
  ordinals = new Map<Element, number>();
  /** By pseudo-element. */
  inScope: Map<Element, Record<string, Counter[]>> | null = null;
  open: Counter[] = [];

  constructor(readonly mayGenerate: (element: Element) => boolean) {}

  /** The number of a list's item. */
  ordinalOf(item: Element) {
    const list = item.parentElement?.closest("ol, ul, menu") ?? item.parentElement;
    if (list && !this.ordinals.has(item)) this.numberItems(list);
    return this.ordinals.get(item) ?? 1;
  }

  numberItems(list: Element) {
    const items = [...list.querySelectorAll(":scope > *, :scope > :not(ol, ul, menu, li) > li")].filter((item) =>
      getComputedStyle(item).display.includes("list-item"),
    );
    const ordered = list instanceof HTMLOListElement ? list : null;
    const step = ordered?.reversed ? -1 : 1;
    let next = ordered?.hasAttribute("start") ? ordered.start : step < 0 ? items.length : 1;
    for (const item of items) {
      if (item instanceof HTMLLIElement && item.hasAttribute("value")) next = item.value;
      this.ordinals.set(item, next);
      next += step;
    }
  }

  /** The values of the counters of one name that a pseudo-element can see, the outermost first. */
  valuesOf(element: Element, pseudo: string, name: string) {
    if (!this.inScope) {
      this.inScope = new Map();
      this.count(document.documentElement, null);
    }
    const values = (this.inScope.get(element)?.[pseudo] ?? []).filter((c) => c.name === name).map((c) => c.value);
    if (values.length || name !== "list-item") return values.length ? values : [0];
    for (let item = element.closest("li"); item; item = item.parentElement?.closest("li") ?? null) {
      values.unshift(this.ordinalOf(item));
    }
    return values;
  }

  count(element: Element, parent: Element | null) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    this.apply(style, parent);
    const generates = this.mayGenerate(element);
    if (generates) for (const pseudo of ["::marker", "::before"]) this.countPseudo(element, pseudo);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const child of assigned.length ? assigned : childrenOf(shadowOf(element) ?? element)) {
      if (child instanceof Element) this.count(child, element);
    }
    if (generates) this.countPseudo(element, "::after");
    this.open = this.open.filter((counter) => counter.scope !== element);
  }

  countPseudo(element: Element, pseudo: string) {
    const style = getComputedStyle(element, pseudo);
    if (/^(none|normal)$/.test(style.content) || style.display === "none") return;
    this.apply(style, element);
    this.inScope?.set(element, {
      ...this.inScope.get(element),
      [pseudo]: this.open.map((counter) => ({ ...counter })),
    });
  }

  /** @param scope the parent of what has that style */
  apply(style: CSSStyleDeclaration, scope: Element | null) {
    const innermost = (name: string, reset: boolean) => {
      const known = this.open.findLast((counter) => counter.name === name);
      if (known && (!reset || known.scope === scope)) return known;
      const counter = { name, value: 0, scope };
      this.open.push(counter);
      return counter;
    };
    for (const { name, by } of counterChanges(style.counterReset)) innermost(name, true).value = by;
    for (const { name, by } of counterChanges(style.counterIncrement)) innermost(name, false).value += by;
    for (const { name, by } of counterChanges(style.counterSet)) innermost(name, false).value = by;
  }
}
