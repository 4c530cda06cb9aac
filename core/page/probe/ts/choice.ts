// Selects that the page draws: their lists, their options, and what they show as chosen.

import { elementAt } from "./aim.ts";
import { elementOf, idOf } from "./ids.ts";
import { painted } from "./timers.ts";
import { flatParentOf, focusedElement } from "./tree.ts";
import { stir } from "./watch.ts";

const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
const FIELDS = "input,select,textarea,[role=combobox]";
// How far around its input a select shows what is chosen.
const FRAME_LEVELS = 4;

function isDrawn(element: Element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
}

const comboboxOf = (select: Element) => select.closest("[role=combobox]") ?? select;

/** The elements that a select names as its list. */
function namedLists(select: Element) {
  const root = select.getRootNode() as Document | ShadowRoot;
  const ids = [select, comboboxOf(select)].flatMap((e) => [
    e.getAttribute("aria-controls"),
    e.getAttribute("aria-owns"),
  ]);
  return ids.flatMap((list) => list?.split(/\s+/) ?? []).flatMap((id) => root.getElementById(id) ?? []);
}

/** Whether a select says that it is open, and has not hidden its list. */
function isExpanded(select: Element) {
  const named = namedLists(select);
  return comboboxOf(select).ariaExpanded === "true" && (!named.length || named.some((e) => e.checkVisibility()));
}

/** The list of a select, if that is open. */
function openListOf(select: Element): Element | null {
  if (select.role === "listbox" && !select.hasAttribute("aria-haspopup")) return select;
  const [named, expanded] = [namedLists(select), isExpanded(select)];
  if (named.length) {
    // A virtual list may name a stand-in of no size for screen readers, beside the rows that it draws.
    const beside = expanded && named[0]?.querySelector(OPTIONS);
    const list = named.find(isDrawn) ?? (beside ? named[0]?.parentElement : null);
    return list && isDrawn(list) ? list : null;
  }
  const root = select.getRootNode() as Document | ShadowRoot;
  const lists = expanded ? [...root.querySelectorAll("[role=listbox]")].filter(isDrawn) : [];
  return lists.findLast((list) => floatsApart(list, select)) ?? (lists.length === 1 ? (lists[0] ?? null) : null);
}

/** Whether a list lies over the page, and not in the flow with its select. */
function floatsApart(list: Element, select: Element) {
  for (let e = list as Element | null; e && !e.contains(select); e = flatParentOf(e)) {
    if (/absolute|fixed/.test(getComputedStyle(e).position)) return true;
  }
  return false;
}

/** The texts that are drawn in an element, each with the block that it is in. */
function textsIn(scope: Element, except?: Element | null) {
  const texts = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    const aside = parent?.closest("[aria-hidden=true],[aria-live]");
    if (!parent || !node.textContent?.trim() || except?.contains(node) || !isDrawn(parent)) continue;
    if (!aside || aside.contains(scope)) texts.push({ node, parent, text: node.textContent.trim().toWellFormed() });
  }
  return texts;
}

/** The options that a list has drawn. Where they have no role, they are the blocks of text under a hand. */
function optionsIn(list: Element) {
  const options = [...list.querySelectorAll(OPTIONS)].filter((e) => isDrawn(e) && isDrawn(e.parentElement ?? e));
  if (options.length) return options;
  const blocks = textsIn(list).map(({ parent }) => {
    let block = parent;
    while (block.parentElement && getComputedStyle(block).display === "inline") block = block.parentElement;
    return block;
  });
  const isRow = (e: Element) => /pointer|not-allowed/.test(getComputedStyle(e).cursor);
  return [...new Set(blocks)].filter((block) => !block.closest(OPTIONS) && isRow(block));
}

function describeOption(option: Element) {
  let text = (option as HTMLElement).innerText;
  for (const mark of option.querySelectorAll("[aria-hidden=true]")) text = text.replace(mark.textContent.trim(), "");
  return {
    id: idOf(option),
    text: (text.trim() || option.ariaLabel || "").toWellFormed(),
    value: option.getAttribute("data-value") ?? option.getAttribute("value") ?? "",
    selected: option.ariaSelected === "true" || option.ariaChecked === "true",
    disabled: Boolean(option.closest("[aria-disabled=true]")),
    link: Boolean(option.closest("a[href]") ?? option.querySelector("a[href]")),
  };
}

/** Whether something holds a field other than a select and its list. */
function holdsOtherField(scope: Element, select: Element) {
  const isOther = (e: Element) => !e.contains(select) && !select.contains(e) && e.ariaHidden !== "true";
  return [...scope.querySelectorAll(FIELDS)].some((e) => isOther(e) && isDrawn(e));
}

/** The element in which a select shows what is chosen. An input has that beside it, within one border. */
function frameOf(select: Element, list: Element | null) {
  if (!(select instanceof HTMLInputElement)) return select;
  let frame: Element = select;
  for (let level = 0; level < FRAME_LEVELS; level++) {
    const around = frame.parentElement;
    if (textsIn(frame, list).length || Number.parseFloat(getComputedStyle(frame).borderBottomWidth) > 0) break;
    if (!around || around.matches("label,:has(label)") || holdsOtherField(around, select)) break;
    frame = around;
  }
  return frame;
}

/** The icon that follows a text in a chip of its own, and takes that value away. */
function removerOf(text: Node, select: Element, frame: Element) {
  const isChip = (e: Element) => e !== frame && !e.querySelector("input");
  for (let chip = text.parentElement; chip && isChip(chip); chip = chip.parentElement) {
    const last = chip.lastElementChild;
    const follows = last && text.compareDocumentPosition(last) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (!follows) continue;
    // Without an input beside it, a bare icon may as well be the arrow of a caption.
    const isControl = select instanceof HTMLInputElement || last.matches("button,[role=button]");
    return isControl && /^[×✕✖]?$/.test(last.textContent.trim()) && isDrawn(last) ? idOf(last) : 0;
  }
  return 0;
}

/** What to press to open a select: itself, or the text that it lays over its input. */
function openerOf(select: Element, frame: Element) {
  const { x, y, width, height } = select.getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  return hit && frame !== select && frame.contains(hit) ? hit : select;
}

/** The texts next to a menu that holds its own list and gives its options no role. Such a one shows its values there. */
function textsBeside(select: Element) {
  const around = select.parentElement;
  const isMenu = namedLists(select).some((list) => select.contains(list)) && !select.querySelector(OPTIONS);
  return around && isMenu && !holdsOtherField(around, select) ? textsIn(around, select).map(({ text }) => text) : [];
}

export function choiceState(id: number) {
  const select = elementOf(id);
  const list = openListOf(select);
  const frame = frameOf(select, list);
  const inputs = [select, ...(list?.querySelectorAll("input") ?? []), ...select.querySelectorAll("input")];
  const filter = inputs.find(
    (e) =>
      e instanceof HTMLInputElement &&
      /^(text|search)$/.test(e.type) &&
      !e.readOnly &&
      e.ariaReadOnly !== "true" &&
      (e === select || isDrawn(e)),
  );
  return {
    open: list !== null,
    expanded: isExpanded(select),
    floats: list !== null && floatsApart(list, select),
    multiple: Boolean(list?.matches("[aria-multiselectable=true],:has([aria-multiselectable=true])")),
    options: list ? optionsIn(list).map(describeOption) : [],
    opener: idOf(openerOf(select, frame)),
    filter: filter ? idOf(filter) : 0,
    typed: select instanceof HTMLInputElement && select.type !== "password" ? select.value.toWellFormed() : "",
    shown: textsIn(frame, list).map(({ node, text }) => ({ text, remover: removerOf(node, select, frame) })),
    beside: textsBeside(select),
  };
}

/** Scrolls a select's list to its start, or on by all that it has drawn. Returns whether it moved. */
export async function scrollOptions(id: number, toStart: boolean) {
  const list = openListOf(elementOf(id));
  const last = list && optionsIn(list).at(-1);
  const scrolls = (e: Element) =>
    e.scrollHeight > e.clientHeight + 1 && e.clientHeight > 40 && getComputedStyle(e).overflowY !== "visible";
  let pane = last?.parentElement;
  while (pane && !scrolls(pane) && !pane.contains(list?.parentElement ?? null)) pane = pane.parentElement;
  if (!last || !pane || !scrolls(pane) || pane === document.body) return false;
  const before = pane.scrollTop;
  const top = toStart ? 0 : before + last.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  stir();
  pane.scrollTo({ top, behavior: "instant" });
  await painted();
  return pane.scrollTop !== before;
}

/** Takes the focus off a select, which closes most lists and discards what was typed to filter them. */
export async function leaveChoice(id: number) {
  const focused = focusedElement();
  if (focused instanceof HTMLElement && comboboxOf(elementOf(id)).contains(focused)) focused.blur();
  await painted();
}
