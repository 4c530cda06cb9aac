// What a read looks up once for the document, and once for each shadow root.

import { labelledByOf } from "./facts.ts";
import { idOf } from "./ids.ts";
import { type SheetSelectors, sheetSelectors } from "./sheets.ts";
import { matchesSelector } from "./tree.ts";

// Matching a longer one, as an icon font gives, costs more than asking for the styles.
const LONGEST_SELECTOR = 2000;

/** What the elements of the document or of one shadow root share. */
export interface TreeScope {
  host: number;
  namers: Set<Element>; // elements that aria-labelledby points at
  owned: Set<Element>; // elements that aria-owns moves
  labels: Map<Element, Element[]>; // by control, the elements that its name depends on
  selectors: SheetSelectors | null; // null in a narrowed read, which prints nothing
}

export function newScope(root: Document | ShadowRoot, isNarrowed: boolean) {
  const host = root instanceof ShadowRoot ? idOf(root.host) : 0;
  const selectors = isNarrowed ? null : sheetSelectors(root);
  const scope: TreeScope = { host, namers: new Set(), owned: new Set(), labels: new Map(), selectors };
  for (const referrer of root.querySelectorAll("[aria-labelledby],[aria-owns]")) {
    for (const namer of labelledByOf(referrer)) scope.namers.add(namer);
    for (const owned of ownedBy(referrer)) scope.owned.add(owned);
  }
  for (const label of isNarrowed ? root.querySelectorAll("label") : []) {
    if (label.control) scope.labels.set(label.control, [...(scope.labels.get(label.control) ?? []), label]);
  }
  // Controls that share an id are paired with its labels in order, so each name depends on them all.
  for (const [control, labels] of [...scope.labels]) {
    const twins = labels.length > 1 && control.id ? [...root.querySelectorAll(`#${CSS.escape(control.id)}`)] : [];
    const all = [...labels, ...twins];
    if (twins.length === labels.length) for (const twin of twins) scope.labels.set(twin, all);
  }
  return scope;
}

/** Whether an element may have generated text. The browser's own sheet gives quotations their marks, and a shadow root's can style its host. */
export function mayGenerate(element: Element, tag: string, isHost: boolean, { selectors }: TreeScope) {
  if (tag === "q" || isHost) return true;
  return Boolean(selectors?.generating) && matchesSelector(element, selectors?.generating ?? "");
}

/** Whether an element may have a ::before or an ::after. Around shadow roots, rules of other trees can give it one. */
export function mayBeDecorated(element: Element, tag: string, isHost: boolean, scope: TreeScope | null) {
  if (!scope?.selectors || scope.host || tag === "q" || isHost) return true;
  const { decorated } = scope.selectors;
  return decorated.length > LONGEST_SELECTOR || (decorated !== "" && matchesSelector(element, decorated));
}

/** The elements that aria-owns makes children of owner. Nothing can own what it lies within. */
export function ownedBy(owner: Element) {
  const ids = Element.prototype.getAttribute.call(owner, "aria-owns");
  if (!ids) return [];
  const root = owner.getRootNode() as Document | ShadowRoot;
  return ids.split(/\s+/).flatMap((id) => {
    const owned = root.getElementById(id);
    return owned && !Node.prototype.contains.call(owned, owner) ? [owned] : [];
  });
}
